//! What upstream MLIR 22 has no way to say.

use rustc_hash::FxHashSet;
use shale_ir::builtin::{FloatType, IntegerType, SymbolRef, VectorType};
use shale_ir::{Attribute, Element, Holder, Ir, Op, Result, Type};
use shale_spirv::decorations::DecorationAttr;
use shale_spirv::grammar::{Decoration, Dim, ImageOperands, Kind};
use shale_spirv::ops::*;
use shale_spirv::types::{
    ArrayType, ImageType, OtherType, PointerType, SampledImageType, SamplerType, StructType,
};
use shale_spirv::{Item, Items, Opcode, literals, opcode};

use crate::constants;

/// The ops that upstream has with the same syntax, without `spirv.`.
const OPS: &str = "\
    AccessChain AtomicAnd AtomicCompareExchange AtomicCompareExchangeWeak AtomicExchange \
    AtomicIAdd AtomicIDecrement AtomicIIncrement AtomicISub AtomicOr AtomicSMax AtomicSMin \
    AtomicUMax AtomicUMin AtomicXor BitCount BitFieldInsert BitFieldSExtract BitFieldUExtract \
    BitReverse Bitcast BitwiseAnd BitwiseOr BitwiseXor Branch BranchConditional CL.acos CL.acosh \
    CL.asin CL.asinh CL.atan CL.atan2 CL.atanh CL.ceil CL.cos CL.cosh CL.erf CL.exp CL.fabs \
    CL.floor CL.fma CL.fmax CL.fmin CL.log CL.mix CL.pow CL.printf CL.rint CL.round CL.rsqrt \
    CL.s_abs CL.s_max CL.s_min CL.sin CL.sinh CL.sqrt CL.tan CL.tanh CL.u_max CL.u_min \
    CompositeConstruct CompositeExtract CompositeInsert Constant ControlBarrier ConvertFToS \
    ConvertFToU ConvertPtrToU ConvertSToF ConvertUToF ConvertUToPtr CopyMemory Dot EXT.AtomicFAdd \
    EXT.EmitMeshTasks EXT.SetMeshOutputs EmitVertex EndPrimitive EntryPoint ExecutionMode FAdd \
    FConvert FDiv FMod FMul FNegate FOrdEqual FOrdGreaterThan FOrdGreaterThanEqual FOrdLessThan \
    FOrdLessThanEqual FOrdNotEqual FRem FSub FUnordEqual FUnordGreaterThan FUnordGreaterThanEqual \
    FUnordLessThan FUnordLessThanEqual FUnordNotEqual FunctionCall GL.Acos GL.Acosh GL.Asin \
    GL.Asinh GL.Atan GL.Atanh GL.Ceil GL.Cos GL.Cosh GL.Cross GL.Distance GL.Exp GL.Exp2 GL.FAbs \
    GL.FClamp GL.FMax GL.FMin GL.FMix GL.FSign GL.FindILsb GL.FindSMsb GL.FindUMsb GL.Floor GL.Fma \
    GL.Fract GL.FrexpStruct GL.InverseSqrt GL.Ldexp GL.Length GL.Log GL.Log2 GL.Normalize \
    GL.PackHalf2x16 GL.PackSnorm4x8 GL.Pow GL.Reflect GL.Round GL.RoundEven GL.SAbs GL.SClamp \
    GL.SMax GL.SMin GL.SSign GL.Sin GL.Sinh GL.Sqrt GL.Tan GL.Tanh GL.UClamp GL.UMax GL.UMin \
    GL.UnpackHalf2x16 GL.UnpackSnorm4x8 GenericCastToPtr GlobalVariable GroupBroadcast GroupFAdd \
    GroupFMax GroupFMin GroupIAdd GroupNonUniformAll GroupNonUniformAllEqual GroupNonUniformAny \
    GroupNonUniformBallot GroupNonUniformBallotBitCount GroupNonUniformBallotFindLSB \
    GroupNonUniformBallotFindMSB GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr \
    GroupNonUniformBitwiseXor GroupNonUniformBroadcast GroupNonUniformElect GroupNonUniformFAdd \
    GroupNonUniformFMax GroupNonUniformFMin GroupNonUniformFMul GroupNonUniformIAdd \
    GroupNonUniformIMul GroupNonUniformLogicalAnd GroupNonUniformLogicalOr \
    GroupNonUniformLogicalXor GroupNonUniformQuadSwap GroupNonUniformRotateKHR GroupNonUniformSMax \
    GroupNonUniformSMin GroupNonUniformShuffle GroupNonUniformShuffleDown GroupNonUniformShuffleUp \
    GroupNonUniformShuffleXor GroupNonUniformUMax GroupNonUniformUMin GroupSMax GroupSMin \
    GroupUMax GroupUMin IAdd IAddCarry IEqual IMul INTEL.ConvertBF16ToF INTEL.ConvertFToBF16 \
    INTEL.RoundFToTF32 INotEqual ISub ISubBorrow Image ImageDrefGather ImageFetch ImageQuerySize \
    ImageRead ImageSampleExplicitLod ImageSampleImplicitLod ImageSampleProjDrefImplicitLod \
    ImageWrite InBoundsPtrAccessChain IsFinite IsInf IsNan KHR.AssumeTrue \
    KHR.CooperativeMatrixLength \
    KHR.CooperativeMatrixLoad KHR.CooperativeMatrixMulAdd KHR.CooperativeMatrixStore KHR.GroupFMul \
    KHR.GroupIMul KHR.SubgroupBallot Kill Load LogicalAnd LogicalEqual LogicalNot LogicalNotEqual \
    LogicalOr MatrixTimesMatrix MatrixTimesScalar MatrixTimesVector MemoryBarrier Not Ordered \
    PtrAccessChain PtrCastToGeneric Return ReturnValue SConvert SDiv SDot SDotAccSat SGreaterThan \
    SGreaterThanEqual SLessThan SLessThanEqual SMod SMulExtended SNegate SRem SUDot SUDotAccSat \
    Select ShiftLeftLogical ShiftRightArithmetic ShiftRightLogical SpecConstant \
    SpecConstantComposite SpecConstantOperation Store Switch Transpose UConvert UDiv UDot \
    UDotAccSat UGreaterThan UGreaterThanEqual ULessThan ULessThanEqual UMod UMulExtended Undef \
    Unordered Unreachable Variable VectorExtractDynamic VectorInsertDynamic VectorShuffle \
    VectorTimesMatrix VectorTimesScalar func mlir.addressof mlir.loop mlir.merge mlir.referenceof \
    mlir.selection module";

