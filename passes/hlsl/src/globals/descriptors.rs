//! The variables that bind resources, their counters and the descriptor heaps; and how a handle is
//! got from each.

use rustc_hash::FxHashMap;
use shale_hlsl::{
    Annotations, ArrayType, Binding, Element, Global, Intrinsic, Numeric, RegisterClass,
};
use shale_hlsl::{ResourceKind, ResourceType, innermost_element, spell};
use shale_ir::builtin::{SymbolRef, UnrealizedConversionCast};
use shale_ir::{Diagnostic, InsertionPoint, Result, Type, Value, Values};
use shale_spirv::decorations::{self, Decorated, decorate};
use shale_spirv::grammar::Decoration;
use shale_spirv::{Argument, Opcode, build, types as spirv};

use super::bindings::{self, Claimant, Request};
use crate::context::Context;
use crate::emitter::GlobalVariable;
use crate::expressions::part_count;
use crate::places::{self, Index, Indices, Kind, Place};
use crate::target::uses_counter;
use crate::types::{self, resources};

/// A resource, or an array of them, that has one variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResourceId(usize);

struct Resource {
    /// A sampler that is combined with a texture has none.
    variable: Option<GlobalVariable>,
    /// Its counter, once one is needed.
    counter: Option<GlobalVariable>,
    name: String,
    /// Its HLSL type.
    ty: Type,
    request: Request,
}

/// A request for bindings, and the variables that get them, each some way past the first.
struct Claim {
    request: Request,
    variables: Vec<(GlobalVariable, u32)>,
}

/// The heaps, in the order that they get their bindings.
#[derive(Clone, Copy)]
enum Heap {
    Resources,
    Samplers,
    Counters,
}

/// All that is bound to a descriptor.
#[derive(Default)]
pub struct Descriptors {
    resources: Vec<Resource>,
    claims: Vec<Claim>,
    /// For each heap, one variable for each type that it is read as.
    heaps: [Vec<GlobalVariable>; 3],
    heap_views: FxHashMap<(Type, bool), ResourceId>,
    /// Whether a global struct holds resources. Then DXC has every array take a binding for each
    /// element, as it does when arrays are flattened.
    has_structs: bool,
}

impl Descriptors {
    /// Has `variable` bound as `request` asks.
    pub(super) fn bind(&mut self, request: Request, variable: GlobalVariable) {
        self.claims.push(Claim {
            request,
            variables: vec![(variable, 0)],
        });
    }

    fn add(&mut self, resource: Resource, ty: Type) -> Place {
        self.resources.push(resource);
        Place {
            ty,
            kind: Kind::Descriptor {
                resource: ResourceId(self.resources.len() - 1),
                indices: Indices::new(),
            },
        }
    }
}

/// Whether `ty` is a resource or holds one.
pub fn holds_resources(cx: &Context, ty: Type) -> bool {
    !ty.is::<Numeric>(cx) && types::contains(cx, ty, &|part| part.is::<ResourceType>(cx))
}

/// Declares a global that holds resources. Those in a struct get a variable each, with bindings in a row.
pub(super) fn declare(cx: &mut Context, global: &Global) -> Result<Place> {
    let first = innermost_element(cx, global.ty)
        .get::<ResourceType>(cx)
        .map(ResourceType::register_class);
    let request = super::request(
        cx,
        Claimant::Resource,
        global.binding,
        first.unwrap_or(RegisterClass::T),
    );
    let mut claim = Claim {
        request: Request {
            count: 0,
            ..request
        },
        variables: Vec::new(),
    };
    let (name, known) = (
        cx.text(global.name).to_owned(),
        cx.globals.descriptors.resources.len(),
    );
    let place = declare_parts(cx, &name, global.ty, &global.annotations, &mut claim)?;
    cx.globals.descriptors.has_structs |= first.is_none();
    cx.globals.descriptors.claims.push(claim);
    for id in (known..cx.globals.descriptors.resources.len()).map(ResourceId) {
        let element = innermost_element(cx, cx.globals.descriptors.resources[id.0].ty);
        let kind = element
            .get::<ResourceType>(cx)
            .map(|resource| resource.kind);
        if matches!(
            kind,
            Some(ResourceKind::AppendBuffer | ResourceKind::ConsumeBuffer)
        ) {
            counter(cx, id);
        }
    }
    Ok(place)
}

