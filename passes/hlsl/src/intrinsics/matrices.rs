//! Products of vectors and matrices.
//!
//! The rows of an HLSL matrix are the columns of its SPIR-V matrix, so the factors of a product swap
//! places. SPIR-V multiplies only floats; products of integers are spelled out.

use shale_hlsl::{Numeric, Scalar, Shape};
use shale_ir::{Result, Value, Values};
use shale_spirv::Opcode;

use super::math::rows;
use super::{Call, Row};
use crate::context::Context;
use crate::emitter::{Emitter, rows_of};

/// The dot product of two scalars or vectors of `scalar`.
pub fn dot_product(emitter: &mut Emitter, scalar: Scalar, factors: &[Value]) -> Value {
    if !scalar.is_float() {
        let products = emitter.apply(Opcode::IMul, factors);
        let products = emitter.components(products);
        return emitter.reduce(Opcode::IAdd, &products);
    }
    let ty = emitter.vector_type(scalar, 1);
    let opcode = if emitter.length(factors[0]) == 1 {
        Opcode::FMul
    } else {
        Opcode::Dot
    };
    emitter.emit(opcode, ty, factors)
}

/// `dot`.
pub fn dot(emitter: &mut Emitter, row: Row) -> Value {
    dot_product(emitter, row.given.scalar, row.operands)
}

/// `dot2add`, which multiplies halves and adds floats.
pub fn dot_of_halves(emitter: &mut Emitter, row: Row) -> Value {
    let factors =
        [0, 1].map(|position| emitter.convert(row.operands[position], row.given, Scalar::Float));
    let product = dot_product(emitter, Scalar::Float, &factors);
    emitter.apply(Opcode::FAdd, &[product, row.operands[2]])
}

/// `determinant`.
pub fn determinant(cx: &mut Context, call: &Call) -> Result<Value> {
    let (given, ty) = (cx.numeric(call.old[0])?, call.result_type(cx)?);
    Ok(if given.shape.count() == 1 {
        call.values[0]
    } else {
        cx.emit(Opcode::GlDeterminant, ty, &call.values)
    })
}

/// `transpose`.
pub fn transpose(cx: &mut Context, call: &Call) -> Result<Value> {
    let (matrix, given, result) = (call.values[0], cx.numeric(call.old[0])?, call.result(cx)?);
    let (Some(rows), columns) = rows_of(given.shape) else {
        return Ok(matrix);
    };
    if given.scalar.is_float() {
        let ty = cx.numeric_type(result);
        return Ok(cx.emit(Opcode::Transpose, ty, &[matrix]));
    }
    let positions =
        (0..columns).flat_map(|column| (0..rows).map(move |row| row * columns + column));
    let components: Values = positions
        .map(|position| cx.component(matrix, given.shape, position))
        .collect();
    Ok(cx.assemble(result, &components))
}

/// `mul`. A vector on the left is a row, and one on the right a column.
pub fn multiply(cx: &mut Context, call: &Call) -> Result<Value> {
    let [left, right] = [call.values[0], call.values[1]];
    let (left_shape, right_shape) = (
        cx.numeric(call.old[0])?.shape,
        cx.numeric(call.old[1])?.shape,
    );
    let result = call.result(cx)?;
    let is_matrix = |shape| rows_of(shape).0.is_some();
    let opcode = match (is_matrix(left_shape), is_matrix(right_shape)) {
        _ if left_shape.count() == 1 => return Ok(scale(cx, right, result, left)),
        _ if right_shape.count() == 1 => return Ok(scale(cx, left, result, right)),
        _ if result.shape.count() == 1 => return Ok(dot_product(cx, result.scalar, &call.values)),
        (false, false) => Opcode::OuterProduct,
        (false, true) => Opcode::MatrixTimesVector,
        (true, false) => Opcode::VectorTimesMatrix,
        (true, true) => Opcode::MatrixTimesMatrix,
    };
    let ty = cx.numeric_type(result);
    if result.scalar.is_float() {
        return Ok(cx.emit(opcode, ty, &[right, left]));
    }
    let left_rows = if opcode == Opcode::OuterProduct {
        cx.components(left)
    } else {
        rows(cx, left, left_shape)
    };
    let right_rows = rows(cx, right, right_shape);
    let product = |row| match opcode {
        Opcode::VectorTimesMatrix => dot_product(cx, result.scalar, &[row, right]),
        _ => weighted_sum(cx, row, &right_rows),
    };
    let products: Values = left_rows.into_iter().map(product).collect();
    Ok(cx.construct(ty, &products))
}

/// The sum of the integer `vectors`, each multiplied by its component of `weights`.
fn weighted_sum(emitter: &mut Emitter, weights: Value, vectors: &[Value]) -> Value {
    let term = |(&vector, index)| {
        let weight = emitter.swizzle(weights, &[index; 4][..emitter.length(vector) as usize]);
        emitter.apply(Opcode::IMul, &[weight, vector])
    };
    let terms: Values = vectors.iter().zip(0..).map(term).collect();
    emitter.reduce(Opcode::IAdd, &terms)
}

/// `value`, which is a `numeric`, times the scalar `factor`.
fn scale(emitter: &mut Emitter, value: Value, numeric: Numeric, factor: Value) -> Value {
    if !numeric.scalar.is_float() {
        let factors = emitter.splat(numeric, factor);
        return emitter.map(Opcode::IMul, numeric, &[value, factors]);
    }
    let opcode = match numeric.shape {
        Shape::Matrix(2.., 2..) => Opcode::MatrixTimesScalar,
        shape if shape.count() > 1 => Opcode::VectorTimesScalar,
        _ => Opcode::FMul,
    };
    emitter.apply(opcode, &[value, factor])
}
