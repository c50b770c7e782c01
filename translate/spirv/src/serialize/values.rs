//! The ids of a function's values, and the instructions that are not control flow.

use shale_ir::{EntityMap, Ir, Op, Result, Type, Value, smallvec};
use shale_spirv::grammar::{Set, StorageClass};
use shale_spirv::ops::{AddressOf, CooperativeMatrixLength, Func, ReferenceOf, Variable};
use shale_spirv::{Form, Item, Items, Opcode, constants, literals, opcode};

use super::ids::Ids;
use super::sections::{Words, emit};
use super::symbols;

/// What has been written for a value.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Written {
    #[default]
    Nothing,
    /// An instruction of the function, with this result.
    Local(u32),
    /// A declaration outside of it.
    Global(u32),
    /// An `OpSampledImage`, which only the block with this label may use (section 2.16.1).
    InBlock { id: u32, label: u32 },
    /// Nothing, because it is the same as this value.
    Same(Value),
}

/// Whether `op` stands for a declaration outside of functions.
#[inline]
fn is_global(ir: &Ir, op: Op) -> bool {
    match opcode(ir, op) {
        Some(opcode) => matches!(opcode, Opcode::Constant | Opcode::Undef),
        None => ir.is::<AddressOf>(op) || ir.is::<ReferenceOf>(op),
    }
}

/// Whether no instruction is written for `op` in its block.
pub fn is_hoisted(ir: &Ir, op: Op) -> bool {
    is_global(ir, op) || opcode(ir, op) == Some(Opcode::SpecConstantOp)
}

/// Writes the instructions of one function.
pub struct Values<'r, 'a> {
    pub ids: &'r mut Ids<'a>,
    pub written: &'r mut EntityMap<Value, Written>,
    /// The blocks, without their phis and without the variables that were hoisted.
    pub code: Vec<u32>,
    /// The variables that were hoisted.
    pub variables: Vec<u32>,
    /// Where in `code` the variables that were not hoisted end.
    pub variables_end: usize,
    /// Whether the function has had nothing but variables and lines so far.
    pub is_in_prologue: bool,
    /// The label of the current block.
    pub label: u32,
    /// Whether a line or a scope has been set since that label.
    pub has_position: bool,
    /// The instruction that ends a scope of the set that the function's debug information is in.
    pub no_scope: Option<Opcode>,
}

impl Values<'_, '_> {
    /// The value that `value` is written as.
    #[inline]
    pub fn resolve(&self, value: Value) -> Value {
        match self.written[value] {
            Written::Same(other) => other,
            _ => value,
        }
    }

    /// Says that `value` is written as `other` is.
    pub fn alias(&mut self, value: Value, other: Value) {
        self.written[value] = Written::Same(self.resolve(other));
    }

    /// Whether each of `these` is written as the one of `those` is.
    pub fn are_same(&self, these: &[Value], those: &[Value]) -> bool {
        let constant = |value| constants::of(self.ids.ir, value);
        let mut pairs = these
            .iter()
            .zip(those)
            .map(|(&one, &other)| (self.resolve(one), self.resolve(other)));
        pairs.all(|(one, other)| {
            one == other || constant(one).is_some_and(|one| Some(one) == constant(other))
        })
    }

    /// Gives `value` a new id.
    #[inline]
    pub fn define(&mut self, value: Value) -> u32 {
        let id = self.ids.out.new_id();
        self.written[value] = Written::Local(id);
        id
    }

    /// The id of `value`. Only code that never runs can use one that has not been written.
    #[inline]
    pub fn id(&mut self, value: Value) -> Result<u32> {
        let value = self.resolve(value);
        match self.written[value] {
            Written::Local(id) | Written::Global(id) | Written::InBlock { id, .. } => Ok(id),
            _ => self.global(value),
        }
    }

    fn global(&mut self, value: Value) -> Result<u32> {
        let ir = self.ids.ir;
        let definition = ir.definition(value).filter(|&op| is_global(ir, op));
        let Some(attribute) = definition.and_then(|op| *ir.slots(op).first()?) else {
            return self.ids.undef(ir.type_of(value));
        };
        let id = self.ids.attribute(attribute)?;
        self.written[value] = Written::Global(id);
        Ok(id)
    }

    /// The id of `value` as the operand of an instruction in the current block.
    #[inline]
    pub fn operand(&mut self, value: Value) -> Result<u32> {
        let value = self.resolve(value);
        if let Written::InBlock { label, .. } = self.written[value]
            && label != self.label
            && let Some(op) = self.ids.ir.definition(value)
        {
            self.instruction(op, Opcode::SampledImage)?;
        }
        self.id(value)
    }

    /// The id of `value`, if it is declared outside of functions.
    fn global_id(&mut self, value: Value) -> Result<Option<u32>> {
        let (ir, value) = (self.ids.ir, self.resolve(value));
        let is_outside = ir.definition(value).is_some_and(|op| is_hoisted(ir, op));
        is_outside.then(|| self.id(value)).transpose()
    }

    #[inline]
    pub fn emit(&mut self, opcode: Opcode, operands: &[u32]) -> Result<()> {
        self.is_in_prologue = false;
        emit(&mut self.code, opcode, operands)
    }

