//! Names in nested blocks, where finding one costs an index and no hashing.

use crate::Symbol;

/// What each name means in the innermost block that declares it.
#[derive(Debug)]
pub struct Scopes<T> {
    /// For each symbol, one more than the index of its innermost binding; 0 for none.
    innermost: Vec<u32>,
    bindings: Vec<Binding<T>>,
    /// The index of the first binding of the innermost scope.
    scope_start: usize,
}

#[derive(Debug)]
struct Binding<T> {
    name: Symbol,
    meaning: T,
    shadowed: u32,
}

/// What [`Scopes::leave`] needs to go back to the enclosing scope.
#[derive(Debug)]
#[must_use]
pub struct OuterScope(usize);

impl<T> Default for Scopes<T> {
    fn default() -> Self {
        Self {
            innermost: Vec::new(),
            bindings: Vec::new(),
            scope_start: 0,
        }
    }
}

impl<T: Copy> Scopes<T> {
    /// Opens a scope.
    pub fn enter(&mut self) -> OuterScope {
        OuterScope(std::mem::replace(
            &mut self.scope_start,
            self.bindings.len(),
        ))
    }

    /// Closes the innermost scope and forgets its names.
    pub fn leave(&mut self, outer: OuterScope) {
        for binding in self.bindings.drain(self.scope_start..).rev() {
            self.innermost[binding.name.index()] = binding.shadowed;
        }
        self.scope_start = outer.0;
    }

    /// Gives `name` a meaning, and returns the one it had in this same scope.
    pub fn declare(&mut self, name: Symbol, meaning: T) -> Option<T> {
        if self.innermost.len() <= name.index() {
            self.innermost
                .resize((name.index() + 1).next_power_of_two(), 0);
        }
        let previous = self.find_since(name, self.scope_start);
        let shadowed = std::mem::replace(
            &mut self.innermost[name.index()],
            self.bindings.len() as u32 + 1,
        );
        self.bindings.push(Binding {
            name,
            meaning,
            shadowed,
        });
        previous
    }

    /// What `name` means here.
    #[inline]
    pub fn find(&self, name: Symbol) -> Option<T> {
        self.find_since(name, 0)
    }

    /// What `name` means, if it was declared after [`Scopes::count`] was `count`.
    #[inline]
    pub fn find_since(&self, name: Symbol, count: usize) -> Option<T> {
        let number = *self.innermost.get(name.index())? as usize;
        (number > count).then(|| self.bindings[number - 1].meaning)
    }

    /// How many declarations the open scopes hold.
    pub fn count(&self) -> usize {
        self.bindings.len()
    }

    /// The names that the open scopes declare.
    pub fn names(&self) -> impl Iterator<Item = Symbol> {
        self.bindings.iter().map(|binding| binding.name)
    }
}
