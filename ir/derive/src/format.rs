//! The grammar of assembly formats, which ops, types and attributes share.

use syn::{Error, LitStr, Result};

/// One item of a format.
#[derive(Clone, PartialEq, Eq)]
pub enum Item {
    /// `` `text` ``.
    Literal(String),
    /// `$field`.
    Field(String),
    /// `type($field)`.
    TypeOf(String),
    /// A bare word, such as `attr-dict`.
    Word(String),
    /// `( ... )?`, with the field that is marked `^`.
    Optional(String, Vec<Item>),
}

/// Splits `format` into items.
pub fn parse(format: &LitStr) -> Result<Vec<Item>> {
    let text = format.value();
    let mut reader = Reader {
        rest: &text,
        anchor: None,
    };
    let items = reader.items().and_then(|items| match reader {
        Reader {
            anchor: Some(_), ..
        } => Err("`^` marks a field only inside `( ... )?`".into()),
        Reader { rest: "", .. } => Ok(items),
        Reader { rest, .. } => Err(format!("unexpected `{rest}`")),
    });
    items.map_err(|message| Error::new(format.span(), format!("in this format: {message}")))
}

/// `items` and the items of their groups.
pub fn flatten(items: &[Item]) -> Vec<&Item> {
    let mut all = Vec::new();
    for item in items {
        match item {
            Item::Optional(_, inner) => all.extend(flatten(inner)),
            _ => all.push(item),
        }
    }
    all
}

struct Reader<'a> {
    rest: &'a str,
    anchor: Option<String>,
}

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest
            .strip_prefix(token)
            .inspect(|rest| self.rest = rest)
            .is_some()
    }

    fn expect(&mut self, token: &str) -> std::result::Result<(), String> {
        self.eat(token)
            .then_some(())
            .ok_or_else(|| format!("expected `{token}` before `{}`", self.rest))
    }

    fn word(&mut self) -> String {
        let end = self
            .rest
            .find(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word.to_owned()
    }

    fn anchored(&mut self, field: String) -> String {
        if self.eat("^") {
            self.anchor = Some(field.clone());
        }
        field
    }

    fn items(&mut self) -> std::result::Result<Vec<Item>, String> {
        let mut items = Vec::new();
        loop {
            items.push(if self.eat("`") {
                let (literal, rest) = self.rest.split_once('`').ok_or("a literal is not closed")?;
                self.rest = rest;
                Item::Literal(literal.to_owned())
            } else if self.eat("$") {
                let field = self.word();
                Item::Field(self.anchored(field))
            } else if self.eat("type(") {
                self.expect("$")?;
                let field = self.word();
                self.expect(")")?;
                Item::TypeOf(self.anchored(field))
            } else if self.eat("(") {
                let outer = self.anchor.take();
                let inner = self.items()?;
                self.expect(")?")?;
                let anchor = std::mem::replace(&mut self.anchor, outer);
                Item::Optional(anchor.ok_or("a group needs a field marked `^`")?, inner)
            } else {
                match self.word() {
                    word if word.is_empty() => return Ok(items),
                    word => Item::Word(word),
                }
            });
        }
    }
}
