//! Reading types, attributes, their aliases and locations.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cursor::{integer_value, is_word_byte, string_length};
use super::{Mark, Parser};
use crate::builtin::{
    ArrayAttr, DenseArrayAttr, DenseAttr, DictionaryAttr, FloatType, FunctionType, IndexType,
    IntegerType, OpaqueAttr, OpaqueType, StringAttr, SymbolRef, TypeAttr, VectorType,
};
use crate::{
    Attribute, Definition, Element, Handle, Location, Name, Op, Result, Spelling, Type, nesting,
};

/// Builtin types that are passed through as text, with and without brackets.
const SHAPED_TYPES: &[&str] = &["vector", "tensor", "memref", "complex", "tuple"];
const RARE_FLOATS: &[&str] = &[
    "tf32",
    "f80",
    "f128",
    "f4E2M1FN",
    "f6E2M3FN",
    "f6E3M2FN",
    "f8E3M4",
    "f8E4M3",
    "f8E4M3FNUZ",
    "f8E4M3B11FNUZ",
    "f8E5M2FNUZ",
    "f8E8M0FNU",
];
/// Builtin attributes that are passed through as text.
const OPAQUE_ATTRIBUTES: &[&str] = &[
    "affine_map",
    "affine_set",
    "strided",
    "sparse",
    "dense_resource",
    "distinct",
    "loc",
];
/// How long passed-through text may grow by having its aliases written out.
const EXPANSION_LIMIT: usize = 1 << 20;
/// The longest vector whose constants are held as numbers.
const LONGEST_DENSE: u32 = 1 << 16;

