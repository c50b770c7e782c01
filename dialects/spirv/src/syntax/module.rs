//! A module and its declarations.

use shale_ir::builtin::{DictionaryAttr, FunctionType, StringAttr, SymbolRef};
use shale_ir::text::{OpState, Parser, Printer};
use shale_ir::{Attribute, Name, Op, Parameter, Result, SmallVec, Type};

use super::arguments::{parse_arguments, parse_list, parse_quoted, print_arguments, print_list};
use super::{NO_SLOTS, after, print_type};
use crate::Opcode;
use crate::decorations;
use crate::grammar::{self, AddressingModel, Decoration, ExecutionModel, FunctionControl};
use crate::grammar::{MemoryModel, Version, Walker};
use crate::ops::*;

impl Parameter for Version {
    fn print(&self, printer: &mut Printer) {
        printer.formatted(format_args!("v{self}"));
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        let version = parser
            .peek_word()
            .and_then(|word| Self::parse(word.strip_prefix('v')?));
        let version = version
            .filter(|version| version.major == 1)
            .ok_or_else(|| parser.expected("a version such as `v1.3`"))?;
        parser.word().map(|_| version)
    }
}

pub fn print_vce(vce: &Vce, printer: &mut Printer) {
    printer.formatted(format_args!("<v{}, ", vce.version));
    vce.capabilities.print(printer);
    printer.list(", [", &vce.extensions, "]>", |printer, &name| {
        printer.word_or_string(printer.ir.text(name))
    });
}

pub fn parse_vce(parser: &mut Parser) -> Result<Vce> {
    let (version, capabilities) = (after(parser, "<")?, after(parser, ",")?);
    parser.expect(",")?;
    let extensions = parser.list("[", "]", Parser::word_or_string)?;
    parser.expect(">").map(|()| Vce {
        version,
        capabilities,
        extensions,
    })
}

fn print_symbol(printer: &mut Printer, name: Name) {
    printer.text(" ");
    printer.symbol(name);
}

fn parse_symbol(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    let name = parser.symbol()?;
    state.set(parser.ir, "sym_name", name);
    Ok(())
}

/// Reads what `read` does into the slot or the dictionary entry called `name`.
fn parse_into<T: shale_ir::Property>(
    parser: &mut Parser,
    state: &mut OpState,
    name: &str,
    read: impl FnOnce(&mut Parser) -> Result<T>,
) -> Result<()> {
    let content = read(parser)?;
    state.set(parser.ir, name, content);
    Ok(())
}

/// `@name Logical GLSL450 requires #spirv.vce<...> {...}`.
pub fn print_module(printer: &mut Printer, op: Op) {
    let ir = printer.ir;
    let Some(module) = ir.get::<Module>(op) else {
        return;
    };
    if let Some(name) = module.sym_name {
        print_symbol(printer, name);
    }
    printer.formatted(format_args!(
        " {} {}",
        module.addressing_model, module.memory_model
    ));
    if let Some(vce) = module.vce_triple.as_ref().and_then(|vce| ir.interned(vce)) {
        printer.text(" requires ");
        printer.attribute(vce);
    }
    printer.dictionary_with_keyword(op, NO_SLOTS);
    printer.text(" ");
    printer.region(module.body);
}

pub fn parse_module(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    parser
        .peek("@")
        .then(|| parse_symbol(parser, state))
        .transpose()?;
    parse_into(parser, state, "addressing_model", AddressingModel::parse)?;
    parse_into(parser, state, "memory_model", MemoryModel::parse)?;
    if parser.eat("requires") {
        parse_into(parser, state, "vce_triple", |parser| {
            parser.element::<Vce>()
        })?;
    }
    parser.dictionary_with_keyword(state)?;
    state.regions.push(parser.region(&[])?);
    Ok(())
}

/// `@name(%x: f32) -> f32 "None" {...}`. A declaration has only the types of its parameters.
pub fn print_function(printer: &mut Printer, op: Op) {
    let ir = printer.ir;
    let Some(function) = ir.get::<Func>(op) else {
        return;
    };
    let (entry, ty) = (
        ir.first_block(function.body),
        function.function_type.get::<FunctionType>(ir),
    );
    print_symbol(printer, function.sym_name);
    match entry {
        Some(entry) => printer.list(
            "(",
            ir.arguments(entry).iter().copied(),
            ")",
            Printer::argument,
        ),
        None => printer.list(
            "(",
            ty.iter().flat_map(|ty| &ty.inputs).enumerate(),
            ")",
            |printer, (position, &ty)| {
                printer.ty(ty);
                let dictionary = function.arg_attrs.get(position).copied();
                let dictionary = dictionary.filter(|all| {
                    all.get::<DictionaryAttr>(ir)
                        .is_some_and(|all| !all.entries().is_empty())
                });
                if let Some(all) = dictionary {
                    printer.list(" ", [all], "", Printer::attribute);
                }
            },
        ),
    }
    if let Some(ty) = function.result_type(ir) {
        print_type(printer, " -> ", ty);
    }
    printer.formatted(format_args!(" \"{}\"", function.function_control));
    printer.dictionary_with_keyword(op, NO_SLOTS);
    if entry.is_some() {
        printer.text(" ");
        printer.region_body(function.body);
    }
}

