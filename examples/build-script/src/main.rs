//! A program that carries a shader, and needs no compiler when it runs.

static LIT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/lit.spv"));

fn main() {
    println!("lit.spv has {} bytes", LIT.len());
}

#[test]
fn the_shader_is_spirv() {
    assert_eq!(LIT[..4], 0x0723_0203_u32.to_le_bytes());
}
