//! HLSL's declarations and types as they are written. Statements and expressions are the C family's.

use shale_translate_cfamily::syntax::{self, Language};
use shale_translate_cfamily::{Point, Symbol, word as shared_word};

use crate::word;

/// Fills the shared syntax tree with HLSL's parts.
pub struct Hlsl;

impl Language for Hlsl {
    type Name<'a> = &'a Path<'a>;
    type Type<'a> = &'a TypeName<'a>;
    type Expression<'a> = OwnExpression<'a>;
    type Statement<'a> = OwnStatement<'a>;
    type Attributes<'a> = &'a [Attribute<'a>];
}

pub type Expression<'a> = syntax::Operand<'a, Hlsl>;
pub type Block<'a> = syntax::Block<'a, Hlsl>;

#[derive(Clone, Copy)]
pub enum OwnExpression<'a> {
    /// A type with modifiers that is called, as in `unsigned int(x)`.
    Type(&'a TypeName<'a>),
    /// The `int x = y` of `if (int x = y)`.
    Variable(&'a Declared<'a>),
}

#[derive(Clone, Copy)]
pub enum OwnStatement<'a> {
    Declaration(&'a Declaration<'a>),
    Discard,
}

/// One name of a [`Path`], with its template arguments.
#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub name: Symbol,
    pub point: Point,
    pub arguments: Option<&'a [TemplateArgument<'a>]>,
}

/// A name with its qualifiers: `a::b<int>::c`.
#[derive(Clone, Copy)]
pub struct Path<'a> {
    /// Whether it starts with `::`.
    pub rooted: bool,
    pub qualifiers: &'a [Segment<'a>],
    pub last: Segment<'a>,
}

impl Path<'_> {
    pub fn simple(name: Symbol, point: Point) -> Self {
        Self {
            rooted: false,
            qualifiers: &[],
            last: Segment {
                name,
                point,
                arguments: None,
            },
        }
    }

    pub fn is_qualified(&self) -> bool {
        self.rooted || !self.qualifiers.is_empty()
    }

    /// The name, if that is all there is.
    pub fn as_name(&self) -> Option<Symbol> {
        (!self.is_qualified() && self.last.arguments.is_none()).then_some(self.last.name)
    }
}

/// The parser's guess. Where the argument is only a name, the template decides what it is.
#[derive(Clone, Copy)]
pub enum TemplateArgument<'a> {
    Type(&'a TypeName<'a>),
    Value(Expression<'a>),
}

impl<'a> TemplateArgument<'a> {
    pub fn point(self) -> Point {
        match self {
            Self::Type(name) => name.point,
            Self::Value(value) => value.point,
        }
    }

    /// The name, if that is all there is.
    pub fn as_path(self) -> Option<&'a Path<'a>> {
        match self {
            Self::Type(&TypeName {
                base: BaseType::Named(path),
                lengths: [],
                ..
            }) => Some(path),
            Self::Value(&syntax::Expression {
                kind: syntax::ExpressionKind::Name(path),
                ..
            }) => Some(path),
            _ => None,
        }
    }
}

/// A set of the words that may come before a type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers(u64);

impl Modifiers {
    /// The set that holds only `symbol`, which is empty if that is no modifier.
    pub const fn of(symbol: Symbol) -> Self {
        let (index, first, last) = (symbol.index(), word::CONST.index(), word::PAYLOAD.index());
        Self(if index >= first && index <= last {
            2 << (index - first)
        } else {
            (index == shared_word::LINE.index()) as u64
        })
    }

    pub const fn all(mut symbols: &[Symbol]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = symbols {
            (bits, symbols) = (bits | Self::of(*first).0, rest);
        }
        Self(bits)
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, more: &[Symbol]) -> Self {
        self.union(Self::all(more))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has(self, symbol: Symbol) -> bool {
        self.0 & Self::of(symbol).0 != 0
    }

    pub fn insert(&mut self, symbol: Symbol) {
        self.0 |= Self::of(symbol).0;
    }

    /// The words that are also in `others`.
    pub fn among(self, others: Self) -> impl Iterator<Item = Symbol> {
        let mut bits = self.0 & others.0;
        std::iter::from_fn(move || {
            let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(if bit == 0 {
                shared_word::LINE
            } else {
                Symbol::at(word::CONST.index() + bit - 1)
            })
        })
    }
}

/// The lengths of an array, outermost first. `[]` has none.
pub type Lengths<'a> = &'a [Option<Expression<'a>>];

#[derive(Clone, Copy)]
pub struct TypeName<'a> {
    pub point: Point,
    pub modifiers: Modifiers,
    pub base: BaseType<'a>,
    /// Those of a cast or a template argument. A declaration has its own after the name.
    pub lengths: Lengths<'a>,
    /// Whether the last `#pragma pack_matrix` before it asks for rows.
    pub packs_rows: Option<bool>,
}

#[derive(Clone, Copy)]
pub enum BaseType<'a> {
    Named(&'a Path<'a>),
    Record(&'a Record<'a>),
    Enumeration(&'a Enumeration<'a>),
    Of(Expression<'a>),
}

/// `[name(arguments)]` or `[[vk::name(arguments)]]`.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    pub point: Point,
    pub namespace: Option<Symbol>,
    pub name: Symbol,
    pub arguments: &'a [Expression<'a>],
}

