//! Declarations, and references to them.

use shale_ir::builtin::{FunctionType, SymbolRef};
use shale_ir::{Ir, Op, Result, SymbolTable, Traits, Type, Value, View};

use super::require;
use crate::grammar::{StorageClass, Walker};
use crate::ops::{self, AddressOf, Declare, EntryPoint, ExecutionMode, Func, GlobalVariable};
use crate::ops::{Module, ReferenceOf, SpecConstant};
use crate::types::PointerType;
use crate::{Form, constants, opcode, types};

pub(crate) fn module(ir: &Ir, module: View<Module>) -> Result<()> {
    let symbols = SymbolTable::new(ir, module.op);
    for declaration in ir.children(module.op) {
        let runs = opcode(ir, declaration).is_some_and(|code| code.form() == Form::Instruction)
            || ir.has(declaration, Traits::CALL);
        require(ir, declaration, !runs, "must be in a function")?;
        let signature = signature(ir, declaration);
        for op in ir.walk(declaration) {
            if ir.has(op, Traits::CALL | Traits::RETURN) {
                call_or_return(ir, &symbols, signature, op)?;
            } else if op != declaration && (ir.is::<EntryPoint>(op) || ir.is::<ExecutionMode>(op)) {
                return Err(ir.op_error(op, "must be directly in its module"));
            } else if op == declaration || ir.operands(op).is_empty() {
                references(ir, &symbols, op)?;
            }
        }
    }
    Ok(())
}

fn signature(ir: &Ir, function: Op) -> Option<&FunctionType> {
    ir.get::<Func>(function)?.function_type.get(ir)
}

fn have_types(ir: &Ir, values: &[Value], types: &[Type]) -> bool {
    values
        .iter()
        .map(|&value| ir.type_of(value))
        .eq(types.iter().copied())
}

/// Checks a call, or a return from a function of the type `own`.
fn call_or_return(
    ir: &Ir,
    symbols: &SymbolTable,
    own: Option<&FunctionType>,
    op: Op,
) -> Result<()> {
    let Some(callee) = ir.callee(op) else {
        let fits = own.is_none_or(|own| have_types(ir, ir.operands(op), &own.results));
        return require(ir, op, fits, "must return what its function does");
    };
    let called = symbols.get(callee).and_then(|callee| signature(ir, callee));
    let fits = |called: &FunctionType| {
        let is_passed = |(&argument, &parameter): (&Value, &Type)| {
            may_pass(ir, ir.type_of(argument), parameter)
        };
        ir.operands(op).len() == called.inputs.len()
            && ir.operands(op).iter().zip(&called.inputs).all(is_passed)
            && have_types(ir, ir.results(op), &called.results)
    };
    require(
        ir,
        op,
        called.is_none_or(fits),
        "must have the type of the function that it calls",
    )
}

/// Before legalization, HLSL compilers pass pointers of any storage class and layout.
fn may_pass(ir: &Ir, argument: Type, parameter: Type) -> bool {
    argument == parameter || (argument.is::<PointerType>(ir) && parameter.is::<PointerType>(ir))
}

/// Checks that the symbols that `op` names are there, and are what it takes them for.
fn references(ir: &Ir, symbols: &SymbolTable, op: Op) -> Result<()> {
    let expect =
        |SymbolRef(name), what: &str, is_right: &dyn Fn(Op) -> bool| match symbols.get(name) {
            Some(symbol) if is_right(symbol) => Ok(()),
            _ => Err(ir.op_error(
                op,
                format!("refers to '@{}', which is not {what}", ir.text(name)),
            )),
        };
    let has_its_type =
        |symbol| ops::symbol_type(ir, symbol) == ir.result(op).map(|result| ir.type_of(result));
    // While a module is being lowered, its functions may still be of another dialect.
    let is_function = |symbol| ir.has(symbol, shale_ir::Traits::FUNCTION);
    if let Some(address) = ir.get::<AddressOf>(op) {
        let is_right = |symbol| ir.is::<GlobalVariable>(symbol) && has_its_type(symbol);
        expect(address.variable, "a global variable of its type", &is_right)
    } else if let Some(reference) = ir.get::<ReferenceOf>(op) {
        expect(reference.symbol, "a declaration of its type", &has_its_type)
    } else if let Some(mode) = ir.get::<ExecutionMode>(op) {
        expect(mode.function, "a function", &is_function)
    } else if let Some(entry) = ir.get::<EntryPoint>(op) {
        expect(entry.function, "a function", &is_function)?;
        let is_variable = |symbol| ir.is::<GlobalVariable>(symbol) || ir.is::<Declare>(symbol);
        entry
            .interface
            .iter()
            .try_for_each(|&variable| expect(variable, "a global variable", &is_variable))
    } else {
        Ok(())
    }
}

pub(crate) fn function(ir: &Ir, function: View<Func>) -> Result<()> {
    let ty = function.function_type.get::<FunctionType>(ir);
    require(
        ir,
        function.op,
        ty.is_some_and(|ty| ty.results.len() < 2),
        "must return one value or none",
    )?;
    let Some((entry, ty)) = ir.first_block(function.body).zip(ty) else {
        return Ok(());
    };
    require(
        ir,
        function.op,
        have_types(ir, ir.arguments(entry), &ty.inputs),
        "must start with a block whose arguments are its parameters",
    )?;
    require(
        ir,
        function.op,
        ir.incoming(entry).next().is_none(),
        "may not branch to its first block",
    )
}

pub(crate) fn global_variable(ir: &Ir, variable: View<GlobalVariable>) -> Result<()> {
    let is_global =
        types::storage_class(ir, variable.ty).is_some_and(|class| class != StorageClass::Function);
    let rule = "must have a pointer type whose storage class is not 'Function'";
    require(
        ir,
        variable.op,
        is_global || variable.ty.is::<types::OtherType>(ir),
        rule,
    )?;
    let initial = variable
        .initializer
        .and_then(|constant| constants::type_of(ir, constant));
    let fits = initial.is_none() || initial == types::pointee(ir, variable.ty);
    require(
        ir,
        variable.op,
        fits,
        "needs an initializer of the type that it holds",
    )
}

pub(crate) fn spec_constant(ir: &Ir, constant: View<SpecConstant>) -> Result<()> {
    let is_scalar = constant
        .default_value
        .ty(ir)
        .is_some_and(|ty| ty.bit_width(ir).is_some());
    require(
        ir,
        constant.op,
        is_scalar,
        "needs a number or a bool as its default",
    )
}

pub(crate) fn declaration(ir: &Ir, declaration: View<Declare>) -> Result<()> {
    let info = declaration.opcode.info();
    require(
        ir,
        declaration.op,
        info.has_result,
        "needs an instruction that has a result",
    )?;
    let fit = declaration.arguments.fit(Walker::new(info.parameters()));
    require(
        ir,
        declaration.op,
        fit,
        "does not have the operands that its instruction takes",
    )
}

pub(crate) fn execution_mode(ir: &Ir, mode: View<ExecutionMode>) -> Result<()> {
    let fit = mode
        .arguments
        .fit(Walker::new(mode.mode.info().parameters()));
    require(
        ir,
        mode.op,
        fit,
        "does not have the parameters that its mode takes",
    )
}
