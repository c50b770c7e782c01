//! Moves a module into upstream MLIR 22 in process, runs a pipeline there, and brings it back.
//!
//! The two share no memory, so a module crosses as text. SPIR-V crosses in its custom form, after
//! [`export_mlir`] has rewritten it into what upstream accepts. Any other IR crosses in the generic form.

use std::cell::RefCell;
use std::rc::Rc;

pub use melior;
use melior::Context;
use melior::diagnostic::DiagnosticSeverity;
use melior::dialect::DialectRegistry;
use melior::ir::operation::{OperationLike, OperationPrintingFlags};
use melior::ir::{BlockLike, Module};
use melior::pass::PassManager;
use melior::utility::{parse_pass_pipeline, register_all_dialects, register_all_passes};
use shale::ir::text::{self, ParseOptions, PrintOptions};
use shale::ir::{Diagnostic, Ir, Op, OpDefinition, Result, verify};
use shale::spirv::{self, export_mlir};

/// A context that knows all of upstream's dialects and passes, and lets others pass through.
pub fn context() -> Context {
    let (context, registry) = (Context::new(), DialectRegistry::new());
    register_all_dialects(&registry);
    register_all_passes();
    context.append_dialect_registry(&registry);
    context.set_allow_unregistered_dialects(true);
    context
}

/// Runs `step`. If that fails, the error says that upstream could not do `what`, and why.
fn attempt<T>(context: &Context, what: &str, step: impl FnOnce() -> Option<T>) -> Result<T> {
    let errors = Rc::new(RefCell::new(Vec::new()));
    let sink = Rc::clone(&errors);
    let handler = context.attach_diagnostic_handler(move |diagnostic| {
        if matches!(diagnostic.severity(), DiagnosticSeverity::Error) {
            sink.borrow_mut()
                .push(Diagnostic::note(diagnostic.to_string()));
        }
        true
    });
    let result = step();
    context.detach_diagnostic_handler(handler);
    let failure = || Diagnostic::error(format!("upstream MLIR could not {what}"));
    result.ok_or_else(|| {
        errors
            .take()
            .into_iter()
            .fold(failure(), Diagnostic::with_note)
    })
}

/// A copy of `root` in upstream MLIR, in a `builtin.module`.
pub fn to_upstream<'c>(context: &'c Context, ir: &Ir, root: Op) -> Result<Module<'c>> {
    let is_spirv = [root]
        .into_iter()
        .chain(ir.children(root))
        .any(|op| ir.is::<spirv::ops::Module>(op));
    let generic = PrintOptions {
        generic: true,
        ..PrintOptions::default()
    };
    let source = if is_spirv {
        export_mlir(ir, root)?
    } else {
        text::print(ir, root, generic)
    };
    attempt(context, "read the module", || {
        Module::parse(context, &source)
    })
}

/// A verified copy of `module` in `ir`. Ops that are not SPIR-V become unregistered ops.
pub fn from_upstream(ir: &mut Ir, module: &Module) -> Result<Op> {
    let first = module.body().first_operation();
    let is_spirv = first
        .is_some_and(|op| op.name().as_string_ref().as_str() == Ok(spirv::ops::Module::INFO.name));
    let flags = OperationPrintingFlags::new();
    let flags = if is_spirv {
        flags
    } else {
        flags.print_generic_operation_form()
    };
    let source = module.as_operation().to_string_with_flags(flags);
    let source = source.map_err(|error| {
        Diagnostic::error(format!("upstream MLIR could not print the module: {error}"))
    })?;
    let dialects = [&spirv::DIALECT];
    let options = ParseOptions {
        dialects: if is_spirv { &dialects } else { &[] },
        allow_unregistered: true,
    };
    let root = text::parse(ir, "<upstream>", &source, options)?;
    verify(ir, root).map(|()| root)
}

/// Runs `pipeline`, such as `builtin.module(spirv.module(canonicalize))`, on a copy of `root` in
/// upstream MLIR. Returns the result as a new `builtin.module` in `ir`.
pub fn run_pipeline(ir: &mut Ir, root: Op, pipeline: &str) -> Result<Op> {
    let context = context();
    let (mut module, manager) = (to_upstream(&context, ir, root)?, PassManager::new(&context));
    let parsed = parse_pass_pipeline(manager.as_operation_pass_manager(), pipeline);
    parsed.map_err(|error| {
        Diagnostic::error(format!(
            "upstream MLIR could not read the pipeline: {error}"
        ))
    })?;
    attempt(&context, "run the pipeline", || {
        manager.run(&mut module).ok()
    })?;
    from_upstream(ir, &module)
}
