//! The selections and loops of the function being read, and how values get out of them.
//!
//! In a binary, a value is visible wherever its definition dominates. In the IR it is visible only
//! in its own region. So a value that is used after its construct becomes a result of the construct,
//! and one that a `break` or a `continue` takes out of a region becomes a block argument.

use rustc_hash::FxHashMap;
use shale_ir::nesting::descend;
use shale_ir::{Block, Builder, Edge, Ir, Op, Region, Value};
use shale_spirv::ops::{Merge, Undef};

/// Which part of a construct something is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Body,
    Continue,
    Merge,
}

/// A part of a construct. The function's own region is construct 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub construct: usize,
    pub part: Part,
}

impl Place {
    pub const FUNCTION: Self = Self {
        construct: 0,
        part: Part::Body,
    };
}

/// A merge block or a continue block: one that nested regions may branch to.
pub struct Exit {
    pub block: Block,
    /// Each edge into it, with where that comes from unless it never runs.
    edges: Vec<(Edge, Option<Place>)>,
    is_reached_from_within: bool,
}

pub struct Construct {
    pub op: Op,
    pub region: Region,
    /// Where `op` is.
    pub place: Place,
    pub depth: usize,
    pub merge: Option<Exit>,
    pub continuing: Option<Exit>,
    /// The operands of its `spirv.mlir.merge`.
    pub yielded: Vec<Value>,
    /// Stand-ins for the results that escaping values add.
    escapes: Vec<Value>,
}

impl Construct {
    /// The block that new blocks go before.
    pub fn limit(&self) -> Option<Block> {
        self.continuing
            .as_ref()
            .or(self.merge.as_ref())
            .map(|exit| exit.block)
    }

    fn exit(&mut self, part: Part) -> Option<&mut Exit> {
        match part {
            Part::Body => None,
            Part::Continue => self.continuing.as_mut(),
            Part::Merge => self.merge.as_mut(),
        }
    }
}

#[derive(Default)]
pub struct Constructs {
    pub all: Vec<Construct>,
    /// What a value is called at the start of an exit, or after the construct of a `Part::Body`.
    carried: FxHashMap<(Value, Place), Value>,
}

impl Constructs {
    /// Adds the construct `op`, which is at `place`, and returns its number.
    pub fn add(
        &mut self,
        ir: &Ir,
        op: Op,
        place: Place,
        [merge, continuing]: [Option<Block>; 2],
    ) -> usize {
        let exit = |block| Exit {
            block,
            edges: Vec::new(),
            is_reached_from_within: false,
        };
        self.all.push(Construct {
            op,
            region: ir.regions(op)[0],
            place,
            depth: self
                .all
                .get(place.construct)
                .map_or(0, |outer| outer.depth + 1),
            yielded: merge.map_or(Vec::new(), |merge| ir.arguments(merge).to_vec()),
            merge: merge.map(exit),
            continuing: continuing.map(exit),
            escapes: Vec::new(),
        });
        self.all.len() - 1
    }

    /// Notes that `edge`, which runs at `source` if at all, goes to the block that starts `target`.
    pub fn add_edge(&mut self, edge: Edge, source: Option<Place>, target: Place) {
        let construct = &mut self.all[target.construct];
        // What a nested region takes to the continue block may go on from there to the merge block.
        let is_via_continue = source
            == Some(Place {
                part: Part::Continue,
                ..target
            })
            && construct
                .continuing
                .as_ref()
                .is_some_and(|exit| exit.is_reached_from_within);
        if let Some(exit) = construct.exit(target.part) {
            exit.is_reached_from_within |= is_via_continue
                || source.is_some_and(|source| source.construct != target.construct);
            exit.edges.push((edge, source));
        }
    }

    /// Where `place` is in the innermost construct that also holds `home`, and the construct directly
    /// in that one that holds `home`. The latter is `None` if `home` is visible from `place`.
    fn meet(&self, mut home: usize, mut place: Place) -> (Place, Option<usize>) {
        let mut child = None;
        while home != place.construct {
            if self.all[home].depth > self.all[place.construct].depth {
                (child, home) = (Some(home), self.all[home].place.construct);
            } else {
                place = self.all[place.construct].place;
            }
        }
        (place, child)
    }

    /// Whether what is defined in the construct `home` can be named at `place`.
    #[inline]
    pub fn is_visible(&self, home: usize, place: Place) -> bool {
        home == 0 || home == place.construct || self.meet(home, place).1.is_none()
    }

    /// What `value`, which is defined in the construct `home`, is called at `place`.
    pub fn carry(&mut self, ir: &mut Ir, value: Value, home: usize, place: Place) -> Value {
        let (place, Some(child)) = self.meet(home, place) else {
            return value;
        };
        let is_past_exit = place.part != self.all[child].place.part;
        let exit = self.all[place.construct].exit(place.part);
        let exit = exit
            .filter(|exit| is_past_exit && exit.is_reached_from_within)
            .map(|exit| exit.block);
        let key = (
            value,
            if exit.is_some() {
                place
            } else {
                Place {
                    construct: child,
                    part: Part::Body,
                }
            },
        );
        if let Some(&carried) = self.carried.get(&key) {
            return carried;
        }
        let ty = ir.type_of(value);
        let carried = match exit {
            Some(block) => ir.add_argument(block, ty),
            None => ir.placeholder(ty),
        };
        self.carried.insert(key, carried);
        descend(2 * self.all[child].depth, || match exit {
            Some(_) => self.pass_to_exit(ir, value, home, place),
            None => {
                let yielded = self.carry(
                    ir,
                    value,
                    home,
                    Place {
                        construct: child,
                        part: Part::Merge,
                    },
                );
                self.all[child].yielded.push(yielded);
                self.all[child].escapes.push(carried);
            }
        });
        carried
    }

    fn pass_to_exit(&mut self, ir: &mut Ir, value: Value, home: usize, exit: Place) {
        let edges = self.all[exit.construct]
            .exit(exit.part)
            .map(|exit| exit.edges.clone());
        for (edge, source) in edges.into_iter().flatten() {
            let argument = match source {
                Some(source) => self.carry(ir, value, home, source),
                None => {
                    let (branch, ty) = (ir.source(edge), ir.type_of(value));
                    Undef::build(&mut Builder::before(ir, branch), ty).result
                }
            };
            ir.add_edge_argument(edge, argument);
        }
    }

    /// Ends each merge block, and gives each construct the results that escape it.
    pub fn finish(self, ir: &mut Ir) {
        for construct in &self.all {
            if let Some(merge) = &construct.merge {
                let builder = &mut Builder::after(ir, construct.op);
                builder.go_to_end(merge.block);
                Merge::build(builder, &construct.yielded);
            }
        }
        for construct in self
            .all
            .iter()
            .filter(|construct| !construct.escapes.is_empty())
        {
            let first = ir.add_results(construct.op, &ir.types_of(&construct.escapes));
            for (position, &stand_in) in construct.escapes.iter().enumerate() {
                ir.replace_all_uses(stand_in, ir.results(construct.op)[first + position]);
            }
        }
    }
}
