// RUN: shale opt %s --split-input-file --verify-diagnostics

flow.func @f "f" : (!hlsl.ref<!hlsl.numeric<float>>, !hlsl.numeric<int>) -> () {
^entry(%place: !hlsl.ref<!hlsl.numeric<float>>, %value: !hlsl.numeric<int>):
  // expected-error @+1 {{must write what its place holds}}
  hlsl.store %place, %value
  flow.return
}

// -----

flow.func @f "f" : (!hlsl.numeric<float2>) -> () {
^entry(%value: !hlsl.numeric<float2>):
  // expected-error @+1 {{must give the components that it lists}}
  %z = hlsl.swizzle %value[2] : !hlsl.numeric<float>
  flow.return
}

// -----

flow.func @f "f" : (i1) -> () {
^entry(%value: i1):
  // expected-error @+1 {{must end the head or the step of a loop}}
  flow.condition %value
}
