//! Sampling, gathering, reading and writing texels.
//!
//! An instruction always gives four components of 32 or 64 bits, which are then cut down and
//! converted to the texture's element.

use shale_hlsl::intrinsics::TextureOperands;
use shale_hlsl::{Numeric, ResourceType, Scalar, Shape};
use shale_ir::{Diagnostic, Result, Type, Value, Values};
use shale_spirv::grammar::{ImageOperands, StorageClass};
use shale_spirv::types::{self, SampledImageType};
use shale_spirv::{Opcode, build, constants};

use crate::context::Context;
use crate::expressions;
use crate::intrinsics::{Call, origin, require_derivatives};
use crate::places::Texel;
use crate::types::resources::{declared_texel, sampled_scalar};

/// How a method that takes a sampler reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sampling {
    /// One filtered value, at the level that its arguments or its neighbours give.
    Filtered,
    /// One filtered value of the first level.
    LevelZero,
    /// This component of four texels.
    Gathered(u32),
}

/// Each instruction that reads, and its twin that also gives a status.
const SPARSE: [(Opcode, Opcode); 8] = [
    (
        Opcode::ImageSampleImplicitLod,
        Opcode::ImageSparseSampleImplicitLod,
    ),
    (
        Opcode::ImageSampleExplicitLod,
        Opcode::ImageSparseSampleExplicitLod,
    ),
    (
        Opcode::ImageSampleDrefImplicitLod,
        Opcode::ImageSparseSampleDrefImplicitLod,
    ),
    (
        Opcode::ImageSampleDrefExplicitLod,
        Opcode::ImageSparseSampleDrefExplicitLod,
    ),
    (Opcode::ImageGather, Opcode::ImageSparseGather),
    (Opcode::ImageDrefGather, Opcode::ImageSparseDrefGather),
    (Opcode::ImageFetch, Opcode::ImageSparseFetch),
    (Opcode::ImageRead, Opcode::ImageSparseRead),
];

/// An image instruction that is being put together.
#[derive(Clone)]
struct Access {
    opcode: Opcode,
    operands: Values,
    mask: u32,
}

/// What an [`Access`] has read.
struct Reading {
    /// A `numeric`.
    value: Value,
    numeric: Numeric,
    status: Option<Value>,
}

impl Access {
    fn new(opcode: Opcode, operands: &[Value]) -> Self {
        Self {
            opcode,
            operands: operands.into(),
            mask: 0,
        }
    }

    /// Adds an image operand if it has `values`. They must be added in the order of their bits.
    fn with(mut self, operand: ImageOperands, values: impl IntoIterator<Item = Value>) -> Self {
        let before = self.operands.len();
        self.operands.extend(values);
        self.mask |= if self.operands.len() > before {
            operand.0
        } else {
            0
        };
        self
    }

    /// Adds an offset. One that is no constant yet may become one in `spirv-resolve-operands`.
    fn with_offset(self, cx: &Context, offset: Option<Value>) -> Self {
        match offset.and_then(|offset| constants::of(cx, offset)) {
            Some(constant)
                if constant
                    .bits(cx)
                    .is_some_and(|bits| bits.iter().all(|&bits| bits == 0)) =>
            {
                self
            }
            Some(_) => self.with(ImageOperands::CONST_OFFSET, offset),
            None => self.with(ImageOperands::OFFSET, offset),
        }
    }

    /// Adds what picks `texel` beside its coordinate.
    fn of_texel(self, cx: &mut Context, texel: &Texel, offset: Option<Value>) -> Self {
        let mut number = || texel.level_or_sample.unwrap_or_else(|| cx.uint(0));
        let level = texel.texture.has_mips().then(&mut number);
        let sample = texel.texture.multisampled.then(number);
        self.with(ImageOperands::LOD, level)
            .with_offset(cx, offset)
            .with(ImageOperands::SAMPLE, sample)
    }

    fn literals(&self) -> &[u32] {
        if self.mask == 0 {
            &[]
        } else {
            std::slice::from_ref(&self.mask)
        }
    }

    fn read(&self, cx: &mut Context, numeric: Numeric, with_status: bool) -> Reading {
        let ty = cx.numeric_type(numeric);
        let Some(&(_, sparse)) = SPARSE
            .iter()
            .find(|pair| with_status && pair.0 == self.opcode)
        else {
            let value = build::value_with(cx, self.opcode, ty, &self.operands, self.literals());
            return Reading {
                value,
                numeric,
                status: None,
            };
        };
        let pair = types::tuple(cx, &[Type::I32, ty]);
        let pair = build::value_with(cx, sparse, pair, &self.operands, self.literals());
        Reading {
            value: cx.extract(pair, 1),
            numeric,
            status: Some(cx.extract(pair, 0)),
        }
    }
}

impl Reading {
    /// The value as the HLSL type `ty`.
    fn as_type(&self, cx: &mut Context, ty: Type) -> Result<Value> {
        let from = cx.intern(self.numeric);
        expressions::cast(cx, self.value, from, ty)
    }

