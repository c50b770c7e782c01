//! A checked [`Program`] to IR: the module, and what it holds beside the bodies of functions.
//!
//! A function or a static variable gets a symbol when it is first used, and is built from a work
//! list, so only what an entry point reaches costs anything.

mod body;
mod calls;

use rustc_hash::FxHashMap;
use shale_flow as flow;
use shale_hlsl::{self as hlsl, Numbers, SourceText, Storage};
use shale_ir::builtin::{FunctionType, SymbolRef};
use shale_ir::{Block, Builder, InsertionPoint, Ir, Name, Op, Type};
use shale_translate_cfamily::preprocess::COMMAND_LINE;
use shale_translate_cfamily::{Point, Unit};

use crate::ir_types::IrTypes;
use crate::program::{FunctionId, Global, GlobalId, Program, Signature};
use crate::ty::Ty;
use crate::{Options, Version};
use body::Emitter;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Function(FunctionId),
    Global(GlobalId),
    /// The function that computes the first value of a static variable.
    Initializer(GlobalId),
    /// The static variable that stands in for a uniform which the shader writes to.
    Copy(GlobalId),
}

struct Importer<'m, 'a> {
    builder: Builder<'m>,
    unit: &'m mut Unit,
    types: &'m mut IrTypes<'a>,
    program: &'m Program<'a>,
    version: Version,
    block: Block,
    symbols: FxHashMap<Item, Name>,
    /// How many symbols have each name.
    name_counts: FxHashMap<Name, u32>,
    /// What has a symbol, in the order of first use.
    used: Vec<Item>,
    depth: usize,
}

/// Builds the `hlsl.module` of `program`.
pub fn import<'a>(
    unit: &mut Unit,
    ir: &mut Ir,
    types: &mut IrTypes<'a>,
    program: &Program<'a>,
    options: &Options,
) -> Op {
    let mut builder = Builder::new(ir);
    builder.location = unit.location(builder.ir, unit.sources.start_of_main_file());
    let mut vulkan = options.vulkan.clone();
    if options.embed_sources || options.embed_file_names {
        vulkan.sources = source_texts(unit, options.embed_sources);
    }
    let module = hlsl::Module::build(
        &mut builder,
        options.profile.model,
        options.row_major,
        vulkan,
    );
    let block = builder
        .first_block(module.body)
        .unwrap_or_else(|| builder.add_block(module.body));
    builder.go_to_end(block);
    let mut importer = Importer {
        builder,
        unit,
        types,
        program,
        version: options.version,
        block,
        symbols: FxHashMap::default(),
        name_counts: FxHashMap::default(),
        used: Vec::new(),
        depth: 0,
    };
    importer.roots();
    let mut next = 0;
    while let Some(&item) = importer.used.get(next) {
        next += 1;
        importer.define(item);
    }
    importer.globals();
    module.op
}

fn source_texts(unit: &Unit, with_text: bool) -> Vec<SourceText> {
    let mut texts: Vec<SourceText> = Vec::new();
    for (name, file) in unit.sources.files() {
        let name = &unit.symbols[name];
        if name != COMMAND_LINE && texts.iter().all(|known| known.file != name) {
            texts.push(SourceText {
                file: name.to_owned(),
                text: with_text.then(|| file.text().to_owned()),
            });
        }
    }
    texts
}

