//! Parses types.

use rustc_hash::FxHashMap;
use shale_dxil::{ArrayType, PointerType, SpecialType, StructType, function_type};
use shale_ir::builtin::{FloatType, IntegerType, VectorType};
use shale_ir::{Name, Result, Type};

use super::Parser;
use crate::assembly::lexer::{Kind, Lexer, Token};

enum Named<'a> {
    /// Its definition has been found, and starts here.
    Found(Lexer<'a>),
    /// Its definition is being read.
    Open,
    /// Its definition starts at this offset, and what follows it starts here.
    Done(Type, usize, Lexer<'a>),
}

/// The types that have names. One may be used before its definition, which is then looked for.
pub(super) struct NamedTypes<'a> {
    known: FxHashMap<Name, Named<'a>>,
    /// How far the text has been searched for definitions.
    scout: Lexer<'a>,
}

impl<'a> NamedTypes<'a> {
    pub(super) fn new(scout: Lexer<'a>) -> Self {
        Self {
            known: FxHashMap::default(),
            scout,
        }
    }
}

impl<'a> Parser<'a> {
    fn scout_for(&mut self, name: Name) {
        while !self.types.known.contains_key(&name) && self.types.scout.token.kind != Kind::End {
            let scout = &mut self.types.scout;
            let token = scout.advance();
            if token.kind == Kind::Local && scout.eat("=") && scout.eat("type") {
                let (start, found) = (scout.clone(), self.name(token));
                self.types.known.entry(found).or_insert(Named::Found(start));
            }
        }
    }

    fn named_type(&mut self, token: Token) -> Result<Type> {
        let name = self.name(token);
        self.scout_for(name);
        let definition = match self.types.known.get(&name) {
            Some(&Named::Done(ty, ..)) => return Ok(ty),
            Some(Named::Found(definition)) => definition.clone(),
            Some(Named::Open) => {
                return Err(self
                    .lexer
                    .error(token, "DXIL has no types that contain themselves"));
            }
            None => return Err(self.lexer.error(token, "this type is not defined")),
        };
        self.types.known.insert(name, Named::Open);
        let (start, user) = (
            definition.token.offset,
            std::mem::replace(&mut self.lexer, definition),
        );
        let ty = self.named_body(name)?;
        self.types.known.insert(
            name,
            Named::Done(ty, start, std::mem::replace(&mut self.lexer, user)),
        );
        Ok(ty)
    }

    fn named_body(&mut self, name: Name) -> Result<Type> {
        let body = match self.lexer.eat("opaque") {
            true => StructType {
                opaque: true,
                ..StructType::default()
            },
            false => match self.ty()? {
                literal
                    if let Some(body @ StructType { name: None, .. }) =
                        literal.get(self.module.ir) =>
                {
                    body.clone()
                }
                alias => return Ok(alias),
            },
        };
        self.module.intern(StructType {
            name: Some(name),
            ..body
        })
    }

    /// Passes `= type ...` after the name `token`.
    pub(super) fn type_definition(&mut self, token: Token) -> Result<()> {
        self.lexer.expect("=")?;
        self.lexer.expect("type")?;
        self.named_type(token)?;
        let name = self.name(token);
        match self.types.known.get(&name) {
            Some(Named::Done(_, start, end)) if *start == self.lexer.token.offset => {
                self.lexer = end.clone()
            }
            _ => return Err(self.lexer.error(token, "this type is defined twice")),
        }
        Ok(())
    }

    fn struct_body(&mut self, packed: bool) -> Result<Type> {
        let members = self.list("}", Self::ty)?;
        if packed {
            self.lexer.expect(">")?;
        }
        self.module.intern(StructType {
            members,
            packed,
            ..StructType::default()
        })
    }

    /// Reads `4 x float` and `close`.
    fn sequence<Length: std::str::FromStr>(&mut self, close: &str) -> Result<(Length, Type)> {
        let length = self.lexer.number()?;
        self.lexer.expect("x")?;
        let element = self.ty()?;
        self.lexer.expect(close).map(|()| (length, element))
    }

    fn simple_type(&mut self) -> Result<Type> {
        let token = self.lexer.advance();
        match (token.kind, token.text) {
            (Kind::Word, "i32") => Ok(Type::I32),
            (Kind::Word, "float") => Ok(Type::F32),
            (Kind::Word, "void") => Ok(Type::NONE),
            (Kind::Word, "double") => Ok(Type::F64),
            (Kind::Word, "half") => Ok(self.module.ir.intern(FloatType::F16)),
            (Kind::Local, _) => self.named_type(token),
            (Kind::Punctuation, "{") => self.struct_body(false),
            (Kind::Punctuation, "<") if self.lexer.eat("{") => self.struct_body(true),
            (Kind::Punctuation, "<") => self
                .sequence(">")
                .and_then(|(length, element)| self.module.intern(VectorType { length, element })),
            (Kind::Punctuation, "[") => self
                .sequence("]")
                .and_then(|(length, element)| self.module.intern(ArrayType { length, element })),
            (Kind::Word, word)
                if let Some(Ok(width @ 1..0x80_0000)) = word.strip_prefix('i').map(str::parse) =>
            {
                Ok(self.module.ir.intern(IntegerType::signless(width)))
            }
            (Kind::Word, word) if let Some(special) = SpecialType::from_keyword(word) => {
                Ok(self.module.ir.intern(special))
            }
            _ => Err(self.lexer.error(token, "expected a type")),
        }
    }

    /// Reads `addrspace(3)`, if it is next.
    pub(super) fn address_space(&mut self) -> Result<u32> {
        if self.lexer.eat("addrspace") {
            self.parenthesized_number()
        } else {
            Ok(0)
        }
    }

    pub(super) fn parenthesized_number<T: std::str::FromStr>(&mut self) -> Result<T> {
        self.lexer.expect("(")?;
        let number = self.lexer.number()?;
        self.lexer.expect(")").map(|()| number)
    }

    pub(super) fn function_type(&mut self, inputs: &[Type], result: Type) -> Result<Type> {
        let ty = function_type(self.module.ir, inputs, result);
        self.module.admit(ty.into()).map(|()| ty)
    }

    pub(super) fn ty(&mut self) -> Result<Type> {
        let mut ty = self.nested(Self::simple_type)?;
        loop {
            if self.lexer.is("*") || self.lexer.is("addrspace") {
                let space = self.address_space()?;
                self.lexer.expect("*")?;
                ty = self.module.intern(PointerType::new(ty, space))?;
            } else if self.lexer.eat("(") {
                let inputs = self.nested(|parser| parser.list(")", Self::ty))?;
                ty = self.function_type(&inputs, ty)?;
            } else {
                return Ok(ty);
            }
        }
    }
}
