//! Where different values of a variable may meet: the iterated dominance frontier of its stores.

use shale_ir::analysis::{Dominance, Node};
use shale_ir::{Edge, Entity, EntityVec, SmallVec, Value, entity};

use super::variables::{Variable, Variables};

entity! {
    /// A variable at the start of a node where its values meet. It gets a value only if it is read.
    pub(super) struct Join;
}

/// What a variable holds.
#[derive(Clone, Copy, Default)]
pub(super) enum Content {
    #[default]
    Undefined,
    Value(Value),
    Join(Join),
}

pub(super) struct JoinData {
    pub node: Node,
    pub variable: Variable,
    pub value: Option<Value>,
    /// What comes along each edge, or from the yield of the op that the node follows.
    pub incoming: SmallVec<[(Option<Edge>, Content); 2]>,
}

pub(super) struct Joins {
    pub all: EntityVec<Join, JoinData>,
    /// By node.
    pub at: Vec<SmallVec<[Join; 4]>>,
}

impl Joins {
    pub fn place(variables: &Variables, dominance: &Dominance) -> Self {
        let (frontiers, tree) = (frontiers(dominance), &dominance.tree);
        let mut joins = Self {
            all: EntityVec::default(),
            at: vec![SmallVec::new(); frontiers.len()],
        };
        let mut pending = Vec::<Node>::new();
        for (variable, data) in variables.all.keys().zip(variables.all.values()) {
            let Some(bound) = data.bound else { continue };
            pending.extend(&data.written_in);
            while let Some(written) = pending.pop() {
                for &node in &frontiers[written.index()] {
                    let here = &mut joins.at[node.index()];
                    let is_placed = here
                        .last()
                        .is_some_and(|&last| joins.all[last].variable == variable);
                    if !is_placed && node != bound && tree.dominates(bound, node) {
                        here.push(joins.all.push(JoinData {
                            node,
                            variable,
                            value: None,
                            incoming: SmallVec::new(),
                        }));
                        pending.push(node);
                    }
                }
            }
        }
        joins
    }
}

/// For each node, where its dominance ends.
fn frontiers(Dominance { graph, tree }: &Dominance) -> Vec<SmallVec<[Node; 4]>> {
    let mut frontiers = vec![SmallVec::<[Node; 4]>::new(); graph.len()];
    for &node in tree.reverse_postorder() {
        let dominator = tree.parent(node);
        for &predecessor in graph
            .predecessors(node)
            .iter()
            .filter(|&&other| tree.reaches(other))
        {
            let mut next = Some(predecessor);
            while let Some(runner) = next.filter(|runner| {
                next != dominator && frontiers[runner.index()].last() != Some(&node)
            }) {
                frontiers[runner.index()].push(node);
                next = tree.parent(runner);
            }
        }
    }
    frontiers
}
