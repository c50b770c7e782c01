//! What the attributes, modifiers, semantic and register of a declaration say.

use shale_hlsl::{Annotations, Binding, Register, RegisterClass, Storage};
use shale_ir::Name;
use shale_translate_cfamily::Outcome;
use shale_translate_cfamily::syntax::ExpressionKind;

use crate::check::Checker;
use crate::syntax::{self, Annotation, AnnotationKind, Attribute, Declared, Expression};
use crate::ty::Qualified;
use crate::word;

/// The `vk::` attributes that give a variable its storage, and whether each takes a number.
const STORAGES: [(&str, Storage, bool); 6] = [
    ("push_constant", Storage::PushConstant, false),
    ("shader_record_ext", Storage::ShaderRecord, false),
    ("shader_record_nv", Storage::ShaderRecord, false),
    ("constant_id", Storage::SpecializationConstant, true),
    ("ext_builtin_input", Storage::BuiltinInput, true),
    ("ext_builtin_output", Storage::BuiltinOutput, true),
];

/// The other `vk::` attributes that mean nothing without their arguments.
const WITH_ARGUMENTS: [&str; 8] = [
    "binding",
    "counter_binding",
    "input_attachment_index",
    "location",
    "index",
    "offset",
    "builtin",
    "image_format",
];

/// All that a declaration says beside its name and its type.
#[derive(Default)]
pub struct Annotated {
    pub annotations: Annotations,
    pub binding: Binding,
    /// The storage that a `vk::` attribute asks for.
    pub storage: Option<Storage>,
}

