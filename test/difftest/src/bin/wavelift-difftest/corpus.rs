//! Checks real kernels, unoptimised against the whole of `clang -O3`, on synthetic memory.

use std::collections::HashSet;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use wavelift_difftest::{Coverage, FaultKind, Inputs, Launch, Module, Verdict};

use crate::Passed;
use crate::tools::{self, Goal, Subject};

/// Two waves of 64 or three of 32, the last of them not full.
const GROUP_WORK_ITEMS: u32 = 80;
/// Inputs that are also run on a group of work-items, though they reach no new code.
const LEAST_GROUP_RUNS: u32 = 3;

/// A kernel gets no more inputs once its runs add up to this many step limits.
const STEP_LIMITS_PER_KERNEL: u64 = 16;

/// Licences that would let the optimiser change defined bits. The fast-math flags allow other
/// roundings, and real code breaks `noundef` by passing vectors that it has only partly set.
const LICENCES: [&str; 9] =
    ["fast", "reassoc", "contract", "afn", "arcp", "nsz", "nnan", "ninf", "noundef"];

#[derive(Args)]
pub struct Corpus {
    /// A directory of directories of unoptimised bitcode
    directory: PathBuf,
    /// The processor that the corpus was built for
    #[arg(long, default_value = "gfx942")]
    mcpu: String,
    /// The plugin's goal
    #[arg(long, value_enum, default_value = "no-scratch")]
    goal: Goal,
    #[command(flatten)]
    subject: Subject,
    /// Only units whose path holds this text
    #[arg(long, default_value = "")]
    filter: String,
    /// Keep the IR of both sides here, and use it again while the unit and the plugin are the same
    #[arg(long)]
    cache: Option<PathBuf>,
    /// The most inputs to try on a kernel
    #[arg(long, default_value_t = 128)]
    tries: u64,
    /// Discard an input after this many instructions of a wave
    #[arg(long, default_value_t = 2_000_000)]
    step_limit: u64,
    /// Let signed arithmetic wrap, as -fwrapv does, for kernels that rely on it
    #[arg(long)]
    wrapv: bool,
}

/// Both sides of one unit.
struct Compiled {
    reference: PathBuf,
    candidate: PathBuf,
    /// The functions for which the plugin reports a change.
    remarked: HashSet<String>,
}

/// What the runs of one kernel came to.
#[derive(Default)]
struct Tally {
    /// Runs that agreed on at least one byte, and those of them with several work-items.
    runs: u32,
    group_runs: u32,
    bytes: u64,
    /// The work of the reference, as far as it is known.
    steps: u64,
    last_discard: Option<String>,
    mismatch: Option<String>,
}

#[derive(Default)]
struct Totals {
    tried: u32,
    compared: u32,
    reached: u32,
    reached_in_groups: u32,
    mostly_reached: u32,
    failures: u32,
}

impl Corpus {
    pub fn execute(self) -> Passed {
        let plugin = self.subject.plugin()?;
        let temporary = tempfile::tempdir()?;
        let cache = self.cache.as_deref().unwrap_or(temporary.path());
        fs::create_dir_all(cache).with_context(|| format!("cannot create {}", cache.display()))?;
        let mut totals = Totals::default();
        for unit in tools::files_below(&self.directory, &["bc"])? {
            let name = tools::short_name(&unit, &self.directory);
            // `cache` holds what the corpus is built from.
            if !name.contains(&self.filter) || name.starts_with("cache/") {
                continue;
            }
            let checked = self.compile(&unit, plugin.as_deref(), cache).and_then(|compiled| {
                self.check_unit(&name, &compiled, plugin.is_some(), &mut totals)
            });
            if let Err(error) = checked {
                println!("FAIL {name}: {error:#}");
                totals.failures += 1;
            }
        }
        let Totals { tried, compared, reached, reached_in_groups, mostly_reached, failures } =
            totals;
        if plugin.is_some() {
            println!(
                "{tried} kernels changed, {compared} compared, {reached} on runs that reach \
                 rewritten code ({reached_in_groups} with several work-items, {mostly_reached} \
                 reaching half of it or more); {failures} failed"
            );
        } else {
            println!("{tried} kernels, {compared} compared; {failures} failed");
        }
        ensure!(compared + failures > 0, "nothing was compared");
        Ok(failures == 0)
    }

