//! The keywords of OpenCL C.

shale_translate_cfamily::words! {
    from shale_translate_cfamily::word::END;
    TYPEDEF = "typedef", STATIC = "static", EXTERN = "extern", INLINE = "inline", INLINE_ALIAS = "__inline",
    INLINE_LONG = "__inline__", KERNEL = "kernel", KERNEL_LONG = "__kernel", CONST = "const",
    CONST_LONG = "__const", CONST_LONGER = "__const__", VOLATILE = "volatile", VOLATILE_LONG = "__volatile__",
    RESTRICT = "restrict", RESTRICT_LONG = "__restrict", RESTRICT_LONGER = "__restrict__",
    GLOBAL = "global", GLOBAL_LONG = "__global", LOCAL = "local", LOCAL_LONG = "__local", CONSTANT = "constant",
    CONSTANT_LONG = "__constant", PRIVATE = "private", PRIVATE_LONG = "__private", GENERIC_LONG = "__generic",
    READ_ONLY = "read_only", READ_ONLY_LONG = "__read_only", WRITE_ONLY = "write_only",
    WRITE_ONLY_LONG = "__write_only", READ_WRITE = "read_write", READ_WRITE_LONG = "__read_write",
    SIGNED = "signed", UNSIGNED = "unsigned", CHAR = "char", SHORT = "short", INT = "int", LONG = "long",
    STRUCT = "struct", UNION = "union", ENUM = "enum", TYPEOF = "__typeof__", ATTRIBUTE = "__attribute__",
    ATTRIBUTE_SHORT = "__attribute",

    GENERIC = "generic", GOTO = "goto", VEC_STEP = "vec_step", ALIGNOF = "_Alignof", ALIGNOF_LONG = "__alignof__",
    PACK = "pack", UNROLL = "unroll", NOUNROLL = "nounroll",
}

/// Whether `symbol` can only be a part of the specifiers of a declaration.
pub fn is_specifier(symbol: shale_translate_cfamily::Symbol) -> bool {
    (TYPEDEF..=ATTRIBUTE_SHORT).contains(&symbol)
}
