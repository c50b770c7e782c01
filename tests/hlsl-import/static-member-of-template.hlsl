// RUN: shale translate --import-hlsl -T ps_6_0 %s | FileCheck %s

template <int N> struct Table { static const int size; };
template <int N> const int Table<N>::size = N * 10;
template <> const int Table<3>::size = 7;

// CHECK: hlsl.global @size {{.*}}20
// CHECK: hlsl.global @size.2 {{.*}}7
int main() : SV_Target { return Table<2>::size + Table<3>::size; }
