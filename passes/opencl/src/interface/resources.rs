//! Images and samplers, and the buffers that belong to no kernel: constants and `printf`'s.

use rustc_hash::{FxHashMap, FxHashSet};
use shale_ir::{Builder, Ir, Name, Op, Type, Value};
use shale_opencl::{
    self as opencl, AddressOf, Builtin, CallBuiltin, Global, ImageAccess, ImageShape, Scalar,
    Space, Target,
};
use shale_spirv::grammar::{Decoration, Dim, ImageFormat, StorageClass};
use shale_spirv::types::{self, Depth, ImageType, SamplerType, Sampling};
use shale_spirv::{Opcode, decorations};

use super::declarations::{Declarations, Item, Variable, bind};
use super::{Interface, KernelInterface, numbers};
use crate::module;

#[derive(Default)]
pub struct Resources {
    /// The buffer of constants, with its bytes.
    constants: Option<(Op, Vec<u8>)>,
    /// The buffer and the offset of each constant that has moved there.
    homes: FxHashMap<Name, (Name, u32)>,
    samplers: Vec<(u32, Variable)>,
    printf: Option<(Op, Name)>,
    printed: u32,
}

impl Resources {
    pub fn new(ir: &mut Ir, module: Op, target: &Target, declarations: &mut Declarations) -> Self {
        let mut resources = Self::default();
        if !target.constants_in_buffer {
            return resources;
        }
        let is_printed = |user| {
            ir.get::<CallBuiltin>(user)
                .is_some_and(|call| call.function == Builtin::Printf)
        };
        let addresses = module::all::<AddressOf>(ir, module).into_iter();
        let used: FxHashSet<Name> = addresses
            .filter(|address| !ir.users(address.result).all(is_printed))
            .map(|address| address.global.0)
            .collect();
        let (mut bytes, mut offsets) = (Vec::new(), Vec::new());
        for global in ir
            .children(module)
            .filter_map(|op| ir.get::<Global>(op))
            .filter(|global| used.contains(&global.sym_name))
        {
            if let Some(content) = global.bytes(ir) {
                bytes.resize(
                    bytes
                        .len()
                        .next_multiple_of(opencl::alignment_of(ir, global.ty).max(16) as usize),
                    0,
                );
                offsets.push((global.sym_name, bytes.len() as u32));
                bytes.extend(content);
                bytes.resize(bytes.len().next_multiple_of(4), 0);
            }
        }
        if !offsets.is_empty() {
            let (op, buffer) =
                declarations.buffer(&mut Builder::new(ir), "constants", Space::Constant);
            resources.homes = offsets
                .into_iter()
                .map(|(symbol, offset)| (symbol, (buffer, offset)))
                .collect();
            resources.constants = Some((op, bytes));
        }
        resources
    }

    /// Gives the buffers the descriptor sets from `set` on.
    pub fn bind(
        &self,
        builder: &mut Builder,
        target: &Target,
        declarations: &mut Declarations,
        mut set: u32,
    ) {
        if let Some((op, bytes)) = &self.constants {
            bind(builder, *op, [set, 0]);
            let content = Item::Text(Global::encode(builder, bytes));
            declarations.reflect(
                builder,
                Opcode::ClspvConstantDataStorageBuffer,
                numbers([set, 0]).into_iter().chain([content]),
            );
            set += 1;
        }
        if let Some((op, _)) = self.printf {
            bind(builder, op, [set, 0]);
            declarations.reflect(
                builder,
                Opcode::ClspvPrintfBufferStorageBuffer,
                numbers([set, 0, target.printf_buffer_size]),
            );
        }
    }
}

