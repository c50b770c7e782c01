//! Picks the overload of an intrinsic that fits a call best, and works out its types.

use shale_ir::{Ir, Type};
use smallvec::SmallVec;

use super::Intrinsic;
use super::signature::{self, Parameter, Passing, Signature, cut};
use crate::{
    BufferPointerType, Numeric, ResourceKind, ResourceType, Scalar, Shape, StringType, StructType,
};

/// The types in a call of an intrinsic. None is a place.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arguments<'a> {
    /// The object whose method is called.
    pub object: Option<ResourceType>,
    /// The `T` of `Load<T>`.
    pub template: Option<Type>,
    /// The number of `vk::static_pointer_cast<T, N>`, or 0.
    pub alignment: u32,
    pub types: &'a [Type],
}

/// The overload that a call means. No type in it is that of a literal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overload {
    /// For each argument, how it is passed and the type that it has there.
    pub parameters: SmallVec<[(Passing, Type); 8]>,
    /// The type of what it returns, unless that is void.
    pub result: Option<Type>,
}

/// A type that need not be interned yet, so that a call can be checked without changing the IR.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sketch {
    Numeric(Numeric),
    Pointer(BufferPointerType),
    Other(Type),
}

impl Sketch {
    pub fn of(ir: &Ir, ty: Type) -> Self {
        let numeric = ty.get(ir).copied().map(Self::Numeric);
        numeric
            .or_else(|| ty.get(ir).copied().map(Self::Pointer))
            .unwrap_or(Self::Other(ty))
    }

    /// The same, but not the type of a literal.
    fn concrete(self) -> Self {
        match self {
            Self::Numeric(numeric) => Self::Numeric(numeric.with_scalar(numeric.scalar.concrete())),
            _ => self,
        }
    }

    pub fn numeric(self, ir: &Ir) -> Option<Numeric> {
        match self {
            Self::Numeric(numeric) => Some(numeric),
            Self::Pointer(_) => None,
            Self::Other(ty) => Numeric::of(ir, ty),
        }
    }

    fn intern(self, ir: &mut Ir) -> Type {
        match self {
            Self::Numeric(numeric) => ir.intern(numeric),
            Self::Pointer(pointer) => ir.intern(pointer),
            Self::Other(ty) => ty,
        }
    }
}

/// An overload that fits a call.
pub(super) struct Fit {
    cost: u32,
    pub parameters: SmallVec<[(Passing, Sketch); 8]>,
    pub result: Option<Sketch>,
}

// What a conversion of an argument costs. The overload with the least sum wins.
const OTHER_SCALAR: u32 = 1;
const FEWER_COMPONENTS: u32 = 4;
const OTHER_SHAPE: u32 = 16;
const SPLAT: u32 = 64;
const ONLY_FIRST_COMPONENT: u32 = 256;
const AS_IT_IS: u32 = 1024;

impl Intrinsic {
    /// The overload that fits `arguments` best, if one fits.
    pub fn resolve(self, ir: &mut Ir, arguments: Arguments) -> Option<Overload> {
        let overloads = signature::overloads(self.row().signatures, arguments.object);
        let fitting = overloads.filter_map(|signature| self.fit(ir, signature, arguments));
        let Fit {
            parameters, result, ..
        } = fitting.min_by_key(|fit| fit.cost)?;
        Some(Overload {
            parameters: parameters
                .into_iter()
                .map(|(passing, ty)| (passing, ty.intern(ir)))
                .collect(),
            result: result.map(|ty| ty.intern(ir)),
        })
    }

    /// Its overloads for `object`, spelled for a message.
    pub fn candidates(self, object: Option<ResourceType>) -> Vec<String> {
        let variables = Variables {
            arguments: Arguments {
                object,
                ..Arguments::default()
            },
            ..Variables::default()
        };
        let spell = |ty: &str| match ty.strip_suffix('>').and_then(|ty| ty.split_once('<')) {
            Some((scalar, size @ ("A" | "C" | "L" | "O" | "4"))) => {
                format!("{scalar}{}", variables.size(size))
            }
            _ if ty == "size" => "uint".to_owned(),
            _ => ty.replace('.', ", "),
        };
        let spell_parameter = |parameter: Parameter| {
            let passing = ["", "out ", "inout "][parameter.passing as usize];
            let text = format!("{passing}{} {}", spell(parameter.ty), parameter.name);
            if parameter.optional {
                format!("[{text}]")
            } else {
                text
            }
        };
        let spell_overload = |signature: Signature| {
            let parameters: Vec<_> = signature.parameters().map(spell_parameter).collect();
            format!(
                "{} {}({})",
                spell(signature.result),
                self.name(),
                parameters.join(", ")
            )
        };
        signature::overloads(self.row().signatures, object)
            .map(spell_overload)
            .collect()
    }

