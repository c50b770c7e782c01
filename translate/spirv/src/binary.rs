//! A SPIR-V binary as words and instructions (section 2.3 of the specification).

use std::borrow::Cow;

use shale_ir::builtin::IntegerType;
use shale_ir::{Diagnostic, Ir, Location, Name, Place, Position, Result, SmallVec};
use shale_spirv::Opcode;
use shale_spirv::grammar::{Enumeration, Set, Version};

/// The first word of a module.
pub const MAGIC: u32 = 0x0723_0203;

/// How many words come before the first instruction.
pub const HEADER_WORDS: usize = 5;

/// The most words that one instruction can have.
pub const INSTRUCTION_LIMIT: usize = u16::MAX as usize;

/// Whether `bytes` start as a SPIR-V binary of either byte order does.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

/// The header of a module whose ids are all below `bound`.
pub fn header(version: Version, bound: u32) -> [u32; HEADER_WORDS] {
    [
        MAGIC,
        u32::from_be_bytes([0, version.major, version.minor, 0]),
        0,
        bound,
        0,
    ]
}

/// Appends a literal string, with its terminating zero.
pub fn push_string(words: &mut impl Extend<u32>, bytes: &[u8]) {
    let (whole, rest) = bytes.as_chunks();
    let mut last = [0; 4];
    last[..rest.len()].copy_from_slice(rest);
    words.extend(
        whole
            .iter()
            .chain([&last])
            .map(|&chunk| u32::from_le_bytes(chunk)),
    );
}

/// Appends an integer of `width` bits, whose unused high bits are as in `bits`.
pub fn push_number(words: &mut impl Extend<u32>, bits: u64, width: u32) {
    words.extend(
        [bits as u32]
            .into_iter()
            .chain((width > 32).then_some((bits >> 32) as u32)),
    );
}

/// The words of a module, and where they came from.
pub struct Binary<'a> {
    /// The header and the instructions.
    pub words: Cow<'a, [u32]>,
    /// The file, for messages.
    pub file: &'a str,
    /// For a module that was assembled, the first word, the line and the column of each instruction.
    pub lines: Vec<[u32; 3]>,
}

impl<'a> Binary<'a> {
    /// Reads `bytes` in the byte order that their first word shows.
    pub fn read(file: &'a str, bytes: &'a [u8]) -> Result<Self> {
        let (chunks, rest) = bytes.as_chunks();
        let words = match bytemuck::try_cast_slice(bytes) {
            Ok(words @ [MAGIC, ..]) => Cow::Borrowed(words),
            _ if bytes.starts_with(&MAGIC.to_be_bytes()) => chunks
                .iter()
                .map(|&chunk| u32::from_be_bytes(chunk))
                .collect(),
            _ => chunks
                .iter()
                .map(|&chunk| u32::from_le_bytes(chunk))
                .collect(),
        };
        let binary = Self {
            words,
            file,
            lines: Vec::new(),
        };
        if !is_binary(bytes) {
            Err(binary.error(
                0,
                "not a SPIR-V binary: it does not start with the magic number",
            ))
        } else if !rest.is_empty() || chunks.len() < HEADER_WORDS {
            Err(binary.error(chunks.len(), "the SPIR-V binary is cut short"))
        } else if u32::try_from(bytes.len()).is_err() {
            Err(binary.error(0, "the SPIR-V binary is larger than the limit of 4 GiB"))
        } else if binary.version().major != 1 {
            Err(binary.error(1, format!("unknown SPIR-V version {}", binary.version())))
        } else {
            Ok(binary)
        }
    }

    /// The version in the header.
    pub fn version(&self) -> Version {
        let [_, major, minor, _] = self.words[1].to_be_bytes();
        Version::new(major, minor)
    }

    /// The number in the header that every id is below.
    pub fn bound(&self) -> u32 {
        self.words[3]
    }

    fn line(&self, offset: usize) -> Option<[u32; 3]> {
        let after = self
            .lines
            .partition_point(|line| line[0] as usize <= offset);
        self.lines.get(after.saturating_sub(1)).copied()
    }

    /// Where the word at `offset` came from. `file` is the interned name of the file.
    #[inline]
    pub fn location(&self, file: Name, offset: usize) -> Location {
        match self.line(offset) {
            Some([_, line, column]) => Location::new(file, line, column),
            None => Location::offset(file, 4 * offset as u32),
        }
    }

    /// An error at the word at `offset`.
    #[cold]
    pub fn error(&self, offset: usize, message: impl Into<String>) -> Diagnostic {
        let position = match self.line(offset) {
            Some([_, line, column]) => Position::Text { line, column },
            None => Position::Offset(4 * offset as u32),
        };
        Diagnostic::error(message).at(Place::new(self.file, position))
    }

