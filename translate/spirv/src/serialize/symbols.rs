//! Global variables, specialization constants and other declarations that have a symbol.

use rustc_hash::FxHashMap;
use shale_ir::{Diagnostic, Ir, Name, Op, Result, Type};
use shale_spirv::grammar::Set;
use shale_spirv::ops::{Declare, Func, GlobalVariable, SpecConstant, SpecConstantComposite};
use shale_spirv::{Opcode, decorations, types};

use super::ids::Ids;
use super::located;
use super::sections::{Section, Words};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Waiting,
    Begun,
    Declared,
}

struct Symbol {
    op: Op,
    /// 0 until it is asked for.
    id: u32,
    progress: Progress,
}

pub struct Symbols {
    all: FxHashMap<Name, Symbol>,
    /// Whether the instruction being written may refer to one that comes later.
    may_refer_forward: bool,
}

impl Symbols {
    pub fn new(ir: &Ir, module: Op) -> Self {
        let symbol = |op| {
            Some((
                ir.symbol_name(op)?,
                Symbol {
                    op,
                    id: 0,
                    progress: Progress::Waiting,
                },
            ))
        };
        Self {
            all: ir.children(module).filter_map(symbol).collect(),
            may_refer_forward: false,
        }
    }
}

/// The id of the symbol `name`, which is declared first unless it may come later.
pub fn id(ids: &mut Ids, name: Name) -> Result<u32> {
    let (id, op, progress) = look_up(ids, name)?;
    let is_debug_info = |declaration: shale_ir::View<Declare>| {
        may_refer_forward(declaration.opcode) || declaration.opcode.info().set.is_debug_info()
    };
    let may_wait = ids.symbols.may_refer_forward && ids.ir.get(op).is_some_and(is_debug_info);
    match progress {
        _ if may_wait || ids.ir.is::<Func>(op) => Ok(id),
        Progress::Begun => Err(ids
            .ir
            .error(op, format!("`@{}` depends on itself", ids.ir.text(name)))),
        _ => declare(ids, name, Section::Globals).map(|()| id),
    }
}

fn look_up(ids: &mut Ids, name: Name) -> Result<(u32, Op, Progress)> {
    let unknown = || Diagnostic::error(format!("no symbol is called `@{}`", ids.ir.text(name)));
    let symbol = ids.symbols.all.get_mut(&name).ok_or_else(unknown)?;
    if symbol.id == 0 {
        symbol.id = ids.out.new_id();
    }
    Ok((symbol.id, symbol.op, symbol.progress))
}

fn may_refer_forward(opcode: Opcode) -> bool {
    opcode == Opcode::ExtInstWithForwardRefsKHR || opcode.info().set == Set::OpenClDebugInfo
}

/// Declares the symbol `name` in `section`, unless that has been done.
pub fn declare(ids: &mut Ids, name: Name, section: Section) -> Result<()> {
    let (id, op, Progress::Waiting) = look_up(ids, name)? else {
        return Ok(());
    };
    let set = |ids: &mut Ids, progress| {
        _ = ids
            .symbols
            .all
            .entry(name)
            .and_modify(|symbol| symbol.progress = progress)
    };
    set(ids, Progress::Begun);
    let refers_forward = ids
        .ir
        .get::<Declare>(op)
        .is_some_and(|declaration| may_refer_forward(declaration.opcode));
    let outer = std::mem::replace(&mut ids.symbols.may_refer_forward, refers_forward);
    located(ids.ir, op, {
        instruction(ids, op).and_then(|(opcode, mut operands)| {
            set(ids, Progress::Declared);
            operands.insert(usize::from(opcode.info().has_type), id);
            ids.out.emit(section, opcode, &operands)?;
            ids.name(&[id], decorations::debug_name(ids.ir, op))?;
            ids.decorate_from(id, ids.ir.attributes(op))
        })
    })?;
    ids.symbols.may_refer_forward = outer;
    Ok(())
}

/// The instruction that declares `op`, without its result id.
fn instruction(ids: &mut Ids, op: Op) -> Result<(Opcode, Words)> {
    let ir = ids.ir;
    if let Some(variable) = ir.get::<GlobalVariable>(op) {
        let mut operands = ids.typed_list(variable.ty, variable.initializer.as_slice())?;
        let untyped = || {
            variable
                .ty
                .get::<types::OtherType>(ir)?
                .arguments
                .first()?
                .word()
        };
        let class = types::storage_class(ir, variable.ty)
            .map(|class| class as u32)
            .or_else(untyped);
        operands.insert(
            1,
            class.ok_or_else(|| ir.op_error(op, "must have a pointer type"))?,
        );
        Ok((Opcode::Variable, operands))
    } else if let Some(constant) = ir.get::<SpecConstant>(op) {
        let (ty, bits) = (
            constant.default_value.ty(ir),
            constant.default_value.bits(ir),
        );
        let opcodes = [
            Opcode::SpecConstantFalse,
            Opcode::SpecConstantTrue,
            Opcode::SpecConstant,
        ];
        ids.scalar(
            opcodes,
            ty.unwrap_or(Type::NONE),
            bits.map_or(0, |bits| bits[0]),
        )
    } else if let Some(composite) = ir.get::<SpecConstantComposite>(op) {
        Ok((
            Opcode::SpecConstantComposite,
            ids.typed_list(composite.ty, &composite.constituents)?,
        ))
    } else if let Some(declaration) = ir.get::<Declare>(op) {
        let ty = declaration
            .opcode
            .info()
            .has_type
            .then(|| ids.ty(declaration.ty));
        let mut operands = ty.into_iter().collect::<Result<_>>()?;
        let opcode = ids.opcode(declaration.opcode, &mut operands)?;
        ids.arguments(&mut operands, &declaration.arguments)
            .map(|()| (opcode, operands))
    } else {
        Err(ir.op_error(op, "cannot be written as SPIR-V outside of a function"))
    }
}
