// A constant without a suffix needs no doubles where a float gives the same result.
// RUN: shale compile %s | FileCheck %s --check-prefix=SINGLE
// A conversion there and back rounds, which a driver must not optimize away.
// RUN: shale compile %s -DROUND | FileCheck %s --check-prefix=ROUND

#ifdef ROUND
kernel void narrow(global double* x) { *x = (float)*x; }
#else
kernel void halve(global float* x) { if (*x > 1.0) *x *= 0.5; }
#endif

// SINGLE-NOT: Float64
// SINGLE: OpFMul %float

// ROUND: OpDecorate [[WIDE:%.*]] NoContraction
// ROUND: [[WIDE]] = OpFConvert %double
