//! What is good HLSL, but cannot be compiled for this target.
//!
//! Headers are shared with Direct3D, so an obstacle in a function that nothing reaches is no error.
//! The others are reported once the program is known to have no fault of its own.

use shale_hlsl::Intrinsic;
use shale_translate_cfamily::{Point, Reported};

use super::Checker;
use super::call_graph::Reached;
use crate::builtin::Foreign;
use crate::program::FunctionId;
use crate::tree::Argument;

pub(super) struct Obstacle {
    point: Point,
    /// The function that it is in, if any.
    function: Option<FunctionId>,
    message: String,
}

/// The intrinsics that came late, with the shader model that brought each.
const FIRST_MODELS: [(Intrinsic, u32); 4] = [
    (Intrinsic::Barrier, 68),
    (Intrinsic::ClusterId, 70),
    (Intrinsic::QueryCandidateClusterId, 70),
    (Intrinsic::QueryCommittedClusterId, 70),
];

impl<'a> Checker<'a, '_> {
    /// Notes an obstacle. What it is in may then fail without an error, since it is never compiled.
    #[cold]
    pub(super) fn obstacle(&mut self, point: Point, message: String) -> Reported {
        self.obstacles.push(Obstacle {
            point,
            function: self.frame.function,
            message,
        });
        Reported
    }

    pub(super) fn foreign(&mut self, feature: Foreign, point: Point) -> Reported {
        self.obstacle(point, format!("shale does not support {feature}"))
    }

    /// Notes what stands in the way of a call of `intrinsic`.
    pub(super) fn check_availability(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[Argument<'a>],
        point: Point,
    ) {
        let first = FIRST_MODELS.iter().find(|row| row.0 == intrinsic);
        let is_variable = |it: &Argument<'a>| it.ty.numeric().is_some() && it.value.value.is_none();
        if let Some((_, model)) = first.filter(|row| self.options.profile.model < row.1) {
            self.obstacle(
                point,
                format!("'{}' needs shader model 6.{}", intrinsic.name(), model - 60),
            );
        } else if intrinsic == Intrinsic::Barrier && arguments.iter().any(is_variable) {
            self.obstacle(point, "the flags of 'Barrier' must be constants".into());
        }
    }

    /// Reports the obstacles that are outside functions, or in those that are `reached`.
    pub(super) fn report_obstacles(&mut self, reached: &Reached) {
        let mut obstacles = std::mem::take(&mut self.obstacles);
        obstacles.retain(|it| it.function.is_none_or(|function| reached.has(function)));
        obstacles.dedup_by(|next, first| next.message == first.message);
        for Obstacle { point, message, .. } in obstacles {
            self.error(point, message);
        }
    }
}
