//! C's types, with their qualifiers and their layout.

use std::cell::Cell;
use std::fmt;

use shale_ir::{Ir, Type};
use shale_opencl::{self as opencl, HANDLE_SIZE, ImageType, Numeric, Scalar, Space};
use shale_translate_cfamily::Symbol;

use crate::syntax::Qualifiers;

#[derive(Clone, Copy)]
pub struct Ty<'a> {
    pub kind: Kind<'a>,
    /// Those of an array hold for its elements.
    pub qualifiers: Qualifiers,
    /// What `aligned`, or a `packed` struct around it, makes its alignment.
    pub forced_alignment: Option<u32>,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Void,
    Numeric(Numeric),
    Pointer(&'a Ty<'a>),
    Array(&'a Ty<'a>, Option<u32>),
    Record(&'a Record<'a>),
    Image(ImageType),
    Sampler,
}

/// A struct or a union, which is the same type only as itself.
pub struct Record<'a> {
    /// Its tag, or else the first `typedef` of it.
    pub name: Cell<Option<&'a str>>,
    pub is_union: bool,
    /// There once its definition has ended.
    pub layout: Cell<Option<Layout<'a>>>,
    /// What it is in the IR, once that has been needed.
    pub imported: Cell<Option<Type>>,
}

#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub members: &'a [Member<'a>],
    pub size: u32,
    pub alignment: u32,
    pub depth: usize,
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    /// An anonymous struct or union has none.
    pub name: Option<Symbol>,
    pub ty: Ty<'a>,
    pub offset: u32,
}

impl<'a> Record<'a> {
    pub fn members(&self) -> &'a [Member<'a>] {
        self.layout.get().map_or(&[], |layout| layout.members)
    }

    /// The member called `name`, which may be one of an anonymous member.
    pub fn member(&self, name: Symbol) -> Option<Member<'a>> {
        self.members()
            .iter()
            .find_map(|member| match (member.name, member.ty.kind) {
                (None, Kind::Record(inner)) => inner.member(name).map(|found| Member {
                    offset: member.offset + found.offset,
                    ..found
                }),
                _ => (member.name == Some(name)).then_some(*member),
            })
    }
}

impl<'a> From<Kind<'a>> for Ty<'a> {
    fn from(kind: Kind<'a>) -> Self {
        Self {
            kind,
            qualifiers: Qualifiers::default(),
            forced_alignment: None,
        }
    }
}

impl From<Numeric> for Ty<'_> {
    fn from(numeric: Numeric) -> Self {
        Kind::Numeric(numeric).into()
    }
}

impl From<Scalar> for Ty<'_> {
    fn from(scalar: Scalar) -> Self {
        scalar.times(1).into()
    }
}

impl<'a> Ty<'a> {
    /// The type of a value that is read from a variable of this type.
    pub fn unqualified(self) -> Self {
        self.kind.into()
    }

    pub fn qualified(self, qualifiers: Qualifiers) -> Self {
        Self {
            qualifiers: self.qualifiers.with(qualifiers),
            ..self
        }
    }

    /// The type of a `part` of a variable of this type, at a multiple of `offset`.
    pub fn part(self, part: Self, offset: u32) -> Self {
        let alignment = opencl::alignment_at(self.alignment(), offset).min(part.alignment());
        Self {
            forced_alignment: Some(alignment),
            ..part.qualified(self.qualifiers)
        }
    }

    pub fn numeric(self) -> Option<Numeric> {
        match self.kind {
            Kind::Numeric(numeric) => Some(numeric),
            _ => None,
        }
    }

    /// What it is, if it is a number and no vector.
    pub fn scalar(self) -> Option<Scalar> {
        self.numeric()
            .filter(|numeric| numeric.lanes == 1)
            .map(|numeric| numeric.scalar)
    }

    pub fn is_integer(self) -> bool {
        self.scalar().is_some_and(|scalar| !scalar.is_float())
    }

    pub fn pointee(self) -> Option<Self> {
        match self.kind {
            Kind::Pointer(&pointee) => Some(pointee),
            _ => None,
        }
    }

    pub fn is_void(self) -> bool {
        matches!(self.kind, Kind::Void)
    }

    /// Whether it stays in memory, so that an expression of it gives its address.
    pub fn is_aggregate(self) -> bool {
        matches!(self.kind, Kind::Array(..) | Kind::Record(_))
    }

    pub fn is_read_only(self) -> bool {
        self.qualifiers.is_const || self.qualifiers.space == Some(Space::Constant)
    }

