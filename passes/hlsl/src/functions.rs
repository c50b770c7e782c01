//! Functions, their calls and their variables.
//!
//! They stay `flow` ops, with SPIR-V types. A place is passed as a pointer.

use rustc_hash::{FxHashMap, FxHashSet};
use shale_flow::{Call, Func};
use shale_hlsl::{
    Element, Index, Load, Member, RefType, ResourceKind, ResourceType, Store, Swizzle, Variable,
};
use shale_ir::builtin::{FunctionType, SymbolRef};
use shale_ir::{Diagnostic, Ir, Name, Op, Result, SmallVec, Type, Value, Values, View};
use shale_spirv::decorations::{self, decorate};
use shale_spirv::grammar::Decoration;
use shale_spirv::{Opcode, build, types as spirv};

use crate::context::Context;
use crate::globals::handles;
use crate::places::{self, Base, Kind, Memory, Place};
use crate::types;

/// How many parameters a function may have (SPIR-V, "Universal Limits").
const PARAMETER_LIMIT: usize = 255;

/// The functions of the module, by their old symbols.
#[derive(Default)]
pub struct Functions {
    by_symbol: FxHashMap<Name, Function>,
    /// The old parameters that are bound to the outputs of a mesh shader.
    aliases: FxHashSet<Value>,
}

/// What is known of a function before its body is lowered.
pub struct Function {
    pub symbol: Name,
    /// Its debug name.
    pub name: Name,
    /// Its HLSL type.
    pub ty: FunctionType,
    /// The old value of each parameter.
    parameters: Values,
    /// The parameters that always are one place of the pipeline, and so are not passed.
    bound: Vec<(usize, Place)>,
    /// For each parameter, whether the function may write to it, once a call has asked.
    writes: SmallVec<[Option<bool>; 4]>,
}

impl Functions {
    /// The function that had the symbol `old`.
    pub fn get(&mut self, ir: &Ir, old: Name) -> Result<&mut Function> {
        self.by_symbol.get_mut(&old).ok_or_else(|| {
            Diagnostic::error(format!("the function '{}' is not defined", ir.text(old)))
        })
    }
}

/// Has a parameter of `function` always be `place`, so that it is not passed. The outputs of a mesh
/// shader must not be copied, so the functions that they are handed on to get them bound as well.
pub fn bind(cx: &mut Context, function: Name, position: usize, place: &Place) -> Result<()> {
    let ir: &Ir = &cx.emitter;
    let (mut pending, mut seen) = (vec![(function, position)], FxHashSet::default());
    while let Some((function, position)) = pending.pop() {
        let function = cx.functions.get(ir, function)?;
        let Some(&parameter) = function.parameters.get(position) else {
            continue;
        };
        if function.bound.iter().any(|each| each.0 == position) {
            return Err(Diagnostic::error(
                "a function cannot work on the pipeline's variables of more than one entry point",
            ));
        }
        function.bound.push((position, place.clone()));
        if matches!(place.kind, Kind::MeshOutput { .. }) {
            cx.functions.aliases.insert(parameter);
            let callees = ir
                .uses(parameter)
                .filter_map(|usage| Some((ir.callee(ir.user(usage))?, ir.use_position(usage))));
            pending.extend(callees.filter(|&callee| seen.insert(callee)));
        }
    }
    Ok(())
}

/// Gives `function` its new symbol. The function of an entry point leaves its name to the wrapper.
pub fn declare(cx: &mut Context, function: View<Func>, is_entry: bool) -> Result<()> {
    let name = [if is_entry { "src." } else { "" }, cx.text(function.name)].concat();
    let symbol = cx.module.symbol(&mut cx.emitter, &name);
    let (ty, body) = (
        function.function_type.get::<FunctionType>(cx).cloned(),
        cx.first_block(function.body),
    );
    let (ty, body) = ty
        .zip(body)
        .ok_or_else(|| cx.error(function.op, format!("the function '{name}' is not defined")))?;
    let (name, parameters) = (cx.name(&name), Values::from_slice(cx.arguments(body)));
    if parameters.len() > PARAMETER_LIMIT {
        return Err(cx.error(
            function.op,
            format!("the function has more parameters than the limit of {PARAMETER_LIMIT}"),
        ));
    }
    let writes = SmallVec::from_elem(None, parameters.len());
    cx.functions.by_symbol.insert(
        function.sym_name,
        Function {
            symbol,
            name,
            ty,
            parameters,
            bound: Vec::new(),
            writes,
        },
    );
    Ok(())
}

