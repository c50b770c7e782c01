//! Copies a function for each sort of pointer that it is called with.
//!
//! A method may be called on a local, a static or a `groupshared` object, and a pointer in SPIR-V has
//! its storage class in its type. The lowering writes each function for pointers to locals, and
//! passes whatever pointer it has.

use rustc_hash::FxHashMap;
use shale_ir::builtin::{FunctionType, SymbolRef};
use shale_ir::{
    Diagnostic, InsertionPoint, Ir, Name, Op, Result, SmallVec, SymbolTable, Type, Value,
};
use shale_spirv::ops::{AccessChain, Func, FunctionCall, Module};
use shale_spirv::{decorations, types};

/// How many ops the copies may have together.
const GROWTH_LIMIT: usize = 4_000_000;

/// Makes the parameters of every callee in `root` fit its arguments.
pub fn run(ir: &mut Ir, root: Op) -> Result<()> {
    let modules: Vec<Op> = ir
        .children(root)
        .filter(|&op| ir.is::<Module>(op))
        .collect();
    modules
        .into_iter()
        .try_for_each(|module| specialize_calls(ir, module))
}

fn specialize_calls(ir: &mut Ir, module: Op) -> Result<()> {
    let calls_in = |ir: &Ir, op| {
        ir.walk(op)
            .filter(|&op| ir.is::<FunctionCall>(op))
            .collect::<Vec<_>>()
    };
    let (mut symbols, mut pending, first_new) = (
        SymbolTable::new(ir, module),
        calls_in(ir, module),
        ir.op_count(),
    );
    let mut copies: FxHashMap<(Op, SmallVec<[Type; 4]>), Name> = FxHashMap::default();
    while let Some(call) = pending.pop() {
        let callee = ir.callee(call).and_then(|name| symbols.get(name));
        let Some((callee, body)) = callee.and_then(|callee| Some((callee, ir.body(callee)?)))
        else {
            continue;
        };
        let (arguments, parameters) = (
            ir.types_of(ir.operands(call)),
            ir.types_of(ir.arguments(body)),
        );
        if arguments == parameters || arguments.len() != parameters.len() {
            continue;
        }
        let symbol = *copies
            .entry((callee, arguments))
            .or_insert_with_key(|(_, arguments)| {
                let (copy, symbol) = copy_for(ir, &mut symbols, callee, arguments);
                pending.extend(calls_in(ir, copy));
                symbol
            });
        FunctionCall::set_callee(ir, call, SymbolRef(symbol));
        if ir.op_count() - first_new > GROWTH_LIMIT {
            let message = format!(
                "copying functions for their pointers goes past the limit of {GROWTH_LIMIT} ops"
            );
            return Err(Diagnostic::error(message).at(ir.place(call)));
        }
    }
    Ok(())
}

/// A copy of `function` whose parameters have the types of `arguments`, and its symbol.
fn copy_for(
    ir: &mut Ir,
    symbols: &mut SymbolTable,
    function: Op,
    arguments: &[Type],
) -> (Op, Name) {
    let copy = ir.clone_op(function);
    ir.move_op(copy, InsertionPoint::after(ir, function));
    let view = ir
        .get::<Func>(copy)
        .expect("only a function has a body here");
    let name = decorations::debug_name(ir, copy).unwrap_or(view.sym_name);
    let wanted = ir.text(view.sym_name).to_owned();
    let symbol = symbols.unused_name(ir, &wanted);
    symbols.insert(symbol, copy);
    Func::set_sym_name(ir, copy, symbol);
    decorations::NAME.set(ir, copy, name);
    decorations::remove(
        ir,
        copy,
        shale_spirv::grammar::Decoration::LinkageAttributes,
    );

    let ty = FunctionType {
        inputs: arguments.into(),
        results: view.result_type(ir).into_iter().collect(),
    };
    let ty = ir.intern(ty);
    Func::set_function_type(ir, copy, ty);
    let parameters = ir
        .body(copy)
        .map_or(Vec::new(), |body| ir.arguments(body).to_vec());
    for (parameter, &ty) in parameters.into_iter().zip(arguments) {
        ir.set_type(parameter, ty);
        move_pointer(ir, parameter, ty);
    }
    (copy, symbol)
}

/// Gives `pointer`, and the pointers to its parts, the storage class of `like`.
fn move_pointer(ir: &mut Ir, pointer: Value, like: Type) {
    let Some(storage) = types::storage_class(ir, like) else {
        return;
    };
    let mut pending = vec![pointer];
    while let Some(pointer) = pending.pop() {
        let Some(pointee) = types::pointee(ir, ir.type_of(pointer)) else {
            continue;
        };
        let ty = types::pointer(ir, pointee, storage);
        ir.set_type(pointer, ty);
        pending.extend(
            ir.users(pointer)
                .filter_map(|user| ir.get::<AccessChain>(user))
                .map(|chain| chain.result),
        );
    }
}
