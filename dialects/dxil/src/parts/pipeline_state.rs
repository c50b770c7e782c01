//! `PSV0`: what the runtime checks a shader against when it makes a pipeline.

use super::bytes::{Words, pad, put, string_at};
use super::dependencies::Dependencies;
use super::signature::component_type;
use crate::model::{Entry, Program, Resource, Signature, SignatureElement};
use crate::usage::{Flags, Usage};
use crate::{ResourceClass, ResourceKind, SemanticKind, ShaderKind};

/// The size of the runtime info in each version of the part, and where its later fields are.
const INFO_SIZES: [usize; 5] = [24, 36, 48, 52, 56];
const ELEMENT_COUNTS: std::ops::Range<usize> = 28..31;
const ENTRY_NAME: usize = 48;

const ELEMENT_SIZE: u32 = 16;

/// The content of the part, without the offsets into its tables. Two are equal if they say the same.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PipelineState {
    /// The runtime info, up to the name of the entry point.
    info: Vec<u8>,
    entry_name: Option<Vec<u8>>,
    group_shared_size: Option<u32>,
    resources: Vec<Vec<u32>>,
    elements: Vec<Element>,
    /// The bit masks of the outputs that depend on the view and on each input.
    dependencies: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Element {
    name: Vec<u8>,
    indices: Vec<u32>,
    /// The rest of its record, which starts with its number of rows.
    shape: [u32; 2],
}

fn resource_record(resource: &Resource, version: usize) -> Vec<u32> {
    let properties = resource.properties;
    let layout = match properties.kind {
        ResourceKind::StructuredBuffer => 2 + u32::from(properties.has_counter),
        ResourceKind::RawBuffer | ResourceKind::RTAccelerationStructure => 1,
        _ => 0,
    };
    let ty = match properties.class {
        ResourceClass::Sampler => 1,
        ResourceClass::CBuffer => 2,
        ResourceClass::Srv => 3 + layout,
        _ => 6 + layout,
    };
    let (lower, upper) = (resource.lower_bound, resource.upper_bound());
    let record = [
        ty,
        resource.space,
        lower,
        upper,
        properties.kind as u32,
        resource.has_atomic64.into(),
    ];
    record[..if version < 2 { 4 } else { 6 }].to_vec()
}

impl Element {
    fn new(program: &Program, element: &SignatureElement) -> Self {
        let (start_row, placement) = match element.is_allocated() {
            true => (
                element.start_row as u8,
                0x40 | (element.start_column as u8 & 3) << 4,
            ),
            false => (0, 0),
        };
        let shape = [
            [
                element.rows as u8,
                start_row,
                placement | element.columns & 15,
                element.kind as u8,
            ],
            [
                component_type(program, element.component),
                element.interpolation as u8,
                (element.stream as u8 & 3) << 4 | element.dynamic_mask as u8 & 15,
                0,
            ],
        ];
        let name = if element.kind == SemanticKind::Arbitrary {
            program.ir.bytes(element.name).into()
        } else {
            Vec::new()
        };
        Self {
            name,
            indices: element.indices.to_vec(),
            shape: shape.map(u32::from_le_bytes),
        }
    }
}

