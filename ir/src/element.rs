//! Types and attributes. Both are plain Rust values, interned so that equality is one comparison.

use std::any::Any;
use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::name::widen;
use crate::text::{Parser, Printer};
use crate::{Entity, EntityVec, Ir, Parameter, Result};

crate::entity! {
    /// A type or an attribute.
    pub struct Element;
}

/// [`Type`] or [`Attribute`].
pub trait Handle: Copy + Into<Element> {
    /// Whether this is [`Type`].
    const IS_TYPE: bool;
    #[doc(hidden)]
    fn wrap(element: Element) -> Self;
}

macro_rules! handle {
    ($(#[$meta:meta])* $name:ident, $is_type:literal) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(Element);

        impl $name {
            /// Its content, if it is a `T`.
            #[inline]
            pub fn get<T: Definition<Handle = Self>>(self, ir: &Ir) -> Option<&T> {
                self.0.get(ir)
            }

            /// Whether it is a `T`.
            #[inline]
            pub fn is<T: Definition<Handle = Self>>(self, ir: &Ir) -> bool {
                std::ptr::eq(self.info(ir), T::INFO)
            }

            /// What kind it is.
            #[inline]
            pub fn info(self, ir: &Ir) -> &'static ElementInfo {
                self.0.info(ir)
            }

            /// Its text, for a message.
            pub fn display(self, ir: &Ir) -> String {
                crate::text::display(ir, self.0)
            }
        }

        impl Handle for $name {
            const IS_TYPE: bool = $is_type;

            #[inline]
            fn wrap(element: Element) -> Self {
                Self(element)
            }
        }

        impl From<$name> for Element {
            #[inline]
            fn from(handle: $name) -> Self {
                handle.0
            }
        }

        impl Entity for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(Element::from_index(index))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.index()
            }
        }
    };
}

handle!(
    /// The type of a value.
    Type, true
);
handle!(
    /// Constant data on an op.
    Attribute, false
);

/// The handle of the element that [`Ir::new`] interns at `index`.
const fn preset(index: u32) -> Element {
    Element(std::num::NonZeroU32::MIN.saturating_add(index))
}

impl Type {
    /// `none`.
    pub const NONE: Self = Self(preset(0));
    /// `i1`, the type of truth values.
    pub const I1: Self = Self(preset(1));
    /// `i32`.
    pub const I32: Self = Self(preset(2));
    /// `i64`.
    pub const I64: Self = Self(preset(3));
    /// `f32`.
    pub const F32: Self = Self(preset(4));
    /// `f64`.
    pub const F64: Self = Self(preset(5));
}

impl Attribute {
    /// `unit`.
    pub const UNIT: Self = Self(preset(6));
    /// `false`.
    pub const FALSE: Self = Self(preset(7));
    /// `true`.
    pub const TRUE: Self = Self(preset(8));

    /// `true` or `false`.
    pub fn boolean(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }
}

/// A Rust type that is a kind of IR type or attribute. `#[derive(Type)]` and `#[derive(Attribute)]`
/// implement it.
pub trait Definition: Parameter + Any + Clone + Eq + Hash + Send + Sync {
    /// [`Type`] or [`Attribute`].
    type Handle: Handle;
    /// With its dialect, as in `spirv.ptr`.
    const NAME: &'static str;
    /// What a dialect lists.
    const INFO: &'static ElementInfo;

    /// The name under which it is printed once, at the top of the file. Otherwise it is printed in
    /// full at each use.
    fn alias(&self, _ir: &Ir) -> Option<String> {
        None
    }
}

/// How the name of a type or attribute goes with its [`Parameter`] text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `!name`, then the text, which brings its own brackets.
    Named,
    /// `!name<text>`.
    Bracketed,
    /// The text alone, which the core's parser knows.
    Builtin,
}

/// What is known of one kind of type or attribute.
pub struct ElementInfo {
    /// With its dialect, as in `spirv.ptr`.
    pub name: &'static str,
    /// Its documentation.
    pub doc: &'static str,
    /// Whether it is a type, and not an attribute.
    pub is_type: bool,
    pub(crate) spelling: Spelling,
    pub(crate) print: fn(Element, &mut Printer),
    pub(crate) parse: fn(&mut Parser) -> Result<Element>,
    pub(crate) alias: fn(Element, &Ir) -> Option<String>,
    visit: fn(Element, &Ir, &mut dyn FnMut(Element)),
}

