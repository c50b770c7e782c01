//! Settles the operands that a front end cannot know until calls are inlined and variables promoted.
//!
//! A source language passes textures, inputs and offsets around as values. SPIR-V wants the very
//! pointer that one was loaded from, or a constant. So the lowering leaves a cast or a general
//! operand, and this pass looks at what the value has turned out to be.

mod images;
mod inputs;
mod non_uniform;
mod stages;
mod views;

use shale_ir::builtin::UnrealizedConversionCast;
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Ir, Op, Result, SymbolTable, Value};
use shale_spirv::grammar::{Class, Decoration};
use shale_spirv::{Opcode, decorations, opcode};

/// The pass `spirv-resolve-operands`.
pub static RESOLVE_OPERANDS: PassInfo = PassInfo {
    name: "spirv-resolve-operands",
    doc: "Settles the operands that depend on inlining and folding, and refuses what Vulkan cannot express.\n\n\
          Texel offsets become constants, atomics and interpolations get the pointers that their values were loaded \
          from, and `NonUniform` moves from an index to the resource that it selects. An instruction that its \
          stage does not have is an error.",
    options: &[],
    run: |context, root| crate::for_each_module(context, root, resolve),
};

/// The ops of a module that need a second look.
#[derive(Default)]
struct Survey {
    casts: Vec<Op>,
    images: Vec<Op>,
    interpolations: Vec<Op>,
    /// The copies that are marked `NonUniform`.
    marks: Vec<Op>,
}

impl Survey {
    fn add(&mut self, ir: &Ir, op: Op) {
        use Opcode::{
            GlInterpolateAtCentroid, GlInterpolateAtOffset, GlInterpolateAtSample,
            InterpolateAtVertexAMD,
        };
        let list = match opcode(ir, op) {
            None if ir.is::<UnrealizedConversionCast>(op) => &mut self.casts,
            Some(
                GlInterpolateAtCentroid
                | GlInterpolateAtOffset
                | GlInterpolateAtSample
                | InterpolateAtVertexAMD,
            ) => &mut self.interpolations,
            Some(Opcode::CopyObject) if decorations::has(ir, op, Decoration::NonUniform) => {
                &mut self.marks
            }
            Some(opcode)
                if opcode.info().class == Class::Image || opcode == Opcode::ImageTexelPointer =>
            {
                &mut self.images
            }
            _ => return,
        };
        list.push(op);
    }
}

fn resolve(context: &mut PassContext, module: Op) -> Result<()> {
    let ir = &mut *context.ir;
    let (mut survey, mut restricted) = (Survey::default(), stages::Restricted::default());
    let mut symbols = SymbolTable::new(ir, module);
    for op in ir.walk(module) {
        survey.add(ir, op);
        restricted.add(ir, &symbols, op);
    }
    restricted.check(ir, module, &symbols)?;
    let leaves_dead_code =
        !(survey.interpolations.is_empty() && survey.casts.is_empty() && survey.marks.is_empty());
    for op in survey.interpolations {
        inputs::resolve(ir, &symbols, op)?;
    }
    let mut views = views::Views::default();
    for cast in survey.casts {
        if !views.resolve(ir, &mut symbols, cast)? {
            images::resolve_cast(ir, cast)?;
        }
    }
    for op in survey.images {
        images::resolve(ir, op)?;
    }
    non_uniform::spread(ir, module, &symbols, &survey.marks);
    if leaves_dead_code {
        context.run(&shale_passes::DCE, module)
    } else {
        Ok(())
    }
}

/// What `value` is a cast of, if it is one.
fn cast_from(ir: &Ir, value: Value) -> Option<Value> {
    ir.defining_op::<UnrealizedConversionCast>(value)?
        .inputs
        .first()
        .copied()
}
