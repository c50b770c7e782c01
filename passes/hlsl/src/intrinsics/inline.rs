//! Inline SPIR-V: instructions, types and execution modes that the source gives by their numbers.
//!
//! The grammar checks that each has the operands that it takes. What they mean is the author's to
//! get right.

use shale_hlsl::{Intrinsic, RefType, SpirvInstruction, SpirvType, SpirvTypeOperand};
use shale_ir::builtin::TypeAttr;
use shale_ir::{Diagnostic, Ir, Op, Result, Type, Value, Values};
use shale_spirv::constants::{self, ImportAttr};
use shale_spirv::grammar::{Category, ExecutionMode, Kind, Set, Walker};
use shale_spirv::{Argument, Arguments, Form, Literals, Opcode, build, ops, types};

use super::Call;
use crate::context::Context;
use crate::module::enumerant;
use crate::places;

/// Lowers a call of a function that `vk::ext_instruction` declares.
pub fn inline_instruction(cx: &mut Context, op: Op) -> Result<()> {
    let call = cx
        .get::<SpirvInstruction>(op)
        .expect("the op is an inline instruction")
        .fields;
    cx.module.require_all(&mut cx.emitter, &call.requirements)?;
    if let Some((old, value)) = call.result.zip(without_operands(cx, &call)?) {
        cx.replace(old, value);
        return Ok(());
    }
    let mut operands = Operands::start(cx, &call)?;
    let mut copies = Vec::new();
    for (&old, position) in call.arguments.iter().zip(0..) {
        let value = if cx.source_type(old).is::<RefType>(cx) {
            reference(cx, old, &mut copies)?
        } else {
            cx.value(old)
        };
        operands.push(cx, value, call.literals.contains(&position))?;
    }
    let result = call
        .result
        .map(|old| cx.ty(cx.hlsl_type(old)))
        .transpose()?;
    let new = operands.finish(cx, result)?;
    call.result
        .zip(cx.result(new))
        .into_iter()
        .for_each(|(old, new)| cx.replace(old, new));
    copies.into_iter().try_for_each(|(place, pointer)| {
        let value = build::load(cx, pointer);
        places::store(cx, &place, value)
    })
}

/// The result of `call`, if its instruction takes no values: it is a constant, or asks about a type,
/// for which any value of that type stands.
fn without_operands(cx: &mut Context, call: &SpirvInstruction) -> Result<Option<Value>> {
    let opcode = Opcode::from_number(Set::Core, call.opcode).filter(|_| call.set.is_none());
    let Some((opcode, old)) = opcode.zip(call.result) else {
        return Ok(None);
    };
    let ty = cx.ty(cx.hlsl_type(old))?;
    Ok(match (opcode, &call.arguments[..]) {
        (Opcode::ConstantNull, _) => Some(cx.zero(ty)),
        (Opcode::Constant, &[word, ..]) if ty.bit_width(cx).is_some() => {
            let bits =
                constants::of(cx, cx.value(word)).and_then(|it| it.bits(cx)?.first().copied());
            let number = bits.map(|bits| Ir::number(cx, ty, bits));
            number.map(|number| cx.constant(number))
        }
        (Opcode::CooperativeMatrixLengthKHR, &[example]) => {
            let matrix = cx.ty(cx.hlsl_type(example))?;
            let length = ops::CooperativeMatrixLength::build(cx, matrix).result;
            Some(cx.bitcast(length, ty))
        }
        _ => None,
    })
}

/// The pointer for a `vk::ext_reference` argument. A place that has none is copied to a variable,
/// and is added to `copies` if it must be written back.
fn reference(
    cx: &mut Context,
    old: Value,
    copies: &mut Vec<(places::Place, Value)>,
) -> Result<Value> {
    let place = places::of(cx, old);
    if let places::Kind::Memory(memory) = &place.kind
        && !place.ty.is::<shale_hlsl::ResourceType>(cx)
    {
        return Ok(memory.pointer(cx));
    }
    let value = places::load(cx, &place)?;
    if place.ty.is::<shale_hlsl::ResourceType>(cx) {
        let is_pointer = types::pointee(cx, cx.type_of(value)).is_some();
        return Ok(if is_pointer {
            value
        } else {
            super::origin(
                cx,
                value,
                shale_spirv::grammar::StorageClass::UniformConstant,
            )
        });
    }
    let pointer = cx.spill(value);
    if !matches!(
        place.kind,
        places::Kind::Value(_) | places::Kind::Specialized(_) | places::Kind::Descriptor { .. }
    ) {
        copies.push((place, pointer));
    }
    Ok(pointer)
}

/// The operands of an instruction, sorted into values and literals as they come.
struct Operands {
    opcode: Opcode,
    walker: Walker,
    values: Values,
    literals: Vec<u32>,
}

