// RUN: shale compile -T cs_6_6 -enable-16bit-types -E matrix_load %s -Fc - | FileCheck %s --check-prefix=COLUMNS
// RUN: shale compile -T cs_6_6 -enable-16bit-types -E matrix_load -Zpr %s -Fc - | FileCheck %s --check-prefix=ROWS
// RUN: shale compile -T cs_6_6 -enable-16bit-types -E struct_load %s -Fc - | FileCheck %s --check-prefix=STRUCT
// RUN: shale compile -T cs_6_6 -enable-16bit-types -E half_store %s -Fc - | FileCheck %s --check-prefix=HALF

ByteAddressBuffer source;
RWByteAddressBuffer target;

// COLUMNS: OpAccessChain {{.*}} %source %uint_0 %uint_2
// ROWS: OpAccessChain {{.*}} %source %uint_0 %uint_1
[numthreads(1, 1, 1)] void matrix_load() { target.Store(0, source.Load<float2x3>(0)[0][1]); }

// Members lie at the alignment of their scalars.
// STRUCT: OpAccessChain {{.*}} %source %uint_0 %uint_6
struct Slot { uint id; uint3 key; bool used; };
[numthreads(1, 1, 1)] void struct_load() { target.Store<uint>(0, source.Load<Slot>(8).used); }

// Another thread may be writing the other half of the word.
// HALF: OpAtomicAnd {{.*}} %uint_65535
// HALF: OpAtomicOr
[numthreads(1, 1, 1)] void half_store() { target.Store<half>(6, source.Load<half>(0)); }

// An address that is known to be aligned takes whole words and no branch.
// RUN: shale compile -T cs_6_6 -enable-16bit-types -E aligned %s -Fc - \
// RUN:   | FileCheck %s --check-prefix=ALIGNED --implicit-check-not=OpAtomic --implicit-check-not=OpBranch
// ALIGNED-COUNT-2: OpStore
[numthreads(8, 1, 1)] void aligned(uint id : SV_GroupIndex) { target.Store(8 * id + 4, source.Load<half4>(id << 3)); }
