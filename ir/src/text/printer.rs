//! The printer's state, and how it writes types, attributes and the names of values and blocks.

use std::fmt::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::is_bare_word;
use crate::builtin::FunctionType;
use crate::name::raw_byte;
use crate::{
    Attribute, Block, Element, EntityMap, InterfaceCache, Ir, Name, Owner, Parameter, Spelling,
    Type, Value, nesting,
};

/// A type or attribute with others in it gets an alias past this length, even if it asks for none,
/// so that the text never grows faster than the IR.
const LONGEST_INLINE: usize = 1024;

/// How to print.
#[derive(Clone, Copy, Debug, Default)]
pub struct PrintOptions {
    /// Print every op in the generic form.
    pub generic: bool,
    /// Print each op's location.
    pub locations: bool,
}

/// The interface that gives values and blocks telling names. Each still ends in a number.
pub struct Naming {
    /// For a result of the op, or an argument of a block in it.
    pub value: fn(&Ir, Value) -> Option<Name>,
    /// For the result of a constant op, if it has no such name.
    pub constant: fn(&Ir, Attribute) -> Option<String>,
    /// For a block of the op, in place of `bb`.
    pub block: fn(&Ir, Block) -> Option<&'static str>,
}

/// What has been printed of a type or attribute.
#[derive(Clone, Copy, Default)]
enum Printed {
    #[default]
    Never,
    Begun,
    /// Its text, or the name of its alias, is this range of the cache.
    At(u32, u32),
}

/// The last number given to a value and to a block.
#[derive(Clone, Copy, Default)]
pub(super) struct Counters {
    values: u32,
    blocks: u32,
}

/// Writes the text form. It implements [`fmt::Write`].
pub struct Printer<'a> {
    /// What is being printed.
    pub ir: &'a Ir,
    pub(super) options: PrintOptions,
    pub(super) depth: usize,
    pub(super) counters: Counters,
    body: String,
    namings: InterfaceCache<Naming>,
    /// The number of each value, and the range of `labels` that comes before it.
    values: EntityMap<Value, Option<(u32, [u32; 2])>>,
    labels: String,
    blocks: EntityMap<Block, Option<(u32, &'static str)>>,
    elements: EntityMap<Element, Printed>,
    element_depth: usize,
    recursing: bool,
    cache: String,
    alias_definitions: String,
    alias_names: FxHashSet<String>,
    alias_suffixes: FxHashMap<String, u32>,
    /// How often a type was met inside itself, and so printed only by its name.
    cycles: u32,
}

impl Write for Printer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text(text);
        Ok(())
    }
}

impl<'a> Printer<'a> {
    /// A printer that has written nothing.
    pub fn new(ir: &'a Ir, options: PrintOptions) -> Self {
        Self {
            ir,
            options,
            depth: 0,
            counters: Counters::default(),
            body: String::new(),
            namings: InterfaceCache::default(),
            values: EntityMap::default(),
            labels: String::new(),
            blocks: EntityMap::default(),
            elements: EntityMap::default(),
            element_depth: 0,
            recursing: false,
            cache: String::new(),
            alias_definitions: String::new(),
            alias_names: FxHashSet::default(),
            alias_suffixes: FxHashMap::default(),
            cycles: 0,
        }
    }

    pub(super) fn reserve(&mut self, bytes: usize) {
        self.body.reserve(bytes);
    }

    /// A printer that goes on from here with a text of its own.
    pub(super) fn fork(&self) -> Self {
        Self {
            depth: self.depth,
            counters: self.counters,
            elements: self.elements.clone(),
            cache: self.cache.clone(),
            ..Self::new(self.ir, self.options)
        }
    }

    /// What a fork wrote, unless it defined an alias.
    pub(super) fn join(self) -> Option<String> {
        self.alias_definitions.is_empty().then_some(self.body)
    }

    /// What was written, after the definitions of the aliases in it.
    pub fn finish(mut self) -> String {
        if !self.alias_definitions.is_empty() {
            self.body.insert_str(0, &self.alias_definitions);
        }
        self.body
    }

    /// What was written, without the definitions of the aliases in it.
    pub fn into_body(self) -> String {
        self.body
    }

    /// Writes `text` as it is.
    #[inline]
    pub fn text(&mut self, text: &str) {
        self.body.push_str(text);
    }

    /// Writes the text of `name` as it is.
    pub fn name(&mut self, name: Name) {
        self.text(self.ir.text(name));
    }

    /// Writes what `format_args!` made.
    pub fn formatted(&mut self, arguments: fmt::Arguments) {
        self.write_fmt(arguments)
            .expect("writing to a string does not fail");
    }

