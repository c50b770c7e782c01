//! The types of operations, and the names of the functions that they call in LLVM.

use std::fmt::Write;

use shale_ir::{Ir, Type, Value};

use crate::operations::overload;
use crate::{OPERATION_PREFIX, Opcode, Shape, pointee, struct_name};

/// The type of an operand or the result of an operation. `T` is the type it is overloaded on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// `void`.
    Void,
    /// `i1`.
    I1,
    /// `i8`.
    I8,
    /// `i16`.
    I16,
    /// `i32`.
    I32,
    /// `i64`.
    I64,
    /// `half`.
    Half,
    /// `float`.
    Float,
    /// `double`.
    Double,
    /// `float*`.
    FloatPointer,
    /// `T`.
    Overload,
    /// A component of `T`.
    Element,
    /// An `i1` for each component of `T`.
    I1Shaped,
    /// An `i32` for each component of `T`.
    I32Shaped,
    /// Four `T`, or one vector, and a status.
    ResRet,
    /// A row of a constant buffer, in `T`.
    CBufRet,
    /// Four `T`.
    Four,
    /// A resource.
    Handle,
    /// A node's output.
    NodeHandle,
    /// A node's records.
    NodeRecordHandle,
    /// What a ray hit.
    HitObject,
    /// Where a resource is bound.
    ResBind,
    /// What a resource is.
    ResourceProperties,
    /// What a node's output is.
    NodeInfo,
    /// What a node's records are.
    NodeRecordInfo,
    /// The sizes of a resource.
    Dimensions,
    /// Where a sample is.
    SamplePos,
    /// The halves of a double.
    Splitdouble,
    /// Two `i32`.
    Twoi32,
    /// Four `i32`.
    Fouri32,
    /// An `i32` and a carry.
    I32c,
}

/// The names of DXIL's own structs, after `dx.types.`. Those that end in a dot go on with `T`.
const STRUCTS: &[(Slot, &str)] = &[
    (Slot::Handle, "Handle"),
    (Slot::ResRet, "ResRet."),
    (Slot::CBufRet, "CBufRet."),
    (Slot::ResourceProperties, "ResourceProperties"),
    (Slot::ResBind, "ResBind"),
    (Slot::NodeHandle, "NodeHandle"),
    (Slot::NodeRecordHandle, "NodeRecordHandle"),
    (Slot::HitObject, "HitObject"),
    (Slot::NodeInfo, "NodeInfo"),
    (Slot::NodeRecordInfo, "NodeRecordInfo"),
    (Slot::Dimensions, "Dimensions"),
    (Slot::SamplePos, "SamplePos"),
    (Slot::Splitdouble, "splitdouble"),
    (Slot::Twoi32, "twoi32"),
    (Slot::Fouri32, "fouri32"),
    (Slot::Four, "fouri16"),
    (Slot::I32c, "i32c"),
];

impl Slot {
    /// Which of DXIL's own structs `ty` is, if it is one.
    pub fn of_struct(ir: &Ir, ty: Type) -> Option<Self> {
        let name = struct_name(ir, ty)?.strip_prefix("dx.types.")?;
        let is_it = |known: &str| {
            if known.ends_with('.') {
                name.starts_with(known)
            } else {
                name == known
            }
        };
        STRUCTS
            .iter()
            .find(|(_, known)| is_it(known))
            .map(|&(slot, _)| slot)
    }

    /// What `T` is, if this slot says and has the type `ty`.
    #[inline]
    fn overload_in(self, ir: &Ir, ty: Type) -> Option<Type> {
        match self {
            Self::Overload => Some(ty),
            Self::ResRet | Self::CBufRet | Self::Four => Shape::of(ir, ty).member(Some(0)),
            _ => None,
        }
    }

    fn accepts(self, ir: &Ir, ty: Type, overload: Type) -> bool {
        let shaped =
            |scalar| ty.scalar(ir) == scalar && ty.vector_length(ir) == overload.vector_length(ir);
        match self {
            Self::Void => ty == Type::NONE,
            Self::I1 => ty == Type::I1,
            Self::I8 => matches!(Shape::of(ir, ty), Shape::Integer(8)),
            Self::I16 => matches!(Shape::of(ir, ty), Shape::Integer(16)),
            Self::I32 => ty == Type::I32,
            Self::I64 => ty == Type::I64,
            Self::Half => matches!(Shape::of(ir, ty), Shape::Float(16)),
            Self::Float => ty == Type::F32,
            Self::Double => ty == Type::F64,
            Self::FloatPointer => pointee(ir, ty) == Some(Type::F32),
            Self::Overload => ty == overload && ty != Type::NONE,
            Self::Element => ty == overload.scalar(ir),
            Self::I1Shaped => shaped(Type::I1),
            Self::I32Shaped => shaped(Type::I32),
            Self::Four => matches!(Self::of_struct(ir, ty), Some(Self::Four | Self::Fouri32)),
            _ => Self::of_struct(ir, ty) == Some(self),
        }
    }
}

