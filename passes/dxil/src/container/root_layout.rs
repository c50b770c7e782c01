//! Reads a root signature of version 1.0 or 1.1, and refuses what Direct3D 12 would.

use shale_dxil::ResourceClass;
use shale_dxil::parts::Words;

/// What is wrong with a root signature.
type Fault = &'static str;

const MALFORMED: Fault = "it is malformed";

/// The flags that say when data may change, of which a parameter may have one.
const DATA_FLAGS: u32 = 0xE;

/// A range of registers that the root signature binds.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub(super) class: ResourceClass,
    pub(super) space: u32,
    pub(super) first: u32,
    pub(super) last: u32,
    pub(super) visibility: u32,
    /// Whether it is an address in the root itself, which can only stand for a plain buffer.
    pub(super) is_address: bool,
}

impl Binding {
    fn single(class: ResourceClass, [first, space]: [u32; 2], visibility: u32) -> Self {
        Self {
            class,
            space,
            first,
            last: first,
            visibility,
            is_address: false,
        }
    }
}

fn require(holds: bool, fault: Fault) -> Result<(), Fault> {
    holds.then_some(()).ok_or(fault)
}

fn take<const COUNT: usize>(words: &mut Words) -> Result<[u32; COUNT], Fault> {
    words.words().ok_or(MALFORMED)
}

fn range_flags_are_valid(class: ResourceClass, flags: u32) -> bool {
    const VOLATILE_DESCRIPTORS: u32 = 1;
    const STATIC_DATA: u32 = 8;
    const BOUNDS_CHECKS: u32 = 0x1_0000;
    flags & !(VOLATILE_DESCRIPTORS | DATA_FLAGS | BOUNDS_CHECKS) == 0
        && (flags & DATA_FLAGS).count_ones() <= u32::from(class != ResourceClass::Sampler)
        && (flags & VOLATILE_DESCRIPTORS == 0 || flags & STATIC_DATA == 0)
}

/// Checks the fields of `D3D12_STATIC_SAMPLER_DESC` that come before its register.
fn check_sampler(state: [u32; 10]) -> Result<(), Fault> {
    const REDUCTION: u32 = 0x180;
    const COMPARISON: u32 = 0x80;
    const LINEAR: u32 = 0x15;
    const ANISOTROPIC: u32 = 0x55;
    let [
        filter,
        u,
        v,
        w,
        bias,
        anisotropy,
        comparison,
        _border,
        least,
        most,
    ] = state;
    let (reduction, method) = (filter & REDUCTION, filter & !REDUCTION);
    let [bias, least, most] = [bias, least, most].map(f32::from_bits);
    require(
        method & !LINEAR == 0 || method == ANISOTROPIC,
        "a sampler's filter is unknown",
    )?;
    require(
        [u, v, w].iter().all(|mode| (1..=5).contains(mode)),
        "a sampler's address mode is unknown",
    )?;
    require(
        (-16.0..=15.99).contains(&bias),
        "a sampler's bias must be from -16 to 15.99",
    )?;
    require(anisotropy <= 16, "a sampler's anisotropy may be 16 at most")?;
    require(
        reduction != COMPARISON || (1..=8).contains(&comparison),
        "a sampler's comparison is unknown",
    )?;
    require(
        !least.is_nan() && !most.is_nan(),
        "a sampler's level of detail is not a number",
    )
}

struct Reader<'a> {
    part: Words<'a>,
    /// Whether ranges and addresses have flags, as from version 1.1 on.
    has_flags: bool,
    bindings: Vec<Binding>,
}

