//! The code that reads, builds and changes an op by the names of its fields.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::model::{Arity, Field, Model, Role};

/// A name that no field can hide.
fn hidden(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// Binds the operands or the results of `op`, or else returns `None`.
fn bind_values(model: &Model, role: Role) -> TokenStream {
    let (ir, op, groups) = (hidden("ir"), hidden("op"), hidden("groups"));
    let list = if role == Role::Operand {
        quote!(operands)
    } else {
        quote!(results)
    };
    let idents = model.all(role).map(|field| &field.ident);
    if model.varying(role).next().is_none() {
        return quote!(let &[#(#idents),*] = #ir.#list(#op) else { return None };);
    }
    let values = model.all(role).map(
        |Field {
             arity, position, ..
         }| match arity {
            Arity::One => quote!(#groups.get(#position)[0]),
            Arity::Optional => quote!(#groups.get(#position).first().copied()),
            Arity::Many => quote!(#groups.many(#position)),
        },
    );
    quote! {
        let #groups = ::shale_ir::Groups::#list(#ir, #op)?;
        #(let #idents = #values;)*
    }
}

/// Binds every field but the attributes.
fn bind_structure(model: &Model) -> TokenStream {
    let (ir, op) = (hidden("ir"), hidden("op"));
    let (operands, results) = (
        bind_values(model, Role::Operand),
        bind_values(model, Role::Result),
    );
    let others = model.fields.iter().map(|Field { ident, role, arity, position, .. }| match (role, arity) {
        (Role::Region, _) => quote!(let #ident = *#ir.regions(#op).get(#position)?;),
        (Role::Successor, Arity::Many) => {
            quote!(let #ident = ::shale_ir::Successors::from_slice(#ir.edges(#op).get(#position..)?);)
        }
        (Role::Successor, _) => quote!(let #ident = *#ir.edges(#op).get(#position)?;),
        _ => quote!(),
    });
    quote!(#operands #results #(#others)*)
}

/// `OpDefinition::read`.
pub fn read(model: &Model) -> TokenStream {
    let (ir, op) = (hidden("ir"), hidden("op"));
    let attributes = model.all(Role::Attribute).map(
        |Field {
             ident, position, ..
         }| {
            quote!(let #ident = ::shale_ir::Property::from_slot(#ir, #ir.slots(#op)[#position])?;)
        },
    );
    let (structure, fields) = (bind_structure(model), hidden("fields"));
    let idents: Vec<_> = model.fields.iter().map(|field| &field.ident).collect();
    quote! {
        #[inline]
        fn read(#ir: &::shale_ir::Ir, #op: ::shale_ir::Op) -> Option<Self> {
            #structure
            #(#attributes)*
            let #fields = Self { #(#idents),* };
            // A field defines the op even if no pass reads it, so none is dead code.
            #(let _ = &#fields.#idents;)*
            Some(#fields)
        }
    }
}

fn parameter(
    model: &Model,
    Field {
        ident,
        ty,
        role,
        arity,
        ..
    }: &Field,
) -> Option<TokenStream> {
    let item = match role {
        Role::Operand => quote!(::shale_ir::Value),
        Role::Result if !model.infers_result() => quote!(::shale_ir::Type),
        Role::Successor => quote!((::shale_ir::Block, &[::shale_ir::Value])),
        Role::Attribute => quote!(#ty),
        Role::Result | Role::Region => return None,
    };
    Some(match arity {
        Arity::One => quote!(#ident: #item),
        Arity::Optional => quote!(#ident: Option<#item>),
        Arity::Many => quote!(#ident: &[#item]),
    })
}

/// The parameter of a field, as a slice.
fn slice(Field { ident, arity, .. }: &Field) -> TokenStream {
    match arity {
        Arity::One => quote!(::std::slice::from_ref(&#ident)),
        Arity::Optional => quote!(#ident.as_slice()),
        Arity::Many => quote!(#ident),
    }
}

/// The parameters of a role, as one slice.
fn joined(model: &Model, role: Role) -> TokenStream {
    let (idents, slices) = (
        model.all(role).map(|field| &field.ident),
        model.all(role).map(slice),
    );
    match (model.varying(role).count(), model.all(role).count()) {
        (0, _) => quote!(&[#(#idents),*]),
        (_, 1) => quote!(#(#slices)*),
        _ => {
            quote!(&[#(#slices),*].into_iter().flatten().copied().collect::<::shale_ir::SmallVec<[_; 8]>>())
        }
    }
}

/// `build`.
pub fn build(model: &Model) -> TokenStream {
    let [builder, ir, op, operands, types, slots, read] =
        ["builder", "ir", "op", "operands", "types", "slots", "read"].map(hidden);
    let parameters = model
        .fields
        .iter()
        .filter_map(|field| parameter(model, field));
    let all_operands = joined(model, Role::Operand);
    let result_types = match &model.options.infer {
        Some(infer) => {
            quote!(&[((#infer) as fn(&mut ::shale_ir::Ir, &[::shale_ir::Value]) -> _)(#builder.ir, #operands)])
        }
        None if model.infers_result() => quote!(&[#builder.type_of(#operands[0])]),
        None => joined(model, Role::Result),
    };
    let attributes = model.all(Role::Attribute).map(|field| &field.ident);
    let sizes = model.is_segmented().then(|| {
        let slices = model.all(Role::Operand).map(slice);
        quote!(Some(::shale_ir::Groups::sizes(#builder.ir, &[#(#slices.len()),*])))
    });
    let regions = model
        .all(Role::Region)
        .map(|_| quote!(#builder.add_region(#op);));
    let successors = model.all(Role::Successor).map(slice);
    let (structure, idents) = (
        bind_structure(model),
        model.fields.iter().map(|field| &field.ident),
    );
    quote! {
        /// Makes the op where `builder` is.
        #[allow(clippy::too_many_arguments, reason = "one for each field")]
        pub fn build(#builder: &mut ::shale_ir::Builder, #(#parameters),*) -> ::shale_ir::View<Self> {
            let #operands: &[::shale_ir::Value] = #all_operands;
            let #types: &[::shale_ir::Type] = #result_types;
            let #slots = [#(::shale_ir::Property::to_slot(&#attributes, #builder.ir),)* #sizes];
            let #op = #builder.create(&INFO, #operands, #types, &#slots);
            #(#regions)*
            #(for &(block, arguments) in #successors { #builder.add_edge(#op, block, arguments); })*
            let #read = |#ir: &::shale_ir::Ir| {
                #structure
                Some(Self { #(#idents),* })
            };
            ::shale_ir::View { op: #op, fields: #read(#builder.ir).expect("a new op has its own shape") }
        }
    }
}

/// `set_x` for each attribute and single operand `x`.
pub fn setters(model: &Model) -> TokenStream {
    let setter = |Field {
                      name,
                      ty,
                      role,
                      arity,
                      position,
                      ..
                  }: &Field| {
        let body = match (role, arity) {
            (Role::Attribute, _) => quote! {
                let slot = ::shale_ir::Property::to_slot(&new, ir);
                ir.set_slot(op, #position, slot);
            },
            (Role::Operand, Arity::One) => quote! {
                let groups = ::shale_ir::Groups::operands(ir, op).expect("the op has this kind's shape");
                ir.set_operand(op, groups.range(#position).start, new);
            },
            _ => return None,
        };
        let (setter, doc) = (
            format_ident!("set_{name}"),
            format!("Changes `{name}` of `op`, which is of this kind."),
        );
        Some(quote! {
            #[doc = #doc]
            #[inline]
            pub fn #setter(ir: &mut ::shale_ir::Ir, op: ::shale_ir::Op, new: #ty) { #body }
        })
    };
    model.fields.iter().filter_map(setter).collect()
}
