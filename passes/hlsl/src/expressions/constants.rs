//! Constants of any type, from the flat list of their components.

use shale_hlsl::{Number, Numeric};
use shale_ir::{Attribute, Diagnostic, Result, SmallVec, Type};
use shale_spirv::constants;

use super::part_count;
use crate::context::Context;
use crate::emitter::rows_of;
use crate::types;

/// The constant of the HLSL type `ty` that `numbers` fill, or that one number fills all of.
pub fn constant(cx: &mut Context, numbers: &[Number], ty: Type) -> Result<Attribute> {
    Source {
        numbers,
        repeats: numbers.len() == 1,
    }
    .take(cx, ty)
}

struct Source<'a> {
    numbers: &'a [Number],
    repeats: bool,
}

type Parts = SmallVec<[Attribute; 4]>;

impl Source<'_> {
    fn next(&mut self) -> Result<Number> {
        let next = if self.repeats {
            self.numbers.first()
        } else {
            self.numbers.split_off_first()
        };
        next.copied()
            .ok_or_else(|| Diagnostic::error("the constant has fewer numbers than its type"))
    }

    fn take(&mut self, cx: &mut Context, ty: Type) -> Result<Attribute> {
        if let Some(numeric) = Numeric::of(cx, ty) {
            return self.take_numeric(cx, numeric);
        }
        let lowered = cx.ty(ty)?;
        if self.repeats && self.numbers[0].to_f64().to_bits() == 0 && types::is_plain_data(cx, ty) {
            return Ok(constants::zero(cx, lowered));
        }
        types::check_weight(cx, ty)?;
        let parts = if let Some(record) = types::record(cx, ty) {
            self.take_members(cx, &record)?
        } else if let Some((element, length)) = types::sequence(cx, ty) {
            match (part_count(length)?, self.repeats) {
                (count, true) => Parts::from_elem(self.take(cx, element)?, count),
                (count, false) => (0..count)
                    .map(|_| self.take(cx, element))
                    .collect::<Result<_>>()?,
            }
        } else {
            return Ok(cx.intern(constants::UndefAttr(lowered)));
        };
        Ok(constants::composite(cx, lowered, &parts))
    }

    fn take_members(&mut self, cx: &mut Context, record: &types::Record) -> Result<Parts> {
        let mut members = Parts::new();
        for (field, slot) in record.fields.iter().zip(&record.slots.0) {
            let Some(bits) = slot.bits else {
                members.push(self.take(cx, field.ty)?);
                continue;
            };
            let earlier = if bits.offset > 0 { members.pop() } else { None };
            let earlier = earlier
                .and_then(|word| word.bits(cx)?.first().copied())
                .unwrap_or(0);
            let word = earlier | ((self.next()?.to_i64() as u64) << bits.offset & bits.mask());
            let holder = record.fields[slot.leader as usize].ty;
            members.push(constant(cx, &[Number::Integer(word as i64)], holder)?);
        }
        Ok(members)
    }

    fn take_numeric(&mut self, cx: &mut Context, numeric: Numeric) -> Result<Attribute> {
        let (rows, length) = rows_of(numeric.shape);
        let mut row = |cx: &mut Context| {
            let component = |_| {
                self.next()
                    .map(|number| cx.scalar_constant(numeric.scalar, number))
            };
            let components = (0..length).map(component).collect::<Result<Parts>>()?;
            let ty = cx.vector_type(numeric.scalar, length);
            Ok(if length == 1 {
                components[0]
            } else {
                constants::composite(cx, ty, &components)
            })
        };
        let Some(rows) = rows else { return row(cx) };
        let (rows, ty) = (
            (0..rows).map(|_| row(cx)).collect::<Result<Parts>>()?,
            cx.numeric_type(numeric),
        );
        Ok(constants::composite(cx, ty, &rows))
    }
}
