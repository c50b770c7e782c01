//! A module and what is directly in it.

use shale_ir::builtin::{FunctionType, SymbolRef};
use shale_ir::{Attribute, Block, Builder, Ir, Name, Op, Region, Type, View};

use crate::grammar::{self, AddressingModel, Capability, ExecutionModel, FunctionControl};
use crate::grammar::{MemoryModel, Opcode, Version};
use crate::syntax::module as syntax;
use crate::{Arguments, verify};

/// The version, capabilities and extensions of a module: `#spirv.vce<v1.0, [Shader], []>`.
#[derive(Attribute, Clone, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "spirv.vce", print = syntax::print_vce, parse = syntax::parse_vce)]
pub struct Vce {
    /// The version of SPIR-V.
    pub version: Version,
    /// Each `OpCapability`.
    pub capabilities: Vec<Capability>,
    /// Each `OpExtension`.
    pub extensions: Vec<Name>,
}

/// One SPIR-V module.
#[derive(Op)]
#[op(name = "spirv.module", single_block, verify = verify::module)]
#[op(traits(IsolatedFromAbove, NoTerminator, GraphRegions, Symbol, SymbolTable))]
#[op(print = syntax::print_module, parse = syntax::parse_module)]
pub struct Module {
    /// What pointers are.
    pub addressing_model: AddressingModel,
    /// How memory is ordered.
    pub memory_model: MemoryModel,
    /// What it needs of its environment. Only a module that says so can be serialized.
    pub vce_triple: Option<Vce>,
    /// A name for it, which a binary does not keep.
    pub sym_name: Option<Name>,
    /// Its declarations. A binary has them in this order, each after what it refers to.
    pub body: Region,
}

impl Module {
    /// Makes an empty module, and returns it and its block.
    pub fn create(
        builder: &mut Builder,
        addressing: AddressingModel,
        memory: MemoryModel,
        vce: Vce,
    ) -> (Op, Block) {
        let module = Self::build(builder, addressing, memory, Some(vce), None);
        (module.op, builder.add_block(module.body))
    }

    /// What the module that `op` is, or is in, needs of its environment.
    pub fn requirements(ir: &Ir, op: Op) -> Option<&Vce> {
        let module = ir.ancestors(op).find(|&outer| ir.is::<Self>(outer))?;
        ir.slots(module)
            .iter()
            .flatten()
            .find_map(|slot| slot.get(ir))
    }

    /// Whether the module that `op` is, or is in, declares any of `capabilities`.
    pub fn declares(ir: &Ir, op: Op, capabilities: &[Capability]) -> bool {
        Self::requirements(ir, op).is_some_and(|vce| {
            vce.capabilities
                .iter()
                .any(|own| capabilities.contains(own))
        })
    }

    /// The one SPIR-V module that is `root` or is directly in it.
    pub fn find(ir: &Ir, root: Op) -> shale_ir::Result<View<Self>> {
        if let Some(module) = ir.get(root) {
            return Ok(module);
        }
        let mut modules = ir.children(root).filter_map(|op| ir.get::<Self>(op));
        match (modules.next(), modules.next()) {
            (Some(only), None) => Ok(only),
            (None, _) => Err(ir.error(root, "expected a 'spirv.module'")),
            (_, Some(second)) => Err(ir.error(second.op, "expected only one 'spirv.module'")),
        }
    }
}

/// A function, or the declaration of one that is imported.
#[derive(Op)]
#[op(name = "spirv.func", code = Opcode::Function.code(), verify = verify::function)]
#[op(traits(IsolatedFromAbove, Symbol, Function))]
#[op(print = syntax::print_function, parse = syntax::parse_function)]
pub struct Func {
    /// Its name.
    pub sym_name: Name,
    /// A builtin function type with at most one result.
    pub function_type: Type,
    /// Hints such as `Inline`.
    pub function_control: FunctionControl,
    /// For a declaration, the dictionary of each parameter. A definition has them on its arguments.
    pub arg_attrs: Vec<Attribute>,
    /// Its blocks. The arguments of the first are its parameters.
    pub body: Region,
}

impl Func {
    /// Makes a function, and returns it and its first block, which has the parameters and no op.
    pub fn create(
        builder: &mut Builder,
        name: Name,
        parameters: &[Type],
        result: Option<Type>,
    ) -> (Op, Block) {
        let ty = builder.intern(FunctionType {
            inputs: parameters.into(),
            results: result.into_iter().collect(),
        });
        let function = Self::build(builder, name, ty, FunctionControl::NONE, Vec::new());
        let entry = builder.add_block(function.body);
        for &ty in parameters.iter() {
            _ = builder.add_argument(entry, ty);
        }
        (function.op, entry)
    }

