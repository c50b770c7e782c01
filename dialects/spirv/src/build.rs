//! Terse ways to make instructions.
//!
//! [`instruction`] makes any of them. Ids are its operands and everything else is its literals,
//! each in the order of the specification. Scopes and memory semantics count as literals:
//!
//! ```
//! # use shale_ir::{Builder, Type, Value};
//! # use shale_spirv::{Opcode, build, grammar::{ImageOperands, MemorySemantics, Scope}};
//! # fn example(builder: &mut Builder, texel: Type, [image, uv, lod, counter, one]: [Value; 5]) {
//! let level = [ImageOperands::LOD.0];
//! build::value_with(builder, Opcode::ImageSampleExplicitLod, texel, &[image, uv, lod], &level);
//! let ordering = [Scope::Device as u32, MemorySemantics::RELAXED.0];
//! build::value_with(builder, Opcode::AtomicIAdd, Type::I32, &[counter, one], &ordering);
//! # }
//! ```
//!
//! The functions that work out a result type panic if the operands do not allow the instruction.

use shale_ir::builtin::SymbolRef;
use shale_ir::{Attribute, Builder, Name, Op, Type, Value, View};

use crate::grammar::StorageClass;
use crate::{Argument, Arguments, Form, Literals, Opcode, constants, op_info, ops, types};

/// Makes any instruction whose form is [`Form::Instruction`]. A void result is no result.
pub fn instruction(
    builder: &mut Builder,
    opcode: Opcode,
    ty: Option<Type>,
    operands: &[Value],
    literals: &[u32],
) -> Op {
    debug_assert_eq!(
        opcode.form(),
        Form::Instruction,
        "{opcode:?} has a builder of its own"
    );
    let info = op_info(opcode).expect("the opcode is an instruction");
    let literals = Literals::optional(literals).map(|literals| builder.intern(literals));
    let slots = if info.schema.attributes.is_empty() {
        &[][..]
    } else {
        &[literals]
    };
    builder.create(info, operands, ty.as_slice(), slots)
}

/// Makes an instruction that has a result and no literals.
pub fn value(builder: &mut Builder, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
    value_with(builder, opcode, ty, operands, &[])
}

/// Makes an instruction that has a result.
pub fn value_with(
    builder: &mut Builder,
    opcode: Opcode,
    ty: Type,
    operands: &[Value],
    literals: &[u32],
) -> Value {
    let op = instruction(builder, opcode, Some(ty), operands, literals);
    builder.results(op)[0]
}

/// Makes an instruction that has no result.
pub fn effect(builder: &mut Builder, opcode: Opcode, operands: &[Value], literals: &[u32]) -> Op {
    instruction(builder, opcode, None, operands, literals)
}

/// Makes an instruction whose form is [`Form::Directive`], such as `Source` or `Line`.
pub fn directive(builder: &mut Builder, opcode: Opcode, arguments: &[Argument]) -> Op {
    debug_assert_eq!(opcode.form(), Form::Directive);
    let arguments = builder.intern(Arguments(arguments.into()));
    builder.create(
        op_info(opcode).expect("the opcode is a directive"),
        &[],
        &[],
        &[Some(arguments)],
    )
}

/// The value of a constant. A string, a type or an import becomes a value of type `none`, for the
/// instructions that take such an id.
pub fn constant(builder: &mut Builder, constant: Attribute) -> Value {
    let ty = constants::type_of(builder, constant).unwrap_or(Type::NONE);
    ops::Constant::build(builder, constant, ty).result
}

/// The scalar or vector of type `ty` whose components all have these `bits`.
pub fn splat(builder: &mut Builder, ty: Type, bits: u64) -> Value {
    let splat = constants::splat(builder, ty, bits);
    constant(builder, splat)
}

/// An `i32` constant.
pub fn index(builder: &mut Builder, index: u32) -> Value {
    splat(builder, Type::I32, index.into())
}

/// Zero of any type.
pub fn zero(builder: &mut Builder, ty: Type) -> Value {
    let zero = constants::zero(builder, ty);
    constant(builder, zero)
}

/// A function's variable that holds a `pointee`.
pub fn variable(builder: &mut Builder, pointee: Type) -> View<ops::Variable> {
    let pointer = types::pointer(builder, pointee, StorageClass::Function);
    ops::Variable::build(builder, None, pointer)
}

/// The global variable `symbol`, whose type is `pointer`.
pub fn address_of(builder: &mut Builder, symbol: Name, pointer: Type) -> Value {
    ops::AddressOf::build(builder, SymbolRef(symbol), pointer).result
}

/// What `pointer` points at.
pub fn load(builder: &mut Builder, pointer: Value) -> Value {
    let ty = types::pointee(builder, builder.type_of(pointer)).expect("a load takes a pointer");
    value(builder, Opcode::Load, ty, &[pointer])
}

/// Writes `value` where `pointer` points.
pub fn store(builder: &mut Builder, pointer: Value, value: Value) -> Op {
    effect(builder, Opcode::Store, &[pointer, value], &[])
}

/// A pointer to the part of `*base` that `indices` lead to, which is `base` if there are none.
pub fn access_chain(builder: &mut Builder, base: Value, indices: &[Value]) -> Value {
    if indices.is_empty() {
        return base;
    }
    let &types::PointerType {
        pointee, storage, ..
    } = builder
        .type_of(base)
        .get(builder)
        .expect("an access chain starts at a pointer");
    let part =
        types::part_by_values(builder, pointee, indices).expect("the indices lead to a part");
    let ty = types::pointer(builder, part, storage);
    ops::AccessChain::build(builder, base, indices, ty).result
}

/// The part of `composite` that `indices` lead to, which is `composite` if there are none.
pub fn extract(builder: &mut Builder, composite: Value, indices: &[u32]) -> Value {
    if indices.is_empty() {
        return composite;
    }
    let part = types::part_at(builder, builder.type_of(composite), indices);
    let part = part.expect("the indices lead to a part");
    value_with(
        builder,
        Opcode::CompositeExtract,
        part,
        &[composite],
        indices,
    )
}

/// `composite`, with `object` as the part that `indices` lead to.
pub fn insert(builder: &mut Builder, object: Value, composite: Value, indices: &[u32]) -> Value {
    if indices.is_empty() {
        return object;
    }
    value_with(
        builder,
        Opcode::CompositeInsert,
        builder.type_of(composite),
        &[object, composite],
        indices,
    )
}

/// A vector of two or more `components`, which count through `first` and then `second`.
pub fn shuffle(builder: &mut Builder, first: Value, second: Value, components: &[u32]) -> Value {
    let scalar = builder.type_of(first).scalar(builder);
    let ty = builder.vector_or_scalar(scalar, components.len() as u32);
    value_with(
        builder,
        Opcode::VectorShuffle,
        ty,
        &[first, second],
        components,
    )
}
