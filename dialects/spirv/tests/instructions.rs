//! Every instruction of the grammar can be built, printed and parsed back.

use shale_ir::text::{self, ParseOptions, PrintOptions};
use shale_ir::{Builder, Ir, Op, Traits, Type, Value, builtin};
use shale_spirv::grammar::{Instruction, Kind};
use shale_spirv::{DIALECT, Form, Literals, Opcode, build, literals, op_info, opcode, ops, types};

/// Builds `opcode` with up to `extra` operands that it could do without. Scopes are values if asked.
fn example(
    builder: &mut Builder,
    opcode: Opcode,
    value: Value,
    extra: usize,
    by_operand: bool,
) -> Option<Op> {
    let (mut walker, mut extra, mut operands, mut words) =
        (opcode.walker(), extra, Vec::new(), Vec::new());
    while !walker.may_end() || extra > 0 {
        extra -= usize::from(walker.may_end());
        let Some(kind) = walker.next() else { break };
        let enumerants = kind.constant_kind().unwrap_or(kind).enumerants();
        let word = enumerants
            .get(2)
            .or(enumerants.first())
            .map_or(7, |enumerant| enumerant.value);
        match kind {
            Kind::LiteralString => return None,
            Kind::IdRef => operands.push(value),
            _ if by_operand && kind.constant_kind().is_some() => {
                words.push(Literals::BY_OPERAND);
                operands.push(value);
            }
            _ => words.extend(walker.enter(kind, word).then_some(word)),
        }
    }
    let ty = opcode
        .info()
        .has_result
        .then(|| types::opaque(builder, Opcode::TypeEvent));
    Some(build::instruction(builder, opcode, ty, &operands, &words))
}

#[test]
fn text_gives_back_every_instruction() {
    let mut ir = Ir::new();
    let (module, body) = builtin::Module::create(&mut Builder::new(&mut ir));
    let builder = &mut Builder::at_end(&mut ir, body);
    let ty = types::opaque(builder, Opcode::TypeQueue);
    let value = ops::Undef::build(builder, ty).result;
    for row in Instruction::ALL
        .iter()
        .filter(|row| row.opcode.form() == Form::Instruction)
    {
        for (extra, by_operand) in [(1, false), (2, true), (4, false)] {
            example(builder, row.opcode, value, extra, by_operand);
        }
    }
    let printed = text::print(&ir, module, PrintOptions::default());
    let options = ParseOptions {
        dialects: &[&DIALECT],
        allow_unregistered: false,
    };
    let again = text::parse(&mut ir, "all.mlir", &printed, options)
        .unwrap_or_else(|error| panic!("{error}"));
    let summary = |op| {
        (
            opcode(&ir, op),
            ir.operands(op).len(),
            literals(&ir, op),
            ir.types_of(ir.results(op)),
        )
    };
    assert!(ir.children(module).count() > 3000);
    assert_eq!(ir.children(module).count(), ir.children(again).count());
    ir.children(module)
        .zip(ir.children(again))
        .for_each(|(built, parsed)| assert_eq!(summary(built), summary(parsed)));
}

#[test]
fn effects_are_what_an_optimizer_may_rely_on() {
    let has = |opcode, traits| op_info(opcode).is_some_and(|info| info.traits.intersects(traits));
    for opcode in [
        Opcode::FAdd,
        Opcode::GlSqrt,
        Opcode::ClFabs,
        Opcode::ImageSampleExplicitLod,
    ] {
        assert!(
            has(opcode, Traits::PURE) && !has(opcode, Traits::CONVERGENT),
            "{opcode:?}"
        );
    }
    for opcode in [
        Opcode::DPdx,
        Opcode::ImageSampleImplicitLod,
        Opcode::GroupNonUniformBallot,
        Opcode::ControlBarrier,
    ] {
        assert!(has(opcode, Traits::CONVERGENT), "{opcode:?}");
    }
    for opcode in [
        Opcode::Load,
        Opcode::ImageRead,
        Opcode::RayQueryGetRayTMinKHR,
        Opcode::IsHelperInvocationEXT,
    ] {
        assert!(has(opcode, Traits::READ_ONLY), "{opcode:?}");
    }
    for opcode in [
        Opcode::Store,
        Opcode::ImageWrite,
        Opcode::GlModf,
        Opcode::ClVstoren,
        Opcode::AtomicLoad,
        Opcode::DebugPrintf,
    ] {
        assert!(!has(opcode, Traits::PURE | Traits::READ_ONLY), "{opcode:?}");
    }
    assert!(has(Opcode::SDiv, Traits::UNSPECULATABLE) && has(Opcode::IMul, Traits::COMMUTATIVE));
    assert!(
        has(Opcode::EmitMeshTasksEXT, Traits::TERMINATOR)
            && !has(Opcode::DemoteToHelperInvocation, Traits::TERMINATOR)
    );
}

#[test]
fn constants_have_one_spelling() {
    use shale_spirv::constants::{NullAttr, composite, part, splat, zero};
    let ir = &mut Ir::new();
    let (vector, two) = (ir.vector_or_scalar(Type::I32, 2), ir.integer(Type::I32, 2));
    assert_eq!(composite(ir, vector, &[two, two]), splat(ir, vector, 2));
    let array = types::array(ir, vector, 3, None);
    let null = zero(ir, array);
    assert!(null.is::<NullAttr>(ir));
    assert_eq!(part(ir, null, 2), Some(splat(ir, vector, 0)));
    assert_eq!(part(ir, null, 3), None);
}
