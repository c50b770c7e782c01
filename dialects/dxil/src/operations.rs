//! DXIL's operations. In LLVM each is a call of a `dx.op.*` function whose first argument is an
//! opcode; here each is an op of its own, made from one row of a generated table.

use shale_ir::{Arity, Ir, Op, OpInfo, Schema, Syntax, Traits, Type, Value, ValueField};

use crate::model::ResourceProperties;
use crate::ops::Code;
use crate::{DIALECT, ShaderKind, Slot, constants, syntax, verify};

/// What the names of the functions of operations start with.
pub const OPERATION_PREFIX: &str = "dx.op.";

/// What an operation may do besides giving its result, as LLVM's attributes say it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Anything.
    Any,
    /// Nothing.
    ReadNone,
    /// Read memory.
    ReadOnly,
    /// Read and write what its operands point at.
    ArgMemOnly,
    /// Anything, and it must not be copied.
    NoDuplicate,
    /// End the shader.
    NoReturn,
}

impl Effect {
    /// The attribute that its function has beside `nounwind`.
    pub fn attribute(self) -> Option<&'static str> {
        match self {
            Self::Any => None,
            Self::ReadNone => Some("readnone"),
            Self::ReadOnly => Some("readonly"),
            Self::ArgMemOnly => Some("argmemonly"),
            Self::NoDuplicate => Some("noduplicate"),
            Self::NoReturn => Some("noreturn"),
        }
    }
}

/// A set of shader stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stages(pub u16);

impl Stages {
    /// Every stage.
    pub const ALL: Self = Self(u16::MAX);

    /// The set of `kinds`.
    pub const fn of(kinds: &[ShaderKind]) -> Self {
        match kinds {
            [] => Self(0),
            [first, rest @ ..] => Self(1u16.unbounded_shl(*first as u32) | Self::of(rest).0),
        }
    }

    /// Whether `kind` is in it.
    pub fn contains(self, kind: ShaderKind) -> bool {
        self.0 & Self::of(&[kind]).0 != 0
    }
}

/// The bits of a set of overloads.
pub(crate) mod overload {
    pub const I1: u16 = 1;
    pub const I8: u16 = 1 << 1;
    pub const I16: u16 = 1 << 2;
    pub const I32: u16 = 1 << 3;
    pub const I64: u16 = 1 << 4;
    pub const F16: u16 = 1 << 5;
    pub const F32: u16 = 1 << 6;
    pub const F64: u16 = 1 << 7;
    /// A pointer to a struct.
    pub const STRUCT: u16 = 1 << 8;
    /// A struct that stands for a resource.
    pub const OBJECT: u16 = 1 << 9;
}

const DERIVATIVE: u8 = 1;
const GRADIENT: u8 = 1 << 1;
const CONVERGENT: u8 = 1 << 2;
const WAVE: u8 = 1 << 3;
const BARRIER: u8 = 1 << 4;
const FEEDBACK: u8 = 1 << 5;

/// One operand of an operation.
#[derive(Clone, Copy, Debug)]
pub struct Formal {
    /// Its name.
    pub name: Param,
    /// Its type.
    pub slot: Slot,
    /// Whether it must be a constant.
    pub constant: bool,
}

/// What is known of an operation.
#[derive(Debug)]
pub struct Operation {
    /// Which it is.
    pub opcode: Opcode,
    /// The number that its calls start with.
    pub number: u16,
    /// Its function's name, between `dx.op.` and the overload.
    pub class: &'static str,
    /// Its operands.
    pub formals: &'static [Formal],
    /// Their names as the specification spells them, with commas between them.
    pub spellings: &'static str,
    /// The type of its result.
    pub result: Slot,
    /// What else it may do.
    pub effect: Effect,
    /// The minor shader model that brought it.
    pub model: u8,
    /// The same for a library, whose linker can put older operations in its place.
    pub model_if_linked: u8,
    /// The stages that have it.
    pub stages: Stages,
    pub(crate) scalar_overloads: u16,
    pub(crate) vector_overloads: u16,
    flags: u8,
}

