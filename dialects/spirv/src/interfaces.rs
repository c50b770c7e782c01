//! What the generic passes need to know of SPIR-V.

use shale_ir::builtin::IntegerAttr;
use shale_ir::interfaces::{
    Access, Aggregates, Branching, Constants, Effects, Inlining, Linkage, Memory,
};
use shale_ir::{Attribute, Block, Builder, Edge, Ir, Op, Traits, Type, Value};

use crate::constants::{self, NullAttr, UndefAttr};
use crate::decorations::{self, NAME};
use crate::grammar::{BuiltIn, Capability, Decoration, FunctionControl};
use crate::ops::{
    self, Branch, BranchConditional, Func, GlobalVariable, Load, Loop, Selection, Switch, Undef,
};
use crate::types::{self, StructType};
use crate::{Opcode, build, memory, opcode, returns};

pub(crate) static EFFECTS: Effects = Effects { traits };

fn traits(ir: &Ir, op: Op) -> Traits {
    let (true, &[pointer, ..], Some(result)) = (ir.is::<Load>(op), ir.operands(op), ir.result(op))
    else {
        return ir.info(op).traits;
    };
    if memory::is_volatile(ir, op) {
        Traits::NONE
    } else if !memory::is_read_only(ir, pointer) {
        ir.info(op).traits
    } else if memory::is_handle(ir, ir.type_of(result)) {
        Traits::PURE | Traits::UNSPECULATABLE | Traits::CONVERGENT
    } else {
        Traits::PURE | Traits::UNSPECULATABLE
    }
}

pub(crate) static CONSTANTS: Constants = Constants {
    build: |builder, constant, ty| {
        let fits = constants::type_of(builder, constant) == Some(ty);
        fits.then(|| match constant.is::<UndefAttr>(builder) {
            true => undefined(builder, ty),
            false => build::constant(builder, constant),
        })
    },
    undefined,
};

fn undefined(builder: &mut Builder, ty: Type) -> Value {
    Undef::build(builder, ty).result
}

pub(crate) static BRANCHING: Branching = Branching {
    jump: |builder, block, arguments| Branch::build(builder, (block, arguments)).op,
    unreachable: |builder| _ = build::effect(builder, Opcode::Unreachable, &[], &[]),
    taken,
    is_pinned,
    is_unstructured: |ir, op| {
        ir.is::<Func>(op) && !ops::Module::declares(ir, op, &[Capability::Shader])
    },
};

fn taken(ir: &Ir, branch: Op, condition: Attribute) -> Option<Edge> {
    let bits = condition.get::<IntegerAttr>(ir).map(|integer| integer.bits);
    let bits = bits.or(condition.is::<NullAttr>(ir).then_some(0))?;
    if let Some(branch) = ir.get::<BranchConditional>(branch) {
        return Some(if bits == 0 {
            branch.false_target
        } else {
            branch.true_target
        });
    }
    let switch = ir.get::<Switch>(branch)?;
    Some(
        switch
            .literals
            .iter()
            .position(|&case| case == bits)
            .map_or(switch.default, |case| switch.targets[case]),
    )
}

fn is_pinned(ir: &Ir, block: Block) -> bool {
    let Some(construct) = ir.op_around(block) else {
        return false;
    };
    match ir.get::<Loop>(construct).and_then(|view| view.blocks(ir)) {
        Some(fixed) => {
            let goes_back = |last| {
                ir.edges(last)
                    .iter()
                    .any(|&edge| ir.target(edge) == fixed.header)
            };
            [fixed.header, fixed.continuing, fixed.merge].contains(&block)
                || ir.last_op(block).is_some_and(goes_back)
        }
        None => {
            ir.is::<Selection>(construct)
                && (ir.previous_block(block).is_none() || ir.next_block(block).is_none())
        }
    }
}

pub(crate) static INLINING: Inlining = Inlining {
    is_allowed: may_inline,
    prepare: prepare_to_inline,
};

/// A copy of a function's body is no function and has no parameters, so it must not tell a debugger
/// of either.
fn prepare_to_inline(ir: &mut Ir, function: Op) {
    let is_parameter = |&value: &Value| ir.definition(value).is_none();
    let is_stale = |&op: &Op| match opcode(ir, op) {
        Some(Opcode::DebugFunctionDefinition) => true,
        Some(Opcode::DebugDeclare) => ir.operands(op).iter().any(is_parameter),
        _ => false,
    };
    for op in ir.walk(function).filter(is_stale).collect::<Vec<Op>>() {
        ir.erase(op);
    }
    returns::merge(ir, function);
}

