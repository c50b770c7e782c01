//! Interned spellings, so that comparing or looking up a name is integer work.
//!
//! Words that a parser matches on are interned first and in a fixed order, which makes their
//! symbols constants. [`words!`](crate::words) declares such a list.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// The spelling of a name or a literal. Symbols are dense, so they can index a vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

impl Symbol {
    /// The symbol that was interned as number `index`.
    pub const fn at(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its place in the order of interning.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The spellings behind [`Symbol`]s.
#[derive(Debug)]
pub struct Symbols {
    text: String,
    /// Where each spelling starts in `text`, and where the last one ends.
    bounds: Vec<u32>,
    table: HashTable<Symbol>,
}

impl Symbols {
    /// A table that holds the empty spelling alone, with room for `capacity` more.
    pub fn with_capacity(capacity: usize) -> Self {
        let mut symbols = Self {
            text: String::with_capacity(capacity * 8),
            bounds: Vec::with_capacity(capacity),
            table: HashTable::with_capacity(capacity),
        };
        symbols.bounds.push(0);
        symbols.intern("");
        symbols
    }

    /// The symbol for `spelling`.
    #[inline]
    pub fn intern(&mut self, spelling: &str) -> Symbol {
        let hash = FxBuildHasher.hash_one(spelling.as_bytes());
        let same =
            |&symbol: &Symbol| bytes(&self.text, &self.bounds, symbol) == spelling.as_bytes();
        match self.table.find(hash, same) {
            Some(&symbol) => symbol,
            None => self.add(hash, spelling),
        }
    }

    fn add(&mut self, hash: u64, spelling: &str) -> Symbol {
        let symbol = Symbol::at(self.count());
        self.text.push_str(spelling);
        self.bounds.push(self.text.len() as u32);
        let rehash = |&old: &Symbol| FxBuildHasher.hash_one(bytes(&self.text, &self.bounds, old));
        self.table.insert_unique(hash, symbol, rehash);
        symbol
    }

    /// How many symbols there are.
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }
}

impl std::ops::Index<Symbol> for Symbols {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize]
    }
}

#[inline]
fn bytes<'a>(text: &'a str, bounds: &[u32], symbol: Symbol) -> &'a [u8] {
    &text.as_bytes()[bounds[symbol.index()] as usize..bounds[symbol.index() + 1] as usize]
}

/// Declares a [`Symbol`] constant for each word, `SPELLINGS` to intern them from, and `END`, the
/// index after the last. A language's list starts at [`word::END`](crate::word::END) and repeats no
/// word of [`word`](crate::word).
#[macro_export]
macro_rules! words {
    (from $first:expr; $($name:ident = $spelling:literal,)*) => {
        /// The words in the order of their symbols, each followed by a space.
        pub const SPELLINGS: &str = concat!($($spelling, " "),*);
        /// The index after that of the last word.
        pub const END: usize = $first + ORDER.len();
        const ORDER: &[&str] = &[$($spelling),*];
        $(
            #[doc = concat!("`", $spelling, "`")]
            pub const $name: $crate::Symbol =
                $crate::Symbol::at($first + $crate::position_of(ORDER, $spelling));
        )*
    };
}

/// Where `word` stands in `words`. It serves [`words!`].
#[doc(hidden)]
pub const fn position_of(words: &[&str], word: &str) -> usize {
    let mut position = 0;
    loop {
        let (candidate, wanted) = (words[position].as_bytes(), word.as_bytes());
        let mut same = 0;
        while same < candidate.len() && same < wanted.len() && candidate[same] == wanted[same] {
            same += 1;
        }
        if same == candidate.len() && same == wanted.len() {
            return position;
        }
        position += 1;
    }
}
