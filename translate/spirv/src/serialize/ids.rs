//! The ids of types, constants and symbols. Each is declared when it is first asked for, after all
//! that it refers to.

use rustc_hash::FxHashMap;
use shale_ir::builtin::{DenseAttr, StringAttr, SymbolRef, TypeAttr};
use shale_ir::nesting::{REGION_LIMIT, descend};
use shale_ir::{Attribute, Diagnostic, Element, EntityMap, Ir, Name, Result, Type, smallvec};
use shale_spirv::constants::{CompositeAttr, ImportAttr, NullAttr, UndefAttr};
use shale_spirv::decorations::{self, Decorated, NAME};
use shale_spirv::grammar::Set;
use shale_spirv::{Argument, Opcode, types};

use super::sections::{Section, Sections, Words};
use super::symbols::Symbols;
use super::types::Recursion;
use crate::binary::{push_number, push_string};

pub struct Ids<'a> {
    pub ir: &'a Ir,
    pub out: Sections,
    pub symbols: Symbols,
    pub recursion: Recursion,
    /// The id of each type and attribute, or 0.
    pub elements: EntityMap<Element, u32>,
    /// The name that the module imports a set by, where that is not the usual one.
    pub revisions: Vec<(Set, Name)>,
    /// Declarations that must not be repeated, by their opcode and operands.
    unique: FxHashMap<(Opcode, Words), u32>,
    strings: FxHashMap<Name, u32>,
    imports: Vec<(&'a str, u32)>,
    depth: usize,
}

impl<'a> Ids<'a> {
    pub fn new(ir: &'a Ir, symbols: Symbols) -> Self {
        let (out, recursion, elements, revisions, unique, strings, imports) = Default::default();
        Self {
            ir,
            out,
            symbols,
            recursion,
            elements,
            revisions,
            unique,
            strings,
            imports,
            depth: 0,
        }
    }

