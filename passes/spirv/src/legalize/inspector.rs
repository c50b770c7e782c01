//! What Vulkan does not let a shader do with resources and pointers (section 2.16.1).

use rustc_hash::FxHashMap;
use shale_ir::builtin::UnrealizedConversionCast;
use shale_ir::{Ir, Op, Traits, Type, Value};
use shale_spirv::constants::{self, NullAttr};
use shale_spirv::grammar::Capability::{Shader, VariablePointers, VariablePointersStorageBuffer};
use shale_spirv::grammar::StorageClass::{
    Function, PhysicalStorageBuffer, Private, UniformConstant, Workgroup,
};
use shale_spirv::grammar::{AddressingModel, Class, ImageOperands, Kind};
use shale_spirv::ops::{AddressOf, CompositeConstruct, Func, Module, Select};
use shale_spirv::types::{self, OtherType, PointerType};
use shale_spirv::{Item, Items, Opcode, memory, opcode};

/// Finds what is illegal in one module.
pub(super) struct Inspector {
    /// Whether each type met so far has a resource in it.
    types: FxHashMap<Type, bool>,
    has_variable_pointers: bool,
}

impl Inspector {
    /// The inspector of `module`, unless that has real pointers and so no such rules.
    pub fn new(ir: &Ir, module: Op) -> Option<Self> {
        let addressing = ir.get::<Module>(module)?.addressing_model;
        let is_physical = matches!(
            addressing,
            AddressingModel::Physical32 | AddressingModel::Physical64
        );
        let variable = [VariablePointers, VariablePointersStorageBuffer];
        (Module::declares(ir, module, &[Shader]) && !is_physical).then(|| Self {
            types: FxHashMap::default(),
            has_variable_pointers: Module::declares(ir, module, &variable),
        })
    }

    /// Whether `ty` is an image, a sampler, an acceleration structure or a logical pointer.
    fn is_resource(&self, ir: &Ir, ty: Type) -> bool {
        match (types::storage_class(ir, ty), ty.get::<OtherType>(ir)) {
            (Some(storage), _) => storage != PhysicalStorageBuffer && !self.has_variable_pointers,
            (_, Some(other)) => other.opcode == Opcode::TypeAccelerationStructureKHR,
            _ => memory::is_handle(ir, ty),
        }
    }

    /// Whether `ty` is a resource or has one among its parts.
    pub fn has_resource(&mut self, ir: &Ir, ty: Type) -> bool {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let has = self.is_resource(ir, ty)
            || types::part_types(ir, ty).any(|part| self.has_resource(ir, part));
        self.types.insert(ty, has);
        has
    }

    fn any_has_resource(&mut self, ir: &Ir, values: &[Value]) -> bool {
        values
            .iter()
            .any(|&value| self.has_resource(ir, ir.type_of(value)))
    }

    /// Whether `value` is a composite with a resource in it, or points to a variable that holds one.
    fn is_illegal(&mut self, ir: &Ir, value: Value) -> bool {
        let ty = ir.type_of(value);
        match ty.get::<PointerType>(ir) {
            Some(pointer) => {
                matches!(pointer.storage, Function | Private)
                    && self.has_resource(ir, pointer.pointee)
            }
            None => !self.is_resource(ir, ty) && self.has_resource(ir, ty),
        }
    }

    /// Whether Vulkan would refuse `op`, or one of its blocks' arguments.
    pub fn is_refused(&mut self, ir: &Ir, op: Op) -> bool {
        if ir.has(op, Traits::ALLOCATES)
            || ir.is::<AddressOf>(op)
            || ir.is::<CompositeConstruct>(op)
        {
            ir.result(op)
                .is_some_and(|value| self.is_illegal(ir, value))
        } else if ir.is::<Select>(op)
            || ir.has(op, Traits::CONSTANT) && ir.result(op).is_some_and(|value| is_null(ir, value))
        {
            self.any_has_resource(ir, ir.results(op))
        } else {
            let is_join = |&block: &_| {
                ir.only_incoming(block).is_none() && ir.previous_block(block).is_some()
            };
            let mut joins = ir.blocks_of(op).filter(is_join);
            joins.any(|block| self.any_has_resource(ir, ir.arguments(block)))
        }
    }

    /// Whether an op of `function` is refused, or has an operand that must yet turn out to be a pointer
    /// or a constant.
    pub fn has_unsettled_op(&mut self, ir: &Ir, function: Op) -> bool {
        ir.walk(function).any(|op| {
            ir.is::<UnrealizedConversionCast>(op) || self.is_refused(ir, op) || has_offset(ir, op)
        })
    }

    /// Whether `function` takes or returns what it may not.
    pub fn has_illegal_signature(&mut self, ir: &Ir, function: Op) -> bool {
        let (Some(view), Some(entry)) = (ir.get::<Func>(function), ir.body(function)) else {
            return false;
        };
        let result = view.result_type(ir);
        ir.arguments(entry)
            .iter()
            .any(|&parameter| !self.may_take(ir, parameter))
            || result.is_some_and(|ty| self.has_resource(ir, ty))
    }

    fn may_take(&mut self, ir: &Ir, parameter: Value) -> bool {
        match types::storage_class(ir, ir.type_of(parameter)) {
            None | Some(Function | Private) => !self.is_illegal(ir, parameter),
            Some(Workgroup | UniformConstant | PhysicalStorageBuffer) => true,
            Some(_) => self.has_variable_pointers,
        }
    }
}

/// Whether `value` is `OpConstantNull`, which stands for a resource past the end of its array.
pub(super) fn is_null(ir: &Ir, value: Value) -> bool {
    constants::of(ir, value).is_some_and(|constant| constant.is::<NullAttr>(ir))
}

/// Whether `op` takes a texel offset that is not yet a constant.
fn has_offset(ir: &Ir, op: Op) -> bool {
    let Some(code) = opcode(ir, op).filter(|code| code.info().class == Class::Image) else {
        return false;
    };
    Items::new(ir, op, code).any(|item| match item {
        (Kind::ImageOperands, Item::Word(mask)) => mask & ImageOperands::OFFSET.0 != 0,
        _ => false,
    })
}

/// Whether `op` is a call that passes a pointer to a part of a variable.
pub(super) fn passes_a_part(ir: &Ir, op: Op) -> bool {
    let is_part = |&value: &Value| {
        let chain = ir.definition(value).and_then(|op| memory::chain(ir, op));
        let storage = types::storage_class(ir, ir.type_of(value));
        chain.is_some() && !matches!(storage, Some(UniformConstant | PhysicalStorageBuffer))
    };
    ir.has(op, Traits::CALL) && ir.operands(op).iter().any(is_part)
}
