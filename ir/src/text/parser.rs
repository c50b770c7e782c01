//! The parser's state, and the small pieces of grammar that every dialect's syntax is made of.

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;

use super::parse_element::Aliases;
use super::scopes::Scopes;
use super::{Cursor, Mark};
use crate::{
    DialectInfo, ElementInfo, Ir, Location, Name, OpInfo, Parameter, Result, builtin, nesting,
};

/// What the parser may accept.
#[derive(Clone, Copy, Default)]
pub struct ParseOptions<'a> {
    /// The dialects that it knows, besides the builtin one.
    pub dialects: &'a [&'static DialectInfo],
    /// Whether the ops, types and attributes of other dialects pass through.
    pub allow_unregistered: bool,
}

/// Reads the text form into an [`Ir`]. It dereferences to a [`Cursor`], which reads tokens.
pub struct Parser<'a> {
    /// Where what is read goes.
    pub ir: &'a mut Ir,
    pub(super) cursor: Cursor<'a>,
    pub(super) options: ParseOptions<'a>,
    pub(super) aliases: Aliases<'a>,
    pub(super) scopes: Scopes<'a>,
    file: Name,
    /// The ops of the dialects that the text has named so far.
    op_kinds: FxHashMap<&'static str, &'static OpInfo>,
    loaded: Vec<&'static str>,
    depth: usize,
}

impl<'a> Deref for Parser<'a> {
    type Target = Cursor<'a>;

    #[inline]
    fn deref(&self) -> &Cursor<'a> {
        &self.cursor
    }
}

impl DerefMut for Parser<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cursor
    }
}

impl<'a> Parser<'a> {
    /// A parser at the start of `source`, the content of `file`.
    pub fn new(ir: &'a mut Ir, file: &'a str, source: &'a str, options: ParseOptions<'a>) -> Self {
        Self {
            file: ir.name(file),
            ir,
            cursor: Cursor::new(file, source),
            options,
            aliases: Aliases::default(),
            scopes: Scopes::default(),
            op_kinds: FxHashMap::default(),
            loaded: Vec::new(),
            depth: 0,
        }
    }

    /// The location of `mark` in the text.
    pub fn location_of(&self, mark: Mark) -> Location {
        let (line, column) = mark.line_and_column();
        Location::new(self.file, line, column)
    }

    /// The dialect that `name` starts with, if it is known.
    pub(super) fn dialect(&self, name: &str) -> Option<&'static DialectInfo> {
        let prefix = name.split_once('.').map_or(name, |(prefix, _)| prefix);
        let mut known = self
            .options
            .dialects
            .iter()
            .copied()
            .chain([&builtin::DIALECT]);
        known.find(|dialect| dialect.name == prefix)
    }

    #[inline]
    pub(super) fn op_kind(&mut self, name: &str) -> Option<&'static OpInfo> {
        if let Some(&info) = self.op_kinds.get(name) {
            return Some(info);
        }
        let dialect = self
            .dialect(name)
            .filter(|dialect| !self.loaded.contains(&dialect.name))?;
        self.loaded.push(dialect.name);
        self.op_kinds
            .extend(dialect.all_ops().map(|info| (info.name, info)));
        self.op_kinds.get(name).copied()
    }

    pub(super) fn element_kind(&self, name: &str, is_type: bool) -> Option<&'static ElementInfo> {
        self.dialect(name)?
            .elements
            .iter()
            .copied()
            .find(|info| info.is_type == is_type && info.name == name)
    }

    /// Runs `body`, which reads something that may hold more of its kind.
    #[inline]
    pub fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= nesting::TYPE_LIMIT {
            return Err(self.too_deep(self.mark()));
        }
        self.depth += 1;
        let result = nesting::descend(self.depth, || body(self));
        self.depth -= 1;
        result
    }

    pub(super) fn too_deep(&self, mark: Mark) -> crate::Diagnostic {
        self.error_at(
            mark,
            format!(
                "types and attributes nest deeper than the limit of {}",
                nesting::TYPE_LIMIT
            ),
        )
    }

    /// Reads one or more items with commas between them.
    #[inline]
    pub fn separated<T, List: FromIterator<T>>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<List> {
        let mut first = true;
        std::iter::from_fn(|| (std::mem::take(&mut first) || self.eat(",")).then(|| item(self)))
            .collect()
    }

    /// Reads `open`, any number of items with commas between them, and `close`.
    #[inline]
    pub fn list<T, List: FromIterator<T>>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<List> {
        self.expect(open)?;
        let items = if self.peek(close) {
            List::from_iter([])
        } else {
            self.separated(item)?
        };
        self.expect(close).map(|()| items)
    }

    /// Reads a string.
    pub fn string(&mut self) -> Result<Name> {
        let start = self.mark();
        let text = self.quoted()?;
        if text.is_ascii() && !text.contains('\\') {
            return Ok(self.ir.name(text));
        }
        let unknown = || {
            self.error_at(
                start,
                r#"a string's escapes are \n, \t, \", \\ and \ with two hexadecimal digits"#,
            )
        };
        let bytes = unescape(text.as_bytes()).ok_or_else(unknown)?;
        Ok(self.ir.name_from_bytes(&bytes))
    }

    /// Reads a bare word or a string.
    pub fn word_or_string(&mut self) -> Result<Name> {
        if self.byte() == b'"' {
            self.string()
        } else {
            self.cursor.word().map(|word| self.ir.name(word))
        }
    }

    /// Reads `@name` or `@"name"`.
    pub fn symbol(&mut self) -> Result<Name> {
        self.expect("@")?;
        self.word_or_string()
    }

    /// Reads `<name = value, ...>`, where `each` reads what follows one of `names` and its `=`.
    pub fn fields(
        &mut self,
        names: &[&str],
        mut each: impl FnMut(&mut Self, &str) -> Result<()>,
    ) -> Result<()> {
        self.nested(|parser| {
            parser.list("<", ">", |parser| {
                let name = names[parser.one_of(names)?];
                parser.expect("=")?;
                each(parser, name)
            })
        })
    }

    /// Reads a field into `field`, which must still be empty.
    pub fn field<T: Parameter>(&mut self, field: &mut Option<T>) -> Result<()> {
        if field.is_some() {
            return Err(self.error("this field is given twice"));
        }
        self.nested(T::parse).map(|value| *field = Some(value))
    }

    /// The field called `name`: what was read, or else what leaving it out means.
    pub fn required<T: Parameter>(&self, field: Option<T>, name: &str) -> Result<T> {
        field
            .or_else(T::absent)
            .ok_or_else(|| self.error(format!("the field `{name}` is missing before this")))
    }
}

fn unescape(mut text: &[u8]) -> Option<Vec<u8>> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut bytes = Vec::with_capacity(text.len());
    loop {
        let (byte, rest) = match text {
            [] => return Some(bytes),
            [b'\\', b'n', rest @ ..] => (b'\n', rest),
            [b'\\', b't', rest @ ..] => (b'\t', rest),
            [b'\\', byte @ (b'\\' | b'"'), rest @ ..] => (*byte, rest),
            [b'\\', high, low, rest @ ..] => ((digit(high)? << 4 | digit(low)?) as u8, rest),
            [b'\\', ..] => return None,
            [byte, rest @ ..] => (*byte, rest),
        };
        bytes.push(byte);
        text = rest;
    }
}
