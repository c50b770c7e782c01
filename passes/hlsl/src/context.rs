//! What every part of the lowering works with.
//!
//! The context only joins the parts, each of which owns its state. The rewrites are free functions
//! that take it. An *old* value is one of the `hlsl` module and has an HLSL type; `value(old)` is
//! the SPIR-V value that stands for it.

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use shale_hlsl::{Numeric, ResourceType, Stage, spell, value_type};
use shale_ir::builtin::IntegerType;
use shale_ir::{Diagnostic, Result, Type, Value};
use shale_spirv::decorations::{KEEP, decorate};
use shale_spirv::grammar::{BuiltIn, Decoration, StorageClass};
use shale_spirv::{Opcode, build};

use crate::emitter::{Emitter, GlobalVariable};
use crate::functions::Functions;
use crate::globals::Globals;
use crate::module::SpirvModule;
use crate::places::Place;
use crate::stage::Stages;
use crate::target::Target;
use crate::types::Types;

/// The state of the lowering of one module.
pub struct Context<'ir> {
    pub emitter: Emitter<'ir>,
    pub target: Target,
    pub module: SpirvModule,
    pub types: Types,
    pub globals: Globals,
    pub functions: Functions,
    pub stages: Stages,
    /// What each old place has become, unless that is a plain pointer.
    pub places: FxHashMap<Value, Place>,
}

impl Context<'_> {
    /// The SPIR-V type of values of the HLSL type `ty`.
    pub fn ty(&mut self, ty: Type) -> Result<Type> {
        crate::types::of_value(self, ty)
    }

    /// The HLSL type of the old value `old`, or of what it holds if it is a place.
    pub fn hlsl_type(&self, old: Value) -> Type {
        value_type(self, self.source_type(old))
    }

    /// That type, which must be a number.
    pub fn numeric(&self, old: Value) -> Result<Numeric> {
        let ty = self.hlsl_type(old);
        Numeric::of(self, ty).ok_or_else(|| self.expected("a number", ty))
    }

    /// That type, which must be a built-in object.
    pub fn resource(&self, old: Value) -> Result<ResourceType> {
        let ty = self.hlsl_type(old);
        ty.get(self)
            .copied()
            .ok_or_else(|| self.expected("a resource", ty))
    }

    /// The error for an HLSL type `found` that is not `what`.
    pub fn expected(&self, what: &str, found: Type) -> Diagnostic {
        Diagnostic::error(format!(
            "expected {what}, but found '{}'",
            spell(self, found)
        ))
    }

    /// The variable of a built-in that any function may use, and so any entry point.
    pub fn shared_built_in(
        &mut self,
        built_in: BuiltIn,
        ty: Type,
        storage: StorageClass,
    ) -> GlobalVariable {
        let variable = self
            .module
            .built_in(&mut self.emitter, built_in, ty, storage);
        if !self.module.shared_inputs.contains(&variable) {
            self.module.shared_inputs.push(variable);
            // Only the entry points that use it may list it.
            if !KEEP.is_on(self, variable.op) {
                KEEP.set(self, variable.op, Some(false));
            }
            let is_integer = ty
                .scalar(self)
                .get::<IntegerType>(self)
                .is_some_and(|integer| integer.width > 1);
            if is_integer
                && storage == StorageClass::Input
                && self.target.stages.contains(&Stage::Pixel)
            {
                decorate(self, variable.op, Decoration::Flat, &[]);
            }
        }
        variable
    }

    /// Reads a built-in input as a `numeric`.
    pub fn read_built_in(&mut self, built_in: BuiltIn, numeric: Numeric) -> Value {
        let ty = self.numeric_type(numeric);
        let variable = self.shared_built_in(built_in, ty, StorageClass::Input);
        let address = self.address(variable);
        let value = build::load(self, address);
        if self.type_of(value) == ty {
            value
        } else {
            self.emit(Opcode::Bitcast, ty, &[value])
        }
    }
}

impl<'ir> Deref for Context<'ir> {
    type Target = Emitter<'ir>;

    #[inline]
    fn deref(&self) -> &Emitter<'ir> {
        &self.emitter
    }
}

impl DerefMut for Context<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.emitter
    }
}
