//! Works out the arguments of a template by laying its syntax over the types that it is used with.
//!
//! Deduction only collects. Whether the result fits shows when it is substituted: for a call by the
//! usual conversions, and for a specialization by comparing the arguments.

use shale_hlsl::{Numeric, Shape};
use shale_translate_cfamily::syntax::ExpressionKind;
use shale_translate_cfamily::{Point, Symbol};
use smallvec::{SmallVec, smallvec};

use super::{Argument, Arguments, Pattern, TemplateId, Templates};
use crate::check::expressions::Call;
use crate::check::{Checker, ScopeId};
use crate::program::{FunctionId, Program};
use crate::syntax::{
    BaseType, Declared, Lengths, Path, TemplateArgument, TemplateParameter, TypeName,
};
use crate::ty::Ty;
use crate::word;

struct Deduction<'c, 'a> {
    program: &'c Program<'a>,
    templates: &'c Templates<'a>,
    parameters: &'a [TemplateParameter<'a>],
    found: SmallVec<[Option<Argument<'a>>; 4]>,
    /// How many of `found` were written, and are not deduced.
    explicit: usize,
    conflicts: bool,
    /// How many different arguments would fit. The pattern with the least is the most special.
    generality: i64,
}

impl<'a> Deduction<'_, 'a> {
    /// What being a parameter adds to the generality, and what being inside another type takes off.
    const FREE: i64 = 64;

    fn parameter(&self, path: &Path<'a>) -> Option<usize> {
        let name = path.as_name()?;
        self.parameters
            .iter()
            .position(|parameter| parameter.name == name)
    }

    fn settle(&mut self, index: usize, actual: Argument<'a>) {
        match self.found[index] {
            None => {
                self.found[index] = Some(actual);
                self.generality += Self::FREE;
            }
            Some(known) => self.conflicts |= known != actual && index >= self.explicit,
        }
    }

    fn argument(&mut self, written: TemplateArgument<'a>, actual: Argument<'a>) {
        match (written, actual) {
            _ if let Some(index) = written.as_path().and_then(|path| self.parameter(path)) => {
                self.settle(index, actual)
            }
            (TemplateArgument::Type(name), Argument::Type(ty)) => self.ty(name, name.lengths, ty),
            _ => {}
        }
    }

    fn ty(&mut self, name: &TypeName<'a>, lengths: Lengths<'a>, mut actual: Ty<'a>) {
        for length in lengths {
            let Ty::Array(&element, count) = actual else {
                return;
            };
            if let Some((&length, count)) = length.as_ref().zip(count) {
                self.argument(
                    TemplateArgument::Value(length),
                    Argument::Value(count.into()),
                );
            }
            self.generality -= 2 * Self::FREE + 1;
            actual = element;
        }
        let BaseType::Named(path) = name.base else {
            return;
        };
        if let Some(index) = self.parameter(path) {
            self.settle(index, Argument::Type(actual));
        } else if let Some(written) = path.last.arguments {
            let parameter = self.parameter(&Path::simple(path.last.name, path.last.point));
            if let (Some(index), Ty::Record(record)) = (parameter, actual)
                && let Some((id, _)) = self.templates.origin(record)
            {
                self.settle(index, Argument::Template(id));
            }
            let parts = self.parts(path.last.name, actual);
            self.generality -= Self::FREE * parts.len() as i64 + 1;
            written
                .iter()
                .zip(parts)
                .for_each(|(&written, actual)| self.argument(written, actual));
        }
    }

    /// The arguments that make `actual` from the template called `name`.
    fn parts(&self, name: Symbol, actual: Ty<'a>) -> Arguments<'a> {
        let value = |number: u32| Argument::Value(number.into());
        match actual {
            Ty::Numeric(Numeric {
                scalar,
                shape: Shape::Vector(length),
            }) if name != word::MATRIX => smallvec![
                Argument::Type(scalar.concrete().into()),
                value(length.into())
            ],
            Ty::Numeric(Numeric {
                scalar,
                shape: Shape::Matrix(rows, columns),
            }) if name != word::VECTOR => smallvec![
                Argument::Type(scalar.into()),
                value(rows.into()),
                value(columns.into())
            ],
            Ty::Resource(resource) => resource
                .element
                .map(Argument::Type)
                .into_iter()
                .chain([value(resource.object.count)])
                .collect(),
            Ty::Pointer(&pointee, alignment) => {
                smallvec![Argument::Type(pointee), value(alignment)]
            }
            Ty::IntegralConstant(scalar, number, _) => smallvec![
                Argument::Type(scalar.into()),
                Argument::Value(number.cast_signed())
            ],
            Ty::Record(record) => {
                let named = self
                    .program
                    .lineage(record)
                    .find(|&record| self.program[record].name == name)
                    .unwrap_or(record);
                self.templates
                    .origin(named)
                    .map_or_else(Arguments::new, |(_, arguments)| arguments.into())
            }
            Ty::Spirv(ty, _) => self
                .templates
                .inline_operands
                .get(&ty)
                .cloned()
                .unwrap_or_default(),
            _ => Arguments::new(),
        }
    }
}

