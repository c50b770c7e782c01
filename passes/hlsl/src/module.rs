//! The SPIR-V module while it is being filled: its symbols, variables, built-ins and requirements.

use rustc_hash::FxHashMap;
use shale_hlsl::{Annotations, Requirements};
use shale_ir::builtin::SymbolRef;
use shale_ir::{Block, Builder, Diagnostic, InsertionPoint, Ir, Name, Op, Result, Type};
use shale_spirv::decorations::{self, Decorated};
use shale_spirv::grammar::{
    AddressingModel, BuiltIn, Capability, Decoration, Enumeration, ExecutionMode,
};
use shale_spirv::grammar::{MemoryModel, StorageClass, Version, Walker};
use shale_spirv::{Argument, Arguments, ops, types};

use crate::emitter::GlobalVariable;
use crate::target::Target;

/// The module that the lowering writes.
pub struct SpirvModule {
    pub op: Op,
    pub body: Block,
    /// The first function, before which the declarations go.
    first_function: Option<Op>,
    /// For each symbol, how many others have wanted its name.
    symbols: FxHashMap<Name, u32>,
    /// Every variable, in order.
    pub variables: Vec<GlobalVariable>,
    built_ins: FxHashMap<(BuiltIn, StorageClass, bool), GlobalVariable>,
    /// The built-ins that intrinsics use, which belong to no entry point in particular.
    pub shared_inputs: Vec<GlobalVariable>,
    /// The execution modes that code inside functions asks for, which every entry point gets.
    pub modes: Vec<(ExecutionMode, Arguments)>,
    /// Whether any function takes a derivative.
    pub uses_derivatives: bool,
    capabilities: Vec<Capability>,
    extensions: Vec<Name>,
}

impl SpirvModule {
    /// Makes an empty module where `builder` is.
    pub fn new(builder: &mut Builder) -> Self {
        let module = ops::Module::build(
            builder,
            AddressingModel::Logical,
            MemoryModel::GLSL450,
            None,
            None,
        );
        Self {
            op: module.op,
            body: builder.add_block(module.body),
            first_function: None,
            symbols: FxHashMap::default(),
            variables: Vec::new(),
            built_ins: FxHashMap::default(),
            shared_inputs: Vec::new(),
            modes: Vec::new(),
            capabilities: vec![Capability::Shader],
            extensions: Vec::new(),

            uses_derivatives: false,
        }
    }

    /// A symbol that nothing has yet: `name`, or else that with a number.
    pub fn symbol(&mut self, ir: &mut Ir, name: &str) -> Name {
        let wanted = ir.name(name);
        let mut symbol = wanted;
        while self.symbols.contains_key(&symbol) {
            let count = self.symbols.entry(wanted).or_default();
            *count += 1;
            symbol = ir.name(&format!("{name}_{count}"));
        }
        self.symbols.insert(symbol, 0);
        symbol
    }

    /// Makes a declaration called `name` with `build`, which gets its symbol.
    pub fn declare(
        &mut self,
        builder: &mut Builder,
        name: &str,
        build: impl FnOnce(&mut Builder, Name) -> Op,
    ) -> (Op, Name) {
        let symbol = self.symbol(builder, name);
        let op = build(&mut builder.at(self.before_functions()), symbol);
        if builder.text(symbol) != name {
            let name = builder.name(name);
            decorations::NAME.set(builder, op, name);
        }
        (op, symbol)
    }

    /// Where declarations go.
    pub fn before_functions(&self) -> InsertionPoint {
        self.first_function
            .map_or(InsertionPoint::End(self.body), InsertionPoint::Before)
    }

    /// Moves `function` to the end of the module.
    pub fn add_function(&mut self, ir: &mut Ir, function: Op) {
        ir.move_op(function, InsertionPoint::End(self.body));
        self.first_function.get_or_insert(function);
    }

    /// Declares a variable that holds the SPIR-V type `pointee`.
    pub fn variable(
        &mut self,
        builder: &mut Builder,
        name: &str,
        pointee: Type,
        storage: StorageClass,
    ) -> GlobalVariable {
        let pointer = types::pointer(builder, pointee, storage);
        let build = |builder: &mut Builder, symbol| {
            ops::GlobalVariable::build(builder, symbol, pointer, None).op
        };
        let (op, symbol) = self.declare(builder, name, build);
        let variable = GlobalVariable {
            op,
            symbol,
            pointer,
        };
        self.variables.push(variable);
        variable
    }

