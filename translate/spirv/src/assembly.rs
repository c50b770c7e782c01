//! SPIR-V assembly, in the syntax of `spirv-as` and `spirv-dis`, to words.
//!
//! What a token means depends on the grammar of its instruction and on types declared earlier, so
//! this is a hand-written loop over tokens and a [`Walker`].

use rustc_hash::FxHashMap;
use shale_ir::builtin::FloatType;
use shale_ir::{Diagnostic, Place, Result};
use shale_spirv::Opcode;
use shale_spirv::grammar::{Category, Kind, Requirements, Set, StorageClass, Version, Walker};

use crate::binary::{Binary, HEADER_WORDS, INSTRUCTION_LIMIT, header, push_number, push_string};
use shale_spirv::types::FLOAT_ENCODINGS;

#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
    column: u32,
}

/// The words and strings of `source`, without comments.
fn tokens(source: &str) -> Vec<Token<'_>> {
    let (bytes, mut tokens) = (source.as_bytes(), Vec::new());
    let (mut offset, mut line, mut line_start) = (0, 1, 0);
    while let Some(&first) = bytes.get(offset) {
        let until = |ends: fn(&u8) -> bool| {
            bytes[offset..]
                .iter()
                .position(ends)
                .map_or(bytes.len(), |length| offset + length)
        };
        let end = match first {
            b';' => until(|&byte| byte == b'\n'),
            b'"' => string_end(bytes, offset),
            b'=' => offset + 1,
            _ if first.is_ascii_whitespace() => offset + 1,
            _ => until(|byte| byte.is_ascii_whitespace() || b";=\"".contains(byte)),
        };
        if first != b';' && !first.is_ascii_whitespace() {
            tokens.push(Token {
                text: &source[offset..end],
                offset,
                line,
                column: (offset - line_start) as u32 + 1,
            });
        }
        for newline in (offset..end).filter(|&position| bytes[position] == b'\n') {
            (line, line_start) = (line + 1, newline + 1);
        }
        offset = end;
    }
    tokens
}

fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut is_escaped = true;
    let closing = bytes[start..].iter().position(|&byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    });
    closing.map_or(bytes.len(), |length| start + length + 1)
}

/// The bytes of a quoted string, in which a backslash stands before any byte that is meant as it is.
fn unquote(text: &str) -> Option<Vec<u8>> {
    let (mut bytes, mut content) = (text.strip_prefix('"')?.bytes(), Vec::new());
    loop {
        match bytes.next()? {
            b'"' => return Some(content),
            b'\\' => content.push(bytes.next()?),
            byte => content.push(byte),
        }
    }
}

fn integer(text: &str) -> Option<i128> {
    let (digits, sign) = text
        .strip_prefix('-')
        .map_or((text, 1), |digits| (digits, -1));
    let hexadecimal = digits
        .strip_prefix("0x")
        .or_else(|| digits.strip_prefix("0X"));
    let magnitude =
        hexadecimal.map_or_else(|| digits.parse(), |digits| u64::from_str_radix(digits, 16));
    Some(sign * i128::from(magnitude.ok()?))
}

/// The bits of a decimal or hexadecimal float. An exponent just past the largest is that of the
/// infinities and the NaNs, whose payload is the fraction.
fn float(ty: FloatType, text: &str) -> Option<u64> {
    let (magnitude, sign) = text
        .strip_prefix('-')
        .map_or((text, 1.0), |magnitude| (magnitude, -1.0));
    let Some(hexadecimal) = magnitude.strip_prefix("0x") else {
        return text
            .parse::<f64>()
            .ok()
            .map(|value| ty.encode(value))
            .filter(|&bits| ty.decode(bits).is_finite());
    };
    let (digits, exponent) = hexadecimal.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let (exponent, shift) = (
        i32::from(exponent.parse::<i16>().ok()?),
        4 * u8::try_from(fraction.len()).ok()? as i32,
    );
    let mantissa =
        u64::from_str_radix(&format!("{whole}{fraction}"), 16).ok()? as f64 / 2f64.powi(shift);
    let bits =
        ty.encode(sign * mantissa * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2));
    let is_special = ty.decode(bits).is_infinite() && mantissa < 2.0;
    Some(if is_special {
        bits | (ty.encode(mantissa) ^ ty.encode(1.0))
    } else {
        bits
    })
}