/// Moves the body of `old` into a function of the SPIR-V module. Its ops are lowered next.
pub fn define(cx: &mut Context, old: View<Func>) -> Result<()> {
    let function = cx.functions.get(&cx.emitter, old.sym_name)?;
    let (symbol, name, result) = (
        function.symbol,
        function.name,
        function.ty.results.first().copied(),
    );
    let (parameters, bound) = (function.parameters.clone(), function.bound.clone());
    let body = cx
        .first_block(old.body)
        .expect("a declared function has a body");
    let passed: Vec<bool> = (0..parameters.len())
        .map(|position| bound.iter().all(|each| each.0 != position))
        .collect();
    cx.places.extend(
        bound
            .into_iter()
            .map(|(position, place)| (parameters[position], place)),
    );
    cx.retain_arguments(body, &passed);
    for parameter in Values::from_slice(cx.arguments(body)) {
        let ty = cx.ty(cx.source_type(parameter))?;
        cx.retype(parameter, ty);
    }
    let results = result
        .map(|ty| cx.ty(ty))
        .transpose()?
        .into_iter()
        .collect();
    let ty = FunctionType {
        inputs: cx.types_of(cx.arguments(body)).into_iter().collect(),
        results,
    };
    let ty = cx.intern(ty);
    let new = Func::build(cx, symbol, name, ty, old.inlining);
    let dictionary = cx.dictionary(old.op);
    cx.set_dictionary(new.op, dictionary);
    cx.move_blocks(old.body, new.body, None);
    cx.module.add_function(&mut cx.emitter, new.op);
    cx.enter_function(body);
    Ok(())
}

/// Calls the function that had the symbol `old`, with new values.
pub fn emit_call(cx: &mut Context, old: Name, arguments: &[Value]) -> Result<Option<Value>> {
    let function = cx.functions.get(&cx.emitter, old)?;
    let (symbol, result) = (function.symbol, function.ty.results.first().copied());
    let ty = result.map(|ty| cx.ty(ty)).transpose()?;
    Ok(Call::build(cx, SymbolRef(symbol), arguments, ty).result)
}

/// A call. A place that has no pointer of the parameter's type is passed as a copy.
pub fn call(cx: &mut Context, call: &Call) -> Result<Option<Value>> {
    let bound: Vec<usize> = cx
        .functions
        .get(&cx.emitter, call.callee.0)?
        .bound
        .iter()
        .map(|each| each.0)
        .collect();
    let (mut arguments, mut copies) = (Values::new(), Vec::new());
    for (position, &old) in call.arguments.iter().enumerate() {
        if bound.contains(&position) {
            if cx.functions.aliases.contains(&old) {
                continue;
            }
            return Err(Diagnostic::error(
                "this function works on the pipeline's own variables, and cannot be given others",
            ));
        }
        let Some(place) = cx.places.get(&old).cloned() else {
            arguments.push(cx.value(old));
            continue;
        };
        let is_write_only = places::is_write_only(cx, &place);
        if let Kind::Memory(memory @ Memory { layout: None, .. }) = &place.kind
            && !is_write_only
        {
            let (pointer, wanted) = (memory.pointer(cx), cx.ty(place.ty)?);
            if spirv::pointee(cx, cx.type_of(pointer)) == Some(wanted) {
                arguments.push(pointer);
                continue;
            }
        }
        // A mesh shader must not read its outputs, which only an `out` parameter can take.
        let copy = match is_write_only {
            true => local(cx, place.ty, None)?.1,
            false => places::load(cx, &place).map(|value| cx.spill(value))?,
        };
        arguments.push(copy);
        if place.is_writable(cx) && may_write(cx, call.callee.0, position) {
            copies.push((place, copy));
        }
    }
    let result = emit_call(cx, call.callee.0, &arguments)?;
    for (place, copy) in copies {
        let value = build::load(cx, copy);
        places::store(cx, &place, value)?;
    }
    Ok(result)
}