/// The extensions that upstream has, without `SPV_`.
const EXTENSIONS: &str = "\
    KHR_16bit_storage KHR_8bit_storage KHR_device_group KHR_float_controls \
    KHR_physical_storage_buffer KHR_multiview KHR_no_integer_wrap_decoration \
    KHR_post_depth_coverage KHR_shader_atomic_counter_ops KHR_shader_ballot KHR_shader_clock \
    KHR_shader_draw_parameters KHR_storage_buffer_storage_class KHR_subgroup_vote \
    KHR_variable_pointers KHR_vulkan_memory_model KHR_expect_assume KHR_integer_dot_product \
    KHR_bit_instructions KHR_fragment_shading_rate KHR_workgroup_memory_explicit_layout \
    KHR_ray_query KHR_ray_tracing KHR_subgroup_uniform_control_flow KHR_linkonce_odr \
    KHR_fragment_shader_barycentric KHR_ray_cull_mask KHR_uniform_group_instructions \
    KHR_subgroup_rotate KHR_non_semantic_info KHR_terminate_invocation KHR_cooperative_matrix \
    KHR_bfloat16 EXT_demote_to_helper_invocation EXT_descriptor_indexing \
    EXT_fragment_fully_covered EXT_fragment_invocation_density EXT_fragment_shader_interlock \
    EXT_physical_storage_buffer EXT_shader_stencil_export EXT_shader_viewport_index_layer \
    EXT_shader_atomic_float_add EXT_shader_atomic_float_min_max EXT_shader_image_int64 \
    EXT_shader_atomic_float16_add EXT_mesh_shader EXT_replicated_composites ARM_tensors ARM_graph \
    AMD_gpu_shader_half_float_fetch AMD_shader_ballot AMD_shader_explicit_vertex_parameter \
    AMD_shader_fragment_mask AMD_shader_image_load_store_lod AMD_texture_gather_bias_lod \
    AMD_shader_early_and_late_fragment_tests GOOGLE_decorate_string GOOGLE_hlsl_functionality1 \
    GOOGLE_user_type INTEL_device_side_avc_motion_estimation INTEL_media_block_io \
    INTEL_shader_integer_functions2 INTEL_subgroups INTEL_vector_compute INTEL_float_controls2 \
    INTEL_function_pointers INTEL_inline_assembly INTEL_variable_length_array \
    INTEL_fpga_memory_attributes INTEL_unstructured_loop_controls INTEL_fpga_loop_controls \
    INTEL_arbitrary_precision_integers INTEL_arbitrary_precision_floating_point \
    INTEL_kernel_attributes INTEL_fpga_memory_accesses INTEL_fpga_cluster_attributes \
    INTEL_loop_fuse INTEL_fpga_buffer_location INTEL_arbitrary_precision_fixed_point \
    INTEL_usm_storage_classes INTEL_io_pipes ALTERA_blocking_pipes INTEL_fpga_reg \
    INTEL_long_constant_composite INTEL_optnone INTEL_debug_module INTEL_fp_fast_math_mode \
    INTEL_memory_access_aliasing INTEL_split_barrier INTEL_bfloat16_conversion \
    INTEL_cache_controls INTEL_tensor_float32_conversion NV_compute_shader_derivatives \
    NV_cooperative_matrix NV_fragment_shader_barycentric NV_geometry_shader_passthrough \
    NV_ray_tracing NV_sample_mask_override_coverage NV_shader_image_footprint \
    NV_shader_sm_builtins NV_shader_subgroup_partitioned NV_shading_rate NV_stereo_view_rendering \
    NV_viewport_array2 NV_bindless_texture NV_ray_tracing_motion_blur \
    NVX_multiview_per_view_attributes";

