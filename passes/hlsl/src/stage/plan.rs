//! Works out where each parameter of an entry point comes from and goes to, and declares that.

use std::rc::Rc;

use shale_hlsl::{
    Annotations, Direction, EntryPoint, Numeric, Parameter, ResourceKind, ResourceType, Role,
    Scalar,
};
use shale_hlsl::{Signature, Stage, value_type};
use shale_ir::{Diagnostic, Location, Name, Result, Type};
use shale_spirv::grammar::{ExecutionMode, StorageClass};

use super::modes::{self, Mode};
use super::node::Node;
use super::semantics::Point;
use super::signature::{self, Port, Varying};
use super::{mesh, rules, variables};
use crate::context::Context;
use crate::emitter::GlobalVariable;
use crate::places::{Base, Kind, Memory, Place};
use crate::types;

/// A port, by its position in [`Plan::nodes`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PortId(pub usize);

/// What an argument holds when the function is called.
#[derive(Clone)]
pub enum Source {
    Nothing,
    Port(PortId),
    /// The value of every vertex of a port.
    Vertices(PortId, u32),
    Copy(Place),
}

/// How one parameter is passed.
#[derive(Clone)]
pub enum Argument {
    /// In a variable of the HLSL type `ty`, which is written to `output` after the call.
    Passed {
        name: Name,
        ty: Type,
        is_place: bool,
        source: Source,
        output: Option<PortId>,
    },
    /// Not at all: the function works on this place itself.
    Bound(Place),
    /// Likewise, on the outputs of a mesh shader.
    BoundOutput(PortId, Type),
}

/// How one function of the source is called.
pub struct Invocation {
    pub function: Name,
    pub arguments: Vec<Argument>,
    pub result: Option<PortId>,
}

/// The interface of an entry point, and how its wrapper uses it.
pub struct Plan {
    pub main: Invocation,
    pub patch_constants: Option<Invocation>,
    /// The number of the control point that a hull shader computes.
    pub control_point: Option<PortId>,
    pub nodes: Vec<Rc<Node>>,
    pub variables: Vec<GlobalVariable>,
    pub modes: Vec<Mode>,
}

/// Where a function's plain parameters are read, and where its results are written.
type Points = (Point, Option<Point>);

fn no_outputs() -> Diagnostic {
    Diagnostic::error("this stage cannot return a value or have a plain 'out' parameter")
}

struct Planner<'a> {
    entry: &'a EntryPoint,
    location: Location,
    varyings: Vec<Varying>,
    /// The type of each port, and where its varyings start.
    ports: Vec<(Type, usize)>,
    /// The variables that are no varyings.
    others: Vec<GlobalVariable>,
    modes: Vec<Mode>,
    streams: Vec<(Type, PortId)>,
    input_patch: Option<(Type, Source)>,
    output_patch: Option<(Type, PortId)>,
}

impl Plan {
    /// Plans `entry`, which is at `location`.
    pub fn new(cx: &mut Context, entry: &EntryPoint, location: Location) -> Result<Self> {
        let mut planner = Planner {
            entry,
            location,
            varyings: Vec::new(),
            ports: Vec::new(),
            others: Vec::new(),
            modes: Vec::new(),
            streams: Vec::new(),
            input_patch: None,
            output_patch: None,
        };
        let main = planner.invocation(cx, &entry.signature, Point::of_stage(entry.stage))?;
        let is_hull = entry.stage == Stage::Hull;
        let patch_constants = entry.patch_constants.as_ref().filter(|_| is_hull);
        let patch_constants = patch_constants.map(|signature| {
            planner.invocation(cx, signature, (Point::HullIn, Some(Point::PatchOut)))
        });
        let patch_constants = patch_constants.transpose()?;
        let control_point = is_hull.then(|| planner.control_point(cx)).transpose()?;
        planner.check_complete()?;
        rules::check(cx, &planner.varyings)?;

        let mut modes = modes::of_entry(cx, entry, &planner.varyings)?;
        modes.append(&mut planner.modes);
        let (leaves, mut variables) = variables::declare(cx, &planner.varyings)?;
        variables.append(&mut planner.others);
        let node =
            |&(ty, first): &(Type, usize)| Node::new(cx, ty, &mut leaves[first..].iter().cloned());
        let nodes: Vec<Rc<Node>> = planner.ports.iter().map(node).collect();
        cx.stages.streams.extend(
            planner
                .streams
                .iter()
                .map(|&(ty, port)| (ty, nodes[port.0].clone())),
        );
        Ok(Self {
            main,
            patch_constants,
            control_point,
            nodes,
            variables,
            modes,
        })
    }
}

