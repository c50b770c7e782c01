//! Loads and stores of vectors (OpenCL C 6.15.7), and shuffles (6.15.13).

use shale_opencl::Builtin::*;
use shale_opencl::{Numeric, Rounding, Scalar};

use super::Call;
use super::conversions::{from_half, to_half};
use crate::term::{Term, Terms};

pub fn lower<'a>(call: Call<'a, '_>) -> Option<Term<'a>> {
    let emitter = call.emitter;
    // Only the forms with an `a` give three lanes the room of four.
    let at = |pointer: Term, index, ty: Numeric| {
        let stride = if matches!(call.function, VloadaHalf | VstoreaHalf) {
            ty.size()
        } else {
            ty.lanes * ty.scalar.size()
        };
        emitter.offset(pointer.value, index, stride)
    };
    let load = |pointer, index, ty: Numeric| {
        emitter.load(at(pointer, index, ty), ty, ty.scalar.size(), false)
    };
    let store = |pointer, index, value: Term<'a>| {
        emitter.store(
            at(pointer, index, value.ty),
            value,
            value.ty.scalar.size(),
            false,
        );
        call.nothing()
    };
    Some(match (call.function, call.arguments) {
        (Vload, &[index, pointer]) => load(pointer, index, call.result),
        (Vstore, &[value, index, pointer]) => store(pointer, index, value),
        (VloadHalf | VloadaHalf, &[index, pointer]) => emitter.vector(
            load(pointer, index, call.result.with(Scalar::Ushort))
                .lanes()
                .into_iter()
                .map(from_half),
        ),
        (VstoreHalf | VstoreaHalf, &[value, index, pointer]) => store(
            pointer,
            index,
            to_half(value, call.rounding.unwrap_or(Rounding::NearestEven)),
        ),
        (Shuffle | Shuffle2, &[ref sources @ .., mask]) if !sources.is_empty() => {
            let lanes: Terms = sources.iter().flat_map(|source| source.lanes()).collect();
            let mask = mask.cast(Scalar::Uint);
            // Each bit of the mask halves the choice.
            let mut choices: Terms = lanes
                .iter()
                .map(|lane| lane.spread(mask.ty.lanes))
                .collect();
            for bit in 0..lanes.len().next_power_of_two().ilog2() {
                let is_odd = (mask & (1_u64 << bit)).differs(0);
                choices = choices
                    .chunks(2)
                    .map(|pair| pair[0].unless(is_odd, pair[pair.len() - 1]))
                    .collect();
            }
            choices[0]
        }
        _ => return None,
    })
}
