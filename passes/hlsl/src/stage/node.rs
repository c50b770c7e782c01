//! Reads and writes the varyings of a parameter as the one value that the source has.

use std::ops::Range;
use std::rc::Rc;

use shale_hlsl::{Number, Numeric, Scalar};
use shale_ir::{Result, Type, Value, Values};
use shale_spirv::grammar::BuiltIn;
use shale_spirv::{Opcode, build};

use crate::context::Context;
use crate::emitter::GlobalVariable;
use crate::places::{self, Base, Index, Kind, Memory, Place};
use crate::types::stored::{self, Way};
use crate::{expressions, types};

/// The variables of a value that enters or leaves a stage.
#[derive(Debug)]
pub enum Node {
    Struct { ty: Type, fields: Vec<Rc<Node>> },
    Leaf(Leaf),
}

/// Where one varying is. If it has a value for each vertex, the variable is an array of those.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// Its HLSL type.
    pub ty: Type,
    pub variable: GlobalVariable,
    /// The member, if the variable is a block.
    pub member: Option<u32>,
    /// The type that Vulkan gives a built-in, or its elements if it is an array.
    pub natural: Option<Numeric>,
    /// The elements that hold its components, if the built-in is an array.
    pub span: Option<Range<u32>>,
    pub adjustment: Adjustment,
}

/// How a built-in of Vulkan's differs from the system value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adjustment {
    None,
    NegateY,
    InvertW,
    Subtract(BuiltIn),
    /// An instruction gives it, and the variable is not used.
    HelperQuery,
    /// The variable is one flat array, with this many elements for each primitive.
    Flattened(u32),
    /// The variable has the value of each vertex of the triangle, and the first one counts.
    FirstVertex,
}

impl Node {
    /// The node of a `ty`, whose varyings are the next of `leaves`.
    pub fn new(cx: &mut Context, ty: Type, leaves: &mut impl Iterator<Item = Leaf>) -> Rc<Self> {
        Rc::new(match types::record(cx, ty) {
            Some(record) => Self::Struct {
                ty,
                fields: record
                    .fields
                    .iter()
                    .map(|field| Self::new(cx, field.ty, leaves))
                    .collect(),
            },
            None => Self::Leaf(
                leaves
                    .next()
                    .expect("the leaves come from flattening this type"),
            ),
        })
    }

    /// Its HLSL type.
    pub fn ty(&self) -> Type {
        match self {
            Self::Struct { ty, .. } | Self::Leaf(Leaf { ty, .. }) => *ty,
        }
    }

    /// The node of a field.
    pub fn field(self: &Rc<Self>, field: u32) -> &Rc<Self> {
        match &**self {
            Self::Struct { fields, .. } => &fields[field as usize],
            Self::Leaf(_) => self,
        }
    }

    /// Its value, or that of one `vertex`.
    pub fn read(&self, cx: &mut Context, vertex: Option<Index>) -> Result<Value> {
        match self {
            Self::Leaf(leaf) => leaf.read(cx, vertex),
            Self::Struct { ty, fields } => {
                let parts = fields
                    .iter()
                    .map(|field| Ok((field.read(cx, vertex)?, field.ty())))
                    .collect::<Result<Vec<_>>>()?;
                expressions::construct(cx, &parts, *ty)
            }
        }
    }

    /// The value of each of `count` vertices, with one load for each variable.
    pub fn read_all(&self, cx: &mut Context, count: u32) -> Result<Values> {
        let vertices = 0..expressions::part_count(count)? as u32;
        match self {
            Self::Leaf(leaf @ Leaf { span: Some(_), .. }) => vertices
                .map(|vertex| leaf.read(cx, Some(Index::Constant(vertex))))
                .collect(),
            Self::Leaf(leaf) => {
                let pointer = leaf.memory(None).pointer(cx);
                let all = build::load(cx, pointer);
                let read = |vertex| {
                    let held = cx.extract(all, vertex);
                    leaf.adapt(cx, held)
                };
                vertices.map(read).collect()
            }
            Self::Struct { ty, fields } => {
                let columns = fields
                    .iter()
                    .map(|field| field.read_all(cx, count))
                    .collect::<Result<Vec<_>>>()?;
                let gather = |vertex| {
                    let parts: Vec<_> = columns
                        .iter()
                        .zip(fields)
                        .map(|(column, field)| (column[vertex as usize], field.ty()))
                        .collect();
                    expressions::construct(cx, &parts, *ty)
                };
                vertices.map(gather).collect()
            }
        }
    }

    /// Writes its value, or that of one `vertex`.
    pub fn write(&self, cx: &mut Context, vertex: Option<Index>, value: Value) -> Result<()> {
        match self {
            Self::Leaf(leaf) => leaf.write(cx, vertex, value),
            Self::Struct { ty, fields } => {
                fields.iter().zip(0..).try_for_each(|(field, position)| {
                    let place = places::member(
                        cx,
                        Place {
                            ty: *ty,
                            kind: Kind::Value(value),
                        },
                        position,
                    )?;
                    let part = places::load(cx, &place)?;
                    field.write(cx, vertex, part)
                })
            }
        }
    }
}

impl Leaf {
    /// A varying of the HLSL type `ty` that is all of `variable`.
    pub fn new(ty: Type, variable: GlobalVariable) -> Self {
        Self {
            ty,
            variable,
            member: None,
            natural: None,
            span: None,
            adjustment: Adjustment::None,
        }
    }

