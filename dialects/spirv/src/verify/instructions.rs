//! The operand and result types of instructions.

use shale_ir::builtin::{FloatType, IntegerType, StringAttr, TypeAttr};
use shale_ir::{Ir, Op, Result, SmallVec, Type, View};

use super::require;
use crate::constants::{self, CompositeAttr, ImportAttr};
use crate::grammar::StorageClass;
use crate::ops::{Constant, SpecConstantOperation, Variable};
use crate::types::{self, CooperativeMatrixType, MatrixType, OtherType};
use crate::{Arguments, Items, Opcode, literals, opcode};

/// What the components of a scalar or a vector are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Bool,
    Integer,
    Float,
    Other,
}

/// How an instruction's types must relate.
#[derive(Clone, Copy)]
enum Rule {
    /// The operands have the result's family, width and length; only signedness may differ.
    Uniform(Family),
    /// The operands and the result are of these families, and have one length.
    Maps(Family, Family),
    /// Two operands of one family, width and length, and bools of that length.
    Compares(Family),
}

const fn rule(opcode: Opcode) -> Option<Rule> {
    use Family::*;
    use Opcode::*;
    Some(match opcode {
        FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod | DPdx | DPdy | Fwidth | GlRound
        | GlRoundEven | GlTrunc | GlFAbs | GlFSign | GlFloor | GlCeil | GlFract | GlSin | GlCos
        | GlTan | GlAsin | GlAcos | GlAtan | GlAtan2 | GlPow | GlExp | GlLog | GlExp2 | GlLog2
        | GlSqrt | GlInverseSqrt | GlFMin | GlFMax | GlFClamp | GlNMin | GlNMax | GlNClamp
        | GlFMix | GlStep | GlSmoothStep | GlFma | GlCross | GlNormalize | GlFaceForward
        | GlReflect => Rule::Uniform(Float),
        SNegate | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod | BitwiseOr
        | BitwiseXor | BitwiseAnd | Not | BitReverse | GlSAbs | GlSSign | GlUMin | GlSMin
        | GlUMax | GlSMax | GlUClamp | GlSClamp => Rule::Uniform(Integer),
        LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot => Rule::Uniform(Bool),
        IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual
        | SGreaterThanEqual | ULessThan | SLessThan | ULessThanEqual | SLessThanEqual => {
            Rule::Compares(Integer)
        }
        FOrdEqual
        | FUnordEqual
        | FOrdNotEqual
        | FUnordNotEqual
        | FOrdLessThan
        | FUnordLessThan
        | FOrdGreaterThan
        | FUnordGreaterThan
        | FOrdLessThanEqual
        | FUnordLessThanEqual
        | FOrdGreaterThanEqual
        | FUnordGreaterThanEqual
        | IsNan
        | IsInf => Rule::Compares(Float),
        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical | UConvert | SConvert
        | BitCount => Rule::Maps(Integer, Integer),
        ConvertFToU | ConvertFToS => Rule::Maps(Float, Integer),
        ConvertSToF | ConvertUToF => Rule::Maps(Integer, Float),
        FConvert | QuantizeToF16 => Rule::Maps(Float, Float),
        _ => return None,
    })
}

/// The family, the width of a component, and the length.
fn shape(ir: &Ir, ty: Type) -> (Family, u32, Option<u32>) {
    let (scalar, length) = (ty.scalar(ir), ty.vector_length(ir));
    match (scalar.get::<FloatType>(ir), scalar.get::<IntegerType>(ir)) {
        (Some(float), _) => (Family::Float, float.width(), length),
        (_, Some(integer)) if integer.width == 1 => (Family::Bool, 1, length),
        (_, Some(integer)) => (Family::Integer, integer.width, length),
        _ => (Family::Other, 0, length),
    }
}

fn follows(ir: &Ir, rule: Rule, operands: &[Type], result: Type) -> bool {
    let (wanted, mut shapes) = (shape(ir, result), operands.iter().map(|&ty| shape(ir, ty)));
    match rule {
        Rule::Uniform(family) => {
            wanted.0 == family
                && operands
                    .iter()
                    .all(|&ty| ty == result || shape(ir, ty) == wanted)
        }
        Rule::Maps(from, to) => {
            wanted.0 == to && shapes.all(|each| (each.0, each.2) == (from, wanted.2))
        }
        Rule::Compares(family) => shapes.next().is_some_and(|first| {
            first.0 == family
                && wanted == (Family::Bool, 1, first.2)
                && shapes.all(|each| each == first)
        }),
    }
}

