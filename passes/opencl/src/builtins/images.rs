//! Image functions (OpenCL C 6.15.15).

use shale_ir::{Diagnostic, Ir, Result, Type, Value, View};
use shale_opencl::Builtin::*;
use shale_opencl::builtins::Domain;
use shale_opencl::{
    CallBuiltin, ImageAccess, ImageShape, ImageType, LiteralSampler, Numeric, Scalar,
};
use shale_spirv::grammar::ImageOperands;
use shale_spirv::types::{self, SampledImageType};
use shale_spirv::{Opcode, build};

use super::Call;
use crate::interface::{Interface, KernelInterface, Pushed};
use crate::term::{Emitter, Term};

/// Bits of a sampler's mask.
const NORMALIZED: u32 = 1;
const LINEAR: u32 = 0x20;

/// What only the host can tell `call` of an argument: how that is reflected, and the argument.
pub fn fact_needed(ir: &Ir, call: &View<CallBuiltin>) -> Option<(Opcode, Value)> {
    let image = *call.arguments.first()?;
    let is_volume = ir.type_of(image).get::<ImageType>(ir)?.shape == ImageShape::Volume;
    match (call.function, &call.arguments[1..]) {
        (GetImageChannelOrder, _) => Some((
            Opcode::ClspvImageArgumentInfoChannelOrderPushConstant,
            image,
        )),
        (GetImageChannelDataType, _) => Some((
            Opcode::ClspvImageArgumentInfoChannelDataTypePushConstant,
            image,
        )),
        (ReadImagef | ReadImageh | ReadImagei | ReadImageui, &[sampler, _, ..]) if is_volume => {
            Some((Opcode::ClspvNormalizedSamplerMaskPushConstant, sampler))
        }
        _ => None,
    }
}

/// An image that has been loaded from its variable.
#[derive(Clone, Copy)]
struct Image<'a> {
    emitter: Emitter<'a>,
    value: Value,
    ty: ImageType,
    /// `float`, `int` or `uint`.
    texel: Scalar,
}

pub fn lower<'a>(
    call: Call<'a, '_>,
    interface: &mut Interface,
    kernel: &mut KernelInterface,
) -> Result<Option<Term<'a>>> {
    let lowered = on_image(call, interface, kernel);
    lowered.map(Some).ok_or_else(|| {
        Diagnostic::error(
            "Vulkan must know which image and which sampler this is, and cannot choose at run time",
        )
    })
}

fn fact<'a>(
    emitter: Emitter<'a>,
    kernel: &KernelInterface,
    opcode: Opcode,
    handle: Value,
) -> Option<Term<'a>> {
    let pushed = Pushed::Fact(opcode, kernel.ordinal(handle)?);
    Some(emitter.term(
        emitter.build(|builder| kernel.pushed(builder, pushed))?,
        Scalar::Uint,
    ))
}

fn on_image<'a>(
    call: Call<'a, '_>,
    interface: &mut Interface,
    kernel: &mut KernelInterface,
) -> Option<Term<'a>> {
    let (emitter, source) = (call.emitter, *call.sources.first()?);
    let texel = match (call.function, call.function.domain()) {
        (GetImageChannelOrder, _) => {
            return fact(
                emitter,
                kernel,
                Opcode::ClspvImageArgumentInfoChannelOrderPushConstant,
                source,
            );
        }
        (GetImageChannelDataType, _) => {
            return fact(
                emitter,
                kernel,
                Opcode::ClspvImageArgumentInfoChannelDataTypePushConstant,
                source,
            );
        }
        (_, Domain::Texel(scalar)) => Some(if scalar == Scalar::Half {
            Scalar::Float
        } else {
            scalar
        }),
        _ => None,
    };
    let ty = emitter.build(|ir| ir.type_of(source).get::<ImageType>(ir).copied())?;
    let value = emitter.build(|builder| interface.handle(builder, kernel, source, texel))?;
    let image = Image {
        emitter,
        value,
        ty,
        texel: texel.unwrap_or(Scalar::Float),
    };
    let last = ty.shape.coordinates() - 1;
    Some(match (call.function, &call.arguments[1..]) {
        (GetImageWidth, _) => image.size().lane(0),
        (GetImageHeight, _) => image.size().lane(last.min(1)),
        (GetImageDepth | GetImageArraySize, _) => image.size().lane(last),
        (GetImageDim, _) if ty.shape == ImageShape::Volume => {
            emitter.join(&[image.size(), emitter.uint(0)])
        }
        (GetImageDim, _) => image.size().pick([0, last.min(1)]),
        (WriteImagef | WriteImageh | WriteImagei | WriteImageui, &[at, texel]) => {
            image.write(at.pick(0..=last), texel.cast(image.texel));
            call.nothing()
        }
        (_, &[at]) => image.read(at.pick(0..=last)).cast(call.result.scalar),
        (_, &[_, at, ref level @ ..]) => {
            let (sampler, is_volume) = (call.sources[1], ty.shape == ImageShape::Volume);
            let (sampler, mask) = match emitter
                .build(|ir| ir.defining_op::<LiteralSampler>(sampler))
            {
                Some(literal) => {
                    let mask = if is_volume {
                        literal.mask | NORMALIZED
                    } else {
                        literal.mask
                    };
                    (
                        emitter.build(|builder| interface.literal_sampler(builder, mask)),
                        Some(emitter.uint(literal.mask)),
                    )
                }
                None => (
                    emitter.build(|builder| interface.handle(builder, kernel, sampler, None))?,
                    fact(
                        emitter,
                        kernel,
                        Opcode::ClspvNormalizedSamplerMaskPushConstant,
                        sampler,
                    ),
                ),
            };
            let at = image.position(at.pick(0..=last), mask.filter(|_| is_volume));
            image
                .sample(
                    sampler,
                    at,
                    level
                        .first()
                        .copied()
                        .unwrap_or_else(|| at.lane(0).like(0.0)),
                )
                .cast(call.result.scalar)
        }
        _ => return None,
    })
}

