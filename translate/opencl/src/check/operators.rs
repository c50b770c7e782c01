//! Operators (OpenCL C 6.5). Those of constants are folded as they are checked.

use shale_opencl::{self as opencl, Numeric, Scalar};
use shale_translate_cfamily::syntax::{BinaryOperator, UnaryOperator};
use shale_translate_cfamily::{Outcome, Point};

use super::Checker;
use super::conversions::{common, is_null, promoted};
use crate::fold;
use crate::program::{Assignment, Operation, Typed};
use crate::syntax::Expression;
use crate::ty::{Kind, Ty};

fn imported(operator: BinaryOperator) -> opencl::BinaryOperator {
    use opencl::BinaryOperator as To;
    match operator {
        BinaryOperator::Multiply => To::Multiply,
        BinaryOperator::Divide => To::Divide,
        BinaryOperator::Remainder => To::Remainder,
        BinaryOperator::Add => To::Add,
        BinaryOperator::Subtract => To::Subtract,
        BinaryOperator::ShiftLeft => To::ShiftLeft,
        BinaryOperator::ShiftRight => To::ShiftRight,
        BinaryOperator::Less => To::Less,
        BinaryOperator::Greater => To::Greater,
        BinaryOperator::LessEqual => To::LessEqual,
        BinaryOperator::GreaterEqual => To::GreaterEqual,
        BinaryOperator::Equal => To::Equal,
        BinaryOperator::NotEqual => To::NotEqual,
        BinaryOperator::BitAnd | BinaryOperator::LogicalAnd => To::And,
        BinaryOperator::BitOr | BinaryOperator::LogicalOr => To::Or,
        BinaryOperator::BitXor => To::Xor,
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn unary(
        &mut self,
        point: Point,
        operator: UnaryOperator,
        operand: Expression<'a>,
    ) -> Outcome<Typed<'a>> {
        let operand = self.expression(operand)?;
        let value = self.decay(operand);
        match (operator, value.ty.numeric()) {
            (UnaryOperator::AddressOf, _) => match operand.operation {
                Operation::At(address, _) => Ok(self.node(
                    point,
                    self.pointer_to(operand.ty),
                    Operation::Retype(address),
                )),
                _ => self.fail(point, "this has no address"),
            },
            (UnaryOperator::Dereference, _) => self.dereference(point, value),
            (UnaryOperator::Not, Some(numeric)) => {
                let truth = self.cast_numeric(value, numeric.with(Scalar::Bool));
                Ok(self.cast_numeric(
                    self.apply_unary(
                        point,
                        UnaryOperator::Complement,
                        truth,
                        numeric.with(Scalar::Bool),
                    ),
                    numeric.truth(),
                ))
            }
            (UnaryOperator::Not, None) if value.ty.pointee().is_some() => self.binary(
                point,
                BinaryOperator::Equal,
                value,
                self.integer(point, Scalar::Int, 0),
            ),
            (UnaryOperator::Plus, Some(_)) => Ok(self.promote(value)),
            (_, Some(numeric))
                if operator == UnaryOperator::Negate || !numeric.scalar.is_float() =>
            {
                Ok(self.apply_unary(point, operator, self.promote(value), promoted(numeric)))
            }
            _ => self.fail(
                point,
                format!(
                    "'{}' cannot be applied to '{}'",
                    operator.token().spelling(),
                    value.ty
                ),
            ),
        }
    }

    fn apply_unary(
        &self,
        point: Point,
        operator: UnaryOperator,
        value: Typed<'a>,
        ty: Numeric,
    ) -> Typed<'a> {
        let folded = value.constant().and_then(|lanes| {
            lanes
                .iter()
                .map(|&bits| fold::unary(operator, bits, ty.scalar))
                .collect::<Option<Vec<_>>>()
        });
        let operator = if operator == UnaryOperator::Negate {
            opencl::UnaryOperator::Negate
        } else {
            opencl::UnaryOperator::Not
        };
        folded.map_or_else(
            || self.node(point, ty, Operation::Unary(operator, value)),
            |bits| self.constant(point, ty, &bits),
        )
    }

    /// Applies `operator` to both operands as `ty`s. A comparison gives `bool`s.
    fn apply(
        &self,
        point: Point,
        operator: BinaryOperator,
        operands: [Typed<'a>; 2],
        ty: Numeric,
    ) -> Typed<'a> {
        let mut operands = operands.map(|operand| self.cast_numeric(operand, ty));
        let result = if operator.is_comparison() {
            ty.with(Scalar::Bool)
        } else {
            ty
        };
        let folded =
            operands[0]
                .constant()
                .zip(operands[1].constant())
                .and_then(|(left, right)| {
                    left.iter()
                        .zip(right)
                        .map(|(&left, &right)| fold::binary(operator, left, right, ty.scalar))
                        .collect::<Option<Vec<_>>>()
                });
        if let Some(bits) = folded {
            return self.constant(point, result, &bits);
        } else if operator.is_comparison() {
            operands = self.as_floats(operands).unwrap_or(operands);
        }
        self.node(
            point,
            result,
            Operation::Binary(imported(operator), operands[0], operands[1]),
        )
    }

    pub(super) fn binary(
        &mut self,
        point: Point,
        operator: BinaryOperator,
        left: Typed<'a>,
        right: Typed<'a>,
    ) -> Outcome<Typed<'a>> {
        let is_vector = |operand: Typed| {
            operand
                .ty
                .numeric()
                .is_some_and(|numeric| numeric.lanes > 1)
        };
        if operator.is_logical() && !is_vector(left) && !is_vector(right) {
            let (left, right) = (self.truth_of(left)?, self.truth_of(right)?);
            let is_or = operator == BinaryOperator::LogicalOr;
            let settled = self.integer(point, Scalar::Bool, is_or);
            let sides = if is_or {
                [settled, right]
            } else {
                [right, settled]
            };
            return Ok(self.cast_numeric(self.choose(point, left, sides), Scalar::Int.into()));
        }
        let result = match left.ty.numeric().zip(right.ty.numeric()) {
            Some(types) => self.arithmetic(point, operator, [left, right], types),
            None => self.pointer_arithmetic(point, operator, left, right),
        };
        let spelling = operator.token().spelling();
        result.ok_or_else(|| {
            self.unit.error(
                point,
                format!(
                    "'{spelling}' cannot be applied to '{}' and '{}'",
                    left.ty, right.ty
                ),
            )
        })
    }

    fn arithmetic(
        &self,
        point: Point,
        operator: BinaryOperator,
        operands: [Typed<'a>; 2],
        (left, right): (Numeric, Numeric),
    ) -> Option<Typed<'a>> {
        let wants_integers =
            operator.is_shift() || operator.is_bitwise() || operator == BinaryOperator::Remainder;
        if wants_integers && (left.scalar.is_float() || right.scalar.is_float()) {
            return None;
        }
        // A `bool` is 1 beside a vector, although a cast would make it -1.
        let operands = operands.map(|operand| {
            if operand.ty.scalar() == Some(Scalar::Bool) {
                self.promote(operand)
            } else {
                operand
            }
        });
        let keeps_left = operator.is_shift() && (right.lanes == 1 || right.lanes == left.lanes);
        let ty = if keeps_left {
            promoted(left)
        } else {
            common(left, right)?
        };
        Some(if operator.is_logical() {
            let truths = operands.map(|operand| self.cast_numeric(operand, ty.with(Scalar::Bool)));
            self.cast_numeric(
                self.apply(point, operator, truths, ty.with(Scalar::Bool)),
                ty.truth(),
            )
        } else if operator.is_comparison() {
            self.cast_numeric(self.apply(point, operator, operands, ty), ty.truth())
        } else {
            self.apply(point, operator, operands, ty)
        })
    }

    fn pointer_arithmetic(
        &self,
        point: Point,
        operator: BinaryOperator,
        left: Typed<'a>,
        right: Typed<'a>,
    ) -> Option<Typed<'a>> {
        let int = Numeric::from(Scalar::Int);
        let stride = |pointee: Ty| {
            if pointee.is_void() {
                Some(1)
            } else {
                pointee.size()
            }
        };
        match (operator, left.ty.pointee(), right.ty.pointee()) {
            (BinaryOperator::Add, None, Some(_)) => {
                self.pointer_arithmetic(point, operator, right, left)
            }
            (BinaryOperator::Add | BinaryOperator::Subtract, Some(pointee), None)
                if right.ty.is_integer() =>
            {
                let (mut index, stride) = (self.cast_numeric(right, int), stride(pointee)?);
                if operator == BinaryOperator::Subtract {
                    index = self.apply_unary(point, UnaryOperator::Negate, index, int);
                }
                Some(self.node(
                    point,
                    self.pointer_to(pointee.part(pointee, stride)),
                    Operation::Offset(left, index, stride),
                ))
            }
            (BinaryOperator::Subtract, Some(pointee), Some(_)) => {
                let bytes = self.node(
                    point,
                    int,
                    Operation::Binary(imported(operator), left, right),
                );
                Some(self.apply(
                    point,
                    BinaryOperator::Divide,
                    [
                        bytes,
                        self.integer(point, Scalar::Int, stride(pointee)?.max(1)),
                    ],
                    int,
                ))
            }
            _ if operator.is_comparison() => {
                let pointer = |operand: Typed<'a>| match operand.ty.kind {
                    Kind::Pointer(_) => Some(operand),
                    _ => is_null(operand).then(|| {
                        self.node(point, self.pointer_to(Kind::Void.into()), Operation::Null)
                    }),
                };
                let truth = self.node(
                    point,
                    Scalar::Bool,
                    Operation::Binary(imported(operator), pointer(left)?, pointer(right)?),
                );
                Some(self.cast_numeric(truth, int))
            }
            _ => None,
        }
    }

    fn choose(
        &self,
        point: Point,
        condition: Typed<'a>,
        [then, otherwise]: [Typed<'a>; 2],
    ) -> Typed<'a> {
        match condition.integer() {
            Some(0) => otherwise,
            Some(_) => then,
            None => self.node(
                point,
                then.ty.unqualified(),
                Operation::Conditional([condition, then, otherwise]),
            ),
        }
    }

    pub(super) fn conditional(
        &mut self,
        point: Point,
        condition: Typed<'a>,
        then: Typed<'a>,
        otherwise: Typed<'a>,
    ) -> Outcome<Typed<'a>> {
        let mask = condition
            .ty
            .numeric()
            .filter(|numeric| numeric.lanes > 1 && !numeric.scalar.is_float());
        let ty = match (then.ty.numeric().zip(otherwise.ty.numeric()), mask) {
            (Some((one, other)), Some(mask)) if one.lanes == 1 && other.lanes == 1 => {
                Some(mask.with(one.scalar.max(other.scalar)).into())
            }
            (Some((one, other)), _) => common(one, other)
                .filter(|ty| mask.is_none_or(|mask| mask.lanes == ty.lanes))
                .map(Ty::from),
            (None, Some(_)) => None,
            _ if then.ty.is_void() || otherwise.ty.is_void() => Some(Kind::Void.into()),
            _ if is_null(then)
                || otherwise.ty.pointee().is_some_and(Ty::is_void) && !is_null(otherwise) =>
            {
                Some(otherwise.ty)
            }
            _ => Some(then.ty),
        };
        let ty = ty.ok_or_else(|| {
            self.unit.error(
                point,
                format!(
                    "'?:' cannot choose between '{}' and '{}' here",
                    then.ty, otherwise.ty
                ),
            )
        })?;
        let [then, otherwise] = [then, otherwise].map(|side| {
            if ty.is_void() {
                self.cast(point, side, ty)
            } else {
                self.convert(side, ty)
            }
        });
        let condition = match mask {
            Some(mask) => {
                let zero = self.integer(point, Scalar::Int, 0);
                self.apply(
                    point,
                    BinaryOperator::Less,
                    [condition, zero],
                    mask.with(mask.scalar.signed()),
                )
            }
            None => self.truth_of(condition)?,
        };
        Ok(self.choose(point, condition, [then?, otherwise?]))
    }

    /// `target = value`, or with an `operator` a compound assignment.
    pub(super) fn assign(
        &mut self,
        point: Point,
        target: Expression<'a>,
        operator: Option<BinaryOperator>,
        value: Typed<'a>,
        gives_old: bool,
    ) -> Outcome<Typed<'a>> {
        let target = self.expression(target)?;
        let is_variable = match target.operation {
            Operation::Swizzle(whole, lanes) => {
                let is_repeated =
                    (1..lanes.len()).any(|index| lanes[..index].contains(&lanes[index]));
                matches!(whole.operation, Operation::At(..)) && !is_repeated
            }
            operation => {
                matches!(operation, Operation::At(..)) && !matches!(target.ty.kind, Kind::Array(..))
            }
        };
        if !is_variable {
            return self.fail(point, "this cannot be assigned to");
        } else if target.ty.is_read_only() {
            return self.fail(point, "this is constant, and cannot be assigned to");
        }
        let ty = target.ty.unqualified();
        let assignment = match operator {
            None => Assignment {
                target,
                value: self.convert(value, ty)?,
                combined: None,
                gives_old,
            },
            Some(operator) => {
                let new = if value.constant().is_some() {
                    value
                } else {
                    self.node(point, value.ty, Operation::New)
                };
                let combined =
                    self.binary(point, operator, self.node(point, ty, Operation::Old), new)?;
                Assignment {
                    target,
                    value,
                    combined: Some(self.convert(combined, ty)?),
                    gives_old,
                }
            }
        };
        Ok(self.node(point, ty, Operation::Assign(self.arena.alloc(assignment))))
    }
}
