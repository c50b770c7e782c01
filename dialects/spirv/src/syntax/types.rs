//! The text of types.

use shale_ir::text::{Parser, Printer};
use shale_ir::{Ir, Parameter, Result, Type};

use super::arguments::{parse_enumerant, parse_list, print_list};
use super::{after, print_type};
use crate::decorations::{Decorated, Decorations};
use crate::grammar::{Class, Decoration, Kind, Opcode};
use crate::types::*;

/// Writes each decoration after a comma, and then `>`.
fn print_end(printer: &mut Printer, decorations: &Decorations) {
    for decorated in decorations.iter() {
        printer.text(", ");
        match (
            decorated.decoration,
            decorated.arguments.first().and_then(|first| first.word()),
        ) {
            (Decoration::ArrayStride, Some(stride)) => {
                printer.formatted(format_args!("stride={stride}"))
            }
            _ => decorated.print(printer),
        }
    }
    printer.text(">");
}

fn parse_end(parser: &mut Parser) -> Result<Decorations> {
    let mut decorations = Decorations::default();
    while parser.eat(",") {
        match parser.eat("stride") {
            true => decorations.push(Decoration::ArrayStride, &[after(parser, "=")?]),
            false => decorations.0.push(Decorated::parse(parser)?),
        }
    }
    parser.expect(">").map(|()| decorations)
}

pub fn print_pointer(pointer: &PointerType, printer: &mut Printer) {
    print_type(printer, "<", pointer.pointee);
    printer.text(", ");
    pointer.storage.print(printer);
    print_end(printer, &pointer.decorations);
}

pub fn parse_pointer(parser: &mut Parser) -> Result<PointerType> {
    Ok(PointerType {
        pointee: after(parser, "<")?,
        storage: after(parser, ",")?,
        decorations: parse_end(parser)?,
    })
}

/// A length that is not an `i32` is written `(4 : si32)` or `(@size)`.
pub fn print_array(array: &ArrayType, printer: &mut Printer) {
    match array
        .fixed_length(printer.ir)
        .filter(|_| array.length.ty(printer.ir) == Some(Type::I32))
    {
        Some(length) => printer.formatted(format_args!("<{length}")),
        None => printer.list("<(", [array.length], ")", Printer::attribute),
    }
    print_type(printer, " x ", array.element);
    print_end(printer, &array.decorations);
}

pub fn parse_array(parser: &mut Parser) -> Result<ArrayType> {
    parser.expect("<")?;
    let length = if parser.eat("(") {
        let length = parser.attribute()?;
        super::expect_all(parser, &[")", "x"]).map(|()| length)?
    } else {
        let length = parser.dimension()?;
        parser.ir.integer(Type::I32, length.into())
    };
    Ok(ArrayType {
        length,
        element: parser.ty()?,
        decorations: parse_end(parser)?,
    })
}

pub fn print_runtime_array(array: &RuntimeArrayType, printer: &mut Printer) {
    print_type(printer, "<", array.element);
    print_end(printer, &array.decorations);
}

pub fn parse_runtime_array(parser: &mut Parser) -> Result<RuntimeArrayType> {
    Ok(RuntimeArrayType {
        element: after(parser, "<")?,
        decorations: parse_end(parser)?,
    })
}

pub fn print_matrix(matrix: &MatrixType, printer: &mut Printer) {
    printer.formatted(format_args!("<{} x ", matrix.columns));
    printer.list("", [matrix.column], ">", Printer::ty);
}

pub fn parse_matrix(parser: &mut Parser) -> Result<MatrixType> {
    parser.expect("<")?;
    let matrix = MatrixType {
        columns: parser.dimension()?,
        column: parser.ty()?,
    };
    parser.expect(">").map(|()| matrix)
}

/// `"name": type [offset, decorations]`.
pub fn print_member(member: &Member, printer: &mut Printer) {
    if let Some(name) = member.name {
        name.print(printer);
        printer.text(": ");
    }
    printer.ty(member.ty);
    if member.offset.is_some() || !member.decorations.is_empty() {
        printer.text(" [");
        for &offset in member.offset.iter() {
            printer.integer(offset);
        }
        let comma = if member.offset.is_some() && !member.decorations.is_empty() {
            ", "
        } else {
            ""
        };
        printer.list(comma, member.decorations.iter(), "]", |printer, each| {
            each.print(printer)
        });
    }
}

pub fn parse_member(parser: &mut Parser) -> Result<Member> {
    let name = (parser.byte() == b'"')
        .then(|| parser.string())
        .transpose()?;
    name.map(|_| parser.expect(":")).transpose()?;
    let mut member = Member {
        name,
        ..Member::new(parser.ty()?)
    };
    if parser.peek("[") {
        parser.list::<_, ()>("[", "]", |parser| {
            match parser.byte() {
                b'0'..=b'9' => member.offset = Some(parser.integer()?),
                _ => member.decorations.0.push(Decorated::parse(parser)?),
            }
            Ok(())
        })?;
    }
    Ok(member)
}

pub fn struct_alias(structure: &StructType, ir: &Ir) -> Option<String> {
    let is_small = structure.members.len() <= 2
        && structure.members.iter().all(|member| member.name.is_none());
    match structure.name {
        Some(name) => Some(ir.text(name).to_owned()),
        None => (!is_small || structure.is_recursive).then(|| "struct".to_owned()),
    }
}

