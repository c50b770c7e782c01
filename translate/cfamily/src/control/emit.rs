//! Checked statements as ops of the `flow` dialect.

use shale_flow as flow;
use shale_ir::nesting::descend;
use shale_ir::{Builder, Region, Type, Value};

use super::{ActionKind, Actions, Body, Loop};
use crate::Point;

/// The parts of emitting a statement that depend on the language.
pub trait EmitStatements<'ir>: Sized {
    /// A checked expression or declaration.
    type Checked: Copy;

    /// Where ops go.
    fn builder(&mut self) -> &mut Builder<'ir>;

    /// Gives the next ops the location of `point`.
    fn locate(&mut self, point: Point);

    /// Emits `checked` for its side effects alone.
    fn effect(&mut self, checked: Self::Checked);

    /// Emits `checked`, and returns its value unless its type is `void`.
    fn evaluate(&mut self, checked: Self::Checked) -> Option<Value>;
}

/// Emits `body`, and a terminator, where the builder stands.
pub fn emit_body<'ir, E: EmitStatements<'ir>>(emitter: &mut E, body: Body<'_, E::Checked>) {
    actions(emitter, body.actions, 0);
}

/// Emits `list`, of which no action jumps out, where the builder stands.
pub fn emit_actions<'ir, E: EmitStatements<'ir>>(emitter: &mut E, list: Actions<'_, E::Checked>) {
    in_turn(emitter, list, 0);
}

/// Emits a `?:` that runs only one side. `side` emits the value for each truth of `condition`.
pub fn choose<'ir, E: EmitStatements<'ir>>(
    emitter: &mut E,
    condition: Value,
    result: Option<Type>,
    mut side: impl FnMut(&mut E, bool) -> Option<Value>,
) -> Option<Value> {
    let choice = flow::If::build(emitter.builder(), condition, None, result);
    for (region, truth) in [(choice.then, true), (choice.otherwise, false)] {
        within(emitter, region, |emitter| {
            let value = side(emitter, truth);
            flow::Yield::build(emitter.builder(), value.filter(|_| result.is_some()));
        });
    }
    choice.result
}

/// Gives `region` a block, which `fill` fills.
fn within<'ir, E: EmitStatements<'ir>>(emitter: &mut E, region: Region, fill: impl FnOnce(&mut E)) {
    let builder = emitter.builder();
    let (outer, block) = (builder.point, builder.add_block(region));
    builder.go_to_end(block);
    fill(emitter);
    emitter.builder().point = outer;
}

fn tested<'ir, E: EmitStatements<'ir>>(emitter: &mut E, checked: E::Checked) -> Value {
    emitter
        .evaluate(checked)
        .expect("a checked condition or selector has a value")
}

fn actions<'ir, E: EmitStatements<'ir>>(
    emitter: &mut E,
    list: Actions<'_, E::Checked>,
    depth: usize,
) {
    if in_turn(emitter, list, depth) {
        flow::Yield::build(emitter.builder(), None);
    }
}

/// Emits `list`, and says whether control goes on after it.
fn in_turn<'ir, E: EmitStatements<'ir>>(
    emitter: &mut E,
    list: Actions<'_, E::Checked>,
    depth: usize,
) -> bool {
    let nested = |emitter: &mut E, region, list| {
        within(emitter, region, |emitter| {
            descend(depth, || actions(emitter, list, depth + 1))
        })
    };
    for action in list {
        match action.kind {
            ActionKind::Evaluate(checked) => emitter.effect(checked),
            ActionKind::If(condition, hint, then, otherwise) => {
                let condition = tested(emitter, condition);
                emitter.locate(action.point);
                let choice = flow::If::build(emitter.builder(), condition, hint, None);
                nested(emitter, choice.then, then);
                if !otherwise.is_empty() {
                    nested(emitter, choice.otherwise, otherwise);
                }
            }
            ActionKind::Loop(repeated) => {
                emitter.locate(action.point);
                let op = flow::Loop::build(emitter.builder(), repeated.hint);
                loop_clauses(emitter, repeated, op.head, op.step);
                nested(emitter, op.body, repeated.body);
            }
            ActionKind::Switch(selector, hint, cases) => {
                let selector = tested(emitter, selector);
                emitter.locate(action.point);
                let switch = flow::Switch::build(emitter.builder(), selector, hint);
                within(emitter, switch.cases, |emitter| {
                    for case in cases {
                        emitter.locate(case.point);
                        let op = flow::Case::build(
                            emitter.builder(),
                            case.values.to_vec(),
                            case.default,
                        );
                        nested(emitter, op.body, case.body);
                    }
                    flow::Yield::build(emitter.builder(), None);
                });
            }
            ActionKind::Return(value) => {
                let value = value.and_then(|value| emitter.evaluate(value));
                emitter.locate(action.point);
                flow::Return::build(emitter.builder(), value);
                return false;
            }
            ActionKind::Break => {
                emitter.locate(action.point);
                flow::Break::build(emitter.builder());
                return false;
            }
            ActionKind::Continue => {
                emitter.locate(action.point);
                flow::Continue::build(emitter.builder());
                return false;
            }
        }
    }
    true
}

fn loop_clauses<'ir, E: EmitStatements<'ir>>(
    emitter: &mut E,
    repeated: &Loop<'_, E::Checked>,
    head: Region,
    step: Region,
) {
    if let Some(condition) = repeated.condition {
        within(
            emitter,
            if repeated.tests_last { step } else { head },
            |emitter| {
                let condition = tested(emitter, condition);
                flow::Condition::build(emitter.builder(), condition);
            },
        );
    }
    if let Some(checked) = repeated.step {
        within(emitter, step, |emitter| {
            emitter.effect(checked);
            flow::Yield::build(emitter.builder(), None);
        });
    }
}