impl Planner<'_> {
    fn port(&mut self, cx: &mut Context, port: Port) -> Result<PortId> {
        types::check_weight(cx, port.ty)?;
        self.ports.push((port.ty, self.varyings.len()));
        signature::flatten(cx, &port, &mut self.varyings)?;
        Ok(PortId(self.ports.len() - 1))
    }

    fn parameter_port(
        &mut self,
        cx: &mut Context,
        parameter: &Parameter,
        ty: Type,
        point: Point,
        length: Option<u32>,
    ) -> Result<PortId> {
        let Parameter {
            name,
            ref annotations,
            location,
            ..
        } = *parameter;
        self.port(
            cx,
            Port {
                ty,
                point,
                length,
                name,
                annotations,
                location,
            },
        )
    }

    fn control_point(&mut self, cx: &mut Context) -> Result<PortId> {
        let (name, ty) = (
            cx.name("SV_OutputControlPointID"),
            cx.intern(Numeric::scalar(Scalar::UInt)),
        );
        let annotations = &Annotations {
            semantic: Some(name),
            ..Annotations::default()
        };
        self.port(
            cx,
            Port {
                ty,
                point: Point::HullIn,
                length: None,
                name,
                annotations,
                location: self.location,
            },
        )
    }

    /// The length of the outputs at `point`, if they have one for each control point.
    fn output_length(&self, point: Point) -> Option<u32> {
        self.entry
            .attributes
            .outputcontrolpoints
            .filter(|_| point == Point::HullPointOut)
    }

    fn invocation(
        &mut self,
        cx: &mut Context,
        signature: &Signature,
        (input, output): Points,
    ) -> Result<Invocation> {
        let ty = cx
            .functions
            .get(&cx.emitter, signature.function)?
            .ty
            .clone();
        if ty.inputs.len() != signature.parameters.len() {
            return Err(Diagnostic::error(
                "the signature does not have the parameters of its function",
            ));
        }
        let result = ty.results.first().map(|&ty| {
            let (point, name) = (output.ok_or_else(no_outputs)?, cx.name("the result"));
            let port = Port {
                ty,
                point,
                length: self.output_length(point),
                name,
                annotations: &signature.result,
                location: signature.builtin_location.unwrap_or(self.location),
            };
            self.port(cx, port)
                .inspect(|&port| _ = self.output_patch.get_or_insert((ty, port)))
        });
        let (result, mut arguments) = (result.transpose()?, Vec::new());
        for (position, (parameter, &declared)) in
            signature.parameters.iter().zip(&ty.inputs).enumerate()
        {
            let argument = self.argument(cx, parameter, position, declared, (input, output));
            arguments.push(argument.map_err(|error| cx.locate(error, parameter.location))?);
        }
        Ok(Invocation {
            function: signature.function,
            arguments,
            result,
        })
    }

    /// How `parameter` is passed. If it is a plain one, it is read and written at `points`.
    fn argument(
        &mut self,
        cx: &mut Context,
        parameter: &Parameter,
        position: usize,
        declared: Type,
        points: Points,
    ) -> Result<Argument> {
        let ty = value_type(cx, declared);
        let (object, mut output) = (ty.get::<ResourceType>(cx).copied(), None);
        let source = if self.entry.stage.is_ray_tracing() {
            let place = self.ray_variable(cx, parameter, position, ty)?;
            if parameter.direction != Direction::In {
                return Ok(Argument::Bound(place));
            }
            Source::Copy(place)
        } else if let Some(patch) = object.filter(ResourceType::is_patch) {
            self.patch(cx, parameter, ty, patch)?
        } else if let Some(stream) = object.filter(ResourceType::is_stream) {
            self.stream(cx, parameter, ty, stream)?
        } else if let Some(mode) = parameter.role.and_then(modes::input_primitive) {
            self.primitive(cx, parameter, ty, mode)?
        } else if let Some(role) = parameter.role {
            return self.mesh_parameter(cx, parameter, ty, role);
        } else {
            let input = (parameter.direction != Direction::Out)
                .then(|| self.parameter_port(cx, parameter, ty, points.0, None));
            if parameter.direction != Direction::In {
                let point = points.1.ok_or_else(no_outputs)?;
                output = Some(self.parameter_port(
                    cx,
                    parameter,
                    ty,
                    point,
                    self.output_length(point),
                )?);
            }
            input.transpose()?.map_or(Source::Nothing, Source::Port)
        };
        Ok(Argument::Passed {
            name: parameter.name,
            ty,
            is_place: ty != declared,
            source,
            output,
        })
    }

    fn primitive(
        &mut self,
        cx: &mut Context,
        parameter: &Parameter,
        ty: Type,
        mode: ExecutionMode,
    ) -> Result<Source> {
        let vertices = types::sequence(cx, ty).filter(|_| self.entry.stage == Stage::Geometry);
        let (vertex, count) = vertices
            .ok_or_else(|| cx.expected("an array of vertices, in a geometry shader", ty))?;
        let mut roles = self
            .entry
            .signature
            .parameters
            .iter()
            .filter_map(|it| it.role);
        if roles.find_map(modes::input_primitive) != Some(mode) {
            return Err(Diagnostic::error(
                "a geometry shader can take only one kind of primitive",
            ));
        }
        self.modes.push((mode, vec![]));
        let port =
            self.parameter_port(cx, parameter, vertex, Point::GeometryVertexIn, Some(count))?;
        Ok(Source::Vertices(port, count))
    }

    fn ray_variable(
        &mut self,
        cx: &mut Context,
        parameter: &Parameter,
        position: usize,
        ty: Type,
    ) -> Result<Place> {
        let storage = match (self.entry.stage, position) {
            (Stage::AnyHit | Stage::ClosestHit | Stage::Miss, 0) => {
                StorageClass::IncomingRayPayloadKHR
            }
            (Stage::AnyHit | Stage::ClosestHit, 1) => StorageClass::HitAttributeKHR,
            (Stage::Callable, 0) => StorageClass::IncomingCallableDataKHR,
            _ => {
                return Err(Diagnostic::error(
                    "this stage does not have such a parameter",
                ));
            }
        };
        let (name, lowered) = (cx.text(parameter.name).to_owned(), cx.ty(ty)?);
        let variable = cx.module.variable(&mut cx.emitter, &name, lowered, storage);
        self.others.push(variable);
        Ok(Memory::new(Base::Global(variable), None).holding(ty))
    }

    fn patch(
        &mut self,
        cx: &mut Context,
        parameter: &Parameter,
        ty: Type,
        patch: ResourceType,
    ) -> Result<Source> {
        let (element, count) =
            types::sequence(cx, ty).ok_or_else(|| cx.expected("a patch of control points", ty))?;
        let point = match (self.entry.stage, patch.kind) {
            (Stage::Hull, ResourceKind::OutputPatch) => {
                let fits = |&(written, _): &(Type, PortId)| {
                    written == element && Some(count) == self.entry.attributes.outputcontrolpoints
                };
                let outputs = self
                    .output_patch
                    .filter(fits)
                    .map(|(_, port)| Source::Vertices(port, count));
                return outputs.ok_or_else(|| Diagnostic::error("this patch must have the type and the number of the control points that the hull shader returns"));
            }
            (Stage::Hull, _) => Point::HullPointIn,
            (Stage::Domain, _) => Point::DomainPointIn,
            _ => {
                return Err(Diagnostic::error(
                    "only a hull or a domain shader can take a patch",
                ));
            }
        };
        match &self.input_patch {
            Some((known, source)) if *known == ty => Ok(source.clone()),
            Some(_) => Err(Diagnostic::error(
                "this patch must have the type of the entry point's input patch",
            )),
            None => {
                let source = Source::Vertices(
                    self.parameter_port(cx, parameter, element, point, Some(count))?,
                    count,
                );
                Ok(self.input_patch.insert((ty, source)).1.clone())
            }
        }
    }

    fn stream(
        &mut self,
        cx: &mut Context,
        parameter: &Parameter,
        ty: Type,
        stream: ResourceType,
    ) -> Result<Source> {
        let vertex = stream
            .element
            .filter(|_| self.entry.stage == Stage::Geometry);
        let vertex =
            vertex.ok_or_else(|| Diagnostic::error("only a geometry shader can take a stream"))?;
        if !self.streams.is_empty() || cx.stages.streams.contains_key(&ty) {
            return Err(Diagnostic::error(
                "a geometry shader can have only one output stream, and no other shader one of its type",
            ));
        }
        let port = self.parameter_port(cx, parameter, vertex, Point::GeometryOut, None)?;
        self.streams.push((ty, port));
        self.modes
            .push((modes::output_primitive(stream.kind), vec![]));
        Ok(Source::Nothing)
    }

    fn mesh_parameter(
        &mut self,
        cx: &mut Context,
        parameter: &Parameter,
        ty: Type,
        role: Role,
    ) -> Result<Argument> {
        let is_input = parameter.direction == Direction::In;
        if self.entry.stage != Stage::Mesh || (role == Role::Payload) != is_input {
            return Err(Diagnostic::error(
                "a mesh shader alone has these: 'in payload', 'out vertices', 'out indices' and 'out primitives'",
            ));
        }
        let all = &self.entry.signature.parameters;
        if all.iter().find(|it| it.role == Some(role)) != Some(parameter) {
            return Err(Diagnostic::error(
                "a mesh shader can have only one parameter of this kind",
            ));
        }
        if role != Role::Payload {
            return self.mesh_output(cx, parameter, ty, role);
        }
        let name = format!("in.var.{}", cx.text(parameter.name));
        let (place, variables) = mesh::payload(cx, &name, ty, StorageClass::Input)?;
        self.others.extend(variables);
        Ok(Argument::Bound(place))
    }

    fn mesh_output(
        &mut self,
        cx: &mut Context,
        parameter: &Parameter,
        ty: Type,
        role: Role,
    ) -> Result<Argument> {
        let (element, count) =
            types::sequence(cx, ty).ok_or_else(|| cx.expected("an array", ty))?;
        let (mode, point) = match role {
            Role::Vertices => (ExecutionMode::OutputVertices, Point::MeshVertexOut),
            _ => (ExecutionMode::OutputPrimitivesEXT, Point::MeshPrimitiveOut),
        };
        if self.modes.iter().any(|it| it.0 == mode && it.1 != [count]) {
            let message =
                "the 'indices' and the 'primitives' of a mesh shader must be arrays of one length";
            return Err(Diagnostic::error(message).at(self.location.place(cx)));
        }
        self.modes.push((mode, vec![count]));
        if role != Role::Indices {
            let port = self.parameter_port(cx, parameter, element, point, Some(count))?;
            return Ok(Argument::BoundOutput(port, ty));
        }
        let corners = modes::corners(cx, &self.entry.attributes)?;
        let leaf = mesh::indices(cx, element, count, corners)?;
        self.others.push(leaf.variable);
        let node = Rc::new(Node::Leaf(leaf));
        let kind = Kind::MeshOutput { node, vertex: None };
        Ok(Argument::Bound(Place { ty, kind }))
    }

    /// Refuses a stage that lacks a parameter it cannot do without, or has it twice.
    fn check_complete(&mut self) -> Result<()> {
        let parameters = &self.entry.signature.parameters;
        let count = |test: &dyn Fn(Role) -> bool| {
            parameters
                .iter()
                .filter(|parameter| parameter.role.is_some_and(test))
                .count()
        };
        match self.entry.stage {
            Stage::Geometry if count(&|role| modes::input_primitive(role).is_some()) == 0 => Err(
                Diagnostic::error("a geometry shader needs an input primitive, such as 'triangle'"),
            ),
            Stage::Geometry if self.streams.is_empty() => {
                self.modes.push((ExecutionMode::OutputPoints, vec![]));
                Ok(())
            }
            Stage::Mesh
                if count(&|role| role == Role::Vertices) != 1
                    || count(&|role| role == Role::Indices) != 1 =>
            {
                Err(Diagnostic::error(
                    "a mesh shader needs one 'out vertices' and one 'out indices' parameter",
                ))
            }
            _ => Ok(()),
        }
    }
}
