//! Views a buffer as another block, such as an array of words as one of 64-bit integers.
//!
//! A logical pointer cannot be cast. But Vulkan lets two variables share a binding, so the cast
//! becomes a second variable of the other type.

use rustc_hash::FxHashMap;
use shale_ir::builtin::UnrealizedConversionCast;
use shale_ir::{Builder, Ir, Name, Op, Result, SymbolTable, Type};
use shale_spirv::grammar::Decoration;
use shale_spirv::types::{self, ArrayType, RuntimeArrayType, StructType};
use shale_spirv::{build, decorations, ops};

/// The variables made so far, by the variable that they view and their type.
#[derive(Default)]
pub struct Views(FxHashMap<(Op, Type), Name>);

impl Views {
    /// Replaces `cast` if it is from one pointer to another that points to a block. Returns whether
    /// it was.
    pub fn resolve(&mut self, ir: &mut Ir, symbols: &mut SymbolTable, cast: Op) -> Result<bool> {
        let Some((pointer, block)) = ir.get::<UnrealizedConversionCast>(cast).and_then(|cast| {
            let block = types::pointee(ir, ir.type_of(*cast.outputs.first()?))
                .filter(|ty| ty.is::<StructType>(ir))?;
            let pointer = *cast.inputs.first()?;
            types::pointee(ir, ir.type_of(pointer)).map(|_| (pointer, block))
        }) else {
            return Ok(false);
        };
        let chain = ir
            .defining_op::<ops::AccessChain>(pointer)
            .filter(|chain| chain.indices.len() == 1);
        let (base, indices) = chain.map_or((pointer, Default::default()), |chain| {
            (chain.base, chain.fields.indices)
        });
        let variable = ir
            .defining_op::<ops::AddressOf>(base)
            .and_then(|address| symbols.get(address.variable.0));
        let variable = variable.ok_or_else(|| {
            ir.error(
                cast,
                "this must be the same buffer on every path that leads here",
            )
        })?;

        let ty = with_block(ir, ir.type_of(base), block);
        let symbol = *self
            .0
            .entry((variable, ty))
            .or_insert_with(|| declare(ir, symbols, variable, ty));
        let builder = &mut Builder::before(ir, cast);
        let address = build::address_of(builder, symbol, ty);
        let view = build::access_chain(builder, address, &indices);
        ir.replace_op(cast, &[view]);
        Ok(true)
    }
}

/// `pointer`, which points to a block or an array of them, with `block` in their place.
fn with_block(ir: &mut Ir, pointer: Type, block: Type) -> Type {
    let Some(mut pointer) = pointer.get::<types::PointerType>(ir).cloned() else {
        return pointer;
    };
    pointer.pointee = if let Some(array) = pointer.pointee.get::<ArrayType>(ir).cloned() {
        ir.intern(ArrayType {
            element: block,
            ..array
        })
    } else if let Some(array) = pointer.pointee.get::<RuntimeArrayType>(ir).cloned() {
        ir.intern(RuntimeArrayType {
            element: block,
            ..array
        })
    } else {
        block
    };
    ir.intern(pointer)
}

/// Declares a variable of type `ty` with the name and the binding of `variable`.
fn declare(ir: &mut Ir, symbols: &mut SymbolTable, variable: Op, ty: Type) -> Name {
    decorations::decorate(ir, variable, Decoration::Aliased, &[]);
    let name = decorations::debug_name(ir, variable);
    let symbol = symbols.unused_name(ir, "view");
    let view = ops::GlobalVariable::build(&mut Builder::after(ir, variable), symbol, ty, None).op;
    ir.set_dictionary(view, ir.dictionary(variable));
    if let Some(name) = name {
        decorations::NAME.set(ir, view, name);
    }
    symbols.insert(symbol, view);
    symbol
}
