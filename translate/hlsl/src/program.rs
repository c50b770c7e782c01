//! A checked translation unit: its structs, variables and functions, which the importer reads.

use std::fmt::Write;
use std::ops::{Index, IndexMut};

use rustc_hash::{FxHashMap, FxHashSet};
use shale_flow::Inlining;
use shale_hlsl::{
    Annotations, Binding, Direction, Number, Requirements, Scalar, Stage, StageAttributes, Storage,
};
use shale_ir::Name;
use shale_translate_cfamily::control::Body;
use shale_translate_cfamily::{Point, Symbol, Symbols};

use crate::check::ScopeId;
use crate::content::Content;
use crate::syntax;
use crate::tree::{Checked, Kind, Local};
use crate::ty::Ty;

macro_rules! tables {
    ($($table:ident: $id:ident => $item:ty,)*) => {
        #[derive(Default)]
        pub struct Program<'a> {
            $(pub $table: Vec<$item>,)*
            pub entry_points: Vec<EntryPoint>,
            pub exports: Vec<FunctionId>,
            /// What the initializers of global variables call.
            pub startup_calls: Vec<FunctionId>,
            /// The types that calls of `vk::ext_type_def` functions define, by number.
            pub spirv_types: FxHashMap<u32, shale_ir::Type>,
            /// The names of the declarations that matter even if nothing uses them.
            pub traces: FxHashSet<Point>,
            /// `-enable-16bit-types`.
            pub native_16_bit_types: bool,
        }

        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct $id(pub usize);

            impl<'a> Index<$id> for Program<'a> {
                type Output = $item;

                fn index(&self, id: $id) -> &$item {
                    &self.$table[id.0]
                }
            }

            impl<'a> IndexMut<$id> for Program<'a> {
                fn index_mut(&mut self, id: $id) -> &mut $item {
                    &mut self.$table[id.0]
                }
            }
        )*
    };
}

tables! {
    records: RecordId => Record<'a>,
    enumerations: EnumerationId => Enumeration,
    globals: GlobalId => Global<'a>,
    functions: FunctionId => Function<'a>,
}

/// A struct, a class or an interface.
pub struct Record<'a> {
    pub name: Symbol,
    pub point: Point,
    /// The template arguments as a message shows them.
    pub arguments: &'a str,
    pub scope: ScopeId,
    /// The base, if there is one, comes first.
    pub fields: Vec<Field<'a>>,
    /// `None` until its definition ends.
    pub content: Option<Content>,
    pub is_interface: bool,
    /// Whether its fields say which stages read and write them, though it is no `[raypayload]`.
    pub is_unmarked_payload: bool,
}

pub struct Field<'a> {
    pub name: Symbol,
    pub point: Point,
    pub ty: Ty<'a>,
    /// How many components come before it in its struct.
    pub first_component: u64,
    pub is_base: bool,
    pub constant: bool,
    pub bits: Option<u32>,
    /// What follows its name in the source.
    pub written: &'a [syntax::Annotation<'a>],
    pub annotations: Annotations,
}

pub struct Enumeration {
    pub name: Symbol,
    pub scope: ScopeId,
    pub scoped: bool,
    /// Whether its enumerators have been given.
    pub defined: bool,
}

/// A variable that outlives a call, or a `cbuffer`, whose type is then `void`.
#[derive(Clone)]
pub struct Global<'a> {
    pub name: Symbol,
    pub point: Point,
    pub ty: Ty<'a>,
    pub storage: Storage,
    pub constant: bool,
    pub buffer: Option<GlobalId>,
    pub binding: Binding,
    pub annotations: Annotations,
    pub initializer: Option<Checked<'a>>,
    /// Whether its initializer has side effects, and so runs even if it is unused.
    pub has_effects: bool,
    /// Whether the shader writes to this uniform, and so works on a copy.
    pub copied: bool,
    /// The instance of a template whose static member this is, while that has no definition.
    pub undefined_in: Option<RecordId>,
}

impl<'a> Global<'a> {
    pub fn new(name: Symbol, point: Point, ty: Ty<'a>, storage: Storage) -> Self {
        Self {
            name,
            point,
            ty,
            storage,
            constant: false,
            buffer: None,
            binding: Binding::default(),
            annotations: Annotations::default(),
            initializer: None,
            has_effects: false,
            copied: false,
            undefined_in: None,
        }
    }

    /// The value that it always has.
    pub fn value(&self) -> Option<&'a [Number]> {
        self.initializer
            .filter(|_| self.constant && self.storage == Storage::Static)?
            .value
    }
}

pub struct Function<'a> {
    pub name: Symbol,
    /// Its definition, or else its first declaration.
    pub syntax: &'a syntax::Function<'a>,
    /// Where the names in `syntax` are looked up.
    pub scope: ScopeId,
    /// The struct of `this`.
    pub owner: Option<RecordId>,
    pub parameters: &'a [Parameter<'a>],
    pub result: Ty<'a>,
    /// Whether the result is `globallycoherent`.
    pub coherent: bool,
    pub inlining: Option<Inlining>,
    pub instruction: Option<Box<Instruction>>,
    pub definition: Option<Definition<'a>>,
    /// Whether the pipeline calls it, and so passes every argument as a place.
    pub is_entry: bool,
}

