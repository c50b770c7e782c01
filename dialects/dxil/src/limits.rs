//! How large types and constants may be. They share their parts, so a few lines could describe a
//! tree that no walk would get through.

use shale_ir::{Element, EntityMap, Ir};

/// How deep types and constants may nest.
pub const NESTING_LIMIT: usize = 128;

/// How many parts a type and a constant may have, when all that is shared in them is written out.
const TYPE_SIZE_LIMIT: u64 = 1 << 16;
const CONSTANT_SIZE_LIMIT: u64 = 1 << 24;

/// The message for what is past [`NESTING_LIMIT`].
pub fn too_deep() -> String {
    format!("types, constants or metadata nest deeper than the limit of {NESTING_LIMIT}")
}

/// The sizes of the types and attributes that have been admitted.
#[derive(Default)]
pub struct Sizes(EntityMap<Element, u64>);

impl Sizes {
    /// Refuses `element` if it is past a limit. Those in it that hold others must have been admitted.
    pub fn admit(&mut self, ir: &Ir, element: Element) -> Result<(), String> {
        let (is_type, mut size) = (element.info(ir).is_type, 1);
        element.visit(ir, &mut |inner| {
            if inner.info(ir).is_type == is_type {
                size += self.0[inner].max(1);
            }
        });
        self.0[element] = size;
        let (what, limit) = if is_type {
            ("type", TYPE_SIZE_LIMIT)
        } else {
            ("constant", CONSTANT_SIZE_LIMIT)
        };
        if size > limit {
            return Err(format!("a {what} has more parts than the limit of {limit}"));
        }
        Ok(())
    }
}
