//! The derives that define ops, types and attributes. Use them through `shale_ir`.

mod element;
mod format;
mod op;
mod parameter;

use proc_macro::TokenStream;
use syn::{DeriveInput, Expr, ExprLit, Lit, Meta, parse_macro_input};

/// Defines an op: its table, a builder, a typed view, and how it is checked, printed and parsed.
///
/// The type of a field says what it is:
///
/// | Field | Is | `build` takes |
/// |---|---|---|
/// | `Operand`, `Option<Operand>`, `Operands` | operands | `Value`, `Option<Value>`, `&[Value]` |
/// | `OpResult`, `Option<OpResult>`, `OpResults` | results | `Type`, `Option<Type>`, `&[Type]` |
/// | `Successor`, `Successors` | edges | `(Block, &[Value])`, a slice of those |
/// | `Region` | a region, which starts empty | nothing |
/// | anything else | an attribute, which must be a `Property` | itself |
///
/// Operands and results take a constraint, as in `Operand<Float>`. `set_x` changes the attribute
/// or single operand `x`.
///
/// | In `#[op(...)]` | Says |
/// |---|---|
/// | `name = "dialect.op"` | its name |
/// | `dialect = PATH` | the `DialectInfo` that lists it, by default `crate::DIALECT` |
/// | `traits(Pure, ...)` | its `Traits` |
/// | `format = "..."` | its text form; see `Directive`. By default: operands, attributes, result types |
/// | `print = f, parse = g` | a text form written by hand |
/// | `infer = f` | the type of its result, which `build` and the format then need not be given |
/// | `verify = f` | a check of its own, `fn(&Ir, View<Self>) -> Result<()>` |
/// | `single_block` | each region has one block |
/// | `interfaces(A, ...)` | statics or constants that `Ir::interface` finds by their type |
/// | `code = n` | a number to `match` on |
#[proc_macro_derive(Op, attributes(op))]
pub fn derive_op(input: TokenStream) -> TokenStream {
    finish(op::derive(&parse_macro_input!(input as DeriveInput)))
}

/// Defines a type, from a struct or an enum whose fields are `Parameter`s.
///
/// | In `#[ty(...)]` | Says |
/// |---|---|
/// | `name = "dialect.type"` | its name |
/// | `format = "..."` | its text after the name: `` `literals` ``, `$fields` and `( ... $field^ )?` groups |
/// | `print = f, parse = g` | a text form written by hand |
/// | `verify = f` | a check of what is parsed, `fn(&Self, &Ir) -> Result<(), String>` |
/// | `alias = f` | `fn(&Self, &Ir) -> Option<String>`, a name to print it under |
///
/// Without a format it is written as `#[derive(Parameter)]` says.
#[proc_macro_derive(Type, attributes(ty, keyword))]
pub fn derive_type(input: TokenStream) -> TokenStream {
    finish(element::derive(
        &parse_macro_input!(input as DeriveInput),
        element::Kind::Type,
    ))
}

/// Defines an attribute. `#[attribute(...)]` takes what `#[ty(...)]` does in `#[derive(Type)]`.
#[proc_macro_derive(Attribute, attributes(attribute, keyword))]
pub fn derive_attribute(input: TokenStream) -> TokenStream {
    finish(element::derive(
        &parse_macro_input!(input as DeriveInput),
        element::Kind::Attribute,
    ))
}

/// Lets a struct or an enum be a field of a type or an attribute.
///
/// Named fields are written `<name = value, ...>`, without those that are `false`, `None` or empty,
/// and unnamed ones `<value, ...>`. A variant is its name in snake case, or its
/// `#[keyword = "..."]`, and then its fields. An enum without fields also gets `ALL`, `keyword` and
/// `from_keyword`. `#[parameter(...)]` takes `format`, `print` and `parse`.
#[proc_macro_derive(Parameter, attributes(parameter, keyword))]
pub fn derive_parameter(input: TokenStream) -> TokenStream {
    finish(element::derive(
        &parse_macro_input!(input as DeriveInput),
        element::Kind::Parameter,
    ))
}

fn finish(code: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    code.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// The values of the attributes of the form `#[name = "..."]`.
fn strings<'a>(attributes: &'a [syn::Attribute], name: &'a str) -> impl Iterator<Item = String> {
    attributes
        .iter()
        .filter_map(move |attribute| match &attribute.meta {
            Meta::NameValue(pair) if pair.path.is_ident(name) => match &pair.value {
                Expr::Lit(ExprLit {
                    lit: Lit::Str(text),
                    ..
                }) => Some(text.value()),
                _ => None,
            },
            _ => None,
        })
}

/// The text of the doc comments.
fn documentation(attributes: &[syn::Attribute]) -> String {
    let lines =
        strings(attributes, "doc").map(|line| line.strip_prefix(' ').unwrap_or(&line).to_owned());
    lines.collect::<Vec<_>>().join("\n")
}

/// `SameTypeOperands` as `same_type_operands`.
fn snake_case(name: &syn::Ident) -> String {
    let mut snake = String::new();
    let mut after_lowercase = false;
    for character in name.to_string().chars() {
        if character.is_uppercase() && after_lowercase {
            snake.push('_');
        }
        after_lowercase = character.is_lowercase();
        snake.extend(character.to_lowercase());
    }
    snake
}

/// Checks that `name` is there and has the form `dialect.name`.
fn qualified_name(
    name: Option<syn::LitStr>,
    item: &syn::Ident,
    attribute: &str,
) -> syn::Result<syn::LitStr> {
    let missing =
        || format!("`{item}` needs a name: add `#[{attribute}(name = \"dialect.name\")]`");
    let name = name.ok_or_else(|| syn::Error::new(item.span(), missing()))?;
    match name.value().split_once('.') {
        Some((dialect, rest)) if !dialect.is_empty() && !rest.is_empty() => Ok(name),
        _ => Err(syn::Error::new(
            name.span(),
            "a name starts with its dialect, as in \"dialect.name\"",
        )),
    }
}
