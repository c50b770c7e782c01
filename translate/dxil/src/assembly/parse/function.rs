//! Parses a function's body: its blocks, and the names and numbers of its values.

use rustc_hash::FxHashMap;
use shale_dxil::{BLOCK_NAME, SpecialType, VALUE_NAME};
use shale_ir::{Block, Holder, Name, Op, Result, Type, Value};

use super::Parser;
use crate::assembly::lexer::{Kind, Token};
use crate::import::{FunctionBuilder, Operand, invalid};

/// What a value or a block is called.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Label {
    Number(u32),
    Name(Name),
}

pub(super) struct FunctionParser<'p, 'a> {
    pub(super) parser: &'p mut Parser<'a>,
    pub(super) body: FunctionBuilder,
    /// The builder's number for each value, and where it is first mentioned.
    values: FxHashMap<Label, (usize, Token<'a>)>,
    blocks: FxHashMap<Label, (Block, Token<'a>)>,
    /// The number that the next value or block without a name gets.
    next_number: u32,
}

impl<'p, 'a> FunctionParser<'p, 'a> {
    pub(super) fn new(parser: &'p mut Parser<'a>, function: Op, ty: Type) -> Self {
        let body = FunctionBuilder::new(&mut parser.module, function, ty);
        Self {
            parser,
            body,
            values: FxHashMap::default(),
            blocks: FxHashMap::default(),
            next_number: 0,
        }
    }

    fn label(&mut self, token: Token) -> Label {
        token
            .number()
            .map_or_else(|| Label::Name(self.parser.name(token)), Label::Number)
    }

    /// What a definition is called. Numbers may be left out, and must count up.
    fn defined_label(&mut self, token: Option<Token>) -> Result<Label> {
        let expected = self.next_number;
        match token.map_or(Label::Number(expected), |token| self.label(token)) {
            Label::Number(number) if number != expected => {
                Err(invalid(format!("this must have the number {expected}")))
            }
            label => {
                self.next_number += u32::from(label == Label::Number(expected));
                Ok(label)
            }
        }
    }

    fn value_number(&mut self, label: Label, token: Token<'a>) -> usize {
        let next = self.values.len();
        self.values.entry(label).or_insert((next, token)).0
    }

    fn define(&mut self, token: Option<Token>, value: Value, holder: Holder) -> Result<()> {
        let label = self.defined_label(token)?;
        if let Label::Name(name) = label {
            VALUE_NAME.set(self.parser.module.ir, holder, name);
        }
        let number = self.value_number(label, self.parser.lexer.token);
        self.body.define(&mut self.parser.module, number, value)
    }

    fn labelled_block(&mut self, label: Label, token: Token<'a>) -> Block {
        self.blocks
            .entry(label)
            .or_insert_with(|| (self.parser.module.ir.create_block(), token))
            .0
    }

    /// Reads `%name`, which is a block.
    pub(super) fn block(&mut self) -> Result<Block> {
        let token = self.parser.lexer.expect_kind(Kind::Local, "a block")?;
        let label = self.label(token);
        Ok(self.labelled_block(label, token))
    }

    /// Reads a value of the type `ty`.
    pub(super) fn value(&mut self, ty: Type) -> Result<Operand> {
        if ty.get(self.parser.module.ir) == Some(&SpecialType::Metadata) {
            return self.metadata_argument();
        }
        let Some(token) = self.parser.lexer.eat_kind(Kind::Local) else {
            return self.parser.constant(ty).map(Operand::Constant);
        };
        let label = self.label(token);
        Ok(Operand::Local(self.value_number(label, token), ty))
    }

    fn metadata_argument(&mut self) -> Result<Operand> {
        if self.parser.at_metadata() {
            let item = self.parser.metadata()?;
            return self.body.metadata_argument(&mut self.parser.module, item);
        }
        let ty = self.parser.ty()?;
        if ty.is::<SpecialType>(self.parser.module.ir) {
            return Err(invalid("a value of this type cannot be metadata"));
        }
        let operand = self.value(ty)?;
        self.body
            .value_as_metadata(&mut self.parser.module, operand)
    }

    fn statement(&mut self) -> Result<Holder> {
        let name = self.parser.lexer.eat_kind(Kind::Local);
        if name.is_some() {
            self.parser.lexer.expect("=")?;
        }
        let holder = self.instruction()?;
        match crate::export::result_of(self.parser.module.ir, holder) {
            Some(result) => self.define(name, result, holder)?,
            None if name.is_some() => {
                return Err(invalid("an instruction without a result cannot be named"));
            }
            None => {}
        }
        while self.parser.lexer.eat(",") || self.parser.lexer.token.kind == Kind::MetadataName {
            self.parser.attachment(holder)?;
        }
        Ok(holder)
    }

    /// Runs `body`, whose ops and errors get the place of the next token.
    fn placed<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.parser.start();
        body(self).map_err(|error| self.parser.place(error, start))
    }

    fn start_block(&mut self) -> Result<Label> {
        let (start, token) = (
            self.parser.lexer.token,
            self.parser.lexer.eat_kind(Kind::Label),
        );
        let label = self.defined_label(token)?;
        if self.body.is_between_blocks() {
            let block = self.labelled_block(label, start);
            self.body.start_block(&mut self.parser.module, block)?;
        } else {
            self.blocks.insert(label, (self.body.entry(), start));
        }
        Ok(label)
    }

    /// Reads the blocks and the closing brace. `names` are those of the parameters.
    pub(super) fn body(mut self, names: Vec<Option<Token>>) -> Result<()> {
        for (name, parameter) in names
            .into_iter()
            .zip(self.parser.module.ir.arguments(self.body.entry()).to_vec())
        {
            self.define(name, parameter, parameter.into())?;
        }
        while !(self.body.is_between_blocks() && self.parser.lexer.eat("}")) {
            let label = self.placed(Self::start_block)?;
            let mut last = self.placed(Self::statement)?;
            while !self.body.is_between_blocks() {
                last = self.placed(Self::statement)?;
            }
            if let Label::Name(name) = label {
                BLOCK_NAME.set(self.parser.module.ir, last, name);
            }
        }
        let ir = &*self.parser.module.ir;
        let values = self
            .values
            .values()
            .filter(|value| self.body.local(value.0).is_none())
            .map(|value| value.1);
        let blocks = self
            .blocks
            .values()
            .filter(|block| ir.region_of(block.0).is_none())
            .map(|block| block.1);
        match values.chain(blocks).min_by_key(|token| token.offset) {
            Some(token) => Err(self
                .parser
                .lexer
                .error(token, "this is not defined in the function")),
            None => self.body.finish(&mut self.parser.module),
        }
    }
}