/// Whether `parts` make up the composite `whole`.
fn constitute(ir: &Ir, parts: &[Type], whole: Type) -> bool {
    let is_part = |(&ty, index)| types::part(ir, whole, index) == Some(ty);
    let count = types::part_count(ir, whole);
    count.is_none_or(|count| count as usize == parts.len()) && parts.iter().zip(0..).all(is_part)
}

/// Whether the types are right for an instruction that no [`Rule`] covers.
fn types_agree(ir: &Ir, op: Op, opcode: Opcode, operands: &[Type], result: Type) -> bool {
    let (words, length) = (literals(ir, op), |ty: Type| ty.vector_length(ir));
    let matrix = |ty: Type| ty.get::<MatrixType>(ir).copied();
    match (opcode, operands) {
        (Opcode::Load, &[pointer, ..]) => types::pointee(ir, pointer) == Some(result),
        (Opcode::Store, &[pointer, value, ..]) => types::pointee(ir, pointer).is_some_and(|held| {
            // A validator may be told to let a struct be stored into one of another layout.
            held == value || (held.is::<types::StructType>(ir) && types::are_alike(ir, held, value))
        }),
        (Opcode::CopyMemory, &[target, source, ..]) => {
            types::pointee(ir, target).is_some() && types::pointee(ir, source).is_some()
        }
        (Opcode::AccessChain | Opcode::InBoundsAccessChain, &[base, ..]) => {
            let whole = types::pointee(ir, base);
            let part =
                whole.and_then(|whole| types::part_by_values(ir, whole, &ir.operands(op)[1..]));
            part.is_some()
                && part == types::pointee(ir, result)
                && types::storage_class(ir, base) == types::storage_class(ir, result)
        }
        (Opcode::CompositeExtract, &[whole]) => types::part_at(ir, whole, words) == Some(result),
        (Opcode::CompositeInsert, &[part, whole]) => {
            whole == result && types::part_at(ir, whole, words) == Some(part)
        }
        (Opcode::CompositeConstruct, _) if length(result).is_some() => {
            let count = operands
                .iter()
                .map(|&ty| u64::from(length(ty).unwrap_or(1)))
                .sum::<u64>();
            length(result).map(u64::from) == Some(count)
                && operands.iter().all(|ty| ty.scalar(ir) == result.scalar(ir))
        }
        (Opcode::CompositeConstruct, _) => constitute(ir, operands, result),
        (Opcode::VectorShuffle, &[first, second]) => {
            let count = length(first)
                .zip(length(second))
                .map(|(one, other)| one.saturating_add(other));
            count.is_some_and(|count| words.iter().all(|&word| word < count || word == u32::MAX))
                && length(result) == Some(words.len() as u32)
                && operands.iter().all(|ty| ty.scalar(ir) == result.scalar(ir))
        }
        (Opcode::Select, &[condition, one, other]) => {
            one == result
                && other == result
                && length(condition).is_none_or(|count| length(result) == Some(count))
        }
        (Opcode::CopyObject, &[from]) => from == result,
        (Opcode::Any | Opcode::All, &[bools]) => {
            result == Type::I1 && bools.scalar(ir) == result && bools != result
        }
        (Opcode::Dot, &[one, other]) => {
            one == other && length(one).is_some() && one.scalar(ir) == result
        }
        (Opcode::VectorExtractDynamic, &[vector, _]) => {
            length(vector).is_some() && vector.scalar(ir) == result
        }
        (Opcode::VectorInsertDynamic, &[vector, part, _]) => {
            vector == result && types::element(ir, vector) == Some(part)
        }
        (Opcode::VectorTimesScalar, &[vector, scalar]) => {
            vector == result && types::element(ir, vector) == Some(scalar)
        }
        (Opcode::MatrixTimesVector, &[left, right]) => matrix(left)
            .is_some_and(|left| left.column == result && length(right) == Some(left.columns)),
        (Opcode::VectorTimesMatrix, &[left, right]) => matrix(right)
            .is_some_and(|right| right.column == left && length(result) == Some(right.columns)),
        _ => true,
    }
}

