//! The types that each op takes and gives. A lowering may rely on all that is checked here.

use shale_ir::builtin::FunctionType;
use shale_ir::{Ir, Op, Result, SymbolTable, Type, Value, View};

use crate::{
    AddressOf, ArrayType, Binary, BufferPointerType, Conditional, Constant, Element, Global, Heap,
};
use crate::{
    Index, Load, Member, Module, Numeric, RefType, ResourceType, Scalar, Shape, Store, StructType,
    Swizzle, Unary, value_type,
};

/// What `place` holds, if it is a place.
fn held(ir: &Ir, place: Value) -> Option<Type> {
    ir.type_of(place)
        .get::<RefType>(ir)
        .map(|place| place.pointee)
}

/// The type of `value`, if it is a number and no place.
fn number(ir: &Ir, value: Value) -> Option<Numeric> {
    Numeric::of(ir, ir.type_of(value))
}

fn is_index(ir: &Ir, value: Value, count: u32) -> bool {
    number(ir, value).is_some_and(|index| index.scalar.is_integer() && index.shape.count() == count)
}

/// What `base` and `result` hold or are, if both are places or neither is.
fn narrowed(ir: &Ir, base: Value, result: Value) -> Option<(Type, Type)> {
    let contents = |value| value_type(ir, ir.type_of(value));
    (held(ir, base).is_some() == held(ir, result).is_some())
        .then(|| (contents(base), contents(result)))
}

pub(super) fn module(ir: &Ir, module: View<Module>) -> Result<()> {
    let symbols = SymbolTable::new(ir, module.op);
    ir.walk(module.op).skip(1).try_for_each(|op| {
        let is_declaration = ir.has(op, shale_ir::Traits::SYMBOL)
            || ir.is::<crate::EntryPoint>(op)
            || ir.is::<crate::Export>(op);
        ir.require(
            op,
            is_declaration == (ir.parent(op) == Some(module.op)),
            "cannot stand here: a module holds declarations, and a function the rest",
        )?;
        references(ir, &symbols, op)
    })
}

/// Checks `op` against the declarations that it names, and a `flow` op against HLSL's types.
fn references(ir: &Ir, symbols: &SymbolTable, op: Op) -> Result<()> {
    let signature = |name| {
        ir.get::<shale_flow::Func>(symbols.get(name)?)?
            .function_type
            .get::<FunctionType>(ir)
    };
    if let Some(address) = ir.get::<AddressOf>(op) {
        let global = symbols
            .get(address.global.0)
            .and_then(|global| ir.get::<Global>(global));
        ir.require(
            op,
            global.is_some_and(|global| Some(global.ty) == held(ir, address.place)),
            "must name a global variable of its type",
        )
    } else if let Some(call) = ir.get::<shale_flow::Call>(op) {
        let fits = |ty: &FunctionType| {
            ty.inputs[..] == ir.types_of(&call.arguments)[..]
                && ty.results[..] == ir.types_of(ir.results(op))[..]
        };
        ir.require(
            op,
            signature(call.callee.0).is_some_and(fits),
            "must have the types of its function",
        )
    } else if let Some(global) = ir.get::<Global>(op) {
        let fits = |ty: &FunctionType| ty.inputs.is_empty() && ty.results[..] == [global.ty];
        ir.require(
            op,
            global
                .initializer
                .is_none_or(|function| signature(function.0).is_some_and(fits)),
            "needs an initializer that returns its type",
        )
    } else if ir.is::<shale_flow::If>(op) || ir.is::<shale_flow::Condition>(op) {
        let is_bool = number(ir, ir.operands(op)[0]).is_some_and(|condition| {
            condition.scalar == Scalar::Bool && condition.shape.count() == 1
        });
        ir.require(
            op,
            is_bool
                && ir
                    .results(op)
                    .iter()
                    .all(|&result| held(ir, result).is_none()),
            "must take a 'bool', and give no place",
        )
    } else {
        ir.require(
            op,
            !ir.is::<shale_flow::Switch>(op) || is_index(ir, ir.operands(op)[0], 1),
            "must take an integer",
        )
    }
}

/// For an op that gives a place and takes nothing.
pub(super) fn place<T>(ir: &Ir, view: View<T>) -> Result<()> {
    ir.require(
        view.op,
        held(ir, ir.results(view.op)[0]).is_some(),
        "must give a place",
    )
}

/// For an op that has nothing to do with places.
pub(super) fn values<T>(ir: &Ir, view: View<T>) -> Result<()> {
    let mut all = ir.operands(view.op).iter().chain(ir.results(view.op));
    ir.require(
        view.op,
        all.all(|&value| held(ir, value).is_none()),
        "must take and give values, not places",
    )
}

pub(super) fn load(ir: &Ir, load: View<Load>) -> Result<()> {
    ir.require(
        load.op,
        held(ir, load.place) == Some(ir.type_of(load.result)),
        "must give what its place holds",
    )
}

pub(super) fn store(ir: &Ir, store: View<Store>) -> Result<()> {
    ir.require(
        store.op,
        held(ir, store.place) == Some(ir.type_of(store.value)),
        "must write what its place holds",
    )
}

/// Whether a field that is `declared` so has the type `used`: the same, but for the pointees that
/// a struct leaves out.
fn stands_for(ir: &Ir, declared: Type, used: Type) -> bool {
    let pointers = declared
        .get::<BufferPointerType>(ir)
        .zip(used.get::<BufferPointerType>(ir));
    let arrays = declared.get::<ArrayType>(ir).zip(used.get::<ArrayType>(ir));
    declared == used
        || pointers.is_some_and(|(declared, _)| declared.pointee.is_none())
        || arrays.is_some_and(|(declared, used)| {
            declared.length == used.length && stands_for(ir, declared.element, used.element)
        })
}

