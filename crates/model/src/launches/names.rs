//! One spelling for each kernel, whichever tool names it.

/// A symbol or a demangled signature, without the mark of the kernel's descriptor or the hash that
/// `-fgpu-rdc` gives a `static` kernel.
pub fn without_suffix(name: &str) -> &str {
    let starts = ["[clone .", "(.kd", "(.intern.", ".intern."]
        .into_iter()
        .filter_map(|start| name.find(start));
    let name = name[..starts.min().unwrap_or(name.len())].trim();
    name.strip_suffix(".kd").unwrap_or(name)
}

/// Also without spaces, in which demanglers differ.
pub fn plain_name(name: &str) -> String {
    without_suffix(name).split_whitespace().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tools_spelling_gives_the_same_name() {
        let signatures = ["k<a<b> >(int*) [clone .kd]", "k<a<b>>(int *) (.kd)", "k<a<b>>(int*)"];
        assert_eq!(signatures.map(plain_name), ["k<a<b>>(int*)"; 3]);
        let symbols = ["_ZL1kv.kd", "_ZL1kv.intern.ceb367e7", "_ZL1kv.intern.ceb367e7.kd"];
        assert_eq!(symbols.map(plain_name), ["_ZL1kv"; 3]);
    }
}
