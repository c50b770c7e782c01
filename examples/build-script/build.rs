use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let source = "../shaders/lit.hlsl";
    let options = shale::hlsl::Options { profile: "ps_6_0".parse()?, ..Default::default() };
    let read = |path: &str| {
        let content = fs::read(path).ok()?;
        println!("cargo::rerun-if-changed={path}");
        Some(content)
    };
    let text = read(source).ok_or("the shader is missing")?;
    let shader = shale::compile(source, text, &options.into(), read).map_err(|error| error.to_string())?;
    for line in shader.diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n").lines() {
        println!("cargo::warning={line}");
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("lit.spv"), shader.bytes())?;
    Ok(())
}
