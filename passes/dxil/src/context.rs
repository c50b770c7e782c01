//! What every check can see, and where it reports.

use std::fmt::{self, Display};

use shale_dxil::model::{Entry, Program};
use shale_dxil::usage::{Flags, Usage};
use shale_ir::{Holder, Ir, Name};

use crate::Rule;

/// One breach of a rule. It is displayed as a message that ends in the rule's id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The rule.
    pub rule: Rule,
    /// What breaks it, where the rule and the instruction do not say. It may be empty.
    pub detail: String,
    /// The function that it is about.
    pub function: Option<Name>,
    /// The instruction or the phi that it is about.
    pub instruction: Option<Holder>,
}

impl Finding {
    /// A finding about the module as a whole.
    pub fn new(rule: Rule, detail: String) -> Self {
        Self {
            rule,
            detail,
            function: None,
            instruction: None,
        }
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, detail, .. } = self;
        match detail.is_empty() {
            true => write!(f, "{} [{rule}]", rule.summary()),
            false => write!(
                f,
                "{} ({detail}). [{rule}]",
                rule.summary().trim_end_matches('.')
            ),
        }
    }
}

pub(crate) struct Context<'a> {
    pub(crate) ir: &'a Ir,
    pub(crate) program: &'a Program<'a>,
    pub(crate) usage: &'a Usage,
    pub(crate) findings: Vec<Finding>,
    /// What new findings are about.
    pub(crate) function: Option<Name>,
    pub(crate) instruction: Option<Holder>,
    /// The entry point that each function is, or is the patch constant function of.
    entries: rustc_hash::FxHashMap<Name, &'a Entry>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(program: &'a Program<'a>, usage: &'a Usage) -> Self {
        let entries = program
            .entries
            .iter()
            .rev()
            .flat_map(|entry| entry.functions().map(move |name| (name, entry)));
        Self {
            ir: program.ir,
            program,
            usage,
            findings: Vec::new(),
            function: None,
            instruction: None,
            entries: entries.collect(),
        }
    }

    /// Makes the findings that follow be about `function`, or else about the module.
    pub(crate) fn enter(&mut self, function: Option<Name>) {
        (self.function, self.instruction) = (function, None);
    }

    /// The entry point that the current function belongs to.
    pub(crate) fn entry(&self) -> Option<&'a Entry> {
        self.entries.get(&self.function?).copied()
    }

    #[cold]
    pub(crate) fn report(&mut self, rule: Rule, detail: impl Display) {
        self.findings.push(Finding {
            rule,
            detail: detail.to_string(),
            function: self.function,
            instruction: self.instruction,
        });
    }

    /// Reports `rule` unless `holds`, and returns that.
    #[inline]
    pub(crate) fn require(&mut self, holds: bool, rule: Rule) -> bool {
        self.require_of(holds, rule, "")
    }

    /// As [`require`](Self::require), naming what breaks the rule.
    #[inline]
    pub(crate) fn require_of(&mut self, holds: bool, rule: Rule, detail: impl Display) -> bool {
        if !holds {
            self.report(rule, detail);
        }
        holds
    }

    /// Reports `rule` if `value` is more than `limit`.
    pub(crate) fn at_most(
        &mut self,
        value: impl Into<u64>,
        limit: impl Into<u64>,
        rule: Rule,
    ) -> bool {
        let (value, limit) = (value.into(), limit.into());
        self.require_of(
            value <= limit,
            rule,
            format_args!("{value} is more than {limit}"),
        )
    }

    /// `name` in quotes, for a finding.
    pub(crate) fn quoted(&self, name: Name) -> impl Display + Copy + use<'a> {
        Quoted(self.ir, name)
    }

    /// Whether the shader model is 6.`minor` or later.
    pub(crate) fn has_model(&self, minor: u32) -> bool {
        self.program.model.minor >= minor
    }

    /// Whether a 16-bit number may have more bits than that.
    pub(crate) fn has_minimum_precision(&self) -> bool {
        self.program.flags & Flags::NATIVE_LOW_PRECISION == 0
    }
}

#[derive(Clone, Copy)]
struct Quoted<'a>(&'a Ir, Name);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}'", shale_dxil::display_name(self.0, self.1))
    }
}