impl<'a> Checker<'a, '_> {
    pub fn annotate(
        &mut self,
        declared: &Declared<'a>,
        qualified: Qualified<'a>,
    ) -> Outcome<Annotated> {
        let mut annotated =
            self.annotate_name(declared.attributes, declared.declarator.annotations)?;
        let annotations = &mut annotated.annotations;
        annotations.nointerpolation = declared.has(word::NOINTERPOLATION);
        annotations.noperspective = declared.has(word::NOPERSPECTIVE);
        annotations.centroid = declared.has(word::CENTROID);
        annotations.sample = declared.has(word::SAMPLE);
        annotations.precise = declared.has(word::PRECISE);
        annotations.coherent = qualified.coherent;
        annotations.row_major = self.is_row_major(qualified);
        let interpolates = annotations.noperspective
            || annotations.centroid
            || annotations.sample
            || declared.has(word::LINEAR);
        if annotations.nointerpolation && interpolates {
            return self.fail(
                declared.point(),
                "'nointerpolation' cannot be used with any other interpolation mode",
            );
        }
        Ok(annotated)
    }

    pub fn annotate_name(
        &mut self,
        attributes: &[Attribute<'a>],
        annotations: &[Annotation<'a>],
    ) -> Outcome<Annotated> {
        let mut annotated = Annotated::default();
        self.register(&mut annotated, annotations)?;
        for annotation in annotations {
            match annotation.kind {
                AnnotationKind::Semantic(name) => {
                    annotated.annotations.semantic = Some(self.ir.name(&self.unit.symbols[name]))
                }
                AnnotationKind::PackOffset(_)
                    if self.frame.buffer.is_none() || self.frame.record.is_some() =>
                {
                    return self.fail(
                        annotation.point,
                        "'packoffset' applies only to a member of a cbuffer",
                    );
                }
                AnnotationKind::PackOffset(offset) => annotated.annotations.offset = Some(offset),
                AnnotationKind::Bits(_) if self.frame.record.is_none() => {
                    return self.fail(annotation.point, "only a field can have a width in bits");
                }
                _ => {}
            }
        }
        for attribute in attributes
            .iter()
            .filter(|attribute| attribute.namespace == Some(word::VK))
        {
            self.vulkan_attribute(&mut annotated, attribute)?;
        }
        Ok(annotated)
    }

    /// Reads the first register among `annotations`. As in DXC's SPIR-V, its profile does not matter.
    fn register(
        &mut self,
        annotated: &mut Annotated,
        annotations: &[Annotation<'a>],
    ) -> Outcome<()> {
        let mut registers = annotations
            .iter()
            .filter_map(|annotation| match annotation.kind {
                AnnotationKind::Register(register) => Some((register, annotation.point)),
                _ => None,
            });
        let Some((first @ syntax::Register { slot, space, .. }, _)) = registers.next() else {
            return Ok(());
        };
        if let Some((_, point)) = registers.find(|(other, _)| first.conflicts_with(other)) {
            return self.fail(point, "this register conflicts with the one before it");
        }
        annotated.binding.space = space;
        let Some((letter, number)) = slot else {
            return Ok(());
        };
        let class = match letter {
            b'b' => Some(RegisterClass::B),
            b's' => Some(RegisterClass::S),
            b't' => Some(RegisterClass::T),
            b'u' => Some(RegisterClass::U),
            _ => None,
        };
        annotated.binding.register = class.map(|class| Register { class, number });
        if letter == b'c' && self.frame.buffer.is_none() {
            annotated.annotations.offset = Some(number.saturating_mul(16));
        }
        Ok(())
    }

    fn vulkan_attribute(
        &mut self,
        annotated: &mut Annotated,
        attribute: &Attribute<'a>,
    ) -> Outcome<()> {
        let Annotated {
            annotations,
            binding,
            storage,
        } = annotated;
        let name = self.attribute_name(attribute);
        if let Some(&(_, asked, takes_id)) = STORAGES.iter().find(|row| row.0 == name) {
            binding.id = match attribute.arguments {
                [id] if takes_id => Some(self.word(id)?),
                [] if !takes_id => None,
                _ => return self.wrong_arguments(attribute),
            };
            if storage.replace(asked).is_some() {
                let message = format!("'vk::{name}' conflicts with an attribute before it");
                return self.fail(attribute.point, message);
            }
            return Ok(());
        }
        match (name, attribute.arguments) {
            ("binding", [number, set @ ..]) if set.len() <= 1 => {
                binding.binding = Some(self.word(number)?);
                binding.set = set.first().map(|set| self.word(set)).transpose()?;
            }
            ("counter_binding", [number]) => binding.counter = Some(self.word(number)?),
            ("input_attachment_index", [number]) => {
                binding.input_attachment = Some(self.word(number)?)
            }
            ("combinedimagesampler", []) => binding.combined = true,
            ("location", [number]) => annotations.location = Some(self.word(number)?),
            ("index", [number]) => annotations.index = Some(self.word(number)?),
            ("offset", [number]) => annotations.offset = Some(self.word(number)?),
            ("builtin", [text]) => annotations.builtin = Some(self.string(text)?),
            ("image_format", [text]) => annotations.image_format = Some(self.string(text)?),

            _ if WITH_ARGUMENTS.contains(&name) => return self.wrong_arguments(attribute),
            (_, arguments) => self.inline_spirv_attribute(annotations, name, arguments)?,
        }
        Ok(())
    }

    pub fn wrong_arguments<T>(&mut self, attribute: &Attribute<'a>) -> Outcome<T> {
        self.fail(
            attribute.point,
            format!(
                "the attribute '{}' does not take {} arguments",
                self.text(attribute.name),
                attribute.arguments.len()
            ),
        )
    }

    /// The name of `attribute` in lower case, since its case does not matter.
    pub fn attribute_name(&self, attribute: &Attribute<'a>) -> &'a str {
        let name = self.arena.alloc_str(self.text(attribute.name));
        name.make_ascii_lowercase();
        name
    }

    /// The first of `attributes` that is called `name`, which is in lower case.
    pub fn find_attribute(
        &self,
        attributes: &'a [Attribute<'a>],
        name: &str,
    ) -> Option<&'a Attribute<'a>> {
        attributes
            .iter()
            .find(|it| self.text(it.name).eq_ignore_ascii_case(name))
    }

    /// The value of an attribute's argument that is a 32-bit number.
    pub fn word(&mut self, argument: Expression<'a>) -> Outcome<u32> {
        let value = self.integer(argument, "the argument of this attribute")?;
        u32::try_from(value).or_else(|_| {
            self.fail(
                argument.point,
                format!("the argument of this attribute cannot be {value}"),
            )
        })
    }

    pub fn words(&mut self, arguments: &[Expression<'a>]) -> Outcome<Vec<u32>> {
        arguments
            .iter()
            .map(|argument| self.word(argument))
            .collect()
    }

    /// The content of an attribute's argument that is a string.
    pub fn string_text(&mut self, argument: Expression<'a>) -> Outcome<&'a str> {
        match argument.kind {
            ExpressionKind::String(text) => Ok(text),
            _ => self.fail(
                argument.point,
                "the argument of this attribute must be a string",
            ),
        }
    }

    pub fn string(&mut self, argument: Expression<'a>) -> Outcome<Name> {
        let text = self.string_text(argument)?;
        Ok(self.ir.name(text))
    }
}
