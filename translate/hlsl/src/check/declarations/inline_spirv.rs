//! The `vk::ext_` attributes, which say in SPIR-V's own numbers what a declaration is and needs.

use shale_hlsl::{Annotations, Requirements, SpirvDecoration};
use shale_translate_cfamily::Outcome;

use crate::check::Checker;
use crate::check::call_graph::Reached;
use crate::program::Instruction;
use crate::syntax::{Attribute, Expression};

impl<'a> Checker<'a, '_> {
    pub fn inline_spirv_attribute(
        &mut self,
        annotations: &mut Annotations,
        name: &str,
        arguments: &[Expression<'a>],
    ) -> Outcome<()> {
        let requirements = &mut annotations.requirements;
        match (name, arguments) {
            ("ext_storage_class", [number]) => annotations.storage_class = Some(self.word(number)?),
            ("ext_capability", [number]) => requirements.capabilities.push(self.word(number)?),
            ("ext_extension", [text]) => requirements.extensions.push(self.string(text)?),
            ("ext_decorate" | "ext_decorate_id", [number, operands @ ..]) => {
                annotations.decorations.push(SpirvDecoration {
                    decoration: self.word(number)?,
                    ids: name == "ext_decorate_id",
                    words: self.words(operands)?,
                    ..SpirvDecoration::default()
                })
            }
            ("ext_decorate_string", [number, operands @ ..]) => {
                let strings: Outcome<_> = operands.iter().map(|text| self.string(text)).collect();
                annotations.decorations.push(SpirvDecoration {
                    decoration: self.word(number)?,
                    strings: strings?,
                    ..SpirvDecoration::default()
                })
            }
            _ => {}
        }
        Ok(())
    }

    fn requirements(&mut self, attributes: &[Attribute<'a>]) -> Outcome<Requirements> {
        Ok(self
            .annotate_name(attributes, &[])?
            .annotations
            .requirements)
    }

    /// The instruction that a function with these `attributes` stands for, if it is one.
    pub fn instruction(
        &mut self,
        attributes: &'a [Attribute<'a>],
    ) -> Outcome<Option<Box<Instruction>>> {
        let mut instruction = Instruction::default();
        let arguments = |name| self.find_attribute(attributes, name).map(|it| it.arguments);
        match (arguments("ext_instruction"), arguments("ext_type_def")) {
            (Some([opcode, set @ ..]), _) => {
                let set = set.first().map(|set| self.string(set)).transpose()?;
                instruction.set = set.filter(|&set| !self.ir.text(set).is_empty());
                instruction.opcode = self.word(opcode)?;
            }
            (_, Some([number, opcode])) => {
                instruction.defines_type = Some(self.word(number)?);
                instruction.opcode = self.word(opcode)?;
            }
            _ => return Ok(None),
        }
        instruction.requirements = self.requirements(attributes)?;
        Ok(Some(Box::new(instruction)))
    }

    /// Notes what the `attributes` of the current function, or of a variable in it, require.
    pub fn note_requirements(&mut self, attributes: &[Attribute<'a>]) -> Outcome<()> {
        let is_requirement =
            |it: &&Attribute<'a>| matches!(self.text(it.name), "ext_capability" | "ext_extension");
        let wanted: Vec<_> = attributes.iter().filter(is_requirement).copied().collect();
        if let Some(function) = self.frame.function.filter(|_| !wanted.is_empty()) {
            let requirements = self.requirements(&wanted)?;
            self.requirements.push((function, requirements));
        }
        Ok(())
    }

    /// Gives the entry points what the functions that are `reached` require.
    pub fn gather_requirements(&mut self, reached: &Reached) {
        for (_, more) in self.requirements.iter().filter(|it| reached.has(it.0)) {
            for entry in &mut self.program.entry_points {
                let requirements = &mut entry.attributes.requirements;
                requirements.capabilities.extend(&more.capabilities);
                requirements.extensions.extend(&more.extensions);
            }
        }
    }
}
