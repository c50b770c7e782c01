//! The words that the preprocessor and the shared grammar know.

use crate::Symbol;

crate::words! {
    from 1;
    BREAK = "break", CASE = "case", CONTINUE = "continue", DEFAULT = "default", DO = "do",
    ELSE = "else", FALSE = "false", FOR = "for", IF = "if", RETURN = "return", SIZEOF = "sizeof",
    SWITCH = "switch", TRUE = "true", WHILE = "while",

    DEFINE = "define", DEFINED = "defined", ELIF = "elif", ENDIF = "endif", ERROR = "error",
    IFDEF = "ifdef", IFNDEF = "ifndef", INCLUDE = "include", LINE = "line", ONCE = "once",
    PRAGMA = "pragma", UNDEF = "undef", WARNING = "warning", PUSH_MACRO = "push_macro",
    POP_MACRO = "pop_macro", VARIADIC_ARGUMENTS = "__VA_ARGS__", VARIADIC_OPTION = "__VA_OPT__",
    HAS_INCLUDE = "__has_include",

    CURRENT_FILE = "__FILE__", CURRENT_LINE = "__LINE__", COUNTER = "__COUNTER__",
    PRAGMA_OPERATOR = "_Pragma",
}

/// Whether `symbol` is a keyword of the shared grammar, and so cannot name anything.
pub fn is_keyword(symbol: Symbol) -> bool {
    (BREAK..=WHILE).contains(&symbol)
}
