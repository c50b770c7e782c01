//! Gives names their meanings and expressions their types, by the rules of C99 and OpenCL C.

mod builtins;
mod calls;
mod conversions;
mod declarations;
mod expressions;
mod initializers;
mod jumps;
mod members;
mod operators;
mod statements;
mod types;

use bumpalo::Bump;
use shale_opencl::{Numeric, Scalar};
use shale_translate_cfamily::{Outcome, Point, Scopes, Symbol, Unit};

use crate::program::{Node, Operation, Program, Typed, Variable};
use crate::syntax::Declaration;
use crate::ty::{Kind, Ty};
use crate::{Options, fold};
use jumps::Labels;

#[derive(Clone, Copy)]
enum Meaning<'a> {
    Type(Ty<'a>),
    Value(Typed<'a>),
    /// The last function of that name.
    Function(usize),
    /// Its declaration has an error, which says all that there is to say.
    Invalid,
}

struct Checker<'a, 'u> {
    unit: &'u mut Unit,
    arena: &'a Bump,
    options: &'u Options,
    names: Scopes<Meaning<'a>>,
    tags: Scopes<Kind<'a>>,
    /// How many tags the scopes around the innermost one have.
    outer_tags: usize,
    program: Program<'a>,
    constant_bytes: u32,
    /// The function being checked, and its variables so far.
    function: Option<usize>,
    locals: Vec<Variable<'a>>,
    labels: Labels,
    /// Whether its statements are those of a `({ ... })`.
    is_in_expression: bool,
    depth: usize,
}

/// Checks `declarations`. What has an error is reported and left out.
pub fn check<'a>(
    unit: &mut Unit,
    arena: &'a Bump,
    options: &Options,
    declarations: &[&'a Declaration<'a>],
) -> Program<'a> {
    let mut checker = Checker {
        unit,
        arena,
        options,
        names: Scopes::default(),
        tags: Scopes::default(),
        outer_tags: 0,
        program: Program::default(),
        constant_bytes: 0,
        function: None,
        locals: Vec::new(),
        labels: Labels::default(),
        is_in_expression: false,
        depth: 0,
    };
    for declaration in declarations {
        checker.declaration(declaration, &mut |_| {});
    }
    checker.program
}

impl<'a> Checker<'a, '_> {
    fn fail<T>(&mut self, point: Point, message: impl Into<String>) -> Outcome<T> {
        Err(self.unit.error(point, message))
    }

    fn spelling(&self, name: Symbol) -> &str {
        &self.unit.symbols[name]
    }

    fn declare(&mut self, point: Point, name: Symbol, meaning: Meaning<'a>) -> Outcome<()> {
        match (self.names.declare(name, meaning), meaning) {
            (None | Some(Meaning::Invalid), _)
            | (Some(Meaning::Function(_)), Meaning::Function(_)) => Ok(()),
            (Some(Meaning::Type(old)), Meaning::Type(new)) if old.is(new) => Ok(()),
            _ => self.fail(
                point,
                format!(
                    "'{}' is already declared in this scope",
                    self.spelling(name)
                ),
            ),
        }
    }

    fn in_scope<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer_tags = std::mem::replace(&mut self.outer_tags, self.tags.count());
        let (names, tags) = (self.names.enter(), self.tags.enter());
        let result = body(self);
        self.names.leave(names);
        self.tags.leave(tags);
        self.outer_tags = outer_tags;
        result
    }

    fn node(&self, point: Point, ty: impl Into<Ty<'a>>, operation: Operation<'a>) -> Typed<'a> {
        self.arena.alloc(Node {
            point,
            ty: ty.into(),
            operation,
        })
    }

    fn constant(&self, point: Point, numeric: Numeric, bits: &[u64]) -> Typed<'a> {
        self.node(
            point,
            numeric,
            Operation::Constant(self.arena.alloc_slice_copy(bits)),
        )
    }

    fn integer(&self, point: Point, scalar: Scalar, value: impl Into<i128>) -> Typed<'a> {
        self.constant(point, scalar.into(), &[fold::wrap(value.into(), scalar)])
    }

    fn pointer_to(&self, pointee: Ty<'a>) -> Ty<'a> {
        Kind::Pointer(self.arena.alloc(pointee)).into()
    }

    /// The variable of type `ty` at the address that `address` gives.
    fn variable_at(
        &self,
        point: Point,
        ty: Ty<'a>,
        address: Operation<'a>,
        known: Option<Typed<'a>>,
    ) -> Typed<'a> {
        self.node(
            point,
            ty,
            Operation::At(self.node(point, self.pointer_to(ty), address), known),
        )
    }
}