    /// The type that it returns, unless that is void.
    pub fn result_type(&self, ir: &Ir) -> Option<Type> {
        self.function_type
            .get::<FunctionType>(ir)?
            .results
            .first()
            .copied()
    }
}

/// A variable outside of functions. Its decorations are in its dictionary.
#[derive(Op)]
#[op(name = "spirv.GlobalVariable", traits(Symbol), verify = verify::global_variable)]
#[op(print = syntax::print_global, parse = syntax::parse_global)]
pub struct GlobalVariable {
    /// Its name.
    pub sym_name: Name,
    /// A pointer to what it holds.
    pub ty: Type,
    /// A constant or a symbol.
    pub initializer: Option<Attribute>,
}

/// A scalar that a pipeline may set. Its `SpecId` is a decoration.
#[derive(Op)]
#[op(name = "spirv.SpecConstant", traits(Symbol), verify = verify::spec_constant)]
#[op(print = syntax::print_spec_constant, parse = syntax::parse_spec_constant)]
pub struct SpecConstant {
    /// Its name.
    pub sym_name: Name,
    /// A number or a bool, which also gives its type.
    pub default_value: Attribute,
}

/// A composite with specialization constants among its parts.
#[derive(Op)]
#[op(name = "spirv.SpecConstantComposite", traits(Symbol))]
#[op(print = syntax::print_spec_composite, parse = syntax::parse_spec_composite)]
pub struct SpecConstantComposite {
    /// Its name.
    pub sym_name: Name,
    /// Its type.
    pub ty: Type,
    /// Constants and symbols.
    pub constituents: Vec<Attribute>,
}

/// Any other instruction with a result outside of functions: `OpSpecConstantOp`, debug information,
/// or a constant that is decorated.
///
/// ```mlir
/// spirv.mlir.declare @doubled = SpecConstantOp(IMul, @size, 2 : i32) : i32
/// ```
#[derive(Op)]
#[op(name = "spirv.mlir.declare", traits(Symbol), verify = verify::declaration)]
#[op(print = syntax::print_declare, parse = syntax::parse_declare)]
pub struct Declare {
    /// Its name.
    pub sym_name: Name,
    /// The instruction.
    pub opcode: Opcode,
    /// Its operands.
    pub arguments: Arguments,
    /// The type of its result, which is `none` if that is void or it has no type.
    pub ty: Type,
}

/// Makes a function a stage of a pipeline.
#[derive(Op)]
#[op(name = "spirv.EntryPoint", code = Opcode::EntryPoint.code())]
#[op(print = syntax::print_entry_point, parse = syntax::parse_entry_point)]
pub struct EntryPoint {
    /// The stage.
    pub execution_model: ExecutionModel,
    /// The function.
    pub function: SymbolRef,
    /// The name that a pipeline asks for.
    pub entry_name: Name,
    /// The global variables that it uses.
    pub interface: Vec<SymbolRef>,
    /// Whether the function has no debug name, and only borrows this one for its symbol.
    pub anonymous: bool,
}

/// Says how an entry point runs.
#[derive(Op)]
#[op(name = "spirv.ExecutionMode", code = Opcode::ExecutionMode.code(), verify = verify::execution_mode)]
#[op(print = syntax::print_execution_mode, parse = syntax::parse_execution_mode)]
pub struct ExecutionMode {
    /// The entry point's function.
    pub function: SymbolRef,
    /// Which mode.
    pub mode: grammar::ExecutionMode,
    /// Its parameters.
    pub arguments: Arguments,
}

/// The type of the value that referring to the symbol `op` gives.
pub fn symbol_type(ir: &Ir, op: Op) -> Option<Type> {
    (ir.get::<GlobalVariable>(op).map(|variable| variable.ty))
        .or_else(|| ir.get::<SpecConstant>(op)?.default_value.ty(ir))
        .or_else(|| {
            ir.get::<SpecConstantComposite>(op)
                .map(|composite| composite.ty)
        })
        .or_else(|| ir.get::<Declare>(op).map(|declaration| declaration.ty))
        .or_else(|| ir.is::<Func>(op).then_some(Type::NONE))
}
