//! Flags as rows of a table.
//!
//! shale stands in for DXC, clspv and `mlir-opt`, which all spell flags as LLVM does: long names
//! after one dash or two, values joined to a name, several values after one flag. One small parser
//! reads them all, and help, completions and suggestions come from the same rows.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use super::Failure;

/// How a flag takes its values.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `-Zi`
    Switch,
    /// `-int8` or `-int8=0`
    Optional,
    /// `-T ps_6_0` or `--format=json`. After a capital, also `-Tps_6_0`, and after one letter, `-j4`.
    One,
    /// `-fvk-b-shift 10 all`
    Several(usize),
}

/// Records a flag's values in the options, or says what is wrong with them.
type Apply<T> = fn(&mut T, &Values) -> Result<(), String>;

/// One flag of the options `T`.
pub(crate) struct Flag<T> {
    spelling: &'static str,
    /// The spelling without dashes and values.
    name: &'static str,
    form: Form,
    /// Empty for an alias that help leaves out.
    help: &'static str,
    action: Action<T>,
}

enum Action<T> {
    Apply(Apply<T>),
    /// Sets a `bool`.
    Switch(fn(&mut T) -> &mut bool),
    /// Keeps the value as it is.
    Text(fn(&mut T) -> &mut Option<String>),
    Ignore,
    /// Fails, with this advice.
    Refuse(&'static str),
}

impl<T> Flag<T> {
    const fn new(spelling: &'static str, help: &'static str, action: Action<T>) -> Self {
        let bytes = spelling.as_bytes();
        let start = if bytes[1] == b'-' { 2 } else { 1 };
        let mut end = start;
        while end < bytes.len() && !matches!(bytes[end], b' ' | b'=' | b'[') {
            end += 1;
        }
        let (mut values, mut index) = (0, end);
        while index < bytes.len() {
            values += (index == end || bytes[index] == b' ') as usize;
            index += 1;
        }
        let form = match values {
            0 => Form::Switch,
            _ if bytes[end] == b'[' => Form::Optional,
            1 => Form::One,
            _ => Form::Several(values),
        };
        let name = spelling.split_at(end).0.split_at(start).1;
        Self {
            spelling,
            name,
            form,
            help,
            action,
        }
    }

    /// Whether `word`, an argument without its dashes, is this flag, and the value joined to it.
    fn recognize<'a>(&self, word: &'a str) -> Option<Option<&'a str>> {
        let rest = word.strip_prefix(self.name)?;
        let is_count =
            self.name.len() == 1 && rest.starts_with(|first: char| first.is_ascii_digit());
        let joins = || {
            is_count
                || self
                    .name
                    .starts_with(|first: char| first.is_ascii_uppercase())
        };
        match (self.form, rest.strip_prefix('=')) {
            _ if rest.is_empty() => Some(None),
            (Form::Optional | Form::One, Some(value)) => Some(Some(value)),
            (Form::Switch, Some(value)) if matches!(self.action, Action::Switch(_)) => {
                Some(Some(value))
            }
            // Some build systems pass "-T ps_6_0" as one argument.
            (Form::One | Form::Several(_), _) if rest.starts_with(' ') => {
                Some(Some(rest.trim_start()))
            }
            (Form::One, _) if joins() => Some(Some(rest)),
            _ => None,
        }
    }
}

/// A flag that `apply` records. The spelling says how it takes values: `-Zi`, `-int8[=BOOL]`,
/// `-T PROFILE`, `--format=FORMAT` or `-fvk-b-shift SHIFT SPACE`.
pub(crate) const fn flag<T>(
    spelling: &'static str,
    help: &'static str,
    apply: Apply<T>,
) -> Flag<T> {
    Flag::new(spelling, help, Action::Apply(apply))
}

/// A flag that turns `field` on, or off with `=0` or `=false`.
pub(crate) const fn switch<T>(
    spelling: &'static str,
    help: &'static str,
    field: fn(&mut T) -> &mut bool,
) -> Flag<T> {
    Flag::new(spelling, help, Action::Switch(field))
}

/// A flag whose value is kept in `field`.
pub(crate) const fn text<T>(
    spelling: &'static str,
    help: &'static str,
    field: fn(&mut T) -> &mut Option<String>,
) -> Flag<T> {
    Flag::new(spelling, help, Action::Text(field))
}

/// A flag of another tool that changes nothing here. Help leaves it out.
pub(crate) const fn ignored<T>(spelling: &'static str) -> Flag<T> {
    Flag::new(spelling, "", Action::Ignore)
}

