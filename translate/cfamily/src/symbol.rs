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

/// A spelling in 16 bytes, which are compared and hashed without a loop.
///
/// A short spelling is its bytes, with its length in the last. A longer one has only a hash here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(u64, u64);

impl Key {
    const LONG: u64 = u64::MAX;

    fn of(spelling: &str) -> Self {
        let mut bytes = [0; 16];
        match bytes[..15].get_mut(..spelling.len()) {
            Some(start) => start.copy_from_slice(spelling.as_bytes()),
            None => return Self(FxBuildHasher.hash_one(spelling.as_bytes()), Self::LONG),
        }
        Self::short(u128::from_le_bytes(bytes), spelling.len())
    }

    /// The key of the `length` low bytes of `bytes`, whose others are zero. There are at most 15.
    #[inline]
    pub fn short(bytes: u128, length: usize) -> Self {
        Self(bytes as u64, (bytes >> 64) as u64 | (length as u64) << 56)
    }

    #[inline]
    fn hash(self) -> u64 {
        // The low bits of a product depend on the first bytes alone, so the high half is folded in.
        let product =
            u128::from(self.0 ^ 0x243f_6a88_85a3_08d3) * u128::from(self.1 ^ 0x9e37_79b9_7f4a_7c15);
        product as u64 ^ (product >> 64) as u64
    }
}

/// The spellings behind [`Symbol`]s.
#[derive(Debug)]
pub struct Symbols {
    text: String,
    /// Where each spelling starts in `text`, and where the last one ends.
    bounds: Vec<u32>,
    keys: Vec<Key>,
    table: HashTable<Symbol>,
}

impl Symbols {
    /// A table that holds the empty spelling alone, with room for `capacity` more.
    pub fn with_capacity(capacity: usize) -> Self {
        let mut symbols = Self {
            text: String::with_capacity(capacity * 8),
            bounds: Vec::with_capacity(capacity),
            keys: Vec::with_capacity(capacity),
            table: HashTable::with_capacity(capacity),
        };
        symbols.bounds.push(0);
        symbols.intern("");
        symbols
    }

    /// The symbol for `spelling`.
    pub fn intern(&mut self, spelling: &str) -> Symbol {
        self.intern_keyed(Key::of(spelling), || spelling)
    }

    /// The symbol here for what `symbol` is in `other`.
    pub(crate) fn adopt(&mut self, other: &Self, symbol: Symbol) -> Symbol {
        self.intern_keyed(other.keys[symbol.index()], || &other[symbol])
    }

    /// The symbol for `spelling`, whose key is `key`.
    #[inline]
    pub(crate) fn intern_keyed<'a>(&mut self, key: Key, spelling: impl Fn() -> &'a str) -> Symbol {
        let same = |&symbol: &Symbol| {
            self.keys[symbol.index()] == key && (key.1 != Key::LONG || &self[symbol] == spelling())
        };
        match self.table.find(key.hash(), same) {
            Some(&symbol) => symbol,
            None => self.add(key, spelling()),
        }
    }

    fn add(&mut self, key: Key, spelling: &str) -> Symbol {
        let symbol = Symbol::at(self.count());
        self.text.push_str(spelling);
        self.bounds.push(self.text.len() as u32);
        self.keys.push(key);
        self.table
            .insert_unique(key.hash(), symbol, |old| self.keys[old.index()].hash());
        symbol
    }

    /// How many symbols there are.
    pub fn count(&self) -> usize {
        self.keys.len()
    }
}

impl std::ops::Index<Symbol> for Symbols {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize]
    }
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
