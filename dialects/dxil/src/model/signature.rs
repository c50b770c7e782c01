//! The values that enter and leave a stage, and where they are packed.

use std::borrow::Cow;

use shale_ir::{Ir, Name, SmallVec};

use super::fields::{Field, Parsed};
use crate::{
    ComponentType, InterpolationMode, SemanticInterpretationKind, SemanticKind, ShaderKind,
    SigPointKind,
};

/// One of an entry point's three signatures.
#[derive(Clone, Debug)]
pub struct Signature {
    /// Where in the pipeline it is. This is `Invalid` if the stage has no such signature.
    pub point: SigPointKind,
    /// Its elements, which operations refer to by position.
    pub elements: Vec<SignatureElement>,
}

/// A value with a semantic, which may take several rows.
#[derive(Clone, Debug)]
pub struct SignatureElement {
    /// The semantic, without its index.
    pub name: Name,
    /// The semantic's index in each row.
    pub indices: SmallVec<[u32; 4]>,
    /// The system value that it is here.
    pub kind: SemanticKind,
    /// What that means here.
    pub interpretation: SemanticInterpretationKind,
    /// The type of its components.
    pub component: ComponentType,
    /// How it is interpolated.
    pub interpolation: InterpolationMode,
    /// How many rows it takes.
    pub rows: u32,
    /// How many columns it takes.
    pub columns: u8,
    /// Its first row, or -1.
    pub start_row: i32,
    /// Its first column, or -1.
    pub start_column: i8,
    /// Which of a geometry shader's streams it goes to.
    pub stream: u32,
    /// The columns that are indexed dynamically.
    pub dynamic_mask: u32,
    /// The columns that the shader reads or writes, counted from its first.
    pub usage_mask: u32,
}

impl SignatureElement {
    /// Its semantic. That of a system value follows from its kind, whatever its name says.
    pub fn semantic<'a>(&self, ir: &'a Ir) -> Cow<'a, [u8]> {
        match self.kind {
            SemanticKind::Arbitrary | SemanticKind::Invalid => ir.bytes(self.name),
            SemanticKind::ViewPortArrayIndex => b"SV_ViewportArrayIndex".into(),
            kind => format!("SV_{kind:?}").into_bytes().into(),
        }
    }

    /// Whether it has a place in the signature.
    pub fn is_allocated(&self) -> bool {
        self.start_row != -1 && self.start_column != -1
    }

    /// The row after its last, or 0 if it has no place.
    pub(crate) fn end_row(&self) -> u32 {
        if self.is_allocated() {
            (self.start_row as u32).wrapping_add(self.rows)
        } else {
            0
        }
    }

    fn read(field: Field, point: SigPointKind, model: u32) -> Parsed<Self> {
        let [
            id,
            name,
            component,
            kind,
            indices,
            interpolation,
            rows,
            columns,
            start_row,
            start_column,
            extra,
        ] = field.called("a signature element").tuple()?;
        id.number()?;
        let kind = SemanticKind::from_number(kind.byte()?).unwrap_or(SemanticKind::Invalid);
        // A geometry shader's primitive id is listed among the inputs of its vertices.
        let is_primitive = (point, kind) == (SigPointKind::GSVIn, SemanticKind::PrimitiveID);
        let interpretation = kind.interpretation(
            if is_primitive {
                SigPointKind::GSIn
            } else {
                point
            },
            model,
        );
        let mut element = Self {
            name: name.string()?,
            indices: indices.list()?.map(Field::number).collect::<Parsed<_>>()?,
            kind: if interpretation == SemanticInterpretationKind::Arb {
                SemanticKind::Arbitrary
            } else {
                kind
            },
            interpretation,
            component: ComponentType::from_number(component.byte()?)
                .unwrap_or(ComponentType::Invalid),
            interpolation: InterpolationMode::from_number(interpolation.byte()?)
                .unwrap_or(InterpolationMode::Invalid),
            rows: rows.number()?,
            columns: columns.byte()?,
            start_row: start_row.number()? as i32,
            start_column: start_column.byte()? as i8,
            stream: 0,
            dynamic_mask: 0,
            usage_mask: 0,
        };
        extra.tagged(|tag, value| {
            match tag {
                0 => element.stream = value.number()?,
                // Old compilers gave the element a global variable here.
                1 => {}
                2 => element.dynamic_mask = value.number()?,
                3 => element.usage_mask = value.number()?,
                _ => return Err(value.unknown(tag)),
            }
            Ok(())
        })?;
        Ok(element)
    }
}

impl Signature {
    /// The input, output and patch constant or primitive signatures of a stage.
    pub(super) fn read_all(field: Field, kind: ShaderKind, model: u32) -> Parsed<[Self; 3]> {
        use SigPointKind::*;
        let points = match kind {
            ShaderKind::Vertex => [VSIn, VSOut, Invalid],
            ShaderKind::Hull => [HSCPIn, HSCPOut, PCOut],
            ShaderKind::Domain => [DSCPIn, DSOut, DSIn],
            ShaderKind::Geometry => [GSVIn, GSOut, Invalid],
            ShaderKind::Pixel => [PSIn, PSOut, Invalid],
            ShaderKind::Compute => [CSIn, Invalid, Invalid],
            ShaderKind::Mesh => [MSIn, MSOut, MSPOut],
            ShaderKind::Amplification => [ASIn, Invalid, Invalid],
            _ => [Invalid; 3],
        };
        let mut signatures = points.map(|point| Self {
            point,
            elements: Vec::new(),
        });
        if !field.is_null() {
            for (signature, list) in signatures
                .iter_mut()
                .zip(field.called("the signatures").tuple::<3>()?)
            {
                let elements = list
                    .list()?
                    .map(|element| SignatureElement::read(element, signature.point, model));
                signature.elements = elements.collect::<Parsed<_>>()?;
            }
        }
        Ok(signatures)
    }

    /// How many rows one stream takes.
    pub fn rows(&self, stream: u32) -> u32 {
        let elements = self
            .elements
            .iter()
            .filter(|element| element.stream == stream);
        elements.map(SignatureElement::end_row).max().unwrap_or(0)
    }

    /// Whether an element is one of the system values `kinds`.
    pub fn has(&self, kinds: &[SemanticKind]) -> bool {
        self.elements
            .iter()
            .any(|element| kinds.contains(&element.kind))
    }
}
