//! Names with qualifiers and template arguments, and the looking ahead that tells a type from a value.

use shale_translate_cfamily::parse::{self, nested};
use shale_translate_cfamily::syntax::BinaryOperator;
use shale_translate_cfamily::{Outcome, Scopes, Symbol, Symbols, Token, TokenKind};
use smallvec::SmallVec;

use super::Parser;
use crate::syntax::{Modifiers, Path, Segment, TemplateArgument};
use crate::{Version, builtin, word};

/// What the grammar needs to know of a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Sort {
    pub is_type: bool,
    pub is_template: bool,
}

impl Sort {
    pub const VALUE: Self = Self {
        is_type: false,
        is_template: false,
    };
    pub const TYPE: Self = Self {
        is_type: true,
        is_template: false,
    };
}

#[derive(Default)]
pub(super) struct KnownNames {
    pub scopes: Scopes<Sort>,
    /// For each symbol, all that it has been in any scope. A name that is qualified, inherited or
    /// brought in by `using` is judged by this.
    anywhere: Vec<Option<Sort>>,
    /// Whether the next name to be declared is that of a template.
    pub in_template_head: bool,
    /// Whether the namespace `vk` has been opened or used, so that its types may need no qualifier.
    pub sees_vulkan: bool,
    /// How many types and templates have been declared.
    pub type_count: usize,
}

impl KnownNames {
    pub fn declare(&mut self, name: Symbol, mut sort: Sort, symbols: &Symbols) {
        sort.is_template |= std::mem::take(&mut self.in_template_head);
        self.scopes.declare(name, sort);
        if sort != Sort::VALUE {
            self.type_count += 1;
            let before = self.anywhere(name, symbols);
            self.anywhere[name.index()] = Some(Sort {
                is_type: sort.is_type | before.is_type,
                is_template: sort.is_template | before.is_template,
            });
        }
    }

    pub fn anywhere(&mut self, name: Symbol, symbols: &Symbols) -> Sort {
        if self.anywhere.len() <= name.index() {
            self.anywhere.resize(symbols.count(), None);
        }
        *self.anywhere[name.index()].get_or_insert_with(|| {
            match builtin::type_named(&symbols[name]) {
                Some(found) => Sort {
                    is_type: true,
                    is_template: found.is_template(),
                },
                None => Sort::VALUE,
            }
        })
    }
}

/// Whether an operand that is no name and no number may start with a token of `kind`.
fn starts_operand(kind: TokenKind) -> bool {
    use TokenKind::*;
    matches!(
        kind,
        LeftParen
            | LeftBrace
            | Plus
            | Minus
            | PlusPlus
            | MinusMinus
            | Bang
            | Tilde
            | ColonColon
            | String
            | Character
    )
}

/// How far ahead the `>` that closes template arguments is looked for.
const ANGLE_SEARCH: usize = 1 << 14;

