//! LLVM's constants, as attributes. Integers and floats are the builtin ones.

use shale_ir::builtin::{FloatAttr, IntegerAttr, SymbolRef};
use shale_ir::{Attribute, Ir, Name, Type, Value};

use crate::{Operator, Shape};

/// A value that may be anything.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.undef")]
pub struct UndefAttr(pub Type);

/// A null pointer, or an aggregate of zeros.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.null")]
pub struct NullAttr(pub Type);

/// A pointer to a global variable or a function.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.address", format = "`<` $symbol `:` $ty `>`")]
pub struct AddressAttr {
    /// A [`SymbolRef`].
    pub symbol: Attribute,
    /// The type of the pointer.
    pub ty: Type,
}

/// A struct, an array or a vector of constants.
#[derive(Attribute, Clone, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.aggregate", format = "`<` $members `:` $ty `>`")]
pub struct AggregateAttr {
    /// What it holds.
    pub members: Vec<Attribute>,
    /// Its type.
    pub ty: Type,
}

/// An operator on constants, such as the address of an element of a global array.
#[derive(Attribute, Clone, Debug, PartialEq, Eq, Hash)]
#[attribute(
    name = "dxil.expression",
    format = "`<` $operator $operands `:` $ty `>`"
)]
pub struct ExpressionAttr {
    /// What is done.
    pub operator: Operator,
    /// What it is done to.
    pub operands: Vec<Attribute>,
    /// The type of the result.
    pub ty: Type,
}

/// A constant, in a form to `match` on.
#[derive(Clone, Copy, Debug)]
pub enum Constant<'a> {
    /// An integer, with the bits past its width clear.
    Integer(u64),
    /// A float, by its bits.
    Float(u64),
    /// An [`UndefAttr`].
    Undef,
    /// A [`NullAttr`].
    Null,
    /// An [`AddressAttr`].
    Address(Name),
    /// An [`AggregateAttr`].
    Aggregate(&'a [Attribute]),
    /// An [`ExpressionAttr`].
    Expression(Operator, &'a [Attribute]),
}

impl<'a> Constant<'a> {
    /// The content and the type of `attribute`, if it is a constant.
    pub fn of(ir: &'a Ir, attribute: Attribute) -> Option<(Self, Type)> {
        Some(if let Some(&IntegerAttr { ty, bits }) = attribute.get(ir) {
            (Self::Integer(bits), ty)
        } else if let Some(&FloatAttr { ty, bits }) = attribute.get(ir) {
            (Self::Float(bits), ty)
        } else if let Some(&UndefAttr(ty)) = attribute.get(ir) {
            (Self::Undef, ty)
        } else if let Some(&NullAttr(ty)) = attribute.get(ir) {
            (Self::Null, ty)
        } else if let Some(&AddressAttr { symbol, ty }) = attribute.get(ir) {
            (Self::Address(symbol.get::<SymbolRef>(ir)?.0), ty)
        } else if let Some(AggregateAttr { members, ty }) = attribute.get(ir) {
            (Self::Aggregate(members), *ty)
        } else {
            let ExpressionAttr {
                operator,
                operands,
                ty,
            } = attribute.get(ir)?;
            (Self::Expression(*operator, operands), *ty)
        })
    }

    /// The constants that it is made of.
    pub fn operands(self) -> &'a [Attribute] {
        match self {
            Self::Aggregate(operands) | Self::Expression(_, operands) => operands,
            _ => &[],
        }
    }

    /// Whether all its bits are clear.
    pub(crate) fn is_zero(self) -> bool {
        matches!(self, Self::Integer(0) | Self::Float(0) | Self::Null)
    }
}

/// The constant of `ty` whose bits are all clear.
pub fn zero(ir: &mut Ir, ty: Type) -> Attribute {
    if ty.bit_width(ir).is_some() {
        ir.number(ty, 0)
    } else {
        ir.intern(NullAttr(ty))
    }
}

/// The pointer of type `ty` to the symbol `name`.
pub fn address(ir: &mut Ir, name: Name, ty: Type) -> Attribute {
    let symbol = ir.intern(SymbolRef(name));
    ir.intern(AddressAttr { symbol, ty })
}

/// The aggregate of `members`, which is null or undefined as a whole if they all are.
pub fn aggregate(ir: &mut Ir, ty: Type, members: Vec<Attribute>) -> Attribute {
    let all = |test: fn(Constant) -> bool| {
        Shape::of(ir, ty).length() == Some(members.len() as u64)
            && members
                .iter()
                .all(|&member| Constant::of(ir, member).is_some_and(|found| test(found.0)))
    };
    if all(|member| member.is_zero()) {
        ir.intern(NullAttr(ty))
    } else if all(|member| matches!(member, Constant::Undef)) {
        ir.intern(UndefAttr(ty))
    } else {
        ir.intern(AggregateAttr { members, ty })
    }
}

/// The bits of `attribute`, if it is an integer.
#[inline]
pub fn integer(ir: &Ir, attribute: Attribute) -> Option<u64> {
    attribute.get::<IntegerAttr>(ir).map(|integer| integer.bits)
}

/// Whether `value` is `undef`.
#[inline]
pub fn is_undef(ir: &Ir, value: Value) -> bool {
    ir.constant(value)
        .is_some_and(|constant| constant.is::<UndefAttr>(ir))
}

/// The members of a constant array or struct of integers.
pub fn integers(ir: &Ir, attribute: Attribute) -> Option<Vec<u64>> {
    /// No table in DXIL's metadata is longer, and a null array takes no room to be huge.
    const LONGEST: u64 = 1 << 20;
    match Constant::of(ir, attribute)? {
        (Constant::Aggregate(members), _) => {
            members.iter().map(|&member| integer(ir, member)).collect()
        }
        (Constant::Null, ty) => {
            let length = Shape::of(ir, ty)
                .length()
                .filter(|&length| length <= LONGEST)?;
            Some(vec![0; length as usize])
        }
        _ => None,
    }
}

/// The symbol that `attribute` points at or into.
pub(crate) fn base_symbol(ir: &Ir, mut attribute: Attribute) -> Option<Name> {
    loop {
        match Constant::of(ir, attribute)?.0 {
            Constant::Address(name) => return Some(name),
            Constant::Expression(
                Operator::Cast(_) | Operator::GetElementPtr { .. },
                [base, ..],
            ) => {
                attribute = *base;
            }
            _ => return None,
        }
    }
}

/// Calls `each` on the symbols whose addresses are in the constant `attribute`.
pub(crate) fn visit_symbols(ir: &Ir, attribute: Attribute, each: &mut impl FnMut(Name)) {
    match Constant::of(ir, attribute) {
        Some((Constant::Address(name), _)) => each(name),
        Some((other, _)) => other
            .operands()
            .iter()
            .for_each(|&operand| visit_symbols(ir, operand, each)),
        None => {}
    }
}
