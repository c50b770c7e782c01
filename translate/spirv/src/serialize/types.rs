//! Type declarations.

use rustc_hash::FxHashSet;
use shale_ir::builtin::{FloatType, FunctionType, IntegerType, VectorType};
use shale_ir::{Diagnostic, Result, Type, smallvec};
use shale_spirv::Opcode;
use shale_spirv::decorations::Decorated;
use shale_spirv::grammar::Decoration;
use shale_spirv::types::{self, *};

use super::ids::Ids;
use super::sections::{Section, Words};

/// What it takes to declare structs that point at themselves.
#[derive(Default)]
pub struct Recursion {
    /// The structs being declared.
    open: FxHashSet<Type>,
    /// How many of those are recursive.
    recursive: usize,
    /// Pointers that have only been declared forward.
    promised: Vec<(u32, PointerType)>,
}

/// Declares `ty`, which has no id yet.
pub fn declare(ids: &mut Ids, ty: Type) -> Result<u32> {
    let id =
        ids.nested(
            |ids| match (ty.get::<StructType>(ids.ir), ty.get::<PointerType>(ids.ir)) {
                (Some(structure), _) => declare_struct(ids, ty, structure),
                (_, Some(pointer)) if is_early(ids, pointer) => {
                    let id = ids.out.new_id();
                    ids.recursion.promised.push((id, pointer.clone()));
                    ids.out
                        .emit(
                            Section::Globals,
                            Opcode::TypeForwardPointer,
                            &[id, pointer.storage as u32],
                        )
                        .map(|()| id)
                }
                _ => declare_plain(ids, ty),
            },
        )?;
    ids.elements[ty.into()] = id;
    while ids.recursion.open.is_empty()
        && let Some((id, pointer)) = ids.recursion.promised.pop()
    {
        let operands = smallvec![pointer.storage as u32, ids.ty(pointer.pointee)?];
        ids.declare(Opcode::TypePointer, id, operands)?;
        ids.decorate(&[id], &pointer.decorations)?;
    }
    Ok(id)
}

/// Whether what `pointer` points at may contain a struct that is being declared.
fn is_early(ids: &Ids, pointer: &PointerType) -> bool {
    ids.recursion.recursive > 0
        && pointer.pointee.is::<StructType>(ids.ir)
        && ids.elements[pointer.pointee.into()] == 0
}

fn declare_struct(ids: &mut Ids, ty: Type, structure: &StructType) -> Result<u32> {
    if !ids.recursion.open.insert(ty) {
        return Err(Diagnostic::error(
            "a struct may contain itself only through a pointer to a struct",
        ));
    }
    ids.recursion.recursive += usize::from(structure.is_recursive);
    let members = structure
        .members
        .iter()
        .map(|member| ids.ty(member.ty))
        .collect::<Result<_>>()?;
    ids.recursion.recursive -= usize::from(structure.is_recursive);
    ids.recursion.open.remove(&ty);
    let id = ids.out.new_id();
    ids.declare(Opcode::TypeStruct, id, members)?;
    ids.name(&[id], structure.name)?;
    for (member, position) in structure.members.iter().zip(0..) {
        ids.name(&[id, position], member.name)?;
        let offset = member
            .offset
            .map(|offset| Decorated::new(Decoration::Offset, &[offset]));
        ids.decorate(&[id, position], offset.as_slice())?;
        ids.decorate(&[id, position], &member.decorations)?;
    }
    ids.decorate(&[id], &structure.decorations).map(|()| id)
}

fn declare_plain(ids: &mut Ids, ty: Type) -> Result<u32> {
    let (opcode, operands, decorations) = match decorated(ids, ty)? {
        Some(declaration) => declaration,
        None => bare(ids, ty).map(|(opcode, operands)| (opcode, operands, &[][..]))?,
    };
    match ids.elements[ty.into()] {
        // It was reached again through a struct in it.
        id @ 1.. => Ok(id),
        _ if decorations.is_empty() => ids.unique(opcode, operands),
        _ => {
            let id = ids.out.new_id();
            ids.declare(opcode, id, operands)?;
            ids.decorate(&[id], decorations).map(|()| id)
        }
    }
}

