//! Where the sizes and positions of a dispatch come from: built-in variables, specialization
//! constants, and the push constants by which a host runs one range as several dispatches.

use shale_ir::builtin::SymbolRef;
use shale_ir::{Builder, Ir, Name, Type, Value, View};
use shale_opencl::{Builtin, CallBuiltin, Kernel, Space, Target};
use shale_spirv::grammar::{BuiltIn, Decoration, StorageClass};
use shale_spirv::ops::{ReferenceOf, SpecConstantComposite};
use shale_spirv::{Opcode, build, constants, decorations};

use super::declarations::{Declarations, Item, Variable};
use super::{Interface, KernelInterface, numbers, triple};

/// The specialization constants before this one are the size of a work-group.
pub const FIRST_FREE_ID: u32 = 3;

/// How far apart the ranges are in the push constants.
pub const RANGE_STRIDE: u32 = 16;

/// A push constant of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    GlobalOffset,
    EnqueuedLocalSize,
    GlobalSize,
    RegionOffset,
    GroupCount,
    RegionGroupOffset,
}

/// The ranges in the order of the block, each with its reflection and the functions that need it.
const RANGES: &[(Range, Opcode, &[Builtin])] = {
    use Builtin::*;
    &[
        (
            Range::GlobalOffset,
            Opcode::ClspvPushConstantGlobalOffset,
            &[GetGlobalOffset, GetGlobalId, GetGlobalLinearId],
        ),
        (
            Range::EnqueuedLocalSize,
            Opcode::ClspvPushConstantEnqueuedLocalSize,
            &[GetEnqueuedLocalSize, GetEnqueuedNumSubGroups],
        ),
        (
            Range::GlobalSize,
            Opcode::ClspvPushConstantGlobalSize,
            &[GetGlobalSize, GetGlobalLinearId],
        ),
        (
            Range::RegionOffset,
            Opcode::ClspvPushConstantRegionOffset,
            &[GetGlobalId, GetGlobalLinearId],
        ),
        (
            Range::GroupCount,
            Opcode::ClspvPushConstantNumWorkgroups,
            &[GetNumGroups],
        ),
        (
            Range::RegionGroupOffset,
            Opcode::ClspvPushConstantRegionGroupOffset,
            &[GetGroupId],
        ),
    ]
};

pub struct Ranges {
    pub pushed: Vec<Range>,
    inputs: Vec<(BuiltIn, Variable)>,
    /// By how each is reflected: its symbol and its ids.
    specialized: Vec<(Opcode, Name, Vec<u32>)>,
    next_id: u32,
}

impl Ranges {
    pub fn new(
        ir: &mut Ir,
        target: &Target,
        calls: &[View<CallBuiltin>],
        kernels: &[View<Kernel>],
        declarations: &mut Declarations,
    ) -> Self {
        let builder = &mut Builder::new(ir);
        let mut ranges = Self {
            pushed: Vec::new(),
            inputs: Vec::new(),
            specialized: Vec::new(),
            next_id: 0,
        };
        for &(range, opcode, functions) in RANGES {
            let is_pushed = match range {
                Range::GlobalOffset => {
                    target.global_offset_push_constant
                        || target.global_offset && target.non_uniform_ranges
                }
                _ => target.non_uniform_ranges,
            };
            if is_pushed && calls.iter().any(|call| functions.contains(&call.function)) {
                declarations.reflect(
                    builder,
                    opcode,
                    numbers([ranges.pushed.len() as u32 * RANGE_STRIDE, 12]),
                );
                ranges.pushed.push(range);
            }
        }
        // The last work-group of a range that is not uniform is smaller than the kernel requires.
        if target.non_uniform_ranges || kernels.iter().any(|kernel| kernel.required_size.is_empty())
        {
            let symbol = ranges.specialize(
                builder,
                declarations,
                Opcode::ClspvSpecConstantWorkgroupSize,
                "workgroup_size",
                &[1; 3],
            );
            declarations.symbols.get(symbol).into_iter().for_each(|op| {
                decorations::decorate(
                    builder,
                    op,
                    Decoration::BuiltIn,
                    &[BuiltIn::WorkgroupSize as u32],
                )
            });
        }
        let locals = kernels
            .iter()
            .flat_map(|kernel| &kernel.arguments)
            .filter(|argument| argument.space == Some(Space::Local));
        Self {
            next_id: FIRST_FREE_ID + locals.count() as u32,
            ..ranges
        }
    }

