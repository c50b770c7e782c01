//! Declaring names and finding them, and what is said of a name that is not found.

use shale_hlsl::{Intrinsic, Number};
use shale_ir::spelling;
use shale_translate_cfamily::{Outcome, Point, Reported, Symbol};

use super::names::{Candidate, Entity, Overloads};
use super::{Checker, ScopeId};
use crate::builtin;
use crate::syntax::{Path, Segment};
use crate::tree::Local;
use crate::ty::{Qualified, Ty};

/// The built-in types that a misspelt name is compared with.
const COMMON_TYPES: &str = "float float2 float3 float4 float3x3 float4x4 half int int2 int3 \
    uint uint2 uint3 uint4 bool void Texture2D RWTexture2D TextureCube SamplerState \
    StructuredBuffer RWStructuredBuffer ByteAddressBuffer ConstantBuffer";

/// What a name is looked up as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Anything,
    /// A type or a scope. Variables and functions do not hide one.
    Type,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn type_entity(&self, qualified: impl Into<Qualified<'a>>) -> Entity<'a> {
        Entity::Type(self.arena.alloc(qualified.into()))
    }

    /// Declares `name` where the checker is.
    pub(super) fn declare(
        &mut self,
        name: Symbol,
        point: Point,
        entity: Entity<'a>,
    ) -> Outcome<()> {
        if name == Symbol::default() {
            return Ok(());
        }
        let previous = if self.frame.function.is_some() {
            // Before 2021 a variable of a `for` outlives it, and may be declared again.
            let previous = self.names.locals.declare(name, entity);
            let is_strict = self.options.version >= crate::Version::Hlsl2021;
            previous.filter(|previous| is_strict || !matches!(previous, Entity::Local(_)))
        } else {
            let previous = self.names.own(self.frame.scope, name);
            self.names.insert(self.frame.scope, name, entity);
            previous
        };
        match (previous, entity) {
            (None | Some(Entity::Poisoned), _) | (_, Entity::Poisoned) => Ok(()),
            (Some(Entity::Type(before)), Entity::Type(now)) if before.ty == now.ty => Ok(()),
            (
                Some(Entity::Type(Qualified {
                    ty: Ty::Record(_) | Ty::Enumeration(..),
                    ..
                })),
                _,
            ) if !entity.is_type_or_scope() => Ok(()),
            (Some(previous), _) => Err(self.redefinition(name, point, previous)),
        }
    }

    pub(super) fn redefinition(
        &mut self,
        name: Symbol,
        point: Point,
        previous: Entity<'a>,
    ) -> Reported {
        let reported = self.error(point, format!("redefinition of '{}'", self.text(name)));
        let earlier = match previous {
            Entity::Local(local) => local.point,
            Entity::Global(global) => self.program[global].point,
            Entity::Field(record, index) => self.program[record].fields[index as usize].point,
            Entity::Functions(&Overloads {
                first: Candidate::Function(function),
                ..
            }) => self.program[function].syntax.head.point(),
            _ => return reported,
        };
        self.unit.note(earlier, "the earlier definition is here")
    }

    /// Adds `candidate` to the functions called `name` in the current scope.
    pub(super) fn add_overload(
        &mut self,
        name: Symbol,
        point: Point,
        first: Candidate,
    ) -> Outcome<()> {
        let rest = match self.names.own(self.frame.scope, name) {
            Some(Entity::Functions(rest)) => Some(rest),
            None | Some(Entity::Type(_) | Entity::Poisoned) => None,
            Some(previous) => return Err(self.redefinition(name, point, previous)),
        };
        self.names.insert(
            self.frame.scope,
            name,
            Entity::Functions(self.arena.alloc(Overloads { first, rest })),
        );
        Ok(())
    }

    pub(super) fn use_namespace(&mut self, path: &Path<'a>) -> Outcome<()> {
        let Entity::Namespace(used) = self.resolve(path, Wanted::Type)? else {
            return self.fail(
                path.last.point,
                format!("'{}' is no namespace", self.text(path.last.name)),
            );
        };
        if self.frame.function.is_some() {
            self.frame.scope = self.names.add_scope(self.frame.scope);
        }
        self.names.merge(self.frame.scope, used);
        Ok(())
    }

    pub(super) fn use_name(&mut self, path: &Path<'a>) -> Outcome<()> {
        let Segment { name, point, .. } = path.last;
        match self.resolve(path, Wanted::Anything)? {
            Entity::Functions(list) if self.frame.function.is_none() => list
                .iter()
                .try_for_each(|candidate| self.add_overload(name, point, candidate)),
            entity => self.declare(name, point, entity),
        }
    }

    /// What `name` means as a member of `scope`.
    pub(super) fn find_in(
        &mut self,
        scope: ScopeId,
        name: Symbol,
        wanted: Wanted,
    ) -> Option<Entity<'a>> {
        let mut found = self.find_own(scope, name, wanted);
        let inherits = self.names.scope(scope).record.is_some();
        for index in 0..self.names.scope(scope).merged.len() {
            let merged = self.names.scope(scope).merged[index];
            found = match (found, self.find_own(merged, name, wanted)) {
                (Some(Entity::Functions(known)), Some(Entity::Functions(more))) if !inherits => {
                    let prepend = |rest, first| {
                        &*self.arena.alloc(Overloads {
                            first,
                            rest: Some(rest),
                        })
                    };
                    Some(Entity::Functions(more.iter().fold(known, prepend)))
                }
                (found, more) => found.or(more),
            };
        }
        found
    }

    #[inline]
    fn find_own(&mut self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity<'a>> {
        let declared = match wanted {
            Wanted::Anything => self.names.own(scope, name),
            Wanted::Type => self.names.own_type(scope, name),
        };
        if declared.is_some()
            || !matches!(
                scope,
                ScopeId::VULKAN | ScopeId::DIRECT3D | ScopeId::BUILTIN
            )
        {
            return declared;
        }
        if self.names.not_built_in.contains(&(scope, name)) {
            return None;
        }
        let Some(entity) = self.builtin(scope, name) else {
            self.names.not_built_in.insert((scope, name));
            return None;
        };
        self.names.insert(scope, name, entity);
        Some(entity).filter(|entity| wanted == Wanted::Anything || entity.is_type_or_scope())
    }

    #[cold]
    fn builtin(&self, scope: ScopeId, name: Symbol) -> Option<Entity<'a>> {
        let name = self.text(name);
        let (ty, full_name) = match scope {
            ScopeId::VULKAN => (
                builtin::vulkan_type_named(name),
                &*self.arena.alloc_str(&format!("vk::{name}")),
            ),
            ScopeId::DIRECT3D => {
                return builtin::direct3d_type_named(name).map(Entity::BuiltinType);
            }
            _ => (builtin::type_named(name), name),
        };
        Some(match full_name {
            _ if let Some(ty) = ty => Entity::BuiltinType(ty),

            "ResourceDescriptorHeap" => Entity::Heap(false),
            "SamplerDescriptorHeap" => Entity::Heap(true),
            _ if let Some(intrinsic) = Intrinsic::function(full_name) => {
                Entity::Intrinsic(intrinsic)
            }
            _ => {
                let &(_, value) = builtin::CONSTANTS.iter().find(|row| row.0 == full_name)?;
                Entity::Constant(self.arena.alloc((Ty::UINT, Number::Integer(value.into()))))
            }
        })
    }

    /// What `name` means here.
    #[inline]
    pub(super) fn find(&mut self, name: Symbol, wanted: Wanted) -> Option<Entity<'a>> {
        let acceptable =
            |entity: &Entity<'a>| wanted == Wanted::Anything || entity.is_type_or_scope();
        if let Some(local) = self
            .names
            .locals
            .find_since(name, self.frame.hidden_locals)
            .filter(acceptable)
        {
            return Some(local);
        }
        let mut next = Some(self.frame.scope);
        while let Some(scope) = next {
            let found = self.find_in(scope, name, wanted).or_else(|| {
                self.find_around_local_struct(scope, name)
                    .filter(acceptable)
            });
            if found.is_some() {
                return found;
            }
            next = self.names.scope(scope).parent;
        }
        self.find_own(ScopeId::BUILTIN, name, wanted)
    }

    /// A struct that is defined in a function sees that function's types and constants.
    fn find_around_local_struct(&self, scope: ScopeId, name: Symbol) -> Option<Entity<'a>> {
        match self
            .names
            .locals
            .find_since(name, self.names.scope(scope).outer_locals?)?
        {
            Entity::Local(&Local {
                ty,
                value: Some(&[number]),
                ..
            }) => Some(Entity::Constant(self.arena.alloc((ty, number)))),
            Entity::Local(_) => None,
            entity => Some(entity),
        }
    }

    /// The scope that the qualifiers of `path` lead to, if it has any.
    pub(super) fn qualifying_scope(&mut self, path: &Path<'a>) -> Outcome<Option<ScopeId>> {
        let mut scope = path.rooted.then_some(ScopeId::FILE);
        for qualifier in path.qualifiers {
            scope = Some(match self.find_segment(scope, qualifier, Wanted::Type)? {
                Entity::Namespace(namespace) => namespace,
                entity => match self.named_type(entity, qualifier)?.ty {
                    ty @ Ty::Record(record) => {
                        self.instantiate_content(ty)?;
                        self.program[record].scope
                    }
                    Ty::Enumeration(enumeration, _) => self.program[enumeration].scope,
                    Ty::Foreign(feature) => return Err(self.foreign(feature, qualifier.point)),
                    ty => {
                        return self.fail(
                            qualifier.point,
                            format!("'{}' has no members to name with '::'", self.spell(ty)),
                        );
                    }
                },
            });
        }
        Ok(scope)
    }

    /// What `path` means, before any arguments of its last name are applied.
    #[inline]
    pub(super) fn resolve(&mut self, path: &Path<'a>, wanted: Wanted) -> Outcome<Entity<'a>> {
        let scope = if path.is_qualified() {
            self.qualifying_scope(path)?
        } else {
            None
        };
        self.find_segment(scope, &path.last, wanted)
    }

    fn find_segment(
        &mut self,
        scope: Option<ScopeId>,
        segment: &Segment<'a>,
        wanted: Wanted,
    ) -> Outcome<Entity<'a>> {
        let found = match scope {
            None => self.find(segment.name, wanted),
            Some(ScopeId::FILE) => self
                .find_in(ScopeId::FILE, segment.name, wanted)
                .or_else(|| self.find_own(ScopeId::BUILTIN, segment.name, wanted)),
            Some(scope) => self.find_in(scope, segment.name, wanted),
        };
        match found {
            Some(Entity::Poisoned) => Err(Reported),
            Some(entity) => Ok(entity),
            None => Err(self.unknown_name(scope, segment, wanted)),
        }
    }

    #[cold]
    fn unknown_name(
        &mut self,
        scope: Option<ScopeId>,
        segment: &Segment<'a>,
        wanted: Wanted,
    ) -> Reported {
        if self.unit.muted || self.unit.error_count() > shale_translate_cfamily::ERROR_LIMIT {
            return self.error(segment.point, "");
        }
        let name = self.text(segment.name);

        let (fault, scopes, mut known): (_, Vec<_>, Vec<_>) = match (scope, wanted) {
            (Some(scope), _) => (
                format!("there is no member named '{name}' here"),
                vec![scope],
                Vec::new(),
            ),
            (None, Wanted::Type) => (
                format!("unknown type name '{name}'"),
                self.names.outwards(self.frame.scope).collect(),
                COMMON_TYPES.split(' ').collect(),
            ),
            (None, Wanted::Anything) => {
                let locals = self
                    .names
                    .locals
                    .names()
                    .skip(self.frame.hidden_locals)
                    .map(|local| self.text(local));
                let known = locals
                    .chain(Intrinsic::functions().map(|intrinsic| intrinsic.name()))
                    .chain(COMMON_TYPES.split(' '));
                (
                    format!("use of undeclared identifier '{name}'"),
                    self.names.outwards(self.frame.scope).collect(),
                    known.collect(),
                )
            }
        };
        known.extend(self.declared_names(&scopes));
        let message = suggest(fault, name, known);
        self.error(segment.point, message)
    }

    /// The names in `scopes` and in those that they have merged.
    pub(super) fn declared_names(&self, scopes: &[ScopeId]) -> Vec<&str> {
        let merged = scopes
            .iter()
            .flat_map(|&scope| &self.names.scope(scope).merged);
        let all: Vec<_> = scopes.iter().chain(merged).copied().collect();
        self.names
            .declared_in(&all)
            .into_iter()
            .map(|name| self.text(name))
            .collect()
    }
}

/// `fault`, followed by the one of `known` that `name` may be a misspelling of.
pub(super) fn suggest<'n>(
    fault: String,
    name: &str,
    known: impl IntoIterator<Item = &'n str>,
) -> String {
    match spelling::closest(name, known.into_iter().filter(|&known| known != name)) {
        Some(meant) => format!("{fault}; did you mean '{meant}'?"),
        None => fault,
    }
}
