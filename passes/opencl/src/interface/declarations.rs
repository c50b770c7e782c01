//! Adds symbols to the module: variables, specialization constants and `NonSemantic.ClspvReflection`.

use shale_ir::builtin::{StringAttr, SymbolRef};
use shale_ir::{Builder, InsertionPoint, Ir, Name, Op, SymbolTable, Type, Value};
use shale_opencl::{Global, Space};
use shale_spirv::grammar::{Decoration, StorageClass};
use shale_spirv::ops::{Declare, GlobalVariable, SpecConstant};
use shale_spirv::{Argument, Opcode, build, decorations, types};

use super::Slot;

/// A SPIR-V variable outside of functions.
#[derive(Clone, Copy)]
pub struct Variable {
    pub op: Op,
    symbol: Name,
    pointer: Type,
}

impl Variable {
    pub fn address(self, builder: &mut Builder) -> Value {
        build::address_of(builder, self.symbol, self.pointer)
    }

    pub fn load(self, builder: &mut Builder) -> Value {
        let address = self.address(builder);
        build::load(builder, address)
    }
}

/// An operand of a reflection instruction.
#[derive(Clone, Copy)]
pub enum Item {
    Number(u32),
    Text(Name),
    Symbol(Name),
}

pub struct Declarations {
    pub symbols: SymbolTable,
    /// Variables go before the functions, and reflection after them.
    front: InsertionPoint,
    pub back: InsertionPoint,
    count: u32,
}

impl Declarations {
    pub fn new(ir: &Ir, module: Op) -> Self {
        let back = ir
            .body(module)
            .map_or(InsertionPoint::Detached, InsertionPoint::End);
        let first = ir
            .children(module)
            .find(|&op| ir.has(op, shale_ir::Traits::FUNCTION));
        Self {
            symbols: SymbolTable::new(ir, module),
            front: first.map_or(back, InsertionPoint::Before),
            back,
            count: 0,
        }
    }

    /// Adds the op that `make` builds with a symbol like `wanted`.
    pub fn add(
        &mut self,
        builder: &mut Builder,
        wanted: &str,
        make: impl FnOnce(&mut Builder, Name) -> Op,
    ) -> (Op, Name) {
        let symbol = self.symbols.unused_name(
            builder,
            if wanted.is_empty() {
                "argument"
            } else {
                wanted
            },
        );
        let op = make(&mut builder.at(self.front), symbol);
        self.symbols.insert(symbol, op);
        (op, symbol)
    }

    pub fn variable(
        &mut self,
        builder: &mut Builder,
        name: &str,
        pointee: Type,
        class: StorageClass,
    ) -> Variable {
        let pointer = types::pointer(builder, pointee, class);
        let (op, symbol) = self.add(builder, name, |builder, symbol| {
            GlobalVariable::build(builder, symbol, pointer, None).op
        });
        Variable {
            op,
            symbol,
            pointer,
        }
    }

    /// A storage buffer of words, which the host fills.
    pub fn buffer(&mut self, builder: &mut Builder, name: &str, space: Space) -> (Op, Name) {
        self.add(builder, name, |builder, symbol| {
            Global::build(builder, symbol, space, Type::I32, None, None, false).op
        })
    }

    pub fn spec_constant(
        &mut self,
        builder: &mut Builder,
        name: &str,
        id: u32,
        default: u32,
    ) -> Name {
        let default = builder.integer(Type::I32, default.into());
        let (op, symbol) = self.add(builder, name, |builder, symbol| {
            SpecConstant::build(builder, symbol, default).op
        });
        decorations::decorate(builder, op, Decoration::SpecId, &[id]);
        symbol
    }

    /// Adds a reflection instruction, and returns it as an operand of others.
    pub fn reflect(
        &mut self,
        builder: &mut Builder,
        opcode: Opcode,
        items: impl IntoIterator<Item = Item>,
    ) -> Item {
        let attribute = |item| match item {
            Item::Number(number) => builder.integer(Type::I32, number.into()),
            Item::Text(text) => builder.intern(StringAttr(text)),
            Item::Symbol(symbol) => builder.intern(SymbolRef(symbol)),
        };
        let arguments = items.into_iter().map(attribute).map(Argument::Id).collect();
        self.count += 1;
        let symbol = self
            .symbols
            .unused_name(builder, &format!("spirv_id_{}", self.count));
        let op = Declare::build(
            &mut builder.at(self.back),
            symbol,
            opcode,
            arguments,
            Type::NONE,
        )
        .op;
        self.symbols.insert(symbol, op);
        Item::Symbol(symbol)
    }
}

pub fn bind(ir: &mut Ir, variable: Op, [set, binding]: Slot) {
    decorations::decorate(ir, variable, Decoration::DescriptorSet, &[set]);
    decorations::decorate(ir, variable, Decoration::Binding, &[binding]);
}
