//! The operands of image instructions: the image itself, its sampler and the offset.

use shale_ir::builtin::UnrealizedConversionCast;
use shale_ir::{Ir, Op, Result, Value, Values};
use shale_spirv::grammar::{Class, ImageFormat, ImageOperands, Kind};
use shale_spirv::types::{self, ImageType, SampledImageType};
use shale_spirv::{Item, Items, Literals, Opcode, constants, literals, opcode, ops};

use super::cast_from;

/// Removes a cast of a resource: one to its pointer, or one that only forgets the format of an image.
pub fn resolve_cast(ir: &mut Ir, cast: Op) -> Result<()> {
    let (&[given], &[result]) = (ir.operands(cast), ir.results(cast)) else {
        return Ok(());
    };
    let source = std::iter::successors(Some(given), |&value| cast_from(ir, value))
        .last()
        .unwrap_or(given);
    let is_image = |value| {
        ir.type_of(value).is::<ImageType>(ir) || ir.type_of(value).is::<SampledImageType>(ir)
    };
    let replacement = if !ir.is_used(result) {
        source
    } else if types::pointee(ir, ir.type_of(result)) == Some(ir.type_of(given)) {
        let load = ir.defining_op::<ops::Load>(source);
        load.ok_or_else(|| {
            ir.error(
                cast,
                "this must be the same resource on every path that leads here",
            )
        })?
        .pointer
    } else if is_image(source) && is_image(result) {
        if let Some(user) = ir.users(result).find(|&user| !takes_any_format(ir, user)) {
            return Err(ir.error(user, "an image with a 'vk::image_format' must be the same one on every path that leads here"));
        }
        source
    } else {
        return Ok(());
    };
    ir.replace_op(cast, &[replacement]);
    Ok(())
}

fn takes_any_format(ir: &Ir, op: Op) -> bool {
    ir.is::<UnrealizedConversionCast>(op)
        || opcode(ir, op).is_some_and(|opcode| opcode.info().class == Class::Image)
}

/// Settles the operands of the image instruction `op`.
pub fn resolve(ir: &mut Ir, op: Op) -> Result<()> {
    match opcode(ir, op) {
        Some(Opcode::SampledImage) => join(ir, op),
        Some(Opcode::Image) => {
            if let Some(&SampledImageType { image }) = ir.type_of(ir.operands(op)[0]).get(ir) {
                ir.set_type(ir.results(op)[0], image);
            }
            Ok(())
        }
        Some(Opcode::ImageTexelPointer) => check_atomic_format(ir, op),
        Some(opcode) => fix_offset(ir, op, opcode),
        None => Ok(()),
    }
}

/// Vulkan, VUID-StandaloneSpirv-OpImageTexelPointer-04658.
fn check_atomic_format(ir: &Ir, op: Op) -> Result<()> {
    use ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
    let image =
        types::pointee(ir, ir.type_of(ir.operands(op)[0])).and_then(|ty| ty.get::<ImageType>(ir));
    if image.is_none_or(|image| matches!(image.format, R32f | R32i | R32ui | R64i | R64ui)) {
        return Ok(());
    }
    Err(ir.error(
        op,
        "an atomic operation needs an image whose format is r32i, r32ui, r32f, r64i or r64ui",
    ))
}

/// The sampled image that `image` was taken out of.
fn combined(ir: &Ir, image: Value) -> Option<Value> {
    let op = ir
        .definition(image)
        .filter(|&op| opcode(ir, op) == Some(Opcode::Image))?;
    ir.operands(op).first().copied()
}

/// Gives an `OpSampledImage` the type of its image. A sampler that is undefined stands for the one
/// that the image is combined with.
fn join(ir: &mut Ir, op: Op) -> Result<()> {
    let &[image, sampler] = ir.operands(op) else {
        return Ok(());
    };
    let is_undefined = ir.defining_op::<ops::Undef>(sampler).is_some()
        || constants::of(ir, sampler)
            .is_some_and(|constant| constant.is::<constants::UndefAttr>(ir));
    if !is_undefined {
        let ty = ir.intern(SampledImageType {
            image: ir.type_of(image),
        });
        ir.set_type(ir.results(op)[0], ty);
        return Ok(());
    }
    let message = "this sampler is not set, or is a 'vk::combinedImageSampler' of another texture";
    let whole = combined(ir, image).ok_or_else(|| ir.error(op, message))?;
    ir.replace_op(op, &[whole]);
    Ok(())
}

/// Turns an `Offset` into a `ConstOffset` if it can. Only a gather may keep one.
fn fix_offset(ir: &mut Ir, op: Op, opcode: Opcode) -> Result<()> {
    use Opcode::{ImageDrefGather, ImageGather, ImageSparseDrefGather, ImageSparseGather};
    let &[mask] = literals(ir, op) else {
        return Ok(());
    };
    if !ImageOperands(mask).contains(ImageOperands::OFFSET) {
        return Ok(());
    }
    let after_mask = Items::new(ir, op, opcode)
        .skip_while(|(kind, _)| *kind != Kind::ImageOperands)
        .skip(1);
    let values: Values = after_mask
        .filter_map(|(_, item)| {
            if let Item::Value(value) = item {
                Some(value)
            } else {
                None
            }
        })
        .collect();
    // A gradient has two operands, and every other earlier bit has one.
    let earlier = (mask & (ImageOperands::OFFSET.0 - 1)).count_ones()
        + u32::from(mask & ImageOperands::GRAD.0 != 0);
    if values
        .get(earlier as usize)
        .is_some_and(|&offset| constants::of(ir, offset).is_some())
    {
        let mask = mask & !ImageOperands::OFFSET.0 | ImageOperands::CONST_OFFSET.0;
        let mask = ir.intern(Literals::from(&[mask][..]));
        ir.set_slot(op, 0, Some(mask));
    } else if !matches!(
        opcode,
        ImageGather | ImageDrefGather | ImageSparseGather | ImageSparseDrefGather
    ) {
        return Err(ir.error(op, "the offset of a sample or a load must be a constant; if a loop counts it, mark the loop [unroll]"));
    }
    Ok(())
}
