//! Which function of a symbol table calls which.

use rustc_hash::FxHashMap;

use super::Analysis;
use crate::{Attribute, EntityMap, Ir, Op, SymbolTable, Traits};

#[derive(Default)]
struct Caller {
    /// Each call in it, with the function that it calls.
    calls: Vec<(Op, Op)>,
    times_called: usize,
    is_recursive: bool,
    is_referenced: bool,
}

/// The calls between the functions directly in a symbol table.
pub struct CallGraph {
    functions: FxHashMap<Op, Caller>,
    bottom_up: Vec<Op>,
}

impl Analysis for CallGraph {
    fn compute(ir: &Ir, table: Op) -> Self {
        let symbols = SymbolTable::new(ir, table);
        let all: Vec<Op> = ir
            .children(table)
            .filter(|&op| ir.has(op, Traits::FUNCTION))
            .collect();
        let mut functions: FxHashMap<Op, Caller> =
            all.iter().map(|&op| (op, Caller::default())).collect();
        for &function in &all {
            let resolve = |op| {
                Some((
                    op,
                    symbols
                        .get(ir.callee(op)?)
                        .filter(|callee| functions.contains_key(callee))?,
                ))
            };
            let calls: Vec<(Op, Op)> = ir.walk(function).filter_map(resolve).collect();
            for &(_, callee) in calls.iter() {
                functions.entry(callee).or_default().times_called += 1;
            }
            functions.entry(function).or_default().calls = calls;
        }
        let mut seen = EntityMap::default();
        let mut refer = |attribute: Attribute| {
            ir.visit_symbols(attribute.into(), &mut seen, &mut |name| {
                if let Some(function) = symbols.get(name).and_then(|op| functions.get_mut(&op)) {
                    function.is_referenced = true;
                }
            });
        };
        for op in ir.walk(table).skip(1) {
            let callees = usize::from(ir.has(op, Traits::CALL));
            for &attribute in ir.slots(op).iter().skip(callees).flatten() {
                refer(attribute);
            }
            if let Some(dictionary) = ir.dictionary(op) {
                refer(dictionary);
            }
        }
        let mut graph = Self {
            functions,
            bottom_up: Vec::with_capacity(all.len()),
        };
        graph.find_components(&all);
        graph
    }
}

impl CallGraph {
    /// Tarjan's search for strongly connected components, which ends each before its callers'.
    fn find_components(&mut self, all: &[Op]) {
        const DONE: usize = usize::MAX;
        // For each function met: the lowest position in `open` that it reaches.
        let mut lowest = FxHashMap::<Op, usize>::default();
        let (mut open, mut path) = (Vec::new(), Vec::<(Op, usize, usize)>::new());
        let mut starts = all.iter().copied();
        loop {
            let next = match path.last_mut() {
                Some((function, _, call)) => {
                    self.calls(*function).get(*call).map(|&(_, callee)| callee)
                }
                None => starts.find(|start| !lowest.contains_key(start)),
            };
            match (next, path.last_mut()) {
                (Some(callee), Some((function, _, call))) if lowest.contains_key(&callee) => {
                    let reached = lowest[&callee].min(lowest[function]);
                    self.functions.entry(*function).or_default().is_recursive |=
                        lowest[&callee] != DONE;
                    lowest.insert(*function, reached);
                    *call += 1;
                }
                (Some(callee), _) => {
                    lowest.insert(callee, open.len());
                    path.push((callee, open.len(), 0));
                    open.push(callee);
                }
                (None, Some(&mut (function, position, _))) => {
                    path.pop();
                    if lowest[&function] == position {
                        lowest.extend(open[position..].iter().map(|&member| (member, DONE)));
                        self.bottom_up.extend(open.drain(position..));
                    }
                }
                (None, None) => return,
            }
        }
    }

    /// Every function, each after those that it calls unless they call it too.
    pub fn bottom_up(&self) -> &[Op] {
        &self.bottom_up
    }

    /// Each call in `function`, with the function that it calls.
    pub fn calls(&self, function: Op) -> &[(Op, Op)] {
        self.functions
            .get(&function)
            .map_or(&[], |caller| &caller.calls)
    }

    /// How many calls of `function` there are.
    pub fn times_called(&self, function: Op) -> usize {
        self.functions
            .get(&function)
            .map_or(0, |caller| caller.times_called)
    }

    /// Whether an attribute other than the callee of a call names `function`.
    pub fn is_referenced(&self, function: Op) -> bool {
        self.functions
            .get(&function)
            .is_some_and(|caller| caller.is_referenced)
    }

    /// Whether `function` calls itself, directly or through others.
    pub fn is_recursive(&self, function: Op) -> bool {
        self.functions
            .get(&function)
            .is_some_and(|caller| caller.is_recursive)
    }
}
