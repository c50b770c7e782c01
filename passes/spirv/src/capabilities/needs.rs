//! Finds what a module's instructions, types and decorations call for, by the grammar's rows and by
//! the [`rules`] that those lack.

use rustc_hash::FxHashSet;
use shale_ir::builtin::IntegerAttr;
use shale_ir::{Element, EntityMap, Ir, Op, SmallVec, Type};
use shale_spirv::decorations::{Decorated, Decorations};
use shale_spirv::grammar::{
    Capability, Class, Decoration, Enumeration, ExecutionModel, Instruction, Kind, Requirements,
    Set, StorageClass, Version, Walker,
};
use shale_spirv::ops::{
    Declare, EntryPoint, ExecutionMode, GlobalVariable, Module, SpecConstant, Vce,
};
use shale_spirv::types::{ImageType, OtherType, PointerType, StructType};
use shale_spirv::{Argument, Form, Item, Items, Opcode, literals, opcode};

use super::rules;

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
        let entries: Vec<_> = ir.children_of::<EntryPoint>(module).collect();
        let mut finder = Finder {
            stages: entries.iter().map(|entry| entry.execution_model).collect(),
            opcodes: vec![false; Instruction::ALL.len()],
            enumerants: FxHashSet::default(),
            elements: EntityMap::default(),
            pending: Vec::new(),
            needs: Self::default(),
            op: module,
            ir,
            vce,
        };
        // A stage settles which of several capabilities the rest gets.
        for op in entries.iter().map(|entry| entry.op).chain(ir.walk(module)) {
            finder.visit(op);
        }
        finder.needs
    }
}

impl Finder<'_> {
    fn need_all(&mut self, capabilities: impl IntoIterator<Item = Capability>) {
        for capability in capabilities {
            self.need_any(&[capability]);
        }
    }

    fn need_any(&mut self, choices: &[Capability]) {
        let needed = &mut self.needs.capabilities;
        if !choices.is_empty() && needed.iter().all(|(known, _)| **known != *choices) {
            needed.push((choices.into(), self.op));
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
            for enumerant in kind.enumerants_in(word) {
                self.require(enumerant.requirements(), enumerant.name());
            }
            self.need_all(rules::for_enumerant(self.vce, &self.stages, kind, word));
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
        if let Some(code) = opcode(ir, op) {
            self.opcode(code);
            if code.form() == Form::Instruction {
                self.instruction(op, code);
            }
        }
        if ir.results(op).is_empty() {
            self.declaration(op);
        }
        if let Some(dictionary) = ir.dictionary(op)
            && !self.elements[dictionary.into()]
        {
            self.decorations(&Decorations::of(ir, op));
        }
        ir.visit_elements(op, |element| {
            if !self.elements[element] {
                self.pending.push(element);
            }
        });
        while let Some(element) = self.pending.pop() {
            // The numbers in a dictionary or a slot are literals, whatever type holds them here.
            let is_literal = element.get::<IntegerAttr>(ir).is_some() && !ir.is::<SpecConstant>(op);
            if !is_literal && !std::mem::replace(&mut self.elements[element], true) {
                if let Some(ty) = element.handle(ir) {
                    self.ty(ty);
                }
                element.visit(ir, &mut |inner| self.pending.push(inner));
            }
        }
    }

    fn declaration(&mut self, op: Op) {
        let ir = self.ir;
        if let Some(entry) = ir.get::<EntryPoint>(op) {
            self.enumerant(entry.execution_model);
        } else if let Some(mode) = ir.get::<ExecutionMode>(op) {
            self.enumerant(mode.mode);
            self.arguments(Walker::new(mode.mode.info().parameters()), &mode.arguments);
        } else if let Some(module) = ir.get::<Module>(op) {
            self.enumerant(module.addressing_model);
            self.enumerant(module.memory_model);
        } else if let Some(global) = ir.get::<GlobalVariable>(op) {
            self.need_all(rules::for_memory(ir, global.ty));
        } else if let Some(declared) = ir.get::<Declare>(op) {
            self.opcode(declared.opcode);
        }
    }

    fn instruction(&mut self, op: Op, code: Opcode) {
        let ir = self.ir;
        if !literals(ir, op).is_empty() && code.info().class != Class::Composite {
            for (kind, item) in Items::new(ir, op, code) {
                if let Item::Word(word) = item {
                    self.word(kind, word);
                }
            }
        }
        self.need_all(rules::for_instruction(ir, op, code));
    }

    fn ty(&mut self, ty: Type) {
        let ir = self.ir;
        self.need_all(rules::for_type(ir, ty));
        if let Some(pointer) = ty.get::<PointerType>(ir) {
            self.enumerant(pointer.storage);
            if pointer.storage == StorageClass::PhysicalStorageBuffer {
                self.need_all(rules::for_memory(ir, ty));
            }
        } else if let Some(structure) = ty.get::<StructType>(ir) {
            for member in &structure.members {
                self.decorations(&member.decorations);
            }
            self.decorations(&structure.decorations);
        } else if let Some(image) = ty.get::<ImageType>(ir) {
            self.need_all(rules::for_image(ir, image));
            self.enumerant(image.dim);
            self.enumerant(image.format);
        } else if let Some(other) = ty.get::<OtherType>(ir) {
            self.opcode(other.opcode);
        }
    }
}
