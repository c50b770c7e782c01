//! Builds a `dxil.module` from LLVM's pieces. The readers of bitcode and of text only decode, and
//! leave to this module all that differs between LLVM and the dialect.
//!
//! Errors here have no place: each reader knows its own.

mod function;
mod metadata;

pub(crate) use function::{FunctionBuilder, Operand};
pub(crate) use metadata::{Graph, Item, Node};
pub(crate) use shale_dxil::limits::NESTING_LIMIT;
use shale_dxil::limits::{self, Sizes};
use shale_dxil::{AsMetadata, Module, NamedMetadata};
use shale_ir::builtin::Module as BuiltinModule;
use shale_ir::{
    Block, Builder, Definition, Diagnostic, Element, Holder, Ir, Location, Name, Op, Result,
};

/// An error about the input, for the reader to place.
#[cold]
pub(crate) fn invalid(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message)
}

pub(crate) fn too_deep() -> Diagnostic {
    invalid(limits::too_deep())
}

/// A module under construction.
pub(crate) struct ModuleBuilder<'a> {
    pub(crate) ir: &'a mut Ir,
    /// The `dxil.module`.
    pub(crate) module: Op,
    body: Block,
    /// Where the next op comes from.
    pub(crate) location: Location,
    pub(crate) graph: Graph,
    /// What refers to metadata, and so must wait until all of that has been read.
    named: Vec<(Name, Vec<Item>)>,
    attachments: Vec<(Holder, Name, Item)>,
    arguments: Vec<(Op, Item)>,
    sizes: Sizes,
}

impl<'a> ModuleBuilder<'a> {
    /// Starts a `dxil.module` in a `builtin.module`.
    pub(crate) fn new(ir: &'a mut Ir, location: Location) -> Self {
        let mut builder = Builder {
            location,
            ..Builder::new(ir)
        };
        let (_, outer) = BuiltinModule::create(&mut builder);
        builder.go_to_end(outer);
        let module = Module::build(&mut builder, None, None, false);
        Self {
            body: ir.add_block(module.body),
            ir,
            module: module.op,
            location,
            graph: Graph::default(),
            named: Vec::new(),
            attachments: Vec::new(),
            arguments: Vec::new(),
            sizes: Sizes::default(),
        }
    }

    /// A builder at the end of the module.
    pub(crate) fn builder(&mut self) -> Builder<'_> {
        Builder {
            location: self.location,
            ..Builder::at_end(self.ir, self.body)
        }
    }

    /// Interns a type or a constant that holds others.
    pub(crate) fn intern<T: Definition>(&mut self, content: T) -> Result<T::Handle> {
        let handle = self.ir.intern(content);
        self.admit(handle.into()).map(|()| handle)
    }

    /// Refuses a type or a constant that is past a limit.
    pub(crate) fn admit(&mut self, element: Element) -> Result<()> {
        if element.depth(self.ir) > NESTING_LIMIT {
            return Err(too_deep());
        }
        self.sizes.admit(self.ir, element).map_err(invalid)
    }

    /// Adds a named list of metadata.
    pub(crate) fn name_metadata(&mut self, name: Name, nodes: Vec<Item>) {
        nodes.iter().for_each(|&node| self.graph.count_use(node));
        self.named.push((name, nodes));
    }

    /// Attaches a node to an instruction, a phi or a function.
    pub(crate) fn attach(&mut self, holder: Holder, kind: Name, node: Item) {
        self.attachments.push((holder, kind, node));
    }

    /// Turns the metadata into attributes, and returns the `dxil.module`.
    pub(crate) fn finish(self) -> Result<Op> {
        let Self { ir, mut graph, .. } = self;
        let mut builder = Builder {
            location: self.location,
            ..Builder::at_end(ir, self.body)
        };
        for (name, nodes) in self.named {
            let nodes = nodes
                .into_iter()
                .map(|node| graph.resolve_node(builder.ir, node))
                .collect::<Result<_>>()?;
            NamedMetadata::build(&mut builder, name, nodes);
        }
        let mut kind_name = String::new();
        for (holder, kind, node) in self.attachments {
            let node = graph.resolve_node(builder.ir, node)?;
            builder.text(kind).clone_into(&mut kind_name);
            builder.set_attribute(holder, &kind_name, Some(node));
        }
        for (op, item) in self.arguments {
            let metadata = graph.resolve(builder.ir, item)?;
            AsMetadata::set_metadata(builder.ir, op, Some(metadata));
        }
        graph.define_numbered(&mut builder);
        Ok(self.module)
    }
}
