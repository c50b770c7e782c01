//! The preprocessor, from text to text.

use std::cell::RefCell;
use std::io;
use std::sync::Arc;

use shale_translate_cfamily::{
    Includes, Input, NoIncludes, PreprocessOptions, Preprocessed, SourceFile, Unit, preprocess,
};

fn run(
    source: &[u8],
    includes: &dyn Includes,
    options: &PreprocessOptions,
) -> (Unit, Option<Preprocessed>) {
    let (mut unit, file) = (Unit::new(""), SourceFile::from_bytes(source));
    let output = preprocess(
        &mut unit,
        Input {
            name: "src/main.c",
            file: &file,
            includes,
        },
        "",
        options,
    );
    (unit, output.ok())
}

/// The tokens with a space between them, or else the diagnostics.
fn show((unit, output): (Unit, Option<Preprocessed>)) -> String {
    let parts: Vec<String> = match output {
        Some(output) => output
            .tokens
            .iter()
            .map(|token| token.spelling(&unit.symbols).to_owned())
            .collect(),
        None => unit.diagnostics.iter().map(ToString::to_string).collect(),
    };
    parts.join(" ").trim_end().to_owned()
}

fn expand(source: &str) -> String {
    show(run(
        source.as_bytes(),
        &NoIncludes,
        &PreprocessOptions::default(),
    ))
}

#[test]
fn a_macro_is_not_replaced_in_its_own_expansion() {
    assert_eq!(expand("#define a a + b\n#define b a\na b"), "a + a a + b");
    assert_eq!(expand("#define f(x) x f\nf(1)(2)"), "1 f ( 2 )");
    assert_eq!(expand("#define id(x) x\n#define a id(a)\nid(a)"), "a");
}

#[test]
fn a_name_may_find_its_arguments_after_the_expansion_that_made_it() {
    assert_eq!(
        expand("#define twice(x) x x\n#define alias twice\nalias (1) alias"),
        "1 1 twice"
    );
}

#[test]
fn arguments_are_expanded_unless_pasted_or_quoted() {
    let macros = "#define N 4\n#define join(a, b) a##b\n#define JOIN(a, b) join(a, b)\n#define quote(x) #x\n";
    assert_eq!(
        expand(&format!("{macros}join(float, N) JOIN(float, N)")),
        "floatN float4"
    );
    assert_eq!(
        expand(&format!("{macros}join(, x) join(x,) join(,) join(<, <=)")),
        "x x <<="
    );
    assert_eq!(
        expand(&format!("{macros}quote( N  + \"a\" )")),
        r#""N + \"a\"""#
    );
}

#[test]
fn a_paste_that_makes_no_token_leaves_both() {
    assert_eq!(expand("#define x_of(v) v##.x\nx_of(p)"), "p . x");
}

#[test]
fn variadic_macros_take_the_rest() {
    let log = "#define log(f, ...) print(f, ## __VA_ARGS__)\n";
    assert_eq!(
        expand(&format!("{log}log(a) log(a, (b, c), d)")),
        "print ( a ) print ( a , ( b , c ) , d )"
    );
}

#[test]
fn an_option_is_there_only_with_further_arguments() {
    let call = "#define NONE\n#define call(f, ...) f(0 __VA_OPT__(, (1),) __VA_ARGS__)\n";
    assert_eq!(
        expand(&format!("{call}call(a) call(b, NONE) call(c, 2)")),
        "a ( 0 ) b ( 0 ) c ( 0 , ( 1 ) , 2 )"
    );
}

#[test]
fn conditions_follow_c() {
    let holds = |condition| {
        expand(&format!(
            "#define A 2\n#if {condition}\ny\n#else\nn\n#endif"
        )) == "y"
    };
    assert!(holds("A * 3 == 6 && defined A && !defined(B) && !B"));
    assert!(holds("-1 > 0u && -1 < 0 && (1 << 40) > 0 && true"));
    assert!(holds("1 || 1 / 0"));
    assert!(!holds("A == 2 ? 0 : 1"));
}

#[test]
fn a_skipped_branch_may_hold_anything() {
    assert_eq!(
        expand("#if 0\nit's @ #\n#if 1 /\n#else\n#endif\n#elif 1\nx\n#elif 1 / 0\n#endif"),
        "x"
    );
}

#[test]
fn a_carriage_return_ends_a_line() {
    assert_eq!(expand("// a\r#define b \\\r\r\n 1\r\rb __LINE__"), "1 5");
}