    pub(super) fn fit(self, ir: &Ir, signature: Signature, arguments: Arguments) -> Option<Fit> {
        let mut parameters: SmallVec<[Parameter; 10]> = signature.parameters().collect();
        let count = arguments.types.len();
        let too_few = parameters.get(count).is_some_and(|next| !next.optional);
        if too_few || count > parameters.len() && !signature.is_variadic() {
            return None;
        }
        parameters.resize(
            count,
            Parameter {
                ty: "any",
                name: "",
                passing: Passing::In,
                optional: true,
            },
        );

        let mut variables = Variables {
            arguments,
            template: arguments.template.map(|ty| Sketch::of(ir, ty)),
            ..Variables::default()
        };
        for (parameter, &given) in parameters.iter().zip(arguments.types) {
            variables.bind(ir, parameter, given);
        }
        if let Some(scalar) = variables.scalar {
            variables.scalar = Some(self.row().domain.admit(scalar)?);
        }

        let mut overload = Fit {
            cost: 0,
            parameters: SmallVec::new(),
            result: None,
        };
        for (parameter, &given) in parameters.iter().zip(arguments.types) {
            let wanted = variables.parameter_type(ir, parameter.ty, given)?;
            let given = Sketch::of(ir, given);
            overload.cost += match parameter.passing {
                Passing::In => cost(ir, given, wanted)? + AS_IT_IS * u32::from(parameter.ty == "R"),
                Passing::Out => cost(ir, wanted, given)?,
                Passing::Place => cost(ir, given, wanted)
                    .filter(|cost| cost % OTHER_SHAPE == 0 && *cost <= OTHER_SHAPE)?,
            };
            let wanted = if parameter.passing == Passing::Place {
                given
            } else {
                wanted
            };
            overload.parameters.push((parameter.passing, wanted));
        }
        if signature.result != "void" {
            overload.result = Some(variables.resolve(ir, signature.result)?);
        }
        Some(overload)
    }
}

/// What the letters of a signature stand for in one call.
#[derive(Default)]
struct Variables<'a> {
    arguments: Arguments<'a>,
    /// `R`.
    template: Option<Sketch>,
    /// `T`.
    scalar: Option<Scalar>,
    /// Whether a place has fixed `T`.
    fixed: bool,
    /// `<*>`.
    shape: Option<Shape>,
    /// The sizes, by letter.
    sizes: [Option<u8>; 26],
}