/// Whether `callee` may write to its parameter at `position`, which is a place.
fn may_write(cx: &mut Context, callee: Name, position: usize) -> bool {
    let ir: &Ir = &cx.emitter;
    let parameter = |callee, position| {
        cx.functions
            .by_symbol
            .get(&callee)?
            .parameters
            .get(position)
            .copied()
    };
    if let Some(known) = cx
        .functions
        .by_symbol
        .get(&callee)
        .and_then(|function| *function.writes.get(position)?)
    {
        return known;
    }
    // The old ops are all still there, whether or not their function has been lowered.
    let (mut pending, mut seen) = (
        Vec::from_iter(parameter(callee, position)),
        FxHashSet::default(),
    );
    let mut writes = false;
    while let Some(place) = pending.pop().filter(|_| !writes) {
        for (user, usage) in ir.uses(place).map(|usage| (ir.user(usage), usage)) {
            if ir.is::<Member>(user) || ir.is::<Index>(user) || ir.is::<Swizzle>(user) {
                pending.extend(ir.result(user));
            } else if let Some(call) = ir.get::<Call>(user) {
                pending.extend(
                    parameter(call.callee.0, ir.use_position(usage))
                        .filter(|&next| seen.insert(next)),
                );
            } else {
                writes |= std::ptr::eq(ir.info(user).dialect, &shale_hlsl::DIALECT)
                    && !ir.is::<Load>(user)
                    && !ir.is::<Element>(user);
            }
        }
    }
    if let Some(known) = cx
        .functions
        .by_symbol
        .get_mut(&callee)
        .and_then(|function| function.writes.get_mut(position))
    {
        *known = Some(writes);
    }
    writes
}

/// A local variable.
pub fn variable(cx: &mut Context, variable: &Variable) -> Result<Value> {
    let RefType { pointee } = cx
        .source_type(variable.place)
        .get(cx)
        .copied()
        .ok_or_else(|| Diagnostic::error("a variable is a place"))?;
    if handles::is_unsized(cx, pointee) {
        return cx
            .ty(cx.source_type(variable.place))
            .map(|ty| cx.undefined(ty));
    }
    let (op, pointer) = local(cx, pointee, variable.name)?;
    if types::is_relaxed(cx, pointee) {
        decorate(cx, op, Decoration::RelaxedPrecision, &[]);
    }
    create_ray_queries(
        cx,
        Memory::new(Base::Pointer(pointer), None).holding(pointee),
    )?;
    Ok(pointer)
}

/// A store. A variable that holds an array without a length is a parameter's copy, which is never
/// assigned again, so it just stands for the value: each caller's array has a type of its own.
pub fn store(cx: &mut Context, store: &Store) -> Result<()> {
    let (place, value) = (places::of(cx, store.place), cx.value(store.value));
    if !handles::is_unsized(cx, place.ty) {
        return places::store(cx, &place, value);
    }
    let is_first = cx.defining_op::<Variable>(store.place).is_some()
        && cx
            .places
            .insert(
                store.place,
                Place {
                    kind: Kind::Value(value),
                    ..place
                },
            )
            .is_none();
    is_first
        .then_some(())
        .ok_or_else(|| Diagnostic::error("an array without a length cannot be assigned"))
}

/// A variable that holds the HLSL type `ty`, and its address.
pub fn local(cx: &mut Context, ty: Type, name: Option<Name>) -> Result<(Op, Value)> {
    let ty = cx.ty(ty)?;
    let variable = build::variable(cx, ty);
    if let Some(name) = name {
        decorations::NAME.set(cx, variable.op, name);
    }
    Ok((variable.op, variable.result))
}

/// The handle of a new ray query.
pub fn new_ray_query(cx: &mut Context) -> Value {
    let query = spirv::opaque(cx, Opcode::TypeRayQueryKHR);
    build::variable(cx, query).result
}

/// Gives each `RayQuery` in `place` an object of its own. A copy of one shares the object.
pub fn create_ray_queries(cx: &mut Context, place: Place) -> Result<()> {
    if !cx.target.uses_ray_queries {
        return Ok(());
    }
    let is_query = |ty: Type| {
        ty.get::<ResourceType>(cx)
            .is_some_and(|object| object.kind == ResourceKind::RayQuery)
    };
    if !types::contains(cx, place.ty, &is_query) {
        return Ok(());
    }
    types::check_weight(cx, place.ty)?;
    if let Some(record) = types::record(cx, place.ty) {
        (0..record.fields.len() as u32).try_for_each(|field| {
            places::member(cx, place.clone(), field)
                .and_then(|member| create_ray_queries(cx, member))
        })
    } else if let Some((element, length)) = types::sequence(cx, place.ty) {
        (0..crate::expressions::part_count(length)? as u32).try_for_each(|index| {
            let element =
                places::index(cx, place.clone(), places::Index::Constant(index), element)?;
            create_ray_queries(cx, element)
        })
    } else {
        let query = new_ray_query(cx);
        places::store(cx, &place, query)
    }
}
