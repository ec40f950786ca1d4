//! Makes names and numbers fit to be shown.

use cpp_demangle::DemangleOptions;

/// A symbol as its author wrote it, without its parameters.
pub fn demangled(symbol: &str) -> String {
    demangled_as(without_file_id(symbol), DemangleOptions::new().no_params().no_return_type())
}

pub fn signature(symbol: &str) -> String {
    demangled_as(without_file_id(symbol), DemangleOptions::new().no_return_type())
}

/// Under `-fgpu-rdc`, clang adds one to a `static` kernel's symbol, which then may not demangle.
fn without_file_id(symbol: &str) -> &str {
    symbol.split_once(".intern.").map_or(symbol, |(own, _)| own)
}

/// With the return type of a template, as LLVM and the profilers show it.
pub fn full_signature(symbol: &str) -> String {
    demangled_as(symbol, DemangleOptions::new())
}

/// A demangled name up to its parameters or its template's arguments.
pub fn without_arguments(name: &str) -> &str {
    let scope = "(anonymous namespace)";
    let start = name.find(scope).filter(|&at| !name[..at].contains(['<', '(']));
    let start = start.map_or(0, |at| at + scope.len());
    let name = &name[..name[start..].find(['<', '(']).map_or(name.len(), |at| start + at)];
    name.strip_prefix("void ").unwrap_or(name)
}

fn demangled_as(symbol: &str, options: DemangleOptions) -> String {
    // Without the prefix, a kernel named `f` would be read as the type `float`.
    let parsed = symbol.starts_with("_Z").then(|| cpp_demangle::Symbol::new(symbol).ok()).flatten();
    parsed.and_then(|parsed| parsed.demangle(&options).ok()).unwrap_or_else(|| symbol.to_owned())
}

pub fn is_printable(character: char) -> bool {
    // Rust escapes a combining mark, which many scripts need, only at the start of a string.
    "\\'\"".contains(character) || format!("a{character}").escape_debug().count() == 2
}

/// Spells out the characters that a terminal would act on.
pub fn printable(text: &str) -> String {
    let spelled = text.chars().map(|character| match character {
        '\t' => " ".to_owned(),
        _ if is_printable(character) => character.to_string(),
        _ => character.escape_debug().to_string(),
    });
    spelled.collect()
}

pub fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// Cuts the middle out of a long name: instances of a template differ at the end.
pub fn shortened(text: &str, limit: usize) -> String {
    let length = text.chars().count();
    if length <= limit {
        return text.to_owned();
    }
    let (head, tail) = (limit * 2 / 3, limit - limit * 2 / 3 - 1);
    text.chars().take(head).chain(['…']).chain(text.chars().skip(length - tail)).collect()
}

/// An estimate to about three digits, which is all that it deserves.
pub fn cycles(cycles: f64) -> String {
    let units = [(1e15, "P"), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    match units.into_iter().find(|(unit, _)| cycles >= 10.0 * unit) {
        Some(_) if cycles >= 1e18 => format!("{cycles:.2e}"),
        Some((unit, suffix)) => {
            format!("{:.*}{suffix}", (cycles < 100.0 * unit).into(), cycles / unit)
        }
        None => format!("{cycles:.0}"),
    }
}

/// A ratio as a signed percentage.
pub fn change(ratio: f64) -> String {
    match ((ratio - 1.0) * 100.0).round() {
        0.0 => "0%".to_owned(),
        percent => format!("{percent:+}%"),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_controls_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\n\u{202e}é\"b\""), "a\\u{1b}[2J\\n\\u{202e}é\"b\"");
    }

    #[test]
    fn combining_marks_are_shown() {
        assert_eq!(printable("कर्नेल e\u{301}"), "कर्नेल e\u{301}");
    }

    #[test]
    fn only_mangled_names_are_demangled() {
        assert_eq!(demangled("_ZN2ns4scanILi4EEEvPf"), "ns::scan<4>");
        assert_eq!(demangled("f"), "f");
        assert_eq!(demangled("_Znonsense"), "_Znonsense");
    }

    #[test]
    fn long_names_keep_both_ends() {
        assert_eq!(shortened("αβγδεζηθικλ", 9), "αβγδεζ…κλ");
    }

    #[test]
    fn numbers_are_rounded() {
        assert_eq!(
            [1456.4, 43_869.0, 440_276.0, 2.5e10].map(cycles),
            ["1456", "43.9k", "440k", "25.0G"]
        );
        assert_eq!([0.25, 0.999, 1.07].map(change), ["-75%", "0%", "+7%"]);
    }
}
