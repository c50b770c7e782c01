//! Reading files, ops, blocks and regions.

use smallvec::SmallVec;

use super::{Mark, Parser};
use crate::builtin::{DenseArrayAttr, DictionaryAttr, Module, StringAttr, Unregistered};
use crate::{
    Arity, Attribute, Block, Builder, Groups, InsertionPoint, Ir, Name, Op, OpDefinition, OpInfo,
    Owner, Property, Region, Result, SEGMENT_SIZES, Syntax, Type, Value, Values, nesting,
};

/// The parts of an op that is being read.
pub struct OpState {
    /// Its kind.
    pub info: &'static OpInfo,
    /// Its operands.
    pub operands: Values,
    /// The types of its results.
    pub result_types: SmallVec<[Type; 4]>,
    /// One for each attribute of its schema.
    pub slots: SmallVec<[Option<Attribute>; 4]>,
    /// Its other attributes.
    pub dictionary: SmallVec<[(Name, Attribute); 2]>,
    /// Its regions.
    pub regions: SmallVec<[Region; 2]>,
    /// Its successors, each with its arguments.
    pub successors: SmallVec<[(Block, Values); 2]>,
}

impl OpState {
    fn new(info: &'static OpInfo) -> Self {
        Self {
            info,
            operands: SmallVec::new(),
            result_types: SmallVec::new(),
            slots: SmallVec::from_elem(None, info.schema.attributes.len()),
            dictionary: SmallVec::new(),
            regions: SmallVec::new(),
            successors: SmallVec::new(),
        }
    }

    /// Sets the attribute called `name`: in its slot if it has one, or else in the dictionary.
    pub fn set(&mut self, ir: &mut Ir, name: &str, content: impl Property) {
        let (attribute, name) = (content.to_slot(ir), ir.name(name));
        self.extend(ir, attribute.map(|attribute| (name, attribute)));
    }

    fn extend(&mut self, ir: &Ir, entries: impl IntoIterator<Item = (Name, Attribute)>) {
        for (name, attribute) in entries {
            match self
                .info
                .schema
                .slot(ir.text(name))
                .filter(|_| self.info != Unregistered::INFO)
            {
                Some(slot) => self.slots[slot] = Some(attribute),
                None => self.dictionary.push((name, attribute)),
            }
        }
    }

    fn create(&mut self, ir: &mut Ir, location: crate::Location) -> Op {
        let op = ir.create_op(
            self.info,
            location,
            &self.operands,
            &self.result_types,
            &self.slots,
        );
        if !self.dictionary.is_empty() {
            let dictionary = ir.intern(DictionaryAttr::new(ir, self.dictionary.drain(..)));
            ir.set_dictionary(op, Some(dictionary));
        }
        for &region in &self.regions {
            if self.info.schema.single_block && ir.first_block(region).is_none() {
                ir.add_block(region);
            }
            ir.attach_region(op, region);
        }
        for (target, arguments) in &self.successors {
            ir.add_edge(op, *target, arguments);
        }
        op
    }

    /// The generic form lists the arguments of edges among the operands. This moves them to their
    /// edges, as `operandSegmentSizes` says, or else all that are left over to the only edge.
    fn split_arguments(&mut self, ir: &mut Ir) -> Option<()> {
        let key = ir.name(SEGMENT_SIZES.name);
        let in_dictionary = self.dictionary.iter().position(|&(name, _)| name == key);
        let given = match in_dictionary {
            Some(position) => Some(self.dictionary.remove(position).1),
            None => self
                .slots
                .last()
                .copied()
                .flatten()
                .filter(|_| self.info.schema.is_segmented()),
        };
        let fixed = self
            .info
            .schema
            .operands
            .iter()
            .filter(|field| field.arity == Arity::One)
            .count();
        let mut sizes: Vec<usize> = match (given, self.successors.len()) {
            (Some(sizes), _) => sizes
                .get::<DenseArrayAttr>(ir)?
                .bits
                .iter()
                .map(|&size| size as usize)
                .collect(),
            (None, 1) => vec![self.operands.len().saturating_sub(fixed)],
            (None, _) => return Some(()),
        };
        for (_, arguments) in self.successors.iter_mut().rev() {
            let start = self.operands.len().checked_sub(sizes.pop()?)?;
            arguments.extend(self.operands.drain(start..));
        }
        if self.info.schema.is_segmented() {
            *self.slots.last_mut()? = Some(Groups::sizes(ir, &sizes));
        }
        Some(())
    }
}

