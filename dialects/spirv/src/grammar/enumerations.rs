//! Rust types for opcodes, operand kinds, and the enumerations that passes match on.

use std::fmt;
use std::ops::{BitOr, BitOrAssign};

use shale_ir::text::{Parser, Printer};
use shale_ir::{Attribute, Ir, Parameter, Property, Result};

use super::Enumerant;
use crate::syntax::arguments::parse_enumerant;

/// A Rust type whose values are the enumerants of one [`Kind`].
pub trait Enumeration: Copy {
    /// The kind that the type stands for.
    const KIND: Kind;

    /// The value that `word` encodes.
    fn from_word(word: u32) -> Option<Self>;

    /// How the value is encoded.
    fn word(self) -> u32;

    /// The value that is spelled `name`; for a mask, names joined by `|`.
    fn from_name(name: &str) -> Option<Self> {
        Self::from_word(Self::KIND.parse(name)?)
    }
}

macro_rules! enumeration {
    ($name:ident: $($variant:ident = $value:literal,)*) => {
        #[doc = concat!("The enumerants of SPIR-V's `", stringify!($name), "`.")]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u32)]
        pub enum $name { $($variant = $value,)* }

        impl $name {
            /// The row of the grammar: name, parameters and requirements.
            pub fn info(self) -> &'static Enumerant {
                Self::KIND.enumerant(self as u32).expect("the type and the rows have one source")
            }

            /// How the value is spelled.
            pub fn name(self) -> &'static str {
                self.info().name()
            }
        }

        impl Enumeration for $name {
            const KIND: Kind = Kind::$name;

            fn from_word(word: u32) -> Option<Self> {
                match word {
                    $($value => Some(Self::$variant),)*
                    _ => None,
                }
            }

            fn word(self) -> u32 {
                self as u32
            }
        }

        spelled!($name);
    };
}

macro_rules! mask {
    ($name:ident: $($bit:ident = $value:literal,)*) => {
        #[doc = concat!("A set of the bits of SPIR-V's `", stringify!($name), "`.")]
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            $(pub const $bit: Self = Self($value);)*

            /// Whether every bit of `other` is set.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }
        }

        impl BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl BitOrAssign for $name {
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }

        impl Enumeration for $name {
            const KIND: Kind = Kind::$name;

            fn from_word(word: u32) -> Option<Self> {
                Self::KIND.accepts(word).then_some(Self(word))
            }

            fn word(self) -> u32 {
                self.0
            }
        }

        spelled!($name);
    };
}

macro_rules! spelled {
    ($name:ident) => {
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&Self::KIND.spell(self.word()))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl Parameter for $name {
            fn print(&self, printer: &mut Printer) {
                printer.text(&Self::KIND.spell(self.word()));
            }

            fn parse(parser: &mut Parser) -> Result<Self> {
                let word = parse_enumerant(parser, Self::KIND)?;
                Ok(Self::from_word(word).expect("the word is of this kind"))
            }
        }

        impl Property for $name {
            fn store(&self, ir: &mut Ir) -> Attribute {
                self.word().store(ir)
            }

            fn load(ir: &Ir, attribute: Attribute) -> Option<Self> {
                Self::from_word(u32::load(ir, attribute)?)
            }
        }
    };
}

include!("generated/enumerations.rs");
