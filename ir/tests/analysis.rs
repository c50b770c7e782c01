//! The analyses, on small functions.

use shale_ir::analysis::{
    Analysis, CallGraph, Dominance, FlowGraph, Liveness, Loops, Node, PostDominance,
};
use shale_ir::builtin::SymbolRef;
use shale_ir::text::{ParseOptions, parse};
use shale_ir::*;

#[derive(Op)]
#[op(name = "demo.func", traits(Symbol, Function, IsolatedFromAbove))]
struct Func {
    sym_name: Name,
    body: Region,
}

#[derive(Op)]
#[op(name = "demo.call", traits(Call), format = "$callee")]
struct Call {
    callee: SymbolRef,
}

#[derive(Op)]
#[op(name = "demo.go", traits(Terminator))]
struct Go {
    targets: Successors,
}

static DIALECT: DialectInfo = DialectInfo {
    name: "demo",
    ops: || &[Func::INFO, Call::INFO, Go::INFO],
    ..DialectInfo::EMPTY
};

fn load(source: &str) -> (Ir, Op) {
    let mut ir = Ir::new();
    let module = parse(
        &mut ir,
        "in.mlir",
        source,
        ParseOptions {
            dialects: &[&DIALECT],
            allow_unregistered: true,
        },
    )
    .unwrap();
    verify(&ir, module).unwrap();
    (ir, module)
}

/// An outer loop from the second block to the fifth, with an inner loop of the third and fourth.
const LOOPS: &str = r#"demo.func @f {
  %early = "test.make"() : () -> i32
  demo.go ^outer
^outer:
  demo.go ^inner, ^end
^inner:
  "test.use"(%early) : (i32) -> ()
  demo.go ^again, ^latch
^again:
  demo.go ^inner
^latch:
  demo.go ^outer
^end:
  demo.go
}"#;

fn loops() -> (Ir, Op, [Node; 6]) {
    let (ir, module) = load(LOOPS);
    let function = ir.functions(module)[0];
    let nodes = FlowGraph::compute(&ir, function)
        .nodes()
        .collect::<Vec<_>>()
        .try_into()
        .unwrap();
    (ir, function, nodes)
}

#[test]
fn dominators_and_post_dominators() {
    let (ir, function, nodes @ [entry, outer, inner, _, latch, end]) = loops();
    let (forward, backward) = (
        Dominance::compute(&ir, function).tree,
        PostDominance::compute(&ir, function).tree,
    );
    assert_eq!(
        nodes.map(|node| forward.parent(node)),
        [
            None,
            Some(entry),
            Some(outer),
            Some(inner),
            Some(inner),
            Some(outer)
        ]
    );
    assert_eq!(
        nodes.map(|node| backward.parent(node)),
        [
            Some(outer),
            Some(end),
            Some(latch),
            Some(inner),
            Some(outer),
            None
        ]
    );
}

#[test]
fn loops_nest() {
    let (ir, function, nodes @ [_, outer, inner, again, ..]) = loops();
    let loops = Loops::compute(&ir, function);
    assert_eq!(
        nodes.map(|node| loops.around(node).count()),
        [0, 1, 2, 2, 1, 0]
    );
    assert_eq!(
        loops
            .around(again)
            .map(|each| loops.header(each))
            .collect::<Vec<_>>(),
        [inner, outer]
    );
}

#[test]
fn a_value_is_live_all_round_the_loops_that_use_it() {
    let (ir, function, nodes @ [entry, ..]) = loops();
    let (liveness, early) = (
        Liveness::compute(&ir, function),
        ir.walk(function).find_map(|op| ir.result(op)).unwrap(),
    );
    assert_eq!(
        nodes.map(|node| liveness.live_in(node) == [early]),
        [false, true, true, true, true, false]
    );
    assert!(liveness.is_live_out(entry, early));
}

#[test]
fn only_functions_on_a_cycle_are_recursive() {
    let calls = [
        ("top", "even"),
        ("even", "odd"),
        ("odd", "even leaf"),
        ("leaf", ""),
        ("own", "own leaf"),
    ];
    let function = |(name, callees): (&str, &str)| {
        let body: String = callees
            .split_whitespace()
            .map(|callee| format!("demo.call @{callee}\n"))
            .collect();
        format!("demo.func @{name} {{\n{body}demo.go\n}}\n")
    };
    let (ir, module) = load(&calls.map(function).concat());
    let (graph, functions) = (CallGraph::compute(&ir, module), ir.functions(module));
    assert_eq!(
        functions
            .iter()
            .map(|&op| graph.is_recursive(op))
            .collect::<Vec<_>>(),
        [false, true, true, false, true]
    );
    assert_eq!(
        graph.bottom_up(),
        [3, 1, 2, 0, 4].map(|position| functions[position])
    );
    assert_eq!(graph.times_called(functions[3]), 2);
}
