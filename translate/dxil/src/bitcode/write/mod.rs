//! Writes a module, with its blocks in the order that LLVM 3.7 gives them.

mod constants;
mod function;
mod tables;
mod types;

use shale_dxil::{Module, PointerType};
use shale_ir::{Ir, Name, Op, Result};
use tables::{Implied, Tables};

use super::codes::{self, block, module, symbol};
use crate::bitstream::Writer;
use crate::export;

/// The bitcode of a `dxil.module`.
pub(crate) fn write(ir: &mut Ir, module: Op) -> Result<Vec<u8>> {
    let implied = Implied::new(ir, module);
    let (tables, mut stream) = (Tables::new(ir, module, implied), Writer::new());
    let outcome = stream.block(block::MODULE, |stream| {
        stream.record(module::VERSION, &[codes::VERSION]);
        types::write_attributes(stream, &tables)?;
        stream.block(block::TYPES, |stream| types::write_types(stream, &tables));
        write_declarations(stream, &tables, module);
        stream.block(block::CONSTANTS, |stream| {
            constants::write_constants(stream, &tables)
        })?;
        stream.block(block::METADATA, |stream| {
            constants::write_metadata(stream, &tables)
        })?;
        stream.block(block::SYMBOLS, |stream| {
            let named = (0..)
                .zip(&tables.symbols.items)
                .filter(|&(_, &name)| !export::is_number(ir.text(name)));
            named.for_each(|(number, &name)| {
                stream.text_record(symbol::VALUE, Some(number), &ir.bytes(name))
            });
        });
        let mut callees = export::Callees::default();
        let mut definitions =
            export::functions(ir, module).filter(|function| ir.body(function.op).is_some());
        definitions.try_for_each(|one| {
            stream.block(block::FUNCTION, |stream| {
                function::write(stream, &tables, &mut callees, &one)
            })
        })
    });
    outcome
        .map(|()| stream.finish())
        .map_err(|error| crate::placed(error, ir.place(module)))
}

fn write_declarations(stream: &mut Writer, tables: &Tables, module: Op) {
    let ir = tables.ir;
    let (triple, layout) = ir
        .get::<Module>(module)
        .map_or((None, None), |module| (module.triple, module.data_layout));
    let sections = tables
        .sections
        .items
        .iter()
        .map(|&section| (module::SECTION, Some(section)));
    for (code, text) in [(module::TRIPLE, triple), (module::DATA_LAYOUT, layout)]
        .into_iter()
        .chain(sections)
    {
        text.into_iter()
            .for_each(|text| stream.text_record(code, None, &ir.bytes(text)));
    }
    write_globals(stream, tables, module);
    write_functions(stream, tables, module);
}

/// The number of a section from 1, or 0 for none.
fn section_code(tables: &Tables, section: Option<Name>) -> u64 {
    let number = section.and_then(|name| tables.sections.get(&name));
    number.map_or(0, |number| number + 1)
}

fn write_globals(stream: &mut Writer, tables: &Tables, module: Op) {
    let ir = tables.ir;
    for global in export::globals(ir, module) {
        let pointer = global
            .ty
            .get::<PointerType>(ir)
            .expect("the verifier has checked that it is a pointer");
        let flags = u64::from(pointer.address_space()) << 2
            | codes::GLOBAL_HAS_CONTENT_TYPE
            | u64::from(global.constant);
        let initializer = global
            .initializer
            .map_or(0, |initializer| tables.constant(initializer) + 1);
        let (linkage, alignment) = (
            codes::linkage_code(global.linkage),
            codes::alignment_code(global.alignment),
        );
        let fields = [
            tables.ty(pointer.pointee),
            flags,
            initializer,
            linkage,
            alignment,
            section_code(tables, global.section),
        ];
        stream.record(
            module::GLOBAL,
            &[&fields[..], &[0, 0, global.unnamed_addr.into(), 0, 0, 0]].concat(),
        );
    }
}

fn write_functions(stream: &mut Writer, tables: &Tables, module: Op) {
    let ir = tables.ir;
    for function in export::functions(ir, module) {
        let fields = [
            tables.ty(function.function_type),
            function.convention.unwrap_or(0).into(),
            ir.body(function.op).is_none().into(),
            codes::linkage_code(function.linkage),
            tables.optional_modifiers(function.modifiers.as_ref()),
            codes::alignment_code(function.alignment),
            section_code(tables, function.section),
        ];
        stream.record(
            module::FUNCTION,
            &[
                &fields[..],
                &[0, 0, function.unnamed_addr.into(), 0, 0, 0, 0, 0],
            ]
            .concat(),
        );
    }
}
