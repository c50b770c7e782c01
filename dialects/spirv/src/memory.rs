//! What a pointer says about the memory that it points into.

use shale_ir::{Ir, Op, SmallVec, Type, Value};

use crate::grammar::{Decoration, MemoryAccess, StorageClass};
use crate::ops::AddressOf;
use crate::types::{self, ImageType, Member, SampledImageType, SamplerType, StructType};
use crate::{Opcode, constants, decorations, literals, opcode};

/// The base and the indices of `op`, if it is an access chain.
#[inline]
pub fn chain(ir: &Ir, op: Op) -> Option<(Value, &[Value])> {
    let is_chain = matches!(
        opcode(ir, op)?,
        Opcode::AccessChain | Opcode::InBoundsAccessChain
    );
    ir.operands(op)
        .split_first()
        .filter(|_| is_chain)
        .map(|(&base, indices)| (base, indices))
}

/// The pointer that `pointer` is reached from by access chains, and all of their indices.
pub fn root(ir: &Ir, mut pointer: Value) -> (Value, SmallVec<[Value; 8]>) {
    let mut path = SmallVec::new();
    while let Some((base, indices)) = ir.definition(pointer).and_then(|op| chain(ir, op)) {
        path.insert_from_slice(0, indices);
        pointer = base;
    }
    (pointer, path)
}

/// Whether `test` holds for any struct on the way from the root of `pointer`, and the member taken.
fn any_member(ir: &Ir, pointer: Value, test: impl Fn(&StructType, &Member) -> bool) -> bool {
    let (root, path) = root(ir, pointer);
    let mut ty = types::pointee(ir, ir.type_of(root));
    path.iter().any(|&index| {
        let Some(whole) = ty else { return false };
        ty = types::part_by_values(ir, whole, &[index]);
        whole.get::<StructType>(ir).is_some_and(|structure| {
            let member = constants::integer_of(ir, index)
                .and_then(|index| structure.members.get(index as usize));
            member.is_some_and(|member| test(structure, member))
        })
    })
}

/// Whether nothing writes where `pointer` points while an invocation runs.
pub fn is_read_only(ir: &Ir, pointer: Value) -> bool {
    use StorageClass::*;
    let unwritten = |member: &Member| {
        member.decorations.has(Decoration::NonWritable)
            && !member.decorations.has(Decoration::Coherent)
    };
    match types::storage_class(ir, ir.type_of(pointer)) {
        Some(Input | UniformConstant | PushConstant) => true,
        Some(Uniform) => any_member(ir, pointer, |block, member| {
            block.decorations.has(Decoration::Block) || unwritten(member)
        }),
        Some(StorageBuffer) => any_member(ir, pointer, |_, member| unwritten(member)),
        _ => false,
    }
}

/// Whether the load or store `op` must happen just as it is written.
#[inline]
pub fn is_volatile(ir: &Ir, op: Op) -> bool {
    use StorageClass::*;
    const HARMLESS: u32 = MemoryAccess::ALIGNED.0 | MemoryAccess::NONTEMPORAL.0;
    let Some(&pointer) = ir.operands(op).first() else {
        return true;
    };
    if literals(ir, op)
        .first()
        .is_some_and(|mask| mask & !HARMLESS != 0)
    {
        return true;
    }
    match types::storage_class(ir, ir.type_of(pointer)) {
        Some(Function | Private | UniformConstant | PushConstant) => false,
        Some(Input) => is_of_volatile_variable(ir, op, pointer),
        _ => {
            any_member(ir, pointer, |_, member| {
                member.decorations.has(Decoration::Volatile)
            }) || is_of_volatile_variable(ir, op, pointer)
        }
    }
}

fn is_of_volatile_variable(ir: &Ir, op: Op, pointer: Value) -> bool {
    let variable = || {
        // No dictionary has a key that was never interned, which spares nearly every module the search.
        ir.existing_name(Decoration::Volatile.key())?;
        let name = ir.defining_op::<AddressOf>(root(ir, pointer).0)?.variable.0;
        ir.children(ir.symbol_table_of(op)?)
            .find(|&symbol| ir.symbol_name(symbol) == Some(name))
    };
    variable().is_some_and(|variable| decorations::has(ir, variable, Decoration::Volatile))
}

/// Whether values of `ty` must be used in the block that makes them (section 2.16.1).
pub fn is_handle(ir: &Ir, ty: Type) -> bool {
    ty.is::<ImageType>(ir) || ty.is::<SamplerType>(ir) || ty.is::<SampledImageType>(ir)
}
