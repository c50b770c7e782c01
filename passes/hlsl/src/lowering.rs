//! The pass `convert-hlsl-to-spirv`: which rewrite each op gets.
//!
//! The module's own rewrite declares everything and writes the entry points' wrappers. Then the walk
//! goes through the functions. What depends on all of them, such as bindings, is settled last.

use rustc_hash::FxHashMap;
use shale_flow as flow;
use shale_hlsl::{self as hlsl, Intrinsic};
use shale_ir::builtin::StringAttr;
use shale_ir::conversion::{Conversion, Converter, Legality, convert};
use shale_ir::{Diagnostic, Ir, Op, Result, Type, Value, View};

use crate::context::Context;
use crate::emitter::Emitter;
use crate::globals::descriptors;
use crate::globals::handles::{self, Use};
use crate::module::SpirvModule;
use crate::places::{self, Index, Kind, Place};
use crate::precision::Precision;
use crate::target::Target;
use crate::{debug, expressions, functions, globals, intrinsics, stage};

/// Replaces each `hlsl.module` in `root` by a `spirv.module`.
pub fn run(ir: &mut Ir, root: Op) -> Result<()> {
    let modules: Vec<View<hlsl::Module>> = ir.children(root).filter_map(|op| ir.get(op)).collect();
    modules.into_iter().try_for_each(|module| lower(ir, module))
}

fn lower(ir: &mut Ir, module: View<hlsl::Module>) -> Result<()> {
    let root = module.op;
    let (precision, target) = (Precision::new(ir, root), Target::new(ir, module));
    let mut emitter = Emitter::new(ir);
    emitter.go_before(root);
    let cx = Context {
        module: SpirvModule::new(&mut emitter),
        emitter,
        target,
        types: Default::default(),
        globals: Default::default(),
        functions: Default::default(),
        stages: Default::default(),
        places: FxHashMap::default(),
    };
    let mut lowering = Lowering { cx, precision };
    convert(&mut lowering, root)?;
    let mut cx = lowering.cx;
    descriptors::assign_bindings(&mut cx)?;
    stage::finish(&mut cx)?;
    cx.module.finish(&mut cx.emitter, &cx.target);
    Ok(())
}

struct Lowering<'ir> {
    cx: Context<'ir>,
    precision: Precision,
}

impl<'ir> Conversion<'ir> for Lowering<'ir> {
    fn converter(&mut self) -> &mut Converter<'ir> {
        &mut self.cx
    }

    fn legality(&self, op: Op) -> Legality {
        let is_flow = std::ptr::eq(self.cx.info(op).dialect, &flow::DIALECT);
        let is_statement =
            is_flow && !self.cx.is::<flow::Func>(op) && !self.cx.is::<flow::Call>(op);
        if is_statement {
            Legality::Retyped
        } else {
            Legality::Illegal
        }
    }

    fn convert_type(&mut self, ty: Type) -> Result<Type> {
        self.cx.ty(ty)
    }

    fn rewrite(&mut self, op: Op) -> Result<()> {
        let cx = &mut self.cx;
        let first_new = cx.previous_op(op);
        if let Some(place) = narrow(cx, op)? {
            let old = cx.results(op)[0];
            if cx.source_type(old).is::<hlsl::RefType>(cx) {
                cx.places.insert(old, place);
                return Ok(());
            }
            let value = read(cx, &place, old)?;
            cx.replace(old, value);
        } else if let Some(value) = compute(cx, op)? {
            let old = cx.results(op)[0];
            cx.replace(old, value);
        } else {
            perform(cx, op)?;
        }
        self.precision.decorate(cx, op, first_new);
        Ok(())
    }
}

/// The place that `op` gives or reads, if it is such an op.
fn narrow(cx: &mut Context, op: Op) -> Result<Option<Place>> {
    let Some(ty) = cx.result(op).map(|result| cx.hlsl_type(result)) else {
        return Ok(None);
    };
    Ok(Some(if let Some(load) = cx.get::<hlsl::Load>(op) {
        places::of(cx, load.place)
    } else if let Some(address) = cx.get::<hlsl::AddressOf>(op) {
        cx.globals.place(address.global)?
    } else if let Some(member) = cx.get::<hlsl::Member>(op) {
        // A field that points to its own struct gets its pointee here.
        Place {
            ty,
            ..places::member(cx, places::of(cx, member.base), member.field)?
        }
    } else if let Some(swizzle) = cx.get::<hlsl::Swizzle>(op) {
        places::swizzle(cx, places::of(cx, swizzle.base), &swizzle.components, ty)?
    } else if let Some(index) = cx.get::<hlsl::Index>(op) {
        places::index(
            cx,
            places::of(cx, index.base),
            Index::of(cx, cx.value(index.index)),
            ty,
        )?
    } else if let Some(element) = cx.get::<hlsl::Element>(op) {
        let (handle, owner, indices) = (
            cx.value(element.resource),
            cx.hlsl_type(element.resource),
            cx.values(&element.indices),
        );
        places::element(cx, handle, owner, &indices, ty)?
    } else if let Some(heap) = cx.get::<hlsl::Heap>(op) {
        descriptors::heap_element(cx, &heap, ty)?
    } else {
        return Ok(None);
    }))
}

