//! `--report`: one HTML page, with no script and nothing to fetch, of each pass's time, size and diff.

use std::collections::BTreeMap;
use std::fmt::Write;

use shale_ir::pass::{Finished, Instrumentation, PassRun, Pipeline};
use shale_ir::text::PrintOptions;
use shale_ir::{Ir, Op};

use super::diff::{self, Change};
use super::totals::{Total, Totals, milliseconds};
use super::{describe, snapshot};

pub(super) struct Report {
    print: PrintOptions,
    first_size: isize,
    totals: Totals,
    /// By the pass's position in the pipeline.
    effects: BTreeMap<usize, Effect>,
    /// The text and the size of the op that the running pass was given.
    before: (String, isize),
}

/// What one pass did to all the ops that it ran on.
#[derive(Default)]
struct Effect {
    growth: isize,
    failed: bool,
    /// In HTML.
    diff: String,
}

fn size(ir: &Ir, op: Op) -> isize {
    ir.walk(op).count() as isize
}

/// `text` as the content of an element.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

impl Instrumentation for Report {
    fn before_pass(&mut self, run: PassRun) {
        self.before = (snapshot(run.ir, run.op, self.print), size(run.ir, run.op));
    }

    fn after_pass(&mut self, run: PassRun, finished: Finished) {
        self.totals.after_pass(run, finished);
        let effect = self.effects.entry(run.position).or_default();
        effect.growth += size(run.ir, run.op) - self.before.1;
        effect.failed |= finished.failed;
        let after = snapshot(run.ir, run.op, self.print);
        if after == self.before.0 {
            return;
        }
        let _ = write!(effect.diff, "<b>{}</b>", escape(&describe(run.ir, run.op)));
        for (change, line) in diff::lines(&self.before.0, &after) {
            let tag = match change {
                Change::Position => "i",
                Change::Kept => "span",
                Change::Removed => "del",
                Change::Added => "ins",
            };
            let _ = write!(effect.diff, "<{tag}>{}\n</{tag}>", escape(&line));
        }
    }
}

impl Report {
    pub fn new(ir: &Ir, module: Op, print: PrintOptions) -> Self {
        Self {
            print,
            first_size: size(ir, module),
            totals: Totals::default(),
            effects: BTreeMap::new(),
            before: Default::default(),
        }
    }

    /// The page about the input `name`.
    pub fn page(&self, name: &str, pipeline: &Pipeline) -> String {
        let longest = self
            .totals
            .0
            .values()
            .map(|total| total.time)
            .max()
            .unwrap_or_default();
        let (mut rows, mut size) = (String::new(), self.first_size);
        for (total, effect) in self.totals.0.values().zip(self.effects.values()) {
            size += effect.growth;
            let share =
                100.0 * milliseconds(total.time) / milliseconds(longest).max(f64::MIN_POSITIVE);
            rows += &row(total, effect, share, size);
        }
        format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{name}: passes</title>
<style>{style}</style>
<h1>{name}</h1>
<p>{count} passes took {time:.3} ms, and turned {first} ops into {size}. Open a pass to see its diff.</p>
<div class="row heading"><span></span><span>Pass</span><span>Time (ms)</span><span>Runs</span><span>Ops after</span><span>Change</span></div>
{rows}<p>Pipeline: <code>{pipeline}</code></p>
</html>
"#,
            name = escape(name),
            style = include_str!("report.css"),
            count = self.effects.len(),
            time = milliseconds(self.totals.time()),
            first = self.first_size,
            pipeline = escape(&pipeline.to_string()),
        )
    }
}

/// The row of one pass, which took `share` percent of the slowest one's time and left `size` ops.
fn row(total: &Total, effect: &Effect, share: f64, size: isize) -> String {
    let Effect { growth, diff, .. } = effect;
    let cells = format!(
        r#"<span></span><code>{pass}{failure}</code><span class="time" style="--share:{share:.0}%">{time:.3}</span><span>{runs}</span><span>{size}</span><span>{growth:+}</span>"#,
        pass = escape(&total.pass),
        failure = if effect.failed {
            r#" <span class="failed">failed</span>"#
        } else {
            ""
        },
        time = milliseconds(total.time),
        runs = total.runs,
    );
    match diff.is_empty() {
        true => format!("<div class=\"row unchanged\">{cells}</div>\n"),
        false => format!(
            "<details><summary class=\"row\">{cells}</summary><pre>{diff}</pre></details>\n"
        ),
    }
}