    /// Starts a line, indented for the ops of the current region.
    #[inline]
    pub fn newline(&mut self) {
        // Deeper regions get no more, or else the text would grow with the square of the depth.
        const INDENTED: &str = "\n                                                                                                                                ";
        self.text(&INDENTED[..INDENTED.len().min(1 + 2 * self.depth)]);
    }

    /// Writes an integer.
    #[inline]
    pub fn integer(&mut self, value: impl itoa::Integer) {
        self.text(itoa::Buffer::new().format(value));
    }

    /// Writes `text` in quotes, with escapes for what is not printable.
    pub fn string(&mut self, text: &str) {
        self.text("\"");
        for character in text.chars() {
            match (character, raw_byte(character)) {
                (_, Some(byte)) => self.formatted(format_args!("\\{byte:02X}")),
                ('\\', _) => self.text("\\\\"),
                _ if character == '"'
                    || character.is_control()
                    || character != ' ' && character.is_whitespace() =>
                {
                    for byte in character.to_string().bytes() {
                        self.formatted(format_args!("\\{byte:02X}"));
                    }
                }
                _ => self.body.push(character),
            }
        }
        self.text("\"");
    }

    /// Writes `text` bare if it is a word, and in quotes if not.
    pub fn word_or_string(&mut self, text: &str) {
        if is_bare_word(text) {
            self.text(text)
        } else {
            self.string(text)
        }
    }

    /// Writes `@name`.
    pub fn symbol(&mut self, name: Name) {
        self.text("@");
        self.word_or_string(self.ir.text(name));
    }

