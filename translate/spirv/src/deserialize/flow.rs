//! The blocks of one function of a binary, and the order in which they are read.

use rustc_hash::FxHashMap;
use shale_ir::{Ir, Result, SmallVec};
use shale_spirv::Opcode;

use super::globals::Globals;
use crate::binary::Instruction;

/// A block, by its position in the function.
pub type NodeId = usize;

/// One block of the binary.
pub struct Node<'a> {
    /// Its `OpLabel`.
    pub label: Instruction<'a>,
    /// Its `OpPhi`s.
    pub phis: Vec<Instruction<'a>>,
    /// Its `OpSelectionMerge` or `OpLoopMerge`, whose operands after the blocks are left.
    pub merging: Option<Instruction<'a>>,
    /// Its last instruction.
    pub terminator: Instruction<'a>,
    /// The merge block and the continue target that it declares, then where it branches to.
    successors: SmallVec<[NodeId; 4]>,
    /// Whether it can run.
    pub is_reachable: bool,
    /// Whether a `DebugNoScope` follows its terminator.
    pub ends_scope: bool,
}

impl Node<'_> {
    pub fn is_loop_header(&self) -> bool {
        self.merging
            .is_some_and(|merging| merging.opcode == Opcode::LoopMerge)
    }

    fn declared_count(&self) -> usize {
        usize::from(self.merging.is_some()) + usize::from(self.is_loop_header())
    }

    /// Its merge block, and then its continue target.
    pub fn declared(&self) -> &[NodeId] {
        &self.successors[..self.declared_count()]
    }

    /// Where it branches to, in the order of its terminator's operands.
    pub fn targets(&self) -> &[NodeId] {
        &self.successors[self.declared_count()..]
    }
}

/// The control flow of one function.
#[derive(Default)]
pub struct Flow<'a> {
    /// The instructions between the `OpFunction` and the first block.
    pub prologue: Vec<Instruction<'a>>,
    pub nodes: Vec<Node<'a>>,
    /// Where the function's `OpFunctionEnd` is.
    pub end: usize,
    /// The source's label, the target, the position of a phi there, and the id that the phi takes.
    incoming: Vec<(u32, NodeId, usize, u32)>,
}

/// Whether `opcode` only says where the next instructions of its block are in the source.
fn is_position(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        Line | NoLine
            | DebugLine
            | DebugNoLine
            | DebugScope
            | DebugNoScope
            | OpenClDebugScope
            | OpenClDebugNoScope
    )
}

/// How many bits the selector of `switch` has.
pub fn selector_width(globals: &mut Globals, ir: &mut Ir, mut switch: Instruction) -> Result<u32> {
    let id = switch.word()?;
    let selector = globals.definition(&switch, id)?;
    let width = globals.ty(ir, &switch, selector.ty)?.bit_width(ir);
    width.ok_or_else(|| switch.error("needs an integer as its selector"))
}

