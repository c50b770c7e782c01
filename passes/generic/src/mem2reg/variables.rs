//! Which variables can be promoted, and where each is read and written.

use std::ops::Range;

use shale_ir::analysis::{Dominance, Node};
use shale_ir::interfaces::{Access, Aggregates, Constants, Memory};
use shale_ir::pass::PassContext;
use shale_ir::{EntityMap, EntityVec, Ir, Op, SmallVec, Traits, Type, Value, entity};

entity! {
    /// A variable that is being promoted.
    pub(super) struct Variable;
}

pub(super) struct VariableData {
    pub content: Type,
    pub aggregates: Option<&'static Aggregates>,
    /// The nodes that write it.
    pub written_in: SmallVec<[Node; 2]>,
    /// Its value matters only in what this node dominates, and is set in the node itself.
    pub bound: Option<Node>,
    /// The node of the first access, if that is a store of all of it that dominates the others.
    first_store: Option<Node>,
    is_accessed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Allocate,
    Project,
    Load,
    Store,
}

/// What an op does to which part of which variable.
#[derive(Clone, Copy)]
pub(super) struct Role {
    pub kind: Kind,
    pub variable: Variable,
    path: (u32, u32),
}

/// The ops that have a role, node by node: the reachable in dominator preorder, then the rest.
pub(super) struct Accesses {
    pub nodes: Vec<(Node, Range<usize>)>,
    pub ops: Vec<(Op, Role)>,
}

#[derive(Default)]
pub(super) struct Variables {
    pub all: EntityVec<Variable, VariableData>,
    roles: EntityMap<Op, Option<Role>>,
    paths: Vec<u32>,
}

impl Variables {
    /// The variables of `function` that can be promoted, if there are any.
    pub fn find(context: &mut PassContext, function: Op) -> Option<Self> {
        let ir = &*context.ir;
        let (mut allocations, mut has_opaque_regions) = (Vec::new(), false);
        for op in ir.walk(function).skip(1) {
            allocations.extend(ir.has(op, Traits::ALLOCATES).then_some(op));
            has_opaque_regions |= !ir.regions(op).is_empty() && !ir.has(op, Traits::INLINE);
        }
        let (mut variables, mut roles) = (Self::default(), Vec::new());
        for op in allocations {
            roles.clear();
            let ir = &*context.ir;
            let Some(data) = variables.trace(ir, op, &mut roles) else {
                continue;
            };
            // How often, and in what order, other regions run is unknown.
            let is_hidden = |op| {
                ir.ancestors(op)
                    .skip(1)
                    .take_while(|&outer| outer != function)
                    .any(|outer| !ir.has(outer, Traits::INLINE))
            };
            if !(has_opaque_regions && roles.iter().any(|&(op, _)| is_hidden(op)))
                && context.may_rewrite("promote a variable", op)
            {
                variables.all.push(data);
                for &(op, role) in roles.iter() {
                    variables.roles[op] = Some(role);
                }
            }
        }
        (!variables.all.is_empty()).then_some(variables)
    }

    /// Lists the role of each op that reaches the variable of `allocation`, if all have one.
    fn trace(
        &mut self,
        ir: &Ir,
        allocation: Op,
        roles: &mut Vec<(Op, Role)>,
    ) -> Option<VariableData> {
        let memory = ir
            .interface::<Constants>(allocation)
            .and(ir.interface::<Memory>(allocation))?;
        let Access::Allocate { content, .. } = (memory.access)(ir, allocation)? else {
            return None;
        };
        let variable = self.all.next_key();
        roles.push((
            allocation,
            Role {
                kind: Kind::Allocate,
                variable,
                path: (0, 0),
            },
        ));
        let mut pointers = SmallVec::<[(Value, Type, (u32, u32)); 8]>::from_slice(&[(
            ir.result(allocation)?,
            content,
            (0, 0),
        )]);
        while let Some((pointer, ty, path)) = pointers.pop() {
            for user in ir.users(pointer) {
                let kind = match ir.access(user)? {
                    Access::Load(_) if ir.type_of(ir.result(user)?) == ty => Kind::Load,
                    Access::Store(_, value) if value != pointer && ir.type_of(value) == ty => {
                        Kind::Store
                    }
                    Access::Project(base, indices) if base == pointer => {
                        let (start, mut part) = (self.paths.len() as u32, ty);
                        self.paths
                            .extend_from_within(path.0 as usize..path.1 as usize);
                        for &index in indices {
                            let index = ir.constant_integer(index)?.try_into().ok()?;
                            part = (memory.aggregates?.part)(ir, part, index)?;
                            self.paths.push(index);
                        }
                        pointers.push((ir.result(user)?, part, (start, self.paths.len() as u32)));
                        Kind::Project
                    }
                    _ => return None,
                };
                roles.push((
                    user,
                    Role {
                        kind,
                        variable,
                        path,
                    },
                ));
            }
        }
        let aggregates = memory.aggregates;
        Some(VariableData {
            content,
            aggregates,
            written_in: SmallVec::new(),
            bound: None,
            first_store: None,
            is_accessed: false,
        })
    }

    /// The indices that lead to the part that `role` is about.
    pub fn path(&self, role: Role) -> &[u32] {
        &self.paths[role.path.0 as usize..role.path.1 as usize]
    }

    /// Finds the node of each access.
    pub fn locate(&mut self, ir: &Ir, Dominance { graph, tree }: &Dominance) -> Accesses {
        let mut accesses = Accesses {
            nodes: Vec::with_capacity(graph.len()),
            ops: Vec::new(),
        };
        for node in tree
            .preorder()
            .into_iter()
            .chain(graph.nodes().filter(|&node| !tree.reaches(node)))
        {
            let start = accesses.ops.len();
            accesses.ops.extend(
                graph
                    .ops(ir, node)
                    .filter_map(|op| Some((op, self.roles[op]?))),
            );
            accesses.nodes.push((node, start..accesses.ops.len()));
            for &(_, role) in accesses.ops[start..].iter().filter(|_| tree.reaches(node)) {
                let data = &mut self.all[role.variable];
                match role.kind {
                    Kind::Allocate => data.bound = Some(node),
                    Kind::Project => continue,
                    kind if !std::mem::replace(&mut data.is_accessed, true) => {
                        data.first_store = Some(node)
                            .filter(|_| kind == Kind::Store && role.path.0 == role.path.1);
                    }
                    _ => {
                        data.first_store = data
                            .first_store
                            .filter(|&first| tree.dominates(first, node))
                    }
                }
                if role.kind == Kind::Store && data.written_in.last() != Some(&node) {
                    data.written_in.push(node);
                }
            }
        }
        for variable in self.all.keys() {
            let data = &mut self.all[variable];
            data.bound = data.first_store.or(data.bound);
        }
        accesses
    }
}