fn declare_parts(
    cx: &mut Context,
    name: &str,
    ty: Type,
    annotations: &Annotations,
    claim: &mut Claim,
) -> Result<Place> {
    let resource = innermost_element(cx, ty).get::<ResourceType>(cx).copied();
    let is_split = resource.is_none() || cx.target.options.flatten_resource_arrays;
    let parts = if let Some(record) = types::record(cx, ty) {
        let field = |field: &shale_hlsl::Field| {
            let name = if field.base {
                name.to_owned()
            } else {
                format!("{name}.{}", cx.text(field.name))
            };
            declare_parts(cx, &name, field.ty, &field.annotations, claim)
        };
        record.fields.iter().map(field).collect::<Result<_>>()?
    } else if let Some((element, length)) = types::sequence(cx, ty).filter(|_| is_split) {
        return declare_elements(cx, name, &mut 0, (element, length), annotations, claim)
            .map(|kind| Place { ty, kind });
    } else if let Some(resource) = resource {
        return declare_resource(cx, name, ty, resource, annotations, claim);
    } else {
        let message = format!(
            "'{name}' is data in a global struct that also holds resources, which Vulkan cannot bind"
        );
        return Err(Diagnostic::error(message));
    };
    Ok(Place {
        ty,
        kind: Kind::Group(parts),
    })
}

/// Declares each element of an array on its own. `count` numbers them through all dimensions.
fn declare_elements(
    cx: &mut Context,
    name: &str,
    count: &mut u32,
    (ty, length): (Type, u32),
    annotations: &Annotations,
    claim: &mut Claim,
) -> Result<Kind> {
    let element = |_| match types::sequence(cx, ty) {
        Some(inner) => declare_elements(cx, name, count, inner, annotations, claim)
            .map(|kind| Place { ty, kind }),
        None => {
            *count += 1;
            part_count(claim.variables.len() as u32)?;
            declare_parts(
                cx,
                &format!("{name}[{}]", *count - 1),
                ty,
                annotations,
                claim,
            )
        }
    };
    (0..part_count(length)?)
        .map(element)
        .collect::<Result<_>>()
        .map(Kind::Group)
}

fn declare_resource(
    cx: &mut Context,
    name: &str,
    ty: Type,
    resource: ResourceType,
    annotations: &Annotations,
    claim: &mut Claim,
) -> Result<Place> {
    let (request, binding) = (claim.request, claim.request.binding);
    let length = types::element_count(cx, ty);
    claim.request.count = request.count.saturating_add(length.unwrap_or(1));
    let mut declared = Resource {
        variable: None,
        counter: None,
        name: name.to_owned(),
        ty,
        request,
    };
    if binding.combined && resource.is_sampler() {
        return Ok(cx.globals.descriptors.add(declared, ty));
    }
    let format = annotations.image_format.filter(|_| resource.is_image());
    let format = format
        .map(|format| {
            resources::named_format(cx.text(format), resources::declared_texel(cx, resource)?.0)
        })
        .transpose()?;
    let mut bound = ty;
    if binding.combined && resource.kind == ResourceKind::Texture {
        let element = cx.intern(ResourceType {
            kind: ResourceKind::SampledTexture,
            ..resource
        });
        bound = if ty.is::<ArrayType>(cx) {
            cx.intern(ArrayType { element, length })
        } else {
            element
        };
    }
    let (pointee, storage) = resources::descriptor(cx, bound, format)?;
    let variable = cx.module.variable(&mut cx.emitter, name, pointee, storage);
    cx.module
        .apply_inline(&mut cx.emitter, variable.op, annotations)?;
    let marks = [
        (annotations.coherent, Decoration::Coherent),
        (types::is_relaxed(cx, ty), Decoration::RelaxedPrecision),
    ];
    marks
        .into_iter()
        .filter(|mark| mark.0)
        .for_each(|(_, decoration)| decorate(cx, variable.op, decoration, &[]));
    if let Some(index) = binding.input_attachment {
        decorate(cx, variable.op, Decoration::InputAttachmentIndex, &[index]);
    }
    if cx.target.options.reflect {
        reflect_type(cx, variable, user_type(cx, resource));
    }
    claim.variables.push((variable, request.count));
    declared.variable = Some(variable);
    Ok(cx.globals.descriptors.add(declared, ty))
}

