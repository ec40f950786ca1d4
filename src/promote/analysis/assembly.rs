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
    call.assembly_text().is_some_and(|text| call.is_lds_pointer() || touches_lds(&text))
        && !call.operands().any(Value::is_lds_pointer)
}

pub fn reads_global_memory(call: Value) -> bool {
    let reads = |word: &str| word.contains("_load") || word.contains("_atomic");
    call.assembly_text().is_some_and(|text| words(&code(&text)).any(reads))
}

/// The text without its comments, in lower case.
fn code(text: &str) -> String {
    let text = format!("*/{text}");
    let outside = text.split("/*").filter_map(|part| Some(part.split_once("*/")?.1));
    let text = outside.collect::<Vec<_>>().join(" ").replace("//", ";").to_lowercase();
    let lines = text.lines().filter_map(|line| line.split(';').next());
    lines.collect::<Vec<_>>().join("\n")
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// A number is a local label, and one with `${:uid}` has a new name in each copy.
fn defines_symbol(text: &str) -> bool {
    const NEW_NAME: &str = "\0";
    // The colon of an operand such as `${0:c}` ends no label.
    let code = code(text).replace("${:uid}", NEW_NAME);
    let code: String = code.split('{').map(|it| it.rsplit('}').next().unwrap_or(it)).collect();
    code.lines().any(|line| {
        let before_colons = line.rsplit_once(':').into_iter().flat_map(|(all, _)| all.split(':'));
        let mut labels =
            before_colons.map(str::trim).take_while(|it| !it.contains(char::is_whitespace));
        labels.any(|label| !label.contains(NEW_NAME) && label.parse::<u64>().is_err())
            || line.split_whitespace().any(|word| [".macro", ".equiv"].contains(&word))
    })
}

fn touches_lds(text: &str) -> bool {
    let only_crosses_lanes = |word: &str| word.contains("permute") || word.contains("swizzle");
    words(&code(text)).any(|word| {
        word.starts_with("ds_") && !only_crosses_lanes(word)
            || word.ends_with("shared_base")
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
        let hidden = ["skip_${0:c}:", "/* done */ skip:", "1: skip:"];
        assert_eq!(hidden.map(defines_symbol), [true; 3]);
        let free = ["1: s_branch 1b", "L${:uid}:", "ds_read_b32 $0, $1 offset:4", "; note: none"];
        assert_eq!(free.map(defines_symbol), [false; 4]);
    }

    #[test]
    fn a_shuffle_touches_no_lds() {
        let touching = ["ds_write_b32 $0, $1", "buffer_load_dword $0, $1, 0 offen lds"];
        assert_eq!(touching.map(touches_lds), [true; 2]);
        let hidden =
            ["DS_READ_B32 $0, $1", "1:ds_read_b32 $0, $1", "s_mov_b64 $0, src_shared_base"];
        assert_eq!(hidden.map(touches_lds), [true; 3]);
        assert_eq!(["ds_bpermute_b32 $0, $1, $2", "s_nop 0 ; lds"].map(touches_lds), [false; 2]);
    }
}
