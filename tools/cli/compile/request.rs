//! The arguments of `compile`: which language they are for, and the flags that all languages share.

use std::path::Path;

use shale_translate_cfamily::PreprocessOptions;

use super::{DRIVERS, Driver};
use crate::cli::flags::{
    Arguments, Flag, Section, flag, ignored, push, refused, set, switch, text,
};
use crate::cli::module::{TEXT_FLAGS, TextOptions};
use crate::cli::observe::{self, Observation};
use crate::cli::{Failure, Session};
use crate::registry::has_extension;
use crate::{Language, Optimization, Options};

/// One run of the compiler.
pub(in crate::cli) struct Request {
    pub input: String,
    pub(super) options: Box<Options>,
    pub(super) common: Common,
}

/// Where the compiler stops.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Goal {
    Dependencies,
    Preprocess,
    SyntaxTree,
    Import,
    #[default]
    Compile,
}

/// What the flags of every language say.
#[derive(Default)]
pub(super) struct Common {
    pub goal: Goal,
    pub preprocess: PreprocessOptions,
    /// The groups after `-Wno-`.
    pub silenced_warnings: Vec<String>,
    warnings_as_errors: bool,
    pub optimization: Optimization,
    pub unlegalized: bool,
    pub output: Option<String>,
    preprocessed: Option<String>,
    pub listing: Option<String>,
    pub header: Option<String>,
    /// The name of the header's array.
    pub variable: String,
    pub error_log: Option<String>,
    pub lists_includes: bool,
    writes_depfile: bool,
    pub depfile: Option<String>,
    pub depfile_target: Option<String>,
    pub observation: Observation,
    pub text: TextOptions,
}

const SOURCE_FLAGS: &[Flag<Common>] = &[
    flag("-D NAME[=VALUE]", "Define a macro", |o, values| {
        push(&mut o.preprocess.defines, values.text())
    }),
    flag(
        "-I FOLDER",
        "Look for included files in FOLDER",
        |o, values| push(&mut o.preprocess.include_directories, values.text()),
    ),
    flag(
        "-x LANGUAGE",
        "Read the input as hlsl or cl, whatever its extension",
        |_, values| {
            values.choice(
                &DRIVERS
                    .iter()
                    .map(|driver| (driver.name, ()))
                    .collect::<Vec<_>>(),
            )
        },
    ),
    switch("-WX", "Make each warning an error", |o| {
        &mut o.warnings_as_errors
    }),
    flag("-Werror[=GROUP]", "", |o, values| {
        o.warnings_as_errors |= values.text().is_empty();
        Ok(())
    }),
    flag("-w", "Show no warnings", |o, _| {
        push(&mut o.silenced_warnings, "everything")
    }),
    flag("-no-warnings", "", |o, _| {
        push(&mut o.silenced_warnings, "everything")
    }),
    flag(
        "-Wno- GROUP",
        "Turn off one group of warnings, as in -Wno-conversion",
        |o, values| push(&mut o.silenced_warnings, values.text()),
    ),
    flag("-W GROUP", "", |o, values| {
        o.silenced_warnings.retain(|group| group != values.text());
        Ok(())
    }),
    flag("-O0", "Only legalize", |o, _| {
        set(&mut o.optimization, Optimization::Off)
    }),
    flag("-Od", "", |o, _| {
        set(&mut o.optimization, Optimization::Off)
    }),
    flag(
        "-O LEVEL",
        "Optimize, which is the default: -O1, -O2 and -O3 do the same",
        |o, values| {
            let is_off = values.choice(&[
                ("0", true),
                ("1", false),
                ("2", false),
                ("3", false),
                ("s", false),
                ("z", false),
            ])?;
            set(
                &mut o.optimization,
                if is_off {
                    Optimization::Off
                } else {
                    Optimization::Full
                },
            )
        },
    ),
    // It names passes of spirv-opt, which only change how small the result is.
    flag("-Oconfig=PASSES", "", |o, _| {
        set(&mut o.optimization, Optimization::Full)
    }),
    flag(
        "--pass-pipeline=PIPELINE",
        "Run PIPELINE in place of the optimizer",
        |o, values| {
            set(
                &mut o.optimization,
                Optimization::Pipeline(values.text().into()),
            )
        },
    ),
    switch("-fcgl", "Stop before legalization", |o| &mut o.unlegalized),
];

