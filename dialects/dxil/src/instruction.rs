//! An instruction apart from its operands, in a form to `match` on. Readers make one and turn it
//! into an op; writers and the validator go the other way.

use shale_ir::builtin::{FunctionType, SymbolRef, VectorType};
use shale_ir::{
    Attribute, Builder, Ir, Name, Op, OpDefinition, OpInfo, Parameter, Property, Type, Value,
};

use crate::ops::{Code, truth_type};
use crate::*;

/// What both an instruction and a constant expression can do. A `u8` is a set of flags, in which
/// bit `n` is the `n`th of [`Operator::flag_names`].
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `add` and the like.
    Binary(BinaryKind, u8),
    /// `bitcast` and the like.
    Cast(CastKind),
    /// `icmp`.
    #[keyword = "icmp"]
    IntegerCompare(IntegerPredicate),
    /// `fcmp`.
    #[keyword = "fcmp"]
    FloatCompare(FloatPredicate, u8),
    /// `getelementptr`.
    #[keyword = "getelementptr"]
    GetElementPtr {
        /// Whether the address is known to be inside the variable.
        inbounds: bool,
    },
    /// `select`.
    Select,
    /// `extractelement`.
    #[keyword = "extractelement"]
    ExtractElement,
    /// `insertelement`.
    #[keyword = "insertelement"]
    InsertElement,
    /// `shufflevector`.
    #[keyword = "shufflevector"]
    ShuffleVector,
}

/// How a load or a store goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// In bytes.
    pub alignment: Option<u32>,
    /// Whether it is volatile.
    pub volatile: bool,
    /// How it is atomic.
    pub atomic: Option<Atomic>,
}

/// An instruction. Its operands and successors are those of its op, in the same order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// One that a constant expression could be too.
    Operator(Operator),
    /// [`ExtractValue`], with its indices.
    ExtractValue(Indices),
    /// [`InsertValue`], with its indices.
    InsertValue(Indices),
    /// [`Alloca`], with its alignment.
    Alloca(Option<u32>),
    /// [`Load`] or [`OrderedLoad`].
    Load(Access),
    /// [`Store`].
    Store(Access),
    /// [`AtomicRmw`], and whether it is volatile.
    AtomicUpdate(Update, Atomic, bool),
    /// [`CmpXchg`].
    CompareExchange {
        /// How it is atomic.
        atomic: Atomic,
        /// Whether it is volatile.
        volatile: bool,
        /// Whether it may fail for no reason.
        weak: bool,
    },
    /// [`Fence`].
    Fence(Atomic),
    /// [`Call`].
    Call(Name),
    /// [`IndirectCall`].
    IndirectCall,
    /// A call of one of DXIL's operations. The opcode is not among its operands.
    Operation(Opcode),
    /// [`Ret`].
    Return,
    /// [`Br`] or [`CondBr`].
    Branch,
    /// [`Switch`], with the integers of its cases.
    Switch(Vec<Attribute>),
    /// [`Unreachable`].
    Unreachable,
}

impl Operator {
    /// Its op.
    pub fn info(self) -> &'static OpInfo {
        match self {
            Self::Binary(kind, _) => kind.info(),
            Self::Cast(kind) => kind.info(),
            Self::IntegerCompare(_) => ICmp::INFO,
            Self::FloatCompare(..) => FCmp::INFO,
            Self::GetElementPtr { .. } => GetElementPtr::INFO,
            Self::Select => Select::INFO,
            Self::ExtractElement => ExtractElement::INFO,
            Self::InsertElement => InsertElement::INFO,
            Self::ShuffleVector => ShuffleVector::INFO,
        }
    }

    /// The flags that it may have.
    pub fn flag_names(self) -> impl Iterator<Item = &'static str> {
        let slots = self.info().schema.attributes.iter();
        slots
            .map(|slot| slot.name)
            .take_while(|&name| name != "predicate")
    }

    /// The flags that it has.
    pub fn flags(self) -> u8 {
        match self {
            Self::Binary(_, flags) | Self::FloatCompare(_, flags) => flags,
            Self::GetElementPtr { inbounds } => inbounds.into(),
            _ => 0,
        }
    }

    /// Whether its flags are those of fast math. The first of them, `fast`, stands for all.
    pub fn has_fast_math_flags(self) -> bool {
        matches!(self, Self::FloatCompare(..))
            || matches!(self, Self::Binary(kind, _) if kind as u8 >= BinaryKind::FAdd as u8)
    }

    /// The same with these flags.
    #[must_use]
    pub fn with_flags(self, flags: u8) -> Self {
        let flags = if self.has_fast_math_flags() && flags & 1 != 0 {
            1
        } else {
            flags
        };
        match self {
            Self::Binary(kind, _) => Self::Binary(kind, flags),
            Self::FloatCompare(predicate, _) => Self::FloatCompare(predicate, flags),
            Self::GetElementPtr { .. } => Self::GetElementPtr {
                inbounds: flags & 1 != 0,
            },
            other => other,
        }
    }

    /// The type of its result, unless it is a cast or its operands do not suit it. Each operand is
    /// given by its type and, if it is a constant integer, its value.
    pub fn result_type(self, ir: &mut Ir, operands: &[(Type, Option<u64>)]) -> Option<Type> {
        let ty = |position: usize| operands.get(position).map(|operand| operand.0);
        match self {
            Self::Cast(_) => None,
            Self::Binary(..) | Self::InsertElement => ty(0),
            Self::IntegerCompare(_) | Self::FloatCompare(..) => Some(truth_type(ir, ty(0)?)),
            Self::Select => ty(1),
            Self::ExtractElement => Some(ty(0)?.get::<VectorType>(ir)?.element),
            Self::ShuffleVector => {
                let (element, length) = (ty(0)?.scalar(ir), ty(2)?.vector_length(ir)?);
                Some(ir.intern(VectorType { length, element }))
            }
            Self::GetElementPtr { .. } => {
                let pointer = element_pointer(ir, operands)?;
                Some(ir.intern(pointer))
            }
        }
    }
}

