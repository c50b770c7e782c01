//! The names that LLVM's text gives to numbers in debug information.

/// A set of named numbers. Its text is lines that each hold a number in hexadecimal, its name, and
/// the names of the numbers after it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Names {
    prefix: &'static str,
    text: &'static str,
}

pub(crate) const TAGS: Names = Names {
    prefix: "DW_TAG_",
    text: "1 array_type class_type entry_point enumeration_type formal_parameter
        8 imported_declaration
        a label lexical_block
        d member
        f pointer_type reference_type compile_unit string_type structure_type
        15 subroutine_type typedef union_type unspecified_parameters variant common_block common_inclusion
        1c inheritance inlined_subroutine module ptr_to_member_type set_type subrange_type with_stmt
        23 access_declaration base_type catch_block const_type constant enumerator file_type friend
        2e subprogram template_type_parameter template_value_parameter
        34 variable volatile_type dwarf_procedure restrict_type interface_type namespace imported_module
        3b unspecified_type
        42 rvalue_reference_type template_alias
        100 auto_variable arg_variable
        4106 GNU_template_template_param GNU_template_parameter_pack",
};

pub(crate) const ENCODINGS: Names = Names {
    prefix: "DW_ATE_",
    text: "1 address boolean complex_float float signed signed_char unsigned unsigned_char
        10 UTF",
};

pub(crate) const LANGUAGES: Names = Names {
    prefix: "DW_LANG_",
    text: "1 C89 C Ada83 C_plus_plus
        c C99
        15 OpenCL
        19 C_plus_plus_03 C_plus_plus_11",
};

pub(crate) const VIRTUALITIES: Names = Names {
    prefix: "DW_VIRTUALITY_",
    text: "0 none virtual pure_virtual",
};

pub(crate) const OPERATIONS: Names = Names {
    prefix: "DW_OP_",
    text: "6 deref
        22 plus
        9d bit_piece",
};

pub(crate) const FLAGS: Names = Names {
    prefix: "DIFlag",
    text: "1 Private Protected Public FwdDecl
        8 AppleBlock
        10 BlockByrefStruct
        20 Virtual
        40 Artificial
        80 Explicit
        100 Prototyped
        200 ObjcClassComplete
        400 ObjectPointer
        800 Vector
        1000 StaticMember
        2000 LValueReference
        4000 RValueReference",
};

/// How many arguments follow an operation in an expression.
pub(crate) fn argument_count(operation: u64) -> usize {
    match operation {
        0x9D => 2,
        0x22 => 1,
        _ => 0,
    }
}

impl Names {
    fn all(self) -> impl Iterator<Item = (u64, &'static str)> {
        self.text.lines().flat_map(|line| {
            let mut words = line.split_ascii_whitespace();
            let first = words
                .next()
                .and_then(|first| u64::from_str_radix(first, 16).ok());
            (first.expect("a line starts with a number")..).zip(words)
        })
    }

    /// The number called `name`.
    pub(crate) fn number(self, name: &str) -> Option<u64> {
        let name = name.strip_prefix(self.prefix)?;
        self.all().find(|row| row.1 == name).map(|row| row.0)
    }

    /// The name of `number`, or else its digits.
    pub(crate) fn name(self, number: u64) -> String {
        match self.all().find(|row| row.0 == number) {
            Some((_, name)) => format!("{}{name}", self.prefix),
            None => number.to_string(),
        }
    }
}
