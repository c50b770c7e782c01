//! LLVM's own instructions: which are allowed, and on what.

use shale_dxil::*;
use shale_ir::{Ir, Op, Type, Value};

use super::pointers;
use crate::Rule::*;
use crate::{Context, operations, types};

fn is_allowed(cx: &Context, op: Op, instruction: &Instruction) -> bool {
    let is_library = cx.program.is_library();
    match instruction {
        Instruction::Fence(_)
        | Instruction::Operator(Operator::Cast(CastKind::PtrToInt | CastKind::IntToPtr)) => false,
        Instruction::Operator(
            Operator::ExtractElement | Operator::InsertElement | Operator::ShuffleVector,
        ) => is_library || cx.has_model(9),
        Instruction::InsertValue(_) => is_library,
        Instruction::Unreachable => {
            let before = cx
                .ir
                .previous_op(op)
                .and_then(|before| Opcode::of(cx.ir, before));
            is_library && before.is_some_and(|opcode| opcode.operation().effect == Effect::NoReturn)
        }
        Instruction::IndirectCall => false,
        _ => true,
    }
}

/// The position of the one operand that may be `undef`.
fn may_be_undefined(instruction: &Instruction) -> Option<usize> {
    match instruction {
        Instruction::Operator(Operator::InsertElement) | Instruction::InsertValue(_) => Some(0),
        Instruction::Operator(Operator::ShuffleVector) | Instruction::Store(_) => Some(1),
        _ => None,
    }
}

fn is_byte(ir: &Ir, ty: Type) -> bool {
    matches!(Shape::of(ir, ty), Shape::Integer(8))
}

fn is_odd_integer(ir: &Ir, ty: Type) -> bool {
    matches!(Shape::of(ir, ty), Shape::Integer(width) if !matches!(width, 1 | 16 | 32 | 64))
}

/// Checks a phi, or the result of an instruction that is no operation.
pub(super) fn check_result(cx: &mut Context, result: Value) {
    let (ir, ty) = (cx.ir, cx.ir.type_of(result));
    if !matches!(ty, Type::F32 | Type::I32 | Type::I1) && !pointers::is_lifetime_marker(cx, result)
    {
        cx.require(
            !is_byte(ir, Shape::innermost(ir, pointee(ir, ty).unwrap_or(ty))),
            TypesI8,
        );
        if let Shape::Integer(_) = Shape::of(ir, ty) {
            types::check(cx, ty);
        }
        pointers::check_origin(cx, result);
    }
}

#[inline]
fn check_precise(cx: &mut Context, op: Op, instruction: &Instruction) {
    let ir = cx.ir;
    let Some(marker) = ir
        .attribute(op, "dx.precise")
        .filter(|_| cx.has_minimum_precision())
    else {
        return;
    };
    let results = if matches!(instruction, Instruction::Operation(_)) {
        &[]
    } else {
        ir.results(op)
    };
    if ir
        .operands(op)
        .iter()
        .chain(results)
        .any(|&value| ir.type_of(value).bit_width(ir) == Some(16))
    {
        let is_set = matches!(cx.program.metadata.tuple(marker), Some(&[only]) if constants::integer(ir, only) == Some(1));
        cx.report(
            if is_set {
                InstrMinPrecisionNotPrecise
            } else {
                MetaValueRange
            },
            "",
        );
    }
}

pub(super) fn check(cx: &mut Context, op: Op, instruction: &Instruction) {
    let (ir, operands) = (cx.ir, cx.ir.operands(op));
    if !cx.require(is_allowed(cx, op, instruction), InstrAllowed) {
        return;
    }
    check_precise(cx, op, instruction);
    match *instruction {
        Instruction::Operation(_) => return,
        Instruction::Call(name) if ir.text(name).starts_with("llvm.lifetime.") => {
            let size = operands.first().and_then(|&size| ir.constant_integer(size));
            cx.require_of(
                size.is_some(),
                BitcodeValid,
                "the size of a lifetime marker must be a constant",
            );
            return;
        }
        Instruction::Call(name) if cx.program.definition(name).is_none() => {
            return operations::check_stray_call(cx, op, name);
        }
        _ => {}
    }
    let excused = may_be_undefined(instruction).map(|position| operands[position]);
    let is_undefined =
        |&operand: &Value| Some(operand) != excused && constants::is_undef(ir, operand);
    cx.require(
        !operands.iter().any(is_undefined),
        InstrNoReadingUninitialized,
    );
    let mut types = operands.iter().map(|&operand| ir.type_of(operand));
    if let Some(odd) = types.find(|&ty| is_odd_integer(ir, ty)) {
        match is_byte(ir, odd) {
            true => cx.report(TypesI8, ""),
            false => types::check(cx, odd),
        }
    }
    ir.result(op)
        .into_iter()
        .for_each(|result| check_result(cx, result));

    let divides_by_zero = || ir.constant_integer(operands[1]) == Some(0);
    match instruction {
        Instruction::Operator(Operator::Binary(BinaryKind::SDiv, _)) => {
            _ = cx.require(!divides_by_zero(), InstrNoIDivByZero)
        }
        Instruction::Operator(Operator::Binary(BinaryKind::UDiv, _)) => {
            _ = cx.require(!divides_by_zero(), InstrNoUDivByZero)
        }
        Instruction::ExtractValue(_) => {
            let is_own = Slot::of_struct(ir, ir.type_of(operands[0])).is_some()
                || ir.defining_op::<CmpXchg>(operands[0]).is_some();
            cx.require(is_own, InstrExtractValue);
        }
        _ => pointers::check(cx, op, instruction),
    }
    pointers::check_resource_use(cx, instruction, operands);
}
