//! The commands that a test may use beside the programs under test.

use std::path::{Path, PathBuf};

use crate::check::Checks;
use crate::{Result, read, read_text, write};

pub(crate) struct Call<'a> {
    pub arguments: &'a [&'a str],
    pub input: Vec<u8>,
    pub folder: &'a Path,
}

type Builtin = fn(Call) -> Result<Vec<u8>>;

pub(crate) const BUILTINS: &[(&str, Builtin)] = &[
    ("FileCheck", file_check),
    ("cat", cat),
    ("cmp", compare),
    ("cp", copy),
    ("diff", compare),
    ("echo", echo),
    ("exists", exists),
    ("split-file", split_file),
];

impl Call<'_> {
    fn operands<const COUNT: usize>(&self) -> Result<[&str; COUNT]> {
        let operands = self.arguments.try_into();
        operands.map_err(|_| format!("expected {COUNT} file names"))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        match name {
            "-" => Ok(self.input.clone()),
            _ => read(&self.path(name)),
        }
    }
}

fn file_check(call: Call) -> Result<Vec<u8>> {
    let (mut prefixes, mut forbidden) = (Vec::new(), Vec::new());
    let (mut file, mut input) = (None, "-");
    let mut arguments = call.arguments.iter().copied();
    while let Some(argument) = arguments.next() {
        if !argument.starts_with('-') {
            file = Some(argument);
            continue;
        }
        let (flag, value) = match argument.split_once('=') {
            Some(pair) => pair,
            None => (argument, arguments.next().unwrap_or_default()),
        };
        match flag.trim_start_matches('-') {
            "check-prefix" | "check-prefixes" => prefixes.extend(value.split(',')),
            "implicit-check-not" => forbidden.push(value),
            "input-file" => input = value,
            _ => return Err(format!("FileCheck has no flag `{flag}`")),
        }
    }
    if prefixes.is_empty() {
        prefixes.push("CHECK");
    }
    let file = file.ok_or("FileCheck needs the file that has the checks")?;
    let mut checks = Checks::parse(&read_text(&call.path(file))?, &prefixes)?;
    for pattern in forbidden {
        checks.forbid(pattern)?;
    }
    checks.run(&String::from_utf8_lossy(&call.read(input)?))?;
    Ok(Vec::new())
}

fn cat(call: Call) -> Result<Vec<u8>> {
    let files = call.arguments.iter().map(|name| call.read(name));
    Ok(files.collect::<Result<Vec<_>>>()?.concat())
}

fn compare(call: Call) -> Result<Vec<u8>> {
    let [first, second] = call.operands()?;
    let (left, right) = (call.read(first)?, call.read(second)?);
    if left == right {
        return Ok(Vec::new());
    }
    let offset = left.iter().zip(&right).take_while(|(a, b)| a == b).count();
    let line = left[..offset].split(|&byte| byte == b'\n').count();
    Err(format!(
        "{first} and {second} differ at byte {offset}, on line {line}"
    ))
}

fn copy(call: Call) -> Result<Vec<u8>> {
    let [from, to] = call.operands()?;
    write(&call.path(to), &call.read(from)?)?;
    Ok(Vec::new())
}

fn echo(call: Call) -> Result<Vec<u8>> {
    Ok((call.arguments.join(" ") + "\n").into_bytes())
}

fn exists(call: Call) -> Result<Vec<u8>> {
    let [name] = call.operands()?;
    match call.path(name).exists() {
        true => Ok(Vec::new()),
        false => Err(format!("there is no file {name}")),
    }
}

fn split_file(call: Call) -> Result<Vec<u8>> {
    let [file, folder] = call.operands()?;
    let text = read_text(&call.path(file))?;
    for part in text.split("\n//--- ").skip(1) {
        let (name, content) = part.split_once('\n').unwrap_or((part, ""));
        let path = call.path(folder).join(name.trim());
        write(&path, format!("{}\n", content.trim_end()).as_bytes())?;
    }
    Ok(Vec::new())
}
