//! The types of descriptors, and of the handles that stand for them in code.
//!
//! The handle of a texture, a sampler or a scene is the loaded descriptor. That of a buffer or a ray
//! query is a pointer; and if the program uses counters, that of a buffer with a counter is a pair of
//! pointers. Legalization leaves no handle in a variable, a struct or a parameter.

use shale_hlsl::{
    ArrayType, Class, Dimension, Numeric, ResourceKind, ResourceType, Scalar, StructType,
    innermost_element, spell,
};
use shale_ir::{Diagnostic, Ir, Result, Type};
use shale_spirv::Opcode;
use shale_spirv::grammar::{Decoration, Dim, Enumeration, ImageFormat, StorageClass};
use shale_spirv::types::{self as spirv, Depth, Sampling};

use super::layout::{Layout, Rule};
use super::stored;
use crate::context::Context;

/// The type of the values of `resource`.
pub fn handle(cx: &mut Context, resource: ResourceType) -> Result<Type> {
    if resource.is_stream() {
        // What a stream writes to follows from its type, so its value holds nothing.
        return Ok(Type::I32);
    }
    if resource.kind == ResourceKind::RayQuery {
        let query = spirv::opaque(cx, Opcode::TypeRayQueryKHR);
        return Ok(spirv::pointer(cx, query, StorageClass::Function));
    }
    let (descriptor, storage) = single_descriptor(cx, resource, None)?;
    if !resource.is_buffer() {
        return Ok(descriptor);
    }
    let buffer = spirv::pointer(cx, descriptor, storage);
    if !(resource.has_counter() && cx.target.uses_counters) {
        return Ok(buffer);
    }
    let counter = counter_block(cx);
    let counter = spirv::pointer(cx, counter, storage);
    Ok(spirv::tuple(cx, &[buffer, counter]))
}

/// What a variable holds that binds `ty`, a resource or an array of them, and where it lives.
/// Vulkan has no arrays of arrays of descriptors, so all dimensions become one.
pub fn descriptor(
    cx: &mut Context,
    ty: Type,
    format: Option<ImageFormat>,
) -> Result<(Type, StorageClass)> {
    if ty.is::<ArrayType>(cx) {
        let (element, length) = (innermost_element(cx, ty), super::element_count(cx, ty));
        let (element, storage) = descriptor(cx, element, format)?;
        return Ok((array_of_descriptors(cx, element, length), storage));
    }
    let resource = ty
        .get::<ResourceType>(cx)
        .copied()
        .ok_or_else(|| cx.expected("a resource", ty))?;
    single_descriptor(cx, resource, format)
}

/// An array of descriptors, which has no stride.
pub fn array_of_descriptors(ir: &mut Ir, element: Type, length: Option<u32>) -> Type {
    match length {
        Some(length) => spirv::array(ir, element, length.max(1), None),
        None => spirv::runtime_array(ir, element, None),
    }
}

fn single_descriptor(
    cx: &mut Context,
    resource: ResourceType,
    format: Option<ImageFormat>,
) -> Result<(Type, StorageClass)> {
    let opaque = match resource.kind {
        ResourceKind::ConstantBuffer => {
            return Ok((buffer_block(cx, resource)?, StorageClass::Uniform));
        }
        _ if resource.is_buffer() => {
            return Ok((buffer_block(cx, resource)?, cx.target.storage_buffers()));
        }
        ResourceKind::Texture | ResourceKind::SubpassInput => image(cx, resource, format)?,
        ResourceKind::SampledTexture => {
            let image = image(cx, resource, format)?;
            cx.intern(spirv::SampledImageType { image })
        }
        ResourceKind::Sampler | ResourceKind::ComparisonSampler => cx.intern(spirv::SamplerType),
        ResourceKind::AccelerationStructure => {
            spirv::opaque(cx, Opcode::TypeAccelerationStructureKHR)
        }
        _ => {
            return Err(Diagnostic::error(format!(
                "Vulkan has no descriptor for a '{}'",
                resource.name()
            )));
        }
    };
    Ok((opaque, StorageClass::UniformConstant))
}

