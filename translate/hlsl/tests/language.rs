//! What the checker accepts and refuses. A shader states its expectations with `_Static_assert`.

use shale_ir::Ir;
use shale_translate_hlsl::{Input, NoIncludes, Options, SourceFile, Version, import};

/// Lets a shader assert the type of an expression.
const PRELUDE: &str = "\
template<typename A, typename B> struct Same { static const bool value = false; };\
template<typename A> struct Same<A, A> { static const bool value = true; };\n\
#define IS(T, ...) _Static_assert((Same<T, __decltype(__VA_ARGS__)>::value), #T)\n\
#define HOLDS(...) _Static_assert((__VA_ARGS__), #__VA_ARGS__)\n\
#line 1\n";

/// The diagnostics of a library, one to a line. What imports must verify.
fn diagnose_with(source: &str, options: &Options) -> String {
    let (mut ir, file) = (Ir::new(), SourceFile::from_bytes(source.as_bytes()));
    let compiled = import(
        &mut ir,
        Input {
            name: "a.hlsl",
            file: &file,
            includes: &NoIncludes,
        },
        options,
    );
    assert_eq!(
        compiled.output.is_none(),
        compiled.diagnostics.iter().any(|it| it.is_error()),
        "{source}"
    );
    if let Some(module) = compiled.output {
        shale_ir::verify(&ir, module).unwrap();
    }
    compiled
        .diagnostics
        .iter()
        .map(|diagnostic| format!("{diagnostic}\n"))
        .collect()
}

fn diagnose(source: &str) -> String {
    diagnose_with(&format!("{PRELUDE}{source}"), &Options::default())
}

#[track_caller]
fn accept(source: &str) {
    assert_eq!(diagnose(source), "");
}

#[track_caller]
fn refuse(source: &str, expected: &str) {
    let diagnostics = diagnose(source);
    assert!(
        diagnostics.contains("error") && diagnostics.contains(expected),
        "{diagnostics}"
    );
}

#[test]
fn a_literal_takes_the_type_of_its_context() {
    accept(
        "half h; uint u; uint64_t wide; bool b;
         IS(half, h * 2.0); IS(float, u * 2.0); IS(uint, u + 1); IS(uint, 1 << u); IS(int, b + 1);
         IS(uint64_t, wide * (b ? 1 : 2)); IS(uint, 1ul); IS(uint64_t, 1ull); IS(double, 1.0l);
         HOLDS(7 / 2 == 3); HOLDS((uint64_t)(1 << 40) == 1099511627776ull); HOLDS(1u << 35 == 8);
         HOLDS((uint)-1 == 0xffffffff); HOLDS((int)1e20 == 0x7fffffff); HOLDS(0.1f != 0.1l);",
    );
}

#[test]
fn an_unsigned_operand_makes_a_wider_one_unsigned() {
    accept(
        "int i; uint u; int64_t wide; min16uint small; half h; float1 one; float f;
         IS(uint64_t, wide + u); IS(uint, i * small); IS(float, h + i); IS(double, wide * 1.5); IS(float, f * one);",
    );
}

#[test]
fn what_is_for_direct3d_alone_is_an_error_only_where_it_is_reached() {
    let header = "struct S { dx::HitObject hit; bool get() { return hit.IsHit(); } };
         void over(vector<int, 5> v) {} void over(vector<int, 6> v) {} int unused(NodeOutput<S> to) { S s; vector<float, 8> v = 0; dx::MaybeReorderThread(1, 1); return v[0]; }\n";
    accept(&format!("{header}export int f() {{ return 1; }}"));
    refuse(
        &format!("{header}export void f() {{ S s; }}"),
        "a.hlsl:3:21: error: shale does not support hit objects",
    );
    refuse(
        "int f() { return vector<int, 5>(1, 2, 3, 4, 5)[0]; } static int x = f();",
        "more than four components",
    );
    refuse(
        "export uint f() { return ClusterID(); }",
        "needs shader model 6.10",
    );
}