    /// The results of `call`: the value, then the status if it has one.
    fn results(&self, cx: &mut Context, call: &Call) -> Result<Values> {
        let value = self.as_type(cx, cx.hlsl_type(call.results[0]))?;
        Ok([value].into_iter().chain(self.status).collect())
    }
}

/// The four components that an instruction reads from `texture`.
fn texel_type(cx: &Context, texture: ResourceType) -> Result<Numeric> {
    Ok(Numeric::vector(
        sampled_scalar(declared_texel(cx, texture)?.0),
        4,
    ))
}

/// The image of a handle, which may have its sampler within.
pub fn image_of(cx: &mut Context, handle: Value) -> Value {
    match cx.type_of(handle).get(cx) {
        Some(&SampledImageType { image }) => cx.emit(Opcode::Image, image, &[handle]),
        None => handle,
    }
}

/// The arguments of `call` by name, and its texture joined with its sampler.
fn sampled(cx: &mut Context, call: &Call) -> Result<(TextureOperands, [Value; 2])> {
    let named = TextureOperands::new(call.intrinsic, &call.object(cx)?, &call.values[1..]);
    let (handle, image) = (call.values[0], cx.type_of(call.values[0]));
    let joined = named.sampler.map_or(handle, |sampler| {
        let ty = cx.intern(SampledImageType { image });
        cx.emit(Opcode::SampledImage, ty, &[handle, sampler])
    });
    let coordinate = named.coordinate.expect("every overload has a coordinate");
    Ok((named, [joined, coordinate]))
}

/// The `Sample` and `Gather` methods.
pub fn sample(cx: &mut Context, call: &Call, sampling: Sampling) -> Result<Values> {
    let (mut named, start) = sampled(cx, call)?;
    let (texel, with_status) = (texel_type(cx, call.object(cx)?)?, call.results.len() > 1);
    match sampling {
        Sampling::Gathered(component) => {
            let opcode = if named.reference.is_some() {
                Opcode::ImageDrefGather
            } else {
                Opcode::ImageGather
            };
            let last = named.reference.unwrap_or_else(|| cx.uint(component));
            let access = Access::new(opcode, &[start[0], start[1], last]);
            return gather(cx, access, &named.offsets, texel, with_status).results(cx, call);
        }
        Sampling::LevelZero => named.level = Some(cx.zero(Type::F32)),
        Sampling::Filtered => {}
    }
    let is_implicit = named.level.is_none() && named.gradients.is_empty();
    if is_implicit {
        if !cx.target.may_have_quads() {
            return Err(call.refuse(
                "this stage has no implicit level of detail; use 'SampleLevel' or 'SampleGrad'",
            ));
        }
        require_derivatives(cx);
    }
    let (opcode, shape) = match (named.reference, is_implicit) {
        (None, true) => (Opcode::ImageSampleImplicitLod, texel.shape),
        (None, false) => (Opcode::ImageSampleExplicitLod, texel.shape),
        (Some(_), true) => (Opcode::ImageSampleDrefImplicitLod, Shape::Scalar),
        (Some(_), false) => (Opcode::ImageSampleDrefExplicitLod, Shape::Scalar),
    };
    let access = Access::new(opcode, &start)
        .with(ImageOperands::NONE, named.reference)
        .with(ImageOperands::BIAS, named.bias)
        .with(ImageOperands::LOD, named.level)
        .with(ImageOperands::GRAD, named.gradients)
        .with_offset(cx, named.offsets.first().copied())
        .with(ImageOperands::MIN_LOD, named.clamp);
    access
        .read(cx, texel.with_shape(shape), with_status)
        .results(cx, call)
}

/// Gathers with no offset, with one, or with one for each texel.
fn gather(
    cx: &mut Context,
    access: Access,
    offsets: &[Value],
    texel: Numeric,
    with_status: bool,
) -> Reading {
    if offsets.len() < 2 {
        return access
            .with_offset(cx, offsets.first().copied())
            .read(cx, texel, with_status);
    }
    if offsets
        .iter()
        .all(|&offset| constants::of(cx, offset).is_some())
    {
        let offset = cx.type_of(offsets[0]);
        let array = types::array(cx, offset, offsets.len() as u32, None);
        let array = cx.construct(array, offsets);
        return access
            .with(ImageOperands::CONST_OFFSETS, [array])
            .read(cx, texel, with_status);
    }
    let (mut components, mut status) = (Values::new(), None);
    for (&offset, index) in offsets.iter().zip(0..) {
        let reading = access
            .clone()
            .with_offset(cx, Some(offset))
            .read(cx, texel, with_status);
        components.push(cx.extract(reading.value, index));
        // The first status that is not resident stands for all.
        status = status
            .zip(reading.status)
            .map(|(earlier, next)| {
                let is_resident = cx.test(Opcode::ImageSparseTexelsResident, &[earlier]);
                cx.choose(is_resident, next, earlier)
            })
            .or(reading.status);
    }
    Reading {
        value: cx.vector(&components),
        numeric: texel,
        status,
    }
}

