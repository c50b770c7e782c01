//! `-ast-dump`: the checked declarations as a tree, in the notation of Clang's dumps.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use shale_hlsl::{Number, Shape};
use shale_translate_cfamily::control::{ActionKind, Actions};
use shale_translate_cfamily::{Coordinates, Point, Symbol, Unit};

use crate::program::{Function, FunctionId, GlobalId, Program, RecordId};
use crate::syntax::{Annotation, AnnotationKind, split_semantic};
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

    fn place(&mut self, point: Point) -> String {
        let here @ Coordinates { file, line, column } = self.unit.sources.coordinates(point);
        match self.last.replace(here) {
            Some(last) if last.file == file && last.line == line => format!("col:{column}"),
            Some(last) if last.file == file => format!("line:{line}:{column}"),
            _ => format!("{}:{line}:{column}", &self.unit.symbols[file]),
        }
    }

    /// The start of a line: what the node is, its number, and its extent.
    fn head(&mut self, kind: &str, start: Point, end: Point) -> String {
        self.count += 1;
        let first = self.place(start);
        let extent = if start == end {
            first
        } else {
            format!("{first}, {}", self.place(end))
        };
        format!("{kind} {:#x} <{extent}>", self.count)
    }

    /// The line of a declaration, whose `points` are its start, its name and its end.
    fn declaration(&mut self, kind: &str, points: [Point; 3], name: Symbol, ty: &str) -> String {
        let usage = match self.referenced.contains(&points[1]) {
            true if kind == "FieldDecl" => " referenced",
            true => " used",
            false => "",
        };
        format!(
            "{} {}{usage} {} {ty}",
            self.head(kind, points[0], points[2]),
            self.place(points[1]),
            &self.unit.symbols[name]
        )
    }

    fn spell(&self, ty: Ty<'a>) -> String {
        self.program.spell(ty, &self.unit.symbols)
    }

    /// `ty` in quotes, and after a shorthand what that stands for.
    fn quoted(&self, ty: Ty<'a>) -> String {
        let meaning = match ty {
            Ty::Numeric(numeric) => match (numeric.scalar.name(), numeric.shape) {
                (_, Shape::Scalar) => String::new(),
                (scalar, Shape::Vector(length)) => format!(":'vector<{scalar}, {length}>'"),
                (scalar, Shape::Matrix(rows, columns)) => {
                    format!(":'matrix<{scalar}, {rows}, {columns}>'")
                }
            },
            _ => String::new(),
        };
        format!("'{}'{meaning}", self.spell(ty))
    }

    fn line(&mut self, item: Item<'a>) -> String {
        let program = self.program;
        match item {
            Item::File => "TranslationUnitDecl 0x0".to_owned(),
            Item::Record(id) => format!(
                "{} struct {}",
                self.head("CXXRecordDecl", program[id].point, program[id].point),
                self.spell(Ty::Record(id))
            ),
            Item::Field(id, index) => {
                let field = &program[id].fields[index];
                self.declaration(
                    if field.is_base {
                        "CXXBaseSpecifier"
                    } else {
                        "FieldDecl"
                    },
                    [field.point; 3],
                    field.name,
                    &self.quoted(field.ty),
                )
            }
            Item::Global(id) if program[id].ty == Ty::Void => self.declaration(
                "HLSLBufferDecl",
                [program[id].point; 3],
                program[id].name,
                "buffer",
            ),
            Item::Global(id) => self.declaration(
                "VarDecl",
                [program[id].point; 3],
                program[id].name,
                &self.quoted(program[id].ty),
            ),
            Item::Function(id) => {
                let Function {
                    name,
                    syntax,
                    owner,
                    parameters,
                    result,
                    ..
                } = program[id];
                let parameters: Vec<_> = parameters
                    .iter()
                    .map(|parameter| self.spell(parameter.ty))
                    .collect();
                let points = [
                    syntax.head.ty.point,
                    syntax.head.point(),
                    syntax
                        .body
                        .as_ref()
                        .map_or(syntax.head.point(), |body| body.end),
                ];
                self.declaration(
                    if owner.is_some() {
                        "CXXMethodDecl"
                    } else {
                        "FunctionDecl"
                    },
                    points,
                    name,
                    &format!("'{} ({})'", self.spell(result), parameters.join(", ")),
                )
            }
            Item::Parameter(id, index) => {
                let declared = &program[id].syntax.parameters[index];
                self.declaration(
                    "ParmVarDecl",
                    [declared.ty.point, declared.point(), declared.point()],
                    declared.name(),
                    &self.quoted(program[id].parameters[index].ty),
                )
            }
            Item::Semantic {
                applied,
                name,
                point,
                offset,
            } => {
                let (stem, first) = split_semantic(&self.unit.symbols[name]);
                let index = first.saturating_add(offset);
                format!(
                    "{} \"{stem}\" {index}",
                    self.head(
                        if applied {
                            "HLSLAppliedSemanticAttr"
                        } else {
                            "HLSLParsedSemanticAttr"
                        },
                        point,
                        point
                    )
                )
            }
            Item::Block(kind, point, _) => self.head(kind, point, point),
            Item::Statement(point, kind) => self.head(statement_name(kind), point, point),
            Item::Expression(node) => {
                let (kind, detail) = self.describe(node);
                let ty = if let Kind::Declare(local, _) = node.kind {
                    local.ty
                } else {
                    node.ty
                };
                format!(
                    "{} {} {detail}",
                    self.head(kind, node.point, node.point),
                    self.quoted(ty)
                )
                .trim_end()
                .to_owned()
            }
        }
    }

    fn describe(&self, node: Checked<'a>) -> (&'static str, String) {
        let name = |symbol| self.unit.symbols[symbol].to_owned();
        let number = |number: &Number| {
            if let Number::Float(_) = number {
                number.to_f64().to_string()
            } else {
                number.to_i64().to_string()
            }
        };
        match node.kind {
            Kind::Constant => (
                "ConstantExpr",
                node.value
                    .unwrap_or_default()
                    .iter()
                    .map(number)
                    .collect::<Vec<_>>()
                    .join(", "),
            ),
            Kind::String(text) => ("StringLiteral", format!("{text:?}")),
            Kind::Local(local) => ("DeclRefExpr", name(local.name)),
            Kind::Global(id) => ("DeclRefExpr", name(self.program[id].name)),
            Kind::Member(base, index) if let Ty::Record(record) = base.ty => (
                "MemberExpr",
                format!(
                    ".{}",
                    name(self.program[record].fields[index as usize].name)
                ),
            ),
            Kind::Member(..) | Kind::Index(..) | Kind::Element(..) | Kind::Heap(..) => {
                ("ArraySubscriptExpr", String::new())
            }
            Kind::Swizzle(_, components) => ("HLSLVectorElementExpr", format!("{components:?}")),
            Kind::Cast(_) => ("CastExpr", String::new()),
            Kind::Construct(_) => ("InitListExpr", String::new()),
            Kind::Unary(operator, _) => ("UnaryOperator", format!("{operator:?}")),
            Kind::Binary(operator, ..) => ("BinaryOperator", format!("{operator:?}")),
            Kind::Assign(..) => ("BinaryOperator", "Assign".to_owned()),
            Kind::Comma(..) => ("BinaryOperator", "Comma".to_owned()),
            Kind::Update { operator, .. } => ("CompoundAssignOperator", format!("{operator:?}")),
            Kind::Select(_) | Kind::Choose(_) => ("ConditionalOperator", String::new()),
            Kind::Call(id, _) => ("CallExpr", name(self.program[id].name)),
            Kind::Intrinsic(intrinsic, _) => ("CallExpr", intrinsic.name().to_owned()),
            Kind::Declare(local, _) => ("VarDecl", name(local.name)),
            Kind::Discard => ("DiscardStmt", String::new()),
            Kind::Nothing => ("NullStmt", String::new()),
        }
    }
}

fn statement_name<E>(kind: ActionKind<'_, E>) -> &'static str {
    match kind {
        ActionKind::Evaluate(_) => "ExprStmt",
        ActionKind::If(..) => "IfStmt",
        ActionKind::Loop(repeated) if repeated.tests_last => "DoStmt",
        ActionKind::Loop(_) => "ForStmt",
        ActionKind::Switch(..) => "SwitchStmt",
        ActionKind::Break => "BreakStmt",
        ActionKind::Continue => "ContinueStmt",
        ActionKind::Return(_) => "ReturnStmt",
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
        | Kind::Heap(only, _)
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
