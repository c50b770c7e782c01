//! `#[derive(Type)]`, `#[derive(Attribute)]` and `#[derive(Parameter)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Expr, LitStr, Result};

use crate::parameter::{self, Text};

/// Which derive it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Type,
    Attribute,
    Parameter,
}

impl Kind {
    fn attribute(self) -> &'static str {
        match self {
            Self::Type => "ty",
            Self::Attribute => "attribute",
            Self::Parameter => "parameter",
        }
    }
}

#[derive(Default)]
struct Options {
    name: Option<LitStr>,
    format: Option<LitStr>,
    print: Option<Expr>,
    parse: Option<Expr>,
    verify: Option<Expr>,
    alias: Option<Expr>,
    builtin: bool,
}

impl Options {
    fn new(input: &DeriveInput, kind: Kind) -> Result<Self> {
        let mut options = Self::default();
        for attribute in input
            .attrs
            .iter()
            .filter(|found| found.path().is_ident(kind.attribute()))
        {
            attribute.parse_nested_meta(|meta| {
                match meta.path.require_ident()?.to_string().as_str() {
                    "name" => options.name = Some(meta.value()?.parse()?),
                    "format" => options.format = Some(meta.value()?.parse()?),
                    "print" => options.print = Some(meta.value()?.parse()?),
                    "parse" => options.parse = Some(meta.value()?.parse()?),
                    "verify" => options.verify = Some(meta.value()?.parse()?),
                    "alias" => options.alias = Some(meta.value()?.parse()?),
                    "builtin" => options.builtin = true,
                    _ => {
                        return Err(meta.error(
                            "expected `name`, `format`, `print`, `parse`, `verify` or `alias`",
                        ));
                    }
                }
                Ok(())
            })?;
        }
        Ok(options)
    }

    fn text(&self, input: &DeriveInput) -> Result<Text> {
        let print =
            |print| quote!((#print as fn(&Self, &mut ::shale_ir::text::Printer))(self, printer););
        let closure = |function: &Expr| quote!((#function));
        match (&self.print, &self.parse, &self.format) {
            (Some(custom), None, None) if self.builtin => Ok(Text {
                print: print(closure(custom)),
                parse: quote!(parser.element::<Self>()),
            }),
            (Some(custom), Some(parse), None) => Ok(Text {
                print: print(closure(custom)),
                parse: quote!((#parse)(parser)),
            }),
            (None, None, Some(format)) => parameter::formatted(input, format),
            (None, None, None) => parameter::default_text(input),
            _ => Err(Error::new(
                input.ident.span(),
                "give either `format`, or both `print` and `parse`",
            )),
        }
    }
}

/// Writes the impls for `input`.
pub fn derive(input: &DeriveInput, kind: Kind) -> Result<TokenStream> {
    let options = Options::new(input, kind)?;
    let Text { print, mut parse } = options.text(input)?;
    if let Some(verify) = &options.verify {
        parse = quote! {
            let start = parser.mark();
            let parsed: ::shale_ir::Result<Self> = { #parse };
            let parsed = parsed?;
            let verify: fn(&Self, &::shale_ir::Ir) -> ::std::result::Result<(), String> = #verify;
            verify(&parsed, parser.ir).map_err(|message| parser.error_at(start, message))?;
            Ok(parsed)
        };
    }
    let (ident, visit, keywords) = (
        &input.ident,
        parameter::visit(input)?,
        parameter::keywords(input),
    );
    let definition = (kind != Kind::Parameter)
        .then(|| definition(input, kind, options))
        .transpose()?;
    Ok(quote! {
        #[automatically_derived]
        impl ::shale_ir::Parameter for #ident {
            fn print(&self, printer: &mut ::shale_ir::text::Printer) { #print }
            fn parse(parser: &mut ::shale_ir::text::Parser) -> ::shale_ir::Result<Self> { #parse }
            fn visit(&self, each: &mut dyn FnMut(::shale_ir::Element)) { #visit }
        }
        #keywords
        #definition
    })
}

fn definition(input: &DeriveInput, kind: Kind, options: Options) -> Result<TokenStream> {
    let ident = &input.ident;
    let name = crate::qualified_name(options.name, ident, kind.attribute())?;
    let doc = crate::documentation(&input.attrs);
    let handle = if kind == Kind::Type {
        quote!(Type)
    } else {
        quote!(Attribute)
    };
    let opens_bracket = |format: &LitStr| format.value().trim_start().starts_with("`<`");
    let bare = match &options.format {
        Some(format) => !opens_bracket(format),
        None => options.print.is_none() && matches!(input.data, Data::Enum(_)),
    };
    let spelling = match (options.builtin, bare) {
        (true, _) => quote!(Builtin),
        (_, true) => quote!(Bracketed),
        _ => quote!(Named),
    };
    let alias = options.alias.map(|alias| {
        quote! {
            fn alias(&self, ir: &::shale_ir::Ir) -> Option<String> {
                let alias: fn(&Self, &::shale_ir::Ir) -> Option<String> = #alias;
                alias(self, ir)
            }
        }
    });
    Ok(quote! {
        const _: () = {
            static INFO: ::shale_ir::ElementInfo =
                ::shale_ir::ElementInfo::new::<#ident>(#doc, ::shale_ir::Spelling::#spelling);

            #[automatically_derived]
            impl ::shale_ir::Definition for #ident {
                type Handle = ::shale_ir::#handle;
                const NAME: &'static str = #name;
                const INFO: &'static ::shale_ir::ElementInfo = &INFO;
                #alias
            }
        };
    })
}
