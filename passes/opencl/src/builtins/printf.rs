//! `printf`, as clspv's runtime reads it: a buffer whose first word counts the words after it, in
//! which each call leaves the number of its format and then its arguments.

use shale_ir::builtin::SymbolRef;
use shale_ir::{Diagnostic, Result, Type};
use shale_opencl::{
    AddressOf, Atomic, AtomicOperation, MemoryOrder, MemoryScope, PointerType, Scalar,
};

use super::Call;
use crate::convert::locate;
use crate::interface::Interface;
use crate::term::{Term, Terms, regroup};

/// Without `-enable-printf` a call does nothing. It gives -1 if the buffer is full.
pub fn lower<'a>(call: Call<'a, '_>, interface: &mut Interface) -> Result<Term<'a>> {
    let emitter = call.emitter;
    if !interface.target.printf {
        return Ok(emitter.uint(0));
    }
    let format = call
        .sources
        .first()
        .and_then(|&format| emitter.build(|ir| interface.string(ir, format)));
    let format = format
        .ok_or_else(|| Diagnostic::error("the format of 'printf' must be a string literal"))?;
    let mut arguments = Vec::new();
    for (&argument, &source) in call.arguments.iter().zip(call.sources).skip(1) {
        arguments.push(
            match emitter.build(|builder| {
                interface
                    .string(builder, source)
                    .map(|text| interface.printed(builder, text, &[]))
            }) {
                Some(id) => words(emitter.uint(id)),
                None if emitter.build(|ir| ir.type_of(source).is::<PointerType>(ir)) => {
                    words(locate(argument)[1])
                }
                None => words(argument),
            },
        );
    }
    let sizes: Vec<u32> = arguments
        .iter()
        .map(|words| 4 * words.len() as u32)
        .collect();
    let id = emitter.uint(emitter.build(|builder| interface.printed(builder, format, &sizes)));
    let record: Terms = [id]
        .into_iter()
        .chain(arguments.into_iter().flatten())
        .collect();
    let length = emitter.uint(record.len() as u32);
    let (buffer, start) = emitter.build(|builder| {
        let symbol = SymbolRef(interface.printf_buffer(builder));
        let buffer = AddressOf::build(builder, symbol).result;
        (
            buffer,
            Atomic::build(
                builder,
                AtomicOperation::Add,
                MemoryOrder::Relaxed,
                MemoryScope::Device,
                buffer,
                &[length.value],
                Type::I32,
            )
            .result,
        )
    });
    let start = emitter.term(start, Scalar::Uint);
    let fits = (start + length).less(u64::from(interface.target.printf_buffer_size / 4));
    emitter.branch(fits, None, |fits| {
        for (index, &word) in (1..).zip(&record).filter(|_| fits) {
            emitter.store(emitter.offset(buffer, start + index, 4), word, 4, false);
        }
        None
    });
    Ok(emitter.uint(0).unless(!fits, -1))
}

/// The bits of `value` in whole words.
fn words(value: Term) -> Terms {
    let value = if value.ty == Scalar::Half.into() {
        value.cast(Scalar::Float)
    } else {
        value
    };
    let mut lanes = value.lanes();
    lanes.resize(
        (value.ty.size().max(4) / value.ty.scalar.size()) as usize,
        value.lane(0).like(0),
    );
    regroup(&lanes, Scalar::Uint)
}