#[test]
fn what_dxc_refuses_for_every_target_is_refused() {
    for (source, expected) in [
        (
            "struct S { operator int() { return 1; } };",
            "no conversion operators",
        ),
        ("Buffer<vector<int, 2>> b;", "need a space"),
        (
            "struct S { [[vk::binding(1)]] int x; };",
            "applies only to a global variable or a buffer",
        ),
        (
            "[[vk::location(1)]] Buffer b;",
            "applies only to a function",
        ),
        (
            "[[vk::counter_binding(1)]] StructuredBuffer<int> b;",
            "has a counter",
        ),
        (
            "struct S { int x; }; [[vk::push_constant]] S a, b;",
            "only one block",
        ),
        ("double d; double e = d % d;", "cast to 'float'"),
        ("min16int m; int n = m / m;", "cast to 'int'"),
        ("struct P { int x : read(pixel); };", "expected 'caller'"),
        (
            "struct P { int x : read(miss); }; RaytracingAccelerationStructure a;\
 void f(RayDesc ray) { P p; TraceRay(a, 0, 0, 0, 0, 0, ray, p); }",
            "'struct [raypayload]'",
        ),
        ("RWTexture2D t;", "needs a template argument"),
        ("Buffer<uint64_t3> b;", "at most 16 bytes"),
        (
            "Texture2D t; float4 f() { return t[0]; }",
            "takes 2 coordinates",
        ),
        (
            "cbuffer B { float2 v : packoffset(c1.w); }",
            "does not leave room",
        ),
        ("void f(inout groupshared int x);", "has no 'in' or 'out'"),
        ("export void f(groupshared int x) {}", "cannot be 'export'"),
        ("struct S { int x : 3; } s; int n = sizeof(s.x);", "no size"),
        ("struct S { static int x : 3; };", "cannot be a bit-field"),
        (
            "template<class T> void f(T x) {} void g() { f(\"a\"); }",
            "a string cannot be passed",
        ),
        (
            "template<int N> struct S { static const int x; }; export int f() { return S<1>::x; }",
            "never given a value",
        ),
    ] {
        refuse(source, expected);
    }
}

#[test]
fn operands_meet_in_the_smaller_shape() {
    accept(
        "float3 v; float2x2 m; int i; IS(float3, v * i); IS(bool3, v < i); IS(float2x2, m * i); IS(float2, m._11_22); IS(float2, m[0]);",
    );
    assert!(
        diagnose("float3 v; float2 w; IS(float2, v + w);")
            .contains("warning: implicit truncation of 'float3' to 'float2'")
    );
    refuse(
        "float4 f(float3 v) { return v; }",
        "cannot convert from 'float3' to 'float4'",
    );
}

#[test]
fn constants_fold_through_aggregates() {
    accept(
        "struct S { int a; float2 b; }; static const S all[] = { 1, 2, 3, { 4, int2(5, 6) } };
         HOLDS(all[1].b.y == 6); HOLDS(sizeof(all) == 24); HOLDS(((float2x2)float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9))._21 == 4);
         float sized[max(2, all[1].a)]; HOLDS(sizeof(sized) == 16);",
    );
}

#[test]
fn the_cheapest_conversions_pick_the_overload() {
    accept(
        "int f(float3 x); uint f(int x); float x; IS(int, f(x));
         int two(int a, int b); uint two(float a, float b); IS(int, two(x, (int)x));
         int sign2(int a, int b); uint sign2(uint a, uint b); IS(int, sign2(1u, (int)x));
         int wider(float x); uint wider(double x); IS(int, wider(1.0h));
         int g(float2 x); uint g(int3 x); float3 v; IS(uint, g(v));
         int h(uint x); uint h(int64_t x); int i; IS(uint, h(i));
         struct S {}; S lerp(S a); S s; IS(S, lerp(s)); IS(float, lerp(x, x, x));
         uint pow(float a, int b); IS(float, pow(x, i)); uint length(float2x2 m); float2x2 m; IS(uint, length(m));
         uint tex2D(S both, float2 at); IS(uint, tex2D(s, 0));",
    );
    refuse(
        "void f(float2 x); void f(float3 x); void g() { f(1.0f); }",
        "'f(float)' is ambiguous",
    );
}

#[test]
fn minimum_precision_overloads_stay_apart_under_native_halves() {
    let source = format!(
        "{PRELUDE}int f(half x); uint f(min16float x); min16float m; IS(uint, f(m)); HOLDS(sizeof(m) == 2);"
    );
    assert_eq!(
        diagnose_with(
            &source,
            &Options {
                native_16_bit_types: true,
                ..Options::default()
            }
        ),
        ""
    );
}

#[test]
fn templates_deduce_specialize_and_fail_softly() {
    accept(
        "template<int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
         template<> struct Factorial<0> { static const int value = 1; };
         HOLDS(Factorial<5>::value == 120);
         template<typename T> int pick(T x); template<typename T, int N> vector<T, N> pick(vector<T, N> x);
         IS(int, pick(1.0)); IS(uint3, pick(uint3(1, 2, 3)));
         template<bool B, typename T = void> struct When {}; template<typename T> struct When<true, T> { using type = T; };
         template<typename T> typename When<sizeof(T) == 8, uint>::type bits(T x);
         template<typename T> typename When<sizeof(T) == 4, int>::type bits(T x);
         IS(uint, bits(1.0l)); IS(int, bits(1.0f));",
    );
}

