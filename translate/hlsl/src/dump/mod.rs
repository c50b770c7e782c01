//! `-ast-dump`: the checked declarations as a tree, in the notation of Clang's dumps.

mod lines;

use std::fmt::Write;

use rustc_hash::FxHashSet;
use shale_translate_cfamily::control::{ActionKind, Actions};
use shale_translate_cfamily::{Coordinates, Point, Symbol, Unit};

use crate::program::{Function, FunctionId, GlobalId, Program, RecordId};
use crate::syntax::{Annotation, AnnotationKind};
use crate::tree::{Checked, Kind};
use crate::ty::Ty;

/// The most semantics that are listed under one parameter.
const MOST_SEMANTICS: usize = 256;

/// How many levels the lines at the left show.
const MOST_INDENTATION: usize = 200;

/// Something that is printed as one line, with its children under it.
#[derive(Clone, Copy)]
enum Item<'a> {
    File,
    Record(RecordId),
    Field(RecordId, usize),
    Global(GlobalId),
    Function(FunctionId),
    Parameter(FunctionId, usize),
    /// A semantic as it is written, or as it applies to an input or an output of an entry point.
    Semantic {
        applied: bool,
        name: Symbol,
        point: Point,
        offset: u32,
    },
    Block(&'static str, Point, Actions<'a, Checked<'a>>),
    Statement(Point, ActionKind<'a, Checked<'a>>),
    Expression(Checked<'a>),
}

struct Dumper<'d, 'a> {
    unit: &'d Unit,
    program: &'d Program<'a>,
    /// The fields and the local variables that some expression names, by where they are declared.
    referenced: FxHashSet<Point>,
    /// A place is printed without what it shares with the one before.
    last: Option<Coordinates>,
    count: u32,
}

/// The tree of `program`.
pub fn dump(unit: &Unit, program: &Program<'_>) -> String {
    let mut dumper = Dumper {
        unit,
        program,
        referenced: FxHashSet::default(),
        last: None,
        count: 0,
    };
    let mut lines = Vec::new();
    let mut pending = vec![(Item::File, 0, true)];
    while let Some(line @ (item, depth, _)) = pending.pop() {
        lines.push(line);
        dumper.note_reference(item);
        pending.extend(
            dumper
                .children(item)
                .into_iter()
                .rev()
                .enumerate()
                .map(|(index, child)| (child, depth + 1, index == 0)),
        );
    }
    let (mut text, mut margin) = (String::new(), String::new());
    for (item, depth, is_last) in lines {
        if depth > 0 {
            margin.truncate(2 * (depth - 1).min(MOST_INDENTATION));
            text.extend([margin.as_str(), if is_last { "`-" } else { "|-" }]);
            margin += if is_last { "  " } else { "| " };
        }
        _ = writeln!(text, "{}", dumper.line(item));
    }
    text
}

fn semantic_of(annotations: &[Annotation<'_>]) -> Option<(Symbol, Point)> {
    annotations
        .iter()
        .rev()
        .find_map(|annotation| match annotation.kind {
            AnnotationKind::Semantic(name) => Some((name, annotation.point)),
            _ => None,
        })
}

impl<'a> Dumper<'_, 'a> {
    fn note_reference(&mut self, item: Item<'a>) {
        let Item::Expression(node) = item else { return };
        self.referenced.extend(match node.kind {
            Kind::Local(local) => Some(local.point),
            Kind::Global(id) => Some(self.program[id].point),
            Kind::Call(id, _) => Some(self.program[id].syntax.head.point()),
            Kind::Member(base, index) if let Ty::Record(record) = base.ty => {
                Some(self.program[record].fields[index as usize].point)
            }
            _ => None,
        });
    }

    fn children(&self, item: Item<'a>) -> Vec<Item<'a>> {
        let program = self.program;
        match item {
            Item::File => {
                let records = (0..program.records.len()).map(|index| Item::Record(RecordId(index)));
                let globals = (0..program.globals.len()).map(|index| Item::Global(GlobalId(index)));
                records
                    .chain(globals)
                    .chain(
                        (0..program.functions.len()).map(|index| Item::Function(FunctionId(index))),
                    )
                    .collect()
            }
            Item::Record(id) => (0..program[id].fields.len())
                .map(|index| Item::Field(id, index))
                .collect(),
            Item::Field(id, index) => {
                self.semantics(false, Ty::Void, program[id].fields[index].written)
            }
            Item::Global(id) => program[id]
                .initializer
                .map(Item::Expression)
                .into_iter()
                .collect(),
            Item::Function(id) => {
                let Function {
                    syntax,
                    definition,
                    result,
                    is_entry,
                    ..
                } = program[id];
                let parameters =
                    (0..syntax.parameters.len()).map(|index| Item::Parameter(id, index));
                let body = definition.map(|definition| {
                    Item::Block("CompoundStmt", syntax.head.point(), definition.body.actions)
                });
                parameters
                    .chain(body)
                    .chain(self.semantics(is_entry, result, syntax.head.declarator.annotations))
                    .collect()
            }
            Item::Parameter(id, index) => self.semantics(
                program[id].is_entry,
                program[id].parameters[index].ty,
                program[id].syntax.parameters[index].declarator.annotations,
            ),
            Item::Semantic { .. } => Vec::new(),
            Item::Block(_, _, actions) => actions
                .iter()
                .map(|action| match action.kind {
                    ActionKind::Evaluate(node) => Item::Expression(node),
                    kind => Item::Statement(action.point, kind),
                })
                .collect(),
            Item::Statement(point, kind) => statement_children(point, kind),
            Item::Expression(node) => operands(node).into_iter().map(Item::Expression).collect(),
        }
    }

    /// The semantic among `annotations`, and for an entry point those that the parts of `ty` get.
    fn semantics(
        &self,
        is_entry: bool,
        ty: Ty<'a>,
        annotations: &[Annotation<'a>],
    ) -> Vec<Item<'a>> {
        let written = semantic_of(annotations);
        let mut items: Vec<_> = written
            .map(|(name, point)| Item::Semantic {
                applied: false,
                name,
                point,
                offset: 0,
            })
            .into_iter()
            .collect();
        if is_entry && ty != Ty::Void {
            self.apply(ty, written, &mut 0, &mut items);
        }
        items
    }

    /// The outermost semantic wins, and each part under it takes the next index.
    fn apply(
        &self,
        ty: Ty<'a>,
        outer: Option<(Symbol, Point)>,
        offset: &mut u32,
        items: &mut Vec<Item<'a>>,
    ) {
        match (ty, outer) {
            _ if items.len() >= MOST_SEMANTICS || self.program.content(ty).components == 0 => {}
            (Ty::Record(record), Some(_)) => self.program[record]
                .fields
                .iter()
                .for_each(|field| self.apply(field.ty, outer, offset, items)),
            (Ty::Record(record), None) => self.program[record]
                .fields
                .iter()
                .for_each(|field| self.apply(field.ty, semantic_of(field.written), &mut 0, items)),
            (Ty::Array(&element, Some(length)), Some(_)) => (0..length)
                .take(MOST_SEMANTICS)
                .for_each(|_| self.apply(element, outer, offset, items)),
            (Ty::Array(&element, _), None) => self.apply(element, None, offset, items),
            (_, Some((name, point))) => {
                items.push(Item::Semantic {
                    applied: true,
                    name,
                    point,
                    offset: *offset,
                });
                *offset += 1;
            }
            _ => {}
        }
    }
}

fn statement_children<'a>(point: Point, kind: ActionKind<'a, Checked<'a>>) -> Vec<Item<'a>> {
    let block = |actions| Item::Block("CompoundStmt", point, actions);
    match kind {
        ActionKind::Evaluate(node) | ActionKind::Return(Some(node)) => vec![Item::Expression(node)],
        ActionKind::If(condition, _, then, []) => vec![Item::Expression(condition), block(then)],
        ActionKind::If(condition, _, then, otherwise) => {
            vec![Item::Expression(condition), block(then), block(otherwise)]
        }
        ActionKind::Loop(repeated) => repeated
            .condition
            .into_iter()
            .chain(repeated.step)
            .map(Item::Expression)
            .chain([block(repeated.body)])
            .collect(),
        ActionKind::Switch(selector, _, cases) => {
            let cases = cases.iter().map(|case| {
                Item::Block(
                    if case.default {
                        "DefaultStmt"
                    } else {
                        "CaseStmt"
                    },
                    case.point,
                    case.body,
                )
            });
            [Item::Expression(selector)]
                .into_iter()
                .chain(cases)
                .collect()
        }
        ActionKind::Break | ActionKind::Continue | ActionKind::Return(None) => Vec::new(),
    }
}

fn operands(node: Checked<'_>) -> Vec<Checked<'_>> {
    match node.kind {
        Kind::Member(only, _)
        | Kind::Swizzle(only, _)
        | Kind::Heap { index: only, .. }
        | Kind::Cast(only)
        | Kind::Unary(_, only)
        | Kind::Declare(_, Some(only)) => vec![only],
        Kind::Index(first, second)
        | Kind::Binary(_, first, second)
        | Kind::Assign(first, second)
        | Kind::Comma(first, second)
        | Kind::Update {
            target: first,
            operand: second,
            ..
        } => vec![first, second],
        Kind::Element(resource, indices) => [&[resource], indices].concat(),
        Kind::Select(all) | Kind::Choose(all) => all.to_vec(),
        Kind::Construct(all) | Kind::Call(_, all) => all.to_vec(),
        Kind::Intrinsic(_, arguments) => arguments.iter().map(|argument| argument.value).collect(),
        _ => Vec::new(),
    }
}
