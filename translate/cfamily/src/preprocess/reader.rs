//! The stack of open files: finding them, reading their tokens, and passing over what `#if` drops.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::macros::Macros;
use crate::{
    Includes, Outcome, Point, SOURCE_LIMIT, SourceFile, Symbol, Symbols, Token, TokenKind, Unit,
};

/// How deep `#include` may nest.
pub const INCLUDE_LIMIT: usize = 200;

/// How many tokens one compile may read from included files, and what opening one counts as.
const INCLUDED_TOKEN_LIMIT: usize = 1 << 24;
const TOKENS_PER_INCLUSION: usize = 16;

/// A file that this compile has read.
struct Known {
    path: String,
    file: Arc<SourceFile>,
    /// The unit's symbol for each of the file's own; the empty symbol until it is first needed.
    symbols: Vec<Symbol>,
    once: bool,
    included: bool,
}

/// An `#if` whose `#endif` is still to come.
pub(super) struct Conditional {
    pub point: Point,
    pub taken: bool,
    pub after_else: bool,
}

struct Open {
    known: usize,
    start: Point,
    next: usize,
    conditionals: Vec<Conditional>,
}

pub(super) struct Reader<'a> {
    includes: &'a dyn Includes,
    directories: &'a [String],
    known: Vec<Known>,
    /// An index into `known` for each normalized path that was asked for.
    by_path: FxHashMap<String, Option<usize>>,
    current: Open,
    outer: Vec<Open>,
    included_tokens: usize,
}

impl Known {
    #[inline]
    fn symbol(&mut self, local: Symbol, symbols: &mut Symbols) -> Symbol {
        translate(&self.file, &mut self.symbols, local, symbols)
    }
}

#[inline(always)]
fn translate(
    file: &SourceFile,
    table: &mut [Symbol],
    local: Symbol,
    symbols: &mut Symbols,
) -> Symbol {
    let slot = &mut table[local.index()];
    if (*slot == Symbol::default()) & (local != Symbol::default()) {
        *slot = symbols.adopt(&file.spellings, local);
    }
    *slot
}

impl<'a> Reader<'a> {
    pub fn new(includes: &'a dyn Includes, directories: &'a [String]) -> Self {
        Self {
            includes,
            directories,
            known: Vec::new(),
            by_path: FxHashMap::default(),
            current: Open {
                known: 0,
                start: Point::default(),
                next: 0,
                conditionals: Vec::new(),
            },
            outer: Vec::new(),
            included_tokens: 0,
        }
    }

    pub fn into_included(self) -> Vec<String> {
        self.known
            .into_iter()
            .filter(|known| known.included)
            .map(|known| known.path)
            .collect()
    }

    fn add(&mut self, path: String, file: Arc<SourceFile>) -> usize {
        self.by_path
            .insert(normalize(&path), Some(self.known.len()));
        let symbols = vec![Symbol::default(); file.spellings.count()];
        self.known.push(Known {
            path,
            file,
            symbols,
            once: false,
            included: false,
        });
        self.known.len() - 1
    }

    pub fn open_main(
        &mut self,
        unit: &mut Unit,
        name: &str,
        file: &Arc<SourceFile>,
    ) -> Outcome<()> {
        let known = self.add(name.to_owned(), file.clone());
        self.current = self.open(unit, known, None)?;
        Ok(())
    }

    fn open(&self, unit: &mut Unit, known: usize, included_at: Option<Point>) -> Outcome<Open> {
        let Known { path, file, .. } = &self.known[known];
        if unit.sources.bytes_read + file.text().len() > SOURCE_LIMIT {
            let message =
                format!("'{path}' takes the source over the limit of {SOURCE_LIMIT} bytes");
            return Err(unit.error(included_at.unwrap_or_default(), message));
        }
        let start = unit
            .sources
            .include(file.clone(), unit.symbols.intern(path), included_at);
        if let Some(offset) = file.open_comment {
            return Err(unit.error(
                start.plus(offset as u32),
                "this comment has no closing '*/'",
            ));
        }
        Ok(Open {
            known,
            start,
            next: 0,
            conditionals: Vec::new(),
        })
    }

