//! The variables that bind resources, their counters and the descriptor heaps.

use rustc_hash::FxHashMap;
use shale_hlsl::{Annotations, ArrayType, Binding, Global, Numeric, RegisterClass};
use shale_hlsl::{ResourceKind, ResourceType, innermost_element, spell};
use shale_ir::builtin::SymbolRef;
use shale_ir::{Diagnostic, InsertionPoint, Result, Type};
use shale_spirv::Argument;
use shale_spirv::decorations::{self, Decorated, decorate};
use shale_spirv::grammar::Decoration;

use super::bindings::{self, Claimant, Request};
use crate::context::Context;
use crate::emitter::GlobalVariable;
use crate::expressions::part_count;
use crate::places::{Index, Indices, Kind, Place};
use crate::refusals;
use crate::types::{self, resources};

/// A resource, or an array of them, that has one variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResourceId(usize);

pub(super) struct Resource {
    /// A sampler that is combined with a texture has none.
    pub variable: Option<GlobalVariable>,
    /// Its counter, once one is needed.
    counter: Option<GlobalVariable>,
    name: String,
    /// Its HLSL type.
    pub ty: Type,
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
    heap_views: FxHashMap<(Type, bool, bool), ResourceId>,
    /// Whether a global struct holds resources. Then DXC has every array take a binding for each
    /// element, as it does when arrays are flattened.
    has_structs: bool,
}

impl Descriptors {
    pub(super) fn get(&self, id: ResourceId) -> &Resource {
        &self.resources[id.0]
    }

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
    if is_split {
        types::check_weight(cx, ty)?;
    }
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
    let request = claim.request;
    let length = types::element_count(cx, ty);
    claim.request.count = request.count.saturating_add(length.unwrap_or(1));
    let variable = match resource.kind {
        _ if request.binding.combined && resource.is_sampler() => None,
        ResourceKind::Texture if request.binding.combined => {
            let kind = ResourceKind::SampledTexture;
            let mut bound = cx.intern(ResourceType { kind, ..resource });
            if ty.is::<ArrayType>(cx) {
                bound = cx.intern(ArrayType {
                    element: bound,
                    length,
                });
            }
            Some(variable(cx, name, bound, resource, annotations)?)
        }
        _ => Some(variable(cx, name, ty, resource, annotations)?),
    };
    if let Some(variable) = variable {
        if types::is_relaxed(cx, ty) {
            decorate(cx, variable.op, Decoration::RelaxedPrecision, &[]);
        }
        if let Some(index) = request.binding.input_attachment {
            decorate(cx, variable.op, Decoration::InputAttachmentIndex, &[index]);
        }
        if cx.target.options.reflect {
            reflect_type(cx, variable, user_type(cx, resource));
        }
        claim.variables.push((variable, request.count));
    }
    let declared = Resource {
        variable,
        counter: None,
        name: name.to_owned(),
        ty,
        request,
    };
    Ok(cx.globals.descriptors.add(declared, ty))
}

/// A variable that binds `ty`, which is `resource` or an array of them.
fn variable(
    cx: &mut Context,
    name: &str,
    ty: Type,
    resource: ResourceType,
    annotations: &Annotations,
) -> Result<GlobalVariable> {
    let (mut format, mut fault) = (None, resources::fault(cx, resource)?);
    if let Some(name) = annotations.image_format.filter(|_| resource.is_image()) {
        let named = *format.insert(resources::named_format(cx.text(name))?);
        match resources::format_fault(named, resources::declared_texel(cx, resource)?.0) {
            // DXC lets an array pass that is not used.
            Some(mismatch) if ty.is::<ArrayType>(cx) => fault = Some(mismatch),
            Some(mismatch) => return Err(Diagnostic::error(mismatch)),
            None => {}
        }
    }
    let (pointee, storage) = resources::descriptor(cx, ty, format)?;
    let variable = cx.module.variable(&mut cx.emitter, name, pointee, storage);
    refusals::unless_dropped(cx, variable, fault);
    cx.module
        .apply_inline(&mut cx.emitter, variable.op, annotations)?;
    if annotations.coherent {
        decorate(cx, variable.op, Decoration::Coherent, &[]);
    }
    Ok(variable)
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
    let count = if resource.count > 0 {
        format!(",{}", resource.count)
    } else {
        String::new()
    };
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
pub(super) fn counter(cx: &mut Context, id: ResourceId) -> GlobalVariable {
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

/// An `element` of a descriptor heap, read as the HLSL type `ty`.
pub fn heap_element(cx: &mut Context, element: &shale_hlsl::Heap, ty: Type) -> Result<Place> {
    let (index, coherent) = (Index::of(cx, cx.value(element.index)), element.coherent);
    let view = (ty, coherent, element.samplers);
    let kind = |resource| Kind::Descriptor {
        resource,
        indices: [index].into_iter().collect(),
    };
    if let Some(&known) = cx.globals.descriptors.heap_views.get(&view) {
        return Ok(Place {
            ty,
            kind: kind(known),
        });
    }
    let resource = ty
        .get::<ResourceType>(cx)
        .copied()
        .ok_or_else(|| cx.expected("a resource", ty))?;
    let (heap, name) = if element.samplers {
        (Heap::Samplers, "SamplerDescriptorHeap")
    } else {
        (Heap::Resources, "ResourceDescriptorHeap")
    };
    let array = cx.intern(ArrayType {
        element: ty,
        length: None,
    });
    let annotations = Annotations {
        coherent,
        ..Annotations::default()
    };
    let variable = variable(cx, name, array, resource, &annotations)?;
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
    descriptors.heap_views.insert(view, id);
    Ok(Place { ty, kind: kind(id) })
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
