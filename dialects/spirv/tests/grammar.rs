//! The generated tables agree with `rspirv`, which reads the same Khronos grammar with a generator of
//! its own. If `rspirv` gets ahead of them, run `examples/generate_grammar.rs`.

use rspirv::dr::Operand;
use rspirv::grammar::{self as theirs, LogicalOperand, OperandQuantifier};
use rspirv::spirv;
use shale_spirv::Opcode;
use shale_spirv::grammar::{
    Capability, Decoration, Instruction, Kind, Parameter, Quantifier, Set, Version,
};

fn describe(parameters: &[Parameter]) -> Vec<String> {
    let name = |kind| {
        if kind == Kind::IdMatrixLayout {
            Kind::IdRef
        } else {
            kind
        }
        .name()
    };
    parameters
        .iter()
        .map(|each| format!("{} {:?}", name(each.kind), each.quantifier))
        .collect()
}

fn describe_theirs(operands: &[LogicalOperand]) -> Vec<String> {
    let quantifier = |operand: &LogicalOperand| match operand.quantifier {
        OperandQuantifier::One => Quantifier::One,
        OperandQuantifier::ZeroOrOne => Quantifier::Optional,
        OperandQuantifier::ZeroOrMore => Quantifier::Many,
    };
    let all = operands
        .iter()
        .map(|each| format!("{:?} {:?}", each.kind, quantifier(each)));
    all.filter(|each| !each.starts_with("IdResult")).collect()
}

#[test]
fn has_every_core_instruction() {
    // Khronos has corrected these since the revision that `rspirv` has.
    let is_current =
        |expected: &&theirs::Instruction| !expected.opname.ends_with("PipeBlockingALTERA");
    for expected in theirs::INSTRUCTION_TABLE.iter().filter(is_current) {
        let opcode = Opcode::from_number(Set::Core, expected.opcode as u32);
        let found = opcode
            .unwrap_or_else(|| panic!("Op{} is missing", expected.opname))
            .info();
        let name = format!("Op{}", expected.opname);
        assert!(
            Opcode::assembly_names().any(|known| known == (&name[..], found.opcode)),
            "{name}"
        );
        // A later revision may add optional operands.
        let ours = describe(found.parameters());
        let added = ours.strip_prefix(&describe_theirs(expected.operands)[..]);
        assert!(
            added.is_some_and(|added| added.iter().all(|each| each.ends_with("Optional"))),
            "{name}: {ours:?}"
        );
        let capabilities = found
            .requirements()
            .capabilities()
            .iter()
            .map(|&each| each as u32);
        let capabilities: Vec<_> = capabilities.collect();
        assert!(
            expected
                .capabilities
                .iter()
                .all(|&each| capabilities.contains(&(each as u32))),
            "{name}"
        );
    }
}

#[test]
fn has_every_extended_instruction() {
    let sets = [
        (Set::Glsl, &theirs::GLSL_STD_450_INSTRUCTION_TABLE),
        (Set::OpenCl, &theirs::OPENCL_STD_100_INSTRUCTION_TABLE),
    ];
    for (set, table) in sets {
        for expected in table.iter() {
            let found = Opcode::from_number(set, expected.opcode.into()).map(Opcode::info);
            assert_eq!(found.map(Instruction::name), Some(expected.opname));
            assert_eq!(
                found.map(|found| describe(found.parameters())),
                Some(describe_theirs(expected.operands))
            );
        }
    }
}

#[test]
fn has_every_enumerant_with_its_parameters() {
    type Lookup = fn(u32) -> Option<Operand>;
    let kinds: [(Kind, Lookup); 5] = [
        (Kind::Decoration, |word| {
            spirv::Decoration::from_u32(word).map(Operand::Decoration)
        }),
        (Kind::ExecutionMode, |word| {
            spirv::ExecutionMode::from_u32(word).map(Operand::ExecutionMode)
        }),
        (Kind::Capability, |word| {
            spirv::Capability::from_u32(word).map(Operand::Capability)
        }),
        (Kind::BuiltIn, |word| {
            spirv::BuiltIn::from_u32(word).map(Operand::BuiltIn)
        }),
        (Kind::StorageClass, |word| {
            spirv::StorageClass::from_u32(word).map(Operand::StorageClass)
        }),
    ];
    for (kind, lookup) in kinds {
        for (word, expected) in (0..8192).filter_map(|word| Some((word, lookup(word)?))) {
            let found = kind
                .enumerant(word)
                .map(|found| describe(found.parameters()));
            assert_eq!(
                found,
                Some(describe_theirs(&expected.additional_operands())),
                "{expected:?}"
            );
        }
    }
}

#[test]
fn names_lead_back_to_their_rows() {
    for row in Instruction::ALL {
        assert_eq!(Opcode::from_mnemonic(row.mnemonic()), Some(row.opcode));
        assert_eq!(
            Opcode::from_number(row.set, row.number.into()),
            Some(row.opcode)
        );
    }
    assert_eq!(
        Decoration::from_key("fp_fast_math_mode"),
        Some(Decoration::FPFastMathMode)
    );
    assert_eq!(Kind::MemoryAccess.parse("Volatile|Aligned"), Some(3));
    assert_eq!(Kind::MemoryAccess.spell(3), "Volatile|Aligned");
    assert_eq!(Kind::Dim.parse("2D"), Kind::Dim.parse("Dim2D"));
}

#[test]
fn says_what_a_feature_requires() {
    let demote = Opcode::DemoteToHelperInvocation.info().requirements();
    assert_eq!(demote.version(), Some(Version::new(1, 6)));
    assert_eq!(
        demote.capabilities(),
        [Capability::DemoteToHelperInvocation]
    );
    let ray_query = Capability::RayQueryKHR.info().requirements();
    assert_eq!(ray_query.version(), None);
    assert_eq!(
        ray_query.extensions().collect::<Vec<_>>(),
        ["SPV_KHR_ray_query"]
    );
}