    /// Searches for the file `name`: a `quoted` one first beside each open file, innermost first.
    pub fn find(
        &mut self,
        unit: &mut Unit,
        name: &str,
        quoted: bool,
        point: Point,
    ) -> Outcome<Option<usize>> {
        let name = name.replace('\\', "/");
        let open_files = if quoted { self.outer.len() + 1 } else { 0 };
        for attempt in 0..=open_files + self.directories.len() {
            let directory = match attempt.checked_sub(open_files) {
                _ if name.starts_with('/') || name.get(1..3) == Some(":/") => "",
                Some(index) => self.directories.get(index).map_or("", String::as_str),
                None => {
                    let open = self
                        .outer
                        .get(self.outer.len() - attempt)
                        .unwrap_or(&self.current);
                    let path = &self.known[open.known].path;
                    &path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)]
                }
            };
            let separator = if directory.is_empty() || directory.ends_with(['/', '\\']) {
                ""
            } else {
                "/"
            };
            let path = [directory, separator, &name].concat();
            if let Some(known) = self.read(unit, path, point)? {
                return Ok(Some(known));
            }
        }
        Ok(None)
    }

    fn read(&mut self, unit: &mut Unit, path: String, point: Point) -> Outcome<Option<usize>> {
        let normalized = normalize(&path);
        if let Some(&known) = self.by_path.get(&normalized) {
            return Ok(known);
        }
        match self.includes.read(&path) {
            Ok(Some(file)) => Ok(Some(self.add(path, file))),
            Ok(None) => {
                // `absent/../x` names no file even where `x` does.
                if !path.contains("../") {
                    self.by_path.insert(normalized, None);
                }
                Ok(None)
            }
            Err(error) => Err(unit.error(point, format!("cannot read '{path}': {error}"))),
        }
    }

    /// Goes on in the file `known`, unless its guard or `#pragma once` says that nothing is new.
    pub fn include(
        &mut self,
        unit: &mut Unit,
        macros: &Macros,
        known: usize,
        point: Point,
    ) -> Outcome<()> {
        let entry = &mut self.known[known];
        entry.included = true;
        let guard = entry
            .file
            .guard
            .map(|guard| entry.symbol(guard, &mut unit.symbols));
        if entry.once || guard.is_some_and(|guard| macros.is_defined(guard)) {
            return Ok(());
        }
        if self.outer.len() >= INCLUDE_LIMIT {
            return Err(unit.error(
                point,
                format!("#include nests deeper than the limit of {INCLUDE_LIMIT}"),
            ));
        }
        self.included_tokens += entry.file.tokens.len() + TOKENS_PER_INCLUSION;
        if self.included_tokens > INCLUDED_TOKEN_LIMIT {
            return Err(unit.error(
                point,
                format!("included files exceed the limit of {INCLUDED_TOKEN_LIMIT} tokens"),
            ));
        }
        let inner = self.open(unit, known, Some(point))?;
        self.outer.push(std::mem::replace(&mut self.current, inner));
        Ok(())
    }

    pub fn mark_once(&mut self) {
        self.known[self.current.known].once = true;
    }

    /// Leaves a file that has ended, and says whether there is one to go back to.
    pub fn close(&mut self, unit: &mut Unit) -> Outcome<bool> {
        if let Some(conditional) = self.current.conditionals.pop() {
            return Err(unit.error(conditional.point, "this conditional has no #endif"));
        }
        Ok(self.outer.pop().map(|outer| self.current = outer).is_some())
    }

    pub fn conditionals(&mut self) -> &mut Vec<Conditional> {
        &mut self.current.conditionals
    }

    /// The next token of the current file. Its end token comes again and again.
    pub fn next(&mut self, unit: &mut Unit) -> Token {
        let known = &mut self.known[self.current.known];
        let token = known.file.tokens[self.current.next];
        self.current.next += usize::from(token.kind != TokenKind::End);
        Token {
            symbol: known.symbol(token.symbol, &mut unit.symbols),
            point: self.current.start.plus(token.point.offset()),
            ..token
        }
    }

    /// Whether the next token of the current file is `(`.
    pub fn at_parenthesis(&self) -> bool {
        self.known[self.current.known].file.tokens[self.current.next].kind == TokenKind::LeftParen
    }

    /// The tokens up to the end of the logical line.
    pub fn rest_of_line(&mut self, unit: &mut Unit) -> Vec<Token> {
        let Known { file, symbols, .. } = &mut self.known[self.current.known];
        let line = file.rest_of_line(self.current.next - 1);
        self.current.next += line.len();
        let place = |&token: &Token| Token {
            symbol: translate(file, symbols, token.symbol, &mut unit.symbols),
            point: self.current.start.plus(token.point.offset()),
            ..token
        };
        line.iter().map(place).collect()
    }

    /// Appends tokens to `output` for as long as none needs the preprocessor, which is most of a file.
    pub fn copy_plain_tokens(&mut self, unit: &mut Unit, macros: &Macros, output: &mut Vec<Token>) {
        let known = &mut self.known[self.current.known];
        let before = output.len();
        for &token in &known.file.tokens[self.current.next..] {
            let symbol = translate(
                &known.file,
                &mut known.symbols,
                token.symbol,
                &mut unit.symbols,
            );
            if matches!(token.kind, TokenKind::Hash | TokenKind::End) || macros.is_defined(symbol) {
                break;
            }
            output.push(Token {
                symbol,
                point: self.current.start.plus(token.point.offset()),
                ..token
            });
        }
        self.current.next += output.len() - before;
    }

    /// Moves to the next `#elif`, `#else` or `#endif` of the innermost conditional.
    pub fn skip_branch(&mut self) {
        let file = &self.known[self.current.known].file;
        let from = file
            .directives
            .partition_point(|&index| (index as usize) < self.current.next);
        self.current.next = match file.next_branch(from) {
            Some(number) => file.directives[number] as usize,
            None => file.tokens.len() - 1,
        };
    }
}

/// `path` without `.`, `..` and doubled separators, so that two spellings of it compare equal.
fn normalize(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    [
        if path.starts_with('/') { "/" } else { "" },
        &parts.join("/"),
    ]
    .concat()
}