impl<'a> Flow<'a> {
    pub fn new(globals: &mut Globals<'a>, ir: &mut Ir, function: &Instruction) -> Result<Self> {
        let mut flow = Self::default();
        flow.split(globals, ir, function)?;
        let positions: FxHashMap<u32, NodeId> = flow
            .nodes
            .iter()
            .map(|node| node.label.result)
            .zip(0..)
            .collect();
        for (position, node) in flow.nodes.iter_mut().enumerate() {
            link(globals, ir, node, &positions)?;
            for (index, phi) in node.phis.iter().enumerate() {
                let pairs = phi.rest.as_chunks().0.iter();
                flow.incoming
                    .extend(pairs.map(|&[value, source]| (source, position, index, value)));
            }
        }
        flow.incoming.sort_unstable();
        flow.incoming.dedup();
        let mut pending = Vec::from_iter((!flow.nodes.is_empty()).then_some(0));
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut flow.nodes[node].is_reachable, true) {
                pending.extend(flow.nodes[node].targets());
            }
        }
        Ok(flow)
    }

    fn split(
        &mut self,
        globals: &mut Globals<'a>,
        ir: &mut Ir,
        function: &Instruction,
    ) -> Result<()> {
        let mut open: Option<Node> = None;
        for instruction in globals
            .binary
            .instructions(function.end, globals.binary.words.len())
        {
            let at = instruction?;
            match (at.opcode, &mut open) {
                (Opcode::FunctionEnd, None) => {
                    self.end = at.offset;
                    break;
                }
                (Opcode::Label, None) => {
                    let (phis, successors) = Default::default();
                    open = Some(Node {
                        label: at,
                        phis,
                        merging: None,
                        terminator: at,
                        successors,
                        is_reachable: false,
                        ends_scope: false,
                    });
                }
                (_, None) if self.nodes.is_empty() => self.prologue.push(at),
                (_, None) => match (
                    globals.take_opcode(ir, &mut at.clone())?,
                    self.nodes.last_mut(),
                ) {
                    (Opcode::DebugNoScope | Opcode::OpenClDebugNoScope, Some(node)) => {
                        node.ends_scope = true
                    }
                    (opcode, _) if is_position(opcode) => {}
                    _ => return Err(at.error("is outside of any block")),
                },
                (Opcode::Label | Opcode::FunctionEnd, Some(_)) => {
                    return Err(at.error("follows a block that has no terminator"));
                }
                (Opcode::Phi, Some(node)) => node.phis.push(at),
                (Opcode::SelectionMerge | Opcode::LoopMerge, Some(node)) => node.merging = Some(at),
                (opcode, Some(node)) if opcode.is_terminator() => {
                    node.terminator = at;
                    self.nodes.extend(open.take());
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The ids that the phis of `target` take when control comes from `source`.
    pub fn phi_operands(
        &self,
        source: NodeId,
        target: NodeId,
    ) -> Result<impl Iterator<Item = u32>> {
        let (key, phis) = (
            (self.nodes[source].label.result, target),
            &self.nodes[target].phis,
        );
        let first = if phis.is_empty() {
            0
        } else {
            self.incoming.partition_point(|row| (row.0, row.1) < key)
        };
        let row = move |index: usize| {
            self.incoming
                .get(first + index)
                .filter(|row| (row.0, row.1, row.2) == (key.0, key.1, index))
        };
        match (0..phis.len()).find(|&index| row(index).is_none()) {
            Some(index) => {
                Err(phis[index].error(format!("needs exactly one value for the block %{}", key.0)))
            }
            None => Ok((0..phis.len()).filter_map(row).map(|row| row.3)),
        }
    }

    /// The blocks in structured order: a construct's header, its body, its continue construct, and
    /// then its merge block. This leaves out blocks that no branch and no merge instruction leads to.
    pub fn order(&self) -> Vec<NodeId> {
        let (mut order, mut is_seen) = (
            Vec::with_capacity(self.nodes.len()),
            vec![false; self.nodes.len()],
        );
        let successors = |node: NodeId| {
            self.nodes[node]
                .declared()
                .iter()
                .chain(self.nodes[node].targets().iter().rev())
        };
        let mut path = vec![(0, successors(0))];
        is_seen[0] = true;
        while let Some((node, rest)) = path.last_mut() {
            match rest.find(|&&next| !std::mem::replace(&mut is_seen[next], true)) {
                Some(&next) => path.push((next, successors(next))),
                None => {
                    order.push(*node);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }
}

/// Fills in the successors of `node`.
fn link(
    globals: &mut Globals,
    ir: &mut Ir,
    node: &mut Node,
    positions: &FxHashMap<u32, NodeId>,
) -> Result<()> {
    let count = node.declared_count();
    let mut take = |at: &mut Instruction| match positions.get(&at.word()?) {
        None => Err(at.error("names a block that its function does not have")),
        Some(0) => Err(at.error("names the first block of its function")),
        Some(&position) => {
            node.successors.push(position);
            Ok(())
        }
    };
    if let Some(merging) = &mut node.merging {
        (0..count).try_for_each(|_| take(merging))?;
    }
    let at = &mut node.terminator.clone();
    match at.opcode {
        Opcode::Branch => take(at),
        Opcode::BranchConditional => at.word().and_then(|_| take(at)).and_then(|()| take(at)),
        Opcode::Switch => {
            let width = selector_width(globals, ir, *at)?;
            at.word().and_then(|_| take(at))?;
            while !at.rest.is_empty() {
                at.number(width).and_then(|_| take(at))?;
            }
            Ok(())
        }
        _ => Ok(()),
    }
}
