//! The fields of debug nodes. One table serves both readers and both writers.

use shale_dxil::{DebugAttr, DebugKind, Modifiers};
use shale_ir::{Attribute, Ir, Type};

use super::dwarf::{self, Names};

/// What a field holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Content {
    /// A node, a constant or null.
    Node,
    /// A node that cannot be null, whose number in bitcode is therefore not raised by one.
    Scope,
    String,
    Unsigned,
    Signed,
    /// A signed number that bitcode stores with its sign in the lowest bit.
    Rotated,
    Bool,
    Named(&'static Names),
    Flags,
    /// All the operations and arguments of an expression.
    Elements,
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub(crate) name: &'static str,
    pub(crate) content: Content,
    /// Its place in the bitcode record, after the flag that says whether the node is distinct.
    pub(crate) position: usize,
    /// Whether the text has it even if it is zero or null.
    pub(crate) always: bool,
}

pub(crate) struct Schema {
    pub(crate) kind: DebugKind,
    /// Its name in text, after `!DI`.
    pub(crate) name: &'static str,
    /// Its record's code in bitcode.
    pub(crate) code: u32,
    /// In the order of the text.
    pub(crate) fields: &'static [Field],
}

const TAG: Content = Content::Named(&dwarf::TAGS);
const ENCODING: Content = Content::Named(&dwarf::ENCODINGS);
const LANGUAGE: Content = Content::Named(&dwarf::LANGUAGES);
const VIRTUALITY: Content = Content::Named(&dwarf::VIRTUALITIES);

macro_rules! schemas {
    ($($kind:ident $code:literal { $($name:literal $position:literal $content:ident $($always:ident)?),* })*) => {
        /// In the order of [`DebugKind`].
        static SCHEMAS: &[Schema] = {
            use Content::*;
            &[$(Schema {
                kind: DebugKind::$kind,
                name: stringify!($kind),
                code: $code,
                fields: &[$(Field {
                    name: $name,
                    content: $content,
                    position: $position,
                    always: !stringify!($($always)?).is_empty(),
                }),*],
            }),*]
        };
    };
}

schemas! {
    Location 7 { "line" 0 Unsigned always, "column" 1 Unsigned, "scope" 2 Scope always, "inlinedAt" 3 Node }
    Subrange 13 { "count" 0 Signed always, "lowerBound" 1 Rotated }
    Enumerator 14 { "name" 1 String always, "value" 0 Rotated always }
    BasicType 15 { "tag" 0 TAG, "name" 1 String, "size" 2 Unsigned, "align" 3 Unsigned, "encoding" 4 ENCODING }
    File 16 { "filename" 0 String always, "directory" 1 String always }
    DerivedType 17 {
        "tag" 0 TAG always, "name" 1 String, "scope" 4 Node, "file" 2 Node, "line" 3 Unsigned,
        "baseType" 5 Node always, "size" 6 Unsigned, "align" 7 Unsigned, "offset" 8 Unsigned, "flags" 9 Flags,
        "extraData" 10 Node
    }
    CompositeType 18 {
        "tag" 0 TAG always, "name" 1 String, "scope" 4 Node, "file" 2 Node, "line" 3 Unsigned, "baseType" 5 Node,
        "size" 6 Unsigned, "align" 7 Unsigned, "offset" 8 Unsigned, "flags" 9 Flags, "elements" 10 Node,
        "runtimeLang" 11 LANGUAGE, "vtableHolder" 12 Node, "templateParams" 13 Node, "identifier" 14 String
    }
    SubroutineType 19 { "flags" 0 Flags, "types" 1 Node always }
    CompileUnit 20 {
        "language" 0 LANGUAGE always, "file" 1 Node always, "producer" 2 String, "isOptimized" 3 Bool always,
        "flags" 4 String, "runtimeVersion" 5 Unsigned always, "splitDebugFilename" 6 String,
        "emissionKind" 7 Unsigned always, "enums" 8 Node, "retainedTypes" 9 Node, "subprograms" 10 Node,
        "globals" 11 Node, "imports" 12 Node, "dwoId" 13 Unsigned
    }
    Subprogram 21 {
        "name" 1 String, "linkageName" 2 String, "scope" 0 Node always, "file" 3 Node, "line" 4 Unsigned,
        "type" 5 Node, "isLocal" 6 Bool always, "isDefinition" 7 Bool always, "scopeLine" 8 Unsigned,
        "containingType" 9 Node, "virtuality" 10 VIRTUALITY, "virtualIndex" 11 Unsigned, "flags" 12 Flags,
        "isOptimized" 13 Bool always, "function" 14 Node, "templateParams" 15 Node, "declaration" 16 Node,
        "variables" 17 Node
    }
    LexicalBlock 22 { "scope" 0 Node always, "file" 1 Node, "line" 2 Unsigned, "column" 3 Unsigned }
    LexicalBlockFile 23 { "scope" 0 Node always, "file" 1 Node, "discriminator" 2 Unsigned always }
    Namespace 24 { "name" 2 String, "scope" 0 Node always, "file" 1 Node, "line" 3 Unsigned }
    TemplateTypeParameter 25 { "name" 0 String, "type" 1 Node always }
    TemplateValueParameter 26 { "tag" 0 TAG, "name" 1 String, "type" 2 Node, "value" 3 Node always }
    GlobalVariable 27 {
        "name" 1 String, "linkageName" 2 String, "scope" 0 Node always, "file" 3 Node, "line" 4 Unsigned,
        "type" 5 Node, "isLocal" 6 Bool always, "isDefinition" 7 Bool always, "variable" 8 Node,
        "declaration" 9 Node
    }
    LocalVariable 28 {
        "tag" 0 TAG always, "name" 2 String, "arg" 6 Unsigned, "scope" 1 Node always, "file" 3 Node,
        "line" 4 Unsigned, "type" 5 Node, "flags" 7 Flags
    }
    Expression 29 { "elements" 0 Elements }
    ImportedEntity 31 { "tag" 0 TAG always, "name" 4 String, "scope" 1 Node always, "entity" 2 Node, "line" 3 Unsigned }
}

