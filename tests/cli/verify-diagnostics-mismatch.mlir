// RUN: not shale opt %s --split-input-file --verify-diagnostics 2>&1 | FileCheck %s

// CHECK: :[[@LINE+1]]:1: error: unexpected error:
unknown.op

// -----

// CHECK: :[[@LINE+1]]:4: error: expected warning "in vain" was not produced
// expected-warning @+1 {{in vain}}
module {}
