//! LLVM 3.7's bitcode, which is what a container's `DXIL` part holds.

mod codes;
mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;
