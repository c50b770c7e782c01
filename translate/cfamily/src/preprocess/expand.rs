//! Replacement of macros (C11 6.10.3).
//!
//! An expansion goes on a stack of pending tokens, above a marker that ends it. Until the marker
//! is read the macro is active, and a token that names it is painted so that it is never replaced.

use shale_ir::nesting::descend;
use smallvec::SmallVec;

use super::Preprocessor;
use super::macros::{Macro, Macros};
use crate::lexer::{self, Lexer};
use crate::{Outcome, Symbol, Token, TokenKind, literal, spell, word};

/// How many tokens all the expansions of one compile may make.
pub const EXPANSION_LIMIT: u32 = 1 << 24;

/// How deep uses of macros may nest in one another's arguments.
pub const MACRO_NESTING_LIMIT: usize = 1024;

/// The longest token that `#` or `##` may make, in bytes.
const TOKEN_LIMIT: usize = 1 << 16;

/// The arguments of one use of a macro.
#[derive(Default)]
struct Arguments {
    tokens: Vec<Token>,
    /// Where each ends in `tokens`.
    ends: SmallVec<[usize; 8]>,
}

impl Arguments {
    fn get(&self, index: usize) -> &[Token] {
        let start = index
            .checked_sub(1)
            .map_or(0, |previous| self.ends[previous]);
        &self.tokens[start..self.ends[index]]
    }
}

/// The end token that closes the expansion of a definition has that definition's number as its
/// symbol. One with the empty symbol ends an argument or a line.
fn ended_definition(token: Token) -> Option<u32> {
    (token.kind == TokenKind::End && token.symbol != Symbol::default())
        .then_some(token.symbol.index() as u32)
}