const OUTPUT_FLAGS: &[Flag<Common>] = &[
    text(
        "-Fo FILE",
        "Write the binary to FILE, or the IR if FILE ends in .mlir",
        |o| &mut o.output,
    ),
    text("-o FILE", "The same as -Fo", |o| &mut o.output),
    text(
        "-Fc FILE",
        "Write SPIR-V assembly, which goes to standard output if nothing else is asked for",
        |o| &mut o.listing,
    ),
    text("-Fh FILE", "Write a C header that holds the binary", |o| {
        &mut o.header
    }),
    flag(
        "-Vn NAME",
        "Name the header's array, in place of g_ and the entry point",
        |o, values| match is_identifier(values.text()) {
            true => set(&mut o.variable, values.text()),
            false => Err(format!(
                "`{}` is no C identifier",
                values.text().escape_debug()
            )),
        },
    ),
    text("-Fe FILE", "Write errors and warnings to FILE too", |o| {
        &mut o.error_log
    }),
    flag(
        "-P",
        "Only preprocess, into the file of -Fi or -o, or else INPUT.i",
        |o, _| set(&mut o.goal, Goal::Preprocess),
    ),
    text("-Fi FILE", "Where -P writes", |o| &mut o.preprocessed),
    flag(
        "-M",
        "Only print the files that the input reads, as a rule for Make",
        |o, _| set(&mut o.goal, Goal::Dependencies),
    ),
    switch("-MD", "Write that rule to INPUT.d, and compile too", |o| {
        &mut o.writes_depfile
    }),
    text(
        "-MF FILE",
        "Write that rule to FILE, and compile too",
        |o| &mut o.depfile,
    ),
    text(
        "-MT TARGET",
        "Name the rule's target, in place of the output",
        |o| &mut o.depfile_target,
    ),
    flag("-ast-dump", "Only print the syntax tree", |o, _| {
        set(&mut o.goal, Goal::SyntaxTree)
    }),
    switch("-Vi", "Print the path of each included file", |o| {
        &mut o.lists_includes
    }),
    switch("-H", "", |o| &mut o.lists_includes),
    refused("-Fd FILE", "-Zi puts debug information in the module"),
    refused(
        "-Fre FILE",
        "`shale reflect` prints the interface of a module",
    ),
    ignored("-nologo"),
];

pub(super) fn sections() -> Vec<Section> {
    vec![
        Section::of("Any language", SOURCE_FLAGS),
        Section::of("Outputs", OUTPUT_FLAGS),
    ]
}

fn is_identifier(name: &str) -> bool {
    let is_letter = |character: char| character == '_' || character.is_alphabetic();
    name.starts_with(is_letter)
        && name
            .chars()
            .all(|character| is_letter(character) || character.is_ascii_digit())
}

/// The language that `-x` names, or else the program's name, or else the extension of an argument.
fn choose_driver(program: Option<&str>, words: &[String]) -> Option<&'static Driver> {
    let named = words
        .iter()
        .enumerate()
        .rev()
        .find_map(|(index, word)| match word.as_str() {
            "-x" => words.get(index + 1).map(String::as_str),
            _ => word.strip_prefix("-x="),
        });
    let find = |test: &dyn Fn(&Driver) -> bool| DRIVERS.iter().copied().find(|driver| test(driver));
    let is_source = |driver: &Driver, word: &String| {
        !word.starts_with('-') && has_extension(word, driver.extensions)
    };
    find(&|driver| Some(driver.name) == named)
        .or_else(|| {
            find(&|driver| program.is_some_and(|name| driver.program.eq_ignore_ascii_case(name)))
        })
        .or_else(|| find(&|driver| words.iter().any(|word| is_source(driver, word))))
        .or(DRIVERS.first().copied())
}

