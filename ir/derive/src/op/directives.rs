//! An op's assembly format, checked and turned into the table that the printer and the parser read.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Result};

use super::model::{Arity, Field, Model, Role};
use crate::format::{self, Item};

const DICTIONARY: &str = "attr-dict";
const KEYWORD_DICTIONARY: &str = "attr-dict-with-keyword";
const FUNCTIONAL_TYPE: &str = "functional-type";

/// The op's `Syntax`.
pub fn syntax(model: &Model) -> Result<TokenStream> {
    let (mut items, span) = match &model.options.format {
        Some(format) => (format::parse(format)?, format.span()),
        None => (default_format(model), model.ident.span()),
    };
    add_dictionary(model, &mut items);
    let format = Format {
        model,
        all: format::flatten(&items),
    };
    let directives = format
        .directives(&items)
        .and_then(|directives| format.check_complete().map(|()| directives));
    let directives = directives.map_err(|message| Error::new(span, message))?;
    Ok(quote!(::shale_ir::Syntax::Format(#directives)))
}

fn literal(text: &str) -> Item {
    Item::Literal(text.to_owned())
}

/// The name of a symbol, the operands and successors, the result types, then the regions. Operands
/// that could not be told apart by their order are written `name(%value)`.
fn default_format(model: &Model) -> Vec<Item> {
    let field = |field: &Field| Item::Field(field.name.clone());
    let group = |field: &Field, items| Item::Optional(field.name.clone(), items);
    let mut items = Vec::from_iter(
        model
            .field("sym_name")
            .map(|name| group(name, vec![field(name)])),
    );
    let listed = || model.all(Role::Operand).chain(model.all(Role::Successor));
    let varying = listed().filter(|each| each.arity != Arity::One).count();
    let mut comma = None;
    for each in listed().filter(|each| each.arity == Arity::One) {
        items.extend(comma.replace(literal(",")).into_iter().chain([field(each)]));
    }
    for each in listed().filter(|each| each.arity != Arity::One) {
        items.push(group(
            each,
            match varying {
                1 => comma.iter().cloned().chain([field(each)]).collect(),
                _ => vec![literal(&each.name), literal("("), field(each), literal(")")],
            },
        ));
    }
    let mut separator = literal(":");
    let results = model.all(Role::Result);
    let (fixed, varying): (Vec<_>, Vec<_>) = results.partition(|each| each.arity == Arity::One);
    if model.all(Role::Region).next().is_none() {
        items.push(Item::Word(DICTIONARY.into()));
    } else {
        items.push(Item::Word(KEYWORD_DICTIONARY.into()));
    }
    for each in fixed.into_iter().chain(varying) {
        let typed = vec![
            std::mem::replace(&mut separator, literal(",")),
            Item::TypeOf(each.name.clone()),
        ];
        if each.arity == Arity::One {
            items.extend(typed)
        } else {
            items.push(group(each, typed))
        }
    }
    items.extend(model.all(Role::Region).map(field));
    items
}

/// Puts the dictionary before the first region or else the last colon, if the format has none.
fn add_dictionary(model: &Model, items: &mut Vec<Item>) {
    if items
        .iter()
        .any(|item| matches!(item, Item::Word(word) if word.starts_with(DICTIONARY)))
    {
        return;
    }
    let is_region = |item: &&Item| matches!(item, Item::Field(name) if model.field(name).is_some_and(|field| field.role == Role::Region));
    let region = items.iter().position(|item| {
        format::flatten(std::slice::from_ref(item))
            .iter()
            .any(is_region)
    });
    let colon = items.iter().rposition(|item| *item == literal(":"));
    let word = if region.is_some() {
        KEYWORD_DICTIONARY
    } else {
        DICTIONARY
    };
    items.insert(
        region.or(colon).unwrap_or(items.len()),
        Item::Word(word.into()),
    );
}

struct Format<'a> {
    model: &'a Model,
    all: Vec<&'a Item>,
}

type Checked<T> = std::result::Result<T, String>;

impl Format<'_> {
    fn count(&self, wanted: &Item) -> usize {
        self.all.iter().filter(|&&item| item == wanted).count()
    }

    fn check_complete(&self) -> Checked<()> {
        let typed =
            self.model.infers_result() || self.count(&Item::Word(FUNCTIONAL_TYPE.into())) > 0;
        for Field { name, role, .. } in &self.model.fields {
            match (role, self.count(&Item::Field(name.clone()))) {
                (Role::Result, _) if !typed && self.count(&Item::TypeOf(name.clone())) == 0 => {
                    return Err(format!("the format needs `type(${name})`"));
                }
                (Role::Operand | Role::Region | Role::Successor, 0) => {
                    return Err(format!("the format leaves out `${name}`"));
                }
                (_, 2..) => return Err(format!("the format has `${name}` twice")),
                _ => {}
            }
        }
        Ok(())
    }

    fn field(&self, name: &str) -> Checked<(Role, u8)> {
        let field = self
            .model
            .field(name)
            .ok_or_else(|| format!("`{}` has no field `{name}`", self.model.ident))?;
        Ok((field.role, field.position as u8))
    }

    /// A bit for each slot that the format accounts for.
    fn elided(&self) -> u64 {
        let attributes = self.model.all(Role::Attribute);
        let sizes = u64::from(self.model.is_segmented()) << attributes.clone().count();
        let named = attributes.filter(|field| self.count(&Item::Field(field.name.clone())) > 0);
        named.fold(sizes, |bits, field| bits | 1 << field.position)
    }

    fn directives(&self, items: &[Item]) -> Checked<TokenStream> {
        let directives = items
            .iter()
            .map(|item| self.directive(item))
            .collect::<Checked<Vec<_>>>()?;
        Ok(quote!(&[#(::shale_ir::Directive::#directives),*]))
    }

    fn directive(&self, item: &Item) -> Checked<TokenStream> {
        let variant = |(role, position): (Role, u8)| match role {
            Role::Operand => quote!(Operand(#position)),
            Role::Result => quote!(Result(#position)),
            Role::Attribute => quote!(Attribute(#position)),
            Role::Region => quote!(Region(#position)),
            Role::Successor => quote!(Successor(#position)),
        };
        Ok(match item {
            Item::Literal(text) => quote!(Literal(#text)),
            Item::Field(name) => match self.field(name)? {
                (Role::Result, _) => {
                    return Err(format!("a result is written only as `type(${name})`"));
                }
                field => variant(field),
            },
            Item::TypeOf(name) => match self.field(name)? {
                (Role::Operand, position) => quote!(OperandType(#position)),
                (Role::Result, position) => quote!(ResultType(#position)),
                _ => {
                    return Err(format!(
                        "`{name}` is not an operand or a result, so it has no type"
                    ));
                }
            },
            Item::Word(word) if word == FUNCTIONAL_TYPE => quote!(FunctionalType),
            Item::Word(word) if word == DICTIONARY || word == KEYWORD_DICTIONARY => {
                let (keyword, elided) = (word == KEYWORD_DICTIONARY, self.elided());
                quote!(Dictionary { keyword: #keyword, elided: #elided })
            }
            Item::Word(word) => {
                return Err(format!(
                    "`{word}` is not a directive; a keyword goes between backticks"
                ));
            }
            Item::Optional(anchor, inner) => {
                let (anchor, inner) = (variant(self.field(anchor)?), self.directives(inner)?);
                quote!(Optional(::shale_ir::Anchor::#anchor, #inner))
            }
        })
    }
}