/// The type of a `getelementptr`.
pub(crate) fn element_pointer(ir: &Ir, operands: &[(Type, Option<u64>)]) -> Option<PointerType> {
    let base = operands.first()?.0.get::<PointerType>(ir)?;
    let mut indices = operands.iter().skip(2);
    let element = indices.try_fold(base.pointee, |ty, &(_, index)| {
        Shape::of(ir, ty).member(index)
    })?;
    Some(PointerType::new(element, base.address_space()))
}

/// The type of an `extractvalue`.
pub(crate) fn member_at(ir: &Ir, aggregate: Type, indices: &[u32]) -> Option<Type> {
    indices.first()?;
    indices.iter().try_fold(aggregate, |ty, &index| {
        let shape = Shape::of(ir, ty);
        let exists = !matches!(shape, Shape::Vector(_)) && u64::from(index) < shape.length()?;
        exists.then(|| shape.member(Some(index.into())))?
    })
}

/// Each of `values` as [`Operator::result_type`] takes it.
#[inline]
pub(crate) fn describe(ir: &Ir, values: &[Value]) -> shale_ir::SmallVec<[(Type, Option<u64>); 4]> {
    // Only the indices of a `getelementptr` into its pointee matter by their value.
    let integer = |position, value| {
        if position > 1 {
            ir.constant_integer(value)
        } else {
            None
        }
    };
    let mut described = shale_ir::SmallVec::new();
    for (position, &value) in values.iter().enumerate() {
        described.push((ir.type_of(value), integer(position, value)));
    }
    described
}

impl Instruction {
    /// Whether `op` is an instruction.
    #[inline]
    pub fn is(ir: &Ir, op: Op) -> bool {
        Code::of(ir, op).0 != Code::None
    }

