//! Refuses what an entry point reaches but its stage does not have, at the line that uses it.
//!
//! This waits until dead code is gone, since shared headers often sample or discard behind a
//! condition that is constant in the stages that cannot.

use rustc_hash::{FxHashMap, FxHashSet};
use shale_ir::{Diagnostic, Ir, Op, Result, SymbolTable, Type, View};
use shale_spirv::grammar::{
    BuiltIn, Class, Decoration, Dim, Enumeration, ExecutionMode, ExecutionModel,
};
use shale_spirv::grammar::{Scope, StorageClass};
use shale_spirv::{Opcode, decorations, literals, opcode, ops, types};

/// A set of stages.
type Stages = u16;

const PIXEL: Stages = 1;
const HULL: Stages = 1 << 1;
const GEOMETRY: Stages = 1 << 2;
/// Compute, mesh and task shaders, which have groups.
const GROUPED: Stages = 1 << 3;
/// Those of them whose threads form quads.
const QUADS: Stages = 1 << 4;
const RAY_GENERATION: Stages = 1 << 5;
const INTERSECTION: Stages = 1 << 6;
const ANY_HIT: Stages = 1 << 7;
const CLOSEST_HIT: Stages = 1 << 8;
const MISS: Stages = 1 << 9;
const CALLABLE: Stages = 1 << 10;
const VERTEX: Stages = 1 << 11;
const DOMAIN: Stages = 1 << 12;
const MESH: Stages = 1 << 13;
const KERNEL: Stages = 1 << 14;
const TRACING: Stages = RAY_GENERATION | CLOSEST_HIT | MISS;
const ON_OBJECT: Stages = INTERSECTION | ANY_HIT | CLOSEST_HIT;

/// The stage of `model`, and what a message calls it.
fn stage(model: ExecutionModel) -> (Stages, &'static str) {
    use ExecutionModel::*;
    match model {
        Vertex => (VERTEX, "a vertex"),
        TessellationControl => (HULL, "a hull"),
        TessellationEvaluation => (DOMAIN, "a domain"),
        Geometry => (GEOMETRY, "a geometry"),
        Fragment => (PIXEL, "a pixel"),
        GLCompute => (GROUPED, "a compute"),
        Kernel => (GROUPED | KERNEL, "a kernel"),
        TaskNV | TaskEXT => (GROUPED, "an amplification"),
        MeshNV | MeshEXT => (GROUPED | MESH, "a mesh"),
        RayGenerationKHR => (RAY_GENERATION, "a ray generation"),
        IntersectionKHR => (INTERSECTION, "an intersection"),
        AnyHitKHR => (ANY_HIT, "an any-hit"),
        ClosestHitKHR => (CLOSEST_HIT, "a closest-hit"),
        MissKHR => (MISS, "a miss"),
        CallableKHR => (CALLABLE, "a callable"),
    }
}

