//! Upstream's serializer marks every struct that a pointer into a buffer points at as a `Block`,
//! which only the outermost may be. So no pointer may stop at an inner one.

use shale_ir::{Builder, Ir, Op, Value, Values, View};
use shale_spirv::grammar::{Decoration, StorageClass};
use shale_spirv::ops::{AccessChain, Load, Store};
use shale_spirv::types::{self, StructType};
use shale_spirv::{Opcode, build};

use crate::constants::is_small;

/// How many members the struct has that `chain` points at, if that is inside a buffer.
fn member_count(ir: &Ir, chain: &AccessChain) -> Option<u32> {
    use StorageClass::*;
    let ty = ir.type_of(chain.result);
    let class = types::storage_class(ir, ty)?;
    let inner = types::pointee(ir, ty)?.get::<StructType>(ir)?;
    let is_inner = matches!(class, Uniform | StorageBuffer | PushConstant)
        && !inner.decorations.has(Decoration::Block)
        && !inner.decorations.has(Decoration::BufferBlock)
        && inner.members.iter().all(|member| member.offset.is_some());
    is_inner.then_some(inner.members.len() as u32)
}

/// Makes each access chain in `root` go on to a member, and loads and stores go member by member.
pub fn bypass(ir: &mut Ir, root: Op) {
    let mut pending: Vec<Op> = ir
        .walk(root)
        .filter(|&op| ir.is::<AccessChain>(op))
        .collect();
    pending.reverse();
    while let Some(op) = pending.pop() {
        let Some(chain) = ir.get::<AccessChain>(op) else {
            continue;
        };
        let Some(count) = member_count(ir, &chain) else {
            continue;
        };
        for user in ir.users(chain.result).collect::<Vec<_>>() {
            let pointers = rewrite(&mut Builder::before(ir, user), &chain, count, user);
            pending.extend(
                pointers
                    .into_iter()
                    .filter_map(|pointer| ir.definition(pointer)),
            );
        }
        if !ir.is_used(chain.result) {
            ir.erase(op);
        }
    }
}

/// Makes `user` do without `chain` if it can, and returns the pointers to members that it now uses.
fn rewrite(builder: &mut Builder, chain: &View<AccessChain>, count: u32, user: Op) -> Values {
    if let Some(further) = builder.get::<AccessChain>(user) {
        builder.set_operands(
            user,
            &[&[chain.base], &chain.indices[..], &further.indices].concat(),
        );
        return Values::from_slice(&[further.result]);
    }
    let loaded = builder
        .get::<Load>(user)
        .filter(|load| load.access.is_none())
        .map(|load| load.result);
    let store = builder
        .get::<Store>(user)
        .filter(|store| store.access.is_none() && store.pointer == chain.result);
    let whole = loaded.or(store.map(|store| store.value));
    let held = types::pointee(builder, builder.type_of(chain.result));
    let can_split = |ty| held == Some(ty) && is_small(builder, ty);
    let Some(whole) = whole.filter(|&whole| can_split(builder.type_of(whole))) else {
        return Values::new();
    };
    let member = |position| {
        let index = build::index(builder, position);
        build::access_chain(
            builder,
            chain.base,
            &[&chain.indices[..], &[index]].concat(),
        )
    };
    let pointers: Values = (0..count).map(member).collect();
    if loaded.is_some() {
        let members: Vec<Value> = pointers
            .iter()
            .map(|&pointer| build::load(builder, pointer))
            .collect();
        let joined = build::value(
            builder,
            Opcode::CompositeConstruct,
            builder.type_of(whole),
            &members,
        );
        builder.replace_all_uses(whole, joined);
    } else {
        for (&pointer, position) in pointers.iter().zip(0..) {
            let value = build::extract(builder, whole, &[position]);
            build::store(builder, pointer, value);
        }
    }
    builder.erase(user);
    pointers
}
