//! Writes a bitstream. Only text is abbreviated: numbers are already about as small without.

use super::{
    DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, FIRST_ABBREVIATION, MAGIC, OUTER_WIDTH,
    UNABBREVIATED,
};

/// Wide enough for the standard ids and the two abbreviations for text.
const BLOCK_WIDTH: u32 = 3;

/// A bitstream under construction.
pub(crate) struct Writer {
    bytes: Vec<u8>,
    /// Bits that do not yet fill a 32-bit word, and how many they are.
    pending: u64,
    pending_count: u32,
    width: u32,
    /// Whether the current block has defined the abbreviations for text.
    has_text: bool,
}

impl Writer {
    /// Starts with the magic number.
    pub(crate) fn new() -> Self {
        Self {
            bytes: MAGIC.to_vec(),
            pending: 0,
            pending_count: 0,
            width: OUTER_WIDTH,
            has_text: false,
        }
    }

    /// The stream, which ends on a word since every block does.
    pub(crate) fn finish(self) -> Vec<u8> {
        self.bytes
    }

    /// Writes a block, whose content is what `body` writes.
    pub(crate) fn block<T>(&mut self, id: u32, body: impl FnOnce(&mut Self) -> T) -> T {
        self.fixed(ENTER_BLOCK, self.width);
        self.variable(id.into(), 8);
        self.variable(BLOCK_WIDTH.into(), 4);
        self.align();
        self.fixed(0, 32);
        let start = self.bytes.len();
        let outer = (self.width, self.has_text);
        (self.width, self.has_text) = (BLOCK_WIDTH, false);
        let result = body(self);
        self.fixed(END_BLOCK, self.width);
        self.align();
        (self.width, self.has_text) = outer;
        let words = ((self.bytes.len() - start) / 4) as u32;
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
        result
    }

    /// Writes a record of numbers.
    pub(crate) fn record(&mut self, code: u32, fields: &[u64]) {
        self.fixed(UNABBREVIATED, self.width);
        self.variable(code.into(), 6);
        self.variable(fields.len() as u64, 6);
        for &field in fields {
            self.variable(field, 6);
        }
    }

    /// Writes a record of `text`, perhaps after one number.
    pub(crate) fn text_record(&mut self, code: u32, first: Option<u64>, text: &[u8]) {
        if !std::mem::replace(&mut self.has_text, true) {
            self.define_text_abbreviation(1);
            self.define_text_abbreviation(2);
        }
        self.fixed(FIRST_ABBREVIATION + u64::from(first.is_some()), self.width);
        for number in std::iter::once(code.into()).chain(first) {
            self.variable(number, 6);
        }
        self.variable(text.len() as u64, 6);
        for &byte in text {
            self.fixed(byte.into(), 8);
        }
    }

    /// Defines the abbreviation for `numbers` numbers, the code among them, and an array of bytes.
    fn define_text_abbreviation(&mut self, numbers: u64) {
        // An encoding's number, above the bit that would mark a literal.
        const FIXED: u64 = 1 << 1;
        const VARIABLE: u64 = 2 << 1;
        const ARRAY: u64 = 3 << 1;
        self.fixed(DEFINE_ABBREVIATION, self.width);
        self.variable(numbers + 2, 5);
        for _ in 0..numbers {
            self.fixed(VARIABLE, 4);
            self.variable(6, 5);
        }
        self.fixed(ARRAY, 4);
        self.fixed(FIXED, 4);
        self.variable(8, 5);
    }

    #[inline]
    fn fixed(&mut self, value: u64, width: u32) {
        self.pending |= value << self.pending_count;
        self.pending_count += width;
        if self.pending_count >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_count -= 32;
        }
    }

    #[inline]
    fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_count) % 32);
    }
}
