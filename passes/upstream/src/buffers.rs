//! Upstream cannot write `BufferBlock`. A `Block` in the `StorageBuffer` class means the same.

use rustc_hash::FxHashMap;
use shale_ir::{Ir, Name, Op, Type, Value, View};
use shale_spirv::grammar::{Decoration, StorageClass, Version};
use shale_spirv::ops::{AddressOf, GlobalVariable, Module};
use shale_spirv::types::{self, ArrayType, RuntimeArrayType, StructType};
use shale_spirv::{Opcode, opcode};

const EXTENSION: &str = "SPV_KHR_storage_buffer_storage_class";

/// `ty`, a `BufferBlock` or an array of them, as a `Block`.
fn as_block(ir: &mut Ir, ty: Type) -> Option<Type> {
    if let Some(array) = ty.get::<ArrayType>(ir).cloned() {
        return as_struct(ir, array.element)
            .map(|element| ir.intern(ArrayType { element, ..array }));
    }
    match ty.get::<RuntimeArrayType>(ir).cloned() {
        Some(array) => as_struct(ir, array.element)
            .map(|element| ir.intern(RuntimeArrayType { element, ..array })),
        None => as_struct(ir, ty),
    }
}

fn as_struct(ir: &mut Ir, ty: Type) -> Option<Type> {
    let mut block = ty
        .get::<StructType>(ir)
        .filter(|block| !block.is_recursive)?
        .clone();
    block
        .decorations
        .0
        .iter_mut()
        .find(|each| each.decoration == Decoration::BufferBlock)?
        .decoration = Decoration::Block;
    Some(ir.intern(block))
}

/// `address` and each pointer made from it, if they are only used to reach parts of the buffer.
fn derived_pointers(ir: &Ir, address: Value) -> Option<Vec<Value>> {
    let (mut pointers, mut next) = (vec![address], 0);
    while let Some(&pointer) = pointers.get(next) {
        let block = types::pointee(ir, ir.type_of(pointer))
            .map(|whole| types::element(ir, whole).unwrap_or(whole));
        let is_whole = block?
            .get::<StructType>(ir)
            .is_some_and(|block| block.decorations.has(Decoration::BufferBlock));
        for user in ir.users(pointer) {
            match opcode(ir, user)? {
                Opcode::AccessChain | Opcode::InBoundsAccessChain => {
                    pointers.extend(ir.result(user))
                }
                Opcode::FunctionCall | Opcode::CopyObject | Opcode::Select => return None,
                _ if is_whole || ir.operands(user).first() != Some(&pointer) => return None,
                _ => {}
            }
        }
        next += 1;
    }
    Some(pointers)
}

/// Turns all `BufferBlock`s of `module` into `Block`s, or none if one cannot be.
pub fn modernize(ir: &mut Ir, module: Op) -> Option<()> {
    let variables: Vec<_> = ir
        .children(module)
        .filter_map(|op| ir.get::<GlobalVariable>(op))
        .collect();
    let is_buffer = |variable: &View<GlobalVariable>| {
        let pointee = types::pointee(ir, variable.ty)
            .filter(|_| types::storage_class(ir, variable.ty) == Some(StorageClass::Uniform));
        Some((variable.sym_name, (variable.op, as_block(ir, pointee?)?)))
    };
    let buffers: FxHashMap<Name, (Op, Type)> = variables.iter().filter_map(is_buffer).collect();
    let addresses = ir.walk(module).filter_map(|op| ir.get::<AddressOf>(op));
    let addresses = addresses.filter(|address| buffers.contains_key(&address.variable.0));
    let pointers: Vec<_> = addresses
        .map(|address| derived_pointers(ir, address.result))
        .collect::<Option<_>>()?;
    for pointer in pointers.into_iter().flatten() {
        let pointee = types::pointee(ir, ir.type_of(pointer))?;
        let pointee = as_block(ir, pointee).unwrap_or(pointee);
        let ty = types::pointer(ir, pointee, StorageClass::StorageBuffer);
        ir.set_type(pointer, ty);
    }
    for &(variable, block) in variables
        .iter()
        .filter_map(|variable| buffers.get(&variable.sym_name))
    {
        let ty = types::pointer(ir, block, StorageClass::StorageBuffer);
        GlobalVariable::set_ty(ir, variable, ty);
    }
    let (mut vce, extension) = (
        ir.get::<Module>(module)?.fields.vce_triple?,
        ir.name(EXTENSION),
    );
    if !buffers.is_empty()
        && vce.version < Version::new(1, 3)
        && !vce.extensions.contains(&extension)
    {
        vce.extensions.push(extension);
        Module::set_vce_triple(ir, module, Some(vce));
    }
    Some(())
}