/// The bit for `ty` in a set of overloads, or 0.
fn overload_bit(ir: &Ir, ty: Type) -> u16 {
    match Shape::of(ir, ty) {
        Shape::Integer(1) => overload::I1,
        Shape::Integer(8) => overload::I8,
        Shape::Integer(16) => overload::I16,
        Shape::Integer(32) => overload::I32,
        Shape::Integer(64) => overload::I64,
        Shape::Float(16) => overload::F16,
        Shape::Float(32) => overload::F32,
        Shape::Float(64) => overload::F64,
        Shape::Pointer(pointer) if pointer.pointee.is::<crate::StructType>(ir) => overload::STRUCT,
        Shape::Struct(_) => overload::OBJECT,
        _ => 0,
    }
}

impl Opcode {
    /// The type that the operation is overloaded on, or `void` if it has no overloads.
    pub fn find_overload(self, ir: &Ir, operands: &[Value], result: Type) -> Type {
        let operation = self.operation();
        let in_operands = || {
            let mut operands = operation.formals.iter().zip(operands);
            operands.find_map(|(formal, &operand)| formal.slot.overload_in(ir, ir.type_of(operand)))
        };
        // A vote takes plain truth values, and is still named for its overload.
        let otherwise = if operation.result == Slot::I1Shaped {
            result
        } else {
            Type::NONE
        };
        operation
            .result
            .overload_in(ir, result)
            .or_else(in_operands)
            .unwrap_or(otherwise)
    }

    /// The type that the operation is overloaded on, `void` if it has no overloads, or nothing if
    /// `operands` and `result` do not suit it. The overload need not be one that DXIL has.
    pub fn overload(self, ir: &Ir, operands: &[Value], result: Type) -> Option<Type> {
        let (operation, overload) = (self.operation(), self.find_overload(ir, operands, result));
        let mut pairs = operation.formals.iter().zip(operands);
        let fits = operands.len() == operation.formals.len()
            && operation.result.accepts(ir, result, overload)
            && pairs
                .all(|(formal, &operand)| formal.slot.accepts(ir, ir.type_of(operand), overload));
        fits.then_some(overload)
    }

    /// Whether DXIL has this overload of the operation.
    pub fn has_overload(self, ir: &Ir, ty: Type) -> bool {
        let operation = self.operation();
        match Shape::of(ir, ty) {
            Shape::Void => operation.scalar_overloads | operation.vector_overloads == 0,
            Shape::Vector(vector) => {
                operation.vector_overloads & overload_bit(ir, vector.element) != 0
            }
            _ => operation.scalar_overloads & overload_bit(ir, ty) != 0,
        }
    }

    /// Appends the name of the function for one overload, such as `dx.op.unary.f32`.
    pub fn write_function_name(self, ir: &Ir, overload: Type, name: &mut String) {
        name.push_str(OPERATION_PREFIX);
        name.push_str(self.operation().class);
        if overload != Type::NONE {
            name.push('.');
            write_overload(ir, overload, name);
        }
    }

    /// The name of the function for one overload.
    pub fn function_name(self, ir: &Ir, overload: Type) -> String {
        let mut name = String::new();
        self.write_function_name(ir, overload, &mut name);
        name
    }
}

fn write_overload(ir: &Ir, ty: Type, name: &mut String) {
    let (letter, number, inner) = match Shape::of(ir, ty) {
        Shape::Integer(width) => ('i', width.into(), None),
        Shape::Float(width) => ('f', width.into(), None),
        Shape::Vector(vector) => ('v', vector.length.into(), Some(vector.element)),
        Shape::Array(array) => ('a', array.length, Some(array.element)),
        Shape::Pointer(pointer) => return write_overload(ir, pointer.pointee, name),
        _ => return name.push_str(struct_name(ir, ty).unwrap_or("literal")),
    };
    _ = write!(name, "{letter}{number}");
    if let Some(inner) = inner {
        write_overload(ir, inner, name);
    }
}
