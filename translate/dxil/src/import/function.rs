//! Builds a function's body: constants become ops, phis become block arguments, and calls of
//! `dx.op.*` become operations.

use rustc_hash::FxHashMap;
use shale_dxil::{
    AsMetadata, CALL_OPTIONS, CallOptions, Constant, ConstantOp, Instruction, Opcode, SpecialType,
    constants,
};
use shale_ir::builtin::FunctionType;
use shale_ir::{
    Attribute, Block, Builder, InsertionPoint, Op, Region, Result, SmallVec, Traits, Type, Value,
    View,
};

use super::{Item, ModuleBuilder, invalid};

/// The operands of an instruction, with room for those of any operation.
type Values = SmallVec<[Value; 20]>;

/// What an instruction uses.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Operand {
    /// The parameter or the result that the reader gives this number, which may come later, and
    /// the type that it must have.
    Local(usize, Type),
    Constant(Attribute),
    /// What [`FunctionBuilder::metadata_argument`] made.
    Made(Value),
}

/// A function's body under construction.
pub(crate) struct FunctionBuilder {
    region: Region,
    entry: Block,
    /// The block that instructions go in, until it has its terminator.
    current: Option<Block>,
    locals: Vec<Option<Value>>,
    placeholders: FxHashMap<usize, Value>,
    constants: FxHashMap<Attribute, Value>,
    last_constant: Option<Op>,
    phis: Vec<(Block, Vec<(Operand, Block)>)>,
    name_buffer: String,
}

impl FunctionBuilder {
    /// Starts the body of `function`, in its entry block.
    pub(crate) fn new(module: &mut ModuleBuilder, function: Op, ty: Type) -> Self {
        let region = module.ir.regions(function)[0];
        let entry = module.ir.add_block(region);
        for input in ty
            .get::<FunctionType>(module.ir)
            .map(|ty| ty.inputs.clone())
            .unwrap_or_default()
        {
            module.ir.add_argument(entry, input);
        }
        Self {
            region,
            entry,
            current: Some(entry),
            locals: Vec::new(),
            placeholders: FxHashMap::default(),
            constants: FxHashMap::default(),
            last_constant: None,
            phis: Vec::new(),
            name_buffer: String::new(),
        }
    }

    pub(crate) fn entry(&self) -> Block {
        self.entry
    }

    /// Whether the last block has its terminator.
    pub(crate) fn is_between_blocks(&self) -> bool {
        self.current.is_none()
    }

    /// Puts `block` at the end of the function, and goes on in it.
    pub(crate) fn start_block(&mut self, module: &mut ModuleBuilder, block: Block) -> Result<()> {
        if module.ir.region_of(block).is_some() {
            return Err(invalid("a block is defined twice"));
        }
        module.ir.move_block(block, self.region, None);
        self.current = Some(block);
        Ok(())
    }

    fn block(&self) -> Result<Block> {
        self.current
            .ok_or_else(|| invalid("an instruction is in no block"))
    }

