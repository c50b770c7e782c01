// Sets go in turn to literal samplers, kernels, constants and printf.
// RUN: shale compile %s -o %t.spv -module-constants-in-storage-buffer -distinct-kernel-descriptor-sets -enable-printf
// RUN: shale reflect --format=clspv %t.spv | FileCheck %s
// RUN: shale compile %s -enable-printf | FileCheck %s --check-prefix=PRINTF

constant sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant ushort weights[2] = {0x1234, 7};

kernel void fetch(read_only image2d_t image, global float4* out) { *out = read_imagef(image, nearest, (int2)(1, 2)); }
kernel void weigh(global int* out) { printf("%s %v2d %f", "weight", (int2)(weights[*out]), 0.5f); }

// CHECK: arg,image,argOrdinal,0,descriptorSet,1,binding,0,offset,0,argKind,ro_image
// CHECK: sampler,20,samplerExpr,"CLK_NORMALIZED_COORDS_FALSE|CLK_ADDRESS_CLAMP|CLK_FILTER_NEAREST",descriptorSet,0,binding,0
// CHECK: kernel,weigh,arg,out,argOrdinal,0,descriptorSet,2,binding,0
// CHECK: constant,descriptorSet,3,binding,0,kind,buffer,hexbytes,34120700

// PRINTF: PrintfInfo %uint_1 %{{.*}} %uint_4 %uint_8 %uint_8
// PRINTF: PrintfBufferStorageBuffer %uint_2 %uint_0 %uint_1048576
