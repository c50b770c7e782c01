//! What the generic passes need to know of a dialect, beyond its [`Traits`].
//!
//! An interface is a struct of function pointers. A dialect lists a `static` of it in
//! [`DialectInfo::interfaces`](crate::DialectInfo), or an op in `#[op(interfaces(...))]`. A pass does
//! less, and never anything wrong, on ops that lack one.

use std::sync::OnceLock;

use crate::rewrite::{Pattern, PatternSet};
use crate::{Attribute, Block, Builder, Edge, Ir, Op, Traits, Type, Value};

/// Makes the ops that stand for known values. Folding, `sccp` and `mem2reg` need it.
pub struct Constants {
    /// Makes a `CONSTANT` op, if the dialect has one for this attribute and type.
    pub build: fn(&mut Builder, Attribute, Type) -> Option<Value>,
    /// Makes a value that may be anything, such as that of a variable never written.
    pub undefined: fn(&mut Builder, Type) -> Value,
}

/// What the one result of an op turns out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folded {
    /// A value that is in scope at the op.
    Value(Value),
    /// A constant.
    Constant(Attribute),
}

/// The constant of each operand, where it is known.
pub type KnownOperands<'a> = &'a [Option<Attribute>];

/// Works out results without running anything. `canonicalize` and `sccp` use it.
pub struct Folding {
    /// The result of an op that has one. It may intern attributes, but changes no op.
    pub fold: fn(&mut Ir, Op, KnownOperands) -> Option<Folded>,
}

/// The rewrites that `canonicalize` applies. Only a dialect's is read, not an op's.
pub struct Canonicalization {
    patterns: fn() -> Vec<Pattern>,
    index: OnceLock<PatternSet>,
}

impl Canonicalization {
    /// Each of the `patterns` must make the IR simpler, so that applying them comes to an end.
    pub const fn new(patterns: fn() -> Vec<Pattern>) -> Self {
        Self {
            patterns,
            index: OnceLock::new(),
        }
    }

    /// The patterns, which are indexed on first use.
    #[inline]
    pub fn patterns(&self) -> &PatternSet {
        self.index
            .get_or_init(|| (self.patterns)().into_iter().collect())
    }
}

/// Tells ops of one kind apart, as a volatile load from a plain one.
pub struct Effects {
    /// The traits that hold for this op, in place of those of its kind. It is not asked about a kind
    /// that is `PURE`.
    pub traits: fn(&Ir, Op) -> Traits,
}

/// Lets `simplify-cfg`, `sccp` and `inline` change branches.
pub struct Branching {
    /// Makes a `JUMP`.
    pub jump: fn(&mut Builder, Block, &[Value]) -> Op,
    /// Makes the terminator of a block whose end control never reaches.
    pub unreachable: fn(&mut Builder),
    /// The edge that a terminator takes when its first operand is this constant.
    pub taken: fn(&Ir, Op, Attribute) -> Option<Edge>,
    /// Whether a block has a role in the op around it. Such a block is never removed or joined to
    /// the one before it, and a branch that ends it is not folded.
    pub is_pinned: fn(&Ir, Block) -> bool,
    /// Whether the blocks of this function or other op need follow no rules of structure, so that a
    /// branch to an empty block may go straight to where that one goes.
    pub is_unstructured: fn(&Ir, Op) -> bool,
}

/// What `inline` may do with calls.
pub struct Inlining {
    /// Whether this call may be replaced by the body of this function.
    pub is_allowed: fn(&Ir, Op, Op) -> bool,
    /// Gets a function ready to be copied. Returns that stay in nested regions keep it from that.
    pub prepare: fn(&mut Ir, Op),
}

/// Which symbols `symbol-dce` may remove. Without it, those with `sym_visibility = "private"`.
pub struct Linkage {
    /// Whether an op of a symbol table is needed only if something refers to it.
    pub is_discardable: fn(&Ir, Op) -> bool,
}

