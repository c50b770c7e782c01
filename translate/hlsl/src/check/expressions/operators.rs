//! Unary and binary operators, with the usual arithmetic conversions.

use shale_hlsl::{self as hlsl, Number, Numeric, Scalar};
use shale_translate_cfamily::syntax::{BinaryOperator, UnaryOperator};
use shale_translate_cfamily::{Outcome, Point};
use smallvec::SmallVec;

use crate::check::Checker;
use crate::conversion::common_shape;
use crate::syntax::Expression;
use crate::tree::{Checked, Kind};
use crate::ty::Ty;
use crate::{Version, builtin, fold};

pub fn dialect_operator(operator: BinaryOperator) -> hlsl::BinaryOperator {
    use {BinaryOperator as Source, hlsl::BinaryOperator as Dialect};
    match operator {
        Source::Add => Dialect::Add,
        Source::Subtract => Dialect::Subtract,
        Source::Multiply => Dialect::Multiply,
        Source::Divide => Dialect::Divide,
        Source::Remainder => Dialect::Remainder,
        Source::ShiftLeft => Dialect::ShiftLeft,
        Source::ShiftRight => Dialect::ShiftRight,
        Source::BitAnd | Source::LogicalAnd => Dialect::And,
        Source::BitOr | Source::LogicalOr => Dialect::Or,
        Source::BitXor => Dialect::Xor,
        Source::Equal => Dialect::Equal,
        Source::NotEqual => Dialect::NotEqual,
        Source::Less => Dialect::Less,
        Source::LessEqual => Dialect::LessEqual,
        Source::Greater => Dialect::Greater,
        Source::GreaterEqual => Dialect::GreaterEqual,
    }
}

/// The scalar that `operator` computes in, if it takes a `left` and a `right`.
fn operand_scalar(operator: BinaryOperator, left: Scalar, right: Scalar) -> Option<Scalar> {
    let scalar = match operator {
        _ if operator.is_logical() => return Some(Scalar::Bool),
        _ if (operator.is_shift() || operator.is_bitwise())
            && (left.is_float() || right.is_float()) =>
        {
            return None;
        }
        _ if !operator.is_shift() => left.common(right),
        _ if left == Scalar::LiteralInt && right == Scalar::UInt => right,
        _ if left == Scalar::LiteralInt && right != left => Scalar::Int,
        _ => left,
    };
    let keeps_truth = operator.is_bitwise()
        || matches!(operator, BinaryOperator::Equal | BinaryOperator::NotEqual);
    Some(if scalar == Scalar::Bool && !keeps_truth {
        Scalar::Int
    } else {
        scalar
    })
}

