//! Reads and writes DXIL: containers, LLVM 3.7's bitcode and its text.
//!
//! ```
//! use shale_ir::Ir;
//!
//! # fn main() -> shale_ir::Result<()> {
//! let text = r#"
//!     target triple = "dxil-ms-dx"
//!     define void @main() {
//!       ret void
//!     }
//!     !dx.version = !{!0}
//!     !dx.shaderModel = !{!1}
//!     !dx.entryPoints = !{!2}
//!     !0 = !{i32 1, i32 0}
//!     !1 = !{!"cs", i32 6, i32 0}
//!     !2 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 8, i32 1, i32 1}}}
//! "#;
//! let mut ir = Ir::new();
//! let module = shale_translate_dxil::deserialize(&mut ir, "empty.ll", text.as_bytes())?;
//! let container = shale_translate_dxil::serialize(&mut ir, module)?;
//! assert!(container.starts_with(b"DXBC"));
//! # Ok(())
//! # }
//! ```
//!
//! `bitcode` and `assembly` decode and encode. What they have in common is in `import` and
//! `export`, which bridge the differences between LLVM and the dialect, and in the tables of `llvm`.

mod assembly;
mod bitcode;
mod bitstream;
mod container;
mod export;
mod import;
mod llvm;

pub use assembly::Describer;
use container::Extent;
use shale_dxil::{Module, derived};
use shale_ir::{Attribute, Diagnostic, Ir, Op, Place, Position, Result, View};

/// The first bytes of a container and of bitcode.
pub const SIGNATURES: [&[u8]; 2] = [&container::MAGIC, &bitstream::MAGIC];

/// Reads a container, bitcode or text exactly as it is, and returns its `dxil.module`, which has
/// not been verified. This is what the validator takes.
pub fn read(ir: &mut Ir, file: &str, bytes: &[u8]) -> Result<Op> {
    let whole = Extent {
        file,
        offset: 0,
        bytes,
    };
    let (text, ..) = match bytes.first_chunk() {
        Some(&container::MAGIC) => return container::read(ir, whole),
        Some(&bitstream::MAGIC) => return bitcode::read(ir, whole),
        _ => encoding_rs::UTF_8.decode(bytes),
    };
    if text.len() < container::MAGIC.len() || text.contains('\0') {
        let message = "this is neither a DXIL container, nor bitcode, nor LLVM's text";
        return Err(error_at(file, 0, Diagnostic::error(message)));
    }
    assembly::parse(ir, file, &text)
}

/// Reads a container, bitcode or text for editing, and returns the `builtin.module` around it. What
/// follows from the rest of the module is [left out](derived::strip).
pub fn deserialize(ir: &mut Ir, file: &str, bytes: &[u8]) -> Result<Op> {
    let module = read(ir, file, bytes)?;
    if shale_ir::verify(ir, module).is_ok() {
        derived::strip(ir, module);
    }
    Ok(ir.parent(module).unwrap_or(module))
}

/// Finds the one `dxil.module` that `root`, which has been verified, is or holds, and
/// [brings it up to date](derived::restore).
pub fn restored(ir: &mut Ir, root: Op) -> Result<View<Module>> {
    let modules: Vec<_> = ir
        .children(root)
        .chain([root])
        .filter_map(|op| ir.get::<Module>(op))
        .collect();
    let [module] = <[_; 1]>::try_from(modules)
        .map_err(|_| ir.error(root, "expected exactly one 'dxil.module'"))?;
    derived::restore(ir, module.op);
    // Operations only now meet the declarations that they call.
    shale_ir::verify(ir, module.op).map(|()| module)
}

/// Writes the module in `root` as a container, with its digest.
pub fn serialize(ir: &mut Ir, root: Op) -> Result<Vec<u8>> {
    let module = restored(ir, root)?;
    container::write(ir, module.op)
}

/// Writes the module in `root` as bare bitcode.
pub fn serialize_bitcode(ir: &mut Ir, root: Op) -> Result<Vec<u8>> {
    let module = restored(ir, root)?;
    bitcode::write(ir, module.op)
}

/// Writes the module in `root` as LLVM 3.7's text.
pub fn export_text(ir: &mut Ir, root: Op) -> Result<String> {
    let module = restored(ir, root)?;
    let place = ir.place(module.op);
    assembly::print(ir, module).map_err(|error| placed(error, place))
}

/// Points `error` at `place`, unless it has one.
fn placed(error: Diagnostic, place: Option<Place>) -> Diagnostic {
    if error.place.is_some() {
        error
    } else {
        error.at(place)
    }
}

fn error_at(file: &str, offset: usize, error: Diagnostic) -> Diagnostic {
    placed(
        error,
        Some(Place::new(file, Position::Offset(offset as u32))),
    )
}

fn not_metadata(ir: &Ir, attribute: Attribute) -> Diagnostic {
    Diagnostic::error(format!(
        "{} is neither a node, a string nor a constant",
        attribute.display(ir)
    ))
}
