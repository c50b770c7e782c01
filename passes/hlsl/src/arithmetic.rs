//! Shorthands for formulas over SPIR-V scalars and vectors, whose types follow from their operands.

use shale_hlsl::Scalar;
use shale_ir::{Type, Value, Values};
use shale_spirv::{Opcode, constants, types};

use crate::emitter::Emitter;

impl Emitter<'_> {
    /// How many components the scalar or vector `value` has.
    pub fn length(&self, value: Value) -> u32 {
        self.type_of(value).vector_length(self).unwrap_or(1)
    }

    /// Each component of the scalar or vector `value`.
    pub fn components(&mut self, value: Value) -> Values {
        (0..self.length(value))
            .map(|index| self.swizzle(value, &[index]))
            .collect()
    }

    /// The scalar or vector that has these `components`.
    pub fn vector(&mut self, components: &[Value]) -> Value {
        let scalar = self.type_of(components[0]);
        let ty = self.vector_or_scalar(scalar, components.len() as u32);
        self.construct(ty, components)
    }

    /// The vector of what `each` makes of the matching components of `operands`.
    pub fn by_components(
        &mut self,
        operands: &[Value],
        mut each: impl FnMut(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let length = self.length(operands[0]);
        let component = |index| {
            let parts: Values = operands
                .iter()
                .map(|&operand| self.swizzle(operand, &[index]))
                .collect();
            each(self, &parts)
        };
        let components: Values = (0..length).map(component).collect();
        self.vector(&components)
    }

    /// An instruction whose result has the type of its first operand.
    pub fn apply(&mut self, opcode: Opcode, operands: &[Value]) -> Value {
        let ty = self.type_of(operands[0]);
        self.emit(opcode, ty, operands)
    }

    /// An instruction that gives one `scalar` for each component of its first operand.
    pub fn apply_as(&mut self, opcode: Opcode, scalar: Scalar, operands: &[Value]) -> Value {
        let length = self.length(operands[0]);
        let ty = self.vector_type(scalar, length);
        self.emit(opcode, ty, operands)
    }

    /// An instruction on the integers `value` and a constant of their type.
    pub fn apply_with(&mut self, opcode: Opcode, value: Value, bits: u64) -> Value {
        let constant = self.bits_like(value, bits);
        self.apply(opcode, &[value, constant])
    }

    /// A comparison or a classification.
    pub fn test(&mut self, opcode: Opcode, operands: &[Value]) -> Value {
        self.apply_as(opcode, Scalar::Bool, operands)
    }

    /// `if_true` where `condition` holds, and `if_false` elsewhere.
    pub fn choose(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let ty = self.type_of(if_true);
        self.emit(Opcode::Select, ty, &[condition, if_true, if_false])
    }

    /// Combines `values`, of which there is at least one, from left to right.
    pub fn reduce(&mut self, opcode: Opcode, values: &[Value]) -> Value {
        values[1..].iter().fold(values[0], |so_far, &next| {
            self.apply(opcode, &[so_far, next])
        })
    }

    /// The bits of `value`, read as the SPIR-V type `ty`.
    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty {
            value
        } else {
            self.emit(Opcode::Bitcast, ty, &[value])
        }
    }

    /// The bits of `value`, read as as many of `scalar` as they fill.
    pub fn reinterpret(&mut self, value: Value, scalar: Scalar) -> Value {
        let width = self
            .type_of(value)
            .scalar(self)
            .bit_width(self)
            .unwrap_or(32);
        let length = self.length(value) * width / scalar.bits();
        let ty = self.vector_type(scalar, length);
        self.bitcast(value, ty)
    }

    /// The constant of the type of `like` whose components all have these `bits`.
    pub fn bits_like(&mut self, like: Value, bits: u64) -> Value {
        let ty = self.type_of(like);
        let constant = constants::splat(self, ty, bits);
        self.constant(constant)
    }

    /// The constant of the floating type of `like` whose components are all `number`.
    pub fn float_like(&mut self, like: Value, number: f64) -> Value {
        let scalar = self.type_of(like).scalar(self);
        let scalar = self.float(scalar, number);
        let scalar = self.constant(scalar);
        self.spread(scalar, like)
    }

    /// `scalar`, once for each component of `like`.
    pub fn spread(&mut self, scalar: Value, like: Value) -> Value {
        let (like, component) = (self.type_of(like), self.type_of(scalar));
        let (ty, length) = (
            types::with_scalar(self, like, component),
            like.vector_length(self),
        );
        self.construct(ty, &Values::from_elem(scalar, length.unwrap_or(1) as usize))
    }

    /// A constant vector of `uint`s.
    pub fn uints(&mut self, values: &[u32]) -> Value {
        let components: Values = values.iter().map(|&value| self.uint(value)).collect();
        self.vector(&components)
    }
}
