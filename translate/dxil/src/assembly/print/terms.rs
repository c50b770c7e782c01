//! How names, types and constants are spelled. Each is a value to put in a format string.

use std::fmt::{self, Display, Formatter, from_fn};

use shale_dxil::{Constant, Operator, Shape, pointee, return_type};
use shale_ir::builtin::{FloatAttr, IntegerAttr};
use shale_ir::{Attribute, Ir, Name, Type};

use crate::assembly::lexer::is_name_byte;
use crate::export::is_number;

/// `items` with `separator` between them.
pub(super) fn joined<T: Display>(
    items: impl IntoIterator<Item = T> + Clone,
    separator: &str,
) -> impl Display {
    from_fn(move |f| {
        let mut items = items.clone().into_iter();
        items.next().map_or(Ok(()), |first| first.fmt(f))?;
        items.try_for_each(|item| write!(f, "{separator}{item}"))
    })
}

/// `text` if `condition` holds.
pub(super) fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

/// `item` after `prefix`, if there is one.
pub(super) fn optional(prefix: &str, item: Option<impl Display>) -> impl Display {
    from_fn(move |f| {
        item.as_ref()
            .map_or(Ok(()), |item| write!(f, "{prefix}{item}"))
    })
}

/// `bytes`, in which those that `is_plain` refuses are escaped.
pub(super) fn escaped(bytes: &[u8], is_plain: fn(u8) -> bool) -> impl Display {
    from_fn(move |f| {
        bytes.iter().try_for_each(|&byte| {
            if is_plain(byte) {
                char::from(byte).fmt(f)
            } else {
                write!(f, "\\{byte:02X}")
            }
        })
    })
}

fn quoted(bytes: &[u8]) -> impl Display {
    from_fn(move |f| {
        write!(
            f,
            "\"{}\"",
            escaped(bytes, |byte| matches!(byte, b' '..=b'~')
                && !matches!(byte, b'"' | b'\\'))
        )
    })
}

pub(super) fn string(ir: &Ir, text: Name) -> impl Display {
    from_fn(move |f| quoted(&ir.bytes(text)).fmt(f))
}

/// The name of a value or a block, in quotes if it needs them.
pub(super) fn local_name(bytes: &[u8]) -> impl Display {
    let is_bare = bytes.first().is_some_and(|first| !first.is_ascii_digit())
        && bytes.iter().all(|&byte| is_name_byte(byte) && byte != b'$');
    from_fn(move |f| {
        if is_bare {
            escaped(bytes, |_| true).fmt(f)
        } else {
            quoted(bytes).fmt(f)
        }
    })
}

/// The name of a symbol or a struct, which may be a number.
pub(super) fn global_name(ir: &Ir, name: Name) -> impl Display {
    from_fn(move |f| {
        if is_number(ir.text(name)) {
            ir.text(name).fmt(f)
        } else {
            local_name(&ir.bytes(name)).fmt(f)
        }
    })
}

/// The members of a struct type or constant, in their braces.
pub(super) fn braced(members: impl Display, is_empty: bool, packed: bool) -> impl Display {
    let space = when(!is_empty, " ");
    from_fn(move |f| {
        write!(
            f,
            "{}{{{space}{members}{space}}}{}",
            when(packed, "<"),
            when(packed, ">")
        )
    })
}

pub(super) fn types<'a>(ir: &'a Ir, types: &'a [Type]) -> impl Display {
    joined(types.iter().map(|&one| ty(ir, one)), ", ")
}

pub(super) fn address_space(space: u32) -> impl Display {
    from_fn(move |f| {
        if space == 0 {
            Ok(())
        } else {
            write!(f, " addrspace({space})")
        }
    })
}

pub(super) fn ty(ir: &Ir, ty: Type) -> impl Display {
    from_fn(move |f| write_type(f, ir, ty))
}

fn write_type(f: &mut Formatter, ir: &Ir, whole: Type) -> fmt::Result {
    match Shape::of(ir, whole) {
        Shape::Void | Shape::Foreign => f.write_str("void"),
        Shape::Integer(width) => write!(f, "i{width}"),
        Shape::Float(16) => f.write_str("half"),
        Shape::Float(32) => f.write_str("float"),
        Shape::Float(_) => f.write_str("double"),
        Shape::Vector(vector) => write!(f, "<{} x {}>", vector.length, ty(ir, vector.element)),
        Shape::Array(array) => write!(f, "[{} x {}]", array.length, ty(ir, array.element)),
        Shape::Pointer(pointer) => write!(
            f,
            "{}{}*",
            ty(ir, pointer.pointee),
            address_space(pointer.address_space())
        ),
        Shape::Function(function) => write!(
            f,
            "{} ({})",
            ty(ir, return_type(function)),
            types(ir, &function.inputs)
        ),
        Shape::Special(special) => f.write_str(special.keyword()),
        Shape::Struct(body) => match body.name {
            Some(name) => write!(f, "%{}", global_name(ir, name)),
            None => braced(
                types(ir, &body.members),
                body.members.is_empty(),
                body.packed,
            )
            .fmt(f),
        },
    }
}