#[derive(Default)]
pub(super) struct Aliases<'a> {
    /// By whether it is a type and by name: what it is, and its text with aliases written out.
    elements: FxHashMap<(bool, &'a str), (Element, Option<String>)>,
    locations: FxHashMap<&'a str, Location>,
    /// Ops whose location is an alias that is defined later in the file.
    unlocated: Vec<(Op, &'a str)>,
}

impl<'a> Parser<'a> {
    /// Reads `!name = type` or `#name = attribute`.
    pub(super) fn alias_definition(&mut self) -> Result<()> {
        let (start, is_type) = (self.mark(), self.byte() == b'!');
        let sigil = self.byte();
        let name = self.label(sigil, "the name of an alias")?;
        self.expect("=")?;
        let body = self.mark();
        if !is_type && self.peek("loc") {
            let location = self.location(None)?;
            self.aliases.locations.insert(name, location);
            self.reset(body);
        }
        let element = if is_type {
            self.ty()?.into()
        } else {
            self.attribute()?.into()
        };
        // Only what is passed through needs the text, and copying all of it would be quadratic.
        let text = self.since(body);
        let wanted = self.options.allow_unregistered || !text[1..].contains(['!', '#']);
        let text = wanted.then(|| self.expand(text)).flatten();
        match self
            .aliases
            .elements
            .insert((is_type, name), (element, text))
        {
            Some(_) => Err(self.error_at(start, format!("the alias `{name}` is already defined"))),
            None => Ok(()),
        }
    }

    /// `text` with the aliases in it written out, unless that is too long.
    fn expand(&self, text: &str) -> Option<String> {
        let mut expanded = String::new();
        let mut rest = text;
        while let Some(start) = rest.find(['!', '#', '"']) {
            let bytes = &rest.as_bytes()[start..];
            let length = match bytes[0] {
                b'"' => string_length(bytes).unwrap_or(1),
                _ => {
                    1 + bytes[1..]
                        .iter()
                        .take_while(|&&byte| is_word_byte(byte))
                        .count()
                }
            };
            let key = (bytes[0] == b'!', &rest[start + 1..start + length]);
            match self.aliases.elements.get(&key).filter(|_| bytes[0] != b'"') {
                Some((_, meant)) => {
                    // A location inside another is written without its `loc(...)`.
                    let meant = meant.as_deref()?;
                    let inner = meant
                        .strip_prefix("loc(")
                        .filter(|_| text.starts_with("loc("));
                    expanded.extend([
                        &rest[..start],
                        inner
                            .and_then(|inner| inner.strip_suffix(')'))
                            .unwrap_or(meant),
                    ]);
                }
                None => expanded.push_str(&rest[..start + length]),
            }
            if expanded.len() > text.len() + EXPANSION_LIMIT {
                return None;
            }
            rest = &rest[start + length..];
        }
        Some(expanded + rest)
    }

    /// Passes any brackets that are next, and interns the text since `start`.
    fn opaque(&mut self, start: Mark, brackets: &[u8]) -> Result<Name> {
        let mut text = self.since(start).to_owned();
        while brackets.contains(&self.byte()) && !self.at_line_end() {
            text.push_str(self.balanced()?);
        }
        let too_long = || {
            self.error_at(
                start,
                "the aliases in this are past the limit for text that is passed through",
            )
        };
        let text = self.expand(&text).ok_or_else(too_long)?;
        Ok(self.ir.name(&text))
    }

    /// Reads `!name...` or `#name...`: an alias, or a type or attribute of a dialect.
    fn named<H: Handle>(&mut self) -> Result<Option<H>> {
        let (start, sigil) = (self.mark(), self.byte());
        let name = self.label(sigil, "a name")?;
        if !name.contains('.') && self.byte() != b'<' {
            let alias = self.aliases.elements.get(&(H::IS_TYPE, name));
            let missing = || {
                self.error_at(
                    start,
                    format!("the alias `{}{name}` is not defined", char::from(sigil)),
                )
            };
            return alias
                .map(|&(element, _)| Some(H::wrap(element)))
                .ok_or_else(missing);
        }
        let Some(info) = self.element_kind(name, H::IS_TYPE) else {
            let what = if H::IS_TYPE { "type" } else { "attribute" };
            return self.check_unregistered(start, what, name).map(|()| None);
        };
        let bracketed = info.spelling == Spelling::Bracketed;
        bracketed.then(|| self.expect("<")).transpose()?;
        let element = self.nested(info.parse)?;
        bracketed.then(|| self.expect(">")).transpose()?;
        self.shallow(start, H::wrap(element)).map(Some)
    }

    /// Fails unless `name`, which is not known, may pass through.
    pub(super) fn check_unregistered(&self, start: Mark, what: &str, name: &str) -> Result<()> {
        let message = match self.dialect(name) {
            // Upstream's dialect of the same name may have more types and attributes.
            Some(_) if self.options.allow_unregistered && what != "op" => return Ok(()),
            Some(dialect) => format!("the dialect `{}` has no {what} `{name}`", dialect.name),
            None if self.options.allow_unregistered => return Ok(()),
            None => format!(
                "the {what} `{name}` is of no known dialect; --allow-unregistered-dialect passes it through"
            ),
        };
        Err(self.error_at(start, message))
    }

    /// Aliases let a short text nest without end, so depth is checked on what was built too.
    fn shallow<H: Handle>(&self, start: Mark, handle: H) -> Result<H> {
        if handle.into().depth(self.ir) > nesting::TYPE_LIMIT {
            Err(self.too_deep(start))
        } else {
            Ok(handle)
        }
    }

    fn intern_at<T: Definition>(&mut self, start: Mark, content: T) -> Result<T::Handle> {
        let handle = self.ir.intern(content);
        self.shallow(start, handle)
    }

    /// Reads a type or an attribute, with its name, which must be a `T`.
    pub fn element<T: Definition>(&mut self) -> Result<T> {
        let start = self.mark();
        let element: Element = if T::Handle::IS_TYPE {
            self.ty()?.into()
        } else {
            self.attribute()?.into()
        };
        element
            .get(self.ir)
            .cloned()
            .ok_or_else(|| self.error_at(start, format!("expected a {}", T::NAME)))
    }

    /// Reads a type.
    pub fn ty(&mut self) -> Result<Type> {
        let start = self.mark();
        match self.byte() {
            b'(' => {
                let function = self.nested(Self::function_type)?;
                return self.intern_at(start, function);
            }
            b'!' => {
                if let Some(ty) = self.named()? {
                    return Ok(ty);
                }
            }
            _ => {
                let word = self.word().map_err(|_| self.expected("a type"))?;
                if let Some(ty) = self.builtin_type(word) {
                    return self.shallow(start, ty);
                } else if !SHAPED_TYPES.contains(&word) && !RARE_FLOATS.contains(&word) {
                    return Err(self.error_at(start, format!("expected a type, found `{word}`")));
                } else if word == "vector" && self.is_plain_vector() {
                    self.expect("<")?;
                    let vector = VectorType {
                        length: self.dimension()?,
                        element: self.nested(Self::ty)?,
                    };
                    self.expect(">")?;
                    return self.intern_at(start, vector);
                }
            }
        }
        let text = self.opaque(start, b"<")?;
        Ok(self.ir.intern(OpaqueType(text)))
    }

    /// Whether the brackets that are next have one fixed dimension.
    fn is_plain_vector(&mut self) -> bool {
        let start = self.mark();
        let plain =
            self.eat("<") && self.dimension().is_ok() && !matches!(self.byte(), b'0'..=b'9' | b'[');
        self.reset(start);
        plain
    }

    #[inline]
    fn builtin_type(&mut self, word: &str) -> Option<Type> {
        let integer = |prefix| {
            word.strip_prefix(prefix)?
                .parse::<u32>()
                .ok()
                .filter(|&width| width < 1 << 24)
        };
        Some(match word {
            "f32" => Type::F32,
            "i32" => Type::I32,
            "i1" => Type::I1,
            "none" => Type::NONE,
            "index" => self.ir.intern(IndexType),
            "vector" => return None,
            _ => match (integer("si").map(IntegerType::signed))
                .or_else(|| integer("i").map(IntegerType::signless))
                .or_else(|| integer("ui").map(IntegerType::unsigned))
            {
                Some(integer) => self.ir.intern(integer),
                None => self.ir.intern(FloatType::from_keyword(word)?),
            },
        })
    }

    /// Reads `(inputs) -> results`.
    pub fn function_type(&mut self) -> Result<FunctionType> {
        let inputs = self.list("(", ")", Self::ty)?;
        self.expect("->")?;
        Ok(FunctionType {
            inputs,
            results: self.result_types()?,
        })
    }

    /// Reads one type, or any number in parentheses.
    pub fn result_types(&mut self) -> Result<SmallVec<[Type; 4]>> {
        if self.byte() == b'(' {
            self.list("(", ")", Self::ty)
        } else {
            Ok(SmallVec::from_slice(&[self.ty()?]))
        }
    }

    /// Reads an attribute.
    pub fn attribute(&mut self) -> Result<Attribute> {
        let start = self.mark();
        match self.byte() {
            b'-' | b'0'..=b'9' => self.number_attribute(),
            b'"' => self.string().map(|text| self.ir.intern(StringAttr(text))),
            b'@' => {
                let name = self.symbol()?;
                if !self.peek("::") {
                    return Ok(self.ir.intern(SymbolRef(name)));
                }
                while self.eat("::") {
                    self.symbol()?;
                }
                self.opaque(start, b"")
                    .map(|text| self.ir.intern(OpaqueAttr { text, ty: None }))
            }
            b'[' => {
                let items =
                    self.nested(|parser| parser.list("[", "]", Self::enclosed_attribute))?;
                self.intern_at(start, ArrayAttr(items))
            }
            b'{' => {
                let entries = self.nested(Self::entries)?;
                self.intern_at(start, DictionaryAttr::new(self.ir, entries))
            }
            b'#' => self
                .named()?
                .map_or_else(|| self.opaque_attribute(start, b"<"), Ok),
            _ => self.keyword_attribute(),
        }
    }

    /// Reads an attribute in a list or a dictionary, where a colon after a string can only start its type.
    fn enclosed_attribute(&mut self) -> Result<Attribute> {
        let (start, attribute) = (self.mark(), self.attribute()?);
        if self.byte() == b':' && attribute.is::<StringAttr>(self.ir) {
            self.opaque_attribute(start, b"")
        } else {
            Ok(attribute)
        }
    }

    fn keyword_attribute(&mut self) -> Result<Attribute> {
        let start = self.mark();
        match self.word() {
            Ok("true") => Ok(Attribute::TRUE),
            Ok("false") => Ok(Attribute::FALSE),
            Ok("unit") => Ok(Attribute::UNIT),
            Ok("dense") => self.dense(start),
            Ok("array") => self.dense_array(),
            Ok(word) if OPAQUE_ATTRIBUTES.contains(&word) => self.opaque_attribute(start, b"<[("),
            Err(_) if !matches!(self.byte(), b'!' | b'(') => Err(self.expected("an attribute")),
            _ => {
                self.reset(start);
                let ty = self.ty()?;
                self.intern_at(start, TypeAttr(ty))
            }
        }
    }

    fn opaque_attribute(&mut self, start: Mark, brackets: &[u8]) -> Result<Attribute> {
        let text = self.opaque(start, brackets)?;
        let ty = self.eat(":").then(|| self.ty()).transpose()?;
        Ok(self.ir.intern(OpaqueAttr { text, ty }))
    }

    /// Whether values of `ty` fit the bits of an attribute.
    fn is_held_as_bits(&self, ty: Type) -> bool {
        ty.bit_width(self.ir).is_some_and(|width| width <= 64) || ty.is::<IndexType>(self.ir)
    }

    fn number_attribute(&mut self) -> Result<Attribute> {
        let start = self.mark();
        let text = self.number().ok_or_else(|| self.expected("a number"))?;
        let default = if text.contains('.') {
            Type::F64
        } else {
            Type::I64
        };
        let ty = if self.eat(":") { self.ty()? } else { default };
        if self.is_held_as_bits(ty) {
            self.bits_of(start, text, ty)
                .map(|bits| self.ir.number(ty, bits))
        } else {
            let text = self.ir.name(text);
            Ok(self.ir.intern(OpaqueAttr { text, ty: Some(ty) }))
        }
    }

    /// Reads a number of the integer or float type `ty`, and returns its bits.
    pub fn bits(&mut self, ty: Type) -> Result<u64> {
        let start = self.mark();
        match self.number() {
            Some(text) => self.bits_of(start, text, ty),
            None if ty.bit_width(self.ir) == Some(1) => {
                self.one_of(&["false", "true"]).map(|bit| bit as u64)
            }
            None => Err(self.expected("a number")),
        }
    }

    fn bits_of(&self, start: Mark, text: &str, ty: Type) -> Result<u64> {
        let width = ty.bit_width(self.ir).unwrap_or(64).min(64);
        let bits = match ty.get::<FloatType>(self.ir) {
            Some(float) if !text.starts_with("0x") => {
                text.parse().ok().map(|value| float.encode(value))
            }
            _ => integer_value(text)
                .filter(|value| (-(1 << width >> 1)..1 << width).contains(value))
                .map(|value| IntegerType::signless(width).truncate(value as u64)),
        };
        bits.ok_or_else(|| {
            self.error_at(
                start,
                format!("`{text}` is not a value of {}", ty.display(self.ir)),
            )
        })
    }

    fn dense(&mut self, start: Mark) -> Result<Attribute> {
        let body = self.mark();
        let text = self.balanced()?;
        self.expect(":")?;
        let (ty, end) = (self.ty()?, self.mark());
        let vector = ty.get::<VectorType>(self.ir).copied().filter(|vector| {
            self.is_held_as_bits(vector.element)
                && (1..=LONGEST_DENSE).contains(&vector.length)
                && !text.contains('"')
        });
        self.reset(body);
        let Some(VectorType { length, element }) = vector else {
            return self.opaque_attribute(start, b"<");
        };
        self.expect("<")?;
        let bits: SmallVec<[u64; 4]> = match self.byte() {
            b'[' => self.list("[", "]", |parser| parser.bits(element))?,
            _ => SmallVec::from_elem(self.bits(element)?, length as usize),
        };
        self.expect(">")?;
        self.reset(end);
        if bits.len() != length as usize {
            return Err(self.error_at(
                body,
                format!("expected {length} components, found {}", bits.len()),
            ));
        }
        Ok(self.ir.intern(DenseAttr { ty, bits }))
    }

    fn dense_array(&mut self) -> Result<Attribute> {
        self.expect("<")?;
        let (start, element) = (self.mark(), self.ty()?);
        if !self.is_held_as_bits(element) {
            return Err(self.error_at(
                start,
                "expected an integer or float type of at most 64 bits",
            ));
        }
        let bits = if self.eat(":") {
            self.separated(|parser| parser.bits(element))?
        } else {
            SmallVec::new()
        };
        self.expect(">")?;
        Ok(self.ir.intern(DenseArrayAttr { element, bits }))
    }

    /// Reads `{name = attribute, name}`.
    pub fn entries(&mut self) -> Result<SmallVec<[(Name, Attribute); 2]>> {
        let start = self.mark();
        let mut entries: SmallVec<[(Name, Attribute); 2]> = self.list("{", "}", |parser| {
            let name = parser.word_or_string()?;
            Ok((
                name,
                if parser.eat("=") {
                    parser.enclosed_attribute()?
                } else {
                    Attribute::UNIT
                },
            ))
        })?;
        entries.sort_by_key(|&(name, _)| name);
        match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(self.error_at(
                start,
                format!("`{}` is here twice", self.ir.text(pair[0].0)),
            )),
            None => Ok(entries),
        }
    }

    /// Reads `loc(...)`, the location of `op`. Of several places, the first is kept.
    pub(crate) fn location(&mut self, op: Option<Op>) -> Result<Location> {
        self.expect("loc")?;
        self.expect("(")?;
        let location = self.place(op)?;
        self.expect(")").map(|()| location)
    }

    fn place(&mut self, op: Option<Op>) -> Result<Location> {
        let inner = |parser: &mut Self| parser.nested(|parser| parser.place(op));
        if self.byte() == b'#' {
            let name = self.label(b'#', "an alias")?;
            let known = self.aliases.locations.get(name).copied();
            self.aliases
                .unlocated
                .extend(op.filter(|_| known.is_none()).map(|op| (op, name)));
            return Ok(known.unwrap_or_default());
        } else if self.eat("unknown") {
            return Ok(Location::UNKNOWN);
        } else if self.eat("callsite") {
            self.expect("(")?;
            let callee = inner(self)?;
            self.expect("at")?;
            inner(self)?;
            return self.expect(")").map(|()| callee);
        } else if self.eat("fused") {
            (self.byte() == b'<').then(|| self.balanced()).transpose()?;
            let all: Vec<Location> = self.list("[", "]", inner)?;
            return Ok(all
                .into_iter()
                .find(|location| location.file.is_some())
                .unwrap_or_default());
        }
        let file = self.string()?;
        if self.eat("(") {
            let named = inner(self)?;
            return self.expect(")").map(|()| named);
        } else if !self.eat(":") {
            return Ok(Location::UNKNOWN);
        }
        let line = self.integer()?;
        let column = if self.eat(":") { self.integer()? } else { 1 };
        if self.eat("to") {
            self.number();
            self.expect(":")?;
            self.number();
        }
        Ok(Location::new(file, line, column))
    }

    /// Gives the ops whose location was a later alias that location.
    pub(super) fn resolve_locations(&mut self) {
        for &(op, name) in &self.aliases.unlocated {
            if let Some(&location) = self
                .aliases
                .locations
                .get(name)
                .filter(|_| self.ir.location(op).file.is_none())
            {
                self.ir.set_location(op, location);
            }
        }
    }
}
