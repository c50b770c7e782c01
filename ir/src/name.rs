//! Interned strings.
//!
//! A string in a binary may be any bytes, and must come back as it went in. So each byte that is not
//! part of valid UTF-8 is held as a private-use character, and turned back on the way out.

use std::borrow::Cow;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::{EntityVec, Ir};

crate::entity! {
    /// An interned string.
    pub struct Name;
}

/// The byte `b` is held as the character `RAW_BYTES + b`.
const RAW_BYTES: u32 = 0x10_FF00;
/// The first byte of those characters in UTF-8.
const RAW_LEAD: u8 = 0xF4;

#[derive(Default)]
pub(crate) struct Names {
    text: String,
    spans: EntityVec<Name, (u32, u32)>,
    table: HashTable<(Name, u32)>,
}

impl Names {
    #[inline]
    fn text(&self, name: Name) -> &str {
        let (start, end) = self.spans[name];
        &self.text[start as usize..end as usize]
    }

    fn find(&self, text: &str, hash: u32) -> Option<Name> {
        let found = self
            .table
            .find(widen(hash), |&(name, _)| self.text(name) == text);
        found.map(|&(name, _)| name)
    }
}

/// Spreads a stored 32-bit hash over the 64 bits that the table reads from both ends.
#[inline]
pub(crate) fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// The byte that `character` stands for, if it stands for one.
pub(crate) fn raw_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(RAW_BYTES)?).ok()
}

impl Ir {
    /// Interns `text`.
    pub fn name(&mut self, text: &str) -> Name {
        let names = &mut self.names;
        let hash = FxBuildHasher.hash_one(text) as u32;
        names.find(text, hash).unwrap_or_else(|| {
            let start = names.text.len() as u32;
            names.text.push_str(text);
            let name = names.spans.push((start, names.text.len() as u32));
            names
                .table
                .insert_unique(widen(hash), (name, hash), |&(_, hash)| widen(hash));
            name
        })
    }

    /// The name of `text`, if it was ever interned.
    pub fn existing_name(&self, text: &str) -> Option<Name> {
        self.names.find(text, FxBuildHasher.hash_one(text) as u32)
    }

    /// Interns any bytes, so that [`Ir::bytes`] gives them back.
    pub fn name_from_bytes(&mut self, bytes: &[u8]) -> Name {
        let hold = |byte: &u8| char::from_u32(RAW_BYTES + u32::from(*byte));
        match str::from_utf8(bytes) {
            Ok(text) if !bytes.contains(&RAW_LEAD) => self.name(text),
            _ => {
                let mut text = String::new();
                for chunk in bytes.utf8_chunks() {
                    for character in chunk.valid().chars() {
                        if raw_byte(character).is_some() {
                            text.extend(character.to_string().as_bytes().iter().filter_map(hold));
                        } else {
                            text.push(character);
                        }
                    }
                    text.extend(chunk.invalid().iter().filter_map(hold));
                }
                self.name(&text)
            }
        }
    }

    /// The text of `name`.
    #[inline]
    pub fn text(&self, name: Name) -> &str {
        self.names.text(name)
    }

    /// The bytes of `name`, as [`Ir::name_from_bytes`] got them.
    pub fn bytes(&self, name: Name) -> Cow<'_, [u8]> {
        let text = self.text(name);
        if !text.as_bytes().contains(&RAW_LEAD) {
            return Cow::Borrowed(text.as_bytes());
        }
        let mut bytes = Vec::new();
        for character in text.chars() {
            match raw_byte(character) {
                Some(byte) => bytes.push(byte),
                None => bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        Cow::Owned(bytes)
    }
}
