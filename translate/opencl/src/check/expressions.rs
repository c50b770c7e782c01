//! The walk over an expression, and its leaves: literals and names.

use shale_ir::nesting::descend;
use shale_opencl::{Numeric, Scalar, Space};
use shale_translate_cfamily::literal::{self, Number};
use shale_translate_cfamily::{Outcome, Point, Reported, Symbol};

use super::{Checker, Meaning};
use crate::predeclared;
use crate::program::{Node, Operation, Typed, Variable};
use crate::syntax::{Expression, ExpressionKind, Measured, OwnExpression, Qualifiers};
use crate::ty::Ty;

impl<'a> Checker<'a, '_> {
    /// Runs `body`, which may recurse as deep as the parser has allowed.
    pub(super) fn descend<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = descend(self.depth, || body(self));
        self.depth -= 1;
        result
    }

    /// Checks an expression whose value is wanted.
    pub(super) fn value(&mut self, expression: Expression<'a>) -> Outcome<Typed<'a>> {
        let node = self.expression(expression)?;
        Ok(self.decay(node))
    }

    /// Checks an expression, which may be a variable or an array.
    pub(super) fn expression(&mut self, expression: Expression<'a>) -> Outcome<Typed<'a>> {
        self.descend(|checker| checker.dispatch(expression))
    }

    fn dispatch(&mut self, expression: Expression<'a>) -> Outcome<Typed<'a>> {
        let point = expression.point;
        match expression.kind {
            ExpressionKind::Number(spelling) => self.number(point, spelling),
            ExpressionKind::Character(spelling) => {
                let code = literal::character(self.spelling(spelling));
                Ok(self.integer(
                    point,
                    Scalar::Int,
                    u8::try_from(code).map_or(i64::from(code), |byte| byte.cast_signed().into()),
                ))
            }
            ExpressionKind::String(text) => self.string(point, text.as_bytes()),
            ExpressionKind::Own(OwnExpression::Text(bytes)) => self.string(point, bytes),
            ExpressionKind::Own(OwnExpression::Block(block)) => self.block_expression(point, block),
            ExpressionKind::Boolean(truth) => Ok(self.integer(point, Scalar::Bool, truth)),
            ExpressionKind::Name(name) => self.name(point, name),
            ExpressionKind::Parenthesized(inner) => self.expression(inner),
            ExpressionKind::Unary(operator, operand) => self.unary(point, operator, operand),
            ExpressionKind::Step {
                target,
                operator,
                postfix,
            } => self.assign(
                point,
                target,
                Some(operator),
                self.integer(point, Scalar::Int, 1),
                postfix,
            ),
            ExpressionKind::Binary(operator, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.binary(point, operator, left?, right?)
            }
            ExpressionKind::Assign(operator, target, value) => {
                let value = self.value(value)?;
                self.assign(point, target, operator, value, false)
            }
            ExpressionKind::Comma(first, second) => {
                let (first, second) = (self.expression(first)?, self.value(second)?);
                Ok(self.node(point, second.ty, Operation::Comma(first, second)))
            }
            ExpressionKind::Conditional(condition, then, otherwise) => {
                let [condition, then, otherwise] =
                    [condition, then, otherwise].map(|operand| self.value(operand));
                self.conditional(point, condition?, then?, otherwise?)
            }
            ExpressionKind::Call(callee, arguments) => self.call(callee, arguments),
            ExpressionKind::Index(base, index) => self.index(point, base, index),
            ExpressionKind::Member(base, name) => self.member(point, base, name),
            ExpressionKind::Cast(ty, operand) => {
                let ty = self.type_name(ty)?;
                self.cast_or_literal(point, ty, operand)
            }
            ExpressionKind::SizeOfType(ty) => self.measure(point, Measured::Type(ty), Ty::size),
            ExpressionKind::SizeOf(value) => self.measure(point, Measured::Value(value), Ty::size),
            ExpressionKind::Own(OwnExpression::Alignment(measured)) => {
                self.measure(point, measured, |ty| Some(ty.alignment()))
            }
            ExpressionKind::Own(OwnExpression::VectorStep(measured)) => {
                let step = self.measure(point, measured, |ty| {
                    Some(ty.numeric()?.lanes.next_power_of_two())
                })?;
                Ok(self.cast_numeric(step, Scalar::Int.into()))
            }
            ExpressionKind::List(_) | ExpressionKind::Own(OwnExpression::Designated(..)) => {
                self.fail(point, "a list cannot stand here")
            }
        }
    }

    fn measure(
        &mut self,
        point: Point,
        measured: Measured<'a>,
        measure: fn(Ty<'a>) -> Option<u32>,
    ) -> Outcome<Typed<'a>> {
        let ty = self.measured(measured)?;
        match measure(ty) {
            Some(amount) => Ok(self.integer(point, Scalar::Uint, amount)),
            None => self.fail(point, format!("'{ty}' cannot be measured so")),
        }
    }

    /// A number has the first type that it fits (C11 6.4.4).
    fn number(&mut self, point: Point, spelling: Symbol) -> Outcome<Typed<'a>> {
        let (scalar, bits) = match literal::number(self.spelling(spelling)) {
            Ok(Number::Integer {
                value,
                unsigned,
                longs,
                decimal,
            }) => {
                let fits = |scalar: &Scalar| {
                    let has_sign = if scalar.is_signed() {
                        !unsigned
                    } else {
                        unsigned || !decimal
                    };
                    has_sign
                        && (longs == 0 || scalar.size() == 8)
                        && i128::from(value) <= scalar.range().1
                };
                (
                    [Scalar::Int, Scalar::Uint, Scalar::Long]
                        .into_iter()
                        .find(fits)
                        .unwrap_or(Scalar::Ulong),
                    value,
                )
            }
            Ok(Number::Float { value, suffix }) => {
                let scalar = match suffix {
                    "" if !self.options.without_double
                        && !self.options.single_precision_constants =>
                    {
                        Scalar::Double
                    }
                    "" | "f" | "F" => Scalar::Float,
                    "h" | "H" => Scalar::Half,
                    _ => {
                        return self.fail(
                            point,
                            format!("invalid suffix '{suffix}' on a floating constant"),
                        );
                    }
                };
                // Going by way of a double would round twice.
                match self
                    .spelling(spelling)
                    .trim_end_matches(['f', 'F'])
                    .parse::<f32>()
                {
                    Ok(float) if scalar == Scalar::Float => (scalar, float.to_bits().into()),
                    _ => (
                        scalar,
                        crate::fold::convert(value.to_bits(), Scalar::Double, scalar),
                    ),
                }
            }
            Err(message) => return self.fail(point, message),
        };
        Ok(self.constant(point, scalar.into(), &[bits]))
    }

    fn string(&mut self, point: Point, text: &[u8]) -> Outcome<Typed<'a>> {
        let letter = Ty::from(Scalar::Char).qualified(Qualifiers {
            space: Some(Space::Constant),
            ..Qualifiers::default()
        });
        let ty = self.array(point, letter, Some(text.len() as u32 + 1))?;
        Ok(self.global(
            Variable {
                point,
                name: None,
                ty,
            },
            Space::Constant,
            Some([text, &[0]].concat()),
            None,
        ))
    }

    fn name(&mut self, point: Point, name: Symbol) -> Outcome<Typed<'a>> {
        let spelling = self.spelling(name);
        let message = match self.names.find(name) {
            Some(Meaning::Value(node)) => return Ok(self.arena.alloc(Node { point, ..*node })),
            Some(Meaning::Invalid) => return Err(Reported),
            Some(Meaning::Type(_)) => format!("'{spelling}' is a type, not a value"),
            Some(Meaning::Function(_)) => format!("the function '{spelling}' can only be called"),
            None if let Some(value) = predeclared::constant_named(spelling) => {
                return Ok(self.integer(point, Scalar::Int, value));
            }
            None if let Some(function) = self.function.filter(|_| spelling == "__func__") => {
                let name = self
                    .spelling(self.program.functions[function].name)
                    .to_owned();
                return self.string(point, name.as_bytes());
            }
            None => format!("use of undeclared identifier '{spelling}'"),
        };
        self.fail(point, message)
    }

    fn cast_or_literal(
        &mut self,
        point: Point,
        ty: Ty<'a>,
        operand: Expression<'a>,
    ) -> Outcome<Typed<'a>> {
        match (&operand.kind, ty.numeric()) {
            (&ExpressionKind::List(elements), Some(numeric)) => {
                self.vector_literal(point, numeric, elements, false)
            }
            (ExpressionKind::List(_), None) if self.function.is_some() => {
                let (ty, initializer) = self.initializer(ty, operand)?;
                self.locals.push(Variable {
                    point,
                    name: None,
                    ty,
                });
                Ok(self.variable_at(
                    point,
                    ty,
                    Operation::Initialize(self.locals.len() - 1, initializer),
                    None,
                ))
            }
            _ => {
                let value = self.value(operand)?;
                self.cast(point, value, ty)
            }
        }
    }

    /// `(float4)(a, b)`, or with `is_padded` a list in braces, where the lanes left out are zero.
    pub(super) fn vector_literal(
        &mut self,
        point: Point,
        ty: Numeric,
        elements: &[Expression<'a>],
        is_padded: bool,
    ) -> Outcome<Typed<'a>> {
        let (mut parts, mut lanes) = (Vec::with_capacity(elements.len()), 0);
        for element in elements {
            let value = self.value(element)?;
            if elements.len() == 1 && !is_padded {
                return self.cast(point, value, ty.into());
            }
            let part = ty
                .scalar
                .times(value.ty.numeric().map_or(1, |numeric| numeric.lanes));
            parts.push(self.convert(value, part.into())?);
            lanes += part.lanes;
        }
        if lanes > ty.lanes || lanes < ty.lanes && !is_padded {
            return self.fail(
                point,
                format!("'{ty}' takes {} components, not {lanes}", ty.lanes),
            );
        }
        parts.extend((lanes..ty.lanes).map(|_| self.constant(point, ty.scalar.into(), &[0])));
        Ok(self.construct(point, ty, &parts))
    }
}
