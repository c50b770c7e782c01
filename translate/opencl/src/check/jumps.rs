//! `goto` as structured control flow, which is all that Vulkan has.
//!
//! A jump sets a variable of the function, `pending`, to the number of its label. While that is not
//! 0, actions are skipped and loops are left, until the label clears it. What lies between a label
//! and the last jump back to it becomes a loop. So a jump can leave statements, but not enter one.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use shale_ir::nesting::descend;
use shale_opencl::{BinaryOperator, Scalar};
use shale_translate_cfamily::control::{Action, ActionKind, Actions, Case, Loop};
use shale_translate_cfamily::{Outcome, Point, Symbol};

use super::Checker;
use crate::program::{Assignment, Operation, Typed, Variable};
use crate::ty::Ty;

/// How many labels a function may have.
const LABEL_LIMIT: usize = 256;

// What `pending` holds besides labels. The last two leave a loop that the source does not have.
const NOTHING: u32 = 0;
const BREAK: u32 = 1;
const CONTINUE: u32 = 2;
const FIRST_LABEL: u32 = 3;

/// The labels of the function being checked.
#[derive(Default)]
pub(super) struct Labels {
    numbers: FxHashMap<Symbol, u32>,
    defined: Vec<u32>,
}

impl<'a> Checker<'a, '_> {
    /// `goto name;`, or with `defines` the label `name:`.
    pub(super) fn jump(&mut self, point: Point, name: Symbol, defines: bool) -> Outcome<Typed<'a>> {
        let count = self.labels.numbers.len();
        if count == LABEL_LIMIT && !self.labels.numbers.contains_key(&name) {
            let message = format!("this function has more than the limit of {LABEL_LIMIT} labels");
            return self.fail(point, message);
        }
        let numbers = &mut self.labels.numbers;
        let number = *numbers.entry(name).or_insert(FIRST_LABEL + count as u32);
        if !defines {
            return Ok(self.node(point, Scalar::Uint, Operation::Goto(number)));
        } else if self.labels.defined.contains(&number) {
            let message = format!("the label '{}' is already defined", self.spelling(name));
            return self.fail(point, message);
        }
        self.labels.defined.push(number);
        Ok(self.node(point, Scalar::Uint, Operation::Label(number)))
    }

    /// The `actions` of a function, without its jumps and labels.
    pub(super) fn structure(&mut self, actions: Actions<'a, Typed<'a>>) -> Actions<'a, Typed<'a>> {
        let labels = std::mem::take(&mut self.labels);
        let Some(&Action { point, .. }) = actions.first().filter(|_| !labels.numbers.is_empty())
        else {
            return actions;
        };
        let (name, ty) = (None, Ty::from(Scalar::Uint));
        self.locals.push(Variable { point, name, ty });
        let structurer = Structurer {
            checker: self,
            pending: self.variable_at(point, ty, Operation::Local(self.locals.len() - 1), None),
        };
        let (mut built, mut leaving) = (vec![structurer.set(point, NOTHING)], Leaving::new());
        structurer.sequence(actions, Context::default(), &mut built, &mut leaving);
        for (number, point) in leaving {
            let message = if labels.defined.contains(&number) {
                "'goto' can leave a loop, an 'if' or a case, but cannot enter one"
            } else {
                "this function has no such label"
            };
            self.unit.error(point, message);
        }
        self.arena.alloc_slice_copy(&built)
    }
}

type Step<'a> = Action<'a, Typed<'a>>;

/// The jumps that may be under way, each with the place of one of them.
type Leaving = BTreeMap<u32, Point>;

/// Where a list of actions stands.
#[derive(Clone, Copy, Default)]
struct Context {
    /// Whether a `break`, or a `continue`, would now bind to a loop that the source does not have.
    captures_break: bool,
    captures_continue: bool,
    /// The label that starts the list, if the list is its loop.
    repeated: Option<u32>,
    depth: usize,
}

struct Structurer<'c, 'a, 'u> {
    checker: &'c Checker<'a, 'u>,
    pending: Typed<'a>,
}

