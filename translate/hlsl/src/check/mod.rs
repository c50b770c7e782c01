//! The type checker: a syntax tree to a [`Program`].
//!
//! Declarations are checked in source order. The bodies of methods wait for the end of their
//! struct, and those of templates for the end of the file, and are checked only if they are called.
//!
//! The folders follow the grammar: [`declarations`], [`types`], [`expressions`] and [`templates`].
//! Each needs the others, as a type may hold an expression and a name may instantiate a template, so
//! all are methods of one [`Checker`].
//!
//! Its state is in parts with one job each: [`Names`] has the scopes, [`Templates`] the instances,
//! [`Frame`] the function being checked. What needs no state is outside this module: the rules of
//! [conversion](crate::conversion) and the [folding](crate::fold) of constants.

mod call_graph;
mod declarations;
mod expressions;
mod lookup;
mod names;
mod obstacles;
mod statements;
mod templates;
mod traces;
mod types;

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use shale_hlsl::{Number, Scalar};
use shale_ir::Ir;
use shale_ir::nesting::descend;
use shale_translate_cfamily::{Outcome, Point, Reported, Symbol, Unit};

use crate::Options;
use crate::ir_types::IrTypes;
use crate::program::{FunctionId, GlobalId, Program, RecordId};
use crate::syntax::Declaration;
use crate::tree::{Category, Checked, Kind, Local, Node};
use crate::ty::Ty;
use names::Names;
pub use names::ScopeId;
use templates::Templates;

struct Checker<'a, 'u> {
    unit: &'u mut Unit,
    ir: &'u mut Ir,
    ir_types: &'u mut IrTypes<'a>,
    arena: &'a Bump,
    options: &'a Options,
    program: Program<'a>,
    names: Names<'a>,
    templates: Templates<'a>,
    overloads: expressions::Resolved<'a>,
    /// The type and the value of each number that has been read.
    literals: FxHashMap<Symbol, (Scalar, &'a [Number])>,
    /// Each `vk::ext_type` that is written, with its number.
    named_spirv_types: Vec<(u32, Point)>,
    obstacles: Vec<obstacles::Obstacle>,
    /// The capabilities and the extensions that functions ask for.
    requirements: Vec<(FunctionId, shale_hlsl::Requirements)>,
    frame: Frame<'a>,
    /// How deep the checker has recursed.
    depth: usize,
}

/// Where the checker is: in a function, in an initializer, or between declarations.
#[derive(Default)]
struct Frame<'a> {
    /// Where names that are not local are looked up and declared.
    scope: ScopeId,
    /// How many local names belong to the frames around this one.
    hidden_locals: usize,
    function: Option<FunctionId>,
    this: Option<&'a Local<'a>>,
    /// The struct whose members are being declared.
    record: Option<RecordId>,
    /// The `cbuffer` whose members are being declared.
    buffer: Option<GlobalId>,
    local_count: u32,
    /// The local variable whose initializer is being checked.
    initializing: Option<u32>,
    callees: Vec<(FunctionId, Point)>,
    has_effects: bool,
    /// Whether only the type of the current expression matters, so that it calls nothing.
    unevaluated: bool,
    /// Whether a `switch` on an enumeration may cover all that can happen without a `default`.
    switches_on_enumeration: bool,
}

/// Checks `declarations`. Errors go to `unit`.
pub fn check<'a>(
    unit: &mut Unit,
    ir: &mut Ir,
    ir_types: &mut IrTypes<'a>,
    arena: &'a Bump,
    options: &'a Options,
    declarations: &'a [Declaration<'a>],
) -> Program<'a> {
    let mut checker = Checker {
        unit,
        ir,
        ir_types,
        arena,
        options,
        program: Program {
            native_16_bit_types: options.native_16_bit_types,
            ..Program::default()
        },
        names: Names::new(),
        templates: Templates::default(),
        overloads: FxHashMap::default(),
        literals: FxHashMap::default(),
        named_spirv_types: Vec::new(),
        obstacles: Vec::new(),
        requirements: Vec::new(),
        frame: Frame::default(),
        depth: 0,
    };
    // After a syntax error the rest of the file is missing, and a template may need it.
    let is_whole = checker.unit.status().is_ok();
    checker.declarations(declarations);
    if is_whole {
        checker.check_used_instances();
        checker.require_spirv_types();
    }
    if checker.unit.status().is_ok() {
        _ = checker.entry_points();
    }
    if checker.unit.status().is_ok()
        && let Ok(reached) = call_graph::check(checker.unit, &checker.program)
    {
        checker.report_obstacles(&reached);
        checker.gather_requirements(&reached);
    }
    checker.program
}

impl<'a> Checker<'a, '_> {
    /// Runs `body` in a new frame, which sees the names of `scope` and no local ones.
    fn in_scope<T>(&mut self, scope: ScopeId, body: impl FnOnce(&mut Self) -> T) -> T {
        let inner = Frame {
            scope,
            hidden_locals: self.names.locals.count(),
            ..Frame::default()
        };
        let (outer, locals) = (
            std::mem::replace(&mut self.frame, inner),
            self.names.locals.enter(),
        );
        let result = self.deeper(body);
        self.names.locals.leave(locals);
        self.frame = outer;
        result
    }

    /// Runs `body`, which may recurse.
    #[inline]
    fn deeper<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = descend(self.depth, || body(self));
        self.depth -= 1;
        result
    }

    /// Runs `body` with errors and warnings reported or not.
    fn muting<T>(&mut self, muted: bool, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.unit.muted, muted);
        let result = body(self);
        self.unit.muted = outer;
        result
    }

    #[cold]
    fn error(&mut self, point: Point, message: impl Into<String>) -> Reported {
        self.unit.error(point, message)
    }

    #[cold]
    fn fail<T>(&mut self, point: Point, message: impl Into<String>) -> Outcome<T> {
        Err(self.error(point, message))
    }

    fn text(&self, symbol: Symbol) -> &str {
        &self.unit.symbols[symbol]
    }

    fn spell(&self, ty: Ty<'a>) -> String {
        self.program.spell(ty, &self.unit.symbols)
    }

    fn ir_type(&mut self, ty: Ty<'a>) -> shale_ir::Type {
        self.ir_types.get(self.ir, self.unit, &self.program, ty)
    }

    /// A node that is a value which is not known.
    #[inline]
    fn node(&self, ty: Ty<'a>, point: Point, kind: Kind<'a>) -> Checked<'a> {
        self.arena.alloc(Node {
            ty,
            point,
            category: Category::Value,
            value: None,
            kind,
        })
    }

    /// A node that is a value with the components `numbers`.
    #[inline]
    fn constant(&self, ty: Ty<'a>, point: Point, numbers: &[Number]) -> Checked<'a> {
        self.known(ty, point, self.arena.alloc_slice_copy(numbers))
    }

    /// Likewise, for components that are in the arena.
    #[inline]
    fn known(&self, ty: Ty<'a>, point: Point, numbers: &'a [Number]) -> Checked<'a> {
        self.arena.alloc(Node {
            ty,
            point,
            category: Category::Value,
            value: Some(numbers),
            kind: Kind::Constant,
        })
    }
}