    fn compile(&self, unit: &Path, plugin: Option<&Path>, cache: &Path) -> Result<Compiled> {
        let mut key = DefaultHasher::new();
        let licences = [&LICENCES[..], if self.wrapv { &["nsw"] } else { &[] }].concat();
        (fs::read(unit)?, &licences).hash(&mut key);
        let stem = unit.file_stem().unwrap_or_default().display();
        let path = |key: &DefaultHasher, kind: &str| {
            cache.join(format!("{stem}-{:016x}.{kind}", key.finish()))
        };
        let reference = path(&key, "ll");
        (plugin.map(fs::read).transpose()?, &self.mcpu, self.goal.option()).hash(&mut key);
        let (candidate, remarks) = (path(&key, "bc"), path(&key, "yaml"));
        // clang writes its output last and whole, so that vouches for the other two.
        if !candidate.exists() {
            let text = tools::output(self.subject.llvm("llvm-dis").arg(unit).args(["-o", "-"]))?;
            fs::write(&reference, without(&licences, &String::from_utf8(text)?))?;
            let mut clang = self.subject.clang();
            clang.args(["-c", "--target=amdgcn-amd-amdhsa", &format!("-mcpu={}", self.mcpu)]);
            clang.arg("-foptimization-record-passes=wavelift");
            clang.arg(tools::joined("-foptimization-record-file=", &remarks));
            if let Some(plugin) = plugin {
                tools::load_plugin(
                    &mut clang,
                    plugin,
                    &[self.goal.option(), "-wavelift-mark-rewrites"],
                );
            }
            tools::output(clang.arg(&reference).arg("-o").arg(&candidate))?;
        }
        Ok(Compiled {
            reference,
            candidate,
            remarked: changed_functions(&fs::read_to_string(remarks)?),
        })
    }

    fn check_unit(
        &self,
        name: &str,
        unit: &Compiled,
        only_changed: bool,
        totals: &mut Totals,
    ) -> Result<()> {
        let (reference, candidate) =
            (Module::load(&unit.reference)?, Module::load(&unit.candidate)?);
        for kernel in candidate.kernels() {
            let mut coverage = Coverage::new(&candidate, kernel)?;
            if only_changed && coverage.marked() == 0 && !unit.remarked.contains(kernel) {
                continue;
            }
            let tally = self.check_kernel(&reference, kernel, &mut coverage)?;
            let (reached, marked) = (coverage.reached(), coverage.marked());
            totals.tried += 1;
            if let Some(mismatch) = tally.mismatch {
                let files =
                    [&unit.reference, &unit.candidate].map(|path| path.display().to_string());
                println!("FAIL {name} @{kernel}: {mismatch} {}", files.join(" "));
                totals.failures += 1;
            } else if tally.runs == 0 {
                let reason = tally.last_discard.as_deref().unwrap_or("no input makes it write");
                println!("none {name} @{kernel}: {reason}");
            } else {
                println!(
                    "same {name} @{kernel}: {} bytes in {} runs ({} with several work-items), \
                     {reached} of {marked} rewritten instructions",
                    tally.bytes, tally.runs, tally.group_runs
                );
                totals.compared += 1;
                totals.reached += u32::from(reached > 0);
                totals.reached_in_groups += u32::from(reached > 0 && tally.group_runs > 0);
                totals.mostly_reached += u32::from(reached > 0 && 2 * reached >= marked);
            }
        }
        Ok(())
    }

