//! Tokens to a checked program, with as little work as the precedents of a build allow.

use std::ops::Range;

use bumpalo::Bump;
use shale_ir::Ir;
use shale_translate_cfamily::precedents::{Optional, Precedents};
use shale_translate_cfamily::{Outcome, PreprocessOptions, Preprocessed, Unit};

use crate::ir_types::IrTypes;
use crate::program::Program;
use crate::{Options, Version, check, parse};

/// What the parser and the checker read, and where their trees go.
#[derive(Clone, Copy)]
pub struct Analyzer<'a> {
    pub arena: &'a Bump,
    pub tokens: &'a Preprocessed,
    pub options: &'a Options,
}

/// A checked program.
pub struct Analysis<'a> {
    pub program: Program<'a>,
    pub types: IrTypes<'a>,
    /// Its declarations that matter only to code that names them.
    optional: Vec<Optional>,
}

impl<'a> Analyzer<'a> {
    /// Parses and checks everything.
    pub fn whole(self, unit: &mut Unit, ir: &mut Ir) -> Outcome<Analysis<'a>> {
        self.without(unit, ir, &[])
    }

    /// As [`Self::whole`], but leaves out what `precedents` have found sound and this shader does not use.
    pub fn with_precedents(
        self,
        unit: &mut Unit,
        ir: &mut Ir,
        precedents: &Precedents,
    ) -> Outcome<Analysis<'a>> {
        let options = self.options;
        // With these, even a function that nothing calls changes the module.
        if options.profile.exports_all()
            || options.backward_compatible
            || options.version == Version::Hlsl2016
        {
            return self.whole(unit, ir);
        }
        let rules = Options {
            preprocess: PreprocessOptions::default(),
            entry_point: None,
            silenced_warnings: unit.silenced.clone(),
            ..options.clone()
        };
        let case = precedents.case(self.tokens, &unit.symbols, &format!("{rules:?}"));
        let entry_point = options.entry_point.as_deref().unwrap_or("main");
        let unneeded = case.unneeded(&mut unit.symbols, entry_point);
        let diagnostics = unit.diagnostics.len();
        match self.without(unit, ir, &unneeded) {
            Ok(analysis) if unit.has_all_warnings() => {
                case.settle(&analysis.optional);
                Ok(analysis)
            }
            // An error may suggest a name that was left out.
            Err(_) if !unneeded.is_empty() => {
                unit.retract_since(diagnostics);
                self.whole(unit, ir)
            }
            outcome => outcome,
        }
    }

    fn without(
        self,
        unit: &mut Unit,
        ir: &mut Ir,
        unneeded: &[Range<usize>],
    ) -> Outcome<Analysis<'a>> {
        let (before, mut types) = (unit.diagnostics.len(), IrTypes::default());
        let (declarations, mut optional) = parse::parse(
            unit,
            self.arena,
            self.tokens,
            unneeded,
            self.options.version,
        );
        // What comes before a syntax error is still checked, and reported first.
        let syntax_errors = unit.diagnostics.split_off(before);
        let program = check::check(unit, ir, &mut types, self.arena, self.options, declarations);
        unit.diagnostics.extend(syntax_errors);
        unit.status()?;
        optional.retain(|it| !program.traces.contains(&self.tokens.tokens[it.name].point));
        Ok(Analysis {
            program,
            types,
            optional,
        })
    }
}
