//! The SPIR-V variable for an OpenCL one: an array of cells, whose type its accesses decide.

use shale_ir::builtin::SymbolRef;
use shale_ir::{
    Attribute, Builder, Diagnostic, InsertionPoint, Name, Op, Result, Type, Value, View,
};
use shale_opencl::{self as opencl, Global, Numeric, Placement, Scalar, Space, Target};
use shale_spirv::decorations::{self, Decorated, Decorations};
use shale_spirv::grammar::{Decoration, StorageClass};
use shale_spirv::ops::{Declare, GlobalVariable};
use shale_spirv::types::{self, ArrayType, Member, StructType};
use shale_spirv::{Argument, Opcode, build, constants};

use super::Access;
use crate::term::Emitter;

/// How many elements fit the one instruction that makes a constant.
const ELEMENT_LIMIT: u32 = 65_532;

/// What all the accesses to one variable have in common.
#[derive(Default)]
pub struct Usage {
    /// Each type, with the least alignment that it is accessed at.
    types: Vec<(Numeric, u32)>,
    atomic_sizes: Vec<u32>,
    /// The size of the finest write.
    finest_write: Option<u32>,
    is_read: bool,
    is_ordered: bool,
}

/// The size of the pieces that an access falls into.
fn grain(ty: Numeric, alignment: u32) -> u32 {
    ty.scalar.size().min(alignment)
}

impl Usage {
    pub(super) fn add(&mut self, access: Access, is_ordered: bool) {
        match self.types.iter_mut().find(|(ty, _)| *ty == access.ty) {
            Some((_, alignment)) => *alignment = access.alignment.min(*alignment),
            None => self.types.push((access.ty, access.alignment)),
        }
        if access.is_atomic && !self.atomic_sizes.contains(&access.ty.size()) {
            self.atomic_sizes.push(access.ty.size());
        }
        self.is_read |= access.reads;
        let written = access.writes.then(|| grain(access.ty, access.alignment));
        self.finest_write = self.finest_write.into_iter().chain(written).min();
        self.is_ordered |= is_ordered || access.is_volatile;
    }

    /// The size of a cell's scalars. A byte among words is cut out of its word, unless writing it
    /// would then race with other work-items, or the word could pass the end of a buffer.
    fn unit(&self, space: Space, element_size: u32) -> u32 {
        let grains = || {
            self.types
                .iter()
                .map(|&(ty, alignment)| grain(ty, alignment))
        };
        let (finest, coarsest) = (grains().min().unwrap_or(4), grains().max().unwrap_or(4));
        let shared = [
            self.finest_write.unwrap_or(4),
            opencl::alignment_at(4, element_size),
        ];
        shared
            .into_iter()
            .filter(|_| space != Space::Private)
            .fold(coarsest.min(4), u32::min)
            .max(finest)
    }

    /// The type of the accesses if they agree, and else an integer of about `unit` bytes.
    fn cell(&self, target: &Target, placement: Option<Placement>, unit: u32) -> Result<Numeric> {
        let (first, _) = self.types[0];
        let all = |test: &dyn Fn(Numeric, u32) -> bool| {
            self.types
                .iter()
                .all(|&(ty, alignment)| test(ty, alignment))
        };
        let is_storable = (unit > 1 || target.int8)
            && placement.is_none_or(|placement| target.stores(unit, placement));
        let is_uniform = placement == Some(Placement::UniformBuffer);
        let unit = match self.atomic_sizes[..] {
            [] if is_storable && !is_uniform => unit,
            [] => 4,
            [size] => return Ok(Scalar::integer(size, false).into()),
            _ => {
                return Err(Diagnostic::error(
                    "Vulkan cannot have atomics of 32 and of 64 bits on one variable",
                ));
            }
        };
        let keeps_scalar = all(&|ty, _| ty.scalar == first.scalar)
            && first.scalar.size() == unit
            && (first.scalar != Scalar::Bool || placement.is_none());
        let keeps_lanes = all(&|ty, alignment| {
            ty.lanes == first.lanes && ty.scalar.size() == unit && alignment >= ty.size()
        });
        let scalar = if keeps_scalar {
            first.scalar
        } else {
            Scalar::integer(unit, false)
        };
        // The elements of an array in a uniform buffer are 16 bytes apart.
        Ok(scalar.times(if is_uniform {
            4
        } else if keeps_lanes {
            first.lanes
        } else {
            1
        }))
    }
}

