//! Calls of built-in functions: finds the generic type of a call, and holds it to its signature.

use shale_ir::SmallVec;
use shale_opencl::builtins::{Domain, Instance, Named};
use shale_opencl::{Builtin, Numeric, Scalar};
use shale_translate_cfamily::{Outcome, Point, Symbol};

use super::Checker;
use super::conversions::promoted;
use crate::program::{Operation, Typed};
use crate::ty::{Kind, Ty};

/// A call whose generic type is known.
#[derive(Clone, Copy)]
struct Call<'a, 'c> {
    instance: Instance<'c>,
    arguments: &'c [Typed<'a>],
}

/// The generic type that `arguments` ask for. A pointer settles it, then a vector, then the scalar
/// of the highest rank, where a constant gives way to what is not one.
fn deduce(domain: Domain, letters: &[u8], arguments: &[Typed]) -> Option<Numeric> {
    let given = |wanted: &'static [u8]| {
        letters
            .iter()
            .zip(arguments)
            .filter(move |(letter, _)| wanted.contains(letter))
            .map(|(_, &argument)| argument)
    };
    if let Domain::Texel(scalar) = domain {
        return Some(scalar.times(4));
    }
    let pointee = given(b"P").find_map(|pointer| pointer.ty.pointee()?.numeric());
    let ranked = given(b"TN").filter_map(|argument| {
        let numeric = argument.ty.numeric()?;
        Some((
            numeric.lanes,
            numeric.scalar.is_float(),
            argument.constant().is_none() || !numeric.scalar.is_float(),
            numeric.scalar,
        ))
    });
    let Some(found) = pointee.or(ranked.max().map(|(lanes, .., scalar)| scalar.times(lanes)))
    else {
        return (!letters.iter().any(|letter| b"TNP".contains(letter)))
            .then_some(Scalar::Int.into());
    };
    let found = if found.scalar == Scalar::Bool {
        promoted(found)
    } else {
        found
    };
    match domain {
        Domain::Integer | Domain::Word | Domain::Signed if found.scalar.is_float() => None,
        Domain::Word => Some(promoted(found)).filter(|word| word.scalar.size() == 4),
        Domain::Signed if !found.scalar.is_signed() => Some(promoted(found)),
        Domain::Float | Domain::Geometric if !found.scalar.is_float() => {
            (found.lanes == 1 && pointee.is_none()).then_some(Scalar::Float.into())
        }
        Domain::Geometric => Some(found).filter(|_| found.lanes <= 4),
        _ => Some(found),
    }
}

impl<'a> Call<'a, '_> {
    /// The type that `argument` must be converted to for `letter`, if it can be.
    fn parameter(self, letter: u8, argument: Typed<'a>) -> Option<Ty<'a>> {
        let (own, pointee) = (
            argument.ty.numeric(),
            argument.ty.pointee().and_then(Ty::numeric),
        );
        let fits = match letter {
            b'P' => pointee == Some(self.instance.generic),
            b'Q' => pointee.is_some_and(|pointee| {
                pointee.with(pointee.scalar.signed()) == self.instance.generic.with(Scalar::Int)
            }),
            b'H' => pointee.is_some_and(|pointee| pointee.size() == 2),
            b'p' => argument.ty.pointee().is_some(),
            b'n' => own.is_some(),
            b'g' => self.instance.image.is_some(),
            b'M' => own.is_some_and(|mask| {
                !mask.scalar.is_float() && mask.lanes == self.instance.generic.lanes
            }),
            b'c' => {
                let (own, wanted) = (
                    own?,
                    self.instance.image?.shape.coordinates().next_power_of_two(),
                );
                let is_sampled = self.arguments[1].ty.numeric().is_none()
                    || self.arguments[1].integer().is_some()
                        && !std::ptr::eq(argument, self.arguments[1]);
                let scalar = if own.scalar.is_float() && is_sampled {
                    Scalar::Float
                } else {
                    Scalar::Int
                };
                return (own.lanes == 1 || own == scalar.times(wanted))
                    .then(|| scalar.times(wanted).into());
            }
            b's' => return Some(Kind::Sampler.into()),
            b'*' => {
                return Some(own.map_or(argument.ty, |own| promoted(own).into()))
                    .filter(|ty| !ty.is_aggregate() && !ty.is_void());
            }
            _ => {
                return self
                    .instance
                    .numeric(letter)
                    .filter(|&wanted| own.is_some_and(|own| own.lanes == 1 || own == wanted))
                    .map(Ty::from);
            }
        };
        fits.then_some(argument.ty)
    }
}

/// The types of the parameters and of the result of the signature that takes `arguments`.
fn resolve<'a>(named: Named, arguments: &[Typed<'a>]) -> Option<(Vec<Ty<'a>>, Ty<'a>)> {
    let (result, letters) = named.function.signature(arguments.len())?;
    let numerics: SmallVec<[_; 4]> = arguments
        .iter()
        .map(|argument| argument.ty.numeric())
        .collect();
    let instance = Instance {
        named,
        generic: deduce(named.function.domain(), letters, arguments)?,
        arguments: &numerics,
        image: match arguments.first().map(|first| first.ty.kind) {
            Some(Kind::Image(image)) => Some(image),
            _ => None,
        },
    };
    let call = Call {
        instance,
        arguments,
    };
    let parameters = letters
        .iter()
        .chain(std::iter::repeat(&b'*'))
        .zip(arguments)
        .map(|(&letter, argument)| call.parameter(letter, argument));
    let result = match result {
        b'v' => Kind::Void.into(),
        b'=' => arguments[0].ty,
        letter => instance.numeric(letter)?.into(),
    };
    Some((parameters.collect::<Option<_>>()?, result)).filter(|_| instance.is_allowed())
}

