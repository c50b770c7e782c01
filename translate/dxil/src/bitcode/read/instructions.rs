//! Reads the record of one instruction.

use shale_dxil::*;
use shale_ir::builtin::FunctionType;
use shale_ir::{Block, Holder, Op, Result, SmallVec, Type, smallvec};

use super::function::FunctionReader;
use super::record::{Record, unknown};
use crate::bitcode::codes::{self, function};
use crate::import::{Operand, invalid};

type Operands = SmallVec<[Operand; 4]>;

fn read_atomic(record: &mut Record) -> Result<Atomic> {
    Ok(Atomic {
        ordering: record.decode("ordering", codes::ordering)?,
        failure: None,
        singlethread: !record.flag()?,
    })
}

fn read_access(record: &mut Record, is_atomic: bool) -> Result<Access> {
    let (alignment, volatile) = (record.alignment()?, record.flag()?);
    Ok(Access {
        alignment,
        volatile,
        atomic: is_atomic.then(|| read_atomic(record)).transpose()?,
    })
}

impl FunctionReader<'_, '_> {
    fn ty(&self, record: &mut Record) -> Result<Type> {
        record.ty(&self.tables.types)
    }

    /// Reads the number of a value, which is stored as its distance back, in 32 bits.
    fn relative(&self, record: &mut Record) -> Result<usize> {
        Ok((self.next_number() as u32).wrapping_sub(record.next()? as u32) as usize)
    }

    /// Reads a value whose type is known.
    fn value(&self, record: &mut Record, ty: Type) -> Result<Operand> {
        Ok(self.operand(self.relative(record)?, ty))
    }

    /// Reads a value, and its type too if it comes later.
    fn typed_value(&self, record: &mut Record) -> Result<(Operand, Type)> {
        let number = self.relative(record)?;
        let ty = self.type_of(number).map_or_else(|| self.ty(record), Ok)?;
        Ok((self.operand(number, ty), ty))
    }

    fn any_value(&self, record: &mut Record) -> Result<Operand> {
        Ok(self.typed_value(record)?.0)
    }

    /// Reads two values of one type.
    fn pair(&self, record: &mut Record) -> Result<(Operands, Type)> {
        let (first, ty) = self.typed_value(record)?;
        Ok((smallvec![first, self.value(record, ty)?], ty))
    }

    fn block(&self, record: &mut Record) -> Result<Block> {
        record.pick("block", &self.blocks)
    }

    fn add(
        &mut self,
        instruction: Instruction,
        operands: &[Operand],
        result: Option<Type>,
    ) -> Result<Op> {
        self.body
            .instruction(self.module, &instruction, operands, result, &[])
    }

    /// Reads an instruction, and returns its op or the block argument that it became.
    pub(super) fn read_instruction(&mut self, code: u32, record: &mut Record) -> Result<Holder> {
        let op = match code {
            function::PHI => return self.read_phi(record),
            function::CALL => self.read_call(record),
            function::CAST => {
                let (value, ty) = (self.any_value(record)?, self.ty(record)?);
                self.add(
                    Instruction::Operator(Operator::Cast(record.pick("cast", CastKind::ALL)?)),
                    &[value],
                    Some(ty),
                )
            }
            function::EXTRACT_VALUE => {
                let aggregate = self.any_value(record)?;
                self.add(
                    Instruction::ExtractValue(record.rest(Record::small)?),
                    &[aggregate],
                    None,
                )
            }
            function::INSERT_VALUE => {
                let operands = [self.any_value(record)?, self.any_value(record)?];
                self.add(
                    Instruction::InsertValue(record.rest(Record::small)?),
                    &operands,
                    None,
                )
            }
            function::ALLOCA => self.read_alloca(record),
            function::RETURN | function::BRANCH | function::SWITCH | function::UNREACHABLE => {
                self.read_terminator(code, record)
            }
            _ => match self.read_operator(code, record)? {
                Some((operator, operands)) => {
                    self.add(Instruction::Operator(operator), &operands, None)
                }
                None => {
                    let (instruction, operands) = self.read_memory_instruction(code, record)?;
                    self.add(instruction, &operands, None)
                }
            },
        };
        op.map(Holder::Op)
    }

