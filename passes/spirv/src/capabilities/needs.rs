//! What a module's instructions, types and decorations call for: the grammar's rows, and the rules
//! that the specification has only in its text.

use rustc_hash::FxHashSet;
use shale_ir::builtin::{FloatType, IntegerType};
use shale_ir::{Element, EntityMap, Ir, Op, SmallVec, Type};
use shale_spirv::decorations::{self, Decorated, Decorations};
use shale_spirv::grammar::Capability::{self, *};
use shale_spirv::grammar::{
    BuiltIn, Class, Decoration, Dim, Enumeration, ExecutionModel, GroupOperation, ImageFormat,
    Kind, Requirements, Scope, Set, StorageClass, Version, Walker,
};
use shale_spirv::ops::{Declare, EntryPoint, ExecutionMode, GlobalVariable, Module, Vce};
use shale_spirv::types::{
    self, ImageType, OtherType, PointerType, RuntimeArrayType, Sampling, StructType,
};
use shale_spirv::{Argument, Form, Item, Items, Opcode, literals, memory, opcode};

/// What a module needs, each with the first op that needs it.
#[derive(Default)]
pub(super) struct Needs {
    /// Any one of each list will do.
    pub capabilities: Vec<(SmallVec<[Capability; 2]>, Op)>,
    /// What needs a version of SPIR-V or else an extension, and its name.
    pub features: Vec<((&'static Requirements, &'static str), Op)>,
    pub extensions: Vec<&'static str>,
    /// Whether it has instructions of a set that the grammar lacks.
    pub has_unknown_instructions: bool,
}

struct Finder<'a> {
    ir: &'a Ir,
    vce: &'a Vce,
    needs: Needs,
    op: Op,
    stages: Vec<ExecutionModel>,
    opcodes: Vec<bool>,
    enumerants: FxHashSet<(Kind, u32)>,
    elements: EntityMap<Element, bool>,
    pending: Vec<Element>,
}

impl Needs {
    pub fn of(ir: &Ir, module: Op, vce: &Vce) -> Self {
        let entries: Vec<_> = ir
            .children(module)
            .filter_map(|op| ir.get::<EntryPoint>(op))
            .collect();
        let mut finder = Finder {
            stages: entries.iter().map(|entry| entry.execution_model).collect(),
            opcodes: vec![false; shale_spirv::grammar::Instruction::ALL.len()],
            enumerants: FxHashSet::default(),
            elements: EntityMap::default(),
            pending: Vec::new(),
            needs: Self::default(),
            op: module,
            ir,
            vce,
        };
        // A stage settles which of several capabilities the rest gets.
        entries
            .iter()
            .map(|entry| entry.op)
            .chain(ir.walk(module))
            .for_each(|op| finder.visit(op));
        finder.needs
    }
}