impl Request {
    /// With `import`, the request stops at that language's dialect.
    pub fn parse(
        session: &mut Session,
        arguments: Arguments,
        import: Option<&'static Driver>,
    ) -> Result<Self, Failure> {
        let driver = import.or_else(|| choose_driver(session.stands_in_for, arguments.remaining()));
        let driver = driver.ok_or_else(|| {
            Failure::Usage("this program was built with no source language".into())
        })?;
        let (mut common, mut flags) = (Common::default(), (driver.flags)());
        let inputs = session.read_arguments(arguments, |arguments| {
            if import.is_some() && arguments.peek_flag() == Some(driver.import.0) {
                common.goal = Goal::Import;
                arguments.skip();
                return Ok(true);
            }
            Ok(arguments.take(OUTPUT_FLAGS, &mut common)?
                || flags.take(arguments)?
                || arguments.take(SOURCE_FLAGS, &mut common)?
                || arguments.take(observe::FLAGS, &mut common.observation)?
                || arguments.take(TEXT_FLAGS, &mut common.text)?)
        })?;
        let input = match inputs[..] {
            [] => return Err(Failure::Usage("expected a file to compile".into())),
            // The older spelling, `-P OUTPUT INPUT`.
            [output, input]
                if common.goal == Goal::Preprocess && has_extension(output, &["i", "pp"]) =>
            {
                common.preprocessed = Some(output.to_owned());
                input
            }
            _ => crate::cli::flags::single_input(&inputs)?,
        };
        if common
            .output
            .as_ref()
            .is_some_and(|name| has_extension(name, &["dxil"]))
        {
            return Err(Failure::Usage(
                "shale compiles to SPIR-V, not to DXIL".into(),
            ));
        }
        if session.stands_in_for.is_some()
            && common.goal == Goal::Compile
            && common.output.is_none()
        {
            common.output = driver.default_output.map(str::to_owned);
        }
        common.settle_outputs(input);
        let options = flags.finish(&mut common).map_err(Failure::Usage)?;
        Ok(Self {
            input: input.to_owned(),
            options,
            common,
        })
    }
}

impl Common {
    /// All that a compile may write.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        let named = [
            &self.output,
            &self.listing,
            &self.header,
            &self.depfile,
            &self.error_log,
        ];
        named
            .into_iter()
            .flatten()
            .map(String::as_str)
            .chain(self.observation.outputs())
    }

    /// Names the outputs that the flags imply.
    fn settle_outputs(&mut self, input: &str) {
        let beside_input = |extension| match input {
            "-" => input.to_owned(),
            _ => Path::new(input)
                .with_extension(extension)
                .to_string_lossy()
                .into_owned(),
        };
        if self.writes_depfile {
            self.depfile.get_or_insert_with(|| beside_input("d"));
        }
        self.listing = self.listing.take().or_else(|| {
            self.output
                .take_if(|output| has_extension(output, &["spvasm"]))
        });
        let is_unasked = self.output.is_none() && self.listing.is_none() && self.header.is_none();
        match self.goal {
            Goal::Dependencies => _ = self.depfile.get_or_insert_with(|| "-".into()),
            Goal::Preprocess => {
                self.output = self
                    .preprocessed
                    .take()
                    .or(self.output.take())
                    .or_else(|| Some(beside_input("i")))
            }
            Goal::Compile if is_unasked && self.depfile.is_some() => self.goal = Goal::Dependencies,
            Goal::Compile if is_unasked => self.listing = Some("-".into()),
            Goal::Compile => {}
            Goal::SyntaxTree | Goal::Import => _ = self.output.get_or_insert_with(|| "-".into()),
        }
    }

    /// The library's options, for `language`.
    pub fn options(&self, language: impl Language) -> Box<Options> {
        let optimization = if self.unlegalized {
            Optimization::Unlegalized
        } else {
            self.optimization.clone()
        };
        Box::new(Options {
            optimization,
            warnings_as_errors: self.warnings_as_errors,
            language,
        })
    }
}
