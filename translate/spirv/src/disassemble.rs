//! Writes a binary as SPIR-V assembly, with ids named as `spirv-dis` names them.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};
use shale_ir::{Ir, Result};
use shale_spirv::Opcode;
use shale_spirv::grammar::{Category, Kind, Set};

use crate::binary::{Binary, HEADER_WORDS, Instruction};

/// What comes before the name of an instruction that has no result.
const INDENT: &str = "               ";

/// The assembly of `bytes`, the content of the binary `file`.
pub fn disassemble(file: &str, bytes: &[u8]) -> Result<String> {
    let binary = Binary::read(file, bytes)?;
    let instructions = || binary.instructions(HEADER_WORDS, binary.words.len());
    let mut disassembler = Disassembler::default();
    for instruction in instructions() {
        disassembler.declare(instruction?)?;
    }
    let (version, bound) = (binary.version(), binary.bound());
    let mut text = format!("; SPIR-V\n; Version: {version}\n; Bound: {bound}\n");
    for instruction in instructions() {
        disassembler.write(&mut text, instruction?)?;
    }
    Ok(text)
}

/// How the literals of a scalar type are written.
#[derive(Clone, Copy)]
enum Number {
    Unsigned(u32),
    Signed(u32),
    Float(u32),
}

#[derive(Default)]
struct Disassembler {
    /// Holds the strings that are read.
    strings: Ir,
    names: FxHashMap<u32, String>,
    taken_names: FxHashSet<String>,
    /// For each scalar type, and each value of one.
    numbers: FxHashMap<u32, Number>,
    sets: FxHashMap<u32, Set>,
}

impl Disassembler {
    fn name(&self, id: u32) -> String {
        self.names
            .get(&id)
            .cloned()
            .unwrap_or_else(|| id.to_string())
    }

    fn push_id(&self, text: &mut String, id: u32) {
        text.push('%');
        match self.names.get(&id) {
            Some(name) => *text += name,
            None => *text += itoa::Buffer::new().format(id),
        }
    }

    fn string(&mut self, instruction: &mut Instruction) -> Result<String> {
        let string = instruction.string(&mut self.strings)?;
        Ok(String::from_utf8_lossy(&self.strings.bytes(string)).into_owned())
    }

    /// Notes what later instructions, and earlier ones, need to know of this one.
    fn declare(&mut self, mut instruction: Instruction) -> Result<()> {
        let id = instruction.result;
        let number = match (instruction.opcode, instruction.rest) {
            (Opcode::TypeInt, &[width, 0]) => Some(Number::Unsigned(width)),
            (Opcode::TypeInt, &[width, _]) => Some(Number::Signed(width)),
            (Opcode::TypeFloat, &[width, ..]) => Some(Number::Float(width)),
            _ => self.numbers.get(&instruction.ty).copied(),
        };
        self.numbers.extend(number.map(|number| (id, number)));
        let (id, name) = match (instruction.opcode, instruction.rest, number) {
            (Opcode::ExtInstImport, ..) => {
                let set = Set::imported_as(&self.string(&mut instruction)?);
                // `spirv-as` knows the instructions of this set only by number.
                let named = set.filter(|&set| set != Set::DebugBreak);
                self.sets.extend(named.map(|set| (id, set)));
                return Ok(());
            }
            (Opcode::Name, ..) => (instruction.word()?, self.string(&mut instruction)?),
            (Opcode::TypeVoid, ..) => (id, "void".into()),
            (Opcode::TypeBool, ..) => (id, "bool".into()),
            (Opcode::TypeInt | Opcode::TypeFloat, _, Some(number)) => (id, number.type_name()),
            (Opcode::TypeVector, &[element, length], _) => {
                (id, format!("v{length}{}", self.name(element)))
            }
            (Opcode::TypeMatrix, &[column, count], _) => {
                (id, format!("mat{count}{}", self.name(column)))
            }
            (Opcode::TypeArray, &[element, length], _) => (
                id,
                format!("_arr_{}_{}", self.name(element), self.name(length)),
            ),
            (Opcode::TypeRuntimeArray, &[element], _) => {
                (id, format!("_runtimearr_{}", self.name(element)))
            }
            (Opcode::TypeStruct, ..) => (id, format!("_struct_{id}")),
            (Opcode::TypePointer, &[storage, pointee], _) => (
                id,
                format!(
                    "_ptr_{}_{}",
                    Kind::StorageClass.spell(storage),
                    self.name(pointee)
                ),
            ),
            (Opcode::ConstantTrue, ..) => (id, "true".into()),
            (Opcode::ConstantFalse, ..) => (id, "false".into()),
            (Opcode::Constant, _, Some(number)) => {
                let value = number.read(&mut instruction)?.replace('-', "n");
                (id, format!("{}_{value}", self.name(instruction.ty)))
            }
            _ => return Ok(()),
        };
        self.give_name(id, &name);
        Ok(())
    }

    fn give_name(&mut self, id: u32, wanted: &str) {
        const LONGEST: usize = 200;
        let mut name = wanted.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        // A name of digits alone could be another id's number.
        if self.names.contains_key(&id)
            || name.len() > LONGEST
            || name.bytes().all(|byte| byte.is_ascii_digit())
        {
            return;
        }
        while !self.taken_names.insert(name.clone()) {
            let _ = write!(name, "_{id}");
        }
        self.names.insert(id, name);
    }

