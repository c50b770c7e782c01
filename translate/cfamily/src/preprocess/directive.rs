//! The lines that start with `#`.

use super::reader::Conditional;
use super::{Pragma, Preprocessor};
use crate::{Outcome, Point, Token, TokenKind, literal, spell, word};

impl Preprocessor<'_> {
    /// Obeys the directive that starts with `hash`. It fails only where going on makes no sense.
    pub(super) fn directive(&mut self, hash: Token) -> Outcome<()> {
        let line = self.reader.rest_of_line(self.unit);
        let Some((&name, rest)) = line.split_first() else {
            return Ok(());
        };
        match name.symbol {
            word::DEFINE => {
                let defined = self.macro_name(name, rest)?;
                self.macros.define(self.unit, defined, &rest[1..])?;
            }
            word::UNDEF => {
                let undefined = self.macro_name(name, rest)?;
                self.macros.bind(undefined.symbol, 0);
            }
            word::INCLUDE => self.include(name, rest)?,
            word::IF | word::IFDEF | word::IFNDEF => {
                self.reader.conditionals().push(Conditional {
                    point: name.point,
                    taken: false,
                    after_else: false,
                });
                self.branch(name, rest)?;
            }
            word::ELIF | word::ELSE => self.branch(name, rest)?,
            word::ENDIF => {
                if self.reader.conditionals().pop().is_none() {
                    self.unit.error(name.point, "#endif without #if");
                }
            }
            word::PRAGMA => self.pragma(hash.point, rest),
            word::LINE => self.renumber(name, rest)?,
            _ if name.kind == TokenKind::Number => self.renumber(name, &line)?,
            word::ERROR => {
                self.unit.error(name.point, spell(rest, &self.unit.symbols));
            }
            word::WARNING => {
                self.unit
                    .warning("#warnings", name.point, &spell(rest, &self.unit.symbols))
            }
            _ => {
                let message = format!(
                    "'#{}' is not a preprocessing directive",
                    name.spelling(&self.unit.symbols)
                );
                self.unit.error(name.point, message);
            }
        }
        Ok(())
    }

    fn macro_name(&mut self, directive: Token, rest: &[Token]) -> Outcome<Token> {
        match rest.first() {
            Some(&name) if name.kind == TokenKind::Identifier => Ok(name),
            other => Err(self.unit.error(
                other.unwrap_or(&directive).point,
                "expected the name of a macro",
            )),
        }
    }

    /// Enters or skips one branch of the innermost conditional.
    fn branch(&mut self, name: Token, rest: &[Token]) -> Outcome<()> {
        let conditional = match self.reader.conditionals().pop() {
            Some(conditional) if !conditional.after_else => conditional,
            other => {
                let fault = if other.is_some() {
                    "after #else"
                } else {
                    "without #if"
                };
                return Err(self.unit.error(
                    name.point,
                    format!("#{} {fault}", &self.unit.symbols[name.symbol]),
                ));
            }
        };
        let enter = match name.symbol {
            _ if conditional.taken => false,
            word::ELSE => true,
            word::IF | word::ELIF => self.condition(name, rest)?,
            directive => {
                let tested = self.macro_name(name, rest)?;
                self.is_defined(tested) == (directive == word::IFDEF)
            }
        };
        self.reader.conditionals().push(Conditional {
            taken: conditional.taken || enter,
            after_else: name.symbol == word::ELSE,
            ..conditional
        });
        if !enter {
            self.reader.skip_branch();
        }
        Ok(())
    }

    pub(super) fn is_defined(&self, name: Token) -> bool {
        self.macros.is_defined(name.symbol) || name.symbol == word::HAS_INCLUDE
    }

    fn include(&mut self, directive: Token, rest: &[Token]) -> Outcome<()> {
        let point = rest.first().unwrap_or(&directive).point;
        let (name, quoted) = self.header_name(point, rest)?;
        match self.reader.find(self.unit, &name, quoted, point)? {
            Some(file) => self.reader.include(self.unit, &self.macros, file, point),
            None => Err(self.unit.error(
                point,
                format!("'{name}' file not found; name its folder with -I"),
            )),
        }
    }

    /// The file that `tokens` name, and whether they put it in quotes.
    pub(super) fn header_name(
        &mut self,
        point: Point,
        tokens: &[Token],
    ) -> Outcome<(String, bool)> {
        let mut expanded = Vec::new();
        match tokens.first() {
            Some(first) if first.kind == TokenKind::Identifier => {
                self.expand_alone(tokens, &mut expanded)?
            }
            _ => expanded.extend(tokens),
        }
        let text = spell(&expanded, &self.unit.symbols);
        let between = |open: char, close: char| {
            Some(text.strip_prefix(open)?.split_once(close)?.0.to_owned())
        };
        let name = between('"', '"')
            .map(|name| (name, true))
            .or(between('<', '>').map(|name| (name, false)));
        name.filter(|(name, _)| !name.is_empty())
            .ok_or_else(|| self.unit.error(point, "expected \"FILE\" or <FILE>"))
    }

    fn renumber(&mut self, directive: Token, rest: &[Token]) -> Outcome<()> {
        let mut tokens = Vec::new();
        self.expand_alone(rest, &mut tokens)?;
        let symbols = &mut self.unit.symbols;
        let Some(line) = tokens
            .first()
            .and_then(|number| symbols[number.symbol].parse().ok())
        else {
            return Err(self
                .unit
                .error(directive.point, "#line takes a line number"));
        };
        let name = tokens.get(1).filter(|name| name.kind == TokenKind::String);
        let name = name.map(|name| symbols.intern(&literal::unquote(&symbols[name.symbol])));
        self.unit.sources.renumber(directive.point, line, name);
        Ok(())
    }

    pub(super) fn pragma(&mut self, point: Point, tokens: &[Token]) {
        match tokens {
            [
                Token {
                    symbol: word::ONCE, ..
                },
            ] => self.reader.mark_once(),
            [
                Token {
                    symbol: action @ (word::PUSH_MACRO | word::POP_MACRO),
                    ..
                },
                _,
                name,
                _,
            ] => {
                let symbols = &mut self.unit.symbols;
                let name = symbols.intern(&literal::unquote(&symbols[name.symbol]));
                if *action == word::PUSH_MACRO {
                    self.macros.push(name)
                } else {
                    self.macros.pop(name)
                }
            }
            _ => {
                // A group that any `#pragma ... diagnostic ignored` names is off from there on.
                if let [_, _, action, group] = tokens
                    && &self.unit.symbols[action.symbol] == "ignored"
                {
                    let group = literal::unquote(&self.unit.symbols[group.symbol]);
                    self.unit
                        .silenced
                        .push(group.trim_start_matches("-W").to_owned());
                }
                self.output.pragmas.push(Pragma {
                    position: self.output.tokens.len(),
                    point,
                    tokens: tokens.to_vec(),
                });
            }
        }
    }
}
