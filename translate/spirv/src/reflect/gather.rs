//! Works out a module's interface from its IR.

use rustc_hash::{FxHashMap, FxHashSet};
use shale_ir::builtin::{FloatAttr, IntegerAttr};
use shale_ir::{Attribute, Ir, Name, Op, Result, SymbolTable, Type, View};
use shale_spirv::decorations::{self, Decorations, debug_name};
use shale_spirv::grammar::{Decoration, Dim, Enumeration, StorageClass};
use shale_spirv::ops::{
    self, AddressOf, Declare, GlobalVariable, Module, SpecConstant, SpecConstantComposite,
};
use shale_spirv::types::{
    self, ImageType, OtherType, SampledImageType, SamplerType, Sampling, StructType,
};
use shale_spirv::{Argument, Opcode};

use super::data_type::Converter;
use super::*;

/// How many types an interface may be made of, with each struct written out wherever it is used.
const SIZE_LIMIT: u64 = 1 << 22;

struct Gatherer<'a> {
    ir: &'a Ir,
    types: Converter<'a>,
    size: u64,
}

/// The interface of the verified `spirv.module` that is `root` or is directly in it.
pub fn reflect(ir: &Ir, root: Op) -> Result<Reflection> {
    let module = Module::find(ir, root)?;
    let types = Converter {
        ir,
        symbols: SymbolTable::new(ir, module.op),
        known: FxHashMap::default(),
    };
    let mut gatherer = Gatherer { ir, types, size: 0 };
    let entries: Vec<_> = ir
        .children(module.op)
        .filter_map(|op| ir.get::<ops::EntryPoint>(op))
        .collect();
    let mut users = users(ir, &gatherer.types.symbols, &entries);
    let vce = module.vce_triple.as_ref();
    let mut reflection = Reflection {
        version: vce.map_or(Version::new(1, 0), |vce| vce.version),
        capabilities: vce.map(|vce| vce.capabilities.clone()).unwrap_or_default(),
        extensions: vce
            .iter()
            .flat_map(|vce| &vce.extensions)
            .map(|&name| gatherer.types.text(Some(name)))
            .collect(),
        entry_points: gatherer.entry_points(module.op, &entries)?,
        bindings: Vec::new(),
        push_constants: Vec::new(),
        specialization_constants: ir
            .children(module.op)
            .filter_map(|op| gatherer.specialization_constant(op))
            .collect(),
    };
    for variable in ir
        .children(module.op)
        .filter_map(|op| ir.get::<GlobalVariable>(op))
    {
        let (Some(held), used_by) = (
            types::pointee(ir, variable.ty),
            users.remove(&variable.sym_name).unwrap_or_default(),
        ) else {
            continue;
        };
        if types::storage_class(ir, variable.ty) == Some(StorageClass::PushConstant) {
            reflection
                .push_constants
                .push(gatherer.push_constants(variable.op, held, used_by)?);
        } else if let Some(number) = decorations::word(ir, &variable, Decoration::Binding) {
            reflection
                .bindings
                .push(gatherer.binding(&variable, held, number, used_by)?);
        }
    }
    reflection
        .bindings
        .sort_by_key(|binding| (binding.set, binding.binding));
    reflection
        .specialization_constants
        .sort_by_key(|constant| constant.id);
    Ok(reflection)
}

/// For each global variable, the positions of the entry points that use it, directly or in a callee.
fn users(
    ir: &Ir,
    symbols: &SymbolTable,
    entries: &[View<ops::EntryPoint>],
) -> FxHashMap<Name, Vec<usize>> {
    let (mut users, mut mentions) = (
        FxHashMap::<_, Vec<_>>::default(),
        FxHashMap::<Name, FxHashSet<Name>>::default(),
    );
    let mentioned = |op| {
        ir.callee(op)
            .or_else(|| ir.get::<AddressOf>(op).map(|address| address.variable.0))
    };
    for (position, entry) in entries.iter().enumerate() {
        let (mut pending, mut seen) = (vec![entry.function.0], FxHashSet::default());
        while let Some(name) = pending.pop() {
            users.entry(name).or_default().push(position);
            let walk = || {
                symbols
                    .get(name)
                    .into_iter()
                    .flat_map(|op| ir.walk(op))
                    .filter_map(mentioned)
                    .collect()
            };
            pending.extend(
                mentions
                    .entry(name)
                    .or_insert_with(walk)
                    .iter()
                    .filter(|&&next| seen.insert(next)),
            );
        }
    }
    users
}