    fn read_operator(
        &self,
        code: u32,
        record: &mut Record,
    ) -> Result<Option<(Operator, Operands)>> {
        let ir = &*self.module.ir;
        Ok(Some(match code {
            function::BINARY | function::COMPARE => {
                let (operands, ty) = self.pair(record)?;
                let on_floats = matches!(Shape::of(ir, ty.scalar(ir)), Shape::Float(_));
                let decode = |which| {
                    if code == function::BINARY {
                        codes::binary(which, on_floats)
                    } else {
                        codes::comparison(which)
                    }
                };
                (
                    record
                        .decode("operator", decode)?
                        .with_flags(record.optional().unwrap_or(0) as u8 & 31),
                    operands,
                )
            }
            function::ELEMENT_POINTER => {
                let (inbounds, _) = (record.flag()?, self.ty(record)?);
                (
                    Operator::GetElementPtr { inbounds },
                    record.rest(|record| self.any_value(record))?,
                )
            }
            function::SELECT => {
                let (mut operands, _) = self.pair(record)?;
                operands.insert(0, self.any_value(record)?);
                (Operator::Select, operands)
            }
            function::EXTRACT_ELEMENT => (
                Operator::ExtractElement,
                smallvec![self.any_value(record)?, self.any_value(record)?],
            ),
            function::INSERT_ELEMENT => {
                let (vector, ty) = self.typed_value(record)?;
                (
                    Operator::InsertElement,
                    smallvec![
                        vector,
                        self.value(record, ty.scalar(ir))?,
                        self.any_value(record)?
                    ],
                )
            }
            function::SHUFFLE_VECTOR => {
                let (mut operands, _) = self.pair(record)?;
                operands.push(self.any_value(record)?);
                (Operator::ShuffleVector, operands)
            }
            _ => return Ok(None),
        }))
    }

    fn read_memory_instruction(
        &self,
        code: u32,
        record: &mut Record,
    ) -> Result<(Instruction, Operands)> {
        Ok(match code {
            function::LOAD | function::ATOMIC_LOAD => {
                let (pointer, is_atomic) = (self.any_value(record)?, code == function::ATOMIC_LOAD);
                // The type that is loaded may come before the two or four fields of the access.
                if !record.0.len().is_multiple_of(2) {
                    self.ty(record)?;
                }
                (
                    Instruction::Load(read_access(record, is_atomic)?),
                    smallvec![pointer],
                )
            }
            function::STORE | function::ATOMIC_STORE => {
                let operands = smallvec![self.any_value(record)?, self.any_value(record)?];
                (
                    Instruction::Store(read_access(record, code == function::ATOMIC_STORE)?),
                    operands,
                )
            }
            function::ATOMIC_UPDATE => {
                let (pointer, ty) = self.typed_value(record)?;
                let value = self.value(record, pointee(self.module.ir, ty).unwrap_or(ty))?;
                let (update, volatile) =
                    (record.pick("atomic update", Update::ALL)?, record.flag()?);
                (
                    Instruction::AtomicUpdate(update, read_atomic(record)?, volatile),
                    smallvec![pointer, value],
                )
            }
            function::COMPARE_EXCHANGE => {
                let (pointer, (mut operands, _)) = (self.any_value(record)?, self.pair(record)?);
                operands.insert(0, pointer);
                let (volatile, success) = (record.flag()?, read_atomic(record)?);
                let atomic = Atomic {
                    failure: Some(record.decode("ordering", codes::ordering)?),
                    ..success
                };
                (
                    Instruction::CompareExchange {
                        atomic,
                        volatile,
                        weak: record.flag()?,
                    },
                    operands,
                )
            }
            function::FENCE => (Instruction::Fence(read_atomic(record)?), Operands::new()),
            _ => {
                return Err(unknown(
                    "instruction, or one for exceptions or variable arguments, which DXIL lacks",
                ));
            }
        })
    }

