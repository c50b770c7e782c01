//! Which modifiers and `vk::` attributes each sort of declaration may have.

use shale_translate_cfamily::Outcome;

use crate::check::Checker;
use crate::syntax::{Attribute, Declared, Modifiers};
use crate::word::{
    self, CENTROID, EXPORT, EXTERN, GROUPSHARED, IN, INLINE, INOUT, LINEAR, NOINTERPOLATION,
    NOPERSPECTIVE, OUT, SAMPLE, SHARED, STATIC, TYPEDEF, UNIFORM, VOLATILE,
};

/// A sort of declaration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Global,
    Buffer,
    Field,
    Function,
    Parameter,
    Local,
    Alias,
}

use Subject::*;

/// The `vk::` attributes that only some declarations may have.
const ATTRIBUTES: [(&[&str], &[Subject]); 4] = [
    (
        &[
            "binding",
            "push_constant",
            "shader_record_ext",
            "shader_record_nv",
        ],
        &[Global, Buffer],
    ),
    (
        &["counter_binding", "constant_id", "input_attachment_index"],
        &[Global],
    ),
    (
        &["location", "index", "builtin"],
        &[Function, Parameter, Field],
    ),
    (&["offset"], &[Field, Global]),
];

impl Subject {
    fn description(self) -> &'static str {
        match self {
            Global => "a global variable",
            Buffer => "a buffer",
            Field => "a field",
            Function => "a function",
            Parameter => "a parameter",
            Local => "a local variable",
            Alias => "a 'typedef'",
        }
    }

    fn forbidden_modifiers(self) -> Modifiers {
        const DIRECTIONS: Modifiers = Modifiers::all(&[IN, OUT, INOUT]);
        const STORAGES: Modifiers = Modifiers::all(&[EXTERN, UNIFORM, GROUPSHARED, SHARED]);
        const INTERPOLATIONS: Modifiers =
            Modifiers::all(&[NOINTERPOLATION, NOPERSPECTIVE, LINEAR, CENTROID, SAMPLE]);
        const NOT_ON_DATA: Modifiers = DIRECTIONS.and(&[EXPORT]);
        match self {
            Global | Buffer | Alias => NOT_ON_DATA,
            Field => const { NOT_ON_DATA.union(STORAGES).and(&[VOLATILE, INLINE]) },
            Function => const { DIRECTIONS.union(STORAGES).and(&[VOLATILE, TYPEDEF]) },
            Parameter => {
                const { Modifiers::all(&[STATIC, EXTERN, SHARED, TYPEDEF, VOLATILE, INLINE, EXPORT]) }
            }
            Local => {
                const {
                    NOT_ON_DATA
                        .union(STORAGES)
                        .union(INTERPOLATIONS)
                        .and(&[INLINE])
                }
            }
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// Requires that the modifiers and the attributes of `declared` suit a `subject`.
    pub fn require_suitable(&mut self, declared: &Declared<'a>, subject: Subject) -> Outcome<()> {
        let mut forbidden = declared.ty.modifiers.among(subject.forbidden_modifiers());
        if let Some(modifier) = forbidden.next() {
            let (modifier, subject) = (self.text(modifier), subject.description());
            let message = format!("'{modifier}' is not a valid modifier for {subject}");
            return self.fail(declared.ty.point, message);
        }
        self.require_suitable_attributes(declared.attributes, subject)
    }

    pub fn require_suitable_attributes(
        &mut self,
        attributes: &[Attribute<'a>],
        subject: Subject,
    ) -> Outcome<()> {
        for attribute in attributes
            .iter()
            .filter(|it| it.namespace == Some(word::VK))
        {
            let name = self.attribute_name(attribute);
            let row = ATTRIBUTES.iter().find(|row| row.0.contains(&name));
            if let Some((_, allowed)) = row.filter(|row| !row.1.contains(&subject)) {
                let allowed: Vec<_> = allowed.iter().map(|it| it.description()).collect();
                let message = format!("'vk::{name}' applies only to {}", allowed.join(" or "));
                return self.fail(attribute.point, message);
            }
        }
        Ok(())
    }
}