pub fn parse_function(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    parse_symbol(parser, state)?;
    let (mut arguments, mut dictionaries) = (Vec::new(), Vec::new());
    let is_named = parser.peek_all(&["(", "%"]);
    let inputs = parser.list("(", ")", |parser| {
        if is_named {
            let argument = parser.argument()?;
            dictionaries.push(argument.dictionary);
            arguments.push(argument);
            return Ok(argument.ty);
        }
        let ty = parser.ty()?;
        dictionaries.push(parser.peek("{").then(|| parser.attribute()).transpose()?);
        Ok(ty)
    })?;
    let results = if parser.eat("->") {
        parser.result_types()?
    } else {
        SmallVec::new()
    };
    let ty = parser.ir.intern(FunctionType { inputs, results });
    state.set(parser.ir, "function_type", ty);
    parse_into(
        parser,
        state,
        "function_control",
        parse_quoted::<FunctionControl>,
    )?;
    parser.dictionary_with_keyword(state)?;
    if parser.peek("{") {
        state.regions.push(parser.region(&arguments)?);
        return Ok(());
    }
    if dictionaries.iter().any(Option::is_some) {
        let empty = parser.ir.intern(DictionaryAttr::default());
        let dictionaries: Vec<_> = dictionaries
            .iter()
            .map(|each| each.unwrap_or(empty))
            .collect();
        state.set(parser.ir, "arg_attrs", dictionaries);
    }
    state.regions.push(parser.ir.create_region());
    Ok(())
}

/// Writes the dictionary of `op` without the entries of the decorations that were `shown`.
fn print_other_entries(printer: &mut Printer, op: Op, shown: &[Decoration]) {
    let ir = printer.ir;
    let entries = ir
        .attributes(op)
        .iter()
        .map(|&(key, value)| (ir.text(key), value));
    let mut others = entries
        .filter(|(key, _)| shown.iter().all(|shown| shown.key() != *key))
        .peekable();
    if others.peek().is_some() {
        printer.list(" {", others, "}", Printer::entry);
    }
}

/// `@name initializer(value) bind(set, binding) built_in("Name") {...} : type`.
pub fn print_global(printer: &mut Printer, op: Op) {
    let ir = printer.ir;
    let Some(variable) = ir.get::<GlobalVariable>(op) else {
        return;
    };
    print_symbol(printer, variable.sym_name);
    if let Some(value) = variable.initializer {
        printer.list(" initializer(", [value], ")", Printer::attribute);
    }
    let mut shown = SmallVec::<[Decoration; 3]>::new();
    let bind = [Decoration::DescriptorSet, Decoration::Binding];
    if let [Some(set), Some(binding)] = bind.map(|decoration| decorations::word(ir, op, decoration))
    {
        printer.formatted(format_args!(" bind({set}, {binding})"));
        shown.extend(bind);
    }
    if let Some(name) = ir
        .attribute(op, Decoration::BuiltIn.key())
        .filter(|name| name.is::<StringAttr>(ir))
    {
        printer.list(" built_in(", [name], ")", Printer::attribute);
        shown.push(Decoration::BuiltIn);
    }
    print_other_entries(printer, op, &shown);
    print_type(printer, " : ", variable.ty);
}

/// If `keyword` is next, reads `keyword(a, b)` into the attributes called `names`.
fn parse_clause<T: shale_ir::Property>(
    parser: &mut Parser,
    state: &mut OpState,
    keyword: &str,
    names: &[&str],
) -> Result<()> {
    if !parser.eat(keyword) {
        return Ok(());
    }
    for (position, name) in names.iter().enumerate() {
        parse_into(parser, state, name, |parser| {
            after::<T>(parser, if position == 0 { "(" } else { "," })
        })?;
    }
    parser.expect(")")
}

pub fn parse_global(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    parse_symbol(parser, state)?;
    parse_clause::<Attribute>(parser, state, "initializer", &["initializer"])?;
    parse_clause::<u32>(
        parser,
        state,
        "bind",
        &[Decoration::DescriptorSet.key(), Decoration::Binding.key()],
    )?;
    parse_clause::<Name>(parser, state, "built_in", &[Decoration::BuiltIn.key()])?;
    parser.dictionary(state)?;
    parse_into(parser, state, "ty", |parser| after::<Type>(parser, ":"))
}

/// `@name spec_id(0) = 1 : i32`.
pub fn print_spec_constant(printer: &mut Printer, op: Op) {
    let Some(constant) = printer.ir.get::<SpecConstant>(op) else {
        return;
    };
    print_symbol(printer, constant.sym_name);
    let id = decorations::word(printer.ir, op, Decoration::SpecId);
    if let Some(id) = id {
        printer.formatted(format_args!(" spec_id({id})"));
    }
    print_other_entries(printer, op, id.map(|_| Decoration::SpecId).as_slice());
    printer.text(" = ");
    printer.attribute(constant.default_value);
}

