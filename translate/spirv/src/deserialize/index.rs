//! The first pass over a binary, which finds where everything is without making anything.

use shale_ir::Result;
use shale_spirv::Opcode;
use shale_spirv::grammar::Class;

use crate::binary::{Binary, HEADER_WORDS, Instruction};

/// The greatest id, and the most decorations. The specification's own limit on ids is a quarter of it.
const LIMIT: usize = 1 << 24;

/// A name or a decoration.
#[derive(Clone, Copy)]
pub struct Annotation {
    /// The id that it is for.
    pub target: u32,
    /// The member of that struct that it is for.
    pub member: Option<u32>,
    /// Where its instruction is.
    pub offset: u32,
}

/// Where the instructions of a module are, as offsets in words.
#[derive(Default)]
pub struct Index {
    /// For each id, the instruction that defines it, or 0.
    pub definitions: Vec<u32>,
    /// Every instruction outside of functions that is no annotation, and every `OpFunction`.
    pub globals: Vec<u32>,
    /// Sorted by target and member.
    annotations: Vec<Annotation>,
    is_annotated: Vec<bool>,
    /// How many instructions there are.
    pub count: usize,
}

impl Index {
    pub fn new(binary: &Binary) -> Result<Self> {
        let (mut index, mut groups, mut function) = (Self::default(), Vec::new(), None);
        index
            .definitions
            .reserve(binary.words.len().min(binary.bound() as usize));
        for instruction in binary.instructions(HEADER_WORDS, binary.words.len()) {
            let instruction = instruction?;
            index.count += 1;
            if instruction.opcode.info().has_result {
                index.define(binary, &instruction)?;
            }
            match (instruction.opcode, &function) {
                (Opcode::FunctionEnd, Some(_)) => function = None,
                (_, Some(_)) => {}
                (Opcode::GroupDecorate | Opcode::GroupMemberDecorate, _) => {
                    groups.push(instruction)
                }
                (Opcode::DecorationGroup, _) => {}
                (opcode, _) if opcode.info().class == Class::Annotation => {
                    index.annotate(instruction)?
                }
                (Opcode::Name | Opcode::MemberName, _) => index.annotate(instruction)?,
                (opcode, _) => {
                    function = (opcode == Opcode::Function).then_some(instruction);
                    index.globals.push(instruction.offset as u32);
                }
            }
        }
        if let Some(function) = function {
            return Err(function.error("has no OpFunctionEnd"));
        }
        index.sort();
        index.apply_groups(binary, groups)?;
        Ok(index)
    }

    fn define(&mut self, binary: &Binary, instruction: &Instruction) -> Result<()> {
        let id = instruction.result as usize;
        if id == 0 || instruction.result >= binary.bound() {
            return Err(instruction.error(format!(
                "defines %{id}, which is outside the header's bound"
            )));
        }
        if id > LIMIT {
            return Err(
                instruction.error(format!("defines %{id}, which is past the limit of {LIMIT}"))
            );
        }
        if id >= self.definitions.len() {
            self.definitions.resize(id + 1, 0);
        }
        match std::mem::replace(&mut self.definitions[id], instruction.offset as u32) {
            0 => Ok(()),
            _ => Err(instruction.error(format!("defines %{id} a second time"))),
        }
    }

    fn annotate(&mut self, mut instruction: Instruction) -> Result<()> {
        let target = instruction.word()?;
        let member = is_for_member(instruction.opcode)
            .then(|| instruction.word())
            .transpose()?;
        self.annotations.push(Annotation {
            target,
            member,
            offset: instruction.offset as u32,
        });
        Ok(())
    }

    fn sort(&mut self) {
        self.annotations
            .sort_by_key(|annotation| (annotation.target, annotation.member));
        self.is_annotated.resize(self.definitions.len(), false);
        for annotation in &self.annotations {
            if let Some(flag) = self.is_annotated.get_mut(annotation.target as usize) {
                *flag = true;
            }
        }
    }

    /// Gives the targets of each decoration group the decorations of that group.
    fn apply_groups(&mut self, binary: &Binary, groups: Vec<Instruction>) -> Result<()> {
        let mut added = Vec::new();
        let is_name = |annotation: &Annotation| {
            binary.words[annotation.offset as usize] as u16 == Opcode::Name.info().number
        };
        for mut instruction in groups {
            let group = self.annotations(instruction.word()?);
            while !instruction.rest.is_empty() {
                let target = instruction.word()?;
                let has_member = instruction.opcode == Opcode::GroupMemberDecorate;
                let member = has_member.then(|| instruction.word()).transpose()?;
                let decorations = group.iter().filter(|annotation| !is_name(annotation));
                added.extend(decorations.map(|&annotation| Annotation {
                    target,
                    member,
                    ..annotation
                }));
                if added.len() > LIMIT {
                    return Err(
                        instruction.error(format!("passes the limit of {LIMIT} decorations"))
                    );
                }
            }
        }
        if !added.is_empty() {
            self.annotations.append(&mut added);
            self.sort();
        }
        Ok(())
    }

    /// The annotations of `id`, and then those of each of its members.
    #[inline]
    pub fn annotations(&self, id: u32) -> &[Annotation] {
        if self.is_annotated.get(id as usize) != Some(&true) {
            return &[];
        }
        let from = &self.annotations[self.annotations.partition_point(|each| each.target < id)..];
        &from[..from.partition_point(|each| each.target == id)]
    }
}

/// Whether the annotation `opcode` has a member after its target.
pub fn is_for_member(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        MemberName | MemberDecorate | MemberDecorateString | MemberDecorateIdEXT
    )
}
