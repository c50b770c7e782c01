//! Lowers everything but pointers: numbers, operators, built-in functions and the interface.

use shale_ir::builtin::{SymbolRef, UnrealizedConversionCast};
use shale_ir::conversion::{Conversion, Converter, Legality, convert};
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Diagnostic, Op, Result, SmallVec, Type, Value, View};
use shale_opencl::{self as opencl, BinaryOperator, Numeric, Scalar, Target, UnaryOperator};
use shale_spirv::Opcode;
use shale_spirv::ops::Undef;

use crate::builtins::{self, Call};
use crate::interface::{Interface, KernelInterface};
use crate::module;
use crate::term::{CHUNK, Emitter, Term, Terms, spirv_type};

pub static PASS: PassInfo = PassInfo {
    name: "convert-opencl-to-spirv",
    doc: "Makes each kernel an entry point with clspv's interface, and lowers all of its ops but those on pointers.\n\n\
          Calls must have been inlined, and images and samplers be in no variable.",
    options: &[],
    run: |context, root| module::for_each(context, root, lower),
};

fn lower(context: &mut PassContext, module: Op, target: &Target) -> Result<()> {
    let ir = &mut *context.ir;
    let kernels: Vec<View<opencl::Kernel>> =
        ir.children(module).filter_map(|op| ir.get(op)).collect();
    if kernels.is_empty() {
        return Err(ir.error(
            module,
            "this program has no kernel, and a module for Vulkan needs one",
        ));
    }
    let mut interface = Interface::new(ir, module, target, &kernels);
    for source in &kernels {
        let (function, kernel) = interface.bind(ir, source)?;
        convert(
            &mut Lowering {
                converter: Converter::new(ir),
                interface: &mut interface,
                kernel,
            },
            function,
        )?;
        ir.erase(source.op);
    }
    interface.finish(ir, module);
    Ok(())
}

struct Lowering<'ir, 'm, 't> {
    converter: Converter<'ir>,
    interface: &'m mut Interface<'t>,
    kernel: KernelInterface,
}

impl<'ir> Conversion<'ir> for Lowering<'ir, '_, '_> {
    fn converter(&mut self) -> &mut Converter<'ir> {
        &mut self.converter
    }

    fn legality(&self, op: Op) -> Legality {
        let ir = &self.converter;
        let stays = ir.is::<opencl::Offset>(op)
            || ir.is::<opencl::Variable>(op)
            || ir.is::<opencl::Null>(op);
        let is_ours = std::ptr::eq(ir.info(op).dialect, &opencl::DIALECT)
            || ir.is::<UnrealizedConversionCast>(op);
        if is_ours && !stays {
            Legality::Illegal
        } else {
            Legality::Retyped
        }
    }

    fn convert_type(&mut self, ty: Type) -> Result<Type> {
        let (ir, has_int8) = (&mut self.converter, self.interface.target.int8);
        Ok(Numeric::of(ir, ty).map_or(ty, |numeric| spirv_type(ir, numeric, has_int8)))
    }

    fn rewrite(&mut self, op: Op) -> Result<()> {
        let new = match self.without_numbers(op)? {
            Some(new) => new,
            None => self.with_numbers(op)?,
        };
        if let Some((old, new)) = self.converter.result(op).zip(new) {
            self.converter.replace(old, new);
        }
        Ok(())
    }
}

