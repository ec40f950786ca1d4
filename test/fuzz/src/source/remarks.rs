//! Reads what the plugin says that it did from an optimisation record.

use std::collections::BTreeSet;

/// A line for each `Passed` remark on a kernel, or on a helper that is named after it.
pub fn passed(record: &str, kernel: &str) -> Vec<String> {
    let describe = |document: &str| {
        let (head, arguments) = document.strip_prefix("Passed")?.split_once("\nArgs:")?;
        let field = |key| head.lines().find_map(|line| Some(line.strip_prefix(key)?.trim()));
        let (name, function) = (field("Name:")?, field("Function:")?);
        let fields = (arguments.lines())
            .filter_map(|line| line.strip_prefix("  - ")?.split_once(':'))
            .filter(|&(key, _)| key != "String")
            .map(|(key, value)| format!(" {key}={}", value.trim()));
        let fields: String = fields.collect();
        function.contains(kernel).then(|| format!("{name} in {function}:{fields}"))
    };
    record.split("--- !").filter_map(describe).collect()
}

/// The shields that those lines name.
pub fn shields(lines: &[String]) -> BTreeSet<&str> {
    lines
        .iter()
        .flat_map(|line| line.split(' '))
        .filter_map(|it| it.strip_prefix("Shield="))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_kernels_passed_remarks_are_listed() {
        let remark = |kind, function| {
            format!(
                "--- !{kind}\nPass: wavelift\nName:   Shielded\nFunction:  {function}\nArgs:\n  \
                 - String: 'from '\n  - Shield:   wide-index\n...\n"
            )
        };
        let record = remark("Missed", "k1") + &remark("Passed", "k1") + &remark("Passed", "k2");
        assert_eq!(passed(&record, "k1"), ["Shielded in k1: Shield=wide-index"]);
    }
}
