//! The attribute fields of ops: how a Rust value goes into a slot and comes out again.

use smallvec::{Array, SmallVec};

use super::Parameter;
use crate::builtin::{ArrayAttr, IntegerAttr, StringAttr, TypeAttr};
use crate::text::{Parser, Printer};
use crate::{Attribute, Definition, Ir, Name, Result, Type};

/// A Rust type that an op can hold as an attribute.
pub trait Property: Parameter {
    /// What the verifier and the text form need of it.
    const PROPERTY: &'static PropertyInfo = &PropertyInfo {
        type_name: std::any::type_name::<Self>,
        accepts: |ir, slot| Self::from_slot(ir, slot).is_some(),
        print: |printer, slot| {
            if let Some(content) = Self::from_slot(printer.ir, slot) {
                content.print(printer);
            }
        },
        parse: |parser| Self::parse(parser).map(|content| content.to_slot(parser.ir)),
    };

    /// Turns it into an attribute.
    fn store(&self, ir: &mut Ir) -> Attribute;

    /// Reads it from `attribute`, if that holds one.
    fn load(ir: &Ir, attribute: Attribute) -> Option<Self>;

    /// The content of its slot, which is empty for `false`, `None` and an empty list.
    #[inline]
    fn to_slot(&self, ir: &mut Ir) -> Option<Attribute> {
        (!self.is_absent()).then(|| self.store(ir))
    }

    /// Reads it from a slot.
    #[inline]
    fn from_slot(ir: &Ir, slot: Option<Attribute>) -> Option<Self> {
        slot.map_or_else(Self::absent, |attribute| Self::load(ir, attribute))
    }
}

/// A [`Property`], without its Rust type.
pub struct PropertyInfo {
    /// The path of the Rust type.
    pub type_name: fn() -> &'static str,
    /// Whether a slot holds one.
    pub accepts: fn(&Ir, Option<Attribute>) -> bool,
    /// Prints the content of a slot, without the name of its kind.
    pub print: fn(&mut Printer, Option<Attribute>),
    /// Reads what `print` wrote.
    pub parse: fn(&mut Parser) -> Result<Option<Attribute>>,
}

impl PropertyInfo {
    /// The Rust type without its modules, as in `Option<Name>`.
    pub fn description(&self) -> String {
        let parts = (self.type_name)().split_inclusive(['<', '[', ' ']);
        parts.filter_map(|path| path.rsplit("::").next()).collect()
    }
}

impl<T: Definition<Handle = Attribute>> Property for T {
    #[inline]
    fn store(&self, ir: &mut Ir) -> Attribute {
        ir.interned(self).unwrap_or_else(|| ir.intern(self.clone()))
    }

    #[inline]
    fn load(ir: &Ir, attribute: Attribute) -> Option<Self> {
        attribute.get(ir).cloned()
    }
}

impl Property for Attribute {
    #[inline]
    fn store(&self, _: &mut Ir) -> Attribute {
        *self
    }

    #[inline]
    fn load(_: &Ir, attribute: Attribute) -> Option<Self> {
        Some(attribute)
    }
}

impl Property for Type {
    fn store(&self, ir: &mut Ir) -> Attribute {
        ir.intern(TypeAttr(*self))
    }

    #[inline]
    fn load(ir: &Ir, attribute: Attribute) -> Option<Self> {
        attribute.get(ir).map(|&TypeAttr(ty)| ty)
    }
}

impl Property for Name {
    fn store(&self, ir: &mut Ir) -> Attribute {
        ir.intern(StringAttr(*self))
    }

    #[inline]
    fn load(ir: &Ir, attribute: Attribute) -> Option<Self> {
        attribute.get(ir).map(|&StringAttr(name)| name)
    }
}

/// `true` is `unit`, which a dictionary prints as the bare name.
impl Property for bool {
    fn store(&self, _: &mut Ir) -> Attribute {
        if *self {
            Attribute::UNIT
        } else {
            Attribute::FALSE
        }
    }

    fn load(_: &Ir, attribute: Attribute) -> Option<Self> {
        match attribute {
            Attribute::UNIT | Attribute::TRUE => Some(true),
            Attribute::FALSE => Some(false),
            _ => None,
        }
    }
}

macro_rules! integers {
    ($($integer:ty: $ty:ident, $read:expr;)*) => {$(
        impl Property for $integer {
            #[inline]
            fn store(&self, ir: &mut Ir) -> Attribute {
                ir.integer(Type::$ty, *self as u64)
            }

            #[inline]
            fn load(ir: &Ir, attribute: Attribute) -> Option<Self> {
                let read: fn(&IntegerAttr, &Ir) -> _ = $read;
                read(attribute.get(ir)?, ir).try_into().ok()
            }
        }
    )*};
}

integers! {
    u8: I32, |integer, _| integer.bits;
    u16: I32, |integer, _| integer.bits;
    u32: I32, |integer, _| integer.bits;
    u64: I64, |integer, _| i128::from(integer.bits);
    i32: I32, IntegerAttr::signed;
    i64: I64, |integer, ir| i128::from(integer.signed(ir));
}

/// In a list, `None` is `unit`.
impl<T: Property> Property for Option<T> {
    #[inline]
    fn store(&self, ir: &mut Ir) -> Attribute {
        self.as_ref()
            .map_or(Attribute::UNIT, |content| content.store(ir))
    }

    #[inline]
    fn load(ir: &Ir, attribute: Attribute) -> Option<Self> {
        let content = T::load(ir, attribute);
        (content.is_some() || attribute == Attribute::UNIT).then_some(content)
    }
}

fn store_list<T: Property>(ir: &mut Ir, items: &[T]) -> Attribute {
    let items = items.iter().map(|item| item.store(ir)).collect();
    ir.intern(ArrayAttr(items))
}

#[inline]
fn load_list<T: Property, List: FromIterator<T>>(ir: &Ir, attribute: Attribute) -> Option<List> {
    attribute
        .get::<ArrayAttr>(ir)?
        .0
        .iter()
        .map(|&item| T::load(ir, item))
        .collect()
}

impl<T: Property> Property for Vec<T> {
    fn store(&self, ir: &mut Ir) -> Attribute {
        store_list(ir, self)
    }

    fn load(ir: &Ir, attribute: Attribute) -> Option<Self> {
        load_list(ir, attribute)
    }
}

impl<A: Array<Item: Property>> Property for SmallVec<A> {
    fn store(&self, ir: &mut Ir) -> Attribute {
        store_list(ir, self)
    }

    #[inline]
    fn load(ir: &Ir, attribute: Attribute) -> Option<Self> {
        load_list(ir, attribute)
    }
}

impl<T: Property, const N: usize> Property for [T; N] {
    fn store(&self, ir: &mut Ir) -> Attribute {
        store_list(ir, self)
    }

    fn load(ir: &Ir, attribute: Attribute) -> Option<Self> {
        Vec::load(ir, attribute)?.try_into().ok()
    }
}