impl Lowering<'_, '_, '_> {
    /// Rewrites `op` if it is one that computes nothing, and gives its result.
    fn without_numbers(&mut self, op: Op) -> Result<Option<Option<Value>>> {
        let is_undefined = self.converter.is::<opencl::Undefined>(op)
            || self.converter.is::<opencl::LiteralSampler>(op);
        if let Some(result) = self.converter.result(op).filter(|_| is_undefined) {
            let ty = self.convert_type(self.converter.type_of(result))?;
            return Ok(Some(Some(Undef::build(&mut self.converter, ty).result)));
        }
        let ir = &mut self.converter;
        let is_handle = |value| Numeric::of(ir, ir.source_type(value)).is_none();
        let (load, store) = (ir.get::<opencl::Load>(op), ir.get::<opencl::Store>(op));
        let moved = load
            .as_ref()
            .map(|load| load.result)
            .or(store.as_ref().map(|store| store.value))
            .filter(|&value| is_handle(value));
        if moved.is_some_and(|value| !ir.type_of(value).is::<opencl::PointerType>(ir)) {
            return Err(Diagnostic::error(
                "Vulkan cannot keep an image or a sampler in memory",
            ));
        }
        Ok(if moved.is_some() {
            let (operands, results) = (ir.values(ir.operands(op)), ir.types_of(ir.results(op)));
            let (info, slots) = (ir.info(op), ir.slots(op).to_vec());
            let copy = ir.create(info, &operands, &results, &slots);
            Some(ir.result(copy))
        } else {
            ir.get::<UnrealizedConversionCast>(op)
                .map(|cast| cast.inputs.first().map(|&input| ir.value(input)))
        })
    }

    fn with_numbers(&mut self, op: Op) -> Result<Option<Value>> {
        let Self {
            converter,
            interface,
            kernel,
        } = self;
        let numeric = |value| Numeric::of(converter, converter.source_type(value));
        let sources = SmallVec::<[Value; 4]>::from_slice(converter.operands(op));
        let operands: SmallVec<[_; 4]> = sources
            .iter()
            .map(|&old| (converter.value(old), numeric(old)))
            .collect();
        let result = converter
            .result(op)
            .and_then(numeric)
            .unwrap_or(Scalar::Uint.into());
        let has_pointers = operands
            .first()
            .is_some_and(|(_, numeric)| numeric.is_none());
        Emitter::run(converter, interface.target, |emitter| {
            let terms: Terms = operands
                .iter()
                .map(|&(value, numeric)| {
                    emitter.term(value, numeric.unwrap_or(Scalar::Uint.into()))
                })
                .collect();
            if let Some(call) = emitter.build(|ir| ir.get::<opencl::CallBuiltin>(op)) {
                let call = Call {
                    emitter,
                    function: call.function,
                    rounding: call.rounding,
                    arguments: &terms,
                    sources: &sources,
                    result,
                };
                Ok(builtins::lower(call, interface, kernel)?.map(|term| term.value))
            } else if let Some(address) = emitter.build(|ir| ir.get::<opencl::AddressOf>(op)) {
                let (symbol, offset) = interface.home_of(address.global.0);
                Ok(Some(emitter.after(
                    emitter.build(|builder| {
                        opencl::AddressOf::build(builder, SymbolRef(symbol)).result
                    }),
                    offset,
                )))
            } else {
                let unknown =
                    || emitter.build(|ir| ir.op_error(op, "cannot be lowered as it stands"));
                let lowered = if has_pointers {
                    on_pointers(emitter, op, &terms, result)
                } else {
                    on_numbers(emitter, op, &terms, result).map(Some)
                };
                Ok(lowered.ok_or_else(unknown)?.map(|term| term.value))
            }
        })
    }
}

fn on_numbers<'a>(
    emitter: Emitter<'a>,
    op: Op,
    operands: &[Term<'a>],
    result: Numeric,
) -> Option<Term<'a>> {
    if let Some(constant) = emitter.build(|ir| ir.get::<opencl::Constant>(op)) {
        let lanes: SmallVec<[u64; 4]> =
            emitter.build(|ir| constant.value.bits(ir).map(SmallVec::from_slice))?;
        return Some(emitter.constant(result, &lanes));
    }
    Some(match *operands {
        [left, right] if let Some(view) = emitter.build(|ir| ir.get::<opencl::Binary>(op)) => {
            binary(view.operator, left, right)
        }
        [value] if emitter.build(|ir| ir.is::<opencl::Cast>(op)) => value.cast(result.scalar),
        [value] if let Some(view) = emitter.build(|ir| ir.get::<opencl::Unary>(op)) => {
            match view.operator {
                UnaryOperator::Negate => -value,
                UnaryOperator::Not => !value,
            }
        }
        [condition, then, otherwise] if emitter.build(|ir| ir.is::<opencl::Select>(op)) => {
            otherwise.unless(condition, then)
        }
        [_, ..] if let Some(view) = emitter.build(|ir| ir.get::<opencl::Swizzle>(op)) => {
            swizzle(emitter, operands, &view.lanes)?
        }
        [_, ..] if emitter.build(|ir| ir.is::<opencl::Construct>(op)) => match *operands {
            [only] => only.spread(result.lanes),
            _ if result.lanes <= CHUNK || operands.iter().all(|part| part.ty.lanes == CHUNK) => {
                emitter.join(operands)
            }
            _ => emitter.vector(operands.iter().flat_map(|part| part.lanes())),
        },
        _ => return None,
    })
}

