//! The `spirv.module` that a program is lowered in, and the target that it carries meanwhile.

use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Builder, InsertionPoint, Ir, Key, Op, Result};
use shale_opencl::{self as opencl, Target};
use shale_spirv::grammar::{AddressingModel, Capability, MemoryModel, Version};
use shale_spirv::ops::{Module, Vce};

pub static PASS: PassInfo = PassInfo {
    name: "opencl-open-module",
    doc: "Moves what an `opencl.module` holds into a `spirv.module`, where it is lowered step by step.",
    options: &[],
    run: |context, root| {
        let ir = &mut *context.ir;
        for old in ir
            .children(root)
            .filter_map(|op| ir.get::<opencl::Module>(op))
            .collect::<Vec<_>>()
        {
            let vce = Vce {
                version: Version::new(1, old.target.spirv_minor),
                capabilities: vec![Capability::Shader],
                extensions: Vec::new(),
            };
            let (new, body) = Module::create(
                &mut Builder::before(ir, old.op),
                AddressingModel::Logical,
                MemoryModel::GLSL450,
                vce,
            );
            TARGET.set(ir, new, old.target.clone());
            ir.move_ops_from(
                ir.body(old.op).and_then(|block| ir.first_op(block)),
                InsertionPoint::End(body),
            );
            ir.erase(old.op);
        }
        Ok(())
    },
};

/// On a `spirv.module` that still has ops of OpenCL C.
pub const TARGET: Key<Target> = Key::new("opencl.target");

/// Runs `body` on each such module that is `root` or is directly in it.
pub fn for_each(
    context: &mut PassContext,
    root: Op,
    mut body: impl FnMut(&mut PassContext, Op, &Target) -> Result<()>,
) -> Result<()> {
    let ir = &*context.ir;
    let modules: Vec<_> = [root]
        .into_iter()
        .chain(ir.children(root))
        .filter_map(|op| Some((op, TARGET.get(ir, op)?)))
        .collect();
    modules
        .iter()
        .try_for_each(|(module, target)| body(context, *module, target))
}

/// The ops of kind `T` in `root`, at any depth.
pub fn all<T: shale_ir::OpDefinition>(ir: &Ir, root: Op) -> Vec<shale_ir::View<T>> {
    ir.walk(root).filter_map(|op| ir.get(op)).collect()
}