/// The place of a `ConstantBuffer`, of the HLSL type `ty`, that takes no descriptor.
pub(super) fn unbound(cx: &mut Context, variable: GlobalVariable, ty: Type) -> Place {
    let request = super::request(cx, Claimant::Resource, Binding::default(), RegisterClass::B);
    cx.globals.descriptors.add(
        Resource {
            variable: Some(variable),
            counter: None,
            name: String::new(),
            ty,
            request,
        },
        ty,
    )
}

/// What `-fspv-reflect` calls `resource`: `texture2dms:<float4,8>`.
fn user_type(cx: &Context, resource: ResourceType) -> String {
    let count = if resource.count > 0 { format!(",{}", resource.count) } else { String::new() };
    let arguments = resource
        .element
        .map(|element| format!(":<{}{count}>", spell(cx, element)));
    resource.name().to_ascii_lowercase() + &arguments.unwrap_or_default()
}

/// Records the HLSL type of `variable`, under `-fspv-reflect`.
pub(super) fn reflect_type(cx: &mut Context, variable: GlobalVariable, user_type: String) {
    if cx.target.options.reflect {
        let text = Argument::Text(cx.name(&user_type));
        decorations::set(
            cx,
            variable.op,
            &Decorated::with(Decoration::UserTypeGOOGLE, text),
        );
    }
}

/// The counter of `id`, which is declared when it is first needed.
fn counter(cx: &mut Context, id: ResourceId) -> GlobalVariable {
    let resource = &cx.globals.descriptors.resources[id.0];
    let (buffer, request, name) = (
        resource.variable,
        resource.request,
        format!("counter.var.{}", resource.name),
    );
    let is_heap = matches!(request.claimant, Claimant::Heap(_));
    let shared = cx.globals.descriptors.heaps[Heap::Counters as usize]
        .first()
        .copied()
        .filter(|_| is_heap);
    if let Some(known) = resource.counter.or(shared) {
        return known;
    }
    let array = resource
        .ty
        .is::<ArrayType>(cx)
        .then(|| types::element_count(cx, resource.ty));
    let block = resources::counter_block(cx);
    let pointee = array.map_or(block, |length| {
        resources::array_of_descriptors(cx, block, length)
    });
    let variable = cx
        .module
        .variable(&mut cx.emitter, &name, pointee, cx.target.storage_buffers());
    if let Some(buffer) = buffer.filter(|_| cx.target.options.reflect) {
        // A decoration can only name what is declared before its target.
        cx.move_op(variable.op, InsertionPoint::Before(buffer.op));
        let id = Argument::Id(cx.intern(SymbolRef(variable.symbol)));
        decorations::set(
            cx,
            buffer.op,
            &Decorated::with(Decoration::CounterBuffer, id),
        );
    }
    let descriptors = &mut cx.globals.descriptors;
    descriptors.resources[id.0].counter = Some(variable);
    match is_heap {
        true => descriptors.heaps[Heap::Counters as usize].push(variable),
        false => descriptors.bind(
            Request {
                claimant: Claimant::Counter,
                count: 1,
                ..request
            },
            variable,
        ),
    }
    variable
}

/// The element `index` of a descriptor heap, read as the HLSL type `ty`.
pub fn heap_element(cx: &mut Context, ty: Type, index: Index, coherent: bool) -> Result<Place> {
    let kind = |resource| Kind::Descriptor {
        resource,
        indices: [index].into_iter().collect(),
    };
    if let Some(&known) = cx.globals.descriptors.heap_views.get(&(ty, coherent)) {
        return Ok(Place {
            ty,
            kind: kind(known),
        });
    }
    let resource = ty
        .get::<ResourceType>(cx)
        .copied()
        .ok_or_else(|| cx.expected("a resource", ty))?;
    let (heap, name) = if resource.is_sampler() {
        (Heap::Samplers, "SamplerDescriptorHeap")
    } else {
        (Heap::Resources, "ResourceDescriptorHeap")
    };
    let array = cx.intern(ArrayType {
        element: ty,
        length: None,
    });
    let (pointee, storage) = resources::descriptor(cx, array, None)?;
    let variable = cx.module.variable(&mut cx.emitter, name, pointee, storage);
    if coherent {
        decorate(cx, variable.op, Decoration::Coherent, &[]);
    }
    let request = super::request(
        cx,
        Claimant::Heap(None),
        Binding::default(),
        resource.register_class(),
    );
    let descriptors = &mut cx.globals.descriptors;
    let id = ResourceId(descriptors.resources.len());
    descriptors.resources.push(Resource {
        variable: Some(variable),
        counter: None,
        name: name.into(),
        ty: array,
        request,
    });
    descriptors.heaps[heap as usize].push(variable);
    descriptors.heap_views.insert((ty, coherent), id);
    Ok(Place { ty, kind: kind(id) })
}