/// `CalculateLevelOfDetail`, which is `component` 0 of the query, and its unclamped twin.
pub fn level_of_detail(cx: &mut Context, call: &Call, component: u32) -> Result<Value> {
    require_derivatives(cx);
    let ((_, operands), pair) = (sampled(cx, call)?, cx.vector_type(Scalar::Float, 2));
    let levels = cx.emit(Opcode::ImageQueryLod, pair, &operands);
    Ok(cx.extract(levels, component))
}

fn read(
    cx: &mut Context,
    texel: &Texel,
    offset: Option<Value>,
    with_status: bool,
) -> Result<Reading> {
    let opcode = if texel.texture.is_writable() {
        Opcode::ImageRead
    } else {
        Opcode::ImageFetch
    };
    let numeric = texel_type(cx, texel.texture)?;
    let access = Access::new(opcode, &[image_of(cx, texel.image), texel.coordinate]);
    Ok(access
        .of_texel(cx, texel, offset)
        .read(cx, numeric, with_status))
}

/// `Load`.
pub fn load(cx: &mut Context, call: &Call) -> Result<Values> {
    let texture = call.object(cx)?;
    let named = TextureOperands::new(call.intrinsic, &texture, &call.values[1..]);
    // A coordinate may be unsigned, and its parts are easier to find without the cast.
    let cast = cx
        .definition(call.values[1])
        .filter(|&op| shale_spirv::opcode(cx, op) == Some(Opcode::Bitcast));
    let count = cx.length(call.values[1]);
    let unsigned = cx.vector_type(Scalar::UInt, count);
    let given = cast
        .map(|op| cx.operands(op)[0])
        .filter(|&value| cx.type_of(value) == unsigned)
        .unwrap_or(call.values[1]);
    let length = u32::from(texture.coordinates());
    let coordinate = cx.swizzle(given, &[0, 1, 2, 3][..length as usize]);
    let level = texture.has_mips().then(|| cx.extract(given, length));

    let texel = Texel {
        image: call.values[0],
        texture,
        coordinate,
        level_or_sample: level.or(named.sample),
    };
    let offset = named.offsets.first().copied();
    read(cx, &texel, offset, call.results.len() > 1)?.results(cx, call)
}

/// `SubpassLoad`, which reads at the pixel's own position.
pub fn load_subpass(cx: &mut Context, call: &Call) -> Result<Value> {
    if !cx.target.stages.contains(&shale_hlsl::Stage::Pixel) {
        return Err(shale_ir::Diagnostic::error(
            "only a pixel shader can read a subpass input",
        ));
    }
    let (texture, offset) = (call.object(cx)?, cx.vector_type(Scalar::Int, 2));
    let texel = Texel {
        image: call.values[0],
        texture,
        coordinate: cx.zero(offset),
        level_or_sample: call.values.get(1).copied(),
    };
    let numeric = texel_type(cx, texture)?;
    let access = Access::new(Opcode::ImageRead, &[texel.image, texel.coordinate]);
    let reading = access.of_texel(cx, &texel, None).read(cx, numeric, false);
    reading.as_type(cx, cx.hlsl_type(call.results[0]))
}

/// The value of `texel`, as the HLSL type `ty`.
pub fn load_texel(cx: &mut Context, texel: &Texel, ty: Type) -> Result<Value> {
    read(cx, texel, None, false)?.as_type(cx, ty)
}

fn require_writable(texture: ResourceType) -> Result<()> {
    let error = || Diagnostic::error(format!("a '{}' cannot be written", texture.name()));
    texture.is_writable().then_some(()).ok_or_else(error)
}

/// Writes `value`, of the HLSL type `ty`, to `texel`.
pub fn store_texel(cx: &mut Context, texel: &Texel, ty: Type, value: Value) -> Result<()> {
    require_writable(texel.texture)?;
    let (scalar, count) = declared_texel(cx, texel.texture)?;
    let written = cx.intern(Numeric {
        scalar: sampled_scalar(scalar),
        shape: Shape::of_length(count),
    });
    let value = expressions::cast(cx, value, ty, written)?;
    let operands = [image_of(cx, texel.image), texel.coordinate, value];
    let access = Access::new(Opcode::ImageWrite, &operands).of_texel(cx, texel, None);
    build::effect(cx, access.opcode, &access.operands, access.literals());
    Ok(())
}

/// A pointer to `texel`, for an atomic operation.
pub fn texel_pointer(cx: &mut Context, texel: &Texel) -> Result<Value> {
    require_writable(texel.texture)?;
    let scalar = texel_type(cx, texel.texture)?.scalar;
    let pointee = cx.vector_type(scalar, 1);
    let ty = types::pointer(cx, pointee, StorageClass::Image);
    let image = origin(cx, texel.image, StorageClass::UniformConstant);
    let sample = texel.level_or_sample.unwrap_or_else(|| cx.uint(0));
    Ok(cx.emit(
        Opcode::ImageTexelPointer,
        ty,
        &[image, texel.coordinate, sample],
    ))
}
