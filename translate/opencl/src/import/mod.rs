//! A checked program to IR: the kernels, and the functions and variables that they reach.

mod body;

use rustc_hash::FxHashSet;
use shale_flow as flow;
use shale_ir::builtin::{FunctionType, SymbolRef};
use shale_ir::{Block, Builder, InsertionPoint, Ir, Name, Op};
use shale_opencl::{self as opencl, Argument, Space, Target};
use shale_translate_cfamily::{Point, Symbol, Unit};

use crate::program::{Function, Kernel, Program};

struct Importer<'a, 'p, 'ir> {
    unit: &'p mut Unit,
    builder: Builder<'ir>,
    program: &'p Program<'a>,
    module: Block,
    /// The symbol of each function and each global that has been reached.
    functions: Vec<Option<Name>>,
    globals: Vec<Option<Name>>,
    symbols: FxHashSet<Name>,
    /// The functions that have been reached and not yet built.
    pending: Vec<usize>,
}

/// Builds an `opencl.module`, which is in no block.
pub fn import(unit: &mut Unit, ir: &mut Ir, program: &Program<'_>, target: Target) -> Op {
    let mut builder = Builder::new(ir);
    builder.location = unit.location(&mut builder, unit.sources.start_of_main_file());
    let module = opencl::Module::build(&mut builder, target);
    let mut importer = Importer {
        unit,
        module: builder.add_block(module.body),
        builder,
        program,
        functions: vec![None; program.functions.len()],
        globals: vec![None; program.globals.len()],
        symbols: FxHashSet::default(),
        pending: Vec::new(),
    };
    for (index, function) in program
        .functions
        .iter()
        .enumerate()
        .filter(|(_, function)| function.definition.is_some())
    {
        if let Some(kernel) = &function.kernel {
            let symbol = importer.function(index, function.point);
            importer.kernel(symbol, function, kernel);
        }
    }
    for next in 0.. {
        let Some(&index) = importer.pending.get(next) else {
            break;
        };
        importer.define(index);
    }
    module.op
}

impl<'a> Importer<'a, '_, '_> {
    fn locate(&mut self, point: Point) {
        self.builder.location = self.unit.location(&mut self.builder, point);
    }

    fn name(&mut self, symbol: Symbol) -> Name {
        self.builder.name(&self.unit.symbols[symbol])
    }

    /// A new symbol that is `wanted`, or else starts so.
    fn symbol(&mut self, wanted: Option<Symbol>) -> Name {
        let stem = wanted.map_or("string", |wanted| &self.unit.symbols[wanted]);
        let mut symbol = self.builder.name(stem);
        if !self.symbols.insert(symbol) {
            symbol = self.builder.name(&format!("{stem}.{}", self.symbols.len()));
            self.symbols.insert(symbol);
        }
        symbol
    }

    /// The symbol of a function that is called at `point`.
    fn function(&mut self, index: usize, point: Point) -> SymbolRef {
        let function = &self.program.functions[index];
        let symbol = self.functions[index].unwrap_or_else(|| {
            if function.definition.is_none() {
                self.unit.error(
                    point,
                    format!(
                        "'{}' is called but never defined",
                        &self.unit.symbols[function.name]
                    ),
                );
            }
            self.pending.push(index);
            self.symbol(Some(function.name))
        });
        SymbolRef(*self.functions[index].insert(symbol))
    }

    fn global(&mut self, index: usize) -> SymbolRef {
        let global = &self.program.globals[index];
        let symbol = self.globals[index].unwrap_or_else(|| {
            let symbol = self.symbol(global.variable.name);
            let builder = &mut self.builder.at(InsertionPoint::End(self.module));
            builder.location = self.unit.location(builder, global.variable.point);
            let ty = global.variable.ty.import(builder);
            let content = global
                .content
                .as_ref()
                .map(|bytes| opencl::Global::encode(builder, bytes));
            opencl::Global::build(builder, symbol, global.space, ty, content, None, false);
            symbol
        });
        SymbolRef(*self.globals[index].insert(symbol))
    }

    fn kernel(&mut self, symbol: SymbolRef, function: &Function<'a>, kernel: &Kernel) {
        let arguments =
            function
                .parameters
                .iter()
                .zip(&kernel.type_names)
                .map(|(parameter, type_name)| {
                    let pointee = parameter.ty.pointee();
                    let qualifiers = pointee
                        .map(|pointee| pointee.qualifiers)
                        .unwrap_or_default();
                    Argument {
                        name: self.name(parameter.name.unwrap_or_default()),
                        ty: pointee.unwrap_or(parameter.ty).import(&mut self.builder),
                        space: qualifiers.space,
                        type_name: self.builder.name(type_name),
                        is_const: qualifiers.is_const || qualifiers.space == Some(Space::Constant),
                        is_restrict: parameter.ty.qualifiers.is_restrict,
                        is_volatile: qualifiers.is_volatile,
                        location: self.unit.location(&mut self.builder, parameter.point),
                    }
                });
        let arguments = arguments.collect();
        let (name, attributes) = (
            self.name(function.name),
            self.builder.name(&kernel.attributes.join(" ")),
        );
        self.locate(function.point);
        self.builder.go_to_end(self.module);
        opencl::Kernel::build(
            &mut self.builder,
            symbol,
            name,
            arguments,
            kernel.required_size.clone(),
            attributes,
        );
    }

    /// A struct is passed as a pointer to a copy, and returned through a last such parameter.
    fn define(&mut self, index: usize) {
        let function = &self.program.functions[index];
        let (Some(definition), Some(symbol)) = (&function.definition, self.functions[index]) else {
            return;
        };
        let (name, result) = (self.name(function.name), function.result);
        self.locate(function.point);
        let builder = &mut self.builder;
        let types = function
            .parameters
            .iter()
            .map(|parameter| parameter.ty)
            .chain(result.is_aggregate().then_some(result));
        let inputs: shale_ir::SmallVec<_> = types
            .filter_map(|ty| body::value_type(builder, ty))
            .collect();
        let results = body::value_type(builder, result)
            .filter(|_| !result.is_aggregate())
            .into_iter()
            .collect();
        let ty = builder.intern(FunctionType {
            inputs: inputs.clone(),
            results,
        });
        builder.go_to_end(self.module);
        let op = flow::Func::build(builder, symbol, name, ty, None);
        let entry = builder.add_block(op.body);
        inputs
            .into_iter()
            .for_each(|ty| _ = builder.add_argument(entry, ty));
        body::emit(self, entry, function.parameters.len(), definition);
    }
}
