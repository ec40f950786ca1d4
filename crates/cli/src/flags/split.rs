//! Splits text into words by LLVM's rules, which are not a shell's: `#` starts no comment, and the
//! end of the text closes a quotation.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    /// A backslash is literal in single quotes, and `""` is a word.
    Command,
    /// A backslash always escapes, and no word is empty.
    File,
}

/// The `command` of a database entry, or one that the driver prints.
pub fn command(text: impl AsRef<[u8]>) -> Vec<OsString> {
    words(text.as_ref(), Syntax::Command)
}

pub fn response_file(text: &[u8]) -> Vec<OsString> {
    words(text, Syntax::File)
}

/// A response file with comment lines and continued lines, in which a line closes a quotation.
pub fn config_file(text: &[u8]) -> Vec<OsString> {
    let (mut found, mut joined) = (Vec::new(), Vec::new());
    for line in text.split(|&byte| byte == b'\n') {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        if joined.is_empty() && line.trim_ascii_start().starts_with(b"#") {
            continue;
        }
        joined.extend(line);
        if line.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1 {
            joined.pop();
        } else {
            found.extend(response_file(&std::mem::take(&mut joined)));
        }
    }
    found.extend(response_file(&joined));
    found
}

fn words(text: &[u8], syntax: Syntax) -> Vec<OsString> {
    let mut words = Vec::new();
    let (mut word, mut quote) = (None::<Vec<u8>>, None);
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        if quote.is_none() && b" \t\r\n".contains(&byte) {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match byte {
            b'\\' if syntax == Syntax::File => word.push(bytes.next().unwrap_or(byte)),
            b'\\' if quote != Some(b'\'') => word.extend(bytes.next()),
            _ if quote == Some(byte) => quote = None,
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            _ => word.push(byte),
        }
    }
    words.extend(word);
    words.retain(|word| syntax == Syntax::Command || !word.is_empty());
    words.into_iter().map(OsString::from_vec).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = r#"-I #inc 'a\b' "a\b c" a\ b "" x"'"y -DNAME=it's here"#;

    #[test]
    fn a_command_is_split_as_by_clangs_tools() {
        let expected = ["-I", "#inc", r"a\b", "ab c", "a b", "", "x'y", "-DNAME=its here"];
        assert_eq!(command(TEXT), expected);
    }

    #[test]
    fn a_response_file_is_split_as_by_clang() {
        let expected = ["-I", "#inc", "ab", "ab c", "a b", "x'y", "-DNAME=its here"];
        assert_eq!(response_file(TEXT.as_bytes()), expected);
        assert_eq!(response_file(b"-DA\r\n\t-DB=\\"), ["-DA", "-DB=\\"]);
    }

    #[test]
    fn a_config_file_has_comments_and_continued_lines() {
        let text = b" # -DNO \\\n-DA=a\\\r\nb #c\n-DB=it's\n-DC=\\\\\n-DD";
        assert_eq!(config_file(text), ["-DA=ab", "#c", "-DB=its", "-DC=\\", "-DD"]);
    }
}