/// How an op uses memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access<'a> {
    /// Its result points to a new variable of its function.
    Allocate {
        /// What the variable holds.
        content: Type,
        /// Its first value.
        initial: Option<Value>,
    },
    /// Its result is what this pointer points to.
    Load(Value),
    /// It writes the second value where the first points.
    Store(Value, Value),
    /// Its result points to a part of what the pointer points to, with one index for each level.
    Project(Value, &'a [Value]),
}

/// Lets `mem2reg`, `sroa` and `dce` see through variables.
pub struct Memory {
    /// How an op uses memory, if that is all that it does. A volatile access is none of these.
    pub access: fn(&Ir, Op) -> Option<Access<'_>>,
    /// Without this, only variables that are read and written whole are promoted.
    pub aggregates: Option<&'static Aggregates>,
}

/// Takes values and variables that have parts apart, and puts them together.
pub struct Aggregates {
    /// The type of one part of a type, if it has such a part.
    pub part: fn(&Ir, Type, u32) -> Option<Type>,
    /// How many parts a type has, if its variables are better split than promoted whole.
    pub split_count: fn(&Ir, Type) -> Option<u32>,
    /// Makes the variable for one part, of the given type, of the variable that an op allocates.
    pub allocate: fn(&mut Builder, Op, u32, Type) -> Value,
    /// Makes a load.
    pub load: fn(&mut Builder, Value) -> Value,
    /// Makes a store of the second value where the first points.
    pub store: fn(&mut Builder, Value, Value),
    /// Makes a pointer, of the given type, to a part of what a pointer points to.
    pub project: fn(&mut Builder, Value, &[Value], Type) -> Value,
    /// Makes the part of a value at a path.
    pub extract: fn(&mut Builder, Value, &[u32]) -> Value,
    /// Makes the first value with its part at a path replaced by the second.
    pub insert: fn(&mut Builder, Value, &[u32], Value) -> Value,
    /// Makes a value from all of its parts.
    pub construct: fn(&mut Builder, Type, &[Value]) -> Value,
}

impl Ir {
    /// The constant that `value` is, if a `CONSTANT` op defines it.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<Attribute> {
        let op = self
            .definition(value)
            .filter(|&op| self.has(op, Traits::CONSTANT))?;
        *self.slots(op).first()?
    }

    /// The bits of `value`, if it is a constant integer.
    #[inline]
    pub fn constant_integer(&self, value: Value) -> Option<u64> {
        self.constant(value)?
            .get::<crate::builtin::IntegerAttr>(self)
            .map(|integer| integer.bits)
    }

    /// The traits that hold for this very op.
    #[inline]
    pub fn traits(&self, op: Op) -> Traits {
        let own = self.info(op).traits;
        if own.intersects(Traits::PURE) {
            return own;
        }
        self.interface::<Effects>(op)
            .map_or(own, |effects| (effects.traits)(self, op))
    }

    /// Whether `op` is needed only for its results.
    #[inline]
    pub fn is_removable(&self, op: Op) -> bool {
        let harmless = Traits::PURE | Traits::READ_ONLY | Traits::ALLOCATES | Traits::CONSTANT;
        self.has(op, harmless)
            && !self.has(op, Traits::TERMINATOR | Traits::SYMBOL)
            && self.traits(op).intersects(harmless)
    }

    /// Whether erasing `op` would change nothing.
    #[inline]
    pub fn is_dead(&self, op: Op) -> bool {
        !self.results(op).iter().any(|&result| self.is_used(result)) && self.is_removable(op)
    }

    /// How `op` uses memory, if its dialect says.
    #[inline]
    pub fn access(&self, op: Op) -> Option<Access<'_>> {
        (self.interface::<Memory>(op)?.access)(self, op)
    }

    /// The functions that have a body, of `root` and the ops in it.
    pub fn functions(&self, root: Op) -> Vec<Op> {
        let (mut functions, mut next) = (Vec::new(), Some(root));
        while let Some(op) = next {
            let is_function = self.has(op, Traits::FUNCTION);
            functions.extend((is_function && self.body(op).is_some()).then_some(op));
            next = if is_function {
                self.step_over(op, root)
            } else {
                self.step(op, root)
            };
        }
        functions
    }
}
