//! Debug information: the source that a module came from, and the line of each instruction.

mod shader_info;

use shale_ir::builtin::StringAttr;
use shale_ir::{Builder, Ir, Key, Location, Op, Result};
use shale_spirv::grammar::{Enumeration, SourceLanguage};
use shale_spirv::{Argument, Opcode, build, opcode, ops};

use crate::context::Context;

/// Marks a `spirv.module` whose instructions are to get their lines.
const WANTS_LINES: Key<bool> = Key::new("hlsl.lines");

/// Marks one that is to get them, and more, as `NonSemantic.Shader.DebugInfo.100`.
const WANTS_SHADER_INFO: Key<bool> = Key::new("hlsl.shader_debug_info");

/// The most bytes of text that go in one instruction, which has at most 65,535 words.
const CHUNK: usize = 4 * 65_500;

/// Records the language and the shader model, and whatever `-fspv-debug` asks for.
pub fn describe_source(cx: &mut Context) {
    let (options, module) = (&cx.target.options, cx.module.op);
    let builder = &mut cx.emitter.at(cx.module.before_functions());
    let language = [
        Argument::Word(SourceLanguage::HLSL.word()),
        Argument::Word(cx.target.model.saturating_mul(10)),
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
    WANTS_SHADER_INFO.set(builder, module, options.shader_debug_info);
}

fn chunks(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let chunk;
        (chunk, text) = text.split_at(text.floor_char_boundary(CHUNK));
        (!chunk.is_empty()).then_some(chunk)
    })
}

/// Gives the instructions their lines, in a module that asks for that. This runs after the
/// optimizer, which keeps the ops' locations and so need not step around debug instructions.
pub fn emit(ir: &mut Ir, root: Op) -> Result<()> {
    let module = ops::Module::find(ir, root)?;
    let (lines, shader_info) = (
        WANTS_LINES.is_on(ir, module.op),
        WANTS_SHADER_INFO.is_on(ir, module.op),
    );
    WANTS_LINES.remove(ir, module.op);
    WANTS_SHADER_INFO.remove(ir, module.op);
    if shader_info {
        shader_info::emit(ir, module);
    } else if lines {
        for function in ir.functions(module.op) {
            line_starts(ir, function)
                .into_iter()
                .for_each(|(op, _)| mark_line(ir, op));
        }
    }
    Ok(())
}

fn mark_line(ir: &mut Ir, op: Op) {
    let Location {
        file: Some(file),
        line,
        column,
    } = ir.location(op)
    else {
        return;
    };
    let arguments = [
        Argument::Id(ir.intern(StringAttr(file))),
        Argument::Word(line),
        Argument::Word(column),
    ];
    build::directive(&mut Builder::before(ir, op), Opcode::Line, &arguments);
}

/// The instructions of `function` that start a line of the source or a block, and which of them
/// start a block. A line ends with its block.
fn line_starts(ir: &Ir, function: Op) -> Vec<(Op, bool)> {
    let is_instruction = |&op: &Op| {
        let is_declared = |opcode| {
            matches!(
                opcode,
                Opcode::Variable | Opcode::Undef | Opcode::Constant | Opcode::Function
            )
        };
        opcode(ir, op).is_some_and(|opcode| !is_declared(opcode)) && ir.location(op).file.is_some()
    };
    let (mut starts, mut last) = (Vec::new(), (None, None, 0));
    for op in ir.walk(function).filter(is_instruction) {
        let here = (ir.block_of(op), ir.location(op).file, ir.location(op).line);
        starts.extend((here != last).then_some((op, here.0 != last.0)));
        last = here;
    }
    starts
}