/// How the contents of the buffer `resource` are laid out.
pub fn buffer_layout(cx: &Context, resource: ResourceType) -> Layout {
    let rules = cx.target.options.layout;
    let rule = match resource.kind {
        ResourceKind::ConstantBuffer => Rule::of_constant_buffers(rules),
        ResourceKind::TextureBuffer => Rule::of_texture_buffers(rules),
        _ => Rule::of_storage(rules),
    };
    Layout {
        rule,
        row_major: resource.row_major,
    }
}

/// Why Vulkan does not allow `resource`, if it does not.
pub fn fault(cx: &mut Context, resource: ResourceType) -> Result<Option<String>> {
    if let Some(element) = resource.element.filter(|_| resource.is_buffer()) {
        let rule = buffer_layout(cx, resource).rule;
        return cx.types.layouts.fault(&cx.emitter, element, rule);
    }
    let has_doubles = resource.is_image() && declared_texel(cx, resource)?.0 == Scalar::Double;
    Ok(has_doubles
        .then(|| "Vulkan has no texels of 'double'; declare 'uint2' and use 'asdouble'".into()))
}

/// A block called `name` of `members`. `storage` is `None` for one that the shader takes as constant.
pub fn block(
    cx: &mut Context,
    name: &str,
    mut members: Vec<spirv::Member>,
    storage: Option<Writable>,
) -> Type {
    if storage == Some(Writable::No) {
        members
            .iter_mut()
            .for_each(|member| member.decorations.push(Decoration::NonWritable, &[]));
    }
    let is_legacy = storage.is_some() && cx.target.storage_buffers() == StorageClass::Uniform;
    let name = cx.name(&format!("type.{name}"));
    stored::structure(
        cx,
        name,
        members,
        Some(if is_legacy {
            Decoration::BufferBlock
        } else {
            Decoration::Block
        }),
    )
}

/// Whether the shader may write to a storage buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Writable {
    No,
    Yes,
}

fn buffer_block(cx: &mut Context, resource: ResourceType) -> Result<Type> {
    let layout = buffer_layout(cx, resource);
    let writable = if resource.is_writable() {
        Writable::Yes
    } else {
        Writable::No
    };
    let (name, element) = match resource.element {
        Some(element) => (
            format!("{}.{}", resource.name(), spell(cx, element)),
            element,
        ),
        None => (resource.name(), cx.intern(Numeric::scalar(Scalar::UInt))),
    };
    if matches!(
        resource.kind,
        ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer
    ) {
        let members = stored::members(cx, element, layout.rule, false)?;
        return Ok(block(
            cx,
            &name,
            members,
            (resource.kind == ResourceKind::TextureBuffer).then_some(writable),
        ));
    }
    let elements = cx.intern(ArrayType {
        element,
        length: None,
    });
    let mut member = spirv::Member {
        offset: Some(0),
        ..spirv::Member::new(stored::of(cx, elements, layout)?)
    };
    stored::describe_matrix(cx, &mut member, element, layout)?;
    Ok(block(cx, &name, vec![member], Some(writable)))
}

/// The block that holds the counter of a buffer.
pub fn counter_block(cx: &mut Context) -> Type {
    let member = spirv::Member::new(cx.vector_type(Scalar::Int, 1));
    let member = spirv::Member {
        name: Some(cx.name("counter")),
        offset: Some(0),
        ..member
    };
    block(cx, "ACSBuffer.counter", vec![member], Some(Writable::Yes))
}

/// The components of a texel of `image` as the source has them, a struct's taken together.
pub fn declared_texel(ir: &Ir, image: ResourceType) -> Result<(Scalar, u32)> {
    let Some(element) = image.element else {
        return Ok((Scalar::Float, 4));
    };
    let (mut pending, mut scalar, mut count) = (vec![element], None, 0);
    let refuse = || {
        let (name, element) = (image.name(), spell(ir, element));
        Diagnostic::error(format!(
            "a texel of a '{name}' is at most four numbers of one type, which '{element}' is not"
        ))
    };
    while let Some(ty) = pending.pop() {
        if let Some(record) = ty.get::<StructType>(ir) {
            pending.extend(record.fields.iter().map(|field| field.ty));
            continue;
        }
        let numeric = Numeric::of(ir, ty).ok_or_else(refuse)?;
        count += numeric.shape.count();
        if *scalar.get_or_insert(numeric.scalar) != numeric.scalar || count > 4 {
            return Err(refuse());
        }
    }
    Ok((scalar.ok_or_else(refuse)?, count))
}

