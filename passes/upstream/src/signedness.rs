//! SPIR-V lets the integers of one instruction differ in signedness. Upstream wants one type.

use shale_ir::builtin::IntegerType;
use shale_ir::{Builder, Op};
use shale_spirv::{Opcode, build};

/// Which operands must have one type, and whether that is the result's or the first one's.
enum Agreement {
    WithResult(usize),
    WithFirst,
}

fn agreement(opcode: Opcode) -> Option<Agreement> {
    use Opcode::*;
    Some(match opcode {
        SNegate | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod | BitwiseOr
        | BitwiseXor | BitwiseAnd | Not | BitReverse | BitCount | GlSAbs | GlSSign | GlUMin
        | GlSMin | GlUMax | GlSMax | GlUClamp | GlSClamp | GlFindILsb | GlFindSMsb | GlFindUMsb => {
            Agreement::WithResult(usize::MAX)
        }
        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => Agreement::WithResult(1),
        IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual
        | SGreaterThanEqual | ULessThan | SLessThan | ULessThanEqual | SLessThanEqual => {
            Agreement::WithFirst
        }
        _ => return None,
    })
}

/// Bitcasts the operands of `op` that differ only in signedness from the type that upstream wants.
pub fn unify(builder: &mut Builder, op: Op, opcode: Opcode) {
    let (model, count) = match agreement(opcode) {
        Some(Agreement::WithResult(count)) => (builder.result(op), count),
        Some(Agreement::WithFirst) => (builder.operands(op).first().copied(), usize::MAX),
        None => return,
    };
    let Some(wanted) = model.map(|model| builder.type_of(model)) else {
        return;
    };
    for position in 0..builder.operands(op).len().min(count) {
        let operand = builder.operands(op)[position];
        let width = |ty: shale_ir::Type| {
            ty.scalar(builder)
                .get::<IntegerType>(builder)
                .map(|integer| integer.width)
        };
        if builder.type_of(operand) != wanted && width(builder.type_of(operand)) == width(wanted) {
            let cast = build::value(builder, Opcode::Bitcast, wanted, &[operand]);
            builder.set_operand(op, position, cast);
        }
    }
}
