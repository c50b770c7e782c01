// A struct leaves out the pointee of a pointer to itself, and a member has it again.
// RUN: shale translate --import-hlsl -T cs_6_0 %s | FileCheck %s
// RUN: shale compile -T cs_6_0 %s --verify-each -o %t.spv
// CHECK: hlsl.member {{.*}}hlsl.buffer_pointer<pointee = !Node

struct Node { uint value; vk::BufferPointer<Node> next, children[2]; };
struct Roots { vk::BufferPointer<Node> first; };
[[vk::push_constant]] Roots roots;

[numthreads(1, 1, 1)] void main() {
  Node made = {1, roots.first, roots.first.Get().children};
  made.next = made.children[1];
  roots.first.Get().next.Get() = made;
}
