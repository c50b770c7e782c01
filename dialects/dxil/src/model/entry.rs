//! An entry point and the properties of its stage.

use shale_ir::{Attribute, Name};

use super::fields::{Field, Parsed};
use super::{Node, ShaderModel, Signature};
use crate::{InputPrimitive, NodeLaunchType, ShaderKind, TessellatorDomain};

/// The tag of the shader flags among an entry point's properties.
pub(crate) const FLAGS_TAG: u32 = 0;

/// The properties of a geometry shader.
#[derive(Clone, Copy, Debug, Default)]
pub struct Geometry {
    /// The number of an [`InputPrimitive`].
    pub input: u32,
    /// The most vertices that it emits.
    pub max_vertices: u32,
    /// A bit for each stream that it emits to.
    pub streams: u32,
    /// The number of its output topology.
    pub topology: u32,
    /// How often it runs for each primitive.
    pub instances: u32,
}

impl Geometry {
    /// How many vertices it takes, or 0 if its input is unknown.
    pub fn input_vertices(&self) -> u32 {
        match InputPrimitive::from_number(self.input) {
            None
            | Some(
                InputPrimitive::Undefined | InputPrimitive::Reserved4 | InputPrimitive::Reserved5,
            ) => 0,
            Some(InputPrimitive::Point | InputPrimitive::Line | InputPrimitive::Triangle) => {
                self.input
            }
            Some(InputPrimitive::LineWithAdjacency) => 4,
            Some(InputPrimitive::TriangleWithAdjacency) => 6,
            Some(_) => self.input - InputPrimitive::TriangleWithAdjacency as u32,
        }
    }
}

/// The properties of a hull or a domain shader.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tessellation {
    /// A hull shader's function for the whole patch.
    pub patch_function: Option<Name>,
    /// How many control points it takes.
    pub input_points: u32,
    /// How many a hull shader gives.
    pub output_points: u32,
    /// The shape that is divided, if it is known.
    pub domain: Option<TessellatorDomain>,
    /// The number of the way it is divided.
    pub partitioning: u32,
    /// The number of what comes of it.
    pub output_primitive: u32,
    /// The greatest tessellation factor.
    pub max_factor: f64,
}

/// The properties of a mesh shader.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mesh {
    /// The most vertices that it gives.
    pub max_vertices: u32,
    /// The most primitives that it gives.
    pub max_primitives: u32,
    /// The number of its output topology.
    pub topology: u32,
}

/// A wave size as it is written, which may be wrong in many ways.
#[derive(Clone, Debug)]
pub struct WaveSize {
    /// Whether it has the tag of a minimum, a maximum and a preferred size, and not of one size.
    pub is_range: bool,
    /// Each operand, if it is an integer.
    pub operands: Vec<Option<u32>>,
}

/// A shader.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its function. A hull shader that passes its control points through may have none.
    pub function: Option<Name>,
    /// Its name in the source.
    pub name: Name,
    /// Its stage.
    pub kind: ShaderKind,
    /// Its inputs, its outputs, and its patch constants or primitive outputs.
    pub signatures: [Signature; 3],
    /// The shader flags on it.
    pub flags: u64,
    /// The size of its thread group.
    pub threads: [u32; 3],
    /// The wave sizes on it, of which there should be one at most.
    pub wave_sizes: Vec<WaveSize>,
    /// The declared bytes of a ray's or a mesh's payload, or of a callable's parameter.
    pub payload_size: u32,
    /// The declared bytes of a hit's attributes.
    pub attribute_size: u32,
    /// A constant array with the bytes of its root signature, in a library.
    pub root_signature: Option<Attribute>,
    /// What a geometry shader has.
    pub geometry: Geometry,
    /// What a hull or a domain shader has.
    pub tessellation: Tessellation,
    /// What a mesh shader has.
    pub mesh: Mesh,
    /// What a node has.
    pub node: Node,
}

