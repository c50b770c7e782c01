//! Where the members of a buffer lie: sizes, alignments, strides and offsets under each set of rules.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shale_hlsl::{
    ArrayType, BufferPointerType, Field, LayoutRules, Numeric, Shape, SpirvType, StructType,
    innermost_element, spell,
};
use shale_ir::{Diagnostic, Ir, Result, Type};

use super::slots::Slots;

/// The size of a register of a constant buffer, and the unit that `std140` rounds to.
const REGISTER: u32 = 16;

/// One set of rules for one sort of buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Std140,
    Std430,
    /// `std140` with vectors aligned as their components, unless they would straddle a register.
    Relaxed140,
    /// `std430`, relaxed likewise.
    Relaxed430,
    /// Direct3D's constant buffers: as `Relaxed140`, but nothing is padded at its end.
    Registers,
    /// Everything is aligned as its components. Direct3D's structured buffers are so too.
    Scalar,
}

impl Rule {
    /// The rule of a `cbuffer`, a `ConstantBuffer` and `$Globals`.
    pub fn of_constant_buffers(rules: LayoutRules) -> Self {
        match rules {
            LayoutRules::Relaxed => Self::Relaxed140,
            LayoutRules::OpenGl => Self::Std140,
            LayoutRules::DirectX => Self::Registers,
            LayoutRules::Scalar => Self::Scalar,
        }
    }

    /// The rule of a `tbuffer` and a `TextureBuffer`.
    pub fn of_texture_buffers(rules: LayoutRules) -> Self {
        match rules {
            LayoutRules::DirectX => Self::Registers,
            _ => Self::of_storage(rules),
        }
    }

    /// The rule of structured buffers, push constants, shader records and device addresses.
    pub fn of_storage(rules: LayoutRules) -> Self {
        match rules {
            LayoutRules::Relaxed => Self::Relaxed430,
            LayoutRules::OpenGl => Self::Std430,
            LayoutRules::DirectX | LayoutRules::Scalar => Self::Scalar,
        }
    }

    /// The least alignment of an array, a matrix and a struct.
    fn aggregate_alignment(self) -> u32 {
        if matches!(self, Self::Std140 | Self::Relaxed140 | Self::Registers) {
            REGISTER
        } else {
            1
        }
    }

    fn is_relaxed(self) -> bool {
        matches!(self, Self::Relaxed140 | Self::Relaxed430 | Self::Registers)
    }
}

/// How one value is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub rule: Rule,
    /// Whether a matrix, or each in an array, is stored row by row.
    pub row_major: bool,
}

impl Layout {
    /// The layout of `field` in a struct that is laid out as this.
    pub fn of_field(self, field: &Field) -> Self {
        Self {
            row_major: field.annotations.row_major,
            ..self
        }
    }

    /// The rows or the columns that a matrix is stored as: how many, and how long. A matrix that is
    /// stored as one vector has none.
    pub fn lines(self, shape: Shape) -> Option<(u32, u32)> {
        let Shape::Matrix(rows, columns) = shape else {
            return None;
        };
        let (count, length) = if self.row_major {
            (rows, columns)
        } else {
            (columns, rows)
        };
        let spread = length > 1 || self.rule == Rule::Registers;
        (count > 1 && spread).then_some((count.into(), length.into()))
    }
}

/// The room that a value takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u32,
    pub alignment: u32,
    /// From one element of an array to the next, or from one line of a matrix to the next.
    pub stride: u32,
}

/// The extent of a struct, and the offset of each of its [slots](Slots).
#[derive(Debug)]
pub struct StructLayout {
    pub extent: Extent,
    pub offsets: Vec<u32>,
    /// Why Vulkan does not allow an offset that is stated in it, at any depth.
    fault: Option<String>,
    /// Bit `n` is set if a vector in it would straddle, were the struct to start `n` bytes into a register.
    bad_starts: u16,
}

/// Measures types, each struct once.
#[derive(Default)]
pub struct Layouts {
    structs: FxHashMap<(Type, Rule), Rc<StructLayout>>,
}

impl Layouts {
    /// The room that a `ty` takes.
    pub fn extent(&mut self, ir: &Ir, ty: Type, layout: Layout) -> Result<Extent> {
        if let Some(numeric) = Numeric::of(ir, ty) {
            Ok(numeric_extent(numeric, layout))
        } else if let Some(array) = ty.get::<ArrayType>(ir) {
            let element = self.extent(ir, array.element, layout)?;
            sequence_extent(element, array.length.unwrap_or(0), layout.rule)
        } else if ty.is::<StructType>(ir) {
            Ok(self.of_struct(ir, ty, layout.rule)?.extent)
        } else if ty.is::<BufferPointerType>(ir) {
            Ok(Extent {
                size: 8,
                alignment: 8,
                stride: 0,
            })
        } else if let Some(inline) = ty.get::<SpirvType>(ir).filter(|inline| inline.size > 0) {
            Ok(Extent {
                size: inline.size,
                alignment: inline.alignment.max(1),
                stride: 0,
            })
        } else {
            Err(Diagnostic::error(format!(
                "a '{}' cannot be stored in a buffer",
                spell(ir, ty)
            )))
        }
    }

