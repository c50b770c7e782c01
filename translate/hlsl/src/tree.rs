//! Checked expressions. Every name is resolved and every conversion is a node; loads and the copies
//! of `out` arguments are left to the importer.

use std::cell::Cell;

use shale_hlsl::intrinsics::Passing;
use shale_hlsl::{BinaryOperator, Intrinsic, Number, UnaryOperator};
use shale_translate_cfamily::{Point, Symbol};

use crate::program::{FunctionId, GlobalId};
use crate::ty::Ty;

/// A checked expression in the arena.
pub type Checked<'a> = &'a Node<'a>;

#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub ty: Ty<'a>,
    pub point: Point,
    pub category: Category,
    /// Its components, if they are known. It then has no side effects.
    pub value: Option<&'a [Number]>,
    pub kind: Kind<'a>,
}

/// Whether an expression names storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    Value,
    ReadOnly,
    Writable,
}

impl Category {
    pub fn of_place(constant: bool) -> Self {
        if constant {
            Self::ReadOnly
        } else {
            Self::Writable
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Kind<'a> {
    /// Just its value.
    Constant,
    String(&'a str),
    Local(&'a Local<'a>),
    Global(GlobalId),
    Member(Checked<'a>, u32),
    Index(Checked<'a>, Checked<'a>),
    Swizzle(Checked<'a>, &'a [u32]),
    /// What a resource or a pointer leads to, with the subscripts.
    Element(Checked<'a>, &'a [Checked<'a>]),
    /// An element of the heap of samplers, or else of that of resources.
    Heap {
        index: Checked<'a>,
        samplers: bool,
        coherent: bool,
    },
    Cast(Checked<'a>),
    Construct(&'a [Checked<'a>]),
    Unary(UnaryOperator, Checked<'a>),
    Binary(BinaryOperator, Checked<'a>, Checked<'a>),
    /// A `?:` that evaluates both sides.
    Select([Checked<'a>; 3]),
    /// A `?:` that evaluates one side.
    Choose([Checked<'a>; 3]),
    Assign(Checked<'a>, Checked<'a>),
    /// A compound assignment or a step, computed in the type of `operand`.
    Update {
        target: Checked<'a>,
        operator: BinaryOperator,
        operand: Checked<'a>,
        postfix: bool,
    },
    Comma(Checked<'a>, Checked<'a>),
    /// The object comes first. An `in` argument is converted already; an `out` one is not.
    Call(FunctionId, &'a [Checked<'a>]),
    Intrinsic(Intrinsic, &'a [Argument<'a>]),
    Declare(&'a Local<'a>, Option<Checked<'a>>),
    Discard,
    /// An expression of type `void` that does nothing.
    Nothing,
}

/// An argument of an intrinsic.
#[derive(Clone, Copy, Debug)]
pub struct Argument<'a> {
    pub value: Checked<'a>,
    pub passing: Passing,
    /// The type of the parameter.
    pub ty: Ty<'a>,
}

/// A parameter, `this`, or a local variable.
#[derive(Debug)]
pub struct Local<'a> {
    /// Its number within its function, whose parameters come first.
    pub index: u32,
    pub name: Symbol,
    pub point: Point,
    pub ty: Ty<'a>,
    pub constant: bool,
    pub precise: bool,
    pub coherent: bool,
    /// Whether it is declared `nointerpolation`.
    pub flat: bool,
    /// Whether `GetAttributeAtVertex` reads it, or a function that it is passed to does.
    pub read_per_vertex: Cell<bool>,
    /// Whether its storage is the caller's, and may be a global's.
    pub borrowed: bool,
    pub value: Option<&'a [Number]>,
    /// The most that any use asks of it.
    pub demand: Cell<Demand>,
}

/// What the uses of a variable ask of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Demand {
    /// Only its first value, so it needs no storage.
    Value,
    Place,
    Write,
    /// An atomic operation, which a copy cannot stand in for.
    Identity,
}

impl Local<'_> {
    pub fn require(&self, demand: Demand) {
        self.demand.set(self.demand.get().max(demand));
    }
}

impl<'a> Node<'a> {
    /// The variable or the element that this is a part of.
    pub fn root(&'a self) -> Checked<'a> {
        let mut node = self;
        while let Kind::Member(base, _) | Kind::Index(base, _) | Kind::Swizzle(base, _) = node.kind
        {
            node = base;
        }
        node
    }

    /// The local variable that this is a part of.
    pub fn local(&'a self) -> Option<&'a Local<'a>> {
        match self.root().kind {
            Kind::Local(local) => Some(local),
            _ => None,
        }
    }

    /// Its value, if it is a known scalar.
    pub fn number(&self) -> Option<Number> {
        match self.value? {
            &[number] => Some(number),
            _ => None,
        }
    }

    /// Whether evaluating it needlessly is cheap and cannot be noticed.
    pub fn is_harmless(&self) -> bool {
        self.is_harmless_within(4)
    }

    fn is_harmless_within(&self, depth: u32) -> bool {
        let inner = |node: &Self| depth > 0 && node.is_harmless_within(depth - 1);
        match self.kind {
            _ if self.value.is_some() => true,
            Kind::Local(_) | Kind::Global(_) => true,
            Kind::Member(base, _)
            | Kind::Swizzle(base, _)
            | Kind::Cast(base)
            | Kind::Unary(_, base) => inner(base),
            Kind::Binary(BinaryOperator::Divide | BinaryOperator::Remainder, ..) => false,
            Kind::Binary(_, left, right) => inner(left) && inner(right),
            _ => false,
        }
    }
}
