//! The ops that passes take apart by name. All other instructions are reached through
//! [`opcode`](crate::opcode) and [`build`](crate::build).

mod control_flow;
mod module;
mod values;

pub use control_flow::*;
pub use module::*;
pub use values::*;

use shale_ir::{OpDefinition, OpInfo};

pub(crate) static ALL: &[&OpInfo] = &[
    Module::INFO,
    Func::INFO,
    GlobalVariable::INFO,
    SpecConstant::INFO,
    SpecConstantComposite::INFO,
    Declare::INFO,
    EntryPoint::INFO,
    ExecutionMode::INFO,
    Constant::INFO,
    Undef::INFO,
    AddressOf::INFO,
    ReferenceOf::INFO,
    SpecConstantOperation::INFO,
    Variable::INFO,
    Load::INFO,
    Store::INFO,
    CopyMemory::INFO,
    AccessChain::INFO,
    CompositeConstruct::INFO,
    CompositeExtract::INFO,
    CompositeInsert::INFO,
    VectorShuffle::INFO,
    Select::INFO,
    CooperativeMatrixLength::INFO,
    FunctionCall::INFO,
    Return::INFO,
    ReturnValue::INFO,
    Branch::INFO,
    BranchConditional::INFO,
    Switch::INFO,
    Selection::INFO,
    Loop::INFO,
    Merge::INFO,
];
