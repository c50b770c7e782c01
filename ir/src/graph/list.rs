//! The doubly linked list that holds a block's ops, a region's blocks and a block's incoming edges.

use super::{Block, Edge, Graph, Op, Region};

/// An item's place in a list.
pub(super) struct Link<Item, Parent> {
    pub parent: Option<Parent>,
    pub previous: Option<Item>,
    pub next: Option<Item>,
}

impl<Item, Parent> Default for Link<Item, Parent> {
    fn default() -> Self {
        Self {
            parent: None,
            previous: None,
            next: None,
        }
    }
}

/// The ends of a list.
pub(super) struct List<Item> {
    pub first: Option<Item>,
    pub last: Option<Item>,
}

impl<Item> Default for List<Item> {
    fn default() -> Self {
        Self {
            first: None,
            last: None,
        }
    }
}

/// A handle whose record has a [`Link`].
pub(super) trait Linked: Copy {
    type Parent: Copy;

    fn link(self, graph: &mut Graph) -> &mut Link<Self, Self::Parent>;
    fn list(parent: Self::Parent, graph: &mut Graph) -> &mut List<Self>;

    /// Takes the item out of its list, if it is in one.
    #[inline]
    fn unlink(self, graph: &mut Graph) {
        let Link {
            parent: Some(parent),
            previous,
            next,
        } = std::mem::take(self.link(graph))
        else {
            return;
        };
        match previous {
            Some(previous) => previous.link(graph).next = next,
            None => Self::list(parent, graph).first = next,
        }
        match next {
            Some(next) => next.link(graph).previous = previous,
            None => Self::list(parent, graph).last = previous,
        }
    }

    /// Puts an item that is in no list before `next`, or else at the end.
    #[inline]
    fn link_into(self, graph: &mut Graph, parent: Self::Parent, next: Option<Self>) {
        let previous = match next {
            Some(next) => next.link(graph).previous.replace(self),
            None => Self::list(parent, graph).last.replace(self),
        };
        match previous {
            Some(previous) => previous.link(graph).next = Some(self),
            None => Self::list(parent, graph).first = Some(self),
        }
        *self.link(graph) = Link {
            parent: Some(parent),
            previous,
            next,
        };
    }
}

macro_rules! linked {
    ($item:ident in $items:ident, $parent:ident in $parents:ident.$list:ident) => {
        impl Linked for $item {
            type Parent = $parent;

            #[inline]
            fn link(self, graph: &mut Graph) -> &mut Link<Self, $parent> {
                &mut graph.$items[self].link
            }

            #[inline]
            fn list(parent: $parent, graph: &mut Graph) -> &mut List<Self> {
                &mut graph.$parents[parent].$list
            }
        }
    };
}

linked!(Op in ops, Block in blocks.ops);
linked!(Block in blocks, Region in regions.blocks);
linked!(Edge in edges, Block in blocks.incoming);
