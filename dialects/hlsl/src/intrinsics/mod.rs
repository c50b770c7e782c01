//! The intrinsic functions and the methods of built-in objects: one table, from signature to op.
//!
//! A checker finds a row with [`Intrinsic::function`] or [`Intrinsic::method`], picks an overload
//! with [`Intrinsic::resolve`], converts the arguments as that says, and calls
//! [`Intrinsic::build`]. Each row is an op of its own, such as `hlsl.clamp` or
//! `hlsl.texture.Sample`:
//!
//! - Its operands are the object, if it is a method, then the arguments that are not `out`. An
//!   object is a value, except that a `RayQuery` is a place.
//! - Its results are the return value, if there is one, then the `out` arguments.

mod overloads;
mod signature;
mod table;
mod verify;

use shale_ir::{
    Anchor, Arity, Builder, Directive, Ir, Op, OpInfo, Schema, Syntax, Traits, Type, Value,
    ValueField,
};

pub use overloads::{Arguments, Overload};
pub use signature::Passing;
pub use table::Intrinsic;
use table::OPS;

use crate::{Class, ResourceKind, ResourceType, Scalar};

/// The scope or the sort of object that a row's name is looked up in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Global,
    /// The `vk` namespace.
    Vulkan,
    Texture,
    Subpass,
    /// Byte-address buffers.
    Raw,
    Structured,
    Stream,
    RayQuery,
}

/// The scalars that `T` may stand for in a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Domain {
    Any,
    /// Any but `bool`.
    Number,
    /// Floats of at most 32 bits.
    Float,
    FloatOrDouble,
    Integer,
    Unsigned,
    /// Signed integers, to which an unsigned one does not convert.
    Signed,
    /// Integers and floats of one width.
    Bits(u8),
    /// Integers of one width.
    IntegerBits(u8),
}

impl Domain {
    /// What `T` becomes when the arguments have `scalar` in common, if they are acceptable.
    fn admit(self, scalar: Scalar) -> Option<Scalar> {
        let concrete = scalar.concrete();
        let class = if scalar == Scalar::Bool {
            Class::Signed
        } else {
            scalar.class()
        };
        let integer_class = if class == Class::Float {
            Class::Signed
        } else {
            class
        };
        Some(match self {
            Self::Any => concrete,
            Self::Number if scalar == Scalar::Bool => Scalar::Int,
            Self::Number => concrete,
            Self::Float if scalar == Scalar::Double => Scalar::Float,
            Self::Float | Self::FloatOrDouble if scalar.is_float() => concrete,
            Self::Float | Self::FloatOrDouble => Scalar::Float,
            Self::Integer if scalar.is_integer() => concrete,
            Self::Integer => Scalar::Int,
            Self::Signed if class == Class::Unsigned => return None,
            Self::Signed => Self::Integer.admit(scalar)?,
            Self::Unsigned if scalar.is_float() => return None,
            Self::Unsigned => Scalar::of(Class::Unsigned, scalar.bits()),
            Self::Bits(bits)
                if scalar.is_float() && !scalar.is_literal() && scalar.bits() > bits.into() =>
            {
                return None;
            }
            Self::Bits(bits) => Scalar::of(class, bits.into()),
            Self::IntegerBits(bits) => Scalar::of(integer_class, bits.into()),
        })
    }
}

/// A row of the table.
struct Row {
    intrinsic: Intrinsic,
    family: Family,
    name: &'static str,
    domain: Domain,
    /// The overloads, in the notation of [`signature`].
    signatures: &'static str,
}