    fn write(&mut self, text: &mut String, mut instruction: Instruction) -> Result<()> {
        let info = instruction.opcode.info();
        let start = text.len();
        if info.has_result {
            self.push_id(text, instruction.result);
            *text += " = ";
        }
        text.insert_str(start, INDENT.get(text.len() - start..).unwrap_or(""));
        *text += info.name();
        if info.has_type {
            text.push(' ');
            self.push_id(text, instruction.ty);
        }
        // The literals of a switch have the type of its selector, and those of a constant its own.
        let first = instruction.rest.first().copied().unwrap_or(0);
        let typed = if instruction.opcode == Opcode::Switch {
            first
        } else {
            instruction.ty
        };
        let mut walker = instruction.opcode.walker();
        while !instruction.rest.is_empty() {
            let kind = walker
                .next()
                .ok_or_else(|| instruction.error("has too many operands"))?;
            let word = instruction.rest[0];
            text.push(' ');
            if kind.category() == Category::Id {
                self.push_id(text, instruction.word()?);
                continue;
            }
            let operand = match (kind, self.numbers.get(&typed).copied()) {
                (Kind::LiteralString, _) => format!(
                    "\"{}\"",
                    self.string(&mut instruction)?
                        .replace('\\', "\\\\")
                        .replace('"', "\\\"")
                ),
                (Kind::LiteralContextDependentNumber, Some(number)) => {
                    number.read(&mut instruction)?
                }
                (Kind::LiteralFloat, _) => Number::Float(32).read(&mut instruction)?,
                _ => spell_word(kind, instruction.word()?),
            };
            let extended = self
                .sets
                .get(&first)
                .filter(|_| kind == Kind::LiteralExtInstInteger);
            if let Some(opcode) = extended.and_then(|&set| Opcode::from_number(set, word)) {
                *text += opcode.info().name();
                walker = opcode.walker();
            } else {
                *text += &operand;
                walker.enter(kind, word);
            }
        }
        text.push('\n');
        Ok(())
    }
}

fn spell_word(kind: Kind, word: u32) -> String {
    match (kind.category(), Opcode::from_number(Set::Core, word)) {
        // The tables have `Dim2D` for what assembly calls `2D`.
        _ if kind == Kind::Dim => kind.spell(word).trim_start_matches("Dim").to_owned(),
        (Category::ValueEnum | Category::BitEnum, _) => kind.spell(word).into_owned(),
        (_, Some(opcode)) if kind == Kind::LiteralSpecConstantOpInteger => {
            opcode.info().name().trim_start_matches("Op").to_owned()
        }
        _ => word.to_string(),
    }
}

impl Number {
    fn type_name(self) -> String {
        match self {
            Self::Unsigned(width) => format!("u{}", Self::Signed(width).type_name()),
            Self::Signed(8) => "char".into(),
            Self::Signed(16) => "short".into(),
            Self::Signed(32) => "int".into(),
            Self::Signed(64) => "long".into(),
            Self::Signed(width) => format!("int{width}"),
            Self::Float(16) => "half".into(),
            Self::Float(32) => "float".into(),
            Self::Float(64) => "double".into(),
            Self::Float(width) => format!("float{width}"),
        }
    }

    /// Takes a literal, and spells it so that it reads back as the same bits.
    fn read(self, instruction: &mut Instruction) -> Result<String> {
        let (Self::Unsigned(width) | Self::Signed(width) | Self::Float(width)) = self;
        let bits = instruction.number(width)?;
        Ok(match self {
            Self::Signed(33..) => (bits as i64).to_string(),
            Self::Signed(_) => (bits as i32).to_string(),
            Self::Float(32) if f32::from_bits(bits as u32).is_normal() => {
                f32::from_bits(bits as u32).to_string()
            }
            Self::Float(64) if f64::from_bits(bits).is_normal() => f64::from_bits(bits).to_string(),
            Self::Float(16) => hexadecimal_float(bits, 5, 10),
            Self::Float(32) => hexadecimal_float(bits, 8, 23),
            Self::Float(64) => hexadecimal_float(bits, 11, 52),
            _ => bits.to_string(),
        })
    }
}

/// A float as in `-0x1.8p+1`. Infinities and NaNs have the exponent after the largest.
fn hexadecimal_float(bits: u64, exponent_bits: u32, fraction_bits: u32) -> String {
    let sign = if bits >> (exponent_bits + fraction_bits) & 1 == 1 {
        "-"
    } else {
        ""
    };
    let biased = (bits >> fraction_bits) as i32 & ((1 << exponent_bits) - 1);
    let (mut exponent, mut fraction) = (
        biased - (1 << (exponent_bits - 1)) + 1,
        bits << (64 - fraction_bits),
    );
    if biased == 0 {
        if fraction == 0 {
            return format!("{sign}0");
        }
        exponent -= fraction.leading_zeros() as i32;
        fraction <<= fraction.leading_zeros() + 1;
    }
    let digits = format!(".{fraction:016x}");
    format!(
        "{sign}0x1{}p{exponent:+}",
        digits.trim_end_matches('0').trim_end_matches('.')
    )
}
