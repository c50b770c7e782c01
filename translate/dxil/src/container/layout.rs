//! Where things lie in a container: its header, its parts, and the header of the `DXIL` part.

use shale_dxil::parts::{FourCc, ProgramVersion};
use shale_ir::{Diagnostic, Result};

use super::digest::digest;
use crate::error_at;

/// The first four bytes of a container.
pub(crate) const MAGIC: [u8; 4] = *b"DXBC";

// Offsets in the container's header.
const DIGEST: usize = 4;
const VERSION: usize = 20;
const SIZE: usize = 24;
const PART_COUNT: usize = 28;
const PART_OFFSETS: usize = 32;

/// A part's name and size.
const PART_HEADER: usize = 8;

// Offsets in the `DXIL` part.
const BITCODE_HEADER: usize = 8;
const PROGRAM_HEADER: usize = 24;

/// A run of bytes in a file, which knows its place for errors.
#[derive(Clone, Copy)]
pub(crate) struct Extent<'a> {
    pub(crate) file: &'a str,
    pub(crate) offset: usize,
    pub(crate) bytes: &'a [u8],
}

impl Extent<'_> {
    fn error(self, offset: usize, message: String) -> Diagnostic {
        error_at(self.file, self.offset + offset, Diagnostic::error(message))
    }

    fn slice(self, start: usize, length: usize, what: &str) -> Result<Self> {
        let end = self.bytes.len();
        match self.bytes.get(start..).and_then(|rest| rest.get(..length)) {
            Some(bytes) => Ok(Self {
                offset: self.offset + start,
                bytes,
                ..self
            }),
            None => Err(self.error(
                start.min(end),
                format!(
                    "{what} is out of bounds: it needs {length} bytes from byte {start} of {end}"
                ),
            )),
        }
    }

    /// The four bytes at `offset`, which an earlier [`Self::slice`] has shown to be there.
    fn four_bytes(self, offset: usize) -> [u8; 4] {
        std::array::from_fn(|index| self.bytes[offset + index])
    }

    fn number(self, offset: usize) -> usize {
        u32::from_le_bytes(self.four_bytes(offset)) as usize
    }
}

/// The parts of a container, in its order.
pub(super) fn split(file: Extent<'_>) -> Result<Vec<(FourCc, Extent<'_>)>> {
    let header = file.slice(0, PART_OFFSETS, "the container's header")?;
    if header.number(VERSION) & 0xFFFF != 1 {
        return Err(file.error(VERSION, "the container's major version is not 1".into()));
    }
    let container = file.slice(0, header.number(SIZE), "the container")?;
    let count = header.number(PART_COUNT);
    let table = container.slice(PART_OFFSETS, count.saturating_mul(4), "the table of parts")?;
    let mut end = PART_OFFSETS + table.bytes.len();
    let parts = (0..count).map(|index| {
        let start = table.number(4 * index);
        if start < end {
            return Err(table.error(
                4 * index,
                format!("part {index} overlaps what is before it"),
            ));
        }
        let header = container.slice(start, PART_HEADER, "a part's header")?;
        let name = FourCc(header.four_bytes(0));
        let part = container.slice(start + PART_HEADER, header.number(4), "a part")?;
        end = part.offset + part.bytes.len();
        Ok((name, part))
    });
    parts.collect()
}

/// The versions and the bitcode in a `DXIL` part.
pub(super) fn split_program(part: Extent<'_>) -> Result<(ProgramVersion, Extent<'_>)> {
    let header = part.slice(0, PROGRAM_HEADER, "the header of the DXIL part")?;
    if header.four_bytes(BITCODE_HEADER) != FourCc::PROGRAM.0 {
        return Err(part.error(
            BITCODE_HEADER,
            "the DXIL part lacks its magic number".into(),
        ));
    }
    let part = part.slice(0, header.number(4).saturating_mul(4), "the program")?;
    let version = ProgramVersion {
        shader: header.number(0) as u32,
        dxil: header.number(12) as u32,
    };
    let start = BITCODE_HEADER.saturating_add(header.number(16));
    Ok((
        version,
        part.slice(start, header.number(20), "the bitcode")?,
    ))
}

/// A `DXIL` part.
pub(super) fn join_program(version: ProgramVersion, bitcode: &[u8]) -> Vec<u8> {
    let header = [
        version.shader,
        ((PROGRAM_HEADER + bitcode.len()) / 4) as u32,
        u32::from_le_bytes(FourCc::PROGRAM.0),
        version.dxil,
        (PROGRAM_HEADER - BITCODE_HEADER) as u32,
        bitcode.len() as u32,
    ];
    [header.map(u32::to_le_bytes).as_flattened(), bitcode].concat()
}

/// A container of `parts`, with its digest.
pub(super) fn join(parts: &[(FourCc, Vec<u8>)]) -> Result<Vec<u8>> {
    let mut bytes = vec![0; PART_OFFSETS + 4 * parts.len()];
    let set = |bytes: &mut [u8], offset: usize, number: usize| {
        bytes[offset..][..4].copy_from_slice(&(number as u32).to_le_bytes());
    };
    for (index, (name, content)) in parts.iter().enumerate() {
        let start = bytes.len();
        set(&mut bytes, PART_OFFSETS + 4 * index, start);
        bytes.extend(name.0);
        bytes.extend((content.len() as u32).to_le_bytes());
        bytes.extend(content);
    }
    let size = bytes.len();
    if u32::try_from(size).is_err() {
        return Err(Diagnostic::error(
            "the container is over the format's limit of 4 GiB",
        ));
    }
    bytes[..DIGEST].copy_from_slice(&MAGIC);
    set(&mut bytes, VERSION, 1);
    set(&mut bytes, SIZE, size);
    set(&mut bytes, PART_COUNT, parts.len());
    let digest = digest(&bytes[VERSION..]);
    bytes[DIGEST..VERSION].copy_from_slice(&digest);
    Ok(bytes)
}