impl Intrinsic {
    fn row(self) -> &'static Row {
        &table::ROWS[self as usize]
    }

    fn rows(family: Family) -> impl Iterator<Item = &'static Row> {
        table::ROWS.iter().filter(move |row| row.family == family)
    }

    /// Its name in the source, without a namespace.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Where its name is looked up.
    pub fn family(self) -> Family {
        self.row().family
    }

    /// The function called `name`: `lerp`, `vk::ReadClock`.
    pub fn function(name: &str) -> Option<Self> {
        let (family, name) = match name.strip_prefix("vk::") {
            Some(name) => (Family::Vulkan, name),
            None => (Family::Global, name),
        };
        Self::rows(family)
            .find(|row| row.name == name)
            .map(|row| row.intrinsic)
    }

    /// Every function outside a namespace.
    pub fn functions() -> impl Iterator<Item = Self> {
        Self::rows(Family::Global).map(|row| row.intrinsic)
    }

    /// The method of `object` called `name`.
    pub fn method(object: &ResourceType, name: &str) -> Option<Self> {
        Self::methods_where(*object, |row| row.name == name).next()
    }

    /// Every method of `object`.
    pub fn methods(object: &ResourceType) -> impl Iterator<Item = Self> {
        Self::methods_where(*object, |_| true)
    }

    fn methods_where(
        object: ResourceType,
        wanted: impl Fn(&Row) -> bool,
    ) -> impl Iterator<Item = Self> {
        let family = match object.kind {
            ResourceKind::Texture
            | ResourceKind::SampledTexture
            | ResourceKind::FeedbackTexture => Some(Family::Texture),
            ResourceKind::SubpassInput => Some(Family::Subpass),
            ResourceKind::ByteAddressBuffer => Some(Family::Raw),
            ResourceKind::RayQuery => Some(Family::RayQuery),
            _ if object.is_structured() => Some(Family::Structured),
            _ => object.is_stream().then_some(Family::Stream),
        };
        let applies = move |row: &Row| {
            signature::overloads(row.signatures, Some(object))
                .next()
                .is_some()
        };
        let rows = family.into_iter().flat_map(Self::rows);
        rows.filter(move |row| wanted(row) && applies(row))
            .map(|row| row.intrinsic)
    }

    /// Its op.
    pub fn info(self) -> &'static OpInfo {
        &OPS[self as usize]
    }

    /// The intrinsic that `op` calls, if it calls one.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let info = ir.info(op);
        let row = table::ROWS.get(info.code as usize)?;
        std::ptr::eq(info, row.intrinsic.info()).then_some(row.intrinsic)
    }

    /// Makes its op. The module's documentation says what the operands and the results are.
    pub fn build(self, builder: &mut Builder, operands: &[Value], results: &[Type]) -> Op {
        builder.create(self.info(), operands, results, &[])
    }
}

pub(crate) static OP_TABLES: [&[OpInfo]; 1] = [&OPS];

/// Describes the op of a row.
const fn op(name: &'static str, intrinsic: Intrinsic, traits: Traits) -> OpInfo {
    static SCHEMA: Schema = Schema {
        doc: "Calls the intrinsic of that name. Its `out` arguments are further results.",
        operands: &[ValueField::new("arguments", Arity::Many)],
        results: &[ValueField::new("results", Arity::Many)],
        syntax: Syntax::Format(&[
            Directive::Operand(0),
            Directive::Dictionary {
                keyword: false,
                elided: 0,
            },
            Directive::Optional(
                Anchor::Result(0),
                &[Directive::Literal(":"), Directive::ResultType(0)],
            ),
        ]),
        verify: Some(verify::call),
        ..Schema::EMPTY
    };
    OpInfo {
        name,
        dialect: &crate::DIALECT,
        code: intrinsic as u32,
        traits,
        schema: &SCHEMA,
    }
}

/// The operands of a texture's method, by what they mean.
#[derive(Clone, Debug, Default)]
pub struct TextureOperands {
    /// The sampler, unless the texture has its own.
    pub sampler: Option<Value>,
    /// For `Load` of a texture with mips, the level is its last component.
    pub coordinate: Option<Value>,
    /// The value that a depth is compared with.
    pub reference: Option<Value>,
    /// What is added to the level of detail.
    pub bias: Option<Value>,
    /// The level of detail.
    pub level: Option<Value>,
    /// None, or those along x and y.
    pub gradients: Vec<Value>,
    /// None, or one, or one for each texel that is gathered.
    pub offsets: Vec<Value>,
    /// The lowest level to use.
    pub clamp: Option<Value>,
    /// The number of a sample.
    pub sample: Option<Value>,
}

impl TextureOperands {
    /// Names the `arguments` of a call of `method` on `texture`, the texture itself left out.
    pub fn new(method: Intrinsic, texture: &ResourceType, arguments: &[Value]) -> Self {
        let mut named = Self::default();
        let overloads = signature::overloads(method.row().signatures, Some(*texture));
        let inputs = |overload: signature::Signature| {
            overload
                .parameters()
                .filter(|it| it.passing != Passing::Out)
        };
        let overload = overloads
            .map(inputs)
            .find(|inputs| inputs.clone().count() >= arguments.len());
        for (parameter, &value) in overload.into_iter().flatten().zip(arguments) {
            match parameter.name {
                "sampler" => named.sampler = Some(value),
                "at" => named.coordinate = Some(value),
                "reference" => named.reference = Some(value),
                "bias" => named.bias = Some(value),
                "level" => named.level = Some(value),
                "ddx" | "ddy" => named.gradients.push(value),
                "offset" => named.offsets.push(value),
                "clamp" => named.clamp = Some(value),
                "sample" => named.sample = Some(value),
                _ => {}
            }
        }
        named
    }
}