impl ElementInfo {
    /// Describes `T`.
    pub const fn new<T: Definition>(doc: &'static str, spelling: Spelling) -> Self {
        Self {
            name: T::NAME,
            doc,
            is_type: T::Handle::IS_TYPE,
            spelling,
            print: |element, printer| {
                if let Some(content) = element.get::<T>(printer.ir) {
                    content.print(printer);
                }
            },
            parse: |parser| T::parse(parser).map(|content| parser.ir.intern(content).into()),
            alias: |element, ir| element.get::<T>(ir)?.alias(ir),
            visit: |element, ir, each| {
                if let Some(content) = element.get::<T>(ir) {
                    content.visit(each);
                }
            },
        }
    }
}

impl Element {
    /// Its content, if it is a `T`.
    #[inline]
    pub fn get<T: Definition>(self, ir: &Ir) -> Option<&T> {
        ir.elements.entries[self].get()
    }

    /// What kind it is.
    #[inline]
    pub fn info(self, ir: &Ir) -> &'static ElementInfo {
        ir.elements.entries[self].info
    }

    /// How deep types and attributes nested in it when it was interned.
    pub fn depth(self, ir: &Ir) -> usize {
        ir.elements.entries[self].depth as usize
    }

    /// Calls `each` on the types and attributes directly in it.
    pub fn visit(self, ir: &Ir, each: &mut dyn FnMut(Element)) {
        (self.info(ir).visit)(self, ir, each);
    }

    /// Its handle as a type or an attribute, if it is one.
    pub fn handle<H: Handle>(self, ir: &Ir) -> Option<H> {
        (self.info(ir).is_type == H::IS_TYPE).then(|| H::wrap(self))
    }
}

struct Entry {
    info: &'static ElementInfo,
    content: Box<dyn Any + Send + Sync>,
    depth: u32,
}

impl Entry {
    #[inline]
    fn get<T: Definition>(&self) -> Option<&T> {
        std::ptr::eq(self.info, T::INFO).then(|| self.content.downcast_ref())?
    }
}

pub(crate) struct Elements {
    entries: EntityVec<Element, Entry>,
    table: HashTable<(Element, u32)>,
}

impl Default for Elements {
    fn default() -> Self {
        const USUAL: usize = 200;
        let mut entries = EntityVec::default();
        entries.reserve(USUAL);
        Self {
            entries,
            table: HashTable::with_capacity(USUAL),
        }
    }
}

impl Elements {
    #[inline]
    fn find<T: Definition>(&self, content: &T) -> Result<Element, u32> {
        let hash = FxBuildHasher.hash_one((T::NAME.len(), content)) as u32;
        let same = |&(element, other): &(Element, u32)| {
            other == hash && self.entries[element].get() == Some(content)
        };
        self.table
            .find(widen(hash), same)
            .map(|&(element, _)| element)
            .ok_or(hash)
    }

    fn entry<T: Definition>(&self, content: T) -> Entry {
        let mut depth = 0;
        content.visit(&mut |inner| depth = self.entries[inner].depth.max(depth));
        Entry {
            info: T::INFO,
            content: Box::new(content),
            depth: depth + 1,
        }
    }

    fn insert(&mut self, entry: Entry, hash: u32) -> Element {
        let element = self.entries.push(entry);
        self.table
            .insert_unique(widen(hash), (element, hash), |&(_, hash)| widen(hash));
        element
    }
}

impl Ir {
    /// The one handle of `content`.
    pub fn intern<T: Definition>(&mut self, content: T) -> T::Handle {
        let elements = &mut self.elements;
        let found = elements.find(&content);
        T::Handle::wrap(found.unwrap_or_else(|hash| elements.insert(elements.entry(content), hash)))
    }

    /// The handle of `content`, if it was ever interned.
    pub fn interned<T: Definition>(&self, content: &T) -> Option<T::Handle> {
        self.elements.find(content).ok().map(T::Handle::wrap)
    }

    /// Interns `content`, in place of an equal one if there is one.
    ///
    /// This is how a type comes to contain itself. Its `Eq` and `Hash` look only at its identity; it
    /// is interned without a body, the body is made from that handle, and then it is redefined.
    pub fn redefine<T: Definition>(&mut self, content: T) -> T::Handle {
        let Ok(element) = self.elements.find(&content) else {
            return self.intern(content);
        };
        self.elements.entries[element] = self.elements.entry(content);
        T::Handle::wrap(element)
    }

    /// How many types and attributes there are, which is a number that no earlier call gave if one
    /// has been interned since.
    pub fn element_count(&self) -> usize {
        self.elements.entries.len()
    }
}
