//! The needs that the specification states only in its text, and not in the grammar.

use rustc_hash::FxHashSet;
use shale_ir::builtin::{FloatType, IntegerType};
use shale_ir::{Ir, Op, Type};
use shale_spirv::grammar::Capability::{self, *};
use shale_spirv::grammar::{
    BuiltIn, Class, Decoration, Dim, Enumeration, ExecutionModel, GroupOperation, ImageFormat,
    Kind, Scope, StorageClass, Version,
};
use shale_spirv::ops::Vce;
use shale_spirv::types::{
    self, CooperativeMatrixType, ImageType, PointerType, RuntimeArrayType, Sampling, StructType,
};
use shale_spirv::{Opcode, decorations, literals, memory};

/// For the enumerant `word` of `kind`, in a module with these `stages`.
pub(super) fn for_enumerant(
    vce: &Vce,
    stages: &[ExecutionModel],
    kind: Kind,
    word: u32,
) -> Option<Capability> {
    use ExecutionModel::{TessellationControl, TessellationEvaluation, Vertex};
    if (kind, word) == (Kind::Scope, Scope::Device as u32) {
        return vce
            .capabilities
            .contains(&VulkanMemoryModel)
            .then_some(VulkanMemoryModelDeviceScope);
    }
    // Writing a layer or a viewport before the geometry stage has a capability of its own.
    let is_early = |stage| matches!(stage, Vertex | TessellationControl | TessellationEvaluation);
    if kind != Kind::BuiltIn || !stages.iter().copied().any(is_early) {
        return None;
    }
    let is_core = vce.version >= Version::new(1, 5);
    match BuiltIn::from_word(word)? {
        BuiltIn::Layer if is_core => Some(ShaderLayer),
        BuiltIn::ViewportIndex if is_core => Some(ShaderViewportIndex),
        BuiltIn::Layer | BuiltIn::ViewportIndex => Some(ShaderViewportIndexLayerEXT),
        _ => None,
    }
}

/// For `op`, which is a `code`, because of its operands.
pub(super) fn for_instruction(ir: &Ir, op: Op, code: Opcode) -> Option<Capability> {
    use Opcode::{SDot, SDotAccSat, SUDot, SUDotAccSat, UDot, UDotAccSat};
    const ADDS: [Capability; 3] = [
        AtomicFloat16AddEXT,
        AtomicFloat32AddEXT,
        AtomicFloat64AddEXT,
    ];
    const BOUNDS: [Capability; 3] = [
        AtomicFloat16MinMaxEXT,
        AtomicFloat32MinMaxEXT,
        AtomicFloat64MinMaxEXT,
    ];
    let first = ir.type_of(*ir.operands(op).first()?);
    let width = || types::pointee(ir, first)?.scalar(ir).bit_width(ir);
    let is_formatless = || {
        let image = first.get::<ImageType>(ir);
        image.is_some_and(|image| {
            image.format == ImageFormat::Unknown && image.dim != Dim::SubpassData
        })
    };
    match code {
        Opcode::ImageRead | Opcode::ImageSparseRead => {
            is_formatless().then_some(StorageImageReadWithoutFormat)
        }
        Opcode::ImageWrite => is_formatless().then_some(StorageImageWriteWithoutFormat),
        Opcode::AtomicFAddEXT => ADDS.get(width()? as usize / 32).copied(),
        Opcode::AtomicFMinEXT | Opcode::AtomicFMaxEXT => {
            BOUNDS.get(width()? as usize / 32).copied()
        }
        SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => match literals(ir, op) {
            [] => Some(DotProductInputAll),
            _ => Some(DotProductInput4x8BitPacked),
        },
        Opcode::AccessChain if decorations::has(ir, op, Decoration::NonUniform) => {
            for_non_uniform_index(ir, first.get(ir)?)
        }
        _ if code.info().class == Class::Atomic => (width()? == 64).then_some(Int64Atomics),
        _ if code.info().class == Class::NonUniform => {
            let usual = *code.info().requirements().capabilities().first()?;
            let is_plain = *literals(ir, op).get(1)? < GroupOperation::ClusteredReduce as u32;
            (usual == GroupNonUniformArithmetic && is_plain).then_some(usual)
        }
        _ => None,
    }
}

fn is_decorated(ir: &Ir, ty: Type, decoration: Decoration) -> bool {
    ty.get::<StructType>(ir)
        .is_some_and(|structure| structure.decorations.has(decoration))
}

/// Where `block` really lies: before SPIR-V 1.3 a storage buffer is `Uniform` and a `BufferBlock`.
fn storage_of(ir: &Ir, pointer: &PointerType, block: Type) -> StorageClass {
    if is_decorated(ir, block, Decoration::BufferBlock) {
        StorageClass::StorageBuffer
    } else {
        pointer.storage
    }
}

