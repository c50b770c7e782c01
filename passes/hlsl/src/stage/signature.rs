//! Flattens what an entry point takes and gives into *varyings*: the parts that have one semantic each.

use shale_hlsl::{Annotations, StructType, spell};
use shale_ir::{Diagnostic, Ir, Location, Name, Result, Type};
use shale_spirv::grammar::{BuiltIn, Decoration, Enumeration, StorageClass};

use super::locations::location_count;
use super::semantics::{Meaning, Point, Semantic, named_built_in};

/// A parameter, a result or a patch, at one point of the pipeline.
pub struct Port<'a> {
    /// Its HLSL type, for one vertex if it is arrayed.
    pub ty: Type,
    pub point: Point,
    /// The number of vertices or primitives, if it has a value for each.
    pub length: Option<u32>,
    pub name: Name,
    pub annotations: &'a Annotations,
    pub location: Location,
}

/// A part of a port that is no struct.
#[derive(Clone, Debug)]
pub struct Varying {
    pub ty: Type,
    pub point: Point,
    pub length: Option<u32>,
    pub semantic: Semantic,
    pub meaning: Meaning,
    /// Its own, with the interpolation of the structs around it.
    pub annotations: Annotations,
    /// Whether `nointerpolation` is its own.
    pub is_marked_flat: bool,
    /// Where its semantic is declared.
    pub location: Location,
}

impl Varying {
    /// Whether it is the built-in `wanted`.
    pub fn is(&self, wanted: BuiltIn) -> bool {
        self.meaning == Meaning::BuiltIn(wanted)
    }

    /// Whether inline SPIR-V gives it `decoration`.
    pub fn has_inline(&self, decoration: Decoration) -> bool {
        self.annotations
            .decorations
            .iter()
            .any(|inline| inline.decoration == decoration.word())
    }

    pub fn storage(&self) -> StorageClass {
        if self.point.is_output() {
            StorageClass::Output
        } else {
            StorageClass::Input
        }
    }

    /// The SPIR-V type `ty`, or an array of it if there is a value for each vertex.
    pub fn arrayed(&self, ir: &mut Ir, ty: Type) -> Type {
        self.length.map_or(ty, |length| {
            shale_spirv::types::array(ir, ty, length.max(1), None)
        })
    }

    /// An error at its declaration.
    pub fn error(&self, ir: &Ir, message: String) -> Diagnostic {
        Diagnostic::error(message).at(self.location.place(ir))
    }
}

/// How many varyings one entry point may have. Devices have room for about a hundred.
const VARYING_LIMIT: usize = 4096;

/// Appends the varyings of `port`, in the order of its fields.
pub fn flatten(ir: &Ir, port: &Port, varyings: &mut Vec<Varying>) -> Result<()> {
    let whole = Part {
        ty: port.ty,
        name: port.name,
        annotations: port.annotations.clone(),
        is_marked_flat: port.annotations.nointerpolation,
        location: port.location,
    };
    Walk { ir, port, varyings }.visit(whole, &mut None)
}

struct Walk<'a> {
    ir: &'a Ir,
    port: &'a Port<'a>,
    varyings: &'a mut Vec<Varying>,
}

/// A port, or a field at any depth in it. The rest is as in a [`Varying`].
struct Part {
    ty: Type,
    name: Name,
    annotations: Annotations,
    is_marked_flat: bool,
    location: Location,
}

impl Walk<'_> {
    /// The semantic of a struct overrides those of its fields, and counts up through them: that is
    /// `inherited`.
    fn visit(&mut self, part: Part, inherited: &mut Option<Semantic>) -> Result<()> {
        let Part { ty, location, .. } = part;
        let mut own = part
            .annotations
            .semantic
            .map(|text| Semantic::parse(self.ir.text(text)));
        let is_inherited = inherited.is_some();
        let semantic = if is_inherited { inherited } else { &mut own };
        if let Some(record) = ty.get::<StructType>(self.ir) {
            return self.visit_fields(&part, record, semantic);
        }
        if let Some(semantic) = semantic.as_mut().filter(|_| is_inherited) {
            semantic.index.get_or_insert(0);
        }
        let varying = self.varying(part, semantic.clone());
        self.varyings
            .push(varying.map_err(|error| error.at(location.place(self.ir)))?);
        if let Some(index) = semantic.as_mut().and_then(|it| it.index.as_mut()) {
            *index = index.saturating_add(location_count(self.ir, ty));
        }
        Ok(())
    }

    fn visit_fields(
        &mut self,
        whole: &Part,
        record: &StructType,
        semantic: &mut Option<Semantic>,
    ) -> Result<()> {
        let (outer, mut next_location) = (&whole.annotations, whole.annotations.location);
        for field in &record.fields {
            let (mut annotations, known) = (field.annotations.clone(), self.varyings.len());
            annotations.nointerpolation |= outer.nointerpolation;
            annotations.noperspective |= outer.noperspective;
            annotations.centroid |= outer.centroid;
            annotations.sample |= outer.sample;
            annotations.location = annotations.location.or(next_location);
            let part = Part {
                ty: field.ty,
                name: field.name,
                annotations,
                is_marked_flat: field.annotations.nointerpolation,
                location: if semantic.is_some() {
                    whole.location
                } else {
                    field.location
                },
            };
            self.visit(part, semantic)?;
            for varying in self.varyings[known..]
                .iter()
                .filter(|it| it.meaning == Meaning::Varying)
            {
                let count = location_count(self.ir, varying.ty);
                next_location = next_location.map(|next| next.saturating_add(count));
            }
        }
        Ok(())
    }

    fn varying(&self, part: Part, semantic: Option<Semantic>) -> Result<Varying> {
        let Part {
            ty,
            name,
            annotations,
            is_marked_flat,
            location,
        } = part;
        let (ir, &Port { point, length, .. }) = (self.ir, self.port);
        let (name, where_) = (ir.text(name), point.description());
        if self.varyings.len() >= VARYING_LIMIT {
            return Err(Diagnostic::error(format!(
                "the entry point has more inputs and outputs than the limit of {VARYING_LIMIT}"
            )));
        }
        if !crate::types::is_plain_data(ir, ty) {
            return Err(Diagnostic::error(format!(
                "a '{}' cannot be {where_}",
                spell(ir, ty)
            )));
        }
        let is_inline = annotations
            .decorations
            .iter()
            .any(|inline| inline.decoration == Decoration::BuiltIn.word());
        let meaning = match (
            annotations.builtin.map(|built_in| ir.text(built_in)),
            &semantic,
        ) {
            (Some(built_in), _) => named_built_in(built_in, point)
                .map(Meaning::BuiltIn)
                .ok_or(format!("the built-in '{built_in}' cannot be {where_}")),
            _ if is_inline => Ok(Meaning::Varying),
            (_, Some(semantic)) => semantic
                .meaning(point)
                .ok_or_else(|| format!("the semantic '{semantic}' cannot be used for {where_}")),
            (_, None) => Err(format!("'{name}' needs a semantic, since it is {where_}")),
        };
        let semantic = semantic.unwrap_or_else(|| Semantic {
            name: name.to_owned(),
            index: None,
        });
        Ok(Varying {
            ty,
            point,
            length,
            semantic,
            meaning: meaning.map_err(Diagnostic::error)?,
            annotations,
            is_marked_flat,
            location,
        })
    }
}