/// What follows a `:` after a declared name.
#[derive(Clone, Copy)]
pub struct Annotation<'a> {
    pub point: Point,
    pub kind: AnnotationKind<'a>,
}

#[derive(Clone, Copy)]
pub enum AnnotationKind<'a> {
    Semantic(Symbol),
    Register(Register),
    /// In bytes.
    PackOffset(u32),
    Bits(Expression<'a>),
    /// `read(...)` or `write(...)` on a member of a ray's payload.
    PayloadAccess,
}

/// `register(ps, t3, space1)`.
#[derive(Clone, Copy)]
pub struct Register {
    pub profile: Option<Symbol>,
    /// The letter in lower case, and the number.
    pub slot: Option<(u8, u32)>,
    pub space: Option<u32>,
}

impl Register {
    /// Whether it and `other` give one letter two numbers for one profile.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let differ = |(own, other): ((u8, u32), (u8, u32))| own.0 == other.0 && own.1 != other.1;
        self.profile == other.profile && self.slot.zip(other.slot).is_some_and(differ)
    }
}

/// The name and the index of a semantic such as `TEXCOORD3`.
pub fn split_semantic(written: &str) -> (&str, u32) {
    let name = written.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (name, written[name.len()..].parse().unwrap_or(0))
}

/// One name that a declaration introduces.
#[derive(Clone, Copy)]
pub struct Declarator<'a> {
    /// The name of a parameter may be the empty symbol.
    pub name: Path<'a>,
    pub lengths: Lengths<'a>,
    pub annotations: &'a [Annotation<'a>],
    pub initializer: Option<Expression<'a>>,
}

/// Variables, fields or `typedef`s, or just the type if there is no declarator.
#[derive(Clone, Copy)]
pub struct Variables<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub ty: &'a TypeName<'a>,
    pub declarators: &'a [Declarator<'a>],
}

/// A name with its type and its attributes: a parameter, or the head of a function.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub ty: &'a TypeName<'a>,
    pub declarator: Declarator<'a>,
}

impl<'a> Variables<'a> {
    pub fn each(&self) -> impl Iterator<Item = Declared<'a>> + use<'a> {
        let Self {
            attributes,
            ty,
            declarators,
        } = *self;
        declarators.iter().map(move |&declarator| Declared {
            attributes,
            ty,
            declarator,
        })
    }
}

impl Declared<'_> {
    pub fn name(&self) -> Symbol {
        self.declarator.name.last.name
    }

    pub fn point(&self) -> Point {
        self.declarator.name.last.point
    }

    pub fn has(&self, modifier: Symbol) -> bool {
        self.ty.modifiers.has(modifier)
    }
}

pub struct Function<'a> {
    /// The name, with the type and the semantic of the result.
    pub head: Declared<'a>,
    pub parameters: &'a [Declared<'a>],
    /// Whether `const` follows the parameters of a method.
    pub constant: bool,
    pub body: Option<Block<'a>>,
}

pub struct Record<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub name: Path<'a>,
    pub is_interface: bool,
    pub bases: &'a [&'a Path<'a>],
    /// `None` where it is only named, as in `struct S;`.
    pub members: Option<&'a [Declaration<'a>]>,
}

pub struct Enumeration<'a> {
    pub name: Path<'a>,
    /// Whether it is an `enum class`.
    pub scoped: bool,
    pub underlying: Option<&'a TypeName<'a>>,
    pub enumerators: Option<&'a [Declarator<'a>]>,
}

/// A `cbuffer` or a `tbuffer`.
pub struct Buffer<'a> {
    pub is_texture: bool,
    pub attributes: &'a [Attribute<'a>],
    pub declarator: Declarator<'a>,
    pub members: &'a [Declaration<'a>],
}

#[derive(Clone, Copy)]
pub struct TemplateParameter<'a> {
    pub name: Symbol,
    pub point: Point,
    pub sort: ParameterSort<'a>,
    pub default: Option<TemplateArgument<'a>>,
}

/// What a parameter of a template takes.
#[derive(Clone, Copy)]
pub enum ParameterSort<'a> {
    Type,
    Value(&'a TypeName<'a>),
    Template,
}

pub struct Template<'a> {
    pub point: Point,
    pub parameters: &'a [TemplateParameter<'a>],
    pub declaration: Declaration<'a>,
}

#[derive(Clone, Copy)]
pub enum Declaration<'a> {
    /// A stray `;`, or something left over from an effect.
    Empty,
    Variables(Variables<'a>),
    Function(&'a Function<'a>),
    Buffer(&'a Buffer<'a>),
    Template(&'a Template<'a>),
    /// `template struct S<int>;`
    Instantiation(&'a TypeName<'a>),
    Namespace(Segment<'a>, &'a [Declaration<'a>]),
    UsingNamespace(&'a Path<'a>),
    Using(&'a Path<'a>),
    Assertion(Expression<'a>, &'a str),
}
