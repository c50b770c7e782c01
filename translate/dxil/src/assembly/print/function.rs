//! Prints a function's body, or one instruction of it.

use std::fmt::{self, Display, Formatter, from_fn};

use rustc_hash::{FxHashMap, FxHashSet};
use shale_dxil::*;
use shale_ir::{Attribute, Block, Holder, Ir, Op, Type, Value};

use super::Context;
use super::terms::{self, joined, optional, when};
use crate::export::{self, Source};

/// Where the comment after a label starts.
const PREDECESSORS_COLUMN: usize = 50;

/// What the values and blocks of one function are called, without the `%`.
pub(super) struct Labels {
    values: FxHashMap<Value, String>,
    blocks: FxHashMap<Block, String>,
}

impl Labels {
    /// A name that a pass has copied gets a number after it, and what has no name gets a number.
    pub(super) fn new(ir: &Ir, function: &Function) -> Self {
        let (mut taken, mut unnamed, mut suffix) = (FxHashSet::default(), 0u32.., 0);
        let mut label = |name: Option<shale_ir::Name>| {
            let Some(name) = name else {
                return unnamed.next().unwrap_or(0).to_string();
            };
            let mut bytes = ir.bytes(name).into_owned();
            while !taken.insert(bytes.clone()) {
                suffix += 1;
                bytes.extend(format!(".{suffix}").bytes());
            }
            terms::local_name(&bytes).to_string()
        };
        let parameters = ir
            .first_block(function.body)
            .map_or(&[][..], |entry| ir.arguments(entry));
        let mut values: FxHashMap<_, _> = parameters
            .iter()
            .map(|&value| (value, label(value_name(ir, value))))
            .collect();
        let mut blocks = FxHashMap::default();
        for block in ir.blocks(function.body) {
            blocks.insert(
                block,
                label(ir.last_op(block).and_then(|last| BLOCK_NAME.get(ir, last))),
            );
            let results = export::instructions(ir, block)
                .filter_map(|instruction| export::result_of(ir, instruction));
            values.extend(results.map(|value| (value, label(value_name(ir, value)))));
        }
        Self { values, blocks }
    }

    pub(super) fn value(&self, value: Value) -> &str {
        self.values.get(&value).map_or("<badref>", String::as_str)
    }

    pub(super) fn block(&self, block: Block) -> &str {
        self.blocks.get(&block).map_or("<badref>", String::as_str)
    }
}

fn atomic(atomic: Atomic) -> impl Display {
    let (scope, failure) = (
        when(atomic.singlethread, " singlethread"),
        optional(" ", atomic.failure.map(|failure| failure.keyword())),
    );
    from_fn(move |f| write!(f, "{scope} {}{failure}", atomic.ordering.keyword()))
}

fn volatile(is_volatile: bool) -> &'static str {
    when(is_volatile, " volatile")
}

#[derive(Clone, Copy)]
pub(super) struct FunctionPrinter<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) labels: &'a Labels,
}

