//! The bytes of parts: as an attribute, and as little-endian words.

use shale_ir::text::{Parser, Printer};
use shale_ir::{Attribute, Result};

/// Bytes that shale does not look into, written as a string of hexadecimal digits.
#[derive(Attribute, Clone, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.bytes", print = print, parse = parse)]
pub struct Bytes(pub Vec<u8>);

fn print(bytes: &Bytes, printer: &mut Printer) {
    let digits = bytes.0.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    let text: String = digits
        .map(|digit| char::from(b"0123456789ABCDEF"[usize::from(digit)]))
        .collect();
    printer.formatted(format_args!("<\"{text}\">"));
}

fn parse(parser: &mut Parser) -> Result<Bytes> {
    parser.expect("<")?;
    let start = parser.mark();
    let byte = |pair: &[u8]| {
        let digit = |index| char::from(*pair.get(index)?).to_digit(16);
        Some((digit(0)? << 4 | digit(1)?) as u8)
    };
    let bytes: Option<_> = parser.quoted()?.as_bytes().chunks(2).map(byte).collect();
    let bytes =
        bytes.ok_or_else(|| parser.error_at(start, "expected pairs of hexadecimal digits"))?;
    parser.expect(">")?;
    Ok(Bytes(bytes))
}

/// Appends `words` to `bytes`.
pub(super) fn put(bytes: &mut Vec<u8>, words: &[u32]) {
    bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}

/// Fills `bytes` up to a whole word.
pub(super) fn pad(bytes: &mut Vec<u8>) {
    bytes.resize(bytes.len().next_multiple_of(4), 0);
}

/// The string that starts at `offset` in a table of strings that each end in a zero.
pub(super) fn string_at(table: &[u8], offset: u32) -> Option<&[u8]> {
    Some(
        std::ffi::CStr::from_bytes_until_nul(table.get(offset as usize..)?)
            .ok()?
            .to_bytes(),
    )
}

/// What is left to read of a part.
#[derive(Clone, Copy, Debug)]
pub struct Words<'a>(pub &'a [u8]);

impl<'a> Words<'a> {
    /// What there is from `offset` on.
    pub fn at(self, offset: u32) -> Option<Self> {
        self.0.get(offset as usize..).map(Self)
    }

    /// Reads `length` bytes.
    pub fn bytes(&mut self, length: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(length).ok()?)
    }

    /// Reads one word.
    pub fn word(&mut self) -> Option<u32> {
        self.words().map(|[word]| word)
    }

    /// Reads `N` words.
    pub fn words<const N: usize>(&mut self) -> Option<[u32; N]> {
        let (words, _) = self.bytes(4 * N as u64)?.as_chunks();
        Some(std::array::from_fn(|index| {
            u32::from_le_bytes(words[index])
        }))
    }

    /// Reads `count` words.
    pub fn list(&mut self, count: u32) -> Option<Vec<u32>> {
        let (words, _) = self.bytes(4 * u64::from(count))?.as_chunks();
        Some(words.iter().copied().map(u32::from_le_bytes).collect())
    }
}
