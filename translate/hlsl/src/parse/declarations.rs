//! Declarations, which have one grammar in a file, a namespace, a struct and a function.

use shale_translate_cfamily::parse::{self, Grammar, nested};
use shale_translate_cfamily::syntax::ExpressionKind;
use shale_translate_cfamily::{Outcome, Symbol, TokenKind};

use super::Parser;
use super::names::Sort;
use crate::syntax::{
    Attribute, BaseType, Buffer, Declaration, Declarator, Declared, Function, ParameterSort, Path,
    Segment, Template, TemplateArgument, TemplateParameter, TypeName, Variables,
};
use crate::{Version, word};

impl<'a> Parser<'a, '_> {
    /// Reads declarations up to a token of the kind `closing`, going on after errors. None is
    /// kept after the first error, since it may need what was lost.
    pub(super) fn declarations(&mut self, closing: TokenKind) -> &'a [Declaration<'a>] {
        let mut declarations = Vec::new();
        while !self.cursor.at(closing) && !self.cursor.at(TokenKind::End) {
            if self.pass_unneeded() {
                continue;
            }
            let start = self.cursor.mark();
            match self.noting_optional(|parser| nested(parser, Self::declaration)) {
                Ok(declaration) if self.cursor.unit.error_count() == 0 => {
                    declarations.push(declaration)
                }
                Ok(_) => {}
                Err(_) => self.cursor.recover(start),
            }
        }
        self.keep_all(&declarations)
    }

    pub(super) fn braced_declarations(&mut self) -> Outcome<&'a [Declaration<'a>]> {
        self.cursor.expect(TokenKind::LeftBrace)?;
        let declarations = self.declarations(TokenKind::RightBrace);
        self.cursor.expect(TokenKind::RightBrace)?;
        Ok(declarations)
    }

    fn declaration(&mut self) -> Outcome<Declaration<'a>> {
        let attributes = self.attributes()?;
        self.declaration_after(attributes)
    }

    pub(super) fn declaration_after(
        &mut self,
        attributes: &'a [Attribute<'a>],
    ) -> Outcome<Declaration<'a>> {
        match self.cursor.token().symbol {
            _ if self.cursor.eat(TokenKind::Semicolon) => Ok(Declaration::Empty),
            word::NAMESPACE => self.namespace(),
            word::CBUFFER | word::TBUFFER => self.buffer(attributes),
            word::TEMPLATE => {
                self.open_templates += 1;
                let template = self.template(attributes);
                self.open_templates -= 1;
                template
            }
            word::USING => self.using(attributes),
            word::STATIC_ASSERT => self.assertion(),
            word::OPERATOR => Err(self.cursor.error(
                self.cursor.point(),
                "HLSL has no conversion operators; write a method",
            )),
            _ if self.skip_effect() => Ok(Declaration::Empty),
            _ => self.variables_or_function(attributes),
        }
    }

    fn namespace(&mut self) -> Outcome<Declaration<'a>> {
        let point = self.cursor.advance().point;
        let name = if self.cursor.at(TokenKind::LeftBrace) {
            Path::simple(Symbol::default(), point)
        } else {
            self.path(false)?
        };
        self.names.sees_vulkan |= name.qualifiers.first().unwrap_or(&name.last).name == word::VK;
        let innermost = Declaration::Namespace(name.last, self.scoped(Self::braced_declarations)?);
        let enclose =
            |inner, &outer: &Segment<'a>| Declaration::Namespace(outer, self.keep_all(&[inner]));
        Ok(name.qualifiers.iter().rfold(innermost, enclose))
    }

    fn buffer(&mut self, attributes: &'a [Attribute<'a>]) -> Outcome<Declaration<'a>> {
        let is_texture = self.cursor.advance().symbol == word::TBUFFER;
        let name = self.identifier()?;
        let declarator = Declarator {
            name: Path::simple(name.symbol, name.point),
            lengths: &[],
            annotations: self.annotations()?,
            initializer: None,
        };
        self.skip_effect_annotations()?;
        let members = self.braced_declarations()?;
        Ok(Declaration::Buffer(self.keep(Buffer {
            is_texture,
            attributes,
            declarator,
            members,
        })))
    }

    fn template(&mut self, outer_attributes: &'a [Attribute<'a>]) -> Outcome<Declaration<'a>> {
        self.require(Version::Hlsl2021, "templates");
        let point = self.cursor.advance().point;
        if !self.cursor.eat(TokenKind::Less) {
            return Ok(match nested(self, Self::declaration)? {
                Declaration::Variables(Variables {
                    ty,
                    declarators: [],
                    ..
                }) => Declaration::Instantiation(ty),
                // A function is instantiated where it is called.
                _ => Declaration::Empty,
            });
        }
        let (parameters, declaration) = self.scoped(|parser| {
            let parameters = parser.template_parameters()?;
            let attributes = [outer_attributes, parser.attributes()?].concat();
            let attributes = parser.keep_all(&attributes);
            parser.names.in_template_head = true;
            let declaration = nested(parser, |parser| parser.declaration_after(attributes));
            parser.names.in_template_head = false;
            Ok((parameters, declaration?))
        })?;
        let name = match declaration {
            Declaration::Function(function) => function.head.name(),
            Declaration::Variables(Variables {
                declarators: [first, ..],
                ..
            }) => first.name.last.name,
            Declaration::Variables(Variables {
                ty:
                    TypeName {
                        base: BaseType::Record(record),
                        ..
                    },
                ..
            }) => record.name.last.name,
            _ => Symbol::default(),
        };
        let sort = self.names.anywhere(name, &self.cursor.unit.symbols);
        self.declare(name, sort);
        Ok(Declaration::Template(self.keep(Template {
            point,
            parameters,
            declaration,
        })))
    }

    /// Reads the parameters of a template, from after the `<` through the `>`.
    fn template_parameters(&mut self) -> Outcome<&'a [TemplateParameter<'a>]> {
        let parameters = if self.cursor.at(TokenKind::Greater) {
            &[]
        } else {
            self.list(Self::template_parameter)?
        };
        if self.cursor.eat_closing_angle() {
            Ok(parameters)
        } else {
            Err(self.cursor.expected("'>'"))
        }
    }

    fn template_parameter(&mut self) -> Outcome<TemplateParameter<'a>> {
        let is_template = self.cursor.eat_word(word::TEMPLATE);
        if is_template {
            self.cursor.expect(TokenKind::Less)?;
            nested(self, |parser| parser.scoped(Self::template_parameters))?;
        }
        let dependent = matches!(
            self.cursor.peek(2).kind,
            TokenKind::ColonColon | TokenKind::Less
        ) && self.cursor.peek(1).kind == TokenKind::Identifier;
        let is_type = !dependent
            && (self.cursor.eat_word(word::TYPENAME) || self.cursor.eat_word(word::CLASS));
        let sort = match (is_template, is_type) {
            (true, _) => ParameterSort::Template,
            (_, true) => ParameterSort::Type,
            _ => ParameterSort::Value(self.type_name()?),
        };
        let point = self.cursor.point();
        let name = if self.cursor.at(TokenKind::Identifier) {
            self.identifier()?.symbol
        } else {
            Symbol::default()
        };
        let default = match self.cursor.eat(TokenKind::Equal) {
            true if is_type => Some(TemplateArgument::Type(self.abstract_type()?)),
            true => Some(self.template_argument()?),
            false => None,
        };
        self.names.scopes.declare(
            name,
            Sort {
                is_type,
                is_template,
            },
        );
        Ok(TemplateParameter {
            name,
            point,
            sort,
            default,
        })
    }

    fn using(&mut self, attributes: &'a [Attribute<'a>]) -> Outcome<Declaration<'a>> {
        self.cursor.advance();
        let is_namespace = self.cursor.eat_word(word::NAMESPACE);
        self.cursor.eat_word(word::TYPENAME);
        let name = self.path(false)?;
        let attributes = [attributes, self.attributes()?].concat();
        let declaration = if is_namespace {
            self.names.sees_vulkan |= name.last.name == word::VK;
            Declaration::UsingNamespace(self.keep(name))
        } else if self.cursor.eat(TokenKind::Equal) {
            self.declare(name.last.name, Sort::TYPE);
            let mut ty = *self.abstract_type()?;
            ty.modifiers.insert(word::TYPEDEF);
            let declarators = self.keep_all(&[Declarator {
                name,
                lengths: &[],
                annotations: &[],
                initializer: None,
            }]);
            Declaration::Variables(Variables {
                attributes: self.keep_all(&attributes),
                ty: self.keep(ty),
                declarators,
            })
        } else {
            Declaration::Using(self.keep(name))
        };
        self.cursor.expect(TokenKind::Semicolon)?;
        Ok(declaration)
    }

    fn assertion(&mut self) -> Outcome<Declaration<'a>> {
        let point = self.cursor.advance().point;
        let assertion = match parse::arguments(self)? {
            [condition] => Declaration::Assertion(condition, ""),
            [condition, message] if let ExpressionKind::String(text) = message.kind => {
                Declaration::Assertion(condition, text)
            }
            _ => {
                return Err(self
                    .cursor
                    .error(point, "_Static_assert takes a condition and a message"));
            }
        };
        self.cursor.expect(TokenKind::Semicolon)?;
        Ok(assertion)
    }

    fn variables_or_function(
        &mut self,
        attributes: &'a [Attribute<'a>],
    ) -> Outcome<Declaration<'a>> {
        let ty = self.type_name()?;
        let mut declarators: &[Declarator<'a>] = &[];
        if !self.cursor.at(TokenKind::Semicolon) {
            let first = self.declared_name()?;
            if self.cursor.at(TokenKind::LeftParen) {
                return self.function(attributes, ty, first);
            }
            let sort = if ty.modifiers.has(word::TYPEDEF) {
                Sort::TYPE
            } else {
                Sort::VALUE
            };
            let mut first = Some(first);
            declarators = self.list(|parser| {
                let name = first.take().map_or_else(|| parser.declared_name(), Ok)?;
                parser.declarator(name, sort)
            })?;
        }
        self.cursor.expect(TokenKind::Semicolon)?;
        Ok(Declaration::Variables(Variables {
            attributes,
            ty,
            declarators,
        }))
    }

    fn declared_name(&mut self) -> Outcome<Path<'a>> {
        match self.cursor.token().kind {
            TokenKind::Star | TokenKind::Ampersand | TokenKind::AndAnd => Err(self.cursor.error(
                self.cursor.point(),
                "HLSL has no pointers or references; pass an 'inout' parameter",
            )),
            // A bit-field that only takes up room.
            TokenKind::Colon if self.cursor.peek(1).kind == TokenKind::Number => {
                Ok(Path::simple(Symbol::default(), self.cursor.point()))
            }
            _ => self.path(false),
        }
    }

    /// Reads what follows the `name` of a variable or a parameter.
    fn declarator(&mut self, name: Path<'a>, sort: Sort) -> Outcome<Declarator<'a>> {
        let (lengths, annotations) = (self.lengths()?, self.annotations()?);
        self.skip_effect_annotations()?;
        self.declare(name.last.name, sort);
        let mut initializer = None;
        if self.cursor.eat(TokenKind::Equal) && !self.cursor.eat_word(word::SAMPLER_STATE) {
            initializer = Some(parse::initializer(self)?);
        } else if self.cursor.at(TokenKind::LeftBrace) {
            // The state of an effect's sampler.
            self.cursor.skip_brackets();
        }
        Ok(Declarator {
            name,
            lengths,
            annotations,
            initializer,
        })
    }

    fn function(
        &mut self,
        attributes: &'a [Attribute<'a>],
        ty: &'a TypeName<'a>,
        name: Path<'a>,
    ) -> Outcome<Declaration<'a>> {
        let is_template = self
            .names
            .anywhere(name.last.name, &self.cursor.unit.symbols)
            .is_template;
        self.declare(
            name.last.name,
            Sort {
                is_type: false,
                is_template,
            },
        );
        self.scoped(|parser| {
            let parameters = parser.parameters()?;
            let constant = parser.cursor.eat_word(word::CONST);
            let declarator = Declarator {
                name,
                lengths: parser.lengths()?,
                annotations: parser.annotations()?,
                initializer: None,
            };
            let body = if parser.cursor.eat(TokenKind::Semicolon) {
                None
            } else {
                Some(parse::block(parser)?)
            };
            let head = Declared {
                attributes,
                ty,
                declarator,
            };
            Ok(Declaration::Function(parser.keep(Function {
                head,
                parameters,
                constant,
                body,
            })))
        })
    }

    fn parameters(&mut self) -> Outcome<&'a [Declared<'a>]> {
        self.cursor.expect(TokenKind::LeftParen)?;
        if self.cursor.peek(1).kind == TokenKind::RightParen {
            self.cursor.eat_word(word::VOID);
        }
        let parameters = if self.cursor.at(TokenKind::RightParen) {
            &[]
        } else {
            self.list(Self::parameter)?
        };
        self.cursor.expect(TokenKind::RightParen)?;
        Ok(parameters)
    }

    pub(super) fn parameter(&mut self) -> Outcome<Declared<'a>> {
        let (attributes, ty) = (self.attributes()?, self.type_name()?);
        let named = matches!(
            self.cursor.token().kind,
            TokenKind::Identifier | TokenKind::Star | TokenKind::Ampersand
        );
        let name = if named {
            self.declared_name()?
        } else {
            Path::simple(Symbol::default(), ty.point)
        };
        Ok(Declared {
            attributes,
            ty,
            declarator: self.declarator(name, Sort::VALUE)?,
        })
    }
}
