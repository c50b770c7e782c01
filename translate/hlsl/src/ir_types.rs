//! The checker's types as the dialect's, and back.

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use shale_hlsl::{
    ArrayType, BufferPointerType, EnumType, Field, Numeric, RefType, ResourceType, StringType,
    StructType,
};
use shale_ir::nesting::descend;
use shale_ir::{Ir, Type};
use shale_translate_cfamily::Unit;

use crate::program::{Program, RecordId};
use crate::ty::Ty;

/// The types that have been translated.
#[derive(Default)]
pub struct IrTypes<'a> {
    forward: FxHashMap<Ty<'a>, Type>,
    backward: FxHashMap<Type, Ty<'a>>,
    places: FxHashMap<Type, Type>,
    /// The structs whose fields are being translated.
    open: Vec<RecordId>,
}

impl<'a> IrTypes<'a> {
    /// `ty` in `ir`. What no value can have in the IR, such as `void`, becomes a string.
    pub fn get(&mut self, ir: &mut Ir, unit: &mut Unit, program: &Program<'a>, ty: Ty<'a>) -> Type {
        if let Some(&known) = self.forward.get(&ty) {
            return known;
        }
        let translated = match ty {
            Ty::Numeric(numeric) => ir.intern(numeric.with_scalar(program.actual(numeric.scalar))),
            Ty::Enumeration(id, scalar) => {
                let name = ir.name(&unit.symbols[program[id].name]);
                ir.intern(EnumType {
                    name,
                    serial: id.0 as u32,
                    underlying: Numeric::scalar(program.actual(scalar)),
                })
            }
            Ty::Record(record) => {
                descend(self.open.len(), || self.record(ir, unit, program, record))
            }
            Ty::Array(&element, length) => {
                let element = self.get(ir, unit, program, element);
                ir.intern(ArrayType { element, length })
            }
            Ty::Resource(resource) => {
                let element = resource
                    .element
                    .map(|element| self.get(ir, unit, program, element));
                ir.intern(ResourceType {
                    element,
                    ..resource.object
                })
            }
            Ty::Pointer(Ty::Record(record), alignment) if self.open.contains(record) => {
                return ir.intern(BufferPointerType {
                    pointee: None,
                    alignment,
                });
            }
            Ty::Pointer(&pointee, alignment) => {
                let pointee = Some(self.get(ir, unit, program, pointee));
                ir.intern(BufferPointerType { pointee, alignment })
            }
            Ty::Spirv(ty, _) => ty,
            Ty::DefinedSpirv(number) if let Some(&defined) = program.spirv_types.get(&number) => {
                defined
            }
            Ty::String => ir.intern(StringType {}),
            Ty::Void
            | Ty::DefinedSpirv(_)
            | Ty::IntegralConstant(..)
            | Ty::HeapElement(_)
            | Ty::Foreign(_) => {
                return ir.intern(StringType {});
            }
        };
        // An array of pointers to an open struct is spelled otherwise once the struct is closed.
        if self.open.is_empty() || !matches!(ty.innermost(), Ty::Pointer(..)) {
            self.forward.insert(ty, translated);
        }
        self.backward.insert(translated, ty);
        translated
    }

    fn record(
        &mut self,
        ir: &mut Ir,
        unit: &mut Unit,
        program: &Program<'a>,
        id: RecordId,
    ) -> Type {
        self.open.push(id);
        let fields = program[id].fields.iter().map(|field| Field {
            name: ir.name(&unit.symbols[field.name]),
            ty: self.get(ir, unit, program, field.ty),
            base: field.is_base,
            bits: field.bits,
            annotations: field.annotations.clone(),
            location: unit.location(ir, field.point),
        });
        let fields = fields.collect();
        self.open.pop();
        let name = ir.name(&unit.symbols[program[id].name]);
        ir.intern(StructType {
            name,
            serial: id.0 as u32,
            fields,
        })
    }

    /// The type of a place that holds a `pointee`.
    pub fn place(&mut self, ir: &mut Ir, pointee: Type) -> Type {
        *self
            .places
            .entry(pointee)
            .or_insert_with(|| ir.intern(RefType { pointee }))
    }

    /// The checker's type for one that an intrinsic's overload names.
    pub fn back(&self, ir: &Ir, arena: &'a Bump, ty: Type) -> Ty<'a> {
        if let Some(&numeric) = ty.get::<Numeric>(ir) {
            Ty::Numeric(numeric)
        } else if let Some(&BufferPointerType {
            pointee: Some(pointee),
            alignment,
        }) = ty.get(ir)
        {
            Ty::Pointer(arena.alloc(self.back(ir, arena, pointee)), alignment)
        } else {
            self.backward.get(&ty).copied().unwrap_or(Ty::Void)
        }
    }
}
