//! The dialect that every module may use: MLIR's builtin types and attributes, and `module`.

mod attributes;
mod float;
mod ops;
mod types;

pub use attributes::{
    ArrayAttr, DenseArrayAttr, DenseAttr, DictionaryAttr, FloatAttr, IntegerAttr, OpaqueAttr,
    StringAttr, SymbolRef, TypeAttr, UnitAttr,
};
pub use float::FloatType;
pub(crate) use ops::Erased;
pub use ops::{Module, UnrealizedConversionCast, Unregistered};
pub use types::{
    FunctionType, IndexType, IntegerType, NoneType, OpaqueType, Signedness, VectorType,
};

use crate::{Attribute, DialectInfo, Ir, OpDefinition, Type};

/// The builtin dialect, which the parser always knows.
pub static DIALECT: DialectInfo = DialectInfo {
    name: "builtin",
    doc: "What every module may use.",
    ops: || &[Module::INFO, UnrealizedConversionCast::INFO],
    ..DialectInfo::EMPTY
};

/// Interns what the constants of [`Type`] and [`Attribute`] stand for, in their order.
pub(crate) fn intern_presets(ir: &mut Ir) {
    let types = [
        ir.intern(NoneType),
        ir.intern(IntegerType::signless(1)),
        ir.intern(IntegerType::signless(32)),
        ir.intern(IntegerType::signless(64)),
        ir.intern(FloatType::F32),
        ir.intern(FloatType::F64),
    ];
    let attributes = [
        ir.intern(UnitAttr),
        ir.integer(Type::I1, 0),
        ir.integer(Type::I1, 1),
    ];
    debug_assert_eq!(
        types,
        [
            Type::NONE,
            Type::I1,
            Type::I32,
            Type::I64,
            Type::F32,
            Type::F64
        ]
    );
    debug_assert_eq!(
        attributes,
        [Attribute::UNIT, Attribute::FALSE, Attribute::TRUE]
    );
}
