//! A derive that is misused gives an error at the right span.

#[test]
fn each_misuse_has_its_message() {
    trybuild::TestCases::new().compile_fail("tests/misuse/*.rs");
}
