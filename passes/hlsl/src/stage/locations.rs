//! Gives the varyings that are not built in their locations, by DXC's rules.

use rustc_hash::FxHashSet;
use shale_hlsl::{ArrayType, Numeric, StructType, VulkanOptions, innermost_element};
use shale_ir::{Ir, Result, Type};
use shale_spirv::grammar::Decoration;

use super::semantics::{Meaning, Point};
use super::signature::Varying;
use crate::emitter::rows_of;

/// How many locations the inputs or the outputs of one entry point may span.
const LOCATION_LIMIT: u32 = 1 << 16;

/// Where a varying starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Start {
    pub location: u32,
    pub component: u32,
}

/// How many locations a `ty` takes (Vulkan, "Location Assignment").
pub fn location_count(ir: &Ir, ty: Type) -> u32 {
    if let Some(numeric) = Numeric::of(ir, ty) {
        let (rows, length) = rows_of(numeric.shape);
        rows.unwrap_or(1) * (length * numeric.scalar.bits()).div_ceil(128)
    } else if let Some(array) = ty.get::<ArrayType>(ir) {
        location_count(ir, array.element).saturating_mul(array.length.unwrap_or(1))
    } else {
        let fields = ty
            .get::<StructType>(ir)
            .map_or(&[][..], |record| &record.fields);
        fields.iter().fold(0, |count, field| {
            count.saturating_add(location_count(ir, field.ty))
        })
    }
}

/// The start of each of `varyings` that has a location.
pub fn assign(
    ir: &Ir,
    options: &VulkanOptions,
    varyings: &[Varying],
) -> Result<Vec<Option<Start>>> {
    let mut starts = vec![None; varyings.len()];
    for is_output in [false, true] {
        let needs_location = |varying: &Varying| {
            let is_placed =
                varying.has_inline(Decoration::Location) || varying.has_inline(Decoration::BuiltIn);
            varying.point.is_output() == is_output
                && !matches!(varying.meaning, Meaning::BuiltIn(_))
                && !is_placed
        };
        let mut side: Vec<(&Varying, &mut Option<Start>)> = varyings
            .iter()
            .zip(&mut starts)
            .filter(|each| needs_location(each.0))
            .collect();
        check(ir, side.iter().map(|each| each.0))?;
        // A hull and a domain shader list their patches in different orders, so only names can match them up.
        let is_tessellation = |varying: &Varying| {
            matches!(
                varying.point,
                Point::HullPointOut | Point::PatchOut | Point::DomainIn | Point::DomainPointIn
            )
        };
        if options.alphabetical_locations || side.iter().any(|each| is_tessellation(each.0)) {
            side.sort_by_cached_key(|each| each.0.semantic.to_string());
        }
        let mut grid = Grid {
            packs: options.pack_signature,
            ..Grid::default()
        };
        for (varying, start) in side {
            *start = Some(match stated(varying) {
                Some(location) => Start {
                    location,
                    component: 0,
                },
                None => grid.take(ir, varying),
            });
        }
    }
    Ok(starts)
}

/// The location that the source gives.
fn stated(varying: &Varying) -> Option<u32> {
    let by_target =
        (varying.meaning == Meaning::Target).then(|| varying.semantic.index.unwrap_or(0));
    varying.annotations.location.or(by_target)
}

/// Refuses the inputs, or the outputs, of an entry point if their semantics or locations clash.
fn check<'a>(ir: &Ir, side: impl Iterator<Item = &'a Varying> + Clone) -> Result<()> {
    let any_stated = side.clone().any(|varying| stated(varying).is_some());
    let (mut semantics, mut taken, mut total) = (FxHashSet::default(), FxHashSet::default(), 0_u32);
    for varying in side {
        let (semantic, count) = (&varying.semantic, location_count(ir, varying.ty));
        let refuse = |message| Err(varying.error(ir, message));
        total = total.saturating_add(count);
        if total > LOCATION_LIMIT {
            return refuse(format!(
                "'{semantic}' takes the entry point past the limit of {LOCATION_LIMIT} locations"
            ));
        }
        if !semantics.insert((varying.point as u8, semantic.to_string())) {
            return refuse(format!("the semantic '{semantic}' is used more than once"));
        }
        let Some(first) = stated(varying) else {
            if any_stated {
                return refuse(format!(
                    "'{semantic}' needs a 'vk::location', since others beside it have one"
                ));
            }
            continue;
        };
        let index = varying.annotations.index.unwrap_or(0);
        let is_shared = varying.has_inline(Decoration::Component);
        if let Some(location) = (first..first.saturating_add(count))
            .find(|&location| !taken.insert((location, index)) && !is_shared)
        {
            return refuse(format!(
                "'{semantic}' is at location {location}, which is already taken"
            ));
        }
    }
    Ok(())
}

/// The locations that have been handed out.
#[derive(Default)]
struct Grid {
    /// Whether varyings may share a location.
    packs: bool,
    /// For each location, how many components are taken, and what those have in common.
    rows: Vec<(u32, Sort)>,
}

/// What the varyings in one location must agree on: their components' type and their interpolation.
type Sort = Option<(shale_hlsl::Class, u32, [bool; 4], u8)>;

impl Grid {
    fn take(&mut self, ir: &Ir, varying: &Varying) -> Start {
        let count = location_count(ir, varying.ty) as usize;
        let numeric = Numeric::of(ir, innermost_element(ir, varying.ty));
        let numeric = numeric.filter(|numeric| {
            self.packs && rows_of(numeric.shape).0.is_none() && numeric.scalar.bits() <= 32
        });
        let modes = &varying.annotations;
        let modes = [
            modes.nointerpolation,
            modes.noperspective,
            modes.centroid,
            modes.sample,
        ];
        let sort = numeric.map(|numeric| {
            (
                numeric.scalar.class(),
                numeric.scalar.bits(),
                modes,
                varying.point as u8,
            )
        });
        let width = numeric.map_or(4, |numeric| numeric.shape.count());
        let has_room =
            |rows: &[(u32, Sort)]| rows.iter().all(|row| row.1 == sort && row.0 + width <= 4);
        let shared = sort.and_then(|_| self.rows.windows(count.max(1)).position(has_room));
        let location = shared.unwrap_or(self.rows.len());
        self.rows
            .resize(self.rows.len().max(location + count), (0, sort));
        let rows = &mut self.rows[location..location + count];
        let component = rows.iter().map(|row| row.0).max().unwrap_or(0);
        rows.fill((component + width, sort));
        Start {
            location: location as u32,
            component,
        }
    }
}