    fn builder<'b>(&self, module: &'b mut ModuleBuilder) -> Result<Builder<'b>> {
        Ok(Builder {
            location: module.location,
            ..Builder::at_end(module.ir, self.block()?)
        })
    }

    /// The local `number`, if it has been defined.
    pub(crate) fn local(&self, number: usize) -> Option<Value> {
        *self.locals.get(number)?
    }

    /// Says that the local `number`, which is no greater than the count of all mentioned, is `value`.
    pub(crate) fn define(
        &mut self,
        module: &mut ModuleBuilder,
        number: usize,
        value: Value,
    ) -> Result<()> {
        while self.locals.len() <= number {
            self.locals.push(None);
        }
        if self.locals[number].replace(value).is_some() {
            return Err(invalid("a value is defined twice"));
        }
        if !self.placeholders.is_empty()
            && let Some(placeholder) = self.placeholders.remove(&number)
        {
            require_type(module, value, module.ir.type_of(placeholder))?;
            module.ir.replace_all_uses(placeholder, value);
        }
        Ok(())
    }

    fn constant(&mut self, module: &mut ModuleBuilder, constant: Attribute) -> Result<Value> {
        if let Some(&value) = self.constants.get(&constant) {
            return Ok(value);
        }
        let (_, ty) =
            Constant::of(module.ir, constant).ok_or_else(|| invalid("expected a constant"))?;
        let point = match self.last_constant {
            Some(last) => InsertionPoint::after(module.ir, last),
            None => InsertionPoint::start(module.ir, self.entry),
        };
        let made = ConstantOp::build(
            &mut Builder {
                ir: module.ir,
                point,
                location: module.location,
            },
            constant,
            ty,
        );
        self.last_constant = Some(made.op);
        self.constants.insert(constant, made.result);
        Ok(made.result)
    }

    #[inline(always)]
    fn value(&mut self, module: &mut ModuleBuilder, operand: Operand) -> Result<Value> {
        match operand {
            Operand::Local(number, ty)
                if let Some(value) = self.local(number)
                    && module.ir.type_of(value) == ty =>
            {
                Ok(value)
            }
            _ => self.other_value(module, operand),
        }
    }

    /// As [`Self::value`], for all but a local that has been defined with the right type.
    fn other_value(&mut self, module: &mut ModuleBuilder, operand: Operand) -> Result<Value> {
        match operand {
            Operand::Made(value) => Ok(value),
            Operand::Constant(constant) => self.constant(module, constant),
            Operand::Local(number, ty) => {
                let value = match self.local(number) {
                    Some(value) => value,
                    None => *self
                        .placeholders
                        .entry(number)
                        .or_insert_with(|| module.ir.placeholder(ty)),
                };
                require_type(module, value, ty).map(|()| value)
            }
        }
    }

    #[inline(always)]
    fn values(&mut self, module: &mut ModuleBuilder, operands: &[Operand]) -> Result<Values> {
        let mut values = Values::new();
        for &operand in operands {
            values.push(self.value(module, operand)?);
        }
        Ok(values)
    }

    fn as_metadata(
        &self,
        module: &mut ModuleBuilder,
        value: Option<Value>,
    ) -> Result<View<AsMetadata>> {
        let ty = module.ir.intern(SpecialType::Metadata);
        Ok(AsMetadata::build(
            &mut self.builder(module)?,
            value,
            None,
            ty,
        ))
    }

    /// `item` as an argument of the type `metadata`.
    pub(crate) fn metadata_argument(
        &mut self,
        module: &mut ModuleBuilder,
        item: Item,
    ) -> Result<Operand> {
        let made = self.as_metadata(module, None)?;
        module.arguments.push((made.op, item));
        Ok(Operand::Made(made.result))
    }

    /// `operand` as an argument of the type `metadata`.
    pub(crate) fn value_as_metadata(
        &mut self,
        module: &mut ModuleBuilder,
        operand: Operand,
    ) -> Result<Operand> {
        if let Operand::Constant(constant) = operand {
            return self.metadata_argument(module, Item::Leaf(constant));
        }
        let value = self.value(module, operand)?;
        Ok(Operand::Made(self.as_metadata(module, Some(value))?.result))
    }

    /// Adds an instruction. `result` is needed only where it does not follow from the operands.
    pub(crate) fn instruction(
        &mut self,
        module: &mut ModuleBuilder,
        instruction: &Instruction,
        operands: &[Operand],
        result: Option<Type>,
        successors: &[Block],
    ) -> Result<Op> {
        let operands = self.values(module, operands)?;
        let result = result.or_else(|| instruction.result_type(module.ir, &operands));
        let result = result.ok_or_else(|| invalid("an instruction's operands do not suit it"))?;
        let op = instruction.build(&mut self.builder(module)?, &operands, result);
        for &successor in successors {
            module.ir.add_edge(op, successor, &[]);
        }
        if module.ir.has(op, Traits::TERMINATOR) {
            self.current = None;
        }
        Ok(op)
    }

    /// The operation that a call is, if its name and types are those that the operation's are.
    fn operation(
        &mut self,
        module: &mut ModuleBuilder,
        callee: shale_ir::Name,
        arguments: &[Operand],
        result: Type,
    ) -> Option<(Opcode, Values)> {
        let [Operand::Constant(first), rest @ ..] = arguments else {
            return None;
        };
        let opcode = Opcode::from_number(constants::integer(module.ir, *first)?)?;
        let operands = self
            .values(module, rest)
            .ok()
            .filter(|_| first.ty(module.ir) == Some(Type::I32))?;
        self.name_buffer.clear();
        opcode.write_function_name(
            module.ir,
            opcode.overload(module.ir, &operands, result)?,
            &mut self.name_buffer,
        );
        (module.ir.text(callee) == self.name_buffer).then_some((opcode, operands))
    }

    /// Adds a call.
    pub(crate) fn call(
        &mut self,
        module: &mut ModuleBuilder,
        callee: Operand,
        arguments: &[Operand],
        result: Type,
        options: CallOptions,
    ) -> Result<Op> {
        let constant = if let Operand::Constant(constant) = callee {
            Constant::of(module.ir, constant)
        } else {
            None
        };
        let op = match constant {
            Some((Constant::Address(name), _)) => {
                match self.operation(module, name, arguments, result) {
                    Some((opcode, operands)) => Instruction::Operation(opcode).build(
                        &mut self.builder(module)?,
                        &operands,
                        result,
                    ),
                    None => self.instruction(
                        module,
                        &Instruction::Call(name),
                        arguments,
                        Some(result),
                        &[],
                    )?,
                }
            }
            _ => self.instruction(
                module,
                &Instruction::IndirectCall,
                &[&[callee], arguments].concat(),
                Some(result),
                &[],
            )?,
        };
        if options != CallOptions::default() {
            CALL_OPTIONS.set(module.ir, op, options);
        }
        Ok(op)
    }

    /// Adds a phi, and returns the block argument that it becomes.
    pub(crate) fn phi(
        &mut self,
        module: &mut ModuleBuilder,
        ty: Type,
        incoming: Vec<(Operand, Block)>,
    ) -> Result<Value> {
        let block = self.block()?;
        if block == self.entry || module.ir.first_op(block).is_some() {
            return Err(invalid(
                "a phi must be at the start of a block other than the entry",
            ));
        }
        self.phis.push((block, incoming));
        Ok(module.ir.add_argument(block, ty))
    }

    /// Puts the values of the phis on the edges, and checks that nothing is left undefined.
    pub(crate) fn finish(mut self, module: &mut ModuleBuilder) -> Result<()> {
        let mut by_block = FxHashMap::default();
        for (block, incoming) in std::mem::take(&mut self.phis) {
            let edges: Vec<_> = module.ir.incoming(block).collect();
            let mismatch = || invalid("a phi must have one value for each block that leads to it");
            by_block.clear();
            for &(operand, from) in &incoming {
                let value = self.value(module, operand)?;
                if by_block
                    .insert(from, value)
                    .is_some_and(|other| other != value)
                    || incoming.len() != edges.len()
                {
                    return Err(mismatch());
                }
            }
            for edge in edges {
                let from = module.ir.block_of(module.ir.source(edge));
                let value = from
                    .and_then(|from| by_block.get(&from))
                    .ok_or_else(mismatch)?;
                module.ir.add_edge_argument(edge, *value);
            }
        }
        if self.current.is_some() {
            return Err(invalid("a function's last block has no terminator"));
        }
        if !self.placeholders.is_empty() {
            return Err(invalid("a function uses a value that it does not define"));
        }
        Ok(())
    }
}

#[inline]
fn require_type(module: &ModuleBuilder, value: Value, ty: Type) -> Result<()> {
    match module.ir.type_of(value) {
        own if own == ty => Ok(()),
        own => Err(invalid(format!(
            "a value of the type {} is used as {}",
            own.display(module.ir),
            ty.display(module.ir)
        ))),
    }
}
