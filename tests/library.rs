//! `shale::compile`, as a program that embeds it sees it.

use std::thread;

use shale::ir::{Position, Severity};
use shale::{CompileError, Compiled, Options, hlsl};

fn compile(source: &str, warnings_as_errors: bool) -> Result<Compiled, CompileError> {
    let language = hlsl::Options {
        profile: "ps_6_0".parse().unwrap(),
        ..Default::default()
    };
    let options = Options {
        warnings_as_errors,
        ..language.into()
    };
    let include = |path: &str| {
        (path == "shaders/broken.h").then(|| "\nfloat broken() { return missing; }".into())
    };
    shale::compile("shaders/main.hlsl", source, &options, include)
}

#[test]
fn an_error_has_its_place_and_the_files_to_watch() {
    let error = compile(
        "#include \"broken.h\"\nfloat main() : SV_Target { return 1; }",
        false,
    )
    .unwrap_err();
    let place = error.diagnostics[0].place.as_ref().unwrap();
    assert_eq!(place.file, "shaders/broken.h");
    assert_eq!(
        place.position,
        Position::Text {
            line: 2,
            column: 25
        }
    );
    assert_eq!(error.included, ["shaders/broken.h"]);
}

#[test]
fn a_warning_refuses_the_source_only_if_that_is_asked_for() {
    let truncating = "float main(float4 color : COLOR) : SV_Target { return color; }";
    assert_eq!(
        compile(truncating, false).unwrap().diagnostics[0].severity,
        Severity::Warning
    );
    assert_eq!(
        compile(truncating, true).unwrap_err().diagnostics[0].severity,
        Severity::Error
    );
}

#[test]
fn threads_that_compile_at_once_get_the_same_binary() {
    let words = || {
        compile(
            "float4 main(float4 color : COLOR) : SV_Target { return sqrt(color); }",
            true,
        )
        .unwrap()
        .words
    };
    let expected = words();
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(words(), expected));
        }
    });
}
