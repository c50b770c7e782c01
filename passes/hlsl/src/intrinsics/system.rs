//! The intrinsics that deal with the pipeline around a thread: its neighbours, its inputs, its
//! barriers and its debugger.

use shale_hlsl::{Number, Numeric, ResourceType, Scalar, Stage};
use shale_ir::{Diagnostic, Result, Type, Value, Values};
use shale_spirv::decorations::decorate;
use shale_spirv::grammar::{BuiltIn, Decoration, MemorySemantics, Scope, StorageClass};
use shale_spirv::{Opcode, build, types};

use super::{Call, math, origin, rays, waves};
use crate::context::Context;
use crate::expressions;

/// Declares the first of `extensions` that the module may use, which `feature` needs.
pub fn require_either(cx: &mut Context, extensions: [&str; 2], feature: &str) -> Result<()> {
    let extension = extensions
        .into_iter()
        .find(|name| cx.target.allows(name))
        .unwrap_or(extensions[0]);
    cx.target.require_allowed(extension, feature)?;
    cx.module.require_extension(&mut cx.emitter, extension);
    Ok(())
}

/// Notes that a thread looks at its neighbours. Outside a pixel shader, they must be put in quads.
pub fn require_derivatives(cx: &mut Context) {
    cx.module.uses_derivatives = true;
}

/// `ddx` and its like. Vulkan takes the derivatives of 32-bit floats only.
pub fn derivative(cx: &mut Context, call: &Call, opcode: Opcode) -> Result<Value> {
    require_derivatives(cx);
    let result = call.result(cx)?;
    let value = cx.convert(call.values[0], result, Scalar::Float);
    let wide = result.with_scalar(Scalar::Float);
    let derivative = cx.map(opcode, wide, &[value]);
    Ok(cx.convert(derivative, wide, result.scalar))
}

/// `clip`.
pub fn clip(cx: &mut Context, call: &Call) -> Result<Values> {
    let given = cx.numeric(call.old[0])?;
    let zero = cx.number(given, Number::Integer(0));
    let negative = cx.map(
        Opcode::FOrdLessThan,
        given.with_scalar(Scalar::Bool),
        &[call.values[0], zero],
    );
    let any = math::summarize(cx, negative, given.shape, Opcode::LogicalOr, Opcode::Any);
    let branch = cx.branch(any, None);
    cx.go_to_end(branch.then);
    if !expressions::discard(cx) {
        cx.leave(None, branch.after);
    }
    cx.point = branch.after;
    Ok(Values::new())
}

/// `IsHelperLane`, which only a pixel can be.
pub fn is_helper(cx: &mut Context, call: &Call) -> Result<Value> {
    if !cx.target.stages.contains(&Stage::Pixel) {
        return Ok(cx.zero(Type::I1));
    }
    if cx.target.has_spirv(6) || !cx.target.may_use("SPV_EXT_demote_to_helper_invocation") {
        return built_in(cx, call, BuiltIn::HelperInvocation);
    }
    Ok(cx.emit(Opcode::IsHelperInvocationEXT, Type::I1, &[]))
}

/// An intrinsic that reads a built-in variable.
pub fn built_in(cx: &mut Context, call: &Call, mut built_in: BuiltIn) -> Result<Value> {
    use BuiltIn::{NumSubgroups, SubgroupId, SubgroupLocalInvocationId, SubgroupSize};
    if matches!(
        built_in,
        SubgroupSize | SubgroupLocalInvocationId | NumSubgroups | SubgroupId
    ) {
        cx.target
            .require_spirv(waves::FIRST_VERSION, &call.subject())?;
    }
    if built_in == BuiltIn::RayTmaxKHR
        && cx.target.has_nv_ray_tracing()
        && !cx.target.stages.contains(&Stage::Intersection)
    {
        built_in = BuiltIn::HitTNV;
    }
    let wanted = call.result(cx)?;
    let value = read(cx, built_in, rays::native(wanted));
    Ok(rays::from_native(cx, value, wanted))
}