    #[cold]
    fn too_few_operands(&self, offset: usize, opcode: Opcode) -> Diagnostic {
        self.error(
            offset,
            format!("{} has too few operands", opcode.info().name()),
        )
    }

    #[cold]
    fn unknown_opcode(&self, offset: usize, number: u32) -> Diagnostic {
        self.error(offset, format!("unknown opcode {number}"))
    }

    /// The instruction that starts at the word at `offset`.
    #[inline(always)]
    pub fn instruction(&self, offset: usize) -> Result<Instruction<'_>> {
        let first = self.words.get(offset).copied().unwrap_or(0);
        let (count, number) = ((first >> 16) as usize, first & 0xffff);
        let Some(words) = self.words.get(offset + 1..offset + count) else {
            return Err(self.error(
                offset,
                "an instruction has no words, or runs past the end of the binary",
            ));
        };
        let Some(opcode) = Opcode::from_number(Set::Core, number) else {
            return Err(self.unknown_opcode(offset, number));
        };
        let mut instruction = Instruction {
            binary: self,
            offset,
            end: offset + count,
            opcode,
            ty: 0,
            result: 0,
            rest: words,
        };
        if opcode.info().has_type {
            instruction.ty = instruction.word()?;
        }
        if opcode.info().has_result {
            instruction.result = instruction.word()?;
        }
        Ok(instruction)
    }

    /// The instructions from the word at `start` up to the word at `end`.
    pub fn instructions(&self, start: usize, end: usize) -> Instructions<'_> {
        Instructions {
            binary: self,
            start,
            end,
        }
    }
}

/// The instructions in a stretch of a binary. It ends after the first that is malformed.
pub struct Instructions<'a> {
    binary: &'a Binary<'a>,
    start: usize,
    end: usize,
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Result<Instruction<'a>>;

    // Each loop over instructions needs only some of their fields, and inlining drops the rest.
    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.start >= self.end {
            return None;
        }
        let instruction = self.binary.instruction(self.start);
        self.start = instruction
            .as_ref()
            .map_or(self.end, |instruction| instruction.end);
        Some(instruction)
    }
}

/// One instruction, whose operands are taken from the front.
#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    binary: &'a Binary<'a>,
    /// Where its first word is.
    pub offset: usize,
    /// Where the next instruction is.
    pub end: usize,
    /// Which it is.
    pub opcode: Opcode,
    /// The id of its result type, or 0.
    pub ty: u32,
    /// Its result id, or 0.
    pub result: u32,
    /// The operands that have not been taken.
    pub rest: &'a [u32],
}

impl Instruction<'_> {
    /// An error that reads `OpName {message}`.
    #[cold]
    pub fn error(&self, message: impl std::fmt::Display) -> Diagnostic {
        self.binary.error(
            self.offset,
            format!("{} {message}", self.opcode.info().name()),
        )
    }

    /// Takes one word.
    #[inline]
    pub fn word(&mut self) -> Result<u32> {
        match self.rest.split_off_first() {
            Some(&word) => Ok(word),
            None => Err(self.binary.too_few_operands(self.offset, self.opcode)),
        }
    }

    /// Takes an integer or a float of `width` bits.
    pub fn number(&mut self, width: u32) -> Result<u64> {
        let (low, high) = (self.word()?, if width > 32 { self.word()? } else { 0 });
        Ok(IntegerType::signless(width).truncate(u64::from(high) << 32 | u64::from(low)))
    }

    /// Takes an enumerant or a mask.
    pub fn enumerant<E: Enumeration>(&mut self) -> Result<E> {
        let word = self.word()?;
        E::from_word(word)
            .ok_or_else(|| self.error(format!("has the unknown {} {word}", E::KIND.name())))
    }

    /// Takes a literal string.
    pub fn string(&mut self, ir: &mut Ir) -> Result<Name> {
        let bytes = self.rest.iter().flat_map(|word| word.to_le_bytes());
        let bytes: SmallVec<[u8; 64]> = bytes.take_while(|&byte| byte != 0).collect();
        let after = self.rest.get(bytes.len() / 4 + 1..);
        self.rest = after.ok_or_else(|| self.error("has a string with no end"))?;
        Ok(ir.name_from_bytes(&bytes))
    }

    /// Fails if an operand has not been taken.
    pub fn finish(&self) -> Result<()> {
        if self.rest.is_empty() {
            Ok(())
        } else {
            Err(self.error("has too many operands"))
        }
    }
}
