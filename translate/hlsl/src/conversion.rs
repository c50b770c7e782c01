//! Which conversions exist, and what each costs when overloads compete.

use shale_hlsl::{Class, Numeric, Scalar, Shape};

use shale_translate_cfamily::Symbol;

use crate::Version;
use crate::program::Program;
use crate::ty::Ty;

/// The cost of an implicit conversion. Each level outweighs any number of lower ones that a call
/// can have, so the costs of a call's arguments add up.
pub type Cost = u64;

const fn level(number: u32) -> Cost {
    1 << (5 * number)
}

const RESHAPE: Cost = level(0);
const SPLAT: Cost = level(1);
const PROMOTION: Cost = level(2);
const TO_SIGNED: Cost = level(3);
const TO_UNSIGNED: Cost = level(4);
const NARROWING: Cost = level(5);

const FROM_FLOAT: Cost = level(6);
const OTHER_CLASS: Cost = level(7);

const TRUNCATION: Cost = level(8);
/// A change between aggregates of one layout.
const LAST_RESORT: Cost = level(9);

fn precision(scalar: Scalar) -> u32 {
    if scalar.is_minimum_precision() {
        16
    } else {
        scalar.bits()
    }
}

fn scalar_cost(from: Scalar, to: Scalar) -> Cost {
    match (from.class(), to.class()) {
        _ if from == to => 0,
        (Class::Float, _) => float_cost(from, to),
        (Class::Bool, _) => OTHER_CLASS,
        (_, Class::Float) if to == Scalar::Half && !from.is_literal() => OTHER_CLASS + FROM_FLOAT,
        (_, Class::Float) => OTHER_CLASS,
        (_, Class::Bool) => NARROWING,
        _ => integer_cost(from, to),
    }
}

/// What converting the float `from` costs. A `half` of 32 bits goes by way of `float`.
fn float_cost(from: Scalar, to: Scalar) -> Cost {
    match (from, to) {
        (Scalar::LiteralFloat, _) if to.is_float() && to.is_minimum_precision() => OTHER_CLASS,
        (Scalar::LiteralFloat, _) if to.is_float() => RESHAPE,
        (_, Scalar::Half) if from < to => PROMOTION + FROM_FLOAT,
        _ if from < to => PROMOTION,
        (Scalar::Half, _) if to != Scalar::Bool => PROMOTION + FROM_FLOAT,
        _ => FROM_FLOAT,
    }
}

/// What converting between two integers costs.
fn integer_cost(from: Scalar, to: Scalar) -> Cost {
    use Class::{Signed, Unsigned};
    use std::cmp::Ordering::{Equal, Greater, Less};
    match (
        precision(to).cmp(&precision(from)),
        from.class(),
        to.class(),
    ) {
        _ if from.is_literal() && to.is_minimum_precision() => OTHER_CLASS,
        _ if from.is_literal() => RESHAPE,
        (_, Signed, Unsigned) if from.is_minimum_precision() => OTHER_CLASS,
        (Equal, Unsigned, Signed) if from.is_minimum_precision() => NARROWING,
        (Greater, Unsigned, Signed) => PROMOTION + TO_SIGNED,
        (Greater, ..) => PROMOTION,
        (Equal, _, Unsigned) => TO_UNSIGNED,
        (Equal, ..) => TO_SIGNED,
        (Less, Signed, Unsigned) => NARROWING + TO_UNSIGNED,
        (Less, ..) => NARROWING,
    }
}

fn shape_cost(from: Shape, to: Shape) -> Option<Cost> {
    let is_line = |shape| {
        matches!(
            shape,
            Shape::Vector(_) | Shape::Matrix(1, _) | Shape::Matrix(_, 1)
        )
    };
    match (from, to) {
        _ if from == to => Some(0),
        _ if from.count() == 1 => Some(if to.count() == 1 { RESHAPE } else { SPLAT }),
        _ if to.count() == 1 => Some(TRUNCATION),
        (Shape::Matrix(rows, columns), Shape::Matrix(fewer_rows, fewer_columns)) => {
            (rows >= fewer_rows && columns >= fewer_columns).then_some(TRUNCATION)
        }
        _ if from.count() == to.count() => Some(RESHAPE),
        _ => (from.count() > to.count() && is_line(from) && is_line(to)).then_some(TRUNCATION),
    }
}

/// The shape that the operands of an operator are both converted to.
pub fn common_shape(left: Shape, right: Shape) -> Option<Shape> {
    match (left, right) {
        _ if right.count() == 1 => Some(left),
        _ if left.count() == 1 => Some(right),
        _ if shape_cost(right, left).is_some() => Some(left),
        _ => shape_cost(left, right).map(|_| right),
    }
}

