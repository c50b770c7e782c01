//! The parts of the syntax tree that are C's and not HLSL's: declarations and designators.

use shale_flow::LoopHint;
use shale_opencl::{ImageAccess, Scalar, Space};
use shale_translate_cfamily::{Point, Symbol, syntax};

/// OpenCL C, as a [`syntax::Language`].
pub struct OpenCl;

impl syntax::Language for OpenCl {
    type Name<'a> = Symbol;
    type Type<'a> = &'a TypeName<'a>;
    type Expression<'a> = OwnExpression<'a>;
    type Statement<'a> = OwnStatement<'a>;
    type Attributes<'a> = Option<LoopHint>;

    fn is_label(statement: OwnStatement) -> bool {
        matches!(statement, OwnStatement::Label(_))
    }
}

pub type Expression<'a> = syntax::Operand<'a, OpenCl>;
pub type ExpressionKind<'a> = syntax::ExpressionKind<'a, OpenCl>;

#[derive(Clone, Copy)]
pub enum OwnStatement<'a> {
    Declaration(&'a Declaration<'a>),
    Goto(Symbol),
    Label(Symbol),
}

#[derive(Clone, Copy)]
pub enum OwnExpression<'a> {
    /// Strings in a row, whose escapes may give any byte.
    Text(&'a [u8]),
    /// `({ ... })`
    Block(&'a syntax::Block<'a, OpenCl>),
    /// `vec_step(x)`
    VectorStep(Measured<'a>),
    /// `_Alignof(T)`
    Alignment(Measured<'a>),
    /// `.x[2] = value`, in a list.
    Designated(&'a [Designator<'a>], Expression<'a>),
}

/// A type, or an expression that stands for its type.
#[derive(Clone, Copy)]
pub enum Measured<'a> {
    Type(&'a TypeName<'a>),
    Value(Expression<'a>),
}

#[derive(Clone, Copy)]
pub enum Designator<'a> {
    Member(Symbol),
    Element(Expression<'a>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
    pub space: Option<Space>,
}

impl Qualifiers {
    /// These, and those of `other`.
    pub fn with(self, other: Self) -> Self {
        Self {
            is_const: self.is_const || other.is_const,
            is_volatile: self.is_volatile || other.is_volatile,
            is_restrict: self.is_restrict || other.is_restrict,
            space: other.space.or(self.space),
        }
    }
}

/// One entry of an `__attribute__((...))`.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    pub point: Point,
    /// Without the underscores that may surround it.
    pub name: &'a str,
    /// Those of an attribute that takes numbers.
    pub arguments: &'a [Expression<'a>],
    /// All of it, as it is written.
    pub text: &'a str,
}

/// What a declaration says before its first declarator.
#[derive(Clone, Copy)]
pub struct Specifiers<'a> {
    pub point: Point,
    pub base: Base<'a>,
    pub qualifiers: Qualifiers,
    pub access: Option<ImageAccess>,
    pub is_typedef: bool,
    pub is_static: bool,
    pub is_kernel: bool,
    pub attributes: &'a [Attribute<'a>],
}

#[derive(Clone, Copy)]
pub enum Base<'a> {
    /// A `typedef`, or a type that every program knows.
    Named(Symbol),
    /// One that C's keywords spell, such as `unsigned short`.
    Integer(Scalar),
    Record(&'a RecordSyntax<'a>),
    Enumeration(&'a EnumerationSyntax<'a>),
    TypeOf(Measured<'a>),
}

pub struct RecordSyntax<'a> {
    pub tag: Option<Symbol>,
    pub is_union: bool,
    pub members: Option<&'a [&'a Declaration<'a>]>,
    pub attributes: &'a [Attribute<'a>],
    /// The greatest alignment that `#pragma pack` leaves its members.
    pub packing: Option<u32>,
}

pub struct EnumerationSyntax<'a> {
    pub tag: Option<Symbol>,
    pub enumerators: Option<&'a [Enumerator<'a>]>,
    pub attributes: &'a [Attribute<'a>],
}

#[derive(Clone, Copy)]
pub struct Enumerator<'a> {
    pub point: Point,
    pub name: Symbol,
    pub value: Option<Expression<'a>>,
}

#[derive(Clone, Copy)]
pub struct Declarator<'a> {
    pub point: Point,
    pub name: Option<Symbol>,
    /// The steps from the type of the specifiers to that of the name.
    pub derivations: &'a [Derivation<'a>],
    pub attributes: &'a [Attribute<'a>],
    pub initializer: Option<Expression<'a>>,
}

#[derive(Clone, Copy)]
pub enum Derivation<'a> {
    Pointer(Qualifiers),
    Array(Option<Expression<'a>>),
    Function(&'a [TypeName<'a>]),
}

/// The type of a cast, or a parameter.
#[derive(Clone, Copy)]
pub struct TypeName<'a> {
    pub specifiers: Specifiers<'a>,
    pub declarator: Declarator<'a>,
}

pub struct Declaration<'a> {
    pub specifiers: Specifiers<'a>,
    pub declarators: &'a [Declarator<'a>],
    /// That of a function, which is then the only declarator.
    pub body: Option<syntax::Block<'a, OpenCl>>,
}