/// `<Name#distinct, (members), decorations>`, or only `<Name#distinct>` inside itself.
pub fn print_struct(structure: &StructType, printer: &mut Printer) {
    printer.text("<");
    for &name in structure.name.iter() {
        printer.word_or_string(printer.ir.text(name));
    }
    let is_numbered =
        structure.distinct > 0 || (structure.is_recursive && structure.name.is_none());
    if is_numbered {
        printer.formatted(format_args!("#{}", structure.distinct));
    }
    if structure.is_recursive && printer.is_recursing() {
        return printer.text(">");
    }
    let opening = if structure.name.is_some() || is_numbered {
        ", ("
    } else {
        "("
    };
    printer.list(opening, &structure.members, ")", |printer, member| {
        member.print(printer)
    });
    print_end(printer, &structure.decorations);
}

pub fn parse_struct(parser: &mut Parser) -> Result<StructType> {
    let start = parser.mark();
    parser.expect("<")?;
    let name = (!matches!(parser.byte(), b'(' | b'#'))
        .then(|| parser.word_or_string())
        .transpose()?;
    let distinct = parser.eat("#").then(|| parser.integer()).transpose()?;
    let stand_in = StructType {
        name,
        distinct: distinct.unwrap_or(0),
        is_recursive: true,
        ..StructType::default()
    };
    if name.is_some() || distinct.is_some() {
        if parser.eat(">") {
            return Ok(stand_in);
        }
        parser.expect(",")?;
    }
    let (members, decorations) = (parser.list("(", ")", Member::parse)?, parse_end(parser)?);
    let Some(earlier) = parser
        .ir
        .interned(&stand_in)
        .and_then(|ty| ty.get::<StructType>(parser.ir))
    else {
        return Ok(StructType {
            members,
            decorations,
            is_recursive: false,
            ..stand_in
        });
    };
    if !earlier.members.is_empty() && earlier.members != members {
        return Err(parser.error_at(
            start,
            "a struct of this name contains itself, and has other members",
        ));
    }
    let structure = StructType {
        members,
        decorations,
        ..stand_in
    };
    let ty = parser.ir.redefine(structure.clone());
    if holds_itself(parser.ir, ty) {
        return Err(parser.error_at(start, "a struct may contain itself only through a pointer"));
    }
    Ok(structure)
}

const ARRAYED: [&str; 2] = ["NonArrayed", "Arrayed"];
const MULTISAMPLED: [&str; 2] = ["SingleSampled", "MultiSampled"];

pub fn print_image(image: &ImageType, printer: &mut Printer) {
    print_type(printer, "<", image.element);
    let (arrayed, multisampled) = (
        ARRAYED[usize::from(image.arrayed)],
        MULTISAMPLED[usize::from(image.multisampled)],
    );
    let words = [
        image.dim.name(),
        image.depth.keyword(),
        arrayed,
        multisampled,
        image.sampling.keyword(),
        image.format.name(),
    ];
    printer.list(
        ", ",
        words
            .into_iter()
            .chain(image.access.map(|access| access.name())),
        ">",
        Printer::text,
    );
}

pub fn parse_image(parser: &mut Parser) -> Result<ImageType> {
    let flag = |parser: &mut Parser, words: &[&str]| {
        parser
            .expect(",")
            .and_then(|()| parser.one_of(words))
            .map(|word| word == 1)
    };
    let image = ImageType {
        element: after(parser, "<")?,
        dim: after(parser, ",")?,
        depth: after(parser, ",")?,
        arrayed: flag(parser, &ARRAYED)?,
        multisampled: flag(parser, &MULTISAMPLED)?,
        sampling: after(parser, ",")?,
        format: after(parser, ",")?,
        access: parser.peek(",").then(|| after(parser, ",")).transpose()?,
    };
    parser.expect(">").map(|()| image)
}

pub fn print_cooperative(matrix: &CooperativeMatrixType, printer: &mut Printer) {
    printer.formatted(format_args!("<{}x{}x", matrix.rows, matrix.columns));
    printer.ty(matrix.element);
    printer.formatted(format_args!(
        ", {}, {}>",
        matrix.scope,
        Kind::CooperativeMatrixUse.spell(matrix.usage)
    ));
}

pub fn parse_cooperative(parser: &mut Parser) -> Result<CooperativeMatrixType> {
    parser.expect("<")?;
    let (rows, columns, element) = (parser.dimension()?, parser.dimension()?, parser.ty()?);
    let scope = after(parser, ",")?;
    parser.expect(",")?;
    let usage = parse_enumerant(parser, Kind::CooperativeMatrixUse)?;
    parser.expect(">").map(|()| CooperativeMatrixType {
        element,
        scope,
        rows,
        columns,
        usage,
    })
}

pub fn print_other(other: &OtherType, printer: &mut Printer) {
    printer.text("<");
    other.opcode.print(printer);
    print_list(printer, &other.arguments, other.opcode.walker());
    print_end(printer, &other.decorations);
}

pub fn parse_other(parser: &mut Parser) -> Result<OtherType> {
    let (start, opcode) = (parser.mark(), after::<Opcode>(parser, "<")?);
    if opcode.info().class != Class::TypeDeclaration || !opcode.info().has_result {
        return Err(parser.error_at(start, "expected an instruction that declares a type"));
    }
    Ok(OtherType {
        opcode,
        arguments: parse_list(parser, opcode.walker())?,
        decorations: parse_end(parser)?,
    })
}
