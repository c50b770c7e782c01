//! Nothing is lost: outputs that are links, pipes, devices or inputs, on a system that has them.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const SHALE: &str = env!("CARGO_BIN_EXE_shale");
const PRINTED: &str = "module {\n}\n";

/// A folder with a small module, `in.mlir`, and an older output, `old.mlir`.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("in.mlir", "module {}");
        project.write("old.mlir", "old");
        project
    }

    fn write(&self, name: &str, content: &str) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    /// The exit code of `script`, in which `$0` is shale.
    fn run(&self, script: &str) -> Option<i32> {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", script, SHALE])
            .current_dir(&self.0)
            .stderr(Stdio::null());
        shell.status().unwrap().code()
    }
}

#[test]
fn a_failed_run_leaves_the_old_output_and_nothing_else() {
    let project = Project::new();
    project.write("in.mlir", "module {");
    assert_eq!(project.run(r#""$0" opt in.mlir -o old.mlir"#), Some(1));
    assert_eq!(
        (project.read("old.mlir"), project.file_count()),
        ("old".into(), 2)
    );
}

#[test]
fn a_write_that_fails_leaves_the_old_output_and_nothing_else() {
    let project = Project::new();
    assert_eq!(
        project.run(r#"trap '' XFSZ; ulimit -f 0; "$0" opt in.mlir -o old.mlir"#),
        Some(1)
    );
    assert_eq!(
        (project.read("old.mlir"), project.file_count()),
        ("old".into(), 2)
    );
    assert_eq!(project.run(r#""$0" opt in.mlir -o /dev/full"#), Some(1));
}

#[test]
fn an_output_keeps_its_link_and_its_permissions() {
    let project = Project::new();
    let (old, link) = (
        project.0.path().join("old.mlir"),
        project.0.path().join("link.mlir"),
    );
    symlink("old.mlir", &link).unwrap();
    fs::set_permissions(&old, fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(project.run(r#""$0" opt in.mlir -o link.mlir"#), Some(0));
    assert_eq!(
        (project.read("old.mlir"), project.file_count()),
        (PRINTED.into(), 3)
    );
    assert!(link.is_symlink());
    assert_eq!(
        fs::metadata(old).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn pipes_and_devices_are_written_in_place() {
    let project = Project::new();
    assert_eq!(
        project.run(r#""$0" opt in.mlir -o /dev/null && test -c /dev/null"#),
        Some(0)
    );
    assert_eq!(
        project.run(r#""$0" opt in.mlir -o /dev/stdout >> old.mlir"#),
        Some(0)
    );
    assert_eq!(project.read("old.mlir"), format!("old{PRINTED}"));
    project.run(r#"mkfifo pipe; "$0" opt in.mlir -o pipe & cat pipe > piped"#);
    assert_eq!(project.read("piped"), PRINTED);
}

#[test]
fn a_reader_that_stops_early_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(
        Command::new(SHALE)
            .arg("--help")
            .stdout(writer)
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn a_link_named_dxc_compiles() {
    let project = Project::new();
    project.write("flat.hlsl", "float4 main() : SV_Target { return 1; }");
    let script = r#"ln -s "$0" dxc && ./dxc -spirv /T ps_6_0 flat.hlsl -Fo a.spv &&
        "$0" compile -T ps_6_0 flat.hlsl -Fo b.spv && cmp a.spv b.spv"#;
    assert_eq!(project.run(script), Some(0));
}

#[test]
#[cfg(feature = "opencl")]
fn a_link_named_clspv_writes_where_clspv_does() {
    let project = Project::new();
    project.write("empty", "kernel void empty() {}");
    let script = r#"ln -s "$0" clspv && ./clspv empty && "$0" validate a.spv"#;
    assert_eq!(project.run(script), Some(0));
}
