//! The rules of statements: where a jump or a label may stand, and what can be reached.

use bumpalo::Bump;
use rustc_hash::FxHashSet;
use shale_ir::nesting::descend;

use super::{Action, ActionKind, Actions, Case, Hints, Loop};
use crate::syntax::{self, Block, Language, Operand, Statement, StatementKind};
use crate::{Outcome, Point, Unit};

/// How deep `if`, loops and `switch` may nest in one function. Each `else if` is one level more.
pub const CONTROL_LIMIT: usize = 1000;

/// How many labels a `switch` may have (SPIR-V 2.17, Universal Limits).
const LABEL_LIMIT: usize = 16_383;

/// The parts of checking a statement that depend on the language.
pub trait CheckStatements<'a>: Sized {
    /// The language of the syntax tree.
    type Language: Language;
    /// A checked expression or declaration.
    type Checked: Copy + 'a;

    /// Where errors go.
    fn unit(&mut self) -> &mut Unit;

    /// Where the checked statements go.
    fn arena(&self) -> &'a Bump;

    /// Runs `body` in a scope of its own.
    fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T;

    /// Checks an expression whose value is not used.
    fn effect(&mut self, expression: Operand<'a, Self::Language>) -> Outcome<Self::Checked>;

    /// Checks a condition, and converts it to a truth value.
    fn condition(&mut self, expression: Operand<'a, Self::Language>) -> Outcome<Self::Checked>;

    /// The value of a condition that is a constant.
    fn truth(&self, condition: Self::Checked) -> Option<bool>;

    /// Checks what a `switch` tests, and converts it to an integer.
    fn selector(&mut self, expression: Operand<'a, Self::Language>) -> Outcome<Self::Checked>;

    /// The value of a `case`, in the type of `selector`.
    fn label(
        &mut self,
        expression: Operand<'a, Self::Language>,
        selector: Self::Checked,
    ) -> Outcome<i64>;

    /// Checks the `return` at `point` against the function's type.
    fn returned(
        &mut self,
        point: Point,
        value: Option<Operand<'a, Self::Language>>,
    ) -> Outcome<Option<Self::Checked>>;

    /// Checks a statement of the language's own, and gives `each` what it does at run time. If it is
    /// `bypassable`, a later `case` can jump past it into the scope of what it declares.
    fn own(
        &mut self,
        point: Point,
        statement: <Self::Language as Language>::Statement<'a>,
        bypassable: bool,
        each: &mut dyn FnMut(Self::Checked),
    );

    /// Reads the attributes of `statement`.
    fn hints(&mut self, statement: &Statement<'a, Self::Language>) -> Hints;

    /// Whether what a `for` declares outlives the loop.
    fn loop_variables_leak(&self) -> bool {
        false
    }
}

/// The checked statements of a function.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a, E> {
    /// Those that can be reached.
    pub actions: Actions<'a, E>,
    /// Whether control can reach the closing brace.
    pub falls_off: bool,
}

/// Checks the statements of a function, in the scope that the caller has opened for its parameters.
/// Those with errors are reported and left out.
pub fn check_body<'a, C: CheckStatements<'a>>(
    checker: &mut C,
    block: &Block<'a, C::Language>,
) -> Body<'a, C::Checked> {
    let mut walk = Walk {
        actions: Vec::new(),
        reachable: true,
        entered: true,
        breaks: None,
        continues: None,
        depth: 0,
        controls: 0,
    };
    for statement in block.statements {
        walk.statement(checker, statement, None);
    }
    Body {
        actions: checker.arena().alloc_slice_copy(&walk.actions),
        falls_off: walk.reachable,
    }
}

struct Walk<'a, E> {
    /// Those of each open statement, outermost first.
    actions: Vec<Action<'a, E>>,
    reachable: bool,
    /// Whether the start of the innermost branch, loop body or case can be reached.
    entered: bool,
    /// `None` where `break` may not stand; else whether one has been reached.
    breaks: Option<bool>,
    /// Likewise for `continue`.
    continues: Option<bool>,
    depth: usize,
    controls: usize,
}

/// A `switch` whose body is being checked.
struct Labels<'a, E> {
    selector: Outcome<E>,
    reachable: bool,
    cases: Vec<Case<'a, E>>,
    seen: FxHashSet<Option<i64>>,
    /// The labels of the case that is open, where the last of them is, and where its actions start.
    open: Vec<Option<i64>>,
    point: Point,
    start: usize,
}

