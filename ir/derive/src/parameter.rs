//! The bodies of `Parameter`'s methods for a struct or an enum.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, Ident, LitStr, Member, Result};

use crate::format::{self, Item};

/// The bodies of `print` and `parse`.
pub struct Text {
    pub print: TokenStream,
    pub parse: TokenStream,
}

/// A struct, or one variant of an enum.
struct Shape<'a> {
    path: TokenStream,
    keyword: Option<String>,
    fields: &'a Fields,
}

fn shapes(input: &DeriveInput) -> Result<Vec<Shape<'_>>> {
    match &input.data {
        Data::Struct(data) => Ok(vec![Shape {
            path: quote!(Self),
            keyword: None,
            fields: &data.fields,
        }]),
        Data::Enum(data) => Ok(data
            .variants
            .iter()
            .map(|variant| {
                let ident = &variant.ident;
                let keyword = crate::strings(&variant.attrs, "keyword").next();
                let keyword = Some(keyword.unwrap_or_else(|| crate::snake_case(ident)));
                Shape {
                    path: quote!(Self::#ident),
                    keyword,
                    fields: &variant.fields,
                }
            })
            .collect()),
        Data::Union(_) => Err(Error::new(
            input.ident.span(),
            "expected a struct or an enum",
        )),
    }
}

