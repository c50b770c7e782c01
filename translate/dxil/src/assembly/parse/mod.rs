//! Parses a module. The parser is written by hand, since the types of values and the numbers of
//! unnamed ones depend on what came before.

mod constants;
mod declarations;
mod function;
mod instructions;
mod metadata;
mod modifiers;
mod types;

use modifiers::PendingModifiers;
use rustc_hash::FxHashMap;
use shale_dxil::{Module, derived};
use shale_ir::{Diagnostic, Ir, Location, Name, Op, Result, SymbolTable};
use types::NamedTypes;

use super::lexer::{Kind, Lexer, Token};
use crate::import::{ModuleBuilder, NESTING_LIMIT, too_deep};

struct Parser<'a> {
    lexer: Lexer<'a>,
    module: ModuleBuilder<'a>,
    depth: usize,
    types: NamedTypes<'a>,
    modifiers: PendingModifiers<'a>,
    /// For each `!7`: its index in the graph, and where it is first mentioned.
    nodes: FxHashMap<u32, (usize, Token<'a>)>,
}

/// Parses `text`, the content of `file`, and returns its `dxil.module`.
pub(crate) fn parse(ir: &mut Ir, file: &str, text: &str) -> Result<Op> {
    let (lexer, location) = (Lexer::new(file, text), Location::new(ir.name(file), 1, 1));
    let mut parser = Parser {
        types: NamedTypes::new(lexer.clone()),
        lexer,
        module: ModuleBuilder::new(ir, location),
        depth: 0,
        modifiers: PendingModifiers::default(),
        nodes: FxHashMap::default(),
    };
    while parser.lexer.token.kind != Kind::End {
        let start = parser.start();
        parser
            .top_level()
            .map_err(|error| parser.place(error, start))?;
    }
    parser.apply_modifiers();
    parser.require_nodes()?;
    require_declarations(parser.module.ir, parser.module.module)?;
    let Parser { lexer, module, .. } = parser;
    module
        .finish()
        .map_err(|error| crate::placed(error, Some(lexer.place(lexer.token))))
}

/// The dialect lets an operation go without the declaration of its function, but LLVM does not.
fn require_declarations(ir: &Ir, module: Op) -> Result<()> {
    let symbols = SymbolTable::new(ir, module);
    let is_declared = |name: &str| {
        ir.existing_name(name)
            .is_some_and(|name| symbols.get(name).is_some())
    };
    match derived::operations_by_function(ir, module)
        .into_iter()
        .find(|(name, _)| !is_declared(name))
    {
        Some((name, op)) => Err(ir.error(op, format!("`@{name}` is not declared"))),
        None => Ok(()),
    }
}

impl<'a> Parser<'a> {
    /// The next token, whose place the ops that follow get.
    fn start(&mut self) -> Token<'a> {
        let start = self.lexer.token;
        (self.module.location.line, self.module.location.column) = (start.line, start.column);
        start
    }

    /// Points `error` at `start`, unless it has a place.
    fn place(&self, error: Diagnostic, start: Token) -> Diagnostic {
        crate::placed(error, Some(self.lexer.place(start)))
    }

    /// Runs `body`, which reads something that may hold more of its kind.
    fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == NESTING_LIMIT {
            return Err(too_deep().at(self.lexer.place(self.lexer.token)));
        }
        self.depth += 1;
        let result = shale_ir::nesting::descend(self.depth, || body(self));
        self.depth -= 1;
        result
    }

    /// Reads items with commas between them, up to and with `close`.
    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.lexer.eat(close) {
            if !items.is_empty() && !self.lexer.eat(",") {
                return Err(self.lexer.expected(&format!("`,` or `{close}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn name(&mut self, token: Token) -> Name {
        self.module.ir.name_from_bytes(&token.bytes())
    }

    fn string(&mut self) -> Result<Name> {
        let token = self.lexer.expect_kind(Kind::String, "a string")?;
        Ok(self.name(token))
    }

    fn top_level(&mut self) -> Result<()> {
        let token = self.lexer.advance();
        match (token.kind, token.text) {
            (Kind::Local, _) => self.type_definition(token),
            (Kind::Global, _) => self.global(token),
            (Kind::MetadataName, _) => self.named_metadata(token),
            (Kind::MetadataNumber, _) => self.node_definition(token),
            (Kind::Word, "declare" | "define") => self.function(token.text == "define"),
            (Kind::Word, "attributes") => self.attribute_group(),
            (Kind::Word, "target") => {
                let set =
                    self.lexer
                        .expect_word("`triple` or `datalayout`", |word| match word {
                            "triple" => Some(Module::set_triple as fn(&mut Ir, _, _)),
                            _ => (word == "datalayout").then_some(Module::set_data_layout),
                        })?;
                self.lexer.expect("=")?;
                let text = self.string()?;
                set(self.module.ir, self.module.module, Some(text));
                Ok(())
            }
            _ => Err(self.lexer.error(
                token,
                "expected a type, a variable, a function, attributes or metadata",
            )),
        }
    }
}
