//! Prints a module as DXC does, without the comments at its top that repeat the container's parts.

mod comments;
mod function;
mod metadata;
mod structs;
mod terms;

use std::fmt::{self, Display, Formatter, from_fn};

use function::{FunctionPrinter, Labels};
use rustc_hash::FxHashMap;
use shale_dxil::{
    CALL_OPTIONS, Constant, Function, Global, Modifiers, Module, PointerType, StructType,
    return_type,
};
use shale_ir::builtin::{FunctionType, StringAttr};
use shale_ir::{Attribute, Holder, Ir, Name, Op, Result, View};
use terms::{joined, optional, when};

use crate::export::{self, Callees, MetadataOrder, Numbering};
use crate::llvm::CONVENTIONS;
use crate::llvm::attributes::{self, Item};

/// What is numbered across the whole module.
struct Context<'a> {
    ir: &'a Ir,
    order: MetadataOrder<'a>,
    /// The sets of attributes of functions and calls, `#0` and on.
    groups: Numbering<Attribute>,
    callees: FxHashMap<Op, Name>,
}

fn convention(number: Option<u32>) -> impl Display {
    let name = |number| {
        CONVENTIONS
            .iter()
            .find(|row| row.1 == number)
            .map_or_else(|| format!("cc{number}"), |row| row.0.into())
    };
    optional(" ", number.map(name))
}

impl<'a> Context<'a> {
    fn new(ir: &'a Ir, module: Op) -> Self {
        let mut callees = Callees::default();
        let callees = ir
            .walk(module)
            .filter_map(|op| Some((op, callees.of(ir, op)?)))
            .collect();
        let mut groups = Numbering::default();
        all_modifiers(ir, module)
            .filter_map(|modifiers| modifiers.function)
            .for_each(|set| _ = groups.add(set));
        Self {
            ir,
            order: MetadataOrder::new(ir, module, true),
            groups,
            callees,
        }
    }

    fn item(&self, item: Item, in_group: bool) -> impl Display {
        let ir = self.ir;
        from_fn(move |f| match item {
            Item::Keyword(word, _, None) => f.write_str(word),
            Item::Keyword(word @ ("align" | "alignstack"), _, Some(number)) if in_group => {
                write!(f, "{word}={number}")
            }
            Item::Keyword("align", _, Some(number)) => write!(f, "align {number}"),
            Item::Keyword(word, _, Some(number)) => write!(f, "{word}({number})"),
            Item::String(key, value) => {
                let value = (!ir.text(value).is_empty()).then(|| terms::string(ir, value));
                write!(f, "{}{}", terms::string(ir, key), optional("=", value))
            }
        })
    }

    fn items(&self, set: Option<Attribute>) -> Vec<Item> {
        attributes::items(self.ir, set).unwrap_or_default()
    }

    /// The attributes of a parameter or a result, each after a space.
    fn set(&self, set: Option<Attribute>) -> impl Display {
        from_fn(move |f| {
            self.items(set)
                .into_iter()
                .try_for_each(|item| write!(f, " {}", self.item(item, false)))
        })
    }

    fn group(&self, set: Option<Attribute>) -> impl Display {
        optional(" #", set.and_then(|set| self.groups.get(&set)))
    }

    fn write_global(&self, f: &mut Formatter, global: &Global) -> fmt::Result {
        let (ir, pointer) = (
            self.ir,
            *global.ty.get::<PointerType>(self.ir).ok_or(fmt::Error)?,
        );
        let linkage = global
            .linkage
            .map(|linkage| linkage.keyword())
            .or(global.initializer.is_none().then_some("external"));
        write!(
            f,
            "@{} ={}",
            terms::global_name(ir, global.sym_name),
            optional(" ", linkage)
        )?;
        write!(
            f,
            "{}{}",
            when(global.unnamed_addr, " unnamed_addr"),
            terms::address_space(pointer.address_space())
        )?;
        write!(
            f,
            " {} {}",
            if global.constant {
                "constant"
            } else {
                "global"
            },
            terms::ty(ir, pointer.pointee)
        )?;
        optional(
            " ",
            global
                .initializer
                .map(|initializer| terms::constant(ir, initializer)),
        )
        .fmt(f)?;
        let section = optional(
            ", section ",
            global.section.map(|section| terms::string(ir, section)),
        );
        writeln!(f, "{section}{}", optional(", align ", global.alignment))
    }

    fn write_function(&self, f: &mut Formatter, function: &View<Function>) -> fmt::Result {
        let (ir, labels) = (self.ir, Labels::new(self.ir, function));
        let (ty, entry) = (
            function
                .function_type
                .get::<FunctionType>(ir)
                .ok_or(fmt::Error)?,
            ir.body(function.op),
        );
        let modifiers = function.modifiers.clone().unwrap_or_default();
        let keywords = self
            .items(modifiers.function)
            .into_iter()
            .filter(|item| matches!(item, Item::Keyword(..)));
        if keywords.clone().next().is_some() {
            write!(
                f,
                "\n; Function Attrs: {}",
                joined(keywords.map(|item| self.item(item, false)), " ")
            )?;
        }
        let (keyword, linkage) = (
            entry.map_or("declare", |_| "define"),
            optional(" ", function.linkage.map(|linkage| linkage.keyword())),
        );
        write!(
            f,
            "\n{keyword}{linkage}{}{}",
            convention(function.convention),
            self.set(modifiers.result)
        )?;
        write!(
            f,
            " {} @{}(",
            terms::ty(ir, return_type(ty)),
            terms::global_name(ir, function.sym_name)
        )?;
        for (position, &input) in ty.inputs.iter().enumerate() {
            let set = self.set(modifiers.parameters.get(position).copied().flatten());
            let name = entry
                .map(|entry| labels.value(ir.arguments(entry)[position]))
                .filter(|name| !export::is_number(name));
            write!(
                f,
                "{}{}{set}{}",
                when(position > 0, ", "),
                terms::ty(ir, input),
                optional(" %", name)
            )?;
        }
        write!(
            f,
            "){}{}",
            when(function.unnamed_addr, " unnamed_addr"),
            self.group(modifiers.function)
        )?;
        let section = optional(
            " section ",
            function.section.map(|section| terms::string(ir, section)),
        );
        write!(f, "{section}{}", optional(" align ", function.alignment))?;
        if entry.is_none() {
            return writeln!(f);
        }
        writeln!(f, "{} {{", self.attachments(function.op.into(), " "))?;
        let printer = FunctionPrinter {
            context: self,
            labels: &labels,
        };
        ir.blocks(function.body)
            .try_for_each(|block| printer.write_block(f, block))?;
        writeln!(f, "}}")
    }

