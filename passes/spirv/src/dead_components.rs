//! Dead components: those of a vector that nothing reads need not be computed.

use shale_ir::analysis::Dominance;
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::rewrite::ConstantPool;
use shale_ir::{EntityMap, Ir, Op, Owner, SmallVec, Traits, Value};
use shale_spirv::grammar::Class;
use shale_spirv::ops::Undef;
use shale_spirv::{Opcode, literals, opcode};

pub static PASS: PassInfo = PassInfo {
    name: "spirv-dead-components",
    doc: "Stops putting into vectors the components that nothing reads, so that `dce` can erase what computed them.",
    options: &[],
    run: |context, root| {
        context.preserve::<Dominance>();
        shale_passes::for_each_function(context, root, eliminate)
    },
};

/// A bit for each component. A scalar has one.
type Mask = u32;

fn length(ir: &Ir, value: Value) -> u32 {
    ir.type_of(value).vector_length(ir).unwrap_or(1)
}

/// Whether each component of the result depends on just that component of each vector operand.
fn is_componentwise(ir: &Ir, op: Op, code: Opcode) -> bool {
    use Opcode::*;
    match code {
        VectorTimesMatrix | MatrixTimesVector | Bitcast => false,
        GlRound | GlRoundEven | GlTrunc | GlFAbs | GlSAbs | GlFSign | GlFloor | GlCeil
        | GlFract | GlSin | GlCos | GlPow | GlExp | GlLog | GlExp2 | GlLog2 | GlSqrt
        | GlInverseSqrt | GlFMin | GlUMin | GlSMin | GlFMax | GlUMax | GlSMax | GlFClamp
        | GlFMix | GlStep | GlSmoothStep | GlFma | GlNMin | GlNMax | GlNClamp => true,
        _ => {
            matches!(
                code.info().class,
                Class::Arithmetic | Class::Bit | Class::Conversion | Class::RelationalAndLogical
            ) && ir.has(op, Traits::PURE)
                && !ir.has(op, Traits::UNSPECULATABLE)
        }
    }
}

/// What `op` reads of each operand to give the components in `mask`, if it does not read them all.
fn reads(ir: &Ir, op: Op, mask: Mask) -> Option<SmallVec<[Mask; 4]>> {
    let (code, operands, indices) = (opcode(ir, op)?, ir.operands(op), literals(ir, op));
    let bit = |index: u32| 1u32.unbounded_shl(index);
    let own = ir
        .type_of(ir.result(op)?)
        .vector_length(ir)
        .filter(|&length| length <= 16)?;
    let split = |mut all: Mask| {
        let take = |&operand: &Value| {
            let rest = all.unbounded_shr(length(ir, operand));
            std::mem::replace(&mut all, rest) & bit(length(ir, operand)).wrapping_sub(1)
        };
        operands.iter().map(take).collect()
    };
    Some(match (code, indices) {
        (Opcode::CompositeInsert, &[index]) => {
            SmallVec::from_slice(&[u32::from(mask & bit(index) != 0), mask & !bit(index)])
        }
        (Opcode::CompositeConstruct, _) => split(mask),
        (Opcode::VectorShuffle, _) => split(
            (0..)
                .zip(indices)
                .filter(|&(at, _)| mask & bit(at) != 0)
                .fold(0, |all, (_, &index)| all | bit(index)),
        ),
        _ if is_componentwise(ir, op, code) => operands
            .iter()
            .map(|&operand| {
                if length(ir, operand) == own {
                    mask
                } else {
                    Mask::MAX
                }
            })
            .collect(),
        _ => return None,
    })
}

/// The components of each vector that are read.
struct Demand<'a> {
    ir: &'a Ir,
    masks: EntityMap<Value, Mask>,
    pending: Vec<Value>,
}

impl Demand<'_> {
    fn add(&mut self, value: Value, mask: Mask) {
        if self.ir.type_of(value).vector_length(self.ir).is_some() && mask & !self.masks[value] != 0
        {
            self.masks[value] |= mask;
            self.pending.push(value);
        }
    }

    /// Adds what `op` reads whatever is read of it, and returns whether it depends on that instead.
    fn start(&mut self, op: Op) -> bool {
        let ir = self.ir;
        let passes_on = reads(ir, op, 0).is_some();
        let mask = match (opcode(ir, op), literals(ir, op)) {
            _ if passes_on || ir.has(op, Traits::YIELD) => 0,
            (Some(Opcode::CompositeExtract), &[index]) if index < Mask::BITS => 1 << index,
            _ => Mask::MAX,
        };
        for &operand in ir.operands(op).iter() {
            self.add(operand, mask);
        }
        passes_on
    }

    fn spread(&mut self) {
        let ir = self.ir;
        while let Some(value) = self.pending.pop() {
            let (mask, position) = (self.masks[value], ir.position(value));
            match ir.owner(value) {
                Owner::Block(block) => ir
                    .incoming(block)
                    .for_each(|edge| self.add(ir.edge_arguments(edge)[position], mask)),
                Owner::Op(op) if ir.has(op, Traits::INLINE) => {
                    let last = ir
                        .last_block(ir.regions(op)[0])
                        .and_then(|merge| ir.last_op(merge));
                    if let Some(last) = last {
                        self.add(ir.operands(last)[position], mask);
                    }
                }
                Owner::Op(op) => ir
                    .operands(op)
                    .iter()
                    .zip(reads(ir, op, mask).unwrap_or_default())
                    .for_each(|(&operand, mask)| self.add(operand, mask)),
                Owner::Nothing => {}
            }
        }
    }
}

fn eliminate(context: &mut PassContext, function: Op) {
    let Some(entry) = context.ir.body(function) else {
        return;
    };
    let ir = &*context.ir;
    let mut demand = Demand {
        ir,
        masks: EntityMap::default(),
        pending: Vec::new(),
    };
    let is_assembly = |&op: &Op| {
        matches!(
            opcode(ir, op),
            Some(Opcode::CompositeInsert | Opcode::CompositeConstruct | Opcode::VectorShuffle)
        )
    };
    let assemblies: Vec<Op> = ir
        .walk(function)
        .filter(|&op| demand.start(op))
        .filter(is_assembly)
        .collect();
    demand.spread();
    let (masks, mut pool) = (demand.masks, ConstantPool::new(entry));
    for op in assemblies {
        let masks = reads(context.ir, op, masks[context.ir.results(op)[0]]).unwrap_or_default();
        for (position, _) in masks.iter().enumerate().filter(|&(_, &mask)| mask == 0) {
            let (ir, operand) = (&*context.ir, context.ir.operands(op)[position]);
            let is_free = ir
                .definition(operand)
                .is_some_and(|op| ir.has(op, Traits::CONSTANT) || ir.is::<Undef>(op));
            let is_repeated = ir
                .operands(op)
                .iter()
                .zip(&masks)
                .any(|(&other, &mask)| other == operand && mask != 0);
            let is_inserted = position == 0 && opcode(ir, op) == Some(Opcode::CompositeInsert);
            if (is_inserted || !is_free && !is_repeated)
                && context.may_rewrite("drop a dead component", op)
                && let Some(undefined) = pool.undefined(context.ir, context.ir.type_of(operand), op)
            {
                context.ir.set_operand(op, position, undefined);
            }
        }
    }
}
