//! Yes-or-no facts about a kind of op, which the verifier enforces and generic passes rely on.

/// A set of traits. In `#[op(traits(...))]` they are written in camel case, as in `ReadOnly`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Traits(u32);

macro_rules! traits {
    ($($(#[$meta:meta])* $constant:ident = $bit:literal $name:literal,)*) => {
        impl Traits {
            $($(#[$meta])* pub const $constant: Self = Self(1 << $bit);)*

            /// The name of each trait in the set.
            pub fn names(self) -> impl Iterator<Item = &'static str> {
                [$((Self::$constant, $name)),*]
                    .into_iter()
                    .filter_map(move |(one, name)| self.intersects(one).then_some(name))
            }
        }
    };
}

traits! {
    /// Its results depend on its operands and attributes alone, and it has no effect. An op that is
    /// neither this, `READ_ONLY`, `ALLOCATES` nor `INLINE` may do anything.
    PURE = 0 "Pure",
    /// It may read memory, and has no effect.
    READ_ONLY = 1 "ReadOnly",
    /// Its result is new memory, and it has no other effect.
    ALLOCATES = 2 "Allocates",
    /// What it gives depends on which invocations run it together, as with a derivative or a wave
    /// operation. It is never moved into other control flow.
    CONVERGENT = 3 "Convergent",
    /// Some operands are undefined behaviour, so it must not run where it would not have.
    UNSPECULATABLE = 4 "Unspeculatable",
    /// Its two operands may be swapped.
    COMMUTATIVE = 5 "Commutative",
    /// It has no operands, and its one result is the attribute in its first slot.
    CONSTANT = 6 "Constant",
    /// It is the last op of its block.
    TERMINATOR = 7 "Terminator",
    /// A terminator that leaves the function, whose results are its operands.
    RETURN = 8 "Return",
    /// A terminator that leaves the `INLINE` op around it, whose results are its operands.
    YIELD = 9 "Yield",
    /// It runs its one region once, in place. A branch in there may name a block of a region around
    /// it, and otherwise the region is left by the `YIELD` that ends its last block.
    INLINE = 10 "Inline",
    /// Nothing in its regions uses a value from outside.
    ISOLATED_FROM_ABOVE = 11 "IsolatedFromAbove",
    /// Its blocks need no terminator.
    NO_TERMINATOR = 12 "NoTerminator",
    /// The order of the ops in its regions means nothing, so a use may come before its definition.
    GRAPH_REGIONS = 13 "GraphRegions",
    /// Its attribute `sym_name`, if it has one, is unique in the symbol table around it.
    SYMBOL = 14 "Symbol",
    /// The symbols directly in its region can be referred to from anywhere in it.
    SYMBOL_TABLE = 15 "SymbolTable",
    /// A symbol that can be called. Its region is its body, and is empty in a declaration.
    FUNCTION = 16 "Function",
    /// It calls the function that its first slot refers to, with its operands.
    CALL = 17 "Call",
    /// Its operands and results all have one type.
    SAME_OPERANDS_AND_RESULT_TYPE = 18 "SameOperandsAndResultType",
    /// Its operands all have one type.
    SAME_TYPE_OPERANDS = 19 "SameTypeOperands",
    /// A terminator with one edge, which it always takes.
    JUMP = 20 "Jump",
    /// It only mentions its operands, as debug information does, so they need not dominate it.
    MENTIONS = 21 "Mentions",
}

impl Traits {
    /// No trait.
    pub const NONE: Self = Self(0);

    /// Both sets together, where `|` cannot be used.
    #[must_use]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the sets have a trait in common.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Traits {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}