    fn write_module(&self, f: &mut Formatter, module: &View<Module>) -> fmt::Result {
        let ir = self.ir;
        for (name, text) in [
            ("datalayout", module.data_layout),
            ("triple", module.triple),
        ] {
            text.map_or(Ok(()), |text| {
                writeln!(f, "target {name} = {}", terms::string(ir, text))
            })?;
        }
        for (position, ty) in structs::named_structs(self, module.op)
            .into_iter()
            .enumerate()
        {
            let body = ty.get::<StructType>(ir).ok_or(fmt::Error)?;
            let members = terms::braced(
                terms::types(ir, &body.members),
                body.members.is_empty(),
                body.packed,
            );
            let definition: &dyn Display = if body.opaque { &"opaque" } else { &members };
            writeln!(
                f,
                "{}{} = type {definition}",
                when(position == 0, "\n"),
                terms::ty(ir, ty)
            )?;
        }
        for (position, global) in export::globals(ir, module.op).enumerate() {
            f.write_str(when(position == 0, "\n"))?;
            self.write_global(f, &global)?;
        }
        export::functions(ir, module.op)
            .try_for_each(|function| self.write_function(f, &function))?;
        for (number, &set) in self.groups.items.iter().enumerate() {
            let items = joined(
                self.items(Some(set))
                    .into_iter()
                    .map(|item| self.item(item, true)),
                " ",
            );
            writeln!(
                f,
                "{}attributes #{number} = {{ {items} }}",
                when(number == 0, "\n")
            )?;
        }
        self.write_metadata(f)
    }
}

/// The attributes of the functions, then those of the calls.
fn all_modifiers(ir: &Ir, module: Op) -> impl Iterator<Item = Modifiers> {
    let of_calls = ir
        .walk(module)
        .filter_map(|op| CALL_OPTIONS.get(ir, op)?.modifiers);
    export::functions(ir, module)
        .filter_map(|function| function.fields.modifiers)
        .chain(of_calls)
}

/// The text of a `dxil.module` that has been restored.
pub(crate) fn print(ir: &Ir, module: View<Module>) -> Result<String> {
    let context = Context::new(ir, module.op);
    for Modifiers {
        function,
        result,
        parameters,
    } in all_modifiers(ir, module.op)
    {
        parameters
            .into_iter()
            .chain([function, result])
            .try_for_each(|set| attributes::items(ir, set).map(drop))?;
    }
    let mut leaves = context.order.leaves.items.iter();
    match leaves.find(|&&leaf| !leaf.is::<StringAttr>(ir) && Constant::of(ir, leaf).is_none()) {
        Some(&leaf) => Err(crate::not_metadata(ir, leaf)),
        None => Ok(from_fn(|f| context.write_module(f, &module)).to_string()),
    }
}

/// Quotes the instructions of a module in LLVM's text, for messages about them.
pub struct Describer<'a> {
    context: Context<'a>,
    /// The labels in the function that was last quoted from, and the place of each of its blocks.
    last: Option<(Op, Labels, FxHashMap<shale_ir::Block, usize>)>,
}

impl<'a> Describer<'a> {
    /// Gets ready for a verified `dxil.module`.
    pub fn new(ir: &'a Ir, module: Op) -> Self {
        Self {
            context: Context::new(ir, module),
            last: None,
        }
    }

    /// `at 'INSTRUCTION' in block 'LABEL' of function 'NAME'.`, for an op or a phi in a function.
    pub fn describe(&mut self, instruction: Holder) -> Option<String> {
        let ir = self.context.ir;
        let block = match instruction {
            Holder::Op(op) => ir
                .block_of(op)
                .filter(|_| shale_dxil::Instruction::is(ir, op))?,
            Holder::Argument(phi) => ir.defining_block(phi)?,
        };
        let function = ir.get::<Function>(ir.op_around(block)?)?;
        self.last.take_if(|last| last.0 != function.op);
        let places = || ir.blocks(function.body).zip(0..).collect();
        let (_, labels, places) = self
            .last
            .get_or_insert_with(|| (function.op, Labels::new(ir, &function), places()));
        let text = FunctionPrinter {
            context: &self.context,
            labels,
        }
        .instruction(instruction);
        let label = Some(labels.block(block)).filter(|label| !export::is_number(label));
        let label = label.map_or_else(|| format!("#{}", places[&block]), str::to_owned);
        Some(format!(
            "at '{text}' in block '{label}' of function '{}'.",
            shale_dxil::display_name(ir, function.sym_name)
        ))
    }
}
