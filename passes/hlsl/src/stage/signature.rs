//! Flattens what an entry point takes and gives into *varyings*: the parts that have one semantic each.

use shale_hlsl::{Annotations, StructType, spell};
use shale_ir::{Diagnostic, Ir, Location, Name, Result, Type};
use shale_spirv::grammar::{BuiltIn, Decoration, Enumeration};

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

    /// An error at its declaration.
    pub fn error(&self, ir: &Ir, message: String) -> Diagnostic {
        Diagnostic::error(message).at(self.location.place(ir))
    }
}

/// How many varyings one entry point may have. Devices have room for about a hundred.
const VARYING_LIMIT: usize = 4096;

/// Appends the varyings of `port`, in the order of its fields.
pub fn flatten(ir: &Ir, port: &Port, varyings: &mut Vec<Varying>) -> Result<()> {
    let mut walk = Walk { ir, port, varyings };
    walk.visit(
        port.ty,
        port.name,
        port.annotations.clone(),
        port.location,
        &mut None,
    )
}

struct Walk<'a> {
    ir: &'a Ir,
    port: &'a Port<'a>,
    varyings: &'a mut Vec<Varying>,
}

impl Walk<'_> {
    /// The semantic of a struct overrides those of its fields, and counts up through them: that is
    /// `inherited`.
    fn visit(
        &mut self,
        ty: Type,
        name: Name,
        annotations: Annotations,
        location: Location,
        inherited: &mut Option<Semantic>,
    ) -> Result<()> {
        let mut own = annotations
            .semantic
            .map(|semantic| Semantic::parse(self.ir.text(semantic)));
        let is_inherited = inherited.is_some();
        let semantic = if is_inherited { inherited } else { &mut own };
        let Some(record) = ty.get::<StructType>(self.ir) else {
            if let Some(semantic) = semantic.as_mut().filter(|_| is_inherited) {
                semantic.index.get_or_insert(0);
            }
            let varying = self.varying(ty, name, annotations, location, semantic.clone());
            self.varyings
                .push(varying.map_err(|error| error.at(location.place(self.ir)))?);
            if let Some(Semantic {
                index: Some(index), ..
            }) = semantic
            {
                *index = index.saturating_add(location_count(self.ir, ty));
            }
            return Ok(());
        };
        let mut next_location = annotations.location;
        for field in &record.fields {
            let (mut inner, known) = (field.annotations.clone(), self.varyings.len());
            inner.nointerpolation |= annotations.nointerpolation;
            inner.noperspective |= annotations.noperspective;
            inner.centroid |= annotations.centroid;
            inner.sample |= annotations.sample;
            inner.location = inner.location.or(next_location);
            self.visit(field.ty, field.name, inner, field.location, semantic)?;
            let taken = self.varyings[known..]
                .iter()
                .filter(|varying| varying.meaning == Meaning::Varying);
            next_location = next_location.map(|first| {
                taken.fold(first, |next, varying| {
                    next.saturating_add(location_count(self.ir, varying.ty))
                })
            });
        }
        Ok(())
    }

    fn varying(
        &self,
        ty: Type,
        name: Name,
        annotations: Annotations,
        location: Location,
        semantic: Option<Semantic>,
    ) -> Result<Varying> {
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
            location,
        })
    }
}
