//! The instructions inside a block, and the values that their ids stand for.

use std::ops::Range;

use shale_ir::builtin::{IntegerAttr, SymbolRef};
use shale_ir::nesting::{TYPE_LIMIT, descend};
use shale_ir::{Block, Builder, Op, Result, SmallVec, Type, Value};
use shale_spirv::constants::{self, NullAttr, UndefAttr};
use shale_spirv::grammar::{Category, Kind};
use shale_spirv::ops::{
    CooperativeMatrixLength, FunctionCall, ReferenceOf, SpecConstantOperation, Undef, Variable,
};
use shale_spirv::{Form, Literals, Opcode, build};

use super::constructs::{Constructs, Place};
use super::globals::{Globals, Meaning, take_literal};
use super::{Audience, upstream};
use crate::binary::Instruction;

/// What a function knows of one id.
#[derive(Clone, Copy)]
enum Local {
    Unknown,
    /// A value of the function, and the construct that defines it.
    Defined(Value, u32),
    /// A void instruction, which gets a result only if something refers to it.
    Void(Op, u32),
    /// A constant or a symbol, as the latest block that used it has it.
    Copied(Value, Block),
}

/// A table over all ids, which the functions of a module share.
pub struct Locals(Vec<Local>);

impl Locals {
    pub fn new(bound: usize) -> Self {
        Self(vec![Local::Unknown; bound])
    }
}

/// Reads the instructions of one function that are not control flow.
pub struct Values<'r, 'a> {
    pub globals: &'r mut Globals<'a>,
    pub locals: &'r mut Locals,
    pub constructs: Constructs,
    /// The offsets of the function's instructions.
    pub extent: Range<usize>,
    /// Where the current block is.
    pub place: Place,
    /// Whether the current block can run.
    pub is_reachable: bool,
}

type Operands = (SmallVec<[Value; 8]>, SmallVec<[u32; 4]>);

impl Values<'_, '_> {
    /// Says that `id` is `value`, which is defined in the current construct.
    #[inline]
    pub fn define(&mut self, id: u32, value: Value) {
        self.locals.0[id as usize] = Local::Defined(value, self.place.construct as u32);
    }

    /// The value of `id` where `builder` is.
    #[inline]
    pub fn value(&mut self, builder: &mut Builder, user: &Instruction, id: u32) -> Result<Value> {
        let offset = self
            .globals
            .index
            .definitions
            .get(id as usize)
            .copied()
            .unwrap_or(0);
        if !self.extent.contains(&(offset as usize)) {
            return self.global(builder, user, id, 0);
        }
        if let Local::Void(op, home) = self.locals.0[id as usize] {
            self.locals.0[id as usize] = Local::Defined(builder.add_result(op, Type::NONE), home);
        }
        match self.locals.0[id as usize] {
            Local::Defined(value, home)
                if self.constructs.is_visible(home as usize, self.place) =>
            {
                Ok(value)
            }
            Local::Defined(value, home) if self.is_reachable => {
                Ok(self
                    .constructs
                    .carry(builder, value, home as usize, self.place))
            }
            _ if self.is_reachable => Err(user.error(format!(
                "uses %{id}, which is not a value that is defined before it"
            ))),
            _ => {
                let ty = self
                    .globals
                    .ty(builder, user, self.globals.definition(user, id)?.ty)?;
                Ok(Undef::build(builder, ty).result)
            }
        }
    }

    /// Takes the id of a value.
    #[inline]
    pub fn take(&mut self, builder: &mut Builder, user: &mut Instruction) -> Result<Value> {
        let id = user.word()?;
        self.value(builder, user, id)
    }

    /// The value of a constant or a symbol. Each block has its own copy.
    fn global(
        &mut self,
        builder: &mut Builder,
        user: &Instruction,
        id: u32,
        depth: usize,
    ) -> Result<Value> {
        if let Some(&Local::Copied(value, block)) = self.locals.0.get(id as usize)
            && builder.block() == Some(block)
        {
            return Ok(value);
        }
        let is_for_upstream = self.globals.audience == Audience::Upstream;
        let value = match self.globals.meaning(builder, user, id)? {
            Meaning::Symbol(name, ty) => match self.globals.definition(user, id)? {
                Instruction {
                    opcode: Opcode::Variable,
                    ..
                } => build::address_of(builder, name, ty),
                definition @ Instruction {
                    opcode: Opcode::SpecConstantOp,
                    ..
                } if is_for_upstream => descend(depth, || {
                    self.spec_operation(builder, definition, ty, depth + 1)
                })?,
                _ => ReferenceOf::build(builder, SymbolRef(name), ty).result,
            },
            meaning => {
                let constant = meaning.attribute(builder);
                match (constant.get(builder), constant.get(builder)) {
                    (Some(&UndefAttr(ty)), _) => Undef::build(builder, ty).result,
                    (_, Some(&NullAttr(ty))) if is_for_upstream => build::zero(builder, ty),
                    _ => build::constant(builder, constant),
                }
            }
        };
        if let Some(block) = builder.block() {
            self.locals.0[id as usize] = Local::Copied(value, block);
        }
        Ok(value)
    }