    /// From one `ty` to the next in an array.
    pub fn stride(&mut self, ir: &Ir, ty: Type, layout: Layout) -> Result<u32> {
        Ok(sequence_extent(self.extent(ir, ty, layout)?, 0, layout.rule)?.stride)
    }

    /// Why Vulkan does not allow the layout of `ty` under `rule`, if it does not.
    pub fn fault(&mut self, ir: &Ir, ty: Type, rule: Rule) -> Result<Option<String>> {
        match innermost_element(ir, ty) {
            ty if ty.is::<StructType>(ir) => {
                let placed = self.of_struct(ir, ty, rule)?;
                let straddle = || {
                    format!(
                        "a vector in '{}' cannot lie across a multiple of {REGISTER} bytes without -fvk-use-scalar-layout",
                        spell(ir, ty)
                    )
                };
                Ok(placed
                    .fault
                    .clone()
                    .or_else(|| (placed.bad_starts & 1 != 0).then(straddle)))
            }
            _ => Ok(None),
        }
    }

    /// [`StructLayout::bad_starts`] for any type. Only a struct that is aligned to less than a
    /// register can move a vector that was placed well.
    fn bad_starts(&mut self, ir: &Ir, ty: Type, layout: Layout) -> Result<u16> {
        let Extent { size, stride, .. } = self.extent(ir, ty, layout)?;
        Ok(if vector_of(ir, ty, layout).is_some() {
            (0..REGISTER)
                .map(|start| u16::from(straddles(start, size)) << start)
                .sum()
        } else if let Some(array) = ty.get::<ArrayType>(ir) {
            let element = self.bad_starts(ir, array.element, layout)?;
            let indices = 0..array.length.unwrap_or(1).min(REGISTER);
            indices.fold(0, |all, index| {
                all | element.rotate_right(index.wrapping_mul(stride))
            })
        } else if ty.is::<StructType>(ir) {
            self.of_struct(ir, ty, layout.rule)?.bad_starts
        } else {
            0
        })
    }

    /// Why `field` may not have the stated `offset`, if it may not (Vulkan, "Offset and Stride
    /// Assignment"). Direct3D's rules need `scalarBlockLayout` anyway.
    fn offset_fault(
        &mut self,
        ir: &Ir,
        field: &Field,
        layout: Layout,
        offset: u32,
    ) -> Result<Option<String>> {
        let extent = self.extent(ir, field.ty, layout)?;
        let scalar = self
            .extent(
                ir,
                field.ty,
                Layout {
                    rule: Rule::Scalar,
                    ..layout
                },
            )?
            .alignment;
        let subject = format!("'{}' cannot lie at byte {offset}", ir.text(field.name));
        let fault = match vector_of(ir, field.ty, layout) {
            _ if !offset.is_multiple_of(scalar) => {
                return Err(Diagnostic::error(format!(
                    "{subject}, which is no multiple of {scalar}"
                )));
            }
            _ if matches!(layout.rule, Rule::Scalar | Rule::Registers) => return Ok(None),
            Some(_) if straddles(offset, extent.size) => format!("across a multiple of {REGISTER}"),
            None if !offset.is_multiple_of(extent.alignment) => {
                format!("which is no multiple of {}", extent.alignment)
            }
            _ => return Ok(None),
        };
        Ok(Some(format!(
            "{subject}, {fault}, without -fvk-use-scalar-layout"
        )))
    }

