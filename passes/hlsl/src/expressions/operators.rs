//! Unary, binary and conditional operators.

use shale_hlsl::{
    Binary, BinaryOperator, Cast, Class, Conditional, Number, Numeric, Scalar, Unary, UnaryOperator,
};
use shale_ir::{Diagnostic, Result, Type, Value};
use shale_spirv::{Opcode, constants};

use crate::context::Context;
use crate::emitter::rows_of;

/// `-x`, `~x` and `!x`.
pub fn unary(cx: &mut Context, unary: &Unary) -> Result<Value> {
    let (numeric, value) = (cx.numeric(unary.result)?, cx.value(unary.value));
    let opcode = match (unary.operator, numeric.scalar.class()) {
        (UnaryOperator::Negate, Class::Bool) => return Ok(value),
        (UnaryOperator::Negate, Class::Float) => Opcode::FNegate,
        (UnaryOperator::Negate, _) => Opcode::SNegate,
        (UnaryOperator::Complement, Class::Signed | Class::Unsigned) => Opcode::Not,
        (UnaryOperator::Not, Class::Bool) => Opcode::LogicalNot,
        _ => {
            return Err(Diagnostic::error(format!(
                "the operator does not take a '{numeric}'"
            )));
        }
    };
    Ok(cx.map(opcode, numeric, &[value]))
}

/// The instruction for operands of `class`, if there is one.
fn instruction(operator: BinaryOperator, class: Class) -> Option<Opcode> {
    use BinaryOperator as Operator;
    use Opcode::*;
    let (signed, unsigned, float, boolean) = match operator {
        Operator::Add => (IAdd, IAdd, Some(FAdd), None),
        Operator::Subtract => (ISub, ISub, Some(FSub), None),
        Operator::Multiply => (IMul, IMul, Some(FMul), None),
        Operator::Divide => (SDiv, UDiv, Some(FDiv), None),
        Operator::Remainder => (SRem, UMod, Some(FRem), None),
        Operator::ShiftLeft => (ShiftLeftLogical, ShiftLeftLogical, None, None),
        Operator::ShiftRight => (ShiftRightArithmetic, ShiftRightLogical, None, None),
        Operator::And => (BitwiseAnd, BitwiseAnd, None, Some(LogicalAnd)),
        Operator::Or => (BitwiseOr, BitwiseOr, None, Some(LogicalOr)),
        Operator::Xor => (BitwiseXor, BitwiseXor, None, Some(LogicalNotEqual)),
        Operator::Equal => (IEqual, IEqual, Some(FOrdEqual), Some(LogicalEqual)),
        Operator::NotEqual => (
            INotEqual,
            INotEqual,
            Some(FUnordNotEqual),
            Some(LogicalNotEqual),
        ),
        Operator::Less => (SLessThan, ULessThan, Some(FOrdLessThan), None),
        Operator::LessEqual => (
            SLessThanEqual,
            ULessThanEqual,
            Some(FOrdLessThanEqual),
            None,
        ),
        Operator::Greater => (SGreaterThan, UGreaterThan, Some(FOrdGreaterThan), None),
        Operator::GreaterEqual => (
            SGreaterThanEqual,
            UGreaterThanEqual,
            Some(FOrdGreaterThanEqual),
            None,
        ),
    };
    match class {
        Class::Signed => Some(signed),
        Class::Unsigned => Some(unsigned),
        Class::Float => float,
        Class::Bool => boolean,
    }
}

/// An operator with two operands.
pub fn binary(cx: &mut Context, binary: &Binary) -> Result<Value> {
    let (operands, result) = (cx.numeric(binary.left)?, cx.numeric(binary.result)?);
    if let Some(product) = scale(cx, binary, operands) {
        return Ok(product);
    }
    let (left, right) = (cx.value(binary.left), cx.value(binary.right));
    apply(cx, binary.operator, operands, [left, right], result)
}