impl Operation {
    /// Whether it works out derivatives from the neighbouring threads.
    pub fn takes_derivatives(&self) -> bool {
        self.flags & (DERIVATIVE | GRADIENT) != 0
    }

    /// Whether it is a wave or a quad operation.
    pub(crate) fn is_wave(&self) -> bool {
        self.flags & WAVE != 0
    }

    /// Whether it is a barrier.
    pub fn is_barrier(&self) -> bool {
        self.flags & BARRIER != 0
    }

    /// Whether it writes sampler feedback.
    pub fn is_feedback(&self) -> bool {
        self.flags & FEEDBACK != 0
    }
}

const fn traits(number: u16, effect: Effect, flags: u8) -> Traits {
    /// The opcodes of plain arithmetic, which can run anywhere.
    const ARITHMETIC: (u16, u16) = (6, 56);
    let effect = match effect {
        Effect::ReadNone if ARITHMETIC.0 <= number && number <= ARITHMETIC.1 => Traits::PURE,
        Effect::ReadNone => Traits::PURE.with(Traits::UNSPECULATABLE),
        Effect::ReadOnly => Traits::READ_ONLY.with(Traits::UNSPECULATABLE),
        _ => Traits::NONE,
    };
    if flags & (GRADIENT | CONVERGENT | WAVE | BARRIER) == 0 {
        effect
    } else {
        effect.with(Traits::CONVERGENT)
    }
}

static SCHEMA: Schema = Schema {
    doc: "One of DXIL's operations, with the name and the operands that the specification gives it.",
    operands: &[ValueField::new("operands", Arity::Many)],
    results: &[ValueField::new("result", Arity::Optional)],
    syntax: Syntax::Custom {
        print: syntax::print_operation,
        parse: syntax::parse_operation,
    },
    verify: Some(verify::operation),
    ..Schema::EMPTY
};

macro_rules! parameters {
    ($($name:ident)*) => {
        /// The name of an operand of an operation.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Param {
            $(#[doc = concat!("`", stringify!($name), "`.")] $name),*
        }
    };
}

macro_rules! operations {
    ($(
        $number:literal $opcode:ident $name:literal $class:literal [$($scalar:ident)*] [$($vector:ident)*]
        ($($param:ident: $slot:ident $($constant:ident)?),*) $spellings:literal -> $result:ident
        $effect:ident $model:literal $linked:literal [$($stage:ident)*] [$($flag:ident)*];
    )*) => {
        /// Which operation an op is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Opcode {
            $(#[doc = concat!("`", $name, "(", $spellings, ")`.")] $opcode),*
        }

        const COUNT: usize = [$($number),*].len();

        static OPERATIONS: [Operation; COUNT] = [$(Operation {
            opcode: Opcode::$opcode,
            number: $number,
            class: $class,
            formals: &[$(Formal {
                name: Param::$param,
                slot: Slot::$slot,
                constant: !stringify!($($constant)?).is_empty(),
            }),*],
            spellings: $spellings,
            result: Slot::$result,
            effect: Effect::$effect,
            model: $model,
            model_if_linked: $linked,
            stages: match Stages::of(&[$(ShaderKind::$stage),*]) {
                Stages(0) => Stages::ALL,
                some => some,
            },
            scalar_overloads: 0 $(| overload::$scalar)*,
            vector_overloads: 0 $(| overload::$vector)*,
            flags: 0 $(| $flag)*,
        }),*];

        pub(crate) static OPS: [OpInfo; COUNT] = [$(OpInfo {
            name: concat!("dxil.", $name),
            dialect: &DIALECT,
            code: Code::Operation.with(Opcode::$opcode as u32),
            traits: traits($number, Effect::$effect, 0 $(| $flag)*),
            schema: &SCHEMA,
        }),*];
    };
}

include!("generated/operations.rs");

