//! Picks the cheapest of the functions that a call may mean, or says why none fits.

use shale_hlsl::Direction;
use shale_translate_cfamily::{Outcome, Reported};

use crate::check::Checker;
use crate::check::names::Candidate;
use crate::conversion::Cost;
use crate::program::{Function, FunctionId, Parameter};
use crate::tree::{Category, Checked};
use crate::ty::Ty;
use crate::word;

use super::arguments::under_cast;
use super::calls::Call;

/// Why a candidate does not fit a call.
#[derive(Clone, Copy)]
enum Misfit {
    Count,
    Argument(usize),
    Deduction,
}

/// Orders the candidates that fit: by the cost of their conversions, then plain functions before
/// special templates before general ones, then by whether a method is `const` as its object is.
type Rank = (Cost, i64, bool);

impl<'a> Checker<'a, '_> {
    pub fn call_best(
        &mut self,
        candidates: &[Candidate],
        call: Call<'_, 'a>,
    ) -> Outcome<Checked<'a>> {
        let (mut best, mut rival): (Option<(Rank, FunctionId)>, _) = (None, None);
        for &candidate in candidates {
            match (self.rank(candidate, call), best) {
                (Ok((rank, id)), Some((least, other))) if rank == least && id != other => {
                    rival = Some(id)
                }
                (Ok((rank, id)), _) if best.is_none_or(|(least, _)| rank < least) => {
                    (best, rival) = (Some((rank, id)), None)
                }
                _ => {}
            }
        }

        match (best, rival) {
            (Some((_, id)), None) => {
                let object = match (self.program[id].owner, call.object) {
                    (Some(_), None) => Some(self.this(call.name)?),
                    (_, object) => object,
                };
                self.call_function(id, object, call.arguments, call.name.point)
            }
            (Some((_, first)), Some(second)) => {
                self.error(
                    call.name.point,
                    format!("the call {} is ambiguous", self.spell_call(call)),
                );
                self.unit.note(
                    self.program[second].syntax.head.point(),
                    "it may mean this function",
                );
                Err(self
                    .unit
                    .note(self.program[first].syntax.head.point(), "or this one"))
            }
            _ => Err(self.report_misfits(candidates, call)),
        }
    }

    fn rank(
        &mut self,
        candidate: Candidate,
        call: Call<'_, 'a>,
    ) -> Result<(Rank, FunctionId), Misfit> {
        let (id, generality) = match candidate {
            Candidate::Function(_)
                if call
                    .name
                    .arguments
                    .is_some_and(|arguments| !arguments.is_empty()) =>
            {
                return Err(Misfit::Deduction);
            }
            Candidate::Function(id) => (id, i64::MIN),
            Candidate::Template(template) => {
                self.deduce_call(template, call).ok_or(Misfit::Deduction)?
            }
        };
        let Function {
            parameters, syntax, ..
        } = self.program[id];
        if parameters
            .get(call.arguments.len()..)
            .is_none_or(|omitted| omitted.iter().any(|parameter| parameter.default.is_none()))
        {
            return Err(Misfit::Count);
        }
        let mut total = 0;
        for (index, (parameter, argument)) in parameters.iter().zip(call.arguments).enumerate() {
            total = self
                .passing_cost(parameter, argument)
                .ok_or(Misfit::Argument(index))?
                .saturating_add(total);
        }
        let object_is_constant = call.object.map_or(
            self.frame.this.is_some_and(|this| this.constant),
            |object| object.category == Category::ReadOnly,
        );
        Ok((
            (total, generality, syntax.constant != object_is_constant),
            id,
        ))
    }

    fn passing_cost(&self, parameter: &Parameter<'a>, argument: Checked<'a>) -> Option<Cost> {
        let back = || self.cost(parameter.ty, argument.ty);
        match parameter.direction {
            _ if parameter.is_shared && !self.is_group_shared(argument) => None,
            _ if parameter.is_reference => (argument.ty == parameter.ty).then_some(0),
            Direction::In => self.cost(argument.ty, parameter.ty),
            _ if under_cast(argument).category == Category::Value => None,
            _ if self.program.content(under_cast(argument).ty).components
                != self.program.content(argument.ty).components =>
            {
                None
            }
            _ if self.program.content(parameter.ty).components == 1
                && argument.ty.numeric().is_some_and(|it| it.shape.count() > 1) =>
            {
                None
            }
            Direction::Out if !parameter.ty.is_aggregate() => back(),
            _ if matches!((argument.ty, parameter.ty), (Ty::Record(_), Ty::Record(_))) => {
                self.cost(argument.ty, parameter.ty)
            }
            _ => back().and(self.cost(argument.ty, parameter.ty)),
        }
    }

    pub fn spell_call(&self, call: Call<'_, 'a>) -> String {
        let types: Vec<_> = call
            .arguments
            .iter()
            .map(|argument| self.spell(argument.ty))
            .collect();
        format!("'{}({})'", self.text(call.name.name), types.join(", "))
    }

    #[cold]
    fn report_misfits(&mut self, candidates: &[Candidate], call: Call<'_, 'a>) -> Reported {
        const SHOWN: usize = 12;
        let misfits: Vec<_> = candidates
            .iter()
            .rev()
            .take(SHOWN)
            .map(|&candidate| (candidate, self.rank(candidate, call)))
            .collect();
        let reported = self.error(
            call.name.point,
            format!("no function matches the call {}", self.spell_call(call)),
        );
        for (candidate, misfit) in misfits {
            let syntax = match candidate {
                Candidate::Function(id) => Some(self.program[id].syntax),
                Candidate::Template(id) => self.templates.function_syntax(id),
            };
            let Some(syntax) = syntax else { continue };
            let (point, reason) = match misfit {
                Err(Misfit::Count) => (
                    syntax.head.point(),
                    format!("it takes {} arguments", syntax.parameters.len()),
                ),
                Err(Misfit::Argument(index)) => {
                    let fault = if call.arguments[index].category == Category::Value
                        && !syntax.parameters[index].has(word::IN)
                        && (syntax.parameters[index].has(word::OUT)
                            || syntax.parameters[index].has(word::INOUT))
                    {
                        "is no variable to write to"
                    } else {
                        "does not convert to this parameter"
                    };
                    (
                        syntax.parameters[index].point(),
                        format!(
                            "argument {}, a '{}', {fault}",
                            index + 1,
                            self.spell(call.arguments[index].ty)
                        ),
                    )
                }
                _ => (
                    syntax.head.point(),
                    "no template arguments make it fit".to_owned(),
                ),
            };
            self.unit
                .note(point, format!("not this candidate: {reason}"));
        }
        reported
    }
}
