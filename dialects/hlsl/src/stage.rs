//! What an entry point declares: its stage, its attributes and its signature.

use shale_ir::{Attribute, Location, Name};

use crate::{Annotations, Requirements};

/// A stage of a pipeline.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "hlsl.stage")]
pub enum Stage {
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Compute,
    Amplification,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

impl Stage {
    /// Whether its threads run in groups that `numthreads` sizes.
    pub fn has_thread_groups(self) -> bool {
        matches!(self, Self::Compute | Self::Amplification | Self::Mesh)
    }

    /// Whether it is one of the six stages of ray tracing.
    pub fn is_ray_tracing(self) -> bool {
        self as u8 >= Self::RayGeneration as u8
    }
}

/// Which way an argument is copied.
#[derive(shale_ir::Parameter, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Direction {
    #[default]
    In,
    Out,
    InOut,
}

/// The keyword before a parameter of a geometry or a mesh shader.
#[derive(shale_ir::Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Point,
    Line,
    Triangle,
    LineAdjacency,
    TriangleAdjacency,
    Vertices,
    Indices,
    Primitives,
    Payload,
}

/// A parameter of a function that the pipeline calls. Its type is the function's.
#[derive(shale_ir::Parameter, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    /// Its name in the source.
    pub name: Name,
    /// Whether it is read, written or both.
    pub direction: Direction,
    /// The keyword before it.
    pub role: Option<Role>,
    /// Its semantic and modifiers.
    pub annotations: Annotations,
    /// Where it is declared.
    pub location: Location,
}

/// A function that the pipeline calls, with the semantics of its parameters and its result.
#[derive(Attribute, Clone, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "hlsl.signature")]
pub struct Signature {
    /// The symbol of a `flow.func`, each of whose parameters is a place.
    pub function: Name,
    /// One for each of the function's.
    pub parameters: Vec<Parameter>,
    /// The semantic and the modifiers of what it returns.
    pub result: Annotations,
    /// Where `vk::builtin` marks the result, if it does.
    pub builtin_location: Option<Location>,
}

/// The attributes of an entry point, as written. Names are in lower case.
#[derive(Attribute, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[attribute(name = "hlsl.stage_attributes")]
pub struct StageAttributes {
    /// The three numbers of `numthreads`, or none.
    pub numthreads: Vec<u32>,
    /// `tri`, `quad` or `isoline`.
    pub domain: Option<Name>,
    /// How the tessellator divides an edge.
    pub partitioning: Option<Name>,
    /// The primitives that a hull or a mesh shader makes.
    pub outputtopology: Option<Name>,
    /// How many control points a hull shader writes.
    pub outputcontrolpoints: Option<u32>,
    /// How many vertices a geometry shader may emit.
    pub maxvertexcount: Option<u32>,
    /// How many times a geometry shader runs for each primitive.
    pub instance: Option<u32>,
    /// The attributes without arguments, less any `vk::`: `earlydepthstencil`,
    /// `waveopsincludehelperlanes`, `post_depth_coverage`, `stencil_ref_unchanged_front`.
    pub flags: Vec<Name>,
    /// `vk::spvexecutionmode`.
    pub execution_modes: Vec<u32>,
    /// What the entry point needs.
    pub requirements: Requirements,
}