pub(crate) fn instruction(ir: &Ir, op: Op) -> Result<()> {
    let Some(opcode) = opcode(ir, op) else {
        return Ok(());
    };
    let (info, result) = (
        opcode.info(),
        ir.result(op).map(|result| ir.type_of(result)),
    );
    require(
        ir,
        op,
        Items::new(ir, op, opcode).fit(),
        "does not have the operands that its instruction takes",
    )?;
    let may_be_void = info.set != crate::grammar::Set::Core
        || matches!(opcode, Opcode::ExtInst | Opcode::ExtInstWithForwardRefsKHR);
    match result {
        Some(_) => require(ir, op, info.has_result, "must not have a result")?,
        None => require(
            ir,
            op,
            !info.has_result || may_be_void,
            "must have a result",
        )?,
    }
    let (mut operands, result) = (SmallVec::<[Type; 8]>::new(), result.unwrap_or(Type::NONE));
    for &operand in ir.operands(op).iter() {
        operands.push(ir.type_of(operand));
    }
    let agree = match rule(opcode) {
        Some(rule) => follows(ir, rule, &operands, result),
        None => types_agree(ir, op, opcode, &operands, result),
    };
    // Extensions let these types stand in for vectors, matrices and pointers, by rules of their own.
    let is_extension = |ty: &Type| ty.is::<OtherType>(ir) || ty.is::<CooperativeMatrixType>(ir);
    if agree || operands.iter().chain([&result]).any(is_extension) {
        return Ok(());
    }
    let operands: Vec<_> = operands.iter().map(|ty| ty.display(ir)).collect();
    Err(ir.op_error(
        op,
        format!(
            "cannot have the type ({}) -> {}",
            operands.join(", "),
            result.display(ir)
        ),
    ))
}

pub(crate) fn typed<T>(ir: &Ir, view: View<T>) -> Result<()> {
    instruction(ir, view.op)
}

pub(crate) fn directive(ir: &Ir, op: Op) -> Result<()> {
    let arguments = ir.slots(op)[0].and_then(|slot| slot.get::<Arguments>(ir));
    let fit = |(arguments, opcode): (&Arguments, Opcode)| arguments.fit(opcode.walker());
    require(
        ir,
        op,
        arguments.zip(opcode(ir, op)).is_some_and(fit),
        "does not have the operands that its instruction takes",
    )
}

pub(crate) fn constant(ir: &Ir, constant: View<Constant>) -> Result<()> {
    let value = constant.value;
    let is_other_id =
        || value.is::<StringAttr>(ir) || value.is::<TypeAttr>(ir) || value.is::<ImportAttr>(ir);
    let ty = constants::type_of(ir, value).or_else(|| is_other_id().then_some(Type::NONE));
    require(
        ir,
        constant.op,
        ty == Some(ir.type_of(constant.result)),
        "must have a value of its result's type",
    )?;
    let Some(CompositeAttr {
        ty,
        parts,
        is_replicated: false,
    }) = value.get(ir)
    else {
        return Ok(());
    };
    // The type of a part that is a symbol is not known here.
    let parts: Option<SmallVec<[Type; 4]>> = parts
        .iter()
        .map(|&part| constants::type_of(ir, part))
        .collect();
    let fits = parts.is_none_or(|parts| constitute(ir, &parts, *ty) || ty.is::<OtherType>(ir));
    require(
        ir,
        constant.op,
        fits,
        "has parts that do not make up its type",
    )
}

pub(crate) fn spec_operation(ir: &Ir, view: View<SpecConstantOperation>) -> Result<()> {
    let fit = Items::new(ir, view.op, Opcode::SpecConstantOp).fit();
    require(
        ir,
        view.op,
        fit,
        "does not have the operands that the wrapped instruction takes",
    )
}

pub(crate) fn variable(ir: &Ir, variable: View<Variable>) -> Result<()> {
    let ty = ir.type_of(variable.result);
    let is_local = types::storage_class(ir, ty) == Some(StorageClass::Function);
    require(
        ir,
        variable.op,
        is_local,
        "must give a pointer into the 'Function' storage class",
    )?;
    let fits = variable
        .initializer
        .is_none_or(|value| types::pointee(ir, ty) == Some(ir.type_of(value)));
    require(
        ir,
        variable.op,
        fits,
        "needs an initializer of the type that it holds",
    )
}
