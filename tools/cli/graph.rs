//! `--view-cfg`: each function's control flow, for Graphviz.

use std::fmt::Write;

use shale_ir::analysis::{FlowGraph, Node};
use shale_ir::text::{PrintOptions, Printer};
use shale_ir::{Entity, Ir, Op, Traits};

/// One graph, with a cluster for each function in `module`.
pub(super) fn control_flow(ir: &Ir, module: Op) -> String {
    let mut graph = String::from("digraph {\n  node [shape=box, fontname=monospace]\n");
    let functions = ir.walk(module).filter(|&op| ir.has(op, Traits::FUNCTION));
    for (number, function) in functions.enumerate() {
        let Some(body) = ir.body(function).and_then(|block| ir.region_of(block)) else {
            continue;
        };
        let name = ir.symbol_name(function).map_or("", |name| ir.text(name));
        let _ = writeln!(
            graph,
            "  subgraph cluster{number} {{\n    label=\"@{}\"",
            escape(name)
        );
        let flow = FlowGraph::new(ir, body);
        // One printer serves the whole function, so that names agree between its nodes.
        let mut printer = Printer::new(ir, PrintOptions::default());
        flow.nodes()
            .for_each(|node| print_node(&mut printer, &flow, node));
        for (node, text) in flow.nodes().zip(printer.into_body().split('\0')) {
            let id = |node: Node| format!("f{number}n{}", node.index());
            let _ = writeln!(graph, "    {} [label=\"{}\"]", id(node), escape(text));
            for &successor in flow.successors(node) {
                let _ = writeln!(graph, "    {} -> {}", id(node), id(successor));
            }
        }
        graph += "  }\n";
    }
    graph + "}\n"
}

/// Prints the label and the ops of `node`, then a NUL, which the printer itself never writes.
fn print_node(printer: &mut Printer, flow: &FlowGraph, node: Node) {
    let ir = printer.ir;
    match flow.follows(node) {
        Some(op) => printer.formatted(format_args!("after {}", ir.op_name(op))),
        None => printer.block(flow.block(node)),
    }
    if let parameters @ [_, ..] = flow.parameters(ir, node) {
        printer.list("(", parameters, ")", |printer, &value| printer.value(value));
    }
    printer.text(":\n");
    for op in flow.ops(ir, node) {
        match ir.regions(op) {
            [] => printer.op(op),
            _ => printer.text(ir.op_name(op)),
        }
        printer.text("\n");
    }
    printer.text("\0");
}

/// `text` inside Graphviz's quotes, with its lines to the left.
fn escape(text: &str) -> String {
    let text = text
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;");
    text.replace('\n', "\\l")
        .replace(char::is_control, "\u{fffd}")
}
