//! Compiles one module, and judges each of its kernels.

use std::fs;

use anyhow::Result;
use tempfile::TempDir;
use wavelift_difftest::{Launch, Module, Verdict, compare, run};
use wavelift_emulator::CodeObject;

use crate::config::Config;
use crate::emulate::{Emulated, emulate, input_seeds, link};
use crate::generate::Kernel;
use crate::tools::{Failure, Kind, Tools, attempt};

/// A module after the passes.
pub struct Compiled {
    pub text: String,
    pub remarks: String,
    reference: Module,
    candidate: Module,
}

/// How the back end failed, or else its code, if the emulator can run that.
pub type Code = Result<Option<CodeObject>, Failure>;

/// One module, in a directory of its own.
pub struct Trial<'a> {
    tools: &'a Tools,
    config: &'a Config,
    input: &'a [u8],
    directory: TempDir,
}

impl<'a> Trial<'a> {
    pub fn new(tools: &'a Tools, config: &'a Config, input: &'a [u8]) -> Result<Self> {
        let directory = tempfile::tempdir()?;
        fs::write(directory.path().join("input.ll"), input)?;
        Ok(Self { tools, config, input, directory })
    }

    pub fn compile(&self) -> Result<Result<Compiled, Failure>> {
        let mut opt = self.tools.opt(self.config)?;
        opt.arg("-pass-remarks-filter=wavelift");
        self.compile_with(opt)
    }

    fn compile_with(&self, mut opt: std::process::Command) -> Result<Result<Compiled, Failure>> {
        let unreadable = |kind, error| Ok(Err(Failure { kind, message: format!("{error:#}") }));
        let reference = match Module::parse(self.input) {
            Ok(module) => module,
            Err(error) => return unreadable(Kind::GeneratorBug, error),
        };
        let [input, output, remarks] =
            ["input.ll", "output.ll", "remarks.yaml"].map(|name| self.directory.path().join(name));
        opt.arg("-S").arg(input).arg("-o").arg(&output).arg("-pass-remarks-output").arg(&remarks);
        if let Some(failure) = attempt(&mut opt)? {
            return Ok(Err(failure));
        }
        let (text, remarks) = (fs::read_to_string(output)?, fs::read_to_string(remarks)?);
        match Module::parse(text.as_bytes()) {
            Ok(candidate) => Ok(Ok(Compiled { text, remarks, reference, candidate })),
            Err(error) => unreadable(Kind::Verifier, error),
        }
    }

    /// Every check, on a module that holds this kernel alone.
    pub fn judge(&self, kernel: &Kernel, with_llc: bool) -> Result<Option<Failure>> {
        let verdict =
            |compiled: Result<Compiled, Failure>| compiled.map_or_else(Some, |c| c.compare(kernel));
        let failure = match self.compile()? {
            Ok(compiled) => match compiled.compare(kernel) {
                Some(failure) => failure,
                None if with_llc => return self.judge_code(&compiled, kernel),
                None => return Ok(None),
            },
            Err(failure) => failure,
        };
        if self.is_whole_pipeline() && failure.kind != Kind::GeneratorBug {
            let control = verdict(self.compile_with(self.tools.control_opt(self.config))?);
            if control.is_some_and(|control| control.kind == failure.kind) {
                return Ok(Some(Failure { kind: Kind::Stock, ..failure }));
            }
        }
        Ok(Some(failure))
    }

    fn is_whole_pipeline(&self) -> bool {
        self.config.uses_plugin && !self.config.dialect.exact_passes
    }

