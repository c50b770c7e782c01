//! `dx.typeAnnotations`: where the fields of structs lie in a constant buffer.

use rustc_hash::FxHashMap;
use shale_ir::Type;
use shale_ir::builtin::FunctionType;

use super::fields::{Field, Parsed};
use crate::{ComponentType, Constant, Shape, pointee};

/// What the source said of a struct.
#[derive(Clone, Debug, Default)]
pub struct StructAnnotation {
    /// The bytes that it takes in a constant buffer.
    pub size: u32,
    /// One for each member.
    pub fields: Vec<FieldAnnotation>,
}

/// What the source said of a member.
#[derive(Clone, Copy, Debug, Default)]
pub struct FieldAnnotation {
    /// Where it is in a constant buffer, in bytes from the start of its struct.
    pub offset: u32,
    /// The type of its components.
    pub component: Option<ComponentType>,
    /// A matrix's rows, its columns, and 1 if it is row-major or 2 if it is column-major.
    pub matrix: Option<[u32; 3]>,
}

fn read_field(field: Field) -> Parsed<FieldAnnotation> {
    if field.is_null() {
        return Err(field.expected("a tuple"));
    }
    let mut annotation = FieldAnnotation::default();
    field.tagged(|tag, value| {
        match tag {
            2 => annotation.matrix = Some(value.numbers()?),
            3 => annotation.offset = value.number()?,
            7 => annotation.component = ComponentType::from_number(value.number()?),
            4 | 6 => _ = value.string()?,
            5 | 8..=13 => {}
            _ => return Err(value.unknown(tag)),
        }
        Ok(())
    })?;
    Ok(annotation)
}

/// The result and each parameter have a direction, what a member has, and their semantic's indices.
fn check_function(function: Field, annotation: Field) -> Parsed<()> {
    let ir = function.ir();
    let ty = Constant::of(ir, function.attribute).and_then(|(_, ty)| pointee(ir, ty));
    let ty = ty.and_then(|ty| ty.get::<FunctionType>(ir));
    let inputs = &ty.ok_or_else(|| function.expected("a function"))?.inputs;
    if annotation.list()?.len() != 1 + inputs.len() {
        return Err(annotation.expected("a node for the result and for each parameter"));
    }
    for parameter in annotation.list()? {
        let [direction, field, indices] = parameter.tuple()?;
        direction.number()?;
        read_field(field)?;
        indices
            .list()?
            .try_for_each(|index| index.number().map(drop))?;
    }
    Ok(())
}

/// Reads one node of the list: a tag, then pairs of a subject and its annotation.
pub(super) fn read(node: Field, structs: &mut FxHashMap<Type, StructAnnotation>) -> Parsed<()> {
    const FUNCTIONS: u32 = 1;
    let mut fields = node.list()?;
    let tag = fields
        .next()
        .ok_or_else(|| node.expected("a tag"))?
        .number()?;
    if tag > FUNCTIONS || fields.len() % 2 != 0 {
        return Err(node.expected("the tag 0 or 1, then pairs"));
    }
    while let (Some(subject), Some(annotation)) = (fields.next(), fields.next()) {
        if tag == FUNCTIONS {
            check_function(subject, annotation)?;
            continue;
        }
        let ty = Constant::of(node.ir(), subject.attribute)
            .ok_or_else(|| node.expected("a constant"))?
            .1;
        let members = Shape::of(node.ir(), ty).length().unwrap_or(0) as usize;
        let mut operands = annotation.list()?;
        let size = operands
            .next()
            .ok_or_else(|| node.expected("a size"))?
            .number()?;
        let fields = operands
            .take(members)
            .map(read_field)
            .collect::<Parsed<_>>()?;
        structs.insert(ty, StructAnnotation { size, fields });
    }
    Ok(())
}
