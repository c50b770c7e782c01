//! The last tables of `PSV0`: which outputs depend on the view, and on each input.

use crate::ShaderKind;
use crate::model::{Entry, Program};
use crate::usage::Flags;

/// Reads `dx.viewIdState`, whose tables count scalars, into tables that count whole rows.
pub(super) struct Dependencies {
    state: std::vec::IntoIter<u64>,
    uses_view: bool,
    on_view: Vec<u32>,
    on_inputs: Vec<u32>,
}

impl Dependencies {
    fn next(&mut self) -> usize {
        self.state.next().unwrap_or(0) as usize
    }

    /// Reads `count` masks over `scalars` outputs, and gives `wanted` masks over `rows` rows.
    fn masks(&mut self, (count, scalars): (usize, usize), (wanted, rows): (usize, u8)) -> Vec<u32> {
        let (given_width, width) = (scalars.div_ceil(32), usize::from(rows).div_ceil(8));
        let given: Vec<_> = self
            .state
            .by_ref()
            .take(count.saturating_mul(given_width))
            .collect();
        let word = |mask: usize, column| {
            given
                .get(mask * given_width + column)
                .filter(|_| column < given_width)
        };
        let words = (0..wanted).flat_map(|mask| (0..width).map(move |column| word(mask, column)));
        words
            .map(|word| word.map_or(0, |&word| word as u32))
            .collect()
    }

    /// Reads how the next set of outputs, of `rows` rows, depends on the view and on the inputs.
    fn outputs(&mut self, (inputs, input_rows): (usize, u8), rows: u8) -> usize {
        let outputs = self.next();
        if self.uses_view {
            let masks = self.masks((1, outputs), (1, rows));
            self.on_view.extend(masks);
        }
        let masks = self.masks((inputs, outputs), (4 * usize::from(input_rows), rows));
        self.on_inputs.extend(masks);
        outputs
    }

    pub(super) fn of(program: &Program, shader: &Entry) -> Vec<u32> {
        let state = program
            .named_array("dx.viewIdState")
            .unwrap_or_default()
            .into_iter();
        let uses_view = program.flags & Flags::VIEW_ID != 0;
        let mut tables = Self {
            state,
            uses_view,
            on_view: Vec::new(),
            on_inputs: Vec::new(),
        };
        let inputs = (tables.next(), shader.inputs().rows(0) as u8);
        let (rows, patch_rows) = (
            |stream| shader.outputs().rows(stream) as u8,
            shader.patch_or_primitive().rows(0) as u8,
        );
        let outputs = tables.outputs(inputs, rows(0));
        match shader.kind {
            ShaderKind::Geometry => {
                (1..4).for_each(|stream| _ = tables.outputs(inputs, rows(stream)))
            }
            ShaderKind::Hull | ShaderKind::Mesh => _ = tables.outputs(inputs, patch_rows),
            ShaderKind::Domain => {
                let patch_scalars = tables.next();
                let masks = tables.masks(
                    (patch_scalars, outputs),
                    (4 * usize::from(patch_rows), rows(0)),
                );
                tables.on_inputs.extend(masks);
            }
            _ => {}
        }
        [tables.on_view, tables.on_inputs].concat()
    }
}