/// A flag of another tool that asks for what shale does not do. Help leaves it out.
pub(crate) const fn refused<T>(spelling: &'static str, advice: &'static str) -> Flag<T> {
    Flag::new(spelling, "", Action::Refuse(advice))
}

/// The values that follow one flag, as many as its spelling names.
pub(crate) struct Values<'a>(Vec<&'a str>);

impl Values<'_> {
    /// The first value, or nothing if an optional one is left out.
    pub fn text(&self) -> &str {
        self.word(0)
    }

    pub fn word(&self, index: usize) -> &str {
        self.0.get(index).copied().unwrap_or_default()
    }

    /// Parses the value at `index`.
    pub fn parse<T: FromStr<Err: Display>>(&self, index: usize) -> Result<T, String> {
        let word = self.word(index);
        word.parse().map_err(|error| format!("`{word}`: {error}"))
    }

    /// Stores the parsed first value in `field`.
    pub fn store<T: FromStr<Err: Display>>(&self, field: &mut impl From<T>) -> Result<(), String> {
        *field = self.parse::<T>(0)?.into();
        Ok(())
    }

    /// What the first value names among `choices`.
    pub fn choice<T: Clone>(&self, choices: &[(&str, T)]) -> Result<T, String> {
        let found = choices.iter().find(|(name, _)| *name == self.text());
        found.map(|(_, value)| value.clone()).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            format!("`{}` is not one of {}", self.text(), names.join(", "))
        })
    }

    pub fn boolean(&self) -> Result<bool, String> {
        match self.text() {
            "" => Ok(true),
            _ => self.choice(&[("1", true), ("true", true), ("0", false), ("false", false)]),
        }
    }
}

/// Stores `value` in `field`, as the whole body of a flag's function.
pub(crate) fn set<T>(field: &mut T, value: impl Into<T>) -> Result<(), String> {
    *field = value.into();
    Ok(())
}

/// Adds `value` to `list`, as the whole body of a flag's function.
pub(crate) fn push<T>(list: &mut Vec<T>, value: impl Into<T>) -> Result<(), String> {
    list.push(value.into());
    Ok(())
}

/// The arguments that a command has yet to read.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a> {
    rest: &'a [String],
    /// After `--`, nothing is a flag.
    only_inputs: bool,
}

impl<'a> Arguments<'a> {
    pub fn new(rest: &'a [String]) -> Self {
        Self {
            rest,
            only_inputs: false,
        }
    }

    pub fn remaining(&self) -> &'a [String] {
        self.rest
    }

    /// Reads all arguments, and returns those that name inputs. `take_flag` is asked about each
    /// flag, and says whether it took it.
    pub fn read(
        mut self,
        mut take_flag: impl FnMut(&mut Self) -> Result<bool, Failure>,
    ) -> Result<Vec<&'a str>, Failure> {
        let mut inputs = Vec::new();
        while let Some(argument) = self.rest.first() {
            if self.peek_flag().is_some() && take_flag(&mut self)? {
                continue;
            }
            match argument.as_str() {
                // What a build system leaves of a flag that is off.
                "" => {}
                word if self.only_inputs || word == "-" || !word.starts_with('-') => {
                    inputs.push(word)
                }
                "--" => self.only_inputs = true,
                "-h" | "-help" | "--help" | "-?" => return Err(Failure::Help),
                "-version" | "--version" => return Err(Failure::Version),
                _ => return Err(Failure::UnknownFlag(argument.clone())),
            }
            self.skip();
        }
        Ok(inputs)
    }

    /// The next argument without its dashes, if it may be a flag.
    pub fn peek_flag(&self) -> Option<&'a str> {
        let argument = self.rest.first().filter(|_| !self.only_inputs)?;
        if let Some(word) = argument.strip_prefix('/') {
            // DXC's flags may start with a slash, as a path does.
            let is_path = !cfg!(windows) && (word.contains('/') || Path::new(argument).exists());
            return (!is_path).then_some(word);
        }
        let word = argument.strip_prefix('-')?;
        Some(word.strip_prefix('-').unwrap_or(word))
    }

    pub fn skip(&mut self) {
        self.rest.split_off_first();
    }

    /// Applies the next flag to `options`, if `table` has it. The longest name wins.
    pub fn take<T>(&mut self, table: &[Flag<T>], options: &mut T) -> Result<bool, Failure> {
        let Some(word) = self.peek_flag() else {
            return Ok(false);
        };
        let matches = table
            .iter()
            .filter_map(|flag| Some((flag, flag.recognize(word)?)));
        let Some((flag, joined)) = matches.max_by_key(|(flag, _)| flag.name.len()) else {
            return Ok(false);
        };
        self.skip();
        let applied = self
            .take_values(flag.form, joined)
            .and_then(|values| match flag.action {
                Action::Apply(apply) => apply(options, &values),
                Action::Switch(field) => set(field(options), values.boolean()?),
                Action::Text(field) => set(field(options), values.text().to_owned()),
                Action::Ignore => Ok(()),
                Action::Refuse(advice) => Err(format!("this flag is not supported; {advice}")),
            });
        applied.map_err(|problem| Failure::Usage(format!("{}: {problem}", flag.spelling)))?;
        Ok(true)
    }

    fn take_values(&mut self, form: Form, joined: Option<&'a str>) -> Result<Values<'a>, String> {
        let (count, mut values): (_, Vec<_>) = match form {
            Form::Switch | Form::Optional => return Ok(Values(joined.into_iter().collect())),
            Form::One => (1, joined.into_iter().collect()),
            Form::Several(count) => (
                count,
                joined.unwrap_or_default().split_whitespace().collect(),
            ),
        };
        let missing = count.checked_sub(values.len()).ok_or("too many values")?;
        let separate = self.rest.split_off(..missing).ok_or("a value is missing")?;
        values.extend(separate.iter().map(String::as_str));
        Ok(Values(values))
    }
}