    /// Its size in bytes, unless it is incomplete.
    pub fn size(self) -> Option<u32> {
        match self.kind {
            Kind::Void => None,
            Kind::Numeric(numeric) => Some(numeric.size()),
            Kind::Array(element, length) => element.size()?.checked_mul(length?),
            Kind::Record(record) => record.layout.get().map(|layout| layout.size),
            Kind::Pointer(_) | Kind::Image(_) | Kind::Sampler => Some(HANDLE_SIZE),
        }
    }

    pub fn alignment(self) -> u32 {
        self.forced_alignment.unwrap_or_else(|| match self.kind {
            Kind::Array(element, _) => element.alignment(),
            Kind::Record(record) => record.layout.get().map_or(1, |layout| layout.alignment),
            _ => self.size().unwrap_or(1),
        })
    }

    /// How many types it nests, not counting those behind a pointer in a struct.
    pub fn depth(self) -> usize {
        match self.kind {
            Kind::Pointer(inner) | Kind::Array(inner, _)
                if !matches!((self.kind, inner.kind), (Kind::Pointer(_), Kind::Record(_))) =>
            {
                1 + inner.depth()
            }
            Kind::Record(record) => record.layout.get().map_or(0, |layout| layout.depth),
            _ => 0,
        }
    }

    /// Whether the two are one type but for their own qualifiers.
    pub fn is(self, other: Self) -> bool {
        let space = |ty: &Self| ty.qualifiers.space.unwrap_or(Space::Private);
        match (self.kind, other.kind) {
            (Kind::Void, Kind::Void) | (Kind::Sampler, Kind::Sampler) => true,
            (Kind::Numeric(one), Kind::Numeric(other)) => one == other,
            (Kind::Pointer(one), Kind::Pointer(other)) => {
                one.is(*other) && space(one) == space(other)
            }
            (Kind::Array(one, length), Kind::Array(other, other_length)) => {
                one.is(*other) && length == other_length
            }
            (Kind::Record(one), Kind::Record(other)) => std::ptr::eq(one, other),
            (Kind::Image(one), Kind::Image(other)) => one == other,
            _ => false,
        }
    }

    /// What it is in the IR. What is incomplete counts as a byte.
    pub fn import(self, ir: &mut Ir) -> Type {
        match self.kind {
            Kind::Numeric(numeric) => numeric.ty(ir),
            Kind::Pointer(_) => ir.intern(opencl::PointerType),
            Kind::Image(image) => ir.intern(image),
            Kind::Sampler => ir.intern(opencl::SamplerType),
            Kind::Array(element, length) => {
                let element = element.import(ir);
                ir.intern(opencl::ArrayType {
                    element,
                    length: length.unwrap_or(1),
                })
            }
            Kind::Record(record) if let Some(layout) = record.layout.get() => {
                let ty = record
                    .imported
                    .get()
                    .unwrap_or_else(|| import_record(ir, record, layout));
                record.imported.set(Some(ty));
                ty
            }
            Kind::Record(_) | Kind::Void => Scalar::Uchar.times(1).ty(ir),
        }
    }
}

fn import_record(
    ir: &mut Ir,
    record: &Record,
    Layout {
        members,
        size,
        alignment,
        ..
    }: Layout,
) -> Type {
    let fields = if record.is_union {
        let word = Scalar::integer(alignment.min(4), false);
        let element = word.times(1).ty(ir);
        vec![opencl::Field {
            ty: ir.intern(opencl::ArrayType {
                element,
                length: size / word.size(),
            }),
            offset: 0,
        }]
    } else {
        members
            .iter()
            .map(|member| opencl::Field {
                ty: member.ty.import(ir),
                offset: member.offset,
            })
            .collect()
    };
    let name = record.name.get().map(|name| ir.name(name));
    ir.intern(opencl::StructType {
        name,
        fields,
        size,
        alignment,
    })
}

impl fmt::Display for Ty<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Void => write!(formatter, "void"),
            Kind::Numeric(numeric) => write!(formatter, "{numeric}"),
            Kind::Pointer(pointee) => match pointee.qualifiers.space {
                Some(space) => write!(formatter, "{} {pointee}*", space.keyword()),
                None => write!(formatter, "{pointee}*"),
            },
            Kind::Array(element, Some(length)) => write!(formatter, "{element}[{length}]"),
            Kind::Array(element, None) => write!(formatter, "{element}[]"),
            Kind::Record(record) => {
                write!(formatter, "{}", record.name.get().unwrap_or("(unnamed)"))
            }
            Kind::Image(image) => write!(
                formatter,
                "{} {}",
                image.access.keyword(),
                image.shape.keyword()
            ),
            Kind::Sampler => write!(formatter, "sampler_t"),
        }
    }
}
