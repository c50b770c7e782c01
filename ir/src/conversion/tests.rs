//! A conversion that widens `i32` arithmetic, beside ops that it leaves alone.

use super::{Conversion, Converter, Legality, convert};
use crate::builtin::Unregistered;
use crate::text::{self, ParseOptions};
use crate::{Diagnostic, Ir, Op, Result, Type};

struct Widening<'ir>(Converter<'ir>);

impl<'ir> Conversion<'ir> for Widening<'ir> {
    fn converter(&mut self) -> &mut Converter<'ir> {
        &mut self.0
    }

    fn legality(&self, op: Op) -> Legality {
        match self.0.op_name(op).split('.').next() {
            Some("narrow") => Legality::Illegal,
            Some("any") => Legality::Retyped,
            _ => Legality::Legal,
        }
    }

    fn convert_type(&mut self, ty: Type) -> Result<Type> {
        Ok(if ty == Type::I32 { Type::I64 } else { ty })
    }

    fn rewrite(&mut self, op: Op) -> Result<()> {
        let converter = &mut self.0;
        if converter.op_name(op) != "narrow.add" {
            return Err(Diagnostic::error("only sums can be widened"));
        }
        let (name, operands) = (
            converter.name("wide.add"),
            converter.values(converter.operands(op)),
        );
        assert_eq!(converter.source_type(converter.operands(op)[0]), Type::I32);
        let sum = Unregistered::build(converter, name, None, &operands, &[Type::I64]).results[0];
        let old = converter.results(op)[0];
        converter.replace(old, sum);
        Ok(())
    }
}

/// The name and the result type of each op after the conversion.
fn widen(source: &str) -> Result<Vec<String>> {
    let mut ir = Ir::new();
    let module = text::parse(
        &mut ir,
        "test.mlir",
        source,
        ParseOptions {
            dialects: &[],
            allow_unregistered: true,
        },
    )?;
    convert(&mut Widening(Converter::new(&mut ir)), module)?;
    crate::verify(&ir, module)?;
    let describe = |op| {
        format!(
            "{} {}",
            ir.op_name(op),
            ir.result(op)
                .map_or(Type::NONE, |value| ir.type_of(value))
                .display(&ir)
        )
    };
    Ok(ir.children(module).map(describe).collect())
}

#[test]
fn retyped_ops_take_the_new_types() {
    let source = r#"
        %a = "any.source"() : () -> i32
        %b = "narrow.add"(%a, %a) : (i32, i32) -> i32
        "any.sink"(%b) : (i32) -> ()
    "#;
    assert_eq!(
        widen(source).unwrap(),
        ["any.source i64", "wide.add i64", "any.sink none"]
    );
}

#[test]
fn legal_ops_keep_their_types_through_casts() {
    let source = r#"
        %a = "fixed.source"() : () -> i32
        %b = "narrow.add"(%a, %a) : (i32, i32) -> i32
        "fixed.sink"(%a, %b) : (i32, i32) -> ()
    "#;
    let cast = |ty| format!("builtin.unrealized_conversion_cast {ty}");
    assert_eq!(
        widen(source).unwrap(),
        [
            "fixed.source i32",
            &cast("i64"),
            "wide.add i64",
            &cast("i32"),
            "fixed.sink none"
        ]
    );
}

#[test]
fn an_error_gets_the_place_of_its_op() {
    let error = widen("\n  \"narrow.divide\"() : () -> ()").unwrap_err();
    assert_eq!(error.place.as_ref().unwrap().to_string(), "test.mlir:2:3");
}