impl<'a> Structurer<'_, 'a, '_> {
    /// Adds `actions` to `built`, each stretch that a jump may pass under a test of `pending`.
    fn sequence(
        &self,
        mut actions: &[Step<'a>],
        mut context: Context,
        built: &mut Vec<Step<'a>>,
        leaving: &mut Leaving,
    ) {
        let repeated = context.repeated.take();
        context.depth += 1;
        while let [first, ..] = actions {
            let point = first.point;
            if let Some(label) = label_of(first) {
                let length = match repeated {
                    Some(repeated) if repeated == label => 1,
                    _ => loop_length(actions),
                };
                let (own, rest) = actions.split_at(length);
                match own {
                    [_] => built.extend(self.arrive(point, label, None, leaving)),
                    _ => self.repeat(label, own, context, built, leaving),
                }
                actions = rest;
                continue;
            }
            // A stretch ends before a label, or after what may jump.
            let (mut stretch, mut raised, mut goes_on) = (Vec::new(), Leaving::new(), true);
            while let [action, rest @ ..] = actions
                && (goes_on && raised.is_empty() && label_of(action).is_none())
            {
                stretch.push(descend(context.depth, || {
                    self.step(*action, context, &mut raised)
                }));
                (actions, goes_on) = (rest, !stretch.last().is_some_and(is_exit));
            }
            match leaving.is_empty() && (goes_on || actions.is_empty()) {
                true => built.append(&mut stretch),
                false => built.push(self.when(point, BinaryOperator::Equal, NOTHING, &stretch)),
            }
            leaving.append(&mut raised);
        }
    }

    /// `action` with the lists in it structured.
    fn step(&self, action: Step<'a>, context: Context, leaving: &mut Leaving) -> Step<'a> {
        let (point, arena) = (action.point, self.checker.arena);
        let mut nested = |actions, context, breaks: bool| {
            let (mut built, mut raised) = (Vec::new(), Leaving::new());
            self.sequence(actions, context, &mut built, &mut raised);
            if breaks && !raised.is_empty() {
                let exit = at(point, ActionKind::Break);
                built.push(self.when(point, BinaryOperator::NotEqual, NOTHING, &[exit]));
            }
            leaving.append(&mut raised);
            &*arena.alloc_slice_copy(&built)
        };
        let in_switch = Context {
            captures_break: false,
            ..context
        };
        let in_loop = Context {
            captures_continue: false,
            ..in_switch
        };
        let kind = match action.kind {
            ActionKind::If(condition, hint, then, otherwise) => {
                let [then, otherwise] = [then, otherwise].map(|side| nested(side, context, false));
                ActionKind::If(condition, hint, then, otherwise)
            }
            ActionKind::Loop(old) => ActionKind::Loop(arena.alloc(Loop {
                body: nested(old.body, in_loop, true),
                ..*old
            })),
            ActionKind::Switch(selector, hint, cases) => {
                let cases = cases.iter().map(|case| Case {
                    body: nested(case.body, in_switch, true),
                    ..*case
                });
                ActionKind::Switch(selector, hint, arena.alloc_slice_fill_iter(cases))
            }
            kind => {
                let target = match kind {
                    ActionKind::Break if context.captures_break => BREAK,
                    ActionKind::Continue if context.captures_continue => CONTINUE,
                    _ if let Some(label) = target_of(&action) => label,
                    _ => return action,
                };
                leaving.insert(target, point);
                return self.set(point, target);
            }
        };
        at(point, kind)
    }

    /// Adds `actions`, which start with `label`, as a loop that goes on while that is jumped to.
    fn repeat(
        &self,
        label: u32,
        actions: &[Step<'a>],
        outer: Context,
        built: &mut Vec<Step<'a>>,
        leaving: &mut Leaving,
    ) {
        let (point, arena, mut body) = (actions[0].point, self.checker.arena, Vec::new());
        let context = Context {
            captures_break: true,
            captures_continue: true,
            repeated: Some(label),
            ..outer
        };
        leaving.insert(label, point);
        descend(outer.depth, || {
            self.sequence(actions, context, &mut body, leaving)
        });
        leaving.remove(&label);
        let repeated = arena.alloc(Loop {
            hint: None,
            condition: Some(self.test(point, BinaryOperator::Equal, label)),
            step: None,
            body: arena.alloc_slice_copy(&body),
            tests_last: true,
        });
        built.push(at(point, ActionKind::Loop(repeated)));
        for (is_captured, target, exit) in [
            (outer.captures_break, BREAK, ActionKind::Break),
            (outer.captures_continue, CONTINUE, ActionKind::Continue),
        ] {
            if !is_captured {
                built.extend(self.arrive(point, target, Some(at(point, exit)), leaving));
            }
        }
    }

    /// Ends the jumps to `target` that are under way, and goes on with `then`.
    fn arrive(
        &self,
        point: Point,
        target: u32,
        then: Option<Step<'a>>,
        leaving: &mut Leaving,
    ) -> Option<Step<'a>> {
        leaving.remove(&target)?;
        let actions: Vec<_> = [self.set(point, NOTHING)].into_iter().chain(then).collect();
        Some(self.when(point, BinaryOperator::Equal, target, &actions))
    }

    fn set(&self, point: Point, target: u32) -> Step<'a> {
        let checker = self.checker;
        let assignment = Operation::Assign(checker.arena.alloc(Assignment {
            target: self.pending,
            value: checker.integer(point, Scalar::Uint, target),
            combined: None,
            gives_old: false,
        }));
        at(
            point,
            ActionKind::Evaluate(checker.node(point, Scalar::Uint, assignment)),
        )
    }

    fn test(&self, point: Point, operator: BinaryOperator, target: u32) -> Typed<'a> {
        let target = self.checker.integer(point, Scalar::Uint, target);
        let test = Operation::Binary(operator, self.pending, target);
        self.checker.node(point, Scalar::Bool, test)
    }

