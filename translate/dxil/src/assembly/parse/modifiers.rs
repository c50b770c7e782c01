//! Parses the attributes of functions and calls. They refer to groups that come at the end of the
//! text, and so are applied last.

use rustc_hash::FxHashMap;
use shale_dxil::{CALL_OPTIONS, CallOptions, Function, Modifiers};
use shale_ir::builtin::StringAttr;
use shale_ir::{Attribute, Name, Op, Result, Type};

use super::Parser;
use crate::assembly::lexer::{Kind, Token};
use crate::llvm::attributes;

type Entries = Vec<(Name, Attribute)>;

#[derive(Default)]
pub(super) struct PendingModifiers<'a> {
    groups: FxHashMap<&'a str, Entries>,
    /// Each function or call, the attributes that it has so far, and the groups that it names.
    users: Vec<(Op, Modifiers, Vec<Token<'a>>)>,
}

impl<'a> Parser<'a> {
    /// Reads attributes for as long as there are any. That of a function itself is not `align`.
    fn entries(&mut self, is_function: bool) -> Result<Entries> {
        let mut entries = Vec::new();
        loop {
            let is_attribute = |word: &'a str| {
                (attributes::is_keyword(word) && !(is_function && word == "align")).then_some(word)
            };
            if self.lexer.token.kind == Kind::String {
                let key = self.string()?;
                let value = if self.lexer.eat("=") {
                    self.string()?
                } else {
                    self.module.ir.name("")
                };
                entries.push((key, self.module.ir.intern(StringAttr(value))));
            } else if let Some(word) = self.lexer.eat_word(is_attribute) {
                let value = self.attribute_value(word)?;
                entries.push((self.module.ir.name(word), value));
            } else {
                return Ok(entries);
            }
        }
    }

    /// Reads what follows the keyword `word`: nothing, `4`, `=4` or `(4)`.
    fn attribute_value(&mut self, word: &str) -> Result<Attribute> {
        if !attributes::takes_number(word) {
            return Ok(Attribute::UNIT);
        }
        self.lexer.eat("=");
        let number = if self.lexer.is("(") {
            self.parenthesized_number()?
        } else {
            self.lexer.number()?
        };
        Ok(self.module.ir.integer(Type::I64, number))
    }

    /// Reads the attributes of a parameter or a result.
    pub(super) fn attribute_set(&mut self) -> Result<Option<Attribute>> {
        let entries = self.entries(false)?;
        Ok(attributes::set(self.module.ir, entries))
    }

    /// Reads the attributes that follow the parameters or the arguments of `op`.
    pub(super) fn trailing_modifiers(
        &mut self,
        op: Op,
        result: Option<Attribute>,
        mut parameters: Vec<Option<Attribute>>,
    ) -> Result<()> {
        let (mut entries, mut groups) = (self.entries(true)?, Vec::new());
        while let Some(group) = self.lexer.eat_kind(Kind::AttributeGroup) {
            groups.push(group);
            entries.extend(self.entries(true)?);
        }
        while parameters.pop_if(|set| set.is_none()).is_some() {}
        let modifiers = Modifiers {
            function: attributes::set(self.module.ir, entries),
            result,
            parameters,
        };
        if !groups.is_empty() || modifiers != Modifiers::default() {
            self.modifiers.users.push((op, modifiers, groups));
        }
        Ok(())
    }

    /// Reads `#0 = { ... }`.
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        let number = self
            .lexer
            .expect_kind(Kind::AttributeGroup, "the number of a group, such as `#0`")?;
        self.lexer.expect("=")?;
        self.lexer.expect("{")?;
        let entries = self.entries(false)?;
        self.modifiers.groups.insert(number.text, entries);
        self.lexer.expect("}")
    }

    pub(super) fn apply_modifiers(&mut self) {
        let ir = &mut *self.module.ir;
        for (op, mut modifiers, groups) in self.modifiers.users.drain(..) {
            let mut entries = Modifiers::entries(ir, modifiers.function).to_vec();
            // LLVM takes a group that is not defined for an empty one.
            entries.extend(
                groups
                    .iter()
                    .filter_map(|group| self.modifiers.groups.get(group.text))
                    .flatten(),
            );
            modifiers.function = attributes::set(ir, entries);
            if ir.is::<Function>(op) {
                Function::set_modifiers(ir, op, modifiers.non_empty());
            } else if let modifiers @ Some(_) = modifiers.non_empty() {
                let options = CALL_OPTIONS.get(ir, op).unwrap_or_default();
                CALL_OPTIONS.set(
                    ir,
                    op,
                    CallOptions {
                        modifiers,
                        ..options
                    },
                );
            }
        }
    }
}
