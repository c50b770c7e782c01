//! What a system value asks of the shader model and the target, and how often it may be used.

use rustc_hash::FxHashSet;
use shale_hlsl::{Numeric, innermost_element, spell};
use shale_ir::Result;
use shale_spirv::grammar::BuiltIn;

use super::semantics::{Meaning, Point};
use super::signature::Varying;
use crate::context::Context;

/// The semantics that came after shader model 6.0, with the model that brought each.
const FIRST_MODELS: [(&str, u32); 3] = [
    ("SV_ShadingRate", 64),
    ("SV_StartVertexLocation", 68),
    ("SV_StartInstanceLocation", 68),
];

/// Refuses the first system value among `varyings` that breaks a rule.
pub fn check(cx: &Context, varyings: &[Varying]) -> Result<()> {
    let mut seen = FxHashSet::default();
    for varying in varyings
        .iter()
        .filter(|varying| matches!(varying.meaning, Meaning::BuiltIn(_)))
    {
        let (semantic, name) = (&varying.semantic, &varying.semantic.name);
        let refuse = |message| Err(varying.error(cx, message));
        let first_model = FIRST_MODELS
            .iter()
            .find(|row| row.0.eq_ignore_ascii_case(name));
        if let Some((_, model)) = first_model.filter(|row| cx.target.model < row.1) {
            return refuse(format!("'{name}' needs shader model 6.{}", model - 60));
        }
        // A hull shader and its patch constant function may both ask for one input.
        let is_named = varying.point != Point::HullIn && varying.annotations.builtin.is_none();
        if is_named
            && !seen.insert((
                varying.point as u8,
                name.to_ascii_lowercase(),
                semantic.index.unwrap_or(0),
            ))
        {
            return refuse(format!("the semantic '{semantic}' is used more than once"));
        }
        let element = Numeric::of(cx, innermost_element(cx, varying.ty));
        if varying.is(BuiltIn::Position)
            && varying.point.feeds_rasterizer()
            && element.is_some_and(|it| it.shape.count() != 4)
        {
            return refuse(format!(
                "'{name}' must be a 'float4', not a '{}'",
                spell(cx, varying.ty)
            ));
        }
        if varying.is(BuiltIn::ViewIndex) && !cx.target.has_spirv(3) {
            let allowed = cx
                .target
                .require_allowed("SPV_KHR_multiview", &format!("'{name}'"));
            allowed.map_err(|error| cx.locate(error, varying.location))?;
        }
    }
    Ok(())
}
