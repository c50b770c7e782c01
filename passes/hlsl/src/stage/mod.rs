//! Entry points and their interfaces.
//!
//! An entry point of Vulkan takes and returns nothing, so each gets a [wrapper] that moves values
//! between stage variables and the source's function. [`signature`] flattens the parameters into
//! varyings, [`variables`] declares those, and [`node`] reads and writes them as the structs that the
//! source has.

mod built_ins;
mod locations;
mod mesh;
mod modes;
mod node;
mod plan;
mod rules;
mod semantics;
mod signature;
mod variables;
mod wrapper;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use shale_hlsl::{Environment, Export, Intrinsic, Stage};
use shale_ir::builtin::SymbolRef;
use shale_ir::{Diagnostic, Location, Name, Op, Result, Type};
use shale_spirv::decorations::{self, Decorated};
use shale_spirv::grammar::{Capability, Decoration, Enumeration, LinkageType, StorageClass};
use shale_spirv::{Argument, Opcode, build, ops, types};

pub use self::mesh::{mesh_output, reading_mesh_output, write_mesh_component, write_mesh_output};
pub use self::node::Node;
pub use self::semantics::built_in_name;
pub use self::wrapper::wrap;
use crate::context::Context;
use crate::emitter::GlobalVariable;

/// The entry points that have been wrapped.
#[derive(Default)]
pub struct Stages {
    entries: Vec<Entry>,
    /// By the HLSL type of an output stream, the variables that it writes.
    streams: FxHashMap<Type, Rc<Node>>,
    /// By its HLSL type, where a task shader puts a payload that is not there already.
    payloads: FxHashMap<Type, crate::places::Place>,
}

struct Entry {
    stage: Stage,
    name: Name,
    group_size: Vec<u32>,
    location: Location,
    wrapper: Name,
    /// Its own inputs and outputs.
    variables: Vec<GlobalVariable>,
    modes: Vec<modes::Mode>,
}

/// Lowers `op` if `intrinsic` is one that works on the interface of a stage.
pub fn lower_intrinsic(cx: &mut Context, op: Op, intrinsic: Intrinsic) -> Option<Result<()>> {
    Some(match intrinsic {
        Intrinsic::StreamAppend | Intrinsic::StreamRestartStrip => stream(cx, op),
        Intrinsic::SetMeshOutputCounts => mesh::set_output_counts(cx, op),
        Intrinsic::DispatchMesh => mesh::dispatch(cx, op),
        _ => return None,
    })
}

fn stream(cx: &mut Context, op: Op) -> Result<()> {
    let operands = cx.operands(op);
    let outputs = operands
        .first()
        .and_then(|&stream| cx.stages.streams.get(&cx.hlsl_type(stream)))
        .cloned();
    let outputs = outputs
        .ok_or_else(|| Diagnostic::error("this stream is not a parameter of a geometry shader"))?;
    let vertex = operands.get(1).map(|&vertex| cx.value(vertex));
    vertex
        .into_iter()
        .try_for_each(|vertex| outputs.write(cx, None, vertex))?;
    build::effect(
        cx,
        if vertex.is_some() {
            Opcode::EmitVertex
        } else {
            Opcode::EndPrimitive
        },
        &[],
        &[],
    );
    Ok(())
}

/// Marks the functions that the `hlsl.export`s among `ops` name. Vulkan links no modules, so there a
/// library has only its entry points.
pub fn export(cx: &mut Context, ops: &[Op]) -> Result<()> {
    if cx.target.options.environment != Environment::Universal15 {
        return Ok(());
    }
    let exports = ops.iter().filter_map(|&op| cx.get::<Export>(op));
    let exported: FxHashSet<Name> = exports.map(|export| export.function.0).collect();
    for function in ops
        .iter()
        .filter_map(|&op| cx.get::<shale_flow::Func>(op))
        .collect::<Vec<_>>()
    {
        if exported.contains(&function.sym_name) {
            let arguments = [
                Argument::Text(function.name),
                Argument::Word(LinkageType::Export.word()),
            ];
            let linkage = Decorated {
                decoration: Decoration::LinkageAttributes,
                arguments: arguments.into_iter().collect(),
            };
            decorations::set(cx, function.op, &linkage);
        }
    }
    if !exported.is_empty() || cx.target.stages.is_empty() {
        cx.module.require(Capability::Linkage);
    }
    Ok(())
}

/// Declares the entry points, now that all variables are known.
pub fn finish(cx: &mut Context) -> Result<()> {
    let entries = std::mem::take(&mut cx.stages.entries);
    if entries.is_empty() && cx.target.options.environment != Environment::Universal15 {
        let message = "a module for Vulkan needs an entry point; to link functions, use -fspv-target-env=universal1.5";
        return Err(cx.error(cx.module.op, message));
    }
    let owned: FxHashSet<_> = entries.iter().flat_map(|entry| &entry.variables).collect();
    let mut shared = cx.module.variables.clone();
    shared.retain(|it| !owned.contains(it) || cx.module.shared_inputs.contains(it));
    let mut names = FxHashSet::default();
    for entry in &entries {
        if !names.insert((entry.name, entry.stage)) {
            let message = format!(
                "this stage has another entry point called '{}'",
                cx.text(entry.name)
            );
            return Err(Diagnostic::error(message).at(entry.location.place(cx)));
        }
        let name = match cx.target.options.entry_point_name.clone() {
            Some(name) if entries.len() == 1 => cx.name(&name),
            _ => entry.name,
        };
        let (model, listed) = (
            modes::execution_model(cx, entry.stage),
            interface(cx, entry, &shared),
        );
        cx.emitter.go_to_end(cx.module.body);
        cx.location = entry.location;
        ops::EntryPoint::build(cx, model, SymbolRef(entry.wrapper), name, listed, false);
        modes::declare(cx, entry).map_err(|error| cx.locate(error, entry.location))?;
    }
    Ok(())
}

/// What `entry` lists: its own variables, and those that are `shared` by all stages. Legalization
/// drops the ones that it does not use.
fn interface(cx: &Context, entry: &Entry, shared: &[GlobalVariable]) -> Vec<SymbolRef> {
    let mut seen = FxHashSet::default();
    let is_listed = |variable: &&GlobalVariable| {
        let storage = types::storage_class(cx, variable.pointer);
        // Before SPIR-V 1.4 an interface has only inputs and outputs.
        let is_varying = matches!(storage, Some(StorageClass::Input | StorageClass::Output));
        (is_varying || cx.target.has_spirv(4)) && seen.insert(variable.symbol)
    };
    let listed = entry.variables.iter().chain(shared).filter(is_listed);
    listed.map(|variable| SymbolRef(variable.symbol)).collect()
}
