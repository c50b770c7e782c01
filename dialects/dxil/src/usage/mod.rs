//! What each function uses and so needs. The shader flags, the container's parts and many rules of
//! the validator follow from this one pass over the code.

mod flags;
mod handles;
mod operations;

pub use flags::Flags;
pub use handles::{base_variable, handle_source};
use operations::when;
pub use operations::{OFFSETS, barrier_mode, barrier_semantics, memory_type};
use rustc_hash::{FxHashMap, FxHashSet};
use shale_ir::{Ir, Name, Op};

use crate::model::{Entry, Program};
use crate::*;

/// What code needs of the device, the shader model and the stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    /// The [`Flags`] of the features.
    pub flags: u64,
    /// The first minor shader model that has them.
    pub model: u32,
    /// The stages that have them.
    pub stages: Stages,
}

impl Needs {
    /// What no code needs.
    pub(crate) const NOTHING: Self = Self {
        flags: 0,
        model: 0,
        stages: Stages::ALL,
    };

    fn add(&mut self, other: Self) {
        self.flags |= other.flags;
        self.model = self.model.max(other.model);
        self.stages.0 &= other.stages.0;
    }
}

/// What one function that has a body uses.
#[derive(Clone, Debug)]
pub struct FunctionUsage {
    /// Its op.
    pub op: Op,
    /// Its name.
    pub name: Name,
    /// Its place among the program's entries, if it is one.
    pub entry: Option<usize>,
    /// What its own code needs.
    pub own: Needs,
    /// What it and all that it calls need.
    pub total: Needs,
    /// The functions that it calls, each once.
    pub callees: Vec<Name>,
    /// The symbols whose addresses it uses, each once.
    pub addresses: Vec<Name>,
}

/// What a program uses.
pub struct Usage {
    /// Its functions that have a body, in order.
    pub functions: Vec<FunctionUsage>,
    positions: FxHashMap<Name, usize>,
}

/// The functions that `function` calls and the symbols whose addresses it uses.
pub(crate) fn references(ir: &Ir, function: Op) -> [Vec<Name>; 2] {
    let [mut callees, mut addresses] = [Vec::new(), Vec::new()];
    for op in ir.walk(function) {
        if let Some(callee) = ir.callee(op) {
            callees.push(callee);
        } else if let Some(constant) = ir.get::<ConstantOp>(op)
            && ir
                .users(constant.result)
                .any(|user| !ir.is::<AsMetadata>(user))
        {
            constants::visit_symbols(ir, constant.value, &mut |name| addresses.push(name));
        }
    }
    [callees, addresses].map(|mut names| {
        let mut seen = FxHashSet::default();
        names.retain(|&name| seen.insert(name));
        names
    })
}

/// The flags for the system values in the signatures of `entry`.
fn signature_flags(entry: &Entry) -> u64 {
    use SemanticKind::*;
    let (inputs, outputs) = (entry.inputs(), entry.outputs());
    let indices = [RenderTargetArrayIndex, ViewPortArrayIndex];
    let is_pixel = entry.kind == ShaderKind::Pixel;
    let passes_index = match entry.kind {
        ShaderKind::Vertex | ShaderKind::Hull | ShaderKind::Domain => {
            inputs.has(&indices) || outputs.has(&indices)
        }
        ShaderKind::Geometry => inputs.has(&indices),
        _ => false,
    };
    when(passes_index, Flags::VIEWPORT_INDEX)
        | when(is_pixel && outputs.has(&[StencilRef]), Flags::STENCIL_REF)
        | when(inputs.has(&[Barycentrics]), Flags::BARYCENTRICS)
        | when(
            inputs.has(&[ShadingRate]) || outputs.has(&[ShadingRate]),
            Flags::SHADING_RATE,
        )
}

