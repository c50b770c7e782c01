//! Typed views of the metadata that makes an LLVM module a shader.
//!
//! A [`Program`] is read from the IR and holds nothing that the IR does not. Values that are out of
//! range are kept as they are, for the validator to judge.

mod annotations;
mod entry;
pub(crate) mod fields;
mod node;
mod resources;
mod signature;

use std::fmt;

pub use annotations::{FieldAnnotation, StructAnnotation};
pub(crate) use entry::FLAGS_TAG;
pub use entry::{Entry, Geometry, Mesh, Tessellation, WaveSize};
use fields::{Field, Parsed};
pub use node::{Node, NodeId, NodePort};
pub use resources::{Resource, ResourceProperties};
use rustc_hash::FxHashMap;
use shale_ir::{Attribute, Ir, Name, Op, SymbolTable, Type};
pub use signature::{Signature, SignatureElement};

use crate::{DataLayout, MetadataTable, Module, ResourceClass, ShaderKind, constants};

/// The last minor shader model that shale knows.
pub const LATEST_MODEL: u32 = 9;

/// Why a module is not a [`Program`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Malformed {
    /// It has this shader model, which does not exist or is past [`LATEST_MODEL`].
    ShaderModel(String),
    /// Its metadata does not have the shape that it must.
    Metadata(String),
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ShaderModel(name) => write!(f, "the shader model `{name}` is not supported"),
            Self::Metadata(message) => f.write_str(message),
        }
    }
}

/// A major and a minor version.
pub type Version = (u32, u32);

/// A stage in shader model 6.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShaderModel {
    /// The stage, or `Library`.
    pub kind: ShaderKind,
    /// What follows the 6.
    pub minor: u32,
}

impl ShaderModel {
    /// The minor model of a library that is only for linking, `lib_6_x`.
    pub const OFFLINE: u32 = 15;

    /// The names of the stages, each with the first minor model that has it.
    const STAGES: [(&str, ShaderKind, u32); 9] = [
        ("ps", ShaderKind::Pixel, 0),
        ("vs", ShaderKind::Vertex, 0),
        ("gs", ShaderKind::Geometry, 0),
        ("hs", ShaderKind::Hull, 0),
        ("ds", ShaderKind::Domain, 0),
        ("cs", ShaderKind::Compute, 0),
        ("lib", ShaderKind::Library, 1),
        ("ms", ShaderKind::Mesh, 5),
        ("as", ShaderKind::Amplification, 5),
    ];

    fn read(field: Field) -> Parsed<Self> {
        let [stage, major, minor] = field.tuple()?;
        let (stage, major, minor) = (
            field.ir().text(stage.string()?),
            major.number()?,
            minor.number()?,
        );
        let has_model = |first| {
            (first..=LATEST_MODEL).contains(&minor) || (stage, minor) == ("lib", Self::OFFLINE)
        };
        match Self::STAGES
            .iter()
            .find(|&&(name, _, first)| name == stage && major == 6 && has_model(first))
        {
            Some(&(_, kind, _)) => Ok(Self { kind, minor }),
            None => Err(Malformed::ShaderModel(format!("{stage}_{major}_{minor}"))),
        }
    }
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stage = Self::STAGES.iter().find(|stage| stage.1 == self.kind);
        write!(
            f,
            "{}_6_{}",
            stage.map_or("lib", |stage| stage.0),
            self.minor
        )
    }
}

/// A module as a shader or a library of them.
pub struct Program<'a> {
    /// The IR that it was read from.
    pub ir: &'a Ir,
    /// Its `dxil.module`.
    pub module: Op,
    /// Its functions and variables.
    pub symbols: SymbolTable,
    /// Its metadata.
    pub metadata: MetadataTable<'a>,
    /// The sizes of its types.
    pub layout: DataLayout,
    /// The version of DXIL that it is in.
    pub dxil_version: Version,
    /// The version of the validator that it was made for, which also sets the form of its parts.
    pub validator_version: Version,
    /// Its stage and shader model.
    pub model: ShaderModel,
    /// The [shader flags](crate::usage::Flags) that it declares.
    pub flags: u64,
    /// Its SRVs, UAVs, constant buffers and samplers, in that order.
    pub resources: Vec<Resource>,
    /// Its shaders. Only a library may have more or fewer than one.
    pub entries: Vec<Entry>,
    /// The layouts of its structs, unless those were stripped.
    pub annotations: FxHashMap<Type, StructAnnotation>,
    /// The place in `resources` of the one that each variable stands for.
    variables: FxHashMap<Name, usize>,
}

