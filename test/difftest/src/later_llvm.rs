//! Rewrites the IR of an LLVM after 22 as text that 22 can read, with the same meaning.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex_lite::{Captures, Regex};

use crate::arith::Format;
use crate::llvm::is_bitcode;

/// Patterns, and what takes their place. The interpreter reads nothing of what is dropped.
const RESPELLINGS: [(&str, &str); 5] = [
    (r" (flatten|noipa|nofreeobj|nooutline|denormal_fpenv\([^)]*\))([ ,)]|$)", "$2"),
    (r"dead_on_return\(\d+\)", ""),
    (r"target_mem: (\w+)", "target_mem0: $1, target_mem1: $1"),
    (r"= ([su]itofp)( (fast|nnan|ninf|nsz|arcp|contract|afn|reassoc))+", "= $1"),
    // A domain of alias scopes.
    (r#"^(!\d+ = distinct !\{!\d+), i1 (true|false)((, !"[^"]*")?\})$"#, "$1$3"),
];

/// A float's type or literal. Names and strings are matched only to pass over them.
const FLOAT_TOKEN: &str = r#"(?x) "[^"]*" | [%@!$][-\w.$]+ | \b(?<type>half|bfloat|float|double)\b
    | \bf0x(?<bits>[0-9A-F]+) | (?<decimal>-?\b\d\.\d+e[-+]\d+)
    | (?<sign>[-+])(?<special>inf|qnan|s?nan)\b(\(0x(?<payload>[0-9A-F]+)\))?"#;

pub fn as_text_of_22(ir: &[u8], llvm_dis: &Path) -> Result<String> {
    static RULES: LazyLock<[(Regex, &str); RESPELLINGS.len()]> =
        LazyLock::new(|| RESPELLINGS.map(|(pattern, new)| (regex(pattern), new)));
    let text = if is_bitcode(ir) { disassemble(ir, llvm_dis)? } else { ir.to_vec() };
    let respell = |line: &str| {
        let mut line = respell_floats(line);
        for (pattern, new) in RULES.iter() {
            // One match may end where the next begins.
            while pattern.is_match(&line) {
                line = pattern.replace_all(&line, *new).into_owned();
            }
        }
        line + "\n"
    };
    Ok(String::from_utf8_lossy(&text).lines().map(respell).collect())
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

/// Only the LLVM that wrote the bitcode, or a later one, can read it.
fn disassemble(bitcode: &[u8], program: &Path) -> Result<Vec<u8>> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, bitcode)?;
    let output = Command::new(program).arg(file.path()).arg("-o=-").output();
    let output = output.with_context(|| format!("cannot run {}", program.display()))?;
    ensure!(output.status.success(), "{} cannot read it either", program.display());
    Ok(output.stdout)
}

/// Later versions write a float in its own precision. Its type is the last one before it.
fn respell_floats(line: &str) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| regex(FLOAT_TOKEN));
    let mut format = None;
    let respell = |token: &Captures| {
        match token.name("type").map(|name| name.as_str()) {
            Some("half") => format = Some(Format::Half),
            Some("bfloat") => format = Some(Format::BFloat),
            Some("float") => format = Some(Format::Single),
            Some(_) => format = Some(Format::Double),
            None => {}
        }
        let literal = format.and_then(|format| Some(spell(format, encoding(format, token)?)));
        literal.unwrap_or_else(|| token[0].to_owned())
    };
    TOKEN.replace_all(line, respell).into_owned()
}

fn encoding(format: Format, token: &Captures) -> Option<u64> {
    let hexadecimal = |name| u64::from_str_radix(token.name(name)?.as_str(), 16).ok();
    if let Some(decimal) = token.name("decimal") {
        return Some(format.encode(decimal.as_str().parse().ok()?));
    }
    let Some(special) = token.name("special") else { return hexadecimal("bits") };
    let base = match special.as_str() {
        "inf" | "snan" => format.encode(f64::INFINITY),
        _ => format.encode(f64::NAN),
    };
    let sign = if &token["sign"] == "-" { format.sign() } else { 0 };
    Some(sign | base | hexadecimal("payload").unwrap_or(0))
}

fn spell(format: Format, bits: u64) -> String {
    match format {
        Format::Half => format!("0xH{bits:04X}"),
        Format::BFloat => format!("0xR{bits:04X}"),
        Format::Single => format!("bitcast (i32 {bits} to float)"),
        Format::Double => format!("0x{bits:016X}"),
    }
}
