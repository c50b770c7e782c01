// RUN: shale opt %s --split-input-file --verify-diagnostics

%0 = builtin.unrealized_conversion_cast to !hlsl.numeric<float3>
// expected-error @below {{must have the types of}}
%1 = hlsl.clamp %0, %0 : !hlsl.numeric<float3>

// -----

%0 = builtin.unrealized_conversion_cast to !hlsl.numeric<float3>
// expected-error @below {{must have the types of}}
%1 = hlsl.sqrt %0 : !hlsl.numeric<float4x4>

// -----

%0 = builtin.unrealized_conversion_cast to !hlsl.numeric<uint>
// expected-error @below {{needs an object that has this method}}
%1 = hlsl.raw.Load %0, %0 : !hlsl.numeric<uint>
