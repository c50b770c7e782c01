//! Writing the builtin types and attributes.

use super::Printer;
use crate::Type;
use crate::builtin::{
    DenseArrayAttr, DenseAttr, DictionaryAttr, FloatType, IntegerType, OpaqueAttr, Signedness,
    VectorType,
};

pub fn print_integer_type(ty: &IntegerType, printer: &mut Printer) {
    printer.text(match ty.signedness {
        Signedness::Signless => "i",
        Signedness::Signed => "si",
        Signedness::Unsigned => "ui",
    });
    printer.integer(ty.width);
}

pub fn print_vector_type(ty: &VectorType, printer: &mut Printer) {
    printer.formatted(format_args!("vector<{}x", ty.length));
    printer.ty(ty.element);
    printer.text(">");
}

impl Printer<'_> {
    /// Writes the number of the integer or float type `ty` that has these `bits`, without the type.
    pub fn bits(&mut self, ty: Type, bits: u64) {
        match (ty.get::<FloatType>(self.ir), ty.get::<IntegerType>(self.ir)) {
            (Some(&float), _) => self.text(&float_text(float, bits)),
            _ if ty == Type::I1 => self.text(if bits == 0 { "false" } else { "true" }),
            (_, Some(integer)) if integer.signedness == Signedness::Unsigned => self.integer(bits),
            (_, integer) => {
                self.integer(integer.map_or(bits as i64, |integer| integer.sign_extend(bits)))
            }
        }
    }
}

/// Seven digits, as upstream prints, if they give the same bits back. Otherwise as few as do, and
/// the bits themselves for what is not a finite number.
fn float_text(float: FloatType, bits: u64) -> String {
    let value = float.decode(bits);
    if !value.is_finite() {
        return format!("0x{bits:0digits$X}", digits = float.width() as usize / 4);
    }
    let exact = |text: &String| text.parse().is_ok_and(|read| float.encode(read) == bits);
    let text = (6..16)
        .map(|digits| format!("{value:.digits$e}"))
        .find(exact);
    let text = text.unwrap_or_else(|| format!("{value:.16e}"));
    let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
    format!(
        "{digits}e{:+03}",
        exponent.parse::<i32>().expect("an exponent is an integer")
    )
}

pub fn print_number(printer: &mut Printer, ty: Type, bits: u64) {
    printer.bits(ty, bits);
    if ty != Type::I1 {
        printer.text(" : ");
        printer.ty(ty);
    }
}

pub fn print_dense(dense: &DenseAttr, printer: &mut Printer) {
    let element = dense.ty.scalar(printer.ir);
    let component = |printer: &mut Printer, &bits: &u64| printer.bits(element, bits);
    match &dense.bits[..] {
        [first, rest @ ..] if rest.iter().all(|other| other == first) => {
            printer.list("dense<", [first], "> : ", component)
        }
        all => printer.list("dense<[", all, "]> : ", component),
    }
    printer.ty(dense.ty);
}

pub fn print_dense_array(array: &DenseArrayAttr, printer: &mut Printer) {
    printer.text("array<");
    printer.ty(array.element);
    let opening = if array.bits.is_empty() { "" } else { ": " };
    printer.list(opening, &array.bits, ">", |printer, &bits| {
        printer.bits(array.element, bits)
    });
}

pub fn print_dictionary(dictionary: &DictionaryAttr, printer: &mut Printer) {
    let ir = printer.ir;
    let entries = dictionary
        .entries()
        .iter()
        .map(|&(name, attribute)| (ir.text(name), attribute));
    printer.list("{", entries, "}", Printer::entry);
}

pub fn print_opaque(opaque: &OpaqueAttr, printer: &mut Printer) {
    printer.name(opaque.text);
    if let Some(ty) = opaque.ty {
        printer.text(" : ");
        printer.ty(ty);
    }
}
