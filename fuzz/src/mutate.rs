//! Edits that respect the shape of a format, so that most inputs get past its parser.

use fastrand::Rng;

/// What an input is made of.
#[derive(Clone, Copy)]
pub enum Shape {
    /// Lines of tokens.
    Text,
    /// Little-endian words of 32 bits.
    Words,
    /// Fields that are not aligned to bytes.
    Bits,
}

const SPIRV_MAGIC: &[u8] = &0x0723_0203_u32.to_le_bytes();

/// Where arithmetic on sizes and indices goes wrong.
const EDGES: &[i128] = &[
    0,
    1,
    2,
    3,
    4,
    5,
    -1,
    16,
    32,
    64,
    255,
    1 << 16,
    1 << 30,
    i32::MAX as i128,
    i32::MIN as i128,
    u32::MAX as i128,
    1 << 32,
    i64::MAX as i128,
    i64::MIN as i128,
    u64::MAX as i128,
];

impl Shape {
    /// `input` with one edit, which may take its material from `donor`. None leaves the edit to
    /// libFuzzer.
    pub fn mutate(self, input: &[u8], donor: &[u8], seed: u32) -> Option<Vec<u8>> {
        let rng = &mut Rng::with_seed(seed.into());
        if rng.u8(..8) == 0 {
            return None;
        }
        match self {
            Self::Text => text(input, donor, rng),
            Self::Words => words(input, donor, rng),
            Self::Bits => bits(input, rng),
        }
    }
}

fn text(input: &[u8], donor: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    match rng.u8(..8) {
        0 | 1 => splice(&lines(input), &lines(donor), rng),
        2 => splice(&tokens(input), &tokens(donor), rng),
        3 => {
            let edge = rng.choice(EDGES)?.to_string();
            replace_like(tokens(input), edge.as_bytes(), rng)
        }
        _ => {
            let mut solid = tokens(donor);
            solid.retain(|token| !token[0].is_ascii_whitespace());
            replace_like(tokens(input), rng.choice(solid)?, rng)
        }
    }
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&c| c == b'\n').collect()
}

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    let continues = |c: u8| c.is_ascii_alphanumeric() || b"_%@^!".contains(&c) || !c.is_ascii();
    text.chunk_by(|&a, &b| (continues(a) && continues(b)) || (a == b' ' && b == b' '))
        .collect()
}

/// Puts `new` in place of a token that could play the same part, as a number for a number.
fn replace_like<'a>(mut tokens: Vec<&'a [u8]>, new: &'a [u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let class = |token: &[u8]| match token {
        [b'0'..=b'9', ..] | [b'-', _, ..] => b'0',
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => b'a',
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'>' | b'='] => b'+',
        _ => token[0],
    };
    let alike =
        (0..tokens.len()).filter(|&at| class(tokens[at]) == class(new) && tokens[at] != new);
    let at = rng.choice(alike.collect::<Vec<_>>())?;
    tokens[at] = new;
    Some(tokens.concat())
}

/// Puts a few of `donor` in place of a few of `pieces`. Either few may be none.
fn splice(pieces: &[&[u8]], donor: &[&[u8]], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut few = |length: usize| {
        let start = rng.choice(0..length)?;
        Some(start..length.min(start + rng.choice([0, 0, 1, 1, 1, 2, 3, 6])?))
    };
    let (old, new) = (few(pieces.len())?, few(donor.len())?);
    let spliced = [&pieces[..old.start], &donor[new], &pieces[old.end..]];
    Some(spliced.concat().concat())
}

fn words(input: &[u8], donor: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut words = input.as_chunks::<4>().0.to_vec();
    let at = rng.choice(0..words.len())?;
    let old = u32::from_le_bytes(words[at]);
    let new = match rng.u8(..5) {
        0 if input.starts_with(SPIRV_MAGIC) => {
            return splice(&instructions(input), &instructions(donor), rng);
        }
        0 | 1 => old.wrapping_add_signed(rng.i32(-4..=4)),
        2 => *rng.choice(EDGES)? as u32,
        _ => u32::from_le_bytes(*rng.choice(donor.as_chunks::<4>().0)?),
    };
    words[at] = new.to_le_bytes();
    Some(words.concat())
}

/// The header and the instructions of a SPIR-V binary.
fn instructions(mut binary: &[u8]) -> Vec<&[u8]> {
    let (mut pieces, mut words) = (Vec::new(), 5);
    while let Some(piece) = binary.split_off(..words * 4) {
        pieces.push(piece);
        words = binary.get(2).map_or(1, |&count| usize::from(count).max(1));
    }
    pieces
}

fn bits(input: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let mut bytes = input.to_vec();
    *bytes.get_mut(rng.choice(0..input.len())?)? ^= rng.choice([1, 1, 3, 5, 7])? << rng.u8(..8);
    Some(bytes)
}