/// Reads `built_in` as a `numeric`, and marks it if it can change while the shader runs.
pub fn read(cx: &mut Context, built_in: BuiltIn, numeric: Numeric) -> Value {
    let value = cx.read_built_in(built_in, numeric);
    // Vulkan, VUID-StandaloneSpirv-VulkanMemoryModel-04678.
    let changes = |stage: &Stage| match built_in {
        BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId => {
            stage.is_ray_tracing() && *stage != Stage::AnyHit
        }
        BuiltIn::RayTmaxKHR => *stage == Stage::Intersection,
        BuiltIn::HelperInvocation => cx.target.has_spirv(6),
        _ => false,
    };
    if cx.target.stages.iter().any(changes) {
        let ty = cx.numeric_type(numeric);
        let variable = cx
            .module
            .built_in(&mut cx.emitter, built_in, ty, StorageClass::Input);
        decorate(cx, variable.op, Decoration::Volatile, &[]);
    }
    value
}

/// The `EvaluateAttribute` functions and `GetAttributeAtVertex`.
pub fn interpolate(cx: &mut Context, call: &Call, opcode: Opcode) -> Result<Value> {
    if !cx.target.stages.contains(&Stage::Pixel) {
        return Err(Diagnostic::error(format!(
            "{} can only be used in a pixel shader",
            call.subject()
        )));
    }
    match call.result(cx)?.scalar {
        _ if opcode == Opcode::InterpolateAtVertexAMD => {}
        Scalar::Float16 => {
            return Err(call.refuse("only an input of 32-bit floats can be evaluated again"));
        }
        scalar if !scalar.is_float() || scalar == Scalar::Double => return Ok(call.values[0]),
        _ => {}
    }
    let mut operands = call.values.clone();
    if opcode == Opcode::GlInterpolateAtOffset {
        // The offset is in sixteenths of a pixel, and only its low four bits count.
        let bits = [operands[1], cx.uint(0), cx.uint(4)];
        let steps = cx.apply(Opcode::BitFieldSExtract, &bits);
        let steps = cx.apply_as(Opcode::ConvertSToF, Scalar::Float, &[steps]);
        let step = cx.float_like(steps, 1.0 / 16.0);
        operands[1] = cx.apply(Opcode::FMul, &[steps, step]);
    }
    call.by_rows(cx, 1, |emitter, row| {
        operands[0] = origin(emitter, row.operands[0], StorageClass::Input);
        let ty = emitter.numeric_type(row.wanted);
        emitter.emit(opcode, ty, &operands)
    })
}

/// `NonUniformResourceIndex`. `spirv-resolve-operands` moves the mark on to what the index selects.
pub fn non_uniform(cx: &mut Context, call: &Call) -> Result<Value> {
    let copy = cx.apply(Opcode::CopyObject, &call.values);
    let op = cx.definition(copy).expect("an instruction defines it");
    decorate(cx, op, Decoration::NonUniform, &[]);
    Ok(copy)
}

/// Orders accesses to memory, and may make the threads of a group wait for each other.
#[derive(Clone, Copy)]
pub struct Barrier {
    /// The bits of `MemorySemantics` for the sorts of memory.
    memory: u32,
    scope: Scope,
    waits: bool,
}

impl Barrier {
    const RESOURCES: u32 = MemorySemantics::UNIFORM_MEMORY.0 | MemorySemantics::IMAGE_MEMORY.0;
    const SHARED: u32 = MemorySemantics::WORKGROUP_MEMORY.0;

    pub const GROUP: Self = Self {
        memory: Self::SHARED,
        scope: Scope::Workgroup,
        waits: false,
    };
    pub const DEVICE: Self = Self {
        memory: Self::RESOURCES,
        scope: Scope::Device,
        waits: false,
    };
    pub const ALL: Self = Self {
        memory: Self::RESOURCES | Self::SHARED,
        ..Self::DEVICE
    };

    /// The same, `WithGroupSync`.
    pub const fn waiting(self) -> Self {
        Self {
            waits: true,
            ..self
        }
    }

    /// Emits it. It has no results.
    pub fn emit(self, cx: &mut Context) -> Values {
        let semantics = if self.memory == 0 {
            0
        } else {
            self.memory | MemorySemantics::ACQUIRE_RELEASE.0
        };
        if self.waits {
            build::effect(
                cx,
                Opcode::ControlBarrier,
                &[],
                &[Scope::Workgroup as u32, self.scope as u32, semantics],
            );
        } else if semantics != 0 {
            build::effect(
                cx,
                Opcode::MemoryBarrier,
                &[],
                &[self.scope as u32, semantics],
            );
        }
        Values::new()
    }
}

