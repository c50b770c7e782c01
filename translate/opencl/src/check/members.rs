//! Parts of things: elements, members and the lanes of vectors (OpenCL C 6.3.7).

use shale_opencl::{Numeric, Scalar};
use shale_translate_cfamily::syntax::BinaryOperator;
use shale_translate_cfamily::{Outcome, Point, Symbol};

use super::Checker;
use crate::program::{Initializer, Operation, Typed, Variable};
use crate::syntax::Expression;
use crate::ty::{Kind, Ty};

/// The lanes that `name` picks from a vector of `length`.
fn lanes_named(name: &str, length: u32) -> Option<Vec<u32>> {
    let padded = length.next_power_of_two();
    let letters = |alphabet: &str| {
        name.chars()
            .map(|letter| Some(alphabet.find(letter)? as u32))
            .collect::<Option<Vec<_>>>()
    };
    let lanes = match name {
        "lo" => return Some((0..padded / 2).collect()),
        "hi" => return Some((padded / 2..padded).collect()),
        "even" => return Some((0..padded).step_by(2).collect()),
        "odd" => return Some((1..padded).step_by(2).collect()),
        _ => match name.strip_prefix(['s', 'S']) {
            Some(digits) => digits.chars().map(|digit| digit.to_digit(16)).collect(),
            None => letters("xyzw").or_else(|| letters("rgba")),
        },
    };
    lanes.filter(|lanes| {
        Numeric::has_length(lanes.len() as u32) && lanes.iter().all(|&lane| lane < length)
    })
}

impl<'a> Checker<'a, '_> {
    pub(super) fn dereference(&mut self, point: Point, pointer: Typed<'a>) -> Outcome<Typed<'a>> {
        match pointer.ty.pointee() {
            Some(ty) if ty.size().is_some() || matches!(ty.kind, Kind::Array(..)) => {
                Ok(self.node(point, ty, Operation::At(pointer, None)))
            }
            _ => self.fail(
                point,
                format!(
                    "'{}' does not point to anything that can be used",
                    pointer.ty
                ),
            ),
        }
    }

    pub(super) fn index(
        &mut self,
        point: Point,
        base: Expression<'a>,
        index: Expression<'a>,
    ) -> Outcome<Typed<'a>> {
        let (mut base, index) = (self.value(base)?, self.value(index)?);
        if let Some(vector) = base.ty.numeric().filter(|numeric| numeric.lanes > 1) {
            if let Some(lane) = index
                .integer()
                .filter(|lane| (0..vector.lanes.into()).contains(lane))
            {
                return Ok(self.swizzle(point, base, vector, &[lane as u32]));
            }
            let mut lane = base.ty.part(vector.scalar.into(), vector.scalar.size());
            // A store would only reach the copy that is about to be made.
            lane.qualifiers.is_const |= !matches!(base.operation, Operation::At(..));
            let address = self.address_of_value(base);
            base = self.node(point, self.pointer_to(lane), Operation::Retype(address));
        } else if base.ty.pointee().or(index.ty.pointee()).is_none() {
            return self.fail(point, format!("'{}' cannot be indexed", base.ty));
        }
        let address = self.binary(point, BinaryOperator::Add, base, index)?;
        self.dereference(point, address)
    }

    /// Where `value` is, which may be a new variable.
    fn address_of_value(&mut self, value: Typed<'a>) -> Typed<'a> {
        match value.operation {
            Operation::At(address, _) => address,
            _ if value.ty.is_aggregate() => value,
            _ => {
                self.locals.push(Variable {
                    point: value.point,
                    name: None,
                    ty: value.ty,
                });
                let initializer = Initializer {
                    parts: self.arena.alloc([(0, value)]),
                    has_gaps: false,
                };
                self.node(
                    value.point,
                    self.pointer_to(value.ty),
                    Operation::Initialize(self.locals.len() - 1, initializer),
                )
            }
        }
    }

    pub(super) fn member(
        &mut self,
        point: Point,
        base: Expression<'a>,
        name: Symbol,
    ) -> Outcome<Typed<'a>> {
        let base = self.value(base)?;
        match base.ty.kind {
            Kind::Record(record) if let Some(member) = record.member(name) => {
                // The member of a packed struct may well be aligned, as the struct's own alignment tells.
                let natural = Ty {
                    forced_alignment: None,
                    ..member.ty
                };
                let (address, offset) = (
                    self.address_of_value(base),
                    self.integer(point, Scalar::Int, member.offset),
                );
                Ok(self.variable_at(
                    point,
                    base.ty.part(natural, member.offset),
                    Operation::Offset(address, offset, 1),
                    None,
                ))
            }
            Kind::Numeric(vector @ Numeric { lanes: 2.., .. })
                if let Some(lanes) = lanes_named(self.spelling(name), vector.lanes) =>
            {
                Ok(self.swizzle(point, base, vector, &lanes))
            }
            Kind::Pointer(_) => self.fail(point, format!("'{}' is a pointer; use '->'", base.ty)),
            _ => self.fail(
                point,
                format!("'{}' has no member '{}'", base.ty, self.spelling(name)),
            ),
        }
    }

    fn swizzle(&self, point: Point, base: Typed<'a>, vector: Numeric, lanes: &[u32]) -> Typed<'a> {
        let ty = vector.scalar.times(lanes.len() as u32);
        let (base, lanes) = match base.operation {
            Operation::Constant(bits) => {
                return self.constant(
                    point,
                    ty,
                    &lanes
                        .iter()
                        .map(|&lane| bits.get(lane as usize).copied().unwrap_or(0))
                        .collect::<Vec<_>>(),
                );
            }
            Operation::Swizzle(whole, outer) => (
                whole,
                self.arena.alloc_slice_fill_iter(
                    lanes
                        .iter()
                        .map(|&lane| outer.get(lane as usize).copied().unwrap_or(u32::MAX)),
                ),
            ),
            _ => (base, self.arena.alloc_slice_copy(lanes)),
        };
        self.node(
            point,
            Ty::from(ty).qualified(base.ty.qualifiers),
            Operation::Swizzle(base, lanes),
        )
    }
}
