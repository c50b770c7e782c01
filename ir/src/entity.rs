//! Handles, and the vectors that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A small copyable handle that indexes a vector.
pub trait Entity: Copy + Eq + std::hash::Hash {
    /// The handle of the item at `index`.
    fn from_index(index: usize) -> Self;
    /// The position of the item, counted from 0.
    fn index(self) -> usize;
}

/// Declares a handle: a `NonZeroU32` newtype, so that an `Option` of it is four bytes too.
#[macro_export]
macro_rules! entity {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident;) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(::std::num::NonZeroU32);

        impl $crate::Entity for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                let number = u32::try_from(index + 1).ok().and_then(::std::num::NonZeroU32::new);
                Self(number.expect("memory runs out before 32-bit handles do"))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl ::std::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                write!(f, "{}#{}", stringify!($name), self.0)
            }
        }
    };
}

/// A vector that hands out a handle for each item pushed.
#[derive(Clone, Debug)]
pub struct EntityVec<K, V> {
    items: Vec<V>,
    key: PhantomData<K>,
}

impl<K, V> Default for EntityVec<K, V> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            key: PhantomData,
        }
    }
}

impl<K: Entity, V> EntityVec<K, V> {
    /// Appends an item.
    #[inline]
    pub fn push(&mut self, item: V) -> K {
        let key = self.next_key();
        self.items.push(item);
        key
    }

    /// The handle that the next item will get.
    #[inline]
    pub fn next_key(&self) -> K {
        K::from_index(self.items.len())
    }

    /// How many items there are.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Makes room for `additional` items.
    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional);
    }

    /// Every handle, in order.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = K> + ExactSizeIterator + use<K, V> {
        (0..self.items.len()).map(K::from_index)
    }

    /// Every item, in order.
    pub fn values(&self) -> &[V] {
        &self.items
    }
}

impl<K, V> FromIterator<V> for EntityVec<K, V> {
    fn from_iter<I: IntoIterator<Item = V>>(items: I) -> Self {
        Self {
            items: items.into_iter().collect(),
            key: PhantomData,
        }
    }
}

impl<K: Entity, V> Index<K> for EntityVec<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        &self.items[key.index()]
    }
}

impl<K: Entity, V> IndexMut<K> for EntityVec<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut self.items[key.index()]
    }
}

/// A table beside an [`EntityVec`], in which every handle starts with the default value.
///
/// It has pages that are made on first use. The handles of one function lie close together, so a
/// table for a function costs little however large its module is.
#[derive(Clone, Debug)]
pub struct EntityMap<K, V> {
    pages: Vec<Option<Box<[V; PAGE]>>>,
    default: V,
    key: PhantomData<K>,
}

const PAGE: usize = 128;

impl<K, V: Default> Default for EntityMap<K, V> {
    fn default() -> Self {
        Self {
            pages: Vec::new(),
            default: V::default(),
            key: PhantomData,
        }
    }
}

impl<K: Entity, V> Index<K> for EntityMap<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        match self.pages.get(key.index() / PAGE) {
            Some(Some(page)) => &page[key.index() % PAGE],
            _ => &self.default,
        }
    }
}

impl<K: Entity, V: Clone> IndexMut<K> for EntityMap<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        let number = key.index() / PAGE;
        if number >= self.pages.len() {
            self.pages.resize_with(number + 1, || None);
        }
        &mut self.pages[number].get_or_insert_with(|| new_page(&self.default))[key.index() % PAGE]
    }
}

#[cold]
fn new_page<V: Clone>(default: &V) -> Box<[V; PAGE]> {
    vec![default.clone(); PAGE]
        .try_into()
        .ok()
        .expect("the vector has the length of a page")
}
