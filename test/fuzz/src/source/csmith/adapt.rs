//! Rewrites csmith's text, a line at a time, so that the passes find work in it.
//!
//! As it comes, a program keeps nearly all that it computes in globals, and its indices are
//! constants once loops are unrolled. So each index gains a zero that the compiler cannot see, and
//! the globals may become locals of `program`, which the functions reach through a struct of pointers.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Globals {
    Kept,
    Private,
}

const DECLARATION_STARTS: [&str; 6] = ["static ", "const ", "int", "uint", "struct ", "union "];

/// The program, with `program` in the place of `main`.
pub fn adapt(text: &str, globals: Globals) -> String {
    let is_private = globals == Globals::Private;
    let (mut code, mut fields, mut locals) = (String::new(), String::new(), String::new());
    let mut has_struct = false;
    for (number, line) in text.lines().enumerate() {
        let starts = |word: &str| line.trim_start().starts_with(word);
        if line.trim().is_empty() || starts("//") || starts("#include") {
            continue;
        }
        if starts("int main") {
            code += "static int program(void)\n";
        } else if starts("platform_main_begin") && is_private {
            code += &format!("    struct globals all, *globals = &all;\n{locals}");
        } else if let Some((head, name, value)) = global(line) {
            if is_private {
                code += &format!("typedef {};\n", head.replace(name, &format!("{name}_type")));
                code += &format!("#define {name} (*globals->{name}_at)\n");
                fields += &format!("    {name}_type *{name}_at;\n");
                locals +=
                    &format!("    {name}_type {name}_own = {value} all.{name}_at = &{name}_own;\n");
            } else {
                // Otherwise LLVM knows every input, and folds most of the program away.
                code += &format!("__attribute__((used)) {line}\n");
            }
        } else if starts("static ") && line.contains(" func_") && is_private {
            if !std::mem::replace(&mut has_struct, true) {
                code += &format!("struct globals {{\n{fields}}};\n");
            }
            code += &format!(
                "__attribute__((always_inline)) {}\n",
                with_globals(line, "struct globals *globals")
            );
        } else if DECLARATION_STARTS.into_iter().any(starts) {
            code += &format!("{line}\n");
        } else {
            let line = line.replace(']', [" + UNIFORM_0]", " + DIVERGENT_0]"][number % 2]);
            code += &(if is_private { with_globals(&line, "globals") } else { line } + "\n");
        }
    }
    code
}

/// The declarator, the name and the rest of `static int8_t g_2[3] = {0};`.
fn global(line: &str) -> Option<(&str, &str, &str)> {
    let (head, value) = line.strip_prefix("static ")?.split_once(" = ")?;
    Some((head, head[head.find("g_")?..].split('[').next()?, value))
}

/// Puts `first` at the start of the list after each `func_N`.
fn with_globals(line: &str, first: &str) -> String {
    let mut pieces = line.split("func_");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| match piece.split_once('(') {
        Some((number, list)) if number.parse::<u32>().is_ok() => {
            let list =
                list.strip_prefix("void").filter(|rest| rest.starts_with(')')).unwrap_or(list);
            let comma = if list.starts_with(')') { "" } else { ", " };
            format!("{text}func_{number}({first}{comma}{list}")
        }
        _ => format!("{text}func_{piece}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_is_hidden_but_a_length_is_not() {
        let adapted = adapt("int8_t l_1[3];\nl_1[i] = 0;\nreturn l_1[2];", Globals::Kept);
        assert_eq!(
            adapted,
            "int8_t l_1[3];\nl_1[i + DIVERGENT_0] = 0;\nreturn l_1[2 + UNIFORM_0];\n"
        );
    }

    #[test]
    fn every_call_passes_the_globals_on() {
        assert_eq!(with_globals("x = func_2(func_1(), 3);", "g"), "x = func_2(g, func_1(g), 3);");
        assert_eq!(with_globals("int func_1(void);", "G *g"), "int func_1(G *g);");
        assert_eq!(with_globals("safe_add_func_int8_t(1)", "g"), "safe_add_func_int8_t(1)");
    }
}
