//! The op kind of each instruction, worked out from the grammar at compile time.

use shale_ir::{
    Arity, AttributeField, Ir, Op, OpDefinition, OpInfo, Schema, Syntax, Traits, ValueField,
};

use crate::grammar::{Class, Instruction, Opcode, Set};
use crate::{Arguments, DIALECT, Literals, ops, syntax, verify};

/// How an instruction appears in the IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// As an op whose operands and [`Literals`] follow the grammar.
    Instruction,
    /// As an op with [`Arguments`] and no result, such as `spirv.Source` or `spirv.Line`.
    Directive,
    /// In a way of its own: as a type, an attribute, a region, or an op with named fields.
    Special,
}

impl Opcode {
    /// How the instruction appears in the IR.
    pub const fn form(self) -> Form {
        use Opcode::*;
        match (self.info().class, self) {
            (_, MemberName) => Form::Special,
            (Class::Debug, _) | (_, ExtInstImport | SamplerImageAddressingModeNV) => {
                Form::Directive
            }
            (Class::Annotation | Class::ModeSetting | Class::TypeDeclaration, _)
            | (Class::ConstantCreation, _)
            | (_, Extension | Undef | Variable | Phi | Label | LoopMerge | SelectionMerge)
            | (_, Function | FunctionParameter | FunctionEnd | FunctionCall)
            | (_, Branch | BranchConditional | Switch | CooperativeMatrixLengthKHR) => {
                Form::Special
            }
            _ if self.info().has_result && !self.info().has_type => Form::Special,
            _ => Form::Instruction,
        }
    }

    /// Whether the instruction ends a block.
    #[inline]
    pub const fn is_terminator(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            Branch
                | BranchConditional
                | Switch
                | Return
                | ReturnValue
                | Kill
                | TerminateInvocation
                | Unreachable
                | IgnoreIntersectionKHR
                | TerminateRayKHR
                | EmitMeshTasksEXT
                | AbortKHR
        )
    }

    /// The number in [`OpInfo::code`] of its op. Ops that are no instruction have 0.
    pub const fn code(self) -> u32 {
        self as u32 + 1
    }

    /// The op of this instruction that is also a struct, if its fields follow the grammar.
    const fn typed(self) -> Option<fn() -> &'static OpInfo> {
        Some(match self {
            Self::Load => || ops::Load::INFO,
            Self::Store => || ops::Store::INFO,
            Self::CopyMemory => || ops::CopyMemory::INFO,
            Self::AccessChain => || ops::AccessChain::INFO,
            Self::CompositeConstruct => || ops::CompositeConstruct::INFO,
            Self::CompositeExtract => || ops::CompositeExtract::INFO,
            Self::CompositeInsert => || ops::CompositeInsert::INFO,
            Self::VectorShuffle => || ops::VectorShuffle::INFO,
            Self::Select => || ops::Select::INFO,
            Self::Return => || ops::Return::INFO,
            Self::ReturnValue => || ops::ReturnValue::INFO,
            _ => return None,
        })
    }

    const fn is_in_table(self) -> bool {
        !matches!(self.form(), Form::Special) && self.typed().is_none()
    }
}

/// The instruction that `op` is, if it is one.
#[inline]
pub fn opcode(ir: &Ir, op: Op) -> Option<Opcode> {
    let info = ir.info(op);
    (info.code != 0 && std::ptr::eq(info.dialect, &DIALECT)).then(|| opcode_of(info))
}

/// The instruction of a kind of op that is known to be one.
#[inline]
pub(crate) fn opcode_of(info: &OpInfo) -> Opcode {
    Instruction::ALL[info.code as usize - 1].opcode
}

/// The kind of op that `opcode` is, unless its [`Form`] is special.
#[inline]
pub fn op_info(opcode: Opcode) -> Option<&'static OpInfo> {
    let in_table = TABLE.get(usize::from(POSITIONS[opcode as usize]));
    in_table.or_else(|| opcode.typed().map(|info| info()))
}

const fn is_ray_query_getter(name: &str) -> bool {
    matches!(name.as_bytes().first_chunk(), Some(b"OpRayQueryGet"))
}