    /// Places the members of the struct `ty`.
    pub fn of_struct(&mut self, ir: &Ir, ty: Type, rule: Rule) -> Result<Rc<StructLayout>> {
        if let Some(known) = self.structs.get(&(ty, rule)) {
            return Ok(known.clone());
        }
        let fields = ty
            .get::<StructType>(ir)
            .map_or(&[][..], |record| &record.fields);
        let (mut next, mut end, mut alignment) = (0, 0, rule.aggregate_alignment());
        let (mut spans, mut fault, mut bad_starts) = (Vec::new(), None, 0);
        for field in Slots::new(ir, fields).leaders(fields) {
            let layout = Layout {
                rule,
                row_major: field.annotations.row_major,
            };
            let at_field = |error: Diagnostic| ir.locate(error, field.location);
            let extent = self.extent(ir, field.ty, layout).map_err(at_field)?;
            let offset = match field.annotations.offset {
                Some(stated) => {
                    fault = fault.or(self
                        .offset_fault(ir, field, layout, stated)
                        .map_err(at_field)?);
                    stated
                }
                None => align_member(ir, field.ty, layout, extent, next).map_err(at_field)?,
            };
            let inner = innermost_element(ir, field.ty);
            if inner.is::<StructType>(ir) {
                fault = fault.or(self.of_struct(ir, inner, rule)?.fault.clone());
            }
            if rule == Rule::Relaxed430 {
                bad_starts |= self.bad_starts(ir, field.ty, layout)?.rotate_right(offset);
            }
            next = checked(u64::from(offset) + u64::from(extent.size)).map_err(at_field)?;
            (end, alignment) = (end.max(next), alignment.max(extent.alignment));
            spans.push((offset, next, field));
        }
        let offsets = spans.iter().map(|span| span.0).collect();
        check_overlap(ir, spans)?;
        let size = if rule == Rule::Registers {
            end
        } else {
            round_up(end, alignment)?
        };
        let placed = Rc::new(StructLayout {
            extent: Extent {
                size,
                alignment,
                stride: 0,
            },
            offsets,
            fault,
            bad_starts,
        });
        self.structs.insert((ty, rule), placed.clone());
        Ok(placed)
    }
}

fn checked(bytes: u64) -> Result<u32> {
    u32::try_from(bytes)
        .map_err(|_| Diagnostic::error("the buffer is larger than the limit of 4 GiB"))
}

fn round_up(bytes: u32, alignment: u32) -> Result<u32> {
    checked(u64::from(bytes).next_multiple_of(alignment.into()))
}

fn numeric_extent(numeric: Numeric, layout: Layout) -> Extent {
    let component = numeric.scalar.bits() / 8;
    let vector = |length: u32, packed: bool| {
        let alignment = if packed {
            component
        } else {
            component * length.next_power_of_two()
        };
        Extent {
            size: component * length,
            alignment,
            stride: 0,
        }
    };
    match layout.lines(numeric.shape) {
        Some((count, length)) => sequence_extent(
            vector(length, layout.rule == Rule::Scalar),
            count,
            layout.rule,
        )
        .expect("a matrix is small"),
        None => vector(
            numeric.shape.count(),
            matches!(layout.rule, Rule::Scalar | Rule::Registers),
        ),
    }
}

/// The extent of `count` elements, one after another.
fn sequence_extent(element: Extent, count: u32, rule: Rule) -> Result<Extent> {
    let alignment = element.alignment.max(rule.aggregate_alignment());
    let stride = round_up(element.size.max(1), alignment)?;
    let padding = if rule == Rule::Registers && element.size > 0 {
        stride - element.size
    } else {
        0
    };
    let size = checked((u64::from(stride) * u64::from(count)).saturating_sub(padding.into()))?;
    Ok(Extent {
        size,
        alignment,
        stride,
    })
}

/// `ty`, if it is stored as one vector.
fn vector_of(ir: &Ir, ty: Type, layout: Layout) -> Option<Numeric> {
    Numeric::of(ir, ty).filter(|it| it.shape.count() > 1 && layout.lines(it.shape).is_none())
}

/// Whether a vector of `size` at `offset` improperly straddles (Vulkan, "Offset and Stride Assignment").
fn straddles(offset: u32, size: u32) -> bool {
    !offset.is_multiple_of(REGISTER) && offset % REGISTER + size > REGISTER
}

/// The first offset from `next` on where a member of type `ty` may lie.
fn align_member(ir: &Ir, ty: Type, layout: Layout, extent: Extent, next: u32) -> Result<u32> {
    let Some(vector) = vector_of(ir, ty, layout).filter(|_| layout.rule.is_relaxed()) else {
        return round_up(next, extent.alignment);
    };
    let component = vector.scalar.bits() / 8;
    let offset = round_up(
        next,
        if component <= 4 {
            component
        } else {
            extent.alignment
        },
    )?;
    round_up(
        offset,
        if straddles(offset, extent.size) {
            REGISTER
        } else {
            1
        },
    )
}

/// Refuses explicit offsets that put one member on top of another.
fn check_overlap(ir: &Ir, mut spans: Vec<(u32, u32, &Field)>) -> Result<()> {
    spans.sort_by_key(|span| (span.0, span.1 > span.0));
    let Some([(.., first), (.., second)]) = spans.windows(2).find(|pair| pair[1].0 < pair[0].1)
    else {
        return Ok(());
    };
    let (name, other) = (ir.text(second.name), ir.text(first.name));
    Err(
        Diagnostic::error(format!("the offset of '{name}' makes it overlap '{other}'"))
            .at(second.location.place(ir)),
    )
}
