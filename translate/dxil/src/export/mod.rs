//! Shows a `dxil.module` as LLVM's pieces. The writers of bitcode and of text only encode, and
//! leave to this module all that differs between the dialect and LLVM.
//!
//! The module has been verified and [restored](shale_dxil::derived::restore).

mod metadata;

pub(crate) use metadata::{MetadataOrder, operands_of};
use rustc_hash::FxHashMap;
use shale_dxil::{AsMetadata, Function, Global, Instruction, Invocation, Opcode};
use shale_ir::{Attribute, Block, Holder, Ir, Name, Op, Type, Value, View};

/// What a value is to LLVM.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    /// A parameter, a phi or the result of an instruction.
    Local(Value),
    Constant(Attribute),
    /// A local as metadata.
    LocalMetadata(Value),
    Metadata(Attribute),
}

impl Source {
    pub(crate) fn of(ir: &Ir, value: Value) -> Self {
        match ir
            .defining_op::<AsMetadata>(value)
            .map(|wrapper| (wrapper.value, wrapper.metadata))
        {
            None => ir
                .constant(value)
                .map_or(Self::Local(value), Self::Constant),
            Some((Some(inner), _)) => ir
                .constant(inner)
                .map_or(Self::LocalMetadata(inner), Self::Metadata),
            Some((None, metadata)) => Self::Metadata(metadata.unwrap_or(Attribute::UNIT)),
        }
    }
}

/// The variables of a module, which LLVM lists first.
pub(crate) fn globals(ir: &Ir, module: Op) -> impl Iterator<Item = View<Global>> {
    ir.children(module).filter_map(|op| ir.get(op))
}

pub(crate) fn functions(ir: &Ir, module: Op) -> impl Iterator<Item = View<Function>> {
    ir.children(module).filter_map(|op| ir.get(op))
}

/// The instructions of `block`: its phis, then its ops.
pub(crate) fn instructions(ir: &Ir, block: Block) -> impl Iterator<Item = Holder> {
    let phis = if ir.previous_block(block).is_some() {
        ir.arguments(block)
    } else {
        &[]
    };
    let ops = ir.ops(block).filter(|&op| Instruction::is(ir, op));
    phis.iter()
        .map(|&phi| Holder::Argument(phi))
        .chain(ops.map(Holder::Op))
}

/// The instructions of all blocks of `function`.
pub(crate) fn all_instructions(ir: &Ir, function: &Function) -> impl Iterator<Item = Holder> {
    ir.blocks(function.body)
        .flat_map(|block| instructions(ir, block))
}

/// The value that an instruction defines.
pub(crate) fn result_of(ir: &Ir, instruction: Holder) -> Option<Value> {
    match instruction {
        Holder::Argument(phi) => Some(phi),
        Holder::Op(op) => ir.result(op),
    }
}

/// The values of `phi`, each with the block that it comes from.
pub(crate) fn incoming(ir: &Ir, phi: Value) -> impl Iterator<Item = (Value, Block)> {
    let edges = ir
        .defining_block(phi)
        .into_iter()
        .flat_map(|block| ir.incoming(block));
    edges.filter_map(move |edge| {
        Some((
            ir.edge_arguments(edge)[ir.position(phi)],
            ir.block_of(ir.source(edge))?,
        ))
    })
}

/// The values that an instruction uses.
pub(crate) fn inputs_of(ir: &Ir, instruction: Holder) -> shale_ir::SmallVec<[Value; 16]> {
    match instruction {
        Holder::Argument(phi) => incoming(ir, phi).map(|(value, _)| value).collect(),
        Holder::Op(op) => ir.operands(op).into(),
    }
}

/// Whether `name` stands for no name, as that of an unnamed struct or symbol does.
pub(crate) fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// The functions that calls and operations call.
#[derive(Default)]
pub(crate) struct Callees(FxHashMap<(Opcode, Type), Option<Name>>);

impl Callees {
    /// The name of what `op` calls, if it is a direct call or an operation.
    pub(crate) fn of(&mut self, ir: &Ir, op: Op) -> Option<Name> {
        let Some(call) = Invocation::of(ir, op) else {
            return ir.callee(op);
        };
        let overload = call.overload();
        *self
            .0
            .entry((call.opcode, overload))
            .or_insert_with(|| ir.existing_name(&call.opcode.function_name(ir, overload)))
    }
}

/// Numbers for items, in the order in which they are added.
pub(crate) struct Numbering<T> {
    numbers: FxHashMap<T, u64>,
    pub(crate) items: Vec<T>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self {
            numbers: FxHashMap::default(),
            items: Vec::new(),
        }
    }
}

impl<T: Clone + Eq + std::hash::Hash> Numbering<T> {
    pub(crate) fn get(&self, item: &T) -> Option<u64> {
        self.numbers.get(item).copied()
    }

    /// The number of `item`, which gets the next one if it has none.
    pub(crate) fn add(&mut self, item: T) -> u64 {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u64 - 1
        })
    }
}
