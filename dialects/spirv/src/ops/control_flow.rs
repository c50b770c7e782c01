//! Calls, branches, and the regions that make control flow structured.
//!
//! A branch may leave its region for the merge or continue block of the innermost loop, or for the
//! merge block of the innermost switch.

use shale_ir::builtin::{IntegerType, SymbolRef};
use shale_ir::{Block, Builder, Ir, Op, OpResult, OpResults, Operand, Operands, Region, Successor};
use shale_ir::{Successors, Type, Value, View};

use crate::syntax::control_flow as syntax;
use crate::{Literals, Opcode, verify};

/// Calls a function.
#[derive(Op)]
#[op(name = "spirv.FunctionCall", code = Opcode::FunctionCall.code(), traits(Call))]
#[op(format = "$callee `(` $arguments `)` attr-dict `:` functional-type")]
pub struct FunctionCall {
    /// A `spirv.func`.
    pub callee: SymbolRef,
    /// One for each parameter.
    pub arguments: Operands,
    /// What it returns, unless that is void.
    pub result: Option<OpResult>,
}

/// Leaves a function that returns void.
#[derive(Op)]
#[op(name = "spirv.Return", code = Opcode::Return.code(), traits(Terminator, Return))]
pub struct Return {}

/// Leaves a function with a value.
#[derive(Op)]
#[op(name = "spirv.ReturnValue", code = Opcode::ReturnValue.code(), traits(Terminator, Return))]
#[op(format = "$value attr-dict `:` type($value)")]
pub struct ReturnValue {
    /// What it returns.
    pub value: Operand,
}

/// Goes to a block.
#[derive(Op)]
#[op(name = "spirv.Branch", code = Opcode::Branch.code(), traits(Terminator, Jump))]
#[op(format = "$target attr-dict", verify = |ir, branch| verify::exits(ir, branch.op))]
pub struct Branch {
    /// Where.
    pub target: Successor,
}

/// Goes to one of two blocks.
#[derive(Op)]
#[op(name = "spirv.BranchConditional", code = Opcode::BranchConditional.code(), traits(Terminator))]
#[op(print = syntax::print_conditional, parse = syntax::parse_conditional, verify = verify::conditional)]
pub struct BranchConditional {
    /// An `i1`.
    pub condition: Operand,
    /// How likely each way is.
    pub weights: Option<Literals>,
    /// Where to go if it holds.
    pub true_target: Successor,
    /// Where to go if it does not.
    pub false_target: Successor,
}

/// Goes to the block of the case that equals the selector.
#[derive(Op)]
#[op(name = "spirv.Switch", code = Opcode::Switch.code(), traits(Terminator))]
#[op(print = syntax::print_switch, parse = syntax::parse_switch, verify = verify::switch)]
pub struct Switch {
    /// What is compared.
    pub selector: Operand<IntegerType>,
    /// The bits of each case, with those past the selector's width zero.
    pub literals: Vec<u64>,
    /// Where to go if none is equal.
    pub default: Successor,
    /// Where each case goes. One that falls through is listed just before the one that it falls to.
    pub targets: Successors,
}

/// An `if` or a `switch`. Its first block ends in a `spirv.BranchConditional` or a `spirv.Switch`,
/// and its last holds only a `spirv.mlir.merge`.
#[derive(Op)]
#[op(name = "spirv.mlir.selection", traits(Inline), verify = verify::selection)]
#[op(print = syntax::print_construct, parse = syntax::parse_construct)]
pub struct Selection {
    /// A `SelectionControl` mask.
    pub control: Option<Literals>,
    /// The operands of its `spirv.mlir.merge`.
    pub results: OpResults,
    /// Its blocks.
    pub body: Region,
}

/// Ends `region` with a merge block whose arguments, of `types`, become the results.
fn add_merge_block(builder: &mut Builder, region: Region, types: &[Type]) -> Block {
    let block = builder.add_block(region);
    let arguments: Vec<_> = types
        .iter()
        .map(|&ty| builder.add_argument(block, ty))
        .collect();
    Merge::build(
        &mut builder.at(shale_ir::InsertionPoint::End(block)),
        &arguments,
    );
    block
}

impl Selection {
    /// Makes a selection with an empty first block and a finished merge block, whose arguments
    /// become its `results`. Returns it and the two. Other blocks go between them.
    pub fn create(
        builder: &mut Builder,
        control: &[u32],
        results: &[Type],
    ) -> (View<Self>, [Block; 2]) {
        let selection = Self::build(builder, Literals::optional(control), results);
        let blocks = [
            builder.add_block(selection.body),
            add_merge_block(builder, selection.body, results),
        ];
        (selection, blocks)
    }

    /// The branch that ends its first block.
    pub fn branch(&self, ir: &Ir) -> Option<Op> {
        ir.terminator(ir.first_block(self.body)?)
    }
}

/// A loop. Its blocks are the entry, which branches to the header; the header; any others; the
/// continue block; and last the merge block, which holds only a `spirv.mlir.merge`. The one branch
/// back to the header is in the continue block or in a block that only it leads to.
#[derive(Op)]
#[op(name = "spirv.mlir.loop", traits(Inline), verify = verify::structured_loop)]
#[op(print = syntax::print_construct, parse = syntax::parse_construct)]
pub struct Loop {
    /// A `LoopControl` mask and its parameters.
    pub control: Option<Literals>,
    /// The operands of its `spirv.mlir.merge`.
    pub results: OpResults,
    /// Its blocks.
    pub body: Region,
}

/// The blocks that every [`Loop`] has.
#[derive(Clone, Copy, Debug)]
pub struct LoopBlocks {
    /// Runs once, and branches to the header.
    pub entry: Block,
    /// Starts each iteration.
    pub header: Block,
    /// Where `continue` goes.
    pub continuing: Block,
    /// Where `break` goes.
    pub merge: Block,
}

impl Loop {
    /// Makes a loop whose header's arguments start as `initial`, and whose merge block's arguments
    /// become its `results`. The header and the continue block are left empty.
    pub fn create(
        builder: &mut Builder,
        control: &[u32],
        initial: &[Value],
        results: &[Type],
    ) -> (View<Self>, LoopBlocks) {
        let view = Self::build(builder, Literals::optional(control), results);
        let [entry, header, continuing] = [(); 3].map(|()| builder.add_block(view.body));
        for &ty in builder.types_of(initial).iter() {
            _ = builder.add_argument(header, ty);
        }
        Branch::build(
            &mut builder.at(shale_ir::InsertionPoint::End(entry)),
            (header, initial),
        );
        let merge = add_merge_block(builder, view.body, results);
        (
            view,
            LoopBlocks {
                entry,
                header,
                continuing,
                merge,
            },
        )
    }

    /// Its four fixed blocks, if it has that many.
    pub fn blocks(&self, ir: &Ir) -> Option<LoopBlocks> {
        let (entry, merge) = (ir.first_block(self.body)?, ir.last_block(self.body)?);
        let (header, continuing) = (ir.next_block(entry)?, ir.previous_block(merge)?);
        (header != merge && header != continuing).then_some(LoopBlocks {
            entry,
            header,
            continuing,
            merge,
        })
    }
}

/// Leaves a selection or a loop, whose results are its operands.
#[derive(Op)]
#[op(name = "spirv.mlir.merge", traits(Terminator, Yield))]
#[op(format = "attr-dict ($values^ `:` type($values))?")]
pub struct Merge {
    /// The results.
    pub values: Operands,
}
