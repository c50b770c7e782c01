//! What the ids outside of functions stand for: types, constants and symbols.
//!
//! Each is worked out when it is first used, so forward references need no special case and unused
//! types and constants cost nothing.

use rustc_hash::{FxHashMap, FxHashSet};
use shale_ir::builtin::{StringAttr, SymbolRef, TypeAttr};
use shale_ir::nesting::{TYPE_LIMIT, descend};
use shale_ir::{Attribute, Element, Holder, Ir, Name, Result, SmallVec, Type};
use shale_spirv::constants::{self, CompositeAttr, ImportAttr, NullAttr, UndefAttr};
use shale_spirv::decorations::{Decorated, Decorations, UNNAMED_PREFIXES, is_unnamed};
use shale_spirv::grammar::{Category, Class, Kind, Set, Walker};
use shale_spirv::{Argument, Arguments, Opcode, types};

use super::Audience;
use super::index::{Annotation, Index, is_for_member};
use super::types::Structs;
use crate::binary::{Binary, Instruction};

/// What an id stands for.
#[derive(Clone, Copy)]
pub enum Meaning {
    Type(Type),
    /// A constant or a string.
    Constant(Attribute),
    /// An extended instruction set, which the grammar may not have.
    Import(Name, Option<Set>),
    /// A variable, a function, or another declaration, with the type of a reference to it.
    Symbol(Name, Type),
}

/// The name and the decorations of an id or a member.
#[derive(Default)]
pub struct Annotations {
    pub name: Option<Name>,
    pub decorations: Decorations,
}

pub struct Globals<'a> {
    pub binary: &'a Binary<'a>,
    pub index: &'a Index,
    pub audience: Audience,
    pub meanings: FxHashMap<u32, Meaning>,
    pub structs: Structs,
    /// The names of types and constants that have no field for one.
    pub other_names: Vec<(Attribute, Name)>,
    /// The name of the first entry point of each function.
    pub entry_names: FxHashMap<u32, Name>,
    symbols: FxHashSet<Name>,
    depth: usize,
}

impl<'a> Globals<'a> {
    pub fn new(binary: &'a Binary, index: &'a Index, audience: Audience) -> Self {
        let (meanings, structs, other_names, entry_names, symbols) = Default::default();
        Self {
            binary,
            index,
            audience,
            meanings,
            structs,
            other_names,
            entry_names,
            symbols,
            depth: 0,
        }
    }