fn numeric_cost(from: Numeric, to: Numeric) -> Option<Cost> {
    Some(shape_cost(from.shape, to.shape)? + scalar_cost(from.scalar, to.scalar))
}

/// The most components that two aggregates are compared by.
const COMPARED_COMPONENTS: u64 = 1 << 16;

impl<'a> Program<'a> {
    /// What converting a `from` to a `to` costs, if it happens without a cast.
    pub fn implicit_cost(&self, from: Ty<'a>, to: Ty<'a>, version: Version) -> Option<Cost> {
        match (from, to) {
            _ if from == to => Some(0),
            (Ty::Numeric(from), Ty::Numeric(to)) => numeric_cost(from, to),
            (Ty::Enumeration(enumeration, scalar), Ty::Numeric(to))
                if !self[enumeration].scoped =>
            {
                Some(numeric_cost(Numeric::scalar(scalar), to)? + RESHAPE)
            }
            (Ty::Record(derived), Ty::Record(base))
                if let Some(steps) = self.inheritance(derived, base) =>
            {
                Some(PROMOTION * steps as Cost)
            }
            (Ty::HeapElement(sampler), Ty::Resource(to)) => {
                Some(if sampler == to.object.is_sampler() {
                    RESHAPE
                } else {
                    LAST_RESORT
                })
            }
            (Ty::Resource(_), _) if let Some(content) = from.buffer_content() => {
                Some(self.implicit_cost(content, to, version)? + RESHAPE)
            }
            (Ty::Pointer(from, _), Ty::Pointer(to, _)) => (from == to).then_some(RESHAPE),
            (Ty::Array(from, _), Ty::Array(to, None)) => (from == to).then_some(RESHAPE),
            (Ty::Record(first), Ty::Record(second))
                if [first, second]
                    .iter()
                    .any(|&it| self[it].name == Symbol::default()) =>
            {
                self.has_same_components(from, to).then_some(LAST_RESORT)
            }
            (Ty::Array(..), Ty::Array(..)) => {
                self.has_same_components(from, to).then_some(LAST_RESORT)
            }
            _ => (version < Version::Hlsl2021
                && from.is_aggregate()
                && to.is_aggregate()
                && self.has_same_components(from, to))
            .then_some(LAST_RESORT),
        }
    }

    fn has_same_components(&self, from: Ty<'a>, to: Ty<'a>) -> bool {
        let count = self.content(to).components;
        count == self.content(from).components
            && count <= COMPARED_COMPONENTS
            && (0..count).all(|index| self.component(from, index) == self.component(to, index))
    }

    /// Whether each of the `count` first components of a `from` converts to the one of a `to` that
    /// is `offset` further on.
    pub fn components_fit(&self, from: Ty<'a>, to: Ty<'a>, offset: u64, count: u64) -> bool {
        let fits = |index| {
            let (from, to) = (
                self.component(from, index),
                self.component(to, offset + index),
            );
            from == to || from.numeric().is_some() && to.numeric().is_some()
        };
        !self.content(from).has_objects && !self.content(to).has_objects
            || count <= COMPARED_COMPONENTS && (0..count).all(fits)
    }

    /// Whether a cast makes a `to` from the components of a `from`.
    pub fn casts(&self, from: Ty<'a>, to: Ty<'a>) -> bool {
        let is_data = |ty: Ty<'a>| {
            ty.numeric().is_some()
                || ty.is_aggregate()
                || matches!(ty, Ty::Pointer(..)) && to.is_aggregate()
        };
        match (from, to) {
            _ if let Some((from, to)) = from.numeric().zip(to.numeric()) => {
                shape_cost(from.shape, to.shape).is_some()
            }
            (
                Ty::Pointer(..),
                Ty::Numeric(Numeric {
                    scalar: Scalar::UInt64 | Scalar::Bool,
                    shape: Shape::Scalar,
                }),
            ) => true,
            (
                Ty::Numeric(Numeric {
                    scalar,
                    shape: Shape::Scalar,
                }),
                Ty::Pointer(..),
            ) => scalar.is_integer(),
            (_, Ty::Array(_, None)) => false,
            _ if !is_data(from) || !is_data(to) => false,
            _ => {
                let (given, wanted) = (self.content(from), self.content(to));
                let spreads =
                    given.components == 1 && from.numeric().is_some() && !wanted.has_objects;
                spreads
                    || given.components >= wanted.components
                        && self.components_fit(from, to, 0, wanted.components)
            }
        }
    }
}