/// A block argument that has been read but not yet defined, such as a function's parameter.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    name: &'a str,
    start: Mark,
    /// Its type.
    pub ty: Type,
    /// Its dictionary.
    pub dictionary: Option<Attribute>,
}

impl<'a> Parser<'a> {
    pub(super) fn file(mut self) -> Result<Op> {
        let location = self.location_of(self.mark());
        let (module, body) = Module::create(&mut Builder {
            location,
            ..Builder::new(self.ir)
        });
        self.scopes.open();
        while !self.at_end() {
            match self.byte() {
                b'!' | b'#' => self.alias_definition()?,
                b'{' if self.peek("{-#") => {
                    let section = self.balanced()?.to_owned();
                    self.ir.file_metadata.push(section);
                }
                _ => self.op(body)?,
            }
        }
        self.scopes.close(self.ir, &self.cursor)?;
        self.scopes.finish(&self.cursor)?;
        self.resolve_locations();
        match self.ir.first_op(body) {
            Some(only) if self.ir.next_op(only).is_none() && self.ir.is::<Module>(only) => {
                self.ir.move_op(only, InsertionPoint::Detached);
                Ok(only)
            }
            _ => Ok(module),
        }
    }

    fn op(&mut self, block: Block) -> Result<()> {
        let first = self.mark();
        let mut names = SmallVec::<[(&str, u32); 2]>::new();
        while self.byte() == b'%' {
            names.push((
                self.label(b'%', "a value")?,
                if self.eat(":") { self.integer()? } else { 1 },
            ));
            if !self.eat(",") {
                self.expect("=")?;
                break;
            }
        }
        let start = self.mark();
        let mut state = OpState::new(self.op_name()?);
        match state.info.schema.syntax {
            _ if self.cursor.since(start).starts_with('"') => self.generic(start, &mut state)?,
            Syntax::Format(directives) => self.format(directives, &mut state)?,
            Syntax::Custom { parse, .. } => parse(self, &mut state)?,
            Syntax::Generic => {
                return Err(self.error_at(start, "this op has only the generic form"));
            }
        }
        let location = self.location_of(start);
        let op = state.create(self.ir, location);
        self.ir.move_op(op, InsertionPoint::End(block));
        if self.peek("loc") {
            let location = self.location(Some(op))?;
            self.ir.set_location(op, location);
        }
        self.name_results(op, &names)
            .map_err(|message| self.error_at(first, message))
    }

