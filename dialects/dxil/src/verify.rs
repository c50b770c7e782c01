//! What LLVM asks of a module's types and references, which every other part of shale relies on.
//! What DXIL asks beyond that is the validator's business.

use rustc_hash::FxHashSet;
use shale_ir::builtin::{FunctionType, SymbolRef};
use shale_ir::{
    Attribute, Element, EntityMap, Ir, Op, OpDefinition, Result, SymbolTable, Type, Value, View,
};

use crate::instruction::{describe, element_pointer, member_at};
use crate::limits::Sizes;
use crate::*;

fn require(ir: &Ir, op: Op, holds: bool, message: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(ir.op_error(op, message))
    }
}

fn require_alignment(ir: &Ir, op: Op, alignment: Option<u32>) -> Result<()> {
    let holds = alignment.is_none_or(|bytes| bytes.is_power_of_two() && bytes <= 1 << 29);
    require(
        ir,
        op,
        holds,
        "must be aligned to a power of two, up to 2^29",
    )
}

fn cast_is_valid(ir: &Ir, kind: CastKind, from: Type, to: Type) -> bool {
    use CastKind::*;
    use Shape::{Float, Integer, Pointer};
    let bits = |ty: Type| {
        Some(u64::from(ty.scalar(ir).bit_width(ir)?) * u64::from(ty.vector_length(ir).unwrap_or(1)))
    };
    if kind == Bitcast && bits(from).is_some() {
        return bits(from) == bits(to);
    }
    from.vector_length(ir) == to.vector_length(ir)
        && match (
            kind,
            Shape::of(ir, from.scalar(ir)),
            Shape::of(ir, to.scalar(ir)),
        ) {
            (Trunc, Integer(from), Integer(to)) | (FpTrunc, Float(from), Float(to)) => from > to,
            (ZExt | SExt, Integer(from), Integer(to)) | (FpExt, Float(from), Float(to)) => {
                from < to
            }
            (FpToUi | FpToSi, Float(_), Integer(_)) | (UiToFp | SiToFp, Integer(_), Float(_)) => {
                true
            }
            (PtrToInt, Pointer(_), Integer(_)) | (IntToPtr, Integer(_), Pointer(_)) => true,
            (Bitcast | AddrSpaceCast, Pointer(from), Pointer(to)) => {
                (from.address_space() == to.address_space()) == (kind == Bitcast)
            }
            _ => false,
        }
}

fn operator_is_valid(
    ir: &Ir,
    operator: Operator,
    operands: &[(Type, Option<u64>)],
    result: Type,
) -> bool {
    let is_integer = |ty: Type| matches!(Shape::of(ir, ty), Shape::Integer(_));
    let is_truth_of = |truth: Type, ty: Type| {
        truth.scalar(ir) == Type::I1 && truth.vector_length(ir) == ty.vector_length(ir)
    };
    let has_component = |vector: Type, ty: Type| vector != ty && vector.scalar(ir) == ty;
    match (operator, operands) {
        (Operator::Cast(kind), &[(from, _)]) => cast_is_valid(ir, kind, from, result),
        (Operator::Binary(..), &[(left, _), (right, _)]) => left == result && right == result,
        (Operator::IntegerCompare(_) | Operator::FloatCompare(..), &[(left, _), (right, _)]) => {
            let on_integers = matches!(
                Shape::of(ir, left.scalar(ir)),
                Shape::Integer(_) | Shape::Pointer(_)
            );
            left == right
                && is_truth_of(result, left)
                && on_integers != operator.has_fast_math_flags()
        }
        (Operator::GetElementPtr { .. }, [_, indices @ ..]) => {
            indices.iter().all(|index| is_integer(index.0))
                && element_pointer(ir, operands)
                    .is_some_and(|pointer| result.get(ir) == Some(&pointer))
        }
        (Operator::Select, &[(condition, _), (first, _), (second, _)]) => {
            first == result
                && second == result
                && (condition == Type::I1 || is_truth_of(condition, result))
        }
        (Operator::ExtractElement, &[(vector, _), (index, _)]) => {
            has_component(vector, result) && is_integer(index)
        }
        (Operator::InsertElement, &[(vector, _), (element, _), (index, _)]) => {
            vector == result && has_component(vector, element) && is_integer(index)
        }
        (Operator::ShuffleVector, &[(first, _), (second, _), (mask, _)]) => {
            first == second
                && has_component(first, result.scalar(ir))
                && has_component(mask, Type::I32)
                && mask.vector_length(ir) == result.vector_length(ir)
        }
        _ => false,
    }
}

