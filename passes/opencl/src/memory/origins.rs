//! Which variables each pointer may point into.

use rustc_hash::FxHashMap;
use shale_ir::{Ir, Name, Op, Result, SmallVec, Traits, Value};
use shale_opencl::{AddressOf, Global, Load, Null, Offset, PointerType, Space, Store, Variable};

/// Among how many variables one pointer may choose.
const CHOICE_LIMIT: usize = 64;

/// An `opencl.variable` or an `opencl.global`, or nothing for null.
type Origin = Option<Op>;

pub struct Origins {
    variables: Vec<Op>,
    tags: FxHashMap<Op, u32>,
    globals: FxHashMap<Name, Op>,
    pointers: FxHashMap<Value, SmallVec<[Origin; 2]>>,
}

pub fn is_pointer(ir: &Ir, value: Value) -> bool {
    ir.type_of(value).is::<PointerType>(ir)
}

impl Origins {
    pub fn new(ir: &Ir, module: Op) -> Self {
        let mut origins = Self {
            variables: Vec::new(),
            tags: FxHashMap::default(),
            globals: FxHashMap::default(),
            pointers: FxHashMap::default(),
        };
        for global in ir.children(module).filter_map(|op| ir.get::<Global>(op)) {
            origins.globals.insert(global.sym_name, global.op);
            origins.add_variable(global.op, global.space);
        }
        origins
    }

    fn add_variable(&mut self, variable: Op, space: Space) {
        self.variables.push(variable);
        self.tags
            .insert(variable, (self.variables.len() as u32) << 2 | space as u32);
    }

    /// Every variable, in the order of the module.
    pub fn all(&self) -> &[Op] {
        &self.variables
    }

    /// The number that stands for `origin` at run time.
    pub fn tag(&self, origin: Origin) -> u32 {
        origin.map_or(0, |variable| self.tags[&variable])
    }

    /// The origins of `pointer`, which are none if it is undefined.
    pub fn of(&self, pointer: Value) -> &[Origin] {
        self.pointers.get(&pointer).map_or(&[], |origins| origins)
    }

    pub fn variables(&self, pointer: Value) -> impl Iterator<Item = Op> {
        self.of(pointer).iter().flatten().copied()
    }

    /// Follows each variable's address through `function`. A pointer that is read from memory may
    /// be any that is written to memory.
    pub fn trace(&mut self, ir: &Ir, function: Op) -> Result<()> {
        let (mut pending, mut loaded, mut stored) =
            (Vec::<(Value, Origin)>::new(), Vec::new(), Vec::new());
        for op in ir.walk(function) {
            if let Some(variable) = ir.get::<Variable>(op) {
                self.add_variable(op, Space::Private);
                pending.push((variable.result, Some(op)));
            } else if let Some(address) = ir.get::<AddressOf>(op) {
                pending.push((address.result, self.globals.get(&address.global.0).copied()));
            } else if let Some(null) = ir.get::<Null>(op) {
                pending.push((null.result, None));
            } else {
                loaded.extend(
                    ir.get::<Load>(op)
                        .map(|load| load.result)
                        .filter(|&result| is_pointer(ir, result)),
                );
            }
        }
        while let Some((pointer, origin)) = pending.pop() {
            let known = self.pointers.entry(pointer).or_default();
            if known.contains(&origin) {
                continue;
            } else if known.len() == CHOICE_LIMIT {
                let place = ir.users(pointer).next().unwrap_or(function);
                return Err(ir.error(place, format!("this pointer may point into more than the limit of {CHOICE_LIMIT} variables")));
            }
            known.push(origin);
            for usage in ir.uses(pointer) {
                let (user, position) = (ir.user(usage), ir.use_position(usage));
                let next = match ir.edge_of(usage) {
                    Some(edge) => ir.arguments(ir.target(edge)).get(position).copied(),
                    None if ir.has(user, Traits::YIELD) => ir
                        .parent(user)
                        .and_then(|outer| ir.results(outer).get(position).copied()),
                    None => ir.get::<Offset>(user).map(|offset| offset.result),
                };
                pending.extend(next.map(|next| (next, origin)));
                if ir
                    .get::<Store>(user)
                    .is_some_and(|store| store.value == pointer)
                    && !stored.contains(&origin)
                {
                    stored.push(origin);
                    pending.extend(loaded.iter().map(|&result| (result, origin)));
                }
            }
        }
        Ok(())
    }
}