    fn read_alloca(&mut self, record: &mut Record) -> Result<Op> {
        let (mut ty, count_type) = (self.ty(record)?, self.ty(record)?);
        let (count, flags) = (
            self.operand(record.small()? as usize, count_type),
            record.next()?,
        );
        if flags & codes::ALLOCA_HAS_CONTENT_TYPE != 0 {
            ty = self.module.intern(PointerType::new(ty, 0))?;
        }
        let alignment = Record(&[flags & !codes::ALLOCA_HAS_CONTENT_TYPE]).alignment()?;
        let is_one = matches!(count, Operand::Constant(count) if count == self.module.ir.integer(Type::I32, 1));
        self.add(
            Instruction::Alloca(alignment),
            (!is_one).then_some(count).as_slice(),
            Some(ty),
        )
    }

    fn read_phi(&mut self, record: &mut Record) -> Result<Holder> {
        let ty = self.ty(record)?;
        let incoming = record.rest(|record| {
            let number =
                (self.next_number() as u32).wrapping_sub(codes::signed(record.next()?) as u32);
            Ok((self.operand(number as usize, ty), self.block(record)?))
        })?;
        self.body
            .phi(self.module, ty, incoming)
            .map(Holder::Argument)
    }

    fn read_call(&mut self, record: &mut Record) -> Result<Op> {
        let modifiers = record
            .pick_optional("list of attributes", &self.tables.modifiers)?
            .cloned();
        let flags = record.next()?;
        if flags & codes::CALL_HAS_TYPE != 0 {
            self.ty(record)?;
        }
        let (callee, ty) = self.typed_value(record)?;
        let ty = pointee(self.module.ir, ty).and_then(|ty| ty.get::<FunctionType>(self.module.ir));
        let ty = ty.ok_or_else(|| invalid("what is called is no function"))?;
        let (inputs, result) = (
            SmallVec::<[Type; 16]>::from_slice(&ty.inputs),
            return_type(ty),
        );
        let arguments = inputs
            .into_iter()
            .map(|input| match input.get(self.module.ir) {
                Some(SpecialType::Metadata) => self.metadata_argument(self.relative(record)?),
                _ => self.value(record, input),
            });
        let arguments: SmallVec<[_; 16]> = arguments.collect::<Result<_>>()?;
        let tail = if flags & codes::MUST_TAIL != 0 {
            Some(Tail::Musttail)
        } else {
            (flags & 1 != 0).then_some(Tail::Tail)
        };
        let convention =
            Some(((flags % codes::MUST_TAIL) >> 1) as u32).filter(|&number| number != 0);
        self.body.call(
            self.module,
            callee,
            &arguments,
            result,
            CallOptions {
                convention,
                tail,
                modifiers,
            },
        )
    }

    fn read_terminator(&mut self, code: u32, record: &mut Record) -> Result<Op> {
        let (mut operand, mut successors) = (None, SmallVec::<[Block; 2]>::new());
        let instruction = match code {
            function::RETURN => {
                operand = (!record.is_empty())
                    .then(|| self.any_value(record))
                    .transpose()?;
                Instruction::Return
            }
            function::BRANCH => {
                successors.push(self.block(record)?);
                if !record.is_empty() {
                    successors.push(self.block(record)?);
                    operand = Some(self.value(record, Type::I1)?);
                }
                Instruction::Branch
            }
            function::SWITCH => {
                let ty = self.ty(record)?;
                operand = Some(self.value(record, ty)?);
                successors.push(self.block(record)?);
                Instruction::Switch(record.rest(|record| {
                    let value = record.decode("case", |number| self.constant(number as usize))?;
                    successors.push(self.block(record)?);
                    Ok(value)
                })?)
            }
            _ => Instruction::Unreachable,
        };
        self.body.instruction(
            self.module,
            &instruction,
            operand.as_slice(),
            None,
            &successors,
        )
    }
}
