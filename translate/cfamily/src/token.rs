//! Tokens, which are the same before and after preprocessing.

use crate::{Point, Symbol, Symbols};

macro_rules! token_kinds {
    ($($name:ident = $spelling:literal,)*) => {
        /// What a [`Token`] is. Keywords are identifiers with well-known symbols.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum TokenKind {
            /// A name or a keyword.
            Identifier,
            /// A preprocessing number, which may yet prove malformed.
            Number,
            /// A string, quotes included.
            String,
            /// A character, quotes included.
            Character,
            /// A character that starts no token, which is an error only if a parser meets it.
            Stray,
            /// The end of the input.
            End,
            $(#[doc = concat!("`", $spelling, "`")] $name,)*
        }

        impl TokenKind {
            /// The spelling of punctuation. The other kinds have theirs in a symbol.
            pub const fn spelling(self) -> &'static str {
                match self {
                    $(Self::$name => $spelling,)*
                    _ => "",
                }
            }
        }
    };
}

token_kinds! {
    LeftParen = "(", RightParen = ")", LeftBracket = "[", RightBracket = "]", LeftBrace = "{",
    RightBrace = "}", Comma = ",", Semicolon = ";", Colon = ":", ColonColon = "::",
    Question = "?", Dot = ".", Ellipsis = "...", Arrow = "->", Hash = "#", HashHash = "##",
    Tilde = "~", Bang = "!", Plus = "+", Minus = "-", Star = "*", Slash = "/", Percent = "%",
    Ampersand = "&", Caret = "^", PlusPlus = "++", MinusMinus = "--", AndAnd = "&&", Less = "<",
    Greater = ">", LessEqual = "<=", GreaterEqual = ">=", EqualEqual = "==", BangEqual = "!=",
    ShiftLeft = "<<", ShiftRight = ">>", Equal = "=", PlusEqual = "+=", MinusEqual = "-=",
    StarEqual = "*=", SlashEqual = "/=", PercentEqual = "%=", AmpersandEqual = "&=",
    CaretEqual = "^=", ShiftLeftEqual = "<<=", ShiftRightEqual = ">>=", Pipe = "|", OrOr = "||",
    PipeEqual = "|=",
}

/// One token of a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Whether it is the first of a logical line.
    pub starts_line: bool,
    /// Whether white space or a comment comes before it.
    pub after_space: bool,
    /// Whether it named a macro during that macro's own expansion, and so is never replaced.
    pub(crate) painted: bool,
    /// Its spelling, which is empty for punctuation.
    pub symbol: Symbol,
    /// Where it stands.
    pub point: Point,
}

impl Token {
    /// A token in the middle of a line.
    pub fn new(kind: TokenKind, symbol: Symbol, point: Point) -> Self {
        Self {
            kind,
            starts_line: false,
            after_space: false,
            painted: false,
            symbol,
            point,
        }
    }

    /// The end of some input.
    pub fn end(point: Point) -> Self {
        Self::new(TokenKind::End, Symbol::default(), point)
    }

    /// How it is written.
    pub fn spelling(self, symbols: &Symbols) -> &str {
        if self.symbol == Symbol::default() {
            self.kind.spelling()
        } else {
            &symbols[self.symbol]
        }
    }
}

/// `tokens` as they were written, with one space wherever there was any.
pub fn spell(tokens: &[Token], symbols: &Symbols) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.after_space && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(token.spelling(symbols));
    }
    text
}