    /// Tries each input on one work-item, which is quick and cannot race, and then on a group if
    /// it proves useful. Some kernels work only as a group, so a few inputs get one in any case.
    fn check_kernel(
        &self,
        reference: &Module,
        kernel: &str,
        coverage: &mut Coverage,
    ) -> Result<Tally> {
        let [single, group, full] =
            [1, GROUP_WORK_ITEMS, 256].map(|size| reference.shape_near(kernel, size));
        let (single, group, full) = (single?, group?, full?);
        let mut tally = Tally::default();
        for seed in 1..=self.tries {
            let attempt = |shape: [u32; 3], tally: &mut Tally, coverage: &mut Coverage| {
                let launch = Launch::new(kernel, shape, Inputs::Synthetic { seed });
                let launch = Launch { step_limit: self.step_limit, ..launch };
                tally.record(coverage.compare(reference, &launch), &launch, seed)
            };
            let reached_before = coverage.reached();
            if attempt(single, &mut tally, coverage) {
                let is_useful =
                    tally.group_runs < LEAST_GROUP_RUNS || coverage.reached() > reached_before;
                if is_useful && group != single {
                    attempt(group, &mut tally, coverage);
                }
            } else if tally.runs == 0 && seed % 8 == 0 && full != single {
                attempt(full, &mut tally, coverage);
            }
            let is_complete =
                tally.group_runs >= LEAST_GROUP_RUNS && coverage.reached() == coverage.marked();
            if is_complete
                || tally.mismatch.is_some()
                || tally.steps / STEP_LIMITS_PER_KERNEL >= self.step_limit
            {
                break;
            }
        }
        Ok(tally)
    }
}

impl Tally {
    /// Returns whether the run agreed on at least one byte.
    fn record(&mut self, verdict: Verdict, launch: &Launch, seed: u64) -> bool {
        self.steps += match &verdict {
            Verdict::Same(agreement) => agreement.steps,
            Verdict::Discarded(fault) if fault.kind == FaultKind::StepLimit => launch.step_limit,
            _ => 0,
        };
        match verdict {
            Verdict::Same(agreement) if agreement.compared_bytes > 0 => {
                self.runs += 1;
                self.group_runs += u32::from(launch.shape != [1, 1, 1]);
                self.bytes += agreement.compared_bytes;
                return true;
            }
            Verdict::Same(_) => {}
            Verdict::Discarded(fault) => self.last_discard = Some(fault.to_string()),
            Verdict::Mismatch(description) => {
                let ([x, y, z], kernel) = (launch.shape, &launch.kernel);
                self.mismatch = Some(format!(
                    "{description}\n  with --cache, repeat it by: wavelift-difftest compare \
                     --synthetic --kernel {kernel} --shape {x}x{y}x{z} --seed {seed} --seeds 1"
                ));
            }
        }
        false
    }
}

/// Makes every result exact: no fast-math, and each `fmuladd` fused.
fn without(licences: &[&str], ir: &str) -> String {
    let rewrite = |line: &str| {
        // Globals and metadata hold the module's own strings.
        if line.starts_with(['@', '!']) {
            return format!("{line}\n");
        }
        let words: Vec<&str> = line.split(' ').filter(|word| !licences.contains(word)).collect();

        // Metadata of an unknown kind promises nothing.
        words.join(" ").replace("@llvm.fmuladd.", "@llvm.fma.").replace("!noundef", "!was.noundef")
            + "\n"
    };
    // The parser declares intrinsics by itself.
    let is_fmuladd_declaration =
        |line: &str| line.starts_with("declare") && line.contains("@llvm.fmuladd.");
    ir.lines().filter(|line| !is_fmuladd_declaration(line)).map(rewrite).collect()
}

/// The functions of the `Passed` records in a file of remarks.
fn changed_functions(yaml: &str) -> HashSet<String> {
    let records = yaml.split("--- !").filter(|record| record.starts_with("Passed"));
    let names =
        records.filter_map(|record| record.lines().find_map(|line| line.strip_prefix("Function:")));
    names.map(|name| name.trim().trim_matches('\'').to_owned()).collect()
}
