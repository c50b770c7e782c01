//! The table of resources, and what a handle says of its resource.

use shale_ir::{Attribute, Ir, Name, Type};

use super::fields::{Field, Parsed};
use crate::{
    ArrayType, ComponentType, Constant, ResourceClass, ResourceKind, Shape, constants, pointee,
};

/// What an operation needs to know of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResourceProperties {
    /// How it is bound.
    pub class: ResourceClass,
    /// Its shape.
    pub kind: ResourceKind,
    /// For a typed resource: the type of its components.
    pub component: ComponentType,
    /// For a typed resource: how many components an element has.
    pub component_count: u32,
    /// A structured buffer's stride, a constant buffer's size, a feedback texture's type or a
    /// sampler's mode.
    pub detail: u32,
    /// Whether it has a counter.
    pub has_counter: bool,
    /// Whether it is rasterizer-ordered.
    pub ordered: bool,
    /// Whether it is `globallycoherent`.
    pub globally_coherent: bool,
    /// Whether it is `reordercoherent`.
    pub reorder_coherent: bool,
}

impl ResourceProperties {
    /// The `detail` of a sampler that compares.
    pub const COMPARISON: u32 = 1;

    fn new(class: ResourceClass, kind: ResourceKind) -> Self {
        Self {
            class,
            kind,
            component: ComponentType::Invalid,
            component_count: 0,
            detail: 0,
            has_counter: false,
            ordered: false,
            globally_coherent: false,
            reorder_coherent: false,
        }
    }

    /// Unpacks the two words that `AnnotateHandle` takes.
    pub(crate) fn unpack([basic, extra]: [u32; 2]) -> Self {
        let bit = |index: u32| basic >> index & 1 != 0;
        let kind = ResourceKind::from_number(basic as u8).unwrap_or(ResourceKind::Invalid);
        let class = match kind {
            ResourceKind::Invalid => ResourceClass::Invalid,
            ResourceKind::Sampler => ResourceClass::Sampler,
            ResourceKind::CBuffer => ResourceClass::CBuffer,
            _ if bit(12) => ResourceClass::Uav,
            _ => ResourceClass::Srv,
        };
        let [component, count, ..] = if kind.is_typed() {
            extra.to_le_bytes()
        } else {
            [0; 4]
        };
        Self {
            class,
            kind,
            component: ComponentType::from_number(component).unwrap_or(ComponentType::Invalid),
            component_count: count.into(),
            detail: if class == ResourceClass::Sampler {
                bit(15).into()
            } else {
                extra
            },
            has_counter: bit(15) && class != ResourceClass::Sampler,
            ordered: bit(13),
            globally_coherent: bit(14),
            reorder_coherent: bit(16),
        }
    }
}

/// A range of registers that resources of one type are bound to.
#[derive(Clone, Debug)]
pub struct Resource {
    /// What it is.
    pub properties: ResourceProperties,
    /// Its number among those of its class.
    pub id: u32,
    /// In a library: the global variable that stands for it.
    pub symbol: Option<Name>,
    /// Its type in the source, without the arrays around it.
    pub ty: Type,
    /// Whether there are arrays around that type.
    pub is_array: bool,
    /// Its name in the source, unless that was stripped.
    pub name: Name,
    /// Its register space.
    pub space: u32,
    /// Its first register, which is all ones if it is not bound yet.
    pub lower_bound: u32,
    /// How many registers it has, which is all ones if there is no end to them.
    pub count: u32,
    /// For a multisampled texture: how many samples the source gave it.
    pub sample_count: u32,
    /// Whether 64-bit atomic operations work on it.
    pub has_atomic64: bool,
}

/// How many scalars an element of a typed resource has, by the first member of its struct.
fn component_count(ir: &Ir, ty: Type) -> u32 {
    let shape = Shape::of(ir, ty);
    match shape {
        Shape::Struct(ty) => ty.members.iter().fold(0, |sum, &member| {
            component_count(ir, member).saturating_add(sum)
        }),
        Shape::Vector(_) | Shape::Array(_) => {
            let length = u32::try_from(shape.length().unwrap_or(0)).unwrap_or(u32::MAX);
            length.saturating_mul(
                shape
                    .member(None)
                    .map_or(0, |element| component_count(ir, element)),
            )
        }
        _ => 1,
    }
}