/// The value in `place`, for which the old value `old` stands.
fn read(cx: &mut Context, place: &Place, old: Value) -> Result<Value> {
    match &place.kind {
        Kind::Descriptor { resource, indices } => {
            handles::load(cx, *resource, indices, place.ty, Use::of(cx, old))
        }
        _ => places::load(cx, place),
    }
}

/// The result of `op`, if it is an expression.
fn compute(cx: &mut Context, op: Op) -> Result<Option<Value>> {
    Ok(Some(if let Some(constant) = cx.get::<hlsl::Constant>(op) {
        let constant =
            expressions::constant(cx, &constant.value.numbers, cx.hlsl_type(constant.result))?;
        cx.constant(constant)
    } else if let Some(binary) = cx.get::<hlsl::Binary>(op) {
        expressions::binary(cx, &binary)?
    } else if let Some(cast) = cx
        .get::<hlsl::Cast>(op)
        .filter(|cast| handles::is_unsized(cx, cx.hlsl_type(cast.result)))
    {
        handles::address_of_array(cx, cast.value)?
    } else if let Some(cast) = cx.get::<hlsl::Cast>(op) {
        expressions::cast(
            cx,
            cx.value(cast.value),
            cx.hlsl_type(cast.value),
            cx.hlsl_type(cast.result),
        )?
    } else if let Some(variable) = cx.get::<hlsl::Variable>(op) {
        functions::variable(cx, &variable)?
    } else if let Some(construct) = cx.get::<hlsl::Construct>(op) {
        let parts: Vec<_> = construct
            .parts
            .iter()
            .map(|&part| (cx.value(part), cx.hlsl_type(part)))
            .collect();
        expressions::construct(cx, &parts, cx.hlsl_type(construct.result))?
    } else if let Some(unary) = cx.get::<hlsl::Unary>(op) {
        expressions::unary(cx, &unary)?
    } else if let Some(choice) = cx.get::<hlsl::Conditional>(op) {
        expressions::conditional(cx, &choice)?
    } else if let Some(literal) = cx.get::<hlsl::StringLiteral>(op) {
        let text = cx.intern(StringAttr(literal.text));
        cx.constant(text)
    } else {
        return Ok(None);
    }))
}

/// Rewrites any other op.
fn perform(cx: &mut Context, op: Op) -> Result<()> {
    if let Some(store) = cx.get::<hlsl::Store>(op) {
        functions::store(cx, &store)
    } else if let Some(intrinsic) = Intrinsic::of(cx, op) {
        stage::lower_intrinsic(cx, op, intrinsic)
            .unwrap_or_else(|| intrinsics::lower(cx, op, intrinsic))
    } else if let Some(call) = cx.get::<flow::Call>(op) {
        let result = functions::call(cx, &call)?;
        call.result
            .zip(result)
            .into_iter()
            .for_each(|(old, new)| cx.replace(old, new));
        Ok(())
    } else if let Some(function) = cx.get::<flow::Func>(op) {
        functions::define(cx, function)
    } else if cx.is::<hlsl::Discard>(op) {
        expressions::discard(cx);
        Ok(())
    } else if cx.is::<hlsl::SpirvInstruction>(op) {
        intrinsics::inline_instruction(cx, op)
    } else if cx.is::<hlsl::Module>(op) {
        declare(cx, op)
    } else if cx.is::<hlsl::Global>(op)
        || cx.is::<hlsl::Buffer>(op)
        || cx.is::<hlsl::EntryPoint>(op)
        || cx.is::<hlsl::Export>(op)
    {
        Ok(())
    } else {
        Err(Diagnostic::error(format!(
            "'{}' cannot be lowered to SPIR-V here",
            cx.op_name(op)
        )))
    }
}

/// Declares all that `module` holds, and writes the wrappers of its entry points.
fn declare(cx: &mut Context, module: Op) -> Result<()> {
    let ops: Vec<Op> = cx.children(module).collect();
    let entries: Vec<View<hlsl::EntryPoint>> = ops.iter().filter_map(|&op| cx.get(op)).collect();
    debug::describe_source(cx);
    globals::declare(cx, &ops)?;
    for &op in &ops {
        if let Some(function) = cx.get::<flow::Func>(op) {
            let is_entry = entries
                .iter()
                .any(|entry| entry.signature.function == function.sym_name);
            functions::declare(cx, function, is_entry)?;
        }
    }
    stage::export(cx, &ops)?;
    entries.iter().try_for_each(|entry| stage::wrap(cx, entry))
}
