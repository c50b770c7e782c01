//! The static tables that describe dialects and ops.

use std::any::Any;

use super::{AnyType, Constraint, ConstraintInfo, Property, PropertyInfo, Traits};
use crate::text::{OpState, Parser, Printer};
use crate::{ElementInfo, Ir, Op, Result, Type, Value};

/// Static structs of function pointers, found by their Rust type with [`Ir::interface`]. Any crate
/// can define one; [`interfaces`](crate::interfaces) has those that the generic passes use.
pub type Interfaces = &'static [&'static (dyn Any + Sync)];

/// A named set of ops, types and attributes.
pub struct DialectInfo {
    /// What its ops' names start with.
    pub name: &'static str,
    /// Its documentation.
    pub doc: &'static str,
    /// Its ops, as in `|| &[Clamp::INFO]`. This is a function because ops point back at their dialect.
    pub ops: fn() -> &'static [&'static OpInfo],
    /// More ops, for a dialect that has them in tables.
    pub op_tables: fn() -> &'static [&'static [OpInfo]],
    /// Its types and attributes, as in `MatrixType::INFO`.
    pub elements: &'static [&'static ElementInfo],
    /// Interfaces that hold for all of its ops.
    pub interfaces: Interfaces,
}

impl DialectInfo {
    /// A dialect with nothing in it, to fill in with `..DialectInfo::EMPTY`.
    pub const EMPTY: Self = Self {
        name: "",
        doc: "",
        ops: || &[],
        op_tables: || &[],
        elements: &[],
        interfaces: &[],
    };

    /// All of its ops.
    pub fn all_ops(&self) -> impl Iterator<Item = &'static OpInfo> {
        (self.op_tables)()
            .iter()
            .copied()
            .flatten()
            .chain((self.ops)().iter().copied())
    }

    /// Its interface of type `I`.
    #[inline]
    pub fn interface<I: Any>(&self) -> Option<&'static I> {
        find(self.interfaces)
    }
}

#[inline]
fn find<I: Any>(interfaces: Interfaces) -> Option<&'static I> {
    interfaces
        .iter()
        .find_map(|&interface| (interface as &dyn Any).downcast_ref())
}

/// A kind of op. Its address is its identity, so it must be a `static` or lie in one.
pub struct OpInfo {
    /// With its dialect, as in `hlsl.clamp`.
    pub name: &'static str,
    /// The dialect that lists it.
    pub dialect: &'static DialectInfo,
    /// A number of the dialect's choosing, such as an opcode, to `match` on.
    pub code: u32,
    /// What holds for every op of this kind.
    pub traits: Traits,
    /// Its fields and hooks.
    pub schema: &'static Schema,
}

impl PartialEq for OpInfo {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for OpInfo {}

impl std::hash::Hash for OpInfo {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl std::fmt::Debug for OpInfo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

/// The fields of an op and its hooks. Kinds of the same shape may share one.
pub struct Schema {
    /// Its documentation.
    pub doc: &'static str,
    /// Its operands. If more than one varies in length, its last slot is [`SEGMENT_SIZES`].
    pub operands: &'static [ValueField],
    /// Its results, of which at most one varies in length.
    pub results: &'static [ValueField],
    /// Its attribute slots.
    pub attributes: &'static [AttributeField],
    /// The names of its regions.
    pub regions: &'static [&'static str],
    /// Whether each region has exactly one block.
    pub single_block: bool,
    /// Its successors, of which only the last may vary in length.
    pub successors: &'static [SuccessorField],
    /// Its custom text form.
    pub syntax: Syntax,
    /// Gives the type of its one result from its operands.
    pub infer: Option<fn(&mut Ir, &[Value]) -> Type>,
    /// Checks what the fields and traits cannot say. Those have been checked when it is called.
    pub verify: Option<fn(&Ir, Op) -> Result<()>>,
    /// Its interfaces, which come before those of its dialect.
    pub interfaces: Interfaces,
}

impl Schema {
    /// An op with no fields, to fill in with `..Schema::EMPTY`.
    pub const EMPTY: Self = Self {
        doc: "",
        operands: &[],
        results: &[],
        attributes: &[],
        regions: &[],
        single_block: false,
        successors: &[],
        syntax: Syntax::Generic,
        infer: None,
        verify: None,
        interfaces: &[],
    };

    /// The slot of the attribute called `name`.
    pub fn slot(&self, name: &str) -> Option<usize> {
        self.attributes.iter().position(|field| field.name == name)
    }

    /// Whether the last slot says how many values each operand has.
    #[inline]
    pub fn is_segmented(&self) -> bool {
        self.attributes
            .last()
            .is_some_and(|field| field.name == SEGMENT_SIZES.name)
    }
}

/// How many values or edges a field has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// Exactly one.
    One,
    /// None or one.
    Optional,
    /// Any number.
    Many,
}

