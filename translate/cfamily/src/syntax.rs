//! The syntax tree of C's statements and expressions. Nodes live in an arena, and a [`Language`]
//! fills in the parts that differ.

use crate::{Point, Symbol, TokenKind};

/// The parts of the syntax tree that a language defines.
pub trait Language: 'static {
    /// A name as it is used, with any qualifiers.
    type Name<'a>: Copy;
    /// A type as a cast writes it.
    type Type<'a>: Copy;
    /// Any other expression.
    type Expression<'a>: Copy;
    /// A declaration, or any other statement.
    type Statement<'a>: Copy;
    /// What may be written before a statement.
    type Attributes<'a>: Copy + Default;

    /// Whether `statement` is a label that a jump of the language's own can reach.
    fn is_label(_statement: Self::Statement<'_>) -> bool {
        false
    }
}

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOperator {
    /// `+x`
    Plus,
    /// `-x`
    Negate,
    /// `~x`
    Complement,
    /// `!x`
    Not,
    /// `*x`
    Dereference,
    /// `&x`
    AddressOf,
}

impl UnaryOperator {
    /// The token that spells it.
    pub fn token(self) -> TokenKind {
        match self {
            Self::Plus => TokenKind::Plus,
            Self::Negate => TokenKind::Minus,
            Self::Complement => TokenKind::Tilde,
            Self::Not => TokenKind::Bang,
            Self::Dereference => TokenKind::Star,
            Self::AddressOf => TokenKind::Ampersand,
        }
    }
}

macro_rules! binary_operators {
    ($($name:ident: $token:ident, $precedence:literal $(, $assigning:ident)?;)*) => {
        /// An operator with two operands, other than an assignment or a comma.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum BinaryOperator {
            $(#[doc = concat!("Spelled [`TokenKind::", stringify!($token), "`].")] $name,)*
        }

        impl BinaryOperator {
            /// The operator that `token` spells, and how tightly it binds, from 1 up.
            #[inline]
            pub fn from_token(token: TokenKind) -> Option<(Self, u8)> {
                match token {
                    $(TokenKind::$token => Some((Self::$name, $precedence)),)*
                    _ => None,
                }
            }

            /// The operator of the compound assignment that `token` spells.
            #[inline]
            pub fn from_assignment(token: TokenKind) -> Option<Self> {
                match token {
                    $($(TokenKind::$assigning => Some(Self::$name),)?)*
                    _ => None,
                }
            }

            /// The token that spells it.
            pub fn token(self) -> TokenKind {
                match self {
                    $(Self::$name => TokenKind::$token,)*
                }
            }
        }
    };
}

binary_operators! {
    Multiply: Star, 10, StarEqual;
    Divide: Slash, 10, SlashEqual;
    Remainder: Percent, 10, PercentEqual;
    Add: Plus, 9, PlusEqual;
    Subtract: Minus, 9, MinusEqual;
    ShiftLeft: ShiftLeft, 8, ShiftLeftEqual;
    ShiftRight: ShiftRight, 8, ShiftRightEqual;
    Less: Less, 7;
    Greater: Greater, 7;
    LessEqual: LessEqual, 7;
    GreaterEqual: GreaterEqual, 7;
    Equal: EqualEqual, 6;
    NotEqual: BangEqual, 6;
    BitAnd: Ampersand, 5, AmpersandEqual;
    BitXor: Caret, 4, CaretEqual;
    BitOr: Pipe, 3, PipeEqual;
    LogicalAnd: AndAnd, 2;
    LogicalOr: OrOr, 1;
}

impl BinaryOperator {
    /// The answer for `left` and `right`, if the operator is a comparison.
    pub fn compare<T: PartialOrd>(self, left: T, right: T) -> Option<bool> {
        Some(match self {
            Self::Less => left < right,
            Self::Greater => left > right,
            Self::LessEqual => left <= right,
            Self::GreaterEqual => left >= right,
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            _ => return None,
        })
    }

    /// Whether it is `<`, `>`, `<=`, `>=`, `==` or `!=`.
    pub fn is_comparison(self) -> bool {
        self.compare((), ()).is_some()
    }

    /// Whether it is `<<` or `>>`.
    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    /// Whether it is `&`, `^` or `|`.
    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::BitAnd | Self::BitXor | Self::BitOr)
    }

    /// Whether it is `&&` or `||`.
    pub fn is_logical(self) -> bool {
        matches!(self, Self::LogicalAnd | Self::LogicalOr)
    }
}