fn binary<'a>(operator: BinaryOperator, left: Term<'a>, right: Term<'a>) -> Term<'a> {
    let count = || right & u64::from(left.ty.scalar.bits() - 1);
    match operator {
        BinaryOperator::Add => left + right,
        BinaryOperator::Subtract => left - right,
        BinaryOperator::Multiply => left * right,
        BinaryOperator::Divide => left / right,
        // Vulkan leaves `OpSRem` undefined for negative operands.
        BinaryOperator::Remainder if left.ty.scalar.is_signed() => left - left / right * right,
        BinaryOperator::Remainder => left % right,
        BinaryOperator::ShiftLeft => left << count(),
        BinaryOperator::ShiftRight => left >> count(),
        BinaryOperator::And => left & right,
        BinaryOperator::Or => left | right,
        BinaryOperator::Xor => left ^ right,
        BinaryOperator::Equal => left.equals(right),
        BinaryOperator::NotEqual => left.differs(right),
        BinaryOperator::Less => left.less(right),
        BinaryOperator::LessEqual => left.at_most(right),
        BinaryOperator::Greater => left.greater(right),
        BinaryOperator::GreaterEqual => left.at_least(right),
    }
}

fn swizzle<'a>(emitter: Emitter<'a>, sources: &[Term<'a>], lanes: &[u32]) -> Option<Term<'a>> {
    let is_native = |lanes: u32| (2..=CHUNK).contains(&lanes);
    let (first, last) = (*sources.first()?, *sources.last()?);
    let ty = first.ty.scalar.times(lanes.len() as u32);
    if is_native(ty.lanes)
        && sources.len() <= 2
        && is_native(first.ty.lanes)
        && is_native(last.ty.lanes)
    {
        return Some(emitter.instruction(
            Opcode::VectorShuffle,
            ty,
            &[first.value, last.value],
            lanes,
        ));
    }
    let pick = |&lane: &u32| match lane.checked_sub(first.ty.lanes) {
        None => Some(first.lane(lane)),
        Some(lane) => (lane < last.ty.lanes).then(|| last.lane(lane)),
    };
    let picked: Terms = lanes.iter().map(pick).collect::<Option<_>>()?;
    Numeric::has_length(ty.lanes).then(|| emitter.vector(picked))
}

/// The variable and the offset of `pointer`.
pub fn locate(pointer: Term) -> [Term; 2] {
    let located = pointer
        .emitter
        .build(|builder| opencl::Locate::build(builder, pointer.value, Type::I32, Type::I32));
    [located.variable, located.offset].map(|value| pointer.emitter.term(value, Scalar::Int))
}

/// Lowers an op whose first operand is a pointer, and gives its result if it has one.
fn on_pointers<'a>(
    emitter: Emitter<'a>,
    op: Op,
    operands: &[Term<'a>],
    result: Numeric,
) -> Option<Option<Term<'a>>> {
    Some(Some(match *operands {
        [pointer] if let Some(load) = emitter.build(|ir| ir.get::<opencl::Load>(op)) => {
            emitter.load(pointer.value, result, load.alignment, load.volatile)
        }
        [pointer, value] if let Some(store) = emitter.build(|ir| ir.get::<opencl::Store>(op)) => {
            emitter.store(pointer.value, value, store.alignment, store.volatile);
            return Some(None);
        }
        [left, right] if let Some(view) = emitter.build(|ir| ir.get::<opencl::Binary>(op)) => {
            let ([one, left], [other, right]) = (locate(left), locate(right));
            let offsets = binary(view.operator, left, right);
            match view.operator {
                BinaryOperator::Equal => one.equals(other) & offsets,
                BinaryOperator::NotEqual => one.differs(other) | offsets,
                _ => offsets,
            }
        }
        // Each variable seems to start at a multiple of 2^24, so that tests of alignment work.
        [pointer] if emitter.build(|ir| ir.is::<opencl::Cast>(op)) => {
            match (locate(pointer), result.scalar) {
                ([variable, _], Scalar::Bool) => variable.differs(0),
                ([variable, offset], scalar) => {
                    ((variable << 24) + offset).cast(Scalar::Uint).cast(scalar)
                }
            }
        }
        _ => return None,
    }))
}
