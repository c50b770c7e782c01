//! Global variables: constant buffers, resources, statics and the rest.

mod bindings;
pub mod descriptors;
pub mod handles;

use rustc_hash::FxHashMap;
use shale_hlsl::{
    Binding, Buffer, Field, Global, Number, Numeric, RegisterClass, ResourceKind, ResourceType,
};
use shale_hlsl::{Storage, StructType};
use shale_ir::builtin::SymbolRef;
use shale_ir::{Diagnostic, Name, Op, Result, Type, View};
use shale_spirv::decorations::decorate;
use shale_spirv::grammar::{Decoration, StorageClass};
use shale_spirv::ops;

use self::bindings::{Claimant, Request};
pub use self::descriptors::{Descriptors, ResourceId};
use crate::context::Context;
use crate::module::enumerant;
use crate::places::{self, Base, Index, Kind, Memory, Place};
use crate::types::layout::{Layout, Rule};
use crate::types::resources::{self, Writable};
use crate::types::{self, stored};
use crate::{expressions, functions, refusals};

/// The global variables of the module.
#[derive(Default)]
pub struct Globals {
    /// By its old symbol, where each variable is.
    places: FxHashMap<Name, Place>,
    /// The statics that an entry point must set up, each with the function that gives its value.
    startup: Vec<(Place, Option<Name>)>,

    pub descriptors: Descriptors,
}

impl Globals {
    /// The variable that had the symbol `old`.
    pub fn place(&self, old: SymbolRef) -> Result<Place> {
        self.places
            .get(&old.0)
            .cloned()
            .ok_or_else(|| Diagnostic::error("the global variable is not declared"))
    }
}

/// A `cbuffer`, a `tbuffer` or `$Globals`, while its members are gathered.
struct Block {
    name: String,
    storage: Storage,
    request: Request,
    members: Vec<View<Global>>,
}

/// Declares the buffers and the variables among `ops`. Bindings go in the order that DXC meets them:
/// `$Globals` where its first member is, and a `cbuffer` after the resources that it holds.
pub fn declare(cx: &mut Context, ops: &[Op]) -> Result<()> {
    let globals: Vec<View<Global>> = ops.iter().filter_map(|&op| cx.get(op)).collect();
    let mut members: FxHashMap<Option<SymbolRef>, Vec<View<Global>>> = FxHashMap::default();
    let mut others = FxHashMap::default();
    for global in globals {
        let is_data = global.storage == Storage::Uniform
            && !descriptors::holds_resources(cx, global.ty)
            && !is_inline(cx, &global);
        match (is_data, global.storage, global.buffer) {
            (true, ..) | (_, Storage::Uniform, Some(_)) => {
                members.entry(global.buffer).or_default().push(global)
            }
            _ => drop(others.insert(global.op, global)),
        }
    }
    let first_loose = members.get(&None).map(|loose| loose[0].op);
    for &op in ops {
        cx.location = cx.location(op);
        let outcome = if let Some(buffer) = cx.get::<Buffer>(op) {
            declare_buffer(
                cx,
                &buffer,
                members
                    .remove(&Some(SymbolRef(buffer.sym_name)))
                    .unwrap_or_default(),
            )
        } else if first_loose == Some(op) {
            declare_loose(cx, members.remove(&None).unwrap_or_default())
        } else {
            others
                .get(&op)
                .map_or(Ok(()), |global| declare_variable(cx, global))
        };
        outcome.map_err(|error| cx.locate(error, cx.location))?;
    }
    Ok(())
}

fn request(cx: &Context, claimant: Claimant, binding: Binding, class: RegisterClass) -> Request {
    Request {
        claimant,
        binding,
        class,
        count: 1,
        location: cx.location,
    }
}

fn declare_buffer(cx: &mut Context, buffer: &Buffer, members: Vec<View<Global>>) -> Result<()> {
    let class = if buffer.storage == Storage::TextureBuffer {
        RegisterClass::T
    } else {
        RegisterClass::B
    };
    let request = request(cx, Claimant::Resource, buffer.binding, class);
    let (resources, members): (Vec<_>, Vec<_>) = members
        .into_iter()
        .partition(|member| descriptors::holds_resources(cx, member.ty));
    resources
        .iter()
        .try_for_each(|resource| declare_variable(cx, resource))?;
    if members.is_empty() && !resources.is_empty() {
        return Ok(());
    }
    declare_block(
        cx,
        Block {
            name: cx.text(buffer.name).to_owned(),
            storage: buffer.storage,
            request,
            members,
        },
    )
}

fn declare_loose(cx: &mut Context, mut members: Vec<View<Global>>) -> Result<()> {
    // Those with a `register(c)` are placed first, and the rest follow the last of them.
    if members
        .iter()
        .any(|member| member.annotations.offset.is_some())
    {
        let mut placed: Vec<&mut View<Global>> = members.iter_mut().collect();
        placed.sort_by_key(|member| member.annotations.offset.unwrap_or(u32::MAX));
        let record = record_of(cx, "$Globals", placed.iter().map(|member| &**member));
        let rule = Rule::of_constant_buffers(cx.target.options.layout);
        let layout = cx.types.layouts.of_struct(&cx.emitter, record, rule)?;
        for (member, &offset) in placed.into_iter().zip(&layout.offsets) {
            member.fields.annotations.offset = Some(offset);
        }
    }
    let request = request(cx, Claimant::Globals, Binding::default(), RegisterClass::B);
    declare_block(
        cx,
        Block {
            name: "$Globals".into(),
            storage: Storage::Uniform,
            request,
            members,
        },
    )
}

