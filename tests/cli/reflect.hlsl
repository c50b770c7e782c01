// RUN: shale compile -T cs_6_0 %s -Fo %t.spv
// RUN: shale reflect %t.spv | FileCheck %s --check-prefix=TABLE
// RUN: shale reflect --format=json - -o %t.json < %t.spv && FileCheck %s --check-prefix=JSON < %t.json
// TABLE: numbers
// JSON: "binding": 3

RWStructuredBuffer<float> numbers : register(u3);

[numthreads(8, 1, 1)]
void main() { numbers[0] = 1; }
