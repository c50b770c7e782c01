//! Sums each pass's time and counters over all the ops that it ran on.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use shale_ir::pass::{Finished, Instrumentation, PassRun};

/// A row for each pass of the pipeline that ran, by its position there.
#[derive(Default)]
pub(super) struct Totals(pub BTreeMap<usize, Total>);

#[derive(Default)]
pub(super) struct Total {
    /// The pass with its options.
    pub pass: String,
    pub runs: u64,
    pub time: Duration,
    pub counters: BTreeMap<&'static str, u64>,
}

impl Instrumentation for Totals {
    fn after_pass(&mut self, run: PassRun, finished: Finished) {
        let new = || Total {
            pass: run.pass.to_string(),
            ..Total::default()
        };
        let total = self.0.entry(run.position).or_insert_with(new);
        total.runs += 1;
        total.time += finished.time;
        for &(name, count) in finished.statistics {
            *total.counters.entry(name).or_default() += count;
        }
    }
}

pub(super) fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

impl Totals {
    pub fn time(&self) -> Duration {
        self.0.values().map(|total| total.time).sum()
    }

    /// The tables of `--mlir-timing` and `--mlir-pass-statistics`.
    pub fn tables(&self, timing: bool, statistics: bool) -> String {
        let mut text = String::new();
        if timing {
            let whole = milliseconds(self.time());
            text += "===== Execution time report =====\n        ms   share    runs  pass\n";
            for Total {
                pass, runs, time, ..
            } in self.0.values()
            {
                let time = milliseconds(*time);
                let share = 100.0 * time / whole.max(f64::MIN_POSITIVE);
                let _ = writeln!(text, "{time:10.3} {share:6.1}% {runs:7}  {pass}");
            }
            let _ = writeln!(text, "{whole:10.3}  100.0%          Total");
        }
        if statistics {
            text += "===== Pass statistics report =====\n";
            for total in self.0.values() {
                let _ = writeln!(text, "{}", total.pass);
                for (name, count) in &total.counters {
                    let _ = writeln!(text, "  (S) {count} {name}");
                }
            }
            let rewrites = self
                .0
                .values()
                .filter_map(|total| total.counters.get("rewrites"));
            let _ = writeln!(text, "Total\n  (S) {} rewrites", rewrites.sum::<u64>());
        }
        text
    }
}
