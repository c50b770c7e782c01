//! Casts, constructors and initializer lists: all of them pour components from one shape into another.

use shale_hlsl::{
    BufferPointerType, Number, Numeric, ResourceKind, ResourceType, Scalar, Shape, spell,
};
use shale_ir::{Diagnostic, Result, Type, Value, Values};
use shale_spirv::{Opcode, constants};

use super::part_count;
use crate::context::Context;
use crate::emitter::rows_of;
use crate::places::{self, Kind, Place, parts};
use crate::types;

/// Converts `value` from the HLSL type `from` to the HLSL type `to`, as `hlsl.cast` does.
pub fn cast(cx: &mut Context, value: Value, from: Type, to: Type) -> Result<Value> {
    match (Numeric::of(cx, from), Numeric::of(cx, to)) {
        _ if from == to => Ok(value),
        (Some(from), Some(to)) if from.shape == to.shape => Ok(cx.convert(value, from, to.scalar)),
        (Some(from), Some(to)) if from.shape.count() == 1 => {
            let scalar = cx.convert(value, from, to.scalar);
            Ok(cx.splat(to, scalar))
        }
        (
            Some(
                from @ Numeric {
                    shape: Shape::Matrix(height, width),
                    ..
                },
            ),
            Some(Numeric {
                shape: Shape::Matrix(rows, columns),
                scalar,
            }),
        ) if rows <= height && columns <= width => {
            let kept = Numeric::matrix(from.scalar, rows, columns);
            let corner = corner(cx, value, from.shape, width.into(), kept, columns.into());
            Ok(cx.convert(corner, kept, scalar))
        }
        _ if from.is::<BufferPointerType>(cx) || to.is::<BufferPointerType>(cx) => {
            cast_address(cx, value, from, to)
        }
        (Some(from), None) if from.shape.count() == 1 => {
            let is_zero =
                constants::of(cx, value).and_then(|constant| constant.bits(cx)) == Some(&[0]);
            if is_zero && types::is_plain_data(cx, to) {
                return super::constant(cx, &[Number::Integer(0)], to)
                    .map(|zero| cx.constant(zero));
            }
            Pour {
                pieces: Vec::new(),
                filler: Some((value, from)),
            }
            .take(cx, to)
        }
        _ => construct(cx, &[(value, from)], to),
    }
}

/// The upper left corner, a `kept` with `columns`, of a matrix of `shape` that has `width` columns.
fn corner(
    cx: &mut Context,
    value: Value,
    shape: Shape,
    width: u32,
    kept: Numeric,
    columns: u32,
) -> Value {
    let rows = kept.shape.count() / columns;
    if rows_of(shape).0.is_none() || columns == 1 {
        let positions =
            (0..rows).flat_map(|row| (0..columns).map(move |column| row * width + column));
        let components: Values = positions
            .map(|position| cx.component(value, shape, position))
            .collect();
        return cx.assemble(kept, &components);
    }
    let row = |row| {
        let row = cx.extract(value, row);
        cx.swizzle(row, &[0, 1, 2, 3][..columns as usize])
    };
    let rows: Values = (0..rows).map(row).collect();
    let ty = cx.numeric_type(kept);
    cx.construct(ty, &rows)
}

fn cast_address(cx: &mut Context, value: Value, from: Type, to: Type) -> Result<Value> {
    let (address, wanted) = (cx.intern(Numeric::scalar(Scalar::UInt64)), cx.ty(to)?);
    match (
        from.is::<BufferPointerType>(cx),
        to.is::<BufferPointerType>(cx),
    ) {
        _ if cx.type_of(value) == wanted => Ok(value),
        (true, true) => Ok(cx.emit(Opcode::Bitcast, wanted, &[value])),
        (true, false) if Numeric::of(cx, to).is_some() => {
            let ty = cx.ty(address)?;
            let number = cx.emit(Opcode::ConvertPtrToU, ty, &[value]);
            cast(cx, number, address, to)
        }
        (false, true) if Numeric::of(cx, from).is_some() => {
            let number = cast(cx, value, from, address)?;
            Ok(cx.emit(Opcode::ConvertUToPtr, wanted, &[number]))
        }
        _ => construct(cx, &[(value, from)], to),
    }
}

