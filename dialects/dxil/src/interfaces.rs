//! What the generic passes may do with DXIL.

use shale_ir::builtin::IntegerAttr;
use shale_ir::interfaces::{Access, Branching, Constants, Folding, Inlining, Linkage, Memory};
use shale_ir::text::Naming;
use shale_ir::{Attribute, Edge, Interfaces, Ir, Op};

use crate::*;

pub(crate) const ALL: Interfaces = &[
    &CONSTANTS, &FOLDING, &BRANCHING, &INLINING, &LINKAGE, &MEMORY, &NAMING,
];

static CONSTANTS: Constants = Constants {
    build: |builder, value, ty| {
        let fits = Constant::of(builder, value)?.1 == ty;
        fits.then(|| ConstantOp::build(builder, value, ty).result)
    },
    // DXIL allows reading a variable that was never written, but not `undef` as an operand.
    undefined: |builder, ty| {
        let value = constants::zero(builder, ty);
        ConstantOp::build(builder, value, ty).result
    },
};

static FOLDING: Folding = Folding {
    fold: crate::fold::fold,
};

fn taken(ir: &Ir, op: Op, constant: Attribute) -> Option<Edge> {
    let position = match ir.get::<Switch>(op) {
        Some(switch) => switch
            .values
            .iter()
            .position(|&value| value == constant)
            .map_or(0, |case| case + 1),
        None => usize::from(constant == Attribute::FALSE),
    };
    ir.edges(op)
        .get(position)
        .copied()
        .filter(|_| constant.is::<IntegerAttr>(ir))
}

static BRANCHING: Branching = Branching {
    jump: |builder, block, arguments| Br::build(builder, (block, arguments)).op,
    unreachable: |builder| _ = Unreachable::build(builder),
    taken,
    is_pinned: |_, _| false,
    is_unstructured: |_, _| true,
};

/// Whether copying the code of `function` into another keeps it right. Debug locations belong to
/// one function, and so do the string attributes, such as the mode for denormals.
fn may_inline(ir: &Ir, call: Op, function: Op) -> bool {
    let modifiers = |op| {
        ir.get::<Function>(op)
            .and_then(|function| function.fields.modifiers)
            .unwrap_or_default()
    };
    let strings = |op| {
        let entries = Modifiers::entries(ir, modifiers(op).function).iter();
        entries
            .filter(|(_, value)| *value != Attribute::UNIT)
            .collect::<Vec<_>>()
    };
    !modifiers(function).has(ir, "noinline")
        && ir
            .parent(call)
            .is_some_and(|caller| strings(caller) == strings(function))
        && !ir
            .children(function)
            .any(|op| ir.attribute(op, "dbg").is_some())
}

static INLINING: Inlining = Inlining {
    is_allowed: may_inline,
    prepare: |_, _| {},
};

static LINKAGE: Linkage = Linkage {
    is_discardable: |ir, op| {
        let is_local = ir
            .get::<Function>(op)
            .is_some_and(|function| function.linkage.is_some_and(crate::Linkage::is_local));
        is_local || derived::must_be_used(ir, op)
    },
};

/// Only a variable of numbers is offered for promotion, since DXIL has no phis of handles.
fn access(ir: &Ir, op: Op) -> Option<Access<'_>> {
    match Instruction::of(ir, op)? {
        Instruction::Alloca(_) if ir.operands(op).is_empty() => {
            let content = pointee(ir, ir.type_of(ir.result(op)?))?;
            let is_numeric = Shape::innermost(ir, content)
                .scalar(ir)
                .bit_width(ir)
                .is_some();
            is_numeric.then_some(Access::Allocate {
                content,
                initial: None,
            })
        }
        Instruction::Load(_) => ir.get::<Load>(op).map(|load| Access::Load(load.pointer)),
        Instruction::Store(crate::Access {
            volatile: false,
            atomic: None,
            ..
        }) => ir
            .get::<Store>(op)
            .map(|store| Access::Store(store.pointer, store.value)),
        Instruction::Operator(Operator::GetElementPtr { .. }) => match ir.operands(op) {
            [base, first, indices @ ..] if ir.constant_integer(*first) == Some(0) => {
                Some(Access::Project(*base, indices))
            }
            _ => None,
        },
        _ => None,
    }
}

static MEMORY: Memory = Memory {
    access,
    aggregates: None,
};

static NAMING: Naming = Naming {
    value: crate::value_name,
    constant: crate::syntax::constant_label,
    block: |_, _| None,
};
