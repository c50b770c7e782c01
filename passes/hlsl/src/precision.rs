//! `precise` and the minimum-precision types, as `NoContraction` and `RelaxedPrecision`.
//!
//! `precise` holds for all that a precise variable's value is computed from, through other variables
//! and through calls. A variable counts as a whole, which can only make more of the program precise.

use rustc_hash::{FxHashMap, FxHashSet};
use shale_flow as flow;
use shale_hlsl::{
    AddressOf, EntryPoint, Global, Index, Member, RefType, Store, StructType, Swizzle, Variable,
};
use shale_hlsl::{Signature, innermost_element, value_type};
use shale_ir::{Ir, Name, Op, Type, Value};
use shale_spirv::decorations::decorate;
use shale_spirv::grammar::Decoration;
use shale_spirv::{Opcode, opcode};

use crate::context::Context;
use crate::types;

/// Something that holds a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// A value, or what a local variable or a parameter holds.
    Value(Value),
    Global(Name),
    /// What the function of this symbol returns.
    Result(Name),
}

/// The values that must be computed as written.
pub struct Precision {
    precise: FxHashSet<Node>,
}

/// What holds `value`: the variable that it is a part of if it is a place, or else itself.
fn node(ir: &Ir, mut value: Value) -> Node {
    while let Some(op) = ir
        .definition(value)
        .filter(|_| ir.type_of(value).is::<RefType>(ir))
    {
        if let Some(address) = ir.get::<AddressOf>(op) {
            return Node::Global(address.global.0);
        }
        if !(ir.is::<Member>(op) || ir.is::<Index>(op) || ir.is::<Swizzle>(op)) {
            break;
        }
        value = ir.operands(op)[0];
    }
    Node::Value(value)
}

/// Knows which structs have a precise field, at any depth.
#[derive(Default)]
struct PreciseFields(FxHashMap<Type, bool>);

impl PreciseFields {
    fn any_in(&mut self, ir: &Ir, ty: Type) -> bool {
        let ty = innermost_element(ir, value_type(ir, ty));
        let Some(record) = ty.get::<StructType>(ir) else {
            return false;
        };
        if let Some(&known) = self.0.get(&ty) {
            return known;
        }
        let any = record
            .fields
            .iter()
            .any(|field| field.annotations.precise || self.any_in(ir, field.ty));
        *self.0.entry(ty).or_insert(any)
    }

    /// Whether a store to `place` writes a precise field, or a part of one.
    fn are_written(&mut self, ir: &Ir, place: Value) -> bool {
        let narrowing = |value: &Value| {
            ir.definition(*value).filter(|&op| {
                ir.result(op) == Some(*value) && node(ir, *value) != Node::Value(*value)
            })
        };
        let steps = std::iter::successors(Some(place), |value| {
            ir.operands(narrowing(value)?).first().copied()
        });
        let is_precise = |member: shale_ir::View<Member>| {
            let record = value_type(ir, ir.type_of(member.base)).get::<StructType>(ir);
            record
                .and_then(|record| record.fields.get(member.field as usize))
                .is_some_and(|field| field.annotations.precise)
        };
        self.any_in(ir, ir.type_of(place))
            || steps
                .filter_map(|value| ir.defining_op(value))
                .any(is_precise)
    }
}

impl Precision {
    pub fn new(ir: &Ir, module: Op) -> Self {
        let mut pending = roots(ir, module);
        let mut precise = FxHashSet::default();
        let sources = if pending.is_empty() {
            FxHashMap::default()
        } else {
            sources(ir, module)
        };
        while let Some(next) = pending.pop() {
            if precise.insert(next) {
                pending.extend(sources.get(&next).into_iter().flatten());
            }
        }
        Self { precise }
    }

    /// Decorates what has been built for the old `op`, which is all that follows `earlier`.
    pub fn decorate(&self, cx: &mut Context, op: Op, earlier: Option<Op>) {
        let Some(old) = cx.result(op) else { return };
        let is_precise = cx.target.options.ieee_strict || self.precise.contains(&Node::Value(old));
        let is_relaxed = types::is_relaxed(cx, cx.source_type(old));
        let mut next = cx.previous_op(op).filter(|_| is_precise || is_relaxed);
        while let Some(new) = next.filter(|&new| Some(new) != earlier) {
            next = cx.previous_op(new);
            let Some(opcode) = opcode(cx, new)
                .filter(|opcode| !matches!(opcode, Opcode::Constant | Opcode::Undef))
            else {
                continue;
            };
            if is_precise && may_contract(opcode) {
                decorate(cx, new, Decoration::NoContraction, &[]);
            }
            if is_relaxed && cx.result(new) == Some(cx.value(old)) {
                decorate(cx, new, Decoration::RelaxedPrecision, &[]);
            }
        }
    }
}