/// The value of the HLSL type `ty` that the components of `parts` fill. Each part has its HLSL type.
pub fn construct(cx: &mut Context, parts: &[(Value, Type)], ty: Type) -> Result<Value> {
    Pour::new(parts).take(cx, ty)
}

/// Takes a value apart, one number at a time.
pub struct Components(Pour);

impl Components {
    /// The components of `value`, which has the HLSL type `ty`.
    pub fn new(value: Value, ty: Type) -> Self {
        Self(Pour::new(&[(value, ty)]))
    }

    /// The next one, as a `scalar`.
    pub fn next(&mut self, cx: &mut Context, scalar: Scalar) -> Result<Value> {
        self.0.take_vector(cx, scalar, 1)
    }
}

/// What is left of a value that is being poured.
#[derive(Clone, Copy)]
struct Piece {
    value: Value,
    ty: Type,
    /// How many of its parts have been taken.
    taken: u32,
}

/// Components on their way into a new value. A part is taken apart only as far as needed.
struct Pour {
    /// The next is last.
    pieces: Vec<Piece>,
    /// A scalar that stands for every component.
    filler: Option<(Value, Numeric)>,
}

impl Pour {
    fn new(parts: &[(Value, Type)]) -> Self {
        Self {
            pieces: parts
                .iter()
                .rev()
                .map(|&(value, ty)| Piece {
                    value,
                    ty,
                    taken: 0,
                })
                .collect(),
            filler: None,
        }
    }

    fn take(&mut self, cx: &mut Context, ty: Type) -> Result<Value> {
        let is_leaf = |cx: &mut Context, ty| {
            types::record(cx, ty).is_none() && types::sequence(cx, ty).is_none()
        };
        // A part of the next piece may be just what is wanted.
        while let Some(&piece) = self.pieces.last() {
            if piece.ty == ty && piece.taken == 0 {
                self.pieces.pop();
                return Ok(piece.value);
            }
            if is_leaf(cx, piece.ty)
                || piece.taken == 0 && !is_leaf(cx, ty) && !starts_with(cx, piece.ty, ty)
            {
                break;
            }
            self.open(cx)?;
        }
        types::check_weight(cx, ty)?;
        let lowered = cx.ty(ty)?;
        let parts = if let Some(numeric) = Numeric::of(cx, ty) {
            let (rows, length) = rows_of(numeric.shape);
            (0..rows.unwrap_or(1))
                .map(|_| self.take_vector(cx, numeric.scalar, length))
                .collect::<Result<_>>()?
        } else if let Some(record) = types::record(cx, ty) {
            self.take_members(cx, &record)?
        } else if let Some((element, length)) = types::sequence(cx, ty) {
            match (part_count(length)?, self.filler) {
                (count, Some(_)) => Values::from_elem(self.take(cx, element)?, count),
                (count, None) => (0..count)
                    .map(|_| self.take(cx, element))
                    .collect::<Result<_>>()?,
            }
        } else {
            return self.take_object(cx, ty);
        };
        Ok(cx.construct(lowered, &parts))
    }

    fn take_members(&mut self, cx: &mut Context, record: &types::Record) -> Result<Values> {
        let mut members = Values::new();
        for (field, slot) in record.fields.iter().zip(&record.slots.0) {
            let value = self.take(cx, field.ty)?;
            let holder = Numeric::of(cx, record.fields[slot.leader as usize].ty);
            let Some((bits, (holder, own))) = slot.bits.zip(holder.zip(Numeric::of(cx, field.ty)))
            else {
                members.push(value);
                continue;
            };
            let earlier = if bits.offset > 0 { members.pop() } else { None };
            let word = earlier.unwrap_or_else(|| cx.number(holder, Number::Integer(0)));
            members.push(parts::write_bits(
                cx,
                word,
                holder.scalar,
                bits,
                value,
                own.scalar,
            ));
        }
        Ok(members)
    }