fn apply(
    cx: &mut Context,
    operator: BinaryOperator,
    operands: Numeric,
    [left, mut right]: [Value; 2],
    result: Numeric,
) -> Result<Value> {
    let Some(opcode) = instruction(operator, operands.scalar.class()) else {
        if operands.scalar != Scalar::Bool {
            return Err(Diagnostic::error(format!(
                "the operator does not take a '{operands}'"
            )));
        }
        let is_comparison = operator.is_comparison();
        let integers = operands.with_scalar(Scalar::Int);
        let promoted = [left, right].map(|value| cx.convert(value, operands, Scalar::Int));
        let value = apply(
            cx,
            operator,
            integers,
            promoted,
            if is_comparison { result } else { integers },
        )?;
        return Ok(if is_comparison {
            value
        } else {
            cx.convert(value, integers, result.scalar)
        });
    };
    if matches!(
        operator,
        BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight
    ) {
        right = shift_count(cx, right, operands);
    }
    Ok(cx.map(opcode, result, &[left, right]))
}

/// The bits of `count` that are less than the width. SPIR-V leaves a longer shift undefined.
fn shift_count(cx: &mut Context, count: Value, numeric: Numeric) -> Value {
    let width = numeric.scalar.bits();
    let known = constants::of(cx, count).and_then(|constant| constant.bits(cx));
    if known.is_some_and(|counts| counts.iter().all(|&count| count < width.into())) {
        return count;
    }
    let mask = cx.number(numeric, Number::Integer((width - 1).into()));
    cx.map(Opcode::BitwiseAnd, numeric, &[count, mask])
}

/// The product of floats with a scalar, which needs no splat.
fn scale(cx: &mut Context, binary: &Binary, numeric: Numeric) -> Option<Value> {
    if binary.operator != BinaryOperator::Multiply
        || !numeric.scalar.is_float()
        || numeric.shape.count() == 1
    {
        return None;
    }
    let is_splat = |&(_, factor): &(Value, Value)| {
        let source = cx
            .defining_op::<Cast>(factor)
            .and_then(|cast| cx.numeric(cast.value).ok());
        let constant = || {
            cx.defining_op::<shale_hlsl::Constant>(factor)
                .is_some_and(|constant| {
                    constant
                        .value
                        .numbers
                        .windows(2)
                        .all(|pair| pair[0] == pair[1])
                })
        };
        source.map_or_else(constant, |source| source.shape.count() == 1)
    };
    let (whole, factor) = [(binary.left, binary.right), (binary.right, binary.left)]
        .into_iter()
        .find(is_splat)?;
    let (whole, mut factor, is_matrix) = (
        cx.value(whole),
        cx.value(factor),
        rows_of(numeric.shape).0.is_some(),
    );
    for _ in 0..=u8::from(is_matrix) {
        factor = cx.extract(factor, 0);
    }
    let ty = cx.numeric_type(numeric);
    Some(cx.emit(
        if is_matrix {
            Opcode::MatrixTimesScalar
        } else {
            Opcode::VectorTimesScalar
        },
        ty,
        &[whole, factor],
    ))
}

/// A `?:` whose sides have both been evaluated.
pub fn conditional(cx: &mut Context, choice: &Conditional) -> Result<Value> {
    let [condition, if_true, if_false] =
        [choice.condition, choice.if_true, choice.if_false].map(|old| cx.value(old));
    if let Ok(numeric) = cx.numeric(choice.result) {
        if cx.type_of(condition) != Type::I1 {
            return Ok(cx.map(Opcode::Select, numeric, &[condition, if_true, if_false]));
        }
        // Before SPIR-V 1.4 the condition must have as many components as the result.
        let length = if cx.target.has_spirv(4) {
            1
        } else {
            rows_of(numeric.shape).1
        };
        let condition = cx.swizzle(condition, &[0; 4][..length as usize]);
        return Ok(
            cx.by_rows(numeric, &[if_true, if_false], |emitter, row, sides| {
                emitter.map(Opcode::Select, row, &[condition, sides[0], sides[1]])
            }),
        );
    }
    let ty = cx.type_of(if_true);
    let branch = cx.branch(condition, Some(ty));
    for (block, value) in [branch.then]
        .into_iter()
        .chain(branch.otherwise)
        .zip([if_true, if_false])
    {
        cx.go_to_end(block);
        cx.leave(Some(value), branch.after);
    }
    Ok(branch.result.expect("the branch has a type"))
}
