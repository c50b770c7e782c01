// RUN: shale opt %s --split-input-file --verify-diagnostics

spirv.module Logical GLSL450 {
  // expected-error @+1 {{must be in a function}}
  spirv.FunctionCall @main() : () -> ()
  spirv.func @main() "None" {
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @main() "None" {
    // expected-error @+1 {{must be directly in its module}}
    spirv.EntryPoint "GLCompute" @main
    spirv.Return
  }
}
