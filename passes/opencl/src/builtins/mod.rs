//! The built-in functions as SPIR-V. Each module lowers those of one section of the specification,
//! and gives nothing for any other.

mod conversions;
mod elementary;
mod geometry;
mod images;
mod integers;
mod math;
mod printf;
mod relations;
mod special;
mod subgroups;
mod synchronization;
mod vectors;
mod work_items;

use shale_ir::{Diagnostic, Result, Value};
use shale_opencl::{Builtin, Numeric, Rounding};

use crate::interface::{Interface, KernelInterface};
use crate::term::{Emitter, Term};
pub use images::fact_needed;
pub use synchronization::{scope, semantics};

/// A call of a built-in function.
#[derive(Clone, Copy)]
pub struct Call<'a, 'c> {
    pub emitter: Emitter<'a>,
    pub function: Builtin,
    pub rounding: Option<Rounding>,
    /// Of a pointer, an image or a sampler, only the value means anything.
    pub arguments: &'c [Term<'a>],
    /// The arguments as they were before the conversion.
    pub sources: &'c [Value],
    pub result: Numeric,
}

/// Lowers `call`, and returns its result. A function that has none may return anything.
pub fn lower<'a>(
    call: Call<'a, '_>,
    interface: &mut Interface,
    kernel: &mut KernelInterface,
) -> Result<Option<Term<'a>>> {
    let name = call.function.keyword();
    if name.contains("sub_group") && interface.target.spirv_minor < 3 {
        return Err(Diagnostic::error(format!(
            "'{name}' needs -spv-version=1.3 or later"
        )));
    }
    let lowered = work_items::lower(call, interface, kernel)
        .or_else(|| math::lower(call, interface.target.native_math))
        .or_else(|| integers::lower(call))
        .or_else(|| relations::lower(call))
        .or_else(|| conversions::lower(call))
        .or_else(|| vectors::lower(call))
        .or_else(|| synchronization::lower(call, interface, kernel))
        .or_else(|| subgroups::lower(call, interface, kernel));
    match lowered {
        Some(_) => Ok(lowered),
        None if call.function == Builtin::Printf => printf::lower(call, interface).map(Some),
        None if name.contains("image") => images::lower(call, interface, kernel),
        None => Err(Diagnostic::error(format!(
            "'{name}' cannot take these arguments"
        ))),
    }
}

impl<'a> Call<'a, '_> {
    /// What a function without a result returns.
    fn nothing(self) -> Term<'a> {
        self.emitter.undefined(self.result)
    }
}