pub(super) fn member(ir: &Ir, member: View<Member>) -> Result<()> {
    let field = |whole: Type| {
        Some(
            whole
                .get::<StructType>(ir)?
                .fields
                .get(member.field as usize)?
                .ty,
        )
    };
    let fits = narrowed(ir, member.base, member.result)
        .is_some_and(|(whole, part)| field(whole).is_some_and(|field| stands_for(ir, field, part)));
    ir.require(member.op, fits, "must give a field of a struct")
}

pub(super) fn index(ir: &Ir, index: View<Index>) -> Result<()> {
    let is_part =
        |(whole, part): (Type, Type)| match Numeric::of(ir, whole).zip(Numeric::of(ir, part)) {
            Some((
                Numeric {
                    scalar,
                    shape: Shape::Matrix(_, columns),
                },
                row,
            )) => row.scalar == scalar && row.shape.count() == columns.into() && is_line(row),
            Some((vector, component)) => component == vector.with_shape(Shape::Scalar),
            None => {
                let patch = || {
                    whole
                        .get::<ResourceType>(ir)
                        .filter(|patch| patch.is_patch())?
                        .element
                };
                whole
                    .get::<ArrayType>(ir)
                    .map(|array| array.element)
                    .or_else(patch)
                    == Some(part)
            }
        };
    let fits =
        is_index(ir, index.index, 1) && narrowed(ir, index.base, index.result).is_some_and(is_part);
    ir.require(
        index.op,
        fits,
        "must take an integer, and give an element, a row or a component",
    )
}

fn is_line(numeric: Numeric) -> bool {
    !matches!(numeric.shape, Shape::Matrix(..))
}

pub(super) fn swizzle(ir: &Ir, swizzle: View<Swizzle>) -> Result<()> {
    let numbers = narrowed(ir, swizzle.base, swizzle.result)
        .and_then(|(whole, part)| Numeric::of(ir, whole).zip(Numeric::of(ir, part)));
    let fits = numbers.is_some_and(|(whole, part)| {
        let exist = swizzle
            .components
            .iter()
            .all(|&position| position < whole.shape.count());
        exist
            && is_line(part)
            && part.scalar == whole.scalar
            && part.shape.count() as usize == swizzle.components.len()
    });
    ir.require(swizzle.op, fits, "must give the components that it lists")
}

pub(super) fn element(ir: &Ir, element: View<Element>) -> Result<()> {
    let owner = ir.type_of(element.resource);
    let resource = owner.get::<ResourceType>(ir);
    let contents = resource.map_or_else(
        || owner.get::<BufferPointerType>(ir)?.pointee,
        |resource| resource.element,
    );
    let lengths = [
        resource.map_or(1, |resource| resource.coordinates().into()),
        1,
    ];
    let are_indices = element.indices.len() <= 2
        && element
            .indices
            .iter()
            .zip(lengths)
            .all(|(&index, length)| is_index(ir, index, length));
    ir.require(
        element.op,
        are_indices && contents.is_some() && contents == held(ir, element.place),
        "must give the place of an element of its resource",
    )
}

pub(super) fn heap(ir: &Ir, heap: View<Heap>) -> Result<()> {
    ir.require(
        heap.op,
        is_index(ir, heap.index, 1) && ir.type_of(heap.result).is::<ResourceType>(ir),
        "must take an integer and give a resource",
    )
}

pub(super) fn constant(ir: &Ir, constant: View<Constant>) -> Result<()> {
    let count = constant.value.numbers.len();
    let fits = count == 1
        || number(ir, constant.result)
            .is_none_or(|numeric| numeric.shape.count() as usize == count);
    ir.require(
        constant.op,
        fits,
        "needs one number, or one for each component",
    )?;
    values(ir, constant)
}

pub(super) fn unary(ir: &Ir, unary: View<Unary>) -> Result<()> {
    let operand = number(ir, unary.value);
    ir.require(
        unary.op,
        operand.is_some() && operand == number(ir, unary.result),
        "must take and give one numeric type",
    )
}

pub(super) fn binary(ir: &Ir, binary: View<Binary>) -> Result<()> {
    let operands = number(ir, binary.left).filter(|&left| Some(left) == number(ir, binary.right));
    let result = operands.map(|operands| {
        if binary.operator.is_comparison() {
            operands.with_scalar(Scalar::Bool)
        } else {
            operands
        }
    });
    ir.require(
        binary.op,
        result.is_some() && result == number(ir, binary.result),
        "must take two numbers of one type, and give that or its 'bool's",
    )
}

pub(super) fn conditional(ir: &Ir, choice: View<Conditional>) -> Result<()> {
    let has_shape = |condition: Numeric| {
        condition.shape.count() == 1
            || number(ir, choice.result).is_some_and(|result| result.shape == condition.shape)
    };
    let is_condition = number(ir, choice.condition)
        .is_some_and(|condition| condition.scalar == Scalar::Bool && has_shape(condition));
    let are_alike = [choice.if_true, choice.if_false]
        .iter()
        .all(|&side| ir.type_of(side) == ir.type_of(choice.result));
    ir.require(
        choice.op,
        is_condition && are_alike,
        "must take 'bool's and two values of its own type",
    )?;
    values(ir, choice)
}
