//! Which member of a SPIR-V struct holds each field of an HLSL struct. Bit-fields share members.

use shale_hlsl::{Field, Numeric};
use shale_ir::Ir;

/// The bits of an integer that a bit-field takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    pub offset: u32,
    pub width: u32,
}

impl Bits {
    /// The integer in which just these bits are set.
    pub fn mask(self) -> u64 {
        u64::MAX.checked_shr(64 - self.width).unwrap_or(0) << self.offset
    }
}

/// Where one field is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The member that holds it.
    pub member: u32,
    /// The first field in that member, whose name and type the member has.
    pub leader: u32,
    pub bits: Option<Bits>,
}

/// The slot of each field of a struct.
#[derive(Debug)]
pub struct Slots(pub Vec<Slot>);

impl Slots {
    /// A bit-field joins the one before it if their types are the same in SPIR-V and there is room.
    pub fn new(ir: &Ir, fields: &[Field]) -> Self {
        let width_of =
            |field: &Field| Numeric::of(ir, field.ty).map_or(0, |numeric| numeric.scalar.bits());
        let mut slots: Vec<Slot> = Vec::with_capacity(fields.len());
        for (position, field) in fields.iter().enumerate() {
            let last = slots.last();
            let shared = last.zip(field.bits).and_then(|(last, width)| {
                let offset = last.bits.map(|bits| bits.offset + bits.width)?;
                let room = width_of(&fields[last.leader as usize]);
                let class_of =
                    |field: &Field| Numeric::of(ir, field.ty).map(|numeric| numeric.scalar.class());
                let is_alike = room == width_of(field)
                    && class_of(field) == class_of(&fields[last.leader as usize]);
                let fits = is_alike && width > 0 && offset.saturating_add(width) <= room;
                fits.then_some(Slot {
                    bits: Some(Bits { offset, width }),
                    ..*last
                })
            });
            slots.push(shared.unwrap_or(Slot {
                member: last.map_or(0, |last| last.member + 1),
                leader: position as u32,
                bits: field.bits.map(|width| Bits {
                    offset: 0,
                    width: width.min(width_of(field)),
                }),
            }));
        }
        Self(slots)
    }

    /// The first field of each member.
    pub fn leaders<'a>(&self, fields: &'a [Field]) -> Vec<&'a Field> {
        let leads = |(position, slot): (usize, &Slot)| {
            (slot.leader as usize == position).then(|| &fields[position])
        };
        self.0.iter().enumerate().filter_map(leads).collect()
    }
}