/// What an op does, and the stages that may.
type Restriction = (&'static str, Stages);

fn of_instruction(ir: &Ir, op: Op, opcode: Opcode) -> Option<Restriction> {
    use Opcode::*;
    let scopes = literals(ir, op)
        .split_last()
        .map_or(&[][..], |(_, scopes)| scopes);
    Some(match opcode {
        ImageSampleImplicitLod
        | ImageSampleDrefImplicitLod
        | ImageSparseSampleImplicitLod
        | ImageSparseSampleDrefImplicitLod
        | ImageQueryLod => ("an implicit level of detail", PIXEL | QUADS),
        Kill | TerminateInvocation | DemoteToHelperInvocation => ("discarding", PIXEL),
        IsHelperInvocationEXT => ("asking for helper lanes", PIXEL),
        GlInterpolateAtCentroid
        | GlInterpolateAtOffset
        | GlInterpolateAtSample
        | InterpolateAtVertexAMD => ("evaluating an attribute", PIXEL),
        ImageRead
            if ir
                .type_of(*ir.operands(op).first()?)
                .get::<types::ImageType>(ir)?
                .dim
                == Dim::SubpassData =>
        {
            ("a subpass input", PIXEL)
        }
        ControlBarrier | MemoryBarrier if scopes.contains(&(Scope::Workgroup as u32)) => {
            ("a group barrier", GROUPED | HULL)
        }
        EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive => {
            ("an output stream", GEOMETRY)
        }
        TraceRayKHR | TraceNV => ("tracing a ray", TRACING),
        ExecuteCallableKHR | ExecuteCallableNV => ("calling a shader", TRACING | CALLABLE),
        ReportIntersectionKHR => ("reporting a hit", INTERSECTION),
        IgnoreIntersectionKHR | IgnoreIntersectionNV | TerminateRayKHR | TerminateRayNV => {
            ("deciding on a hit", ANY_HIT)
        }
        _ if opcode.info().class == Class::Atomic => {
            match types::storage_class(ir, ir.type_of(*ir.operands(op).first()?))? {
                StorageClass::Function | StorageClass::Private => (
                    "an atomic operation on a variable that threads do not share",
                    KERNEL,
                ),
                _ => return None,
            }
        }
        _ if opcode.info().class == Class::Derivative => ("a derivative", PIXEL | QUADS),
        _ => return None,
    })
}

fn of_variable(
    ir: &Ir,
    symbols: &SymbolTable,
    address: View<ops::AddressOf>,
) -> Option<Restriction> {
    use BuiltIn::*;
    match types::storage_class(ir, ir.type_of(address.result))? {
        StorageClass::Workgroup => return Some(("group-shared memory", GROUPED)),
        StorageClass::HitAttributeKHR => {
            return Some(("passing the attributes of a hit", ON_OBJECT));
        }
        StorageClass::ShaderRecordBufferKHR => {
            return Some(("a shader record", TRACING | ON_OBJECT | CALLABLE));
        }
        StorageClass::Input => {}
        _ => return None,
    }
    let variable = symbols.get(address.variable.0)?;
    let built_in = decorations::word(ir, variable, Decoration::BuiltIn)?;
    Some(match BuiltIn::from_word(built_in)? {
        LaunchIdKHR | LaunchSizeKHR => ("a dispatch of rays", TRACING | ON_OBJECT | CALLABLE),
        WorldRayOriginKHR | WorldRayDirectionKHR | RayTminKHR | RayTmaxKHR
        | IncomingRayFlagsKHR => ("the current ray", ON_OBJECT | MISS),
        ObjectRayOriginKHR
        | ObjectRayDirectionKHR
        | ObjectToWorldKHR
        | WorldToObjectKHR
        | InstanceId
        | InstanceCustomIndexKHR
        | RayGeometryIndexKHR => ("the object that a ray meets", ON_OBJECT),
        HitKindKHR | HitTNV => ("the current hit", ANY_HIT | CLOSEST_HIT),
        NumSubgroups | SubgroupId => ("asking for the waves of a group", GROUPED),
        PrimitiveId => (
            "the index of a primitive",
            PIXEL | HULL | DOMAIN | GEOMETRY | MESH | ON_OBJECT,
        ),
        HelperInvocation => ("asking for helper lanes", PIXEL),
        _ if decorations::has(ir, variable, Decoration::Flat) => {
            ("sharing this input with a pixel shader", !VERTEX)
        }
        _ => return None,
    })
}

/// For each function, its calls and the ops that only some stages have.
#[derive(Default)]
pub struct Restricted {
    current: Option<Op>,
    ops: FxHashMap<Op, Vec<(Op, Option<Restriction>)>>,
}

impl Restricted {
    /// Notes `op`, which comes next in a walk of the module.
    pub fn add(&mut self, ir: &Ir, symbols: &SymbolTable, op: Op) {
        let entry = match (opcode(ir, op), ir.get::<ops::AddressOf>(op)) {
            (Some(Opcode::Function), _) => {
                self.current = Some(op);
                None
            }
            (Some(Opcode::FunctionCall), _) => Some((op, None)),

            (Some(opcode), _) => {
                of_instruction(ir, op, opcode).map(|restriction| (op, Some(restriction)))
            }
            (None, Some(address)) => {
                // An address may have been hoisted from its line, so a user stands for it.
                let restriction = of_variable(ir, symbols, address);
                restriction.and_then(|restriction| {
                    Some((ir.users(ir.result(op)?).next()?, Some(restriction)))
                })
            }
            (None, None) => None,
        };
        if let Some((function, entry)) = self.current.zip(entry) {
            self.ops.entry(function).or_default().push(entry);
        }
    }

    /// Checks what each entry point of `module` reaches.
    pub fn check(&self, ir: &Ir, module: Op, symbols: &SymbolTable) -> Result<()> {
        let modes = ir
            .children(module)
            .filter_map(|op| ir.get::<ops::ExecutionMode>(op));
        let with_quads: FxHashSet<_> = modes
            .filter(|mode| {
                matches!(
                    mode.mode,
                    ExecutionMode::DerivativeGroupQuadsKHR
                        | ExecutionMode::DerivativeGroupLinearKHR
                )
            })
            .map(|mode| mode.function)
            .collect();
        for entry in ir
            .children(module)
            .filter_map(|op| ir.get::<ops::EntryPoint>(op))
        {
            let is_nv = matches!(
                entry.execution_model,
                ExecutionModel::MeshNV | ExecutionModel::TaskNV
            );
            let has_quads = with_quads.contains(&entry.function) && !is_nv;
            let (own, name) = stage(entry.execution_model);
            let own = if has_quads { own | QUADS } else { own };
            let (mut pending, mut seen) = (
                Vec::from_iter(symbols.get(entry.function.0)),
                FxHashSet::default(),
            );
            let mut attributes = None;
            while let Some(function) = pending.pop() {
                for &(op, restriction) in self.ops.get(&function).into_iter().flatten() {
                    if let Some(ty) = hit_attributes(ir, op)
                        && *attributes.get_or_insert(ty) != ty
                    {
                        return Err(ir.error(
                            op,
                            "every hit that a shader reports must have the same type of attributes",
                        ));
                    }
                    match restriction {
                        Some(restriction) if restriction.1 & own == 0 => {
                            return Err(refuse(ir, op, restriction, own, name));
                        }
                        Some(_) => {}
                        None => pending.extend(
                            ir.callee(op)
                                .and_then(|callee| symbols.get(callee))
                                .filter(|&callee| seen.insert(callee)),
                        ),
                    }
                }
            }
        }
        Ok(())
    }
}

/// The type of the hit attributes that `op` stores, if it does.
fn hit_attributes(ir: &Ir, op: Op) -> Option<Type> {
    let pointer = ir.type_of(ir.get::<ops::Store>(op)?.pointer);
    (types::storage_class(ir, pointer)? == StorageClass::HitAttributeKHR).then_some(pointer)
}

fn refuse(ir: &Ir, op: Op, (what, allowed): Restriction, own: Stages, name: &str) -> Diagnostic {
    let lacks_quads = allowed & QUADS != 0 && own & GROUPED != 0;
    let condition = if lacks_quads {
        " unless its threads form quads, which needs a multiple of 4 of them and SPV_KHR_compute_shader_derivatives, and rules out SPV_NV_mesh_shader"
    } else {
        ""
    };
    ir.error(
        op,
        format!("{what} is not possible in {name} shader{condition}"),
    )
}