/// The first four words of the runtime info, which differ by stage.
fn stage_info(program: &Program, usage: &Usage, shader: &Entry) -> [u32; 4] {
    use SemanticKind::*;
    let (tessellation, geometry, mesh) = (shader.tessellation, shader.geometry, shader.mesh);
    let position = shader.outputs().has(&[Position]).into();
    let domain = tessellation.domain.map_or(0, |domain| domain as u32);
    match shader.kind {
        ShaderKind::Vertex => [position, 0, 0, 0],
        ShaderKind::Hull => [
            tessellation.input_points,
            tessellation.output_points,
            domain,
            tessellation.output_primitive,
        ],
        ShaderKind::Domain => [tessellation.input_points, position, domain, 0],
        ShaderKind::Geometry => [
            geometry.input,
            geometry.topology,
            geometry.streams.max(1),
            position,
        ],
        ShaderKind::Pixel => {
            let writes_depth = shader
                .outputs()
                .has(&[Depth, DepthLessEqual, DepthGreaterEqual]);
            let is_per_sample = shader.inputs().has(&[SampleIndex])
                || shader
                    .inputs()
                    .elements
                    .iter()
                    .any(|input| input.interpolation.is_per_sample());
            [
                u32::from(writes_depth) | u32::from(is_per_sample) << 8,
                0,
                0,
                0,
            ]
        }
        ShaderKind::Mesh => {
            let outputs = mesh.max_vertices & 0xFFFF | mesh.max_primitives << 16;
            [
                usage.group_shared_size(program, shader) as u32,
                0,
                shader.payload_size,
                outputs,
            ]
        }
        ShaderKind::Amplification => [shader.payload_size, 0, 0, 0],
        _ => [0; 4],
    }
}

fn runtime_info(program: &Program, usage: &Usage, shader: &Entry) -> Vec<u8> {
    let mut info = Vec::new();
    put(&mut info, &stage_info(program, usage, shader));
    put(
        &mut info,
        &match shader.wave_size() {
            [0, ..] => [0, u32::MAX],
            [minimum, maximum, _] => [minimum, maximum.max(minimum)],
        },
    );
    info.extend([
        shader.kind as u8,
        (program.flags & Flags::VIEW_ID != 0).into(),
    ]);
    info.extend(match shader.kind {
        ShaderKind::Geometry => (shader.geometry.max_vertices as u16).to_le_bytes(),
        _ => [
            shader.patch_or_primitive().rows(0) as u8,
            shader.mesh.topology as u8,
        ],
    });
    info.extend(
        shader
            .signatures
            .iter()
            .map(|signature| signature.elements.len() as u8),
    );
    info.push(shader.inputs().rows(0) as u8);
    info.extend((0..4).map(|stream| shader.outputs().rows(stream) as u8));
    put(&mut info, &shader.threads);
    info
}

impl PipelineState {
    /// What the part must say of `program`, unless that is a library or has too many elements.
    pub fn new(program: &Program, usage: &Usage) -> Option<Self> {
        // The part has one byte for each of these counts.
        let is_few = |count| u8::try_from(count).is_ok();
        let fits = |signature: &Signature| {
            is_few(signature.elements.len())
                && signature
                    .elements
                    .iter()
                    .all(|element| is_few(element.indices.len()))
        };
        let shader = program
            .shader()
            .filter(|shader| shader.signatures.iter().all(fits))?;
        let version = [1, 6, 8, 10]
            .into_iter()
            .filter(|&minor| program.validator_is_at_least(minor))
            .count();
        let mut info = runtime_info(program, usage, shader);
        info.truncate(INFO_SIZES[version]);
        let resources = program
            .resources_in_part_order()
            .map(|resource| resource_record(resource, version))
            .collect();
        let mut state = Self {
            info,
            resources,
            ..Self::default()
        };
        if version > 0 {
            let elements = shader
                .signatures
                .iter()
                .flat_map(|signature| &signature.elements);
            state.elements = elements
                .map(|element| Element::new(program, element))
                .collect();
            state.dependencies = Dependencies::of(program, shader);
            state.entry_name = (version > 2).then(|| program.ir.bytes(shader.name).into());
            state.group_shared_size =
                (version > 3).then(|| usage.group_shared_size(program, shader) as u32);
        }
        Some(state)
    }

    /// The part.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut strings, mut indices, mut elements) = (vec![0], Vec::new(), Vec::new());
        let mut add_string = |text: &[u8]| {
            let offset = if text.is_empty() {
                0
            } else {
                strings.len() as u32
            };
            strings.extend(text.iter().chain((offset != 0).then_some(&0)));
            offset
        };
        for element in &self.elements {
            let known =
                (0..indices.len()).find(|&start| indices[start..].starts_with(&element.indices));
            let start = known.unwrap_or(indices.len());
            indices.extend(element.indices.iter().filter(|_| known.is_none()));
            elements.extend([
                add_string(&element.name),
                start as u32,
                element.shape[0],
                element.shape[1],
            ]);
        }
        let entry_name = self.entry_name.as_deref().map(add_string);
        let late_info = Vec::from_iter(entry_name.into_iter().chain(self.group_shared_size));
        pad(&mut strings);