fn descriptor_kind(ir: &Ir, class: Option<StorageClass>, ty: Type) -> DescriptorKind {
    use DescriptorKind::*;
    let combined = ty.get::<SampledImageType>(ir).map(|sampled| sampled.image);
    let is_buffer_block = ty
        .get::<StructType>(ir)
        .is_some_and(|block| block.decorations.has(Decoration::BufferBlock));
    match (
        class,
        combined
            .unwrap_or(ty)
            .get::<ImageType>(ir)
            .map(|image| (image.dim, image.sampling == Sampling::Storage)),
    ) {
        (_, Some((Dim::SubpassData, _))) => InputAttachment,
        (_, Some((Dim::Buffer, true))) => StorageTexelBuffer,
        (_, Some((Dim::Buffer, false))) => UniformTexelBuffer,
        (_, Some(_)) if combined.is_some() => CombinedImageSampler,
        (_, Some((_, true))) => StorageImage,
        (_, Some((_, false))) => SampledImage,
        (Some(StorageClass::Uniform), _) if !is_buffer_block => UniformBuffer,
        (Some(StorageClass::Uniform | StorageClass::StorageBuffer), _) => StorageBuffer,
        _ if ty.is::<SamplerType>(ir) => Sampler,
        _ if ty
            .get::<OtherType>(ir)
            .is_some_and(|other| other.opcode == Opcode::TypeAccelerationStructureKHR) =>
        {
            AccelerationStructure
        }
        _ => Other,
    }
}

/// The type of the elements of an array of any number of dimensions, or else `ty`.
fn innermost(ir: &Ir, mut ty: Type) -> Type {
    while ty.is::<types::ArrayType>(ir) || ty.is::<types::RuntimeArrayType>(ir) {
        ty = types::element(ir, ty).unwrap_or(Type::NONE);
    }
    ty
}