/// `memory_order_seq_cst`
const SEQUENTIALLY_CONSISTENT: u32 = 5;

/// How many orders the function `name` leaves out. Those of C11's atomics are then the strongest,
/// while the atomics of OpenCL C 1.2, which share their rows, are relaxed.
fn implied_orders(name: &str) -> usize {
    const OF_C11: [&str; 5] = ["fetch_", "exchange", "load", "store", "flag_"];
    match name
        .strip_prefix("atomic_")
        .filter(|_| !name.ends_with("_explicit"))
    {
        Some(rest) if rest.starts_with("compare_exchange") => 2,
        Some(rest) => OF_C11.iter().any(|start| rest.starts_with(start)).into(),
        None => 0,
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn call_builtin(
        &mut self,
        point: Point,
        name: Symbol,
        mut named: Named,
        arguments: &[Typed<'a>],
    ) -> Outcome<Typed<'a>> {
        let first = arguments.first().and_then(|first| first.ty.numeric());
        if named.function == Builtin::Dot
            && first.is_some_and(|first| first.lanes > 1 && !first.scalar.is_float())
        {
            named.function = Builtin::IntegerDot;
        }
        // A name that implies orders has only the shortest signature of its row.
        let implied = implied_orders(self.spelling(name));
        let is_too_long = implied > 0
            && (0..arguments.len()).any(|fewer| named.function.signature(fewer).is_some());
        let Some((parameters, result)) = resolve(named, arguments).filter(|_| !is_too_long) else {
            let types: Vec<_> = arguments
                .iter()
                .map(|argument| argument.ty.to_string())
                .collect();
            return self.fail(
                point,
                format!(
                    "no form of '{}' takes ({})",
                    self.spelling(name),
                    types.join(", ")
                ),
            );
        };
        let mut converted: Vec<_> = arguments
            .iter()
            .zip(parameters)
            .map(|(argument, ty)| self.convert(argument, ty))
            .collect::<Outcome<_>>()?;
        let order = self.integer(point, Scalar::Uint, SEQUENTIALLY_CONSISTENT);
        converted.extend(std::iter::repeat_n(order, implied));
        Ok(match (named.function, &converted[..]) {
            (Builtin::As, [value])
                if let Some(bits) = value.constant()
                    && bits.len() as u32 == named.numeric.lanes
                    && named.numeric.scalar.size() == first.map_or(0, |it| it.scalar.size()) =>
            {
                self.constant(point, named.numeric, bits)
            }
            (Builtin::Printf, _) if !self.options.without_double => {
                let promote = |&value: &Typed<'a>| match value.ty.scalar() {
                    Some(scalar) if scalar.is_float() => {
                        self.cast_numeric(value, Scalar::Double.into())
                    }
                    _ => value,
                };
                let promoted = self
                    .arena
                    .alloc_slice_fill_iter(converted.iter().map(promote));
                self.node(
                    point,
                    result,
                    Operation::Builtin(Builtin::Printf, None, promoted),
                )
            }
            (Builtin::Convert, [value]) if named.rounding.is_none() => {
                self.cast_numeric(value, named.numeric)
            }
            (Builtin::AsyncWorkGroupCopy | Builtin::AsyncWorkGroupStridedCopy, [target, ..]) => {
                self.group_copy(point, target, &converted)
            }
            (function, _) => self.node(
                point,
                result,
                Operation::Builtin(
                    function,
                    named.rounding,
                    self.arena.alloc_slice_copy(&converted),
                ),
            ),
        })
    }

    /// A pointer has no type in the IR, so a copy is told what it moves and which side has the stride.
    fn group_copy(&self, point: Point, target: Typed<'a>, arguments: &[Typed<'a>]) -> Typed<'a> {
        let pointee = target.ty.pointee().unwrap_or(target.ty);
        let element = pointee.numeric().unwrap_or(Scalar::Uchar.into());
        let one = self.integer(point, Scalar::Uint, 1);
        let stride = if let [_, _, _, stride, _] = *arguments {
            stride
        } else {
            one
        };
        let strides = if pointee.qualifiers.space == Some(shale_opencl::Space::Local) {
            [one, stride]
        } else {
            [stride, one]
        };
        let sample = self.constant(point, element, &[0; 16][..element.lanes as usize]);
        let operands = [
            target,
            arguments[1],
            arguments[2],
            strides[0],
            strides[1],
            sample,
            arguments[arguments.len() - 1],
        ];
        self.node(
            point,
            Scalar::Uint,
            Operation::Builtin(
                Builtin::AsyncWorkGroupStridedCopy,
                None,
                self.arena.alloc(operands),
            ),
        )
    }
}