fn name(member: &Member) -> String {
    match member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

fn local(name: &str) -> Ident {
    format_ident!("field_{name}")
}

impl Shape<'_> {
    fn names(&self) -> Vec<String> {
        self.fields.members().map(|member| name(&member)).collect()
    }

    fn locals(&self) -> Vec<Ident> {
        self.names().iter().map(|name| local(name)).collect()
    }

    /// Binds each field to its local.
    fn pattern(&self) -> TokenStream {
        let (path, members, locals) = (&self.path, self.fields.members(), self.locals());
        quote!(#path { #(#members: #locals),* })
    }

    /// Runs `read`, which fills an `Option` for each field, and puts the fields together.
    fn assemble(&self, read: TokenStream) -> TokenStream {
        let (path, members, locals, names) = (
            &self.path,
            self.fields.members(),
            self.locals(),
            self.names(),
        );
        quote! {
            #(let mut #locals = None;)*
            #read
            Ok(#path { #(#members: parser.required(#locals, #names)?),* })
        }
    }

    fn default_text(&self) -> Text {
        let (names, locals) = (self.names(), self.locals());
        if locals.is_empty() {
            let path = &self.path;
            return Text {
                print: quote!(),
                parse: quote!(Ok(#path {})),
            };
        }
        if let Fields::Named(_) = self.fields {
            return Text {
                print: quote!(printer.fields()#(.field(#names, #locals))*.finish();),
                parse: self.assemble(quote! {
                    parser.fields(&[#(#names),*], |parser, name| match name {
                        #(#names => parser.field(&mut #locals),)*
                        _ => Ok(()),
                    })?;
                }),
            };
        }
        let mut items = vec![Item::Literal("<".into())];
        items.extend(
            names
                .into_iter()
                .flat_map(|name| [Item::Field(name), Item::Literal(",".into())]),
        );
        items.pop();
        items.push(Item::Literal(">".into()));
        self.formatted(&items)
    }

    fn formatted(&self, items: &[Item]) -> Text {
        Text {
            print: print_items(items, &mut false),
            parse: self.assemble(parse_items(items)),
        }
    }
}

/// `spaced` says whether a word that came next would need a space before it.
fn print_items(items: &[Item], spaced: &mut bool) -> TokenStream {
    let print = |item: &Item| match item {
        Item::Literal(text) => {
            let tight =
                text.is_empty() || text.starts_with(['<', '>', '(', ')', '[', ']', ',', ' ']);
            let space = if *spaced && !tight { " " } else { "" };
            *spaced = !text.is_empty() && !text.ends_with(['<', '(', '[', ' ']);
            let text = format!("{space}{text}");
            quote!(printer.text(#text);)
        }
        Item::Optional(anchor, inner) => {
            let (anchor, inner) = (local(anchor), print_items(inner, spaced));
            quote!(if !::shale_ir::Parameter::is_absent(#anchor) { #inner })
        }
        Item::Field(name) | Item::TypeOf(name) | Item::Word(name) => {
            let (field, space) = (
                local(name),
                std::mem::replace(spaced, true).then(|| quote!(printer.text(" ");)),
            );
            quote!(#space ::shale_ir::Parameter::print(#field, printer);)
        }
    };
    items.iter().map(print).collect()
}

fn parse_items(items: &[Item]) -> TokenStream {
    let parse = |item: &Item| match item {
        Item::Literal(text) if text.trim().is_empty() => quote!(),
        Item::Literal(text) => quote!(parser.expect(#text)?;),
        Item::Optional(_, inner) => {
            let opening = inner.iter().map_while(|item| match item {
                Item::Literal(text) => Some(text),
                _ => None,
            });
            let inner = parse_items(inner);
            quote!(if parser.peek_all(&[#(#opening),*]) { #inner })
        }
        Item::Field(name) | Item::TypeOf(name) | Item::Word(name) => {
            let field = local(name);
            quote!(parser.field(&mut #field)?;)
        }
    };
    items.iter().map(parse).collect()
}

/// The text of a struct that has a format.
pub fn formatted(input: &DeriveInput, format: &LitStr) -> Result<Text> {
    let error = |message: String| Err(Error::new(format.span(), message));
    let (Data::Struct(_), [shape]) = (&input.data, &shapes(input)?[..]) else {
        return error("only a struct can have a format".into());
    };
    let (items, mut unused) = (format::parse(format)?, shape.names());
    for item in format::flatten(&items) {
        match item {
            Item::Field(name) if unused.contains(name) => unused.retain(|other| other != name),
            Item::Field(name) => {
                return error(format!("`${name}` is not a field, or is here twice"));
            }
            Item::TypeOf(_) | Item::Word(_) => {
                return error("expected only literals and fields".into());
            }
            Item::Literal(_) | Item::Optional(..) => {}
        }
    }
    if let Some(name) = unused.first() {
        return error(format!("the format leaves out `${name}`"));
    }
    if items.iter().any(
        |item| matches!(item, Item::Optional(_, inner) if !matches!(inner[0], Item::Literal(_))),
    ) {
        return error("a group starts with a literal".into());
    }
    let (pattern, Text { print, parse }) = (shape.pattern(), shape.formatted(&items));
    Ok(Text {
        print: quote!(let #pattern = self; #print),
        parse,
    })
}

/// The text of a struct or an enum that has no format.
pub fn default_text(input: &DeriveInput) -> Result<Text> {
    if is_keyword_enum(input) {
        return Ok(Text {
            print: quote!(printer.text(self.keyword());),
            parse: quote!(
                parser
                    .one_of(Self::KEYWORDS)
                    .map(|position| Self::ALL[position])
            ),
        });
    }
    let shapes = shapes(input)?;
    let (prints, parses): (Vec<_>, Vec<_>) = shapes
        .iter()
        .map(Shape::default_text)
        .map(|text| (text.print, text.parse))
        .unzip();
    let patterns = shapes.iter().map(Shape::pattern);
    let keywords: Vec<&String> = shapes
        .iter()
        .filter_map(|shape| shape.keyword.as_ref())
        .collect();
    Ok(match parses.split_last() {
        Some((last, others)) if !keywords.is_empty() => {
            let positions = 0..others.len();
            Text {
                print: quote!(match self { #(#patterns => { printer.text(#keywords); #prints })* }),
                parse: quote!(match parser.one_of(&[#(#keywords),*])? { #(#positions => { #others })* _ => { #last } }),
            }
        }
        _ => Text {
            print: quote!(#(let #patterns = self; #prints)*),
            parse: quote!(#(#parses)*),
        },
    })
}

/// The body of `visit`.
pub fn visit(input: &DeriveInput) -> Result<TokenStream> {
    if is_keyword_enum(input) {
        return Ok(quote!());
    }
    let arms = shapes(input)?.into_iter().map(|shape| {
        let visits = shape
            .fields
            .iter()
            .zip(shape.locals())
            .map(|(field, local)| {
                let ty = &field.ty;
                quote_spanned!(ty.span()=> <#ty as ::shale_ir::Parameter>::visit(#local, each);)
            });
        let pattern = shape.pattern();
        quote!(#pattern => { #(#visits)* })
    });
    Ok(quote!(match self { #(#arms)* }))
}

fn is_keyword_enum(input: &DeriveInput) -> bool {
    matches!(&input.data, Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()))
}

/// The table of keywords of an enum without fields.
pub fn keywords(input: &DeriveInput) -> Option<TokenStream> {
    let shapes = shapes(input).ok().filter(|_| is_keyword_enum(input))?;
    let paths: Vec<_> = shapes.iter().map(|shape| &shape.path).collect();
    let keywords: Vec<_> = shapes.iter().map(|shape| &shape.keyword).collect();
    let ident = &input.ident;
    Some(quote! {
        #[automatically_derived]
        impl #ident {
            /// Every variant, in order.
            pub const ALL: &'static [Self] = &[#(#paths),*];
            /// The keyword of every variant, in order.
            pub const KEYWORDS: &'static [&'static str] = &[#(#keywords),*];

            /// How the variant is written.
            pub const fn keyword(&self) -> &'static str {
                match self { #(#paths => #keywords,)* }
            }

            /// The variant that is written `keyword`.
            pub fn from_keyword(keyword: &str) -> Option<Self> {
                Self::KEYWORDS.iter().position(|&other| other == keyword).map(|position| Self::ALL[position])
            }
        }
    })
}
