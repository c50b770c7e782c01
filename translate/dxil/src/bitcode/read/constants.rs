//! Reads a block of constants, which may refer to later ones.

use shale_dxil::{CastKind, ExpressionAttr, Operator, Shape, UndefAttr, constants};
use shale_ir::{Attribute, Result, Type};

use super::record::{Record, unknown};
use crate::bitcode::codes::{self, constant};
use crate::bitstream::Reader;
use crate::import::{ModuleBuilder, NESTING_LIMIT, invalid, too_deep};

enum Slot {
    Done(Attribute),
    /// An expression or an aggregate, with the numbers of its operands.
    Waiting(Type, Option<Operator>, Vec<u64>),
    /// Its operands are being made, so one that is met now contains itself.
    Open,
}

fn number(module: &mut ModuleBuilder, ty: Type, bits: u64) -> Result<Attribute> {
    match Shape::of(module.ir, ty) {
        Shape::Integer(width @ ..=64) | Shape::Float(width) => {
            Ok(module.ir.number(ty, bits & u64::MAX >> (64 - width)))
        }
        _ => Err(invalid(
            "a number must have an integer or float type of at most 64 bits",
        )),
    }
}

fn read_expression(
    module: &ModuleBuilder,
    code: u32,
    mut record: Record,
    ty: Type,
) -> Result<(Operator, Vec<u64>)> {
    Ok(match (code, record.0) {
        (constant::BINARY, &[_, left, right, ref flags @ ..]) => {
            let on_floats = matches!(Shape::of(module.ir, ty.scalar(module.ir)), Shape::Float(_));
            let operator = record.decode("operator", |code| codes::binary(code, on_floats))?;
            (
                operator.with_flags(flags.first().map_or(0, |&flags| flags as u8)),
                vec![left, right],
            )
        }
        (constant::CAST, &[_, _, value]) => (
            Operator::Cast(record.pick("cast", CastKind::ALL)?),
            vec![value],
        ),
        (constant::SELECT, operands) => (Operator::Select, operands.to_vec()),
        (constant::COMPARE, &[_, left, right, predicate]) => (
            codes::comparison(predicate).ok_or_else(|| unknown("predicate"))?,
            vec![left, right],
        ),
        // Pairs of a type and a value, perhaps after the type pointed at.
        (constant::ELEMENT_POINTER | constant::INBOUNDS_ELEMENT_POINTER, fields) => {
            let operands = fields
                .as_rchunks()
                .1
                .iter()
                .map(|&[_, value]| value)
                .collect();
            (
                Operator::GetElementPtr {
                    inbounds: code != constant::ELEMENT_POINTER,
                },
                operands,
            )
        }
        _ => return Err(unknown("kind of constant")),
    })
}

fn read_slot(module: &mut ModuleBuilder, code: u32, mut record: Record, ty: Type) -> Result<Slot> {
    Ok(Slot::Done(match code {
        constant::NULL => constants::zero(module.ir, ty),
        constant::UNDEF => module.ir.intern(UndefAttr(ty)),
        constant::INTEGER => number(module, ty, codes::signed(record.next()?) as u64)?,
        constant::FLOAT => number(module, ty, record.next()?)?,
        constant::STRING | constant::C_STRING | constant::DATA => {
            let element = Shape::of(module.ir, ty).member(None).unwrap_or(Type::NONE);
            let bits = record
                .0
                .iter()
                .chain((code == constant::C_STRING).then_some(&0));
            let members = bits
                .map(|&bits| number(module, element, bits))
                .collect::<Result<_>>()?;
            let data = constants::aggregate(module.ir, ty, members);
            module.admit(data.into()).map(|()| data)?
        }
        constant::AGGREGATE => return Ok(Slot::Waiting(ty, None, record.0.to_vec())),
        _ => {
            let (operator, operands) = read_expression(module, code, record, ty)?;
            return Ok(Slot::Waiting(ty, Some(operator), operands));
        }
    }))
}

struct Resolver<'a> {
    /// The value that has a number below `first`, if it is a constant.
    earlier: &'a dyn Fn(usize) -> Option<Attribute>,
    first: usize,
    slots: Vec<Slot>,
}

impl Resolver<'_> {
    fn resolve(
        &mut self,
        module: &mut ModuleBuilder,
        number: usize,
        depth: usize,
    ) -> Result<Attribute> {
        let Some(index) = number.checked_sub(self.first) else {
            return (self.earlier)(number).ok_or_else(|| unknown("constant"));
        };
        let slot = self
            .slots
            .get_mut(index)
            .ok_or_else(|| unknown("constant"))?;
        let constant = match std::mem::replace(slot, Slot::Open) {
            Slot::Done(constant) => constant,
            Slot::Open => return Err(invalid("a constant contains itself")),
            Slot::Waiting(..) if depth > NESTING_LIMIT => return Err(too_deep()),
            Slot::Waiting(ty, operator, operands) => {
                let operands = operands
                    .into_iter()
                    .map(|operand| self.resolve(module, operand as usize, depth + 1));
                let operands = operands.collect::<Result<_>>()?;
                let constant = match operator {
                    Some(operator) => module.ir.intern(ExpressionAttr {
                        operator,
                        operands,
                        ty,
                    }),
                    None => constants::aggregate(module.ir, ty, operands),
                };
                module.admit(constant.into()).map(|()| constant)?
            }
        };
        self.slots[index] = Slot::Done(constant);
        Ok(constant)
    }
}

/// The constants in the current block, whose numbers start at `first`.
pub(super) fn read_constants(
    stream: &mut Reader,
    module: &mut ModuleBuilder,
    types: &[Type],
    first: usize,
    earlier: &dyn Fn(usize) -> Option<Attribute>,
) -> Result<Vec<Attribute>> {
    let (mut slots, mut fields, mut ty) = (Vec::new(), Vec::new(), Type::I32);
    while let Some(code) = stream.next_record(&mut fields)? {
        match code {
            constant::SET_TYPE => ty = Record(&fields).ty(types)?,
            _ => slots.push(read_slot(module, code, Record(&fields), ty)?),
        }
    }
    let numbers = first..first + slots.len();
    let mut resolver = Resolver {
        earlier,
        first,
        slots,
    };
    numbers
        .map(|number| resolver.resolve(module, number, 0))
        .collect()
}