#[test]
fn a_splice_may_fall_anywhere() {
    assert_eq!(
        expand("#define a 1 \\\r\n + 2\nfl\\\noat +\\\n= a // \\\nhidden"),
        "float += 1 + 2"
    );
}

#[test]
fn a_literal_may_be_swizzled() {
    assert_eq!(
        expand("0.xxx 1.0.rg 1.e-3f 0xe+1"),
        "0 . xxx 1.0 . rg 1.e-3f 0xe + 1"
    );
}

#[test]
fn line_directives_move_what_is_reported() {
    assert_eq!(
        expand("__LINE__\n#line 40 \"a\\\\b.c\"\n\n__LINE__ __FILE__"),
        r#"1 41 "a\\b.c""#
    );
}

#[test]
fn utf16_reads_as_utf8_does() {
    let bytes: Vec<u8> = "\u{feff}/* é */ a\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(
        show(run(&bytes, &NoIncludes, &PreprocessOptions::default())),
        "a"
    );
}

struct Counting<I>(I, RefCell<Vec<String>>);

impl<I: Includes> Includes for Counting<I> {
    fn read(&self, path: &str) -> io::Result<Option<Arc<SourceFile>>> {
        self.1.borrow_mut().push(path.to_owned());
        self.0.read(path)
    }
}

#[test]
fn a_header_is_found_beside_its_includer_first_and_read_once() {
    let files = [
        (
            "src/a.h",
            "#ifndef A\n#define A\na\n#include <deep\\b.h>\n#endif",
        ),
        ("lib/a.h", "wrong"),
        ("lib/deep/b.h", "#pragma once\nb"),
    ];
    let includes = Counting(files, RefCell::default());
    let options = PreprocessOptions {
        include_directories: vec!["lib".into()],
        defines: vec!["H=\"./a.h\"".into()],
    };
    let result = run(
        b"#include \"a.h\"\n#include H\n#include <deep/../deep/b.h>",
        &includes,
        &options,
    );
    assert_eq!(
        result.1.as_ref().unwrap().included,
        ["src/a.h", "lib/deep/b.h"]
    );
    assert_eq!(show(result), "a b");
    assert_eq!(*includes.1.borrow(), ["src/a.h", "lib/deep/b.h"]);
}

#[test]
fn an_ifndef_with_an_else_is_no_guard() {
    let files = [(
        "src/a.h",
        "#ifndef A\n#define A\nfirst\n#else\nagain\n#endif",
    )];
    assert_eq!(
        show(run(
            b"#include \"a.h\"\n#include \"a.h\"",
            &files,
            &PreprocessOptions::default()
        )),
        "first again"
    );
}

#[test]
fn an_error_shows_the_macros_and_the_includes_that_led_to_it() {
    let files = [("src/a.h", "#define one(x) x\n#define two one(1, 2)\n  two")];
    assert_eq!(
        show(run(
            b"\n#include \"a.h\"",
            &files,
            &PreprocessOptions::default()
        )),
        "src/a.h:3:3: error: macro 'one' takes 1 arguments, but is given 2\n\
         src/a.h:2:13: note: expanded from macro 'two'\n\
         src/main.c:2:10: note: in the file included here"
    );
}

#[test]
fn printed_text_keeps_its_lines_and_its_tokens_apart() {
    let (unit, output) = run(
        b"#define minus -\n-minus x\n#pragma keep me\n\ny",
        &NoIncludes,
        &PreprocessOptions::default(),
    );
    assert_eq!(
        output.unwrap().to_text(&unit),
        "#line 2 \"src/main.c\"\n- - x\n#pragma keep me\n\ny\n"
    );
}

#[test]
fn runaway_input_meets_a_limit() {
    let files = [("src/main.c", "#include \"main.c\"")];
    assert!(
        show(run(
            files[0].1.as_bytes(),
            &files,
            &PreprocessOptions::default()
        ))
        .contains("limit")
    );
    assert!(
        expand(&format!(
            "#define f(x) x\n{}1{}",
            "f(".repeat(1100),
            ")".repeat(1100)
        ))
        .contains("limit")
    );
    assert!(
        expand(&format!(
            "#if {}1{}\n#endif",
            "(".repeat(5000),
            ")".repeat(5000)
        ))
        .contains("limit")
    );
}
