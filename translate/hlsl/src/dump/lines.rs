//! The text of each line of the dump.

use shale_hlsl::{Number, Shape};
use shale_translate_cfamily::control::ActionKind;
use shale_translate_cfamily::{Coordinates, Point, Symbol};

use crate::program::{Function, FunctionId};
use crate::syntax::split_semantic;
use crate::tree::{Checked, Kind};
use crate::ty::Ty;

use super::{Dumper, Item};

impl<'a> Dumper<'_, 'a> {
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

    pub(super) fn line(&mut self, item: Item<'a>) -> String {
        let program = self.program;
        match item {
            Item::File => "TranslationUnitDecl 0x0".to_owned(),
            Item::Record(id) => {
                let head = self.head("CXXRecordDecl", program[id].point, program[id].point);
                format!("{head} struct {}", self.spell(Ty::Record(id)))
            }
            Item::Field(id, index) => {
                let field = &program[id].fields[index];
                let kind = if field.is_base {
                    "CXXBaseSpecifier"
                } else {
                    "FieldDecl"
                };
                self.declaration(kind, [field.point; 3], field.name, &self.quoted(field.ty))
            }
            Item::Global(id) => {
                let (kind, ty) = match program[id].ty {
                    Ty::Void => ("HLSLBufferDecl", "buffer".to_owned()),
                    ty => ("VarDecl", self.quoted(ty)),
                };
                self.declaration(kind, [program[id].point; 3], program[id].name, &ty)
            }
            Item::Function(id) => self.function_line(id),
            Item::Parameter(id, index) => {
                let declared = &program[id].syntax.parameters[index];
                let points = [declared.ty.point, declared.point(), declared.point()];
                let ty = self.quoted(program[id].parameters[index].ty);
                self.declaration("ParmVarDecl", points, declared.name(), &ty)
            }
            Item::Semantic {
                applied,
                name,
                point,
                offset,
            } => {
                let how = if applied { "Applied" } else { "Parsed" };
                let head = self.head(&format!("HLSL{how}SemanticAttr"), point, point);
                let (stem, first) = split_semantic(&self.unit.symbols[name]);
                format!("{head} \"{stem}\" {}", first.saturating_add(offset))
            }
            Item::Block(kind, point, _) => self.head(kind, point, point),
            Item::Statement(point, kind) => self.head(statement_name(kind), point, point),
            Item::Expression(node) => self.expression_line(node),
        }
    }

    fn expression_line(&mut self, node: Checked<'a>) -> String {
        let (kind, detail) = self.describe(node);
        let ty = match node.kind {
            Kind::Declare(local, _) => local.ty,
            _ => node.ty,
        };
        let head = self.head(kind, node.point, node.point);
        format!("{head} {} {detail}", self.quoted(ty))
            .trim_end()
            .to_owned()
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
            Kind::Member(..) | Kind::Index(..) | Kind::Element(..) | Kind::Heap { .. } => {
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

    fn function_line(&mut self, id: FunctionId) -> String {
        let Function {
            name,
            syntax,
            owner,
            parameters,
            result,
            ..
        } = self.program[id];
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