impl Resource {
    /// Its last register.
    pub fn upper_bound(&self) -> u32 {
        if self.count == u32::MAX {
            u32::MAX
        } else {
            self.lower_bound.wrapping_add(self.count).wrapping_sub(1)
        }
    }

    /// The resources of all four classes.
    pub(super) fn read_all(field: Field) -> Parsed<Vec<Self>> {
        let classes = [
            ResourceClass::Srv,
            ResourceClass::Uav,
            ResourceClass::CBuffer,
            ResourceClass::Sampler,
        ];
        let mut resources = Vec::new();
        if !field.is_null() {
            for (class, list) in classes
                .into_iter()
                .zip(field.called("the resources").tuple::<4>()?)
            {
                for record in list.list()? {
                    resources.push(Self::read(class, record.called("a resource"))?);
                }
            }
        }
        Ok(resources)
    }

    fn read(class: ResourceClass, record: Field) -> Parsed<Self> {
        let fields: Vec<_> = record.list()?.collect();
        let [id, variable, name, space, lower_bound, count, rest @ ..] = &fields[..] else {
            return Err(record.expected("a longer tuple"));
        };
        let ir = record.ir();
        let variable: Attribute = variable.attribute;
        let ty = Constant::of(ir, variable)
            .ok_or_else(|| record.expected("a constant as the variable"))?
            .1;
        let ty = pointee(ir, ty).unwrap_or(ty);
        let mut resource = Self {
            properties: ResourceProperties::new(class, ResourceKind::Invalid),
            id: id.number()?,
            symbol: constants::base_symbol(ir, variable),
            ty: Shape::innermost(ir, ty),
            is_array: ty.is::<ArrayType>(ir),
            name: name.string()?,
            space: space.number()?,
            lower_bound: lower_bound.number()?,
            count: count.number()?,
            sample_count: 0,
            has_atomic64: false,
        };
        let extra = resource
            .read_class_fields(rest)?
            .ok_or_else(|| record.expected("another number of fields"))?;
        extra.tagged(|tag, value| resource.read_property(tag, value))?;
        if resource.properties.kind.is_typed() {
            let element = Shape::of(ir, resource.ty).member(Some(0));
            resource.properties.component_count =
                element.map_or(0, |element| component_count(ir, element));
        }
        Ok(resource)
    }

    /// Reads the fields that differ by class, and returns the list of tagged properties.
    fn read_class_fields<'t, 'a>(
        &mut self,
        fields: &[Field<'t, 'a>],
    ) -> Parsed<Option<Field<'t, 'a>>> {
        let properties = &mut self.properties;
        let kind = |field: &Field| {
            Ok(ResourceKind::from_number(field.number()?).unwrap_or(ResourceKind::Invalid))
        };
        match (properties.class, fields) {
            (ResourceClass::Srv, [shape, samples, _]) => {
                (properties.kind, self.sample_count) = (kind(shape)?, samples.number()?);
            }
            (ResourceClass::Uav, [shape, coherent, counter, ordered, _]) => {
                (properties.kind, properties.globally_coherent) = (kind(shape)?, coherent.flag()?);
                (properties.has_counter, properties.ordered) = (counter.flag()?, ordered.flag()?);
            }
            (ResourceClass::CBuffer, [size, _]) => {
                (properties.kind, properties.detail) = (ResourceKind::CBuffer, size.number()?);
            }
            (ResourceClass::Sampler, [mode, _]) => {
                (properties.kind, properties.detail) = (ResourceKind::Sampler, mode.number()?);
            }
            _ => return Ok(None),
        }
        Ok(fields.last().copied())
    }

    fn read_property(&mut self, tag: u32, value: Field) -> Parsed<()> {
        let properties = &mut self.properties;
        match (properties.class, tag) {
            (ResourceClass::CBuffer, 0) if value.flag()? => properties.kind = ResourceKind::TBuffer,
            (ResourceClass::CBuffer, 0) => {}
            (ResourceClass::CBuffer | ResourceClass::Sampler, _) => return Err(value.unknown(tag)),
            (_, 0) => {
                properties.component =
                    ComponentType::from_number(value.number()?).unwrap_or(ComponentType::Invalid)
            }
            (_, 1) | (ResourceClass::Uav, 2) => properties.detail = value.number()?,
            (ResourceClass::Uav, 3) => self.has_atomic64 = value.flag()?,
            (ResourceClass::Uav, 4) => properties.reorder_coherent = value.flag()?,
            _ => return Err(value.unknown(tag)),
        }
        Ok(())
    }
}
