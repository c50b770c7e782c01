//! Writes `src/grammar/generated` from the machine-readable grammar that Khronos publishes.
//!
//! ```text
//! cargo run -p shale-spirv --example generate_grammar -- SPIRV-Headers/include/spirv/unified1
//! ```
//!
//! Rows refer to strings and lists by position in a shared pool, so that the tables hold no
//! pointer for the loader to relocate.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use serde_json::Value;

/// Each instruction set: its `Set` variant, its file, and the prefixes of its opcodes and op names.
#[rustfmt::skip]
const SETS: &[[&str; 4]] = &[
    ["Core", "spirv.core", "", ""],
    ["Glsl", "extinst.glsl.std.450", "Gl", "GL."],
    ["OpenCl", "extinst.opencl.std.100", "Cl", "CL."],
    ["AmdGcn", "extinst.spv-amd-gcn-shader", "", ""],
    ["AmdBallot", "extinst.spv-amd-shader-ballot", "", ""],
    ["AmdVertexParameter", "extinst.spv-amd-shader-explicit-vertex-parameter", "", ""],
    ["AmdTrinary", "extinst.spv-amd-shader-trinary-minmax", "", ""],
    ["OpenClDebugInfo", "extinst.opencl.debuginfo.100", "OpenCl", "OpenCL."],
    ["DebugInfo", "extinst.nonsemantic.shader.debuginfo", "", ""],
    ["DebugPrintf", "extinst.nonsemantic.debugprintf", "", ""],
    ["DebugBreak", "extinst.nonsemantic.debugbreak", "", ""],
    ["ClspvReflection", "extinst.nonsemantic.clspvreflection", "Clspv", "Clspv."],
];

const VENDORS: &[&str] = &[
    "KHR", "EXT", "AMDX", "AMD", "ARM", "ALTERA", "INTEL", "NV", "QCOM", "VALVE",
];

/// Enumerants that are no words, or that upstream MLIR spells its own way: the kind, Khronos's name, and the one to print.
#[rustfmt::skip]
const UPSTREAM_SPELLINGS: &[[&str; 3]] = &[
    ["Capability", "UniformAndStorageBuffer16BitAccess", "StorageUniform16"],
    ["Capability", "ComputeDerivativeGroupQuadsKHR", "ComputeDerivativeGroupQuadsNV"],
    ["Capability", "ComputeDerivativeGroupLinearKHR", "ComputeDerivativeGroupLinearNV"],
    ["Capability", "GroupNonUniformPartitionedEXT", "GroupNonUniformPartitionedNV"],
    ["ExecutionMode", "DerivativeGroupQuadsKHR", "DerivativeGroupQuadsNV"],
    ["ExecutionMode", "DerivativeGroupLinearKHR", "DerivativeGroupLinearNV"],
    ["MemorySemantics", "Relaxed", "None"],
    ["Dim", "1D", "Dim1D"],
    ["Dim", "2D", "Dim2D"],
    ["Dim", "3D", "Dim3D"],
    ["CooperativeMatrixReduce", "2x2", "Quad2x2"],
    ["CooperativeMatrixLayout", "RowMajorKHR", "RowMajor"],
    ["CooperativeMatrixLayout", "ColumnMajorKHR", "ColumnMajor"],
    ["CooperativeMatrixUse", "MatrixAKHR", "MatrixA"],
    ["CooperativeMatrixUse", "MatrixBKHR", "MatrixB"],
    ["CooperativeMatrixUse", "MatrixAccumulatorKHR", "MatrixAcc"],
    ["CooperativeMatrixOperands", "MatrixASignedComponentsKHR", "ASigned"],
    ["CooperativeMatrixOperands", "MatrixBSignedComponentsKHR", "BSigned"],
    ["CooperativeMatrixOperands", "MatrixCSignedComponentsKHR", "CSigned"],
    ["CooperativeMatrixOperands", "MatrixResultSignedComponentsKHR", "ResultSigned"],
    ["CooperativeMatrixOperands", "SaturatingAccumulationKHR", "AccSat"],
];