        let mut bytes = Vec::new();
        put(
            &mut bytes,
            &[(self.info.len() + 4 * late_info.len()) as u32],
        );
        bytes.extend(&self.info);
        put(&mut bytes, &late_info);
        put(&mut bytes, &[self.resources.len() as u32]);
        put(
            &mut bytes,
            self.resources
                .first()
                .map(|record| 4 * record.len() as u32)
                .as_slice(),
        );
        put(&mut bytes, &self.resources.concat());
        if self.info.len() > INFO_SIZES[0] {
            put(&mut bytes, &[strings.len() as u32]);
            bytes.extend(strings);
            put(&mut bytes, &[indices.len() as u32]);
            put(&mut bytes, &indices);
            put(
                &mut bytes,
                (!elements.is_empty()).then_some(ELEMENT_SIZE).as_slice(),
            );
            put(&mut bytes, &elements);
            put(&mut bytes, &self.dependencies);
        }
        bytes
    }

    /// Whether the parts have the same fields and tables, whatever those hold.
    pub fn has_layout_of(&self, other: &Self) -> bool {
        let version = |state: &Self| {
            (
                state.info.len(),
                state.entry_name.is_some(),
                state.group_shared_size.is_some(),
            )
        };
        version(self) == version(other)
            && (self.info != other.info || self.dependencies.len() == other.dependencies.len())
    }

    /// Reads a part, unless it is malformed, and says whether every entry of its tables is used.
    pub fn read(mut rest: Words) -> Option<(Self, bool)> {
        let size = rest
            .word()
            .filter(|&size| INFO_SIZES.contains(&(size as usize)))?;
        let (info, late_info) = rest
            .bytes(size.into())?
            .split_at(ENTRY_NAME.min(size as usize));
        let count = rest.word()?;
        let record_size = if count > 0 {
            rest.word().filter(|size| matches!(size, 16 | 24))?
        } else {
            0
        };
        let resources = (0..count)
            .map(|_| rest.list(record_size / 4))
            .collect::<Option<_>>()?;
        let mut state = Self {
            info: info.into(),
            resources,
            ..Self::default()
        };
        let Some(counts) = info.get(ELEMENT_COUNTS) else {
            return rest.0.is_empty().then_some((state, true));
        };

        let size = rest.word().filter(|size| size % 4 == 0)?;
        let strings = rest.bytes(size.into())?;
        let indices = rest.word().and_then(|count| rest.list(count))?;
        let (mut unused_strings, mut used_indices) = (strings.to_vec(), vec![false; indices.len()]);
        let mut string = |offset: u32| {
            let text = string_at(strings, offset)?;
            unused_strings[offset as usize..][..text.len()].fill(0);
            Some(text.to_vec())
        };
        let count: u32 = counts.iter().copied().map(u32::from).sum();
        if count > 0 && rest.word()? != ELEMENT_SIZE {
            return None;
        }
        for _ in 0..count {
            let [name, start, shape @ ..] = rest.words::<4>()?;
            let rows = start as usize..start as usize + usize::from(shape[0] as u8);
            used_indices.get_mut(rows.clone())?.fill(true);
            state.elements.push(Element {
                name: string(name)?,
                indices: indices[rows].to_vec(),
                shape,
            });
        }
        let mut late_info = Words(late_info);
        if let Some(offset) = late_info.word() {
            state.entry_name = Some(string(offset)?);
        }
        state.group_shared_size = late_info.word();
        state.dependencies = rest.list((rest.0.len() / 4) as u32)?;
        let all_used =
            unused_strings.iter().all(|&byte| byte == 0) && !used_indices.contains(&false);
        rest.0.is_empty().then_some((state, all_used))
    }
}
