//! The root signature: that it is sound, and binds each resource where the shader expects it.

use shale_dxil::model::Resource;
use shale_dxil::parts::Words;
use shale_dxil::{ResourceClass, ResourceKind, ShaderKind};

use crate::Context;
use crate::Rule::ContainerRootSignatureIncompatible;
use crate::resources::label;

/// The visibility of what every stage sees.
const EVERYWHERE: u32 = 0;

/// Each stage, with the visibility of what only it sees and the flag that denies it the root signature.
const STAGES: [(ShaderKind, u32, u32); 7] = [
    (ShaderKind::Vertex, 1, 0x2),
    (ShaderKind::Hull, 2, 0x4),
    (ShaderKind::Domain, 3, 0x8),
    (ShaderKind::Geometry, 4, 0x10),
    (ShaderKind::Pixel, 5, 0x20),
    (ShaderKind::Amplification, 6, 0x100),
    (ShaderKind::Mesh, 7, 0x200),
];

/// A range of registers that the root signature binds.
#[derive(Clone, Copy)]
struct Binding {
    class: ResourceClass,
    space: u32,
    first: u32,
    last: u32,
    visibility: u32,
    /// Whether it is an address in the root itself, which can only stand for a plain buffer.
    is_address: bool,
}

impl Binding {
    fn single(class: ResourceClass, [first, space]: [u32; 2], visibility: u32) -> Self {
        Self {
            class,
            space,
            first,
            last: first,
            visibility,
            is_address: false,
        }
    }
}

fn read_table(
    part: Words,
    mut table: Words,
    version: u32,
    visibility: u32,
    bindings: &mut Vec<Binding>,
) -> Option<()> {
    let [count, offset] = table.words()?;
    let (mut ranges, start) = (part.at(offset)?, bindings.len());
    for _ in 0..count {
        let [class, length, first, space] = ranges.words()?;
        ranges.bytes(4 * u64::from(version))?;
        let last = if length == u32::MAX {
            length
        } else {
            first.checked_add(length.checked_sub(1)?)?
        };
        let class =
            ResourceClass::from_number(class).filter(|&class| class != ResourceClass::Invalid)?;
        bindings.push(Binding {
            last,
            ..Binding::single(class, [first, space], visibility)
        });
    }
    // Samplers have a heap of their own, so a table holds either only them or none.
    let samplers = bindings[start..]
        .iter()
        .filter(|range| range.class == ResourceClass::Sampler)
        .count();
    (samplers == 0 || samplers == count as usize).then_some(())
}

/// The bindings and the flags of a root signature, unless it is broken.
fn read(part: Words) -> Option<(Vec<Binding>, u32)> {
    /// The words of a static sampler before its register, its space and its visibility.
    const SAMPLER_STATE: u64 = 10;
    let [
        version @ (1 | 2),
        parameter_count,
        parameters,
        sampler_count,
        samplers,
        flags,
    ] = part.at(0)?.words()?
    else {
        return None;
    };
    let (mut bindings, mut parameters, mut samplers) =
        (Vec::new(), part.at(parameters)?, part.at(samplers)?);
    for _ in 0..parameter_count {
        let [kind, visibility @ ..=7, offset] = parameters.words()? else {
            return None;
        };
        let mut payload = part.at(offset)?;
        // After tables come constants, and then addresses.
        let classes = [
            ResourceClass::CBuffer,
            ResourceClass::CBuffer,
            ResourceClass::Srv,
            ResourceClass::Uav,
        ];
        match kind.checked_sub(1) {
            None => read_table(part, payload, version, visibility, &mut bindings)?,
            Some(index) => bindings.push(Binding {
                is_address: index > 0,
                ..Binding::single(*classes.get(index as usize)?, payload.words()?, visibility)
            }),
        }
        // Tables could share their ranges, and so have far more than the part has bytes.
        (bindings.len() <= part.0.len()).then_some(())?;
    }
    for _ in 0..sampler_count {
        samplers.bytes(4 * SAMPLER_STATE)?;
        bindings.push(Binding::single(
            ResourceClass::Sampler,
            samplers.words()?,
            samplers.word()?,
        ));
    }
    Some((bindings, flags))
}

/// The bindings that a stage sees, in the order of their registers.
fn visible(bindings: &[Binding], visibility: u32) -> Vec<Binding> {
    let mut visible: Vec<_> = bindings
        .iter()
        .copied()
        .filter(|binding| [EVERYWHERE, visibility].contains(&binding.visibility))
        .collect();
    visible.sort_by_key(|binding| (binding.class, binding.space, binding.first));
    visible
}

fn has_overlap(bindings: &[Binding]) -> bool {
    bindings.array_windows().any(|[one, next]| {
        (one.class, one.space) == (next.class, next.space) && one.last >= next.first
    })
}

fn is_bound(bindings: &[Binding], resource: &Resource) -> bool {
    let view = resource.properties;
    let start = (view.class, resource.space, resource.lower_bound);
    let before = &bindings[..bindings
        .partition_point(|binding| (binding.class, binding.space, binding.first) <= start)];
    // An array without an end needs only its first register to be bound.
    let last = if resource.count == u32::MAX {
        resource.lower_bound
    } else {
        resource.upper_bound()
    };
    let is_plain = !view.kind.is_typed() && view.kind != ResourceKind::TBuffer && !view.has_counter;
    before.last().is_some_and(|binding| {
        (binding.class, binding.space) == (view.class, resource.space)
            && binding.last >= last
            && (is_plain || !binding.is_address)
    })
}

pub(super) fn check(cx: &mut Context, bytes: &[u8]) {
    let rule = ContainerRootSignatureIncompatible;
    let Some((bindings, flags)) = read(Words(bytes)) else {
        return cx.report(rule, "it is malformed");
    };
    cx.require_of(
        !STAGES
            .iter()
            .any(|stage| has_overlap(&visible(&bindings, stage.1))),
        rule,
        "two of its ranges overlap",
    );
    let stage = STAGES.iter().find(|stage| stage.0 == cx.program.model.kind);
    let (visibility, denial) = stage.map_or((EVERYWHERE, 0), |stage| (stage.1, stage.2));
    let bindings = if flags & denial == 0 {
        visible(&bindings, visibility)
    } else {
        Vec::new()
    };
    for resource in &cx.program.resources {
        cx.require_of(is_bound(&bindings, resource), rule, label(cx, resource));
    }
}