fn call_is_valid(ir: &Ir, callee: Option<Type>, arguments: &[Value], result: Type) -> bool {
    let callee = callee.and_then(|ty| ty.get::<FunctionType>(ir));
    callee.is_some_and(|callee| {
        callee.inputs == ir.types_of(arguments) && return_type(callee) == result
    })
}

fn instruction_is_valid(ir: &Ir, op: Op, instruction: Instruction) -> Option<bool> {
    let operands = ir.operands(op);
    let result = ir
        .result(op)
        .map_or(Type::NONE, |result| ir.type_of(result));
    let ty = |position: usize| operands.get(position).map(|&operand| ir.type_of(operand));
    let pointed_at = || pointee(ir, ty(0)?);
    Some(match instruction {
        Instruction::Operator(operator) => {
            operator_is_valid(ir, operator, &describe(ir, operands), result)
        }
        Instruction::ExtractValue(indices) => member_at(ir, ty(0)?, &indices)? == result,
        Instruction::InsertValue(indices) => {
            ty(0)? == result && member_at(ir, result, &indices) == ty(1)
        }
        Instruction::Load(_) => pointed_at()? == result,
        Instruction::Store(_) => pointed_at() == ty(1),
        Instruction::AtomicUpdate(..) => pointed_at() == ty(1) && ty(1)? == result,
        Instruction::CompareExchange { .. } => {
            let members = &result.get::<StructType>(ir)?.members;
            pointed_at() == ty(1) && ty(1) == ty(2) && *members == [ty(1)?, Type::I1]
        }
        Instruction::IndirectCall => call_is_valid(ir, pointed_at(), &operands[1..], result),
        Instruction::Branch => ty(0)? == Type::I1,
        Instruction::Switch(values) => {
            let mut seen = FxHashSet::default();
            values.len() + 1 == ir.edges(op).len()
                && values
                    .iter()
                    .all(|&value| value.ty(ir) == ty(0) && seen.insert(value))
        }
        _ => true,
    })
}

pub(crate) fn instruction<T: OpDefinition>(ir: &Ir, view: View<T>) -> Result<()> {
    let instruction = Instruction::of(ir, view.op);
    if let Some(
        Instruction::Alloca(alignment)
        | Instruction::Load(Access { alignment, .. })
        | Instruction::Store(Access { alignment, .. }),
    ) = instruction
    {
        require_alignment(ir, view.op, alignment)?;
    }
    let holds = instruction.and_then(|instruction| instruction_is_valid(ir, view.op, instruction))
        == Some(true);
    require(
        ir,
        view.op,
        holds,
        "has operands and a result that do not suit each other",
    )
}

pub(crate) fn operation(ir: &Ir, op: Op) -> Result<()> {
    let Some(call) = Invocation::of(ir, op) else {
        return Ok(());
    };
    if call
        .opcode
        .overload(ir, ir.operands(op), call.result_type())
        .is_some()
    {
        return Ok(());
    }
    let operation = call.opcode.operation();
    let formals = operation.spellings.split(',').zip(operation.formals);
    let formals: Vec<_> = formals
        .map(|(name, formal)| format!("{name}: {:?}", formal.slot))
        .collect();
    Err(ir.op_error(
        op,
        format_args!(
            "must have the type ({}) -> {:?}",
            formals.join(", "),
            operation.result
        ),
    ))
}

