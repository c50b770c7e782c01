// RUN: shale translate --import-hlsl -T lib_6_3 %s | FileCheck %s --check-prefix=NEW
// RUN: shale translate --import-hlsl -T lib_6_3 -HV 2018 %s | FileCheck %s --check-prefix=OLD

static int calls;
bool next() { return ++calls; }

// NEW: flow.if
// NEW-NEXT: flow.call @next
// OLD: flow.call @next
// OLD-NEXT: hlsl.binary and
export bool test(bool first) { return first && next(); }
