//! LLVM's bitstream: nested blocks of records, each a code and a list of numbers.
//!
//! This layer knows nothing of what the records mean. The format is described in LLVM's
//! `BitCodeFormat.rst`.

mod reader;
mod writer;

pub(crate) use reader::{Bookmark, Entry, Reader};
pub(crate) use writer::Writer;

/// The first four bytes of bitcode.
pub(crate) const MAGIC: [u8; 4] = *b"BC\xC0\xDE";

// The abbreviation ids that every block has.
const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

/// How wide an abbreviation id is outside any block.
const OUTER_WIDTH: u32 = 2;

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Vec<u8> {
        let mut writer = Writer::new();
        writer.block(8, |writer| {
            writer.record(1, &[0, 31, 32, u64::MAX]);
            writer.block(14, |writer| writer.text_record(2, Some(700), b"ma\xFFn"));
        });
        writer.finish()
    }

    #[test]
    fn what_is_written_is_read() {
        let bytes = sample();
        let mut reader = Reader::new(&bytes).unwrap();
        let mut fields = Vec::new();
        assert_eq!(reader.next(&mut fields), Ok(Entry::Block(8)));
        assert_eq!(reader.next(&mut fields), Ok(Entry::Record(1)));
        assert_eq!(fields, [0, 31, 32, u64::MAX]);
        assert_eq!(reader.next(&mut fields), Ok(Entry::Block(14)));
        assert_eq!(reader.next(&mut fields), Ok(Entry::Record(2)));
        assert_eq!(fields, [700, 109, 97, 255, 110]);
        assert_eq!(reader.next(&mut fields), Ok(Entry::End));
        assert_eq!(reader.next(&mut fields), Ok(Entry::End));
    }

    #[test]
    fn a_block_that_is_cut_short_is_refused() {
        let bytes = sample();
        let mut reader = Reader::new(&bytes[..bytes.len() - 4]).unwrap();
        let error = reader.next(&mut Vec::new()).unwrap_err();
        assert!(error.message.contains("past the end"));
    }
}
