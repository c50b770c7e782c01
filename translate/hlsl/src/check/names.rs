//! Scopes, and what the names in them mean.

use rustc_hash::{FxHashMap, FxHashSet};
use shale_hlsl::{Intrinsic, Number};
use shale_translate_cfamily::{Scopes, Symbol};

use super::templates::TemplateId;
use crate::builtin::BuiltinType;
use crate::program::{FunctionId, GlobalId, RecordId};
use crate::tree::Local;
use crate::ty::{Qualified, Ty};
use crate::word;

/// A namespace, a struct, an enumeration or the parameters of a template. The default is the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);

impl ScopeId {
    pub const FILE: Self = Self(0);
    /// The namespace `vk`.
    pub const VULKAN: Self = Self(1);
    /// The namespace `std`.
    const STANDARD: Self = Self(3);
    /// The namespace `dx`.
    pub const DIRECT3D: Self = Self(4);
    /// Holds the built-in names that have been asked for.
    pub const BUILTIN: Self = Self(2);
}

/// What a name means.
#[derive(Clone, Copy)]
pub(super) enum Entity<'a> {
    Local(&'a Local<'a>),
    Global(GlobalId),
    Field(RecordId, u32),
    /// An enumerator, or a value that a template is given.
    Constant(&'a (Ty<'a>, Number)),
    Functions(&'a Overloads<'a>),
    Intrinsic(Intrinsic),
    /// `ResourceDescriptorHeap`, or if `true` `SamplerDescriptorHeap`.
    Heap(bool),
    Type(&'a Qualified<'a>),
    BuiltinType(BuiltinType),
    /// A template of structs, aliases or variables.
    Template(TemplateId),
    Namespace(ScopeId),
    /// Something whose declaration has an error, so that its uses report no more.
    Poisoned,
}

impl Entity<'_> {
    /// Whether it can start a type.
    pub fn is_type_or_scope(self) -> bool {
        matches!(
            self,
            Self::Type(_)
                | Self::BuiltinType(_)
                | Self::Template(_)
                | Self::Namespace(_)
                | Self::Poisoned
        )
    }
}

/// One of the functions that share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Candidate {
    Function(FunctionId),
    Template(TemplateId),
}

/// A list of candidates, the last declared first.
pub(super) struct Overloads<'a> {
    pub first: Candidate,
    pub rest: Option<&'a Overloads<'a>>,
}

impl<'a> Overloads<'a> {
    pub fn iter(&'a self) -> impl Iterator<Item = Candidate> + use<'a> {
        std::iter::successors(Some(self), |list| list.rest).map(|list| list.first)
    }
}

#[derive(Default)]
pub(super) struct Scope {
    pub parent: Option<ScopeId>,
    /// Scopes whose names count as this one's: bases, and namespaces after `using namespace`.
    pub merged: Vec<ScopeId>,
    /// The struct whose members it holds.
    pub record: Option<RecordId>,
    /// For a struct that is defined in a function, how many local names come before that function's.
    pub outer_locals: Option<usize>,
}

pub(super) struct Names<'a> {
    scopes: Vec<Scope>,
    members: FxHashMap<(ScopeId, Symbol), Entity<'a>>,
    /// Types whose names a variable or a function of the same scope has taken.
    hidden_types: FxHashMap<(ScopeId, Symbol), Entity<'a>>,
    pub locals: Scopes<Entity<'a>>,
    /// The names that the tables of built-ins have been searched for in vain.
    pub not_built_in: FxHashSet<(ScopeId, Symbol)>,
}

impl<'a> Names<'a> {
    pub fn new() -> Self {
        let mut members = FxHashMap::with_capacity_and_hasher(200, Default::default());
        members.insert(
            (ScopeId::FILE, word::VK),
            Entity::Namespace(ScopeId::VULKAN),
        );
        members.insert(
            (ScopeId::BUILTIN, word::STD),
            Entity::Namespace(ScopeId::STANDARD),
        );
        members.insert(
            (ScopeId::BUILTIN, word::DX),
            Entity::Namespace(ScopeId::DIRECT3D),
        );
        members.insert(
            (ScopeId::STANDARD, word::IS_SAME),
            Entity::BuiltinType(BuiltinType::IsSame),
        );
        let namespace = || Scope {
            parent: Some(ScopeId::FILE),
            ..Scope::default()
        };
        Self {
            scopes: vec![
                Scope::default(),
                namespace(),
                Scope::default(),
                namespace(),
                namespace(),
            ],
            members,
            hidden_types: FxHashMap::default(),
            not_built_in: FxHashSet::default(),
            locals: Scopes::default(),
        }
    }

    pub fn add_scope(&mut self, parent: ScopeId) -> ScopeId {
        self.scopes.push(Scope {
            parent: Some(parent),
            ..Scope::default()
        });
        ScopeId(self.scopes.len() as u32 - 1)
    }

    pub fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }

    pub fn scope_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id.0 as usize]
    }

    /// `scope` and those around it.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scope(scope).parent)
    }

    /// Makes the names of `other`, and of all that it has merged, count as those of `scope`.
    pub fn merge(&mut self, scope: ScopeId, other: ScopeId) {
        for added in [vec![other], self.scope(other).merged.clone()].concat() {
            if added != scope && !self.scope(scope).merged.contains(&added) {
                self.scope_mut(scope).merged.push(added);
            }
        }
    }

    /// What `scope` itself declares as `name`.
    #[inline]
    pub fn own(&self, scope: ScopeId, name: Symbol) -> Option<Entity<'a>> {
        self.members.get(&(scope, name)).copied()
    }

    /// The type or the scope that `scope` itself declares as `name`.
    pub fn own_type(&self, scope: ScopeId, name: Symbol) -> Option<Entity<'a>> {
        match self.own(scope, name)? {
            entity if entity.is_type_or_scope() => Some(entity),
            _ => self.hidden_types.get(&(scope, name)).copied(),
        }
    }

    pub fn insert(&mut self, scope: ScopeId, name: Symbol, entity: Entity<'a>) {
        if let Some(hidden @ Entity::Type(_)) = self.members.insert((scope, name), entity) {
            self.hidden_types.insert((scope, name), hidden);
        }
    }

    /// The names that any of `scopes` declares, in the order of their first mention.
    pub fn declared_in(&self, scopes: &[ScopeId]) -> Vec<Symbol> {
        let mut names: Vec<_> = self
            .members
            .keys()
            .filter(|(scope, _)| scopes.contains(scope))
            .map(|&(_, name)| name)
            .collect();
        names.sort_unstable();
        names
    }
}