/// The scalar that Vulkan reads and writes for texels declared as `scalar`.
pub fn sampled_scalar(scalar: Scalar) -> Scalar {
    let scalar = stored::without_bools(Numeric::scalar(scalar)).scalar;
    Scalar::of(scalar.class(), scalar.bits().max(32))
}

fn image(cx: &mut Context, resource: ResourceType, format: Option<ImageFormat>) -> Result<Type> {
    let (scalar, count) = declared_texel(cx, resource)?;

    let is_subpass = resource.kind == ResourceKind::SubpassInput;
    let has_format =
        !is_subpass && (resource.is_writable() || resource.dimension == Dimension::Linear);
    let inferred =
        (has_format && !cx.target.options.unknown_image_format).then(|| format_of(scalar, count));
    let image = spirv::ImageType {
        element: cx.vector_type(sampled_scalar(scalar), 1),
        dim: match resource.dimension {
            _ if is_subpass => Dim::SubpassData,
            Dimension::Linear => Dim::Buffer,
            Dimension::One => Dim::Dim1D,
            Dimension::Two => Dim::Dim2D,
            Dimension::Three => Dim::Dim3D,
            Dimension::Cube => Dim::Cube,
        },
        depth: Depth::Unknown,
        arrayed: resource.arrayed,
        multisampled: resource.multisampled,
        sampling: if is_subpass || resource.is_writable() {
            Sampling::Storage
        } else {
            Sampling::Sampled
        },
        format: format.or(inferred).unwrap_or(ImageFormat::Unknown),
        access: None,
    };
    Ok(cx.intern(image))
}

/// The format that holds exactly `count` of `scalar`, if Vulkan has one.
fn format_of(scalar: Scalar, count: u32) -> ImageFormat {
    use ImageFormat::*;

    let is_short = scalar.is_minimum_precision() || scalar == Scalar::Half;
    let [one, two, four] = match (scalar.class(), if is_short { 16 } else { scalar.bits() }) {
        (Class::Float, 16) => [R16f, Rg16f, Rgba16f],
        (Class::Float, 32) => [R32f, Rg32f, Rgba32f],
        (Class::Signed, 16) => [R16i, Rg16i, Rgba16i],
        (Class::Signed, 32) => [R32i, Rg32i, Rgba32i],
        (Class::Signed, _) => [R64i, Unknown, Unknown],
        (Class::Unsigned, 16) => [R16ui, Rg16ui, Rgba16ui],
        (Class::Unsigned, 32) => [R32ui, Rg32ui, Rgba32ui],
        (Class::Unsigned, _) => [R64ui, Unknown, Unknown],
        _ => [Unknown; 3],
    };
    [one, two, Unknown, four][count as usize - 1]
}

/// The format that `vk::image_format(name)` means.
pub fn named_format(name: &str) -> Result<ImageFormat> {
    let spelled = if name == "r11g11b10f" {
        "r11fg11fb10f"
    } else {
        name
    };
    let mut formats = (0..=ImageFormat::R64i.word()).filter_map(ImageFormat::from_word);
    let format = formats.find(|format| format.name().eq_ignore_ascii_case(spelled));
    format.ok_or_else(|| Diagnostic::error(format!("'{name}' is not an image format")))
}

/// Why `format` cannot hold texels declared as `scalar`, if it cannot (Vulkan, "Image Format and
/// Type Matching").
pub fn format_fault(format: ImageFormat, scalar: Scalar) -> Option<String> {
    let name = format.name().to_ascii_lowercase();
    let class = match name.strip_suffix('i') {
        Some(stem) if stem.ends_with('u') => Class::Unsigned,
        Some(_) => Class::Signed,
        None => Class::Float,
    };
    let bits = if name.starts_with("r64") { 64 } else { 32 };
    let fits = format == ImageFormat::Unknown || sampled_scalar(scalar) == Scalar::of(class, bits);
    (!fits).then(|| {
        format!(
            "the image format '{name}' cannot hold texels of '{}'",
            scalar.name()
        )
    })
}
