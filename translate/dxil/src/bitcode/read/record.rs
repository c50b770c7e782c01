//! The fields of one record, read from the front.

use shale_ir::{Diagnostic, Ir, Name, Result, Type};

use crate::bitcode::codes;
use crate::import::invalid;

pub(super) struct Record<'a>(pub(super) &'a [u64]);

#[cold]
pub(super) fn unknown(what: &str) -> Diagnostic {
    invalid(format!("a record has an unknown {what}"))
}

/// The item of `table` that a field refers to.
pub(super) fn entry<T>(table: &[T], index: u64) -> Option<&T> {
    table.get(usize::try_from(index).ok()?)
}

impl Record<'_> {
    #[inline]
    pub(super) fn next(&mut self) -> Result<u64> {
        self.optional()
            .ok_or_else(|| invalid("a record has too few fields"))
    }

    #[inline]
    pub(super) fn optional(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn flag(&mut self) -> Result<bool> {
        self.next().map(|field| field != 0)
    }

    /// Reads a field whose meaning `decode` knows.
    pub(super) fn decode<T>(
        &mut self,
        what: &str,
        decode: impl FnOnce(u64) -> Option<T>,
    ) -> Result<T> {
        decode(self.next()?).ok_or_else(|| unknown(what))
    }

    /// Reads an index into `table`.
    pub(super) fn pick<T: Copy>(&mut self, what: &str, table: &[T]) -> Result<T> {
        self.decode(what, |index| entry(table, index).copied())
    }

    /// Reads one more than an index into `table`, or zero for nothing.
    pub(super) fn pick_optional<'t, T>(
        &mut self,
        what: &str,
        table: &'t [T],
    ) -> Result<Option<&'t T>> {
        self.decode(what, |field| {
            field
                .checked_sub(1)
                .map_or(Some(None), |index| entry(table, index).map(Some))
        })
    }

    pub(super) fn small(&mut self) -> Result<u32> {
        u32::try_from(self.next()?).map_err(|_| invalid("a field has more than 32 bits"))
    }

    pub(super) fn ty(&mut self, types: &[Type]) -> Result<Type> {
        self.pick("type, or one that contains itself", types)
    }

    pub(super) fn alignment(&mut self) -> Result<Option<u32>> {
        self.decode("alignment", codes::alignment)
    }

    /// Reads what is left with `each`.
    pub(super) fn rest<T, List: FromIterator<T>>(
        &mut self,
        mut each: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<List> {
        std::iter::from_fn(|| (!self.is_empty()).then(|| each(self))).collect()
    }

    /// Reads what is left as text.
    pub(super) fn text(&mut self, ir: &mut Ir) -> Name {
        let bytes: shale_ir::SmallVec<[u8; 64]> = std::mem::take(&mut self.0)
            .iter()
            .map(|&field| field as u8)
            .collect();
        ir.name_from_bytes(&bytes)
    }

    /// Reads text up to a zero.
    pub(super) fn terminated_text(&mut self, ir: &mut Ir) -> Result<Name> {
        let (text, rest) = self
            .0
            .split_at(self.0.iter().take_while(|&&field| field != 0).count());
        self.0 = rest;
        self.next().map(|_| Record(text).text(ir))
    }
}
