//! Conversions (C11 6.3, OpenCL C 6.4). Those of constants are folded as they are made.

use shale_opencl::BinaryOperator::{Add, Divide, Multiply, Subtract};
use shale_opencl::{Numeric, Scalar, Space};
use shale_translate_cfamily::{Outcome, Point};

use super::Checker;
use crate::program::{Node, Operation, Typed};
use crate::ty::{Kind, Ty};
use crate::{Version, fold};

/// The integer promotions, which vectors do not have.
pub(super) fn promoted(numeric: Numeric) -> Numeric {
    if numeric.lanes == 1 {
        numeric.scalar.max(Scalar::Int).into()
    } else {
        numeric
    }
}

/// The usual arithmetic conversions. A scalar takes the type of a vector.
pub(super) fn common(one: Numeric, other: Numeric) -> Option<Numeric> {
    match (one.lanes, other.lanes) {
        (1, 1) => Some(promoted(one.scalar.max(other.scalar).into())),
        (1, _) => common(other, one),
        (_, 1) => (one.scalar.is_float() || !other.scalar.is_float()).then_some(one),
        _ => (one == other).then_some(one),
    }
}

impl<'a> Checker<'a, '_> {
    /// What `node` is as an operand: an array is a pointer to its first element.
    pub(super) fn decay(&self, node: Typed<'a>) -> Typed<'a> {
        match (node.ty.kind, node.operation) {
            (Kind::Array(&element, _), operation) => {
                let address = if let Operation::At(address, _) = operation {
                    address
                } else {
                    node
                };
                let element = node.ty.part(element, element.size().unwrap_or(1));
                self.node(
                    node.point,
                    self.pointer_to(element),
                    Operation::Retype(address),
                )
            }
            (_, Operation::At(_, Some(known))) => self.arena.alloc(Node {
                point: node.point,
                ..*known
            }),
            _ => node,
        }
    }

    pub(super) fn promote(&self, value: Typed<'a>) -> Typed<'a> {
        value
            .ty
            .numeric()
            .map_or(value, |numeric| self.cast_numeric(value, promoted(numeric)))
    }

    /// Converts a number to a number or a vector, or a vector to one as long.
    pub(super) fn cast_numeric(&self, value: Typed<'a>, to: Numeric) -> Typed<'a> {
        let (point, Some(from)) = (value.point, value.ty.numeric()) else {
            return self.node(value.point, to, Operation::Cast(value));
        };
        if from == to {
            return value;
        } else if from.lanes != to.lanes {
            // `true` becomes -1 in a vector, so it is spread before it is converted.
            let scalar = if from.scalar == Scalar::Bool {
                Scalar::Bool
            } else {
                to.scalar
            };
            let spread = self.construct(
                point,
                to.with(scalar),
                &[self.cast_numeric(value, scalar.into())],
            );
            return self.cast_numeric(spread, to);
        }
        if let Some(lanes) = value.constant() {
            let is_mask = from.scalar == Scalar::Bool && from.lanes > 1;
            let lane = |&bits: &u64| match is_mask {
                true => fold::convert(bits.wrapping_neg(), Scalar::Long, to.scalar),
                false => fold::convert(bits, from.scalar, to.scalar),
            };
            return self.constant(point, to, &lanes.iter().map(lane).collect::<Vec<_>>());
        }
        match value.operation {
            Operation::Cast(truth)
                if to.scalar == Scalar::Bool && truth.ty.numeric() == Some(to) =>
            {
                truth
            }
            Operation::Binary(operator @ (Add | Subtract | Multiply | Divide), left, right)
                if to.scalar == Scalar::Float
                    && let Some([left, right]) = self.as_floats([left, right]) =>
            {
                self.node(point, to, Operation::Binary(operator, left, right))
            }
            _ => self.node(point, to, Operation::Cast(value)),
        }
    }

    /// Two doubles as floats, if that is exact. One operation on them, rounded to a float, gives the
    /// same either way, so `x * 2.0` needs no device with doubles.
    pub(super) fn as_floats(&self, operands: [Typed<'a>; 2]) -> Option<[Typed<'a>; 2]> {
        let narrow = |double: Typed<'a>| match double.operation {
            _ if double.ty.scalar() != Some(Scalar::Double) => None,
            Operation::Cast(float) if float.ty.scalar() == Some(Scalar::Float) => Some(float),
            Operation::Constant(&[bits]) => {
                let float = fold::convert(bits, Scalar::Double, Scalar::Float);
                let is_exact = fold::convert(float, Scalar::Float, Scalar::Double) == bits;
                is_exact.then(|| self.constant(double.point, Scalar::Float.into(), &[float]))
            }
            _ => None,
        };
        Some([narrow(operands[0])?, narrow(operands[1])?])
    }

    /// The vector of the lanes of `parts`, or of the one scalar in each lane.
    pub(super) fn construct(&self, point: Point, ty: Numeric, parts: &[Typed<'a>]) -> Typed<'a> {
        match parts
            .iter()
            .map(|part| part.constant())
            .collect::<Option<Vec<_>>>()
        {
            Some(known) => self.constant(
                point,
                ty,
                &known
                    .concat()
                    .into_iter()
                    .cycle()
                    .take(ty.lanes as usize)
                    .collect::<Vec<_>>(),
            ),
            None => self.node(
                point,
                ty,
                Operation::Construct(self.arena.alloc_slice_copy(parts)),
            ),
        }
    }

    /// Whether the scalar or pointer `value` is not zero.
    pub(super) fn truth_of(&mut self, value: Typed<'a>) -> Outcome<Typed<'a>> {
        if value.ty.scalar().is_none() && value.ty.pointee().is_none() {
            return self.fail(
                value.point,
                format!("a condition must be a scalar, not '{}'", value.ty),
            );
        }
        Ok(self.cast_numeric(value, Scalar::Bool.into()))
    }

    /// Converts `value` as an assignment does.
    pub(super) fn convert(&mut self, value: Typed<'a>, to: Ty<'a>) -> Outcome<Typed<'a>> {
        let (point, to) = (value.point, to.unqualified());
        Ok(match (value.ty.kind, to.kind) {
            (Kind::Numeric(from), Kind::Numeric(to)) if from.lanes == 1 || from == to => {
                self.cast_numeric(value, to)
            }
            (Kind::Pointer(_), Kind::Numeric(to)) if to == Scalar::Bool.into() => {
                self.cast_numeric(value, to)
            }
            (_, Kind::Pointer(_)) if is_null(value) => self.node(point, to, Operation::Null),
            (Kind::Pointer(&from), Kind::Pointer(&pointee)) if self.reaches(from, pointee) => {
                if !(from.is(pointee) || from.is_void() || pointee.is_void()) {
                    self.unit.warning(
                        "incompatible-pointer-types",
                        point,
                        &format!("'{}' is used as '{to}'", value.ty),
                    );
                }
                self.node(point, to, Operation::Retype(value))
            }
            (_, Kind::Sampler) if let Some(mask) = value.integer() => {
                self.node(point, to, Operation::Sampler(mask as u32))
            }
            _ if value.ty.is(to) && !matches!(to.kind, Kind::Array(..)) => value,
            _ => return self.fail(point, format!("cannot convert '{}' to '{to}'", value.ty)),
        })
    }

    /// Whether a pointer to a `from` can become one to a `to`, as far as address spaces go.
    pub(super) fn reaches(&self, from: Ty<'a>, to: Ty<'a>) -> bool {
        let (from, to) = (from.qualifiers.space, to.qualifiers.space);
        let is_generic = self.options.version >= Version::V2_0 && (from.is_none() || to.is_none());
        is_generic || from.unwrap_or(Space::Private) == to.unwrap_or(Space::Private)
    }

    /// Converts `value` as a cast does.
    pub(super) fn cast(
        &mut self,
        point: Point,
        value: Typed<'a>,
        to: Ty<'a>,
    ) -> Outcome<Typed<'a>> {
        match (value.ty.kind, to.kind) {
            (_, Kind::Void) => Ok(self.node(point, to, Operation::Retype(value))),
            (Kind::Pointer(_), Kind::Numeric(numeric)) if to.is_integer() => {
                Ok(self.cast_numeric(value, numeric))
            }
            (_, Kind::Pointer(_)) if is_null(value) => self.convert(value, to),
            (Kind::Pointer(&from), Kind::Pointer(&pointee)) if self.reaches(from, pointee) => {
                Ok(self.node(point, to.unqualified(), Operation::Retype(value)))
            }
            (Kind::Numeric(_), Kind::Pointer(_)) => self.fail(
                point,
                "Vulkan has no addresses, so an integer cannot become a pointer",
            ),
            (Kind::Numeric(from), Kind::Numeric(to)) if from.lanes > 1 && from != to => self.fail(
                point,
                format!("a cast cannot turn '{from}' into '{to}'; use 'convert_{to}' or 'as_{to}'"),
            ),
            _ => self.convert(value, to),
        }
    }
}

/// Whether `value` is a null pointer constant.
pub(super) fn is_null(value: Typed) -> bool {
    matches!(value.operation, Operation::Null) || value.integer() == Some(0)
}
