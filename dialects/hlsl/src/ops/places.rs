//! Places, and the ops that pick a part of a place or of a value.

use super::verify;
use shale_ir::builtin::SymbolRef;
use shale_ir::{Name, Op, OpResult, Operand, Operands};

/// Declares a local variable or a temporary, whose value is undefined until stored.
#[derive(Op)]
#[op(name = "hlsl.variable", traits(Allocates))]
#[op(format = "($name^)? `:` type($place)")]
#[op(verify = verify::place)]
pub struct Variable {
    /// Its name in the source. A temporary has none.
    pub name: Option<Name>,
    /// Whether what is stored in it must be computed as written.
    pub precise: bool,
    /// The variable.
    pub place: OpResult,
}

/// The place of a [`Global`](crate::Global).
#[derive(Op)]
#[op(name = "hlsl.address_of", traits(Pure))]
#[op(format = "$global `:` type($place)")]
#[op(verify = verify::place)]
pub struct AddressOf {
    /// Its symbol.
    pub global: SymbolRef,
    /// The variable.
    pub place: OpResult,
}

/// Reads a place.
#[derive(Op)]
#[op(name = "hlsl.load", traits(ReadOnly))]
#[op(verify = verify::load)]
pub struct Load {
    /// Where.
    pub place: Operand,
    /// What was there.
    pub result: OpResult,
}

/// Writes a value to a place of exactly its type.
#[derive(Op)]
#[op(name = "hlsl.store")]
#[op(verify = verify::store)]
pub struct Store {
    /// Where.
    pub place: Operand,
    /// What.
    pub value: Operand,
}

/// A field of a struct, which may be its base or a bit-field. Of a place it is a place.
#[derive(Op)]
#[op(name = "hlsl.member", traits(Pure))]
#[op(format = "$base `` `[` $field `]` `:` type($result)")]
#[op(verify = verify::member)]
pub struct Member {
    /// The struct.
    pub base: Operand,
    /// The position among the [fields](crate::StructType::fields).
    pub field: u32,
    /// The field.
    pub result: OpResult,
}

/// An element of an array or a patch, a row of a matrix, or a component of a vector. Of a place it
/// is a place.
#[derive(Op)]
#[op(name = "hlsl.index", traits(Pure))]
#[op(format = "$base `` `[` $index `]` `:` type($result)")]
#[op(verify = verify::index)]
pub struct Index {
    /// The whole.
    pub base: Operand,
    /// A scalar integer.
    pub index: Operand,
    /// The part.
    pub result: OpResult,
}

/// Some components of a scalar, a vector or a matrix. Of a place it is a place.
#[derive(Op)]
#[op(name = "hlsl.swizzle", traits(Pure))]
#[op(format = "$base `` $components `:` type($result)")]
#[op(verify = verify::swizzle)]
pub struct Swizzle {
    /// The whole.
    pub base: Operand,
    /// One to four positions. Those of a matrix count row by row.
    pub components: Vec<u32>,
    /// A scalar for one component, and else a vector.
    pub result: OpResult,
}

/// The place that a handle leads to: `texture[at]`, `buffer[i]`, the contents of a
/// `ConstantBuffer` or a `TextureBuffer`, or the `Get()` of a `vk::BufferPointer`.
#[derive(Op)]
#[op(name = "hlsl.element", traits(Pure))]
#[op(format = "$resource `` `[` $indices `]` `:` type($place)")]
#[op(verify = verify::element)]
pub struct Element {
    /// The handle, as a value.
    pub resource: Operand,
    /// Unsigned integers: nothing, or the subscript, or the subscript and then the `x` of
    /// `.mips[x]` or `.sample[x]`.
    pub indices: Operands,
    /// The element.
    pub place: OpResult,
}

/// `ResourceDescriptorHeap[index]`, or `SamplerDescriptorHeap[index]` if the result is a sampler.
#[derive(Op)]
#[op(name = "hlsl.heap", traits(Pure))]
#[op(verify = verify::heap)]
pub struct Heap {
    /// A scalar integer.
    pub index: Operand,
    /// Whether it is assigned to something `globallycoherent`.
    pub coherent: bool,
    /// Whether the heap is `SamplerDescriptorHeap`.
    pub samplers: bool,
    /// The resource, of whatever type it is assigned to.
    pub result: OpResult,
}
