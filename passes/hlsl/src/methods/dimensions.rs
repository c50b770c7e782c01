//! What a resource says about its size and its samples.

use shale_hlsl::{Number, Numeric, Scalar};
use shale_ir::{Result, Type, Value, Values};
use shale_spirv::{Opcode, build, types};

use super::textures::image_of;
use crate::context::Context;
use crate::globals::handles;
use crate::intrinsics::Call;
use crate::places::{Index, parts};

/// `GetDimensions` of a texture or a typed buffer: its extents, then perhaps its levels or samples.
pub fn of_texture(cx: &mut Context, call: &Call) -> Result<Values> {
    let (texture, image) = (call.object(cx)?, image_of(cx, call.values[0]));
    let ty = cx.vector_type(Scalar::UInt, texture.extents().into());
    let size = if texture.has_mips() {
        let level = call.values.get(1).copied().unwrap_or_else(|| cx.uint(0));
        cx.emit(Opcode::ImageQuerySizeLod, ty, &[image, level])
    } else {
        cx.emit(Opcode::ImageQuerySize, ty, &[image])
    };
    let mut results = cx.components(size);
    if call.results.len() > results.len() {
        results.push(match texture.multisampled {
            true => cx.emit(Opcode::ImageQuerySamples, Type::I32, &[image]),
            false => cx.emit(Opcode::ImageQueryLevels, Type::I32, &[image]),
        });
    }
    Ok(results)
}

/// `GetDimensions` of a structured buffer, its length and its stride, or of a byte-address buffer.
pub fn of_buffer(cx: &mut Context, call: &Call) -> Result<Values> {
    let block = handles::buffer_pointer(cx, call.values[0]);
    let array = types::pointee(cx, cx.type_of(block)).and_then(|block| types::part(cx, block, 0));
    let stride = array
        .and_then(|array| types::stride(cx, array))
        .expect("a buffer holds an array with a stride");
    let (length, stride) = (
        build::value_with(cx, Opcode::ArrayLength, Type::I32, &[block], &[0]),
        cx.uint(stride),
    );
    Ok(match call.object(cx)?.is_structured() {
        true => Values::from_slice(&[length, stride]),
        false => Values::from_slice(&[cx.apply(Opcode::IMul, &[length, stride])]),
    })
}

/// The standard sample locations in sixteenths of a pixel from its centre. Those for `n` samples
/// start at position `n`.
#[rustfmt::skip]
const SAMPLE_LOCATIONS: [[i8; 2]; 32] = [
    [0, 0],
    [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

/// `GetSamplePosition`. Vulkan has no such query, so this assumes the standard locations, and gives
/// the centre for a sample that they do not have.
pub fn sample_position(cx: &mut Context, call: &Call) -> Result<Value> {
    let (image, ty) = (image_of(cx, call.values[0]), call.result_type(cx)?);
    let location = |sixteenths: [i8; 2]| {
        let coordinates = sixteenths.map(|steps| {
            cx.number(
                Numeric::scalar(Scalar::Float),
                Number::float(f64::from(steps) / 16.0),
            )
        });
        cx.construct(ty, &coordinates)
    };
    let locations = SAMPLE_LOCATIONS.map(location);
    let table = types::array(cx, ty, locations.len() as u32, None);
    let table = cx.construct(table, &locations);

    let count = cx.emit(Opcode::ImageQuerySamples, Type::I32, &[image]);
    let (position, most) = (
        cx.apply(Opcode::IAdd, &[count, call.values[1]]),
        cx.uint(16),
    );
    let conditions = [
        cx.test(Opcode::ULessThan, &[call.values[1], count]),
        cx.test(Opcode::ULessThanEqual, &[count, most]),
    ];
    let (is_known, centre) = (cx.apply(Opcode::LogicalAnd, &conditions), cx.uint(0));
    let position = cx.choose(is_known, position, centre);
    Ok(parts::read(cx, table, Index::Dynamic(position)))
}