/// An operator's keyword, flags and predicate.
pub(super) fn operator(operator: Operator) -> impl Display {
    from_fn(move |f| {
        f.write_str(&operator.info().name["dxil.".len()..])?;
        let mut flags = (0..)
            .zip(operator.flag_names())
            .filter(|(bit, _)| operator.flags() >> bit & 1 != 0);
        flags.try_for_each(|(_, name)| write!(f, " {name}"))?;
        match operator {
            Operator::IntegerCompare(predicate) => write!(f, " {}", predicate.keyword()),
            Operator::FloatCompare(predicate, _) => write!(f, " {}", predicate.keyword()),
            _ => Ok(()),
        }
    })
}

/// A float is written with six decimals if those give it back, and else as the bits of a double.
fn write_float(f: &mut Formatter, ir: &Ir, float: FloatAttr) -> fmt::Result {
    let (value, bits) = (float.value(ir), float.bits);
    let decimal = format!("{value:.6e}");
    match (float.ty, decimal.split_once('e')) {
        (Type::F32 | Type::F64, Some((digits, exponent))) if decimal.parse() == Ok(value) => {
            write!(f, "{digits}e{:+03}", exponent.parse::<i32>().unwrap_or(0))
        }
        // A cast need not keep the payload of a NaN.
        (Type::F32, _) if value.is_nan() => write!(
            f,
            "0x{:X}",
            bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29
        ),
        (Type::F32, _) => write!(f, "0x{:X}", value.to_bits()),
        (Type::F64, _) => write!(f, "0x{bits:X}"),
        _ => write!(f, "0xH{bits:04X}"),
    }
}

pub(super) fn typed_constant(ir: &Ir, attribute: Attribute) -> impl Display {
    let own = Constant::of(ir, attribute).map_or(Type::NONE, |(_, ty)| ty);
    from_fn(move |f| write!(f, "{} {}", ty(ir, own), constant(ir, attribute)))
}

pub(super) fn constant(ir: &Ir, attribute: Attribute) -> impl Display {
    from_fn(move |f| write_constant(f, ir, attribute))
}

fn write_constant(f: &mut Formatter, ir: &Ir, attribute: Attribute) -> fmt::Result {
    let Some((content, own)) = Constant::of(ir, attribute) else {
        return f.write_str("undef");
    };
    let operands = joined(
        content
            .operands()
            .iter()
            .map(|&operand| typed_constant(ir, operand)),
        ", ",
    );
    match (content, Shape::of(ir, own)) {
        (Constant::Integer(bits), Shape::Integer(1)) => (bits != 0).fmt(f),
        (Constant::Integer(bits), _) => IntegerAttr { ty: own, bits }.signed(ir).fmt(f),
        (Constant::Float(bits), _) => write_float(f, ir, FloatAttr { ty: own, bits }),
        (Constant::Undef, _) => f.write_str("undef"),
        (Constant::Null, Shape::Pointer(_)) => f.write_str("null"),
        (Constant::Null, _) => f.write_str("zeroinitializer"),
        (Constant::Address(name), _) => write!(f, "@{}", global_name(ir, name)),
        (Constant::Aggregate(members), Shape::Struct(body)) => {
            braced(operands, members.is_empty(), body.packed).fmt(f)
        }
        (Constant::Aggregate(_), Shape::Vector(_)) => write!(f, "<{operands}>"),
        (Constant::Aggregate(_), shape) => {
            let is_text = shape
                .member(None)
                .is_some_and(|element| matches!(Shape::of(ir, element), Shape::Integer(8)));
            match shale_dxil::constants::integers(ir, attribute).filter(|_| is_text) {
                Some(bytes) => write!(
                    f,
                    "c{}",
                    quoted(&bytes.into_iter().map(|byte| byte as u8).collect::<Vec<_>>())
                ),
                None => write!(f, "[{operands}]"),
            }
        }
        (Constant::Expression(which @ Operator::Cast(_), _), _) => {
            write!(f, "{} ({operands} to {})", operator(which), ty(ir, own))
        }
        (Constant::Expression(which @ Operator::GetElementPtr { .. }, [base, ..]), _) => {
            let content = Constant::of(ir, *base)
                .and_then(|(_, pointer)| pointee(ir, pointer))
                .unwrap_or(Type::NONE);
            write!(f, "{} ({}, {operands})", operator(which), ty(ir, content))
        }
        (Constant::Expression(which, _), _) => write!(f, "{} ({operands})", operator(which)),
    }
}