/// The shaders in the records of `dx.entryPoints`, with the flags and the resources of the first.
fn read_entries(records: &[Field], model: ShaderModel) -> Parsed<(Vec<Entry>, u64, Vec<Resource>)> {
    let records = records.iter().map(|&record| Entry::read(record, model));
    let records = records.collect::<Parsed<Vec<_>>>()?;
    let (first, resources) = records
        .first()
        .ok_or_else(|| Malformed::Metadata("dx.entryPoints is missing".into()))?;
    let (flags, resources) = (first.flags, Resource::read_all(*resources)?);
    // A library's first record is only there to hold its flags and resources.
    let is_header = model.kind == ShaderKind::Library && first.function.is_none();
    let entries = records.into_iter().skip(usize::from(is_header));
    Ok((entries.map(|(entry, _)| entry).collect(), flags, resources))
}

impl<'a> Program<'a> {
    /// Reads the metadata of `module`, a verified `dxil.module`.
    pub fn new(ir: &'a Ir, module: Op) -> Result<Self, Malformed> {
        let metadata = MetadataTable::new(ir, module);
        let list = |name: &'static str| {
            let nodes = metadata
                .named(name)
                .map(|list| list.fields.nodes)
                .unwrap_or_default();
            nodes
                .into_iter()
                .map(|node| Field::new(ir, &metadata, name, node))
                .collect::<Vec<_>>()
        };
        let only = |name| match list(name)[..] {
            [node] => Ok(node),
            _ => Err(Malformed::Metadata(format!(
                "{name} must have exactly one node"
            ))),
        };
        let version = |name| only(name)?.numbers().map(|[major, minor]| (major, minor));

        let dxil_version = version("dx.version")?;
        let validator_version = if list("dx.valver").is_empty() {
            (1, 0)
        } else {
            version("dx.valver")?
        };
        let model = ShaderModel::read(only("dx.shaderModel")?)?;
        let records = if model.kind == ShaderKind::Library {
            list("dx.entryPoints")
        } else {
            vec![only("dx.entryPoints")?]
        };
        let (entries, flags, resources) = read_entries(&records, model)?;
        let mut annotations = FxHashMap::default();
        list("dx.typeAnnotations")
            .into_iter()
            .try_for_each(|node| annotations::read(node, &mut annotations))?;

        let variables = resources
            .iter()
            .enumerate()
            .filter_map(|(index, one)| Some((one.symbol?, index)))
            .collect();
        let layout = ir
            .get::<Module>(module)
            .and_then(|module| module.data_layout);
        Ok(Self {
            ir,
            module,
            symbols: SymbolTable::new(ir, module),
            metadata,
            layout: DataLayout::new(layout.map_or("", |layout| ir.text(layout))),
            dxil_version,
            validator_version,
            model,
            flags,
            resources,
            entries,
            annotations,
            variables,
        })
    }

    /// Whether it is a library.
    pub fn is_library(&self) -> bool {
        self.model.kind == ShaderKind::Library
    }

    /// Its one shader, unless it is a library.
    pub fn shader(&self) -> Option<&Entry> {
        self.entries.first().filter(|_| !self.is_library())
    }

    /// Whether it was made for validator 1.`minor` or a later one, or for none in particular.
    pub fn validator_is_at_least(&self, minor: u32) -> bool {
        self.validator_version >= (1, minor) || self.validator_version == (0, 0)
    }

    /// Its resources of one class.
    pub fn resources_of(&self, class: ResourceClass) -> &[Resource] {
        let before = |class| {
            self.resources
                .partition_point(|resource| (resource.properties.class as u8) < class)
        };
        &self.resources[before(class as u8)..before(class as u8 + 1)]
    }

    /// The resource that the global variable `name` stands for.
    pub fn resource_of_variable(&self, name: Name) -> Option<&Resource> {
        self.variables
            .get(&name)
            .map(|&index| &self.resources[index])
    }

    /// Its resources in the order that the container's parts list them.
    pub(crate) fn resources_in_part_order(&self) -> impl Iterator<Item = &Resource> {
        let classes = [
            ResourceClass::CBuffer,
            ResourceClass::Sampler,
            ResourceClass::Srv,
            ResourceClass::Uav,
        ];
        classes
            .into_iter()
            .flat_map(|class| self.resources_of(class))
    }

    /// The bytes that a value of `ty` takes.
    pub fn size_of(&self, ty: Type) -> u64 {
        self.layout.size(self.ir, ty)
    }

    /// The function called `name`, if it has a body.
    pub fn definition(&self, name: Name) -> Option<Op> {
        self.symbols
            .get(name)
            .filter(|&function| self.ir.body(function).is_some())
    }

    /// The integers in the constant array that the named metadata `name` holds.
    pub(crate) fn named_array(&self, name: &str) -> Option<Vec<u64>> {
        let node: Attribute = *self.metadata.named(name)?.nodes.first()?;
        constants::integers(self.ir, *self.metadata.tuple(node)?.first()?)
    }
}