/// What becomes of a handle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Only its contents are accessed, right here. It may keep the type that its variable gives it.
    Contents,
    /// It may be copied, so it must have the type that all such handles have.
    Any,
}

impl Use {
    /// What becomes of the old value `handle`.
    pub fn of(cx: &Context, handle: Value) -> Self {
        let is_access = |user| {
            cx.is::<Element>(user)
                || Intrinsic::of(cx, user)
                    .is_some_and(|method| !uses_counter(method) && method != Intrinsic::Select)
        };
        if cx.users(handle).all(is_access) {
            Self::Contents
        } else {
            Self::Any
        }
    }
}

/// The handle, of the HLSL type `ty`, of the element `indices` of `id`.
pub fn load(
    cx: &mut Context,
    id: ResourceId,
    indices: &Indices,
    ty: Type,
    usage: Use,
) -> Result<Value> {
    let wanted = cx.ty(ty)?;
    let Some(variable) = cx.globals.descriptors.resources[id.0].variable else {
        return Ok(cx.undefined(wanted));
    };
    if let Some((element, length)) = types::sequence(cx, ty)
        && spirv::pointee(cx, variable.pointer) != Some(wanted)
    {
        let element = |index| {
            load(
                cx,
                id,
                &indices
                    .iter()
                    .copied()
                    .chain([Index::Constant(index)])
                    .collect(),
                element,
                Use::Any,
            )
        };
        let elements = (0..part_count(length)? as u32)
            .map(element)
            .collect::<Result<Values>>()?;
        return Ok(cx.construct(wanted, &elements));
    }
    let step = position(cx, cx.globals.descriptors.resources[id.0].ty, indices);
    let reach = |cx: &mut Context, variable| {
        let address = cx.address(variable);
        build::access_chain(cx, address, step.as_slice())
    };
    let pointer = reach(cx, variable);
    let Some(&resource) = ty.get::<ResourceType>(cx) else {
        return Ok(if cx.type_of(pointer) == wanted {
            pointer
        } else {
            build::load(cx, pointer)
        });
    };
    let handle = handle_at(cx, pointer, resource);
    if usage == Use::Contents || cx.type_of(handle) == wanted {
        Ok(handle)
    } else if resource.has_counter() {
        let counter = counter(cx, id);
        let counter = reach(cx, counter);
        Ok(cx.construct(wanted, &[handle, counter]))
    } else if resource.is_buffer() {
        Err(Diagnostic::error(
            "a push constant or a shader record cannot be copied as a 'ConstantBuffer'; copy its contents",
        ))
    } else {
        // Only `vk::image_format` differs. Once the copies are gone, so is the cast.
        Ok(UnrealizedConversionCast::build(cx, &[handle], &[wanted]).outputs[0])
    }
}

/// Where the element `indices` of the array `ty` lies once its dimensions are one.
fn position(cx: &mut Context, ty: Type, indices: &[Index]) -> Option<Value> {
    let lengths: Vec<_> = types::dimensions(cx, ty).skip(1).flatten().collect();
    let (&first, inner) = indices.split_first()?;
    let position = inner
        .iter()
        .zip(lengths)
        .fold(first, |outer, (&index, length)| match (outer, index) {
            (Index::Constant(outer), Index::Constant(index)) => {
                Index::Constant(outer.wrapping_mul(length).wrapping_add(index))
            }
            _ => {
                let [outer, length, index] = [outer.value(cx), cx.uint(length), index.value(cx)];
                let start = cx.emit(Opcode::IMul, Type::I32, &[outer, length]);
                Index::Dynamic(cx.emit(Opcode::IAdd, Type::I32, &[start, index]))
            }
        });
    Some(position.value(cx))
}

