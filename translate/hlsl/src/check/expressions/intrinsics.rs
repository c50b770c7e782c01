//! Calls of the intrinsics and of the methods of built-in objects, by the dialect's table.

use rustc_hash::FxHashMap;
use shale_hlsl::intrinsics::{Arguments, Passing};
use shale_hlsl::{Family, Intrinsic, Numeric, ResourceKind, ResourceType, Scalar};
use shale_translate_cfamily::syntax::BinaryOperator;
use shale_translate_cfamily::{Outcome, Reported};
use smallvec::SmallVec;

use super::calls::Call;
use crate::check::Checker;
use crate::check::lookup::suggest;
use crate::fold;
use crate::tree::{Argument, Category, Checked, Demand, Kind};
use crate::ty::{Resource, Ty};

/// All that picks an overload of an intrinsic.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Question<'a> {
    intrinsic: Intrinsic,
    object: Option<Ty<'a>>,
    template: Option<Ty<'a>>,
    alignment: u32,
    types: SmallVec<[Ty<'a>; 4]>,
}

#[derive(Clone, Copy)]
pub struct Overload<'a> {
    parameters: &'a [(Passing, Ty<'a>)],
    result: Ty<'a>,
}

/// The overloads picked so far. A shader makes the same few calls again and again.
pub type Resolved<'a> = FxHashMap<Question<'a>, Option<Overload<'a>>>;

/// Whether `argument` is a literal that is not negative, which a byte-address buffer takes as a `uint`.
fn is_natural_literal(argument: Checked) -> bool {
    let fits = |number: shale_hlsl::Number| u32::try_from(number.to_i64()).is_ok();
    argument.ty == Numeric::scalar(Scalar::LiteralInt).into() && argument.number().is_some_and(fits)
}