/// `Barrier`, which takes a resource or `MEMORY_TYPE_FLAG`s, then `BARRIER_SEMANTIC_FLAG`s.
pub fn barrier(cx: &mut Context, call: &Call) -> Result<Values> {
    const UAV_MEMORY: u32 = 1;
    const GROUP_SHARED_MEMORY: u32 = 2;
    const ALL_MEMORY: u32 = 15;
    const GROUP_SYNC: u32 = 1;
    const GROUP_SCOPE: u32 = 2;
    const DEVICE_SCOPE: u32 = 4;
    let is_resource = cx.hlsl_type(call.old[0]).is::<ResourceType>(cx);
    let sorts = if is_resource {
        UAV_MEMORY
    } else {
        call.constant(cx, 0, "memory type")?
    };
    let flags = call.constant(cx, 1, "semantics")?;
    if flags > GROUP_SYNC | GROUP_SCOPE | DEVICE_SCOPE {
        return Err(Diagnostic::error(
            "the semantics of a barrier must be of 'GROUP_SYNC', 'GROUP_SCOPE' and 'DEVICE_SCOPE'",
        ));
    } else if sorts > UAV_MEMORY | GROUP_SHARED_MEMORY && sorts != ALL_MEMORY {
        return Err(Diagnostic::error(
            "the memory of a barrier must be 'ALL_MEMORY', or of 'UAV_MEMORY' and 'GROUP_SHARED_MEMORY'",
        ));
    }
    let has_groups = cx
        .target
        .stages
        .iter()
        .any(|stage| stage.has_thread_groups());
    let names_group = flags & (GROUP_SYNC | GROUP_SCOPE) != 0
        || sorts != ALL_MEMORY && sorts & GROUP_SHARED_MEMORY != 0;
    if names_group && !has_groups && !cx.target.stages.is_empty() {
        return Err(Diagnostic::error(
            "this barrier is for a group of threads, which this stage does not have",
        ));
    }
    let resources = if sorts & UAV_MEMORY == 0 {
        0
    } else {
        Barrier::RESOURCES
    };
    let shared = if sorts & GROUP_SHARED_MEMORY != 0 && has_groups {
        Barrier::SHARED
    } else {
        0
    };
    let scope = if flags & DEVICE_SCOPE == 0 && has_groups {
        Scope::Workgroup
    } else {
        Scope::Device
    };
    Ok(Barrier {
        memory: resources | shared,
        scope,
        waits: flags & GROUP_SYNC != 0,
    }
    .emit(cx))
}

/// `vk::ReadClock`.
pub fn read_clock(cx: &mut Context, call: &Call) -> Result<Value> {
    let (scope, ty) = (call.constant(cx, 0, "scope")?, call.result_type(cx)?);
    if scope != Scope::Device as u32 && scope != Scope::Subgroup as u32 {
        return Err(Diagnostic::error(
            "the scope of a clock must be 'vk::DeviceScope' or 'vk::SubgroupScope'",
        ));
    }
    Ok(build::value_with(
        cx,
        Opcode::ReadClockKHR,
        ty,
        &[],
        &[scope],
    ))
}

/// `printf`, whose arguments are scalars and vectors.
pub fn print(cx: &mut Context, call: &Call) -> Result<Values> {
    let is_printable =
        |ty: Type| ty == Type::NONE || types::part_count(cx, ty) == ty.vector_length(cx);
    if let Some(position) = call
        .values
        .iter()
        .position(|&value| !is_printable(cx.type_of(value)))
    {
        return Err(cx.expected(
            "a scalar or a vector to print",
            cx.hlsl_type(call.old[position]),
        ));
    }
    build::effect(cx, Opcode::DebugPrintf, &call.values, &[]);
    Ok(Values::new())
}

/// `DebugBreak`.
pub fn debug_break(cx: &mut Context, _: &Call) -> Result<Values> {
    build::effect(cx, Opcode::DebugBreak, &[], &[]);
    Ok(Values::new())
}
