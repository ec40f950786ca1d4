//! What the text of inline assembly says about the function around it.

use crate::llvm::{Function, Opcode, Value};

/// Whether a second copy of the function's code would not assemble, or is forbidden.
pub fn has_unique_code(function: Function) -> bool {
    let is_marked = |call: Value| {
        call.opcode() == Opcode::Call
            && (call.has_call_attribute("noduplicate")
                || call.callee().is_some_and(|callee| callee.has_flag("noduplicate")))
    };
    let defines = |call: Value| call.assembly_text().is_some_and(|text| defines_symbol(&text));
    function.instructions().any(|i| is_marked(i) || defines(i))
}

/// Such assembly may use any address in LDS, unless it is given a pointer.
pub fn finds_lds(call: Value) -> bool {
    call.assembly_text().is_some_and(|text| touches_lds(&text))
        && !call.operands().any(Value::is_lds_pointer)
}

fn statements(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(|line| line.split(';').next().unwrap_or_default().trim_start())
}

/// A number is a local label, and one with `${:uid}` has a new name in each copy.
fn defines_symbol(text: &str) -> bool {
    statements(text).any(|statement| {
        let is_in_name = |c: char| c.is_alphanumeric() || "_.$@\"".contains(c);
        let (name, rest) = statement.split_at(statement.find(|c| !is_in_name(c)).unwrap_or(0));
        let is_label = rest.trim_start().starts_with(':') && name.parse::<u64>().is_err();
        is_label || [".macro", ".equiv"].contains(&name)
    })
}

fn touches_lds(text: &str) -> bool {
    let only_crosses_lanes = |word: &str| word.contains("permute") || word.contains("swizzle");
    let mut words = statements(text).flat_map(str::split_whitespace);
    words.any(|word| {
        word.starts_with("ds_") && !only_crosses_lanes(word)
            || word.split('_').any(|it| it == "lds")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_label_with_a_fixed_name_is_a_symbol() {
        let fixed = ["s_nop 0\n again: s_branch again", ".Lend :", ".macro nap\n.endm"];
        assert_eq!(fixed.map(defines_symbol), [true; 3]);
        let free = ["1: s_branch 1b", "L${:uid}:", "ds_read_b32 $0, $1 offset:4", "; note: none"];
        assert_eq!(free.map(defines_symbol), [false; 4]);
    }

    #[test]
    fn a_shuffle_touches_no_lds() {
        let touching = ["ds_write_b32 $0, $1", "buffer_load_dword $0, $1, 0 offen lds"];
        assert_eq!(touching.map(touches_lds), [true; 2]);
        assert_eq!(["ds_bpermute_b32 $0, $1, $2", "s_nop 0 ; lds"].map(touches_lds), [false; 2]);
    }
}