    /// A resource or a device address, where the next piece is not exactly one.
    fn take_object(&mut self, cx: &mut Context, ty: Type) -> Result<Value> {
        let lowered = cx.ty(ty)?;
        let filler = self
            .filler
            .map(|(value, numeric)| (value, cx.intern(numeric)));
        let is_address = |cx: &Context, from: Type| {
            from.is::<BufferPointerType>(cx) || Numeric::of(cx, from).is_some()
        };
        match self
            .pieces
            .pop()
            .map(|piece| (piece.value, piece.ty))
            .or(filler)
        {
            Some((value, _)) if cx.type_of(value) == lowered => Ok(value),
            Some((value, from)) if ty.is::<BufferPointerType>(cx) && is_address(cx, from) => {
                cast_address(cx, value, from, ty)
            }
            _ if ty
                .get::<ResourceType>(cx)
                .is_some_and(|object| object.kind == ResourceKind::RayQuery) =>
            {
                Ok(crate::functions::new_ray_query(cx))
            }
            Some((_, from)) if filler.is_none() => Err(Diagnostic::error(format!(
                "cannot convert from '{}' to '{}'",
                spell(cx, from),
                spell(cx, ty)
            ))),
            _ => Ok(cx.undefined(lowered)),
        }
    }

    /// Puts the next part of the next piece, which is a struct, an array or a matrix, before it.
    fn open(&mut self, cx: &mut Context) -> Result<()> {
        let Some(Piece { value, ty, taken }) = self.pieces.pop() else {
            return Ok(());
        };
        let (count, part) = if let Some(record) = types::record(cx, ty) {
            types::check_weight(cx, ty)?;
            let Some(field) = record.fields.get(taken as usize) else {
                return Ok(());
            };
            let place = places::member(
                cx,
                Place {
                    ty,
                    kind: Kind::Value(value),
                },
                taken,
            )?;
            (
                record.fields.len() as u32,
                (places::load(cx, &place)?, field.ty),
            )
        } else if let Some((element, length)) = types::sequence(cx, ty) {
            (length, (cx.extract(value, taken), element))
        } else if let Some(numeric) = Numeric::of(cx, ty)
            && let (Some(rows), length) = rows_of(numeric.shape)
        {
            (
                rows,
                (
                    cx.extract(value, taken),
                    cx.intern(numeric.with_shape(Shape::of_length(length))),
                ),
            )
        } else {
            return Err(cx.expected("numbers", ty));
        };
        if taken + 1 < count {
            self.pieces.push(Piece {
                value,
                ty,
                taken: taken + 1,
            });
        }
        self.pieces.push(Piece {
            value: part.0,
            ty: part.1,
            taken: 0,
        });
        Ok(())
    }

    /// The next `length` components, as a scalar or a vector of `scalar`.
    fn take_vector(&mut self, cx: &mut Context, scalar: Scalar, length: u32) -> Result<Value> {
        let wanted = Numeric {
            scalar,
            shape: Shape::of_length(length),
        };
        if let Some((value, from)) = self.filler {
            let value = cx.convert(value, from, scalar);
            return Ok(cx.splat(wanted, value));
        }
        let (mut runs, mut missing) = (Values::new(), length);
        while missing > 0 {
            let piece = self
                .pieces
                .last_mut()
                .ok_or_else(|| Diagnostic::error("there are too few components for this type"))?;
            let Some(from) =
                Numeric::of(cx, piece.ty).filter(|from| rows_of(from.shape).0.is_none())
            else {
                self.open(cx)?;
                continue;
            };
            let (first, count) = (piece.taken, missing.min(from.shape.count() - piece.taken));
            let run = cx.swizzle(
                piece.value,
                &[0, 1, 2, 3][first as usize..][..count as usize],
            );
            runs.push(cx.convert(run, from.with_shape(Shape::of_length(count)), scalar));
            (piece.taken, missing) = (first + count, missing - count);
            if piece.taken == from.shape.count() {
                self.pieces.pop();
            }
        }
        let ty = cx.numeric_type(wanted);
        Ok(cx.construct(ty, &runs))
    }
}

/// Whether a `whole` starts with a `part`, at any depth.
fn starts_with(cx: &mut Context, mut whole: Type, part: Type) -> bool {
    while whole != part {
        let first_field =
            types::record(cx, whole).and_then(|record| Some(record.fields.first()?.ty));
        let Some(first) = first_field.or_else(|| Some(types::sequence(cx, whole)?.0)) else {
            return false;
        };
        whole = first;
    }
    true
}