impl Opcode {
    /// The operation that `op` is, if it is one.
    #[inline]
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let (code, which) = Code::of(ir, op);
        (code == Code::Operation).then(|| OPERATIONS[which].opcode)
    }

    /// The operation whose ops are of the kind `info`.
    pub(crate) fn of_kind(info: &OpInfo) -> Self {
        OPERATIONS[info.code as usize >> 8].opcode
    }

    /// The operation whose calls start with `number`.
    pub fn from_number(number: u64) -> Option<Self> {
        let found = OPERATIONS.binary_search_by_key(&number, |operation| operation.number.into());
        found.ok().map(|index| OPERATIONS[index].opcode)
    }

    /// What is known of it.
    #[inline]
    pub fn operation(self) -> &'static Operation {
        &OPERATIONS[self as usize]
    }

    /// Its kind of op.
    #[inline]
    pub fn info(self) -> &'static OpInfo {
        &OPS[self as usize]
    }

    /// Its name in the specification.
    pub fn name(self) -> &'static str {
        &self.info().name["dxil.".len()..]
    }
}

/// An op that is an operation, with its operands by name.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    ir: &'a Ir,
    /// The op.
    pub op: Op,
    /// Which operation it is.
    pub opcode: Opcode,
}

impl<'a> Invocation<'a> {
    /// `op` as an operation, if it is one.
    #[inline]
    pub fn of(ir: &'a Ir, op: Op) -> Option<Self> {
        Some(Self {
            ir,
            op,
            opcode: Opcode::of(ir, op)?,
        })
    }

    /// The operation that gives `value`, if one does.
    pub fn defining(ir: &'a Ir, value: Value) -> Option<Self> {
        Self::of(ir, ir.definition(value)?)
    }

    /// Each operand, with what the table says of it.
    pub fn operands(self) -> impl Iterator<Item = (&'static Formal, Value)> + Clone + use<'a> {
        self.opcode
            .operation()
            .formals
            .iter()
            .zip(self.ir.operands(self.op).iter().copied())
    }

    /// The first operand that has one of `names`.
    pub fn any(self, names: &[Param]) -> Option<Value> {
        self.operands()
            .find(|(formal, _)| names.contains(&formal.name))
            .map(|(_, value)| value)
    }

    /// The operands that have one of `names`.
    pub fn all(self, names: &[Param]) -> shale_ir::Values {
        self.operands()
            .filter(|(formal, _)| names.contains(&formal.name))
            .map(|(_, value)| value)
            .collect()
    }

    /// The operand called `name`, if it has one.
    pub fn get(self, name: Param) -> Option<Value> {
        self.any(&[name])
    }

    /// The operand called `name`, if it has one and that is a constant integer.
    pub fn integer(self, name: Param) -> Option<u64> {
        self.ir.constant_integer(self.get(name)?)
    }

    /// Whether it has an operand called `name` that is not `undef`.
    pub fn is_given(self, name: Param) -> bool {
        self.get(name)
            .is_some_and(|value| !constants::is_undef(self.ir, value))
    }

    /// Its first operand that is a resource handle.
    pub fn handle(self) -> Option<Value> {
        self.operands()
            .find(|(formal, _)| formal.slot == Slot::Handle)
            .map(|(_, value)| value)
    }

    /// What it says that its handle is, if it is an `AnnotateHandle`.
    pub fn annotation(self) -> Option<ResourceProperties> {
        let properties = self
            .get(Param::Props)
            .filter(|_| self.opcode == Opcode::AnnotateHandle)?;
        let words = constants::integers(self.ir, self.ir.constant(properties)?)?;
        Some(ResourceProperties::unpack([
            *words.first()? as u32,
            *words.get(1)? as u32,
        ]))
    }

    /// The type of its result, which may be `void`.
    pub fn result_type(self) -> Type {
        self.ir
            .result(self.op)
            .map_or(Type::NONE, |result| self.ir.type_of(result))
    }

    /// The type that it is overloaded on, which is `void` if it has no overloads.
    pub fn overload(self) -> Type {
        let operands = self.ir.operands(self.op);
        self.opcode
            .find_overload(self.ir, operands, self.result_type())
    }
}