    fn spec_operation(
        &mut self,
        builder: &mut Builder,
        mut at: Instruction,
        ty: Type,
        depth: usize,
    ) -> Result<Value> {
        if depth > TYPE_LIMIT {
            return Err(at.error(format!(
                "uses itself, or nests deeper than the limit of {TYPE_LIMIT}"
            )));
        }
        let (mut operands, mut literals) = Operands::default();
        let mut walker = at.opcode.walker();
        while let Some(kind) = walker.next().filter(|_| !at.rest.is_empty()) {
            match kind.category() {
                Category::Id => operands.push(
                    at.word()
                        .and_then(|id| self.global(builder, &at, id, depth))?,
                ),
                _ => literals.push(take_literal(&mut at, &mut walker, kind)?),
            }
        }
        Ok(SpecConstantOperation::build(builder, &operands, Literals(literals), ty).result)
    }

    /// The enumerant of `kind` that the next operand of `user` names, if it is an `i32` constant.
    fn inline_constant(
        &mut self,
        builder: &mut Builder,
        user: &Instruction,
        kind: Kind,
    ) -> Option<u32> {
        let id = *user.rest.first()?;
        let definition = self
            .globals
            .definition(user, id)
            .ok()
            .filter(|found| found.opcode == Opcode::Constant)?;
        let Ok(Meaning::Constant(constant)) = self.globals.meaning(builder, &definition, id) else {
            return None;
        };
        let word = constant.get::<IntegerAttr>(builder)?.bits.try_into().ok()?;
        let has_usual_type = constants::type_of(builder, constant) == Some(Type::I32);
        ((has_usual_type || self.globals.audience == Audience::Upstream) && kind.accepts(word))
            .then_some(word)
    }

    #[inline]
    fn operands(
        &mut self,
        builder: &mut Builder,
        at: &mut Instruction,
        opcode: Opcode,
    ) -> Result<Operands> {
        let (mut operands, mut literals) = Operands::default();
        let mut walker = opcode.walker();
        while !(at.rest.is_empty() && walker.may_end()) {
            match walker.next() {
                None => break,
                Some(Kind::IdRef) => operands.push(self.take(builder, at)?),
                Some(Kind::LiteralString) => {
                    return Err(at.error("is not supported inside a function"));
                }
                Some(kind) => match kind
                    .constant_kind()
                    .map(|kind| self.inline_constant(builder, at, kind))
                {
                    None => literals.push(take_literal(at, &mut walker, kind)?),
                    Some(Some(word)) => literals.push(at.word().map(|_| word)?),
                    Some(None) => {
                        literals.push(Literals::BY_OPERAND);
                        operands.push(self.take(builder, at)?);
                    }
                },
            }
        }
        at.finish().map(|()| (operands, literals))
    }

    /// Makes the op of `at`, if it has one.
    pub fn instruction(
        &mut self,
        builder: &mut Builder,
        at: &mut Instruction,
    ) -> Result<Option<Op>> {
        let opcode = self.globals.take_opcode(builder, at)?;
        if self.globals.audience == Audience::Upstream && upstream::leaves_out(opcode) {
            return Ok(None);
        }
        let ty = if opcode.info().has_type {
            self.globals.ty(builder, at, at.ty)?
        } else {
            Type::NONE
        };
        let result = Some(ty).filter(|&ty| ty != Type::NONE);
        let op = match (opcode.form(), opcode) {
            (Form::Instruction, _) => {
                let (operands, literals) = self.operands(builder, at, opcode)?;
                build::instruction(builder, opcode, result, &operands, &literals)
            }
            (_, Opcode::Line | Opcode::NoLine) => {
                return super::directive(self.globals, builder, at).map(|()| None);
            }
            (_, Opcode::Phi | Opcode::SelectionMerge | Opcode::LoopMerge) => return Ok(None),
            (_, Opcode::Undef) => Undef::build(builder, ty).op,
            (_, Opcode::CooperativeMatrixLengthKHR) => {
                let matrix = self.globals.take_type(builder, at)?;
                CooperativeMatrixLength::build(builder, matrix).op
            }
            (_, Opcode::Variable) => {
                at.word()?;
                let initializer = (!at.rest.is_empty())
                    .then(|| self.take(builder, at))
                    .transpose()?;
                Variable::build(builder, initializer, ty).op
            }
            (_, Opcode::FunctionCall) => {
                let callee = at
                    .word()
                    .and_then(|id| self.globals.symbol(builder, at, id))?;
                let arguments = (0..at.rest.len()).map(|_| self.take(builder, at));
                let arguments = arguments.collect::<Result<SmallVec<[_; 8]>>>()?;
                FunctionCall::build(builder, SymbolRef(callee), &arguments, result).op
            }
            _ => return Err(at.error("is not allowed inside a block")),
        };
        if opcode.info().has_result {
            let home = self.place.construct as u32;
            self.locals.0[at.result as usize] = builder
                .result(op)
                .map_or(Local::Void(op, home), |value| Local::Defined(value, home));
            self.globals.annotate(builder, at.result, op)?;
        }
        Ok(Some(op))
    }
}
