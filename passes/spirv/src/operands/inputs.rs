//! Evaluates an input of a pixel shader somewhere else in its pixel or its primitive.
//!
//! The operand of the instruction is a cast of a value. That value is computed again, with each load
//! of an input replaced by the instruction. `InterpolateAtVertexAMD` on such a cast stands for an
//! element of a `PerVertexKHR` input.

use rustc_hash::FxHashMap;
use shale_ir::{Builder, Ir, Op, Result, SymbolTable, Traits, Value, Values};
use shale_spirv::grammar::{Decoration, StorageClass};
use shale_spirv::{Opcode, build, decorations, opcode, ops, types};

use super::cast_from;

/// How far from its inputs a value may be.
const DEPTH_LIMIT: u32 = 64;

struct Evaluation<'a> {
    builder: Builder<'a>,
    symbols: &'a SymbolTable,
    /// The instruction, and its operand that says where.
    opcode: Opcode,
    position: Option<Value>,
    known: FxHashMap<Value, Value>,
    has_input: bool,
}

/// Replaces the interpolation `op`, if its operand is a cast.
pub fn resolve(ir: &mut Ir, symbols: &SymbolTable, op: Op) -> Result<()> {
    let operands = Values::from_slice(ir.operands(op));
    let Some((value, opcode)) = operands
        .first()
        .and_then(|&pointer| cast_from(ir, pointer))
        .zip(opcode(ir, op))
    else {
        return Ok(());
    };
    let (builder, position) = (Builder::before(ir, op), operands.get(1).copied());
    let mut evaluation = Evaluation {
        builder,
        symbols,
        opcode,
        position,
        known: FxHashMap::default(),
        has_input: false,
    };
    let Some(result) = evaluation
        .evaluate(value, 0)
        .filter(|_| evaluation.has_input)
    else {
        let input = if opcode == Opcode::InterpolateAtVertexAMD {
            "a 'nointerpolation' input"
        } else {
            "an input"
        };
        return Err(ir.error(
            op,
            format!("the attribute must be {input} of the pixel shader"),
        ));
    };
    ir.replace_op(op, &[result]);
    Ok(())
}

impl Evaluation<'_> {
    fn evaluate(&mut self, value: Value, depth: u32) -> Option<Value> {
        if let Some(&known) = self.known.get(&value) {
            return Some(known);
        }
        let op = self
            .builder
            .definition(value)
            .filter(|_| depth < DEPTH_LIMIT)?;
        let result = if let Some(load) = self.builder.get::<ops::Load>(op) {
            let is_input = types::storage_class(&self.builder, self.builder.type_of(load.pointer))
                == Some(StorageClass::Input);
            if is_input {
                self.read(load.pointer).unwrap_or(value)
            } else {
                value
            }
        } else if self.builder.has(op, Traits::PURE) {
            let old = Values::from_slice(self.builder.operands(op));
            let new = old
                .iter()
                .map(|&operand| self.evaluate(operand, depth + 1))
                .collect::<Option<Values>>()?;
            if new == old {
                value
            } else {
                self.copy(op, &new)
            }
        } else {
            return None;
        };
        self.known.insert(value, result);
        Some(result)
    }

    /// The result of an op like `op`, with other `operands`.
    fn copy(&mut self, op: Op, operands: &[Value]) -> Value {
        let (slots, types) = (
            self.builder.slots(op).to_vec(),
            self.builder.types_of(self.builder.results(op)),
        );
        let copy = self
            .builder
            .create(self.builder.info(op), operands, &types, &slots);
        self.builder.results(copy)[0]
    }

    /// The input at `pointer`, evaluated anew, unless it is the same everywhere.
    fn read(&mut self, pointer: Value) -> Option<Value> {
        let (mut base, mut indices) = (pointer, Values::new());
        while let Some(chain) = self.builder.defining_op::<ops::AccessChain>(base) {
            indices.insert_from_slice(0, &chain.indices);
            base = chain.base;
        }
        let variable = self
            .symbols
            .get(self.builder.defining_op::<ops::AddressOf>(base)?.variable.0)?;
        let is_per_vertex = decorations::has(&self.builder, variable, Decoration::PerVertexKHR);
        if self.opcode != Opcode::InterpolateAtVertexAMD {
            self.has_input = true;
            let is_constant =
                is_per_vertex || decorations::has(&self.builder, variable, Decoration::Flat);
            return if is_constant {
                None
            } else {
                self.interpolate(pointer)
            };
        }
        *indices.first_mut().filter(|_| is_per_vertex)? = self.position?;
        self.has_input = true;
        let pointer = build::access_chain(&mut self.builder, base, &indices);
        Some(build::load(&mut self.builder, pointer))
    }

    /// Applies the instruction, which takes only scalars and vectors, to all that `pointer` points to.
    fn interpolate(&mut self, pointer: Value) -> Option<Value> {
        let ty = types::pointee(&self.builder, self.builder.type_of(pointer))?;
        if ty.scalar(&self.builder).bit_width(&self.builder).is_some() {
            let operands: Values = [pointer].into_iter().chain(self.position).collect();
            return Some(build::value(&mut self.builder, self.opcode, ty, &operands));
        }
        let count = types::part_count(&self.builder, ty)?;
        let part = |index| {
            let index = build::index(&mut self.builder, index);
            let part = build::access_chain(&mut self.builder, pointer, &[index]);
            self.interpolate(part)
        };
        let parts = (0..count).map(part).collect::<Option<Values>>()?;
        Some(build::value(
            &mut self.builder,
            Opcode::CompositeConstruct,
            ty,
            &parts,
        ))
    }
}