/// An expression.
pub struct Expression<'a, L: Language> {
    /// Where its operator is, or its first token if it has none.
    pub point: Point,
    /// What it is.
    pub kind: ExpressionKind<'a, L>,
}

/// An expression in the arena.
pub type Operand<'a, L> = &'a Expression<'a, L>;

/// The forms of an [`Expression`].
pub enum ExpressionKind<'a, L: Language> {
    /// A number, for [`literal::number`](crate::literal::number) to read.
    Number(Symbol),
    /// A character, for [`literal::character`](crate::literal::character) to read.
    Character(Symbol),
    /// The content of one string, or of several in a row.
    String(&'a str),
    /// `true` or `false`
    Boolean(bool),
    /// A variable, a function or a constant.
    Name(L::Name<'a>),
    /// `(x)`
    Parenthesized(Operand<'a, L>),
    /// `-x`
    Unary(UnaryOperator, Operand<'a, L>),
    /// `++x`, `x--` and their kin.
    Step {
        /// The variable.
        target: Operand<'a, L>,
        /// [`BinaryOperator::Add`] or [`BinaryOperator::Subtract`].
        operator: BinaryOperator,
        /// Whether the result is the old value.
        postfix: bool,
    },
    /// `x + y`
    Binary(BinaryOperator, Operand<'a, L>, Operand<'a, L>),
    /// `x = y`, or `x += y` with an operator.
    Assign(Option<BinaryOperator>, Operand<'a, L>, Operand<'a, L>),
    /// `x, y`
    Comma(Operand<'a, L>, Operand<'a, L>),
    /// `x ? y : z`
    Conditional(Operand<'a, L>, Operand<'a, L>, Operand<'a, L>),
    /// `f(x, y)`
    Call(Operand<'a, L>, &'a [Operand<'a, L>]),
    /// `x[y]`
    Index(Operand<'a, L>, Operand<'a, L>),
    /// `x.name`. The parser reads `x->name` as `(*x).name`.
    Member(Operand<'a, L>, L::Name<'a>),
    /// `(T)x`, where `x` may be a list.
    Cast(L::Type<'a>, Operand<'a, L>),
    /// `sizeof(T)`
    SizeOfType(L::Type<'a>),
    /// `sizeof x`
    SizeOf(Operand<'a, L>),
    /// `{x, y}`
    List(&'a [Operand<'a, L>]),
    /// One that only this language has.
    Own(L::Expression<'a>),
}

/// A statement.
pub struct Statement<'a, L: Language> {
    /// Where it starts, after its attributes.
    pub point: Point,
    /// What is written before it.
    pub attributes: L::Attributes<'a>,
    /// What it is.
    pub kind: StatementKind<'a, L>,
}

/// Statements in braces.
pub struct Block<'a, L: Language> {
    /// The statements.
    pub statements: &'a [&'a Statement<'a, L>],
    /// Where the closing brace is.
    pub end: Point,
}

/// The forms of a [`Statement`].
pub enum StatementKind<'a, L: Language> {
    /// `;`
    Empty,
    /// `x;`
    Expression(Operand<'a, L>),
    /// `{ ... }`
    Block(Block<'a, L>),
    /// `if (x) y else z`
    If(
        Operand<'a, L>,
        &'a Statement<'a, L>,
        Option<&'a Statement<'a, L>>,
    ),
    /// `for`, `while` or `do`.
    Loop(&'a Loop<'a, L>),
    /// `switch (x) y`
    Switch(Operand<'a, L>, &'a Statement<'a, L>),
    /// `case x:`, or `default:` without a value. A label is a statement by itself.
    Label(Option<Operand<'a, L>>),
    /// `break;`
    Break,
    /// `continue;`
    Continue,
    /// `return x;`
    Return(Option<Operand<'a, L>>),
    /// A declaration, or a statement that only this language has.
    Own(L::Statement<'a>),
}

/// A loop of any of the three kinds.
pub struct Loop<'a, L: Language> {
    /// The first clause of a `for`.
    pub start: Option<&'a Statement<'a, L>>,
    /// What must hold for the loop to go on.
    pub condition: Option<Operand<'a, L>>,
    /// The last clause of a `for`.
    pub step: Option<Operand<'a, L>>,
    /// What is repeated.
    pub body: &'a Statement<'a, L>,
    /// Whether the condition comes after the body, as in `do`.
    pub tests_last: bool,
}
