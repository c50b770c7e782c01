//! The dispatch over expressions, and the leaves: literals and names.

use shale_hlsl::{Number, Numeric, Scalar, Storage};
use shale_translate_cfamily::syntax::ExpressionKind;
use shale_translate_cfamily::{Outcome, Point, Symbol, literal};

use super::Checker;
use super::lookup::Wanted;
use super::names::Entity;
use crate::program::{Global, GlobalId};
use crate::syntax::{Expression, OwnExpression, Path, Segment};
use crate::tree::{Category, Checked, Demand, Kind, Local, Node};
use crate::ty::Ty;
use crate::{Version, fold, word};

impl<'a> Checker<'a, '_> {
    pub(super) fn expression(&mut self, expression: Expression<'a>) -> Outcome<Checked<'a>> {
        match expression.kind {
            ExpressionKind::Name(path) => self.name(path),
            ExpressionKind::Number(spelling) => self.number(spelling, expression.point),
            _ => self.deeper(|checker| checker.compound(expression)),
        }
    }

    /// Checks the operand of `sizeof` or `__decltype`.
    pub(super) fn unevaluated(&mut self, expression: Expression<'a>) -> Outcome<Checked<'a>> {
        let outer = std::mem::replace(&mut self.frame.unevaluated, true);
        let checked = self.expression(expression);
        self.frame.unevaluated = outer;
        checked
    }

    fn compound(&mut self, expression: Expression<'a>) -> Outcome<Checked<'a>> {
        let point = expression.point;
        match expression.kind {
            ExpressionKind::Name(_) | ExpressionKind::Number(_) => self.expression(expression),
            ExpressionKind::Boolean(truth) => {
                Ok(self.constant(Ty::BOOL, point, &[Number::Bool(truth)]))
            }
            ExpressionKind::Character(spelling) => Ok(self.constant(
                Ty::UINT,
                point,
                &[Number::Integer(
                    literal::character(self.text(spelling)).into(),
                )],
            )),
            ExpressionKind::String(text) => Ok(self.node(Ty::String, point, Kind::String(text))),
            ExpressionKind::Parenthesized(inner) => self.expression(inner),
            ExpressionKind::Unary(operator, operand) => self.unary(operator, operand, point),
            ExpressionKind::Binary(operator, left, right) => {
                let (left, right) = (self.expression(left), self.expression(right));
                self.binary(operator, left?, right?, point)
            }
            ExpressionKind::Step {
                target,
                operator,
                postfix,
            } => self.step(target, operator, postfix, point),
            ExpressionKind::Assign(operator, target, value) => {
                self.assignment(operator, target, value, point)
            }
            ExpressionKind::Comma(first, second) => {
                let (first, second) = (self.expression(first)?, self.expression(second)?);
                let second = if first.value.is_some() {
                    return Ok(second);
                } else {
                    self.concrete(second)
                };
                Ok(self.node(second.ty, point, Kind::Comma(first, second)))
            }
            ExpressionKind::Conditional(condition, then, otherwise) => {
                self.conditional([condition, then, otherwise], point)
            }
            ExpressionKind::Call(callee, arguments) => self.call(callee, arguments),
            ExpressionKind::Index(base, index) => self.subscript(base, index, point),
            ExpressionKind::Member(base, name) => {
                let base = self.expression(base)?;
                self.member(base, name)
            }
            ExpressionKind::Cast(target, operand) => {
                let (target, operand) = (self.resolve_type(target), self.expression(operand));
                self.cast(operand?, target?.ty, point)
            }
            ExpressionKind::SizeOfType(measured) => self
                .resolve_type(measured)
                .and_then(|measured| self.size_of(measured.ty, point)),
            ExpressionKind::SizeOf(measured) => self
                .unevaluated(measured)
                .and_then(|measured| self.size_of(measured.ty, point)),
            ExpressionKind::List(_) => {
                self.fail(point, "a list in braces can only initialize a variable")
            }
            ExpressionKind::Own(OwnExpression::Variable(declared)) => {
                let qualified = self.variable_type(declared)?;
                let (declaration, variable) = (
                    self.local(declared, qualified, true)?,
                    self.name(&declared.declarator.name)?,
                );
                Ok(self.node(variable.ty, point, Kind::Comma(declaration, variable)))
            }
            ExpressionKind::Own(OwnExpression::Type(_)) => {
                self.fail(point, "expected a value, found a type")
            }
        }
    }

    fn number(&mut self, spelling: Symbol, point: Point) -> Outcome<Checked<'a>> {
        let adapts = self.options.version < Version::Next;
        let (scalar, number) = match literal::number(self.text(spelling)) {
            Ok(literal::Number::Integer {
                value,
                unsigned,
                longs,
                decimal,
            }) => {
                // From HLSL 202x on, `l` means 64 bits, and a decimal is never unsigned by itself.
                let is_long =
                    !adapts && (longs > 0 || decimal && !unsigned && value > i32::MAX as u64);
                let is_wide = is_long || longs > 1 || value > u32::MAX.into();
                let scalar = match (unsigned || value > i64::MAX.cast_unsigned(), is_wide) {
                    (false, _) if longs == 0 && adapts => Scalar::LiteralInt,
                    (false, false) if value <= i32::MAX as u64 => Scalar::Int,
                    (false, true) => Scalar::Int64,
                    (_, false) => Scalar::UInt,
                    (true, true) => Scalar::UInt64,
                };
                (scalar, Number::Integer(value.cast_signed()))
            }
            Ok(literal::Number::Float { value, suffix }) => {
                let scalar = match suffix {
                    "" if adapts => Scalar::LiteralFloat,
                    "" | "f" | "F" => Scalar::Float,
                    "h" | "H" => Scalar::Half,
                    "l" | "L" => Scalar::Double,
                    "f16" | "F16" => Scalar::Float16,
                    "f32" | "F32" => Scalar::Float,
                    "f64" | "F64" => Scalar::Double,
                    _ => {
                        return self.fail(
                            point,
                            format!("invalid suffix '{suffix}' on a floating-point number"),
                        );
                    }
                };
                let scalar = self.available(Numeric::scalar(scalar), point)?.scalar;
                (
                    scalar,
                    fold::convert(Number::float(value), Scalar::Double, scalar),
                )
            }
            Err(message) => return self.fail(point, message),
        };
        Ok(self.constant(scalar.into(), point, &[number]))
    }

    fn size_of(&mut self, ty: Ty<'a>, point: Point) -> Outcome<Checked<'a>> {
        self.complete(ty, point)?;
        let content = self.program.content(ty);
        if content.has_objects || ty.is_literal() {
            return self.fail(point, format!("'{}' has no size", self.spell(ty)));
        }
        Ok(self.constant(
            Ty::UINT,
            point,
            &[Number::Integer((content.size as u32).into())],
        ))
    }

    pub(super) fn name(&mut self, path: &Path<'a>) -> Outcome<Checked<'a>> {
        if path.last.name == word::THIS {
            return self.this(&path.last);
        }
        let entity = self.resolve(path, Wanted::Anything)?;
        self.entity_value(entity, &path.last)
    }

    /// The object of the current method, which `user` needs.
    pub(super) fn this(&mut self, user: &Segment<'a>) -> Outcome<Checked<'a>> {
        match self.frame.this {
            Some(this) => Ok(self.local_node(this, user.point)),
            None => self.fail(
                user.point,
                format!(
                    "'{}' needs an object, and there is none here",
                    self.text(user.name)
                ),
            ),
        }
    }

    /// The value of `entity`, which `segment` names.
    pub(super) fn entity_value(
        &mut self,
        entity: Entity<'a>,
        segment: &Segment<'a>,
    ) -> Outcome<Checked<'a>> {
        let point = segment.point;
        let sort = match self.apply_arguments(entity, segment)? {
            Entity::Local(local) => return Ok(self.local_node(local, point)),
            Entity::Global(id) => {
                self.complete(self.program[id].ty, point)?;
                return Ok(self.global_node(id, point));
            }
            Entity::Constant(&(ty, number)) => return Ok(self.constant(ty, point, &[number])),
            Entity::Field(record, index) => {
                let this = self.this(segment)?;
                return self.inherited_field(this, record, index, segment);
            }
            Entity::Functions(_) | Entity::Intrinsic(_) => "a function, which must be called",
            Entity::Heap(_) => "a descriptor heap, which must be indexed",
            Entity::Namespace(_) => "a namespace, not a value",
            _ => "a type, not a value",
        };
        self.fail(point, format!("'{}' is {sort}", self.text(segment.name)))
    }

    fn local_node(&self, local: &'a Local<'a>, point: Point) -> Checked<'a> {
        if self.frame.initializing == Some(local.index) {
            local.require(Demand::Place);
        }
        self.arena.alloc(Node {
            ty: local.ty,
            point,
            category: Category::of_place(local.constant),
            value: local.value,
            kind: Kind::Local(local),
        })
    }

    pub(super) fn global_node(&self, id: GlobalId, point: Point) -> Checked<'a> {
        let global = &self.program[id];
        if let Global {
            ty: Ty::String,
            initializer: Some(text),
            ..
        } = global
        {
            return self.node(Ty::String, point, text.kind);
        }
        let writes_copy = global.storage == Storage::Uniform
            && (self.options.backward_compatible || self.options.version == Version::Hlsl2016);
        let category = Category::of_place(
            global.constant && !writes_copy || global.storage == Storage::SpecializationConstant,
        );
        self.arena.alloc(Node {
            ty: global.ty,
            point,
            category,
            value: global.value(),
            kind: Kind::Global(id),
        })
    }

    /// Requires that `place` can be written to, and notes what is asked of its variable.
    pub(super) fn require_writable(&mut self, place: Checked<'a>, demand: Demand) -> Outcome<()> {
        let root = place.root();
        if place.category != Category::Writable {
            let fault = match root.kind {
                _ if root.category == Category::Value => {
                    "this is a value and no variable, so it cannot be written to".to_owned()
                }
                _ if root.category == Category::Writable => {
                    "this is constant, or names a component twice, so it cannot be written to"
                        .to_owned()
                }
                Kind::Local(local) => format!(
                    "'{}' is constant, so it cannot be written to",
                    self.text(local.name)
                ),
                Kind::Global(id) if self.program[id].storage == Storage::Uniform => {
                    format!(
                        "'{}' is a uniform, so it cannot be written to; declare it \
                             'static' to make it a variable",
                        self.text(self.program[id].name)
                    )
                }
                Kind::Global(id) => format!(
                    "'{}' is constant, so it cannot be written to",
                    self.text(self.program[id].name)
                ),
                _ => "this resource is read-only".to_owned(),
            };
            return self.fail(place.point, fault);
        }
        match root.kind {
            Kind::Local(local) => local.require(demand),
            Kind::Global(id) if self.program[id].constant => self.program[id].copied = true,
            _ => self.frame.has_effects = true,
        }
        Ok(())
    }
}
