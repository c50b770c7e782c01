//! Parses global variables and the headers of functions.

use shale_dxil::{Function, Global, Linkage, PointerType};
use shale_ir::{Name, Result};

use super::Parser;
use super::function::FunctionParser;
use crate::assembly::lexer::{Kind, Token};
use crate::llvm::CONVENTIONS;

impl Parser<'_> {
    fn linkage(&mut self) -> Option<Linkage> {
        self.lexer.eat_word(Linkage::from_keyword)
    }

    /// Reads a calling convention, and gives its number unless it is C's.
    pub(super) fn convention(&mut self) -> Result<Option<u32>> {
        if self.lexer.eat("cc") {
            return self
                .lexer
                .number()
                .map(|number| Some(number).filter(|&number| number != 0));
        }
        let named = |word: &str| {
            CONVENTIONS
                .iter()
                .find(|row| row.0 == word)
                .map(|row| row.1)
        };
        let number = self
            .lexer
            .eat_word(|word| named(word).or_else(|| word.strip_prefix("cc")?.parse().ok()));
        Ok(number.filter(|&number| number != 0))
    }

    /// Reads `align 4`, if it is next.
    pub(super) fn alignment(&mut self) -> Result<Option<u32>> {
        let power_of_two = |word: &str| {
            word.parse()
                .ok()
                .filter(|&bytes: &u32| bytes.is_power_of_two() && bytes <= 1 << 29)
        };
        self.lexer
            .eat("align")
            .then(|| self.lexer.expect_word("a power of two", power_of_two))
            .transpose()
    }

    fn section(&mut self) -> Result<Option<Name>> {
        self.lexer.eat("section").then(|| self.string()).transpose()
    }

    /// Reads `= ...` after the name `token`.
    pub(super) fn global(&mut self, token: Token) -> Result<()> {
        self.lexer.expect("=")?;
        let (name, is_external, linkage) =
            (self.name(token), self.lexer.eat("external"), self.linkage());
        let (unnamed, space) = (self.lexer.eat("unnamed_addr"), self.address_space()?);
        let constant = self.lexer.eat("constant");
        if !constant {
            self.lexer.expect("global")?;
        }
        let content = self.ty()?;
        let is_declaration = is_external || linkage == Some(Linkage::ExternWeak);
        let initializer = (!is_declaration)
            .then(|| self.constant(content))
            .transpose()?;
        let (mut section, mut alignment) = (None, None);
        while self.lexer.eat(",") {
            match self.section()? {
                None => {
                    alignment = Some(
                        self.alignment()?
                            .ok_or_else(|| self.lexer.expected("`align` or `section`"))?,
                    )
                }
                some => section = some,
            }
        }
        let ty = self.module.intern(PointerType::new(content, space))?;
        Global::build(
            &mut self.module.builder(),
            name,
            ty,
            initializer,
            linkage,
            constant,
            unnamed,
            alignment,
            section,
        );
        Ok(())
    }

    /// Reads what follows `declare` or `define`.
    pub(super) fn function(&mut self, has_body: bool) -> Result<()> {
        self.lexer.eat("external");
        let (linkage, convention) = (self.linkage(), self.convention()?);
        let (result_set, result) = (self.attribute_set()?, self.ty()?);
        let name = self
            .lexer
            .expect_kind(Kind::Global, "the name of a function")?;
        self.lexer.expect("(")?;
        let (mut sets, mut names) = (Vec::new(), Vec::new());
        let inputs = self.list(")", |parser| {
            let ty = parser.ty()?;
            sets.push(parser.attribute_set()?);
            names.push(parser.lexer.eat_kind(Kind::Local));
            Ok(ty)
        })?;
        let (name, ty, unnamed) = (
            self.name(name),
            self.function_type(&inputs, result)?,
            self.lexer.eat("unnamed_addr"),
        );
        let function = Function::build(
            &mut self.module.builder(),
            name,
            ty,
            linkage,
            None,
            convention,
            unnamed,
            None,
            None,
        )
        .op;
        self.trailing_modifiers(function, result_set, sets)?;
        let (section, alignment) = (self.section()?, self.alignment()?);
        Function::set_section(self.module.ir, function, section);
        Function::set_alignment(self.module.ir, function, alignment);
        if !has_body {
            return Ok(());
        }
        while !self.lexer.eat("{") {
            self.attachment(function.into())?;
        }
        FunctionParser::new(self, function, ty).body(names)
    }
}
