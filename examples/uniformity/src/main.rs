//! `shale`, with a pass that reports where the invocations of a workgroup or a draw may part ways.

mod analysis;

use shale::spirv::Opcode::*;
use shale::spirv::opcode;
use shale_ir::pass::{PassContext, PassInfo, PassOption};
use shale_ir::{Diagnostic, Op, Result, Severity, Traits};

use analysis::Uniformity;

static REPORT_DIVERGENCE: PassInfo = PassInfo {
    name: "report-divergence",
    doc: "Warns of derivatives and barriers that only some invocations may reach.",
    options: &[PassOption {
        name: "branches",
        doc: "Remark on each divergent branch too",
        default: "false",
    }],
    run: report_divergence,
};

fn report_divergence(context: &mut PassContext, root: Op) -> Result<()> {
    context.preserve_all();
    let shows_branches: bool = context.option("branches")?;
    for function in context.ir.functions(root) {
        let uniformity = context.analysis::<Uniformity>(function);
        for op in context.ir.walk(function).collect::<Vec<_>>() {
            let (ir, place) = (&*context.ir, context.ir.place(op));
            let needs_all = matches!(
                opcode(ir, op),
                Some(
                    ControlBarrier
                        | ImageSampleImplicitLod
                        | ImageSampleDrefImplicitLod
                        | DPdx
                        | DPdy
                        | Fwidth
                )
            );
            if let Some(branch) = uniformity.guard(op).filter(|_| needs_all) {
                let message = format!("only some invocations may reach this {}", ir.op_name(op));
                let cause = Diagnostic::note("they part ways here").at(ir.place(branch));
                context.report(Diagnostic::warning(message).at(place).with_note(cause));
            } else if ir.has(op, Traits::TERMINATOR) && ir.edges(op).len() > 1 {
                let diverges = uniformity.diverges(ir, op);
                context.count(
                    if diverges {
                        "divergent branches"
                    } else {
                        "uniform branches"
                    },
                    1,
                );
                if diverges && shows_branches {
                    context.report(Diagnostic::new(Severity::Remark, "divergent branch").at(place));
                }
            }
        }
    }
    Ok(())
}

fn main() -> std::process::ExitCode {
    shale::cli::main(&shale::Registry::standard().passes(&[&REPORT_DIVERGENCE]))
}
