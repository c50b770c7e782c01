//! The notation of the table's signatures.
//!
//! `|` separates overloads. An overload is `guard: result (parameter, ...)`, where the optional
//! guard names the objects that have it. A parameter is `type name`, after `?` if it may be left
//! out and after `out` or `ref`; `...` takes any further arguments.
//!
//! | Type | Means |
//! |---|---|
//! | `float3`, `uint` | itself |
//! | `T` | the scalar that the arguments have in common, within the row's domain |
//! | `E` | the scalar of the object's element |
//! | `T<*>`, `bool<*>` | the shape that the arguments have in common |
//! | `T<n>`, `T<r.c>` | a vector and a matrix; each letter is the least size given for it |
//! | `<C>`, `<A>`, `<L>` | a texture's coordinates; its axes; its coordinates and a mip level |
//! | `<O>` | an offset, which a cube and a buffer do not take |
//! | `element` | the object's element |
//! | `R` | the template argument, or else the argument's own type, or else `uint` |
//! | `size` | one `uint` for each extent of the texture |
//! | `any`, `struct`, `string`, `scene`, `pointer` | the argument as it is, if of that sort |
//! | `sampler`, `comparer`, `any_sampler` | likewise; a `vk::SampledTexture` does not take one |

use crate::{Dimension, ResourceKind, ResourceType};

/// How an argument reaches an intrinsic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// Converted to the parameter's type.
    In,
    /// A result of the op, to be converted and stored to the argument.
    Out,
    /// The argument's own place, not a copy.
    Place,
}

#[derive(Clone, Copy)]
pub(super) struct Parameter {
    pub ty: &'static str,
    pub name: &'static str,
    pub passing: Passing,
    pub optional: bool,
}

/// One overload, as it is for one object.
#[derive(Clone, Copy)]
pub(super) struct Signature {
    pub result: &'static str,
    parameters: &'static str,
    object: Option<ResourceType>,
}

/// `text` before and after the first `sign`. On a few bytes it is faster than `split_once`.
pub(super) fn cut(text: &str, sign: u8) -> Option<(&str, &str)> {
    let position = text.bytes().position(|byte| byte == sign)?;
    Some((&text[..position], &text[position + 1..]))
}

/// The overloads in `signatures` that `object` has.
pub(super) fn overloads(
    signatures: &'static str,
    object: Option<ResourceType>,
) -> impl Iterator<Item = Signature> {
    signatures.split('|').filter_map(move |overload| {
        let (head, parameters) = overload
            .trim_ascii()
            .strip_suffix(')')
            .and_then(|it| cut(it, b'('))?;
        let (guard, result) = cut(head, b':').unwrap_or(("", head));
        let applies = object.is_none_or(|object| {
            guard
                .split_ascii_whitespace()
                .all(|word| holds(word, &object))
        });
        applies.then_some(Signature {
            result: result.trim_ascii(),
            parameters,
            object,
        })
    })
}

/// Whether `object` is what a word of a guard asks for.
fn holds(word: &str, object: &ResourceType) -> bool {
    if let Some(word) = word.strip_prefix('!') {
        return !holds(word, object);
    }
    match word {
        "image" => object.is_image(),
        "mips" => object.has_mips(),
        "multisampled" => object.multisampled,
        "writable" => object.is_writable(),
        "2d" => object.dimension == Dimension::Two,
        "3d" => object.dimension == Dimension::Three,
        "cube" => object.dimension == Dimension::Cube,
        "gathers" => {
            object.has_mips() && matches!(object.dimension, Dimension::Two | Dimension::Cube)
        }
        "feedback" => object.kind == ResourceKind::FeedbackTexture,
        "indexed" => object.kind == ResourceKind::StructuredBuffer,
        "append" => object.kind == ResourceKind::AppendBuffer,
        "consume" => object.kind == ResourceKind::ConsumeBuffer,
        _ => false,
    }
}

impl Signature {
    pub fn is_variadic(self) -> bool {
        self.parameters.ends_with("...")
    }

    pub fn parameters(self) -> impl Iterator<Item = Parameter> + Clone {
        let parameters = self.parameters.split([',']).filter_map(Parameter::parse);
        parameters
            .flat_map(move |parameter| std::iter::repeat_n(parameter, self.repeats(parameter.ty)))
    }

    /// How many arguments a parameter of type `ty` stands for.
    fn repeats(self, ty: &str) -> usize {
        let Some(object) = self.object else { return 1 };
        match ty {
            "size" => object.extents().into(),
            "int<O>" => usize::from(!matches!(
                object.dimension,
                Dimension::Cube | Dimension::Linear
            )),
            "sampler" | "comparer" | "any_sampler" => {
                usize::from(object.kind != ResourceKind::SampledTexture)
            }
            _ => 1,
        }
    }
}

impl Parameter {
    fn parse(text: &'static str) -> Option<Self> {
        let text = text.trim_ascii_start();
        let (optional, text) = text
            .strip_prefix('?')
            .map_or((false, text), |text| (true, text));
        let (passing, text) = match cut(text, b' ')? {
            ("out", rest) => (Passing::Out, rest),
            ("ref", rest) => (Passing::Place, rest),
            _ => (Passing::In, text),
        };
        let (ty, name) = cut(text, b' ')?;
        Some(Self {
            ty,
            name,
            passing,
            optional,
        })
    }
}
