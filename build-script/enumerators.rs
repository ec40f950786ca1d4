//! Reads the enumerators of LLVM's C API from its headers, for `src/llvm/enumerators.rs`.

use crate::environment::{generated, output_of};
use anyhow::Result;
use std::{fmt::Write, fs, process::Command};

const INCLUDES: &str = "#include <llvm-c/Core.h>\n#include <llvm-c/TargetMachine.h>\n";

struct Enum<'a> {
    /// Empty unless a `typedef` gives one.
    name: &'a str,
    members: Vec<&'a str>,
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// LLVM's enums in preprocessed C.
fn enums(source: &str) -> impl Iterator<Item = Enum<'_>> {
    source.split("enum {").skip(1).filter_map(|rest| {
        let (body, after) = rest.split_once('}')?;
        let members = body.split(',').map(first_word).filter(|name| name.starts_with("LLVM"));
        Some(Enum { name: first_word(after), members: members.collect() })
    })
}

/// A constant for each enumerator, and a module `counts` with the length of each enum.
///
/// The compiler works out the numbers: a generated program prints the constants.
pub fn as_rust(headers: &str) -> Result<String> {
    let compiler = cc::Build::new().cpp(true).include(headers).try_get_compiler()?;
    let (source, program) = (generated("enumerators.cpp")?, generated("enumerators")?);
    fs::write(&source, INCLUDES)?;
    let declarations = output_of(compiler.to_command().args(["-E", "-P"]).arg(&source))?;

    let (mut prints, mut counts) = (String::new(), String::new());
    for Enum { name, members } in enums(&declarations) {
        if name.starts_with("LLVM") {
            writeln!(counts, "pub const {name}: usize = {};", members.len())?;
        }
        for member in members {
            let line = format!("pub const {member}: Enumerator = Enumerator(%u);");
            writeln!(prints, "printf(\"{line}\\n\", unsigned({member}));")?;
        }
    }
    fs::write(&source, format!("{INCLUDES}#include <stdio.h>\nint main() {{\n{prints}}}\n"))?;
    output_of(compiler.to_command().arg(&source).arg("-o").arg(&program))?;
    Ok(format!("{}\npub mod counts {{\n{counts}}}\n", output_of(&mut Command::new(program))?))
}
