//! `#pragma pack`, which limits the alignment of the members of the structs after it.

use shale_translate_cfamily::{Pragma, Unit};

use crate::word;

/// The limit from each position in the tokens on.
pub(super) struct Packing(Vec<(usize, Option<u32>)>);

impl Packing {
    pub fn new(unit: &mut Unit, pragmas: &[Pragma]) -> Self {
        let (mut changes, mut saved, mut limit) = (Vec::new(), Vec::new(), None);
        for pragma in pragmas {
            let Some((_, rest)) =
                (pragma.tokens.split_first()).filter(|(first, _)| first.symbol == word::PACK)
            else {
                continue;
            };
            let words: Vec<_> = rest
                .iter()
                .map(|token| token.spelling(&unit.symbols))
                .collect();
            let number = |text: &str| {
                text.parse()
                    .ok()
                    .filter(|&bytes: &u32| bytes.is_power_of_two())
            };
            match words[..] {
                ["(", ")"] => limit = None,
                ["(", "push", ")"] => saved.push(limit),
                ["(", "pop", ")"] => limit = saved.pop().flatten(),
                ["(", "push", ",", bytes, ")"] if let Some(bytes) = number(bytes) => {
                    saved.push(limit.replace(bytes))
                }
                ["(", bytes, ")"] if let Some(bytes) = number(bytes) => limit = Some(bytes),
                _ => {
                    let message = "'#pragma pack' takes (), (push), (pop), (N) or (push, N), where N is a power of two";
                    unit.error(pragma.point, message);
                }
            }
            changes.push((pragma.position, limit));
        }
        Self(changes)
    }

    pub fn at(&self, position: usize) -> Option<u32> {
        let count = self.0.partition_point(|&(start, _)| start <= position);
        self.0[..count].last()?.1
    }
}
