//! Each rule is broken by a small edit of a valid module.
//!
//! A file in `shaders/` is a valid module after comments of the form `; Rule.Id: EDIT && EDIT`. An
//! edit is `old => new`, `+ instructions` to add before the first return, or `^ declarations`.

use std::collections::BTreeSet;

use shale_ir::Ir;
use shale_passes_dxil::{Rule, validate};

const COMPUTE: &str = include_str!("shaders/compute.ll");
const PIXEL: &str = include_str!("shaders/pixel.ll");
const LIBRARY: &str = include_str!("shaders/library.ll");
const HULL: &str = include_str!("shaders/hull.ll");
const SHADERS: [&str; 6] = [
    COMPUTE,
    PIXEL,
    LIBRARY,
    include_str!("shaders/geometry.ll"),
    HULL,
    include_str!("shaders/mesh.ll"),
];

fn broken_rules(bytes: &[u8]) -> BTreeSet<String> {
    let mut ir = Ir::new();
    let module = shale_translate_dxil::read(&mut ir, "test", bytes)
        .unwrap_or_else(|error| panic!("{error}"));
    validate(&ir, module)
        .iter()
        .map(|finding| finding.rule.to_string())
        .collect()
}

fn module_of(shader: &str) -> &str {
    &shader[shader.find("target datalayout").unwrap()..]
}

/// Each rule in the comments of `shader`, with its edits.
fn cases(shader: &str) -> impl Iterator<Item = (&str, &str)> {
    shader
        .lines()
        .map_while(|line| line.strip_prefix("; ")?.split_once(": "))
}

fn apply(module: String, edit: &str) -> String {
    match edit.split_at(2) {
        ("^ ", declarations) => format!("{module}\n{declarations}"),
        ("+ ", instructions) => module.replacen("ret void", &format!("{instructions} ret void"), 1),
        _ => {
            let (old, new) = edit.split_once(" => ").unwrap();
            assert!(module.contains(old), "`{old}` is not in the module");
            module.replacen(old, new, 1)
        }
    }
}

fn container(shader: &str) -> Vec<u8> {
    let mut ir = Ir::new();
    let module = shale_translate_dxil::deserialize(&mut ir, "test", shader.as_bytes()).unwrap();
    shale_translate_dxil::serialize(&mut ir, module).unwrap()
}

#[test]
fn the_modules_are_valid_as_text_and_in_containers() {
    for shader in SHADERS {
        assert_eq!(broken_rules(shader.as_bytes()), BTreeSet::new());
        assert_eq!(broken_rules(&container(shader)), BTreeSet::new());
    }
}

#[test]
fn each_edit_breaks_its_rule() {
    let mut missed = Vec::new();
    for shader in SHADERS {
        for (rule, edits) in cases(shader) {
            let broken = broken_rules(
                edits
                    .split(" && ")
                    .fold(module_of(shader).to_owned(), apply)
                    .as_bytes(),
            );
            missed.extend((!broken.contains(rule)).then(|| format!("{rule}, but {broken:?}")));
        }
    }
    assert!(missed.is_empty(), "expected {missed:#?}");
}

#[test]
fn what_dxc_writes_and_dxv_accepts_is_valid() {
    let edits = [
        // UAVs that may alias.
        (LIBRARY, "i64 8623489040 => i64 33554448"),
        // A control point whose position is written only in part.
        (
            HULL,
            "i8 9, i8 0, !9, i8 2, i32 1, i8 1 => i8 9, i8 3, !9, i8 4, i32 1, i8 4",
        ),
        (COMPUTE, "i32 0, i1 false) => i32 0, i1 undef)"),
    ];
    for (shader, edit) in edits {
        let module = apply(module_of(shader).to_owned(), edit);
        assert_eq!(broken_rules(module.as_bytes()), BTreeSet::new(), "{edit}");
    }
}

/// A module, a part of its container, and bytes to write at an offset from that part's name.
const DAMAGE: [(Rule, &str, &str, usize, &[u8]); 9] = [
    (Rule::ContainerPartInvalid, COMPUTE, "HASH", 0, b"WHAT"),
    (Rule::ContainerPartRepeated, COMPUTE, "OSG1", 0, b"ISG1"),
    (Rule::ContainerPartMissing, COMPUTE, "SFI0", 0, b"PRIV"),
    (Rule::ContainerPartMatches, COMPUTE, "SFI0", 8, &[1]),
    (Rule::ContainerPartMatches, LIBRARY, "output", 0, b"O"),
    (Rule::ContainerContentInvalid, COMPUTE, "PSV0", 8, &[57]),
    // The size of the thread group, and the offset of the entry point's name.
    (Rule::ContainerContentMatches, COMPUTE, "PSV0", 48, &[9]),
    (Rule::ContainerUnusedItemInTable, COMPUTE, "PSV0", 60, &[0]),
    (Rule::SmProgramVersion, PIXEL, "DXIL", 8, &[0x61]),
];

#[test]
fn a_changed_part_breaks_its_rule() {
    for (rule, shader, name, offset, new) in DAMAGE {
        let mut bytes = container(shader);
        let start = bytes
            .windows(name.len())
            .position(|window| window == name.as_bytes())
            .unwrap();
        bytes[start + offset..][..new.len()].copy_from_slice(new);
        assert!(broken_rules(&bytes).contains(&rule.to_string()), "{rule}");
    }
}

#[test]
fn a_hash_of_the_wrong_size_is_refused() {
    let mut bytes = container(COMPUTE);
    let start = bytes.windows(4).position(|name| name == b"HASH").unwrap();
    bytes[start + 4] -= 4;
    assert!(broken_rules(&bytes).contains("Container.PartInvalid"));
}

#[test]
fn validator_1_6_counts_an_annotated_handle_as_shader_model_6_6() {
    const MISS_6_6: [u8; 4] = 0xB_0066u32.to_le_bytes();
    let old = module_of(LIBRARY).replace("!{i32 1, i32 10}", "!{i32 1, i32 6}");
    assert!(container(&old).windows(4).any(|word| word == MISS_6_6));
}

#[test]
fn every_rule_has_a_case() {
    let edited = SHADERS
        .into_iter()
        .flat_map(cases)
        .map(|(rule, _)| rule.to_owned());
    let tested: BTreeSet<_> = edited
        .chain(DAMAGE.map(|case| case.0.to_string()))
        .collect();
    assert_eq!(tested, Rule::ALL.iter().map(Rule::to_string).collect());
}
