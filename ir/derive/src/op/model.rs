//! What the struct and its `#[op(...)]` say, checked.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::{
    Data, DeriveInput, Error, Expr, GenericArgument, Ident, LitStr, Path, PathArguments, Result,
    Token, Type,
};

/// What a field is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Operand,
    Result,
    Attribute,
    Region,
    Successor,
}

/// How many values or edges a field has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Many,
}

impl ToTokens for Arity {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::One => quote!(::shale_ir::Arity::One),
            Self::Optional => quote!(::shale_ir::Arity::Optional),
            Self::Many => quote!(::shale_ir::Arity::Many),
        });
    }
}

/// One field of the struct.
pub struct Field {
    pub ident: Ident,
    pub name: String,
    pub ty: Type,
    pub role: Role,
    pub arity: Arity,
    pub constraint: Option<Type>,
    /// Among the fields of its role.
    pub position: usize,
}

/// The last name of a type's path, and its first type argument.
fn outermost(ty: &Type) -> (String, Option<&Type>) {
    let Some(last) = (if let Type::Path(ty) = ty {
        ty.path.segments.last()
    } else {
        None
    }) else {
        return (String::new(), None);
    };
    let argument = match &last.arguments {
        PathArguments::AngleBracketed(list) => list.args.first(),
        _ => None,
    };
    (
        last.ident.to_string(),
        if let Some(GenericArgument::Type(ty)) = argument {
            Some(ty)
        } else {
            None
        },
    )
}

fn classify(ty: &Type) -> Result<(Role, Arity, Option<Type>)> {
    let (name, argument) = outermost(ty);
    let (role, arity) = match (name.as_str(), argument) {
        ("Operand", _) => (Role::Operand, Arity::One),
        ("Operands", _) => (Role::Operand, Arity::Many),
        ("OpResult", _) => (Role::Result, Arity::One),
        ("OpResults", _) => (Role::Result, Arity::Many),
        ("Successor", _) => (Role::Successor, Arity::One),
        ("Successors", _) => (Role::Successor, Arity::Many),
        ("Region", _) => (Role::Region, Arity::One),
        ("Value", _) => {
            return Err(Error::new_spanned(
                ty,
                "write `Operand` or `OpResult` to say which it is",
            ));
        }
        ("Option" | "Vec", Some(inner)) => {
            return match classify(inner)? {
                (Role::Attribute, ..) => Ok((Role::Attribute, Arity::One, None)),
                (role @ (Role::Operand | Role::Result), Arity::One, constraint)
                    if name == "Option" =>
                {
                    Ok((role, Arity::Optional, constraint))
                }
                _ => Err(Error::new_spanned(
                    ty,
                    "for any number of them, write `Operands`, `OpResults` or `Successors`",
                )),
            };
        }
        _ => return Ok((Role::Attribute, Arity::One, None)),
    };
    Ok((role, arity, argument.cloned()))
}

/// What `#[op(...)]` says.
#[derive(Default)]
pub struct Options {
    name: Option<LitStr>,
    pub dialect: Option<Path>,
    pub code: Option<Expr>,
    pub traits: Vec<Ident>,
    pub format: Option<LitStr>,
    /// `print` and `parse`.
    pub custom: (Option<Expr>, Option<Expr>),
    pub infer: Option<Expr>,
    pub verify: Option<Expr>,
    pub interfaces: Vec<Expr>,
    pub single_block: bool,
}

fn list<T: Parse>(meta: &ParseNestedMeta) -> Result<impl Iterator<Item = T> + use<T>> {
    let content;
    syn::parenthesized!(content in meta.input);
    Ok(content.parse_terminated(T::parse, Token![,])?.into_iter())
}

impl Options {
    fn read(&mut self, meta: &ParseNestedMeta) -> Result<()> {
        match meta.path.require_ident()?.to_string().as_str() {
            "name" => self.name = Some(meta.value()?.parse()?),
            "dialect" => self.dialect = Some(meta.value()?.parse()?),
            "code" => self.code = Some(meta.value()?.parse()?),
            "traits" => self.traits.extend(list::<Ident>(meta)?),
            "format" => self.format = Some(meta.value()?.parse()?),
            "print" => self.custom.0 = Some(meta.value()?.parse()?),
            "parse" => self.custom.1 = Some(meta.value()?.parse()?),
            "infer" => self.infer = Some(meta.value()?.parse()?),
            "verify" => self.verify = Some(meta.value()?.parse()?),
            "interfaces" => self.interfaces.extend(list::<Expr>(meta)?),
            "single_block" => self.single_block = true,
            _ => {
                return Err(meta.error(
                    "expected `name`, `dialect`, `code`, `traits`, `format`, `print`, `parse`, `infer`, \
                     `verify`, `interfaces` or `single_block`",
                ));
            }
        }
        Ok(())
    }

