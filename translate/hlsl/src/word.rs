//! The words that HLSL adds to those of the shared grammar.

use shale_translate_cfamily::Symbol;

shale_translate_cfamily::words! {
    from shale_translate_cfamily::word::END;
    // Keywords that start a declaration. They and the next two groups are reserved.
    CBUFFER = "cbuffer", CLASS = "class", ENUM = "enum", INTERFACE = "interface",
    NAMESPACE = "namespace", STATIC_ASSERT = "_Static_assert", STRUCT = "struct",
    TBUFFER = "tbuffer", TEMPLATE = "template", TYPENAME = "typename", USING = "using",

    DISCARD = "discard", OPERATOR = "operator", THIS = "this", REGISTER = "register",
    PACKOFFSET = "packoffset",

    // Modifiers, in the order of their bits.
    CONST = "const", STATIC = "static", EXTERN = "extern", UNIFORM = "uniform",
    GROUPSHARED = "groupshared", TYPEDEF = "typedef", INLINE = "inline", EXPORT = "export",
    IN = "in", OUT = "out", INOUT = "inout", ROW_MAJOR = "row_major",
    COLUMN_MAJOR = "column_major", UNSIGNED = "unsigned", VOLATILE = "volatile",
    NOINTERPOLATION = "nointerpolation", NOPERSPECTIVE = "noperspective",
    // These modifiers may also be names.
    SNORM = "snorm", UNORM = "unorm", LINEAR = "linear", CENTROID = "centroid", CENTER = "center",
    SAMPLE = "sample", PRECISE = "precise", SHARED = "shared", CONSTEXPR = "constexpr",
    GLOBALLYCOHERENT = "globallycoherent", REORDERCOHERENT = "reordercoherent", POINT = "point",
    LINE_ADJACENCY = "lineadj", TRIANGLE = "triangle", TRIANGLE_ADJACENCY = "triangleadj",
    VERTICES = "vertices", INDICES = "indices", PRIMITIVES = "primitives", PAYLOAD = "payload",

    VOID = "void", INT = "int", AUTO = "auto", VECTOR = "vector", MATRIX = "matrix", VK = "vk", STD = "std",
    DX = "dx",
    DECLTYPE = "__decltype", LOAD = "Load", STORE = "Store", GET = "Get", MIPS = "mips",
    LENGTH = "Length", IS_SAME = "is_same", VALUE = "value", SAMPLER_STATE = "sampler_state",
    CALL = "operator()", SUBSCRIPT = "operator[]",
}

/// Whether `symbol` cannot be a name.
pub fn is_reserved(symbol: Symbol) -> bool {
    (CBUFFER..=NOPERSPECTIVE).contains(&symbol)
}