impl<'a> Parser<'a, '_> {
    pub(super) fn declare(&mut self, name: Symbol, sort: Sort) {
        self.names.declare(name, sort, &self.cursor.unit.symbols);
    }

    /// The sort of `name`, which follows `qualifier` and `::` if there is one.
    fn sort(&mut self, qualifier: Option<Symbol>, name: Symbol) -> Sort {
        let symbols = &self.cursor.unit.symbols;
        match qualifier {
            Some(word::VK) => Sort {
                is_type: builtin::vulkan_type_named(&symbols[name]).is_some()
                    || self.names.anywhere(name, symbols).is_type,
                is_template: true,
            },
            Some(word::STD) if name == word::IS_SAME => Sort {
                is_type: true,
                is_template: true,
            },
            None if let Some(sort) = self.names.scopes.find(name) => sort,
            None if self.names.sees_vulkan
                && let Some(found) = builtin::vulkan_type_named(&symbols[name]) =>
            {
                Sort {
                    is_type: true,
                    is_template: found.is_template(),
                }
            }
            _ => self.names.anywhere(name, symbols),
        }
    }

    /// The distance past the `>` that closes the `<` at `distance`.
    pub(super) fn skip_angles(&self, distance: usize) -> Option<usize> {
        let (mut angles, mut brackets) = (1_i32, 0_u32);
        for distance in distance + 1..distance + ANGLE_SEARCH {
            match self.cursor.peek(distance).kind {
                TokenKind::LeftParen | TokenKind::LeftBracket => brackets += 1,
                TokenKind::RightParen | TokenKind::RightBracket => {
                    brackets = brackets.checked_sub(1)?
                }
                TokenKind::Less
                    if brackets == 0
                        && self.cursor.peek(distance - 1).kind == TokenKind::Identifier =>
                {
                    angles += 1
                }
                TokenKind::Greater if brackets == 0 => angles -= 1,
                TokenKind::ShiftRight if brackets == 0 => angles -= 2,
                TokenKind::Semicolon | TokenKind::LeftBrace | TokenKind::End => return None,
                _ => {}
            }
            if angles <= 0 {
                // Where `>>` also closes the arguments around these, it is not passed.
                return Some(distance + usize::from(angles == 0));
            }
        }
        None
    }

    /// The distance past the name that starts at `distance`, and whether it names a type.
    fn skip_path(&mut self, mut distance: usize) -> Option<(usize, bool)> {
        let mut qualifier = None;
        if self.cursor.peek(distance).kind == TokenKind::ColonColon {
            (distance, qualifier) = (distance + 1, Some(Symbol::default()));
        }
        loop {
            distance += usize::from(self.cursor.peek(distance).symbol == word::TEMPLATE);
            let name = self.cursor.peek(distance);
            if name.kind != TokenKind::Identifier {
                return None;
            }
            let sort = self.sort(qualifier, name.symbol);
            distance += 1;
            if sort.is_template && self.cursor.peek(distance).kind == TokenKind::Less {
                distance = self.skip_angles(distance)?;
            }
            if self.cursor.peek(distance).kind != TokenKind::ColonColon {
                return Some((distance, sort.is_type));
            }
            (distance, qualifier) = (distance + 1, Some(name.symbol));
        }
    }

    /// Whether the token at `distance` is a modifier and no name.
    pub(super) fn is_modifier(&self, distance: usize) -> bool {
        let symbol = self.cursor.peek(distance).symbol;
        !Modifiers::of(symbol).is_empty()
            && (word::is_reserved(symbol)
                || self.cursor.peek(distance + 1).kind == TokenKind::Identifier)
    }

    /// Whether the token at `distance` can only be the start of a type or a declaration.
    fn is_declaring_word(&self, distance: usize) -> bool {
        let symbol = self.cursor.peek(distance).symbol;
        (word::CBUFFER..=word::USING).contains(&symbol)
            || symbol == word::DECLTYPE
            || self.is_modifier(distance)
    }

    /// Whether the statement that starts here is a declaration.
    pub(super) fn at_declaration(&mut self) -> bool {
        let name_follows =
            |parser: &Self, distance| parser.cursor.peek(distance).kind == TokenKind::Identifier;
        match (self.cursor.token().kind, self.cursor.peek(1).kind) {
            (TokenKind::Identifier, TokenKind::Identifier) => true,
            _ if self.is_declaring_word(0) => true,
            (TokenKind::Identifier, TokenKind::Less | TokenKind::ColonColon)
            | (TokenKind::ColonColon, _) => self
                .skip_path(0)
                .is_some_and(|(end, _)| name_follows(self, end)),
            _ => false,
        }
    }

    /// Whether the `(` that is the current token encloses a type.
    pub(super) fn at_cast(&mut self) -> bool {
        if self.is_declaring_word(1) {
            return !(self.cursor.peek(1).symbol == word::UNSIGNED
                && self.cursor.peek(3).kind == TokenKind::LeftParen);
        }
        let Some((end, is_type)) = self.skip_path(1) else {
            return false;
        };
        match (self.cursor.peek(end).kind, self.cursor.peek(end + 1).kind) {
            // Nothing but a cast puts an operand right after a parenthesis.
            (TokenKind::RightParen, TokenKind::Identifier | TokenKind::Number) => true,
            (TokenKind::RightParen, next) if !starts_operand(next) => {
                is_type && self.cursor.previous().symbol == shale_translate_cfamily::word::SIZEOF
            }
            (TokenKind::RightParen | TokenKind::LeftBracket | TokenKind::Identifier, _) => is_type,
            _ => false,
        }
    }

    /// Reads a name. Where it is `known_type`, any `<` after it opens arguments.
    #[inline]
    pub(super) fn path(&mut self, known_type: bool) -> Outcome<Path<'a>> {
        match self.plain_name() {
            Some(path) => Ok(path),
            None => self.any_path(known_type),
        }
    }

    /// Reads a name that is one word, as nearly all are.
    #[inline]
    fn plain_name(&mut self) -> Option<Path<'a>> {
        let Token { kind, symbol, .. } = self.cursor.token();
        let is_plain = kind == TokenKind::Identifier
            && symbol != word::OPERATOR
            && !word::is_reserved(symbol)
            && !matches!(
                self.cursor.peek(1).kind,
                TokenKind::Less | TokenKind::ColonColon
            );
        is_plain.then(|| Path::simple(symbol, self.cursor.advance().point))
    }

    #[inline(never)]
    fn any_path(&mut self, known_type: bool) -> Outcome<Path<'a>> {
        let rooted = self.cursor.eat(TokenKind::ColonColon);
        let mut qualifier = rooted.then(Symbol::default);
        let mut qualifiers = SmallVec::<[Segment<'a>; 2]>::new();
        loop {
            let marked = qualifier.is_some() && self.cursor.eat_word(word::TEMPLATE);
            let mut last = self.segment()?;
            if self.cursor.at(TokenKind::Less)
                && (known_type
                    || marked
                    || self.sort(qualifier, last.name).is_template
                    || qualifier.is_none() && self.calls_later_template(last.name))
            {
                last.arguments = Some(self.template_arguments()?);
            }
            if !self.cursor.eat(TokenKind::ColonColon) {
                return Ok(Path {
                    rooted,
                    qualifiers: self.keep_all(&qualifiers),
                    last,
                });
            }
            qualifier = Some(last.name);
            qualifiers.push(last);
        }
    }

    /// Whether `name`, before the current `<`, is a method that its struct declares further on.
    fn calls_later_template(&self, name: Symbol) -> bool {
        self.names.scopes.find(name).is_none() && self.has_call_after_angles(0)
    }

    /// Whether a `(` follows the `>` that closes the `<` at `distance`.
    fn has_call_after_angles(&self, distance: usize) -> bool {
        self.skip_angles(distance)
            .is_some_and(|end| self.cursor.peek(end).kind == TokenKind::LeftParen)
    }

    /// Reads the name after a `.`.
    pub(super) fn member_path(&mut self) -> Outcome<Path<'a>> {
        let marked = self.cursor.eat_word(word::TEMPLATE);
        if let Some(path) = self.plain_name() {
            return Ok(path);
        }
        if self.cursor.peek(1).kind == TokenKind::ColonColon {
            return self.path(false);
        }
        let called = self.cursor.peek(1).kind == TokenKind::Less && {
            let name = self.cursor.token().symbol;
            let template = marked
                || matches!(name, word::LOAD | word::STORE)
                || self.sort(Some(name), name).is_template;
            template && self.has_call_after_angles(1)
        };
        let mut last = self.segment()?;
        if called {
            last.arguments = Some(self.template_arguments()?);
        }
        Ok(Path {
            rooted: false,
            qualifiers: &[],
            last,
        })
    }

    /// Reads an identifier, or `operator` and its sign.
    #[inline]
    pub(super) fn segment(&mut self) -> Outcome<Segment<'a>> {
        let point = self.cursor.point();
        let name = if self.cursor.token().symbol == word::OPERATOR {
            self.operator_name()?
        } else {
            self.identifier()?.symbol
        };
        Ok(Segment {
            name,
            point,
            arguments: None,
        })
    }

    fn operator_name(&mut self) -> Outcome<Symbol> {
        use TokenKind::{Bang, Comma, LeftBracket, LeftParen, RightBracket, RightParen, Tilde};
        self.require(Version::Hlsl2021, "overloaded operators");
        self.cursor.advance();
        let sign = self.cursor.advance();
        match sign.kind {
            LeftParen => self.cursor.expect(RightParen).map(|_| word::CALL),
            LeftBracket => self.cursor.expect(RightBracket).map(|_| word::SUBSCRIPT),
            kind if matches!(kind, Bang | Tilde | Comma)
                || BinaryOperator::from_token(kind).is_some() =>
            {
                Ok(builtin::operator_name(kind, &mut self.cursor.unit.symbols))
            }
            _ => Err(self.cursor.error(
                sign.point,
                format!("'operator{}' cannot be overloaded", self.spelling(sign)),
            )),
        }
    }

    pub(super) fn template_arguments(&mut self) -> Outcome<&'a [TemplateArgument<'a>]> {
        self.cursor.expect(TokenKind::Less)?;
        if self.cursor.eat_closing_angle() {
            return Ok(&[]);
        }
        let arguments = nested(self, |parser| parser.list(Self::template_argument))?;
        if self.cursor.at(TokenKind::ShiftRight) && self.version < Version::Next {
            self.cursor.error(
                self.cursor.point(),
                "two closing brackets need a space between them: '> >'",
            );
        }
        if self.cursor.eat_closing_angle() {
            Ok(arguments)
        } else {
            Err(self.cursor.expected("'>'"))
        }
    }

    pub(super) fn template_argument(&mut self) -> Outcome<TemplateArgument<'a>> {
        let is_type = self.is_declaring_word(0)
            || self.skip_path(0).is_some_and(|(end, is_type)| {
                is_type
                    && !matches!(
                        self.cursor.peek(end),
                        Token {
                            kind: TokenKind::LeftParen,
                            ..
                        }
                    )
            });
        Ok(if is_type {
            TemplateArgument::Type(self.abstract_type()?)
        } else {
            TemplateArgument::Value(parse::template_argument(self)?)
        })
    }
}