impl<'a> Function<'a> {
    /// The parameter at `position`, counted with `this`, unless that is `this`.
    pub fn parameter_at(&self, position: usize) -> Option<&'a Parameter<'a>> {
        self.parameters
            .get(position.checked_sub(self.owner.is_some().into())?)
    }

    /// Whether the argument at `position` is passed as a place.
    pub fn is_place(&self, position: usize) -> bool {
        let parameter = self.parameter_at(position);
        self.is_entry || parameter.is_none_or(|it| it.takes_place() || it.ty.is_stateful())
    }
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub ty: Ty<'a>,
    pub direction: Direction,
    pub constant: bool,
    /// Whether it is the argument itself: `groupshared` or `vk::ext_reference`.
    pub is_reference: bool,
    /// Whether its argument must be `groupshared`.
    pub is_shared: bool,
    /// `vk::ext_literal`.
    pub is_literal: bool,
    pub default: Option<syntax::Expression<'a>>,
}

impl Parameter<'_> {
    /// Whether its argument must name storage.
    pub fn takes_place(&self) -> bool {
        self.direction != Direction::In || self.is_reference
    }
}

#[derive(Clone, Copy)]
pub struct Definition<'a> {
    /// `this`, if there is one, then the parameters.
    pub parameters: &'a [&'a Local<'a>],

    pub body: Body<'a, Checked<'a>>,
    /// Each call that it makes.
    pub callees: &'a [(FunctionId, Point)],
    /// Whether it may change anything but its own variables.
    pub has_effects: bool,
}

/// What `vk::ext_instruction` or `vk::ext_type_def` says of a function.
#[derive(Default)]
pub struct Instruction {
    pub opcode: u32,
    pub set: Option<Name>,
    /// The number of the `vk::ext_type` that a call defines.
    pub defines_type: Option<u32>,
    pub requirements: Requirements,
}

pub struct EntryPoint {
    pub stage: Stage,
    pub attributes: StageAttributes,
    pub signature: Signature,
    pub patch_constants: Option<Signature>,
}

/// A function that the pipeline calls.
pub struct Signature {
    pub function: FunctionId,
    pub parameters: Vec<shale_hlsl::Parameter>,
    pub result: Annotations,
    /// Where `vk::builtin` marks the result, if it does.
    pub builtin_location: Option<shale_ir::Location>,
}

impl<'a> Program<'a> {
    /// What `scalar` is computed as. With 16-bit types, a minimum precision differs from the type
    /// of that width only for overloads.
    pub fn actual(&self, scalar: Scalar) -> Scalar {
        if self.native_16_bit_types && scalar.is_minimum_precision() {
            Scalar::of(scalar.class(), 16)
        } else {
            scalar
        }
    }

    pub fn is_bit_field(&self, node: Checked<'a>) -> bool {
        match node.kind {
            Kind::Member(base, index) if let Ty::Record(record) = base.ty => {
                self[record].fields[index as usize].bits.is_some()
            }
            _ => false,
        }
    }

    pub fn base_of(&self, record: RecordId) -> Option<RecordId> {
        match self[record].fields.first()? {
            &Field {
                is_base: true,
                ty: Ty::Record(base),
                ..
            } => Some(base),
            _ => None,
        }
    }

    /// `record`, then its base, and so on.
    pub fn lineage(&self, record: RecordId) -> impl Iterator<Item = RecordId> {
        std::iter::successors(Some(record), |&record| self.base_of(record))
    }

    /// How many steps of inheritance lead from `base` to `derived`.
    pub fn inheritance(&self, derived: RecordId, base: RecordId) -> Option<usize> {
        self.lineage(derived).position(|record| record == base)
    }

    /// `ty` as the source writes it.
    pub fn spell(&self, ty: Ty<'a>, symbols: &Symbols) -> String {
        let named = |name: Symbol| {
            if name == Symbol::default() {
                "(anonymous)"
            } else {
                &symbols[name]
            }
        };
        let mut text = match ty.innermost() {
            Ty::Numeric(numeric) => numeric.to_string(),
            Ty::Enumeration(enumeration, _) => named(self[enumeration].name).to_owned(),
            Ty::Record(record) => [named(self[record].name), self[record].arguments].concat(),
            Ty::Resource(resource) => match resource.element {
                Some(element) => format!(
                    "{}<{}>",
                    resource.object.name(),
                    self.spell(element, symbols)
                ),
                None => resource.object.name(),
            },
            Ty::Pointer(&pointee, _) => {
                format!("vk::BufferPointer<{}>", self.spell(pointee, symbols))
            }
            Ty::DefinedSpirv(number) => format!("vk::ext_type<{number}>"),
            Ty::Spirv(..) => "vk::SpirvType".to_owned(),
            Ty::IntegralConstant(..) => "vk::integral_constant".to_owned(),
            Ty::HeapElement(_) => "an element of a descriptor heap".to_owned(),
            Ty::Foreign(feature) => format!("a type of {feature}"),
            Ty::String => "string".to_owned(),
            Ty::Void | Ty::Array(..) => "void".to_owned(),
        };
        let mut level = ty;
        while let Ty::Array(&element, length) = level {
            _ = write!(
                text,
                "[{}]",
                length.map(|length| length.to_string()).unwrap_or_default()
            );
            level = element;
        }
        text
    }
}