impl<'a> Importer<'_, 'a> {
    fn locate(&mut self, point: Point) {
        self.builder.location = self.unit.location(self.builder.ir, point);
    }

    fn ty(&mut self, ty: Ty<'a>) -> Type {
        let concrete = match ty {
            Ty::Numeric(numeric) => Ty::Numeric(numeric.with_scalar(numeric.scalar.concrete())),
            _ => ty,
        };
        self.types
            .get(self.builder.ir, self.unit, self.program, concrete)
    }

    fn place_type(&mut self, ty: Ty<'a>) -> Type {
        let pointee = self.ty(ty);
        self.types.place(self.builder.ir, pointee)
    }

    fn result_type(&mut self, ty: Ty<'a>) -> Option<Type> {
        (ty != Ty::Void).then(|| self.ty(ty))
    }

    /// The name of `item` in the source.
    fn name(&mut self, item: Item) -> Name {
        let symbols = &self.unit.symbols;
        match item {
            Item::Function(id) => match self.program[id].owner {
                Some(owner) => self.builder.name(
                    &[
                        &symbols[self.program[owner].name],
                        &symbols[self.program[id].name],
                    ]
                    .join("."),
                ),
                None => self.builder.name(&symbols[self.program[id].name]),
            },
            Item::Global(id) | Item::Copy(id) => self.builder.name(&symbols[self.program[id].name]),
            Item::Initializer(id) => self
                .builder
                .name(&["init.", &symbols[self.program[id].name]].concat()),
        }
    }

    /// The symbol of `item`, which is thereby used.
    fn symbol(&mut self, item: Item) -> Name {
        if let Some(&symbol) = self.symbols.get(&item) {
            return symbol;
        }
        let name = self.name(item);
        let count = self.name_counts.entry(name).or_default();
        *count += 1;
        // No name in the source has a dot before a digit.
        let symbol = if *count == 1 {
            name
        } else {
            self.builder
                .ir
                .name(&format!("{}.{count}", self.builder.text(name)))
        };
        self.symbols.insert(item, symbol);
        self.used.push(item);
        symbol
    }

    /// Declares the entry points and the exports, and uses what is kept whether or not they do.
    fn roots(&mut self) {
        let program = self.program;
        for (index, global) in program.globals.iter().enumerate() {
            if global.has_effects
                || !matches!(global.storage, Storage::Static | Storage::GroupShared)
            {
                self.symbol(Item::Global(GlobalId(index)));
            }
        }
        for entry in &program.entry_points {
            let function = entry.signature.function;
            let (name, signature) = (
                self.name(Item::Function(function)),
                self.signature(&entry.signature),
            );
            let patch_constants = entry
                .patch_constants
                .as_ref()
                .map(|signature| self.signature(signature));
            self.locate(program[function].syntax.head.point());
            hlsl::EntryPoint::build(
                &mut self.builder,
                name,
                entry.stage,
                entry.attributes.clone(),
                signature,
                patch_constants,
            );
        }
        for &function in &program.exports {
            let symbol = SymbolRef(self.symbol(Item::Function(function)));
            self.locate(program[function].syntax.head.point());
            hlsl::Export::build(&mut self.builder, symbol);
        }
    }

    fn signature(&mut self, signature: &Signature) -> hlsl::Signature {
        hlsl::Signature {
            function: self.symbol(Item::Function(signature.function)),
            parameters: signature.parameters.clone(),
            result: signature.result.clone(),
            builtin_location: signature.builtin_location,
        }
    }

    fn define(&mut self, item: Item) {
        match item {
            Item::Function(id) => self.function(id),
            Item::Initializer(id) => self.initializer(id),
            Item::Global(id)
                if let Global {
                    name,
                    point,
                    constant: true,
                    undefined_in: Some(_),
                    ..
                } = self.program[id] =>
            {
                let message = format!(
                    "'{}' is used, but never given a value",
                    &self.unit.symbols[name]
                );
                self.unit.error(point, message);
            }
            Item::Global(id)
                if self.program[id]
                    .initializer
                    .is_none_or(|value| value.value.is_some()) => {}
            Item::Global(id) | Item::Copy(id) => _ = self.symbol(Item::Initializer(id)),
        }
    }

    /// Adds a function to the module, and goes into its block.
    fn open_function(
        &mut self,
        item: Item,
        inputs: &[Type],
        result: Ty<'a>,
        inlining: Option<flow::Inlining>,
    ) -> Block {
        let ty = FunctionType {
            inputs: inputs.into(),
            results: self.result_type(result).into_iter().collect(),
        };
        let (symbol, name, ty) = (self.symbol(item), self.name(item), self.builder.intern(ty));
        self.builder.go_to_end(self.block);
        let function = flow::Func::build(&mut self.builder, symbol, name, ty, inlining);
        let block = self.builder.add_block(function.body);
        for &input in inputs {
            self.builder.add_argument(block, input);
        }
        self.builder.go_to_end(block);
        block
    }

    fn function(&mut self, id: FunctionId) {
        let function = &self.program[id];
        // A call of a function without a body has been reported.
        let Some(definition) = function.definition else {
            return;
        };
        let types =
            definition
                .parameters
                .iter()
                .enumerate()
                .map(|(position, local)| match function.is_place(position) {
                    true => self.place_type(local.ty),
                    false => self.ty(local.ty),
                });
        let inputs: shale_ir::SmallVec<[Type; 8]> = types.collect();
        self.locate(function.syntax.head.point());
        let block = self.open_function(
            Item::Function(id),
            &inputs,
            function.result,
            function.inlining,
        );
        Emitter::new(self, block).function_body(function, definition);
    }

    fn initializer(&mut self, id: GlobalId) {
        let global = &self.program[id];
        self.locate(global.point);
        let block = self.open_function(Item::Initializer(id), &[], global.ty, None);
        let value = match global.initializer {
            Some(initializer) => Emitter::new(self, block).value(initializer),
            None => {
                let (uniform, place) = (self.symbol(Item::Global(id)), self.place_type(global.ty));
                let place =
                    hlsl::AddressOf::build(&mut self.builder, SymbolRef(uniform), place).place;
                Emitter::new(self, block).load(place)
            }
        };
        flow::Return::build(&mut self.builder, Some(value));
    }

    /// Puts the variables that are used at the start of the module, in source order.
    fn globals(&mut self) {
        self.builder.point = InsertionPoint::start(self.builder.ir, self.block);
        for (index, global) in self.program.globals.iter().enumerate() {
            let id = GlobalId(index);
            if self.symbols.contains_key(&Item::Global(id)) {
                self.global(
                    Item::Global(id),
                    global,
                    self.symbols
                        .get(&Item::Initializer(id))
                        .copied()
                        .filter(|_| !global.copied),
                );
            }
            if self.symbols.contains_key(&Item::Copy(id)) {
                let copy = Global::new(global.name, global.point, global.ty, Storage::Static);
                self.global(
                    Item::Copy(id),
                    &copy,
                    self.symbols.get(&Item::Initializer(id)).copied(),
                );
            }
        }
    }

    fn global(&mut self, item: Item, global: &Global<'a>, initializer: Option<Name>) {
        let (symbol, name) = (self.symbol(item), self.name(item));
        self.locate(global.point);
        if global.ty == Ty::Void {
            hlsl::Buffer::build(
                &mut self.builder,
                symbol,
                name,
                global.storage,
                global.binding,
            );
            return;
        }
        let (ty, buffer) = (
            self.ty(global.ty),
            global
                .buffer
                .map(|buffer| SymbolRef(self.symbol(Item::Global(buffer)))),
        );
        let value = global
            .initializer
            .and_then(|initializer| initializer.value)
            .map(numbers);
        hlsl::Global::build(
            &mut self.builder,
            symbol,
            name,
            ty,
            global.storage,
            buffer,
            global.binding,
            global.annotations.clone(),
            value,
            initializer.map(SymbolRef),
        );
    }
}

fn numbers(components: &[hlsl::Number]) -> Numbers {
    Numbers {
        numbers: components.to_vec(),
    }
}
