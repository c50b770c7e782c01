//! The types and constants that every program knows. They are found by their spelling when a name
//! means nothing else, so that a compile declares none of them.

use shale_opencl::{ImageAccess, ImageShape, ImageType, Numeric, Scalar};

use crate::ty::Kind;

/// The type called `name`.
pub fn type_named<'a>(name: &str) -> Option<Kind<'a>> {
    let scalar = match name {
        "void" => return Some(Kind::Void),
        "sampler_t" => return Some(Kind::Sampler),
        "size_t" | "uintptr_t" | "event_t" | "cl_mem_fence_flags" | "atomic_size_t"
        | "atomic_uintptr_t" => Scalar::Uint,
        "memory_order" | "memory_scope" => Scalar::Uint,
        "ptrdiff_t" | "intptr_t" | "atomic_flag" | "atomic_ptrdiff_t" | "atomic_intptr_t" => {
            Scalar::Int
        }
        _ if let Some(shape) = ImageShape::from_keyword(name) => {
            return Some(Kind::Image(ImageType {
                shape,
                access: ImageAccess::ReadOnly,
            }));
        }
        _ => match name.strip_prefix("atomic_") {
            Some(stem) => Scalar::from_keyword(stem).filter(|scalar| scalar.size() >= 4)?,
            None => return Numeric::named(name).map(Kind::Numeric),
        },
    };
    Some(Kind::Numeric(scalar.into()))
}

/// Runs of constants: a prefix, the value of the first, and the names. `-` skips a value.
const CONSTANTS: &[(&str, u32, &str)] = &[
    (
        "memory_order_",
        0,
        "relaxed - acquire release acq_rel seq_cst",
    ),
    (
        "memory_scope_",
        0,
        "work_item work_group device all_svm_devices sub_group",
    ),
    ("memory_scope_", 3, "all_devices"),
    (
        "CLK_",
        0x10B0,
        "R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH DEPTH_STENCIL sRGB sRGBx sRGBA sBGRA ABGR",
    ),
    (
        "CLK_",
        0x10D0,
        "SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010",
    ),
    (
        "CLK_",
        0x10D7,
        "SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT",
    ),
];

/// The value of the constant called `name`.
pub fn constant_named(name: &str) -> Option<u32> {
    CONSTANTS.iter().find_map(|&(prefix, first, names)| {
        let stem = name.strip_prefix(prefix)?;
        Some(first + names.split(' ').position(|each| each == stem)? as u32)
    })
}

/// The feature that `name` belongs to, if that is one which Vulkan cannot express.
pub fn missing_feature(name: &str) -> Option<&'static str> {
    match name {
        "pipe" | "reserve_id_t" => Some("pipes"),
        "queue_t" | "ndrange_t" | "clk_event_t" | "enqueue_kernel" => {
            Some("kernels that enqueue kernels")
        }
        _ => None,
    }
}
