//! Runs the SPIR-V that the generator makes, and what passes make of it. It shares no code with the
//! folder. An undefined value is a fixed pattern, so one that reaches a result shows.

use std::collections::HashMap;

use shale_ir::{Attribute, Block, Edge, EntityMap, Ir, Op, SymbolTable, Traits, Type, Value};
use shale_spirv::constants::{self, CompositeAttr};
use shale_spirv::ops::{AddressOf, BranchConditional, GlobalVariable, Switch};
use shale_spirv::{Opcode, literals, opcode, types};

use crate::generator::Random;

const UNDEFINED: u32 = 0x5EED_BEEF;

#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// An integer, a bool, or the bits of a float.
    Word(u32),
    Composite(Vec<Data>),
    /// A variable, and the way to a part of it.
    Pointer(usize, Vec<u32>),
}

impl Data {
    fn filled(ir: &Ir, ty: Type, word: &mut impl FnMut() -> u32) -> Self {
        match types::part_count(ir, ty) {
            Some(count) => Self::Composite(
                (0..count)
                    .map(|index| Self::filled(ir, types::part(ir, ty, index).unwrap(), word))
                    .collect(),
            ),
            None => Self::Word(word()),
        }
    }

    fn of(ir: &Ir, constant: Attribute) -> Self {
        if let Some(CompositeAttr { parts, .. }) = constant.get(ir) {
            return Self::Composite(parts.iter().map(|&part| Self::of(ir, part)).collect());
        }
        let mut bits = constant.bits(ir).unwrap_or_default().iter();
        Self::filled(ir, constants::type_of(ir, constant).unwrap(), &mut || {
            bits.next().map_or(0, |&bits| bits as u32)
        })
    }

    fn word(&self) -> u32 {
        let Self::Word(word) = self else {
            panic!("{self:?} is not a scalar")
        };
        *word
    }

    fn parts(&self) -> &[Self] {
        if let Self::Composite(parts) = self {
            parts
        } else {
            std::slice::from_ref(self)
        }
    }

    fn part(&mut self, path: &[u32]) -> &mut Self {
        path.iter().fold(self, |whole, &index| match whole {
            Self::Composite(parts) => &mut parts[index as usize],
            other => panic!("{other:?} has no parts"),
        })
    }
}

/// One component of an arithmetic instruction.
fn arithmetic(code: Opcode, [a, b, c]: [u32; 3]) -> u32 {
    use Opcode::*;
    let (x, y, i, j) = (f32::from_bits(a), f32::from_bits(b), a as i32, b as i32);
    match code {
        IAdd => a.wrapping_add(b),
        ISub => a.wrapping_sub(b),
        IMul => a.wrapping_mul(b),
        UDiv => a / b,
        UMod => a % b,
        SNegate => a.wrapping_neg(),
        Not => !a,
        BitwiseAnd | LogicalAnd => a & b,
        BitwiseOr | LogicalOr => a | b,
        BitwiseXor => a ^ b,
        ShiftLeftLogical => a << b,
        ShiftRightArithmetic => (i >> b) as u32,
        GlUMin => a.min(b),
        GlSMax => i.max(j) as u32,
        LogicalNot => a ^ 1,
        IEqual => (a == b).into(),
        INotEqual => (a != b).into(),
        ULessThan => (a < b).into(),
        UGreaterThanEqual => (a >= b).into(),
        SGreaterThan => (i > j).into(),
        SLessThanEqual => (i <= j).into(),
        Select => {
            if a == 0 {
                c
            } else {
                b
            }
        }
        ConvertSToF => (i as f32).to_bits(),
        FAdd => (x + y).to_bits(),
        FSub => (x - y).to_bits(),
        FMul | VectorTimesScalar => (x * y).to_bits(),
        FNegate => (-x).to_bits(),
        FOrdLessThan => (x < y).into(),
        _ => panic!("the evaluator lacks {code:?}"),
    }
}

/// How control leaves a region.
enum Exit {
    Branch(Block, Vec<Data>),
    Yield(Vec<Data>),
    Return(Vec<Data>),
}

struct Machine<'a> {
    ir: &'a Ir,
    symbols: SymbolTable,
    globals: HashMap<Op, usize>,
    memory: Vec<Data>,
    /// Nothing is recursive, so one table serves every call.
    values: EntityMap<Value, Option<Data>>,
    steps: usize,
}

/// What the buffer holds after `main` has run on inputs made from `seed`.
pub fn run(ir: &Ir, module: Op, seed: u64) -> Data {
    let symbols = SymbolTable::new(ir, module);
    let named = |name| symbols.get(ir.existing_name(name).unwrap()).unwrap();
    let (main, buffer) = (named("main"), named("buffer"));
    let mut machine = Machine {
        ir,
        symbols,
        globals: HashMap::new(),
        memory: Vec::new(),
        values: EntityMap::default(),
        steps: 0,
    };
    for global in ir.children_of::<GlobalVariable>(module) {
        let mut random = Random::new(seed);
        let input = || {
            Data::filled(ir, types::pointee(ir, global.ty).unwrap(), &mut || {
                random.below(7)
            })
        };
        machine.globals.insert(global.op, machine.memory.len());
        machine.memory.push(
            global
                .initializer
                .map_or_else(input, |constant| Data::of(ir, constant)),
        );
    }
    machine.region(main, Vec::new());
    machine.memory.swap_remove(machine.globals[&buffer])
}

