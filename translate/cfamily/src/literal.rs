//! The values of number, character and string tokens.

/// A number as it is written. Which type it has is the language's business.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number<'a> {
    /// One without a point or an exponent.
    Integer {
        /// Its value.
        value: u64,
        /// Whether it has the suffix `u`.
        unsigned: bool,
        /// How many times it has the suffix `l`.
        longs: u8,
        /// Whether it is in base ten.
        decimal: bool,
    },
    /// One with a point or an exponent.
    Float {
        /// Its value, to double precision.
        value: f64,
        /// What follows the digits, such as `f`.
        suffix: &'a str,
    },
}

/// Reads a number token, or says what is wrong with it.
pub fn number(spelling: &str) -> Result<Number<'_>, String> {
    let (radix, digits) = match spelling.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &spelling[2..]),
        [b'0', b'b' | b'B', ..] => (2, &spelling[2..]),
        _ => (10, spelling),
    };
    let (whole, suffix) = split_digits(digits, radix);
    match (radix, suffix.as_bytes().first().map(u8::to_ascii_lowercase)) {
        (10, Some(b'.' | b'e')) => return decimal_float(spelling),
        (16, Some(b'.' | b'p')) => return hexadecimal_float(whole, suffix),
        _ => {}
    }
    let radix = if radix == 10 && whole.len() > 1 && whole.starts_with('0') {
        8
    } else {
        radix
    };
    let value = u64::from_str_radix(whole, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => "this integer is too large for any type".to_owned(),
        _ => format!("'{spelling}' is not a number in base {radix}"),
    })?;
    let longs = suffix
        .strip_prefix(['u', 'U'])
        .or(suffix.strip_suffix(['u', 'U']))
        .unwrap_or(suffix);
    if !matches!(longs, "" | "l" | "L" | "ll" | "LL") {
        return Err(format!("invalid suffix '{suffix}' on an integer"));
    }
    Ok(Number::Integer {
        value,
        unsigned: longs.len() < suffix.len(),
        longs: longs.len() as u8,
        decimal: radix == 10,
    })
}

fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(
        text.bytes()
            .take_while(|&byte| char::from(byte).is_digit(radix))
            .count(),
    )
}

/// Splits what follows the letter of an exponent into the signed number and the suffix.
fn split_exponent(text: &str) -> (&str, &str) {
    let suffix = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text), 10).1;
    text.split_at(text.len() - suffix.len())
}

fn decimal_float(spelling: &str) -> Result<Number<'_>, String> {
    let rest = split_digits(spelling, 10).1;
    if let Some(suffix) = rest.strip_prefix(".#INF") {
        return Ok(Number::Float {
            value: f64::INFINITY,
            suffix,
        });
    }
    let rest = rest
        .strip_prefix('.')
        .map_or(rest, |fraction| split_digits(fraction, 10).1);
    let suffix = rest
        .strip_prefix(['e', 'E'])
        .map_or(rest, |exponent| split_exponent(exponent).1);
    let value = spelling[..spelling.len() - suffix.len()].parse();
    Ok(Number::Float {
        value: value.map_err(|_| "this exponent has no digits")?,
        suffix,
    })
}

fn hexadecimal_float<'a>(whole: &str, rest: &'a str) -> Result<Number<'a>, String> {
    let (fraction, rest) = rest
        .strip_prefix('.')
        .map_or(("", rest), |rest| split_digits(rest, 16));
    let (exponent, suffix) = split_exponent(rest.strip_prefix(['p', 'P']).unwrap_or_default());
    let exponent: i16 = exponent
        .parse()
        .map_err(|_| "a hexadecimal float needs an exponent, such as 'p0'")?;
    let digits = whole
        .chars()
        .chain(fraction.chars())
        .filter_map(|digit| digit.to_digit(16));
    let mantissa = digits.fold(0.0, |sum, digit| sum * 16.0 + f64::from(digit));
    // Two steps, since the power alone may be out of range where the product is not.
    let power = i32::from(exponent) - 4 * fraction.len().min(1 << 16) as i32;
    Ok(Number::Float {
        value: mantissa * 2_f64.powi(power / 2) * 2_f64.powi(power - power / 2),
        suffix,
    })
}

/// The value of a character token.
pub fn character(spelling: &str) -> u32 {
    bytes(spelling)
        .into_iter()
        .fold(0, |value, byte| value << 8 | u32::from(byte))
}

/// The content of a string or character token, with its escapes replaced.
pub fn unquote(spelling: &str) -> String {
    String::from_utf8(bytes(spelling))
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// The same as bytes, of which an escape with a number gives one.
pub fn bytes(spelling: &str) -> Vec<u8> {
    let mut rest = spelling
        .get(1..spelling.len().saturating_sub(1))
        .unwrap_or_default();
    let mut content = Vec::with_capacity(rest.len());
    while let Some((plain, escape)) = rest.split_once('\\') {
        content.extend(plain.bytes());
        let (radix, digits, most) = escape
            .strip_prefix('x')
            .map_or((8, escape, 3), |digits| (16, digits, 2));
        let length = split_digits(digits, radix).0.len().min(most);
        if let Ok(code) = u32::from_str_radix(&digits[..length], radix) {
            content.push(code as u8);
            rest = &digits[length..];
        } else {
            let mut characters = escape.chars();
            let control = |letter| {
                "abtnvfr"
                    .find(letter)
                    .map_or(letter, |index| char::from(index as u8 + 7))
            };
            content.extend(String::from_iter(characters.next().map(control)).bytes());
            rest = characters.as_str();
        }
    }
    content.extend(rest.bytes());
    content
}

/// The string token whose content is `content`.
pub fn quote(content: &str) -> String {
    format!(
        "\"{}\"",
        content
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('\n', "\\n")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_integers_in_each_base() {
        let integer = |value, unsigned, longs, decimal| {
            Ok(Number::Integer {
                value,
                unsigned,
                longs,
                decimal,
            })
        };
        assert_eq!(number("0"), integer(0, false, 0, true));
        assert_eq!(number("017u"), integer(15, true, 0, false));
        assert_eq!(number("0xfeULL"), integer(254, true, 2, false));
        assert_eq!(number("0b101lu"), integer(5, true, 1, false));
        assert!(
            ["09", "0x", "1f", "98765432109876543210"]
                .iter()
                .all(|bad| number(bad).is_err())
        );
    }

    #[test]
    fn reads_floats_with_their_suffixes() {
        let float = |value, suffix| Ok(Number::Float { value, suffix });
        assert_eq!(number("1.e2f"), float(100.0, "f"));
        assert_eq!(number(".5h"), float(0.5, "h"));
        assert_eq!(number("0x1.8p-1"), float(0.75, ""));
        assert_eq!(number("1.#INF"), float(f64::INFINITY, ""));
        assert!(number("1e").is_err());
    }

    #[test]
    fn replaces_escapes() {
        assert_eq!(unquote(r#""a\tb\x41\101\"\\""#), "a\tbAA\"\\");
        assert_eq!(unquote(&quote("c:\\a \"b\"")), "c:\\a \"b\"");
        assert_eq!(character(r"'\n'"), 10);
        assert_eq!(bytes(r#""\xff\200é""#), b"\xff\x80\xc3\xa9");
    }
}
