//! What is particular to mesh and amplification shaders: outputs that are written in place, the
//! indices of primitives, and payloads.

use std::rc::Rc;

use shale_hlsl::{Numeric, Scalar, Stage};
use shale_ir::{Diagnostic, Op, Result, Type, Value, Values};
use shale_spirv::decorations::decorate;
use shale_spirv::grammar::{BuiltIn, Decoration, MemorySemantics, Scope, StorageClass};
use shale_spirv::{Opcode, build, types as spirv};

use super::node::{Adjustment, Leaf, Node};
use crate::context::Context;
use crate::emitter::GlobalVariable;
use crate::places::{self, Base, Index, Kind, Memory, Place};
use crate::types;
use crate::types::layout::Rule;

/// The place of what `node` holds for one vertex or primitive.
pub fn mesh_output(cx: &Context, node: &Rc<Node>, vertex: Value) -> Place {
    match &**node {
        Node::Leaf(leaf) if leaf.is_plain(cx) => {
            leaf.memory(Some(Index::of(cx, vertex))).holding(leaf.ty)
        }
        _ => Place {
            ty: node.ty(),
            kind: Kind::MeshOutput {
                node: node.clone(),
                vertex: Some(vertex),
            },
        },
    }
}

/// The error for a load from an output (Vulkan, VUID-StandaloneSpirv-MeshEXT-07107).
pub fn reading_mesh_output() -> Diagnostic {
    Diagnostic::error("a mesh shader cannot read its outputs; keep the value in a local variable")
}

/// Writes one component of a built-in output, without reading the others.
pub fn write_mesh_component(
    cx: &mut Context,
    node: &Node,
    vertex: Value,
    index: Index,
    value: Value,
    ty: Numeric,
) -> Result<()> {
    match node {
        Node::Leaf(leaf) if ty.shape.count() == 1 => {
            leaf.write_component(cx, Index::Dynamic(vertex), index, value, ty)
        }
        _ => Err(reading_mesh_output()),
    }
}

/// Writes the output of one `vertex`, or else all of them from an array `ty`.
pub fn write_mesh_output(
    cx: &mut Context,
    node: &Node,
    vertex: Option<Value>,
    ty: Type,
    value: Value,
) -> Result<()> {
    let (None, Some((_, length))) = (vertex, types::sequence(cx, ty)) else {
        return node.write(cx, vertex.map(Index::Dynamic), value);
    };
    (0..crate::expressions::part_count(length)? as u32).try_for_each(|vertex| {
        let part = cx.extract(value, vertex);
        node.write(cx, Some(Index::Constant(vertex)), part)
    })
}

/// The output that holds the vertex numbers of `count` primitives, each an `element` of `corners`.
pub(super) fn indices(cx: &mut Context, element: Type, count: u32, corners: u32) -> Result<Leaf> {
    if !Numeric::of(cx, element)
        .is_some_and(|numeric| numeric.scalar.is_integer() && numeric.shape.count() == corners)
    {
        return Err(cx.expected(
            &format!("{corners} integers for each primitive of this topology"),
            element,
        ));
    }
    if cx.target.has_nv_mesh_shading() {
        let ty = spirv::array(cx, Type::I32, count.saturating_mul(corners), None);
        let variable = cx.module.built_in(
            &mut cx.emitter,
            BuiltIn::PrimitiveIndicesNV,
            ty,
            StorageClass::Output,
        );
        let natural = Some(Numeric::scalar(Scalar::UInt));
        return Ok(Leaf {
            natural,
            span: Some(0..corners),
            adjustment: Adjustment::Flattened(corners),
            ..Leaf::new(element, variable)
        });
    }
    let built_ins = [
        BuiltIn::PrimitivePointIndicesEXT,
        BuiltIn::PrimitiveLineIndicesEXT,
        BuiltIn::PrimitiveTriangleIndicesEXT,
    ];
    let natural = Numeric {
        scalar: Scalar::UInt,
        shape: shale_hlsl::Shape::of_length(corners),
    };
    let ty = cx.numeric_type(natural);
    let ty = spirv::array(cx, ty, count, None);
    let variable = cx.module.built_in(
        &mut cx.emitter,
        built_ins[corners as usize - 1],
        ty,
        StorageClass::Output,
    );
    Ok(Leaf {
        natural: Some(natural),
        ..Leaf::new(element, variable)
    })
}