fn may_inline(ir: &Ir, call: Op, callee: Op) -> bool {
    let stays = |function: &Func| {
        function
            .function_control
            .contains(FunctionControl::DONT_INLINE)
    };
    // Section 2.11: nothing may leave a continue construct but its back edge.
    let ends_invocation = |op| {
        ir.has(op, Traits::TERMINATOR)
            && ir.edges(op).is_empty()
            && !ir.has(op, Traits::RETURN | Traits::YIELD)
    };
    ir.get::<Func>(callee)
        .is_some_and(|function| !stays(&function))
        && !(may_be_in_continue_construct(ir, call)
            && ir
                .walk(callee)
                .any(|op| ends_invocation(op) && opcode(ir, op) != Some(Opcode::Unreachable)))
}

fn may_be_in_continue_construct(ir: &Ir, op: Op) -> bool {
    ir.ancestors(op)
        .filter_map(|op| ir.block_of(op))
        .any(|block| {
            let fixed = ir
                .op_around(block)
                .and_then(|outer| ir.get::<Loop>(outer)?.blocks(ir));
            fixed.is_some_and(|fixed| {
                let mut latches = ir
                    .incoming(fixed.header)
                    .filter_map(|edge| ir.block_of(ir.source(edge)));
                block == fixed.continuing || !latches.any(|latch| latch == fixed.continuing)
            })
        })
}

pub(crate) static LINKAGE: Linkage = Linkage { is_discardable };

/// Specialization constants stay, since a pipeline may set them, and so does debug information.
fn is_discardable(ir: &Ir, op: Op) -> bool {
    (ir.is::<Func>(op) || ir.is::<GlobalVariable>(op))
        && decorations::KEEP.get(ir, op) != Some(Some(true))
        && !decorations::has(ir, op, Decoration::LinkageAttributes)
        && decorations::word(ir, op, Decoration::BuiltIn) != Some(BuiltIn::WorkgroupSize as u32)
}

pub(crate) static MEMORY: Memory = Memory {
    access,
    aggregates: Some(&AGGREGATES),
};

#[inline]
fn access(ir: &Ir, op: Op) -> Option<Access<'_>> {
    Some(match (opcode(ir, op)?, ir.operands(op)) {
        (Opcode::Load, &[pointer]) if !memory::is_volatile(ir, op) => Access::Load(pointer),
        (Opcode::Store, &[pointer, value]) if !memory::is_volatile(ir, op) => {
            Access::Store(pointer, value)
        }
        (Opcode::AccessChain | Opcode::InBoundsAccessChain, &[base, ref indices @ ..]) => {
            Access::Project(base, indices)
        }
        (Opcode::Variable, initial) if is_plain_variable(ir, op) => Access::Allocate {
            content: types::pointee(ir, ir.type_of(ir.result(op)?))?,
            initial: initial.first().copied(),
        },
        _ => return None,
    })
}

/// A volatile variable is left as it is, and so is an array whose length specialization decides.
fn is_plain_variable(ir: &Ir, op: Op) -> bool {
    let array = ir
        .result(op)
        .and_then(|pointer| types::pointee(ir, ir.type_of(pointer))?.get::<types::ArrayType>(ir));
    array.is_none_or(|array| array.fixed_length(ir).is_some())
        && !decorations::has(ir, op, Decoration::Volatile)
}

static AGGREGATES: Aggregates = Aggregates {
    part: |ir, ty, index| types::part_count(ir, ty).and(types::part(ir, ty, index)),
    split_count: |ir, ty| {
        types::part_count(ir, ty)
            .filter(|_| ty.is::<StructType>(ir) || ty.is::<types::ArrayType>(ir))
    },
    allocate: allocate_part,
    load: build::load,
    store: |builder, pointer, value| _ = build::store(builder, pointer, value),
    project: |builder, base, indices, ty| {
        ops::AccessChain::build(builder, base, indices, ty).result
    },
    extract: build::extract,
    insert: |builder, whole, path, part| build::insert(builder, part, whole, path),
    construct: |builder, ty, parts| ops::CompositeConstruct::build(builder, parts, ty).result,
};

/// A pointer into physical storage must say whether it aliases, so a part keeps the decorations.
fn allocate_part(builder: &mut Builder, whole: Op, _index: u32, ty: Type) -> Value {
    let part = build::variable(builder, ty);
    if builder.attributes(whole).len() > usize::from(NAME.is_on(builder, whole)) {
        let dictionary = builder.dictionary(whole);
        builder.set_dictionary(part.op, dictionary);
    }
    part.result
}
