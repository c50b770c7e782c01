//! Symbols: ops that are referred to by name, such as functions and global variables.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::builtin::{StringAttr, SymbolRef};
use crate::{Element, EntityMap, Ir, Name, Op, Property, Traits};

/// The slot that holds the name of a symbol.
pub(crate) const NAME_SLOT: &str = "sym_name";

impl Ir {
    /// The name of `op`, if it is a symbol that has one.
    pub fn symbol_name(&self, op: Op) -> Option<Name> {
        let slot = self
            .has(op, Traits::SYMBOL)
            .then(|| self.info(op).schema.slot(NAME_SLOT))??;
        self.slots(op)[slot]?
            .get(self)
            .map(|&StringAttr(name)| name)
    }

    /// Renames the symbol `op`, but not the references to it.
    pub fn set_symbol_name(&mut self, op: Op, name: Name) {
        let slot = self
            .info(op)
            .schema
            .slot(NAME_SLOT)
            .expect("the op is a symbol");
        let name = name.store(self);
        self.set_slot(op, slot, Some(name));
    }

    /// The name of the function that `op` calls, if it is a call.
    #[inline]
    pub fn callee(&self, op: Op) -> Option<Name> {
        let first = self
            .has(op, Traits::CALL)
            .then(|| *self.slots(op).first()?)??;
        first.get(self).map(|&SymbolRef(name)| name)
    }

    /// The nearest symbol table around `op`.
    pub fn symbol_table_of(&self, op: Op) -> Option<Op> {
        self.ancestors(op)
            .skip(1)
            .find(|&outer| self.has(outer, Traits::SYMBOL_TABLE))
    }

    /// Calls `each` on the types and attributes that `op` itself holds: those of its slots, its
    /// dictionary, its results and the arguments of its blocks.
    #[inline]
    pub fn visit_elements(&self, op: Op, mut each: impl FnMut(Element)) {
        for &attribute in self.slots(op).iter().flatten() {
            each(attribute.into());
        }
        if let Some(all) = self.dictionary(op) {
            each(all.into());
        }
        for &result in self.results(op).iter() {
            each(self.type_of(result).into());
        }
        if self.regions(op).is_empty() {
            return;
        }
        for block in self.blocks_of(op) {
            for &argument in self.arguments(block) {
                each(self.type_of(argument).into());
                if let Some(all) = self.dictionary(argument) {
                    each(all.into());
                }
            }
        }
    }

    /// Calls `each` on the symbols that `op` and the ops in it refer to. It passes over the types and
    /// attributes that are `seen`, and marks the rest, so no symbol comes up twice.
    pub fn visit_references(
        &self,
        op: Op,
        seen: &mut EntityMap<Element, bool>,
        mut each: impl FnMut(Name),
    ) {
        for inner in self.walk(op) {
            self.visit_elements(inner, |element| {
                self.visit_symbols(element, seen, &mut each)
            });
        }
    }

    /// As [`visit_references`](Self::visit_references), for one type or attribute.
    #[inline]
    pub(crate) fn visit_symbols(
        &self,
        element: Element,
        seen: &mut EntityMap<Element, bool>,
        each: &mut impl FnMut(Name),
    ) {
        if seen[element] {
            return;
        }
        let mut pending = SmallVec::<[Element; 8]>::from_slice(&[element]);
        while let Some(element) = pending.pop() {
            if !std::mem::replace(&mut seen[element], true) {
                if let Some(&SymbolRef(name)) = element.get(self) {
                    each(name);
                }
                element.visit(self, &mut |inner| pending.push(inner));
            }
        }
    }
}

/// The symbols directly in one op, by name, as they were when the table was made.
#[derive(Clone, Debug, Default)]
pub struct SymbolTable {
    symbols: FxHashMap<Name, Op>,
    last_suffix: u32,
}

impl SymbolTable {
    /// The symbols in `table`.
    pub fn new(ir: &Ir, table: Op) -> Self {
        let named = ir
            .children(table)
            .filter_map(|op| Some((ir.symbol_name(op)?, op)));
        let named: Vec<(Name, Op)> = named.collect();
        Self {
            symbols: named.into_iter().collect(),
            last_suffix: 0,
        }
    }

    /// The symbol called `name`.
    #[inline]
    pub fn get(&self, name: Name) -> Option<Op> {
        self.symbols.get(&name).copied()
    }

    /// Records that `op` is called `name`, and returns the op that was.
    pub fn insert(&mut self, name: Name, op: Op) -> Option<Op> {
        self.symbols.insert(name, op)
    }

    /// Forgets the symbol called `name`, and returns it.
    pub fn remove(&mut self, name: Name) -> Option<Op> {
        self.symbols.remove(&name)
    }

    /// `wanted`, with a number after it if a symbol has that name.
    pub fn unused_name(&mut self, ir: &mut Ir, wanted: &str) -> Name {
        let mut name = ir.name(wanted);
        while self.symbols.contains_key(&name) {
            self.last_suffix += 1;
            name = ir.name(&format!("{wanted}_{}", self.last_suffix));
        }
        name
    }
}
