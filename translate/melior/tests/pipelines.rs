//! Modules go through upstream's passes and come back.

use shale::ir::text::{self, ParseOptions};
use shale::ir::{Ir, Op, Result};
use shale::spirv::{DIALECT, serialize};
use shale_melior::run_pipeline;

const EARLY_EXIT: &str = r#"
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @f(%c: i1) -> i32 "None" {
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      spirv.mlir.selection {
        spirv.BranchConditional %c, ^then, ^merge
      ^then:
        spirv.Branch ^break
      ^merge:
        spirv.mlir.merge
      }
      spirv.Branch ^continue
    ^continue:
      spirv.Branch ^header
    ^break:
      spirv.mlir.merge
    }
    %two = spirv.Constant 2 : i32
    %four = spirv.IAdd %two, %two : i32
    spirv.ReturnValue %four : i32
  }
}"#;

fn parse(ir: &mut Ir, source: &str) -> Result<Op> {
    text::parse(
        ir,
        "test.mlir",
        source,
        ParseOptions {
            dialects: &[&DIALECT],
            allow_unregistered: true,
        },
    )
}

fn has(ir: &Ir, root: Op, name: &str) -> bool {
    ir.walk(root).any(|op| ir.op_name(op) == name)
}

#[test]
fn spirv_is_folded_there_and_serialized_here() -> Result<()> {
    let ir = &mut Ir::new();
    let module = parse(ir, EARLY_EXIT)?;
    let folded = run_pipeline(
        ir,
        module,
        "builtin.module(spirv.module(canonicalize{region-simplify=disabled}))",
    )?;
    assert!(has(ir, folded, "spirv.mlir.loop") && !has(ir, folded, "spirv.IAdd"));
    serialize(ir, folded).map(drop)
}

#[test]
fn other_dialects_cross_in_the_generic_form() -> Result<()> {
    let ir = &mut Ir::new();
    let source = r#""func.func"() <{function_type = (i32) -> i32, sym_name = "f"}> ({
    ^entry(%x: i32):
      %sum = "arith.addi"(%x, %x) : (i32, i32) -> i32
      "func.return"(%sum) : (i32) -> ()
    }) : () -> ()"#;
    let module = parse(ir, source)?;
    let lowered = run_pipeline(ir, module, "builtin.module(convert-arith-to-llvm)")?;
    assert!(has(ir, lowered, "llvm.add"));
    Ok(())
}

#[test]
fn upstreams_complaints_come_back_as_diagnostics() -> Result<()> {
    let ir = &mut Ir::new();
    let module = parse(ir, EARLY_EXIT)?;
    let error = run_pipeline(ir, module, "builtin.module(no-such-pass)").unwrap_err();
    assert!(error.message.contains("no-such-pass"), "{error}");
    let module = parse(ir, r#"%sum = "arith.addi"() : () -> i32"#)?;
    let error = run_pipeline(ir, module, "builtin.module(cse)").unwrap_err();
    assert!(error.to_string().contains("expected 2 operands"), "{error}");
    Ok(())
}
