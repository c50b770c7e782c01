//! Declarations of variables, sorted by where they stand; `typedef`s and local variables.

use std::cell::Cell;

use shale_hlsl::SpirvType;
use shale_translate_cfamily::{Outcome, Point, Symbol};

use super::subjects::Subject;
use crate::check::Checker;
use crate::check::lookup::Wanted;
use crate::check::names::Entity;
use crate::syntax::{BaseType, Declared, TypeName, Variables};
use crate::tree::{Category, Checked, Demand, Kind, Local};
use crate::ty::{Qualified, Ty};
use crate::word;

impl<'a> Checker<'a, '_> {
    /// Declares each name of `variables`, and gives `each` what that does at run time.
    pub fn variables(
        &mut self,
        variables: Variables<'a>,
        bypassable: bool,
        each: &mut dyn FnMut(Checked<'a>),
    ) -> Outcome<()> {
        let element = (!self.is_deduced(variables.ty)).then(|| self.resolve_type(variables.ty));
        for declared in variables.each() {
            let qualified = match element {
                Some(element) => element.and_then(|element| self.with_lengths(element, &declared)),
                None => self.variable_type(&declared),
            };
            let outcome =
                qualified.and_then(|qualified| self.variable(&declared, qualified, bypassable));
            match outcome {
                Ok(action) => action.into_iter().for_each(&mut *each),
                Err(_) => self.declare(declared.name(), declared.point(), Entity::Poisoned)?,
            }
        }
        Ok(())
    }

    /// Whether `name` is `auto`.
    fn is_deduced(&mut self, name: &TypeName<'a>) -> bool {
        matches!(name.base, BaseType::Named(path) if path.as_name() == Some(word::AUTO))
            && self.find(word::AUTO, Wanted::Type).is_none()
    }

    /// The type of a variable, which may be that of its initializer.
    pub fn variable_type(&mut self, declared: &Declared<'a>) -> Outcome<Qualified<'a>> {
        match declared.declarator.initializer {
            _ if !self.is_deduced(declared.ty) => self.declared_type(declared),
            None => self.fail(
                declared.point(),
                "a variable of type 'auto' needs an initializer",
            ),
            Some(initializer) => {
                let value = self.expression(initializer)?;
                Ok(Qualified {
                    constant: declared.has(word::CONST),
                    ..self.concrete(value).ty.into()
                })
            }
        }
    }

    fn variable(
        &mut self,
        declared: &Declared<'a>,
        qualified: Qualified<'a>,
        bypassable: bool,
    ) -> Outcome<Option<Checked<'a>>> {
        match self.frame.record {
            _ if declared.has(word::TYPEDEF) => self.alias(declared, qualified)?,
            _ if declared.declarator.name.is_qualified() => {
                self.define_static_member(declared, qualified)?
            }
            _ if self.frame.function.is_some() && !declared.has(word::STATIC) => {
                return self.local(declared, qualified, bypassable).map(Some);
            }
            Some(record) if !declared.has(word::STATIC) => {
                self.field(record, declared, qualified)?
            }
            _ => return self.global(declared, qualified),
        }
        Ok(None)
    }

    pub fn alias(&mut self, declared: &Declared<'a>, mut qualified: Qualified<'a>) -> Outcome<()> {
        self.require_suitable(declared, Subject::Alias)?;
        if !declared.declarator.annotations.is_empty() || declared.declarator.initializer.is_some()
        {
            return self.fail(
                declared.point(),
                "a 'typedef' cannot have a semantic, a register or an initializer",
            );
        }
        if let Ty::Spirv(ty, _) = &mut qualified.ty
            && let Some(spirv) = ty.get::<SpirvType>(self.ir).cloned()
            && !declared.attributes.is_empty()
        {
            let requirements = self
                .annotate(declared, Ty::Void.into())?
                .annotations
                .requirements;
            *ty = self.ir.intern(SpirvType {
                requirements,
                ..spirv
            });
        }
        // `typedef struct { ... } S;` gives the struct its name.
        if let (
            TypeName {
                base: BaseType::Record(_),
                ..
            },
            Ty::Record(record),
        ) = (declared.ty, qualified.ty)
            && self.program[record].name == Symbol::default()
        {
            self.program[record].name = declared.name();
        }
        self.declare(
            declared.name(),
            declared.point(),
            self.type_entity(qualified),
        )
    }

    /// A variable of the current function, which no name leads to yet.
    pub fn new_local(&mut self, name: Symbol, point: Point, ty: Ty<'a>) -> Local<'a> {
        self.frame.local_count += 1;
        let demand = Cell::new(if self.options.keep_variables || ty.is_stateful() {
            Demand::Place
        } else {
            Demand::Value
        });
        Local {
            index: self.frame.local_count - 1,
            name,
            point,
            ty,
            constant: false,
            precise: false,
            coherent: false,
            flat: false,
            read_per_vertex: Cell::new(false),
            borrowed: false,
            value: None,
            demand,
        }
    }

    pub fn local(
        &mut self,
        declared: &Declared<'a>,
        qualified: Qualified<'a>,
        bypassable: bool,
    ) -> Outcome<Checked<'a>> {
        let (name, point, ty) = (declared.name(), declared.point(), qualified.ty);
        self.require_local(declared, ty)?;
        let local = Local {
            constant: qualified.constant,
            precise: declared.has(word::PRECISE),
            coherent: qualified.coherent,
            ..self.new_local(name, point, ty)
        };
        let is_final = !local.constant && !matches!(ty, Ty::Array(_, None));
        let mut local = &*self.arena.alloc(local);
        // The name is in scope in its own initializer, where it has no value yet.
        self.frame.initializing = Some(local.index);
        if is_final {
            self.declare(name, point, Entity::Local(local))?;
        }
        let written = declared.declarator.initializer;
        let initializer = written.map(|it| self.initial_value(it, ty)).transpose()?;
        self.frame.initializing = None;
        // `RayQuery<0>()` is a query that is as new as one without an initializer.
        let initializer = initializer
            .filter(|it| !matches!((it.kind, it.category), (Kind::Local(_), Category::Value)));
        if !is_final {
            let known = initializer.and_then(|it| it.value);
            local = self.arena.alloc(Local {
                ty: self.settled_type(ty, initializer, point)?,
                value: known.filter(|_| local.constant),
                demand: local.demand.clone(),
                read_per_vertex: Cell::new(false),
                ..*local
            });
            self.declare(name, point, Entity::Local(local))?;
        }
        if bypassable || local.precise || initializer.is_none() {
            local.require(Demand::Place);
        }
        let initializer = initializer.map(|value| self.received(value, local.coherent));
        Ok(self.node(Ty::Void, point, Kind::Declare(local, initializer)))
    }

    /// Requires that `declared`, of type `ty`, may stand in a function.
    fn require_local(&mut self, declared: &Declared<'a>, ty: Ty<'a>) -> Outcome<()> {
        self.require_suitable(declared, Subject::Local)?;
        self.complete(ty, declared.point())?;
        self.note_requirements(declared.attributes)?;
        let fault = match (ty, declared.declarator.annotations) {
            (_, [_, ..]) => "a local variable cannot have a semantic, a register or an offset",
            (Ty::String, _) => "a string can only be a global variable",

            _ => return Ok(()),
        };
        self.fail(declared.point(), fault)
    }

    /// The type of a variable, whose initializer may give the length of an array.
    pub fn settled_type(
        &mut self,
        written: Ty<'a>,
        initializer: Option<Checked<'a>>,
        point: Point,
    ) -> Outcome<Ty<'a>> {
        match initializer.map_or(written, |initializer| initializer.ty) {
            Ty::Array(element, None)
                if element.innermost().resource().is_none() || initializer.is_none() =>
            {
                self.fail(point, "this array needs a length or an initializer")
            }
            ty => Ok(ty),
        }
    }
}
