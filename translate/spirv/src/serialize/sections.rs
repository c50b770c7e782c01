//! The words of a module being written, by the sections of its layout (section 2.4).

use shale_ir::{Diagnostic, Result, SmallVec};
use shale_spirv::Opcode;

use crate::binary::INSTRUCTION_LIMIT;

/// The operands of one instruction.
pub type Words = SmallVec<[u32; 16]>;

/// The sections, in the order that a binary has them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Capabilities,
    Imports,
    Models,
    EntryPoints,
    Modes,
    Strings,
    Sources,
    Names,
    Processes,
    Annotations,
    Globals,
    Prototypes,
    Functions,
}

/// Appends a core instruction to `words`.
#[inline]
pub fn emit(words: &mut Vec<u32>, opcode: Opcode, operands: &[u32]) -> Result<()> {
    let count = operands.len() + 1;
    if count > INSTRUCTION_LIMIT {
        let name = opcode.info().name();
        return Err(Diagnostic::error(format!(
            "an {name} of {count} words is past the limit of {INSTRUCTION_LIMIT}"
        )));
    }
    words.push((count as u32) << 16 | u32::from(opcode.info().number));
    words.extend_from_slice(operands);
    Ok(())
}

#[derive(Default)]
pub struct Sections {
    words: [Vec<u32>; Section::Functions as usize + 1],
    last_id: u32,
}

impl Sections {
    #[inline]
    pub fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    #[inline]
    pub fn words(&mut self, section: Section) -> &mut Vec<u32> {
        &mut self.words[section as usize]
    }

    #[inline]
    pub fn emit(&mut self, section: Section, opcode: Opcode, operands: &[u32]) -> Result<()> {
        emit(self.words(section), opcode, operands)
    }

    /// The whole binary.
    pub fn finish(self, version: shale_spirv::grammar::Version) -> Vec<u32> {
        let header = crate::binary::header(version, self.last_id + 1);
        let mut words =
            Vec::with_capacity(header.len() + self.words.iter().map(Vec::len).sum::<usize>());
        words.extend(header);
        self.words
            .into_iter()
            .for_each(|section| words.extend(section));
        words
    }
}
