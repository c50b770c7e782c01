//! Makes a kernel an entry point: binds each argument, reflects it, and reads it in the function.

use shale_ir::builtin::{FunctionType, SymbolRef};
use shale_ir::{Builder, InsertionPoint, Ir, Op, Result, Type, Value, Values, View};
use shale_opencl::{
    self as opencl, Argument, Builtin, CallBuiltin, Global, ImageAccess, ImageShape, Kernel,
    Placement, Space,
};
use shale_spirv::grammar::{self, ExecutionModel, StorageClass};
use shale_spirv::ops::{EntryPoint, ExecutionMode, Func};
use shale_spirv::{Arguments, Opcode, build};

use super::block::{Block, member};
use super::declarations::{Item, Variable, bind};
use super::ranges::RANGE_STRIDE;
use super::{Handle, Interface, KernelInterface, Pushed, Slot, numbers, placement, triple};
use crate::builtins::fact_needed;
use crate::term::Emitter;
use crate::{memory, module};

/// The flag of a kernel that may call `printf`.
const MAY_PRINT: u32 = 1;

/// One kernel, while its arguments are being bound.
struct Binder<'b, 't, 'ir> {
    interface: &'b mut Interface<'t>,
    builder: Builder<'ir>,
    source: &'b View<Kernel>,
    parameters: Values,
    /// Its reflection.
    declaration: Item,
    next_binding: u32,
    kernel: KernelInterface,
}

impl Interface<'_> {
    /// Makes `source` an entry point, and returns its function, which now has no parameters.
    pub fn bind(&mut self, ir: &mut Ir, source: &View<Kernel>) -> Result<(Op, KernelInterface)> {
        let function = self
            .declarations
            .symbols
            .get(source.function.0)
            .filter(|&op| ir.is::<Func>(op));
        let found = function.and_then(|function| Some((function, ir.body(function)?)));
        let pointer = ir.intern(opencl::PointerType);
        let passed = |argument: &Argument| match argument.space.is_some()
            || argument.ty.is::<opencl::StructType>(ir)
        {
            true => pointer,
            false => argument.ty,
        };
        let found = found.filter(|&(_, entry)| {
            ir.types_of(ir.arguments(entry))
                .into_iter()
                .eq(source.arguments.iter().map(passed))
        });
        let (function, entry) = found.ok_or_else(|| {
            ir.op_error(
                source.op,
                "needs a 'spirv.func' with a parameter of the type of each argument",
            )
        })?;
        source
            .arguments
            .iter()
            .try_for_each(|argument| placement::check(ir, self.target, argument))?;
        if self.target.distinct_sets && std::mem::take(&mut self.is_set_taken) {
            self.set += 1;
        }
        let (calls, parameters) = (
            module::all::<CallBuiltin>(ir, function),
            Values::from_slice(ir.arguments(entry)),
        );
        let mut builder = Builder {
            point: InsertionPoint::start(ir, entry),
            location: ir.location(source.op),
            ir,
        };
        let declaration = self.entry_point(&mut builder, source, &calls);
        let kernel = KernelInterface {
            required_size: source.required_size.clone(),
            ..KernelInterface::default()
        };
        let mut binder = Binder {
            interface: self,
            builder,
            source,
            parameters,
            declaration,
            next_binding: 0,
            kernel,
        };
        binder.arguments(&calls)?;
        let kernel = binder.kernel;
        ir.retain_arguments(entry, &vec![false; source.arguments.len()]);
        let ty = ir.intern(FunctionType {
            inputs: Default::default(),
            results: Default::default(),
        });
        Func::set_function_type(ir, function, ty);
        Ok((function, kernel))
    }

    fn entry_point(
        &mut self,
        builder: &mut Builder,
        source: &View<Kernel>,
        calls: &[View<CallBuiltin>],
    ) -> Item {
        let back = &mut builder.at(self.declarations.back);
        EntryPoint::build(
            back,
            ExecutionModel::GLCompute,
            source.function,
            source.name,
            Vec::new(),
            false,
        );
        if !self.ranges.specializes_size() {
            ExecutionMode::build(
                back,
                source.function,
                grammar::ExecutionMode::LocalSize,
                Arguments::words(&source.required_size),
            );
        }
        for &width in &self.target.nearest_widths {
            ExecutionMode::build(
                back,
                source.function,
                grammar::ExecutionMode::RoundingModeRTE,
                Arguments::words(&[width]),
            );
        }
        let prints =
            self.target.printf && calls.iter().any(|call| call.function == Builtin::Printf);
        let [count, flags] = numbers([
            source.arguments.len() as u32,
            if prints { MAY_PRINT } else { 0 },
        ]);
        let items = [
            Item::Symbol(source.function.0),
            Item::Text(source.name),
            count,
            flags,
            Item::Text(source.attributes),
        ];
        let declaration = self
            .declarations
            .reflect(builder, Opcode::ClspvKernel, items);
        if let [x, y, z] = source.required_size[..] {
            self.declarations.reflect(
                builder,
                Opcode::ClspvPropertyRequiredWorkgroupSize,
                [declaration].into_iter().chain(numbers([x, y, z])),
            );
        }
        declaration
    }
}

