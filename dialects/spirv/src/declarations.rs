//! From the operands of an `OpType` instruction to the type that it declares. A binary and inline
//! SPIR-V both give types that way.

use shale_ir::builtin::{FloatType, FunctionType, IntegerAttr, TypeAttr, VectorType};
use shale_ir::{Ir, Type};

use crate::decorations::Decorations;
use crate::grammar::{Enumeration, Kind, Opcode, Scope};
use crate::types::*;
use crate::{Argument, Arguments};

/// The floats that are not IEEE 754, with their `FPEncoding`.
pub const FLOAT_ENCODINGS: [(FloatType, u32); 3] = [
    (FloatType::BF16, 0),
    (FloatType::F8E4M3FN, 4214),
    (FloatType::F8E5M2, 4215),
];

/// The type that `opcode` declares with `arguments`, which fit its grammar. A struct gets no names and
/// no layout. The error is the rule that is broken, to follow the instruction's name.
pub fn declared(
    ir: &mut Ir,
    opcode: Opcode,
    arguments: Arguments,
    decorations: Decorations,
) -> Result<Type, String> {
    use Argument::{Id, Word};
    Ok(match (opcode, &arguments[..]) {
        (Opcode::TypeVoid, _) => Type::NONE,
        (Opcode::TypeBool, _) => Type::I1,
        (Opcode::TypeInt, &[Word(width @ 2..=64), Word(signed @ 0..2)]) => {
            integer(ir, width, signed == 1)
        }
        (Opcode::TypeInt, _) => {
            return Err("must have 2 to 64 bits and a signedness of 0 or 1".into());
        }
        (Opcode::TypeFloat, _) => {
            ir.intern(float(&arguments).ok_or("has a width or an encoding that is not supported")?)
        }
        (Opcode::TypeVector, &[element, Word(length)]) => match ty(ir, element)? {
            element if element.bit_width(ir).is_some() && (2..=0xffff).contains(&length) => {
                ir.intern(VectorType { length, element })
            }
            _ => return Err("must have two or more scalars".into()),
        },
        (Opcode::TypeMatrix, &[column, Word(columns)]) => {
            let matrix = MatrixType {
                column: ty(ir, column)?,
                columns,
            };
            matrix.verify(ir)?;
            ir.intern(matrix)
        }
        (Opcode::TypeArray, &[element, Id(length)]) => {
            let array = ArrayType {
                element: ty(ir, element)?,
                length,
                decorations,
            };
            array.verify(ir)?;
            ir.intern(array)
        }
        (Opcode::TypeRuntimeArray, &[element]) => ir.intern(RuntimeArrayType {
            element: ty(ir, element)?,
            decorations,
        }),
        (Opcode::TypePointer, &[storage, pointee]) => ir.intern(PointerType {
            pointee: ty(ir, pointee)?,
            storage: enumerant(storage)?,
            decorations,
        }),
        (Opcode::TypeStruct, members) => {
            let members = members
                .iter()
                .map(|&member| ty(ir, member).map(Member::new))
                .collect::<Result<_, _>>()?;
            ir.intern(StructType {
                members,
                decorations,
                ..StructType::default()
            })
        }
        (Opcode::TypeFunction, &[result, ref inputs @ ..]) => {
            let results = Some(ty(ir, result)?)
                .into_iter()
                .filter(|&ty| ty != Type::NONE)
                .collect();
            let inputs = inputs
                .iter()
                .map(|&input| ty(ir, input))
                .collect::<Result<_, _>>()?;
            ir.intern(FunctionType { inputs, results })
        }
        (Opcode::TypeImage, _) if decorations.is_empty() => ir.intern(image(ir, &arguments)?),
        (Opcode::TypeSampler, _) if decorations.is_empty() => ir.intern(SamplerType),
        (Opcode::TypeSampledImage, &[image]) if decorations.is_empty() => {
            ir.intern(SampledImageType {
                image: ty(ir, image)?,
            })
        }
        (Opcode::TypeCooperativeMatrixKHR, _)
            if decorations.is_empty()
                && let Some(matrix) = cooperative_matrix(ir, &arguments) =>
        {
            ir.intern(matrix)
        }
        _ => ir.intern(OtherType {
            opcode,
            arguments,
            decorations,
        }),
    })
}

fn ty(ir: &Ir, argument: Argument) -> Result<Type, String> {
    let ty = argument.id().and_then(|id| id.get::<TypeAttr>(ir));
    Ok(ty
        .ok_or("needs a type as an operand, and has something else")?
        .0)
}

/// What `pick` makes of the word `argument`.
fn word<T>(argument: Argument, pick: impl Fn(u32) -> Option<T>) -> Result<T, String> {
    let word = argument
        .word()
        .ok_or("needs a literal as an operand, and has something else")?;
    pick(word).ok_or_else(|| format!("has the unknown operand {word}"))
}

fn enumerant<T: Enumeration>(argument: Argument) -> Result<T, String> {
    word(argument, T::from_word)
}

fn choose<T: Copy>(argument: Argument, choices: &[T]) -> Result<T, String> {
    word(argument, |word| choices.get(word as usize).copied())
}

fn float(arguments: &[Argument]) -> Option<FloatType> {
    let width = arguments.first()?.word()?;
    let float = match arguments.get(1) {
        Some(encoding) => {
            FLOAT_ENCODINGS
                .iter()
                .find(|row| Some(row.1) == encoding.word())?
                .0
        }
        None => FloatType::ieee(width)?,
    };
    (float.width() == width).then_some(float)
}

fn image(ir: &Ir, arguments: &[Argument]) -> Result<ImageType, String> {
    let &[
        element,
        dim,
        depth,
        arrayed,
        multisampled,
        sampling,
        format,
        ref access @ ..,
    ] = arguments
    else {
        return Err("has too few operands".into());
    };
    Ok(ImageType {
        element: ty(ir, element)?,
        dim: enumerant(dim)?,
        depth: choose(depth, Depth::ALL)?,
        arrayed: choose(arrayed, &[false, true])?,
        multisampled: choose(multisampled, &[false, true])?,
        sampling: choose(sampling, Sampling::ALL)?,
        format: enumerant(format)?,
        access: access.first().copied().map(enumerant).transpose()?,
    })
}

fn cooperative_matrix(ir: &Ir, arguments: &[Argument]) -> Option<CooperativeMatrixType> {
    let &[element, scope, rows, columns, usage] = arguments else {
        return None;
    };
    let word = |argument: Argument| {
        let integer = argument.id()?.get::<IntegerAttr>(ir)?;
        (integer.ty == Type::I32).then_some(integer.bits as u32)
    };
    Some(CooperativeMatrixType {
        element: ty(ir, element).ok()?,
        scope: Scope::from_word(word(scope)?)?,
        rows: word(rows)?,
        columns: word(columns)?,
        usage: word(usage).filter(|&usage| Kind::CooperativeMatrixUse.accepts(usage))?,
    })
}
