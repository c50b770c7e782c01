//! Gives a number to everything that records refer to, before any is written.

use rustc_hash::FxHashMap;
use shale_dxil::metadata::attachments;
use shale_dxil::{Alloca, CALL_OPTIONS, Constant, Modifiers, Opcode, Shape, Switch};
use shale_ir::{Attribute, Element, Holder, Ir, Name, Op, Type};

use crate::export::{self, MetadataOrder, Numbering, Source};
use crate::llvm::{FIXED_KINDS, kind_order};

/// What the module's own ops do not hold, and so must be interned before the IR is borrowed.
pub(super) struct Implied {
    /// The count of an `alloca` that has none.
    pub(super) one: Attribute,
    pub(super) opcodes: FxHashMap<Opcode, Attribute>,
}

impl Implied {
    pub(super) fn new(ir: &mut Ir, module: Op) -> Self {
        let used: rustc_hash::FxHashSet<_> = ir
            .walk(module)
            .filter_map(|op| Opcode::of(ir, op))
            .collect();
        let opcodes = used.into_iter().map(|opcode| {
            (
                opcode,
                ir.integer(Type::I32, opcode.operation().number.into()),
            )
        });
        Self {
            opcodes: opcodes.collect(),
            one: ir.integer(Type::I32, 1),
        }
    }
}

pub(super) struct Tables<'a> {
    pub(super) ir: &'a Ir,
    pub(super) implied: Implied,
    pub(super) types: Numbering<Type>,
    pub(super) modifiers: Numbering<Modifiers>,
    pub(super) sections: Numbering<Name>,
    /// The variables, then the functions.
    pub(super) symbols: Numbering<Name>,
    pub(super) symbol_types: Vec<Type>,
    /// All constants but addresses, numbered after the symbols. Functions have none of their own.
    pub(super) constants: Numbering<Attribute>,
    pub(super) order: MetadataOrder<'a>,
    pub(super) metadata: Numbering<Attribute>,
    /// The kinds of attachments, beside those that LLVM fixes.
    pub(super) kinds: Numbering<Name>,
}

impl<'a> Tables<'a> {
    pub(super) fn new(ir: &'a Ir, module: Op, implied: Implied) -> Self {
        let mut tables = Self {
            ir,
            implied,
            types: Numbering::default(),
            modifiers: Numbering::default(),
            sections: Numbering::default(),
            symbols: Numbering::default(),
            symbol_types: Vec::new(),
            constants: Numbering::default(),
            order: MetadataOrder::new(ir, module, false),
            metadata: Numbering::default(),
            kinds: Numbering::default(),
        };
        for global in export::globals(ir, module) {
            tables.add_symbol(global.sym_name, global.ty, global.section);
            global
                .initializer
                .into_iter()
                .for_each(|initializer| tables.add_constant(initializer));
        }
        for function in export::functions(ir, module) {
            tables.add_symbol(function.sym_name, function.function_type, function.section);
            function
                .modifiers
                .clone()
                .map(|modifiers| tables.modifiers.add(modifiers));
            tables.add_kinds(function.op.into());
        }
        for item in [&tables.order.leaves.items[..], &tables.order.postorder].concat() {
            tables.metadata.add(item);
            tables.add_constant(item);
        }
        for function in export::functions(ir, module) {
            export::all_instructions(ir, &function)
                .for_each(|instruction| tables.add_instruction(instruction));
        }
        tables
    }

    fn add_symbol(&mut self, name: Name, ty: Type, section: Option<Name>) {
        self.symbols.add(name);
        self.symbol_types.push(ty);
        self.add_type(ty);
        section.map(|section| self.sections.add(section));
    }

    fn add_type(&mut self, ty: Type) {
        if self.types.get(&ty).is_none() {
            let ir = self.ir;
            if matches!(Shape::of(ir, ty), Shape::Function(function) if function.results.is_empty())
            {
                self.types.add(Type::NONE);
            }
            Element::from(ty).visit(ir, &mut |inner| {
                inner
                    .handle(ir)
                    .into_iter()
                    .for_each(|inner| self.add_type(inner))
            });
            self.types.add(ty);
        }
    }