/// What the assembler must remember of an id.
#[derive(Clone, Copy)]
enum Known {
    /// A number type, or a value of one.
    Integer(u32),
    Float(FloatType),
    Import(Option<Set>),
    /// A variable that only SPIR-V 1.4 lets an entry point list.
    Resource,
}

struct Assembler<'a> {
    source: &'a str,
    rest: &'a [Token<'a>],
    file: &'a str,
    words: Vec<u32>,
    /// The first word, the line and the column of each instruction.
    lines: Vec<[u32; 3]>,
    opcodes: FxHashMap<(Set, &'static str), Opcode>,
    ids: FxHashMap<&'a str, u32>,
    /// For each id from 1 on, its first use, until it is defined.
    undefined: Vec<Option<Token<'a>>>,
    known: FxHashMap<u32, Known>,
    /// What the instructions and enumerants so far require.
    requirements: Vec<&'static Requirements>,
    extensions: Vec<Vec<u8>>,
    interface: Vec<u32>,
}

/// Assembles `source`. Its version is that of its `; Version:` comment, or else the oldest that has
/// all that it uses.
pub fn assemble<'a>(file: &'a str, source: &str) -> Result<Binary<'a>> {
    let tokens = tokens(source);
    let opcodes = Opcode::assembly_names()
        .map(|(name, opcode)| ((opcode.info().set, name), opcode))
        .collect();
    let (words, lines) = (vec![0; HEADER_WORDS], Vec::new());
    let (ids, undefined, known, requirements, extensions, interface) = Default::default();
    let mut assembler = Assembler {
        source,
        rest: &tokens,
        file,
        words,
        lines,
        opcodes,
        ids,
        undefined,
        known,
        requirements,
        extensions,
        interface,
    };
    while let Some(&first) = assembler.rest.first() {
        assembler.instruction(first)?;
    }
    if let Some(&token) = assembler.undefined.iter().flatten().next() {
        return Err(assembler.error(token, format!("`{}` is never defined", token.text)));
    }
    let comments = source
        .lines()
        .map(str::trim)
        .take_while(|line| line.is_empty() || line.starts_with(';'));
    let stated = comments
        .filter_map(|line| Version::parse(line.strip_prefix("; Version:")?.trim()))
        .find(|version| version.major == 1);
    let header = header(
        stated.unwrap_or_else(|| assembler.oldest_version()),
        assembler.ids.len() as u32 + 1,
    );
    let (mut words, mut lines) = (assembler.words, assembler.lines);
    words[..HEADER_WORDS].copy_from_slice(&header);
    lines.extend(lines.is_empty().then_some([0, 1, 1]));
    Ok(Binary {
        words: words.into(),
        file,
        lines,
    })
}

impl<'a> Assembler<'a> {
    fn error(&self, token: Token, message: String) -> Diagnostic {
        Diagnostic::error(message).at(Place::in_text(
            self.file,
            self.source,
            token.offset,
            token.text.len(),
        ))
    }

    fn expected(&self, token: Token, what: &str) -> Diagnostic {
        let found = &token.text[..token.text.floor_char_boundary(40)];
        self.error(
            token,
            format!("expected {what}, found `{}`", found.escape_debug()),
        )
    }

    fn oldest_version(&self) -> Version {
        let is_declared = |name: &str| {
            self.extensions
                .iter()
                .any(|declared| declared == name.as_bytes())
        };
        let needed = self
            .requirements
            .iter()
            .filter(|needs| !needs.extensions().any(is_declared));
        let lists_resources = self
            .interface
            .iter()
            .any(|id| matches!(self.known.get(id), Some(Known::Resource)));
        let floor = Version::new(1, if lists_resources { 4 } else { 0 });
        needed
            .filter_map(|needs| needs.version())
            .fold(floor, Version::max)
    }