    /// Runs `body`, which declares something that the current declaration refers to.
    pub fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth > REGION_LIMIT {
            return Err(Diagnostic::error(format!(
                "declarations refer to each other deeper than the limit of {REGION_LIMIT}"
            )));
        }
        self.depth += 1;
        let result = descend(self.depth, || body(self));
        self.depth -= 1;
        result
    }

    /// Declares `id`. `operands` start with the result type, if `opcode` has one.
    pub fn declare(&mut self, opcode: Opcode, id: u32, mut operands: Words) -> Result<()> {
        operands.insert(usize::from(opcode.info().has_type), id);
        self.out.emit(Section::Globals, opcode, &operands)
    }

    /// The id of the one declaration that has this `opcode` and these `operands`.
    pub fn unique(&mut self, opcode: Opcode, operands: Words) -> Result<u32> {
        let key = (opcode, operands);
        if let Some(&id) = self.unique.get(&key) {
            return Ok(id);
        }
        let id = self.out.new_id();
        self.unique.insert(key.clone(), id);
        self.declare(opcode, id, key.1).map(|()| id)
    }

    #[inline]
    pub fn ty(&mut self, ty: Type) -> Result<u32> {
        match self.elements[ty.into()] {
            0 => super::types::declare(self, ty),
            id => Ok(id),
        }
    }

    /// The id of a constant, a symbol, a type, a string or an imported set.
    #[inline]
    pub fn attribute(&mut self, attribute: Attribute) -> Result<u32> {
        if self.elements[attribute.into()] == 0 {
            self.elements[attribute.into()] =
                self.nested(|ids| ids.declare_attribute(attribute))?;
        }
        Ok(self.elements[attribute.into()])
    }

    fn declare_attribute(&mut self, attribute: Attribute) -> Result<u32> {
        let ir = self.ir;
        if let Some(DenseAttr { ty, bits }) = attribute.get(ir) {
            let mut operands = smallvec![self.ty(*ty)?];
            for &component in bits {
                Words::push(&mut operands, self.number(ty.scalar(ir), component)?);
            }
            self.unique(Opcode::ConstantComposite, operands)
        } else if let (Some(ty), Some(&[bits])) = (attribute.ty(ir), attribute.bits(ir)) {
            self.number(ty, bits)
        } else if let Some(&SymbolRef(name)) = attribute.get(ir) {
            super::symbols::id(self, name)
        } else if let Some(CompositeAttr {
            ty,
            parts,
            is_replicated,
        }) = attribute.get(ir)
        {
            let operands = self.typed_list(*ty, parts)?;
            self.unique(
                if *is_replicated {
                    Opcode::ConstantCompositeReplicateEXT
                } else {
                    Opcode::ConstantComposite
                },
                operands,
            )
        } else if let Some(&NullAttr(ty)) = attribute.get(ir) {
            self.typed_list(ty, &[])
                .and_then(|operands| self.unique(Opcode::ConstantNull, operands))
        } else if let Some(&UndefAttr(ty)) = attribute.get(ir) {
            self.undef(ty)
        } else if let Some(&TypeAttr(ty)) = attribute.get(ir) {
            self.ty(ty)
        } else if let Some(&ImportAttr(name)) = attribute.get(ir) {
            self.import(ir.text(name))
        } else if let Some(&StringAttr(text)) = attribute.get(ir) {
            self.text(text)
        } else {
            Err(Diagnostic::error(format!(
                "{} is not a SPIR-V constant",
                attribute.display(ir)
            )))
        }
    }

    /// The id of `ty`, and then those of `attributes`.
    pub fn typed_list(&mut self, ty: Type, attributes: &[Attribute]) -> Result<Words> {
        let ty = self.ty(ty);
        [ty].into_iter()
            .chain(attributes.iter().map(|&each| self.attribute(each)))
            .collect()
    }

    pub fn undef(&mut self, ty: Type) -> Result<u32> {
        self.typed_list(ty, &[])
            .and_then(|operands| self.unique(Opcode::Undef, operands))
    }

    /// The id of the scalar of type `ty` that has these `bits`.
    pub fn number(&mut self, ty: Type, bits: u64) -> Result<u32> {
        let opcodes = [
            Opcode::ConstantFalse,
            Opcode::ConstantTrue,
            Opcode::Constant,
        ];
        let (opcode, operands) = self.scalar(opcodes, ty, bits)?;
        self.unique(opcode, operands)
    }

    /// The instruction that declares a scalar, given the opcodes for false, true and a number.
    pub fn scalar(&mut self, opcodes: [Opcode; 3], ty: Type, bits: u64) -> Result<(Opcode, Words)> {
        let mut operands = self.typed_list(ty, &[])?;
        if ty == Type::I1 {
            return Ok((opcodes[usize::from(bits != 0)], operands));
        }
        push_literal(self.ir, &mut operands, ty, bits);
        Ok((opcodes[2], operands))
    }

    /// The id of the `OpString` of `text`.
    pub fn text(&mut self, text: Name) -> Result<u32> {
        if let Some(&id) = self.strings.get(&text) {
            return Ok(id);
        }
        let id = self.out.new_id();
        self.strings.insert(text, id);
        self.with_string(Section::Strings, Opcode::String, &[id], text)
            .map(|()| id)
    }

    pub fn import(&mut self, name: &'a str) -> Result<u32> {
        if let Some(&(_, id)) = self.imports.iter().find(|(imported, _)| *imported == name) {
            return Ok(id);
        }
        let id = self.out.new_id();
        let mut operands: Words = smallvec![id];
        push_string(&mut operands, name.as_bytes());
        self.imports.push((name, id));
        self.out
            .emit(Section::Imports, Opcode::ExtInstImport, &operands)
            .map(|()| id)
    }

    /// Returns the core instruction that `opcode` is written as. For an extended one, it appends the
    /// set and the number to `operands`.
    #[inline]
    pub fn opcode(&mut self, opcode: Opcode, operands: &mut Words) -> Result<Opcode> {
        let info = opcode.info();
        if info.set == Set::Core {
            return Ok(opcode);
        }
        let revision = self.revisions.iter().find(|(set, _)| *set == info.set);
        let name = revision.map_or(info.set.import_name(), |&(_, name)| self.ir.text(name));
        operands.extend([self.import(name)?, info.number.into()]);
        Ok(Opcode::ExtInst)
    }

    /// Appends `arguments` to `operands`.
    pub fn arguments(&mut self, operands: &mut Words, arguments: &[Argument]) -> Result<()> {
        for &argument in arguments {
            match argument {
                Argument::Word(word) => operands.push(word),
                Argument::Text(text) => self.string(operands, text)?,
                Argument::Id(attribute) => operands.push(self.attribute(attribute)?),
            }
        }
        Ok(())
    }

    /// Appends a literal string to `operands`.
    pub fn string(&self, operands: &mut Words, text: Name) -> Result<()> {
        let bytes = self.ir.bytes(text);
        if bytes.contains(&0) {
            return Err(Diagnostic::error("a SPIR-V string cannot hold a zero byte"));
        }
        push_string(operands, &bytes);
        Ok(())
    }

    /// Writes an instruction that has `words` and then `text`.
    pub fn with_string(
        &mut self,
        section: Section,
        opcode: Opcode,
        words: &[u32],
        text: Name,
    ) -> Result<()> {
        let mut operands = Words::from_slice(words);
        self.string(&mut operands, text)?;
        self.out.emit(section, opcode, &operands)
    }

    /// Names `target`, which is an id, or a struct's id and a member.
    pub fn name(&mut self, target: &[u32], name: Option<Name>) -> Result<()> {
        let opcode = if target.len() == 1 {
            Opcode::Name
        } else {
            Opcode::MemberName
        };
        name.map_or(Ok(()), |name| {
            self.with_string(Section::Names, opcode, target, name)
        })
    }

    /// Decorates `target`, which is an id, or a struct's id and a member.
    pub fn decorate(&mut self, target: &[u32], decorations: &[Decorated]) -> Result<()> {
        for Decorated {
            decoration,
            arguments,
        } in decorations
        {
            let mut operands = Words::from_slice(target);
            operands.push(*decoration as u32);
            self.arguments(&mut operands, arguments)?;
            let [plain, with_id, with_string] = match target {
                [_] => [Opcode::Decorate, Opcode::DecorateId, Opcode::DecorateString],
                _ => [
                    Opcode::MemberDecorate,
                    Opcode::MemberDecorateIdEXT,
                    Opcode::MemberDecorateString,
                ],
            };
            let opcode = match arguments.last() {
                Some(Argument::Id(_)) => with_id,
                Some(_) if arguments.iter().all(|each| each.text().is_some()) => with_string,
                _ => plain,
            };
            self.out.emit(Section::Annotations, opcode, &operands)?;
        }
        Ok(())
    }

    /// Gives `id` the decorations among `entries`.
    pub fn decorate_from(&mut self, id: u32, entries: &[(Name, Attribute)]) -> Result<()> {
        for &(key, value) in entries {
            let key = self.ir.text(key);
            let wrong = || {
                Diagnostic::error(format!(
                    "the decoration `{key}` cannot be {}",
                    value.display(self.ir)
                ))
            };
            let decorations = decorations::from_entry(self.ir, key, value).ok_or_else(wrong)?;
            self.decorate(&[id], &decorations)?;
        }
        Ok(())
    }

    /// Gives `id` the name and the decorations among `entries`.
    #[inline]
    pub fn annotate(&mut self, id: u32, entries: &[(Name, Attribute)]) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let name = entries
            .iter()
            .find(|&&(key, _)| self.ir.text(key) == NAME.name);
        self.name(
            &[id],
            name.and_then(|(_, name)| name.get(self.ir))
                .map(|&StringAttr(name)| name),
        )?;
        self.decorate_from(id, entries)
    }
}

/// Appends the number of type `ty` that has these `bits`. A signed one fills its words with its sign.
pub fn push_literal(ir: &Ir, operands: &mut Words, ty: Type, bits: u64) {
    let width = ty.bit_width(ir).unwrap_or(32);
    let signed = shale_ir::builtin::IntegerType::signed(width).sign_extend(bits) as u64;
    push_number(
        operands,
        if types::is_signed(ir, ty) {
            signed
        } else {
            bits
        },
        width,
    );
}
