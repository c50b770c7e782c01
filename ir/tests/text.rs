//! The text form, the derives and the verifier, through a small dialect.

use shale_ir::text::{self, ParseOptions, PrintOptions};
use shale_ir::*;

#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "demo.filter")]
enum Filter {
    Nearest,
    BiLinear,
}

#[derive(Parameter, Clone, Debug, PartialEq, Eq, Hash)]
enum Extent {
    Unbounded,
    Fixed(u32),
}

#[derive(Type, Clone, Debug, PartialEq, Eq, Hash)]
#[ty(name = "demo.texture", alias = |texture, ir| Some(ir.text(texture.name?).into()))]
struct Texture {
    name: Option<Name>,
    texel: Type,
    extents: Vec<Extent>,
    arrayed: bool,
}

#[derive(Type, Clone, Debug, PartialEq, Eq, Hash)]
#[ty(
    name = "demo.array",
    format = "`<` $length `x` $element (`,` `stride` `=` $stride^)? `>`"
)]
struct Array {
    length: u32,
    element: Type,
    stride: Option<u32>,
}

#[derive(Op)]
#[op(name = "demo.func", traits(Symbol, Function, IsolatedFromAbove))]
struct Func {
    sym_name: Name,
    body: Region,
}

#[derive(Op)]
#[op(name = "demo.sample", traits(ReadOnly))]
struct Sample {
    texture: Operand<Texture>,
    bias: Option<Operand<Float>>,
    offsets: Operands<Integer>,
    filter: Filter,
    texel: OpResult,
}

#[derive(Op)]
#[op(name = "demo.scope", traits(Inline))]
struct Scope {
    body: Region,
    results: OpResults,
}

#[derive(Op)]
#[op(name = "demo.yield", traits(Terminator, Yield))]
struct Yield {
    values: Operands,
}

#[derive(Op)]
#[op(name = "demo.branch", traits(Terminator))]
struct Branch {
    condition: Operand<Bool>,
    targets: Successors,
}

static DIALECT: DialectInfo = DialectInfo {
    name: "demo",
    ops: || {
        &[
            Func::INFO,
            Sample::INFO,
            Scope::INFO,
            Yield::INFO,
            Branch::INFO,
        ]
    },
    elements: &[Filter::INFO, Texture::INFO, Array::INFO],
    ..DialectInfo::EMPTY
};

fn load(source: &str) -> Result<(Ir, Op)> {
    let mut ir = Ir::new();
    let options = ParseOptions {
        dialects: &[&DIALECT],
        allow_unregistered: true,
    };
    let module = text::parse(&mut ir, "in.mlir", source, options)?;
    verify(&ir, module).map(|()| (ir, module))
}

fn reprint(source: &str, options: PrintOptions) -> String {
    let (ir, module) = load(source).unwrap();
    text::print(&ir, module, options)
}

fn error(source: &str) -> String {
    load(source).err().expect("the input is wrong").to_string()
}