impl Binder<'_, '_, '_> {
    /// clspv reflects a cluster last, and without one the `local` arguments.
    fn arguments(&mut self, calls: &[View<CallBuiltin>]) -> Result<()> {
        let (target, arguments) = (self.interface.target, &self.source.arguments);
        let (values, others): (Vec<usize>, Vec<usize>) = (0..arguments.len())
            .partition(|&index| placement::is_by_value(&self.builder, &arguments[index]));
        let taken = self.interface.ranges.pushed.len() as u32 * RANGE_STRIDE;
        let placement = placement::choose(
            &self.builder,
            target,
            &values
                .iter()
                .map(|&index| &arguments[index])
                .collect::<Vec<_>>(),
            taken,
        )?;
        let is_clustered = target.cluster || placement == Placement::PushConstant;
        let facts = self.facts(calls);
        let mut order = if is_clustered {
            others
        } else {
            (0..arguments.len()).collect()
        };
        order.sort_by_key(|&index| !is_clustered && arguments[index].space == Some(Space::Local));
        for index in order {
            match arguments[index].space {
                Some(space) => self.pointer(index, space),
                None if values.contains(&index) => self.values_in_buffer(&[index], placement),
                None => self.handle(index),
            }
        }
        if is_clustered && placement != Placement::PushConstant && !values.is_empty() {
            self.values_in_buffer(&values, placement);
        }
        self.push_constants(
            if placement == Placement::PushConstant {
                &values
            } else {
                &[]
            },
            &facts,
        );
        Ok(())
    }

    /// What `calls` need to know of images and samplers, and only a host can tell them.
    fn facts(&self, calls: &[View<CallBuiltin>]) -> Vec<(Opcode, u32)> {
        let mut facts = Vec::new();
        for (opcode, handle) in calls
            .iter()
            .filter_map(|call| fact_needed(&self.builder, call))
        {
            let ordinal = self
                .parameters
                .iter()
                .position(|&parameter| parameter == handle);
            facts.extend(
                ordinal
                    .map(|ordinal| (opcode, ordinal as u32))
                    .filter(|fact| !facts.contains(fact)),
            );
        }
        facts
    }

    fn slot(&mut self) -> Slot {
        self.interface.is_set_taken = true;
        self.next_binding += 1;
        [self.interface.set, self.next_binding - 1]
    }

    fn replace(&mut self, index: usize, value: Value) {
        self.builder.replace_all_uses(self.parameters[index], value);
    }

    fn reflect(&mut self, index: usize, opcode: Opcode, details: &[u32]) {
        let (argument, declarations) = (
            &self.source.arguments[index],
            &mut self.interface.declarations,
        );
        let mut info = vec![Item::Text(argument.name)];
        if self.interface.target.argument_info {
            info.push(Item::Text(argument.type_name));
            info.extend(numbers(qualifiers(&self.builder, argument)));
        }
        let info = declarations.reflect(&mut self.builder, Opcode::ClspvArgumentInfo, info);
        let details = [index as u32]
            .into_iter()
            .chain(details.iter().copied())
            .map(Item::Number);
        declarations.reflect(
            &mut self.builder,
            opcode,
            [self.declaration].into_iter().chain(details).chain([info]),
        );
    }

    fn pointer(&mut self, index: usize, space: Space) {
        let argument = self.source.arguments[index];
        let (name, id) = (
            self.builder.text(argument.name).to_owned(),
            self.interface.next_local_id,
        );
        let is_uniform =
            space == Space::Constant && self.interface.target.uniform_constant_arguments;
        let declarations = &mut self.interface.declarations;
        let count = (space == Space::Local).then(|| {
            SymbolRef(declarations.spec_constant(
                &mut self.builder,
                &format!("{name}_count"),
                id,
                1,
            ))
        });
        let (op, symbol) = declarations.add(&mut self.builder, &name, |builder, symbol| {
            Global::build(builder, symbol, space, argument.ty, None, count, is_uniform).op
        });
        if count.is_some() {
            self.interface.next_local_id += 1;
            self.reflect(
                index,
                Opcode::ClspvArgumentWorkgroup,
                &[id, opencl::size_of(&self.builder, argument.ty).max(1)],
            );
        } else {
            let slot = self.slot();
            bind(&mut self.builder, op, slot);
            self.reflect(
                index,
                if is_uniform {
                    Opcode::ClspvArgumentUniform
                } else {
                    Opcode::ClspvArgumentStorageBuffer
                },
                &slot,
            );
        }
        let address = opencl::AddressOf::build(&mut self.builder, SymbolRef(symbol)).result;
        self.replace(index, address);
    }

    /// An image gets its variable when a function tells the type of its texels.
    fn handle(&mut self, index: usize) {
        let (argument, slot) = (self.source.arguments[index], self.slot());
        let image = argument.ty.get::<opencl::ImageType>(&self.builder).copied();
        let opcode = match image.map(|image| {
            (
                image.shape == ImageShape::Buffer,
                image.access == ImageAccess::ReadOnly,
            )
        }) {
            None => Opcode::ClspvArgumentSampler,
            Some((true, true)) => Opcode::ClspvArgumentUniformTexelBuffer,
            Some((true, false)) => Opcode::ClspvArgumentStorageTexelBuffer,
            Some((false, true)) => Opcode::ClspvArgumentSampledImage,
            Some((false, false)) => Opcode::ClspvArgumentStorageImage,
        };
        self.reflect(index, opcode, &slot);
        let stand_in = opencl::Undefined::build(&mut self.builder, argument.ty).result;
        self.kernel.handles.insert(
            stand_in,
            Handle {
                ordinal: index as u32,
                name: argument.name,
                slot,
                image,
                variables: Vec::new(),
            },
        );
        self.replace(index, stand_in);
    }

    /// Lays out and reflects the arguments `indices`, from `start` on. Returns their block and its size.
    fn cluster(
        &mut self,
        indices: &[usize],
        placement: Placement,
        slot: &[u32],
        start: u32,
    ) -> (Block, u32) {
        let (target, source) = (self.interface.target, self.source);
        let arguments: Vec<_> = indices
            .iter()
            .map(|&index| &source.arguments[index])
            .collect();
        let (offsets, size) = placement::offsets(&self.builder, target, &arguments, placement);
        let opcode = match placement {
            Placement::StorageBuffer => Opcode::ClspvArgumentPodStorageBuffer,
            Placement::UniformBuffer => Opcode::ClspvArgumentPodUniform,
            Placement::PushConstant => Opcode::ClspvArgumentPodPushConstant,
        };
        for (&index, offset) in indices.iter().zip(&offsets) {
            self.reflect(
                index,
                opcode,
                &[
                    slot,
                    &[
                        start + offset,
                        opencl::size_of(&self.builder, source.arguments[index].ty),
                    ],
                ]
                .concat(),
            );
        }
        (
            Block::new(
                &mut self.builder,
                target,
                placement,
                &arguments.into_iter().zip(offsets).collect::<Vec<_>>(),
                size,
            ),
            size,
        )
    }

    /// Reads the arguments `indices` from `block`, which is `member` of `variable`.
    fn unpack(&mut self, indices: &[usize], block: &Block, variable: Variable, member: u32) {
        let builder = &mut self.builder;
        let (address, member) = (variable.address(builder), build::index(builder, member));
        let pointer = build::access_chain(builder, address, &[member]);
        let whole = build::load(builder, pointer);
        let values = Emitter::run(builder, self.interface.target, |emitter| {
            block.unpack(emitter, whole)
        });
        indices
            .iter()
            .zip(values)
            .for_each(|(&index, value)| self.replace(index, value));
    }

    fn values_in_buffer(&mut self, indices: &[usize], placement: Placement) {
        let slot = self.slot();
        let (block, _) = self.cluster(indices, placement, &slot, 0);
        let class = if placement == Placement::UniformBuffer {
            StorageClass::Uniform
        } else {
            StorageClass::StorageBuffer
        };
        let ty = memory::block(&mut self.builder, vec![member(block.ty, 0)]);
        let variable =
            self.interface
                .declarations
                .variable(&mut self.builder, "arguments", ty, class);
        bind(&mut self.builder, variable.op, slot);
        self.unpack(indices, &block, variable, 0);
    }

    /// The module's ranges, then the arguments `indices`, then `facts`.
    fn push_constants(&mut self, indices: &[usize], facts: &[(Opcode, u32)]) {
        let (mut members, range) = (Vec::new(), triple(&mut self.builder));
        for (position, &pushed) in (0..).zip(&self.interface.ranges.pushed) {
            self.kernel.pushed.push((Pushed::Range(pushed), position));
            members.push(member(range, position * RANGE_STRIDE));
        }
        let (position, mut end) = (members.len() as u32, members.len() as u32 * RANGE_STRIDE);
        let alignment = indices
            .iter()
            .map(|&index| opencl::alignment_of(&self.builder, self.source.arguments[index].ty))
            .max();
        let block = alignment.map(|alignment| {
            let start = end.next_multiple_of(alignment);
            let (block, size) = self.cluster(indices, Placement::PushConstant, &[], start);
            members.push(member(block.ty, start));
            end = (start + size).next_multiple_of(4);
            block
        });
        for (offset, &(opcode, ordinal)) in (end..).step_by(4).zip(facts) {
            self.interface.declarations.reflect(
                &mut self.builder,
                opcode,
                [self.declaration]
                    .into_iter()
                    .chain(numbers([ordinal, offset, 4])),
            );
            self.kernel
                .pushed
                .push((Pushed::Fact(opcode, ordinal), members.len() as u32));
            members.push(member(Type::I32, offset));
        }
        if !members.is_empty() {
            let ty = memory::block(&mut self.builder, members);
            let variable = self.interface.declarations.variable(
                &mut self.builder,
                "push_constants",
                ty,
                StorageClass::PushConstant,
            );
            self.kernel.push_constants = Some(variable);
            block
                .into_iter()
                .for_each(|block| self.unpack(indices, &block, variable, position));
        }
    }
}

/// What `clGetKernelArgInfo` gives as the address, access and type qualifiers.
fn qualifiers(ir: &Ir, argument: &Argument) -> [u32; 3] {
    let image = argument.ty.get::<opencl::ImageType>(ir);
    let address = match argument.space.or(image.map(|_| Space::Global)) {
        Some(Space::Global) => 0x119B,
        Some(Space::Local) => 0x119C,
        Some(Space::Constant) => 0x119D,
        _ => 0x119E,
    };
    let access = image.map_or(0x11A3, |image| 0x11A0 + image.access as u32);
    [
        address,
        access,
        u32::from(argument.is_const)
            | u32::from(argument.is_restrict) << 1
            | u32::from(argument.is_volatile) << 2,
    ]
}
