//! Reference pages in Markdown, made from the tables that define dialects and passes.

use std::fmt::Write;

use shale_ir::pass::Catalog;
use shale_ir::{Arity, DialectInfo, Directive, OpInfo, Schema, Syntax, ValueField};

/// The page of a dialect: its types, its attributes and its ops.
pub fn dialect(dialect: &DialectInfo) -> String {
    let mut page = format!("# The `{}` dialect\n", dialect.name);
    paragraph(&mut page, dialect.doc);
    for (title, is_type) in [("Types", true), ("Attributes", false)] {
        let mut elements = dialect
            .elements
            .iter()
            .filter(|element| element.is_type == is_type)
            .peekable();
        if elements.peek().is_some() {
            paragraph(&mut page, &format!("## {title}"));
        }
        for element in elements {
            let sigil = if is_type { '!' } else { '#' };
            paragraph(&mut page, &format!("### `{sigil}{}`", element.name));
            paragraph(&mut page, element.doc);
        }
    }
    paragraph(&mut page, "## Operations");
    let mut ops: Vec<_> = dialect.all_ops().collect();
    ops.sort_by_key(|op| op.name);
    ops.into_iter().for_each(|info| op(&mut page, info));
    page
}

/// The page of all passes and named pipelines.
pub fn passes(catalog: Catalog) -> String {
    let mut page = String::from("# Passes\n");
    paragraph(
        &mut page,
        "Each is a flag of `shale opt`, and a name in a pipeline. `shale doc passes` writes this page.",
    );
    for pass in catalog.passes {
        paragraph(&mut page, &format!("## `{}`", pass.name));
        paragraph(&mut page, pass.doc);
        let rows = pass.options.iter().map(|option| {
            format!(
                "| `{}` | `{}` | {} |\n",
                option.name, option.default, option.doc
            )
        });
        if !pass.options.is_empty() {
            paragraph(
                &mut page,
                &format!(
                    "| Option | Default | Meaning |\n|---|---|---|\n{}",
                    rows.collect::<String>()
                ),
            );
        }
    }
    paragraph(&mut page, "# Named pipelines");
    for pipeline in catalog.pipelines {
        paragraph(&mut page, &format!("## `{}`", pipeline.name));
        paragraph(&mut page, pipeline.doc);
        let lines: Vec<_> = pipeline.text.trim().lines().map(str::trim).collect();
        paragraph(&mut page, &format!("```text\n{}\n```", lines.join("\n")));
    }
    page
}

/// The first line of `doc`, as a line of help.
pub fn summary(doc: &str) -> &str {
    doc.trim_start()
        .lines()
        .next()
        .unwrap_or_default()
        .trim_end_matches('.')
}

fn paragraph(page: &mut String, text: &str) {
    if !text.trim().is_empty() {
        let _ = writeln!(page, "\n{}", text.trim());
    }
}

fn op(page: &mut String, info: &OpInfo) {
    let schema = info.schema;
    paragraph(page, &format!("### `{}`", info.name));
    paragraph(page, schema.doc);
    if let Syntax::Format(directives) = schema.syntax {
        paragraph(
            page,
            &format!("```text\n{} {}\n```", info.name, format(schema, directives)),
        );
    }
    let mut rows = String::new();
    let mut row = |name: &str, kind: &str, arity: Arity, content: &str| {
        let kind = match arity {
            Arity::One => kind.to_owned(),
            Arity::Optional => format!("optional {kind}"),
            Arity::Many => format!("{kind}s"),
        };
        let _ = writeln!(rows, "| `{name}` | {kind} | {content} |");
    };
    for (kind, fields) in [("operand", schema.operands), ("result", schema.results)] {
        fields
            .iter()
            .for_each(|field| row(field.name, kind, field.arity, field.constraint.description));
    }
    for field in schema.attributes {
        row(
            field.name,
            "attribute",
            Arity::One,
            &format!("`{}`", field.content.description()),
        );
    }
    schema
        .regions
        .iter()
        .for_each(|name| row(name, "region", Arity::One, ""));
    schema
        .successors
        .iter()
        .for_each(|field| row(field.name, "successor", field.arity, ""));
    if !rows.is_empty() {
        paragraph(
            page,
            &format!("| Field | Kind | Holds |\n|---|---|---|\n{rows}"),
        );
    }
    let traits: Vec<_> = info.traits.names().collect();
    if !traits.is_empty() {
        paragraph(page, &format!("Traits: {}.", traits.join(", ")));
    }
}

/// An assembly format as its author wrote it.
fn format(schema: &Schema, directives: &[Directive]) -> String {
    let value = |fields: &[ValueField], index: u8| fields[usize::from(index)].name;
    let spell = |directive: &Directive| match *directive {
        Directive::Literal(text) => format!("`{text}`"),
        Directive::Operand(index) => format!("${}", value(schema.operands, index)),
        Directive::Attribute(index) => format!("${}", schema.attributes[usize::from(index)].name),
        Directive::Region(index) => format!("${}", schema.regions[usize::from(index)]),
        Directive::Successor(index) => format!("${}", schema.successors[usize::from(index)].name),
        Directive::OperandType(index) => format!("type(${})", value(schema.operands, index)),
        Directive::ResultType(index) => format!("type(${})", value(schema.results, index)),
        Directive::FunctionalType => "functional-type".to_owned(),
        Directive::Dictionary { keyword: false, .. } => "attr-dict".to_owned(),
        Directive::Dictionary { keyword: true, .. } => "attr-dict-with-keyword".to_owned(),
        Directive::Optional(_, group) => format!("({})?", format(schema, group)),
    };
    directives.iter().map(spell).collect::<Vec<_>>().join(" ")
}
