//! The ops that stand for LLVM's instructions and declarations.

mod arithmetic;
mod control;
mod memory;
mod module;
mod values;

pub use arithmetic::*;
pub use control::*;
pub use memory::*;
pub use module::*;
use shale_ir::{Ir, Key, Name, Op};
pub use values::*;

use crate::{CallOptions, DIALECT};

/// LLVM's name for an op's result or for a block argument.
pub const VALUE_NAME: Key<Name> = Key::new("dxil.name");
/// On a terminator: LLVM's name for its block.
pub const BLOCK_NAME: Key<Name> = Key::new("dxil.label");
/// On a call or an operation: what is unusual about the call.
pub const CALL_OPTIONS: Key<CallOptions> = Key::new("dxil.options");
/// On a declaration or an internal variable: it is written even though nothing uses it.
pub const KEEP_UNUSED: Key<bool> = Key::new("dxil.keep_unused");

macro_rules! codes {
    ($($code:ident)*) => {
        /// The low byte of an op's code, which says what instruction it is. The rest of the code
        /// says which binary operator, cast or operation.
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) enum Code {
            $($code),*
        }

        const CODES: &[Code] = &[$(Code::$code),*];
    };
}

codes! {
    None Binary Cast IntegerCompare FloatCompare Select ExtractElement InsertElement ShuffleVector
    ExtractValue InsertValue Alloca GetElementPtr Load Store AtomicUpdate CompareExchange Fence
    Call IndirectCall Operation Return Branch Switch Unreachable
}

impl Code {
    pub(crate) const fn with(self, which: u32) -> u32 {
        self as u32 | which << 8
    }

    /// The two halves of the code of `op`.
    #[inline]
    pub(crate) fn of(ir: &Ir, op: Op) -> (Self, usize) {
        let info = ir.info(op);
        let code = if std::ptr::eq(info.dialect, &DIALECT) {
            info.code
        } else {
            0
        };
        (CODES[usize::from(code as u8)], code as usize >> 8)
    }
}
