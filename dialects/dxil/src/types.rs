//! LLVM 3.7's types. Integers, floats, vectors and functions are the builtin ones, and `none` is
//! `void`.

use shale_ir::builtin::{FloatType, FunctionType, IntegerType, VectorType};
use shale_ir::{Ir, Name, Type};

/// The address spaces that DXIL gives a meaning.
pub mod address_space {
    /// An invocation's own variables, and constants.
    pub const DEFAULT: u32 = 0;
    /// `groupshared` memory.
    pub const GROUP_SHARED: u32 = 3;
    /// Any memory.
    pub const GENERIC: u32 = 4;
    /// The records that the nodes of a work graph pass on.
    pub const NODE_RECORD: u32 = 6;
}

/// A pointer, which in LLVM 3.7 knows what it points at.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "dxil.ptr", format = "`<` $pointee (`,` $space^)? `>`")]
pub struct PointerType {
    /// What it points at.
    pub pointee: Type,
    space: Option<u32>,
}

impl PointerType {
    /// A pointer into one [`address_space`].
    pub fn new(pointee: Type, address_space: u32) -> Self {
        Self {
            pointee,
            space: (address_space != 0).then_some(address_space),
        }
    }

    /// Its [`address_space`].
    pub fn address_space(self) -> u32 {
        self.space.unwrap_or(0)
    }
}

/// An array.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "dxil.array", format = "`<` $length `x` $element `>`")]
pub struct ArrayType {
    /// How many elements it has.
    pub length: u64,
    /// The type of each.
    pub element: Type,
}

/// A struct.
#[derive(Type, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[ty(name = "dxil.struct", alias = StructType::alias)]
pub struct StructType {
    /// A literal struct has none, and one that LLVM leaves unnamed has a number.
    pub name: Option<Name>,
    /// The types of its members.
    pub members: Vec<Type>,
    /// Whether there is no padding between them.
    pub packed: bool,
    /// Whether its members are unknown.
    pub opaque: bool,
}

impl StructType {
    /// Its name without the parts that most names have.
    fn alias(&self, ir: &Ir) -> Option<String> {
        let name = ir.text(self.name?);
        let short = ["dx.types.", "struct.", "class."]
            .iter()
            .find_map(|prefix| name.strip_prefix(prefix));
        let words = short
            .unwrap_or(name)
            .split(|c: char| !c.is_ascii_alphanumeric());
        let alias = words
            .filter(|word| !word.is_empty())
            .take(6)
            .collect::<Vec<_>>()
            .join("_");
        Some(if alias.starts_with(char::is_alphabetic) {
            alias
        } else {
            format!("struct{alias}")
        })
    }
}

/// The types of LLVM that no DXIL value has, except `metadata` in calls of debug intrinsics.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "dxil.special")]
pub enum SpecialType {
    /// A block.
    Label,
    /// An 80-bit float.
    #[keyword = "x86_fp80"]
    X86Fp80,
    /// A 128-bit float.
    #[keyword = "fp128"]
    Fp128,
    /// A pair of doubles.
    #[keyword = "ppc_fp128"]
    PpcFp128,
    /// Metadata that is passed to a function.
    Metadata,
    /// An MMX register.
    #[keyword = "x86_mmx"]
    X86Mmx,
}

/// A type, in a form to `match` on.
#[derive(Clone, Copy, Debug)]
pub enum Shape<'a> {
    /// `void`.
    Void,
    /// An integer of so many bits.
    Integer(u32),
    /// `half`, `float` or `double`, by its bits.
    Float(u32),
    /// A vector.
    Vector(VectorType),
    /// An array.
    Array(ArrayType),
    /// A struct.
    Struct(&'a StructType),
    /// A pointer.
    Pointer(PointerType),
    /// A function.
    Function(&'a FunctionType),
    /// One of the rest of LLVM's types.
    Special(SpecialType),
    /// A type that LLVM does not have.
    Foreign,
}

impl<'a> Shape<'a> {
    /// The shape of `ty`.
    #[inline]
    pub fn of(ir: &'a Ir, ty: Type) -> Self {
        match ty {
            Type::F32 => Self::Float(32),
            Type::I32 => Self::Integer(32),
            Type::I1 => Self::Integer(1),
            _ => Self::look_up(ir, ty),
        }
    }

    fn look_up(ir: &'a Ir, ty: Type) -> Self {
        if let Some(&integer) = ty.get::<IntegerType>(ir) {
            let is_signless = integer == IntegerType::signless(integer.width);
            return if is_signless {
                Self::Integer(integer.width)
            } else {
                Self::Foreign
            };
        }
        if let Some(&float) = ty.get::<FloatType>(ir) {
            let is_ieee = FloatType::ieee(float.width()) == Some(float);
            return if is_ieee {
                Self::Float(float.width())
            } else {
                Self::Foreign
            };
        }
        (ty.get(ir).map(Self::Struct))
            .or_else(|| ty.get(ir).copied().map(Self::Pointer))
            .or_else(|| ty.get(ir).copied().map(Self::Array))
            .or_else(|| ty.get(ir).copied().map(Self::Vector))
            .or_else(|| ty.get(ir).map(Self::Function))
            .or_else(|| ty.get(ir).copied().map(Self::Special))
            .unwrap_or(if ty == Type::NONE {
                Self::Void
            } else {
                Self::Foreign
            })
    }

    /// `ty` without the arrays around it.
    pub fn innermost(ir: &Ir, mut ty: Type) -> Type {
        while let Some(array) = ty.get::<ArrayType>(ir) {
            ty = array.element;
        }
        ty
    }

    /// How many members, elements or components it has, if it is a struct, an array or a vector.
    pub fn length(self) -> Option<u64> {
        match self {
            Self::Struct(ty) => Some(ty.members.len() as u64),
            Self::Array(ty) => Some(ty.length),
            Self::Vector(ty) => Some(ty.length.into()),
            _ => None,
        }
    }

    /// The type at `index`, which only a struct needs to know and holds to its length.
    pub fn member(self, index: Option<u64>) -> Option<Type> {
        match self {
            Self::Struct(ty) => ty.members.get(usize::try_from(index?).ok()?).copied(),
            Self::Array(ty) => Some(ty.element),
            Self::Vector(ty) => Some(ty.element),
            _ => None,
        }
    }
}

/// What `ty` points at, if it is a pointer.
pub fn pointee(ir: &Ir, ty: Type) -> Option<Type> {
    ty.get::<PointerType>(ir).map(|pointer| pointer.pointee)
}

/// The address space of `ty`, if it is a pointer.
pub fn address_space_of(ir: &Ir, ty: Type) -> Option<u32> {
    ty.get::<PointerType>(ir)
        .map(|pointer| pointer.address_space())
}

/// The name of `ty`, if it is a struct that has one.
pub fn struct_name(ir: &Ir, ty: Type) -> Option<&str> {
    Some(ir.text(ty.get::<StructType>(ir)?.name?))
}

/// The type of a function that gives `result`, which may be `void`.
pub fn function_type(ir: &mut Ir, inputs: &[Type], result: Type) -> Type {
    let results = (result != Type::NONE)
        .then_some(result)
        .into_iter()
        .collect();
    ir.intern(FunctionType {
        inputs: inputs.into(),
        results,
    })
}

/// What a function gives, which may be `void`.
pub fn return_type(function: &FunctionType) -> Type {
    function.results.first().copied().unwrap_or(Type::NONE)
}
