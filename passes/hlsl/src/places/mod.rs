//! Places: what can be loaded and stored.
//!
//! Many of HLSL's places are no pointer in SPIR-V: a swizzle, a bit-field, a texel, a row of a matrix
//! that is stored by columns. So narrowing a place emits nothing, and only makes a longer [`Place`].
//! The instructions come when it is [loaded](load) or [stored](store), with one access chain.

mod access;
mod choices;
mod narrow;
pub mod parts;

use std::rc::Rc;

use shale_hlsl::ResourceType;
use shale_ir::{Name, SmallVec, Type, Value, Values};
use shale_spirv::{build, constants};

pub use self::access::{is_write_only, load, store};
pub use self::narrow::{element, index, member, swizzle};
use crate::context::Context;
use crate::emitter::GlobalVariable;
use crate::globals::ResourceId;
use crate::stage::Node;
use crate::types::layout::Layout;
use crate::types::slots::Bits;

/// A place that holds the HLSL type `ty`.
#[derive(Clone, Debug)]
pub struct Place {
    pub ty: Type,
    pub kind: Kind,
}

/// How a place is reached.
#[derive(Clone, Debug)]
pub enum Kind {
    Memory(Memory),
    /// A row of the matrix in `memory`, which is stored as an array of columns.
    TransposedRow {
        memory: Memory,
        row: Index,
    },
    /// Two or more components, counted row by row.
    Swizzle {
        base: Rc<Place>,
        components: SmallVec<[u32; 4]>,
    },
    Bits {
        word: Rc<Place>,
        bits: Bits,
    },
    /// A part of a place that can only be read and written whole.
    Part {
        whole: Rc<Place>,
        index: Index,
    },
    Texel(Texel),
    /// A resource that the application binds, or an element of an array of them.
    Descriptor {
        resource: ResourceId,
        indices: Indices,
    },
    /// A struct or an array whose parts are separate places.
    Group(Rc<[Place]>),
    /// The outputs of a mesh shader: the whole array, or what belongs to one `vertex` or primitive.
    MeshOutput {
        node: Rc<Node>,
        vertex: Option<Value>,
    },
    /// The specialization constant of this symbol.
    Specialized(Name),
    /// A value that can only be read.
    Value(Value),
}

/// A subscript of a texture.
#[derive(Clone, Copy, Debug)]
pub struct Texel {
    /// The handle of the texture.
    pub image: Value,
    pub texture: ResourceType,
    pub coordinate: Value,
    /// The level of `.mips[level]` or the sample of `.sample[sample]`.
    pub level_or_sample: Option<Value>,
}

/// A place that a pointer can be made to.
#[derive(Clone, Debug)]
pub struct Memory {
    pub base: Base,
    pub indices: Indices,
    /// How it is laid out, if it is in a buffer.
    pub layout: Option<Layout>,
    /// The alignment of `base`, if it is a device address.
    pub alignment: Option<u32>,
}

/// Where an access chain starts.
#[derive(Clone, Copy, Debug)]
pub enum Base {
    Global(GlobalVariable),
    Pointer(Value),
}

/// One step of an access chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Index {
    Constant(u32),
    Dynamic(Value),
}

/// The steps of an access chain.
pub type Indices = SmallVec<[Index; 3]>;

impl Index {
    /// The step that the SPIR-V integer `value` makes.
    pub fn of(cx: &Context, value: Value) -> Self {
        let constant = constants::integer_of(cx, value).and_then(|bits| bits.try_into().ok());
        constant.map_or(Self::Dynamic(value), Self::Constant)
    }

    /// The step as a value.
    pub fn value(self, cx: &mut Context) -> Value {
        match self {
            Self::Constant(index) => cx.uint(index),
            Self::Dynamic(value) => value,
        }
    }
}

impl Place {
    /// Whether the shader may store to it.
    pub fn is_writable(&self, cx: &Context) -> bool {
        match &self.kind {
            Kind::Memory(memory) | Kind::TransposedRow { memory, .. } => {
                access::is_writable(cx, memory)
            }
            Kind::Swizzle { base: whole, .. }
            | Kind::Bits { word: whole, .. }
            | Kind::Part { whole, .. } => whole.is_writable(cx),
            Kind::Texel(texel) => texel.texture.is_writable(),
            Kind::MeshOutput { .. } => true,
            Kind::Descriptor { .. } | Kind::Group(_) | Kind::Specialized(_) | Kind::Value(_) => {
                false
            }
        }
    }
}

impl Memory {
    /// All that `base` points to.
    pub fn new(base: Base, layout: Option<Layout>) -> Self {
        Self {
            base,
            indices: Indices::new(),
            layout,
            alignment: None,
        }
    }

    /// The part of it that `steps` lead to.
    pub fn step(mut self, steps: impl IntoIterator<Item = Index>) -> Self {
        self.indices.extend(steps);
        self
    }

    /// The place that it is, given that it holds the HLSL type `ty`.
    pub fn holding(self, ty: Type) -> Place {
        Place {
            ty,
            kind: Kind::Memory(self),
        }
    }

    /// Emits the access chain.
    pub fn pointer(&self, cx: &mut Context) -> Value {
        let base = match self.base {
            Base::Global(variable) => cx.address(variable),
            Base::Pointer(pointer) => pointer,
        };
        let indices: Values = self.indices.iter().map(|index| index.value(cx)).collect();
        build::access_chain(cx, base, &indices)
    }
}

/// What the old place `old` has become. An old value that is no place is one that can only be read.
pub fn of(cx: &Context, old: Value) -> Place {
    if let Some(place) = cx.places.get(&old) {
        return place.clone();
    }
    let (ty, new) = (cx.hlsl_type(old), cx.value(old));
    if ty == cx.source_type(old) {
        return Place {
            ty,
            kind: Kind::Value(new),
        };
    }
    Memory::new(Base::Pointer(new), None).holding(ty)
}
