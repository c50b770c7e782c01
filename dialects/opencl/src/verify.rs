//! The rules of ops that their fields do not say, which the lowering relies on.

use shale_ir::{Ir, Op, Result, SmallVec, Value, View};

use crate::builtins::{Domain, Instance, Named};
use crate::{
    Binary, Builtin, CallBuiltin, Cast, Construct, Numeric, PointerType, SamplerType, Scalar,
    Select, Swizzle, Unary,
};

fn require(ir: &Ir, op: Op, holds: bool, rule: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(ir.op_error(op, rule))
    }
}

fn numeric(ir: &Ir, value: Value) -> Option<Numeric> {
    Numeric::of(ir, ir.type_of(value))
}

/// How many lanes `parts` have together, if each is made of the scalar of `whole`.
fn lanes_in(ir: &Ir, parts: &[Value], whole: Value) -> Option<u32> {
    let scalar = numeric(ir, whole)?.scalar;
    parts
        .iter()
        .map(|&part| {
            numeric(ir, part)
                .filter(|part| part.scalar == scalar)
                .map(|part| part.lanes)
        })
        .sum()
}

pub fn construct(ir: &Ir, op: View<Construct>) -> Result<()> {
    let counts = lanes_in(ir, &op.parts, op.result).zip(numeric(ir, op.result));
    let fills = counts.is_some_and(|(given, whole)| given == 1 || given == whole.lanes);
    require(
        ir,
        op.op,
        fills,
        "needs one scalar, or as many lanes as its result has",
    )
}

pub fn swizzle(ir: &Ir, op: View<Swizzle>) -> Result<()> {
    let counts = lanes_in(ir, &op.sources, op.result).zip(numeric(ir, op.result));
    let fits = counts.is_some_and(|(given, whole)| {
        op.lanes.len() == whole.lanes as usize && op.lanes.iter().all(|&lane| lane < given)
    });
    require(
        ir,
        op.op,
        fits && op.sources.len() <= 2,
        "needs a lane of its one or two sources for each of its result",
    )
}

pub fn unary(ir: &Ir, op: View<Unary>) -> Result<()> {
    let fits = numeric(ir, op.value).is_some() && ir.type_of(op.value) == ir.type_of(op.result);
    require(
        ir,
        op.op,
        fits,
        "needs a number or a vector of the type of its result",
    )
}

pub fn binary(ir: &Ir, op: View<Binary>) -> Result<()> {
    let (operand, result) = (numeric(ir, op.left), numeric(ir, op.result));
    let fits = operand.is_none_or(|operand| {
        result == Some(operand) || result == Some(operand.with(Scalar::Bool))
    });
    require(
        ir,
        op.op,
        fits,
        "must give the type of its operands, or a 'bool' for each lane",
    )
}

pub fn select(ir: &Ir, op: View<Select>) -> Result<()> {
    let result = numeric(ir, op.result);
    let fits = result
        .is_some_and(|result| numeric(ir, op.condition) == Some(result.with(Scalar::Bool)))
        && [op.if_true, op.if_false]
            .iter()
            .all(|&side| numeric(ir, side) == result);
    require(
        ir,
        op.op,
        fits,
        "needs a 'bool' for each lane, and two sides of the type of its result",
    )
}

pub fn cast(ir: &Ir, op: View<Cast>) -> Result<()> {
    let lanes = numeric(ir, op.value).map(|from| from.lanes);
    let lanes = lanes.or(ir.type_of(op.value).is::<PointerType>(ir).then_some(1));
    let fits = numeric(ir, op.result).is_some_and(|to| Some(to.lanes) == lanes);
    require(
        ir,
        op.op,
        fits,
        "must give a number for each lane, or one for a pointer",
    )
}

pub fn builtin(ir: &Ir, op: View<CallBuiltin>) -> Result<()> {
    let fits = has_a_signature(ir, &op) == Some(true);
    require(
        ir,
        op.op,
        fits,
        "does not have the types of a signature of its function",
    )
}

fn has_a_signature(ir: &Ir, call: &CallBuiltin) -> Option<bool> {
    let (result, letters) = match call.function {
        Builtin::AsyncWorkGroupStridedCopy if call.arguments.len() == 7 => (b'u', &b"PPuuuTu"[..]),
        Builtin::AsyncWorkGroupStridedCopy | Builtin::AsyncWorkGroupCopy => return None,
        function => function.signature(call.arguments.len())?,
    };
    let arguments = letters.iter().copied().zip(call.arguments.iter().copied());
    let values = arguments.chain(call.result.map(|value| (result, value)));
    let given = |wanted: &[u8]| {
        let (_, value) = values.clone().find(|(letter, _)| wanted.contains(letter))?;
        numeric(ir, value)
    };
    let generic = match (given(b"T"), given(b"N")) {
        (Some(generic), _) => generic,
        (_, Some(vector)) if call.function.domain() == Domain::Float => vector,
        (_, vector) => vector.map_or(Scalar::Int, |vector| vector.scalar).into(),
    };
    let numerics: SmallVec<[_; 4]> = call.arguments.iter().map(|&it| numeric(ir, it)).collect();
    let instance = Instance {
        named: Named {
            function: call.function,
            numeric: given(b"NFX").unwrap_or(generic),
            rounding: call.rounding,
        },
        generic,
        arguments: &numerics,
        image: (call.arguments.first()).and_then(|&first| ir.type_of(first).get(ir).copied()),
    };
    let fits = |(letter, value)| {
        let (ty, own) = (ir.type_of(value), numeric(ir, value));
        match letter {
            b'P' | b'Q' | b'H' | b'p' | b'=' => ty.is::<PointerType>(ir),
            b'g' => instance.image.is_some(),
            b's' => ty.is::<SamplerType>(ir),
            b'*' => true,
            b'n' => own.is_some(),
            b'M' => own.is_some_and(|mask| !mask.scalar.is_float() && mask.lanes == generic.lanes),
            b'c' => own
                .zip(instance.image)
                .is_some_and(|(at, image)| at.lanes >= image.shape.coordinates()),
            _ => own.is_some() && own == instance.numeric(letter),
        }
    };
    let is_in_domain = match call.function.domain() {
        Domain::Any => true,
        Domain::Integer | Domain::Word | Domain::Signed => !generic.scalar.is_float(),
        Domain::Float => generic.scalar.is_float(),
        Domain::Geometric => generic.scalar.is_float() && generic.lanes <= 4,
        Domain::Texel(scalar) => generic == scalar.times(4),
    };
    Some(
        call.result.is_none() == (result == b'v')
            && is_in_domain
            && values.clone().all(fits)
            && instance.is_allowed(),
    )
}