    /// Whether a host sets the size of a work-group, which it then does for every kernel.
    pub fn specializes_size(&self) -> bool {
        self.specialized
            .iter()
            .any(|(opcode, ..)| *opcode == Opcode::ClspvSpecConstantWorkgroupSize)
    }

    fn specialize(
        &mut self,
        builder: &mut Builder,
        declarations: &mut Declarations,
        opcode: Opcode,
        name: &str,
        defaults: &[u32],
    ) -> Name {
        if let Some((_, symbol, _)) = self.specialized.iter().find(|(known, ..)| *known == opcode) {
            return *symbol;
        }
        let ids: Vec<u32> = (self.next_id..).take(defaults.len()).collect();
        self.next_id += ids.len() as u32;
        let symbol = if let [default] = *defaults {
            declarations.spec_constant(builder, name, ids[0], default)
        } else {
            let part = |((axis, &id), &default)| {
                let symbol =
                    declarations.spec_constant(builder, &format!("{name}_{axis}"), id, default);
                builder.intern(SymbolRef(symbol))
            };
            let (parts, ty) = (
                "xyz".chars().zip(&ids).zip(defaults).map(part).collect(),
                triple(builder),
            );
            declarations
                .add(builder, name, |builder, symbol| {
                    SpecConstantComposite::build(builder, symbol, ty, parts).op
                })
                .1
        };
        self.specialized.push((opcode, symbol, ids));
        symbol
    }

    pub fn reflect(&self, builder: &mut Builder, declarations: &mut Declarations) {
        for (opcode, _, ids) in &self.specialized {
            declarations.reflect(builder, *opcode, ids.iter().copied().map(Item::Number));
        }
    }
}

impl Interface<'_> {
    /// The value of a built-in variable of so many `uint`s.
    pub fn input(&mut self, builder: &mut Builder, input: BuiltIn, lanes: u32) -> Value {
        let known = self
            .ranges
            .inputs
            .iter()
            .find(|(known, _)| *known == input)
            .map(|&(_, variable)| variable);
        let variable = known.unwrap_or_else(|| {
            let ty = builder.vector_or_scalar(Type::I32, lanes);
            let variable =
                self.declarations
                    .variable(builder, &format!("{input:?}"), ty, StorageClass::Input);
            decorations::decorate(builder, variable.op, Decoration::BuiltIn, &[input as u32]);
            self.ranges.inputs.push((input, variable));
            variable
        });
        variable.load(builder)
    }

    /// The specialization constant, or the three, that `opcode` reflects.
    pub fn specialized(
        &mut self,
        builder: &mut Builder,
        opcode: Opcode,
        name: &str,
        defaults: &[u32],
    ) -> Value {
        let symbol =
            self.ranges
                .specialize(builder, &mut self.declarations, opcode, name, defaults);
        let ty = builder.vector_or_scalar(Type::I32, defaults.len() as u32);
        ReferenceOf::build(builder, SymbolRef(symbol), ty).result
    }

    /// The size of a work-group of `kernel`.
    pub fn local_size(&mut self, builder: &mut Builder, kernel: &KernelInterface) -> Value {
        if kernel.required_size.len() != 3 || self.target.non_uniform_ranges {
            return self.specialized(
                builder,
                Opcode::ClspvSpecConstantWorkgroupSize,
                "workgroup_size",
                &[1; 3],
            );
        }
        let sizes: Vec<_> = kernel
            .required_size
            .iter()
            .map(|&size| builder.integer(Type::I32, size.into()))
            .collect();
        let ty = triple(builder);
        let size = constants::composite(builder, ty, &sizes);
        build::constant(builder, size)
    }
}