    /// The variable, or the part of it for `vertex`.
    pub fn memory(&self, vertex: Option<Index>) -> Memory {
        let vertex =
            vertex.or((self.adjustment == Adjustment::FirstVertex).then_some(Index::Constant(0)));
        Memory::new(Base::Global(self.variable), None)
            .step(vertex)
            .step(self.member.map(Index::Constant))
    }

    /// Whether its memory holds just its own type, so that a part of it can be written in place.
    pub fn is_plain(&self, cx: &Context) -> bool {
        let is_natural = self
            .natural
            .is_none_or(|natural| Numeric::of(cx, self.ty) == Some(natural));
        is_natural && self.span.is_none() && self.adjustment == Adjustment::None
    }

    /// A pointer to element `index` of a built-in that is an array.
    fn element(&self, cx: &mut Context, vertex: Option<Index>, index: Index) -> Value {
        let (Adjustment::Flattened(stride), Some(primitive)) = (self.adjustment, vertex) else {
            return self.memory(vertex).step([index]).pointer(cx);
        };
        let [primitive, stride, index] = [primitive.value(cx), cx.uint(stride), index.value(cx)];
        let first = cx.emit(Opcode::IMul, Type::I32, &[primitive, stride]);
        let position = cx.emit(Opcode::IAdd, Type::I32, &[first, index]);
        self.memory(Some(Index::Dynamic(position))).pointer(cx)
    }

    fn read(&self, cx: &mut Context, vertex: Option<Index>) -> Result<Value> {
        if let (Some(span), Some(natural)) = (self.span.clone(), self.natural) {
            let natural = cx.intern(natural);
            let element = |index| {
                let pointer = self.element(cx, vertex, Index::Constant(index));
                (build::load(cx, pointer), natural)
            };
            let parts: Vec<_> = span.map(element).collect();
            return expressions::construct(cx, &parts, self.ty);
        }
        let held = if self.adjustment == Adjustment::HelperQuery {
            cx.emit(Opcode::IsHelperInvocationEXT, Type::I1, &[])
        } else {
            let pointer = self.memory(vertex).pointer(cx);
            build::load(cx, pointer)
        };
        self.adapt(cx, held)
    }

    /// From what the variable holds to the source's value.
    fn adapt(&self, cx: &mut Context, held: Value) -> Result<Value> {
        let Some(natural) = self.natural else {
            let wanted = cx.ty(self.ty)?;
            return stored::convert(cx, held, self.ty, None, Way::Load, wanted);
        };
        let float = Numeric::scalar(Scalar::Float);
        let value = match self.adjustment {
            Adjustment::InvertW => {
                let operands = [cx.number(float, Number::Integer(1)), cx.extract(held, 3)];
                let inverse = cx.map(Opcode::FDiv, float, &operands);
                build::insert(cx, inverse, held, &[3])
            }
            Adjustment::Subtract(base) => {
                let base = cx.read_built_in(base, natural);
                cx.map(Opcode::ISub, natural, &[held, base])
            }
            _ => held,
        };
        let natural = cx.intern(natural);
        expressions::construct(cx, &[(value, natural)], self.ty)
    }

    /// Writes `value`, a scalar `ty`, as component `index` of the built-in of `vertex`.
    pub fn write_component(
        &self,
        cx: &mut Context,
        vertex: Index,
        index: Index,
        value: Value,
        ty: Numeric,
    ) -> Result<()> {
        let scalar = self.natural.map_or(ty.scalar, |natural| natural.scalar);
        let mut value = cx.convert(value, ty, scalar);
        let index = match (index, self.span.as_ref().map_or(0, |span| span.start)) {
            (Index::Constant(index), start) => Index::Constant(start.saturating_add(index)),
            (Index::Dynamic(_), 0) => index,
            (Index::Dynamic(index), start) => {
                let start = cx.uint(start);
                Index::Dynamic(cx.emit(Opcode::IAdd, Type::I32, &[start, index]))
            }
        };
        if self.adjustment == Adjustment::NegateY {
            let operands = [index.value(cx), cx.uint(1)];
            let (is_y, negated) = (
                cx.emit(Opcode::IEqual, Type::I1, &operands),
                cx.emit(Opcode::FNegate, Type::F32, &[value]),
            );
            value = cx.emit(Opcode::Select, Type::F32, &[is_y, negated, value]);
        }
        let pointer = self.element(cx, Some(vertex), index);
        build::store(cx, pointer, value);
        Ok(())
    }

    fn write(&self, cx: &mut Context, vertex: Option<Index>, value: Value) -> Result<()> {
        let Some(natural) = self.natural else {
            return places::store(cx, &self.memory(vertex).holding(self.ty), value);
        };
        if let Some(span) = self.span.clone() {
            let mut components = expressions::Components::new(value, self.ty);
            return span.into_iter().try_for_each(|index| {
                let pointer = self.element(cx, vertex, Index::Constant(index));
                components
                    .next(cx, natural.scalar)
                    .map(|component| _ = build::store(cx, pointer, component))
            });
        }
        let natural = cx.intern(natural);
        let mut value = expressions::construct(cx, &[(value, self.ty)], natural)?;
        if self.adjustment == Adjustment::NegateY {
            let y = cx.extract(value, 1);
            let negated = cx.emit(Opcode::FNegate, Type::F32, &[y]);
            value = build::insert(cx, negated, value, &[1]);
        }
        places::store(cx, &self.memory(vertex).holding(natural), value)
    }
}