impl<'a> Checker<'a, '_> {
    /// `value`, with a type of its own if it is a literal whose value is not known.
    fn settled(&self, value: Checked<'a>) -> Checked<'a> {
        if value.value.is_none() {
            self.concrete(value)
        } else {
            value
        }
    }

    pub fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: Expression<'a>,
        point: Point,
    ) -> Outcome<Checked<'a>> {
        let operand = self.expression(operand)?;
        let operand = self.settled(operand);
        let numeric = match (operator, operand.ty) {
            (UnaryOperator::Dereference | UnaryOperator::AddressOf, _) => {
                return self.fail(point, "HLSL has no pointers");
            }
            (_, Ty::Record(_)) => {
                let name = builtin::operator_name(operator.token(), &mut self.unit.symbols);
                return self.call_operator(name, operand, &[], point);
            }
            (UnaryOperator::Not, Ty::Pointer(..)) => Some(Numeric::scalar(Scalar::Bool)),
            (_, ty) => ty.numeric().filter(|numeric| {
                !(numeric.scalar.is_float() && operator == UnaryOperator::Complement)
            }),
        };
        let Some(numeric) = numeric else {
            return self.fail(
                point,
                format!(
                    "'{}' does not apply to a '{}'",
                    operator.token().spelling(),
                    self.spell(operand.ty)
                ),
            );
        };
        let promoted = if numeric.scalar == Scalar::Bool {
            Scalar::Int
        } else {
            numeric.scalar
        };
        let (scalar, kind) = match operator {
            UnaryOperator::Not => (Scalar::Bool, hlsl::UnaryOperator::Not),
            UnaryOperator::Complement => (promoted, hlsl::UnaryOperator::Complement),
            _ => (promoted, hlsl::UnaryOperator::Negate),
        };
        let keeps_type =
            matches!(operand.ty, Ty::Enumeration(..)) && operator == UnaryOperator::Complement;
        let operand = if keeps_type {
            operand
        } else {
            self.cast(operand, numeric.with_scalar(scalar).into(), point)?
        };
        let folded = operand.value.and_then(|numbers| {
            numbers
                .iter()
                .map(|&number| fold::unary(operator, number, self.program.actual(scalar)))
                .collect::<Option<SmallVec<[_; 4]>>>()
        });
        Ok(match folded {
            _ if operator == UnaryOperator::Plus => operand,
            Some(numbers) => self.constant(operand.ty, point, &numbers),
            None => self.node(operand.ty, point, Kind::Unary(kind, operand)),
        })
    }

    /// The type that `operator` converts both its operands to.
    pub fn operand_type(
        &mut self,
        operator: BinaryOperator,
        left: Ty<'a>,
        right: Ty<'a>,
        point: Point,
    ) -> Outcome<Numeric> {
        let is_scoped = |ty| matches!(ty, Ty::Enumeration(id, _) if self.program[id].scoped);
        let allowed =
            !is_scoped(left) && !is_scoped(right) || left == right && operator.is_comparison();
        let common = left
            .numeric()
            .zip(right.numeric())
            .filter(|_| allowed)
            .and_then(|(left, right)| {
                Some(Numeric {
                    scalar: operand_scalar(operator, left.scalar, right.scalar)?,
                    shape: common_shape(left.shape, right.shape)?,
                })
            });
        match (operator, common.map(|it| self.program.actual(it.scalar))) {
            (BinaryOperator::Remainder, Some(Scalar::Double))
                if !left.is_literal() && !right.is_literal() =>
            {
                return self.fail(point, "'%' does not apply to a 'double'; cast to 'float'");
            }
            (
                BinaryOperator::Divide | BinaryOperator::Remainder,
                Some(Scalar::Min12Int | Scalar::Min16Int),
            ) => {
                return self.fail(
                    point,
                    "a signed integer of minimum precision cannot be divided; cast to 'int'",
                );
            }
            _ => {}
        }
        common.ok_or_else(|| {
            self.error(
                point,
                format!(
                    "'{}' does not apply to a '{}' and a '{}'",
                    operator.token().spelling(),
                    self.spell(left),
                    self.spell(right)
                ),
            )
        })
    }

    /// `value` as an operand of type `ty`, which its own type is known to convert to.
    pub fn operand(&mut self, value: Checked<'a>, ty: Numeric) -> Outcome<Checked<'a>> {
        if matches!(value.ty, Ty::Enumeration(..)) {
            Ok(self.cast_numeric(value, ty.into()))
        } else {
            self.convert(value, ty.into())
        }
    }

    pub fn binary(
        &mut self,
        operator: BinaryOperator,
        left: Checked<'a>,
        right: Checked<'a>,
        point: Point,
    ) -> Outcome<Checked<'a>> {
        if let Ty::Record(_) = left.ty.buffer_content().unwrap_or(left.ty) {
            let name = builtin::operator_name(operator.token(), &mut self.unit.symbols);
            return self.call_operator(name, left, &[right], point);
        }
        let ty = self.operand_type(operator, left.ty, right.ty, point)?;
        let result = self.arithmetic(operator, [left, right], ty, point)?;
        // Flags of one enumeration combine to that enumeration.
        let keeps_type = matches!(left.ty, Ty::Enumeration(..))
            && left.ty == right.ty
            && !operator.is_comparison()
            && !operator.is_logical();
        Ok(if keeps_type {
            self.cast_numeric(result, left.ty)
        } else {
            result
        })
    }

    /// Applies `operator` to operands that both convert to `ty`.
    fn arithmetic(
        &mut self,
        operator: BinaryOperator,
        [left, right]: [Checked<'a>; 2],
        mut ty: Numeric,
        point: Point,
    ) -> Outcome<Checked<'a>> {
        if left.value.is_none() || right.value.is_none() {
            // A literal that is shifted at run time keeps all its bits.
            let is_wide = operator.is_shift()
                && left.ty.is_literal()
                && self.concrete(left).ty == Scalar::Int64.into();
            ty.scalar = if is_wide {
                Scalar::Int64
            } else {
                ty.scalar.concrete()
            };
        }
        let (left, right) = (self.operand(left, ty)?, self.operand(right, ty)?);
        if operator.is_logical() && self.options.version >= Version::Hlsl2021 {
            if ty.shape.count() > 1 {
                return self.fail(
                    point,
                    "the operands of '&&' and '||' must be scalars, since they \
                     short-circuit; use 'and' or 'or' for vectors",
                );
            } else if !right.is_harmless() || left.value.is_some() {
                return Ok(self.short_circuit(operator, left, right, point));
            }
        }
        let truths = operator
            .is_comparison()
            .then(|| ty.with_scalar(Scalar::Bool).into());
        let folded = left.value.zip(right.value).and_then(|(left, right)| {
            let scalar = self.program.actual(ty.scalar);
            let fold = |(&left, &right)| fold::binary(operator, left, right, scalar);
            left.iter()
                .zip(right)
                .map(fold)
                .collect::<Option<SmallVec<[_; 4]>>>()
        });
        if let Some(numbers) = folded {
            return Ok(self.constant(truths.unwrap_or(ty.into()), point, &numbers));
        }
        let left = self.concrete(left);
        let right = self.cast_numeric(self.concrete(right), left.ty);
        let kind = Kind::Binary(dialect_operator(operator), left, right);
        Ok(self.node(truths.unwrap_or(left.ty), point, kind))
    }

    /// `left && right` or `left || right`, where `right` is evaluated only if it decides.
    fn short_circuit(
        &self,
        operator: BinaryOperator,
        left: Checked<'a>,
        right: Checked<'a>,
        point: Point,
    ) -> Checked<'a> {
        let is_or = operator == BinaryOperator::LogicalOr;
        let decided = self.constant(right.ty, point, &[Number::Bool(is_or)]);
        let sides = if is_or {
            [decided, right]
        } else {
            [right, decided]
        };
        self.choose(self.cast_numeric(left, Ty::BOOL), sides, point)
    }
}
