// RUN: shale opt %s --split-input-file --verify-diagnostics

dxil.module {
  dxil.func @main : () -> () {
    %zero = dxil.constant 0.0 : f32
    // expected-error @+1 {{must have the type (component: I32) -> Overload}}
    %id = dxil.ThreadId(component: %zero) : i32
    dxil.ret
  }
}

// -----

dxil.module {
  dxil.func @main : () -> () {
    %zero = dxil.constant 0 : i32
    // expected-error @+1 {{do not suit each other}}
    %wide = dxil.trunc %zero : i32 to i64
    dxil.ret
  }
}

// -----

dxil.module {
  // expected-error @+1 {{refers to no metadata}}
  dxil.named_metadata "dx.version" = [#dxil.node<3>]
}

// -----

dxil.module {
  dxil.func @main : () -> () {
    // expected-error @+1 {{must be aligned to a power of two}}
    %place = dxil.alloca {alignment = 2147483647 : i32} : !dxil.ptr<f32>
    dxil.ret
  }
}
