//! The macros that are defined, and the reading of a `#define`.

use std::ops::Range;

use crate::{Outcome, Point, Symbol, Token, TokenKind, Unit, word};

/// One definition. Its body stays in the unit's sources, where diagnostics find it.
#[derive(Clone, Debug, Default)]
pub(super) struct Macro {
    pub body: Range<u32>,
    /// `None` for a macro that takes no parentheses.
    pub parameters: Option<Range<u32>>,
    pub variadic: bool,
    /// Whether the body has a `##`.
    pub pastes: bool,
    /// Whether its expansion is being read, during which its name is not replaced.
    pub active: bool,
    point: Point,
}

pub(super) struct Macros {
    /// An index into `definitions` for each symbol; 0 for none.
    by_name: Vec<u32>,
    definitions: Vec<Macro>,
    parameters: Vec<Symbol>,
    /// What `#pragma push_macro` saved.
    saved: Vec<(Symbol, u32)>,
    pub counter: u32,
}

impl Macros {
    /// The definition of the names that the preprocessor computes, such as `__LINE__`.
    pub const COMPUTED: u32 = 1;

    pub fn new() -> Self {
        let mut by_name = vec![0; word::END];
        by_name[word::CURRENT_FILE.index()..=word::PRAGMA_OPERATOR.index()].fill(Self::COMPUTED);
        Self {
            by_name,
            definitions: vec![Macro::default(); 2],
            parameters: Vec::new(),
            saved: Vec::new(),
            counter: 0,
        }
    }

    #[inline]
    pub fn number(&self, name: Symbol) -> u32 {
        self.by_name.get(name.index()).copied().unwrap_or(0)
    }

    #[inline]
    pub fn is_defined(&self, name: Symbol) -> bool {
        self.number(name) != 0
    }

    pub fn definition(&mut self, number: u32) -> &mut Macro {
        &mut self.definitions[number as usize]
    }

    pub fn parameters(&self, definition: &Macro) -> &[Symbol] {
        let range = definition.parameters.clone().unwrap_or_default();
        &self.parameters[range.start as usize..range.end as usize]
    }

    pub fn bind(&mut self, name: Symbol, number: u32) {
        if self.by_name.len() <= name.index() {
            self.by_name.resize(name.index() + 1, 0);
        }
        self.by_name[name.index()] = number;
    }

    pub fn push(&mut self, name: Symbol) {
        self.saved.push((name, self.number(name)));
    }

    pub fn pop(&mut self, name: Symbol) {
        if let Some(index) = self.saved.iter().rposition(|&(saved, _)| saved == name) {
            let (_, number) = self.saved.remove(index);
            self.bind(name, number);
        }
    }

    /// Defines `name` from the tokens that follow it in a `#define`.
    pub fn define(&mut self, unit: &mut Unit, name: Token, mut rest: &[Token]) -> Outcome<()> {
        let mut definition = Macro {
            point: name.point,
            ..Macro::default()
        };
        if rest
            .first()
            .is_some_and(|first| first.kind == TokenKind::LeftParen && !first.after_space)
        {
            rest = self.read_parameters(unit, rest, &mut definition)?;
        }
        let is_paste = |token: &&Token| token.kind == TokenKind::HashHash;
        if let Some(paste) = rest
            .first()
            .filter(is_paste)
            .or(rest.last().filter(is_paste))
        {
            return Err(unit.error(paste.point, "'##' cannot stand at either end of a macro"));
        }
        definition.pastes = rest.iter().any(|token| is_paste(&token));
        let bodies = &mut unit.sources.macro_bodies;
        definition.body = bodies.len() as u32..(bodies.len() + rest.len()) as u32;
        bodies.extend(rest);

        let number = self.number(name.symbol);
        let previous = &self.definitions[number as usize];
        let old_body = &bodies[previous.body.start as usize..previous.body.end as usize];
        let spelling = |token: &Token| (token.kind, token.symbol);
        if number > Self::COMPUTED && !old_body.iter().map(spelling).eq(rest.iter().map(spelling)) {
            let message = format!("'{}' macro redefined", &unit.symbols[name.symbol]);
            unit.warning("macro-redefined", name.point, &message);
            unit.note(previous.point, "the earlier definition is here");
        }
        self.bind(name.symbol, self.definitions.len() as u32);
        self.definitions.push(definition);
        Ok(())
    }

    /// Reads the list in parentheses that `tokens` starts with, and returns what follows it.
    fn read_parameters<'t>(
        &mut self,
        unit: &mut Unit,
        tokens: &'t [Token],
        definition: &mut Macro,
    ) -> Outcome<&'t [Token]> {
        use TokenKind::{Comma, Ellipsis, Identifier, RightParen};
        let Some(close) = tokens.iter().position(|token| token.kind == RightParen) else {
            return Err(unit.error(
                tokens[0].point,
                "the parameters of this macro have no closing ')'",
            ));
        };
        let start = self.parameters.len() as u32;
        for parameter in tokens[1..close]
            .split(|token| token.kind == Comma)
            .filter(|_| close > 1)
        {
            let (name, variadic) = match parameter {
                [
                    Token {
                        kind: Identifier,
                        symbol,
                        ..
                    },
                ] if !definition.variadic => (*symbol, false),
                [
                    Token {
                        kind: Identifier,
                        symbol,
                        ..
                    },
                    Token { kind: Ellipsis, .. },
                ] => (*symbol, true),
                [Token { kind: Ellipsis, .. }] => (word::VARIADIC_ARGUMENTS, true),
                _ => {
                    let point = parameter.first().unwrap_or(&tokens[close]).point;
                    return Err(unit.error(point, "expected the name of a macro parameter"));
                }
            };
            self.parameters.push(name);
            definition.variadic = variadic;
        }
        definition.parameters = Some(start..self.parameters.len() as u32);
        Ok(&tokens[close + 1..])
    }
}