impl Entry {
    /// Reads a record of `dx.entryPoints`, and returns its resources too.
    pub(super) fn read<'t, 'a>(
        record: Field<'t, 'a>,
        model: ShaderModel,
    ) -> Parsed<(Self, Field<'t, 'a>)> {
        let [function, name, signatures, resources, properties] =
            record.called("an entry point").tuple()?;
        let mut kind = model.kind;
        properties.tagged(|tag, value| {
            if tag == 8 && model.kind == ShaderKind::Library {
                kind = ShaderKind::from_number(value.number()?)
                    .ok_or_else(|| value.expected("a stage"))?;
            }
            Ok(())
        })?;
        let mut entry = Self {
            function: function.function()?,
            name: name.string()?,
            kind,
            signatures: Signature::read_all(signatures, kind, model.minor)?,
            flags: 0,
            threads: [0; 3],
            wave_sizes: Vec::new(),
            payload_size: 0,
            attribute_size: 0,
            root_signature: None,
            geometry: Geometry::default(),
            tessellation: Tessellation::default(),
            mesh: Mesh::default(),
            node: Node::default(),
        };
        properties.tagged(|tag, value| entry.read_property(tag, value))?;
        Ok((entry, resources))
    }

    fn read_property(&mut self, tag: u32, value: Field) -> Parsed<()> {
        match tag {
            FLAGS_TAG => self.flags = value.long()?,
            1 => {
                let [input, max_vertices, streams, topology, instances] = value.numbers()?;
                self.geometry = Geometry {
                    input,
                    max_vertices,
                    streams,
                    topology,
                    instances,
                };
            }
            2 => {
                let [domain, input_points] = value.numbers()?;
                let domain = TessellatorDomain::from_number(domain);
                self.tessellation = Tessellation {
                    domain,
                    input_points,
                    ..Tessellation::default()
                };
            }
            3 => self.tessellation = read_hull(value)?,
            4 => self.threads = value.numbers()?,
            // The space for automatic binding, and the stage, which has been read.
            5 => _ = value.numbers::<1>()?,
            8 => {}
            6 => self.payload_size = value.number()?,
            7 => self.attribute_size = value.number()?,
            9 => {
                let [threads, vertices, primitives, topology, payload] = value.tuple()?;
                (self.threads, self.payload_size) = (threads.numbers()?, payload.number()?);
                let (max_vertices, max_primitives) = (vertices.number()?, primitives.number()?);
                self.mesh = Mesh {
                    max_vertices,
                    max_primitives,
                    topology: topology.number()?,
                };
            }
            10 => {
                let [threads, payload] = value.tuple()?;
                (self.threads, self.payload_size) = (threads.numbers()?, payload.number()?);
            }
            11 | 23 => {
                let operands = value.list()?.map(|operand| operand.number().ok()).collect();
                self.wave_sizes.push(WaveSize {
                    is_range: tag == 23,
                    operands,
                });
            }
            12 => self.root_signature = value.list()?.next().map(|bytes| bytes.attribute),
            _ => self.node.read_property(tag, value)?,
        }
        Ok(())
    }

    /// Its inputs.
    pub fn inputs(&self) -> &Signature {
        &self.signatures[0]
    }

    /// Its outputs.
    pub fn outputs(&self) -> &Signature {
        &self.signatures[1]
    }

    /// Its patch constants, or the outputs of a mesh shader's primitives.
    pub fn patch_or_primitive(&self) -> &Signature {
        &self.signatures[2]
    }

    /// The minimum, the maximum and the preferred wave size, each 0 if it is not given.
    pub fn wave_size(&self) -> [u32; 3] {
        let operands = self
            .wave_sizes
            .last()
            .map_or(&[][..], |size| &size.operands);
        std::array::from_fn(|index| operands.get(index).copied().flatten().unwrap_or(0))
    }

    /// Whether its threads can see each other in a group.
    pub fn has_visible_group(&self) -> bool {
        self.kind.has_thread_group()
            && (self.kind != ShaderKind::Node || self.node.launch != Some(NodeLaunchType::Thread))
    }

    /// Its function, then its function for the whole patch.
    pub fn functions(&self) -> impl Iterator<Item = Name> + use<> {
        self.function
            .into_iter()
            .chain(self.tessellation.patch_function)
    }
}

fn read_hull(value: Field) -> Parsed<Tessellation> {
    let [
        function,
        inputs,
        outputs,
        domain,
        partitioning,
        primitive,
        max_factor,
    ] = value.tuple()?;
    Ok(Tessellation {
        patch_function: function.function()?,
        input_points: inputs.number()?,
        output_points: outputs.number()?,
        domain: TessellatorDomain::from_number(domain.number()?),
        partitioning: partitioning.number()?,
        output_primitive: primitive.number()?,
        max_factor: max_factor.float()?,
    })
}