pub fn parse_spec_constant(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    parse_symbol(parser, state)?;
    parse_clause::<u32>(parser, state, "spec_id", &[Decoration::SpecId.key()])?;
    parser.dictionary(state)?;
    parse_into(parser, state, "default_value", |parser| {
        after::<Attribute>(parser, "=")
    })
}

/// `@name (@a, 1 : i32) : type`.
pub fn print_spec_composite(printer: &mut Printer, op: Op) {
    let Some(composite) = printer.ir.get::<SpecConstantComposite>(op) else {
        return;
    };
    print_symbol(printer, composite.sym_name);
    printer.list(
        " (",
        composite.constituents.iter().copied(),
        ")",
        Printer::attribute,
    );
    printer.dictionary(op, NO_SLOTS);
    print_type(printer, " : ", composite.ty);
}

pub fn parse_spec_composite(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    parse_symbol(parser, state)?;
    parse_into(parser, state, "constituents", |parser| {
        parser.list::<_, Vec<_>>("(", ")", Parser::attribute)
    })?;
    parser.dictionary(state)?;
    parse_into(parser, state, "ty", |parser| after::<Type>(parser, ":"))
}

/// `@name = Opcode(arguments) : type`, without the type if that is `none`.
pub fn print_declare(printer: &mut Printer, op: Op) {
    let Some(declaration) = printer.ir.get::<Declare>(op) else {
        return;
    };
    print_symbol(printer, declaration.sym_name);
    printer.text(" = ");
    declaration.opcode.print(printer);
    print_list(printer, &declaration.arguments, declaration.opcode.walker());
    printer.dictionary(op, NO_SLOTS);
    if declaration.ty != Type::NONE {
        print_type(printer, " : ", declaration.ty);
    }
}

pub fn parse_declare(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    parse_symbol(parser, state)?;
    let opcode: Opcode = after(parser, "=")?;
    state.set(parser.ir, "opcode", opcode);
    parse_into(parser, state, "arguments", |parser| {
        parse_list(parser, opcode.walker())
    })?;
    parser.dictionary(state)?;
    parse_into(parser, state, "ty", |parser| {
        if parser.eat(":") {
            parser.ty()
        } else {
            Ok(Type::NONE)
        }
    })
}

/// `"Vertex" @function as "name", @variable`, without the name if it is the function's.
pub fn print_entry_point(printer: &mut Printer, op: Op) {
    let Some(entry) = printer.ir.get::<EntryPoint>(op) else {
        return;
    };
    printer.formatted(format_args!(" \"{}\"", entry.execution_model));
    print_symbol(printer, entry.function.0);
    if entry.entry_name != entry.function.0 {
        printer.text(" as ");
        entry.entry_name.print(printer);
    }
    for variable in &entry.interface {
        printer.text(",");
        print_symbol(printer, variable.0);
    }
    let anonymous = printer.ir.info(op).schema.slot("anonymous");
    printer.dictionary(op, anonymous.map_or(NO_SLOTS, |slot| !(1 << slot)));
}

pub fn parse_entry_point(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    parse_into(
        parser,
        state,
        "execution_model",
        parse_quoted::<ExecutionModel>,
    )?;
    let function = parser.symbol()?;
    state.set(parser.ir, "function", SymbolRef(function));
    parse_into(parser, state, "entry_name", |parser| {
        if parser.eat("as") {
            parser.string()
        } else {
            Ok(function)
        }
    })?;
    if parser.eat(",") {
        parse_into(parser, state, "interface", |parser| {
            parser.separated::<_, Vec<_>>(|parser| parser.symbol().map(SymbolRef))
        })?;
    }
    parser.dictionary(state)
}

/// `@function "LocalSize", 8, 8, 1`.
pub fn print_execution_mode(printer: &mut Printer, op: Op) {
    let Some(mode) = printer.ir.get::<ExecutionMode>(op) else {
        return;
    };
    print_symbol(printer, mode.function.0);
    printer.formatted(format_args!(
        " \"{}\"{}",
        mode.mode,
        if mode.arguments.is_empty() { "" } else { ", " }
    ));
    print_arguments(
        printer,
        &mode.arguments,
        Walker::new(mode.mode.info().parameters()),
    );
    printer.dictionary(op, NO_SLOTS);
}

pub fn parse_execution_mode(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    parse_into(parser, state, "function", |parser| {
        parser.symbol().map(SymbolRef)
    })?;
    let mode: grammar::ExecutionMode = parse_quoted(parser)?;
    state.set(parser.ir, "mode", mode);
    let walker = Walker::new(mode.info().parameters());
    let arguments = parser
        .eat(",")
        .then(|| parse_arguments(parser, walker))
        .transpose()?;
    state.set(parser.ir, "arguments", arguments.unwrap_or_default());
    parser.dictionary(state)
}