    /// The instruction that `op` is, if it is one.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let flags = || {
            let slots = ir.slots(op).iter().rev();
            slots.fold(0, |flags, &slot| {
                flags << 1 | u8::from(matches!(slot, Some(Attribute::UNIT | Attribute::TRUE)))
            })
        };
        let (code, which) = Code::of(ir, op);
        let operator = match code {
            Code::Binary => Operator::Binary(BinaryKind::ALL[which], flags()),
            Code::Cast => Operator::Cast(CastKind::ALL[which]),
            Code::IntegerCompare => Operator::IntegerCompare(ir.get::<ICmp>(op)?.predicate),
            Code::FloatCompare => Operator::FloatCompare(ir.get::<FCmp>(op)?.predicate, flags()),
            Code::GetElementPtr => Operator::GetElementPtr {
                inbounds: flags() != 0,
            },
            Code::Select => Operator::Select,
            Code::ExtractElement => Operator::ExtractElement,
            Code::InsertElement => Operator::InsertElement,
            Code::ShuffleVector => Operator::ShuffleVector,
            _ => return Self::other_than_operator(ir, op, code),
        };
        Some(Self::Operator(operator))
    }

    fn other_than_operator(ir: &Ir, op: Op, code: Code) -> Option<Self> {
        Some(match code {
            Code::Operation => Self::Operation(Opcode::of(ir, op)?),
            Code::ExtractValue => Self::ExtractValue(ir.get::<ExtractValue>(op)?.fields.indices),
            Code::InsertValue => Self::InsertValue(ir.get::<InsertValue>(op)?.fields.indices),
            Code::Alloca => Self::Alloca(ir.get::<Alloca>(op)?.alignment),
            Code::Load => Self::Load(match ir.get::<OrderedLoad>(op) {
                Some(load) => Access {
                    alignment: load.alignment,
                    volatile: load.volatile,
                    atomic: load.atomic,
                },
                None => Access {
                    alignment: ir.get::<Load>(op)?.alignment,
                    ..Access::default()
                },
            }),
            Code::Store => {
                let Store {
                    alignment,
                    volatile,
                    atomic,
                    ..
                } = ir.get(op)?.fields;
                Self::Store(Access {
                    alignment,
                    volatile,
                    atomic,
                })
            }
            Code::AtomicUpdate => {
                let AtomicRmw {
                    update,
                    atomic,
                    volatile,
                    ..
                } = ir.get(op)?.fields;
                Self::AtomicUpdate(update, atomic, volatile)
            }
            Code::CompareExchange => {
                let CmpXchg {
                    atomic,
                    volatile,
                    weak,
                    ..
                } = ir.get(op)?.fields;
                Self::CompareExchange {
                    atomic,
                    volatile,
                    weak,
                }
            }
            Code::Fence => Self::Fence(ir.get::<Fence>(op)?.atomic),
            Code::Call => Self::Call(ir.callee(op)?),
            Code::IndirectCall => Self::IndirectCall,
            Code::Return => Self::Return,
            Code::Branch => Self::Branch,
            Code::Switch => Self::Switch(ir.get::<Switch>(op)?.fields.values),
            Code::Unreachable => Self::Unreachable,
            _ => return None,
        })
    }

    /// The type of its result, which may be `void`, if that follows from `operands` and they suit it.
    pub fn result_type(&self, ir: &mut Ir, operands: &[Value]) -> Option<Type> {
        let ty = |position: usize| operands.get(position).map(|&operand| ir.type_of(operand));
        match self {
            Self::Operator(Operator::Binary(..)) => ty(0),
            Self::Operator(operator) => operator.result_type(ir, &describe(ir, operands)),
            Self::ExtractValue(indices) => member_at(ir, ty(0)?, indices),
            Self::InsertValue(_) => ty(0),
            Self::Load(_) => pointee(ir, ty(0)?),
            Self::AtomicUpdate(..) => ty(1),
            Self::CompareExchange { .. } => {
                let members = vec![ty(1)?, Type::I1];
                Some(ir.intern(StructType {
                    members,
                    ..StructType::default()
                }))
            }
            Self::IndirectCall => pointee(ir, ty(0)?)?
                .get::<FunctionType>(ir)
                .map(return_type),
            Self::Alloca(_) | Self::Call(_) | Self::Operation(_) => None,
            _ => Some(Type::NONE),
        }
    }

    /// Makes its op, whose result is of type `result` unless that is `void`. A terminator gets its
    /// edges afterwards.
    pub fn build(&self, builder: &mut Builder, operands: &[Value], result: Type) -> Op {
        let mut slots = [None; 6];
        let info = self.fill_slots(builder.ir, &mut slots, operands.is_empty());
        let results: &[Type] = if result == Type::NONE { &[] } else { &[result] };
        builder.create(
            info,
            operands,
            results,
            &slots[..info.schema.attributes.len()],
        )
    }

    fn fill_slots(
        &self,
        ir: &mut Ir,
        slots: &mut [Option<Attribute>; 6],
        no_operands: bool,
    ) -> &'static OpInfo {
        macro_rules! op {
            ($op:ident $(, $field:expr)*) => {{
                let filled: &[Option<Attribute>] = &[$($field.to_slot(ir)),*];
                slots[..filled.len()].copy_from_slice(filled);
                $op::INFO
            }};
        }
        match self {
            Self::Operator(operator) => {
                let flags = operator.flags();
                *slots =
                    std::array::from_fn(|bit| (flags >> bit & 1 != 0).then_some(Attribute::UNIT));
                match operator {
                    Operator::IntegerCompare(predicate) => slots[0] = predicate.to_slot(ir),
                    Operator::FloatCompare(predicate, _) => slots[5] = predicate.to_slot(ir),
                    _ => {}
                }
                operator.info()
            }
            Self::ExtractValue(indices) => op!(ExtractValue, indices),
            Self::InsertValue(indices) => op!(InsertValue, indices),
            Self::Alloca(alignment) => op!(Alloca, alignment),
            Self::Load(Access {
                alignment,
                volatile: false,
                atomic: None,
            }) => op!(Load, alignment),
            Self::Load(Access {
                alignment,
                volatile,
                atomic,
            }) => op!(OrderedLoad, alignment, volatile, atomic),
            Self::Store(Access {
                alignment,
                volatile,
                atomic,
            }) => op!(Store, alignment, volatile, atomic),
            Self::AtomicUpdate(update, atomic, volatile) => {
                op!(AtomicRmw, update, volatile, atomic)
            }
            Self::CompareExchange {
                atomic,
                volatile,
                weak,
            } => op!(CmpXchg, weak, volatile, atomic),
            Self::Fence(atomic) => op!(Fence, atomic),
            Self::Call(callee) => op!(Call, SymbolRef(*callee)),
            Self::IndirectCall => IndirectCall::INFO,
            Self::Operation(opcode) => opcode.info(),
            Self::Return => Ret::INFO,
            Self::Branch if no_operands => Br::INFO,
            Self::Branch => CondBr::INFO,
            Self::Switch(values) => op!(Switch, values),
            Self::Unreachable => Unreachable::INFO,
        }
    }
}