#[derive(Clone, Copy)]
enum Root {
    Local(Value),
    Global(Name, Type),
}

/// A variable as SPIR-V has it.
#[derive(Clone, Copy)]
pub struct Storage {
    root: Root,
    pub space: Space,
    pub cell: Numeric,
    /// Whether the array is the one member of a block.
    is_buffer: bool,
}

impl Storage {
    /// Declares what stands for `variable`, an `opencl.variable` or an `opencl.global`.
    pub fn declare(
        builder: &mut Builder,
        target: &Target,
        variable: Op,
        usage: &Usage,
    ) -> Result<Self> {
        if let Some(global) = builder.get::<Global>(variable) {
            return Self::global(builder, target, &global, usage);
        }
        let source = builder
            .get::<opencl::Variable>(variable)
            .expect("an origin is a variable or a global");
        let size = opencl::size_of(builder, source.ty);
        let cell = usage.cell(target, None, usage.unit(Space::Private, size))?;
        let element = Emitter::run(builder, target, |emitter| emitter.ty(cell));
        let length = size.div_ceil(cell.size()).max(1);
        let array = types::array(builder, element, length, None);
        // A pointer to it may outlive the construct that an inlined function has left it in.
        let entry = builder
            .ancestors(variable)
            .find(|&op| builder.has(op, shale_ir::Traits::FUNCTION))
            .and_then(|function| builder.body(function));
        let start = entry.map_or(builder.point, |entry| InsertionPoint::start(builder, entry));
        let local = build::variable(&mut builder.at(start), array);
        source
            .name
            .into_iter()
            .for_each(|name| decorations::NAME.set(builder, local.op, name));
        Ok(Self {
            root: Root::Local(local.result),
            space: Space::Private,
            cell,
            is_buffer: false,
        })
    }

    fn global(
        builder: &mut Builder,
        target: &Target,
        global: &View<Global>,
        usage: &Usage,
    ) -> Result<Self> {
        let (class, placement) = match global.space {
            Space::Local => (StorageClass::Workgroup, None),
            _ if global.content.is_some() => (StorageClass::Private, None),
            _ if global.is_uniform => (StorageClass::Uniform, Some(Placement::UniformBuffer)),
            _ => (StorageClass::StorageBuffer, Some(Placement::StorageBuffer)),
        };
        let size = opencl::size_of(builder, global.ty);
        let cell = usage.cell(target, placement, usage.unit(global.space, size))?;
        let element = Emitter::run(builder, target, |emitter| emitter.ty(cell));
        let pointee = match (placement, global.count) {
            (Some(placement), _) => {
                let array = match placement {
                    Placement::UniformBuffer => types::array(
                        builder,
                        element,
                        (target.uniform_buffer_size / cell.size()).max(1),
                        Some(cell.size()),
                    ),
                    _ => types::runtime_array(builder, element, Some(cell.size())),
                };
                block(
                    builder,
                    vec![Member {
                        offset: Some(0),
                        ..Member::new(array)
                    }],
                )
            }
            (None, Some(count)) => {
                let length = scaled(builder, count, size, cell.size());
                builder.intern(ArrayType {
                    element,
                    length,
                    decorations: Decorations::default(),
                })
            }
            (None, None) => types::array(builder, element, size.div_ceil(cell.size()).max(1), None),
        };
        if global.content.is_some() && size.div_ceil(cell.size()) > ELEMENT_LIMIT {
            return Err(Diagnostic::error(format!(
                "this constant has more than the limit of {ELEMENT_LIMIT} elements; -module-constants-in-storage-buffer lifts that"
            )));
        }
        let initializer = global.bytes(builder).map(|bytes| {
            Emitter::run(builder, target, |emitter| {
                content(emitter, bytes, cell, pointee)
            })
        });
        let (pointer, dictionary) = (
            types::pointer(builder, pointee, class),
            builder.dictionary(global.op),
        );
        let op = GlobalVariable::build(builder, global.sym_name, pointer, initializer).op;
        builder.set_dictionary(op, dictionary);
        match class {
            StorageClass::StorageBuffer if usage.finest_write.is_none() => {
                decorations::decorate(builder, op, Decoration::NonWritable, &[])
            }
            StorageClass::StorageBuffer if usage.is_read && usage.is_ordered => {
                decorations::decorate(builder, op, Decoration::Coherent, &[])
            }
            _ => {}
        }
        Ok(Self {
            root: Root::Global(global.sym_name, pointer),
            space: global.space,
            cell,
            is_buffer: placement.is_some(),
        })
    }

