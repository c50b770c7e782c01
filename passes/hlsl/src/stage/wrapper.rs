//! The function that Vulkan calls: it reads the inputs, calls the source's function and writes the
//! outputs.

use shale_flow::{Func, Return};
use shale_hlsl::{EntryPoint, Stage};
use shale_ir::builtin::FunctionType;
use shale_ir::{InsertionPoint, Result, Type, Value, Values, View};
use shale_spirv::grammar::{MemorySemantics, Scope};
use shale_spirv::{Opcode, build};

use super::Entry;
use super::plan::{Argument, Invocation, Plan, Source};
use crate::context::Context;
use crate::places::{self, Index, Kind, Place};
use crate::{functions, globals};

/// Declares the interface of `entry` and writes its wrapper.
pub fn wrap(cx: &mut Context, entry: &View<EntryPoint>) -> Result<()> {
    let (point, location) = (cx.point, cx.location(entry.op));
    cx.location = location;
    let outcome = build_wrapper(cx, entry).map_err(|error| cx.locate(error, location));
    cx.point = point;
    outcome
}

fn build_wrapper(cx: &mut Context, entry: &EntryPoint) -> Result<()> {
    cx.module
        .require_all(&mut cx.emitter, &entry.attributes.requirements)?;
    let plan = Plan::new(cx, entry, cx.location)?;

    let name = cx.text(entry.name).to_owned();
    let (wrapper, ty) = (
        cx.module.symbol(&mut cx.emitter, &name),
        cx.intern(FunctionType {
            inputs: Default::default(),
            results: Default::default(),
        }),
    );
    let function = Func::build(cx, wrapper, entry.name, ty, None);
    let body = cx.add_block(function.body);
    cx.module.add_function(&mut cx.emitter, function.op);
    cx.enter_function(body);
    cx.point = InsertionPoint::End(body);

    globals::initialize(cx)?;
    // Interlocks must run once and outside control flow, so they take in the whole shader.
    let is_ordered = entry.stage == Stage::Pixel && cx.target.uses_ordered_views;
    if is_ordered {
        build::effect(cx, Opcode::BeginInvocationInterlockEXT, &[], &[]);
    }
    let control_point = plan
        .control_point
        .map(|port| plan.nodes[port.0].read(cx, None))
        .transpose()?;
    invoke(cx, &plan, &plan.main, control_point.map(Index::Dynamic))?;
    if let Some((invocation, control_point)) = plan.patch_constants.as_ref().zip(control_point) {
        compute_patch_constants(cx, &plan, invocation, control_point)?;
    }
    if is_ordered {
        build::effect(cx, Opcode::EndInvocationInterlockEXT, &[], &[]);
    }
    Return::build(cx, None);

    let Plan {
        variables, modes, ..
    } = plan;
    let location = cx.location;
    cx.stages.entries.push(Entry {
        stage: entry.stage,
        name: entry.name,
        group_size: entry.attributes.numthreads.clone(),
        location,
        wrapper,
        variables,
        modes,
    });
    Ok(())
}

/// Has the first thread of a patch call the patch constant function, once all control points are written.
fn compute_patch_constants(
    cx: &mut Context,
    plan: &Plan,
    invocation: &Invocation,
    control_point: Value,
) -> Result<()> {
    let scopes = [
        Scope::Workgroup as u32,
        Scope::Invocation as u32,
        MemorySemantics::RELAXED.0,
    ];
    build::effect(cx, Opcode::ControlBarrier, &[], &scopes);
    let zero = cx.uint(0);
    let is_first = cx.emit(Opcode::IEqual, Type::I1, &[control_point, zero]);
    let branch = cx.branch(is_first, None);
    cx.go_to_end(branch.then);
    invoke(cx, plan, invocation, None)?;
    cx.leave(None, branch.after);
    Ok(())
}

/// Calls a function of the source. Its outputs are those of `vertex`, if they are arrayed.
fn invoke(
    cx: &mut Context,
    plan: &Plan,
    invocation: &Invocation,
    vertex: Option<Index>,
) -> Result<()> {
    let (mut arguments, mut outputs) = (Values::new(), Vec::new());
    for (position, argument) in invocation.arguments.iter().enumerate() {
        match *argument {
            Argument::Bound(ref place) => {
                functions::bind(cx, invocation.function, position, place)?
            }
            Argument::BoundOutput(port, ty) => {
                let kind = Kind::MeshOutput {
                    node: plan.nodes[port.0].clone(),
                    vertex: None,
                };
                functions::bind(cx, invocation.function, position, &Place { ty, kind })?;
            }
            Argument::Passed {
                name,
                ty,
                is_place,
                ref source,
                output,
            } => {
                let name = format!("param.var.{}", cx.text(name));
                let name = cx.name(&name);
                let (_, pointer) = functions::local(cx, ty, Some(name))?;
                if let Some(value) = read(cx, plan, source, ty)? {
                    build::store(cx, pointer, value);
                }
                arguments.push(if is_place {
                    pointer
                } else {
                    build::load(cx, pointer)
                });
                outputs.extend(output.map(|port| (port, pointer)));
            }
        }
    }

    if let Some((value, port)) =
        functions::emit_call(cx, invocation.function, &arguments)?.zip(invocation.result)
    {
        plan.nodes[port.0].write(cx, vertex, value)?;
    }
    outputs.into_iter().try_for_each(|(port, pointer)| {
        let value = build::load(cx, pointer);
        plan.nodes[port.0].write(cx, vertex, value)
    })
}

/// What an argument of the HLSL type `ty` starts as.
fn read(cx: &mut Context, plan: &Plan, source: &Source, ty: Type) -> Result<Option<Value>> {
    Ok(Some(match *source {
        Source::Nothing => return Ok(None),
        Source::Port(port) => plan.nodes[port.0].read(cx, None)?,
        Source::Copy(ref place) => places::load(cx, place)?,
        Source::Vertices(port, count) => {
            let (vertices, ty) = (plan.nodes[port.0].read_all(cx, count)?, cx.ty(ty)?);
            cx.construct(ty, &vertices)
        }
    }))
}