fn for_non_uniform_index(ir: &Ir, array: &PointerType) -> Option<Capability> {
    let element = types::element(ir, array.pointee)?;
    let image = element
        .get::<ImageType>(ir)
        .map(|image| (image.dim, image.sampling));
    Some(match (image, storage_of(ir, array, element)) {
        (Some((Dim::SubpassData, _)), _) => InputAttachmentArrayNonUniformIndexing,
        (Some((Dim::Buffer, Sampling::Storage)), _) => StorageTexelBufferArrayNonUniformIndexing,
        (Some((Dim::Buffer, _)), _) => UniformTexelBufferArrayNonUniformIndexing,
        (Some((_, Sampling::Storage)), _) => StorageImageArrayNonUniformIndexing,
        _ if memory::is_handle(ir, element) => SampledImageArrayNonUniformIndexing,
        _ if element.get::<StructType>(ir)?.decorations.is_empty() => return None,
        (_, StorageClass::Uniform) => UniformBufferArrayNonUniformIndexing,
        (_, StorageClass::StorageBuffer) => StorageBufferArrayNonUniformIndexing,
        _ => return None,
    })
}

/// For what `pointer` points at: a global variable, or physical storage.
pub(super) fn for_memory(ir: &Ir, pointer: Type) -> Vec<Capability> {
    use StorageClass::{
        Input, Output, PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform,
    };
    let Some(pointer) = pointer.get::<PointerType>(ir) else {
        return Vec::new();
    };
    let is_unbounded =
        pointer.pointee.is::<RuntimeArrayType>(ir) && pointer.storage != PhysicalStorageBuffer;
    let mut needed = Vec::from_iter(is_unbounded.then_some(RuntimeDescriptorArray));
    let levels = std::iter::successors(Some(pointer.pointee), |&ty| types::element(ir, ty));
    let storage = storage_of(ir, pointer, levels.last().unwrap_or(pointer.pointee));
    let (mut pending, mut seen) = (vec![pointer.pointee], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        pending.extend(types::part_types(ir, ty).filter(|&part| seen.insert(part)));
        needed.push(match (ty.bit_width(ir), storage) {
            (Some(8), StorageBuffer | PhysicalStorageBuffer) if storage == pointer.storage => {
                StorageBuffer8BitAccess
            }
            (Some(8), Uniform | StorageBuffer) => UniformAndStorageBuffer8BitAccess,
            (Some(8), PushConstant) => StoragePushConstant8,
            (Some(16), StorageBuffer | PhysicalStorageBuffer) => StorageBuffer16BitAccess,
            (Some(16), Uniform) => UniformAndStorageBuffer16BitAccess,
            (Some(16), PushConstant) => StoragePushConstant16,
            (Some(16), Input | Output) => StorageInputOutput16,
            _ => continue,
        });
    }
    needed
}

/// For a type of number or a cooperative matrix.
pub(super) fn for_type(ir: &Ir, ty: Type) -> Option<Capability> {
    match (ty.get::<FloatType>(ir), ty.bit_width(ir)) {
        (Some(FloatType::F16), _) => Some(Float16),
        (Some(FloatType::F64), _) => Some(Float64),
        (Some(FloatType::BF16), _) => Some(BFloat16TypeKHR),
        (Some(_), Some(8)) => Some(Float8EXT),
        (None, Some(8)) => Some(Int8),
        (None, Some(16)) => Some(Int16),
        (None, Some(64)) => Some(Int64),
        _ => ty
            .is::<CooperativeMatrixType>(ir)
            .then_some(CooperativeMatrixKHR),
    }
}

/// For the type of an image.
pub(super) fn for_image(ir: &Ir, image: &ImageType) -> Vec<Capability> {
    let is_storage = image.sampling == Sampling::Storage && image.dim != Dim::SubpassData;
    let by_shape = match image.dim {
        Dim::Dim1D => Some([Sampled1D, Image1D]),
        Dim::Buffer => Some([SampledBuffer, ImageBuffer]),
        Dim::Rect => Some([SampledRect, ImageRect]),
        Dim::Cube if image.arrayed => Some([SampledCubeArray, ImageCubeArray]),
        _ => None,
    };
    let mut needed = Vec::from_iter(by_shape.map(|pair| pair[usize::from(is_storage)]));
    if image.multisampled && is_storage {
        needed.push(StorageImageMultisample);
        needed.extend(image.arrayed.then_some(ImageMSArray));
    }
    let integer = image.element.get::<IntegerType>(ir);
    needed.extend(integer.filter(|ty| ty.width == 64).map(|_| Int64ImageEXT));
    needed
}