impl Arity {
    /// Whether `count` is such a number.
    #[inline]
    pub fn allows(self, count: usize) -> bool {
        match self {
            Self::One => count == 1,
            Self::Optional => count <= 1,
            Self::Many => true,
        }
    }
}

/// A named operand or result.
#[derive(Clone, Copy)]
pub struct ValueField {
    /// Its name.
    pub name: &'static str,
    /// How many values it has.
    pub arity: Arity,
    /// What types they may have.
    pub constraint: &'static ConstraintInfo,
}

impl ValueField {
    /// A field of any type.
    pub const fn new(name: &'static str, arity: Arity) -> Self {
        Self::of::<AnyType>(name, arity)
    }

    /// A field whose types meet `C`.
    pub const fn of<C: Constraint>(name: &'static str, arity: Arity) -> Self {
        Self {
            name,
            arity,
            constraint: C::CONSTRAINT,
        }
    }
}

/// A named attribute slot.
#[derive(Clone, Copy)]
pub struct AttributeField {
    /// Its name.
    pub name: &'static str,
    /// What it may hold.
    pub content: &'static PropertyInfo,
}

impl AttributeField {
    /// A slot that holds a `T`.
    pub const fn of<T: Property>(name: &'static str) -> Self {
        Self {
            name,
            content: T::PROPERTY,
        }
    }
}

/// The slot that says how many values each operand has, where that cannot be worked out.
pub const SEGMENT_SIZES: AttributeField =
    AttributeField::of::<crate::builtin::DenseArrayAttr>("operandSegmentSizes");

/// A named successor.
#[derive(Clone, Copy)]
pub struct SuccessorField {
    /// Its name.
    pub name: &'static str,
    /// How many edges it has.
    pub arity: Arity,
}

/// How an op is written after its name.
#[derive(Clone, Copy)]
pub enum Syntax {
    /// Only in the generic form.
    Generic,
    /// By an assembly format.
    Format(&'static [Directive]),
    /// By hand. The printer starts with a space, if it prints anything.
    Custom {
        /// Prints an op that has been verified.
        print: fn(&mut Printer, Op),
        /// Fills in the op.
        parse: fn(&mut Parser, &mut OpState) -> Result<()>,
    },
}

/// One item of an assembly format. A number is a position in the matching list of the [`Schema`].
#[derive(Clone, Copy, Debug)]
pub enum Directive {
    /// `` `word` `` or punctuation. The empty one takes away the space before the next item, and a
    /// blank puts one there.
    Literal(&'static str),
    /// `$operand`.
    Operand(u8),
    /// `$attribute`, without the name of its kind. `$sym_name` is written `@name`.
    Attribute(u8),
    /// `$region`.
    Region(u8),
    /// `$successor`, with its arguments.
    Successor(u8),
    /// `type($operand)`.
    OperandType(u8),
    /// `type($result)`.
    ResultType(u8),
    /// `functional-type`: the types of all operands and results, as `(a, b) -> c`.
    FunctionalType,
    /// `attr-dict`: the dictionary, and the slots that the format does not name.
    Dictionary {
        /// Whether it is `attr-dict-with-keyword`, and starts with `attributes`.
        keyword: bool,
        /// A bit for each slot that the format names.
        elided: u64,
    },
    /// `( ... $field^ ... )?`: items that are there only if the anchor is.
    Optional(Anchor, &'static [Directive]),
}

/// The field whose presence decides an optional group.
#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    /// An operand that has a value.
    Operand(u8),
    /// A result that has a value.
    Result(u8),
    /// A slot that is filled.
    Attribute(u8),
    /// A region that has a block.
    Region(u8),
    /// A successor that has an edge.
    Successor(u8),
}

/// Finds an interface as [`Ir::interface`] does, but searches a dialect only when it changes.
pub struct InterfaceCache<I: 'static> {
    last: Option<(&'static DialectInfo, Option<&'static I>)>,
}

impl<I> Default for InterfaceCache<I> {
    fn default() -> Self {
        Self { last: None }
    }
}

impl<I: Any> InterfaceCache<I> {
    /// The interface that `op` has, or else that its dialect has.
    #[inline]
    pub fn get(&mut self, ir: &Ir, op: Op) -> Option<&'static I> {
        let info = ir.info(op);
        find(info.schema.interfaces).or_else(|| self.of_dialect(info.dialect))
    }

    /// The interface that `dialect` has.
    #[inline]
    pub fn of_dialect(&mut self, dialect: &'static DialectInfo) -> Option<&'static I> {
        match self.last {
            Some((last, found)) if std::ptr::eq(last, dialect) => found,
            _ => self.last.insert((dialect, dialect.interface())).1,
        }
    }
}

impl Ir {
    /// The interface of type `I` that `op` has, or else that its dialect has.
    #[inline]
    pub fn interface<I: Any>(&self, op: Op) -> Option<&'static I> {
        let info = self.info(op);
        find(info.schema.interfaces).or_else(|| info.dialect.interface())
    }
}
