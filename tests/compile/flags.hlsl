// RUN: shale compile -T ps_6_0 %s -D SCALE=2 -fvk-b-shift 10 0 -Fo %t.spv
// RUN: shale compile -spirv -nologo '' -Tps_6_0 -Emain -DSCALE=2 '-fvk-b-shift 10 all' -O3 -WX -Wno-conversion %s -Fo%t.joined
// RUN: shale compile '-T ps_6_0' /DSCALE=2 -fvk-bind-register b1 0 11 0 - -o %t.piped < %s
// RUN: cmp %t.spv %t.joined && cmp %t.spv %t.piped
// RUN: shale translate --export-spirv-text %t.spv | FileCheck %s
// CHECK: Binding 11

// RUN: not shale compile -T ps_6_0 -DSCALE=2 -WX %s 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: shale compile -T ps_6_0 -DSCALE=2 -WX -no-warnings %s -Fo %t.spv

// RUN: not --status=2 shale compile %s 2>&1 | FileCheck %s --check-prefix=PROFILE
// PROFILE: error: expected a profile
// RUN: not --status=2 shale compile -T ps_6_0 -enable-16bit-types %s 2>&1 | FileCheck %s --check-prefix=MODEL
// MODEL: error: -enable-16bit-types needs shader model 6.2
// RUN: not --status=2 shale compile -T ps_6_0 -fvk-use-dx-layuot %s 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: did you mean `-fvk-use-dx-layout`?
// RUN: not --status=2 shale compile -T ps_6_0 -Fre %t.json %s 2>&1 | FileCheck %s --check-prefix=UNSUPPORTED
// UNSUPPORTED: error: -Fre FILE: this flag is not supported; `shale reflect`
// RUN: not --status=2 shale compile -T ps_6_0 %s -Fo %t.dxil 2>&1 | FileCheck %s --check-prefix=DXIL
// DXIL: error: shale compiles to SPIR-V, not to DXIL
// RUN: not --status=2 shale compile -T ps_6_0 %s -pod-ubo 2>&1 | FileCheck %s --check-prefix=FOREIGN
// FOREIGN: `-pod-ubo` takes no value, or is a flag of another language
// RUN: not shale opt %s 2>&1 | FileCheck %s --check-prefix=SOURCE
// SOURCE: is source code, not a module

cbuffer Settings : register(b1) { float4 tint; };

// STRICT: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}truncation
float3 main() : SV_Target { return tint * SCALE; }
