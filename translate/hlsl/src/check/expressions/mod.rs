//! Expressions: the dispatch over their kinds, and what a name stands for.

mod arguments;
mod assignments;
mod calls;
mod conditionals;
mod converting;
mod initializers;
mod intrinsics;
mod literals;
mod members;
mod operators;
mod overloads;
mod subscripts;

pub use calls::Call;
pub use intrinsics::Resolved;

use shale_hlsl::{Number, Storage};
use shale_translate_cfamily::syntax::ExpressionKind;
use shale_translate_cfamily::{Outcome, Point, literal};

use crate::check::Checker;
use crate::check::lookup::Wanted;
use crate::check::names::Entity;
use crate::program::{Global, GlobalId};
use crate::syntax::{Expression, OwnExpression, Path, Segment};
use crate::tree::{Category, Checked, Demand, Kind, Local, Node};
use crate::ty::Ty;
use crate::{Version, word};

impl<'a> Checker<'a, '_> {
    pub fn expression(&mut self, expression: Expression<'a>) -> Outcome<Checked<'a>> {
        match expression.kind {
            ExpressionKind::Name(path) => self.name(path),
            ExpressionKind::Number(spelling) => self.number(spelling, expression.point),
            _ => self.deeper(|checker| checker.compound(expression)),
        }
    }

    /// Checks the operand of `sizeof` or `__decltype`.
    pub fn unevaluated(&mut self, expression: Expression<'a>) -> Outcome<Checked<'a>> {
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
            ExpressionKind::SizeOf(measured) => match self.unevaluated(measured)? {
                measured if self.program.is_bit_field(measured) => {
                    self.fail(point, "a bit-field has no size")
                }
                measured => self.size_of(measured.ty, point),
            },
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

    pub fn name(&mut self, path: &Path<'a>) -> Outcome<Checked<'a>> {
        if path.last.name == word::THIS {
            return self.this(&path.last);
        }
        let entity = self.resolve(path, Wanted::Anything)?;
        self.entity_value(entity, &path.last)
    }

    /// The object of the current method, which `user` needs.
    pub fn this(&mut self, user: &Segment<'a>) -> Outcome<Checked<'a>> {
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
    pub fn entity_value(
        &mut self,
        entity: Entity<'a>,
        segment: &Segment<'a>,
    ) -> Outcome<Checked<'a>> {
        let point = segment.point;
        let sort = match self.apply_arguments(entity, segment)? {
            Entity::Local(local) => return Ok(self.local_node(local, point)),
            Entity::Global(id) => {
                if self.program[id].undefined_in.is_some() {
                    self.templates.request_member(id, point);
                }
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

    pub fn global_node(&self, id: GlobalId, point: Point) -> Checked<'a> {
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
}