/// The declaration of a type that can have decorations.
fn decorated<'a>(ids: &mut Ids<'a>, ty: Type) -> Result<Option<(Opcode, Words, &'a [Decorated])>> {
    let ir = ids.ir;
    Ok(Some(
        if let Some(PointerType {
            pointee,
            storage,
            decorations,
        }) = ty.get(ir)
        {
            (
                Opcode::TypePointer,
                smallvec![*storage as u32, ids.ty(*pointee)?],
                decorations,
            )
        } else if let Some(ArrayType {
            element,
            length,
            decorations,
        }) = ty.get(ir)
        {
            (
                Opcode::TypeArray,
                ids.typed_list(*element, &[*length])?,
                decorations,
            )
        } else if let Some(RuntimeArrayType {
            element,
            decorations,
        }) = ty.get(ir)
        {
            (
                Opcode::TypeRuntimeArray,
                smallvec![ids.ty(*element)?],
                decorations,
            )
        } else if let Some(OtherType {
            opcode,
            arguments,
            decorations,
        }) = ty.get(ir)
        {
            let mut operands = Words::new();
            ids.arguments(&mut operands, arguments)?;
            (*opcode, operands, decorations)
        } else {
            return Ok(None);
        },
    ))
}

fn bare(ids: &mut Ids, ty: Type) -> Result<(Opcode, Words)> {
    let ir = ids.ir;
    Ok(if ty == Type::NONE {
        (Opcode::TypeVoid, Words::new())
    } else if ty == Type::I1 {
        (Opcode::TypeBool, Words::new())
    } else if let Some(&IntegerType {
        width: width @ 2..=64,
        ..
    }) = ty.get(ir)
    {
        (
            Opcode::TypeInt,
            smallvec![width, types::is_signed(ir, ty).into()],
        )
    } else if let Some(float) = ty.get::<FloatType>(ir) {
        let encoding = FLOAT_ENCODINGS
            .iter()
            .find(|row| row.0 == *float)
            .map(|row| row.1);
        (
            Opcode::TypeFloat,
            [float.width()].into_iter().chain(encoding).collect(),
        )
    } else if let Some(&VectorType {
        element,
        length: length @ 2..,
    }) = ty.get(ir)
    {
        (Opcode::TypeVector, smallvec![ids.ty(element)?, length])
    } else if let Some(&MatrixType { column, columns }) = ty.get(ir) {
        (Opcode::TypeMatrix, smallvec![ids.ty(column)?, columns])
    } else if let Some(FunctionType { inputs, results }) = ty.get(ir) {
        let all = [results.first().unwrap_or(&Type::NONE)]
            .into_iter()
            .chain(inputs);
        (
            Opcode::TypeFunction,
            all.map(|&each| ids.ty(each)).collect::<Result<_>>()?,
        )
    } else if let Some(&ImageType {
        element,
        dim,
        depth,
        arrayed,
        multisampled,
        sampling,
        format,
        access,
    }) = ty.get(ir)
    {
        let words = [
            ids.ty(element)?,
            dim as u32,
            depth as u32,
            arrayed.into(),
            multisampled.into(),
            sampling as u32,
            format as u32,
        ];
        (
            Opcode::TypeImage,
            words
                .into_iter()
                .chain(access.map(|access| access as u32))
                .collect(),
        )
    } else if let Some(&SampledImageType { image }) = ty.get(ir) {
        (Opcode::TypeSampledImage, smallvec![ids.ty(image)?])
    } else if ty.is::<SamplerType>(ir) {
        (Opcode::TypeSampler, Words::new())
    } else if let Some(&CooperativeMatrixType {
        element,
        scope,
        rows,
        columns,
        usage,
    }) = ty.get(ir)
    {
        let element = ids.ty(element);
        let constants =
            [scope as u32, rows, columns, usage].map(|word| ids.number(Type::I32, word.into()));
        (
            Opcode::TypeCooperativeMatrixKHR,
            [element]
                .into_iter()
                .chain(constants)
                .collect::<Result<_>>()?,
        )
    } else {
        return Err(Diagnostic::error(format!(
            "{} is not a SPIR-V type",
            ty.display(ir)
        )));
    })
}
