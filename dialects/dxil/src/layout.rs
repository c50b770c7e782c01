//! The sizes of types under a module's data layout.

use shale_ir::{Ir, Type};

use crate::Shape;

/// The alignments, in bytes, that a data layout string gives to scalars.
#[derive(Clone, Copy, Debug)]
pub struct DataLayout {
    /// For integers of up to 1, 8, 16, 32 and 64 bits.
    integers: [u64; 5],
    /// For floats, indexed in the same way.
    floats: [u64; 5],
}

fn width_class(width: u32) -> usize {
    [1, 8, 16, 32]
        .iter()
        .filter(|&&class| class < width)
        .count()
}

impl DataLayout {
    /// Reads items such as `i16:32`. What `text` does not name has LLVM's default.
    pub fn new(text: &str) -> Self {
        let mut layout = Self {
            integers: [1, 1, 2, 4, 4],
            floats: [1, 1, 2, 4, 8],
        };
        for item in text.split('-') {
            let (table, numbers) = match item.split_at_checked(1) {
                Some(("i", numbers)) => (&mut layout.integers, numbers),
                Some(("f", numbers)) => (&mut layout.floats, numbers),
                _ => continue,
            };
            let mut numbers = numbers
                .split(':')
                .map_while(|number| number.parse::<u32>().ok());
            if let (Some(width @ ..=64), Some(bits @ 8..)) = (numbers.next(), numbers.next()) {
                table[width_class(width)] = u64::from(bits / 8);
            }
        }
        layout
    }

    /// How many bytes apart two values of `ty` lie in an array.
    pub fn size(&self, ir: &Ir, ty: Type) -> u64 {
        self.size_and_alignment(ir, ty).0
    }

    fn size_and_alignment(&self, ir: &Ir, ty: Type) -> (u64, u64) {
        let round_up = |size: u64, to| size.checked_next_multiple_of(to).unwrap_or(u64::MAX);
        let (size, alignment) = match Shape::of(ir, ty) {
            Shape::Integer(width) => (width.div_ceil(8).into(), self.integers[width_class(width)]),
            Shape::Float(width) => (width.div_ceil(8).into(), self.floats[width_class(width)]),
            Shape::Pointer(_) => (4, 4),
            // DXIL lays a vector out as an array.
            shape @ (Shape::Array(_) | Shape::Vector(_)) => {
                let element = shape.member(None).unwrap_or(Type::NONE);
                let (size, alignment) = self.size_and_alignment(ir, element);
                (size.saturating_mul(shape.length().unwrap_or(0)), alignment)
            }
            Shape::Struct(ty) => ty.members.iter().fold((0, 1), |(end, most), &member| {
                let (size, alignment) = self.size_and_alignment(ir, member);
                let alignment = if ty.packed { 1 } else { alignment };
                (
                    round_up(end, alignment).saturating_add(size),
                    alignment.max(most),
                )
            }),
            _ => (0, 1),
        };
        (round_up(size, alignment), alignment)
    }
}

#[cfg(test)]
mod tests {
    use shale_ir::builtin::IntegerType;

    use super::*;
    use crate::StructType;

    #[test]
    fn minimum_precision_takes_four_bytes() {
        let mut ir = Ir::new();
        let short = ir.intern(IntegerType::signless(16));
        let ty = ir.intern(StructType {
            members: vec![short, short, Type::F64],
            ..StructType::default()
        });
        assert_eq!(DataLayout::new("e-i16:32-f64:64").size(&ir, short), 4);
        assert_eq!(DataLayout::new("e-i16:16-f64:64").size(&ir, short), 2);
        assert_eq!(DataLayout::new("e-i16:16-f64:64").size(&ir, ty), 16);
    }
}
