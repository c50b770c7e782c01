// RUN: shale opt %s --split-input-file --verify-diagnostics --lower-opencl

flow.func @f "f" : (vector<8xf32>, vector<4xf32>) -> () {
^entry(%long: vector<8xf32>, %short: vector<4xf32>):
  // expected-error @+1 {{does not have the types of a signature}}
  %larger = opencl.builtin fmax(%long, %short) : vector<8xf32>
  flow.yield
}

// -----

flow.func @f "f" : (vector<4xf32>) -> () {
^entry(%short: vector<4xf32>):
  // expected-error @+1 {{must give a number for each lane}}
  %long = opencl.cast %short : vector<8xsi32>
  flow.yield
}

// -----

opencl.module attributes {target = #opencl.target<spirv_minor = 0, push_constant_size = 128, uniform_buffer_size = 16, printf_buffer_size = 16>} {
  // expected-error @+1 {{with a parameter of the type of each argument}}
  opencl.kernel @k "k" {arguments = [#opencl.argument<name = "a", ty = vector<8xf32>, type_name = "float8", location = loc(unknown)>], required_size = [], attributes = ""}
  flow.func @k "k" : (vector<4xf32>) -> () {
  ^entry(%a: vector<4xf32>):
    flow.yield
  }
}