    fn find_trait(&self, name: &str) -> Option<&Ident> {
        self.traits.iter().find(|found| *found == name)
    }
}

/// An op's definition.
pub struct Model {
    pub ident: Ident,
    pub name: LitStr,
    pub options: Options,
    pub fields: Vec<Field>,
}

impl Model {
    pub fn new(input: &DeriveInput) -> Result<Self> {
        let ident = input.ident.clone();
        let unsuited = || {
            Error::new(
                input.ident.span(),
                "an op is a struct with named fields and no generics",
            )
        };
        let (Data::Struct(data), true) = (&input.data, input.generics.params.is_empty()) else {
            return Err(unsuited());
        };
        let mut options = Options::default();
        for attribute in input
            .attrs
            .iter()
            .filter(|found| found.path().is_ident("op"))
        {
            attribute.parse_nested_meta(|meta| options.read(&meta))?;
        }
        let mut fields: Vec<Field> = Vec::new();
        for field in &data.fields {
            let ident = field.ident.clone().ok_or_else(unsuited)?;
            let (role, arity, constraint) = classify(&field.ty)?;
            let position = fields.iter().filter(|other| other.role == role).count();
            let name = ident.unraw().to_string();
            fields.push(Field {
                ident,
                name,
                ty: field.ty.clone(),
                role,
                arity,
                constraint,
                position,
            });
        }
        let name = crate::qualified_name(options.name.take(), &ident, "op")?;
        let model = Self {
            ident,
            name,
            options,
            fields,
        };
        model.check().map(|()| model)
    }

    fn check(&self) -> Result<()> {
        let options = &self.options;
        let error = |at: &Ident, message: &str| Err(Error::new(at.span(), message));
        if let Some(field) = self.fields.iter().find(|field| field.name == "op") {
            return error(
                &field.ident,
                "`op` is the op itself in a `View`: give the field another name",
            );
        }
        if let Some(second) = self.varying(Role::Result).nth(1) {
            return error(&second.ident, "only one result may vary in number");
        }
        let successors = self.all(Role::Successor).count();
        if let Some(early) = self
            .varying(Role::Successor)
            .find(|field| field.position + 1 < successors)
        {
            return error(&early.ident, "only the last successor may vary in number");
        }
        if !matches!(
            (&options.custom, &options.format),
            ((None, None), _) | ((Some(_), Some(_)), None)
        ) {
            return error(
                &self.ident,
                "give either `format`, or both `print` and `parse`",
            );
        }
        if let Some(symbol) = options
            .find_trait("Symbol")
            .filter(|_| self.field("sym_name").is_none())
        {
            return error(symbol, "a symbol needs a field `sym_name: Name`");
        }
        if let Some(successor) = self
            .all(Role::Successor)
            .next()
            .filter(|_| options.find_trait("Terminator").is_none())
        {
            return error(
                &successor.ident,
                "an op with successors needs `traits(Terminator)`",
            );
        }
        match &options.infer {
            Some(infer) if !self.has_one_result() => Err(Error::new_spanned(
                infer,
                "`infer` needs exactly one result",
            )),
            _ => Ok(()),
        }
    }

    pub fn all(&self, role: Role) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().filter(move |field| field.role == role)
    }

    pub fn varying(&self, role: Role) -> impl Iterator<Item = &Field> {
        self.all(role).filter(|field| field.arity != Arity::One)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// Whether a slot must say how many values each operand has.
    pub fn is_segmented(&self) -> bool {
        self.varying(Role::Operand).count() > 1
    }

    fn has_one_result(&self) -> bool {
        self.all(Role::Result)
            .map(|field| field.arity)
            .eq([Arity::One])
    }

    /// Whether the type of the result follows from the operands.
    pub fn infers_result(&self) -> bool {
        let has_operand = self
            .all(Role::Operand)
            .next()
            .is_some_and(|first| first.arity == Arity::One);
        let same = self
            .options
            .find_trait("SameOperandsAndResultType")
            .is_some();
        self.options.infer.is_some() || same && has_operand && self.has_one_result()
    }
}
