//! The frame of `RDAT`: tables of records that refer to shared strings, lists and bytes.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bytes::{Words, pad, put};

const VERSION: u32 = 0x10;

/// A reference to nothing.
pub(super) const NULL: u32 = u32::MAX;

/// The sections of the part, in the order in which they are written, with their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Section {
    Strings,
    Resources,
    Functions,
    Lists,
    RawBytes,
    Subobjects,
    NodeIds,
    NodeFunctionAttributes,
    NodePortAttributes,
    NodePorts,
    Nodes,
}

impl Section {
    fn number(self) -> u32 {
        [1, 3, 4, 2, 5, 6, 7, 9, 8, 10, 11][self as usize]
    }

    /// This section of `part`, which is empty if it is not there.
    pub(super) fn find(self, part: &[u8]) -> Option<&[u8]> {
        let mut header = Words(part);
        let [_, count] = header.words()?;
        for offset in header.list(count)? {
            let mut section = Words(part).at(offset)?;
            let [number, size] = section.words()?;
            if number == self.number() {
                return section.bytes(size.into());
            }
        }
        Some(&[])
    }
}

/// A part under construction.
pub(super) struct Tables {
    /// The bytes of each section, and the size of its records if it has any.
    sections: BTreeMap<Section, (Vec<u8>, usize)>,
    known: FxHashMap<(Section, Vec<u8>), u32>,
    shares_records: bool,
}

impl Tables {
    pub(super) fn new(shares_records: bool) -> Self {
        let mut tables = Self {
            sections: BTreeMap::new(),
            known: FxHashMap::default(),
            shares_records,
        };
        tables.string(b"");
        tables
    }

    /// Adds `item` unless it is there, and returns its offset.
    fn add(&mut self, section: Section, item: Vec<u8>, record_size: usize) -> u32 {
        let key = (section, item);
        if let Some(&offset) = self
            .known
            .get(&key)
            .filter(|_| record_size == 0 || self.shares_records)
        {
            return offset;
        }
        let (bytes, _) = self
            .sections
            .entry(section)
            .or_insert((Vec::new(), record_size));
        let offset = bytes.len() as u32;
        bytes.extend(&key.1);
        self.known.insert(key, offset);
        offset
    }

    pub(super) fn string(&mut self, text: &[u8]) -> u32 {
        self.add(Section::Strings, [text, &[0]].concat(), 0)
    }

    pub(super) fn raw_bytes(&mut self, bytes: Vec<u8>) -> u32 {
        self.add(Section::RawBytes, bytes, 0)
    }

    pub(super) fn list(&mut self, items: &[u32]) -> u32 {
        let mut bytes = Vec::new();
        put(&mut bytes, &[items.len() as u32]);
        put(&mut bytes, items);
        self.add(Section::Lists, bytes, 0) / 4
    }

    pub(super) fn list_or_null(&mut self, items: &[u32]) -> u32 {
        if items.is_empty() {
            NULL
        } else {
            self.list(items)
        }
    }

    /// Adds a record to a table, and returns its index.
    pub(super) fn record(&mut self, table: Section, fields: &[u32]) -> u32 {
        let (mut bytes, size) = (Vec::new(), 4 * fields.len());
        put(&mut bytes, fields);
        self.add(table, bytes, size) / size as u32
    }

    pub(super) fn finish(self) -> Vec<u8> {
        let (mut header, mut body) = (Vec::new(), Vec::new());
        put(&mut header, &[VERSION, self.sections.len() as u32]);
        let body_start = header.len() + 4 * self.sections.len();
        for (section, (mut bytes, record_size)) in self.sections {
            put(&mut header, &[(body_start + body.len()) as u32]);
            pad(&mut bytes);
            let size = bytes.len() as u32;
            match record_size as u32 {
                0 => put(&mut body, &[section.number(), size]),
                stride => put(
                    &mut body,
                    &[section.number(), size + 8, size / stride, stride],
                ),
            }
            body.extend(bytes);
        }
        [header, body].concat()
    }
}
