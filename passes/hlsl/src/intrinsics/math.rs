//! The mathematical and logical intrinsics that are more than one instruction.

use shale_hlsl::{Class, Number, Numeric, Scalar, Shape};
use shale_ir::builtin::FloatType;
use shale_ir::{InsertionPoint, Result, Value, Values};
use shale_spirv::{Opcode, types};

use super::{ByClass, Call, Row};
use crate::context::Context;
use crate::emitter::{Emitter, rows_of};

/// The one of `opcodes` that suits the arguments.
pub fn overloaded(cx: &mut Context, call: &Call, opcodes: ByClass) -> Result<Value> {
    let result = call.result(cx)?;
    let opcode = match opcodes.pick(result.scalar.class()) {
        Opcode::GlNMax if cx.target.options.finite_math => Opcode::GlFMax,
        Opcode::GlNMin if cx.target.options.finite_math => Opcode::GlFMin,
        opcode => opcode,
    };
    Ok(cx.map(opcode, result, &call.values))
}

/// `abs`.
pub fn absolute(emitter: &mut Emitter, row: Row) -> Value {
    match row.given.scalar.class() {
        Class::Float => emitter.apply(Opcode::GlFAbs, row.operands),
        Class::Signed => emitter.apply(Opcode::GlSAbs, row.operands),
        _ => row.operands[0],
    }
}

/// `sign`.
pub fn sign(emitter: &mut Emitter, row: Row) -> Value {
    let (sign, ty) = match row.given.scalar.class() {
        Class::Float => (emitter.apply(Opcode::GlFSign, row.operands), row.given),
        Class::Signed => (emitter.apply(Opcode::GlSSign, row.operands), row.given),
        _ => (
            emitter.convert(row.operands[0], row.given, Scalar::Bool),
            row.given.with_scalar(Scalar::Bool),
        ),
    };
    emitter.convert(sign, ty, row.wanted.scalar)
}

/// `mad`.
pub fn multiply_add(emitter: &mut Emitter, row: Row) -> Value {
    if row.given.scalar.is_float() {
        return emitter.apply(Opcode::GlFma, row.operands);
    }
    let product = emitter.apply(Opcode::IMul, &row.operands[..2]);
    emitter.apply(Opcode::IAdd, &[product, row.operands[2]])
}

/// `rcp`.
pub fn reciprocal(emitter: &mut Emitter, row: Row) -> Value {
    let one = emitter.number(row.given, Number::Integer(1));
    emitter.apply(Opcode::FDiv, &[one, row.operands[0]])
}

/// `saturate`.
pub fn saturate(emitter: &mut Emitter, row: Row) -> Value {
    let [zero, one] = [0, 1].map(|bound| emitter.number(row.given, Number::Integer(bound)));
    emitter.apply(Opcode::GlFClamp, &[row.operands[0], zero, one])
}

/// `log10`.
pub fn decimal_logarithm(emitter: &mut Emitter, row: Row) -> Value {
    let binary = emitter.apply(Opcode::GlLog2, row.operands);
    let scale = emitter.float_like(binary, std::f64::consts::LOG10_2);
    emitter.apply(Opcode::FMul, &[binary, scale])
}

/// `ldexp`, whose exponent need not be whole.
pub fn scale_by_power(emitter: &mut Emitter, row: Row) -> Value {
    let power = emitter.apply(Opcode::GlExp2, &row.operands[1..]);
    emitter.apply(Opcode::FMul, &[row.operands[0], power])
}

/// `refract`, whose ratio is a `float` even for vectors of halves.
pub fn refract(emitter: &mut Emitter, row: Row) -> Value {
    let ratio = emitter.convert(
        row.operands[2],
        Numeric::scalar(Scalar::Float),
        row.given.scalar,
    );
    emitter.apply(
        Opcode::GlRefract,
        &[row.operands[0], row.operands[1], ratio],
    )
}

/// `isfinite`. `OpIsFinite` is for kernels only.
pub fn is_finite(emitter: &mut Emitter, row: Row) -> Value {
    let specials = [Opcode::IsNan, Opcode::IsInf].map(|test| emitter.test(test, row.operands));
    let is_special = emitter.apply(Opcode::LogicalOr, &specials);
    emitter.apply(Opcode::LogicalNot, &[is_special])
}

/// `isnormal`: the exponent has both a zero and a one among its bits.
pub fn is_normal(emitter: &mut Emitter, row: Row) -> Value {
    let width = row.given.scalar.bits();
    let infinity = FloatType::ieee(width)
        .unwrap_or(FloatType::F32)
        .encode(f64::INFINITY);
    let bits = emitter.reinterpret(row.operands[0], Scalar::of(Class::Unsigned, width));
    let exponent = emitter.apply_with(Opcode::BitwiseAnd, bits, infinity);
    let differences = [0, infinity].map(|extreme| {
        let extreme = emitter.bits_like(exponent, extreme);
        emitter.test(Opcode::INotEqual, &[exponent, extreme])
    });
    emitter.apply(Opcode::LogicalAnd, &differences)
}