impl<'a> Checker<'a, '_> {
    pub fn call_resource_method(
        &mut self,
        resource: &Resource<'a>,
        call: Call<'_, 'a>,
    ) -> Outcome<Checked<'a>> {
        let name = self.text(call.name.name);
        match Intrinsic::method(&resource.object, name) {
            Some(method) => self.call_intrinsic(method, call),
            None => {
                let fault = format!("'{}' has no method named '{name}'", resource.object.name());
                let message = suggest(
                    fault,
                    name,
                    Intrinsic::methods(&resource.object).map(|method| method.name()),
                );
                self.fail(call.name.point, message)
            }
        }
    }

    fn overload(
        &mut self,
        intrinsic: Intrinsic,
        call: Call<'_, 'a>,
    ) -> Outcome<Option<Overload<'a>>> {
        let explicit = call.name.arguments.unwrap_or_default();
        let template = explicit
            .first()
            .map(|&argument| self.type_argument(argument))
            .transpose()?
            .map(|qualified| qualified.ty);
        if let Some(ty) = template {
            self.complete(ty, call.name.point)?;
            if self.program.content(ty).has_objects {
                return self.fail(
                    call.name.point,
                    format!(
                        "'{}' is not plain data, so it cannot be in memory",
                        self.spell(ty)
                    ),
                );
            }
        }
        let question = Question {
            intrinsic,
            object: call.object.map(|object| object.ty),
            template,
            alignment: explicit
                .get(1)
                .map(|&argument| self.value_argument(argument))
                .transpose()?
                .unwrap_or(0) as u32,
            types: call
                .arguments
                .iter()
                .map(|&argument| match intrinsic.family() {
                    Family::Raw if is_natural_literal(argument) => {
                        Numeric::scalar(Scalar::UInt).into()
                    }
                    _ => self.intrinsic_argument_type(argument.ty, call),
                })
                .collect(),
        };
        if let Some(&known) = self.overloads.get(&question) {
            return Ok(known);
        }
        let answer = self.ask_table(&question);
        self.overloads.insert(question, answer);
        Ok(answer)
    }

    /// An element of a heap passes for the sampler or the scene that the call takes, a constant
    /// buffer for its content, and a struct for the element of the object that it converts to.
    fn intrinsic_argument_type(&self, ty: Ty<'a>, call: Call<'_, 'a>) -> Ty<'a> {
        let plain = |kind| {
            Ty::Resource(self.arena.alloc(Resource {
                object: ResourceType::new(kind),
                element: None,
            }))
        };
        match (
            ty,
            call.object.and_then(|object| object.ty.resource()?.element),
        ) {
            (Ty::HeapElement(true), _) if self.text(call.name.name).contains("Cmp") => {
                plain(ResourceKind::ComparisonSampler)
            }
            (Ty::HeapElement(true), _) => plain(ResourceKind::Sampler),
            (Ty::HeapElement(false), _) => plain(ResourceKind::AccelerationStructure),
            (Ty::Record(_), Some(element))
                if self
                    .program
                    .implicit_cost(ty, element, self.options.version)
                    .is_some() =>
            {
                element
            }
            _ => ty.buffer_content().unwrap_or(ty),
        }
    }

    fn ask_table(&mut self, question: &Question<'a>) -> Option<Overload<'a>> {
        if question.types.contains(&Ty::Void) {
            return None;
        }
        let types: SmallVec<[_; 8]> = question.types.iter().map(|&ty| self.ir_type(ty)).collect();
        let object = question
            .object
            .and_then(|object| self.ir_type(object).get::<ResourceType>(self.ir).copied());
        let template = question.template.map(|ty| self.ir_type(ty));
        let found = question.intrinsic.resolve(
            self.ir,
            Arguments {
                object,
                template,
                alignment: question.alignment,
                types: &types,
            },
        )?;
        let back = |ty| self.ir_types.back(self.ir, self.arena, ty);
        Some(Overload {
            parameters: self.arena.alloc_slice_fill_iter(
                found
                    .parameters
                    .iter()
                    .map(|&(passing, ty)| (passing, back(ty))),
            ),
            result: found.result.map_or(Ty::Void, back),
        })
    }

    /// Whether `intrinsic` takes `call` from a function of the same name. It takes none with a
    /// struct, nor by making a vector of a matrix or changing the width of what it reinterprets.
    pub fn intrinsic_fits(&mut self, intrinsic: Intrinsic, call: Call<'_, 'a>) -> bool {
        let Ok(Some(overload)) = self.muting(true, |checker| checker.overload(intrinsic, call))
        else {
            return false;
        };
        let reinterprets = intrinsic.name().starts_with("as") && intrinsic != Intrinsic::Asin;
        let width = |ty: Ty<'a>| ty.numeric().map(|numeric| numeric.scalar.bits());
        call.arguments
            .iter()
            .zip(overload.parameters)
            .all(|(given, &(_, ty))| {
                !given.ty.is_aggregate()
                    && (ty.is_matrix() || !given.ty.is_matrix())
                    && (!reinterprets || width(given.ty) == width(ty))
            })
    }

    pub fn call_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        call: Call<'_, 'a>,
    ) -> Outcome<Checked<'a>> {
        let Some(overload) = self.overload(intrinsic, call)? else {
            return Err(self.report_no_overload(intrinsic, call));
        };
        let mut arguments = SmallVec::<[Argument<'a>; 8]>::new();
        if let Some(value) = call.object {
            let is_query = value
                .ty
                .resource()
                .is_some_and(|resource| resource.object.kind == ResourceKind::RayQuery);
            arguments.push(Argument {
                value,
                passing: if is_query {
                    Passing::Place
                } else {
                    Passing::In
                },
                ty: value.ty,
            });
        }
        for (&given, &(passing, ty)) in call.arguments.iter().zip(overload.parameters) {
            let value = match passing {
                Passing::In if given.ty.numeric().is_some() => self.cast_numeric(given, ty),
                Passing::In => self.convert_quietly(given, ty)?,
                Passing::Out => self
                    .require_writable(given, Demand::Write)
                    .map(|()| given)?,
                Passing::Place => self.pass_place(intrinsic, given)?,
            };
            arguments.push(Argument { value, passing, ty });
        }
        if let (Intrinsic::GetAttributeAtVertex, [attribute, _]) = (intrinsic, call.arguments) {
            self.read_per_vertex(attribute)?;
        }
        self.check_availability(intrinsic, &arguments, call.name.point);
        if let Some(folded) = self.fold_extreme(intrinsic, &arguments) {
            return Ok(folded);
        }
        let reads_only = overload.result != Ty::Void
            && !call.object.is_some_and(|object| {
                object
                    .ty
                    .resource()
                    .is_some_and(|it| it.object.is_writable())
            });
        self.frame.has_effects |= !reads_only;
        Ok(self.node(
            overload.result,
            call.name.point,
            Kind::Intrinsic(intrinsic, self.arena.alloc_slice_copy(&arguments)),
        ))
    }

    /// `min` and `max` of constant integers are constants, which may size an array.
    fn fold_extreme(
        &self,
        intrinsic: Intrinsic,
        arguments: &[Argument<'a>],
    ) -> Option<Checked<'a>> {
        let (Intrinsic::Min | Intrinsic::Max, [left, right]) = (intrinsic, arguments) else {
            return None;
        };
        let scalar = left
            .ty
            .numeric()
            .filter(|it| it.scalar.is_integer())?
            .scalar;
        let is_less = fold::truth(fold::binary(
            BinaryOperator::Less,
            left.value.number()?,
            right.value.number()?,
            scalar,
        )?);
        let chosen = if is_less == (intrinsic == Intrinsic::Min) {
            left
        } else {
            right
        };
        Some(self.constant(chosen.ty, chosen.value.point, chosen.value.value?))
    }

    fn pass_place(&mut self, intrinsic: Intrinsic, place: Checked<'a>) -> Outcome<Checked<'a>> {
        if let (Intrinsic::TraceRay, Ty::Record(payload)) = (intrinsic, place.ty)
            && self.program[payload].is_unmarked_payload
        {
            let point = place.local().map_or(place.point, |local| local.point);
            return self.fail(
                point,
                "a payload with 'read' and 'write' must be declared as 'struct [raypayload]'",
            );
        } else if !intrinsic.name().starts_with("Interlocked") {
            if place.category == Category::Writable {
                self.require_writable(place, Demand::Write)?;
            }
            return Ok(place);
        }
        self.require_writable(place, Demand::Identity)?;
        let is_texel = match place.root().kind {
            Kind::Element(owner, _) => owner.ty.resource().is_some_and(|it| it.object.is_image()),
            _ => false,
        };
        let fault = match place.kind {
            _ if !self.may_be_shared(place) => {
                "an atomic operation needs groupshared memory or a writable resource"
            }
            _ if self.program.is_bit_field(place) => {
                "an atomic operation cannot work on a bit-field"
            }
            Kind::Swizzle(..) | Kind::Index(..) if is_texel => {
                "an atomic operation on a texel needs a resource whose element is a scalar"
            }
            _ => return Ok(place),
        };
        self.fail(place.point, fault)
    }

    #[cold]
    fn report_no_overload(&mut self, intrinsic: Intrinsic, call: Call<'_, 'a>) -> Reported {
        let reported = self.error(
            call.name.point,
            format!("no overload matches the call {}", self.spell_call(call)),
        );
        for candidate in intrinsic.candidates(
            call.object
                .and_then(|object| object.ty.resource())
                .map(|resource| resource.object),
        ) {
            self.unit.note(None, format!("candidate: {candidate}"));
        }
        reported
    }
}
