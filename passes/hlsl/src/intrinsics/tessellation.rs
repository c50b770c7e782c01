//! The `Process…TessFactors` functions, which derive the inside factors of a patch from its edges and
//! round all of them as the hull shader's partitioning does.

use shale_hlsl::Scalar;
use shale_ir::{Result, Type, Value, Values};
use shale_spirv::Opcode;

use super::Call;
use crate::context::Context;
use crate::emitter::Emitter;

/// The factors that a partitioning has.
#[derive(Clone, Copy)]
struct Partitioning {
    name: &'static str,
    least: f64,
    greatest: f64,
}

const INTEGER: Partitioning = Partitioning {
    name: "integer",
    least: 1.0,
    greatest: 64.0,
};
const EVEN: Partitioning = Partitioning {
    name: "fractional_even",
    least: 2.0,
    greatest: 64.0,
};
const ODD: Partitioning = Partitioning {
    name: "fractional_odd",
    least: 1.0,
    greatest: 63.0,
};

/// With odd partitioning, scaling does not take an inside factor below this unless the edges are.
const ODD_THRESHOLD: f64 = 3.0;

impl Partitioning {
    fn of(cx: &Context, call: &Call) -> Result<Self> {
        let name = cx.target.partitioning.map_or("", |name| cx.text(name));
        let found = [INTEGER, EVEN, ODD]
            .into_iter()
            .find(|each| each.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            call.refuse("it needs a hull shader with integer or fractional partitioning")
        })
    }

    fn clamp(self, emitter: &mut Emitter, factors: Value) -> Value {
        let [least, greatest] =
            [self.least, self.greatest].map(|bound| emitter.float_like(factors, bound));
        emitter.apply(Opcode::GlNClamp, &[factors, least, greatest])
    }

    fn round(self, emitter: &mut Emitter, clamped: Value) -> Value {
        if self.name == INTEGER.name {
            emitter.apply(Opcode::GlCeil, &[clamped])
        } else {
            clamped
        }
    }

    fn process(self, emitter: &mut Emitter, factors: Value) -> Value {
        let clamped = self.clamp(emitter, factors);
        self.round(emitter, clamped)
    }
}

/// `ProcessIsolineTessFactors`.
pub fn of_isoline(cx: &mut Context, call: &Call) -> Result<Values> {
    let partitioning = Partitioning::of(cx, call)?;
    Ok(call
        .values
        .iter()
        .map(|&factor| partitioning.process(cx, factor))
        .collect())
}

/// The functions for triangles and quads. `combine` makes one factor of several edges; `FAdd` stands
/// for their average. With a scale for each axis, each axis has two edges of its own.
pub fn of_patch(cx: &mut Context, call: &Call, combine: Opcode) -> Result<Values> {
    let (partitioning, [edges, scale]) = (
        Partitioning::of(cx, call)?,
        [call.values[0], call.values[1]],
    );
    let one = cx.float_like(edges, 1.0);
    let raised = cx.apply(Opcode::GlNMax, &[edges, one]);
    let (raised, axes) = (cx.components(raised), cx.length(scale) as usize);
    let combined: Values = raised
        .chunks(raised.len() / axes)
        .map(|edges| cx.reduce(combine, edges))
        .collect();
    let mut unscaled = cx.vector(&combined);
    if combine == Opcode::FAdd {
        let share = cx.float_like(unscaled, axes as f64 / raised.len() as f64);
        unscaled = cx.apply(Opcode::FMul, &[unscaled, share]);
    }
    let [zero, one] = [0.0, 1.0].map(|bound| cx.float_like(scale, bound));
    let scale = cx.apply(Opcode::GlNClamp, &[scale, zero, one]);
    let scaled = cx.apply(Opcode::FMul, &[unscaled, scale]);
    let mut inside = partitioning.clamp(cx, scaled);
    if partitioning.name == ODD.name {
        inside = keep_up(cx, inside, unscaled);
        if axes == 2 {
            let both = cx.components(inside);
            let greater = cx.emit(Opcode::GlNMax, Type::F32, &both);
            let greater = cx.spread(greater, inside);
            inside = keep_up(cx, inside, greater);
        }
    }
    if cx.length(inside) < cx.numeric(call.results[1])?.shape.count() {
        let pair = cx.vector_type(Scalar::Float, 2);
        inside = cx.construct(pair, &[inside; 2]);
    }
    Ok(Values::from_slice(&[
        partitioning.process(cx, edges),
        partitioning.round(cx, inside),
        inside,
    ]))
}

/// Raises `inside` to `other`, but not past the threshold.
fn keep_up(emitter: &mut Emitter, inside: Value, other: Value) -> Value {
    let threshold = emitter.float_like(inside, ODD_THRESHOLD);
    let floor = emitter.apply(Opcode::GlNMin, &[other, threshold]);
    emitter.apply(Opcode::GlNMax, &[inside, floor])
}