/// Declares a payload of the HLSL type `ty`, as a mesh shader reads it or an amplification shader
/// writes it. The extension of NVIDIA has a variable for each field.
pub(super) fn payload(
    cx: &mut Context,
    name: &str,
    ty: Type,
    storage: StorageClass,
) -> Result<(Place, Vec<GlobalVariable>)> {
    let whole = |variable, ty| Memory::new(Base::Global(variable), None).holding(ty);
    if !cx.target.has_nv_mesh_shading() {
        let lowered = cx.ty(ty)?;
        let variable = cx.module.variable(
            &mut cx.emitter,
            name,
            lowered,
            StorageClass::TaskPayloadWorkgroupEXT,
        );
        return Ok((whole(variable, ty), vec![variable]));
    }
    let record = types::record(cx, ty).ok_or_else(|| cx.expected("a struct as a payload", ty))?;
    let placed = cx
        .types
        .layouts
        .of_struct(&cx.emitter, ty, Rule::Relaxed430)?;
    let (mut parts, mut variables) = (Vec::new(), Vec::new());
    for (field, &offset) in record.leaders().into_iter().zip(&placed.offsets) {
        let name = format!(
            "{}.var.{}",
            if storage == StorageClass::Input {
                "in"
            } else {
                "out"
            },
            cx.text(field.name)
        );
        let lowered = super::variables::external_type(cx, field.ty)?;
        let variable = cx.module.variable(&mut cx.emitter, &name, lowered, storage);
        decorate(cx, variable.op, Decoration::PerTaskNV, &[]);
        decorate(cx, variable.op, Decoration::Offset, &[offset]);
        parts.push(whole(variable, field.ty));
        variables.push(variable);
    }
    Ok((
        Place {
            ty,
            kind: Kind::Group(parts.into()),
        },
        variables,
    ))
}

fn require_stage(cx: &Context, stage: Stage, message: &str) -> Result<()> {
    if cx.target.stages.contains(&stage) {
        Ok(())
    } else {
        Err(Diagnostic::error(message))
    }
}

fn write_built_in(cx: &mut Context, built_in: BuiltIn, value: Value) {
    let variable = cx.shared_built_in(built_in, Type::I32, StorageClass::Output);
    let address = cx.address(variable);
    build::store(cx, address, value);
}

/// `SetMeshOutputCounts`.
pub(super) fn set_output_counts(cx: &mut Context, op: Op) -> Result<()> {
    require_stage(
        cx,
        Stage::Mesh,
        "only a mesh shader can call 'SetMeshOutputCounts'",
    )?;
    match cx.values(cx.operands(op))[..] {
        [_, primitives] if cx.target.has_nv_mesh_shading() => {
            write_built_in(cx, BuiltIn::PrimitiveCountNV, primitives)
        }
        ref counts => _ = build::effect(cx, Opcode::SetMeshOutputsEXT, counts, &[]),
    }
    Ok(())
}

/// `DispatchMesh`.
pub(super) fn dispatch(cx: &mut Context, op: Op) -> Result<()> {
    require_stage(
        cx,
        Stage::Amplification,
        "only an amplification shader can call 'DispatchMesh'",
    )?;
    let &[x, y, z, source] = cx.operands(op) else {
        return Err(cx.op_error(op, "takes four operands"));
    };
    let (mut operands, source): (Values, _) = (cx.values(&[x, y, z]), places::of(cx, source));
    let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
    build::effect(
        cx,
        Opcode::ControlBarrier,
        &[],
        &[
            Scope::Workgroup as u32,
            Scope::Workgroup as u32,
            semantics.0,
        ],
    );
    let is_in_place = |memory: &Memory| {
        let is_payload = |variable: GlobalVariable| {
            spirv::storage_class(cx, variable.pointer)
                == Some(StorageClass::TaskPayloadWorkgroupEXT)
        };
        memory.indices.is_empty()
            && matches!(memory.base, Base::Global(variable) if is_payload(variable))
    };
    let target = match &source.kind {
        Kind::Memory(memory) if is_in_place(memory) => source,
        _ => copy_payload(cx, &source)?,
    };
    if let Kind::Memory(memory) = target.kind {
        operands.push(memory.pointer(cx));
        build::effect(cx, Opcode::EmitMeshTasksEXT, &operands, &[]);
        return Ok(());
    }
    let count = operands[1..].iter().fold(operands[0], |product, &factor| {
        cx.emit(Opcode::IMul, Type::I32, &[product, factor])
    });
    write_built_in(cx, BuiltIn::TaskCountNV, count);
    Ok(())
}

/// Copies `source` to where the mesh shaders will find it, and returns that place.
fn copy_payload(cx: &mut Context, source: &Place) -> Result<Place> {
    let target = match cx.stages.payloads.get(&source.ty) {
        Some(known) => known.clone(),
        None => payload(cx, "out.var.payload", source.ty, StorageClass::Output)?.0,
    };
    cx.stages.payloads.insert(source.ty, target.clone());
    let value = places::load(cx, source)?;
    places::store(cx, &target, value)?;
    Ok(target)
}