    /// Sends what `compile` has left through the back end, and runs it if the emulator can.
    fn judge_code(&self, compiled: &Compiled, kernel: &Kernel) -> Result<Option<Failure>> {
        let fails = |file: &str| -> Result<Option<Failure>> {
            Ok(match self.generate_code(file, &["-verify-machineinstrs"])? {
                Ok(object) => {
                    object.and_then(|own| compiled.emulate(self.tools, &own, kernel).err())
                }
                Err(failure) => Some(failure),
            })
        };
        let Some(failure) = fails("output.ll")? else { return Ok(None) };
        let is_shared =
            |file| Ok::<_, anyhow::Error>(fails(file)?.is_some_and(|own| own.kind == failure.kind));
        let is_stock = failure.kind != Kind::GeneratorBug
            && (is_shared("input.ll")?
                || self.is_whole_pipeline()
                    && self.compile_with(self.tools.control_opt(self.config))?.is_ok()
                    && is_shared("output.ll")?);
        let kind = if is_stock { failure.kind.shared() } else { failure.kind };
        Ok(Some(Failure { kind, ..failure }))
    }

    /// The code of what `compile` has left.
    pub fn code(&self) -> Result<Code> {
        self.generate_code("output.ll", &[])
    }

    fn generate_code(&self, file: &str, options: &[&str]) -> Result<Code> {
        let input = self.directory.path().join(file);
        Ok(match attempt(self.tools.llc(self.config, &input).args(options))? {
            Some(failure) => Err(Failure { kind: Kind::Backend, ..failure }),
            None if self.config.dialect.can_be_emulated => {
                link(self.tools, &input.with_extension("o"))?.map(Some)
            }
            None => Ok(None),
        })
    }
}

impl Compiled {
    pub fn emulate(
        &self,
        tools: &Tools,
        object: &CodeObject,
        kernel: &Kernel,
    ) -> Result<Emulated, Failure> {
        let launch = |seed| Launch::out_in(&kernel.name, kernel.shape, seed);
        emulate(&self.reference, object, input_seeds(tools, kernel.seed).map(launch))
    }

    pub fn compare(&self, kernel: &Kernel) -> Option<Failure> {
        let launch = Launch::out_in(&kernel.name, kernel.shape, kernel.seed);
        let (kind, message) = match compare(&self.reference, &self.candidate, &launch) {
            // An undefined checksum would agree with anything.
            Verdict::Same(_) => (Kind::GeneratorBug, undefined_output(&self.reference, &launch)?),
            Verdict::Mismatch(message) => (Kind::Mismatch, message),
            Verdict::Discarded(fault) if run(&self.reference, &launch).is_ok() => {
                (Kind::Uncompared, fault.to_string())
            }
            Verdict::Discarded(fault) => (Kind::GeneratorBug, fault.to_string()),
        };
        Some(Failure { kind, message })
    }
}

/// Why a run of the reference is not wholly defined, if it is not.
fn undefined_output(reference: &Module, launch: &Launch) -> Option<String> {
    match run(reference, launch) {
        Ok(outcome) => {
            let byte = outcome.buffers[0].defined.iter().position(|&bits| bits != u8::MAX)?;
            Some(format!("byte {byte} of the output is undefined"))
        }
        Err(fault) => Some(fault.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::BATCH;

    #[test]
    fn generated_kernels_are_defined() {
        for seed in (0..150).map(|batch| batch * BATCH) {
            let config = Config::of_seed(seed, None, None);
            let kernel = config.kernel(seed);
            let launch = Launch::out_in(&kernel.name, kernel.shape, seed);
            let module = Module::parse(config.module(&[kernel]).as_bytes()).unwrap();
            assert_eq!(undefined_output(&module, &launch), None, "seed {seed}");
        }
    }

    #[test]
    fn a_changed_checksum_is_a_mismatch() {
        let config = Config::of_seed(1, None, None);
        let kernel = config.kernel(1);
        let text = config.module(std::slice::from_ref(&kernel));
        let parse = |text: &str| Module::parse(text.as_bytes()).unwrap();
        let candidate = parse(&text.replace("16777619", "16777621"));
        let compiled =
            Compiled { reference: parse(&text), candidate, text, remarks: String::new() };
        assert_eq!(compiled.compare(&kernel).map(|failure| failure.kind), Some(Kind::Mismatch));
    }
}
