//! What only the bytes of a binary can show.

use shale_ir::{Ir, Position, Result};
use shale_translate_spirv::{assemble, deserialize, serialize, to_bytes};

const HEADER: &str = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";

/// A module that has one variable, which starts as `literal` of the type that `declaration` declares.
fn initialized(declaration: &str, literal: &str) -> Result<Vec<u32>> {
    let source = format!(
        "{HEADER}OpName %v \"größe\"\n%type = {declaration}\n%pointer = OpTypePointer Private %type\n\
         %c = OpConstant %type {literal}\n%v = OpVariable %pointer Private %c"
    );
    assemble("test.spvasm", &source)
}

fn round_trip(bytes: &[u8]) -> Result<Vec<u32>> {
    let ir = &mut Ir::new();
    let module = deserialize(ir, "test.spv", bytes)?;
    serialize(ir, module)
}

#[test]
fn byte_order_and_alignment_do_not_matter() -> Result<()> {
    let words = initialized("OpTypeInt 64 0", "0x123456789")?;
    let expected = round_trip(&to_bytes(&words))?;
    let big_endian: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
    assert_eq!(round_trip(&big_endian)?, expected);
    assert_eq!(
        round_trip(&[&[0], &to_bytes(&words)[..]].concat()[1..])?,
        expected
    );
    Ok(())
}

#[test]
fn literals_keep_their_bits() -> Result<()> {
    const VARIABLE_WORDS: usize = 5;
    let cases: [(&str, &str, &[u32]); 7] = [
        ("OpTypeInt 16 1", "-2", &[0xffff_fffe]),
        ("OpTypeInt 16 0", "0xfffe", &[0xfffe]),
        ("OpTypeInt 64 1", "-4294967296", &[0, u32::MAX]),
        ("OpTypeFloat 16", "-0x1.8p+16", &[0xfe00]),
        ("OpTypeFloat 16 BFloat16KHR", "1.5", &[0x3fc0]),
        ("OpTypeFloat 32", "0x1p-149", &[1]),
        ("OpTypeFloat 64", "-0", &[0, 0x8000_0000]),
    ];
    for (declaration, literal, bits) in cases {
        let words = round_trip(&to_bytes(&initialized(declaration, literal)?))?;
        assert!(
            words[..words.len() - VARIABLE_WORDS].ends_with(bits),
            "{declaration} {literal}: {words:x?}"
        );
    }
    Ok(())
}

#[test]
fn a_cut_binary_is_refused_at_its_last_instruction() -> Result<()> {
    let bytes = to_bytes(&initialized("OpTypeInt 32 0", "1")?);
    let error = round_trip(&bytes[..bytes.len() - 4]).unwrap_err();
    let last = bytes.len() as u32 - 20;
    assert_eq!(
        error.place.as_ref().map(|place| place.position),
        Some(Position::Offset(last))
    );
    Ok(())
}

#[test]
fn what_nests_without_end_meets_a_limit() -> Result<()> {
    let nested = |level: u32| format!("%t{} = OpTypeRuntimeArray %t{level}\n", level + 1);
    let types: String = (0..600).map(nested).collect();
    let source = format!(
        "{HEADER}%t0 = OpTypeBool\n{types}%p = OpTypePointer Private %t600\n%v = OpVariable %p Private"
    );
    let error = round_trip(&to_bytes(&assemble("deep.spvasm", &source)?)).unwrap_err();
    assert!(error.message.contains("limit"), "{error}");
    Ok(())
}

#[test]
fn a_long_source_goes_on_in_further_instructions() -> Result<()> {
    use shale_spirv::{Argument, Opcode, build, opcode};
    let ir = &mut Ir::new();
    let module = deserialize(ir, "test.spv", &to_bytes(&assemble("test.spvasm", HEADER)?))?;
    let (file, text, body) = (
        ir.string("a.hlsl"),
        ir.name(&"é".repeat(200_000)),
        ir.body(module),
    );
    let builder = &mut shale_ir::Builder::at_end(ir, body.expect("a module has a body"));
    let arguments = [
        Argument::Word(5),
        Argument::Word(600),
        Argument::Id(file),
        Argument::Text(text),
    ];
    build::directive(builder, Opcode::Source, &arguments);
    let bytes = to_bytes(&serialize(ir, module)?);
    let again = deserialize(ir, "long.spv", &bytes)?;
    let opcodes: Vec<_> = ir.children(again).filter_map(|op| opcode(ir, op)).collect();
    assert_eq!(opcodes, [Opcode::Source, Opcode::SourceContinued]);
    let printed = shale_ir::text::print(ir, again, Default::default());
    assert_eq!(printed.matches('é').count(), 200_000);
    Ok(())
}
