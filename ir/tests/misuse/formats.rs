use shale_ir::*;

#[derive(Op)]
#[op(name = "demo.unknown", format = "$valeu")]
struct UnknownField {
    value: Operand,
}

#[derive(Op)]
#[op(name = "demo.partial", format = "$left")]
struct MissingOperand {
    left: Operand,
    right: Operand,
}

#[derive(Op)]
#[op(name = "demo.open", format = "`<")]
struct OpenLiteral {}

#[derive(Type, Clone, PartialEq, Eq, Hash)]
#[ty(name = "demo.matrix", format = "`<` $rows `>`")]
struct MissingParameter {
    rows: u8,
    columns: u8,
}

fn main() {}