impl<'a, E: Copy + 'a> Walk<'a, E> {
    fn push(&mut self, point: Point, kind: ActionKind<'a, E>) {
        if self.reachable {
            self.actions.push(Action { point, kind });
        }
    }

    fn take(&mut self, arena: &'a Bump, start: usize) -> Actions<'a, E> {
        let taken = arena.alloc_slice_copy(&self.actions[start..]);
        self.actions.truncate(start);
        taken
    }

    fn statement<C: CheckStatements<'a, Checked = E>>(
        &mut self,
        checker: &mut C,
        statement: &'a Statement<'a, C::Language>,
        labels: Option<&mut Labels<'a, E>>,
    ) {
        let is_control = matches!(
            statement.kind,
            StatementKind::If(..) | StatementKind::Loop(_) | StatementKind::Switch(..)
        );
        if is_control && self.controls >= CONTROL_LIMIT {
            checker.unit().error(
                statement.point,
                format!("control flow nests deeper than the limit of {CONTROL_LIMIT}"),
            );
            return;
        }
        self.depth += 1;
        self.controls += usize::from(is_control);
        _ = descend(self.depth, || self.dispatch(checker, statement, labels));
        self.controls -= usize::from(is_control);
        self.depth -= 1;
    }

    fn dispatch<C: CheckStatements<'a, Checked = E>>(
        &mut self,
        checker: &mut C,
        statement: &'a Statement<'a, C::Language>,
        mut labels: Option<&mut Labels<'a, E>>,
    ) -> Outcome<()> {
        let (point, hints) = (statement.point, checker.hints(statement));
        match statement.kind {
            StatementKind::Empty => {}
            StatementKind::Expression(expression) => {
                self.push(point, ActionKind::Evaluate(checker.effect(expression)?))
            }
            StatementKind::Own(own) => {
                self.reachable |= self.entered && C::Language::is_label(own);
                checker.own(point, own, labels.is_some(), &mut |checked| {
                    self.push(point, ActionKind::Evaluate(checked))
                })
            }
            StatementKind::Block(ref block) => checker.scoped(|checker| {
                block
                    .statements
                    .iter()
                    .for_each(|inner| self.statement(checker, inner, labels.as_deref_mut()));
            }),
            StatementKind::If(condition, then, otherwise) => checker.scoped(|checker| {
                let condition = checker.condition(condition);
                self.branches(checker, point, hints, condition, [Some(then), otherwise])
            })?,
            StatementKind::Loop(repeated) if checker.loop_variables_leak() => {
                self.repetition(checker, point, hints, repeated)?
            }
            StatementKind::Loop(repeated) => {
                checker.scoped(|checker| self.repetition(checker, point, hints, repeated))?
            }
            StatementKind::Switch(selector, body) => {
                checker.scoped(|checker| self.switch(checker, point, hints, selector, body))?
            }
            StatementKind::Label(value) => match labels {
                Some(labels) => self.label(checker, point, value, labels)?,
                None => {
                    return Err(checker.unit().error(
                        point,
                        "a label must stand directly in the body of a 'switch'",
                    ));
                }
            },
            StatementKind::Break | StatementKind::Continue => {
                let (reached, kind, misplaced) = match statement.kind {
                    StatementKind::Break => (
                        &mut self.breaks,
                        ActionKind::Break,
                        "'break' must stand in a loop or a 'switch'",
                    ),
                    _ => (
                        &mut self.continues,
                        ActionKind::Continue,
                        "'continue' must stand in a loop",
                    ),
                };
                *reached
                    .as_mut()
                    .ok_or_else(|| checker.unit().error(point, misplaced))? |= self.reachable;
                self.push(point, kind);
                self.reachable = false;
            }
            StatementKind::Return(value) => {
                let value = checker.returned(point, value).unwrap_or_default();
                self.push(point, ActionKind::Return(value));
                self.reachable = false;
            }
        }
        Ok(())
    }

    /// Checks the body of a branch or a loop, whose actions stay on the stack.
    fn inner<C: CheckStatements<'a, Checked = E>>(
        &mut self,
        checker: &mut C,
        statement: &'a Statement<'a, C::Language>,
    ) {
        let outer = std::mem::replace(&mut self.entered, self.reachable);
        checker.scoped(|checker| self.statement(checker, statement, None));
        self.entered = outer;
    }

    fn branches<C: CheckStatements<'a, Checked = E>>(
        &mut self,
        checker: &mut C,
        point: Point,
        hints: Hints,
        condition: Outcome<E>,
        sides: [Option<&'a Statement<'a, C::Language>>; 2],
    ) -> Outcome<()> {
        let (entered, start) = (self.reachable, self.actions.len());
        let truth = condition
            .ok()
            .and_then(|condition| checker.truth(condition));
        let (mut bodies, mut goes_on): ([Actions<'a, E>; 2], _) = ([&[], &[]], false);
        for (index, side) in sides.into_iter().enumerate() {
            self.reachable = entered && truth != Some(index == 1);
            if let Some(side) = side {
                self.inner(checker, side);
            }
            goes_on |= self.reachable;
            // Under a constant condition, the one side that runs stands in place of the `if`.
            if truth.is_none() {
                bodies[index] = self.take(checker.arena(), start);
            }
        }
        self.reachable = goes_on;
        if entered && truth.is_none() {
            self.actions.push(Action {
                point,
                kind: ActionKind::If(condition?, hints.branch, bodies[0], bodies[1]),
            });
        }
        Ok(())
    }

    fn repetition<C: CheckStatements<'a, Checked = E>>(
        &mut self,
        checker: &mut C,
        point: Point,
        hints: Hints,
        repeated: &'a syntax::Loop<'a, C::Language>,
    ) -> Outcome<()> {
        if let Some(start) = repeated.start {
            self.statement(checker, start, None);
        }
        let condition = repeated
            .condition
            .map(|condition| checker.condition(condition))
            .transpose();
        let step = repeated.step.map(|step| checker.effect(step)).transpose();
        let (entered, start) = (self.reachable, self.actions.len());
        let outer = (self.breaks.replace(false), self.continues.replace(false));
        self.inner(checker, repeated.body);
        let body = self.take(checker.arena(), start);
        let tested = if repeated.tests_last {
            self.reachable || self.continues == Some(true)
        } else {
            entered
        };
        let broken = self.breaks == Some(true);
        (self.breaks, self.continues) = outer;

        let condition = condition?.filter(|&condition| checker.truth(condition) != Some(true));
        self.reachable = entered;
        let checked = Loop {
            hint: hints.repeat,
            condition,
            step: step?,
            body,
            tests_last: repeated.tests_last,
        };
        self.push(point, ActionKind::Loop(checker.arena().alloc(checked)));
        self.reachable = broken || tested && condition.is_some();
        Ok(())
    }

    fn switch<C: CheckStatements<'a, Checked = E>>(
        &mut self,
        checker: &mut C,
        point: Point,
        hints: Hints,
        selector: Operand<'a, C::Language>,
        body: &'a Statement<'a, C::Language>,
    ) -> Outcome<()> {
        let mut labels = Labels {
            selector: checker.selector(selector),
            reachable: std::mem::take(&mut self.reachable),
            cases: Vec::new(),
            seen: FxHashSet::default(),
            open: Vec::new(),
            point,
            start: self.actions.len(),
        };
        let outer = (
            self.breaks.replace(false),
            std::mem::take(&mut self.entered),
        );
        self.statement(checker, body, Some(&mut labels));
        self.close_case(checker.arena(), &mut labels);
        self.reachable |=
            self.breaks == Some(true) || labels.reachable && !labels.seen.contains(&None);
        (self.breaks, self.entered) = outer;
        if labels.reachable {
            let kind = ActionKind::Switch(
                labels.selector?,
                hints.branch,
                checker.arena().alloc_slice_copy(&labels.cases),
            );
            self.actions.push(Action { point, kind });
        }
        Ok(())
    }

    fn label<C: CheckStatements<'a, Checked = E>>(
        &mut self,
        checker: &mut C,
        point: Point,
        value: Option<Operand<'a, C::Language>>,
        labels: &mut Labels<'a, E>,
    ) -> Outcome<()> {
        if self.actions.len() > labels.start {
            self.close_case(checker.arena(), labels);
        }
        (self.reachable, self.entered) = (labels.reachable, labels.reachable);
        let value = value
            .map(|value| checker.label(value, labels.selector?))
            .transpose()?;
        if !labels.seen.insert(value) {
            let label = value.map_or("a 'default'".to_owned(), |value| {
                format!("a case for {value}")
            });
            return Err(checker
                .unit()
                .error(point, format!("this 'switch' already has {label}")));
        } else if labels.seen.len() == LABEL_LIMIT + 1 {
            return Err(checker.unit().error(
                point,
                format!("this 'switch' has more than the limit of {LABEL_LIMIT} labels"),
            ));
        }
        labels.open.push(value);
        labels.point = point;
        Ok(())
    }

    fn close_case(&mut self, arena: &'a Bump, labels: &mut Labels<'a, E>) {
        let body = self.take(arena, labels.start);
        if !labels.open.is_empty() {
            let default = labels.open.contains(&None);
            let values: Vec<i64> = labels.open.drain(..).flatten().collect();
            labels.cases.push(Case {
                point: labels.point,
                values: arena.alloc_slice_copy(&values),
                default,
                body,
            });
        }
    }
}