/// Fails at the first op, type or extension of the legalized `module` that upstream does not have.
pub fn check(ir: &Ir, module: Op) -> Result<()> {
    let (ops, mut seen): (FxHashSet<_>, _) = (OPS.split(' ').collect(), FxHashSet::default());
    for op in ir.walk(module) {
        let name = ir.op_name(op);
        let is_known = name
            .strip_prefix("spirv.")
            .is_some_and(|name| ops.contains(name));
        let missing = match is_known {
            true => missing_feature(ir, op).or_else(|| missing_type(ir, op, &mut seen)),
            false => Some(format!("`{name}`")),
        };
        if let Some(missing) = missing {
            return Err(ir.error(op, format!("upstream MLIR 22 does not have {missing}")));
        }
    }
    Ok(())
}

fn missing_feature(ir: &Ir, op: Op) -> Option<String> {
    if let Some(module) = ir.get::<Module>(op) {
        let is_known = |name: &&str| {
            EXTENSIONS
                .split(' ')
                .any(|known| name.strip_prefix("SPV_") == Some(known))
        };
        let mut names = module
            .vce_triple
            .as_ref()?
            .extensions
            .iter()
            .map(|&name| ir.text(name));
        return names
            .find(|name| !is_known(name))
            .map(|name| format!("the extension {name}"));
    }
    let is_symbol = |attribute: &Attribute| attribute.is::<SymbolRef>(ir);
    let is_dynamic = |(kind, item): (Kind, Item)| {
        kind.constant_kind().is_some() && matches!(item, Item::Value(_))
    };
    let features = [
        (
            ir.get::<Constant>(op)
                .is_some_and(|constant| !constants::is_supported(ir, constant.value)),
            "a constant like this",
        ),
        (
            ir.get::<GlobalVariable>(op)
                .is_some_and(|variable| !variable.initializer.iter().all(is_symbol)),
            "constant initializers of shared variables",
        ),
        (
            ir.get::<SpecConstantComposite>(op)
                .is_some_and(|composite| !composite.constituents.iter().all(is_symbol)),
            "plain constants in a specialization constant",
        ),
        (
            ir.get::<EntryPoint>(op)
                .is_some_and(|entry| entry.entry_name != entry.function.0),
            "entry points that share a name or a function",
        ),
        (
            ir.get::<ExecutionMode>(op)
                .is_some_and(|mode| mode.arguments.iter().any(|each| each.id().is_some())),
            "OpExecutionModeId",
        ),
        (
            ir.get::<Loop>(op)
                .is_some_and(|view| !is_simple_loop(ir, &view)),
            "loops with several continue blocks or with parameters in their control",
        ),
        (
            opcode(ir, op).is_some_and(|opcode| !has_form(ir, op, opcode)),
            "this form of the instruction",
        ),
        (has_lost_decorations(ir, op), "these decorations here"),
        (
            opcode(ir, op).is_some_and(|opcode| Items::new(ir, op, opcode).any(is_dynamic)),
            "scopes and memory semantics that are not constants",
        ),
    ];
    features
        .into_iter()
        .find_map(|(is_used, feature)| is_used.then(|| feature.to_owned()))
}