/// The HLSL struct whose fields are `members`.
fn record_of<'a>(
    cx: &mut Context,
    name: &str,
    members: impl Iterator<Item = &'a View<Global>>,
) -> Type {
    let field = |member: &View<Global>| Field {
        name: member.name,
        ty: member.ty,
        base: false,
        bits: None,
        annotations: member.annotations.clone(),
        location: cx.location(member.op),
    };
    let fields = members.map(field).collect();
    let name = cx.name(name);
    cx.intern(StructType {
        name,
        serial: 0,
        fields,
    })
}

fn declare_block(cx: &mut Context, block: Block) -> Result<()> {
    let record = record_of(cx, &block.name, block.members.iter());
    let memory = block_variable(cx, &block.name, &block.name, record, block.storage)?;
    if let (Base::Global(variable), Storage::Uniform | Storage::TextureBuffer) =
        (memory.base, block.storage)
    {
        let user_type = if block.storage == Storage::Uniform {
            "cbuffer"
        } else {
            "tbuffer"
        };
        descriptors::reflect_type(cx, variable, user_type.into());
        cx.globals.descriptors.bind(block.request, variable);
    }
    for (member, index) in block.members.iter().zip(0..) {
        let layout = memory.layout.map(|layout| Layout {
            row_major: member.annotations.row_major,
            ..layout
        });
        let place = Memory {
            layout,
            ..memory.clone()
        }
        .step([Index::Constant(index)])
        .holding(member.ty);
        cx.globals.places.insert(member.sym_name, place);
    }
    Ok(())
}

/// Declares a variable whose type is a block with the members of the struct `record`.
fn block_variable(
    cx: &mut Context,
    name: &str,
    type_name: &str,
    record: Type,
    storage: Storage,
) -> Result<Memory> {
    let rules = cx.target.options.layout;
    let (rule, class, writable) = match storage {
        Storage::TextureBuffer => (
            Rule::of_texture_buffers(rules),
            cx.target.storage_buffers(),
            Some(Writable::No),
        ),
        Storage::PushConstant => (Rule::of_storage(rules), StorageClass::PushConstant, None),
        Storage::ShaderRecord => (
            Rule::of_storage(rules),
            StorageClass::ShaderRecordBufferKHR,
            None,
        ),
        _ => (
            Rule::of_constant_buffers(rules),
            StorageClass::Uniform,
            None,
        ),
    };
    let members = stored::members(cx, record, rule, false)?;
    let block = resources::block(cx, type_name, members, writable);
    let variable = cx.module.variable(&mut cx.emitter, name, block, class);
    let fault = cx.types.layouts.fault(&cx.emitter, record, rule)?;
    refusals::unless_dropped(cx, variable, fault);
    Ok(Memory::new(
        Base::Global(variable),
        Some(Layout {
            rule,
            row_major: false,
        }),
    ))
}

fn declare_variable(cx: &mut Context, global: &View<Global>) -> Result<()> {
    let outer = cx.location;
    cx.location = cx.location(global.op);
    let place = match global.storage {
        Storage::Uniform if is_inline(cx, global) => declare_inline(cx, global),
        Storage::Uniform | Storage::TextureBuffer => descriptors::declare(cx, global),
        Storage::PushConstant | Storage::ShaderRecord => declare_record(cx, global),
        Storage::SpecializationConstant => declare_specialized(cx, global),
        _ => declare_plain(cx, global),
    };
    let place = place.map_err(|error| cx.locate(error, cx.location))?;
    cx.globals.places.insert(global.sym_name, place);
    cx.location = outer;
    Ok(())
}

/// Whether `global`, which the application provides, is of a type that only inline SPIR-V can use.
fn is_inline(cx: &Context, global: &Global) -> bool {
    let inline = shale_hlsl::innermost_element(cx, global.ty).get::<shale_hlsl::SpirvType>(cx);
    global.buffer.is_none() && inline.is_some_and(|inline| inline.size == 0)
}

/// Such a variable is bound as a read-only resource, unless its storage class has no descriptors.
fn declare_inline(cx: &mut Context, global: &Global) -> Result<Place> {
    use StorageClass::{StorageBuffer, Uniform, UniformConstant};
    let place = declare_plain(cx, global)?;
    if let Kind::Memory(Memory {
        base: Base::Global(variable),
        ..
    }) = place.kind
        && matches!(
            shale_spirv::types::storage_class(cx, variable.pointer),
            Some(StorageBuffer | Uniform | UniformConstant)
        )
    {
        let request = request(cx, Claimant::Resource, global.binding, RegisterClass::T);
        cx.globals.descriptors.bind(request, variable);
    }
    Ok(place)
}

