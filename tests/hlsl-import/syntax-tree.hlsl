// RUN: shale compile -T vs_6_0 -ast-dump %s | FileCheck %s

// CHECK: FieldDecl {{.*}} referenced near 'float2':'vector<float, 2>'
// CHECK-NEXT: HLSLParsedSemanticAttr {{.*}} "INNER" 0
struct Pair { float2 near : INNER; float far; };

// CHECK: FunctionDecl {{.*}} main 'float (Pair)'
// CHECK-NEXT: ParmVarDecl {{.*}} used pair 'Pair'
// CHECK-NEXT: HLSLParsedSemanticAttr {{.*}} "OUTER" 2
// CHECK-NEXT: HLSLAppliedSemanticAttr {{.*}} "OUTER" 2
// CHECK-NEXT: HLSLAppliedSemanticAttr {{.*}} "OUTER" 3
// CHECK: ReturnStmt
// CHECK: MemberExpr {{.*}} .near
float main(Pair pair : OUTER2) : DEPTH { return pair.near.x; }
