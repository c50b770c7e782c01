//! Calls of intrinsics, and the overloads that they mean.

use shale_hlsl::intrinsics::Arguments;
use shale_hlsl::{Intrinsic, Numeric, ResourceType, spell};
use shale_ir::{Ir, Type};

fn named(ir: &mut Ir, name: &str) -> Type {
    match Numeric::from_name(name) {
        Some(numeric) => ir.intern(numeric),
        None => ir.intern(ResourceType::from_name(name).unwrap()),
    }
}

/// Spells the overload that `function`, or `Object.method`, picks for the types in `arguments`.
fn resolve(callee: &str, arguments: &str) -> Option<String> {
    let ir = &mut Ir::new();
    let element = Some(named(ir, "float2"));
    let (intrinsic, object) = match callee.split_once('.') {
        Some((object, method)) => {
            let object = ResourceType {
                element,
                ..ResourceType::from_name(object)?
            };
            (Intrinsic::method(&object, method)?, Some(object))
        }
        None => (Intrinsic::function(callee)?, None),
    };
    let types: Vec<_> = arguments.split(", ").map(|name| named(ir, name)).collect();
    let overload = intrinsic.resolve(
        ir,
        Arguments {
            object,
            types: &types,
            ..Arguments::default()
        },
    )?;
    let parameters: Vec<_> = overload
        .parameters
        .iter()
        .map(|&(_, ty)| spell(ir, ty))
        .collect();
    let result = overload.result.map_or("void".into(), |ty| spell(ir, ty));
    Some(format!("{result}({})", parameters.join(", ")))
}

#[test]
fn arguments_meet_in_a_common_type() {
    for (callee, arguments, overload) in [
        (
            "lerp",
            "float3, half4, literal float",
            "float3(float3, float3, float3)",
        ),
        ("max", "uint, literal int", "uint(uint, uint)"),
        ("max", "int2, literal float", "float2(float2, float2)"),
        ("sin", "int", "float(float)"),
        ("isnan", "float2x2", "bool2x2(float2x2)"),
        ("mul", "float4, float3x2", "float2(float3, float3x2)"),
        ("mul", "float2x3, int3x4", "float2x4(float2x3, float3x4)"),
        ("mul", "float, float3x2", "float3x2(float, float3x2)"),
        ("mul", "float3, float3", "float(float3, float3)"),
        ("transpose", "int2x3", "int3x2(int2x3)"),
        (
            "InterlockedAdd",
            "uint, float, int",
            "void(uint, uint, uint)",
        ),
        (
            "Texture2DArray.Sample",
            "SamplerState, float4, literal int",
            "float2(SamplerState, float3, int2)",
        ),
        (
            "TextureCube.Sample",
            "SamplerState, float3, literal int",
            "float2(SamplerState, float3, float)",
        ),
        ("vk::SampledTexture2D.Gather", "float2", "float4(float2)"),
        ("Texture2D.Load", "uint3", "float2(int3)"),
        (
            "RWTexture3D.GetDimensions",
            "float, float, float",
            "void(uint, uint, uint)",
        ),
    ] {
        assert_eq!(
            resolve(callee, arguments).as_deref(),
            Some(overload),
            "{callee}({arguments})"
        );
    }
}

#[test]
fn calls_that_fit_no_overload_are_refused() {
    for (callee, arguments) in [
        ("cross", "float2, float3"),
        ("sin", "float, float"),
        ("asuint", "double"),
        ("InterlockedAdd", "float, float"),
        ("Texture2D.Sample", "SamplerComparisonState, float2"),
        ("RWTexture2D.Sample", "SamplerState, float2"),
        ("ByteAddressBuffer.Store", "uint, uint"),
    ] {
        assert_eq!(resolve(callee, arguments), None, "{callee}({arguments})");
    }
}