impl FunctionPrinter<'_> {
    fn value(self, value: Value) -> impl Display {
        let ir = self.context.ir;
        from_fn(move |f| match Source::of(ir, value) {
            Source::Local(local) => write!(f, "%{}", self.labels.value(local)),
            Source::Constant(constant) => terms::constant(ir, constant).fmt(f),
            Source::LocalMetadata(local) => {
                write!(f, "{} %{}", self.type_of(local), self.labels.value(local))
            }
            Source::Metadata(item) => self.context.metadata(item).fmt(f),
        })
    }

    fn type_of(self, value: Value) -> impl Display {
        terms::ty(self.context.ir, self.context.ir.type_of(value))
    }

    fn typed(self, values: &[Value]) -> impl Display {
        joined(
            values.iter().map(move |&value| {
                from_fn(move |f| write!(f, "{} {}", self.type_of(value), self.value(value)))
            }),
            ", ",
        )
    }

    fn content_type(self, pointer: Type) -> impl Display {
        terms::ty(
            self.context.ir,
            pointee(self.context.ir, pointer).unwrap_or(pointer),
        )
    }

    fn write_operator(
        self,
        f: &mut Formatter,
        operator: Operator,
        operands: &[Value],
        result: Type,
    ) -> fmt::Result {
        let ir = self.context.ir;
        write!(f, "{} ", terms::operator(operator))?;
        match operator {
            Operator::Binary(..) | Operator::IntegerCompare(_) | Operator::FloatCompare(..) => {
                write!(
                    f,
                    "{}, {}",
                    self.typed(&operands[..1]),
                    self.value(operands[1])
                )
            }
            Operator::Cast(_) => write!(f, "{} to {}", self.typed(operands), terms::ty(ir, result)),
            Operator::GetElementPtr { .. } => write!(
                f,
                "{}, {}",
                self.content_type(ir.type_of(operands[0])),
                self.typed(operands)
            ),
            _ => self.typed(operands).fmt(f),
        }
    }

    fn write_call(
        self,
        f: &mut Formatter,
        op: Op,
        mut arguments: &[Value],
        result: Type,
    ) -> fmt::Result {
        let (ir, context) = (self.context.ir, self.context);
        let options = CALL_OPTIONS.get(ir, op).unwrap_or_default();
        let modifiers = options.modifiers.unwrap_or_default();
        options
            .tail
            .map_or(Ok(()), |tail| write!(f, "{} ", tail.keyword()))?;
        write!(
            f,
            "call{}{} {} ",
            super::convention(options.convention),
            context.set(modifiers.result),
            terms::ty(ir, result)
        )?;
        match context.callees.get(&op) {
            Some(&name) => write!(f, "@{}(", terms::global_name(ir, name))?,
            None => write!(
                f,
                "{}(",
                optional(
                    "",
                    arguments
                        .split_off_first()
                        .map(|&callee| self.value(callee))
                )
            )?,
        }
        let opcode = Opcode::of(ir, op).map(|opcode| opcode.operation().number);
        optional("i32 ", opcode).fmt(f)?;
        for (position, &argument) in (usize::from(opcode.is_some())..).zip(arguments) {
            let set = context.set(modifiers.parameters.get(position).copied().flatten());
            write!(
                f,
                "{}{}{set} {}",
                when(position > 0, ", "),
                self.type_of(argument),
                self.value(argument)
            )?;
        }
        write!(f, "){}", context.group(modifiers.function))
    }

    fn write_access(self, f: &mut Formatter, access: Access, operands: &[Value]) -> fmt::Result {
        let modes = format!(
            "{}{}",
            when(access.atomic.is_some(), " atomic"),
            volatile(access.volatile)
        );
        match *operands {
            [pointer, value] => write!(f, "store{modes} {}", self.typed(&[value, pointer]))?,
            _ => {
                let content = self.content_type(self.context.ir.type_of(operands[0]));
                write!(f, "load{modes} {content}, {}", self.typed(operands))?;
            }
        }
        optional("", access.atomic.map(atomic)).fmt(f)?;
        optional(", align ", access.alignment).fmt(f)
    }

    fn targets(self, op: Op) -> impl Iterator<Item = String> + Clone {
        let ir = self.context.ir;
        let label = move |&edge| format!("label %{}", self.labels.block(ir.target(edge)));
        ir.edges(op).iter().map(label)
    }

    fn write_switch(self, f: &mut Formatter, op: Op, values: &[Attribute]) -> fmt::Result {
        let (ir, mut targets) = (self.context.ir, self.targets(op));
        let default = optional("", targets.next());
        writeln!(f, "switch {}, {default} [", self.typed(ir.operands(op)))?;
        for (&value, target) in values.iter().zip(targets) {
            writeln!(f, "    {}, {target}", terms::typed_constant(ir, value))?;
        }
        f.write_str("  ]")
    }

    fn write_op(self, f: &mut Formatter, op: Op) -> fmt::Result {
        let ir = self.context.ir;
        let (operands, result) = (ir.operands(op), ir.result(op));
        let result = result.map_or(Type::NONE, |result| ir.type_of(result));
        let (all, comma) = (self.typed(operands), when(!operands.is_empty(), ", "));
        match Instruction::of(ir, op).ok_or(fmt::Error)? {
            Instruction::Operator(operator) => self.write_operator(f, operator, operands, result),
            Instruction::Call(_) | Instruction::IndirectCall | Instruction::Operation(_) => {
                self.write_call(f, op, operands, result)
            }
            Instruction::ExtractValue(indices) => {
                write!(f, "extractvalue {all}, {}", joined(&indices, ", "))
            }
            Instruction::InsertValue(indices) => {
                write!(f, "insertvalue {all}, {}", joined(&indices, ", "))
            }
            Instruction::Alloca(alignment) => {
                let (content, alignment) =
                    (self.content_type(result), optional(", align ", alignment));
                write!(f, "alloca {content}{comma}{all}{alignment}")
            }
            Instruction::Load(access) | Instruction::Store(access) => {
                self.write_access(f, access, operands)
            }
            Instruction::AtomicUpdate(update, how, is_volatile) => {
                let (volatile, update) = (volatile(is_volatile), update.keyword());
                write!(f, "atomicrmw{volatile} {update} {all}{}", atomic(how))
            }
            Instruction::CompareExchange {
                atomic: how,
                volatile: is_volatile,
                weak,
            } => {
                let (weak, volatile) = (when(weak, " weak"), volatile(is_volatile));
                write!(f, "cmpxchg{weak}{volatile} {all}{}", atomic(how))
            }
            Instruction::Fence(how) => write!(f, "fence{}", atomic(how)),
            Instruction::Return => write!(f, "ret {all}{}", when(operands.is_empty(), "void")),
            Instruction::Branch => write!(f, "br {all}{comma}{}", joined(self.targets(op), ", ")),
            Instruction::Switch(values) => self.write_switch(f, op, &values),
            Instruction::Unreachable => f.write_str("unreachable"),
        }
    }

    /// An instruction with its result and its attachments.
    pub(super) fn instruction(self, instruction: Holder) -> impl Display {
        let ir = self.context.ir;
        from_fn(move |f| {
            export::result_of(ir, instruction).map_or(Ok(()), |result| {
                write!(f, "%{} = ", self.labels.value(result))
            })?;
            match instruction {
                Holder::Op(op) => self.write_op(f, op)?,
                Holder::Argument(phi) => {
                    let pair = |(value, block)| {
                        format!("[ {}, %{} ]", self.value(value), self.labels.block(block))
                    };
                    write!(
                        f,
                        "phi {} {}",
                        self.type_of(phi),
                        export::incoming(ir, phi)
                            .map(pair)
                            .collect::<Vec<_>>()
                            .join(", ")
                    )?;
                }
            }
            self.context.attachments(instruction, ", ").fmt(f)
        })
    }

    fn write_label(self, f: &mut Formatter, block: Block) -> fmt::Result {
        let (ir, label) = (self.context.ir, self.labels.block(block));
        let is_named = !export::is_number(label);
        if ir.previous_block(block).is_none() {
            return if is_named {
                writeln!(f, "{label}:")
            } else {
                Ok(())
            };
        }
        let sources = ir
            .incoming(block)
            .filter_map(|edge| ir.block_of(ir.source(edge)));
        let mut sources: Vec<_> = sources
            .map(|source| format!("%{}", self.labels.block(source)))
            .collect();
        sources.reverse();
        let heading = match (is_named, sources.is_empty()) {
            (true, _) => format!("{label}: "),
            (false, false) => format!("; <label>:{label} "),
            (false, true) => String::new(),
        };
        let comment = if sources.is_empty() {
            "No predecessors!"
        } else {
            "preds = "
        };
        writeln!(
            f,
            "\n{heading:PREDECESSORS_COLUMN$}; {comment}{}",
            sources.join(", ")
        )
    }

    pub(super) fn write_block(self, f: &mut Formatter, block: Block) -> fmt::Result {
        let ir = self.context.ir;
        self.write_label(f, block)?;
        for instruction in export::instructions(ir, block) {
            write!(f, "  {}", self.instruction(instruction))?;
            if let Holder::Op(op) = instruction {
                super::comments::write_comment(f, ir, op)?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