    /// Writes `items` with commas between them.
    #[inline]
    pub fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T),
    ) {
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                self.text(", ");
            }
            each(self, item);
        }
    }

    /// Writes `open`, `items` with commas between them, and `close`.
    #[inline]
    pub fn list<T>(
        &mut self,
        open: &str,
        items: impl IntoIterator<Item = T>,
        close: &str,
        each: impl FnMut(&mut Self, T),
    ) {
        self.text(open);
        self.separated(items, each);
        self.text(close);
    }

    /// Starts `<name = value, ...>`.
    pub fn fields(&mut self) -> Fields<'_, 'a> {
        self.text("<");
        Fields {
            printer: self,
            separator: "",
        }
    }

    /// Writes a type.
    #[inline]
    pub fn ty(&mut self, ty: Type) {
        self.element(ty.into());
    }

    /// Writes an attribute.
    #[inline]
    pub fn attribute(&mut self, attribute: Attribute) {
        self.element(attribute.into());
    }

    /// Writes `(inputs) -> results`.
    pub fn functional_type(&mut self, inputs: &[Type], results: &[Type]) {
        self.list("(", inputs.iter().copied(), ") -> ", Self::ty);
        self.result_types(results);
    }

    /// Writes one type, or any other number in parentheses.
    pub fn result_types(&mut self, types: &[Type]) {
        match *types {
            [only] if !only.is::<FunctionType>(self.ir) => self.ty(only),
            _ => self.list("(", types.iter().copied(), ")", Self::ty),
        }
    }

    /// Whether the type being printed is inside itself. One that has an identity must then print only that.
    pub fn is_recursing(&self) -> bool {
        self.recursing
    }

    #[inline]
    pub(super) fn element(&mut self, element: Element) {
        match self.elements[element] {
            Printed::At(start, end) => self
                .body
                .push_str(&self.cache[start as usize..end as usize]),
            Printed::Never => self.first_mention(element),
            Printed::Begun => self.mention_inside_itself(element),
        }
    }

    fn spell(&mut self, element: Element, recursing: bool) {
        let info = element.info(self.ir);
        if info.spelling != Spelling::Builtin {
            self.text(if info.is_type { "!" } else { "#" });
            self.text(info.name);
        }
        let bracketed = info.spelling == Spelling::Bracketed;
        self.text(if bracketed { "<" } else { "" });
        let outer = std::mem::replace(&mut self.recursing, recursing);
        self.element_depth += 1;
        nesting::descend(self.element_depth, || (info.print)(element, self));
        self.element_depth -= 1;
        self.recursing = outer;
        self.text(if bracketed { ">" } else { "" });
    }

    fn mention_inside_itself(&mut self, element: Element) {
        self.cycles += 1;
        self.spell(element, true);
    }

    fn first_mention(&mut self, element: Element) {
        let (start, cycles) = (self.body.len(), self.cycles);
        self.elements[element] = Printed::Begun;
        self.spell(element, false);
        let info = element.info(self.ir);
        let long = self.body.len() - start > LONGEST_INLINE && element.depth(self.ir) > 1;
        let alias = (info.alias)(element, self.ir).or_else(|| long.then(|| "long".into()));
        if let Some(alias) = &alias {
            let name = self.alias_name(info.is_type, alias);
            self.alias_definitions
                .extend([&name, " = ", &self.body[start..], "\n"]);
            self.body.replace_range(start.., &name);
        }
        // A type that was cut short where it met one around it reads differently elsewhere.
        self.elements[element] = if alias.is_some() || self.cycles == cycles {
            let cached = self.cache.len() as u32;
            self.cache.push_str(&self.body[start..]);
            self.cycles = cycles;
            Printed::At(cached, self.cache.len() as u32)
        } else {
            Printed::Never
        };
    }

    fn alias_name(&mut self, is_type: bool, wanted: &str) -> String {
        let mut stem = String::from(if is_type { "!" } else { "#" });
        push_label(&mut stem, wanted);
        let mut name = stem.clone();
        while !self.alias_names.insert(name.clone()) {
            let suffix = self.alias_suffixes.entry(stem.clone()).or_default();
            *suffix += 1;
            name = format!("{stem}_{suffix}");
        }
        name
    }

    /// Writes the name of `value`.
    #[inline]
    pub fn value(&mut self, value: Value) {
        let (number, [start, end]) = self.values[value].unwrap_or_else(|| self.name_value(value));
        self.body.push('%');
        if start < end {
            self.body
                .push_str(&self.labels[start as usize..end as usize]);
            self.body.push('_');
        }
        self.integer(number);
    }

    fn name_value(&mut self, value: Value) -> (u32, [u32; 2]) {
        let op = match self.ir.owner(value) {
            Owner::Op(op) => Some(op),
            Owner::Block(block) => self.ir.op_around(block),
            Owner::Nothing => None,
        };
        let (ir, start) = (self.ir, self.labels.len() as u32);
        if let Some(naming) = self.naming(op) {
            if let Some(name) = (naming.value)(ir, value) {
                push_label(&mut self.labels, ir.text(name));
            } else if let Some(label) = ir
                .constant(value)
                .and_then(|constant| (naming.constant)(ir, constant))
            {
                push_label(&mut self.labels, &label);
            }
        }
        self.counters.values += 1;
        *self.values[value].insert((self.counters.values - 1, [start, self.labels.len() as u32]))
    }

    fn naming(&mut self, op: Option<crate::Op>) -> Option<&'static Naming> {
        let op = op.filter(|_| !self.options.generic)?;
        self.namings.get(self.ir, op)
    }

    /// Writes the names of `values`.
    #[inline]
    pub fn values(&mut self, values: &[Value]) {
        self.separated(values.iter().copied(), Self::value);
    }

    /// Writes the types of `values`.
    #[inline]
    pub fn types_of(&mut self, values: &[Value]) {
        self.separated(values, |printer, &value| {
            printer.ty(printer.ir.type_of(value))
        });
    }

    /// Gives `block` its label, if it has none.
    pub(super) fn name_block(&mut self, block: Block) -> (u32, &'static str) {
        self.blocks[block].unwrap_or_else(|| {
            let hint = self
                .naming(self.ir.op_around(block))
                .and_then(|naming| (naming.block)(self.ir, block));
            self.counters.blocks += 1;
            *self.blocks[block].insert((self.counters.blocks, hint.unwrap_or("bb")))
        })
    }

    /// Writes the label of `block`.
    pub fn block(&mut self, block: Block) {
        let (number, hint) = self.name_block(block);
        self.body.push('^');
        self.text(hint);
        self.integer(number);
    }
}

/// Appends `text` as a word of at most 48 letters, digits and underscores.
fn push_label(label: &mut String, text: &str) {
    if !text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
        label.push('_');
    }
    label.extend(text.chars().take(48).map(|each| {
        if each.is_ascii_alphanumeric() {
            each
        } else {
            '_'
        }
    }));
}

/// Writes the fields of `<name = value, ...>`.
pub struct Fields<'p, 'a> {
    printer: &'p mut Printer<'a>,
    separator: &'static str,
}

impl Fields<'_, '_> {
    /// Writes a field, unless it is absent.
    #[must_use]
    pub fn field(mut self, name: &str, content: &impl Parameter) -> Self {
        if !content.is_absent() {
            self.printer
                .body
                .extend([std::mem::replace(&mut self.separator, ", "), name, " = "]);
            content.print(self.printer);
        }
        self
    }

    /// Writes the closing bracket.
    pub fn finish(self) {
        self.printer.text(">");
    }
}