impl Gatherer<'_> {
    fn data_type(&mut self, op: Op, ty: Type) -> Result<Arc<DataType>> {
        let (converted, size) = self.types.convert(ty, (None, false), 0);
        self.size = self.size.saturating_add(size);
        if self.size > SIZE_LIMIT {
            return Err(self.ir.error(
                op,
                format!("the interface is past the limit of {SIZE_LIMIT} members"),
            ));
        }
        Ok(converted)
    }

    /// The debug name of the variable `op`, or else that of its block.
    fn name(&self, op: Op, ty: Type) -> String {
        self.types.text(
            debug_name(self.ir, op)
                .filter(|&name| !self.ir.text(name).is_empty())
                .or_else(|| ty.get::<StructType>(self.ir)?.name),
        )
    }

    fn entry_points(
        &mut self,
        module: Op,
        entries: &[View<ops::EntryPoint>],
    ) -> Result<Vec<EntryPoint>> {
        let ir = self.ir;
        let mut modes = FxHashMap::<Name, Vec<_>>::default();
        for mode in ir
            .children(module)
            .filter_map(|op| ir.get::<ops::ExecutionMode>(op))
        {
            modes.entry(mode.function.0).or_default().push(mode.fields);
        }
        let overriding = ir.children(module).find_map(|op| self.built_in_size(op));
        let is_size = |mode: &&ops::ExecutionMode| {
            matches!(
                mode.mode,
                ExecutionMode::LocalSize | ExecutionMode::LocalSizeId
            )
        };
        let entry_point = |entry: &View<ops::EntryPoint>| {
            use ExecutionModel::*;
            let modes = modes.get(&entry.function.0).map_or(&[][..], Vec::as_slice);
            let stated = modes
                .iter()
                .find(is_size)
                .and_then(|mode| self.size(&mode.arguments));
            let has_workgroups = matches!(
                entry.execution_model,
                GLCompute | Kernel | TaskEXT | MeshEXT | TaskNV | MeshNV
            );
            let others = modes.iter().filter(|mode| !is_size(mode));
            Ok(EntryPoint {
                name: self.types.text(Some(entry.entry_name)),
                stage: entry.execution_model,
                workgroup_size: overriding.or(stated).filter(|_| has_workgroups),
                modes: others
                    .map(|mode| {
                        (
                            mode.mode,
                            mode.arguments
                                .iter()
                                .filter_map(|each| each.word())
                                .collect(),
                        )
                    })
                    .collect(),
                inputs: self.varyings(entry, StorageClass::Input)?,
                outputs: self.varyings(entry, StorageClass::Output)?,
            })
        };
        entries.iter().map(entry_point).collect()
    }

    fn size(&self, arguments: &[Argument]) -> Option<[Length; 3]> {
        let length = |argument: Argument| {
            argument
                .word()
                .map(|word| Length::Fixed(word.into()))
                .or_else(|| Some(self.types.length(argument.id()?)))
        };
        let &[x, y, z] = arguments else { return None };
        Some([length(x)?, length(y)?, length(z)?])
    }

    /// The value of `op`, if it is a constant that is the built-in `WorkgroupSize`.
    fn built_in_size(&self, op: Op) -> Option<[Length; 3]> {
        decorations::word(self.ir, op, Decoration::BuiltIn)
            .filter(|&word| word == BuiltIn::WorkgroupSize as u32)?;
        match self.ir.get::<SpecConstantComposite>(op) {
            Some(composite) => self.size(
                &composite
                    .constituents
                    .iter()
                    .copied()
                    .map(Argument::Id)
                    .collect::<Vec<_>>(),
            ),
            None => self.size(&self.ir.get::<Declare>(op)?.arguments),
        }
    }

    fn varyings(&mut self, entry: &ops::EntryPoint, class: StorageClass) -> Result<Vec<Varying>> {
        let (ir, mut varyings) = (self.ir, Vec::new());
        for symbol in &entry.interface {
            let variable = self
                .types
                .symbols
                .get(symbol.0)
                .and_then(|op| ir.get::<GlobalVariable>(op));
            let variable =
                variable.filter(|variable| types::storage_class(ir, variable.ty) == Some(class));
            let Some((op, held)) =
                variable.and_then(|variable| Some((variable.op, types::pointee(ir, variable.ty)?)))
            else {
                continue;
            };
            let (ty, name) = (
                self.data_type(op, held)?,
                self.types.text(debug_name(ir, op)),
            );
            let whole = self.varying(name, &Decorations::of(ir, op), ty);
            match innermost(ir, held)
                .get::<StructType>(ir)
                .filter(|block| block.decorations.has(Decoration::Block))
            {
                Some(block) => self.block_members(&whole, block, &mut varyings),
                None => varyings.push(whole),
            }
        }
        varyings.sort_by_key(|varying| {
            (
                varying.location.is_none(),
                varying.location,
                varying.component,
            )
        });
        Ok(varyings)
    }

    fn varying(&self, name: String, decorations: &Decorations, ty: Arc<DataType>) -> Varying {
        let semantic = decorations
            .get(Decoration::UserSemantic)
            .and_then(|arguments| arguments.first()?.text());
        Varying {
            name,
            location: decorations.word(Decoration::Location),
            component: decorations.word(Decoration::Component).unwrap_or(0),
            built_in: decorations
                .word(Decoration::BuiltIn)
                .and_then(BuiltIn::from_word),
            semantic: semantic.map(|text| self.types.text(Some(text))),
            ty,
        }
    }

    /// Adds each member of `block`. One without a location follows the member before it.
    fn block_members(&self, whole: &Varying, block: &StructType, varyings: &mut Vec<Varying>) {
        let mut next = whole.location;
        for (member, converted) in block.members.iter().zip(whole.ty.members()) {
            let ty = match &*whole.ty {
                DataType::Array { length, .. } => Arc::new(DataType::Array {
                    element: converted.ty.clone(),
                    length: *length,
                    stride: None,
                }),
                _ => converted.ty.clone(),
            };
            let dot = if whole.name.is_empty() || converted.name.is_empty() {
                ""
            } else {
                "."
            };
            let mut varying = self.varying(
                format!("{}{dot}{}", whole.name, converted.name),
                &member.decorations,
                ty,
            );
            varying.location = varying
                .location
                .or(next.filter(|_| varying.built_in.is_none()));
            next = varying.location.and_then(|first| {
                first.checked_add(converted.ty.location_count().try_into().ok()?)
            });
            varyings.push(varying);
        }
    }

    fn binding(
        &mut self,
        variable: &View<GlobalVariable>,
        held: Type,
        binding: u32,
        used_by: Vec<usize>,
    ) -> Result<Binding> {
        let (ir, one) = (self.ir, innermost(self.ir, held));
        let kind = descriptor_kind(ir, types::storage_class(ir, variable.ty), one);
        let members = one
            .get::<StructType>(ir)
            .map_or(&[][..], |block| &block.members);
        let says = |decoration| {
            decorations::has(ir, variable, decoration)
                || (!members.is_empty()
                    && members
                        .iter()
                        .all(|member| member.decorations.has(decoration)))
        };
        let is_storage = matches!(
            kind,
            DescriptorKind::StorageBuffer
                | DescriptorKind::StorageImage
                | DescriptorKind::StorageTexelBuffer
        );
        let (whole, mut count) = (self.data_type(variable.op, held)?, None);
        let mut ty = &whole;
        while let DataType::Array {
            element, length, ..
        } = &**ty
        {
            count = Some(match (count, *length) {
                (None, length) => length,
                (Some(Length::Fixed(outer)), Length::Fixed(inner)) => {
                    Length::Fixed(outer.saturating_mul(inner))
                }
                (Some(Length::Unbounded), _) => Length::Unbounded,
                _ => Length::Computed,
            });
            ty = element;
        }
        Ok(Binding {
            name: self.name(variable.op, one),
            set: decorations::word(ir, variable, Decoration::DescriptorSet).unwrap_or(0),
            binding,
            kind,
            count,
            ty: ty.clone(),
            is_readable: !says(Decoration::NonReadable),
            is_writable: is_storage && !says(Decoration::NonWritable),
            input_attachment_index: decorations::word(
                ir,
                variable,
                Decoration::InputAttachmentIndex,
            ),
            used_by,
        })
    }

    fn push_constants(&mut self, op: Op, held: Type, used_by: Vec<usize>) -> Result<PushConstants> {
        let ty = self.data_type(op, held)?;
        let offset = ty
            .members()
            .iter()
            .filter_map(|member| member.offset)
            .min()
            .unwrap_or(0);
        Ok(PushConstants {
            name: self.name(op, held),
            offset,
            size: ty.size().unwrap_or(0).saturating_sub(offset),
            ty,
            used_by,
        })
    }

    fn specialization_constant(&self, op: Op) -> Option<SpecializationConstant> {
        let (ir, default) = (self.ir, self.ir.get::<SpecConstant>(op)?.default_value);
        let ty = Scalar::of(ir, default.ty(ir)?)?;
        Some(SpecializationConstant {
            name: self.types.text(debug_name(ir, op)),
            id: decorations::word(ir, op, Decoration::SpecId)?,
            ty,
            default: match ty {
                Scalar::Bool => Number::Bool(default == Attribute::TRUE),
                Scalar::Signed(_) => Number::Signed(default.get::<IntegerAttr>(ir)?.signed(ir)),
                Scalar::Unsigned(_) => Number::Unsigned(default.get::<IntegerAttr>(ir)?.bits),
                Scalar::Float(_) => Number::Float(default.get::<FloatAttr>(ir)?.value(ir)),
            },
        })
    }
}
