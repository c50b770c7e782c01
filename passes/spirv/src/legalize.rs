//! Legalization of resources. A source language lets a texture or a buffer be copied, passed and kept
//! in a struct, and Vulkan does not: each use must name a global variable. So the functions that do
//! such things are inlined, and the variables promoted, until each use has been traced to its origin.

use rustc_hash::{FxHashMap, FxHashSet};
use shale_ir::analysis::{Analysis, CallGraph};
use shale_ir::builtin::UnrealizedConversionCast;
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Diagnostic, Ir, Op, Result, SymbolTable, Traits, Type, Value};
use shale_passes::inline::inline_calls;
use shale_passes::{CANONICALIZE, CSE, DCE, MEM2REG, SYMBOL_DCE};
use shale_spirv::grammar::{
    AddressingModel, Capability, FunctionControl, ImageOperands, Kind, StorageClass,
};
use shale_spirv::ops::{AddressOf, Func, Module};
use shale_spirv::types::{self, OtherType, StructType};
use shale_spirv::{Item, Items, Opcode, memory, opcode};

use crate::{choices, copies, flow, private_to_local, run_all};

pub static PASS: PassInfo = PassInfo {
    name: "spirv-legalize-resources",
    doc: "Traces each use of a resource to its global variable, and refuses one that cannot be traced.\n\n\
          It changes only the functions that keep resources in variables or pass them, and those that call them.",
    options: &[],
    run: |context, root| crate::for_each_module(context, root, legalize),
};

/// Each round sees through one more level of variables that hold pointers, or of unrolled loops.
const MOST_ROUNDS: usize = 16;

/// What a type has in it that a variable may not hold.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holds {
    Data,
    /// It is an image, a sampler, an acceleration structure or a logical pointer.
    Resource,
    /// It is a composite with one of those in it.
    Nested,
}

/// Finds what is illegal.
struct Inspector {
    types: FxHashMap<Type, Holds>,
    has_variable_pointers: bool,
}

impl Inspector {
    fn holds(&mut self, ir: &Ir, ty: Type) -> Holds {
        if ty.info(ir).name.starts_with("builtin") {
            return Holds::Data;
        } else if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let is_logical =
            |storage| storage != StorageClass::PhysicalStorageBuffer && !self.has_variable_pointers;
        let holds = if memory::is_handle(ir, ty)
            || types::storage_class(ir, ty).is_some_and(is_logical)
            || ty
                .get::<OtherType>(ir)
                .is_some_and(|other| other.opcode == Opcode::TypeAccelerationStructureKHR)
        {
            Holds::Resource
        } else {
            let members = ty
                .get::<StructType>(ir)
                .into_iter()
                .flat_map(|structure| &structure.members)
                .map(|member| member.ty);
            let any = members
                .chain(types::element(ir, ty))
                .any(|part| self.holds(ir, part) != Holds::Data);
            if any { Holds::Nested } else { Holds::Data }
        };
        self.types.insert(ty, holds);
        holds
    }

    /// Whether `value` is a composite with a resource in it, or points to a variable that holds one.
    fn is_illegal(&mut self, ir: &Ir, value: Value) -> bool {
        let ty = ir.type_of(value);
        match ty.get::<types::PointerType>(ir) {
            Some(pointer) => {
                matches!(
                    pointer.storage,
                    StorageClass::Function | StorageClass::Private
                ) && self.holds(ir, pointer.pointee) != Holds::Data
            }
            None => self.holds(ir, ty) == Holds::Nested,
        }
    }

    /// Whether Vulkan would refuse `op`, or one of its blocks' arguments.
    fn is_refused(&mut self, ir: &Ir, op: Op) -> bool {
        let is_merged = |inspector: &mut Self, &value: &Value| {
            inspector.holds(ir, ir.type_of(value)) != Holds::Data
        };
        let joins = ir
            .regions(op)
            .iter()
            .flat_map(|&region| ir.blocks(region))
            .filter(|&block| ir.incoming(block).nth(1).is_some());
        let may_hold = ir.has(op, Traits::ALLOCATES)
            || ir.is::<AddressOf>(op)
            || opcode(ir, op) == Some(Opcode::CompositeConstruct);
        joins
            .flat_map(|block| ir.arguments(block))
            .any(|value| is_merged(self, value))
            || may_hold
                && ir
                    .results(op)
                    .iter()
                    .any(|&value| self.is_illegal(ir, value))
            || opcode(ir, op) == Some(Opcode::Select)
                && ir.results(op).iter().any(|value| is_merged(self, value))
    }

    /// Whether `function` takes or returns what it may not.
    fn has_illegal_signature(&mut self, ir: &Ir, function: Op) -> bool {
        let parameters = ir
            .body(function)
            .map_or(&[][..], |entry| ir.arguments(entry));
        let is_buffer = |&value: &Value| {
            use StorageClass::*;
            types::storage_class(ir, ir.type_of(value)).is_some_and(|storage| {
                !matches!(
                    storage,
                    Function | Private | Workgroup | UniformConstant | PhysicalStorageBuffer
                )
            })
        };
        let result = ir
            .get::<Func>(function)
            .and_then(|view| view.result_type(ir));
        parameters.iter().any(|value| {
            is_buffer(value) && !self.has_variable_pointers || self.is_illegal(ir, *value)
        }) || result.is_some_and(|ty| self.holds(ir, ty) != Holds::Data)
    }

