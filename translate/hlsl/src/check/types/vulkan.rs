//! The types of the namespace `vk`: device addresses and inline SPIR-V.

use crate::builtin::BuiltinType;
use crate::check::Checker;
use crate::check::templates;
use crate::syntax::{Segment, TemplateArgument};
use crate::ty::Ty;
use shale_hlsl::{Requirements, SpirvType, SpirvTypeOperand};
use shale_translate_cfamily::Outcome;

use super::builtin::Arguments;

impl<'a> Checker<'a, '_> {
    /// A type of the namespace `vk`.
    pub fn vulkan_type(&mut self, builtin: BuiltinType, segment: &Segment<'a>) -> Outcome<Ty<'a>> {
        let (point, arguments) = (segment.point, segment.arguments.unwrap_or_default());
        Ok(match (builtin, arguments) {
            (BuiltinType::BufferPointer, &[pointee, ref alignment @ ..])
                if alignment.len() <= 1 =>
            {
                let pointee = self.type_argument(pointee)?.ty;
                self.instantiate_content(pointee)?;
                if let Some(feature) = self.program.content(pointee).foreign {
                    return Err(self.foreign(feature, point));
                }
                Ty::Pointer(
                    self.arena.alloc(pointee),
                    self.optional_word(alignment.first())?,
                )
            }
            (BuiltinType::SpirvOpaqueType, [opcode, operands @ ..]) => {
                self.spirv_type([Some(opcode), None, None], operands)?
            }
            (BuiltinType::SpirvType, [opcode, size, alignment, operands @ ..]) => {
                self.spirv_type([opcode, size, alignment].map(Some), operands)?
            }
            (BuiltinType::DefinedSpirvType, [number]) => {
                let number = self.optional_word(Some(number))?;
                self.named_spirv_types.push((number, point));
                Ty::DefinedSpirv(number)
            }
            (BuiltinType::IntegralConstant, &[_, value]) => Ty::IntegralConstant(
                self.scalar_argument(arguments)?,
                self.value_argument(value)?.cast_unsigned(),
                false,
            ),
            (BuiltinType::Literal, &[constant]) => match self.type_argument(constant)?.ty {
                Ty::IntegralConstant(scalar, value, _) => Ty::IntegralConstant(scalar, value, true),
                _ => return self.fail(point, "'vk::Literal' takes a 'vk::integral_constant'"),
            },
            _ => {
                let (name, count) = (self.text(segment.name), arguments.len());
                return self.fail(
                    point,
                    format!("'{name}' does not take {count} template arguments"),
                );
            }
        })
    }

    /// Requires that each `vk::ext_type` has been defined, once all calls are checked.
    pub fn require_spirv_types(&mut self) {
        let undefined = self
            .named_spirv_types
            .iter()
            .find(|(number, _)| !self.program.spirv_types.contains_key(number));
        if let Some(&(number, point)) = undefined {
            self.error(
                point,
                format!("no call of a 'vk::ext_type_def' function defines type {number}"),
            );
        }
    }

    /// `numbers` are the opcode, the size and the alignment.
    fn spirv_type(
        &mut self,
        numbers: [Option<&TemplateArgument<'a>>; 3],
        arguments: Arguments<'a>,
    ) -> Outcome<Ty<'a>> {
        let [opcode, size, alignment] = numbers.map(|number| self.optional_word(number));
        let (mut operands, mut types) = (Vec::new(), templates::Arguments::new());
        for &argument in arguments {
            let ty = self.type_argument(argument)?.ty;
            self.instantiate_content(ty)?;
            operands.push(self.spirv_operand(ty));
            types.extend(
                (!matches!(ty, Ty::IntegralConstant(..))).then_some(templates::Argument::Type(ty)),
            );
        }
        let ty = SpirvType {
            opcode: opcode?,
            size: size?,
            alignment: alignment?,
            operands,
            requirements: Requirements::default(),
        };
        let ty = self.ir.intern(ty);
        self.templates.inline_operands.insert(ty, types);
        Ok(Ty::Spirv(ty, size?))
    }

    pub fn spirv_operand(&mut self, ty: Ty<'a>) -> SpirvTypeOperand {
        match ty {
            Ty::IntegralConstant(scalar, value, literal) => SpirvTypeOperand {
                ty: self.ir_type(scalar.into()),
                value: Some(value),
                literal,
            },
            _ => SpirvTypeOperand {
                ty: self.ir_type(ty),
                value: None,
                literal: false,
            },
        }
    }
}
