//! Reads a bitstream one entry at a time.

use shale_ir::{Diagnostic, Result};

use super::{
    DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, FIRST_ABBREVIATION, MAGIC, OUTER_WIDTH,
    UNABBREVIATED,
};

/// The block that defines abbreviations for other blocks, and its record that names one.
const BLOCK_INFO: u32 = 0;
const SET_BLOCK: u32 = 1;

/// A literal takes no bits, so this bounds how many fields a few bits can stand for.
const OPERAND_LIMIT: u64 = 64;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// What comes next in a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    /// A record with this code.
    Record(u32),
    /// A block with this id, which has been entered.
    Block(u32),
    /// The end of the current block, which has been left.
    End,
}

/// How one field of an abbreviated record is stored.
#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    Char6,
    /// A length, then that many of the next encoding.
    Array,
    Blob,
}

/// A range of [`Reader::encodings`].
type Abbreviation = (usize, usize);

/// An open block.
#[derive(Default)]
struct Scope {
    id: u32,
    width: u32,
    /// The bit after its last.
    end: usize,
    /// How many of the shared abbreviations for its id there were when it was entered.
    shared: usize,
    own: Vec<Abbreviation>,
}

/// A block that was passed over, to be read later.
pub(crate) struct Bookmark {
    bit: usize,
    scope: Scope,
}

/// A position in a bitstream. Its errors have no place: the caller adds [`Reader::offset`].
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    bit: usize,
    scope: Scope,
    outer: Vec<Scope>,
    encodings: Vec<Encoding>,
    /// What the block-info block defined, by block id. LLVM 3.7's ids end at 18.
    shared: [Vec<Abbreviation>; 32],
}

#[cold]
fn broken(what: &str) -> Diagnostic {
    Diagnostic::error(format!("the bitstream is broken: {what}"))
}

#[cold]
fn last_word(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |word, &byte| word << 8 | u64::from(byte))
}

impl<'a> Reader<'a> {
    /// Starts after the magic number.
    pub(crate) fn new(bytes: &'a [u8]) -> Result<Self> {
        if !bytes.starts_with(&MAGIC) {
            return Err(Diagnostic::error("bitcode must start with `BC` 0xC0DE"));
        }
        Ok(Self {
            bytes,
            bit: MAGIC.len() * 8,
            scope: Scope {
                id: u32::MAX,
                width: OUTER_WIDTH,
                end: bytes.len() * 8,
                ..Scope::default()
            },
            outer: Vec::new(),
            encodings: Vec::new(),
            shared: Default::default(),
        })
    }

    /// The number of whole bytes read.
    pub(crate) fn offset(&self) -> usize {
        self.bit / 8
    }

    /// How many bits of the current block are left, which bounds any count inside it.
    pub(crate) fn bits_left(&self) -> usize {
        self.scope.end.saturating_sub(self.bit)
    }

    /// Reads the next entry. A record's fields replace those in `fields`.
    pub(crate) fn next(&mut self, fields: &mut Vec<u64>) -> Result<Entry> {
        loop {
            match self.fixed(self.scope.width)? {
                END_BLOCK => return self.leave().map(|()| Entry::End),
                ENTER_BLOCK => match self.enter()? {
                    BLOCK_INFO => self.block_info(fields)?,
                    id => return Ok(Entry::Block(id)),
                },
                DEFINE_ABBREVIATION => {
                    let abbreviation = self.abbreviation()?;
                    self.scope.own.push(abbreviation);
                }
                id => return self.record(id, fields).map(Entry::Record),
            }
        }
    }

    /// Reads the next record of the current block, passing over inner blocks.
    pub(crate) fn next_record(&mut self, fields: &mut Vec<u64>) -> Result<Option<u32>> {
        loop {
            match self.next(fields)? {
                Entry::Record(code) => return Ok(Some(code)),
                Entry::Block(_) => self.skip_block()?,
                Entry::End => return Ok(None),
            }
        }
    }

    /// Leaves the current block without reading the rest of it.
    pub(crate) fn skip_block(&mut self) -> Result<()> {
        self.bit = self.scope.end;
        self.leave()
    }

