//! `shale opt`: runs passes on a module, as `mlir-opt` does.

use shale_ir::pass::Pipeline;
use shale_ir::{Diagnostic, Ir};

use super::flags::{Arguments, Flag, Section, flag, push, single_input, switch};
use super::module::{self, Source, TEXT_FLAGS, TextOptions};
use super::observe::reproducer::{self, Reproducer};
use super::observe::{self, Observation};
use super::translate::OUTPUT_FLAGS;
use super::{Command, Failure, Session, expected, graph, help, input, output};
use crate::{Registry, Writer, reference};

pub(super) const COMMAND: Command = Command {
    name: "opt",
    summary: "Run passes on IR text, SPIR-V or DXIL",
    operands: "[PASSES] [FLAGS] [FILE]",
    examples: &[
        "opt -O shader.spv -o small.spv",
        "opt shader.spv --inline --mem2reg --cse --print-ir-diff",
        "opt shader.mlir --pass-pipeline='builtin.module(spirv.module(spirv.func(canonicalize,cse)))'",
        "opt -O shader.spv --report=passes.html -o small.spv",
        "opt shader.spv --view-cfg | dot -Tsvg > shader.svg",
    ],
    sections,
    run,
};

const SPLIT_MARKER: &str = "// -----";

#[derive(Default)]
struct Options {
    /// The text of each pipeline, in the order given.
    pipelines: Vec<String>,
    list_passes: bool,
    dump_pipeline: bool,
    run_reproducer: bool,
    split_input: bool,
    verify_diagnostics: bool,
    view_cfg: bool,
    output: Option<String>,
    text: TextOptions,
    observation: Observation,
}

const FLAGS: &[Flag<Options>] = &[
    flag(
        "-O",
        "Run the optimizer, the pipeline spirv-optimize",
        |o, _| push(&mut o.pipelines, "spirv-optimize"),
    ),
    flag(
        "--pass-pipeline=PIPELINE",
        "Run a pipeline: pass{option=value}, op.name(nested, passes)",
        |o, values| push(&mut o.pipelines, values.text()),
    ),
    flag("-p PIPELINE", "", |o, values| {
        push(&mut o.pipelines, values.text())
    }),
    switch(
        "--list-passes",
        "List the passes and named pipelines, with their options",
        |o| &mut o.list_passes,
    ),
    switch(
        "--dump-pass-pipeline",
        "Print the pipeline, with named ones written out",
        |o| &mut o.dump_pipeline,
    ),
    switch(
        "--run-reproducer",
        "Run the pipeline that the input, a reproducer, names",
        |o| &mut o.run_reproducer,
    ),
    switch(
        "--split-input-file",
        "Take the parts between `// -----` lines one by one",
        |o| &mut o.split_input,
    ),
    switch(
        "--verify-diagnostics",
        "Succeed just if `expected-error {{...}}` comments match the diagnostics",
        |o| &mut o.verify_diagnostics,
    ),
    switch(
        "--view-cfg",
        "Write the control flow of the result, for Graphviz",
        |o| &mut o.view_cfg,
    ),
];

fn sections(registry: &Registry) -> Vec<Section> {
    let passes = registry
        .passes
        .iter()
        .map(|pass| (pass.name, reference::summary(pass.doc)));
    let pipelines = registry
        .pipelines
        .iter()
        .map(|named| (named.name, reference::summary(named.doc)));
    vec![
        Section::of("Running passes", FLAGS),
        Section::of(
            "Output, as text unless its extension names a binary format",
            OUTPUT_FLAGS,
        ),
        Section::of("Seeing what happened", observe::FLAGS),
        Section::of("IR text", TEXT_FLAGS),
        Section::named("Passes, which take options as --pass='name=value'", passes),
        Section::named("Named pipelines", pipelines),
    ]
}

/// Takes the next flag if it names a pass or a pipeline.
fn take_pass(arguments: &mut Arguments, registry: &Registry, pipelines: &mut Vec<String>) -> bool {
    let flag = arguments.peek_flag().unwrap_or_default();
    let (name, options) = flag.split_once('=').unwrap_or((flag, ""));
    let is_known = registry.catalog().names().any(|known| known == name);
    if is_known {
        pipelines.push(if options.is_empty() {
            name.to_owned()
        } else {
            format!("{name}{{{options}}}")
        });
        arguments.skip();
    }
    is_known
}

fn run(session: &mut Session, arguments: Arguments) -> Result<(), Failure> {
    let (registry, mut options) = (session.registry, Options::default());
    let inputs = session.read_arguments(arguments, |arguments| {
        Ok(arguments.take(OUTPUT_FLAGS, &mut options.output)?
            || arguments.take(FLAGS, &mut options)?
            || take_pass(arguments, registry, &mut options.pipelines)
            || arguments.take(TEXT_FLAGS, &mut options.text)?
            || arguments.take(observe::FLAGS, &mut options.observation)?)
    })?;
    let output = options.output.as_deref().unwrap_or("-");
    if options.list_passes {
        return Ok(output::write(output, list_passes(registry))?);
    }
    let mut pipeline = Pipeline::default();
    for text in &options.pipelines {
        pipeline.steps.extend(
            Pipeline::parse(text, registry.catalog())
                .map_err(Failure::Misused)?
                .steps,
        );
    }
    let name = single_input(&inputs)?;
    let content = session.read(name)?;
    let source = Source::detect(registry, name, &content);
    if options.run_reproducer {
        options.text.allow_unregistered = true;
        let text = input::decode(&content);
        let recorded = reproducer::pipeline_in(&text).ok_or_else(|| {
            Diagnostic::error(format!("`{name}` is no reproducer: it names no pipeline"))
        })?;
        pipeline
            .steps
            .splice(..0, Pipeline::parse(recorded, registry.catalog())?.steps);
    }
    if options.dump_pipeline {
        session.reporter.print(&format!("{pipeline}\n"));
    }
    // A module may be rewritten in place, but nothing else may take its place.
    let replaces_module = options.view_cfg || options.split_input || options.verify_diagnostics;
    for other in options
        .observation
        .outputs()
        .chain(replaces_module.then_some(output))
    {
        session.protect_inputs(other, [name])?;
    }
    let job = Job {
        options: &options,
        pipeline,
        writer: registry.writer_for(output),
    };
    Ok(output::write(output, job.run(session, source)?)?)
}

