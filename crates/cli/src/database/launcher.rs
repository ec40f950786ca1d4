//! Finds where the compiler's own arguments start in a command.

use std::ffi::OsString;
use std::path::Path;

use crate::language::is_compiler_input;

/// The launchers that have options, each with those whose value is the next word. Any other, such
/// as `ccache`, is just a word before the compiler.
const LAUNCHERS: [(&str, &[&str]); 8] = [
    ("cmake", &["--modify"]),
    ("env", &["-u", "--unset", "-C", "--chdir"]),
    ("ionice", &["-c", "-n"]),
    ("nice", &["-n"]),
    ("stdbuf", &["-i", "-o", "-e"]),
    ("taskset", &[]),
    ("time", &["-f", "-o"]),
    ("timeout", &["-k", "-s"]),
];

/// The number of words that are launchers, their arguments, or the compiler.
pub fn prefix_length(words: &[OsString], is_file: impl Fn(&Path) -> bool) -> usize {
    let mut launcher_options: Option<&[&str]> = None;
    let mut at = 0;
    while let Some(word) = words.get(at) {
        let (text, path) = (word.to_string_lossy(), Path::new(word));
        if text.starts_with(['-', '@']) {
            let Some(with_value) = launcher_options else { break };
            at += usize::from(with_value.contains(&&*text));
        } else if !is_assignment(&text) {
            if is_file(path) || is_compiler_input(path) {
                break;
            }
            // `cmake -E env` goes on with the options of `cmake`.
            if at == 0 || words[at - 1] != "-E" {
                let launcher = LAUNCHERS.iter().find(|(name, _)| path.ends_with(name));
                launcher_options = launcher.map(|(_, options)| *options);
            }
        }
        at += 1;
    }
    at.min(words.len())
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| !name.contains('/'))
}