    fn add_constant(&mut self, attribute: Attribute) {
        let Some((constant, ty)) =
            Constant::of(self.ir, attribute).filter(|_| self.constants.get(&attribute).is_none())
        else {
            return;
        };
        self.add_type(ty);
        if self.data(attribute).is_none() {
            constant
                .operands()
                .iter()
                .for_each(|&operand| self.add_constant(operand));
        }
        if !matches!(constant, Constant::Address(_)) {
            self.constants.add(attribute);
        }
    }

    /// The bits of each member of an array or a vector, if one record can hold them.
    pub(super) fn data(&self, attribute: Attribute) -> Option<Vec<u64>> {
        let ir = self.ir;
        let (Constant::Aggregate(members), ty) = Constant::of(ir, attribute)? else {
            return None;
        };
        let element = Shape::of(ir, Shape::of(ir, ty).member(None)?);
        let is_plain = matches!(
            element,
            Shape::Integer(8 | 16 | 32 | 64) | Shape::Float(32 | 64)
        );
        members
            .iter()
            .map(|member| member.bits(ir)?.first().copied().filter(|_| is_plain))
            .collect()
    }

    fn add_kinds(&mut self, holder: Holder) {
        for (kind, _) in attachments(self.ir, holder) {
            if !FIXED_KINDS.contains(&self.ir.text(kind)) {
                self.kinds.add(kind);
            }
        }
    }

    fn add_instruction(&mut self, instruction: Holder) {
        let ir = self.ir;
        self.add_kinds(instruction);
        export::result_of(ir, instruction)
            .into_iter()
            .for_each(|result| self.add_type(ir.type_of(result)));
        for input in export::inputs_of(ir, instruction) {
            if let Source::Constant(constant) = Source::of(ir, input) {
                self.add_constant(constant);
            }
        }
        let Holder::Op(op) = instruction else { return };
        if let Some(opcode) = Opcode::of(ir, op) {
            self.add_constant(self.implied.opcodes[&opcode]);
        } else if ir.is::<Alloca>(op) {
            self.add_constant(self.implied.one);
        } else if let Some(switch) = ir.get::<Switch>(op) {
            switch
                .values
                .iter()
                .for_each(|&value| self.add_constant(value));
        }
        CALL_OPTIONS
            .get(ir, op)
            .and_then(|options| options.modifiers)
            .map(|modifiers| self.modifiers.add(modifiers));
    }

    pub(super) fn ty(&self, ty: Type) -> u64 {
        self.types
            .get(&ty)
            .expect("every type that is written was numbered")
    }

    pub(super) fn type_of(&self, constant: Attribute) -> u64 {
        Constant::of(self.ir, constant).map_or(0, |(_, ty)| self.ty(ty))
    }

    /// How many values the module has.
    pub(super) fn value_count(&self) -> u64 {
        (self.symbols.items.len() + self.constants.items.len()) as u64
    }

    pub(super) fn symbol(&self, name: Name) -> u64 {
        self.symbols
            .get(&name)
            .expect("the verifier has found every symbol")
    }

    pub(super) fn constant(&self, constant: Attribute) -> u64 {
        match (
            self.constants.get(&constant),
            Constant::of(self.ir, constant),
        ) {
            (None, Some((Constant::Address(name), _))) => self.symbol(name),
            (number, _) => {
                self.symbols.items.len() as u64
                    + number.expect("every constant that is written was numbered")
            }
        }
    }

    /// One more than the number of `item`, or zero for null.
    pub(super) fn optional_metadata(&self, item: Attribute) -> u64 {
        self.metadata.get(&item).map_or(0, |number| number + 1)
    }

    pub(super) fn optional_modifiers(&self, modifiers: Option<&Modifiers>) -> u64 {
        modifiers
            .and_then(|modifiers| self.modifiers.get(modifiers))
            .map_or(0, |number| number + 1)
    }

    pub(super) fn kind(&self, kind: Name) -> u64 {
        kind_order(self.ir.text(kind)) as u64 + self.kinds.get(&kind).unwrap_or(0)
    }
}
