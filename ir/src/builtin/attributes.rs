//! The builtin attributes. [`text`](crate::text) has their syntax.

use smallvec::SmallVec;

use super::{FloatType, IntegerType};
use crate::text::builtin as syntax;
use crate::{Attribute, Ir, Name, Type};

/// `unit`, which says something by being there.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "builtin.unit", builtin, print = |_, printer| printer.text("unit"))]
pub struct UnitAttr;

/// `5 : i32`, or `true` or `false` for `i1`. [`Ir::integer`] makes one.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "builtin.integer", builtin)]
#[attribute(print = |integer, printer| syntax::print_number(printer, integer.ty, integer.bits))]
pub struct IntegerAttr {
    /// An integer type of at most 64 bits, or `index`.
    pub ty: Type,
    /// The value. Bits past the type's width are zero.
    pub bits: u64,
}

impl IntegerAttr {
    /// The value, read in two's complement.
    #[inline]
    pub fn signed(&self, ir: &Ir) -> i64 {
        self.ty
            .get::<IntegerType>(ir)
            .map_or(self.bits as i64, |ty| ty.sign_extend(self.bits))
    }
}

/// `1.5 : f32`. [`Ir::float`] makes one from a number.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "builtin.float", builtin)]
#[attribute(print = |float, printer| syntax::print_number(printer, float.ty, float.bits))]
pub struct FloatAttr {
    /// A float type.
    pub ty: Type,
    /// The value in the format of that type.
    pub bits: u64,
}

impl FloatAttr {
    /// The value, exactly.
    pub fn value(&self, ir: &Ir) -> f64 {
        self.ty
            .get::<FloatType>(ir)
            .map_or(f64::NAN, |ty| ty.decode(self.bits))
    }
}

/// `dense<[1, 2]> : vector<2xi32>`.
#[derive(Attribute, Clone, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "builtin.dense", builtin, print = syntax::print_dense)]
pub struct DenseAttr {
    /// A vector type of integers or floats.
    pub ty: Type,
    /// Every component, as in an [`IntegerAttr`] or a [`FloatAttr`].
    pub bits: SmallVec<[u64; 4]>,
}

/// `array<i32: 1, 2>`.
#[derive(Attribute, Clone, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "builtin.dense_array", builtin, print = syntax::print_dense_array)]
pub struct DenseArrayAttr {
    /// An integer or float type.
    pub element: Type,
    /// Every item, as in an [`IntegerAttr`] or a [`FloatAttr`].
    pub bits: SmallVec<[u64; 4]>,
}

/// `"text"`.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "builtin.string", builtin, print = |text, printer| text.0.print(printer))]
pub struct StringAttr(pub Name);

/// `@name`: the symbol of that name in the nearest symbol table.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "builtin.symbol", builtin, print = |symbol, printer| printer.symbol(symbol.0))]
pub struct SymbolRef(pub Name);

/// A type, where an attribute is wanted.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "builtin.type", builtin, print = |ty, printer| printer.ty(ty.0))]
pub struct TypeAttr(pub Type);

/// `[a, b]`.
#[derive(Attribute, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[attribute(name = "builtin.array", builtin, print = |array, printer| array.0.print(printer))]
pub struct ArrayAttr(pub SmallVec<[Attribute; 4]>);

/// `{name = value}`.
#[derive(Attribute, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[attribute(name = "builtin.dictionary", builtin, print = syntax::print_dictionary)]
pub struct DictionaryAttr(SmallVec<[(Name, Attribute); 2]>);

impl DictionaryAttr {
    /// A dictionary of `entries`. Of two with one name, the first is kept.
    pub fn new(ir: &Ir, entries: impl IntoIterator<Item = (Name, Attribute)>) -> Self {
        let mut entries: SmallVec<_> = entries.into_iter().collect();
        entries.sort_by_key(|&(name, _): &(Name, Attribute)| ir.text(name));
        entries.dedup_by_key(|&mut (name, _)| name);
        Self(entries)
    }

    /// Its entries, sorted by name.
    #[inline]
    pub fn entries(&self) -> &[(Name, Attribute)] {
        &self.0
    }
}

/// An attribute that shale passes through as its text, such as an affine map.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "builtin.opaque", builtin, print = syntax::print_opaque)]
pub struct OpaqueAttr {
    /// The text before the type.
    pub text: Name,
    /// The type after a colon, if there is one.
    pub ty: Option<Type>,
}

impl Ir {
    /// The integer of type `ty` that has the low bits of `bits`.
    #[inline]
    pub fn integer(&mut self, ty: Type, bits: u64) -> Attribute {
        let bits = ty
            .get::<IntegerType>(self)
            .map_or(bits, |ty| ty.truncate(bits));
        self.intern(IntegerAttr { ty, bits })
    }

    /// The number of the float type `ty` that is nearest to `value`.
    pub fn float(&mut self, ty: Type, value: f64) -> Attribute {
        let bits = ty
            .get::<FloatType>(self)
            .unwrap_or(&FloatType::F64)
            .encode(value);
        self.intern(FloatAttr { ty, bits })
    }

    /// The integer or float of type `ty` that has these `bits`.
    pub fn number(&mut self, ty: Type, bits: u64) -> Attribute {
        if ty.is::<FloatType>(self) {
            self.intern(FloatAttr { ty, bits })
        } else {
            self.integer(ty, bits)
        }
    }

    /// `"text"`.
    pub fn string(&mut self, text: &str) -> Attribute {
        let name = self.name(text);
        self.intern(StringAttr(name))
    }
}

impl Attribute {
    /// The bits if it is a number, and those of each component if it is a dense vector.
    #[inline]
    pub fn bits(self, ir: &Ir) -> Option<&[u64]> {
        let integer = self.get::<IntegerAttr>(ir).map(|integer| &integer.bits);
        match integer.or_else(|| self.get::<FloatAttr>(ir).map(|float| &float.bits)) {
            Some(bits) => Some(std::slice::from_ref(bits)),
            None => self.get::<DenseAttr>(ir).map(|dense| &dense.bits[..]),
        }
    }

    /// The type if it is a number or a dense vector.
    pub fn ty(self, ir: &Ir) -> Option<Type> {
        (self.get::<IntegerAttr>(ir).map(|integer| integer.ty))
            .or_else(|| self.get::<FloatAttr>(ir).map(|float| float.ty))
            .or_else(|| self.get::<DenseAttr>(ir).map(|dense| dense.ty))
    }
}
