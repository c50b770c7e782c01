// RUN: not shale opt %s 2>&1 | FileCheck %s
// RUN: not shale opt - < %s 2>&1 | FileCheck %s
// RUN: not shale opt %s --color=always 2>&1 | FileCheck %s --check-prefix=COLOR
// RUN: not shale opt %s --diagnostics-format=json 2>&1 | FileCheck %s --check-prefix=JSON

// CHECK: {{^(.*diagnostics.mlir|<stdin>)}}:[[@LINE+5]]:1: error:
// CHECK: [[@LINE+4]] | %0 = builtin.module
// CHECK-NEXT: | ^
// COLOR: {{\x1b}}[1m{{.*}}error:
// JSON: {"column":1,"file":"{{.*}}diagnostics.mlir",{{.*}}"line":[[@LINE+1]],"message":"{{.+}}","notes":[],"severity":"error"}
%0 = builtin.module {}