    /// Whether `op` is refused, or has an operand that must yet turn out to be a pointer or a constant.
    fn is_unsettled(&mut self, ir: &Ir, op: Op) -> bool {
        let has_offset = |code: Opcode| {
            code.info().class == shale_spirv::grammar::Class::Image
                && Items::new(ir, op, code).any(|item| matches!(item, (Kind::ImageOperands, Item::Word(mask)) if ImageOperands(mask).contains(ImageOperands::OFFSET)))
        };
        ir.is::<UnrealizedConversionCast>(op)
            || self.is_refused(ir, op)
            || opcode(ir, op).is_some_and(has_offset)
    }
}

fn legalize(context: &mut PassContext, module: Op) -> Result<()> {
    let ir = &mut *context.ir;
    let is_logical = ir.get::<Module>(module).is_some_and(|view| {
        matches!(
            view.addressing_model,
            AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64
        )
    });
    let has_variable_pointers = Module::declares(
        ir,
        module,
        &[
            Capability::VariablePointers,
            Capability::VariablePointersStorageBuffer,
        ],
    );
    let mut inspector = Inspector {
        types: FxHashMap::default(),
        has_variable_pointers,
    };
    if !is_logical
        || !Module::declares(ir, module, &[Capability::Shader])
        || !inline_unsettled(context, module, &mut inspector)?
    {
        return Ok(());
    }
    run_all(context, &[&SYMBOL_DCE, &private_to_local::PASS], module)?;
    for function in context.ir.functions(module) {
        for _ in 0..MOST_ROUNDS {
            let before = context.rewrites();
            if context
                .ir
                .walk(function)
                .any(|op| inspector.is_unsettled(context.ir, op))
            {
                shale_passes::split_variables(context, function, u32::MAX >> 16);
                run_all(
                    context,
                    &[
                        &MEM2REG,
                        &CANONICALIZE,
                        &CSE,
                        &flow::constructs::PASS,
                        &flow::unroll::PASS,
                        &copies::PASS,
                        &DCE,
                    ],
                    function,
                )?;
            }
            let is_resource = &mut |ir: &Ir, ty| inspector.holds(ir, ty) != Holds::Data;
            if context.rewrites() == before
                && !choices::distribute(context.ir, function, is_resource)?
            {
                break;
            }
        }
        let ir = &*context.ir;
        if let Some(op) = ir
            .walk(function)
            .find(|&op| inspector.is_refused(ir, op))
            .filter(|_| !context.is_exhausted())
        {
            let advice = "Vulkan needs each use of a resource to name one global variable; put the resources in a global array and choose an index";
            return Err(ir
                .error(op, "which resource this is can only be known at run time")
                .with_note(Diagnostic::note(advice)));
        }
    }
    Ok(())
}

/// The functions that are passed a pointer to a part of a variable, which section 2.16.1 forbids.
fn callees_of_parts(ir: &Ir, module: Op) -> Vec<Op> {
    let is_part = |&value: &Value| {
        let storage = types::storage_class(ir, ir.type_of(value));
        storage.is_some_and(|storage| {
            !matches!(
                storage,
                StorageClass::UniformConstant | StorageClass::PhysicalStorageBuffer
            )
        }) && ir
            .definition(value)
            .is_some_and(|op| memory::chain(ir, op).is_some())
    };
    let mut names = ir
        .walk(module)
        .filter_map(|op| {
            ir.callee(op)
                .filter(|_| ir.operands(op).iter().any(is_part))
        })
        .peekable();
    let symbols = names
        .peek()
        .map(|_| SymbolTable::new(ir, module))
        .unwrap_or_default();
    names.filter_map(|name| symbols.get(name)).collect()
}

/// Inlines the functions that need it, and those that call them. Returns whether there were any.
fn inline_unsettled(
    context: &mut PassContext,
    module: Op,
    inspector: &mut Inspector,
) -> Result<bool> {
    let ir = &mut *context.ir;
    let is_unsettled = |&function: &Op| {
        inspector.has_illegal_signature(ir, function)
            || ir.walk(function).any(|op| inspector.is_unsettled(ir, op))
    };
    let mut unsettled: FxHashSet<Op> = ir
        .functions(module)
        .into_iter()
        .filter(is_unsettled)
        .collect();
    unsettled.extend(callees_of_parts(ir, module));
    if unsettled.is_empty() {
        return Ok(false);
    }
    let calls = CallGraph::compute(ir, module);
    for &function in calls.bottom_up() {
        if calls
            .calls(function)
            .iter()
            .any(|(_, callee)| unsettled.contains(callee))
        {
            unsettled.insert(function);
        }
        if let Some(view) = ir
            .get::<Func>(function)
            .filter(|_| unsettled.contains(&function))
        {
            Func::set_function_control(
                ir,
                function,
                FunctionControl(view.function_control.0 & !FunctionControl::DONT_INLINE.0),
            );
        }
    }
    inline_calls(context, module, &calls, &|callee| {
        unsettled.contains(&callee)
    })
    .map(|()| true)
}