#[test]
fn a_template_may_take_a_template_and_test_an_expression() {
    accept(
        "template<typename T> T imagine() {} template<typename T> struct Box { T x; };
         template<template<class> class Of, class T> struct Twice { Of<Of<T> > x; };
         Twice<Box, int> twice; IS(int, twice.x.x.x);
         namespace detail {
           template<class T, class = void> struct Has { static const bool value = false; };
           template<class T> struct Has<T, __decltype((void)imagine<T>().x)> { static const bool value = true; };
         }
         namespace n { template<class T> static const bool Has = detail::Has<T>::value; }
         HOLDS((n::Has<Box<int> >) && !n::Has<float2x2>);",
    );
}

#[test]
fn a_template_may_define_its_methods_outside() {
    accept(
        "template<typename T> struct Box { T x; T get(); template<typename U> U as(); void never() { x.absent(); } };
         struct Late { int f() { return g<2>(); } template<int N> int g() { return N; } };
         template<typename V> V Box<V>::get() { return x; }
         template<typename V> template<typename W> W Box<V>::as() { return (W)get(); }
         export int f(Box<float> box) { return box.as<int>(); }",
    );
}

#[test]
fn names_are_found_through_namespaces_bases_and_arguments() {
    accept(
        "namespace a { struct Base { int x; uint get() { return x; } }; float by(Base b); enum E { One = 1, Two }; }
         struct Derived : a::Base { float operator[](int i) { return get() + i; } };
         Derived d; IS(uint, d.get()); IS(float, by(d)); IS(float, d[1]); IS(a::E, a::One | a::Two); HOLDS(a::Two == 2);
         export int f() { using namespace a; if (int n = Two) return n; return d.x; }",
    );
}

#[test]
fn a_local_struct_sees_the_types_and_the_constants_of_its_function() {
    accept(
        "export int f() { typedef int T; const int n = 2; struct S { T x[n]; T get() { return x[n - 1]; } } s = { 1, 2 }; return s.get(); }",
    );
    refuse(
        "int f(int n) { struct S { int get() { return n; } }; return n; }",
        "undeclared identifier 'n'",
    );
}

#[test]
fn an_element_of_a_heap_is_what_a_method_takes() {
    accept(
        "Texture2D<float> t; export float f(RayDesc ray) { RayQuery<0> query;
         query.TraceRayInline(ResourceDescriptorHeap[0], 0, 255, ray);
         return t.Sample(SamplerDescriptorHeap[0], 0) + t.SampleCmp(SamplerDescriptorHeap[1], 0, 1); }",
    );
}

#[test]
fn the_headers_of_the_compiler_need_no_folder() {
    accept(
        "#include <type_traits>\n#include <vector_utils>\nusing namespace hlsl;
         HOLDS(is_arithmetic_vector<uint3>::value && !is_arithmetic<uint3>::value && !is_arithmetic<bool>::value);
         HOLDS(is_vector<float1>::value && !is_vector<float>::value && !is_signed<uint64_t>::value);
         int4 v; IS(int2, slice<1, 2>(v)); IS(int3, slice<3>(v));
         export int2 f() { return slice<2, 2>(v) + slice<2>(v); }",
    );
    refuse(
        "#include <vector_utils>\nint3 v; int2 w = hlsl::slice<2, 2>(v);",
        "no function matches",
    );
}

#[test]
fn modifiers_that_are_not_keywords_may_be_names() {
    accept(
        "export float f(float sample, float2 point) { float line = (sample) - point.x; precise float linear = line; return linear; }",
    );
}

#[test]
fn what_effects_left_behind_is_passed_over() {
    accept(
        "float gain <string label = \"Gain\"; bool most = 2 > 1;> = 1; extern uniform float level; sampler first : register(s);
         SamplerState s { Filter = LINEAR; }; sampler t = sampler_state { Texture = <x>; };
         BlendState b { Enable[0] = true; }; technique11 T { pass P { SetPixelShader(0); } }",
    );
}