    /// Writes `op`, which is neither a branch nor a construct.
    #[inline]
    pub fn op(&mut self, op: Op) -> Result<()> {
        let ir = self.ids.ir;
        match opcode(ir, op) {
            _ if is_global(ir, op) => Ok(()),
            Some(opcode)
                if opcode.form() == Form::Instruction
                    || matches!(
                        opcode,
                        Opcode::FunctionCall | Opcode::CooperativeMatrixLengthKHR
                    ) =>
            {
                self.instruction(op, opcode)
            }
            Some(Opcode::Variable) => self.variable(op),
            Some(Opcode::SpecConstantOp) => self.spec_operation(op),
            Some(opcode @ (Opcode::Line | Opcode::NoLine)) => {
                let mut operands = Words::new();
                self.ids
                    .arguments(&mut operands, super::arguments_of(ir, op))?;
                self.has_position = true;
                emit(&mut self.code, opcode, &operands)
            }
            _ => Err(ir.op_error(op, "cannot be written as SPIR-V inside a function")),
        }
    }

    fn instruction(&mut self, op: Op, mut opcode: Opcode) -> Result<()> {
        let (ir, info, mut words) = (self.ids.ir, opcode.info(), Words::new());
        let (result, operands) = (ir.result(op), ir.operands(op));
        let ty = result.map_or(Type::NONE, |result| ir.type_of(result));
        if info.has_result {
            words.extend([self.ids.ty(ty)?, 0]);
        }
        // Two types of a binary may be one here, and a logical copy needs two.
        if opcode == Opcode::CopyLogical
            && operands.iter().all(|&operand| ir.type_of(operand) == ty)
        {
            opcode = Opcode::CopyObject;
        }
        let core = self.ids.opcode(opcode, &mut words)?;
        if let Some(callee) = ir.callee(op) {
            words.push(symbols::id(self.ids, callee)?);
        }
        if let Some(length) = ir.get::<CooperativeMatrixLength>(op) {
            words.push(self.ids.ty(length.matrix)?);
        }
        if literals(ir, op).is_empty() {
            for &operand in operands {
                words.push(self.operand(operand)?);
            }
        } else {
            for (kind, item) in Items::new(ir, op, opcode) {
                words.push(match item {
                    Item::Value(value) => self.operand(value)?,
                    Item::Word(word) if kind.constant_kind().is_some() => {
                        self.ids.number(Type::I32, word.into())?
                    }
                    Item::Word(word) => word,
                });
            }
        }
        if info.has_result {
            let (id, label) = (self.ids.out.new_id(), self.label);
            let is_in_block = |&operand: &Value| {
                matches!(self.written[self.resolve(operand)], Written::InBlock { .. })
            };
            let written = if opcode == Opcode::SampledImage && !operands.iter().any(is_in_block) {
                Written::InBlock { id, label }
            } else {
                Written::Local(id)
            };
            result
                .into_iter()
                .for_each(|result| self.written[result] = written);
            words[1] = id;
            self.ids.annotate(id, ir.attributes(op))?;
        }
        if info.set.is_debug_info() {
            self.has_position = true;
            self.no_scope = Some(if info.set == Set::DebugInfo {
                Opcode::DebugNoScope
            } else {
                Opcode::OpenClDebugNoScope
            });
        }
        self.emit(core, &words)
    }

    /// Writes a `DebugNoScope`, unless the debug information has been stripped.
    pub fn end_scope(&mut self) -> Result<()> {
        let Some(no_scope) = self.no_scope else {
            return Ok(());
        };
        let mut words = smallvec![self.ids.ty(Type::NONE)?, self.ids.out.new_id()];
        let core = self.ids.opcode(no_scope, &mut words)?;
        self.emit(core, &words)
    }

    /// A variable goes to the start of the function. Its initializer goes with it only if that is
    /// the same as running it in place.
    fn variable(&mut self, op: Op) -> Result<()> {
        let ir = self.ids.ir;
        let Some(variable) = ir.get::<Variable>(op) else {
            return Ok(());
        };
        let (ty, id) = (
            self.ids.ty(ir.type_of(variable.result))?,
            self.define(variable.result),
        );
        self.ids.annotate(id, ir.attributes(op))?;
        let function = ir.parent(op).filter(|&parent| ir.is::<Func>(parent));
        let runs_once = function.is_some_and(|function| ir.body(function) == ir.block_of(op));
        let initial = variable
            .initializer
            .filter(|_| runs_once)
            .map(|value| self.global_id(value))
            .transpose()?
            .flatten();
        let operands: Words = [ty, id, StorageClass::Function as u32]
            .into_iter()
            .chain(initial)
            .collect();
        if self.is_in_prologue {
            emit(&mut self.code, Opcode::Variable, &operands)?;
            self.variables_end = self.code.len();
        } else {
            emit(&mut self.variables, Opcode::Variable, &operands)?;
        }
        match variable.initializer.filter(|_| initial.is_none()) {
            Some(value) => self
                .operand(value)
                .and_then(|value| self.emit(Opcode::Store, &[id, value])),
            None => Ok(()),
        }
    }

    fn spec_operation(&mut self, op: Op) -> Result<()> {
        let ir = self.ids.ir;
        let result = ir.results(op)[0];
        let mut words = smallvec![self.ids.ty(ir.type_of(result))?];
        for (_, item) in Items::new(ir, op, Opcode::SpecConstantOp) {
            let word = match item {
                Item::Value(value) => self.global_id(value)?,
                Item::Word(word) => Some(word),
            };
            Words::push(
                &mut words,
                word.ok_or_else(|| {
                    ir.op_error(op, "takes only constants and specialization constants")
                })?,
            );
        }
        self.written[result] = Written::Global(self.ids.unique(Opcode::SpecConstantOp, words)?);
        Ok(())
    }
}