/// The one input among `inputs`, or standard input.
pub(crate) fn single_input<'a>(inputs: &[&'a str]) -> Result<&'a str, Failure> {
    match inputs {
        [] => Ok("-"),
        [input] => Ok(input),
        [first, second, ..] => Err(Failure::Usage(format!(
            "expected one input, but `{first}` is followed by `{second}`"
        ))),
    }
}

/// Flags under one heading of a command's help.
pub(crate) struct Section {
    pub title: &'static str,
    /// Each flag's spelling, and what it does.
    pub entries: Vec<(String, &'static str)>,
}

impl Section {
    pub fn of<T>(title: &'static str, table: &[Flag<T>]) -> Self {
        let shown = table.iter().filter(|flag| !flag.help.is_empty());
        Self {
            title,
            entries: shown
                .map(|flag| (flag.spelling.to_owned(), flag.help))
                .collect(),
        }
    }

    /// Flags that take no value, each as a name without dashes and what it does.
    pub fn named(
        title: &'static str,
        rows: impl Iterator<Item = (&'static str, &'static str)>,
    ) -> Self {
        let entries = rows
            .map(|(name, help)| (format!("--{name}"), help))
            .collect();
        Self { title, entries }
    }

    /// Each flag as a user starts to type it.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries
            .iter()
            .filter_map(|(spelling, _)| spelling.split([' ', '=', '[']).next())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TABLE: &[Flag<Vec<String>>] = &[
        flag("-W NAME", "", |seen, values| {
            push(seen, format!("W:{}", values.text()))
        }),
        flag("-WX", "", |seen, _| push(seen, "WX")),
        flag("-o FILE", "", |seen, values| {
            push(seen, format!("o:{}", values.text()))
        }),
        flag("-int8[=BOOL]", "", |seen, values| {
            push(seen, format!("int8:{}", values.text()))
        }),
        flag("-shift BY SPACE", "", |seen, values| {
            push(seen, values.0.join("+"))
        }),
    ];

    fn read(words: &[&str]) -> Option<String> {
        let words: Vec<_> = words.iter().map(|word| word.to_string()).collect();
        let mut seen = Vec::new();
        let inputs = Arguments::new(&words).read(|arguments| arguments.take(TABLE, &mut seen));
        Some(format!("{};{}", seen.join(" "), inputs.ok()?.join(" ")))
    }

    #[test]
    fn values_are_joined_or_separate() {
        assert_eq!(
            read(&["-Wall", "-W", "a", "-W b", "/Wc", "-WX"]).unwrap(),
            "W:all W:a W:b W:c WX;"
        );
        assert_eq!(
            read(&["--o=a", "-int8", "x", "-int8=0"]).unwrap(),
            "o:a int8: int8:0;x"
        );
        assert_eq!(
            read(&["-shift", "1", "2", "-shift 3 4"]).unwrap(),
            "1+2 3+4;"
        );
    }

    #[test]
    fn inputs_may_look_like_flags() {
        assert_eq!(read(&["-", "/a/b", "--", "-WX"]).unwrap(), ";- /a/b -WX");
    }

    #[test]
    fn mistakes_are_refused() {
        for words in [
            &["-optimize"][..],
            &["-o"],
            &["-shift", "1"],
            &["-shift 1 2 3"],
        ] {
            assert_eq!(read(words), None, "{words:?}");
        }
    }
}
