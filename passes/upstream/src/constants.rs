//! Constants and initializers that upstream has no syntax for. Its constants are numbers, vectors of
//! them, and arrays of those.

use shale_ir::builtin::SymbolRef;
use shale_ir::{Attribute, Builder, Ir, Op, SymbolTable, Type, Value, Values, View};
use shale_spirv::constants::{self, CompositeAttr, UndefAttr};
use shale_spirv::grammar::{ExecutionModel, StorageClass, Version};
use shale_spirv::ops::{Constant, EntryPoint, GlobalVariable, Module, Undef};
use shale_spirv::types::{self, ArrayType, CooperativeMatrixType};
use shale_spirv::{Opcode, build};

/// Whether a value of `ty` has few enough parts, at all depths, to build each by an instruction.
pub fn is_small(ir: &Ir, ty: Type) -> bool {
    const MOST_PARTS: u32 = 1 << 15;
    const DEEPEST: u32 = 32;
    let (mut pending, mut total) = (vec![(ty, 0)], 0);
    while let Some((whole, depth)) = pending.pop() {
        let count = types::part_count(ir, whole).unwrap_or(0);
        total = count.saturating_add(total);
        if total > MOST_PARTS || depth > DEEPEST {
            return false;
        }
        pending.extend(
            (0..count).filter_map(|index| Some((types::part(ir, whole, index)?, depth + 1))),
        );
    }
    true
}

/// Whether upstream's `spirv.Constant` can hold `constant`.
pub fn is_supported(ir: &Ir, constant: Attribute) -> bool {
    match constant.get::<CompositeAttr>(ir) {
        Some(CompositeAttr {
            ty,
            parts,
            is_replicated: false,
        }) => {
            (ty.is::<ArrayType>(ir) || ty.is::<CooperativeMatrixType>(ir))
                && is_small(ir, *ty)
                && parts.iter().all(|&part| is_supported(ir, part))
        }
        _ => constant.bits(ir).is_some(),
    }
}

/// Builds `constant` from its parts, as far as upstream needs that.
fn build_from_parts(builder: &mut Builder, constant: Attribute) -> Option<Value> {
    let ty = constants::type_of(builder, constant)?;
    if is_supported(builder, constant) {
        Some(build::constant(builder, constant))
    } else if constant.is::<UndefAttr>(builder) || types::part_count(builder, ty) == Some(0) {
        Some(Undef::build(builder, ty).result)
    } else if ty.bit_width(builder).is_some() {
        Some(build::zero(builder, ty))
    } else {
        let count = types::part_count(builder, ty)?;
        let part = |index| {
            constants::part(builder, constant, index)
                .and_then(|part| build_from_parts(builder, part))
        };
        let parts: Values = (0..count).map(part).collect::<Option<_>>()?;
        Some(build::value(
            builder,
            Opcode::CompositeConstruct,
            ty,
            &parts,
        ))
    }
}

/// What replaces `op`, if it is a constant that upstream cannot hold.
pub fn expand(builder: &mut Builder, op: Op) -> Option<Value> {
    let constant = builder.get::<Constant>(op)?;
    let is_needed = !is_supported(builder, constant.value)
        && is_small(builder, builder.type_of(constant.result));
    is_needed.then(|| build_from_parts(builder, constant.value))?
}

/// Turns the constant initializers of global variables into stores at the start of each entry point.
pub fn move_initializers(ir: &mut Ir, module: Op) {
    let symbols = SymbolTable::new(ir, module);
    let entries: Vec<_> = ir
        .children(module)
        .filter_map(|op| ir.get::<EntryPoint>(op))
        .collect();
    let variables: Vec<_> = ir
        .children(module)
        .filter_map(|op| ir.get::<GlobalVariable>(op))
        .collect();
    for variable in variables.iter().filter(|_| !entries.is_empty()) {
        let class = types::storage_class(ir, variable.ty);
        let Some(initial) = variable
            .initializer
            .filter(|value| !value.is::<SymbolRef>(ir))
        else {
            continue;
        };
        // What several invocations share must not be written by each.
        let is_shared = |entry: &View<EntryPoint>| {
            matches!(
                entry.execution_model,
                ExecutionModel::TessellationControl
                    | ExecutionModel::MeshEXT
                    | ExecutionModel::MeshNV
            )
        };
        if !(class == Some(StorageClass::Private)
            || class == Some(StorageClass::Output) && !entries.iter().any(is_shared))
        {
            continue;
        }
        GlobalVariable::set_initializer(ir, variable.op, None);
        for entry in &entries {
            let Some(body) = symbols
                .get(entry.function.0)
                .and_then(|function| ir.body(function))
            else {
                continue;
            };
            let Some(first) = ir
                .first_op(body)
                .filter(|_| may_use(ir, module, entry, variable))
            else {
                continue;
            };
            let builder = &mut Builder::before(ir, first);
            let (pointer, value) = (
                build::address_of(builder, variable.sym_name, variable.ty),
                build::constant(builder, initial),
            );
            build::store(builder, pointer, value);
        }
    }
}

/// Whether `entry` lists `variable`, or need not list it to use it.
fn may_use(ir: &Ir, module: Op, entry: &EntryPoint, variable: &GlobalVariable) -> bool {
    let version = ir
        .get::<Module>(module)
        .and_then(|module| Some(module.vce_triple.as_ref()?.version));
    let is_private = types::storage_class(ir, variable.ty) == Some(StorageClass::Private);
    entry.interface.contains(&SymbolRef(variable.sym_name))
        || (is_private && version < Some(Version::new(1, 4)))
}