/// A push constant or a shader record: a struct, or a `ConstantBuffer` of one.
fn declare_record(cx: &mut Context, global: &Global) -> Result<Place> {
    let buffer = global
        .ty
        .get::<ResourceType>(cx)
        .filter(|buffer| buffer.kind == ResourceKind::ConstantBuffer);
    let record = buffer
        .and_then(|buffer| buffer.element)
        .unwrap_or(global.ty);

    let prefix = if global.storage == Storage::PushConstant {
        "PushConstant"
    } else {
        "ShaderRecordBufferKHR"
    };
    let (name, type_name) = (
        cx.text(global.name).to_owned(),
        format!("{prefix}.{}", shale_hlsl::spell(cx, record)),
    );
    let memory = block_variable(cx, &name, &type_name, record, global.storage)?;
    Ok(match memory.base {
        Base::Global(variable) if record != global.ty => {
            descriptors::unbound(cx, variable, global.ty)
        }
        _ => memory.holding(record),
    })
}

fn declare_specialized(cx: &mut Context, global: &Global) -> Result<Place> {
    let scalar = Numeric::of(cx, global.ty).filter(|numeric| numeric.shape.count() == 1);
    let scalar = scalar
        .ok_or_else(|| cx.expected("a scalar as a specialization constant", global.ty))?
        .scalar;
    let number = global
        .value
        .as_ref()
        .and_then(|value| value.numbers.first().copied());
    let number = number.ok_or_else(|| {
        Diagnostic::error("a specialization constant needs a constant as its default")
    })?;
    let (default, name) = (
        cx.scalar_constant(scalar, number),
        cx.text(global.name).to_owned(),
    );
    let (op, symbol) = cx
        .module
        .declare(&mut cx.emitter, &name, |builder, symbol| {
            ops::SpecConstant::build(builder, symbol, default).op
        });
    decorate(
        cx,
        op,
        Decoration::SpecId,
        &[global.binding.id.unwrap_or(0)],
    );
    Ok(Place {
        ty: global.ty,
        kind: Kind::Specialized(symbol),
    })
}

/// A variable that holds its value's own type.
fn declare_plain(cx: &mut Context, global: &Global) -> Result<Place> {
    let is_payload =
        cx.target.task_payloads.contains(&global.sym_name) && !cx.target.has_nv_mesh_shading();
    let class = match (global.annotations.storage_class, global.storage) {
        (Some(word), _) => enumerant(word, "storage class")?,
        (_, Storage::GroupShared) if is_payload => StorageClass::TaskPayloadWorkgroupEXT,
        (_, Storage::GroupShared) => StorageClass::Workgroup,
        (_, Storage::Uniform) => StorageClass::UniformConstant,
        (_, Storage::BuiltinInput) => StorageClass::Input,
        (_, Storage::BuiltinOutput) => StorageClass::Output,
        _ => StorageClass::Private,
    };
    let (ty, name) = (cx.ty(global.ty)?, cx.text(global.name).to_owned());
    let variable = match (global.storage, global.binding.id) {
        (Storage::BuiltinInput | Storage::BuiltinOutput, Some(id)) => {
            cx.shared_built_in(enumerant(id, "built-in")?, ty, class)
        }
        _ => cx.module.variable(&mut cx.emitter, &name, ty, class),
    };
    cx.module
        .apply_inline(&mut cx.emitter, variable.op, &global.annotations)?;
    if types::is_relaxed(cx, global.ty) {
        decorate(cx, variable.op, Decoration::RelaxedPrecision, &[]);
    }
    let place = Memory::new(Base::Global(variable), None).holding(global.ty);
    if class != StorageClass::Private {
        return Ok(place);
    }
    if global.initializer.is_some() || !types::is_plain_data(cx, global.ty) {
        cx.globals
            .startup
            .push((place.clone(), global.initializer.map(|function| function.0)));
    } else {
        let numbers = global
            .value
            .as_ref()
            .map_or(&[Number::Integer(0)][..], |value| &value.numbers);
        let value = expressions::constant(cx, numbers, global.ty)?;
        ops::GlobalVariable::set_initializer(cx, variable.op, Some(value));
    }
    Ok(place)
}

/// Gives the statics their first values, at the start of an entry point.
pub fn initialize(cx: &mut Context) -> Result<()> {
    for (place, initializer) in cx.globals.startup.clone() {
        match initializer
            .map(|function| functions::emit_call(cx, function, &[]))
            .transpose()?
            .flatten()
        {
            Some(value) => places::store(cx, &place, value)?,
            None => clear(cx, place)?,
        }
    }
    Ok(())
}

/// Gives a static that holds handles its first value: zero for its numbers, and new ray queries.
fn clear(cx: &mut Context, place: Place) -> Result<()> {
    if types::contains(cx, place.ty, &|part| Numeric::of(cx, part).is_some()) {
        let zero = expressions::constant(cx, &[Number::Integer(0)], place.ty)?;
        let zero = cx.constant(zero);
        places::store(cx, &place, zero)?;
    }
    functions::create_ray_queries(cx, place)
}