impl Content {
    /// Whether it is other metadata, and not a number.
    pub(crate) fn is_reference(self) -> bool {
        matches!(self, Self::Node | Self::Scope | Self::String)
    }
}

/// The attribute for a number in a field, which is `unit` for zero.
pub(crate) fn number(ir: &mut Ir, number: u64) -> Attribute {
    if number == 0 {
        Attribute::UNIT
    } else {
        ir.integer(Type::I64, number)
    }
}

impl Schema {
    pub(crate) fn of(kind: DebugKind) -> &'static Self {
        &SCHEMAS[kind as usize]
    }

    pub(crate) fn find(test: impl Fn(&Self) -> bool) -> Option<&'static Self> {
        SCHEMAS.iter().find(|schema| test(schema))
    }

    /// What a field is where the text leaves it out.
    pub(crate) fn default(&self, field: &Field) -> u64 {
        const BASE_TYPE: u64 = 0x24;
        const TEMPLATE_VALUE_PARAMETER: u64 = 0x30;
        match (self.kind, field.name) {
            (DebugKind::BasicType, "tag") => BASE_TYPE,
            (DebugKind::TemplateValueParameter, "tag") => TEMPLATE_VALUE_PARAMETER,
            (_, "isDefinition") => 1,
            _ => 0,
        }
    }

    /// Each field of `node` with its value, which is `unit` for zero and null.
    pub(crate) fn values(
        ir: &Ir,
        node: DebugAttr,
    ) -> impl Iterator<Item = (&'static Field, Attribute)> {
        let entries = Modifiers::entries(ir, Some(node.fields));
        Self::of(node.kind).fields.iter().map(move |field| {
            let entry = entries
                .iter()
                .find(|&&(name, _)| ir.text(name) == field.name);
            (field, entry.map_or(Attribute::UNIT, |&(_, value)| value))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_has_a_field_at_each_position() {
        for &kind in DebugKind::ALL {
            let schema = Schema::of(kind);
            let mut positions: Vec<_> = schema.fields.iter().map(|field| field.position).collect();
            positions.sort_unstable();
            assert_eq!(
                (schema.kind, positions),
                (kind, (0..schema.fields.len()).collect())
            );
        }
    }
}