impl<'a> Checker<'a, '_> {
    fn deduction(&self, pattern: Pattern<'a>) -> Deduction<'_, 'a> {
        let parameters = pattern.syntax.parameters;
        Deduction {
            program: &self.program,
            templates: &self.templates,
            parameters,
            found: smallvec![None; parameters.len()],
            explicit: 0,
            conflicts: false,
            generality: 0,
        }
    }

    /// The instance of the template `id` that `call` asks for, and how general the template is.
    pub fn deduce_call(&mut self, id: TemplateId, call: Call<'_, 'a>) -> Option<(FunctionId, i64)> {
        let (pattern, written) = (
            self.templates.pattern(id),
            call.name.arguments.unwrap_or_default(),
        );
        let found = self
            .muting(true, |checker| checker.explicit_arguments(pattern, written))
            .ok()?;
        let types: SmallVec<[_; 8]> = call
            .arguments
            .iter()
            .map(|argument| self.concrete(argument).ty)
            .collect();
        let mut deduction = Deduction {
            found,
            explicit: written.len(),
            ..self.deduction(pattern)
        };
        for (parameter, ty) in pattern.function()?.parameters.iter().zip(types) {
            deduction.ty(parameter.ty, parameter.declarator.lengths, ty);
        }
        let Deduction {
            found,
            conflicts: false,
            generality,
            ..
        } = deduction
        else {
            return None;
        };
        let instance = self.muting(true, |checker| {
            let (scope, arguments) = checker.bind(pattern, &found, call.name.point)?;
            checker.function_instance(id, scope, arguments, call.name.point)
        });
        Some((instance.ok()?, generality))
    }

    /// Binds the parameters of `pattern` so that the arguments `written` for `primary` come out as
    /// `actual`, if that can be done. It also says how general the pattern is.
    pub(super) fn match_arguments(
        &mut self,
        pattern: Pattern<'a>,
        written: &[TemplateArgument<'a>],
        primary: Pattern<'a>,
        actual: &[Argument<'a>],
        point: Point,
    ) -> Option<(ScopeId, i64)> {
        let mut deduction = self.deduction(pattern);
        written
            .iter()
            .zip(actual)
            .for_each(|(&written, &actual)| deduction.argument(written, actual));
        let Deduction {
            found,
            conflicts: false,
            generality,
            ..
        } = deduction
        else {
            return None;
        };
        self.muting(true, |checker| {
            let (scope, _) = checker.bind(pattern, &found, point).ok()?;
            let given = checker
                .in_scope(scope, |checker| {
                    checker.explicit_arguments(primary, written)
                })
                .ok()?;
            let (_, substituted) = checker.bind(primary, &given, point).ok()?;
            (substituted[..] == *actual).then_some((
                scope,
                if found.is_empty() {
                    i64::MIN
                } else {
                    generality
                },
            ))
        })
    }
}

/// Whether two templates of functions are written alike, but for the names of their parameters.
pub(super) fn declare_the_same<'a>(first: Pattern<'a>, second: Pattern<'a>) -> bool {
    let outline = |pattern: Pattern<'a>| {
        let word = |path: &Path<'a>| {
            let parameter = pattern
                .syntax
                .parameters
                .iter()
                .position(|parameter| Some(parameter.name) == path.as_name());
            parameter.ok_or(path.last.name)
        };
        let of_type = |declared: &Declared<'a>| {
            let BaseType::Named(path) = declared.ty.base else {
                return Vec::new();
            };
            let arguments =
                path.last.arguments.unwrap_or_default().iter().filter_map(
                    |argument| match argument {
                        TemplateArgument::Value(value)
                            if let ExpressionKind::Number(spelling) = value.kind =>
                        {
                            Some(Err(spelling))
                        }
                        _ => argument.as_path().map(word),
                    },
                );
            [word(path), Ok(declared.declarator.lengths.len())]
                .into_iter()
                .chain(arguments)
                .collect()
        };
        let parameters = pattern.function().map(|function| {
            function
                .parameters
                .iter()
                .chain([&function.head])
                .map(of_type)
                .collect::<Vec<_>>()
        });
        (pattern.syntax.parameters.len(), parameters)
    };
    outline(first) == outline(second)
}