impl Machine<'_> {
    fn read(&self, values: &[Value]) -> Vec<Data> {
        values
            .iter()
            .map(|&value| {
                self.values[value]
                    .clone()
                    .expect("a value is computed before it is used")
            })
            .collect()
    }

    fn write(&mut self, values: &[Value], data: Vec<Data>) {
        assert_eq!(values.len(), data.len());
        for (&value, data) in values.iter().zip(data) {
            self.values[value] = Some(data);
        }
    }

    fn region(&mut self, op: Op, arguments: Vec<Data>) -> Exit {
        let mut exit = Exit::Branch(self.ir.body(op).unwrap(), arguments);
        loop {
            exit = match exit {
                Exit::Branch(block, arguments) if self.ir.op_around(block) == Some(op) => {
                    self.block(block, arguments)
                }
                other => return other,
            };
        }
    }

    fn block(&mut self, block: Block, arguments: Vec<Data>) -> Exit {
        let ir = self.ir;
        self.write(ir.arguments(block), arguments);
        for op in ir.ops(block) {
            self.steps += 1;
            assert!(self.steps < 10_000_000, "the program does not end");
            let operands = self.read(ir.operands(op));
            let results = match ir.callee(op) {
                _ if ir.has(op, Traits::YIELD) => return Exit::Yield(operands),
                _ if ir.has(op, Traits::RETURN) => return Exit::Return(operands),
                _ if ir.has(op, Traits::TERMINATOR) => {
                    let edge = self.taken(op, &operands);
                    return Exit::Branch(ir.target(edge), self.read(ir.edge_arguments(edge)));
                }
                Some(callee) => match self.region(self.symbols.get(callee).unwrap(), operands) {
                    Exit::Return(results) => results,
                    _ => panic!("a function ends by returning"),
                },
                None if ir.has(op, Traits::INLINE) => match self.region(op, operands) {
                    Exit::Yield(results) => results,
                    other => return other,
                },
                None => Vec::from_iter(self.instruction(op, operands)),
            };
            self.write(ir.results(op), results);
        }
        panic!("a block ends in a terminator")
    }

    fn taken(&self, op: Op, operands: &[Data]) -> Edge {
        if let Some(branch) = self.ir.get::<BranchConditional>(op) {
            return if operands[0].word() == 0 {
                branch.false_target
            } else {
                branch.true_target
            };
        }
        let switch = self.ir.get::<Switch>(op);
        let case = switch.and_then(|switch| {
            Some(
                switch.targets[switch
                    .literals
                    .iter()
                    .position(|&case| case == operands[0].word().into())?],
            )
        });
        case.unwrap_or_else(|| {
            *self
                .ir
                .edges(op)
                .first()
                .expect("control does not come to OpUnreachable")
        })
    }

    fn instruction(&mut self, op: Op, mut operands: Vec<Data>) -> Option<Data> {
        let (ir, indices) = (self.ir, literals(self.ir, op));
        if let Some(address) = ir.get::<AddressOf>(op) {
            return Some(Data::Pointer(
                self.globals[&self.symbols.get(address.variable.0)?],
                Vec::new(),
            ));
        }
        let ty = ir
            .result(op)
            .map_or(Type::NONE, |result| ir.type_of(result));
        let components = |operands: &[Data]| {
            operands
                .iter()
                .flat_map(Data::parts)
                .cloned()
                .collect::<Vec<_>>()
        };
        Some(match (opcode(ir, op)?, &mut operands[..]) {
            (Opcode::Constant, _) => Data::of(ir, ir.constant(ir.result(op)?)?),
            (Opcode::Undef, _) => Data::filled(ir, ty, &mut || UNDEFINED),
            (Opcode::Variable, initial) => {
                let undefined = Data::filled(ir, types::pointee(ir, ty)?, &mut || UNDEFINED);
                self.memory
                    .push(initial.first().cloned().unwrap_or(undefined));
                Data::Pointer(self.memory.len() - 1, Vec::new())
            }
            (Opcode::Load, [Data::Pointer(variable, path)]) => {
                self.memory[*variable].part(path).clone()
            }
            (Opcode::Store, [Data::Pointer(variable, path), value]) => {
                *self.memory[*variable].part(path) = value.clone();
                return None;
            }
            (Opcode::AccessChain, [Data::Pointer(variable, path), more @ ..]) => Data::Pointer(
                *variable,
                path.iter()
                    .copied()
                    .chain(more.iter().map(Data::word))
                    .collect(),
            ),
            (Opcode::CompositeExtract, [whole]) => whole.part(indices).clone(),
            (Opcode::CompositeInsert, [part, whole]) => {
                *whole.part(indices) = part.clone();
                whole.clone()
            }
            (Opcode::CompositeConstruct, parts) if ty.vector_length(ir).is_some() => {
                Data::Composite(components(parts))
            }
            (Opcode::CompositeConstruct, parts) => Data::Composite(parts.to_vec()),
            (Opcode::VectorShuffle, both) => Data::Composite(
                indices
                    .iter()
                    .map(|&index| components(both)[index as usize].clone())
                    .collect(),
            ),
            (code, operands) => {
                let mut lanes = 0..;
                Data::filled(ir, ty, &mut || {
                    let lane = lanes.next().unwrap();
                    let word = |operand: &Data| operand.parts().get(lane).unwrap_or(operand).word();
                    arithmetic(
                        code,
                        [0, 1, 2].map(|position| operands.get(position).map_or(0, word)),
                    )
                })
            }
        })
    }
}
