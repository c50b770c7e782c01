//! A checked program: typed expressions in which every conversion is explicit.

use shale_opencl::{BinaryOperator, Builtin, Rounding, Space, UnaryOperator};
use shale_translate_cfamily::control::{Actions, Body};
use shale_translate_cfamily::{Point, Symbol};

use crate::ty::Ty;

pub type Typed<'a> = &'a Node<'a>;

/// An expression. One of a struct or an array gives the address of its value.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub point: Point,
    pub ty: Ty<'a>,
    pub operation: Operation<'a>,
}

#[derive(Clone, Copy)]
pub enum Operation<'a> {
    /// The bits of each lane.
    Constant(&'a [u64]),
    /// The null pointer, or in an [`Initializer`] a struct or an array of zeros.
    Null,
    Sampler(u32),
    /// The address of one of [`Definition::locals`].
    Local(usize),
    /// The address of one of [`Program::globals`].
    Global(usize),
    /// What is at an address, and its value if that is a constant. It alone can be assigned to, by
    /// itself or through a swizzle.
    At(Typed<'a>, Option<Typed<'a>>),
    /// A pointer, an index and a stride.
    Offset(Typed<'a>, Typed<'a>, u32),
    /// The same value, with another type of pointer or with none.
    Retype(Typed<'a>),
    Cast(Typed<'a>),
    Construct(&'a [Typed<'a>]),
    /// Lane 3 of a vector of three is undefined.
    Swizzle(Typed<'a>, &'a [u32]),
    Unary(UnaryOperator, Typed<'a>),
    Binary(BinaryOperator, Typed<'a>, Typed<'a>),
    /// A condition and two sides, of which only one is evaluated unless the condition is a vector.
    Conditional([Typed<'a>; 3]),
    Comma(Typed<'a>, Typed<'a>),
    /// Statements that no jump leaves, and then the value, if there is one.
    Block(Actions<'a, Typed<'a>>, Option<Typed<'a>>),
    /// A jump, and its target. Neither is left once a function has been checked.
    Goto(u32),
    Label(u32),
    Assign(&'a Assignment<'a>),
    /// In [`Assignment::combined`], the target's old value.
    Old,
    /// In [`Assignment::combined`], the assignment's value.
    New,
    /// Fills a local variable, and gives its address.
    Initialize(usize, Initializer<'a>),
    /// Copies a struct that is being returned to where the caller wants it.
    Deliver(Typed<'a>),
    Call(usize, &'a [Typed<'a>]),
    Builtin(Builtin, Option<Rounding>, &'a [Typed<'a>]),
}

pub struct Assignment<'a> {
    pub target: Typed<'a>,
    pub value: Typed<'a>,
    /// What a compound assignment stores.
    pub combined: Option<Typed<'a>>,
    pub gives_old: bool,
}

/// The first value of a variable.
#[derive(Clone, Copy)]
pub struct Initializer<'a> {
    /// Values, each with its offset in bytes. A later one overwrites an earlier.
    pub parts: &'a [(u32, Typed<'a>)],
    /// Whether something has no part, and so is zero.
    pub has_gaps: bool,
}

impl<'a> Node<'a> {
    pub fn constant(&self) -> Option<&'a [u64]> {
        match self.operation {
            Operation::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    /// Its value, if it is a constant integer.
    pub fn integer(&self) -> Option<i128> {
        let scalar = self.ty.scalar().filter(|scalar| !scalar.is_float())?;
        Some(crate::fold::integer(self.constant()?[0], scalar).value())
    }
}

#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub point: Point,
    pub name: Option<Symbol>,
    pub ty: Ty<'a>,
}

pub struct Global<'a> {
    pub variable: Variable<'a>,
    pub space: Space,
    pub content: Option<Vec<u8>>,
}

pub struct Function<'a> {
    pub point: Point,
    pub name: Symbol,
    pub result: Ty<'a>,
    pub parameters: &'a [Variable<'a>],
    /// The one before it that has its name, if they are `overloadable`.
    pub overload: Option<usize>,
    pub kernel: Option<Kernel>,
    pub definition: Option<Definition<'a>>,
}

#[derive(Default)]
pub struct Kernel {
    pub required_size: Vec<u32>,
    pub attributes: Vec<String>,
    /// How each parameter's type is spelled.
    pub type_names: Vec<String>,
}

pub struct Definition<'a> {
    /// The parameters, then the other variables.
    pub locals: Vec<Variable<'a>>,
    pub body: Body<'a, Typed<'a>>,
}

#[derive(Default)]
pub struct Program<'a> {
    pub globals: Vec<Global<'a>>,
    pub functions: Vec<Function<'a>>,
}