/// The kinds that get a Rust type.
const TYPED_KINDS: &str = "ImageOperands FPFastMathMode SelectionControl LoopControl \
    FunctionControl MemorySemantics MemoryAccess SourceLanguage ExecutionModel AddressingModel \
    MemoryModel ExecutionMode StorageClass Dim ImageFormat FPRoundingMode LinkageType \
    AccessQualifier Decoration BuiltIn Scope GroupOperation Capability";

const HEADER: &str =
    "// Written by examples/generate_grammar.rs from the Khronos SPIR-V grammar. Do not edit.\n";

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

fn strings<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a str> {
    list(value, key).iter().filter_map(Value::as_str)
}

fn number(value: &Value) -> u64 {
    let hexadecimal = || u64::from_str_radix(value.as_str()?.strip_prefix("0x")?, 16).ok();
    value.as_u64().or_else(hexadecimal).unwrap_or_default()
}

/// `s_abs` as `SAbs`, and `1D` as `Dim1D`.
fn camel_case(name: &str) -> String {
    let capitalize = |word: &str| word[..1].to_uppercase() + &word[1..];
    let words = name.split(['_', '-']).filter(|word| !word.is_empty());
    let joined: String = words.map(capitalize).collect();
    match joined.starts_with(|first: char| first.is_ascii_digit()) {
        true => format!("Dim{joined}"),
        false => joined,
    }
}

