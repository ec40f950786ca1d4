//! What clang's driver would run, as `-###` prints it.
//!
//! Whether code is generated in the compile or in a link, and with which flags, differs between
//! versions and vendors. So the steps are taken from the driver, and never guessed.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::compiler::TARGET;
use crate::flags::{self, Flag, split};
use crate::process;

/// A program and its arguments.
#[derive(Clone)]
pub struct Step(pub Vec<OsString>);

impl Step {
    pub fn has(&self, word: impl AsRef<OsStr>) -> bool {
        self.0.iter().any(|own| own == word.as_ref())
    }

    /// The rest of each word that starts with `prefix`.
    fn values<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a OsStr> {
        let rests =
            self.0.iter().filter_map(|word| word.as_bytes().strip_prefix(prefix.as_bytes()));
        rests.map(OsStr::from_bytes)
    }

    /// The word after each `option`.
    fn words_after<'a>(&'a self, option: &'a str) -> impl Iterator<Item = &'a OsString> {
        self.0.windows(2).filter(move |pair| pair[0] == option).map(|pair| &pair[1])
    }

    fn runs(&self, name: &str) -> bool {
        Path::new(&self.0[0]).file_name().is_some_and(|own| own.to_string_lossy().contains(name))
    }

    pub fn flags(&self) -> Vec<Flag> {
        flags::parse(self.0.clone())
    }

    pub fn without_output(&self) -> Self {
        let mut words = self.0.clone();
        if let Some(at) = words.windows(2).rposition(|pair| pair[0] == "-o") {
            words.drain(at..at + 2);
        }
        Self(words)
    }

    pub fn command(&self, directory: &Path) -> Command {
        let mut command = Command::new(&self.0[0]);
        command.args(&self.0[1..]).current_dir(directory);
        command
    }
}

pub struct Plan {
    pub steps: Vec<Step>,
    /// The driver's errors.
    pub errors: String,
}

impl Plan {
    pub fn of(driver: &mut Command) -> Result<Self> {
        let output = process::output(driver.arg("-###"))
            .with_context(|| format!("cannot run {}", driver.get_program().display()))?;
        Ok(Self::parse(&output.stderr))
    }

    fn parse(text: &[u8]) -> Self {
        let (mut steps, mut errors, mut open) = (Vec::new(), String::new(), Vec::new());
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            if open.is_empty() && !line.starts_with(b" \"") {
                let line = String::from_utf8_lossy(line);
                errors.extend(line.contains("error: ").then_some(line));
                continue;
            }
            // A quoted word may hold a line's end.
            open.extend(line);
            if !is_in_quotes(&open) {
                steps.push(Step(split::command(std::mem::take(&mut open))));
            }
        }
        Self { steps, errors }
    }

    pub fn lacks(&self, part: &str) -> bool {
        self.errors.contains(&format!("cannot find {part}"))
    }

    /// The run of the compiler proper that reads the source for the GPU.
    pub fn device_compile(&self) -> Option<&Step> {
        let is_for_gpu = |step: &Step| step.words_after("-triple").any(|t| is_amdgpu(t.as_bytes()));
        self.steps.iter().find(|step| step.has("-cc1") && is_for_gpu(step))
    }

    /// The run of lld that takes the output of `compile`, without its input and its output.
    pub fn device_link(&self, compile: &Step, mcpu: &str, directory: &Path) -> Result<Step> {
        let bitcode = compile.words_after("-o").last().context("clang's compile has no output")?;
        if let Some(link) = self.steps.iter().find(|step| step.runs("lld") && step.has(bitcode)) {
            let mut link = link.without_output();
            link.0.retain(|word| word != bitcode);
            return Ok(link);
        }
        let wrapper = self.wrapper().with_context(|| {
            format!("the flags make clang write bitcode, but not link it with lld\n{}", self.errors)
        })?;
        let inner = Self::of(wrapped_link(wrapper, mcpu, &compile.0[0]).current_dir(directory))?;
        let link = inner.steps.last().filter(|step| step.runs("lld"));
        Ok(link.with_context(|| format!("clang plans no link\n{}", inner.errors))?.without_output())
    }

    /// The new offload driver leaves the device link to this program.
    pub fn wrapper(&self) -> Option<&Step> {
        self.steps.iter().find(|step| step.runs("clang-linker-wrapper"))
    }
}

fn is_in_quotes(text: &[u8]) -> bool {
    let (mut bytes, mut quoted) = (text.iter(), false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => quoted = !quoted,
            _ => {}
        }
    }
    quoted
}

fn is_amdgpu(triple: &[u8]) -> bool {
    triple.starts_with(b"amdgcn") || triple.starts_with(b"amdgpu")
}

/// The run of `clang` by which `wrapper` links. It would itself tell only for inputs that exist.
fn wrapped_link(wrapper: &Step, mcpu: &str, clang: &OsStr) -> Command {
    let mut command = Command::new(clang);
    command.args(["--no-default-config", TARGET, &format!("-mcpu={mcpu}")]);
    command.args(["-flto", "-Wl,--no-undefined"]);
    // Before LLVM 21 the wrapper has options of its own for these two.
    command.args(wrapper.values("--opt-level=").map(|level| format!("-{}", level.display())));
    for option in wrapper.words_after("-mllvm") {
        command.args(["-Xlinker", "-mllvm", "-Xlinker"]).arg(option);
    }
    command.args(wrapper.values("--device-compiler=").map(without_triple));
    for word in wrapper.values("--device-linker=").map(without_triple) {
        command.arg("-Xlinker").arg(word);
    }
    command
}

/// The word in `TRIPLE=WORD`, where the triple may be left out.
fn without_triple(value: &OsStr) -> &OsStr {
    let bytes = value.as_bytes();
    let end = bytes.iter().position(|&byte| byte == b'=').filter(|_| is_amdgpu(bytes));
    end.map_or(value, |end| OsStr::from_bytes(&bytes[end + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_keeps_its_words_whatever_they_hold() {
        let plan = Plan::parse(
            b"clang version 22\nclang: error: cannot find HIP runtime\n (in-process)\n \
              \"clang\" \"-cc1\" \"-triple\" \"x86_64\" \"-aux-triple\" \"amdgcn\"\n \
              \"clang\" \"-cc1\" \"-triple\" \"amdgcn\" \"-DA=\\\"\n \\$\\\\\" \"\" \"-o\" \"a.o\"\n \
              \"/bin/lld\" \"-shared\" \"-o\" \"a.out\" \"a.o\"\n",
        );
        assert!(plan.lacks("HIP runtime"));
        let compile = plan.device_compile().unwrap();
        assert_eq!(compile.without_output().0[4..], ["-DA=\"\n $\\", ""]);
        let link = plan.device_link(compile, "gfx942", Path::new("/")).unwrap();
        assert_eq!(link.0, ["/bin/lld", "-shared"]);
    }
}