impl Finder<'_> {
    fn need(&mut self, capability: Capability) {
        self.need_any(&[capability]);
    }

    fn need_any(&mut self, choices: &[Capability]) {
        if !choices.is_empty()
            && !self
                .needs
                .capabilities
                .iter()
                .any(|(known, _)| **known == *choices)
        {
            self.needs.capabilities.push((choices.into(), self.op));
        }
    }

    fn require(&mut self, requirements: &'static Requirements, name: &'static str) {
        self.need_any(requirements.capabilities());
        if requirements.version() != Some(Version::new(1, 0)) {
            self.needs.features.push(((requirements, name), self.op));
        }
    }

    fn word(&mut self, kind: Kind, word: u32) {
        let kind = kind.constant_kind().unwrap_or(kind);
        if kind.is_enumeration() && self.enumerants.insert((kind, word)) {
            kind.enumerants_in(word)
                .for_each(|enumerant| self.require(enumerant.requirements(), enumerant.name()));
            match kind {
                Kind::BuiltIn => self.built_in(word),
                Kind::Scope
                    if word == Scope::Device as u32
                        && self.vce.capabilities.contains(&VulkanMemoryModel) =>
                {
                    self.need(VulkanMemoryModelDeviceScope)
                }
                _ => {}
            }
        }
    }

    fn enumerant<E: Enumeration>(&mut self, value: E) {
        self.word(E::KIND, value.word());
    }

    fn arguments(&mut self, mut walker: Walker, arguments: &[Argument]) {
        for argument in arguments {
            if let (Some(kind), Some(word)) = (walker.next(), argument.word()) {
                walker.enter(kind, word);
                self.word(kind, word);
            }
        }
    }

    /// Writing a layer or a viewport before the geometry stage has a capability of its own.
    fn built_in(&mut self, word: u32) {
        let is_early = self.stages.iter().any(|stage| {
            matches!(
                stage,
                ExecutionModel::Vertex
                    | ExecutionModel::TessellationControl
                    | ExecutionModel::TessellationEvaluation
            )
        });
        let core = match BuiltIn::from_word(word) {
            Some(BuiltIn::Layer) if is_early => ShaderLayer,
            Some(BuiltIn::ViewportIndex) if is_early => ShaderViewportIndex,
            _ => return,
        };
        self.need(if self.vce.version >= Version::new(1, 5) {
            core
        } else {
            ShaderViewportIndexLayerEXT
        });
    }

    fn decorations(&mut self, decorations: &[Decorated]) {
        for decorated in decorations {
            self.enumerant(decorated.decoration);
            self.arguments(decorated.walker(), &decorated.arguments);
            if decorated.decoration == Decoration::UserTypeGOOGLE {
                self.opcode(Opcode::DecorateString);
            }
        }
    }

    fn opcode(&mut self, code: Opcode) {
        let info = code.info();
        if std::mem::replace(&mut self.opcodes[code as usize], true) {
            return;
        }
        self.require(info.requirements(), info.name());
        self.needs.has_unknown_instructions |= code == Opcode::ExtInst;
        match info.set {
            set if set.is_non_semantic() && self.vce.version < Version::new(1, 6) => {
                self.needs.extensions.push("SPV_KHR_non_semantic_info")
            }
            Set::AmdGcn | Set::AmdBallot | Set::AmdVertexParameter | Set::AmdTrinary => {
                self.needs.extensions.push(info.set.import_name())
            }
            _ => {}
        }
    }

    fn visit(&mut self, op: Op) {
        let ir = self.ir;
        self.op = op;
        if let Some(code) =
            opcode(ir, op).or(ir.get::<Declare>(op).map(|declaration| declaration.opcode))
        {
            self.opcode(code);
            if code.form() == Form::Instruction && !ir.is::<Declare>(op) {
                self.instruction(op, code);
            }
        }
        if let Some(entry) = ir.get::<EntryPoint>(op) {
            self.enumerant(entry.execution_model);
        } else if let Some(mode) = ir.get::<ExecutionMode>(op) {
            self.enumerant(mode.mode);
            self.arguments(Walker::new(mode.mode.info().parameters()), &mode.arguments);
        } else if let Some(module) = ir.get::<Module>(op) {
            self.enumerant(module.addressing_model);
            self.enumerant(module.memory_model);
        } else if let Some(global) = ir.get::<GlobalVariable>(op) {
            self.variable(global.ty);
        }
        if ir
            .dictionary(op)
            .is_some_and(|dictionary| !self.elements[dictionary.into()])
        {
            self.decorations(&Decorations::of(ir, op));
        }
        ir.visit_elements(op, |element| {
            self.pending
                .extend((!self.elements[element]).then_some(element))
        });
        while let Some(element) = self.pending.pop() {
            if !std::mem::replace(&mut self.elements[element], true) {
                // The numbers in a dictionary or a slot are literals, whatever type holds them here.
                match element.handle(ir) {
                    Some(ty) => self.ty(ty),
                    None if element.get::<shale_ir::builtin::IntegerAttr>(ir).is_some()
                        && !ir.is::<shale_spirv::ops::SpecConstant>(op) =>
                    {
                        continue;
                    }
                    None => {}
                }
                element.visit(ir, &mut |inner| self.pending.push(inner));
            }
        }
    }

    fn instruction(&mut self, op: Op, code: Opcode) {
        let (ir, words) = (self.ir, literals(self.ir, op));
        let has_enumerants = !words.is_empty() && code.info().class != Class::Composite;
        for (kind, item) in has_enumerants
            .then(|| Items::new(ir, op, code))
            .into_iter()
            .flatten()
        {
            if let Item::Word(word) = item {
                self.word(kind, word);
            }
        }
        let Some(first) = ir.operands(op).first().map(|&operand| ir.type_of(operand)) else {
            return;
        };
        let is_formatless = || {
            first.get::<ImageType>(ir).is_some_and(|image| {
                image.format == ImageFormat::Unknown && image.dim != Dim::SubpassData
            })
        };
        let width =
            || types::pointee(ir, first).and_then(|pointee| pointee.scalar(ir).bit_width(ir));
        let by_width = |choices: [Capability; 3]| {
            choices[width().map_or(1, |width| width as usize / 32).min(2)]
        };
        match code {
            Opcode::ImageRead | Opcode::ImageSparseRead if is_formatless() => {
                self.need(StorageImageReadWithoutFormat)
            }
            Opcode::ImageWrite if is_formatless() => self.need(StorageImageWriteWithoutFormat),
            Opcode::AtomicFAddEXT => self.need(by_width([
                AtomicFloat16AddEXT,
                AtomicFloat32AddEXT,
                AtomicFloat64AddEXT,
            ])),
            Opcode::AtomicFMinEXT | Opcode::AtomicFMaxEXT => self.need(by_width([
                AtomicFloat16MinMaxEXT,
                AtomicFloat32MinMaxEXT,
                AtomicFloat64MinMaxEXT,
            ])),
            _ if code.info().class == Class::Atomic && width() == Some(64) => {
                self.need(Int64Atomics)
            }
            Opcode::SDot
            | Opcode::UDot
            | Opcode::SUDot
            | Opcode::SDotAccSat
            | Opcode::UDotAccSat
            | Opcode::SUDotAccSat => {
                self.need(if words.is_empty() {
                    DotProductInputAll
                } else {
                    DotProductInput4x8BitPacked
                });
            }
            Opcode::AccessChain if decorations::has(ir, op, Decoration::NonUniform) => {
                self.non_uniform_index(first)
            }
            _ if code.info().class == Class::NonUniform
                && code.info().requirements().capabilities().first()
                    == Some(&GroupNonUniformArithmetic)
                && words.get(1).is_some_and(|&operation| {
                    operation < GroupOperation::ClusteredReduce as u32
                }) =>
            {
                self.need(GroupNonUniformArithmetic)
            }
            _ => {}
        }
    }

    /// `pointer` is the type of what is indexed.
    fn non_uniform_index(&mut self, pointer: Type) {
        let ir = self.ir;
        let Some(element) = types::pointee(ir, pointer).and_then(|array| types::element(ir, array))
        else {
            return;
        };
        self.need(
            match (
                types::storage_class(ir, pointer),
                element.get::<ImageType>(ir),
            ) {
                (
                    _,
                    Some(ImageType {
                        dim: Dim::SubpassData,
                        ..
                    }),
                ) => InputAttachmentArrayNonUniformIndexing,
                (
                    _,
                    Some(ImageType {
                        dim: Dim::Buffer,
                        sampling: Sampling::Storage,
                        ..
                    }),
                ) => StorageTexelBufferArrayNonUniformIndexing,
                (
                    _,
                    Some(ImageType {
                        dim: Dim::Buffer, ..
                    }),
                ) => UniformTexelBufferArrayNonUniformIndexing,
                (
                    _,
                    Some(ImageType {
                        sampling: Sampling::Storage,
                        ..
                    }),
                ) => StorageImageArrayNonUniformIndexing,
                _ if memory::is_handle(ir, element) => SampledImageArrayNonUniformIndexing,
                (Some(StorageClass::Uniform), _)
                    if has_decoration(ir, element, Decoration::Block) =>
                {
                    UniformBufferArrayNonUniformIndexing
                }
                _ if has_decoration(ir, element, Decoration::Block)
                    || has_decoration(ir, element, Decoration::BufferBlock) =>
                {
                    StorageBufferArrayNonUniformIndexing
                }
                _ => return,
            },
        );
    }

    /// `pointer` is the type of a global variable, or points into physical storage.
    fn variable(&mut self, pointer: Type) {
        let ir = self.ir;
        let Some(&PointerType {
            pointee, storage, ..
        }) = pointer.get(ir)
        else {
            return;
        };
        if pointee.is::<RuntimeArrayType>(ir) && storage != StorageClass::PhysicalStorageBuffer {
            self.need(RuntimeDescriptorArray);
        }
        let block = std::iter::successors(Some(pointee), |&ty| types::element(ir, ty))
            .last()
            .unwrap_or(pointee);
        let narrow = match storage {
            StorageClass::Uniform if has_decoration(ir, block, Decoration::BufferBlock) => [
                Some(UniformAndStorageBuffer8BitAccess),
                Some(StorageBuffer16BitAccess),
            ],
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => [
                Some(StorageBuffer8BitAccess),
                Some(StorageBuffer16BitAccess),
            ],
            StorageClass::Uniform => [
                Some(UniformAndStorageBuffer8BitAccess),
                Some(UniformAndStorageBuffer16BitAccess),
            ],
            StorageClass::PushConstant => [Some(StoragePushConstant8), Some(StoragePushConstant16)],
            StorageClass::Input | StorageClass::Output => [None, Some(StorageInputOutput16)],
            _ => return,
        };
        let (mut pending, mut seen) = (
            SmallVec::<[Type; 16]>::from_slice(&[pointee]),
            FxHashSet::default(),
        );
        while let Some(ty) = pending.pop() {
            let members = ty
                .get::<StructType>(ir)
                .filter(|_| seen.insert(ty))
                .into_iter()
                .flat_map(|structure| &structure.members);
            pending.extend(
                members
                    .map(|member| member.ty)
                    .chain(types::element(ir, ty)),
            );
            let position = [Some(8), Some(16)]
                .iter()
                .position(|&width| ty.bit_width(ir) == width);
            position
                .and_then(|position| narrow[position])
                .into_iter()
                .for_each(|capability| self.need(capability));
        }
    }

    fn ty(&mut self, ty: Type) {
        let ir = self.ir;
        match (
            ty.get::<FloatType>(ir),
            ty.get::<IntegerType>(ir).map(|integer| integer.width),
        ) {
            (Some(FloatType::F16), _) => self.need(Float16),
            (Some(FloatType::F64), _) => self.need(Float64),
            (Some(FloatType::BF16), _) => self.need(BFloat16TypeKHR),
            (Some(FloatType::F8E4M3FN | FloatType::F8E5M2), _) => self.need(Float8EXT),
            (_, Some(8)) => self.need(Int8),
            (_, Some(16)) => self.need(Int16),
            (_, Some(64)) => self.need(Int64),
            _ => {}
        }
        if let Some(pointer) = ty.get::<PointerType>(ir) {
            self.enumerant(pointer.storage);
            if pointer.storage == StorageClass::PhysicalStorageBuffer {
                self.variable(ty);
            }
        } else if let Some(structure) = ty.get::<StructType>(ir) {
            structure
                .members
                .iter()
                .for_each(|member| self.decorations(&member.decorations));
            self.decorations(&structure.decorations);
        } else if let Some(image) = ty.get::<ImageType>(ir) {
            self.image(image);
        } else if let Some(other) = ty.get::<OtherType>(ir) {
            self.opcode(other.opcode);
        } else if ty.is::<types::CooperativeMatrixType>(ir) {
            self.need(CooperativeMatrixKHR);
        }
    }

    fn image(&mut self, image: &ImageType) {
        let is_storage = image.sampling == Sampling::Storage && image.dim != Dim::SubpassData;
        let rules = [
            (
                image.dim == Dim::Dim1D,
                if is_storage { Image1D } else { Sampled1D },
            ),
            (
                image.dim == Dim::Buffer,
                if is_storage {
                    ImageBuffer
                } else {
                    SampledBuffer
                },
            ),
            (
                image.dim == Dim::Rect,
                if is_storage { ImageRect } else { SampledRect },
            ),
            (
                image.dim == Dim::Cube && image.arrayed,
                if is_storage {
                    ImageCubeArray
                } else {
                    SampledCubeArray
                },
            ),
            (image.multisampled && is_storage, StorageImageMultisample),
            (
                image.multisampled && is_storage && image.arrayed,
                ImageMSArray,
            ),
            (
                image.element.bit_width(self.ir) == Some(64)
                    && image.element.is::<IntegerType>(self.ir),
                Int64ImageEXT,
            ),
        ];
        rules
            .into_iter()
            .filter(|&(applies, _)| applies)
            .for_each(|(_, capability)| self.need(capability));
        self.enumerant(image.dim);
        self.enumerant(image.format);
    }
}

fn has_decoration(ir: &Ir, ty: Type, decoration: Decoration) -> bool {
    ty.get::<StructType>(ir)
        .is_some_and(|structure| structure.decorations.has(decoration))
}
