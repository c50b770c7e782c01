//! clspv's interface: descriptor sets, push constants, specialization constants and their reflection.
//!
//! An [`Interface`] holds what the kernels of a module share, and a [`KernelInterface`] what is one
//! kernel's. Descriptor sets go in turn to literal samplers, kernels, constants and `printf`.

mod arguments;
mod block;
mod declarations;
mod placement;
mod ranges;
mod resources;

use rustc_hash::FxHashMap;
use shale_ir::{Builder, Ir, Name, Op, Type, Value, View};
use shale_opencl::{CallBuiltin, ImageType, Kernel, LiteralSampler, Scalar, Target};
use shale_spirv::Opcode;

use crate::module;
pub use declarations::Variable;
use declarations::{Declarations, Item};
pub use ranges::Range;
use ranges::Ranges;
use resources::Resources;

/// A descriptor set and a binding.
type Slot = [u32; 2];

pub struct Interface<'t> {
    pub target: &'t Target,
    declarations: Declarations,
    ranges: Ranges,
    resources: Resources,
    /// The set that kernels take their descriptors from, and whether any has.
    set: u32,
    is_set_taken: bool,
    next_local_id: u32,
}

/// A value of the push constants that is no argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pushed {
    Range(Range),
    /// A fact about the image or the sampler that is this argument, by how it is reflected.
    Fact(Opcode, u32),
}

/// An image or a sampler that a kernel takes.
struct Handle {
    ordinal: u32,
    name: Name,
    slot: Slot,
    image: Option<ImageType>,
    /// An image has a variable for each kind of texel that it is used with.
    variables: Vec<(Scalar, Variable)>,
}

#[derive(Default)]
pub struct KernelInterface {
    required_size: Vec<u32>,
    push_constants: Option<Variable>,
    /// Each with its position in the block.
    pushed: Vec<(Pushed, u32)>,
    handles: FxHashMap<Value, Handle>,
}

impl<'t> Interface<'t> {
    pub fn new(ir: &mut Ir, module: Op, target: &'t Target, kernels: &[View<Kernel>]) -> Self {
        let calls = module::all::<CallBuiltin>(ir, module);
        let has_samplers = calls
            .iter()
            .flat_map(|call| &call.arguments)
            .any(|&value| ir.defining_op::<LiteralSampler>(value).is_some());
        let mut declarations = Declarations::new(ir, module);
        let resources = Resources::new(ir, module, target, &mut declarations);
        let ranges = Ranges::new(ir, target, &calls, kernels, &mut declarations);
        Self {
            target,
            declarations,
            ranges,
            resources,
            set: has_samplers.into(),
            is_set_taken: false,
            next_local_id: ranges::FIRST_FREE_ID,
        }
    }

    /// Declares what is left once every kernel has been lowered.
    pub fn finish(mut self, ir: &mut Ir, module: Op) {
        let builder = &mut Builder {
            location: ir.location(module),
            ..Builder::new(ir)
        };
        self.resources.bind(
            builder,
            self.target,
            &mut self.declarations,
            self.set + u32::from(self.is_set_taken),
        );
        self.ranges.reflect(builder, &mut self.declarations);
    }
}

impl KernelInterface {
    /// A value of the push constants, if the kernel has it.
    pub fn pushed(&self, builder: &mut Builder, wanted: Pushed) -> Option<Value> {
        let &(_, member) = self.pushed.iter().find(|(pushed, _)| *pushed == wanted)?;
        let (block, member) = (
            self.push_constants?.address(builder),
            shale_spirv::build::index(builder, member),
        );
        let pointer = shale_spirv::build::access_chain(builder, block, &[member]);
        Some(shale_spirv::build::load(builder, pointer))
    }

    /// Which argument the image or sampler `handle` is, if it is one.
    pub fn ordinal(&self, handle: Value) -> Option<u32> {
        self.handles.get(&handle).map(|handle| handle.ordinal)
    }
}

fn numbers<const N: usize>(numbers: [u32; N]) -> [Item; N] {
    numbers.map(Item::Number)
}

/// The type of a range: three `uint`s.
fn triple(ir: &mut Ir) -> Type {
    ir.vector_or_scalar(Type::I32, 3)
}
