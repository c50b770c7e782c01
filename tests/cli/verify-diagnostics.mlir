// RUN: shale opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: not --status=2 shale opt %s --split-input-file --verify-diagnostics -o %t.spv

// expected-error @+1 {{unknown}}
unknown.op

// -----

// CHECK: // -----
// CHECK-NEXT: module @kept
module @kept {}

// -----

unknown.op // expected-error {{unknown}}

// -----

// expected-error @below {{unknown}}
unknown.op
