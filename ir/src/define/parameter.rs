//! The fields of types and attributes: how each is printed, parsed and looked into.

use smallvec::{Array, SmallVec};

use crate::text::{Parser, Printer};
use crate::{Attribute, Element, Name, Result, Type};

/// A Rust type that can be a field of an IR type or attribute. `#[derive(Parameter)]` implements it
/// for a struct or an enum of such fields.
pub trait Parameter: Sized {
    /// Writes its text.
    fn print(&self, printer: &mut Printer);

    /// Reads what [`print`](Self::print) wrote.
    fn parse(parser: &mut Parser) -> Result<Self>;

    /// Calls `each` on the types and attributes in it.
    fn visit(&self, _each: &mut dyn FnMut(Element)) {}

    /// What it is where the text leaves it out, if it may be left out.
    fn absent() -> Option<Self> {
        None
    }

    /// Whether it is what [`absent`](Self::absent) gives.
    fn is_absent(&self) -> bool {
        false
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Parameter for $integer {
            fn print(&self, printer: &mut Printer) {
                printer.integer(*self);
            }

            fn parse(parser: &mut Parser) -> Result<Self> {
                parser.integer()
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 i8 i16 i32 i64);

impl Parameter for bool {
    fn print(&self, printer: &mut Printer) {
        printer.text(if *self { "true" } else { "false" });
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        parser
            .one_of(&["false", "true"])
            .map(|position| position == 1)
    }

    fn absent() -> Option<Self> {
        Some(false)
    }

    fn is_absent(&self) -> bool {
        !self
    }
}

impl Parameter for Name {
    fn print(&self, printer: &mut Printer) {
        printer.string(printer.ir.text(*self));
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        parser.string()
    }
}

impl Parameter for String {
    fn print(&self, printer: &mut Printer) {
        printer.string(self);
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        let name = parser.string()?;
        Ok(parser.ir.text(name).to_owned())
    }
}

impl Parameter for Type {
    fn print(&self, printer: &mut Printer) {
        printer.ty(*self);
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        parser.ty()
    }

    fn visit(&self, each: &mut dyn FnMut(Element)) {
        each((*self).into());
    }
}

impl Parameter for Attribute {
    fn print(&self, printer: &mut Printer) {
        printer.attribute(*self);
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        parser.attribute()
    }

    fn visit(&self, each: &mut dyn FnMut(Element)) {
        each((*self).into());
    }
}

/// `None` is `_`, where it cannot be left out.
impl<T: Parameter> Parameter for Option<T> {
    fn print(&self, printer: &mut Printer) {
        match self {
            Some(content) => content.print(printer),
            None => printer.text("_"),
        }
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        if parser.eat("_") {
            Ok(None)
        } else {
            T::parse(parser).map(Some)
        }
    }

    fn visit(&self, each: &mut dyn FnMut(Element)) {
        self.iter().for_each(|content| content.visit(each));
    }

    fn absent() -> Option<Self> {
        Some(None)
    }

    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty;)*) => {$(
        impl<$($generics)*> Parameter for $list {
            fn print(&self, printer: &mut Printer) {
                printer.list("[", self.iter(), "]", |printer, item| item.print(printer));
            }

            fn parse(parser: &mut Parser) -> Result<Self> {
                parser.list("[", "]", Parameter::parse)
            }

            fn visit(&self, each: &mut dyn FnMut(Element)) {
                self.iter().for_each(|item| item.visit(each));
            }

            fn absent() -> Option<Self> {
                Some(Self::default())
            }

            fn is_absent(&self) -> bool {
                self.is_empty()
            }
        }
    )*};
}

lists! {
    [T: Parameter] Vec<T>;
    [A: Array<Item: Parameter>] SmallVec<A>;
}

impl<T: Parameter, const N: usize> Parameter for [T; N] {
    fn print(&self, printer: &mut Printer) {
        printer.list("[", self, "]", |printer, item| item.print(printer));
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        let start = parser.mark();
        let items = Vec::parse(parser)?;
        items
            .try_into()
            .map_err(|_| parser.error_at(start, format!("expected a list of {N}")))
    }

    fn visit(&self, each: &mut dyn FnMut(Element)) {
        self.iter().for_each(|item| item.visit(each));
    }
}

impl<A: Parameter, B: Parameter> Parameter for (A, B) {
    fn print(&self, printer: &mut Printer) {
        printer.text("(");
        self.0.print(printer);
        printer.text(", ");
        self.1.print(printer);
        printer.text(")");
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        parser.expect("(")?;
        let first = A::parse(parser)?;
        parser.expect(",")?;
        let second = B::parse(parser)?;
        parser.expect(")")?;
        Ok((first, second))
    }

    fn visit(&self, each: &mut dyn FnMut(Element)) {
        self.0.visit(each);
        self.1.visit(each);
    }
}