impl Preprocessor<'_> {
    /// The next token, whether or not it names a macro.
    pub(super) fn next_unexpanded(&mut self) -> Outcome<Token> {
        self.leave_ended_expansions();
        let Some(mut token) = self.pending.pop() else {
            return self.next_in_file();
        };
        token.painted |= self
            .macros
            .definition(self.macros.number(token.symbol))
            .active;
        Ok(token)
    }

    fn leave_ended_expansions(&mut self) {
        while let Some(number) = self.pending.last().copied().and_then(ended_definition) {
            self.macros.definition(number).active = false;
            self.pending.pop();
        }
    }

    /// The next token that is not replaced.
    pub(super) fn next_expanded(&mut self) -> Outcome<Token> {
        loop {
            let token = self.next_unexpanded()?;
            match self.macros.number(token.symbol) {
                0 => return Ok(token),
                _ if token.painted => return Ok(token),
                Macros::COMPUTED if token.symbol == word::PRAGMA_OPERATOR => {
                    self.pragma_operator(token)?
                }
                Macros::COMPUTED => return Ok(self.computed(token)),
                number => {
                    let definition = self.macros.definition(number).clone();
                    if definition.parameters.is_some() && !self.at_parenthesis() {
                        return Ok(token);
                    }
                    self.expand(token, number, &definition)?;
                }
            }
        }
    }

    fn at_parenthesis(&mut self) -> bool {
        self.leave_ended_expansions();
        match self.pending.last() {
            Some(token) => token.kind == TokenKind::LeftParen,
            None => self.reader.at_parenthesis(),
        }
    }

    /// Makes `tokens`, and then an end token, the next input.
    pub(super) fn push_input(&mut self, tokens: &[Token]) {
        self.pending.push(Token::end(
            tokens.last().map(|last| last.point).unwrap_or_default(),
        ));
        self.pending.extend(tokens.iter().rev());
    }

    /// Appends `tokens` to `output` with every macro replaced, as if nothing followed them.
    pub(super) fn expand_alone(
        &mut self,
        tokens: &[Token],
        output: &mut Vec<Token>,
    ) -> Outcome<()> {
        let Some(first) = tokens
            .iter()
            .find(|token| self.macros.is_defined(token.symbol))
        else {
            output.extend(tokens);
            return Ok(());
        };
        if self.depth >= MACRO_NESTING_LIMIT {
            let message =
                format!("macro arguments nest deeper than the limit of {MACRO_NESTING_LIMIT}");
            return Err(self.unit.error(first.point, message));
        }
        self.charge(*first, tokens.len())?;
        self.push_input(tokens);
        self.depth += 1;
        descend(self.depth, || {
            loop {
                let token = self.next_expanded()?;
                if token.kind == TokenKind::End {
                    self.depth -= 1;
                    return Ok(());
                }
                output.push(token);
            }
        })
    }

    /// Counts `tokens` against the limit.
    fn charge(&mut self, name: Token, tokens: usize) -> Outcome<()> {
        self.unit.sources.tokens_expanded += tokens.min(EXPANSION_LIMIT as usize) as u32;
        if self.unit.sources.tokens_expanded > EXPANSION_LIMIT {
            let message =
                format!("macros expand to more than the limit of {EXPANSION_LIMIT} tokens");
            return Err(self.unit.error(name.point, message));
        }
        Ok(())
    }

    fn expand(&mut self, name: Token, number: u32, definition: &Macro) -> Outcome<()> {
        let marker = Token {
            symbol: Symbol::at(number as usize),
            ..Token::end(name.point)
        };
        let base;
        if definition.parameters.is_none() && !definition.pastes {
            self.charge(name, 0)?;
            let start = self.unit.sources.expand(name, definition.body.clone());
            let body = &self.unit.sources.macro_bodies
                [definition.body.start as usize..definition.body.end as usize];
            self.pending.push(marker);
            base = self.pending.len();
            let placed = |(index, &token): (usize, &Token)| Token {
                point: start.plus(index as u32),
                ..token
            };
            self.pending
                .extend(body.iter().enumerate().rev().map(placed));
        } else {
            let arguments = self.read_arguments(name, definition)?;
            let tokens = self.substitute(name, definition, &arguments)?;
            self.pending.push(marker);
            base = self.pending.len();
            self.pending.extend(tokens.iter().rev());
        }
        if let Some(first) = self.pending[base..].last_mut() {
            first.after_space = name.after_space;
        }
        self.macros.definition(number).active = true;
        Ok(())
    }

    fn read_arguments(&mut self, name: Token, definition: &Macro) -> Outcome<Arguments> {
        let mut arguments = Arguments::default();
        if definition.parameters.is_none() {
            return Ok(arguments);
        }
        let wanted = self.macros.parameters(definition).len();
        self.next_unexpanded()?;
        let mut depth = 0_u32;
        loop {
            let token = self.next_unexpanded()?;
            match token.kind {
                TokenKind::End => {
                    let message = format!(
                        "the arguments of macro '{}' have no closing ')'",
                        &self.unit.symbols[name.symbol]
                    );
                    return Err(self.unit.error(name.point, message));
                }
                TokenKind::RightParen if depth == 0 => break,
                TokenKind::Comma
                    if depth == 0
                        && !(definition.variadic && arguments.ends.len() + 1 == wanted) =>
                {
                    arguments.ends.push(arguments.tokens.len());
                    continue;
                }
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                _ => {}
            }
            arguments.tokens.push(token);
        }
        if wanted > 0 || !arguments.tokens.is_empty() {
            arguments.ends.push(arguments.tokens.len());
        }
        if definition.variadic && arguments.ends.len() + 1 == wanted {
            arguments.ends.push(arguments.tokens.len());
        }
        if arguments.ends.len() != wanted {
            let (macro_name, given) = (&self.unit.symbols[name.symbol], arguments.ends.len());
            let message =
                format!("macro '{macro_name}' takes {wanted} arguments, but is given {given}");
            return Err(self.unit.error(name.point, message));
        }
        Ok(arguments)
    }

    /// The body of `definition` with `arguments` in place, and `#` and `##` applied.
    fn substitute(
        &mut self,
        name: Token,
        definition: &Macro,
        arguments: &Arguments,
    ) -> Outcome<Vec<Token>> {
        let start = self.unit.sources.expand(name, definition.body.clone());
        let mut output = Vec::with_capacity(definition.body.len() + arguments.tokens.len());
        // The expansion of each argument is kept, so that none is expanded twice.
        let mut expanded: SmallVec<[Option<Vec<Token>>; 8]> =
            smallvec::smallvec![None; arguments.ends.len()];
        let (mut pasting, mut left_is_empty) = (false, false);
        let mut positions = self
            .body_positions(definition, arguments)?
            .into_iter()
            .peekable();
        while let Some(position) = positions.next() {
            let body = &self.unit.sources.macro_bodies;
            let token = Token {
                point: start.plus(position - definition.body.start),
                ..body[position as usize]
            };
            let following = positions.peek().map(|&next| body[next as usize]);
            let parameters = self.macros.parameters(definition);
            let parameter = |token: Token| parameters.iter().position(|&name| name == token.symbol);
            let mark = output.len();
            if token.kind == TokenKind::HashHash {
                pasting = true;
                continue;
            } else if token.kind == TokenKind::Hash
                && let Some(index) = following.and_then(parameter)
            {
                positions.next();
                output.push(
                    self.string_token(token, &spell(arguments.get(index), &self.unit.symbols)),
                );
            } else if let Some(index) = parameter(token) {
                let argument = arguments.get(index);
                if pasting || following.is_some_and(|next| next.kind == TokenKind::HashHash) {
                    // `, ## __VA_ARGS__` drops its comma when there are no more arguments.
                    if pasting
                        && argument.is_empty()
                        && definition.variadic
                        && index + 1 == parameters.len()
                    {
                        output.pop_if(|last: &mut Token| last.kind == TokenKind::Comma);
                    }
                    output.extend(argument);
                } else if let Some(tokens) = &expanded[index] {
                    output.extend(tokens);
                } else {
                    self.expand_alone(argument, &mut output)?;
                    expanded[index] = Some(output[mark..].to_vec());
                }
                self.charge(name, output.len().saturating_sub(mark))?;
            } else {
                output.push(token);
            }
            let is_empty = output.len() <= mark;
            if !is_empty {
                output[mark].after_space = token.after_space;
                if pasting && !left_is_empty && mark > 0 {
                    self.paste(&mut output, mark)?;
                }
                self.check_length(output[output.len() - 1])?;
            }
            left_is_empty = is_empty && (left_is_empty || !pasting);
            pasting = false;
        }
        Ok(output)
    }

    /// The positions of the tokens of a body. `__VA_OPT__(x)` is `x` if there are further arguments,
    /// and else nothing.
    fn body_positions(
        &mut self,
        definition: &Macro,
        arguments: &Arguments,
    ) -> Outcome<SmallVec<[u32; 32]>> {
        let is_option = |token: &Token| token.symbol == word::VARIADIC_OPTION;
        let range = definition.body.start as usize..definition.body.end as usize;
        if !definition.variadic
            || !self.unit.sources.macro_bodies[range.clone()]
                .iter()
                .any(is_option)
        {
            return Ok(definition.body.clone().collect());
        }
        let mut further = Vec::new();
        self.expand_alone(arguments.get(arguments.ends.len() - 1), &mut further)?;
        // How many parentheses are open in a `__VA_OPT__`, its own included.
        let mut open = None;
        let mut keeps = |token: &Token| {
            let (inside, is_own) = match (open, token.kind) {
                (None, _) => (is_option(token).then_some(0_u32), is_option(token)),
                (Some(depth), TokenKind::LeftParen) => (Some(depth + 1), depth == 0),
                (Some(0 | 1), TokenKind::RightParen) => (None, true),
                (Some(depth), TokenKind::RightParen) => (Some(depth - 1), false),
                _ => (open, false),
            };
            open = inside;
            !is_own && (open.is_none() || !further.is_empty())
        };
        let tokens = definition
            .body
            .clone()
            .zip(&self.unit.sources.macro_bodies[range]);
        Ok(tokens
            .filter(|(_, token)| keeps(token))
            .map(|(position, _)| position)
            .collect())
    }

    /// Joins the token at `right` to the one before it. Two that make no one token stay as they
    /// are, since shaders written for Microsoft's preprocessor paste `name##.member`.
    fn paste(&mut self, output: &mut Vec<Token>, right: usize) -> Outcome<()> {
        if let Some(joined) = lexer::join(output[right - 1], output[right], &mut self.unit.symbols)
        {
            output[right - 1] = joined;
            output.remove(right);
            self.charge(joined, joined.spelling(&self.unit.symbols).len() / 8)?;
        }
        Ok(())
    }

    fn check_length(&mut self, token: Token) -> Outcome<()> {
        if self.unit.symbols[token.symbol].len() > TOKEN_LIMIT {
            return Err(self.unit.error(
                token.point,
                format!("a macro makes a token over the limit of {TOKEN_LIMIT} bytes"),
            ));
        }
        Ok(())
    }

    fn string_token(&mut self, at: Token, content: &str) -> Token {
        Token {
            kind: TokenKind::String,
            symbol: self.unit.symbols.intern(&literal::quote(content)),
            ..at
        }
    }

    /// The value of `__FILE__`, `__LINE__` or `__COUNTER__`.
    fn computed(&mut self, name: Token) -> Token {
        let coordinates = self.unit.sources.coordinates(name.point);
        let number = match name.symbol {
            word::CURRENT_FILE => {
                let file = self.unit.symbols[coordinates.file].to_owned();
                return self.string_token(name, &file);
            }
            word::CURRENT_LINE => coordinates.line,
            _ => {
                self.macros.counter += 1;
                self.macros.counter - 1
            }
        };
        Token {
            kind: TokenKind::Number,
            symbol: self.unit.symbols.intern(&number.to_string()),
            ..name
        }
    }

    fn pragma_operator(&mut self, name: Token) -> Outcome<()> {
        let mut text = String::new();
        for wanted in [
            TokenKind::LeftParen,
            TokenKind::String,
            TokenKind::RightParen,
        ] {
            let token = self.next_unexpanded()?;
            if token.kind != wanted {
                return Err(self
                    .unit
                    .error(name.point, "_Pragma takes one string in parentheses"));
            } else if wanted == TokenKind::String {
                text = literal::unquote(&self.unit.symbols[token.symbol]);
            }
        }
        let mut tokens = Vec::new();
        Lexer::new(&text).read_all(&mut self.unit.symbols, &mut tokens);
        tokens.iter_mut().for_each(|token| token.point = name.point);
        self.pragma(name.point, &tokens);
        Ok(())
    }
}