/// Whether upstream's verifier, which is stricter than SPIR-V, takes this use of an op that it has.
fn has_form(ir: &Ir, op: Op, opcode: Opcode) -> bool {
    let types = ir.types_of(&[ir.operands(op), ir.results(op)].concat());
    let image_operands = Items::new(ir, op, opcode).find(|&(kind, _)| kind == Kind::ImageOperands);
    let known = ImageOperands::BIAS
        | ImageOperands::GRAD
        | ImageOperands(u32::from(opcode != Opcode::ImageFetch) * ImageOperands::LOD.0);
    let is_pointer = |ty: &Type| ty.is::<PointerType>(ir);
    let mut access = Items::new(ir, op, opcode).skip_while(|&(kind, _)| kind != Kind::MemoryAccess);
    match (opcode, image_operands) {
        _ if access.any(|(kind, _)| kind == Kind::IdScope) => false,
        (_, Some((_, Item::Word(mask)))) => known.contains(ImageOperands(mask)),
        (Opcode::Bitcast, _) => types.iter().all(is_pointer) || !types.iter().any(is_pointer),
        (Opcode::Select, _) => types
            .iter()
            .all(|ty| is_pointer(ty) || ty.scalar(ir).bit_width(ir).is_some()),
        (Opcode::GlFindSMsb | Opcode::GlFindUMsb, _) => {
            types.iter().all(|ty| ty.scalar(ir) == Type::I32)
        }
        (Opcode::SpecConstantOp, _) => literals(ir, op).len() == 1,
        _ => true,
    }
}

/// Whether `op` or a block in it has decorations where upstream's syntax has no room for them.
fn has_lost_decorations(ir: &Ir, op: Op) -> bool {
    let has_other = |holder: Holder, allowed: &str| {
        ir.attributes(holder)
            .iter()
            .any(|&(key, _)| ir.text(key) != allowed)
    };
    let is_bare = ir.is::<SpecConstant>(op)
        || ir.is::<SpecConstantComposite>(op)
        || ir.is::<CompositeExtract>(op)
        || ir.is::<CompositeInsert>(op);
    let mut arguments = ir
        .regions(op)
        .iter()
        .flat_map(|&region| ir.blocks(region))
        .flat_map(|block| ir.arguments(block));
    (is_bare && has_other(op.into(), Decoration::SpecId.key()))
        || arguments.any(|&argument| has_other(argument.into(), DecorationAttr::KEY))
}

fn is_simple_loop(ir: &Ir, view: &Loop) -> bool {
    let Some(blocks) = view.blocks(ir) else {
        return false;
    };
    let mut sources = ir
        .incoming(blocks.header)
        .map(|edge| ir.block_of(ir.source(edge)));
    view.control
        .as_ref()
        .is_none_or(|control| control.len() == 1)
        && sources.all(|source| source == Some(blocks.entry) || source == Some(blocks.continuing))
}

fn missing_type(ir: &Ir, op: Op, seen: &mut FxHashSet<Element>) -> Option<String> {
    let mut pending = Vec::new();
    ir.visit_elements(op, |element| pending.push(element));
    while let Some(element) = pending.pop() {
        if !seen.insert(element) {
            continue;
        }
        if let Some(ty) = element.handle::<Type>(ir).filter(|&ty| !has_type(ir, ty)) {
            return Some(format!("the type {}", ty.display(ir)));
        }
        element.visit(ir, &mut |inner| pending.push(inner));
    }
    None
}

fn has_type(ir: &Ir, ty: Type) -> bool {
    !ty.is::<OtherType>(ir)
        && !ty.is::<SamplerType>(ir)
        && ty
            .get::<SampledImageType>(ir)
            .and_then(|sampled| sampled.image.get::<ImageType>(ir))
            .is_none_or(|image| image.dim != Dim::Buffer)
        && ty.get::<StructType>(ir).is_none_or(|structure| {
            let placed = structure
                .members
                .iter()
                .filter(|member| member.offset.is_some())
                .count();
            let is_bare = structure.decorations.is_empty() || !structure.members.is_empty();
            is_bare && (placed == 0 || placed == structure.members.len())
        })
        && ty
            .get::<PointerType>(ir)
            .is_none_or(|pointer| pointer.decorations.is_empty() && pointer.pointee != Type::NONE)
        && ty
            .get::<ArrayType>(ir)
            .is_none_or(|array| array.length.ty(ir) == Some(Type::I32))
        && ty
            .get::<ImageType>(ir)
            .is_none_or(|image| image.access.is_none())
        && ty
            .get::<VectorType>(ir)
            .is_none_or(|vector| matches!(vector.length, 2..=4 | 8 | 16))
        && ty
            .get::<FloatType>(ir)
            .is_none_or(|float| float.width() > 8)
        && ty
            .get::<IntegerType>(ir)
            .is_none_or(|integer| matches!(integer.width, 1 | 8 | 16 | 32 | 64))
}
