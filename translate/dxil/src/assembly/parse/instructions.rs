//! Parses one instruction.

use shale_dxil::*;
use shale_ir::builtin::FunctionType;
use shale_ir::{Block, Holder, Op, Result, Type};

use super::function::FunctionParser;
use crate::assembly::lexer::Kind;
use crate::import::{Operand, invalid};

impl FunctionParser<'_, '_> {
    fn eat(&mut self, text: &str) -> bool {
        self.parser.lexer.eat(text)
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        self.parser.lexer.expect(text)
    }

    /// Takes a comma, and says whether more than attachments follows it.
    fn has_more(&mut self) -> bool {
        self.eat(",") && self.parser.lexer.token.kind != Kind::MetadataName
    }

    /// Reads one or more items with commas between them.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.has_more() {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn typed_value(&mut self) -> Result<Operand> {
        let ty = self.parser.ty()?;
        self.value(ty)
    }

    /// Reads `count` typed values with commas between them.
    fn typed_values(&mut self, count: usize) -> Result<Vec<Operand>> {
        let next = |position| {
            if position > 0 {
                self.expect(",").and_then(|()| self.typed_value())
            } else {
                self.typed_value()
            }
        };
        (0..count).map(next).collect()
    }

    fn target(&mut self) -> Result<Block> {
        self.expect("label")?;
        self.block()
    }

    fn add(
        &mut self,
        instruction: Instruction,
        operands: &[Operand],
        result: Option<Type>,
    ) -> Result<Op> {
        self.body
            .instruction(&mut self.parser.module, &instruction, operands, result, &[])
    }

    /// Reads an instruction, and returns its op or the block argument that it became.
    pub(super) fn instruction(&mut self) -> Result<Holder> {
        let token = self
            .parser
            .lexer
            .expect_kind(Kind::Word, "an instruction")?;
        let op = match token.text {
            "phi" => return self.phi(),
            "call" => self.call(None),
            word @ ("tail" | "musttail") => self
                .expect("call")
                .and_then(|()| self.call(Tail::from_keyword(word))),
            word @ ("extractvalue" | "insertvalue") => {
                let operands = self.typed_values(if word == "extractvalue" { 1 } else { 2 })?;
                self.expect(",")?;
                let indices = self.separated(|this| this.parser.lexer.number())?;
                let make = if word == "extractvalue" {
                    Instruction::ExtractValue
                } else {
                    Instruction::InsertValue
                };
                self.add(make(indices.into()), &operands, None)
            }
            "alloca" => self.alloca(),
            word @ ("load" | "store") => self.load_or_store(word == "load"),
            word @ ("atomicrmw" | "cmpxchg" | "fence") => self.atomic_instruction(word),
            word @ ("ret" | "br" | "switch" | "unreachable") => self.terminator(word),
            word if let Some(operator) = self.parser.operator(word)? => self.operator(operator),
            _ => Err(self
                .parser
                .lexer
                .error(token, "expected an instruction that DXIL can hold")),
        };
        op.map(Holder::Op)
    }

    fn operator(&mut self, operator: Operator) -> Result<Op> {
        let mut result = None;
        let operands = match operator {
            Operator::Binary(..) | Operator::IntegerCompare(_) | Operator::FloatCompare(..) => {
                let ty = self.parser.ty()?;
                self.separated(|this| this.value(ty))?
            }
            Operator::Cast(_) => {
                let value = self.typed_value()?;
                self.expect("to")?;
                result = Some(self.parser.ty()?);
                vec![value]
            }
            Operator::GetElementPtr { .. } => {
                self.parser.ty()?;
                self.expect(",")?;
                self.separated(Self::typed_value)?
            }
            _ => self.separated(Self::typed_value)?,
        };
        self.add(Instruction::Operator(operator), &operands, result)
    }

    fn phi(&mut self) -> Result<Holder> {
        let ty = self.parser.ty()?;
        let incoming = self.separated(|this| {
            this.expect("[")?;
            let value = this.value(ty)?;
            this.expect(",")?;
            let block = this.block()?;
            this.expect("]").map(|()| (value, block))
        })?;
        self.body
            .phi(&mut self.parser.module, ty, incoming)
            .map(Holder::Argument)
    }

    fn alloca(&mut self) -> Result<Op> {
        let content = self.parser.ty()?;
        let (mut count, mut alignment) = (None, None);
        while self.has_more() {
            match self.parser.alignment()? {
                None => count = Some(self.typed_value()?),
                some => alignment = some,
            }
        }
        let one = self.parser.module.ir.integer(Type::I32, 1);
        let count =
            count.filter(|count| !matches!(count, Operand::Constant(constant) if *constant == one));
        let result = self.parser.module.intern(PointerType::new(content, 0))?;
        self.add(
            Instruction::Alloca(alignment),
            count.as_slice(),
            Some(result),
        )
    }

    fn atomic(&mut self) -> Result<Atomic> {
        let singlethread = self.eat("singlethread");
        let ordering = self
            .parser
            .lexer
            .expect_word("an ordering", Ordering::from_keyword)?;
        Ok(Atomic {
            ordering,
            failure: self.parser.lexer.eat_word(Ordering::from_keyword),
            singlethread,
        })
    }

    fn load_or_store(&mut self, is_load: bool) -> Result<Op> {
        let (is_atomic, volatile) = (self.eat("atomic"), self.eat("volatile"));
        let result = is_load.then(|| self.parser.ty()).transpose()?;
        let value = (!is_load).then(|| self.typed_value()).transpose()?;
        self.expect(",")?;
        let operands = Vec::from_iter([self.typed_value()?].into_iter().chain(value));
        let atomic = is_atomic.then(|| self.atomic()).transpose()?;
        let access = Access {
            alignment: if self.has_more() {
                self.parser.alignment()?
            } else {
                None
            },
            volatile,
            atomic,
        };
        self.add(
            if is_load {
                Instruction::Load(access)
            } else {
                Instruction::Store(access)
            },
            &operands,
            result,
        )
    }

    fn atomic_instruction(&mut self, word: &str) -> Result<Op> {
        let (weak, volatile) = (self.eat("weak"), self.eat("volatile"));
        let (operands, instruction) = match word {
            "atomicrmw" => {
                let update = self
                    .parser
                    .lexer
                    .expect_word("an atomic update", Update::from_keyword)?;
                (
                    self.typed_values(2)?,
                    Instruction::AtomicUpdate(update, self.atomic()?, volatile),
                )
            }
            "cmpxchg" => (
                self.typed_values(3)?,
                Instruction::CompareExchange {
                    atomic: self.atomic()?,
                    volatile,
                    weak,
                },
            ),
            _ => (Vec::new(), Instruction::Fence(self.atomic()?)),
        };
        self.add(instruction, &operands, None)
    }

    fn call(&mut self, tail: Option<Tail>) -> Result<Op> {
        let (convention, result_set, ty) = (
            self.parser.convention()?,
            self.parser.attribute_set()?,
            self.parser.ty()?,
        );
        let result = ty
            .get::<FunctionType>(self.parser.module.ir)
            .map_or(ty, return_type);
        // The callee's type follows from the arguments, so the callee is read after them.
        let callee_start = self.parser.lexer.clone();
        if !matches!(self.parser.lexer.advance().kind, Kind::Global | Kind::Local) {
            return Err(invalid("only a function or a value can be called"));
        }
        self.expect("(")?;
        let (mut inputs, mut sets, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        while !self.eat(")") {
            if !inputs.is_empty() {
                self.expect(",")?;
            }
            let input = self.parser.ty()?;
            inputs.push(input);
            sets.push(self.parser.attribute_set()?);
            arguments.push(self.value(input)?);
        }
        let function = self.parser.function_type(&inputs, result)?;
        let pointer = self.parser.module.intern(PointerType::new(function, 0))?;
        let end = std::mem::replace(&mut self.parser.lexer, callee_start);
        let callee = self.value(pointer)?;
        self.parser.lexer = end;
        let options = CallOptions {
            convention,
            tail,
            modifiers: None,
        };
        let op = self
            .body
            .call(&mut self.parser.module, callee, &arguments, result, options)?;
        self.parser
            .trailing_modifiers(op, result_set, sets)
            .map(|()| op)
    }

    fn terminator(&mut self, word: &str) -> Result<Op> {
        let (mut operand, mut successors) = (None, Vec::new());
        let instruction = match word {
            "ret" => {
                let ty = self.parser.ty()?;
                operand = (ty != Type::NONE).then(|| self.value(ty)).transpose()?;
                Instruction::Return
            }
            "br" => {
                if !self.parser.lexer.is("label") {
                    operand = Some(self.typed_value()?);
                    self.expect(",")?;
                    successors.push(self.target()?);
                    self.expect(",")?;
                }
                successors.push(self.target()?);
                Instruction::Branch
            }
            "switch" => {
                operand = Some(self.typed_value()?);
                self.expect(",")?;
                successors.push(self.target()?);
                self.expect("[")?;
                let mut values = Vec::new();
                while !self.eat("]") {
                    values.push(self.parser.typed_constant()?);
                    self.expect(",")?;
                    successors.push(self.target()?);
                }
                Instruction::Switch(values)
            }
            _ => Instruction::Unreachable,
        };
        self.body.instruction(
            &mut self.parser.module,
            &instruction,
            operand.as_slice(),
            None,
            &successors,
        )
    }
}