impl Operands {
    fn start(cx: &mut Context, call: &SpirvInstruction) -> Result<Self> {
        let set = call
            .set
            .map_or(Some(Set::Core), |name| Set::imported_as(cx.text(name)));
        let known = set.and_then(|set| Opcode::from_number(set, call.opcode));
        let opcode = known.unwrap_or(Opcode::ExtInst);
        let mut operands = Self {
            opcode,
            walker: opcode.walker(),
            values: Values::new(),
            literals: Vec::new(),
        };
        match (known, call.set) {
            (Some(_), _) if opcode.form() == Form::Instruction => {}
            (Some(_), _) => return Err(operands.error("cannot be called as a function")),
            (None, Some(name)) => {
                let import = cx.intern(ImportAttr(name));
                let (import, number) = (cx.constant(import), cx.uint(call.opcode));
                operands.push(cx, import, false)?;
                operands.push(cx, number, true)?;
            }
            (None, None) => {
                return Err(Diagnostic::error(format!(
                    "SPIR-V has no instruction {}",
                    call.opcode
                )));
            }
        }
        Ok(operands)
    }

    fn error(&self, problem: &str) -> Diagnostic {
        Diagnostic::error(format!(
            "the instruction '{}' {problem}",
            self.opcode.info().name()
        ))
    }

    fn push(&mut self, cx: &Context, value: Value, is_literal: bool) -> Result<()> {
        let kind = self
            .walker
            .next()
            .ok_or_else(|| self.error("does not take so many operands"))?;
        if (kind.category() == Category::Id) == is_literal {
            let advice = if is_literal {
                "an id here; remove"
            } else {
                "a literal here; add"
            };
            return Err(self.error(&format!("takes {advice} '[[vk::ext_literal]]'")));
        }
        let word = constants::of(cx, value)
            .and_then(|constant| constant.bits(cx)?.first().map(|&bits| bits as u32));
        match word {
            _ if kind == Kind::IdRef => self.values.push(value),
            Some(word) if self.walker.enter(kind, word) => self.literals.push(word),
            _ if is_literal => {
                return Err(self.error(&format!(
                    "takes a constant that is a valid {} here",
                    kind.name()
                )));
            }
            _ => {
                self.literals.push(Literals::BY_OPERAND);
                self.values.push(value);
            }
        }
        Ok(())
    }

    fn finish(self, cx: &mut Context, result: Option<Type>) -> Result<Op> {
        let info = self.opcode.info();
        let may_be_void = info.set != Set::Core || self.opcode == Opcode::ExtInst;
        if !self.walker.may_end() {
            return Err(self.error("takes more operands"));
        }
        if info.has_result != result.is_some() && !may_be_void {
            return Err(self.error(if info.has_result {
                "has a result"
            } else {
                "has no result"
            }));
        }
        let op = build::instruction(cx, self.opcode, result, &self.values, &self.literals);
        let rules = cx.info(op).schema.verify;
        rules.map_or(Ok(()), |rules| rules(cx, op)).map(|()| op)
    }
}

/// The type that `vk::SpirvType` or its like stands for.
pub fn inline_type(cx: &mut Context, inline: &SpirvType) -> Result<Type> {
    cx.module
        .require_all(&mut cx.emitter, &inline.requirements)?;
    let opcode = Opcode::from_number(Set::Core, inline.opcode)
        .filter(|opcode| opcode.info().name().starts_with("OpType"));

    let opcode = opcode.ok_or_else(|| {
        Diagnostic::error(format!(
            "SPIR-V has no type with the opcode {}",
            inline.opcode
        ))
    })?;
    let arguments = inline
        .operands
        .iter()
        .map(|&operand| type_argument(cx, operand))
        .collect::<Result<Arguments>>()?;
    let error = |rule: &str| Diagnostic::error(format!("'{}' {rule}", opcode.info().name()));
    if !arguments.fit(opcode.walker()) {
        return Err(error("does not take these operands"));
    }
    types::declared(cx, opcode, arguments, Default::default()).map_err(|rule| error(&rule))
}

fn type_argument(cx: &mut Context, operand: SpirvTypeOperand) -> Result<Argument> {
    let ty = cx.ty(operand.ty)?;
    Ok(match operand.value {
        Some(bits) if operand.literal => Argument::Word(bits as u32),
        Some(bits) => Argument::Id(Ir::number(cx, ty, bits)),
        None => Argument::Id(cx.intern(TypeAttr(ty))),
    })
}

/// `vk::ext_execution_mode`, whose parameters are literals, and `vk::ext_execution_mode_id`.
pub fn execution_mode(cx: &mut Context, call: &Call) -> Result<Values> {
    let mode: ExecutionMode = enumerant(call.constant(cx, 0, "mode")?, "execution mode")?;
    let argument = |position: usize| {
        let value = call.values[position];
        let symbol = cx
            .defining_op::<shale_spirv::ops::ReferenceOf>(value)
            .map(|reference| reference.symbol);
        match symbol
            .map(|symbol| cx.intern(symbol))
            .or_else(|| constants::of(cx, value))
        {
            Some(id) if call.intrinsic == Intrinsic::VkExtExecutionModeId => Ok(Argument::Id(id)),
            _ => call.constant(cx, position, "parameter").map(Argument::Word),
        }
    };
    let arguments = (1..call.values.len())
        .map(argument)
        .collect::<Result<Arguments>>()?;
    if !arguments.fit(Walker::new(mode.info().parameters())) {
        return Err(Diagnostic::error(format!(
            "the execution mode {mode} does not take these arguments"
        )));
    }
    cx.module.require_mode(mode, arguments);
    Ok(Values::new())
}