/// `dst`.
pub fn distance_vector(emitter: &mut Emitter, row: Row) -> Value {
    let [first, second] = [row.operands[0], row.operands[1]];
    let factors = [emitter.extract(first, 1), emitter.extract(second, 1)];
    let product = emitter.apply(
        if row.given.scalar.is_float() {
            Opcode::FMul
        } else {
            Opcode::IMul
        },
        &factors,
    );
    let one = emitter.number(Numeric::scalar(row.given.scalar), Number::Integer(1));
    let components = [
        one,
        product,
        emitter.extract(first, 2),
        emitter.extract(second, 3),
    ];
    emitter.vector(&components)
}

/// `lit`: the ambient, diffuse and specular factors, and 1.
pub fn lighting(emitter: &mut Emitter, row: Row) -> Value {
    let [zero, one] = [0, 1].map(|number| emitter.number(row.given, Number::Integer(number)));
    let diffuse = emitter.apply(Opcode::GlFMax, &[row.operands[0], zero]);
    let least = emitter.apply(Opcode::GlFMin, &row.operands[..2]);
    let is_unlit = emitter.test(Opcode::FOrdLessThan, &[least, zero]);
    let specular = emitter.apply(Opcode::GlPow, &row.operands[1..]);
    let specular = emitter.choose(is_unlit, zero, specular);
    emitter.vector(&[one, diffuse, specular, one])
}

/// `sincos`.
pub fn sine_and_cosine(cx: &mut Context, call: &Call) -> Result<Values> {
    let result = call.result(cx)?;
    Ok([Opcode::GlSin, Opcode::GlCos]
        .into_iter()
        .map(|opcode| cx.map(opcode, result, &call.values))
        .collect())
}

/// `modf`.
pub fn fraction_and_whole(cx: &mut Context, call: &Call) -> Result<Values> {
    let result = call.result(cx)?;
    Ok(split(
        cx,
        call.values[0],
        result,
        Opcode::GlModfStruct,
        result.scalar,
    ))
}

/// `frexp`, whose exponent is a float.
pub fn mantissa_and_exponent(cx: &mut Context, call: &Call) -> Result<Values> {
    let result = call.result(cx)?;
    Ok(split(
        cx,
        call.values[0],
        result,
        Opcode::GlFrexpStruct,
        Scalar::Int,
    ))
}

/// The two parts that `opcode` makes of `value`, each as a `numeric`. The instruction gives the
/// second as components of `second`.
fn split(
    emitter: &mut Emitter,
    value: Value,
    numeric: Numeric,
    opcode: Opcode,
    second: Scalar,
) -> Values {
    let mut seconds = Values::new();
    let firsts = emitter.by_rows(numeric, &[value], |emitter, row, operands| {
        let members = [row, row.with_scalar(second)].map(|member| emitter.numeric_type(member));
        let ty = types::tuple(emitter, &members);
        let pair = emitter.emit(opcode, ty, operands);
        let part = emitter.extract(pair, 1);
        seconds.push(emitter.convert(part, row.with_scalar(second), row.scalar));
        emitter.extract(pair, 0)
    });
    let ty = emitter.numeric_type(numeric);
    Values::from_slice(&[firsts, emitter.construct(ty, &seconds)])
}

/// Each row of `value`, which is its own only row unless it is a matrix.
pub fn rows(emitter: &mut Emitter, value: Value, shape: Shape) -> Values {
    match rows_of(shape).0 {
        Some(count) => (0..count).map(|row| emitter.extract(value, row)).collect(),
        None => Values::from_slice(&[value]),
    }
}

/// Makes one `bool` of all of `truths`: by `between` from row to row, then by `within` the vector.
pub fn summarize(
    emitter: &mut Emitter,
    truths: Value,
    shape: Shape,
    between: Opcode,
    within: Opcode,
) -> Value {
    let rows = rows(emitter, truths, shape);
    let row = emitter.reduce(between, &rows);
    if shape.count() == 1 {
        row
    } else {
        emitter.emit(within, shale_ir::Type::I1, &[row])
    }
}

fn quantify(cx: &mut Context, call: &Call, between: Opcode, within: Opcode) -> Result<Value> {
    let given = cx.numeric(call.old[0])?;
    let truths = cx.convert(call.values[0], given, Scalar::Bool);
    Ok(summarize(cx, truths, given.shape, between, within))
}

/// `all`.
pub fn all(cx: &mut Context, call: &Call) -> Result<Value> {
    quantify(cx, call, Opcode::LogicalAnd, Opcode::All)
}

/// `any`.
pub fn any(cx: &mut Context, call: &Call) -> Result<Value> {
    quantify(cx, call, Opcode::LogicalOr, Opcode::Any)
}

/// `select`, which also takes structs and samplers.
pub fn select(cx: &mut Context, call: &Call) -> Result<Value> {
    if let Ok(result) = call.result(cx)
        && result.shape == cx.numeric(call.old[0])?.shape
    {
        return Ok(cx.map(Opcode::Select, result, &call.values));
    }
    let ty = call.result_type(cx)?;
    let branch = cx.branch(call.values[0], Some(ty));
    for (block, &value) in [branch.then]
        .into_iter()
        .chain(branch.otherwise)
        .zip(&call.values[1..])
    {
        cx.point = InsertionPoint::End(block);
        cx.leave(Some(value), branch.after);
    }
    Ok(branch.result.expect("the branch has a result"))
}