    fn when(&self, point: Point, test: BinaryOperator, target: u32, then: &[Step<'a>]) -> Step<'a> {
        let then = self.checker.arena.alloc_slice_copy(then);
        at(
            point,
            ActionKind::If(self.test(point, test, target), None, then, &[]),
        )
    }
}

fn at<'a>(point: Point, kind: ActionKind<'a, Typed<'a>>) -> Step<'a> {
    Action { point, kind }
}

fn is_exit(action: &Step) -> bool {
    matches!(
        action.kind,
        ActionKind::Break | ActionKind::Continue | ActionKind::Return(_)
    )
}

fn label_of(action: &Step) -> Option<u32> {
    match action.kind {
        ActionKind::Evaluate(node) if let Operation::Label(label) = node.operation => Some(label),
        _ => None,
    }
}

fn target_of(action: &Step) -> Option<u32> {
    match action.kind {
        ActionKind::Evaluate(node) if let Operation::Goto(label) = node.operation => Some(label),
        _ => None,
    }
}

/// How many of `actions` the loop of the label that starts them takes: up to the last jump back to
/// that label, or to another in the loop.
fn loop_length(actions: &[Step]) -> usize {
    let (mut last_jumps, mut pending) = (FxHashMap::default(), Vec::new());
    for (position, action) in actions.iter().enumerate() {
        pending.push(action);
        while let Some(inner) = pending.pop() {
            match inner.kind {
                ActionKind::If(_, _, then, otherwise) => {
                    pending.extend(then.iter().chain(otherwise))
                }
                ActionKind::Loop(repeated) => pending.extend(repeated.body),
                ActionKind::Switch(_, _, cases) => {
                    pending.extend(cases.iter().flat_map(|case| case.body))
                }
                _ => last_jumps.extend(target_of(inner).map(|label| (label, position))),
            }
        }
    }
    let (mut length, mut position) = (1, 0);
    while position < length {
        let last = label_of(&actions[position]).and_then(|label| last_jumps.get(&label));
        (length, position) = (length.max(last.map_or(0, |last| last + 1)), position + 1);
    }
    length
}
