//! Calls of the program's own functions.

use shale_opencl::Builtin;
use shale_translate_cfamily::{Outcome, Point, Reported};

use super::conversions::{is_null, promoted};
use super::{Checker, Meaning};
use crate::predeclared;
use crate::program::{Function, Operation, Typed};
use crate::syntax::{Expression, ExpressionKind};
use crate::ty::{Kind, Ty};

impl<'a> Checker<'a, '_> {
    pub(super) fn call(
        &mut self,
        mut callee: Expression<'a>,
        arguments: &[Expression<'a>],
    ) -> Outcome<Typed<'a>> {
        while let ExpressionKind::Parenthesized(inner) = callee.kind {
            callee = inner;
        }
        let (point, &ExpressionKind::Name(name)) = (callee.point, &callee.kind) else {
            return self.fail(callee.point, "only a function can be called");
        };
        let arguments: Vec<_> = arguments
            .iter()
            .map(|argument| self.value(argument))
            .collect();
        let arguments: Vec<_> = arguments.into_iter().collect::<Outcome<_>>()?;
        let spelling = self.spelling(name);
        let last = match self.names.find(name) {
            Some(Meaning::Function(last)) => Some(last),
            Some(Meaning::Invalid) => return Err(Reported),
            Some(_) => return self.fail(point, format!("'{spelling}' is not a function")),
            None => None,
        };
        let costs = self.overloads(last).filter_map(|function| {
            Some((
                self.cost(&self.program.functions[function], &arguments)?,
                function,
            ))
        });
        let best = costs.min();
        // A program may add overloads to a built-in function, or declare one again.
        let is_exact = |&(cost, function): &(u32, usize)| {
            cost == 0 && self.program.functions[function].definition.is_some()
        };
        let builtin = if best.as_ref().is_some_and(is_exact) {
            None
        } else {
            Builtin::named(spelling)
        };
        let is_own = |function: usize| {
            builtin.is_none() || self.program.functions[function].definition.is_some()
        };
        match (
            best.map(|(_, function)| function)
                .filter(|&function| is_own(function)),
            builtin,
            last,
        ) {
            (Some(function), ..) | (None, None, Some(function)) => {
                self.call_function(point, function, &arguments)
            }
            (None, Some(named), _) => self.call_builtin(point, name, named, &arguments),
            (None, None, None) => match predeclared::missing_feature(spelling) {
                Some(feature) => self.fail(
                    point,
                    format!("Vulkan has no {feature}, so '{spelling}' cannot be used"),
                ),
                None => self.fail(point, format!("call of undeclared function '{spelling}'")),
            },
        }
    }

    /// How far `arguments` are from the parameters of `function`, if it can take them.
    fn cost(&self, function: &Function<'a>, arguments: &[Typed<'a>]) -> Option<u32> {
        let one = |argument: Typed<'a>, to: Ty<'a>| match (argument.ty.kind, to.kind) {
            _ if argument.ty.is(to) => Some(0),
            (Kind::Numeric(from), Kind::Numeric(to)) if promoted(from) == to => Some(1),
            (Kind::Numeric(from), Kind::Numeric(to)) if from.lanes == 1 => {
                Some(if to.lanes == 1 { 2 } else { 4 })
            }
            (Kind::Pointer(&from), Kind::Pointer(&to)) => self
                .reaches(from, to)
                .then_some(if from.is(to) { 1 } else { 3 }),
            (_, Kind::Pointer(_)) => is_null(argument).then_some(2),
            (_, Kind::Sampler) => argument.integer().map(|_| 2),
            _ => None,
        };
        let costs = arguments
            .iter()
            .zip(function.parameters)
            .map(|(argument, parameter)| one(argument, parameter.ty));
        (arguments.len() == function.parameters.len())
            .then(|| costs.sum())
            .flatten()
    }

    fn call_function(
        &mut self,
        point: Point,
        function: usize,
        arguments: &[Typed<'a>],
    ) -> Outcome<Typed<'a>> {
        let Function {
            name,
            parameters,
            result,
            ..
        } = self.program.functions[function];
        if arguments.len() != parameters.len() {
            return self.fail(
                point,
                format!(
                    "'{}' takes {} arguments, not {}",
                    self.spelling(name),
                    parameters.len(),
                    arguments.len()
                ),
            );
        }
        let converted = arguments
            .iter()
            .zip(parameters)
            .map(|(argument, parameter)| self.convert(argument, parameter.ty));
        let converted: Vec<_> = converted.collect::<Outcome<_>>()?;
        Ok(self.node(
            point,
            result,
            Operation::Call(function, self.arena.alloc_slice_copy(&converted)),
        ))
    }
}
