//! Reflection as text for people.

use std::fmt::{self, Formatter};

use super::*;

/// Writes `rows` under `heading` and `columns`, unless there are none. A column that is empty is left out.
fn table<const N: usize>(
    f: &mut Formatter,
    heading: &str,
    columns: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> fmt::Result {
    /// One very long cell does not widen all the others.
    const WIDEST: usize = 60;
    let mut rows: Vec<_> = rows
        .into_iter()
        .map(|row| row.map(|cell| printable(&cell)))
        .collect();
    if rows.is_empty() {
        return Ok(());
    }
    let shown: Vec<usize> = (0..N)
        .filter(|&column| rows.iter().any(|row| !row[column].is_empty()))
        .collect();
    rows.insert(0, columns.map(str::to_owned));
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count().min(WIDEST))
            .max()
            .unwrap_or(0)
    };
    let shown: Vec<_> = shown
        .into_iter()
        .map(|column| (column, width(column)))
        .collect();
    writeln!(f, "\n{}", printable(heading))?;
    rows.iter().try_for_each(|row| {
        let cells: Vec<_> = shown
            .iter()
            .map(|&(column, width)| format!("{:width$}", row[column]))
            .collect();
        writeln!(f, "  {}", cells.join("  ").trim_end())
    })
}

/// `text`, with escapes for what would move a terminal's cursor.
fn printable(text: &str) -> String {
    let escape = |letter: char| {
        if letter.is_control() {
            letter.escape_default().collect()
        } else {
            letter.to_string()
        }
    };
    text.chars().map(escape).collect()
}

fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(separator)
}

fn varying(direction: &str, varying: &Varying) -> [String; 6] {
    let component = if varying.component == 0 {
        String::new()
    } else {
        format!(".{}", varying.component)
    };
    let Varying {
        name,
        location,
        built_in,
        semantic,
        ty,
        ..
    } = varying;
    [
        direction.to_owned(),
        optional(*location) + &component,
        optional(*built_in),
        ty.to_string(),
        name.clone(),
        optional(semantic.as_ref()),
    ]
}

fn entry_point(f: &mut Formatter, entry: &EntryPoint) -> fmt::Result {
    let mut heading = format!("Entry point {} ({})", entry.name, entry.stage);
    heading.extend(
        entry
            .workgroup_size
            .map(|size| format!(", workgroup {}", joined(size, " x "))),
    );
    heading.extend(entry.modes.iter().map(|(mode, parameters)| {
        format!(", {mode} {}", joined(parameters, " "))
            .trim_end()
            .to_owned()
    }));
    if entry.inputs.is_empty() && entry.outputs.is_empty() {
        return writeln!(f, "\n{}", printable(&heading));
    }
    let rows = entry
        .inputs
        .iter()
        .map(|each| varying("in", each))
        .chain(entry.outputs.iter().map(|each| varying("out", each)));
    table(
        f,
        &heading,
        ["", "location", "built-in", "type", "name", "semantic"],
        rows,
    )
}

/// Writes the members of `block`, with their offsets from its start. Those in an array are its
/// first element's.
fn layout(f: &mut Formatter, name: &str, block: &DataType) -> fmt::Result {
    let mut rows = Vec::new();
    let mut pending: Vec<_> = block
        .members()
        .iter()
        .rev()
        .map(|member| (member, 0, 0u64))
        .collect();
    while let Some((member, depth, start)) = pending.pop() {
        let offset = member.offset.map(|offset| start.saturating_add(offset));
        let mut notes = Vec::new();
        if let DataType::Array {
            stride: Some(stride),
            ..
        } = *member.ty
        {
            notes.push(format!("stride {stride}"));
        }
        if let DataType::Matrix {
            stride: Some(stride),
            row_major,
            ..
        } = *member.ty.innermost()
        {
            notes.push(format!(
                "{} {stride} apart",
                if row_major { "rows" } else { "columns" }
            ));
        }
        let size = member.ty.size().filter(|&size| size > 0);
        rows.push([
            optional(offset),
            optional(size),
            member.ty.to_string(),
            "  ".repeat(depth) + &member.name,
            notes.join(", "),
        ]);
        pending.extend(
            member
                .ty
                .members()
                .iter()
                .rev()
                .map(|inner| (inner, depth + 1, offset.unwrap_or(start))),
        );
    }
    table(
        f,
        &format!("Layout of {name}"),
        ["offset", "size", "type", "name", ""],
        rows,
    )
}

impl Reflection {
    fn users(&self, used_by: &[usize]) -> String {
        match used_by {
            [] => "unused".to_owned(),
            _ => joined(
                used_by
                    .iter()
                    .map(|&position| &self.entry_points[position].name),
                ", ",
            ),
        }
    }

    fn binding_row(&self, binding: &Binding) -> [String; 7] {
        let access = match (binding.is_readable, binding.is_writable) {
            (true, true) => "read, write",
            (true, false) => "read",
            (false, true) => "write",
            (false, false) => "none",
        };
        let ty =
            binding.ty.to_string() + &optional(binding.count.map(|count| format!("[{count}]")));
        let kind = binding.kind.name().replace('_', " ")
            + &optional(
                binding
                    .input_attachment_index
                    .map(|index| format!(" {index}")),
            );
        [
            binding.set.to_string(),
            binding.binding.to_string(),
            kind,
            ty,
            binding.name.clone(),
            access.to_owned(),
            self.users(&binding.used_by),
        ]
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Signed(value) => value.fmt(f),
            Self::Unsigned(value) => value.fmt(f),
            // A number that an `f32` holds reads best with only the digits that one needs.
            Self::Float(value) if f64::from(*value as f32) == *value => {
                write!(f, "{:?}", *value as f32)
            }
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

impl fmt::Display for Reflection {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let needs = self
            .capabilities
            .iter()
            .map(|capability| capability.name())
            .chain(self.extensions.iter().map(String::as_str));
        writeln!(
            f,
            "SPIR-V {}: {}",
            self.version,
            printable(&joined(needs, ", "))
        )?;
        self.entry_points
            .iter()
            .try_for_each(|entry| entry_point(f, entry))?;
        let bindings = self
            .bindings
            .iter()
            .map(|binding| self.binding_row(binding));
        table(
            f,
            "Descriptors",
            [
                "set", "binding", "kind", "type", "name", "access", "used by",
            ],
            bindings,
        )?;
        let blocks = self.push_constants.iter();
        let blocks = blocks.map(|block| {
            [
                block.offset.to_string(),
                block.size.to_string(),
                block.name.clone(),
                self.users(&block.used_by),
            ]
        });
        table(
            f,
            "Push constants",
            ["offset", "size", "name", "used by"],
            blocks,
        )?;
        let constants = self.specialization_constants.iter();
        let constants = constants.map(|each| {
            [
                each.id.to_string(),
                each.ty.to_string(),
                each.name.clone(),
                each.default.to_string(),
            ]
        });
        table(
            f,
            "Specialization constants",
            ["id", "type", "name", "default"],
            constants,
        )?;
        for binding in &self.bindings {
            layout(
                f,
                format!(
                    "{} (set {}, binding {})",
                    binding.name, binding.set, binding.binding
                )
                .trim_start(),
                &binding.ty,
            )?;
        }
        self.push_constants.iter().try_for_each(|block| {
            layout(
                f,
                format!("{} (push constants)", block.name).trim_start(),
                &block.ty,
            )
        })
    }
}
