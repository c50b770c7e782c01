//! A private variable that only entry points use becomes a variable of each, which can be promoted.

use rustc_hash::{FxHashMap, FxHashSet};
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Builder, EntityMap, InsertionPoint, Ir, Name, Op, Value, View};
use shale_spirv::decorations::{NAME, debug_name};
use shale_spirv::grammar::StorageClass;
use shale_spirv::ops::{AddressOf, EntryPoint, Func, GlobalVariable, Variable};
use shale_spirv::{Opcode, build, constants, memory, opcode, types};

pub static PASS: PassInfo = PassInfo {
    name: "spirv-private-to-local",
    doc: "Moves a `Private` variable into the entry points that use it, if no other function does.",
    options: &[],
    run: |context, root| {
        crate::for_each_module(context, root, |context, module| {
            localize(context, module);
            Ok(())
        })
    },
};

/// A variable that may be moved, and the `spirv.mlir.addressof`s of it, with their functions.
struct Candidate {
    global: View<GlobalVariable>,
    addresses: Vec<(Op, Op)>,
}

fn candidates(ir: &Ir, module: Op) -> Vec<Candidate> {
    let is_private = |global: &View<GlobalVariable>| {
        types::storage_class(ir, global.ty) == Some(StorageClass::Private)
            && global
                .initializer
                .is_none_or(|initial| constants::type_of(ir, initial).is_some())
    };
    let globals = ir.children_of::<GlobalVariable>(module).filter(is_private);
    let mut found: FxHashMap<Name, Candidate> = globals
        .map(|global| {
            (
                global.sym_name,
                Candidate {
                    global,
                    addresses: Vec::new(),
                },
            )
        })
        .collect();
    if found.is_empty() {
        return Vec::new();
    }
    let mut entries: FxHashSet<Name> = ir
        .children(module)
        .filter_map(|op| Some(ir.get::<EntryPoint>(op)?.function.0))
        .collect();
    let mut seen = EntityMap::default();
    for top in ir.children(module).filter(|&op| !ir.is::<EntryPoint>(op)) {
        if !ir.is::<Func>(top) {
            ir.visit_references(top, &mut seen, |name| _ = found.remove(&name));
        }
        for op in ir.walk(top) {
            ir.callee(op).map(|callee| entries.remove(&callee));
            let candidate = ir
                .get::<AddressOf>(op)
                .and_then(|address| found.get_mut(&address.variable.0));
            if let Some(candidate) = candidate {
                candidate.addresses.push((top, op));
            }
        }
    }
    let can_move = |&(function, address): &(Op, Op)| {
        ir.symbol_name(function)
            .is_some_and(|name| entries.contains(&name))
            && derived_pointers(ir, ir.results(address)[0]).is_some()
    };
    let mut found: Vec<Candidate> = found
        .into_values()
        .filter(|candidate| candidate.addresses.iter().all(can_move))
        .collect();
    let order: FxHashMap<Op, usize> = ir.children(module).zip(0..).collect();
    found.sort_unstable_by_key(|candidate| order[&candidate.global.op]);
    found
}

/// The access chains from `pointer`, if all its uses work with any storage class.
fn derived_pointers(ir: &Ir, pointer: Value) -> Option<Vec<Value>> {
    use Opcode::*;
    let (mut pointers, mut done) = (vec![pointer], 0);
    while let Some(&pointer) = pointers.get(done) {
        done += 1;
        for usage in ir.uses(pointer) {
            let user = ir.user(usage);
            match opcode(ir, user)? {
                _ if memory::chain(ir, user).is_some() => pointers.extend(ir.result(user)),
                Load | Store if ir.use_position(usage) == 0 => {}
                CopyMemory | GlModf | GlFrexp => {}
                _ => return None,
            }
        }
    }
    Some(pointers.split_off(1))
}

fn localize(context: &mut PassContext, module: Op) {
    let mut moved = FxHashSet::default();
    for Candidate { global, addresses } in candidates(context.ir, module).into_iter().rev() {
        if !addresses.is_empty() && context.may_rewrite("move a private variable", global.op) {
            for same in addresses.chunk_by(|one, other| one.0 == other.0) {
                _ = move_into(context.ir, &global, same);
            }
            context.ir.erase(global.op);
            moved.insert(global.sym_name);
        }
    }
    context.count("variables moved", moved.len());
    let ir = &mut *context.ir;
    for entry in ir.children_of::<EntryPoint>(module).collect::<Vec<_>>() {
        let interface = entry
            .interface
            .iter()
            .copied()
            .filter(|variable| !moved.contains(&variable.0))
            .collect();
        EntryPoint::set_interface(ir, entry.op, interface);
    }
}

/// Gives the one function of `addresses` its own copy of `global`.
fn move_into(ir: &mut Ir, global: &View<GlobalVariable>, addresses: &[(Op, Op)]) -> Option<()> {
    let local = |ir: &mut Ir, ty| {
        Some(types::pointer(
            ir,
            types::pointee(ir, ty)?,
            StorageClass::Function,
        ))
    };
    let (point, location) = (
        InsertionPoint::start(ir, ir.body(addresses.first()?.0)?),
        ir.location(global.op),
    );
    let builder = &mut Builder {
        ir,
        point,
        location,
    };
    let (initial, ty) = (
        global
            .initializer
            .map(|initial| build::constant(builder, initial)),
        local(builder, global.ty)?,
    );
    let variable = Variable::build(builder, initial, ty);
    ir.set_dictionary(variable.op, ir.dictionary(global.op));
    if let Some(name) = debug_name(ir, global.op) {
        NAME.set(ir, variable.op, name);
    }
    for &(_, address) in addresses {
        for pointer in derived_pointers(ir, ir.result(address)?)? {
            let ty = local(ir, ir.type_of(pointer))?;
            ir.set_type(pointer, ty);
        }
        ir.replace_op(address, &[variable.result]);
    }
    Some(())
}
