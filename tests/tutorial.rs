//! The tutorial's code is that of its example crate, which is built and tested.

use std::fs;

fn squeeze(code: &str) -> String {
    code.split_whitespace().collect()
}

#[test]
fn each_block_of_the_tutorial_is_in_the_example() {
    let files = [
        "src/main.rs",
        "src/dialect.rs",
        "src/simplify.rs",
        "src/lower.rs",
        "tests/files.rs",
    ];
    let example = files.map(|file| fs::read_to_string(format!("examples/color/{file}")).unwrap());
    let example = squeeze(&example.concat());
    let tutorial = fs::read_to_string("docs/writing-a-dialect.md").unwrap();
    let blocks: Vec<_> = tutorial
        .split("```rust")
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        assert!(
            example.contains(&squeeze(block)),
            "the example has no{block}"
        );
    }
}
