//! What the compiles of one build learn from one another.
//!
//! Shaders include the same headers, and use a small part of them. Each function must be checked,
//! but a declaration that follows the same tokens under the same options gets the same verdict. So
//! once one compile has found it sound, another may pass over it if nothing there names it.

use std::ops::Range;
use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::{Preprocessed, Symbol, Symbols, Token, TokenKind, literal};

/// How many digests are remembered. Past that, all are forgotten.
const CAPACITY: usize = 1 << 19;

/// A declaration that matters only to code that names it.
#[derive(Clone, Debug)]
pub struct Optional {
    /// Its positions in the preprocessor's output.
    pub tokens: Range<usize>,
    /// The position of the name that it declares.
    pub name: usize,
    /// The end of the tokens that its verdict depends on. A method sees all of its struct.
    pub context_end: usize,
}

/// The [`Optional`] declarations that were found sound, for any number of compiles on any thread.
#[derive(Debug, Default)]
pub struct Precedents {
    /// Under the digest of all that their verdicts depend on.
    sound: RwLock<FxHashMap<u128, Box<[Optional]>>>,
}

/// The input of one compile, as [`Precedents`] see it.
#[derive(Debug)]
pub struct Case<'a> {
    precedents: &'a Precedents,
    tokens: &'a [Token],
    /// Each position where a declaration may end, with a digest of all before it.
    digests: Vec<(usize, u128)>,
}

impl Precedents {
    /// Looks at `input`. `options` has all else that a verdict depends on.
    pub fn case<'a>(
        &'a self,
        input: &'a Preprocessed,
        symbols: &Symbols,
        options: &str,
    ) -> Case<'a> {
        let spellings = (0..symbols.count()).map(|index| &symbols[Symbol::at(index)]);
        let hashes: Vec<u64> = spellings.map(|text| xxh3_64(text.as_bytes())).collect();
        let hash = |token: &Token| hashes[token.symbol.index()] ^ token.kind as u64;

        let (mut digests, mut digest) = (Vec::new(), xxh3_128(options.as_bytes()));
        let (mut pragmas, mut words) = (input.pragmas.iter().peekable(), Vec::new());
        let mut start = 0;
        for end in declaration_ends(&input.tokens) {
            words.clear();
            words.extend([digest as u64, (digest >> 64) as u64]);
            words.extend(input.tokens[start..end].iter().map(hash));
            while let Some(pragma) = pragmas.next_if(|pragma| pragma.position < end) {
                words.push(pragma.position as u64);
                words.extend(pragma.tokens.iter().map(hash));
            }
            digest = xxh3_128(bytemuck::cast_slice(&words));
            digests.push((end, digest));
            start = end;
        }
        Case {
            precedents: self,
            tokens: &input.tokens,
            digests,
        }
    }
}

/// The positions after each `}`, and after each `;` that is outside all braces.
fn declaration_ends(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0_isize;
    (1..).zip(tokens).filter_map(move |(end, token)| {
        let closes = token.kind == TokenKind::RightBrace;
        depth += isize::from(token.kind == TokenKind::LeftBrace) - isize::from(closes);
        (closes || depth == 0 && token.kind == TokenKind::Semicolon).then_some(end)
    })
}

impl Case<'_> {
    /// The declarations that are known to be sound, and that neither `entry_point` nor the rest of
    /// the input leads to. They are in order.
    pub fn unneeded(&self, symbols: &mut Symbols, entry_point: &str) -> Vec<Range<usize>> {
        let known = self.known();
        let mut search = Search::default();
        let mut start = 0;
        for declaration in &known {
            let name = self.tokens[declaration.name].symbol;
            let homonyms = search.unnamed.entry(name).or_default();
            homonyms.push(declaration.tokens.clone());
            search.needed.push(start..declaration.tokens.start);
            start = declaration.tokens.end;
        }
        search.needed.push(start..self.tokens.len());
        search.name_path(entry_point, symbols);
        search.run(self.tokens, symbols);
        let mut unneeded: Vec<_> = search.unnamed.into_values().flatten().collect();
        unneeded.sort_unstable_by_key(|tokens| tokens.start);
        unneeded
    }

    /// The declarations of the input that are known to be sound, in order and none within another.
    fn known(&self) -> Vec<Optional> {
        let sound = self.precedents.sound.read();
        let sound = sound.unwrap_or_else(PoisonError::into_inner);
        let mut known: Vec<Optional> = Vec::new();
        let groups = self.digests.iter().filter_map(|(_, key)| sound.get(key));
        for found in groups.flatten() {
            while known
                .pop_if(|last| last.tokens.end > found.tokens.start)
                .is_some()
            {}
            known.push(found.clone());
        }
        known
    }

    /// Tells later compiles that `declarations`, which are in the order of their ends, are sound.
    pub fn settle(&self, declarations: &[Optional]) {
        let key = |declaration: &Optional| {
            let earlier = self
                .digests
                .partition_point(|&(end, _)| end < declaration.context_end);
            self.digests.get(earlier).map(|&(_, digest)| digest)
        };
        let sound = self.precedents.sound.write();
        let mut sound = sound.unwrap_or_else(PoisonError::into_inner);
        if sound.len() > CAPACITY {
            sound.clear();
        }
        for group in declarations.chunk_by(|left, right| key(left) == key(right)) {
            if let Some(key) = key(&group[0]) {
                sound.entry(key).or_insert_with(|| group.into());
            }
        }
    }
}

/// Follows names from the tokens that are needed to the declarations that they may mean.
#[derive(Default)]
struct Search {
    unnamed: FxHashMap<Symbol, Vec<Range<usize>>>,
    /// The needed tokens that have not been looked at.
    needed: Vec<Range<usize>>,
}

impl Search {
    fn run(&mut self, tokens: &[Token], symbols: &mut Symbols) {
        let mut seen = vec![false; symbols.count()];
        while let Some(range) = self.needed.pop() {
            for token in &tokens[range] {
                if std::mem::replace(&mut seen[token.symbol.index()], true) {
                    continue;
                }
                self.name(token.symbol);
                // An attribute may name a function in a string.
                if token.kind == TokenKind::String {
                    self.name_path(&literal::unquote(&symbols[token.symbol]), symbols);
                }
            }
        }
    }

    fn name(&mut self, name: Symbol) {
        self.needed
            .extend(self.unnamed.remove(&name).unwrap_or_default());
    }

    fn name_path(&mut self, path: &str, symbols: &mut Symbols) {
        self.name(symbols.intern(path.rsplit(':').next().unwrap_or(path)));
    }
}
