use shale_ir::*;

#[derive(Op)]
#[op(name = "demo.reserved")]
struct Reserved {
    op: Operand,
}

#[derive(Op)]
#[op(name = "demo.results")]
struct TwoVariadicResults {
    first: OpResults,
    second: OpResults,
}

#[derive(Op)]
#[op(name = "demo.successors")]
struct EarlyVariadicSuccessor {
    cases: Successors,
    default: Successor,
}

fn main() {}