impl Program<'_> {
    /// The bytes of the variable `name`, if it is group-shared.
    pub fn group_shared_size(&self, name: Name) -> Option<u64> {
        let pointer = *self
            .ir
            .get::<Global>(self.symbols.get(name)?)?
            .ty
            .get::<PointerType>(self.ir)?;
        (pointer.address_space() == address_space::GROUP_SHARED)
            .then(|| self.size_of(pointer.pointee))
    }

    fn function_usage(&self, op: Op, name: Name, entry: Option<usize>) -> FunctionUsage {
        let ir = self.ir;
        let mut own = Needs::NOTHING;
        for block in ir.blocks(ir.regions(op)[0]) {
            let phis = if ir.body(op) == Some(block) {
                &[]
            } else {
                ir.arguments(block)
            };
            own.flags |= phis
                .iter()
                .fold(0, |flags, &phi| flags | self.type_flags(ir.type_of(phi)));
            ir.ops(block)
                .filter(|&op| Instruction::is(ir, op))
                .for_each(|op| own.add(self.needs_of(op)));
        }
        let [callees, addresses] = references(ir, op);
        let is_shared = |&name: &Name| self.group_shared_size(name).is_some();
        own.flags |= when(addresses.iter().any(is_shared), Flags::GROUP);
        // Older validators know neither of these from the code.
        own.flags &= !when(
            !self.validator_is_at_least(8),
            Flags::GROUP | Flags::BARYCENTRICS,
        );
        own.flags |= entry.map_or(0, |entry| signature_flags(&self.entries[entry]));
        own.flags &= !when(!self.validator_is_at_least(6), Flags::BARYCENTRICS);
        own.flags |= self.flags & Flags::NATIVE_LOW_PRECISION;
        FunctionUsage {
            op,
            name,
            entry,
            own,
            total: own,
            callees,
            addresses,
        }
    }

    /// The flags that follow from the table of resources.
    fn table_flags(&self) -> u64 {
        /// How many UAVs every device has.
        const FEW_UAVS: u64 = 8;
        let uavs = self.resources_of(ResourceClass::Uav);
        let registers = uavs.iter().map(|uav| {
            if self.validator_is_at_least(6) {
                uav.count.into()
            } else {
                1
            }
        });
        let is_early_stage = match self.model.kind {
            ShaderKind::Vertex | ShaderKind::Hull | ShaderKind::Domain | ShaderKind::Geometry => {
                true
            }
            ShaderKind::Pixel | ShaderKind::Compute => false,
            _ => !self.validator_is_at_least(8),
        };
        when(registers.sum::<u64>() > FEW_UAVS, Flags::MANY_UAVS)
            | when(
                !uavs.is_empty() && is_early_stage,
                Flags::UAVS_AT_EVERY_STAGE,
            )
            | when(
                !uavs.is_empty() && !self.validator_is_at_least(8),
                Flags::NO_ALIAS,
            )
            | when(
                self.resources
                    .iter()
                    .any(|one| one.properties.kind.is_raw_or_structured()),
                Flags::RAW_BUFFERS,
            )
    }
}

impl Usage {
    /// Goes over the code of `program`.
    pub fn new(program: &Program) -> Self {
        let ir = program.ir;
        let entries = program.entries.iter().enumerate();
        let entries: FxHashMap<_, _> = entries
            .filter_map(|(index, entry)| Some((entry.function?, index)))
            .collect();
        let definitions = ir
            .functions(program.module)
            .into_iter()
            .filter_map(|op| Some((op, ir.symbol_name(op)?)));
        let functions: Vec<_> = definitions
            .map(|(op, name)| program.function_usage(op, name, entries.get(&name).copied()))
            .collect();
        let positions = functions
            .iter()
            .enumerate()
            .map(|(position, function)| (function.name, position))
            .collect();
        let mut usage = Self {
            functions,
            positions,
        };
        if program.validator_is_at_least(8) {
            usage.pass_needs_to_callers();
        }
        for function in &mut usage.functions {
            function.finish(program);
        }
        usage
    }

    /// The function called `name`, if it has a body.
    pub fn function(&self, name: Name) -> Option<&FunctionUsage> {
        self.positions
            .get(&name)
            .map(|&position| &self.functions[position])
    }

