//! The order of a region's blocks, and the phis that their arguments become.

use shale_ir::{Block, Edge, EntityMap, Ir, Region, Result, SmallVec, Value, smallvec};
use shale_spirv::Opcode;

use super::sections::{Words, emit};
use super::values::Values;

/// One way into a block.
#[derive(Clone, Copy)]
pub struct Incoming {
    pub edge: Edge,
    /// The label of the block of the binary that it comes from.
    pub label: u32,
    pub is_reachable: bool,
}

/// What is known of a block so far.
#[derive(Clone, Default)]
pub struct BlockState {
    /// Its label, or 0.
    pub label: u32,
    /// The edges into it that have been written.
    pub incoming: SmallVec<[Incoming; 2]>,
    /// The latest edge into it that is not by way of a block of its own, and that edge's label.
    pub latest: Option<(Edge, u32)>,
    is_ordered: bool,
}

/// What is known of each block and edge.
#[derive(Default)]
pub struct Blocks {
    pub states: EntityMap<Block, BlockState>,
    /// The edges that have been written and never run.
    pub is_dead: EntityMap<Edge, bool>,
}

impl Blocks {
    /// The blocks of `region` that its first block leads to, each after those that dominate it, and
    /// then each of `exits` with the blocks that only it leads to.
    pub fn order(&mut self, ir: &Ir, region: Region, exits: &[Block]) -> SmallVec<[Block; 8]> {
        let mut order = SmallVec::<[Block; 8]>::new();
        let roots = ir
            .first_block(region)
            .into_iter()
            .chain(exits.iter().copied());
        roots
            .clone()
            .for_each(|root| self.states[root].is_ordered = true);
        let targets = |block| {
            ir.last_op(block)
                .into_iter()
                .flat_map(|last| ir.edges(last))
                .rev()
                .map(|&edge| ir.target(edge))
        };
        for root in roots {
            let start = order.len();
            let mut path: SmallVec<[_; 4]> = smallvec![(root, targets(root))];
            while let Some((block, rest)) = path.last_mut() {
                match rest.find(|&next| {
                    ir.region_of(next) == Some(region) && !self.states[next].is_ordered
                }) {
                    Some(next) => {
                        self.states[next].is_ordered = true;
                        path.push((next, targets(next)));
                    }
                    None => {
                        order.push(*block);
                        path.pop();
                    }
                }
            }
            order[start..].reverse();
        }
        order
    }

    /// The one value that `argument` of `block` takes on all edges that may run, if there is one.
    pub fn only_value(&self, values: &Values, block: Block, argument: Value) -> Option<Value> {
        let ir = values.ids.ir;
        let live = ir.incoming(block).filter(|&edge| !self.is_dead[edge]);
        let given = live.map(|edge| values.resolve(ir.edge_arguments(edge)[ir.position(argument)]));
        let mut others = given.filter(|&value| value != argument);
        let first = others.next()?;
        others.all(|other| other == first).then_some(first)
    }
}

/// A block argument that needs an `OpPhi`.
pub struct Phi {
    /// Where in the function's code it goes.
    pub position: usize,
    pub block: Block,
    pub argument: Value,
}

impl Phi {
    /// Writes it, once all edges have been.
    pub fn write(&self, values: &mut Values, blocks: &Blocks, out: &mut Vec<u32>) -> Result<()> {
        let ir = values.ids.ir;
        let mut operands: Words = smallvec![
            values.ids.ty(ir.type_of(self.argument))?,
            values.id(self.argument)?
        ];
        for incoming in &blocks.states[self.block].incoming {
            let value = ir.edge_arguments(incoming.edge)[ir.position(self.argument)];
            operands.extend([values.id(value)?, incoming.label]);
        }
        emit(out, Opcode::Phi, &operands)
    }
}