fn type_of_constant(ir: &Ir, attribute: Attribute) -> Option<Type> {
    Constant::of(ir, attribute).map(|(_, ty)| ty)
}

pub(crate) fn constant(ir: &Ir, view: View<ConstantOp>) -> Result<()> {
    let holds = type_of_constant(ir, view.value) == Some(ir.type_of(view.result));
    require(
        ir,
        view.op,
        holds,
        "must hold a constant of its result's type",
    )
}

pub(crate) fn as_metadata(ir: &Ir, view: View<AsMetadata>) -> Result<()> {
    let holds = view.value.is_some() != view.metadata.is_some()
        && ir.type_of(view.result).get(ir) == Some(&SpecialType::Metadata);
    require(
        ir,
        view.op,
        holds,
        "must turn either a value or an attribute into metadata",
    )
}

pub(crate) fn global(ir: &Ir, view: View<Global>) -> Result<()> {
    require_alignment(ir, view.op, view.alignment)?;
    let content = pointee(ir, view.ty);
    require(ir, view.op, content.is_some(), "must have a pointer type")?;
    let holds = view
        .initializer
        .is_none_or(|initializer| type_of_constant(ir, initializer) == content);
    require(
        ir,
        view.op,
        holds,
        "must start as a constant of the type that it points at",
    )
}

pub(crate) fn function(ir: &Ir, view: View<Function>) -> Result<()> {
    require_alignment(ir, view.op, view.alignment)?;
    let ty = view
        .function_type
        .get::<FunctionType>(ir)
        .filter(|ty| ty.results.len() <= 1);
    let ty = ty
        .ok_or_else(|| ir.op_error(view.op, "must have a function type with at most one result"))?;
    let Some(entry) = ir.first_block(view.body) else {
        return Ok(());
    };
    require(
        ir,
        view.op,
        ir.types_of(ir.arguments(entry)) == ty.inputs,
        "must start with an argument for each parameter",
    )?;
    ir.children(view.op).try_for_each(|op| {
        let holds = Instruction::is(ir, op) || ir.is::<ConstantOp>(op) || ir.is::<AsMetadata>(op);
        require(ir, op, holds, "is no instruction of DXIL")?;
        let holds = !ir.is::<Ret>(op) || ir.types_of(ir.operands(op)) == ty.results;
        require(ir, op, holds, "must return what its function's type says")
    })
}

/// Checks what the types and attributes in a module hold and refer to.
struct References<'a> {
    ir: &'a Ir,
    symbols: SymbolTable,
    metadata: MetadataTable<'a>,
}