/// `FPFastMathMode` as `fp_fast_math_mode`.
fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let ends_word = index > 0 && !letters[index - 1].is_uppercase();
        let starts_word = index > 0
            && letters
                .get(index + 1)
                .is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (ends_word || starts_word) {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

/// Upstream moves a vendor's suffix to the front: `KHR.AssumeTrue`.
fn op_name(prefix: &str, name: &str) -> String {
    let split = |vendor: &&str| Some(format!("spirv.{vendor}.{}", name.strip_suffix(vendor)?));
    let vendor = VENDORS.iter().find_map(split);
    vendor
        .filter(|_| name != "GroupNonUniformRotateKHR")
        .unwrap_or_else(|| format!("spirv.{prefix}{name}"))
}

/// A list in which equal runs are stored once.
#[derive(Default)]
struct Pool(Vec<String>);

impl Pool {
    fn position(&mut self, run: &[String]) -> usize {
        if run.is_empty() {
            return 0;
        }
        let known = self.0.windows(run.len()).position(|window| window == run);
        known.unwrap_or_else(|| {
            self.0.extend_from_slice(run);
            self.0.len() - run.len()
        })
    }

    fn span(&mut self, run: impl Iterator<Item = String>) -> String {
        let run: Vec<String> = run.collect();
        format!("s({}, {})", self.position(&run), run.len())
    }

    /// The items, several to a line.
    fn body(&self) -> String {
        let mut lines = vec![String::new()];
        for item in &self.0 {
            match lines.last_mut() {
                Some(line) if line.len() + item.len() < 150 => *line += &format!(" {item},"),
                _ => lines.push(format!(" {item},")),
            }
        }
        lines.iter().map(|line| format!("   {line}\n")).collect()
    }

    fn table(&self, name: &str, element: &str) -> String {
        let (length, body) = (self.0.len(), self.body());
        format!("\npub(super) static {name}: [{element}; {length}] = [\n{body}];\n")
    }
}

#[derive(Default)]
struct Tables {
    names: String,
    opcodes: Pool,
    kind_names: Pool,
    instructions: Pool,
    aliases: Pool,
    kinds: Pool,
    enumerants: Pool,
    decoration_keys: Pool,
    operands: Pool,
    requirements: Pool,
    capabilities: Pool,
    extensions: Pool,
    types: String,
}

impl Tables {
    fn name(&mut self, name: &str) -> String {
        let start = self.names.find(name).unwrap_or_else(|| {
            self.names += name;
            self.names.len() - name.len()
        });
        format!("s({start}, {})", name.len())
    }

    fn requirements(&mut self, row: &Value, core: &Value) -> usize {
        let kinds = list(core, "operand_kinds").iter();
        let all = kinds.filter(|kind| text(kind, "kind") == "Capability");
        let all: Vec<_> = all.flat_map(|kind| list(kind, "enumerants")).collect();
        let canonical = |name: &str| {
            let aliased = all
                .iter()
                .find(|row| strings(row, "aliases").any(|alias| alias == name));
            format!(
                "C::{}",
                camel_case(aliased.map_or(name, |row| text(row, "enumerant")))
            )
        };
        let capabilities = self
            .capabilities
            .span(strings(row, "capabilities").map(canonical));
        let extensions: Vec<_> = strings(row, "extensions")
            .map(|name| self.name(name))
            .collect();
        let extensions = self.extensions.span(extensions.into_iter());
        let minor = match text(row, "version") {
            "None" => "NEVER",
            version => version.strip_prefix("1.").unwrap_or("0"),
        };
        self.requirements
            .position(&[format!("r({minor}, {capabilities}, {extensions})")])
    }

    fn operands(&mut self, operands: &[Value]) -> String {
        let named = |operand: &&Value| !text(operand, "kind").starts_with("IdResult");
        self.operands
            .span(operands.iter().filter(named).map(|operand| {
                let quantifier = match text(operand, "quantifier") {
                    "?" => "optional",
                    "*" => "many",
                    _ => "one",
                };
                let kind = match (text(operand, "kind"), text(operand, "name")) {
                    ("IdRef", "MemoryLayout") => "IdMatrixLayout",
                    (kind, _) => kind,
                };
                format!("{quantifier}(K::{kind})")
            }))
    }

    fn instruction(&mut self, row: &Value, set: &[&str; 4], core: &Value) {
        let [set, file, opcode_prefix, op_prefix] = *set;
        let spelled = text(row, "opname");
        let bare = if set == "Core" {
            &spelled[2..]
        } else {
            spelled
        };
        let opcode = format!("{opcode_prefix}{}", camel_case(bare));
        let (name, op_name) = (self.name(spelled), self.name(&op_name(op_prefix, bare)));
        let has = |kind| {
            set != "Core"
                || list(row, "operands")
                    .iter()
                    .any(|operand| text(operand, "kind") == kind)
        };
        let results = u8::from(has("IdResult")) + u8::from(has("IdResultType"));
        // Later revisions of a non-semantic set add operands, and all of them are ids.
        let operands = match file.contains("nonsemantic") {
            true => self
                .operands
                .span(["many(K::IdRef)".to_owned()].into_iter()),
            false => self.operands(list(row, "operands")),
        };
        let class = match text(row, "class") {
            _ if set != "Core" => "Extended".to_owned(),
            _ if bare.starts_with("Type") => "TypeDeclaration".to_owned(),
            "@exclude" => "Reserved".to_owned(),
            class => camel_case(class),
        };
        let (number, requirements) = (number(&row["opcode"]), self.requirements(row, core));
        self.instructions.0.push(format!(
            "i(O::{opcode}, S::{set}, {number}, L::{class}, [{name}, {op_name}, {operands}], {results}, {requirements})"
        ));
        for alias in strings(row, "aliases") {
            let alias = self.name(alias);
            self.aliases.0.push(format!("({alias}, O::{opcode})"));
        }
        self.opcodes.0.push(opcode);
    }

    fn kind(&mut self, kind: &Value, core: &Value) {
        let name = text(kind, "kind");
        let mut rows: Vec<_> = list(kind, "enumerants").iter().collect();
        rows.sort_by_key(|row| number(&row["value"]));
        let first = self.enumerants.0.len();
        for row in &rows {
            let khronos = text(row, "enumerant");
            let upstream = UPSTREAM_SPELLINGS
                .iter()
                .find(|known| known[..2] == [name, khronos]);
            let upstream = upstream.map(|known| known[2]);
            let others = [khronos].into_iter().chain(strings(row, "aliases"));
            let (value, requirements) = (number(&row["value"]), self.requirements(row, core));
            let parameters = self.operands(list(row, "parameters"));
            for spelling in upstream
                .into_iter()
                .chain(others.filter(|other| Some(*other) != upstream))
            {
                let spelling = self.name(spelling);
                self.enumerants.0.push(format!(
                    "e({value}, {spelling}, {parameters}, {requirements})"
                ));
            }
            if name == "Decoration" {
                let key = self.name(&snake_case(khronos));
                self.decoration_keys
                    .0
                    .push(format!("({key}, D::{})", camel_case(khronos)));
            }
        }
        let (category, spelling) = (text(kind, "category"), self.name(name));
        let count = self.enumerants.0.len() - first;
        self.kinds
            .0
            .push(format!("k(Y::{category}, {spelling}, s({first}, {count}))"));
        self.kind_names.0.push(name.to_owned());
        if TYPED_KINDS.split(' ').any(|typed| typed == name) {
            self.rust_type(name, category == "BitEnum", &rows);
        }
    }

    fn rust_type(&mut self, name: &str, is_mask: bool, rows: &[&Value]) {
        let variant = |row: &&Value| match (text(row, "enumerant"), number(&row["value"])) {
            (name, value) if is_mask => format!("{} = {value:#x}", snake_case(name).to_uppercase()),
            (name, value) => format!("{} = {value}", camel_case(name)),
        };
        let body = Pool(rows.iter().map(variant).collect()).body();
        let declare = if is_mask { "mask" } else { "enumeration" };
        self.types += &format!("\n{declare}! {{ {name}:\n{body}}}\n");
    }

    fn enumerations(&self) -> String {
        let derive = "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]";
        let (opcodes, kinds, types) = (self.opcodes.body(), self.kind_names.body(), &self.types);
        format!(
            "{HEADER}\n/// An instruction of the core or of an extended set.\n{derive}\npub enum Opcode {{\n{opcodes}}}\n\n\
             /// What an operand of an instruction is.\n{derive}\npub enum Kind {{\n{kinds}}}\n{types}"
        )
    }

    fn rows(&self) -> String {
        let lines = self
            .names
            .as_bytes()
            .chunks(150)
            .map(String::from_utf8_lossy);
        let names = lines.collect::<Vec<_>>().join("\\\n    ");
        [
            format!("{HEADER}\npub(super) const NAMES: &str = \"\\\n    {names}\";\n"),
            self.instructions.table("INSTRUCTIONS", "Instruction"),
            self.aliases.table("ALIASES", "(Span, O)"),
            self.kinds.table("KINDS", "KindRow"),
            self.enumerants.table("ENUMERANTS", "Enumerant"),
            self.decoration_keys.table("DECORATION_KEYS", "(Span, D)"),
            self.operands.table("OPERANDS", "Parameter"),
            self.requirements.table("REQUIREMENTS", "Requirements"),
            self.capabilities.table("CAPABILITIES", "C"),
            self.extensions.table("EXTENSIONS", "Span"),
        ]
        .concat()
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let headers = env::args()
        .nth(1)
        .ok_or("give the folder that holds spirv.core.grammar.json")?;
    let read = |file: &str| -> Result<Value, Box<dyn Error>> {
        let path = Path::new(&headers).join(format!("{file}.grammar.json"));
        Ok(serde_json::from_slice(&fs::read(path)?)?)
    };
    let core = read("spirv.core")?;
    let mut tables = Tables::default();
    for set in SETS {
        let grammar = read(set[1])?;
        let mut rows: Vec<_> = list(&grammar, "instructions").iter().collect();
        rows.sort_by_key(|row| number(&row["opcode"]));
        rows.iter()
            .for_each(|row| tables.instruction(row, set, &core));
        if !set[1].contains("nonsemantic") {
            list(&grammar, "operand_kinds")
                .iter()
                .for_each(|kind| tables.kind(kind, &core));
        }
    }
    tables.kind(
        &serde_json::json!({"kind": "IdMatrixLayout", "category": "Id"}),
        &core,
    );
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/grammar/generated");
    fs::write(folder.join("enumerations.rs"), tables.enumerations())?;
    fs::write(folder.join("rows.rs"), tables.rows())?;
    Ok(())
}