const fn traits(opcode: Opcode) -> Traits {
    use Opcode::*;
    const ANYTHING: Traits = Traits::NONE;
    const PURE: Traits = Traits::PURE;
    const READS: Traits = Traits::READ_ONLY.with(Traits::UNSPECULATABLE);
    const TOGETHER: Traits = Traits::CONVERGENT;
    let info = opcode.info();
    match opcode {
        _ if opcode.is_terminator() => Traits::TERMINATOR,
        IAdd | FAdd | IMul | FMul | Dot | BitwiseOr | BitwiseXor | BitwiseAnd | LogicalEqual
        | LogicalNotEqual | LogicalOr | LogicalAnd | IEqual | INotEqual | FOrdEqual
        | FUnordEqual | FOrdNotEqual | FUnordNotEqual | GlUMin | GlSMin | GlUMax | GlSMax
        | GlNMin | GlNMax => PURE.with(Traits::COMMUTATIVE),
        UDiv | SDiv | UMod | SRem | SMod | ImageFetch | ImageSparseFetch => {
            PURE.with(Traits::UNSPECULATABLE)
        }
        // Section 2.16.1: a sampled image stays in the block that uses it.
        SampledImage
        | ImageQueryLod
        | ImageSampleImplicitLod
        | ImageSampleDrefImplicitLod
        | ImageSampleProjImplicitLod
        | ImageSampleProjDrefImplicitLod
        | ImageSparseSampleImplicitLod
        | ImageSparseSampleDrefImplicitLod
        | ImageSampleFootprintNV => PURE.with(TOGETHER),
        ImageRead
        | ImageSparseRead
        | ColorAttachmentReadEXT
        | DepthAttachmentReadEXT
        | StencilAttachmentReadEXT
        | CooperativeVectorLoadNV
        | ClVloadn
        | ClVloadHalf
        | ClVloadHalfn
        | ClVloadaHalfn => READS,
        IsHelperInvocationEXT
        | GlInterpolateAtCentroid
        | GlInterpolateAtSample
        | GlInterpolateAtOffset
        | InterpolateAtVertexAMD
        | SubgroupBallotKHR
        | SubgroupFirstInvocationKHR
        | SubgroupReadInvocationKHR => READS.with(TOGETHER),
        CooperativeMatrixMulAddKHR | CooperativeMatrixReduceNV => PURE.with(TOGETHER),
        CooperativeMatrixLoadKHR
        | CooperativeMatrixStoreKHR
        | BeginInvocationInterlockEXT
        | EndInvocationInterlockEXT => TOGETHER,
        ImageTexelPointer
        | InBoundsAccessChain
        | PtrAccessChain
        | InBoundsPtrAccessChain
        | ArrayLength
        | PtrEqual
        | PtrNotEqual
        | PtrDiff
        | UntypedAccessChainKHR
        | UntypedInBoundsAccessChainKHR
        | UntypedPtrAccessChainKHR
        | UntypedInBoundsPtrAccessChainKHR
        | UntypedArrayLengthKHR
        | BufferPointerEXT
        | SizeOf
        | ExpectKHR
        | ConvertUToAccelerationStructureKHR => PURE,
        ImageWrite | GlModf | GlFrexp | ClFract | ClFrexp | ClLgammaR | ClModf | ClRemquo
        | ClSincos | ClVstoren | ClVstoreHalf | ClVstoreHalfR | ClVstoreHalfn | ClVstoreHalfnR
        | ClVstoreaHalfn | ClVstoreaHalfnR | ClPrintf | ClPrefetch => ANYTHING,
        _ if is_ray_query_getter(info.name()) => READS,
        _ => match (info.class, info.set) {
            (Class::Arithmetic | Class::Bit | Class::Composite | Class::Conversion, _)
            | (Class::RelationalAndLogical, _)
            | (_, Set::Glsl | Set::OpenCl | Set::AmdTrinary) => PURE,
            (Class::Image, _) => PURE.with(Traits::UNSPECULATABLE),
            (Class::Derivative, _) => PURE.with(TOGETHER),
            // What these give depends on which invocations are still active.
            (Class::NonUniform, _) | (_, Set::AmdBallot) => READS.with(TOGETHER),
            (Class::Barrier | Class::Group, _) => TOGETHER,
            _ => ANYTHING,
        },
    }
}

static INSTRUCTION: Schema = Schema {
    doc: "The SPIR-V instruction of this name.",
    operands: &[ValueField::new("operands", Arity::Many)],
    results: &[ValueField::new("result", Arity::Optional)],
    attributes: &[AttributeField::of::<Option<Literals>>("literals")],
    syntax: Syntax::Custom {
        print: syntax::instruction::print,
        parse: syntax::instruction::parse,
    },
    verify: Some(verify::instruction),
    ..Schema::EMPTY
};

static DIRECTIVE: Schema = Schema {
    doc: "The SPIR-V instruction of this name, with attributes for its ids.",
    attributes: &[AttributeField::of::<Arguments>("arguments")],
    syntax: Syntax::Custom {
        print: syntax::arguments::print_directive,
        parse: syntax::arguments::parse_directive,
    },
    verify: Some(verify::directive),
    ..Schema::EMPTY
};

const OPCODES: usize = Instruction::ALL.len();

/// Where each opcode is in [`TABLE`], or else a position past its end, and that table's length.
const LAYOUT: ([u16; OPCODES], usize) = {
    let (mut positions, mut length, mut index) = ([u16::MAX; OPCODES], 0, 0);
    while index < OPCODES {
        if Instruction::ALL[index].opcode.is_in_table() {
            positions[index] = length as u16;
            length += 1;
        }
        index += 1;
    }
    (positions, length)
};

static POSITIONS: [u16; OPCODES] = LAYOUT.0;

const fn describe(opcode: Opcode) -> OpInfo {
    OpInfo {
        name: opcode.info().op_name(),
        dialect: &DIALECT,
        code: opcode.code(),
        traits: traits(opcode),
        schema: if matches!(opcode.form(), Form::Directive) {
            &DIRECTIVE
        } else {
            &INSTRUCTION
        },
    }
}

static TABLE: [OpInfo; LAYOUT.1] = {
    let (mut table, mut index) = ([const { describe(Opcode::Nop) }; LAYOUT.1], 0);
    while index < OPCODES {
        if (POSITIONS[index] as usize) < table.len() {
            table[POSITIONS[index] as usize] = describe(Instruction::ALL[index].opcode);
        }
        index += 1;
    }
    table
};

pub(crate) static TABLES: [&[OpInfo]; 2] = [&TABLE, &syntax::synonyms::OPS];
