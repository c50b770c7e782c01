//! If-conversion: a selection whose arms only compute a little becomes `OpSelect`.

use shale_ir::pass::{PassContext, PassInfo, PassOption};
use shale_ir::{Block, Builder, Edge, Ir, Op, SmallVec, Traits, Type, Value, Values};
use shale_spirv::grammar::{SelectionControl, Version};
use shale_spirv::ops::{Branch, BranchConditional, Load, Module, Select, Selection, Undef};
use shale_spirv::types::{self, StructType};
use shale_spirv::{Opcode, build, constants, literals, memory};

use super::path::move_body;

pub static PASS: PassInfo = PassInfo {
    name: "spirv-convert-ifs",
    doc: "Replaces an `if` whose arms are short and safe to run either way by selections among values.\n\n\
          `[flatten]` lifts the bound on their length, and `[branch]` keeps the `if`. In one that stays, an empty \
          arm is dropped.",
    options: &[PassOption {
        name: "max-ops",
        doc: "How many ops the two arms may have together.",
        default: "8",
    }],
    run: |context, root| {
        let most = context.option("max-ops")?;
        shale_passes::for_each_function(context, root, |context, function| {
            for construct in super::constructs(context.ir, function) {
                let Some(found) = If::new(context.ir, construct) else {
                    continue;
                };
                found
                    .convert(context, most)
                    .or_else(|| found.drop_empty_arm(context));
            }
        })
    },
};

/// One way through an `if`.
#[derive(Clone, Copy)]
struct Arm {
    /// The edge from the header.
    entry: Edge,
    /// The one block between the header and the merge block, with its edge there, if it is so simple.
    body: Option<(Block, Edge)>,
}

struct If {
    op: Op,
    condition: Value,
    merge: Block,
    arms: [Arm; 2],
}

impl If {
    fn new(ir: &Ir, op: Op) -> Option<Self> {
        let selection = ir.get::<Selection>(op)?;
        let (branch, merge) = (
            ir.get::<BranchConditional>(selection.branch(ir)?)?,
            ir.last_block(selection.body)?,
        );
        let arms = [branch.true_target, branch.false_target].map(|entry| {
            let block = ir.target(entry);
            let exit = ir
                .last_op(block)
                .and_then(|last| ir.get::<Branch>(last))
                .map(|jump| jump.target);
            let is_simple = |&exit: &Edge| {
                ir.target(exit) == merge
                    && ir.only_incoming(block).is_some()
                    && ir.arguments(block).is_empty()
            };
            Arm {
                entry,
                body: exit.filter(is_simple).map(|exit| (block, exit)),
            }
        });
        Some(Self {
            op,
            condition: branch.condition,
            merge,
            arms,
        })
    }

    /// The edge by which `arm` comes to the merge block.
    fn exit(&self, ir: &Ir, arm: Arm) -> Option<Edge> {
        arm.body
            .map(|(_, exit)| exit)
            .or(Some(arm.entry).filter(|&entry| ir.target(entry) == self.merge))
    }

    fn convert(&self, context: &mut PassContext, most: usize) -> Option<()> {
        let ir = &*context.ir;
        let exits = [self.exit(ir, self.arms[0])?, self.exit(ir, self.arms[1])?];
        let control = SelectionControl(literals(ir, self.op).first().copied().unwrap_or(0));
        let bodies: SmallVec<[Block; 2]> = self
            .arms
            .iter()
            .filter_map(|arm| Some(arm.body?.0))
            .collect();
        let is_work =
            |&op: &Op| !ir.has(op, Traits::JUMP | Traits::CONSTANT) && !ir.is::<Undef>(op);
        let most = if control.contains(SelectionControl::FLATTEN) {
            usize::MAX
        } else {
            most
        };
        let can = !control.contains(SelectionControl::DONT_FLATTEN)
            && ir
                .arguments(self.merge)
                .iter()
                .all(|&argument| ir.type_of(argument).scalar(ir).bit_width(ir).is_some())
            && bodies
                .iter()
                .flat_map(|&block| ir.ops(block))
                .filter(is_work)
                .enumerate()
                .all(|(count, op)| count < most && may_speculate(ir, op));
        (can && context.may_rewrite("convert an if", self.op)).then_some(())?;

        let builder = &mut Builder::before(context.ir, self.op);
        for block in builder
            .body(self.op)
            .into_iter()
            .chain(bodies.iter().copied())
        {
            move_body(builder, block, &[], self.op);
        }
        for position in 0..builder.arguments(self.merge).len() {
            let [yes, no] = exits.map(|exit| builder.edge_arguments(exit)[position]);
            let (argument, selected) = (
                builder.arguments(self.merge)[position],
                select(builder, self.condition, yes, no),
            );
            builder.replace_all_uses(argument, selected);
        }
        let results = Values::from_slice(builder.operands(builder.last_op(self.merge)?));
        builder.replace_op(self.op, &results);
        context.count("ifs converted", 1);
        Some(())
    }

    fn drop_empty_arm(&self, context: &mut PassContext) -> Option<()> {
        let ir = &*context.ir;
        let is_empty = |&(block, _): &(Block, Edge)| ir.first_op(block) == ir.last_op(block);
        let (entry, (block, exit)) = self
            .arms
            .iter()
            .rev()
            .find_map(|arm| Some((arm.entry, arm.body.filter(is_empty)?)))?;
        let is_the_only = self
            .arms
            .iter()
            .all(|arm| ir.target(arm.entry) != self.merge);
        (is_the_only && context.may_rewrite("drop an empty arm", self.op)).then_some(())?;
        let ir = &mut *context.ir;
        ir.set_edge_arguments(entry, &Values::from_slice(ir.edge_arguments(exit)));
        ir.set_target(entry, self.merge);
        ir.erase_block(block);
        Some(())
    }
}

fn may_speculate(ir: &Ir, op: Op) -> bool {
    let traits = ir.traits(op);
    // A fixed member of a block that is not in an array is there whichever way the branch goes.
    let is_safe_load = |load: shale_ir::View<Load>| {
        let (root, path) = memory::root(ir, load.pointer);
        let is_block =
            types::pointee(ir, ir.type_of(root)).is_some_and(|ty| ty.is::<StructType>(ir));
        let is_sized = || {
            path.first().and_then(|&first| {
                types::part_by_values(ir, types::pointee(ir, ir.type_of(root))?, &[first])
            })
        };
        (path.is_empty()
            || is_block
                && is_sized().is_some_and(|member| !member.is::<types::RuntimeArrayType>(ir)))
            && path
                .iter()
                .all(|&index| constants::integer_of(ir, index).is_some())
    };
    traits.intersects(Traits::PURE)
        && !traits.intersects(Traits::CONVERGENT)
        && (!traits.intersects(Traits::UNSPECULATABLE) || ir.get(op).is_some_and(is_safe_load))
}

/// Before SPIR-V 1.4, a selection among vectors needs a vector of conditions.
fn select(builder: &mut Builder, mut condition: Value, yes: Value, no: Value) -> Value {
    let ty = builder.type_of(yes);
    let module = builder
        .block()
        .and_then(|block| Module::requirements(builder, builder.op_around(block)?));
    if let Some(length) = ty
        .vector_length(builder)
        .filter(|_| module.is_none_or(|vce| vce.version < Version::new(1, 4)))
    {
        let conditions = builder.vector_or_scalar(Type::I1, length);
        condition = build::value(
            builder,
            Opcode::CompositeConstruct,
            conditions,
            &Values::from_elem(condition, length as usize),
        );
    }
    Select::build(builder, condition, yes, no, ty).result
}
