//! The types that are built from other types, and those that inline SPIR-V declares.

use shale_ir::{Ir, Location, Name, Parameter, Type};

use crate::{Annotations, Numeric, Requirements, ResourceType};

/// A place that holds a `pointee`: a variable, or a part of one, or an element of a resource.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "hlsl.ref", format = "`<` $pointee `>`")]
pub struct RefType {
    /// The type of what it holds.
    pub pointee: Type,
}

/// An array. Only an array of resources may lack a length.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "hlsl.array", format = "`<` $element (`,` $length^)? `>`")]
pub struct ArrayType {
    /// The type of each element.
    pub element: Type,
    /// How many there are.
    pub length: Option<u32>,
}

/// A struct or a class. Its methods are functions whose first parameter is a place.
#[derive(Type, Clone, Debug, PartialEq, Eq, Hash)]
#[ty(name = "hlsl.struct", alias = |record, ir| Some(ir.text(record.name).to_owned()))]
pub struct StructType {
    /// The name without namespaces or template arguments.
    pub name: Name,
    /// Tells apart structs that are otherwise alike.
    pub serial: u32,
    /// The base, if there is one, then the members that are not static.
    pub fields: Vec<Field>,
}

/// A member of a [`StructType`].
#[derive(Parameter, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// Its name.
    pub name: Name,
    /// Its type.
    pub ty: Type,
    /// Whether this is the base struct, whose `name` is empty.
    pub base: bool,
    /// The width of a bit-field.
    pub bits: Option<u32>,
    /// Its semantic and modifiers.
    pub annotations: Annotations,
    /// Where it is declared.
    pub location: Location,
}

/// An enumeration, which every op treats as its `underlying` type.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "hlsl.enum")]
pub struct EnumType {
    /// Its name.
    pub name: Name,
    /// Tells apart enumerations that are otherwise alike.
    pub serial: u32,
    /// The integer type of its values.
    pub underlying: Numeric,
}

/// The type of a string literal, which only `printf` and inline SPIR-V can use.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "hlsl.string")]
pub struct StringType {}

/// `vk::BufferPointer`: a device address.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "hlsl.buffer_pointer")]
pub struct BufferPointerType {
    /// What it points to, or nothing for a member that points to the struct being defined. A
    /// [`Member`](crate::Member) op gives such a pointer with its pointee.
    pub pointee: Option<Type>,
    /// The alignment of the address, or 0 for the pointee's own.
    pub alignment: u32,
}

/// `vk::SpirvType`, `vk::SpirvOpaqueType` or `vk::ext_type`: any type of SPIR-V.
#[derive(Type, Clone, Debug, PartialEq, Eq, Hash)]
#[ty(name = "hlsl.spirv_type")]
pub struct SpirvType {
    /// The instruction that declares it.
    pub opcode: u32,
    /// The size in a buffer, or 0 for an opaque type.
    pub size: u32,
    /// Its alignment in a buffer.
    pub alignment: u32,
    /// The operands of that instruction.
    pub operands: Vec<SpirvTypeOperand>,
    /// What using it needs.
    pub requirements: Requirements,
}

/// An operand of a [`SpirvType`]: a type, or a constant of that type, or a literal word.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpirvTypeOperand {
    /// The type, or that of the constant.
    pub ty: Type,
    /// The value of a `vk::integral_constant`.
    pub value: Option<u64>,
    /// Whether `vk::Literal` wraps the constant.
    pub literal: bool,
}

/// What an array holds at its innermost level, or `ty` itself if it is no array.
pub fn innermost_element(ir: &Ir, mut ty: Type) -> Type {
    while let Some(array) = ty.get::<ArrayType>(ir) {
        ty = array.element;
    }
    ty
}

/// What a place holds, or `ty` itself if it is no place.
pub fn value_type(ir: &Ir, ty: Type) -> Type {
    ty.get::<RefType>(ir).map_or(ty, |place| place.pointee)
}

/// Spells `ty` as the source does, for a message.
pub fn spell(ir: &Ir, ty: Type) -> String {
    let mut lengths = String::new();
    let mut ty = value_type(ir, ty);
    while let Some(array) = ty.get::<ArrayType>(ir) {
        let length = array.length.map(|length| length.to_string());
        lengths += &format!("[{}]", length.unwrap_or_default());
        ty = array.element;
    }
    let generic = |name: &str, argument: Option<Type>| match argument {
        Some(argument) => format!("{name}<{}>", spell(ir, argument)),
        None => name.to_owned(),
    };
    let name = if let Some(numeric) = ty.get::<Numeric>(ir) {
        numeric.to_string()
    } else if let Some(record) = ty.get::<StructType>(ir) {
        ir.text(record.name).to_owned()
    } else if let Some(enumeration) = ty.get::<EnumType>(ir) {
        ir.text(enumeration.name).to_owned()
    } else if let Some(resource) = ty.get::<ResourceType>(ir) {
        generic(&resource.name(), resource.element)
    } else if let Some(pointer) = ty.get::<BufferPointerType>(ir) {
        generic("vk::BufferPointer", pointer.pointee)
    } else if ty.get::<SpirvType>(ir).is_some() {
        "vk::SpirvType".to_owned()
    } else {
        "string".to_owned()
    };
    name + &lengths
}