fn may_contract(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        FNegate
            | FAdd
            | FSub
            | FMul
            | FDiv
            | FRem
            | FMod
            | Dot
            | GlFma
            | VectorTimesScalar
            | MatrixTimesScalar
            | VectorTimesMatrix
            | MatrixTimesVector
            | MatrixTimesMatrix
    )
}

/// What the source marks as precise.
fn roots(ir: &Ir, module: Op) -> Vec<Node> {
    let (mut roots, mut fields) = (Vec::new(), PreciseFields::default());
    for op in ir.walk(module) {
        if let Some(store) = ir.get::<Store>(op) {
            roots.extend(
                fields
                    .are_written(ir, store.place)
                    .then_some(Node::Value(store.value)),
            );
        } else if let Some(variable) = ir.get::<Variable>(op) {
            roots.extend(variable.precise.then_some(Node::Value(variable.place)));
        } else if let Some(global) = ir.get::<Global>(op) {
            roots.extend(
                global
                    .annotations
                    .precise
                    .then_some(Node::Global(global.sym_name)),
            );
        } else if let Some(entry) = ir.get::<EntryPoint>(op) {
            [&entry.signature]
                .into_iter()
                .chain(&entry.patch_constants)
                .for_each(|signature| roots.extend(outputs(ir, module, signature)));
        }
    }
    roots
}

/// The precise parameters and result of a function that the pipeline calls.
fn outputs(ir: &Ir, module: Op, signature: &Signature) -> Vec<Node> {
    let function = ir
        .children(module)
        .find(|&op| ir.symbol_name(op) == Some(signature.function));
    let values = function
        .and_then(|function| ir.body(function))
        .map_or(&[][..], |body| ir.arguments(body));
    let parameters = signature
        .parameters
        .iter()
        .zip(values)
        .filter(|(parameter, _)| parameter.annotations.precise);
    let result = signature
        .result
        .precise
        .then_some(Node::Result(signature.function));
    parameters
        .map(|(_, &value)| Node::Value(value))
        .chain(result)
        .collect()
}

/// For each node, those that its value comes from.
fn sources(ir: &Ir, module: Op) -> FxHashMap<Node, Vec<Node>> {
    let bodies: FxHashMap<_, _> = ir
        .children(module)
        .filter_map(|op| Some((ir.symbol_name(op)?, ir.body(op)?)))
        .collect();
    let mut sources: FxHashMap<Node, Vec<Node>> = FxHashMap::default();
    let mut link = |to, from| sources.entry(to).or_default().push(from);
    let mut function = None;
    for op in ir.walk(module) {
        let operands = ir.operands(op).iter().map(|&value| node(ir, value));
        if ir.is::<flow::Func>(op) {
            function = ir.symbol_name(op).map(Node::Result);
        } else if let Some(store) = ir.get::<Store>(op) {
            link(node(ir, store.place), Node::Value(store.value));
        } else if let Some(call) = ir.get::<flow::Call>(op) {
            call.result
                .into_iter()
                .for_each(|result| link(Node::Value(result), Node::Result(call.callee.0)));
            let parameters = bodies
                .get(&call.callee.0)
                .map_or(&[][..], |&body| ir.arguments(body));
            for (&parameter, argument) in parameters.iter().zip(operands) {
                link(Node::Value(parameter), argument);
                if ir.type_of(parameter).is::<RefType>(ir) {
                    link(argument, Node::Value(parameter));
                }
            }
        } else if ir.is::<flow::Return>(op) {
            function
                .into_iter()
                .zip(operands)
                .for_each(|(result, value)| link(result, value));
        } else {
            let owner = if ir.is::<flow::Yield>(op) {
                ir.parent(op).unwrap_or(op)
            } else {
                op
            };
            let results = ir
                .results(owner)
                .iter()
                .filter(|&&result| !ir.type_of(result).is::<RefType>(ir));
            results.for_each(|&result| {
                operands
                    .clone()
                    .for_each(|operand| link(Node::Value(result), operand))
            });
        }
    }
    sources
}