impl References<'_> {
    fn function_type(&self, symbol: Op) -> Option<Type> {
        Some(self.ir.get::<Function>(symbol)?.function_type)
    }

    /// What is wrong with `attribute` itself, apart from what is in it.
    fn fault(&self, attribute: Attribute) -> Option<&'static str> {
        let ir = self.ir;
        if attribute.is::<NodeAttr>(ir) {
            return self
                .metadata
                .definition(attribute)
                .is_none()
                .then_some("refers to no metadata");
        }
        let holds = match Constant::of(ir, attribute)? {
            (Constant::Address(name), ty) => {
                self.symbols
                    .get(name)
                    .is_some_and(|symbol| match ir.get::<Global>(symbol) {
                        Some(global) => global.ty == ty,
                        None => self.function_type(symbol) == pointee(ir, ty),
                    })
            }
            (Constant::Aggregate(members), ty) => {
                let shape = Shape::of(ir, ty);
                shape.length() == Some(members.len() as u64)
                    && (0..).zip(members).all(|(index, &member)| {
                        shape.member(Some(index)) == type_of_constant(ir, member)
                    })
            }
            (Constant::Expression(operator, operands), ty) => {
                let describe = |&operand| {
                    Some((
                        type_of_constant(ir, operand)?,
                        constants::integer(ir, operand),
                    ))
                };
                let operands: Option<Vec<_>> = operands.iter().map(describe).collect();
                operands.is_some_and(|operands| operator_is_valid(ir, operator, &operands, ty))
            }
            _ => true,
        };
        (!holds).then_some("does not have the type of what it holds or names")
    }

    fn check_element(&self, op: Op, element: Element) -> Result<()> {
        let ir = self.ir;
        if let Some(ty) = element
            .handle::<Type>(ir)
            .filter(|&ty| matches!(Shape::of(ir, ty), Shape::Foreign))
        {
            return Err(ir.op_error(
                op,
                format_args!("has the type {}, which LLVM lacks", ty.display(ir)),
            ));
        }
        match element
            .handle::<Attribute>(ir)
            .and_then(|attribute| Some((attribute, self.fault(attribute)?)))
        {
            Some((attribute, fault)) => Err(ir.op_error(
                op,
                format_args!("has {}, which {fault}", attribute.display(ir)),
            )),
            None => Ok(()),
        }
    }

    /// An operation needs no declaration, but must have the type of one that is there.
    fn check_operation(&self, function: &str, op: Op) -> Result<()> {
        let ir = self.ir;
        let Some(symbol) = ir
            .existing_name(function)
            .and_then(|name| self.symbols.get(name))
        else {
            return Ok(());
        };
        let ty = self
            .function_type(symbol)
            .and_then(|ty| ty.get::<FunctionType>(ir));
        let holds = ty.is_some_and(|ty| {
            ty.inputs.split_first() == Some((&Type::I32, &ir.types_of(ir.operands(op))))
                && ty.results == ir.types_of(ir.results(op))
        });
        require(
            ir,
            op,
            holds,
            "does not have the type of the function that it calls",
        )
    }

    fn check_call(&self, call: View<Call>) -> Result<()> {
        let (ir, SymbolRef(name)) = (self.ir, call.callee);
        let callee = self
            .symbols
            .get(name)
            .and_then(|symbol| self.function_type(symbol));
        let result = call.result.map_or(Type::NONE, |result| ir.type_of(result));
        require(
            ir,
            call.op,
            call_is_valid(ir, callee, &call.arguments, result),
            "does not have the type of its callee",
        )
    }
}

pub(crate) fn module(ir: &Ir, view: View<Module>) -> Result<()> {
    let references = References {
        ir,
        symbols: SymbolTable::new(ir, view.op),
        metadata: MetadataTable::new(ir, view.op),
    };
    for (function, op) in derived::operations_by_function(ir, view.op) {
        references.check_operation(&function, op)?;
    }
    let (mut seen, mut sizes) = (EntityMap::<Element, bool>::default(), Sizes::default());
    // Each element is met once on the way down, and once more when those in it have been checked.
    let mut pending = Vec::new();
    for op in ir.walk(view.op) {
        if let Some(call) = ir.get(op) {
            references.check_call(call)?;
        }
        let mut note =
            |element: Element| pending.extend((!seen[element]).then_some((element, false)));
        // The slots of an instruction hold only flags and numbers, which its own verifier has seen.
        if Instruction::is(ir, op) && ir.dictionary(op).is_none() {
            ir.result(op)
                .into_iter()
                .for_each(|result| note(ir.type_of(result).into()));
        } else {
            ir.visit_elements(op, note);
        }
        while let Some((element, is_leaving)) = pending.pop() {
            if is_leaving {
                sizes
                    .admit(ir, element)
                    .map_err(|message| ir.error(op, message))?;
                references.check_element(op, element)?;
            } else if !std::mem::replace(&mut seen[element], true) {
                pending.push((element, true));
                element.visit(ir, &mut |inner| pending.push((inner, false)));
            }
        }
    }
    Ok(())
}