    /// The instruction that defines `id`, which `user` refers to.
    pub fn definition(&self, user: &Instruction, id: u32) -> Result<Instruction<'a>> {
        match self.index.definitions.get(id as usize) {
            None | Some(0) => Err(user.error(format!("uses %{id}, which is not defined"))),
            Some(&offset) => self.binary.instruction(offset as usize),
        }
    }

    /// What `id`, which `user` refers to, stands for.
    #[inline]
    pub fn meaning(&mut self, ir: &mut Ir, user: &Instruction, id: u32) -> Result<Meaning> {
        match self.meanings.get(&id) {
            Some(&meaning) => Ok(meaning),
            None => self.work_out(ir, user, id),
        }
    }

    fn work_out(&mut self, ir: &mut Ir, user: &Instruction, id: u32) -> Result<Meaning> {
        let definition = self.definition(user, id)?;
        if self
            .index
            .globals
            .binary_search(&(definition.offset as u32))
            .is_err()
        {
            return Err(user.error(format!("uses %{id}, which is not visible from here")));
        }
        let too_deep = || {
            definition.error(format!(
                "contains itself, or nests deeper than the limit of {TYPE_LIMIT}"
            ))
        };
        if self.depth > TYPE_LIMIT {
            return Err(too_deep());
        }
        self.depth += 1;
        let meaning = descend(self.depth, || self.interpret(ir, definition))?;
        self.depth -= 1;
        let element = match meaning {
            Meaning::Type(ty) | Meaning::Symbol(_, ty) => Element::from(ty),
            Meaning::Constant(constant) => constant.into(),
            Meaning::Import(..) => Type::NONE.into(),
        };
        if element.depth(ir) >= TYPE_LIMIT {
            return Err(too_deep());
        }
        let is_new = self.meanings.insert(id, meaning).is_none();
        let has_own_name =
            matches!(meaning, Meaning::Symbol(..)) || definition.opcode == Opcode::TypeStruct;
        if let Some(name) = self.name(ir, id)?.filter(|_| is_new && !has_own_name) {
            self.other_names.push((meaning.attribute(ir), name));
        }
        Ok(meaning)
    }

    fn interpret(&mut self, ir: &mut Ir, mut definition: Instruction) -> Result<Meaning> {
        Ok(match definition.opcode {
            opcode if opcode.info().class == Class::TypeDeclaration => {
                Meaning::Type(super::types::read(self, ir, definition)?)
            }
            Opcode::String => {
                let text = definition.string(ir)?;
                Meaning::Constant(ir.intern(StringAttr(text)))
            }
            Opcode::ExtInstImport => {
                let name = definition.string(ir)?;
                Meaning::Import(name, Set::imported_as(ir.text(name)))
            }
            _ if self.is_plain_constant(&definition) => {
                Meaning::Constant(self.constant(ir, definition)?)
            }
            opcode => {
                let is_typed = opcode.info().has_type && opcode != Opcode::Function;
                let ty = if is_typed {
                    self.ty(ir, &definition, definition.ty)?
                } else {
                    Type::NONE
                };
                Meaning::Symbol(self.new_symbol(ir, &definition)?, ty)
            }
        })
    }

    /// Whether `definition` is a constant that an attribute can stand for. A decorated one is a symbol.
    pub fn is_plain_constant(&self, definition: &Instruction) -> bool {
        use Opcode::*;
        let is_name = |each: &Annotation| {
            self.binary.words[each.offset as usize] as u16 == Name.info().number
        };
        matches!(
            definition.opcode,
            ConstantTrue
                | ConstantFalse
                | Constant
                | ConstantComposite
                | ConstantCompositeReplicateEXT
                | ConstantNull
                | Undef
        ) && (self.audience == Audience::Upstream
            || self
                .index
                .annotations(definition.result)
                .iter()
                .all(is_name))
    }

    /// The value of a constant, or the default of a scalar specialization constant.
    pub fn constant(&mut self, ir: &mut Ir, mut definition: Instruction) -> Result<Attribute> {
        let ty = self.ty(ir, &definition, definition.ty)?;
        let constant = match (definition.opcode, ty.bit_width(ir)) {
            (Opcode::ConstantTrue | Opcode::SpecConstantTrue, Some(1)) => Attribute::TRUE,
            (Opcode::ConstantFalse | Opcode::SpecConstantFalse, Some(1)) => Attribute::FALSE,
            (Opcode::Constant | Opcode::SpecConstant, Some(width @ 2..)) => {
                ir.number(ty, definition.number(width)?)
            }
            (Opcode::ConstantNull, _) => ir.intern(NullAttr(ty)),
            (Opcode::Undef, _) => ir.intern(UndefAttr(ty)),
            (Opcode::ConstantComposite, None) => {
                let parts = self.attributes(ir, &mut definition)?;
                let fits = |(&part, index)| {
                    constants::type_of(ir, part)
                        .is_none_or(|own| types::part(ir, ty, index) == Some(own))
                };
                let count = types::part_count(ir, ty);
                if count.is_some_and(|count| count as usize != parts.len())
                    || !parts.iter().zip(0..).all(fits)
                {
                    return Err(
                        definition.error(format!("does not have the parts of {}", ty.display(ir)))
                    );
                }
                constants::composite(ir, ty, &parts)
            }
            (Opcode::ConstantCompositeReplicateEXT, None) => {
                let parts = self.attributes(ir, &mut definition)?;
                ir.intern(CompositeAttr {
                    ty,
                    parts,
                    is_replicated: true,
                })
            }
            _ => return Err(definition.error(format!("cannot have the type {}", ty.display(ir)))),
        };
        definition.finish().map(|()| constant)
    }

    fn new_symbol(&mut self, ir: &mut Ir, definition: &Instruction) -> Result<Name> {
        let id = definition.result;
        let (own, entry) = (self.name(ir, id)?, self.entry_names.get(&id).copied());
        // Upstream names an entry point by its function.
        let wanted = if self.audience == Audience::Upstream {
            entry.or(own)
        } else {
            own.or(entry)
        };
        let Some(wanted) =
            wanted.filter(|&name| !ir.text(name).is_empty() && !is_unnamed(ir.text(name)))
        else {
            let [variable, function, constant, other] = UNNAMED_PREFIXES;
            let prefix = match definition.opcode {
                Opcode::Variable => variable,
                Opcode::Function => function,
                opcode if opcode.info().class == Class::ConstantCreation => constant,
                _ => other,
            };
            return Ok(ir.name(&format!("{prefix}{id}")));
        };
        let mut symbol = wanted;
        while !self.symbols.insert(symbol) {
            symbol = ir.name(&format!("{}_{id}", ir.text(symbol)));
        }
        Ok(symbol)
    }

    /// The type `id`.
    #[inline]
    pub fn ty(&mut self, ir: &mut Ir, user: &Instruction, id: u32) -> Result<Type> {
        match self.meaning(ir, user, id)? {
            Meaning::Type(ty) => Ok(ty),
            _ => Err(user.error(format!("uses %{id} as a type, which it is not"))),
        }
    }

    /// Takes the id of a type.
    pub fn take_type(&mut self, ir: &mut Ir, user: &mut Instruction) -> Result<Type> {
        let id = user.word()?;
        self.ty(ir, user, id)
    }

    /// The symbol `id`.
    pub fn symbol(&mut self, ir: &mut Ir, user: &Instruction, id: u32) -> Result<Name> {
        match self.meaning(ir, user, id)? {
            Meaning::Symbol(name, _) => Ok(name),
            _ => Err(user.error(format!(
                "uses %{id} as a function or a variable, which it is not"
            ))),
        }
    }

    /// Takes any id.
    pub fn take_attribute(&mut self, ir: &mut Ir, user: &mut Instruction) -> Result<Attribute> {
        let id = user.word()?;
        Ok(self.meaning(ir, user, id)?.attribute(ir))
    }

    /// Takes all operands that are left, which are ids.
    pub fn attributes(
        &mut self,
        ir: &mut Ir,
        user: &mut Instruction,
    ) -> Result<SmallVec<[Attribute; 4]>> {
        (0..user.rest.len())
            .map(|_| self.take_attribute(ir, user))
            .collect()
    }

    /// Takes all operands that are left, which are what `walker` says.
    pub fn arguments(
        &mut self,
        ir: &mut Ir,
        user: &mut Instruction,
        mut walker: Walker,
    ) -> Result<Arguments> {
        let mut arguments = Arguments::default();
        while !(user.rest.is_empty() && walker.may_end()) {
            let Some(kind) = walker.next() else { break };
            arguments.0.push(match kind {
                Kind::LiteralString => Argument::Text(user.string(ir)?),
                kind if kind.category() == Category::Id => {
                    Argument::Id(self.take_attribute(ir, user)?)
                }
                kind => Argument::Word(take_literal(user, &mut walker, kind)?),
            });
        }
        user.finish().map(|()| arguments)
    }

    /// If `user` is an `OpExtInst` that the grammar has, takes its set and its number. Returns the
    /// instruction that it is.
    #[inline]
    pub fn take_opcode(&mut self, ir: &mut Ir, user: &mut Instruction) -> Result<Opcode> {
        let (Opcode::ExtInst, &[set, number, ref rest @ ..]) = (user.opcode, user.rest) else {
            return Ok(user.opcode);
        };
        let Meaning::Import(name, set) = self.meaning(ir, user, set)? else {
            return Err(user.error("needs an OpExtInstImport as its set"));
        };
        let known = set.and_then(|set| Opcode::from_number(set, number));
        if known.is_some() {
            user.rest = rest;
        } else if ir.text(name) == "DebugInfo" {
            return Err(user.error("is of the obsolete set \"DebugInfo\", which is not supported"));
        }
        Ok(known.unwrap_or(Opcode::ExtInst))
    }

    /// The last `OpName` of `id`.
    pub fn name(&self, ir: &mut Ir, id: u32) -> Result<Option<Name>> {
        let all = self.index.annotations(id);
        let own = all[..all.partition_point(|each| each.member.is_none())].iter();
        let mut instructions =
            own.filter_map(|each| self.binary.instruction(each.offset as usize).ok());
        let naming = instructions.rfind(|instruction| instruction.opcode == Opcode::Name);
        naming
            .map(|mut naming| naming.word().and_then(|_| naming.string(ir)))
            .transpose()
    }

    /// The name and the decorations of `id`, or of one of its members.
    pub fn annotations(
        &mut self,
        ir: &mut Ir,
        id: u32,
        member: Option<u32>,
    ) -> Result<Annotations> {
        let (mut found, all) = (Annotations::default(), self.index.annotations(id));
        let from = &all[all.partition_point(|each| each.member < member)..];
        for annotation in from.iter().take_while(|each| each.member == member) {
            let mut instruction = self.binary.instruction(annotation.offset as usize)?;
            instruction.rest =
                &instruction.rest[1 + usize::from(is_for_member(instruction.opcode))..];
            if matches!(instruction.opcode, Opcode::Name | Opcode::MemberName) {
                let name = instruction.string(ir)?;
                // Reflection tells a variable that is called "" from one with no name.
                let is_variable = || {
                    self.definition(&instruction, id)
                        .is_ok_and(|at| at.opcode == Opcode::Variable)
                };
                found.name = Some(name).filter(|&name| !ir.text(name).is_empty() || is_variable());
                continue;
            }
            let mut decorated = Decorated::new(instruction.enumerant()?, &[]);
            decorated.arguments = self.arguments(ir, &mut instruction, decorated.walker())?;
            found.decorations.0.push(decorated);
        }
        if self.audience == Audience::Upstream {
            super::upstream::trim(&mut found);
        }
        Ok(found)
    }

    /// Puts the name and the decorations of the result `id` in the dictionary of `holder`.
    #[inline]
    pub fn annotate(&mut self, ir: &mut Ir, id: u32, holder: impl Into<Holder>) -> Result<()> {
        if !self.index.annotations(id).is_empty() {
            let dictionary = self.dictionary(ir, id)?;
            ir.set_dictionary(holder, dictionary);
        }
        Ok(())
    }

    /// The dictionary that holds the name and the decorations of `id`.
    pub fn dictionary(&mut self, ir: &mut Ir, id: u32) -> Result<Option<Attribute>> {
        let Annotations { name, decorations } = self.annotations(ir, id, None)?;
        Ok(decorations.to_dictionary(ir, name))
    }
}

impl Meaning {
    /// The attribute that refers to it.
    pub fn attribute(self, ir: &mut Ir) -> Attribute {
        match self {
            Self::Type(ty) => ir.intern(TypeAttr(ty)),
            Self::Constant(constant) => constant,
            Self::Import(name, _) => ir.intern(ImportAttr(name)),
            Self::Symbol(name, _) => ir.intern(SymbolRef(name)),
        }
    }
}

/// Takes a literal of `kind`, which `walker` has just passed.
#[inline]
pub fn take_literal(user: &mut Instruction, walker: &mut Walker, kind: Kind) -> Result<u32> {
    let word = user.word()?;
    match walker.enter(kind, word) {
        true => Ok(word),
        false => Err(user.error(format!("has the unknown {} {word}", kind.name()))),
    }
}