    fn op_name(&mut self) -> Result<&'static OpInfo> {
        let (start, generic) = (self.mark(), self.byte() == b'"');
        let name = if generic {
            self.quoted()?
        } else {
            self.word().map_err(|_| self.expected("an op"))?
        };
        match self.op_kind(name) {
            Some(info) => Ok(info),
            None if name == "module" && !generic => Ok(Module::INFO),
            None if generic => self
                .check_unregistered(start, "op", name)
                .map(|()| Unregistered::INFO),
            None if self.dialect(name).is_some() => self
                .check_unregistered(start, "op", name)
                .map(|()| Unregistered::INFO),
            None => Err(self.error_at(
                start,
                format!(
                    "`{name}` is not a known op; those of other dialects need the generic form"
                ),
            )),
        }
    }

    fn name_results(&mut self, op: Op, names: &[(&'a str, u32)]) -> Result<(), String> {
        let (named, results) = (
            names
                .iter()
                .map(|&(_, count)| count as usize)
                .sum::<usize>(),
            self.ir.results(op).len(),
        );
        if named != results && !names.is_empty() {
            return Err(format!(
                "this names {named} results, but the op has {results}"
            ));
        }
        let mut position = 0;
        for &(name, count) in names {
            for number in 0..count {
                let result = self.ir.results(op)[position];
                self.scopes.define_value(self.ir, (name, number), result)?;
                position += 1;
            }
        }
        Ok(())
    }

    fn generic(&mut self, start: Mark, state: &mut OpState) -> Result<()> {
        let unregistered = state.info == Unregistered::INFO;
        if unregistered {
            self.reset(start);
            let name = self.string()?;
            state.slots[0] = Some(self.ir.intern(StringAttr(name)));
        }
        state.operands = self.list("(", ")", Self::operand)?;
        if self.peek("[") {
            state.successors =
                self.list("[", "]", |parser| Ok((parser.block()?, Values::new())))?;
        }
        if self.eat("<") {
            if unregistered {
                state.slots[1] = Some(self.attribute()?)
            } else {
                self.dictionary(state)?
            }
            self.expect(">")?;
        }
        if self.peek("(") {
            state.regions = self.list("(", ")", |parser| parser.region(&[]))?;
        }
        self.dictionary(state)?;
        self.expect(":")?;
        let (types, ty) = (self.mark(), self.function_type()?);
        self.check_types(types, &state.operands, &ty.inputs)?;
        state.result_types = ty.results;
        if !unregistered && !state.successors.is_empty() && state.split_arguments(self.ir).is_none()
        {
            return Err(self.error_at(
                start,
                "`operandSegmentSizes` does not fit the operands and successors",
            ));
        }
        Ok(())
    }

    /// Reads `{...}` into the slots and the dictionary of `state`, if it is next on this line.
    #[inline]
    pub fn dictionary(&mut self, state: &mut OpState) -> Result<()> {
        if self.byte() == b'{' {
            let entries = self.entries()?;
            state.extend(self.ir, entries);
        }
        Ok(())
    }

    /// Reads `attributes {...}` into `state`, if it is next.
    pub fn dictionary_with_keyword(&mut self, state: &mut OpState) -> Result<()> {
        if self.eat("attributes") {
            self.dictionary(state)
        } else {
            Ok(())
        }
    }

    /// Whether an operand is next on this line.
    #[inline]
    pub fn at_operand(&self) -> bool {
        self.byte() == b'%' && !self.at_line_end()
    }

    /// Reads `%name`. A value that is defined later has the type `none` until then.
    #[inline]
    pub fn operand(&mut self) -> Result<Value> {
        let start = self.mark();
        let name = self.label(b'%', "a value")?;
        let mut number = 0;
        if self.byte() == b'#' {
            number = self
                .label(b'#', "a result number")?
                .parse()
                .map_err(|_| self.error_at(start, "expected `%name#number`"))?;
        }
        Ok(self.scopes.use_value(self.ir, (name, number), start))
    }

    /// Reads any number of operands. A comma that no operand follows is left.
    pub fn operands(&mut self) -> Result<Values> {
        let mut operands = Values::new();
        while if operands.is_empty() {
            self.at_operand()
        } else {
            self.peek_all(&[",", "%"]) && self.eat(",")
        } {
            operands.push(self.operand()?);
        }
        Ok(operands)
    }

    /// Checks that `values` have the `types` that the text gave at `start`.
    pub fn check_types(&mut self, start: Mark, values: &[Value], types: &[Type]) -> Result<()> {
        if values.len() != types.len() {
            return Err(self.error_at(
                start,
                format!("expected {} types, found {}", values.len(), types.len()),
            ));
        }
        for (&value, &ty) in values.iter().zip(types) {
            match self.ir.type_of(value) {
                actual if actual == ty => {}
                Type::NONE if self.ir.owner(value) == Owner::Nothing => self.ir.set_type(value, ty),
                actual => {
                    let (actual, ty) = (actual.display(self.ir), ty.display(self.ir));
                    return Err(self.error_at(start, format!("the operand is {actual}, not {ty}")));
                }
            }
        }
        Ok(())
    }

    /// Reads `%a, %b : i32, f32`, or nothing.
    pub fn typed_operands(&mut self) -> Result<Values> {
        let operands = self.operands()?;
        if !operands.is_empty() {
            self.expect(":")?;
            let start = self.mark();
            let types: SmallVec<[Type; 4]> = self.separated(Self::ty)?;
            self.check_types(start, &operands, &types)?;
        }
        Ok(operands)
    }

    /// Reads `^name`.
    pub fn block(&mut self) -> Result<Block> {
        let start = self.mark();
        let name = self.label(b'^', "a block")?;
        Ok(self.scopes.use_block(self.ir, name, start))
    }

    /// Reads `^name` or `^name(%a : i32)`.
    pub fn successor(&mut self) -> Result<(Block, Values)> {
        let block = self.block()?;
        if !self.eat("(") {
            return Ok((block, Values::new()));
        }
        let arguments = self.typed_operands()?;
        self.expect(")").map(|()| (block, arguments))
    }

    /// Reads `%name: type`, and a dictionary if there is one.
    pub fn argument(&mut self) -> Result<Argument<'a>> {
        let start = self.mark();
        let name = self.label(b'%', "an argument")?;
        self.expect(":")?;
        let ty = self.ty()?;
        let dictionary = self.peek("{").then(|| self.attribute()).transpose()?;
        self.peek("loc").then(|| self.location(None)).transpose()?;
        let dictionary =
            dictionary.filter(|all| all.get(self.ir) != Some(&DictionaryAttr::default()));
        Ok(Argument {
            name,
            start,
            ty,
            dictionary,
        })
    }

    fn define_argument(&mut self, block: Block, argument: Argument<'a>) -> Result<()> {
        let value = self.ir.add_argument(block, argument.ty);
        if argument.dictionary.is_some() {
            self.ir.set_dictionary(value, argument.dictionary);
        }
        let defined = self.scopes.define_value(self.ir, (argument.name, 0), value);
        defined.map_err(|message| self.error_at(argument.start, message))
    }

    /// Reads `{ ... }`. Its entry block has `arguments`, if there are any, and then has no label.
    pub fn region(&mut self, arguments: &[Argument<'a>]) -> Result<Region> {
        if self.scopes.depth() > nesting::REGION_LIMIT {
            return Err(self.error(format!(
                "regions nest deeper than the limit of {}",
                nesting::REGION_LIMIT
            )));
        }
        self.expect("{")?;
        let region = self.ir.create_region();
        self.scopes.open();
        nesting::descend(self.scopes.depth(), || self.blocks(region, arguments))?;
        self.scopes.close(self.ir, &self.cursor).map(|()| region)
    }

    fn blocks(&mut self, region: Region, arguments: &[Argument<'a>]) -> Result<()> {
        let mut current = (!arguments.is_empty()).then(|| self.ir.add_block(region));
        for (&argument, entry) in arguments.iter().zip(current.iter().cycle()) {
            self.define_argument(*entry, argument)?;
        }
        while !self.eat("}") {
            if self.byte() == b'^' {
                current = Some(self.block_header(region)?);
            } else {
                let block = *current.get_or_insert_with(|| self.ir.add_block(region));
                self.op(block)?;
            }
        }
        Ok(())
    }

    fn block_header(&mut self, region: Region) -> Result<Block> {
        let start = self.mark();
        let name = self.label(b'^', "a block")?;
        let block = self.scopes.define_block(self.ir, name, start);
        let block =
            block.ok_or_else(|| self.error_at(start, format!("`^{name}` is already defined")))?;
        self.ir.move_block(block, region, None);
        if self.peek("(") {
            self.list::<_, ()>("(", ")", |parser| {
                let argument = parser.argument()?;
                parser.define_argument(block, argument)
            })?;
        }
        self.expect(":").map(|()| block)
    }
}
