//! A module with one of everything goes through each format unchanged, and damage to it gets an
//! answer.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use shale_ir::text::{self, ParseOptions, PrintOptions};
use shale_ir::{Ir, Op, Position, Result};
use shale_translate_dxil::{deserialize, export_text, serialize, serialize_bitcode};

const EVERYTHING: &str = include_str!("everything.ll");

fn convert<T>(bytes: &[u8], write: fn(&mut Ir, Op) -> Result<T>) -> Result<T> {
    let mut ir = Ir::new();
    let module = deserialize(&mut ir, "input", bytes)?;
    shale_ir::verify(&ir, module)?;
    write(&mut ir, module)
}

fn container() -> Vec<u8> {
    static CONTAINER: LazyLock<Vec<u8>> =
        LazyLock::new(|| convert(EVERYTHING.as_bytes(), serialize).unwrap());
    CONTAINER.clone()
}

fn refusal(bytes: &[u8]) -> String {
    convert(bytes, export_text).unwrap_err().to_string()
}

fn assert_is_everything(text: &str) {
    text.lines()
        .zip(EVERYTHING.lines())
        .for_each(|(found, expected)| assert_eq!(found, expected));
    assert_eq!(text.lines().count(), EVERYTHING.lines().count());
}

#[test]
fn text_bitcode_and_containers_hold_the_same() {
    let bitcode = convert(EVERYTHING.as_bytes(), serialize_bitcode).unwrap();
    for input in [EVERYTHING.as_bytes(), &bitcode, &container()] {
        assert_is_everything(&convert(input, export_text).unwrap());
    }
}

#[test]
fn both_forms_of_ir_text_hold_the_same() {
    for generic in [false, true] {
        let mut ir = Ir::new();
        let module = deserialize(&mut ir, "input", &container()).unwrap();
        let printed = text::print(
            &ir,
            module,
            PrintOptions {
                generic,
                ..PrintOptions::default()
            },
        );
        let (mut ir, options) = (
            Ir::new(),
            ParseOptions {
                dialects: &[&shale_dxil::DIALECT],
                allow_unregistered: false,
            },
        );
        let module = text::parse(&mut ir, "printed", &printed, options).unwrap();
        shale_ir::verify(&ir, module).unwrap();
        assert_is_everything(&export_text(&mut ir, module).unwrap());
    }
}

#[test]
fn text_may_be_saved_in_other_ways() {
    let crlf = EVERYTHING.lines().collect::<Vec<_>>().join("\r\n");
    let utf16: Vec<_> = format!("\u{FEFF}{crlf}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let cr = format!("; old\n{EVERYTHING}")
        .replace('\n', "\r")
        .into_bytes();
    for input in [format!("\u{FEFF}; André\n{crlf}").into_bytes(), utf16, cr] {
        assert_is_everything(&convert(&input, export_text).unwrap());
    }
}

#[test]
fn a_part_out_of_bounds_is_refused_at_its_offset() {
    const FIRST_PART: usize = 32;
    let mut bytes = container();
    let part = usize::from(bytes[FIRST_PART]);
    bytes[part + 6] = 1;
    let error = convert(&bytes, export_text).unwrap_err();
    assert!(
        error.message.starts_with("a part is out of bounds"),
        "{error}"
    );
    assert_eq!(
        error.place.as_ref().unwrap().position,
        Position::Offset(part as u32 + 8)
    );
}

#[test]
fn mistakes_in_text_are_refused_at_their_place() {
    let cases = [
        (
            "[ %next, %loop ], !dbg",
            "[ %next, %entry ], !dbg",
            "a phi must have one value for each block",
        ),
        (
            "%1 = lshr",
            "%2 = lshr",
            "input:25:3: error: this must have the number 1",
        ),
        (
            "i64 %next, 1",
            "i64 %nest, 1",
            "input:25:23: error: this is not defined",
        ),
        (
            "i64 %next, 1",
            "i32 %next, 1",
            "a value of the type i64 is used as i32",
        ),
        ("!dbg !9", "!dbg !90", "this node is not defined"),
        (
            "type opaque",
            "type { %struct.Hidden* }",
            "types that contain themselves",
        ),
        (
            "declare %dx.types.CBufRet.f32 @dx",
            "declare %dx.types.CBufRet.f32 @xd",
            "is not declared",
        ),
        (
            "%dx.types.Handle, i32) #2",
            "i32, i32) #2",
            "does not have the type of the function",
        ),
    ];
    for (old, new, message) in cases {
        let found = refusal(EVERYTHING.replacen(old, new, 1).as_bytes());
        assert!(found.contains(message), "{found}");
    }
}

#[test]
fn what_is_too_deep_or_too_large_names_a_limit() {
    let doubling: String = (1..40)
        .map(|level| format!("%t{level} = type {{ %t{0}, %t{0} }}\n", level - 1))
        .collect();
    let cases = [
        format!("@a = external global {}", "[1 x ".repeat(100_000)),
        format!("@a = external global i32{}", "*".repeat(100_000)),
        format!("!0 = {}", "!{".repeat(100_000)),
        format!("%t0 = type {{ i32 }}\n{doubling}"),
    ];
    cases
        .iter()
        .for_each(|text| assert!(refusal(text.as_bytes()).contains("limit")));
}

#[test]
fn a_long_chain_of_metadata_needs_no_deep_stack() {
    let chain: String = (0..20_000)
        .map(|node| format!("!{node} = !{{!{}}}\n", node + 1))
        .collect();
    let bitcode = convert(
        format!("!list = !{{!0}}\n{chain}!20000 = !{{}}").as_bytes(),
        serialize_bitcode,
    )
    .unwrap();
    assert!(
        convert(&bitcode, export_text)
            .unwrap()
            .ends_with("!19999 = !{!20000}\n!20000 = !{}\n")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_container_is_read_or_refused_with_a_place(flips in prop::collection::vec(any::<Index>(), 1..4)) {
        let mut bytes = container();
        for bit in flips.iter().map(|flip| flip.index(8 * container().len())) {
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
        prop_assert!(convert(&bytes, serialize).map_or_else(|error| error.place.is_some(), |bytes| bytes.starts_with(b"DXBC")));
    }

    #[test]
    fn a_container_that_is_cut_short_is_refused(length: Index) {
        let bytes = container();
        prop_assert!(refusal(&bytes[..length.index(bytes.len())]).contains("offset"));
    }
}