    /// The variable of a built-in that holds a `pointee`, which all entry points share. An input is
    /// declared once, as the first user has it; so an integer may have either sign.
    pub fn built_in(
        &mut self,
        builder: &mut Builder,
        built_in: BuiltIn,
        pointee: Type,
        storage: StorageClass,
    ) -> GlobalVariable {
        let key = (built_in, storage, pointee.is::<types::ArrayType>(builder));
        let fits = |known: &&GlobalVariable| {
            !key.2 || types::pointee(builder, known.pointer) == Some(pointee)
        };
        if let Some(&known) = self.built_ins.get(&key).filter(fits) {
            return known;
        }
        let variable = self.variable(
            builder,
            &crate::stage::built_in_name(built_in),
            pointee,
            storage,
        );
        decorations::decorate(
            builder,
            variable.op,
            Decoration::BuiltIn,
            &[built_in.word()],
        );
        self.built_ins.insert(key, variable);
        variable
    }

    /// Declares a capability that cannot be inferred from the instructions.
    pub fn require(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    /// Declares an extension that cannot be inferred from the instructions.
    pub fn require_extension(&mut self, ir: &mut Ir, extension: &str) {
        let extension = ir.name(extension);
        if !self.extensions.contains(&extension) {
            self.extensions.push(extension);
        }
    }

    /// Declares what `vk::ext_capability` and `vk::ext_extension` name.
    pub fn require_all(&mut self, ir: &mut Ir, requirements: &Requirements) -> Result<()> {
        for &word in &requirements.capabilities {
            self.require(enumerant(word, "capability")?);
        }
        for &extension in &requirements.extensions {
            let extension = ir.text(extension).to_owned();
            self.require_extension(ir, &extension);
        }
        Ok(())
    }

    /// Gives every entry point an execution mode.
    pub fn require_mode(&mut self, mode: ExecutionMode, arguments: Arguments) {
        if !self
            .modes
            .iter()
            .any(|known| known.0 == mode && known.1 == arguments)
        {
            self.modes.push((mode, arguments));
        }
    }

    /// Switches to the addressing model that has device addresses.
    pub fn require_addresses(&mut self) {
        self.require(Capability::PhysicalStorageBufferAddresses);
    }

    /// Gives `holder` the decorations of inline SPIR-V in `annotations`, and declares their needs.
    pub fn apply_inline(
        &mut self,
        ir: &mut Ir,
        holder: Op,
        annotations: &Annotations,
    ) -> Result<()> {
        for decorated in inline_decorations(ir, annotations)? {
            decorations::set(ir, holder, &decorated);
        }
        self.require_all(ir, &annotations.requirements)
    }

    /// Writes the module's header.
    pub fn finish(mut self, ir: &mut Ir, target: &Target) {
        if target.options.vulkan_memory_model {
            self.require(Capability::VulkanMemoryModel);
        }

        let version = Version::new(1, target.options.environment.spirv_minor());
        let uses_addresses = self
            .capabilities
            .contains(&Capability::PhysicalStorageBufferAddresses);
        let vce = ops::Vce {
            version,
            capabilities: self.capabilities,
            extensions: self.extensions,
        };
        ops::Module::set_vce_triple(ir, self.op, Some(vce));
        if uses_addresses {
            ops::Module::set_addressing_model(
                ir,
                self.op,
                AddressingModel::PhysicalStorageBuffer64,
            );
        }
    }
}

/// The enumerant that inline SPIR-V gives by its number. `what` names its kind in the error.
pub fn enumerant<T: Enumeration>(word: u32, what: &str) -> Result<T> {
    T::from_word(word).ok_or_else(|| Diagnostic::error(format!("SPIR-V has no {what} {word}")))
}

/// What `vk::ext_decorate` and its like ask for.
pub fn inline_decorations(ir: &mut Ir, annotations: &Annotations) -> Result<Vec<Decorated>> {
    let mut all = Vec::new();
    for inline in &annotations.decorations {
        let word = |&word: &u32| match inline.ids {
            true => Argument::Id(ir.integer(Type::I32, word.into())),
            false => Argument::Word(word),
        };
        let arguments = inline
            .words
            .iter()
            .map(word)
            .chain(inline.strings.iter().copied().map(Argument::Text));
        let decorated = Decorated {
            decoration: enumerant(inline.decoration, "decoration")?,
            arguments: arguments.collect(),
        };
        if !decorated.arguments.fit(decorated.walker()) {
            return Err(Diagnostic::error(format!(
                "the decoration {} does not take these arguments",
                decorated.decoration
            )));
        }
        all.push(decorated);
    }
    Ok(all)
}

/// Gives the entry point `function` an execution mode.
pub fn execution_mode(
    builder: &mut Builder,
    function: Name,
    mode: ExecutionMode,
    arguments: Arguments,
) -> Result<()> {
    if !arguments.fit(Walker::new(mode.info().parameters())) {
        return Err(Diagnostic::error(format!(
            "the execution mode {mode} does not take these arguments"
        )));
    }
    ops::ExecutionMode::build(builder, SymbolRef(function), mode, arguments);
    Ok(())
}
