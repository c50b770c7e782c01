//! What the benchmarks work on: the examples, and programs of any size.

pub const LIT: &str = include_str!("../../examples/shaders/lit.hlsl");
pub const LIGHTING: &str = include_str!("../../examples/shaders/lighting.hlsli");
pub const SUM: &str = include_str!("../../examples/shaders/sum.cl");
const SCALE: &str = include_str!("../../examples/shaders/scale.ll");

/// `count` copies of `text`, with the number of each in place of `$`.
fn numbered(count: usize, text: &str) -> String {
    let copy = |number: usize| text.replace('$', &number.to_string()) + "\n";
    (0..count).map(copy).collect()
}

/// Functions with a loop and a branch, which are both HLSL and OpenCL C, and a call of each.
fn steps(count: usize) -> [String; 2] {
    let function = "float4 step$(float4 x) {
        for (int i = 0; i < x.w; ++i) { if (x.x > $) break; x.xy = sin(x.yz) * $; }
        return x + normalize(x.wzyx);
    }";
    [function, "x = step$(x);"].map(|text| numbered(count, text))
}

/// A pixel shader of `count` functions.
pub fn hlsl(count: usize) -> String {
    let [functions, calls] = steps(count);
    format!("{functions}float4 main(float4 x : COLOR) : SV_Target {{\n{calls}return x; }}")
}

/// A kernel of `count` functions.
pub fn opencl(count: usize) -> String {
    let [functions, calls] = steps(count);
    let functions = functions.replace("sin(", "native_sin(");
    format!(
        "{functions}kernel void run(global float4 *all) {{ float4 x = *all;\n{calls}*all = x; }}"
    )
}

/// A pixel shader that reads `count` constant buffers.
pub fn buffers(count: usize) -> String {
    let buffers = numbered(count, "cbuffer B$ { float4x4 turn$; float4 shifts$[4]; };");
    let uses = numbered(count, "x = mul(turn$, x) + shifts$[1];");
    format!("{buffers}float4 main(float4 x : COLOR) : SV_Target {{\n{uses}return x; }}")
}

/// A compute shader as `.ll` text, with `count` loops.
pub fn dxil(count: usize) -> String {
    let each = "br label %before$
    before$:
      br label %loop$
    loop$:
      %at$ = phi i32 [ %id, %before$ ], [ %next$, %loop$ ]
      %loaded$ = call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %buffer, i32 %at$, i32 0)
      %old$ = extractvalue %dx.types.ResRet.f32 %loaded$, 0
      %new$ = fadd fast float %old$, $.0
      call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %buffer, i32 %at$, i32 0, float %new$, float undef, float undef, float undef, i8 1)
      %next$ = add i32 %at$, 64
      %more$ = icmp ult i32 %next$, $
      br i1 %more$, label %loop$, label %after$
    after$:";
    SCALE.replace("ret void", &(numbered(count, each) + "ret void"))
}
