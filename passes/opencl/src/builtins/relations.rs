//! Relational functions (OpenCL C 6.15.6).

use shale_opencl::Builtin::*;
use shale_opencl::Scalar;

use super::Call;
use crate::term::Term;

pub fn lower<'a>(call: Call<'a, '_>) -> Option<Term<'a>> {
    let truth = match (call.function, call.arguments) {
        (Isequal, &[x, y]) => x.equals(y),
        (Isnotequal, &[x, y]) => x.differs(y),
        (Isgreater, &[x, y]) => x.greater(y),
        (Isgreaterequal, &[x, y]) => x.at_least(y),
        (Isless, &[x, y]) => x.less(y),
        (Islessequal, &[x, y]) => x.at_most(y),
        (Islessgreater, &[x, y]) => x.less(y) | x.greater(y),
        (Isordered, &[x, y]) => !(x.is_nan() | y.is_nan()),
        (Isunordered, &[x, y]) => x.is_nan() | y.is_nan(),
        (Isfinite, &[x]) => x.is_finite(),
        (Isinf, &[x]) => x.is_infinite(),
        (Isnan, &[x]) => x.is_nan(),
        (Isnormal, &[x]) => {
            let least = match x.ty.scalar {
                Scalar::Half => 2_f64.powi(-14),
                Scalar::Float => f32::MIN_POSITIVE.into(),
                _ => f64::MIN_POSITIVE,
            };
            x.abs().at_least(least) & !x.is_infinite()
        }
        (Signbit, &[x]) => x.has_sign(),
        (Any, &[x]) => x.reduce(|any, next| any | next).has_sign(),
        (All, &[x]) => x.reduce(|all, next| all & next).has_sign(),
        (Select, &[x, y, mask]) => {
            return Some(x.unless(
                if mask.ty.lanes == 1 {
                    mask.cast(Scalar::Bool)
                } else {
                    mask.has_sign()
                },
                y,
            ));
        }
        (Bitselect, &[x, y, mask]) => {
            let [x, y, mask] = [x, y, mask].map(|term| term.bitcast(term.ty.scalar.unsigned()));
            return Some((x ^ ((x ^ y) & mask)).bitcast(call.result.scalar));
        }
        _ => return None,
    };
    Some(truth.cast(call.result.scalar))
}
