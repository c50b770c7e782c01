//! Reads the operands of metadata nodes as the kinds that they must be.

use shale_ir::builtin::{FloatAttr, StringAttr};
use shale_ir::{Attribute, Ir, Name};

use super::Malformed;
use crate::{MetadataTable, constants};

pub(crate) type Parsed<T> = Result<T, Malformed>;

/// One operand of a metadata node.
#[derive(Clone, Copy)]
pub(crate) struct Field<'t, 'a> {
    ir: &'a Ir,
    table: &'t MetadataTable<'a>,
    /// What it is part of, for messages.
    what: &'static str,
    pub(crate) attribute: Attribute,
}

impl<'t, 'a> Field<'t, 'a> {
    pub(crate) fn new(
        ir: &'a Ir,
        table: &'t MetadataTable<'a>,
        what: &'static str,
        attribute: Attribute,
    ) -> Self {
        Self {
            ir,
            table,
            what,
            attribute,
        }
    }

    pub(crate) fn ir(self) -> &'a Ir {
        self.ir
    }

    /// The same, which messages now call `what`.
    pub(crate) fn called(self, what: &'static str) -> Self {
        Self { what, ..self }
    }

    #[cold]
    pub(crate) fn expected(self, kind: &str) -> Malformed {
        Malformed::Metadata(format!("in {}: expected {kind}", self.what))
    }

    pub(crate) fn is_null(self) -> bool {
        self.attribute == Attribute::UNIT
    }

    pub(crate) fn long(self) -> Parsed<u64> {
        constants::integer(self.ir, self.attribute).ok_or_else(|| self.expected("an integer"))
    }

    pub(crate) fn number(self) -> Parsed<u32> {
        self.long().map(|long| long as u32)
    }

    pub(crate) fn byte(self) -> Parsed<u8> {
        self.long().map(|long| long as u8)
    }

    pub(crate) fn flag(self) -> Parsed<bool> {
        self.long().map(|long| long != 0)
    }

    pub(crate) fn float(self) -> Parsed<f64> {
        let float = self.attribute.get::<FloatAttr>(self.ir);
        float
            .map(|float| float.value(self.ir))
            .ok_or_else(|| self.expected("a float"))
    }

    pub(crate) fn string(self) -> Parsed<Name> {
        self.attribute
            .get(self.ir)
            .map(|&StringAttr(name)| name)
            .ok_or_else(|| self.expected("a string"))
    }

    /// The name of the function that it points at, unless it is null.
    pub(crate) fn function(self) -> Parsed<Option<Name>> {
        match constants::base_symbol(self.ir, self.attribute) {
            None if !self.is_null() => Err(self.expected("a function")),
            name => Ok(name),
        }
    }

    /// The operands of a tuple. Null counts as an empty one.
    pub(crate) fn list(self) -> Parsed<impl ExactSizeIterator<Item = Self> + Clone + use<'t, 'a>> {
        let operands = if self.is_null() {
            Some(&[][..])
        } else {
            self.table.tuple(self.attribute)
        };
        let operands = operands.ok_or_else(|| self.expected("a tuple"))?;
        Ok(operands
            .iter()
            .map(move |&attribute| Self { attribute, ..self }))
    }

    /// The operands of a tuple that has exactly `N`.
    pub(crate) fn tuple<const N: usize>(self) -> Parsed<[Self; N]> {
        match self
            .table
            .tuple(self.attribute)
            .and_then(|operands| <[_; N]>::try_from(operands).ok())
        {
            Some(operands) => Ok(operands.map(|attribute| Self { attribute, ..self })),
            None => Err(self.expected(&format!("a tuple of {N}"))),
        }
    }

    /// The numbers in a tuple of exactly `N`.
    pub(crate) fn numbers<const N: usize>(self) -> Parsed<[u32; N]> {
        let mut numbers = [0; N];
        for (number, field) in numbers.iter_mut().zip(self.tuple::<N>()?) {
            *number = field.number()?;
        }
        Ok(numbers)
    }

    /// Calls `each` on the pairs of a list of tags and values.
    pub(crate) fn tagged(self, mut each: impl FnMut(u32, Self) -> Parsed<()>) -> Parsed<()> {
        let mut fields = self.list()?;
        while let Some(tag) = fields.next() {
            each(
                tag.number()?,
                fields
                    .next()
                    .ok_or_else(|| self.expected("a value after each tag"))?,
            )?;
        }
        Ok(())
    }

    /// The error for a value whose tag is not known.
    pub(crate) fn unknown(self, tag: u32) -> Malformed {
        self.expected(&format!("a known tag, not {tag}"))
    }
}