    /// Leaves the block that has just been entered, so that it can be read later.
    pub(crate) fn postpone_block(&mut self) -> Result<Bookmark> {
        let scope = Scope {
            own: Vec::new(),
            ..self.scope
        };
        let bookmark = Bookmark {
            bit: self.bit,
            scope,
        };
        self.skip_block().map(|()| bookmark)
    }

    /// Enters a block that was postponed.
    pub(crate) fn resume(&mut self, bookmark: Bookmark) {
        self.bit = bookmark.bit;
        self.outer
            .push(std::mem::replace(&mut self.scope, bookmark.scope));
    }

    /// The next 57 bits or more, with zeros past the end of the stream.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let rest = &self.bytes[self.bit / 8..];
        let word = match rest.first_chunk() {
            Some(&chunk) => u64::from_le_bytes(chunk),
            None => last_word(rest),
        };
        word >> (self.bit % 8)
    }

    /// Reads at most 32 bits.
    #[inline(always)]
    fn fixed(&mut self, width: u32) -> Result<u64> {
        let (value, end) = (self.peek() & ((1 << width) - 1), self.bit + width as usize);
        if end > self.scope.end {
            return Err(broken("it runs past the end of its block"));
        }
        self.bit = end;
        Ok(value)
    }

    /// Reads a number stored in chunks of `width` bits, whose top bit says that more follow.
    #[inline(always)]
    fn variable(&mut self, width: u32) -> Result<u64> {
        let (more, bits) = (1 << (width - 1), self.peek());
        // Most numbers have one chunk or two, and which it is cannot be predicted.
        let continues = bits >> (width - 1) & 1;
        let second = bits >> width & continues.wrapping_neg();
        let end = self.bit + ((width as usize) << continues);
        if width <= 16 && second & more == 0 && end <= self.scope.end {
            self.bit = end;
            return Ok(bits & (more - 1) | (second & (more - 1)) << (width - 1));
        }
        self.long_variable(width)
    }

    fn long_variable(&mut self, width: u32) -> Result<u64> {
        let more = 1 << (width - 1);
        let mut chunk = self.fixed(width)?;
        let (mut value, mut shift) = (chunk & (more - 1), 0);
        while chunk & more != 0 {
            (chunk, shift) = (self.fixed(width)?, shift + width - 1);
            let bits = (chunk & (more - 1)).checked_shl(shift);
            value |= bits.ok_or_else(|| broken("a number has more than 64 bits"))?;
        }
        Ok(value)
    }

    fn length(&mut self) -> Result<usize> {
        usize::try_from(self.variable(6)?)
            .ok()
            .filter(|&length| length <= self.bits_left())
            .ok_or_else(|| broken("a record runs past the end of its block"))
    }

    fn align(&mut self) {
        self.bit = self.bit.next_multiple_of(32).min(self.scope.end);
    }

    fn enter(&mut self) -> Result<u32> {
        let id = u32::try_from(self.variable(8)?).unwrap_or(u32::MAX);
        let width = self.variable(4)?;
        self.align();
        let bits = self.fixed(32)? * 32;
        if !(2..=32).contains(&width) {
            return Err(broken("a block's abbreviation width is not from 2 to 32"));
        }
        if bits > self.bits_left() as u64 {
            return Err(broken("a block runs past the end of what holds it"));
        }
        let inner = Scope {
            id,
            width: width as u32,
            end: self.bit + bits as usize,
            shared: self.shared.get(id as usize).map_or(0, Vec::len),
            own: Vec::new(),
        };
        self.outer.push(std::mem::replace(&mut self.scope, inner));
        Ok(id)
    }

    fn leave(&mut self) -> Result<()> {
        self.align();
        if self.bit != self.scope.end {
            return Err(broken("a block ends before its length says"));
        }
        self.scope = (self.outer.pop()).ok_or_else(|| broken("no block is open"))?;
        Ok(())
    }

    fn block_info(&mut self, fields: &mut Vec<u64>) -> Result<()> {
        let mut target = usize::MAX;
        loop {
            match self.fixed(self.scope.width)? {
                END_BLOCK => return self.leave(),
                ENTER_BLOCK => return Err(broken("the block-info block holds a block")),
                DEFINE_ABBREVIATION => {
                    let abbreviation = self.abbreviation()?;
                    if let Some(shared) = self.shared.get_mut(target) {
                        shared.push(abbreviation);
                    }
                }
                id => {
                    if let (SET_BLOCK, [id, ..]) = (self.record(id, fields)?, &fields[..]) {
                        target = *id as usize;
                    }
                }
            }
        }
    }

    fn abbreviation(&mut self) -> Result<Abbreviation> {
        let count = self.variable(5)?;
        if !(1..=OPERAND_LIMIT).contains(&count) {
            return Err(broken(
                "an abbreviation has no operands, or more than the limit of 64",
            ));
        }
        let start = self.encodings.len();
        for _ in 0..count {
            let encoding = self.encoding()?;
            self.encodings.push(encoding);
        }
        Ok((start, self.encodings.len()))
    }

    fn encoding(&mut self) -> Result<Encoding> {
        if self.fixed(1)? == 1 {
            return self.variable(8).map(Encoding::Literal);
        }
        Ok(match self.fixed(3)? {
            kind @ (1 | 2) => match (kind, self.variable(5)?) {
                (_, 0) => Encoding::Literal(0),
                (1, width @ 1..=32) => Encoding::Fixed(width as u32),
                (2, width @ 2..=32) => Encoding::Variable(width as u32),
                _ => return Err(broken("an abbreviation's operand has an invalid width")),
            },
            3 => Encoding::Array,
            4 => Encoding::Char6,
            5 => Encoding::Blob,
            _ => return Err(broken("an abbreviation has an unknown encoding")),
        })
    }

    #[inline(always)]
    fn scalar(&mut self, encoding: Encoding) -> Result<u64> {
        match encoding {
            Encoding::Literal(value) => Ok(value),
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Variable(width) => self.variable(width),
            Encoding::Char6 => Ok(CHAR6[self.fixed(6)? as usize].into()),
            Encoding::Array | Encoding::Blob => Err(broken("an array stands for one number")),
        }
    }

    #[inline(always)]
    fn array(&mut self, length: usize, element: Encoding, fields: &mut Vec<u64>) -> Result<()> {
        for _ in 0..length {
            fields.push(self.scalar(element)?);
        }
        Ok(())
    }

    fn record(&mut self, id: u64, fields: &mut Vec<u64>) -> Result<u32> {
        fields.clear();
        let code = if id == UNABBREVIATED {
            let (code, length) = (self.variable(6)?, self.length()?);
            self.array(length, Encoding::Variable(6), fields)?;
            code
        } else {
            self.abbreviated_record((id - FIRST_ABBREVIATION) as usize, fields)?
        };
        Ok(u32::try_from(code).unwrap_or(u32::MAX))
    }

    fn abbreviated_record(&mut self, index: usize, fields: &mut Vec<u64>) -> Result<u64> {
        let found = match index.checked_sub(self.scope.shared) {
            Some(own) => self.scope.own.get(own),
            None => self.shared[self.scope.id as usize].get(index),
        };
        let &(start, end) = found.ok_or_else(|| broken("a record has an unknown abbreviation"))?;
        let code = self.scalar(self.encodings[start])?;
        for at in start + 1..end {
            match (self.encodings[at], self.encodings[end - 1]) {
                (Encoding::Array, Encoding::Literal(_)) => {
                    return Err(broken("an array's elements take no bits"));
                }
                (Encoding::Array, element) if at + 2 == end => {
                    let length = self.length()?;
                    self.array(length, element, fields)?;
                    break;
                }
                (Encoding::Blob, _) => {
                    let length = self.length()?;
                    self.align();
                    self.array(length, Encoding::Fixed(8), fields)?;
                    self.align();
                }
                (scalar, _) => fields.push(self.scalar(scalar)?),
            }
        }
        Ok(code)
    }
}
