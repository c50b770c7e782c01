//! `#[derive(Op)]`.

mod accessors;
mod directives;
mod model;

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Result};

use self::model::{Field, Model, Role};

/// Writes the table and the impls for `input`.
pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let model = Model::new(input)?;
    let Model {
        ident,
        name,
        options,
        ..
    } = &model;
    let dialect = options
        .dialect
        .as_ref()
        .map_or(quote!(crate::DIALECT), |path| quote!(#path));
    let code = options
        .code
        .as_ref()
        .map_or(quote!(0), |code| quote!((#code) as u32));
    let traits = options.traits.iter().map(|name| {
        format_ident!(
            "{}",
            crate::snake_case(name).to_uppercase(),
            span = name.span()
        )
    });
    let schema = schema(&model, &crate::documentation(&input.attrs))?;
    let (read, build, setters) = (
        accessors::read(&model),
        accessors::build(&model),
        accessors::setters(&model),
    );
    Ok(quote! {
        const _: () = {
            static SCHEMA: ::shale_ir::Schema = #schema;
            static INFO: ::shale_ir::OpInfo = ::shale_ir::OpInfo {
                name: #name,
                dialect: &#dialect,
                code: #code,
                traits: ::shale_ir::Traits::NONE #(.with(::shale_ir::Traits::#traits))*,
                schema: &SCHEMA,
            };

            #[automatically_derived]
            impl ::shale_ir::OpDefinition for #ident {
                const INFO: &'static ::shale_ir::OpInfo = &INFO;
                #read
            }

            #[automatically_derived]
            impl #ident {
                #build
                #setters
            }
        };
    })
}

fn schema(model: &Model, doc: &str) -> Result<TokenStream> {
    let value = |Field {
                     name,
                     arity,
                     constraint,
                     ty,
                     ..
                 }: &Field| match constraint {
        Some(constraint) => {
            quote_spanned!(ty.span()=> ::shale_ir::ValueField::of::<#constraint>(#name, #arity))
        }
        None => quote!(::shale_ir::ValueField::new(#name, #arity)),
    };
    let (operands, results) = (
        model.all(Role::Operand).map(value),
        model.all(Role::Result).map(value),
    );
    let attributes = model.all(Role::Attribute).map(|Field { name, ty, .. }| {
        quote_spanned!(ty.span()=> ::shale_ir::AttributeField::of::<#ty>(#name))
    });
    let attributes = attributes.chain(
        model
            .is_segmented()
            .then(|| quote!(::shale_ir::SEGMENT_SIZES)),
    );
    let regions = model.all(Role::Region).map(|field| &field.name);
    let successors = model.all(Role::Successor).map(|Field { name, arity, .. }| {
        quote!(::shale_ir::SuccessorField { name: #name, arity: #arity })
    });
    let Model { ident, options, .. } = model;
    let syntax = match &options.custom {
        (Some(print), Some(parse)) => {
            quote!(::shale_ir::Syntax::Custom { print: #print, parse: #parse })
        }
        _ => directives::syntax(model)?,
    };
    let infer = options
        .infer
        .as_ref()
        .map_or(quote!(None), |infer| quote!(Some(#infer)));
    let verify = options.verify.as_ref().map_or(quote!(None), |verify| {
        quote!(Some(|ir, op| {
            let verify: fn(&::shale_ir::Ir, ::shale_ir::View<#ident>) -> ::shale_ir::Result<()> = #verify;
            ir.get(op).map_or(Ok(()), |view| verify(ir, view))
        }))
    });
    let (interfaces, single_block) = (&options.interfaces, options.single_block);
    Ok(quote! {
        ::shale_ir::Schema {
            doc: #doc,
            operands: &[#(#operands),*],
            results: &[#(#results),*],
            attributes: &[#(#attributes),*],
            regions: &[#(#regions),*],
            single_block: #single_block,
            successors: &[#(#successors),*],
            syntax: #syntax,
            infer: #infer,
            verify: #verify,
            interfaces: &[#(&#interfaces),*],
        }
    })
}