impl<'a> Reader<'a> {
    fn at(&self, offset: u32) -> Result<Words<'a>, Fault> {
        self.part.at(offset).ok_or(MALFORMED)
    }

    fn flags(&self, words: &mut Words) -> Result<u32, Fault> {
        if self.has_flags {
            words.word().ok_or(MALFORMED)
        } else {
            Ok(0)
        }
    }

    fn add(&mut self, binding: Binding) -> Result<(), Fault> {
        const RESERVED_SPACES: u32 = 0xFFFF_FFF0;
        self.bindings.push(binding);
        require(
            binding.space < RESERVED_SPACES,
            "a register space is reserved",
        )?;
        require(binding.visibility <= 7, "a visibility is unknown")?;
        // Tables could share their ranges, and so have far more than the part has bytes.
        require(self.bindings.len() <= self.part.0.len(), MALFORMED)
    }

    fn table(&mut self, mut table: Words, visibility: u32) -> Result<(), Fault> {
        const APPENDED: u32 = u32::MAX;
        const UNBOUNDED: u32 = u32::MAX;
        let [count, offset] = take(&mut table)?;
        let (mut ranges, mut samplers, mut next_slot) = (self.at(offset)?, 0, Some(0));
        for _ in 0..count {
            let [class, length, first, space] = take(&mut ranges)?;
            let (flags, [slot]) = (self.flags(&mut ranges)?, take(&mut ranges)?);
            let class =
                ResourceClass::from_number(class).filter(|&class| class != ResourceClass::Invalid);
            let class = class.ok_or("the type of a range is unknown")?;
            require(
                range_flags_are_valid(class, flags),
                "a range has flags that it may not have",
            )?;
            let end = |start: u32| match length {
                UNBOUNDED => Some(UNBOUNDED),
                _ => start.checked_add(length.checked_sub(1)?),
            };
            let last = end(first).ok_or("a range is empty or too long")?;
            let slot = if slot == APPENDED {
                next_slot
            } else {
                Some(slot)
            };
            next_slot = slot
                .and_then(end)
                .ok_or("a range lies past the end of its table")?
                .checked_add(1);
            samplers += u32::from(class == ResourceClass::Sampler);
            self.add(Binding {
                last,
                ..Binding::single(class, [first, space], visibility)
            })?;
        }
        // Samplers have a heap of their own.
        require(
            samplers == 0 || samplers == count,
            "a table mixes samplers with other resources",
        )
    }

    fn parameter(&mut self, [kind, visibility, offset]: [u32; 3]) -> Result<(), Fault> {
        let mut payload = self.at(offset)?;
        let (class, is_address) = match kind {
            0 => return self.table(payload, visibility),
            1 => (ResourceClass::CBuffer, false),
            2 => (ResourceClass::CBuffer, true),
            3 => (ResourceClass::Srv, true),
            4 => (ResourceClass::Uav, true),
            _ => return Err("the type of a parameter is unknown"),
        };
        let binding = Binding::single(class, take(&mut payload)?, visibility);
        let flags = if is_address {
            self.flags(&mut payload)?
        } else {
            0
        };
        let is_valid = flags & !DATA_FLAGS == 0 && flags.count_ones() <= 1;
        require(is_valid, "an address has flags that it may not have")?;
        self.add(Binding {
            is_address,
            ..binding
        })
    }
}

/// The bindings and the flags of a root signature.
pub(super) fn read(part: Words) -> Result<(Vec<Binding>, u32), Fault> {
    const KNOWN_FLAGS: u32 = 0x8000_0FFF;
    let [
        version,
        parameter_count,
        parameters,
        sampler_count,
        samplers,
        flags,
    ] = take(&mut Words(part.0))?;
    require(matches!(version, 1 | 2), "its version is unknown")?;
    require(flags & !KNOWN_FLAGS == 0, "one of its flags is unknown")?;
    let mut reader = Reader {
        part,
        has_flags: version == 2,
        bindings: Vec::new(),
    };
    let (mut parameters, mut samplers) = (reader.at(parameters)?, reader.at(samplers)?);
    for _ in 0..parameter_count {
        reader.parameter(take(&mut parameters)?)?;
    }
    for _ in 0..sampler_count {
        check_sampler(take(&mut samplers)?)?;
        let [register, space, visibility] = take(&mut samplers)?;
        reader.add(Binding::single(
            ResourceClass::Sampler,
            [register, space],
            visibility,
        ))?;
    }
    Ok((reader.bindings, flags))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A header, a table of two SRVs, the address of a UAV, and a sampler.
    fn signature() -> Vec<u32> {
        let parts: [&[u32]; 6] = [
            &[2, 2, 24, 1, 92, 0],
            &[0, 0, 48, 4, 0, 80],
            &[1, 56],
            &[0, 2, 5, 0, 0, u32::MAX],
            &[1, 0, 2],
            &[0x55, 1, 1, 1, 0, 16, 4, 0, 0, 0, 0, 0, 0],
        ];
        parts.concat()
    }

    fn last_registers(words: &[u32]) -> Result<Vec<u32>, Fault> {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        Ok(read(Words(&bytes))?
            .0
            .iter()
            .map(|binding| binding.last)
            .collect())
    }

    #[test]
    fn each_field_is_checked() {
        assert_eq!(last_registers(&signature()), Ok(vec![6, 1, 0]));
        for (index, word, fault) in [
            (5, 0x1000, "one of its flags"),
            (17, 0xFFFF_FFF0, "reserved"),
            (18, 9, "a range has flags"),
            (15, 0, "empty"),
            (22, 6, "an address has flags"),
            (23, 0x40, "filter"),
            (25, 0, "address mode"),
            (28, 17, "anisotropy"),
            (35, 8, "visibility"),
        ] {
            let mut words = signature();
            words[index] = word;
            let found = last_registers(&words).unwrap_err();
            assert!(found.contains(fault), "{index}: {found}");
        }
    }
}
