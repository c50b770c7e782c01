//! Declarations of types, variables and functions.

use shale_opencl::{Scalar, Space};
use shale_translate_cfamily::control::check_body;
use shale_translate_cfamily::syntax::Block;
use shale_translate_cfamily::{Outcome, Point, Reported, Symbol};

use super::types::has;
use super::{Checker, Meaning};
use crate::program::{
    Definition, Function, Global, Initializer, Kernel, Operation, Typed, Variable,
};
use crate::syntax::{
    Attribute, Base, Declaration, Declarator, Derivation, OpenCl, Qualifiers, TypeName,
};
use crate::ty::{Kind, Ty};

/// How many bytes the constants of a program may have in all.
const CONSTANT_LIMIT: u32 = 1 << 26;

impl<'a> Checker<'a, '_> {
    /// Declares each name of `declaration`, and gives `each` what that does at run time.
    pub(super) fn declaration(
        &mut self,
        declaration: &'a Declaration<'a>,
        each: &mut dyn FnMut(Typed<'a>),
    ) {
        let base = self.base_type(&declaration.specifiers);
        for declarator in declaration.declarators {
            let Some(name) = declarator.name else {
                continue;
            };
            match base.and_then(|base| self.declarator(declaration, base, name, declarator)) {
                Ok(effect) => effect.into_iter().for_each(&mut *each),
                Err(_) if self.names.find(name).is_none() => {
                    _ = self.names.declare(name, Meaning::Invalid)
                }
                Err(_) => {}
            }
        }
    }

    fn declarator(
        &mut self,
        declaration: &'a Declaration<'a>,
        base: Ty<'a>,
        name: Symbol,
        declarator: &Declarator<'a>,
    ) -> Outcome<Option<Typed<'a>>> {
        let (specifiers, point) = (&declaration.specifiers, declarator.point);
        let attributes = [specifiers.attributes, declarator.attributes].concat();
        if let [result @ .., Derivation::Function(parameters)] = declarator.derivations
            && !specifiers.is_typedef
        {
            let result = self.derive(point, base, result)?.unqualified();
            let function = self.function(
                Variable {
                    point,
                    name: Some(name),
                    ty: result,
                },
                name,
                parameters,
                has(&attributes, "overloadable"),
            )?;
            if specifiers.is_kernel {
                self.kernel(function, parameters, &attributes)?;
            }
            declaration
                .body
                .as_ref()
                .map(|body| self.define(point, function, body))
                .transpose()?;
            return Ok(None);
        }
        let ty = self.derive(point, base, declarator.derivations)?;
        let ty = self.widened(ty, &attributes)?;
        let ty = self.aligned(ty, &attributes, specifiers.is_typedef)?;
        if specifiers.is_typedef {
            if let Kind::Record(record) = ty.kind
                && record.name.get().is_none()
            {
                record
                    .name
                    .set(Some(self.arena.alloc_str(self.spelling(name))));
            }
            return self.declare(point, name, Meaning::Type(ty)).map(|()| None);
        }
        let is_lasting = specifiers.is_static || self.function.is_none();
        match ty.qualifiers.space {
            Some(Space::Constant) => self.lasting_constant(name, ty, declarator),
            None | Some(Space::Global)
                if is_lasting && (ty.qualifiers.is_const || matches!(ty.kind, Kind::Sampler)) =>
            {
                self.lasting_constant(name, ty, declarator)
            }
            _ if is_lasting => self.fail(
                point,
                "a variable that outlives a kernel must be in the 'constant' address space",
            ),
            Some(Space::Global) => self.fail(
                point,
                "a variable of a function cannot be in the 'global' address space",
            ),
            Some(Space::Local) => self.shared_variable(name, ty, declarator),
            None | Some(Space::Private) => return self.private_variable(name, ty, declarator),
        }
        .map(|()| None)
    }

    fn private_variable(
        &mut self,
        name: Symbol,
        ty: Ty<'a>,
        declarator: &Declarator<'a>,
    ) -> Outcome<Option<Typed<'a>>> {
        let (point, ty) = (
            declarator.point,
            ty.qualified(Qualifiers {
                space: Some(Space::Private),
                ..Qualifiers::default()
            }),
        );
        if ty.scalar() == Some(Scalar::Half) && self.options.without_half {
            return self.fail(point, "with -fp16=0, 'half' can only be pointed to");
        }
        let index = self.locals.len();
        self.locals.push(Variable {
            point,
            name: Some(name),
            ty,
        });
        // Its own initializer may use it, as in `sizeof x`.
        self.declare(
            point,
            name,
            Meaning::Value(self.variable_at(point, ty, Operation::Local(index), None)),
        )?;
        let Some(initializer) = declarator.initializer else {
            return self.size_of(point, ty).map(|_| None);
        };
        let (ty, initializer) = self.initializer(ty, initializer)?;
        self.locals[index].ty = ty;
        self.names.declare(
            name,
            Meaning::Value(self.variable_at(
                point,
                ty,
                Operation::Local(index),
                known(ty, initializer),
            )),
        );
        Ok(Some(self.node(
            point,
            self.pointer_to(ty),
            Operation::Initialize(index, initializer),
        )))
    }

    fn shared_variable(
        &mut self,
        name: Symbol,
        ty: Ty<'a>,
        declarator: &Declarator<'a>,
    ) -> Outcome<()> {
        let point = declarator.point;
        if self
            .function
            .is_none_or(|function| self.program.functions[function].kernel.is_none())
        {
            return self.fail(point, "only a kernel can declare a 'local' variable");
        } else if declarator.initializer.is_some() {
            return self.fail(point, "a 'local' variable cannot have an initializer");
        }
        self.size_of(point, ty)?;
        let variable = self.global(
            Variable {
                point,
                name: Some(name),
                ty,
            },
            Space::Local,
            None,
            None,
        );
        self.declare(point, name, Meaning::Value(variable))
    }

    fn lasting_constant(
        &mut self,
        name: Symbol,
        ty: Ty<'a>,
        declarator: &Declarator<'a>,
    ) -> Outcome<()> {
        let point = declarator.point;
        let value = declarator
            .initializer
            .ok_or_else(|| self.unit.error(point, "a constant needs an initializer"))?;
        let (ty, initializer) = self.initializer(ty, value)?;
        let meaning = match initializer.parts {
            &[(_, handle)] if !ty.is_aggregate() && ty.numeric().is_none() && is_fixed(handle) => {
                handle
            }
            _ => {
                let content = self.content(point, ty, initializer)?;
                self.global(
                    Variable {
                        point,
                        name: Some(name),
                        ty,
                    },
                    Space::Constant,
                    Some(content),
                    known(ty, initializer),
                )
            }
        };
        self.declare(point, name, Meaning::Value(meaning))
    }

    pub(super) fn global(
        &mut self,
        variable: Variable<'a>,
        space: Space,
        content: Option<Vec<u8>>,
        known: Option<Typed<'a>>,
    ) -> Typed<'a> {
        self.program.globals.push(Global {
            variable,
            space,
            content,
        });
        self.variable_at(
            variable.point,
            variable.ty,
            Operation::Global(self.program.globals.len() - 1),
            known,
        )
    }

    /// The bytes of a constant.
    pub(super) fn content(
        &mut self,
        point: Point,
        ty: Ty<'a>,
        initializer: Initializer<'a>,
    ) -> Outcome<Vec<u8>> {
        let size = self.size_of(point, ty)?;
        self.constant_bytes = self.constant_bytes.saturating_add(size);
        if self.constant_bytes > CONSTANT_LIMIT {
            return self.fail(
                point,
                format!("the constants so far are larger than the limit of {CONSTANT_LIMIT} bytes"),
            );
        }
        let mut bytes = vec![0; size as usize];
        for &(offset, part) in initializer.parts {
            if part.ty.is_aggregate() && matches!(part.operation, Operation::Null) {
                bytes[offset as usize..][..self.size_of(point, part.ty)? as usize].fill(0);
                continue;
            }
            let Some((numeric, lanes)) = part.ty.numeric().zip(part.constant()) else {
                return self.fail(
                    part.point,
                    "a constant can only be made of numbers that are known when compiling",
                );
            };
            let places = bytes[offset as usize..].chunks_exact_mut(numeric.scalar.size() as usize);
            places.zip(lanes).for_each(|(place, bits)| {
                place.copy_from_slice(&bits.to_le_bytes()[..place.len()])
            });
        }
        Ok(bytes)
    }

    fn parameter(&mut self, syntax: &TypeName<'a>) -> Outcome<Variable<'a>> {
        let (point, mut ty) = (syntax.declarator.point, self.type_name(syntax)?);
        if let Kind::Array(element, _) = ty.kind {
            ty = self.pointer_to(element.qualified(ty.qualifiers));
        }
        self.size_of(point, ty)?;
        ty.qualifiers.space = Some(Space::Private);
        Ok(Variable {
            point,
            name: syntax.declarator.name,
            ty,
        })
    }

    /// Declares a function, or finds the one that this declares again. `head` has its result type.
    fn function(
        &mut self,
        head: Variable<'a>,
        name: Symbol,
        parameters: &[TypeName<'a>],
        is_overloadable: bool,
    ) -> Outcome<usize> {
        let Variable {
            point, ty: result, ..
        } = head;
        let parameters: Vec<_> = parameters
            .iter()
            .map(|parameter| self.parameter(parameter))
            .collect::<Outcome<_>>()?;
        let parameters = &*self.arena.alloc_slice_copy(&parameters);
        if !result.is_void() {
            self.size_of(point, result)?;
        }
        let last = match self.names.find(name) {
            Some(Meaning::Function(last)) => Some(last),
            _ => None,
        };
        let is_same = |&other: &usize| {
            let other = &self.program.functions[other];
            other.result.is(result)
                && other.parameters.len() == parameters.len()
                && other
                    .parameters
                    .iter()
                    .zip(parameters)
                    .all(|(one, other)| one.ty.is(other.ty))
        };
        let same = self.overloads(last).find(is_same);
        if let Some(same) = same {
            let function = &mut self.program.functions[same];
            if function.definition.is_none() {
                function.parameters = parameters;
            }
            return Ok(same);
        } else if let Some(last) = last.filter(|_| !is_overloadable) {
            self.unit.error(
                point,
                format!(
                    "'{}' is declared again with other types",
                    self.spelling(name)
                ),
            );
            return Err(self.unit.note(
                self.program.functions[last].point,
                "the earlier declaration is here",
            ));
        }
        let index = self.program.functions.len();
        self.program.functions.push(Function {
            point,
            name,
            result,
            parameters,
            overload: last,
            kernel: None,
            definition: None,
        });
        self.declare(point, name, Meaning::Function(index))
            .map(|()| index)
    }

    /// The functions of one name, from the `last`.
    pub(super) fn overloads(&self, last: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(last, |&function| self.program.functions[function].overload)
    }

    /// Makes `function` a kernel, if it is one that a host can call (OpenCL C 6.11).
    fn kernel(
        &mut self,
        function: usize,
        syntax: &[TypeName<'a>],
        attributes: &[Attribute<'a>],
    ) -> Outcome<()> {
        let Function {
            point,
            result,
            parameters,
            ..
        } = self.program.functions[function];
        if !result.is_void() {
            return self.fail(point, "a kernel must return 'void'");
        }
        let mut kernel = self.program.functions[function]
            .kernel
            .take()
            .unwrap_or_default();
        for attribute in attributes {
            if attribute.name == "reqd_work_group_size" {
                kernel.required_size = attribute
                    .arguments
                    .iter()
                    .map(|size| self.count(size))
                    .collect::<Outcome<_>>()?;
                let items = kernel
                    .required_size
                    .iter()
                    .try_fold(1, |all: u32, &size| all.checked_mul(size));
                if kernel.required_size.len() != 3 || matches!(items, None | Some(0)) {
                    return self.fail(
                        attribute.point,
                        "'reqd_work_group_size' takes three numbers above zero, whose product has 32 bits",
                    );
                }
            }
            if attribute.name.ends_with("_hint") || attribute.name.contains("reqd_") {
                kernel.attributes.push(attribute.text.to_owned());
            }
        }
        let names = parameters
            .iter()
            .zip(syntax)
            .map(|(parameter, syntax)| self.argument_type_name(parameter.ty, syntax));
        kernel = Kernel {
            type_names: names.collect(),
            ..kernel
        };
        self.program.functions[function].kernel = Some(kernel);
        for parameter in parameters {
            let problem = match parameter.ty.kind {
                Kind::Pointer(pointee)
                    if matches!(pointee.qualifiers.space, None | Some(Space::Private)) =>
                {
                    "a kernel's pointer must point to 'global', 'constant' or 'local' memory"
                }
                Kind::Pointer(pointee) if pointee.pointee().is_some() => {
                    "a kernel cannot take a pointer to a pointer"
                }
                Kind::Numeric(numeric) if numeric.scalar == Scalar::Bool => {
                    "a kernel cannot take a 'bool'"
                }
                _ => continue,
            };
            self.unit.error(parameter.point, problem);
        }
        Ok(())
    }

    /// What `CL_KERNEL_ARG_TYPE_NAME` gives.
    fn argument_type_name(&self, ty: Ty<'a>, syntax: &TypeName<'a>) -> String {
        let star = if syntax.declarator.derivations.is_empty() {
            ""
        } else {
            "*"
        };
        match (syntax.specifiers.base, ty.pointee().unwrap_or(ty)) {
            (Base::Named(name), _) => format!("{}{star}", self.spelling(name)),
            (Base::Record(record), ty) => format!(
                "{} {ty}{star}",
                if record.is_union { "union" } else { "struct" }
            ),
            (_, ty) => format!("{ty}{star}"),
        }
    }

    fn define(&mut self, point: Point, function: usize, body: &Block<'a, OpenCl>) -> Outcome<()> {
        let Function {
            name,
            parameters,
            ref definition,
            ..
        } = self.program.functions[function];
        if definition.is_some() {
            return self.fail(
                point,
                format!("'{}' is already defined", self.spelling(name)),
            );
        }
        (self.function, self.locals) = (Some(function), parameters.to_vec());
        let mut body = self.in_scope(|checker| {
            for (index, &Variable { point, name, ty }) in parameters.iter().enumerate() {
                let variable = checker.variable_at(point, ty, Operation::Local(index), None);
                _ = name
                    .ok_or(Reported)
                    .and_then(|name| checker.declare(point, name, Meaning::Value(variable)));
            }
            check_body(checker, body)
        });
        body.actions = self.structure(body.actions);
        self.function = None;
        let function = &mut self.program.functions[function];
        (function.point, function.definition) = (
            point,
            Some(Definition {
                locals: std::mem::take(&mut self.locals),
                body,
            }),
        );
        Ok(())
    }
}

/// The value that a variable of type `ty` always has, if it is a constant.
fn known<'a>(ty: Ty<'a>, initializer: Initializer<'a>) -> Option<Typed<'a>> {
    let &[(_, value)] = initializer.parts else {
        return None;
    };
    (ty.is_read_only()
        && !ty.qualifiers.is_volatile
        && value.ty.is(ty)
        && value.constant().is_some())
    .then_some(value)
}

/// Whether a pointer or a sampler is the same wherever it is evaluated.
fn is_fixed(mut handle: Typed) -> bool {
    loop {
        handle = match handle.operation {
            Operation::Sampler(_) | Operation::Null | Operation::Global(_) => return true,
            Operation::Retype(inner) => inner,
            Operation::Offset(inner, index, _) if index.constant().is_some() => inner,
            _ => return false,
        }
    }
}
