//! Describes a failure, with the commands that repeat it.

use std::path::Path;

use anyhow::Result;

use super::clang::Clang;
use super::program::Program;
use crate::tools::Failure;

/// The description, and the text for `file`: the program with that description at its top.
pub fn annotated(
    clang: &Clang,
    program: &Program,
    failure: &Failure,
    file: &Path,
) -> Result<(String, String)> {
    let file = std::path::absolute(file)?;
    let mut words = vec![std::env::current_exe()?.display().to_string()];
    words.extend(["source".into(), "check".into(), file.display().to_string()]);
    words.push(match &clang.plugin {
        Some(plugin) => format!("--plugin={}", plugin.display()),
        None => "--no-plugin".into(),
    });
    words.extend(clang.tools.common_arguments());
    let description = format!(
        "{}: {}\nrepeat: {}\ncompile: {}",
        failure.kind,
        failure.message,
        shlex::try_join(words.iter().map(String::as_str))?,
        clang.command_line(&program.build, &file)?
    );
    let comments: String = description.lines().flat_map(|line| ["// ", line, "\n"]).collect();
    Ok((description, format!("{comments}{program}")))
}
