//! Memory: what is allocated, how pointers are made and cast, and where atomics may go.

use shale_dxil::usage::base_variable;
use shale_dxil::*;
use shale_ir::builtin::IntegerAttr;
use shale_ir::{Op, SmallVec, Type, Value};

use crate::Rule::*;
use crate::{Context, types};

pub(super) fn check(cx: &mut Context, op: Op, instruction: &Instruction) {
    let (ir, operands) = (cx.ir, cx.ir.operands(op));
    let result = ir
        .result(op)
        .map_or(Type::NONE, |result| ir.type_of(result));
    match instruction {
        Instruction::Load(_) if is_resource(cx, operands) => {}
        Instruction::Alloca(_) => types::check(cx, pointee(ir, result).unwrap_or(result)),
        Instruction::Load(_) => check_access(cx, operands[0], result),
        Instruction::Store(_) => check_access(cx, operands[0], ir.type_of(operands[1])),
        Instruction::Operator(Operator::GetElementPtr { .. }) => {
            if !is_resource(cx, operands) {
                types::check(cx, result);
            }
            cx.require(
                is_in_bounds(cx, operands).unwrap_or(true),
                InstrInBoundsAccess,
            );
        }
        Instruction::Operator(Operator::Cast(CastKind::AddrSpaceCast)) => {
            let spaces = [ir.type_of(operands[0]), result].map(|ty| address_space_of(ir, ty));
            cx.require(
                spaces.contains(&Some(address_space::GENERIC)),
                InstrNoGenericPtrAddrSpaceCast,
            );
        }
        Instruction::Operator(Operator::Cast(CastKind::Bitcast))
            if !is_lifetime_marker(cx, ir.results(op)[0]) =>
        {
            check_bitcast(cx, ir.type_of(operands[0]), result);
        }
        Instruction::AtomicUpdate(..) | Instruction::CompareExchange { .. } => {
            let space = address_space_of(ir, ir.type_of(operands[0]));
            let is_shared = matches!(
                space,
                Some(address_space::GROUP_SHARED | address_space::NODE_RECORD)
            );
            cx.require(is_shared, InstrAtomicOpNonGroupsharedOrRecord);
            let variable = base_variable(ir, operands[0])
                .and_then(|name| ir.get::<Global>(cx.program.symbols.get(name)?));
            cx.require(
                !variable.is_some_and(|variable| variable.constant),
                InstrAtomicConst,
            );
        }
        _ => {}
    }
}

fn check_access(cx: &mut Context, pointer: Value, content: Type) {
    let ir = cx.ir;
    types::check(cx, content);
    if let Some(address) = ir
        .constant(pointer)
        .and_then(|constant| constant.get::<ExpressionAttr>(ir))
    {
        let has_undefined = address
            .operands
            .iter()
            .any(|operand| operand.is::<UndefAttr>(ir));
        cx.require(!has_undefined, InstrNoReadingUninitialized);
    }
}

/// Whether the first of `operands` points at a variable that stands for a resource.
fn is_resource(cx: &Context, operands: &[Value]) -> bool {
    let variable = operands
        .first()
        .filter(|_| cx.program.is_library())
        .and_then(|&pointer| base_variable(cx.ir, pointer));
    variable.is_some_and(|name| cx.program.resource_of_variable(name).is_some())
}

pub(super) fn check_resource_use(cx: &mut Context, instruction: &Instruction, operands: &[Value]) {
    let is_access = matches!(
        instruction,
        Instruction::Load(_)
            | Instruction::Call(_)
            | Instruction::Operator(
                Operator::GetElementPtr { .. } | Operator::Cast(CastKind::Bitcast)
            )
    );
    if !is_access && cx.program.is_library() {
        cx.require(
            !operands.chunks(1).any(|operand| is_resource(cx, operand)),
            InstrResourceUser,
        );
    }
}

/// Whether `value` is a cast to `i8*` for `llvm.lifetime.start` and `llvm.lifetime.end`.
pub(super) fn is_lifetime_marker(cx: &Context, value: Value) -> bool {
    let ir = cx.ir;
    cx.has_model(6)
        && ir.defining_op::<Bitcast>(value).is_some()
        && pointee(ir, ir.type_of(value))
            .is_some_and(|content| matches!(Shape::of(ir, content), Shape::Integer(8)))
}

/// Whether constant indices stay within what the base points at. Nothing if one is not constant.
fn is_in_bounds(cx: &Context, operands: &[Value]) -> Option<bool> {
    let (ir, size) = (cx.ir, |ty| i128::from(cx.program.size_of(ty)));
    let signed = |&index: &Value| Some(ir.constant(index)?.get::<IntegerAttr>(ir)?.signed(ir));
    let indices: SmallVec<[_; 4]> = operands[1..].iter().map(signed).collect::<Option<_>>()?;
    let whole = pointee(ir, ir.type_of(operands[0]))?;
    let whole_size = size(whole);
    let (mut ty, mut offset) = (whole, i128::from(*indices.first()?) * whole_size);
    for &index in &indices[1..] {
        let shape = Shape::of(ir, ty);
        ty = shape.member(Some(index as u64))?;
        offset = offset.saturating_add(match shape {
            Shape::Struct(body) => body.members[..index as usize]
                .iter()
                .map(|&member| size(member))
                .sum(),
            _ => i128::from(index) * size(ty),
        });
    }
    Some((0..=whole_size).contains(&offset.saturating_add(size(ty))))
}

fn check_bitcast(cx: &mut Context, from: Type, to: Type) {
    let ir = cx.ir;
    let contents = [from, to].map(|ty| Shape::innermost(ir, pointee(ir, ty).unwrap_or(ty)));
    let has_struct = contents.iter().any(|ty| ty.is::<StructType>(ir));
    if has_struct && cx.require(cx.program.is_library(), InstrStructBitCast) {
        return;
    }
    let bits = contents.map(|ty| {
        ty.scalar(ir)
            .bit_width(ir)
            .map(|width| u64::from(width) * u64::from(ty.vector_length(ir).unwrap_or(1)))
    });
    let is_narrow = bits.iter().flatten().any(|&bits| bits < 32);
    cx.require(
        !(is_narrow && cx.has_minimum_precision()),
        InstrMinPrecisonBitCast,
    );
    let sizes = [from, to].map(|ty| pointee(ir, ty).map(|content| cx.program.size_of(content)));
    cx.require(sizes[0] == sizes[1], InstrPtrBitCast);
}

/// A pointer to group-shared memory is a variable, an element of one, or a cast of either.
pub(super) fn check_origin(cx: &mut Context, pointer: Value) {
    let ir = cx.ir;
    if address_space_of(ir, ir.type_of(pointer)) == Some(address_space::GROUP_SHARED) {
        cx.require(
            base_variable(ir, pointer).is_some(),
            InstrFailToResloveTGSMPointer,
        );
    }
}