    fn pass_needs_to_callers(&mut self) {
        let mut callers = vec![Vec::new(); self.functions.len()];
        for (caller, function) in self.functions.iter().enumerate() {
            let callees = function
                .callees
                .iter()
                .filter_map(|name| self.positions.get(name));
            callees.for_each(|&callee| callers[callee].push(caller));
        }
        // Needs only grow, and in few steps, so this ends soon even if calls go in circles.
        let mut pending: Vec<_> = (0..self.functions.len()).collect();
        while let Some(callee) = pending.pop() {
            let needs = self.functions[callee].total;
            for &caller in &callers[callee] {
                let total = &mut self.functions[caller].total;
                let before = *total;
                total.add(needs);
                pending.extend((*total != before).then_some(caller));
            }
        }
    }

    /// The functions of `entry` and all that they call, each once.
    pub fn reached_from(&self, entry: &Entry) -> Vec<&FunctionUsage> {
        let (mut reached, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<_> = entry.functions().collect();
        while let Some(name) = pending.pop() {
            if let Some(function) = self.function(name).filter(|_| seen.insert(name)) {
                pending.extend(&function.callees);
                reached.push(function);
            }
        }
        reached
    }

    /// The bytes of group-shared memory that `entry` uses.
    pub fn group_shared_size(&self, program: &Program, entry: &Entry) -> u64 {
        let reached = self.reached_from(entry);
        let variables: FxHashSet<_> = reached
            .iter()
            .flat_map(|function| &function.addresses)
            .collect();
        let sizes = variables
            .into_iter()
            .filter_map(|&name| program.group_shared_size(name));
        sizes.fold(0, u64::saturating_add)
    }

    /// The shader flags that `program` ought to declare.
    pub fn flags(&self, program: &Program) -> u64 {
        let used = self
            .functions
            .iter()
            .fold(program.table_flags(), |flags, function| {
                flags | function.total.flags
            });
        // From DXIL 1.7 on, the source may promise that its UAVs do not alias, which holds only while
        // there are any. DXC takes a module that declares no flag at all to have made the promise.
        let may_alias = program.dxil_version < (1, 7)
            || (program.flags != 0 && program.flags & Flags::NO_ALIAS == 0);
        let excluded = Flags::DERIVATIVES | Flags::GROUP | when(may_alias, Flags::NO_ALIAS);
        used & Flags::DERIVED & !excluded | program.flags & !Flags::DERIVED
    }
}

impl FunctionUsage {
    /// Adds what follows from the flags, and from being an entry point.
    fn finish(&mut self, program: &Program) {
        let entry = self.entry.map(|entry| &program.entries[entry]);
        let kind = entry.map_or(ShaderKind::Library, |entry| entry.kind);
        let total = &mut self.total;
        let has_derivatives = total.flags & Flags::DERIVATIVES != 0;
        let is_meshlike = matches!(kind, ShaderKind::Mesh | ShaderKind::Amplification);
        total.flags |= when(has_derivatives && is_meshlike, Flags::MESH_DERIVATIVES);
        if !program.validator_is_at_least(8) {
            total.flags &= !Flags::DERIVATIVES;
            let old = Flags::LOW_PRECISION
                | Flags::NATIVE_LOW_PRECISION
                | Flags::VIEW_ID
                | Flags::BARYCENTRICS;
            total.model = total.model.max(Flags::model(total.flags & old));
            return;
        }
        let of_stage = match kind {
            ShaderKind::Node => 8,
            ShaderKind::Compute if has_derivatives => 6,
            _ if is_meshlike => 5,
            _ if kind.is_ray() => 3,
            _ => 0,
        };
        let of_wave_size = entry.map_or(0, |entry| match entry.wave_size() {
            [0, ..] => 0,
            [_, 0, _] => 6,
            _ => 8,
        });
        total.model = total
            .model
            .max(Flags::model(total.flags))
            .max(of_stage)
            .max(of_wave_size);
        self.own.model = self.own.model.max(Flags::model(self.own.flags));
    }
}
