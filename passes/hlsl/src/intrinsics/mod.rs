//! Calls of intrinsic functions, and of the methods of built-in objects.
//!
//! [`table`] gives each intrinsic its [`Rule`]. Most are one instruction, or a formula over the rows
//! of their arguments. The rest are functions, here by subject and in [`methods`](crate::methods).

mod addresses;
pub mod atomics;
mod bits;
mod inline;
mod math;
mod matrices;
pub mod rays;
mod system;
mod table;
mod tessellation;
mod waves;

use shale_hlsl::{Class, Intrinsic, Numeric, ResourceType, Shape};
use shale_ir::builtin::UnrealizedConversionCast;
use shale_ir::{Diagnostic, Op, Result, Type, Value, Values};
use shale_spirv::grammar::{BuiltIn, StorageClass};
use shale_spirv::{Opcode, constants, types};

pub use self::inline::{inline_instruction, inline_type};
pub use self::system::{require_derivatives, require_either};
use crate::context::Context;
use crate::emitter::{Emitter, rows_of};
use crate::methods::{queries, raw, textures};

/// An instruction for signed integers, one for unsigned ones, and one for floats.
#[derive(Clone, Copy)]
pub struct ByClass(pub Opcode, pub Opcode, pub Opcode);

impl ByClass {
    /// The one for `class`.
    pub fn pick(self, class: Class) -> Opcode {
        match class {
            Class::Signed => self.0,
            Class::Unsigned | Class::Bool => self.1,
            Class::Float => self.2,
        }
    }
}

/// One row of each argument of a call that works component by component.
pub struct Row<'a> {
    /// The type of the first.
    pub given: Numeric,
    /// The type of the row of the result.
    pub wanted: Numeric,
    pub operands: &'a [Value],
}

/// How an intrinsic is lowered.
#[derive(Clone, Copy)]
enum Rule {
    /// One instruction on the arguments, or on each row of them.
    Instruction(Opcode),
    /// Likewise, with the instruction picked by the first argument.
    Overloaded(ByClass),
    /// A formula that gives each row of the result.
    Formula(fn(&mut Emitter, Row) -> Value),
    /// A derivative.
    Derivative(Opcode),
    /// The value of a built-in variable.
    BuiltIn(BuiltIn),
    Barrier(system::Barrier),
    Atomic(ByClass),
    RawAtomic(ByClass),
    Wave(waves::Operation),
    Query(queries::Query),
    Sample(textures::Sampling),
    /// A function that gives the one result.
    Value(fn(&mut Context, &Call) -> Result<Value>),
    /// A function that gives every result, if there are any.
    Values(fn(&mut Context, &Call) -> Result<Values>),
    /// Vulkan cannot express it, for this reason.
    Refused(&'static str),
}

/// A call that is being lowered.
pub struct Call {
    pub intrinsic: Intrinsic,
    /// The old operands, which have HLSL's types.
    pub old: Values,
    /// What stands for each operand that is no place.
    pub values: Values,
    /// The old results.
    pub results: Values,
}

impl Call {
    /// The HLSL type of the first result, which must be a number.
    pub fn result(&self, cx: &Context) -> Result<Numeric> {
        cx.numeric(self.results[0])
    }

    /// The SPIR-V type of the first result.
    pub fn result_type(&self, cx: &mut Context) -> Result<Type> {
        let ty = cx.hlsl_type(self.results[0]);
        cx.ty(ty)
    }

    /// The object whose method is called.
    pub fn object(&self, cx: &Context) -> Result<ResourceType> {
        cx.resource(self.old[0])
    }

    /// The value of operand `position`, which is the `what` of the call and must be constant.
    pub fn constant(&self, cx: &Context, position: usize, what: &str) -> Result<u32> {
        let constant = constants::integer_of(cx, self.values[position]).map(|bits| bits as u32);
        constant.ok_or_else(|| {
            Diagnostic::error(format!(
                "the {what} of '{}' must be a constant",
                self.intrinsic.name()
            ))
        })
    }

    /// The error for a call that Vulkan cannot express, for `reason`.
    pub fn refuse(&self, reason: &str) -> Diagnostic {
        Diagnostic::error(format!(
            "'{}' cannot be compiled for Vulkan: {reason}",
            self.intrinsic.name()
        ))
    }

    /// Its name in quotes, as the subject of a message.
    pub fn subject(&self) -> String {
        format!("'{}'", self.intrinsic.name())
    }

    /// Computes the first result with `formula` from the first `count` arguments, row by row.
    fn by_rows(
        &self,
        cx: &mut Context,
        count: usize,
        mut formula: impl FnMut(&mut Emitter, Row) -> Value,
    ) -> Result<Value> {
        let (given, result) = (cx.numeric(self.old[0])?, self.result(cx)?);
        let given = given.with_shape(Shape::of_length(rows_of(given.shape).1));
        Ok(cx.by_rows(
            result,
            &self.values[..count],
            |emitter, wanted, operands| {
                formula(
                    emitter,
                    Row {
                        given,
                        wanted,
                        operands,
                    },
                )
            },
        ))
    }
}

/// Lowers `op`, which is a call of `intrinsic`.
pub fn lower(cx: &mut Context, op: Op, intrinsic: Intrinsic) -> Result<()> {
    let old = Values::from_slice(cx.operands(op));
    let call = Call {
        intrinsic,
        values: cx.values(&old),
        old,
        results: Values::from_slice(cx.results(op)),
    };
    let results = follow(cx, &call, table::rule(intrinsic))?;
    call.results
        .iter()
        .zip(results)
        .for_each(|(&old, new)| cx.replace(old, new));
    Ok(())
}

fn follow(cx: &mut Context, call: &Call, rule: Rule) -> Result<Values> {
    let value = match rule {
        Rule::Instruction(opcode) => call
            .result(cx)
            .map(|result| cx.map(opcode, result, &call.values)),
        Rule::Overloaded(opcodes) => math::overloaded(cx, call, opcodes),
        Rule::Formula(formula) => call.by_rows(cx, call.values.len(), formula),
        Rule::Derivative(opcode) => system::derivative(cx, call, opcode),
        Rule::BuiltIn(built_in) => system::built_in(cx, call, built_in),
        Rule::Wave(operation) => waves::lower(cx, call, operation),
        Rule::Value(lower) => lower(cx, call),
        Rule::Barrier(barrier) => return Ok(barrier.emit(cx)),
        Rule::Atomic(opcodes) => return atomics::on_place(cx, call, opcodes),
        Rule::RawAtomic(opcodes) => raw::atomic(cx, call, opcodes),
        Rule::Query(query) => return queries::lower(cx, call, query),
        Rule::Sample(sampling) => return textures::sample(cx, call, sampling),
        Rule::Values(lower) => return lower(cx, call),
        Rule::Refused(reason) => Err(call.refuse(reason)),
    };
    Ok(Values::from_slice(&[value?]))
}

/// The pointer into `storage` that `value` was loaded from.
///
/// The load may be in a caller, so this is a cast until `spirv-resolve-operands` traces it.
pub fn origin(emitter: &mut Emitter, value: Value, storage: StorageClass) -> Value {
    let pointee = emitter.type_of(value);
    let pointer = types::pointer(emitter, pointee, storage);
    let load = emitter.defining_op::<shale_spirv::ops::Load>(value);
    if let Some(load) = load.filter(|load| emitter.type_of(load.pointer) == pointer) {
        return load.pointer;
    }
    UnrealizedConversionCast::build(emitter, &[value], &[pointer]).outputs[0]
}