const PROGRAM: &str = r#"!Sky = !demo.texture<name = "Sky", texel = vector<4xf32>, extents = [fixed<8>, unbounded]>
module {
  demo.func @"main\0A" attributes {hot, weights = dense<[1.000000e+00, 3.3333334e-01]> : vector<2xf32>} {
  ^bb1(%0: !Sky, %1: i1 {name = "é\FF"}, %2: si32):
    %3 = demo.scope : f32 {
      %4 = demo.sample %0 offsets(%2, %2) {filter = #demo.filter<bi_linear>} : f32
      demo.branch %1, ^bb3, ^bb2(%4 : f32)
    ^bb3:
      demo.yield %4
    }
    demo.branch %1, ^bb2(%3 : f32)
  ^bb2(%5: f32):
    %6, %7 = "other.op"(%5) <{map = affine_map<(d0) -> (d0)>}> : (f32) -> (memref<?xf32>, !demo.array<2 x i8, stride = 4>)
  }
}
"#;

#[test]
fn text_comes_back_as_it_was() {
    assert_eq!(reprint(PROGRAM, PrintOptions::default()), PROGRAM);
}

#[test]
fn the_generic_form_and_locations_lose_nothing() {
    let generic = reprint(
        PROGRAM,
        PrintOptions {
            generic: true,
            locations: true,
        },
    );
    assert!(generic.contains(
        r#"<{operandSegmentSizes = array<i32: 1, 0, 1>}> : (i1, f32) -> () loc("in.mlir":7:7)"#
    ));
    assert_eq!(
        reprint(
            &generic,
            PrintOptions {
                generic: true,
                locations: true
            }
        ),
        generic
    );
    assert_eq!(reprint(&generic, PrintOptions::default()), PROGRAM);
}

#[test]
fn a_compacted_module_is_the_same() {
    let (mut ir, module) = load(PROGRAM).unwrap();
    let unused = ir.clone_op(module);
    ir.erase(unused);
    let module = ir.compact(module);
    assert_eq!(ir.op_count(), ir.walk(module).count());
    assert_eq!(text::print(&ir, module, PrintOptions::default()), PROGRAM);
}

#[test]
fn views_have_the_fields_of_the_op() {
    let (ir, module) = load(PROGRAM).unwrap();
    let sample = ir.walk(module).find_map(|op| ir.get::<Sample>(op)).unwrap();
    assert_eq!(
        (sample.bias, sample.offsets.len(), sample.filter),
        (None, 2, Filter::BiLinear)
    );
    assert_eq!(ir.users(sample.texel).count(), 2);
}

#[test]
fn faults_are_reported_where_they_are() {
    let with = |from: &str, to: &str| error(&PROGRAM.replace(from, to));
    assert!(with("(%5) <", "(%3) <").starts_with(
        "in.mlir:13:14: error: 'other.op' op uses a value that is not defined on every path"
    ));
    assert!(with("(%5) <", "(%4) <").starts_with("in.mlir:13:25: error: no value called `%4`"));
    assert!(
        with("^bb2(%3", "^bb3(%3").starts_with("in.mlir:11:21: error: no block is called `^bb3`")
    );
    assert!(
        with("offsets(%2, %2)", "bias(%2)")
            .contains("operand `bias` must be a float or a vector of floats, but is si32")
    );
    assert!(
        with("yield %4", "yield").contains("gives (), but the op around it has the results (f32)")
    );
}

#[test]
fn deep_input_is_refused_at_a_limit() {
    assert!(error(&"\"a.b\"() ({".repeat(100_000)).contains("limit"));
    assert!(error(&format!("#a = {}", "[".repeat(100_000))).contains("limit"));
    let aliases: String = (0..1000)
        .map(|n| format!("#a{} = [#a{n}, #a{n}]\n", n + 1))
        .collect();
    assert!(error(&format!("#a0 = 0\n{aliases}")).contains("limit"));
}

#[test]
fn a_module_that_is_shared_among_threads_reads_the_same() {
    let function = |number: usize| {
        let ty = if number % 50 == 49 { "!Sky" } else { "i1" };
        let body = "    \"other.op\"(%0) : (TYPE) -> ()\n"
            .replace("TYPE", ty)
            .repeat(400);
        format!("  demo.func @f{number} {{\n  ^bb1(%0: {ty}):\n{body}  }}\n")
    };
    let (alias, functions) = (
        PROGRAM.lines().next().unwrap(),
        (0..120).map(function).collect::<String>(),
    );
    let large = format!("{alias}\nmodule {{\n{functions}}}\n");
    assert!(reprint(&large, PrintOptions::default()) == large);
    let wrong = large
        .replace(
            "@f70 {\n  ^bb1(%0: i1):",
            "@f70 {\n  ^bb1(%0: i1):\n demo.branch %0",
        )
        .replace("@f90 {", "@f90 {\n ^bb0:");
    assert!(error(&wrong).contains("'demo.branch' op must be the last op of its block"));
}
