//! Random structured control flow computes the same after each way through the IR, and damaged
//! copies of it get an answer.

mod generate;

use std::collections::HashMap;

use generate::Random;
use shale::ir::pass::{PassManager, Pipeline};
use shale::ir::text::{self, ParseOptions, PrintOptions};
use shale::ir::{Ir, Op, Result, verify};
use shale::spirv::grammar::Set;
use shale::spirv::{DIALECT, Opcode, assemble, deserialize, export_mlir, serialize, to_bytes};

/// What the one function of the binary `words` returns for `argument`.
fn run(words: &[u32], argument: u32) -> u32 {
    let (mut code, mut rest) = (Vec::new(), &words[5..]);
    while let Some((instruction, after)) = rest
        .first()
        .map(|first| rest.split_at((first >> 16) as usize))
    {
        code.push((
            Opcode::from_number(Set::Core, instruction[0] & 0xffff).unwrap(),
            &instruction[1..],
        ));
        rest = after;
    }
    let labels: HashMap<_, _> = (0..code.len())
        .filter(|&at| code[at].0 == Opcode::Label)
        .map(|at| (code[at].1[0], at))
        .collect();
    let (mut values, mut on_entry) = (HashMap::<u32, u32>::new(), HashMap::new());
    let (mut next, mut block, mut previous) = (0, 0, 0);
    loop {
        let (opcode, operands) = code[next];
        let value = |position: usize| values[&operands[position]];
        next += 1;
        let result = match opcode {
            Opcode::Constant => Some(operands[2]),
            Opcode::ConstantTrue => Some(1),
            Opcode::ConstantFalse | Opcode::Undef => Some(0),
            Opcode::FunctionParameter => Some(argument),
            Opcode::IAdd => Some(value(2).wrapping_add(value(3))),
            Opcode::ISub => Some(value(2).wrapping_sub(value(3))),
            Opcode::IMul => Some(value(2).wrapping_mul(value(3))),
            Opcode::BitwiseAnd => Some(value(2) & value(3)),
            Opcode::ULessThan => Some((value(2) < value(3)).into()),
            Opcode::Select => Some(value(if value(2) == 1 { 3 } else { 4 })),
            Opcode::Load => Some(value(2)),
            Opcode::Phi => operands[2..]
                .chunks(2)
                .find(|pair| pair[1] == previous)
                .map(|pair| on_entry[&pair[0]]),
            Opcode::ReturnValue => return value(0),
            _ => None,
        };
        match opcode {
            Opcode::Label => (previous, block, on_entry) = (block, operands[0], values.clone()),
            Opcode::Branch => next = labels[&operands[0]],
            Opcode::BranchConditional => {
                next = labels[&operands[if value(0) == 1 { 1 } else { 2 }]]
            }
            Opcode::Switch => {
                next = labels[operands[2..]
                    .chunks(2)
                    .find(|case| case[0] == value(0))
                    .map_or(&operands[1], |case| &case[1])]
            }
            Opcode::Store => _ = values.insert(operands[0], value(1)),
            Opcode::Unreachable => panic!("an OpUnreachable was reached"),
            _ => values.extend(result.map(|result| (operands[1], result))),
        }
    }
}

fn parse(ir: &mut Ir, source: &str) -> Result<Op> {
    let options = ParseOptions {
        dialects: &[&DIALECT],
        allow_unregistered: false,
    };
    let module = text::parse(ir, "flow.mlir", source, options)?;
    verify(ir, module).map(|()| module)
}

fn results(words: &[u32]) -> [u32; 6] {
    [0, 1, 2, 3, 6, 0x9e37_79b9].map(|argument| run(words, argument))
}

#[test]
fn round_trips_and_exports_compute_the_same() -> Result<()> {
    for seed in 0..100 {
        let (ir, original) = (
            &mut Ir::new(),
            assemble("flow.spvasm", &generate::module(seed))?,
        );
        let (module, expected) = (
            deserialize(ir, &format!("seed {seed}"), &to_bytes(&original))?,
            results(&original),
        );
        let (direct, printed) = (
            serialize(ir, module)?,
            text::print(ir, module, PrintOptions::default()),
        );
        assert_eq!(results(&direct), expected, "seed {seed}");
        assert!(direct.len() <= original.len(), "seed {seed} grew");
        let parsed = parse(ir, &printed)?;
        assert_eq!(serialize(ir, parsed)?, direct, "seed {seed}");
        let exported = export_mlir(ir, module)?;
        let exported = parse(ir, &exported)?;
        let stays_in_region = |op| {
            ir.edges(op)
                .iter()
                .all(|&edge| ir.op_around(ir.target(edge)) == ir.parent(op))
        };
        assert!(ir.walk(exported).all(stays_in_region), "seed {seed}");
        assert_eq!(results(&serialize(ir, exported)?), expected, "seed {seed}");
    }
    Ok(())
}

#[test]
fn optimized_functions_compute_the_same() -> Result<()> {
    let pipeline = Pipeline::parse("spirv-optimize", shale::Registry::standard().catalog())?;
    for seed in 100..200 {
        let (ir, original) = (
            &mut Ir::new(),
            assemble("flow.spvasm", &generate::module(seed))?,
        );
        let module = deserialize(ir, &format!("seed {seed}"), &to_bytes(&original))?;
        PassManager::default().run(&pipeline, ir, module)?;
        verify(ir, module)?;
        assert_eq!(
            results(&serialize(ir, module)?),
            results(&original),
            "seed {seed}"
        );
    }
    Ok(())
}

#[test]
fn damaged_binaries_get_an_answer() -> Result<()> {
    let (random, mut refused) = (&mut Random(1), 0);
    for seed in 0..40 {
        let original = assemble("flow.spvasm", &generate::module(seed))?;
        for _ in 0..25 {
            let (ir, mut words) = (&mut Ir::new(), original.clone());
            let (target, other) = (random.below(words.len()), random.below(words.len()));
            words[target] = if random.below(2) == 0 {
                words[other]
            } else {
                words[target] ^ 1 << random.below(32)
            };
            match deserialize(ir, "damaged.spv", &to_bytes(&words)) {
                Ok(module) => _ = serialize(ir, module),
                Err(error) => refused += usize::from(error.place.is_some()),
            }
        }
    }
    assert!(refused > 500, "only {refused} of 1,000 were refused");
    Ok(())
}