fn list_passes(registry: &Registry) -> String {
    let mut passes = Vec::new();
    for pass in &registry.passes {
        passes.push((pass.name.to_owned(), reference::summary(pass.doc)));
        passes.extend(
            pass.options
                .iter()
                .map(|option| (format!("  {}={}", option.name, option.default), option.doc)),
        );
    }
    let pipelines = registry
        .pipelines
        .iter()
        .map(|named| (named.name.to_owned(), reference::summary(named.doc)));
    let mut page = String::new();
    help::write_section(
        &mut page,
        &Section {
            title: "Passes",
            entries: passes,
        },
    );
    help::write_section(
        &mut page,
        &Section {
            title: "Named pipelines",
            entries: pipelines.collect(),
        },
    );
    page.trim_start().to_owned()
}

/// What is done to each part of the input.
struct Job<'a> {
    options: &'a Options,
    pipeline: Pipeline,
    writer: Option<&'static Writer>,
}

impl Job<'_> {
    fn run(&self, session: &mut Session, source: Source) -> Result<Vec<u8>, Failure> {
        if !self.options.split_input || source.reader.is_some() {
            return self.run_part(session, &mut module::lasting_ir(), source);
        }
        if self.writer.is_some() {
            return Err(Failure::Usage(
                "--split-input-file writes only IR text".into(),
            ));
        }
        let (mut results, mut failure) = (Vec::new(), None);
        for part in split(&input::decode(source.content)) {
            match self.run_part(
                session,
                &mut Ir::new(),
                Source {
                    content: part.as_bytes(),
                    ..source
                },
            ) {
                Ok(result) => results.push(result),
                Err(Failure::Reported) => failure = Some(Failure::Reported),
                Err(other) => return Err(other),
            }
        }
        failure.map_or_else(
            || Ok(results.join(format!("{SPLIT_MARKER}\n").as_bytes())),
            Err,
        )
    }

    fn run_part(
        &self,
        session: &mut Session,
        ir: &mut Ir,
        source: Source,
    ) -> Result<Vec<u8>, Failure> {
        let mut diagnostics = Vec::new();
        let outcome = self.transform(session, ir, source, &mut diagnostics);
        let result = match outcome.map_err(|failure| failure.collect_in(&mut diagnostics)) {
            Err(Failure::Reported) => Vec::new(),
            other => other?,
        };
        if self.options.verify_diagnostics {
            let name = input::display_name(source.name);
            diagnostics = expected::mismatches(name, &input::decode(source.content), &diagnostics);
        }
        session.report(&diagnostics)?;
        Ok(result)
    }

    fn transform(
        &self,
        session: &mut Session,
        ir: &mut Ir,
        source: Source,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Vec<u8>, Failure> {
        let Options {
            text,
            ref observation,
            ..
        } = *self.options;
        let (registry, name) = (session.registry, input::display_name(source.name));
        let module = source.load(ir, registry, text)?;
        if !self.pipeline.steps.is_empty() {
            let mut watch = observation.watch(session, name, text.print)?;
            let outcome = watch.run(&self.pipeline, ir, module, diagnostics);
            let outcome = outcome.and_then(|()| observation.verify_result(ir, module));
            outcome.map_err(|error| self.with_reproducer(error, session, source))?;
        }
        match self.options.view_cfg {
            true => Ok(graph::control_flow(ir, module).into_bytes()),
            false => Ok(module::store(ir, module, self.writer, text)?),
        }
    }

    /// Leaves a reproducer for a pass's `error`, unless the flags have seen to that. The input is
    /// read again, so that a run that succeeds pays nothing for it.
    fn with_reproducer(
        &self,
        mut error: Diagnostic,
        session: &Session,
        source: Source,
    ) -> Diagnostic {
        let Options {
            run_reproducer,
            verify_diagnostics,
            ref observation,
            text,
            ..
        } = *self.options;
        if !run_reproducer && !verify_diagnostics && observation.reproducer.is_none() {
            let mut ir = Ir::new();
            let module = source.load(&mut ir, session.registry, text).ok();
            error.notes.extend(module.and_then(|module| {
                Reproducer::new(session.program, &ir, module, &self.pipeline).leave_temporary()
            }));
        }
        error
    }
}

/// The parts of `text` between markers. Each starts with empty lines, to keep its line numbers.
fn split(text: &str) -> impl Iterator<Item = String> {
    let mut lines = text.lines().enumerate().peekable();
    std::iter::from_fn(move || {
        let mut part = "\n".repeat(lines.peek()?.0);
        for (_, line) in lines
            .by_ref()
            .take_while(|(_, line)| line.trim() != SPLIT_MARKER)
        {
            part.extend([line, "\n"]);
        }
        Some(part)
    })
}
