//! Debug information: the source that a module came from, and the line of each instruction.

use shale_ir::{Builder, Ir, Key, Op, Result, Traits};
use shale_spirv::grammar::{Enumeration, SourceLanguage};
use shale_spirv::{Argument, Opcode, build, opcode, ops};

use crate::context::Context;

/// Marks a `spirv.module` whose instructions are to get their lines.
const WANTS_LINES: Key<bool> = Key::new("hlsl.lines");

/// The most bytes of text that go in one instruction, which has at most 65,535 words.
const CHUNK: usize = 4 * 65_500;

/// Records the language and the shader model, and whatever `-fspv-debug` asks for.
pub fn describe_source(cx: &mut Context) {
    let (options, module) = (&cx.target.options, cx.module.op);
    let builder = &mut cx.emitter.at(cx.module.before_functions());
    let language = [
        Argument::Word(SourceLanguage::HLSL.word()),
        Argument::Word(cx.target.model * 10),
    ];
    if options.sources.is_empty() {
        build::directive(builder, Opcode::Source, &language);
    }
    for source in &options.sources {
        let file = Argument::Id(builder.string(&source.file));
        let mut chunks = chunks(source.text.as_deref().unwrap_or_default());
        let first = chunks.next().map(|text| Argument::Text(builder.name(text)));
        build::directive(
            builder,
            Opcode::Source,
            &[&language[..], &[file], first.as_slice()].concat(),
        );
        for chunk in chunks {
            let text = Argument::Text(builder.name(chunk));
            build::directive(builder, Opcode::SourceContinued, &[text]);
        }
    }
    for process in options
        .processes
        .iter()
        .filter(|_| cx.target.has_spirv(1))
        .flat_map(|process| chunks(process))
    {
        let text = Argument::Text(builder.name(process));
        build::directive(builder, Opcode::ModuleProcessed, &[text]);
    }
    WANTS_LINES.set(builder, module, options.lines);
}

fn chunks(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let chunk;
        (chunk, text) = text.split_at(text.floor_char_boundary(CHUNK));
        (!chunk.is_empty()).then_some(chunk)
    })
}

/// Puts an `OpLine` wherever the source line changes, in a module that asks for them. This runs
/// after the optimizer, which keeps the ops' locations and so need not step around the directives.
pub fn emit_lines(ir: &mut Ir, root: Op) -> Result<()> {
    let module = ops::Module::find(ir, root)?.op;
    if !WANTS_LINES.is_on(ir, module) {
        return Ok(());
    }
    WANTS_LINES.remove(ir, module);
    let is_instruction = |&op: &Op| {
        let in_function = ir.parent(op).is_some_and(|parent| parent != module) && op != module;
        in_function
            && !ir.has(op, Traits::CONSTANT)
            && opcode(ir, op)
                .is_some_and(|opcode| !matches!(opcode, Opcode::Variable | Opcode::Undef))
    };
    let mut last = None;
    for op in ir.walk(module).filter(is_instruction).collect::<Vec<_>>() {
        let location = ir.location(op);
        let here = Some((ir.block_of(op), location.file, location.line));
        if let Some(file) = location
            .file
            .filter(|_| std::mem::replace(&mut last, here) != here)
        {
            let file = Argument::Id(ir.intern(shale_ir::builtin::StringAttr(file)));
            let arguments = [
                file,
                Argument::Word(location.line),
                Argument::Word(location.column),
            ];
            build::directive(&mut Builder::before(ir, op), Opcode::Line, &arguments);
        }
    }
    Ok(())
}
