//! Instructions that upstream lacks, written with those that it has.

use std::f64::consts::PI;

use shale_ir::builtin::FloatType;
use shale_ir::{Builder, Op, Type, Value, Values};
use shale_spirv::grammar::{Decoration, ImageOperands};
use shale_spirv::{Opcode, build, constants, decorations, literals, op_info, ops, types};

/// Builds instructions whose results are of one type.
struct Formula<'r, 'a> {
    builder: &'r mut Builder<'a>,
    ty: Type,
}

impl Formula<'_, '_> {
    fn apply(&mut self, opcode: Opcode, operands: &[Value]) -> Value {
        build::value(self.builder, opcode, self.ty, operands)
    }

    fn number(&mut self, value: f64) -> Option<Value> {
        let bits = self
            .ty
            .scalar(self.builder)
            .get::<FloatType>(self.builder)?
            .encode(value);
        Some(build::splat(self.builder, self.ty, bits))
    }

    /// `yes` where `test` holds of `operands`, and `no` elsewhere.
    fn choose(&mut self, test: Opcode, operands: &[Value], yes: Value, no: Value) -> Value {
        let bools = types::with_scalar(self.builder, self.ty, Type::I1);
        let condition = build::value(self.builder, test, bools, operands);
        self.apply(Opcode::Select, &[condition, yes, no])
    }

    /// The minimum or the maximum, which is the other operand where one is not a number.
    fn ignoring_nan(&mut self, opcode: Opcode, x: Value, y: Value) -> Value {
        let plain = self.apply(opcode, &[x, y]);
        let unless_y = self.choose(Opcode::IsNan, &[y], x, plain);
        self.choose(Opcode::IsNan, &[x], y, unless_y)
    }

    fn smooth_step(&mut self, low: Value, high: Value, x: Value) -> Option<Value> {
        use Opcode::*;
        let [zero, one, two, three] = [0.0, 1.0, 2.0, 3.0].map(|value| self.number(value));
        let (offset, range) = (self.apply(FSub, &[x, low]), self.apply(FSub, &[high, low]));
        let ratio = self.apply(FDiv, &[offset, range]);
        let t = self.apply(GlFClamp, &[ratio, zero?, one?]);
        let (square, twice) = (self.apply(FMul, &[t, t]), self.apply(FMul, &[two?, t]));
        let slope = self.apply(FSub, &[three?, twice]);
        Some(self.apply(FMul, &[square, slope]))
    }

    /// The components of `vector`, combined by `opcode`.
    fn reduce(&mut self, opcode: Opcode, vector: Value) -> Option<Value> {
        let length = self.builder.type_of(vector).vector_length(self.builder)?;
        let components: Values = (0..length)
            .map(|index| build::extract(self.builder, vector, &[index]))
            .collect();
        components
            .into_iter()
            .reduce(|so_far, next| self.apply(opcode, &[so_far, next]))
    }

    /// `value`, copied part by part into a type with another layout.
    fn relayout(&mut self, value: Value, ty: Type) -> Option<Value> {
        if self.builder.type_of(value) == ty {
            return Some(value);
        }
        let count = types::part_count(self.builder, ty)?;
        let part = |index| {
            let part_type = types::part(self.builder, ty, index)?;
            types::part(self.builder, self.builder.type_of(value), index)?;
            let part = build::extract(self.builder, value, &[index]);
            self.relayout(part, part_type)
        };
        let parts: Values = (0..count).map(part).collect::<Option<_>>()?;
        Some(build::value(
            self.builder,
            Opcode::CompositeConstruct,
            ty,
            &parts,
        ))
    }
}

/// What replaces the result of `op`, if anything must. An op that only needs another name gets it.
pub fn expand(builder: &mut Builder, op: Op, opcode: Opcode) -> Option<Value> {
    use Opcode::*;
    match opcode {
        InBoundsAccessChain => builder.set_info(op, op_info(AccessChain)?, &[]),
        TerminateInvocation => builder.set_info(op, op_info(Kill)?, &[]),
        // Upstream's syntax for these has no dictionary.
        CompositeExtract | CompositeInsert => {
            decorations::remove(builder, op, Decoration::RelaxedPrecision)
        }
        // A fetch is from level 0 unless it says otherwise, and upstream refuses to hear it said.
        ImageFetch
            if literals(builder, op) == [ImageOperands::LOD.0]
                && constants::integer_of(builder, *builder.operands(op).get(2)?) == Some(0) =>
        {
            builder.retain_operands(op, &[true, true, false]);
            builder.set_info(op, op_info(opcode)?, &[]);
        }
        _ => {}
    }
    let (ty, operands) = (
        builder.type_of(builder.result(op)?),
        Values::from(builder.operands(op)),
    );
    let formula = &mut Formula { builder, ty };
    Some(match (opcode, &operands[..]) {
        (CopyObject, &[value])
            if !decorations::has(formula.builder, op, Decoration::NonUniform) =>
        {
            value
        }
        (CopyLogical, &[value]) if crate::constants::is_small(formula.builder, ty) => {
            formula.relayout(value, ty)?
        }
        (Bitcast, &[value]) if formula.builder.type_of(value) == ty => value,
        (CompositeConstruct, []) => ops::Undef::build(formula.builder, ty).result,
        (Any, &[vector]) => formula.reduce(LogicalOr, vector)?,
        (All, &[vector]) => formula.reduce(LogicalAnd, vector)?,
        (GlNMin, &[x, y]) => formula.ignoring_nan(GlFMin, x, y),
        (GlNMax, &[x, y]) => formula.ignoring_nan(GlFMax, x, y),
        (GlNClamp, &[x, low, high]) => {
            let raised = formula.ignoring_nan(GlFMax, x, low);
            formula.ignoring_nan(GlFMin, raised, high)
        }
        (GlStep, &[edge, x]) => {
            let (zero, one) = (formula.number(0.0)?, formula.number(1.0)?);
            formula.choose(FOrdLessThan, &[x, edge], zero, one)
        }
        (GlSmoothStep, &[low, high, x]) => formula.smooth_step(low, high, x)?,
        (GlTrunc, &[x]) => {
            let (zero, up, down) = (
                formula.number(0.0)?,
                formula.apply(GlCeil, &[x]),
                formula.apply(GlFloor, &[x]),
            );
            formula.choose(FOrdLessThan, &[x, zero], up, down)
        }
        (GlRadians | GlDegrees, &[x]) => {
            let factor = formula.number(if opcode == GlRadians {
                PI / 180.0
            } else {
                180.0 / PI
            })?;
            formula.apply(FMul, &[x, factor])
        }
        _ => return None,
    })
}