    /// A SPIR-V pointer to the cell, or the lane of one, that `indices` pick.
    pub fn pointer(self, builder: &mut Builder, indices: &[Value]) -> Value {
        let root = match self.root {
            Root::Local(pointer) => pointer,
            Root::Global(symbol, ty) => build::address_of(builder, symbol, ty),
        };
        let member = self.is_buffer.then(|| build::index(builder, 0));
        build::access_chain(
            builder,
            root,
            &member
                .into_iter()
                .chain(indices.iter().copied())
                .collect::<shale_ir::Values>(),
        )
    }
}

/// The struct that a buffer or the push constants are.
pub fn block(builder: &mut Builder, members: Vec<Member>) -> Type {
    builder.intern(StructType {
        members,
        decorations: [Decorated::new(Decoration::Block, &[])]
            .into_iter()
            .collect(),
        ..StructType::default()
    })
}

/// How many cells hold `count` elements of `size` bytes.
fn scaled(builder: &mut Builder, count: SymbolRef, size: u32, cell: u32) -> Attribute {
    let size = size.max(1);
    let steps = match size % cell {
        0 if size == cell => vec![],
        0 => vec![(Opcode::IMul, size / cell)],
        _ => vec![
            (Opcode::IMul, size),
            (Opcode::IAdd, cell - 1),
            (Opcode::UDiv, cell),
        ],
    };
    let stem = builder.text(count.0).to_owned();
    steps
        .into_iter()
        .fold(builder.intern(count), |length, (opcode, number)| {
            let (name, number) = (
                builder.name(&format!("{stem}.{opcode:?}")),
                builder.integer(Type::I32, number.into()),
            );
            let arguments = [
                Argument::Word(opcode.info().number.into()),
                Argument::Id(length),
                Argument::Id(number),
            ];
            Declare::build(
                builder,
                name,
                Opcode::SpecConstantOp,
                arguments.into_iter().collect(),
                Type::I32,
            );
            builder.intern(SymbolRef(name))
        })
}

/// `bytes` as a constant `array` of cells.
fn content(emitter: Emitter, mut bytes: Vec<u8>, cell: Numeric, array: Type) -> Attribute {
    bytes.resize(bytes.len().max(1).next_multiple_of(cell.size() as usize), 0);
    let number = |bytes: &[u8]| {
        bytes
            .iter()
            .rev()
            .fold(0, |high, &byte| high << 8 | u64::from(byte))
    };
    let one = |bytes: &[u8]| {
        emitter.attribute(
            cell,
            &bytes
                .chunks(cell.scalar.size() as usize)
                .map(number)
                .collect::<shale_ir::SmallVec<[u64; 4]>>(),
        )
    };
    let cells: Vec<_> = bytes.chunks(cell.size() as usize).map(one).collect();
    emitter.build(|ir| constants::composite(ir, array, &cells))
}