impl Interface<'_> {
    /// The global that holds `global`, and where in it.
    pub fn home_of(&self, global: Name) -> (Name, u32) {
        self.resources
            .homes
            .get(&global)
            .copied()
            .unwrap_or((global, 0))
    }

    /// The text of the string constant that `pointer` points to the start of.
    pub fn string(&self, ir: &mut Ir, pointer: Value) -> Option<Name> {
        let global = self
            .declarations
            .symbols
            .get(ir.defining_op::<AddressOf>(pointer)?.global.0)?;
        let bytes = ir.get::<Global>(global)?.bytes(ir)?;
        Some(ir.name_from_bytes(bytes.split(|&byte| byte == 0).next()?))
    }

    pub fn printf_buffer(&mut self, builder: &mut Builder) -> Name {
        self.resources
            .printf
            .get_or_insert_with(|| {
                self.declarations
                    .buffer(builder, "printf_buffer", Space::Global)
            })
            .1
    }

    /// Reflects a format with the `sizes` of its arguments, or a string, and returns its number.
    pub fn printed(&mut self, builder: &mut Builder, text: Name, sizes: &[u32]) -> u32 {
        let id = self.resources.printed;
        self.resources.printed += 1;
        let items = [Item::Number(id), Item::Text(text)]
            .into_iter()
            .chain(sizes.iter().copied().map(Item::Number));
        self.declarations
            .reflect(builder, Opcode::ClspvPrintfInfo, items);
        id
    }

    /// The sampler that a host makes from `mask`.
    pub fn literal_sampler(&mut self, builder: &mut Builder, mask: u32) -> Value {
        let samplers = &mut self.resources.samplers;
        let variable = samplers
            .iter()
            .find(|(known, _)| *known == mask)
            .map(|&(_, variable)| variable)
            .unwrap_or_else(|| {
                let (ty, binding) = (builder.intern(SamplerType), samplers.len() as u32);
                let variable = self.declarations.variable(
                    builder,
                    "sampler",
                    ty,
                    StorageClass::UniformConstant,
                );
                bind(builder, variable.op, [0, binding]);
                self.declarations.reflect(
                    builder,
                    Opcode::ClspvLiteralSampler,
                    numbers([0, binding, mask]),
                );
                samplers.push((mask, variable));
                variable
            });
        variable.load(builder)
    }

    /// The image or the sampler that `handle` is, if it is an argument of `kernel`. An image has
    /// texels of type `texel`, or any if that does not matter.
    pub fn handle(
        &mut self,
        builder: &mut Builder,
        kernel: &mut KernelInterface,
        handle: Value,
        texel: Option<Scalar>,
    ) -> Option<Value> {
        let handle = kernel.handles.get_mut(&handle)?;
        if let Some((_, variable)) = handle
            .variables
            .iter()
            .find(|(known, _)| texel.is_none_or(|texel| texel == *known))
        {
            return Some(variable.load(builder));
        }
        let (texel, name) = (
            texel.unwrap_or(Scalar::Float),
            builder.text(handle.name).to_owned(),
        );
        let ty = match handle.image {
            Some(image) => image_type(builder, image, texel),
            None => builder.intern(SamplerType),
        };
        let variable =
            self.declarations
                .variable(builder, &name, ty, StorageClass::UniformConstant);
        bind(builder, variable.op, handle.slot);
        if handle
            .image
            .is_some_and(|image| image.access == ImageAccess::WriteOnly)
        {
            decorations::decorate(builder, variable.op, Decoration::NonReadable, &[]);
        }
        handle.variables.push((texel, variable));
        Some(variable.load(builder))
    }
}

fn image_type(ir: &mut Ir, image: opencl::ImageType, texel: Scalar) -> Type {
    let element = if texel.is_float() {
        Type::F32
    } else {
        types::integer(ir, 32, texel.is_signed())
    };
    let dim = match image.shape {
        ImageShape::Line | ImageShape::Lines => Dim::Dim1D,
        ImageShape::Buffer => Dim::Buffer,
        ImageShape::Plane | ImageShape::Planes => Dim::Dim2D,
        ImageShape::Volume => Dim::Dim3D,
    };
    let sampling = if image.access == ImageAccess::ReadOnly {
        Sampling::Sampled
    } else {
        Sampling::Storage
    };
    let arrayed = image.shape.is_arrayed();
    ir.intern(ImageType {
        element,
        dim,
        depth: Depth::No,
        arrayed,
        multisampled: false,
        sampling,
        format: ImageFormat::Unknown,
        access: None,
    })
}