impl Variables<'_> {
    fn bind(&mut self, ir: &Ir, parameter: &Parameter, given: Type) {
        if parameter.passing == Passing::Out {
            return;
        }
        if parameter.ty == "R" && self.template.is_none() {
            self.template = Some(Sketch::of(ir, given).concrete());
        }
        let Some(given) = Numeric::of(ir, given) else {
            return;
        };
        let (scalar, shape) = split(parameter.ty);
        if scalar == "T" && !self.fixed {
            self.scalar = Some(
                self.scalar
                    .map_or(given.scalar, |known| Scalar::common(known, given.scalar)),
            );
            self.fixed = parameter.passing == Passing::Place;
        }
        match (shape.as_bytes(), given.shape) {
            (b"*", shape) => {
                self.shape = Some(self.shape.map_or(shape, |known| common_shape(known, shape)))
            }
            (&[rows, b'.', columns], Shape::Matrix(row_count, column_count)) => {
                self.limit(rows, row_count);
                self.limit(columns, column_count);
            }
            (_, Shape::Scalar) => {}
            (&[letter], shape) => self.limit(letter, shape.count().min(4) as u8),
            _ => {}
        }
    }

    fn limit(&mut self, letter: u8, size: u8) {
        if let Some(known) = self.sizes.get_mut(usize::from(letter.wrapping_sub(b'a'))) {
            *known = Some(known.map_or(size, |known| known.min(size)));
        }
    }

    fn size(&self, letter: &str) -> u8 {
        let texture = self
            .arguments
            .object
            .unwrap_or(ResourceType::new(ResourceKind::Texture));
        match letter.as_bytes()[0] {
            b'A' | b'O' => texture.axes(),
            b'C' => texture.coordinates(),
            b'L' => texture.coordinates() + u8::from(texture.has_mips()),
            digit @ b'1'..=b'4' => digit - b'0',
            letter => self.sizes[usize::from(letter - b'a')].unwrap_or(1),
        }
    }

    /// The type that an argument of type `given` takes as a parameter written `ty`.
    fn parameter_type(&self, ir: &Ir, ty: &str, given: Type) -> Option<Sketch> {
        let kind = given.get::<ResourceType>(ir).map(|resource| resource.kind);
        let fits = match ty {
            "any" => true,
            "struct" => given.get::<StructType>(ir).is_some(),
            "string" => given.get::<StringType>(ir).is_some(),
            "pointer" => given.get::<BufferPointerType>(ir).is_some(),
            "scene" => kind == Some(ResourceKind::AccelerationStructure),
            "sampler" => kind == Some(ResourceKind::Sampler),
            "comparer" => kind == Some(ResourceKind::ComparisonSampler),
            "any_sampler" => matches!(
                kind,
                Some(ResourceKind::Sampler | ResourceKind::ComparisonSampler)
            ),
            _ => return self.resolve(ir, ty),
        };
        fits.then(|| Sketch::of(ir, given).concrete())
    }

    fn resolve(&self, ir: &Ir, ty: &str) -> Option<Sketch> {
        let element = self.arguments.object.and_then(|object| object.element);
        let uint = Numeric::scalar(Scalar::UInt);
        let (scalar, shape) = split(ty);
        let numeric = match scalar {
            "element" => return element.map(|element| Sketch::of(ir, element)),
            "R" => return self.template.or(Some(Sketch::Numeric(uint))),
            "pointer" => {
                let pointee = Some(self.arguments.template?);
                return Some(Sketch::Pointer(BufferPointerType {
                    pointee,
                    alignment: self.arguments.alignment,
                }));
            }
            "size" => uint,
            "T" => Numeric::scalar(self.scalar?),
            "E" => Numeric::scalar(Numeric::of(ir, element?)?.scalar),
            _ => Numeric::from_name(scalar)?,
        };
        let shape = match cut(shape, b'.') {
            Some((rows, columns)) => Shape::Matrix(self.size(rows), self.size(columns)),
            None if shape.is_empty() => numeric.shape,
            None if shape == "*" => self.shape?,
            None => Shape::of_length(self.size(shape).into()),
        };
        Some(Sketch::Numeric(numeric.with_shape(shape)))
    }
}

/// Splits `T<n>` into `T` and `n`.
fn split(ty: &str) -> (&str, &str) {
    ty.strip_suffix('>')
        .and_then(|ty| cut(ty, b'<'))
        .unwrap_or((ty, ""))
}

/// The shape that both are converted to: a single component spreads, and the rest are cut down.
fn common_shape(first: Shape, second: Shape) -> Shape {
    match (first, second) {
        (Shape::Scalar, other) | (other, Shape::Scalar) => other,
        _ if first.count() == 1 => second,
        _ if second.count() == 1 => first,
        (Shape::Matrix(rows, columns), Shape::Matrix(other_rows, other_columns)) => {
            Shape::Matrix(rows.min(other_rows), columns.min(other_columns))
        }
        _ if second.count() < first.count() => second,
        _ => first,
    }
}

/// What the implicit conversion from `from` to `to` costs, if there is one.
fn cost(ir: &Ir, from: Sketch, to: Sketch) -> Option<u32> {
    if from == to {
        return Some(0);
    }
    let (from, to) = (from.numeric(ir)?, to.numeric(ir)?);
    let is_line = |shape| {
        matches!(
            shape,
            Shape::Vector(_) | Shape::Matrix(1, _) | Shape::Matrix(_, 1)
        )
    };
    let (given, wanted) = (from.shape.count(), to.shape.count());
    let shape = match (from.shape, to.shape) {
        (from, to) if from == to => 0,
        _ if given == 1 && wanted == 1 => OTHER_SHAPE,
        _ if given == 1 => SPLAT,
        (_, Shape::Scalar) => ONLY_FIRST_COMPONENT,
        (Shape::Vector(_), Shape::Vector(_)) => (given > wanted).then_some(FEWER_COMPONENTS)?,
        (Shape::Matrix(rows, columns), Shape::Matrix(fewer_rows, fewer_columns)) => {
            (rows >= fewer_rows && columns >= fewer_columns).then_some(FEWER_COMPONENTS)?
        }
        _ if given == wanted => OTHER_SHAPE,
        (from, to) => (given > wanted && is_line(from) && is_line(to))
            .then_some(OTHER_SHAPE + FEWER_COMPONENTS)?,
    };
    Some(shape + OTHER_SCALAR * u32::from(from.scalar != to.scalar))
}
