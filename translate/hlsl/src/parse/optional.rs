//! Which declarations matter only to code that names them, as far as their syntax tells.

use shale_translate_cfamily::precedents::Optional;
use shale_translate_cfamily::{Outcome, Token};

use super::Parser;
use crate::syntax::{BaseType, Declaration, Variables};
use crate::word;

impl<'a> Parser<'a, '_> {
    /// Passes the declaration that starts here, if it is not needed.
    pub(super) fn pass_unneeded(&mut self) -> bool {
        let here = self.cursor.position();
        let next = self.unneeded.pop_if(|next| next.start == here);
        next.map(|passed| self.cursor.go_to(passed.end)).is_some()
    }

    /// Runs `read`, and notes its declaration if that is optional.
    pub(super) fn noting_optional(
        &mut self,
        read: impl FnOnce(&mut Self) -> Outcome<Declaration<'a>>,
    ) -> Outcome<Declaration<'a>> {
        let traces = |parser: &Self| {
            (
                parser.cursor.unit.diagnostics.len(),
                parser.names.type_count,
            )
        };
        let (start, before) = (self.cursor.position(), traces(self));
        let first_inner = self.optional.len();
        let declaration = read(self)?;
        let end = self.cursor.position();
        if !matches!(declaration, Declaration::Namespace(..)) {
            for member in &mut self.optional[first_inner..] {
                member.context_end = end;
            }
        }
        // What a template holds is checked only once the rest of the input has given it arguments.
        if self.open_templates == 0
            && traces(self) == before
            && let Some(name) = optional_name(&declaration, self.cursor.since(start))
        {
            self.optional.push(Optional {
                tokens: start..end,
                name: start + name,
                context_end: end,
            });
        }
        Ok(declaration)
    }
}

/// Where in `tokens` the name of `declaration` is, if that is a plain function or one constant.
fn optional_name(declaration: &Declaration<'_>, tokens: &[Token]) -> Option<usize> {
    let (attributes, ty, path) = match *declaration {
        Declaration::Function(function) if function.body.is_some() => {
            let head = &function.head;
            (head.attributes, head.ty, &head.declarator.name)
        }
        Declaration::Variables(Variables {
            attributes,
            ty,
            declarators: [only],
        }) if ty.modifiers.has(word::STATIC) && ty.modifiers.has(word::CONST) => {
            (attributes, ty, &only.name)
        }
        _ => return None,
    };
    let is_plain = attributes.is_empty()
        && !path.is_qualified()
        && !ty.modifiers.has(word::EXPORT)
        && matches!(ty.base, BaseType::Named(..));
    // An operator is used without its name, and no token spells that.
    let is_name = |token: &Token| (token.symbol, token.point) == (path.last.name, path.last.point);
    tokens.iter().position(is_name).filter(|_| is_plain)
}