    fn id(&mut self, token: Token<'a>) -> Result<u32> {
        if token.text.len() < 2 || !token.text.starts_with('%') {
            return Err(self.expected(token, "an id"));
        }
        Ok(*self.ids.entry(token.text).or_insert_with(|| {
            self.undefined.push(Some(token));
            self.undefined.len() as u32
        }))
    }

    fn define(&mut self, token: Token<'a>) -> Result<u32> {
        let id = self.id(token)?;
        match self.undefined[id as usize - 1].take() {
            Some(_) => Ok(id),
            None => Err(self.error(token, format!("`{}` is already defined", token.text))),
        }
    }

    /// Takes the next token, unless it starts another instruction.
    fn operand(&mut self) -> Option<Token<'a>> {
        match self.rest {
            [_, Token { text: "=", .. }, ..] => None,
            [token, ..]
                if token.text.starts_with("Op")
                    && self.opcodes.contains_key(&(Set::Core, token.text)) =>
            {
                None
            }
            _ => self.rest.split_off_first().copied(),
        }
    }

    fn instruction(&mut self, first: Token<'a>) -> Result<()> {
        let (result, name, rest) = match self.rest {
            [result, Token { text: "=", .. }, name, rest @ ..] => {
                (Some(self.define(*result)?), *name, rest)
            }
            all => (None, first, &all[1..]),
        };
        self.rest = rest;
        let opcode = *self
            .opcodes
            .get(&(Set::Core, name.text))
            .ok_or_else(|| self.expected(name, "a SPIR-V instruction"))?;
        let (info, start) = (opcode.info(), self.words.len());
        if info.has_result != result.is_some() {
            return Err(self.error(
                name,
                format!(
                    "{} has {} result",
                    name.text,
                    if info.has_result { "a" } else { "no" }
                ),
            ));
        }
        self.lines.push([start as u32, first.line, first.column]);
        self.words.push(info.number.into());
        self.requirements.push(info.requirements());
        let too_few =
            |assembler: &Self| assembler.error(name, format!("{} needs more operands", name.text));
        if info.has_type {
            let ty = self
                .operand()
                .ok_or_else(|| too_few(self))
                .and_then(|token| self.id(token))?;
            self.words.push(ty);
        }
        self.words.extend(result);
        let mut walker = opcode.walker();
        while let Some(token) = walker.peek().and_then(|_| self.operand()) {
            self.encode(token, &mut walker, start)?;
        }
        let count = self.words.len() - start;
        if !walker.may_end() {
            return Err(too_few(self));
        } else if count > INSTRUCTION_LIMIT {
            return Err(self.error(
                name,
                format!("this instruction is past the limit of {INSTRUCTION_LIMIT} words"),
            ));
        }
        self.words[start] |= (count as u32) << 16;
        self.remember(opcode, start);
        Ok(())
    }

    /// Appends `token`, the next operand of the instruction that begins at the word `start`.
    fn encode(&mut self, token: Token<'a>, walker: &mut Walker, start: usize) -> Result<()> {
        let (text, kind) = (token.text, walker.next().unwrap_or(Kind::IdRef));
        let number = integer(text.strip_prefix('!').unwrap_or(text));
        let number = number
            .filter(|number| (i128::from(i32::MIN)..=i128::from(u32::MAX)).contains(number))
            .map(|number| number as u32);
        let word = match kind {
            _ if text.starts_with('!') => number,
            _ if kind.category() == Category::Id => Some(self.id(token)?),
            Kind::LiteralString => {
                let bytes = unquote(text).ok_or_else(|| self.expected(token, "a string"))?;
                push_string(&mut self.words, &bytes);
                return Ok(());
            }
            Kind::LiteralContextDependentNumber => {
                return self.typed_number(token, self.words[start + 1]);
            }
            Kind::LiteralFloat => float(FloatType::F32, text).map(|bits| bits as u32),
            Kind::LiteralExtInstInteger => self.extended(text, number, walker),
            Kind::LiteralSpecConstantOpInteger => self
                .opcodes
                .get(&(Set::Core, &format!("Op{text}")))
                .map(|opcode| opcode.info().number.into()),
            _ => kind.parse(text).or(number),
        };
        let word = word.filter(|&word| walker.enter(kind, word));
        let word = word.ok_or_else(|| self.expected(token, &format!("a {}", kind.name())))?;
        self.requirements.extend(
            kind.enumerants_in(word)
                .map(|enumerant| enumerant.requirements()),
        );
        self.words.push(word);
        Ok(())
    }

    /// The number of the extended instruction `name`, whose operands `walker` then goes through.
    fn extended(&self, name: &str, number: Option<u32>, walker: &mut Walker) -> Option<u32> {
        let Some(&Known::Import(Some(set))) = self.known.get(self.words.last()?) else {
            return number;
        };
        let opcode = self
            .opcodes
            .get(&(set, name))
            .copied()
            .or_else(|| Opcode::from_number(set, number?));
        let Some(opcode) = opcode else { return number };
        *walker = opcode.walker();
        Some(opcode.info().number.into())
    }

    /// Appends a number whose type is that of the id `typed`.
    fn typed_number(&mut self, token: Token, typed: u32) -> Result<()> {
        let (bits, width) = match self.known.get(&typed) {
            Some(&Known::Float(ty)) => (float(ty, token.text), ty.width()),
            Some(&Known::Integer(width)) => {
                let fits = |number: &i128| (-(1 << (width - 1))..1 << width).contains(number);
                (
                    integer(token.text).filter(fits).map(|number| number as u64),
                    width,
                )
            }
            _ => {
                return Err(self.error(
                    token,
                    "this number needs an integer or a float type that is declared before it"
                        .into(),
                ));
            }
        };
        let bits =
            bits.ok_or_else(|| self.expected(token, &format!("a number of {width} bits")))?;
        push_number(&mut self.words, bits, width);
        Ok(())
    }

    /// Notes what later instructions need of the one that begins at the word `start`.
    fn remember(&mut self, opcode: Opcode, start: usize) {
        let string = |words: &[u32]| -> Vec<u8> {
            words
                .iter()
                .flat_map(|word| word.to_le_bytes())
                .take_while(|&byte| byte != 0)
                .collect()
        };
        let interface = [StorageClass::Input as u32, StorageClass::Output as u32];
        let (id, known) = match (opcode, &self.words[start + 1..]) {
            (Opcode::TypeInt, &[id, width @ 1..=64, _]) => (id, Some(Known::Integer(width))),
            (Opcode::TypeFloat, &[id, width]) => (id, FloatType::ieee(width).map(Known::Float)),
            (Opcode::TypeFloat, &[id, _, encoding]) => (
                id,
                FLOAT_ENCODINGS
                    .iter()
                    .find(|row| row.1 == encoding)
                    .map(|row| Known::Float(row.0)),
            ),
            (Opcode::ExtInstImport, &[id, ref name @ ..]) => (
                id,
                Some(Known::Import(Set::imported_as(&String::from_utf8_lossy(
                    &string(name),
                )))),
            ),
            (Opcode::Variable, &[_, id, class, ..]) => {
                (id, (!interface.contains(&class)).then_some(Known::Resource))
            }
            (Opcode::Extension, name) => return self.extensions.push(string(name)),
            (Opcode::EntryPoint, [_, _, rest @ ..]) => {
                return self
                    .interface
                    .extend(rest.iter().skip(string(rest).len() / 4 + 1));
            }
            (_, &[ty, id, ..]) if opcode.info().has_type => (id, self.known.get(&ty).copied()),
            _ => return,
        };
        self.known.extend(known.map(|known| (id, known)));
    }
}
