// RUN: shale compile -T cs_6_0 -O0 %s | FileCheck %s
// RUN: shale compile -T cs_6_0 %s | FileCheck %s --check-prefix=BUFFER

// CHECK: OpFunctionParameter %_ptr_Workgroup_Tally
// CHECK: OpAccessChain %_ptr_Workgroup_uint

// A method that only reads does not write its object back.
// BUFFER: OpAccessChain %_ptr_Uniform_Tally
// BUFFER-NOT: OpAccessChain %_ptr_Uniform_Tally

struct Tally {
  uint count;
  void add(uint amount) { count += amount; }
  uint get() { return count; }
};
groupshared Tally total;
RWStructuredBuffer<Tally> tallies;

[numthreads(1, 1, 1)]
void main() { total.add(tallies[0].get()); }
