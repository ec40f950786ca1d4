//! Links an object, and runs its kernels on the emulator against their unoptimised IR.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::Result;
use wavelift_difftest::{Launch, Module};
use wavelift_emulator::{CodeObject, Expected, Verdict};

use crate::tools::{Failure, Kind, Tools, attempt};

/// What became of a kernel's final code, short of a failure.
#[derive(Clone, Default)]
pub enum Emulated {
    /// It is for a processor that the emulator does not model.
    #[default]
    No,
    Agreed,
    /// For want of this opcode.
    Skipped(String),
}

#[derive(Default)]
pub struct Tally {
    agreed: usize,
    skipped: BTreeMap<String, usize>,
}

pub fn link(tools: &Tools, object: &Path) -> Result<Result<CodeObject, Failure>> {
    let linked = object.with_extension("hsaco");
    match attempt(tools.linker().arg("-shared").arg(object).arg("-o").arg(&linked))? {
        Some(failure) => Ok(Err(Failure { kind: Kind::Backend, ..failure })),
        None => load(&linked),
    }
}

pub fn load(linked: &Path) -> Result<Result<CodeObject, Failure>> {
    Ok(CodeObject::parse(&std::fs::read(linked)?).map_err(|error| Failure {
        kind: Kind::Uncompared,
        message: format!("the emulator cannot load the code: {error:#}"),
    }))
}

/// The seed of each round's input. A uniform index gets one value a round.
pub fn input_seeds(tools: &Tools, first: u64) -> impl Iterator<Item = u64> + use<> {
    (0..tools.rounds.get()).map(move |round| first.wrapping_add(round))
}

pub fn emulate(
    reference: &Module,
    object: &CodeObject,
    launches: impl Iterator<Item = Launch>,
) -> Result<Emulated, Failure> {
    for (launch, noise) in launches.zip(1..) {
        let expected = Expected::of(reference, &launch)
            .map_err(|fault| Failure { kind: Kind::GeneratorBug, message: fault.to_string() })?;
        match expected.check(object, noise) {
            Verdict::Same => {}
            Verdict::Skipped { opcode, .. } => return Ok(Emulated::Skipped(opcode)),
            Verdict::Mismatch(message) => {
                let message = format!("{message}, in launch {noise}");
                return Err(Failure { kind: Kind::WrongCode, message });
            }
        }
    }
    Ok(Emulated::Agreed)
}

impl Tally {
    pub fn count(&mut self, emulated: Emulated) {
        match emulated {
            Emulated::No => {}
            Emulated::Agreed => self.agreed += 1,
            Emulated::Skipped(opcode) => *self.skipped.entry(opcode).or_default() += 1,
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.agreed += other.agreed;
        for (opcode, count) in other.skipped {
            *self.skipped.entry(opcode).or_default() += count;
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:>7} agreed on the emulator", self.agreed)?;
        write!(f, "{:>7} skipped for a missing opcode", self.skipped.values().sum::<usize>())?;
        self.skipped.iter().try_for_each(|(opcode, count)| write!(f, ", {count} {opcode}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skips_are_counted_by_opcode_across_batches() {
        let [mut one, other] = [["v_a", "v_b"], ["v_b", "v_b"]].map(|opcodes| {
            let mut tally = Tally::default();
            opcodes.into_iter().for_each(|opcode| tally.count(Emulated::Skipped(opcode.into())));
            tally
        });
        one.merge(other);
        assert!(one.to_string().ends_with(" 4 skipped for a missing opcode, 1 v_a, 3 v_b"));
    }
}