#[test]
fn the_version_decides_scopes_and_vector_conditions() {
    let source = "export int2 f(bool2 b) { for (int i = 0; i < 2; ++i) {} return b && b ? i : 0; }";
    assert_eq!(
        diagnose_with(
            source,
            &Options {
                version: Version::Hlsl2018,
                ..Options::default()
            }
        ),
        ""
    );
    refuse(source, "undeclared identifier 'i'");
    refuse(source, "use 'and' or 'or' for vectors");
}

#[test]
fn only_a_reachable_end_lacks_a_return() {
    accept(
        "int f(int x) { switch (x) { case 0: return 1; break; default: return 2; } }
         int g(int x) { while (true) { if (x) return 1; } } int h() { do { return 1; } while (false); }",
    );
    refuse(
        "int f(int x) { if (x) return 1;\n}",
        "a.hlsl:2:1: error: control reaches the end",
    );
}

#[test]
fn an_error_says_what_would_be_right() {
    refuse(
        "float f(float radius) { return raduis; }",
        "did you mean 'radius'?",
    );
    refuse(
        "Texture2D t; float4 f() { return t.Laod(0); }",
        "did you mean 'Load'?",
    );
    refuse("float gain; void f() { gain = 1; }", "declare it 'static'");
    refuse(
        "void f(out int x);\nvoid g() { f(1); }",
        "a.hlsl:1:16: note: not this candidate: argument 1",
    );
    refuse(
        "template<typename T> T f(T x) { return x.y; }\nint g() { return f(1); }",
        "a.hlsl:2:18: note: in the instance 'f<int>'",
    );
    refuse(
        "int f(int x);\nint g(int x) { return f(x); }\nexport int f(int x) { return g(x); }",
        "is recursive",
    );
}

#[test]
fn the_parser_goes_on_after_an_error() {
    let diagnostics = diagnose(
        "void f() {\n int a = ;\n for (;;) { a = (1; }\n}\nstruct S { int 1; };\nint b\nint c;",
    );
    let lines: Vec<_> = diagnostics
        .lines()
        .map(|line| line.split(':').nth(1).unwrap())
        .collect();
    assert_eq!(lines, ["2", "3", "5", "6"], "{diagnostics}");
}

#[test]
fn long_chains_compile_and_absurd_ones_meet_a_limit() {
    let body = |opening: &str, middle: &str, closing: &str, count| {
        format!(
            "export float f(float a) {{ {}{middle}{}; return a; }}",
            opening.repeat(count),
            closing.repeat(count)
        )
    };
    accept(&body("a + ", "a", "", 5000));
    accept(&body("if (a > 1) a = 1; else ", "a = 2", "", 500));
    for (opening, closing) in [
        ("a + ", ""),
        ("(", ")"),
        ("-", ""),
        ("a = ", ""),
        ("if (a) ", ""),
        ("{", ";}"),
        ("a ? a : ", ""),
    ] {
        refuse(&body(&format!("{opening} "), "a", closing, 40_000), "limit");
    }
    refuse(
        "template<int N> struct S { S<N + 1> next; }; S<0> s;",
        "limit",
    );
    refuse(
        "template<int N> int f() { return f<N + 1>(); } int g() { return f<0>(); }",
        "limit",
    );
}

#[test]
fn a_mistyped_shader_is_refused_or_verifies() {
    let source = "namespace n { enum class E : uint { A , B } ; template < typename T , int N = 2 > struct V { T x [ N ] ; \
        T operator [ ] ( int i ) { return x [ i ] ; } } ; } struct S { uint a : 3 ; float2x2 m ; } ; RWStructuredBuffer < S > b ; \
        static const int k [ ] = { 1 , 2 } ; void g ( inout float v , int by = k [ 1 ] ) { v *= by ; } \
        export float f ( int i ) { n :: V < float > v = { 1 , 2 } ; static int c = i ; switch ( i ) { case ( int ) n :: E :: B : \
        g ( b [ i ] . m . _11 ) ; default : break ; } for ( ; i < 4 && c ++ ; ++ i ) g ( v . x [ 0 ] ) ; return i ? v [ 1 ] : ( ( S ) 0 ) . a ; }";
    assert_eq!(diagnose_with(source, &Options::default()), "");
    let tokens: Vec<_> = source.split(' ').collect();
    let mut seed = 1_usize;
    for victim in 0..tokens.len() {
        seed = seed.wrapping_mul(48_271) % 0x7fff_ffff;
        for replacement in ["", tokens[seed % tokens.len()]] {
            let mut mistyped = tokens.clone();
            mistyped[victim] = replacement;
            diagnose_with(&mistyped.join(" "), &Options::default());
        }
    }
}