/// The handle of the one `resource` whose descriptor `pointer` points to, without its counter.
fn handle_at(cx: &mut Context, pointer: Value, resource: ResourceType) -> Value {
    if resource.is_buffer() {
        return pointer;
    }
    let handle = build::load(cx, pointer);
    match cx.type_of(handle).get(cx) {
        Some(&spirv::SampledImageType { image }) if resource.kind == ResourceKind::Texture => {
            cx.emit(Opcode::Image, image, &[handle])
        }
        _ => handle,
    }
}

/// Whether `ty` is an array without a length, whose value is its address.
pub fn is_unsized(cx: &Context, ty: Type) -> bool {
    ty.get::<ArrayType>(cx).is_some_and(|array| array.length.is_none())
}

/// The address of the global array that the old value `array` was read from, to pass it as an array
/// without a length.
pub fn address_of_array(cx: &mut Context, array: Value) -> Result<Value> {
    let place = cx.defining_op::<shale_hlsl::Load>(array).map(|load| places::of(cx, load.place));
    let variable = match place.map(|place| place.kind) {
        Some(Kind::Descriptor { resource, indices }) if indices.is_empty() => cx.globals.descriptors.resources[resource.0].variable,
        _ => None,
    };
    let variable = variable.ok_or_else(|| Diagnostic::error("only a global array of resources can be passed as an array without a length"))?;
    Ok(cx.address(variable))
}

/// The handle, of the HLSL type `ty`, of an element of the array without a length at `array`.
pub fn element_of_unsized(cx: &mut Context, array: Value, index: Index, ty: Type) -> Result<Value> {
    let resource = ty
        .get::<ResourceType>(cx)
        .copied()
        .ok_or_else(|| cx.expected("a resource", ty))?;
    let index = index.value(cx);
    let pointer = build::access_chain(cx, array, &[index]);
    let (handle, wanted) = (handle_at(cx, pointer, resource), cx.ty(ty)?);
    if cx.type_of(handle) == wanted {
        return Ok(handle);
    }
    Err(Diagnostic::error(
        "an array of buffers without a length cannot be passed in a shader that uses counters",
    ))
}

/// The pointer to the block of the buffer that `handle` stands for.
pub fn buffer_pointer(cx: &mut Context, handle: Value) -> Value {
    if cx.type_of(handle).is::<spirv::PointerType>(cx) {
        handle
    } else {
        cx.extract(handle, 0)
    }
}

/// The pointer to the block that holds the counter of the buffer that `handle` stands for.
pub fn counter_pointer(cx: &mut Context, handle: Value) -> Value {
    cx.extract(handle, 1)
}

/// Gives every variable its set and its binding, now that all are declared.
pub fn assign_bindings(cx: &mut Context) -> Result<()> {
    let Descriptors {
        mut claims,
        heaps,
        has_structs,
        ..
    } = std::mem::take(&mut cx.globals.descriptors);
    let options = &cx.target.options;
    for (variables, flag) in heaps.into_iter().zip([
        options.resource_heap,
        options.sampler_heap,
        options.counter_heap,
    ]) {
        let request = super::request(
            cx,
            Claimant::Heap(flag),
            Binding::default(),
            RegisterClass::T,
        );
        if !variables.is_empty() || flag.is_some() {
            claims.push(Claim {
                request,
                variables: variables
                    .into_iter()
                    .map(|variable| (variable, 0))
                    .collect(),
            });
        }
    }
    let is_kept = options.preserve_bindings;
    let counts_elements = has_structs || options.flatten_resource_arrays;
    let request = |claim: &Claim| Request {
        count: if counts_elements {
            claim.request.count
        } else {
            1
        },
        ..claim.request
    };
    let requests: Vec<Request> = claims.iter().map(request).collect();
    for (claim, first) in claims.iter().zip(bindings::assign(cx, options, &requests)?) {
        for &(variable, offset) in &claim.variables {
            decorations::KEEP.set(cx, variable.op, is_kept.then_some(true));
            decorate(cx, variable.op, Decoration::DescriptorSet, &[first.set]);
            decorate(
                cx,
                variable.op,
                Decoration::Binding,
                &[first.binding.wrapping_add(offset)],
            );
        }
    }
    Ok(())
}
