//! Where a kernel's arguments go, and which arguments clspv's flags rule out.

use shale_ir::{Diagnostic, Ir, Result, Type};
use shale_opencl::{
    self as opencl, Argument, ArrayType, Numeric, Placement, Space, StructType, Target,
};

use crate::term::CHUNK;

/// How many bytes a kernel may take by value.
const VALUE_LIMIT: u32 = 8192;

/// What an array's stride and a struct's offset are multiples of in a uniform buffer.
const UNIFORM_ALIGNMENT: u32 = 16;

pub fn is_by_value(ir: &Ir, argument: &Argument) -> bool {
    argument.space.is_none()
        && !argument.ty.is::<opencl::ImageType>(ir)
        && !argument.ty.is::<opencl::SamplerType>(ir)
}

/// Whether `test` holds for `ty`, at offset 0, and for each type in it, at its offset in its parent.
fn holds_throughout(ir: &Ir, ty: Type, test: impl Fn(Type, u32) -> bool) -> bool {
    let (mut pending, mut seen) = (vec![(ty, 0)], rustc_hash::FxHashSet::default());
    while let Some((ty, offset)) = pending.pop() {
        if !test(ty, offset) {
            return false;
        } else if seen.insert(ty) {
            pending.extend(
                ty.get::<StructType>(ir)
                    .into_iter()
                    .flat_map(|record| &record.fields)
                    .map(|field| (field.ty, field.offset)),
            );
            pending.extend(ty.get::<ArrayType>(ir).map(|array| (array.element, 0)));
        }
    }
    true
}

/// Whether the device can keep all the scalars of `ty` in `placement`.
fn is_storable(ir: &Ir, target: &Target, ty: Type, placement: Placement) -> bool {
    holds_throughout(ir, ty, |ty, _| {
        Numeric::of(ir, ty).is_none_or(|numeric| target.stores(numeric.scalar.size(), placement))
    })
}

/// Whether `ty` is laid out as Vulkan wants a uniform buffer to be (Offset and Stride Assignment).
fn suits_uniform_buffer(ir: &Ir, target: &Target, ty: Type) -> bool {
    let step = if target.standard_uniform_layout || target.any_uniform_layout {
        1
    } else {
        UNIFORM_ALIGNMENT
    };
    holds_throughout(ir, ty, |ty, offset| {
        match (Numeric::of(ir, ty), ty.get::<ArrayType>(ir)) {
            // clspv takes a long vector for an array of scalars.
            (Some(numeric), _) => {
                offset % numeric.size() == 0 && (numeric.lanes <= CHUNK || step == 1)
            }
            (_, Some(array)) => {
                offset % step == 0 && opencl::size_of(ir, array.element).is_multiple_of(step)
            }
            _ => offset % step == 0,
        }
    })
}

/// The offset of each of `values` in their block, and the size of that.
pub fn offsets(
    ir: &Ir,
    target: &Target,
    values: &[&Argument],
    placement: Placement,
) -> (Vec<u32>, u32) {
    let is_extended = placement == Placement::UniformBuffer && !target.standard_uniform_layout;
    let (mut offsets, mut end, mut greatest) = (Vec::new(), 0_u32, 1);
    for value in values {
        let step = if is_extended && value.ty.is::<StructType>(ir) {
            UNIFORM_ALIGNMENT
        } else {
            1
        };
        let alignment = opencl::alignment_of(ir, value.ty).max(step);
        offsets.push(end.next_multiple_of(alignment));
        end = (end.next_multiple_of(alignment) + opencl::size_of(ir, value.ty))
            .next_multiple_of(step);
        greatest = greatest.max(alignment);
    }
    (offsets, end.next_multiple_of(greatest))
}

fn refuse<T>(ir: &Ir, argument: &Argument, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(message).at(argument.location.place(ir)))
}

/// Where `values` go, if the module's own push constants take `taken` bytes.
pub fn choose(ir: &Ir, target: &Target, values: &[&Argument], taken: u32) -> Result<Placement> {
    let mut total = 0_u32;
    for value in values {
        total = total
            .saturating_add(opencl::size_of(ir, value.ty))
            .saturating_add(opencl::alignment_of(ir, value.ty) - 1);
        if total > VALUE_LIMIT {
            return refuse(
                ir,
                value,
                format!("this kernel takes more than the limit of {VALUE_LIMIT} bytes by value"),
            );
        }
    }
    let size = taken + offsets(ir, target, values, Placement::PushConstant).1;
    let suits = |value: &&Argument| {
        suits_uniform_buffer(ir, target, value.ty)
            && is_storable(ir, target, value.ty, Placement::UniformBuffer)
    };
    match (target.by_value, values.last()) {
        (Some(Placement::PushConstant), Some(last)) if size > target.push_constant_size => refuse(
            ir,
            last,
            format!(
                "the push constants take {size} bytes, and -max-pushconstant-size is {}",
                target.push_constant_size
            ),
        ),
        (Some(placement), _) => Ok(placement),
        _ if target.cluster && size <= target.push_constant_size => Ok(Placement::PushConstant),
        _ if values.iter().all(suits) => Ok(Placement::UniformBuffer),
        _ => Ok(Placement::StorageBuffer),
    }
}

/// Refuses an argument that cannot be where the flags put it.
pub fn check(ir: &Ir, target: &Target, argument: &Argument) -> Result<()> {
    if !holds_throughout(ir, argument.ty, |ty, _| !ty.is::<opencl::PointerType>(ir))
        && argument.space != Some(Space::Local)
    {
        return refuse(
            ir,
            argument,
            "Vulkan has no addresses, so what a host gives a kernel cannot hold a pointer",
        );
    }
    let placement = match argument.space {
        Some(Space::Constant) if target.uniform_constant_arguments => Placement::UniformBuffer,
        Some(Space::Constant | Space::Global) => Placement::StorageBuffer,
        None if let Some(placement) = target.by_value => placement,
        _ => return Ok(()),
    };
    let array = || {
        opencl::size_of(ir, argument.ty).is_multiple_of(UNIFORM_ALIGNMENT)
            || target.standard_uniform_layout
            || target.any_uniform_layout
    };
    if !is_storable(ir, target, argument.ty, placement) {
        let memory = placement.keyword().replace('_', " ");
        refuse(
            ir,
            argument,
            format!(
                "-no-8bit-storage or -no-16bit-storage forbids this argument's type in a {memory}"
            ),
        )
    } else if argument.space.is_some()
        && placement == Placement::UniformBuffer
        && !(array() && suits_uniform_buffer(ir, target, argument.ty))
    {
        refuse(
            ir,
            argument,
            "in a uniform buffer each member must be aligned, and elements and structs must start at multiples of 16 bytes",
        )
    } else {
        Ok(())
    }
}