impl<'a> Image<'a> {
    fn has_levels(self) -> bool {
        self.ty.access == ImageAccess::ReadOnly && self.ty.shape != ImageShape::Buffer
    }

    fn size(self) -> Term<'a> {
        let ty = Scalar::Uint.times(self.ty.shape.coordinates());
        match self.has_levels() {
            true => self.emitter.instruction(
                Opcode::ImageQuerySizeLod,
                ty,
                &[self.value, self.emitter.uint(0).value],
                &[],
            ),
            false => self
                .emitter
                .instruction(Opcode::ImageQuerySize, ty, &[self.value], &[]),
        }
    }

    /// The type of a texel. Only here does SPIR-V mind the sign of an integer.
    fn texel_type(self) -> Type {
        match self.texel {
            Scalar::Int => self.emitter.build(|ir| Scalar::Int.times(4).ty(ir)),
            scalar => self.emitter.ty(scalar.times(4)),
        }
    }

    fn texel(self, opcode: Opcode, operands: &[Value], literals: &[u32]) -> Term<'a> {
        let (ty, numeric): (Type, Numeric) = (self.texel_type(), self.texel.times(4));
        let texel = self
            .emitter
            .build(|builder| build::value_with(builder, opcode, ty, operands, literals));
        if self.texel == Scalar::Int {
            self.emitter
                .instruction(Opcode::Bitcast, numeric, &[texel], &[])
        } else {
            self.emitter.term(texel, numeric)
        }
    }

    fn read(self, at: Term<'a>) -> Term<'a> {
        match self.ty.access {
            _ if self.has_levels() => self.texel(
                Opcode::ImageFetch,
                &[self.value, at.value, self.emitter.uint(0).value],
                &[ImageOperands::LOD.0],
            ),
            ImageAccess::ReadOnly => self.texel(Opcode::ImageFetch, &[self.value, at.value], &[]),
            _ => self.texel(Opcode::ImageRead, &[self.value, at.value], &[]),
        }
    }

    fn write(self, at: Term<'a>, texel: Term<'a>) {
        let ty = self.texel_type();
        self.emitter.build(|builder| {
            let texel = if types::is_signed(builder, ty) {
                build::value(builder, Opcode::Bitcast, ty, &[texel.value])
            } else {
                texel.value
            };
            build::effect(
                builder,
                Opcode::ImageWrite,
                &[self.value, at.value, texel],
                &[],
            );
        });
    }

    /// Where to sample. Whole coordinates mean the middle of a texel. Vulkan samples a volume only
    /// at normalized coordinates, so there the sampler's `mask` says whether to divide.
    fn position(self, at: Term<'a>, mask: Option<Term<'a>>) -> Term<'a> {
        let layer = self.ty.shape.is_arrayed().then(|| at.ty.lanes - 1);
        let middle: Vec<u64> = (0..at.ty.lanes)
            .map(|lane| {
                if Some(lane) == layer {
                    0
                } else {
                    0.5_f32.to_bits().into()
                }
            })
            .collect();
        let middle = self.emitter.constant(at.ty.with(Scalar::Float), &middle);
        let at = if at.ty.scalar.is_float() {
            at
        } else {
            at.cast(Scalar::Float) + middle
        };
        let Some(mask) = mask else { return at };
        let has = |bit: u32| (mask & u64::from(bit)).differs(0);
        ((at.floor() + middle).unless(has(LINEAR), at) / self.size().cast(Scalar::Float))
            .unless(has(NORMALIZED), at)
    }

    fn sample(self, sampler: Value, at: Term<'a>, level: Term<'a>) -> Term<'a> {
        let both = self.emitter.build(|builder| {
            let ty = builder.ir.intern(SampledImageType {
                image: builder.ir.type_of(self.value),
            });
            build::value(builder, Opcode::SampledImage, ty, &[self.value, sampler])
        });
        self.texel(
            Opcode::ImageSampleExplicitLod,
            &[both, at.value, level.value],
            &[ImageOperands::LOD.0],
        )
    }
}
