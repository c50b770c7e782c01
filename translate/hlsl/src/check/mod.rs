//! The type checker: a syntax tree to a [`Program`].
//!
//! Declarations are checked in source order. The bodies of methods wait for the end of their
//! struct, and those of templates for the end of the file, and are checked only if they are called.
//!
//! The state is in parts with one job each: [`Names`] has the scopes, [`Templates`] the instances,
//! [`Frame`] the function being checked. What needs no state is outside this module: the rules of
//! [conversion](crate::conversion) and the [folding](crate::fold) of constants.

mod arguments;
mod attributes;
mod builtin_types;
mod call_graph;
mod calls;
mod converting;
mod entry_points;
mod expressions;
mod functions;
mod globals;
mod initializers;
mod intrinsics;
mod lookup;
mod members;
mod names;
mod operators;
mod overloads;
mod records;
mod statements;
mod templates;
mod types;
mod variables;

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use shale_ir::Ir;
use shale_ir::nesting::descend;
use shale_translate_cfamily::{ERROR_LIMIT, Outcome, Point, Reported, Symbol, Unit};

use crate::ir_types::IrTypes;
use crate::program::{FunctionId, GlobalId, Program, RecordId};
use crate::syntax::{Declaration, Segment};
use crate::tree::{Category, Checked, Kind, Local, Node};
use crate::ty::Ty;
use crate::{Options, fold};
pub use names::ScopeId;
use names::{Entity, Names};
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
    overloads: intrinsics::Resolved<'a>,
    /// Each `vk::ext_type` that is written, with its number.
    named_spirv_types: Vec<(u32, Point)>,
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
        named_spirv_types: Vec::new(),
        frame: Frame::default(),
        depth: 0,
    };
    // After a syntax error the rest of the file is missing, and a template may need it.
    let is_whole = checker.unit.status().is_ok();
    checker.declarations(declarations);
    if is_whole {
        checker.check_called_instances();
        checker.require_spirv_types();
    }
    if checker.unit.status().is_ok() {
        _ = checker.entry_points();
    }
    if checker.unit.status().is_ok() {
        _ = call_graph::check(checker.unit, &checker.program);
    }
    checker.program
}

impl<'a> Checker<'a, '_> {
    fn declarations(&mut self, declarations: &'a [Declaration<'a>]) {
        for declaration in declarations {
            if self.unit.error_count() > ERROR_LIMIT {
                return;
            }
            _ = self.deeper(|checker| checker.declaration(declaration));
        }
    }

    /// Checks a declaration that does nothing at run time.
    fn declaration(&mut self, declaration: &'a Declaration<'a>) -> Outcome<()> {
        match *declaration {
            Declaration::Empty => Ok(()),
            Declaration::Variables(variables) => self.variables(variables, false, &mut |_| {}),
            Declaration::Function(function) => self.function_declaration(function),
            Declaration::Buffer(buffer) => self.buffer(buffer),
            Declaration::Template(template) => self.template_declaration(template),
            Declaration::Instantiation(name) => self
                .resolve_type(name)
                .and_then(|instance| self.complete(instance.ty, name.point)),
            Declaration::Namespace(name, members) => self.namespace(name, members),
            Declaration::UsingNamespace(path) => self.use_namespace(path),
            Declaration::Using(path) => self.use_name(path),
            Declaration::Assertion(condition, message) => {
                match self.truth_value(condition)?.number() {
                    Some(number) if fold::truth(number) => Ok(()),
                    Some(_) => self.fail(
                        condition.point,
                        format!("static assertion failed: {message}"),
                    ),
                    None => self.fail(condition.point, "a static assertion takes a constant"),
                }
            }
        }
    }

    fn namespace(&mut self, name: Segment<'a>, members: &'a [Declaration<'a>]) -> Outcome<()> {
        if self.frame.function.is_some() || self.frame.record.is_some() {
            return self.fail(
                name.point,
                "a namespace cannot stand in a function or a struct",
            );
        }
        let scope = match self.names.own(self.frame.scope, name.name) {
            _ if name.name == Symbol::default() => self.frame.scope,
            Some(Entity::Namespace(scope)) => scope,
            _ => {
                let scope = self.names.add_scope(self.frame.scope);
                self.declare(name.name, name.point, Entity::Namespace(scope))?;
                scope
            }
        };
        let outer = std::mem::replace(&mut self.frame.scope, scope);
        self.declarations(members);
        self.frame.scope = outer;
        Ok(())
    }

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
    fn constant(&self, ty: Ty<'a>, point: Point, numbers: &[shale_hlsl::Number]) -> Checked<'a> {
        let value = Some(&*self.arena.alloc_slice_copy(numbers));
        self.arena.alloc(Node {
            ty,
            point,
            category: Category::Value,
            value,
            kind: Kind::Constant,
        })
    }
}
