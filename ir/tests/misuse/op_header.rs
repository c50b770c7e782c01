use shale_ir::*;

static DIALECT: DialectInfo = DialectInfo::EMPTY;

#[derive(Op)]
struct Nameless {}

#[derive(Op)]
#[op(name = "bare")]
struct Unqualified {}

#[derive(Op)]
#[op(name = "demo.key", fromat = "")]
struct UnknownKey {}

#[derive(Op)]
#[op(name = "demo.misspelt", traits(Puer))]
struct UnknownTrait {}

#[derive(Op)]
#[op(name = "demo.choice")]
enum NotAStruct {}

#[derive(Op)]
#[op(name = "demo.symbol", traits(Symbol))]
struct UnnamedSymbol {}

fn main() {}
