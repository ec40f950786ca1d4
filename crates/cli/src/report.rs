//! The result of a comparison. Its serialised form is the JSON output.

use std::collections::HashMap;

use serde::Serialize;

use crate::build::Build;
use crate::code_object::Figures;
use crate::kernel::{Kernel, find};
use crate::options::{Options, Percent};
use crate::process::Status;
use crate::remarks::Remark;
use crate::sizes::SizeSource;
use crate::text;
use crate::toolchain::Toolchain;
use crate::verdict::{self, Verdict};
use wavelift_model::Goal;
use wavelift_model::launches::Index;

const PIN_NOTE: &str = "a pin can keep its variable in scratch under stock LLVM, which flatters \
                        the plugin; compare without the pins too";

const LARGE_SCRATCH_NOTE: &str = "a kernel has so much scratch that, on a large GPU, the runtime \
                                  allocates it again for each dispatch; the modelled time leaves \
                                  that out. Raise HSA_SCRATCH_SINGLE_LIMIT to keep it";

#[derive(Serialize)]
pub struct Report {
    pub mcpu: String,
    #[serde(serialize_with = "verdict::goal_name")]
    pub goal: Goal,
    pub trial_codegen: bool,
    pub clang_version: String,
    pub tolerance_percent: Percent,
    pub summary: Summary,
    #[serde(rename = "files")]
    pub units: Vec<Unit>,
}

/// One file, or one program of linked files, built both ways.
#[derive(Serialize)]
pub struct Unit {
    pub name: String,
    /// The files of a program. Empty for a file that stands alone.
    pub linked: Vec<String>,
    pub notes: Vec<String>,
    pub stock: Build,
    pub wavelift: Build,
    pub kernels: Vec<Kernel>,
}

#[derive(Serialize)]
pub struct Summary {
    /// The kernels that both sides have. The totals are over these.
    pub compared: usize,
    pub helped: usize,
    pub hurt: usize,
    pub unchanged: usize,
    pub not_judged: usize,
    pub freed_but_slower: usize,
    pub freed_of_scratch: usize,
    /// The geometric mean.
    pub time_ratio: Option<f64>,
    pub stock: Totals,
    pub wavelift: Totals,
    pub failed_files: usize,
    pub stock_crashes: usize,
}

#[derive(Default, Serialize)]
pub struct Totals {
    pub kernels_with_scratch: u64,
    pub scratch: u64,
    pub vgpr_spills: u64,
    pub sgpr_spills: u64,
    pub lds: u64,
    pub code_size: u64,
    pub cpu_seconds: f64,
}

impl Unit {
    pub fn new(
        name: String,
        stock: Build,
        wavelift: Build,
        options: &Options,
        listed: &Index,
    ) -> Self {
        let only_ours = wavelift.kernels.iter().filter(|ours| find(&stock, &ours.0.name).is_none());
        let names = stock.kernels.iter().chain(only_ours).map(|(kernel, _)| &kernel.name);
        let mut kernels: Vec<_> =
            names.map(|name| Kernel::new(name, &stock, &wavelift, options, listed)).collect();
        tell_overloads_apart(&mut kernels);
        let mut notes = stock.notes.clone();
        notes.extend(wavelift.notes.iter().filter(|note| !stock.notes.contains(note)).cloned());
        if wavelift.remarks.iter().any(Remark::tells_of_a_pin) {
            notes.push(PIN_NOTE.into());
        }
        if kernels.iter().any(|kernel| kernel.reallocates_scratch) {
            notes.push(LARGE_SCRATCH_NOTE.into());
        }
        let mut unlisted = kernels.iter().filter(|k| k.group_size_source != SizeSource::Launches);
        if options.group_size.is_some_and(|size| unlisted.any(|k| k.group_size != size)) {
            notes.push(
                "a kernel that cannot be launched at --group-size is judged at its own size".into(),
            );
        }
        if stock.reused {
            notes.push("stock's results and compile time are from an earlier run".into());
        }
        let mut unit = Self { name, linked: Vec::new(), notes, stock, wavelift, kernels };
        if unit.compiled() && unit.kernels.is_empty() {
            unit.notes.push("there are no kernels".into());
        }
        unit
    }

    /// Makes this the unit of a program, of which it has had the first file's name.
    pub fn stand_for(&mut self, files: Vec<String>) {
        if files.len() > 1 {
            self.name = format!("{} + {} linked", self.name, files.len() - 1);
        }
        self.linked = files;
    }

    fn compiled(&self) -> bool {
        self.stock.is_ok() && self.wavelift.is_ok()
    }

    /// The symbols for lack of which the user's link of these files would fail.
    fn unresolved(&self) -> &[String] {
        if self.linked.is_empty() { &[] } else { &self.wavelift.undefined }
    }

    /// Whether it failed, and in its link.
    pub fn failed_to_link(&self) -> bool {
        let in_link = |build: &Build| !build.is_ok() && !build.link_command.is_empty();
        self.failed() && (self.compiled() || in_link(&self.stock) || in_link(&self.wavelift))
    }

    /// A crash of stock LLVM alone is no fault of the file's, or of the plugin's.
    fn failed(&self) -> bool {
        !self.wavelift.is_ok()
            || !self.unresolved().is_empty()
            || matches!(self.stock.outcome.status, Status::Error | Status::Timeout)
    }

    /// What went wrong, each with the compiler's message.
    pub fn problems(&self) -> Vec<String> {
        let (stock, ours) = (&self.stock.outcome, &self.wavelift.outcome);
        if stock.status == Status::Error && ours.status == Status::Error {
            let step = if self.failed_to_link() { "link" } else { "compile" };
            return vec![format!("{}: does not {step}:\n{}", self.name, stock.message)];
        }
        let sides = [("stock LLVM", &self.stock), ("LLVM with wavelift", &self.wavelift)];
        let problems = sides.into_iter().filter_map(|(side, build)| {
            let step = if build.link_command.is_empty() { "" } else { " in the link" };
            let what = match build.outcome.status {
                Status::Ok => return None,
                Status::Error => "failed",
                Status::Crash => "crashed",
                Status::Timeout => "timed out",
            };
            Some(format!("{}: {side} {what}{step}:\n{}", self.name, build.outcome.message))
        });
        let missing: Vec<_> = self.unresolved().iter().map(|name| text::signature(name)).collect();
        let missing = (!missing.is_empty()).then(|| {
            let (name, list) = (&self.name, missing.join("\n"));
            format!("{name}: does not link. Name the files that define these too:\n{list}")
        });
        problems.chain(missing).collect()
    }
}

fn tell_overloads_apart(kernels: &mut [Kernel]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    kernels.iter().for_each(|kernel| *counts.entry(kernel.demangled.clone()).or_default() += 1);
    for kernel in kernels.iter_mut().filter(|kernel| counts[&kernel.demangled] > 1) {
        kernel.demangled = text::signature(&kernel.name);
    }
}

impl Totals {
    fn add(&mut self, figures: &Figures) {
        self.kernels_with_scratch += u64::from(figures.has_scratch());
        self.scratch += figures.scratch;
        self.vgpr_spills += figures.vgpr_spills;
        self.sgpr_spills += figures.sgpr_spills;
        self.lds += figures.lds;
        self.code_size += figures.code_size;
    }
}

impl Summary {
    fn of(units: &[Unit]) -> Self {
        let kernels = || units.iter().flat_map(|unit| &unit.kernels);
        let pairs: Vec<_> =
            kernels().filter_map(|kernel| kernel.stock.zip(kernel.wavelift)).collect();
        let (mut stock, mut wavelift) = (Totals::default(), Totals::default());
        for (before, after) in &pairs {
            stock.add(before);
            wavelift.add(after);
        }
        for unit in units.iter().filter(|unit| unit.compiled()) {
            stock.cpu_seconds += unit.stock.outcome.cpu_seconds;
            wavelift.cpu_seconds += unit.wavelift.outcome.cpu_seconds;
        }
        let with = |verdict| kernels().filter(|kernel| kernel.verdict == verdict).count();
        let logarithms: f64 = kernels().filter_map(|kernel| kernel.time_ratio).map(f64::ln).sum();
        Self {
            compared: pairs.len(),
            helped: with(Verdict::Helped),
            hurt: with(Verdict::Hurt),
            freed_but_slower: with(Verdict::FreedButSlower),
            unchanged: with(Verdict::Unchanged),
            not_judged: with(Verdict::NotJudged),
            freed_of_scratch: pairs
                .iter()
                .filter(|(a, b)| a.has_scratch() && !b.has_scratch())
                .count(),
            time_ratio: (!pairs.is_empty()).then(|| (logarithms / pairs.len() as f64).exp()),
            stock,
            wavelift,
            failed_files: units.iter().filter(|unit| unit.failed()).count(),
            stock_crashes: units.iter().filter(|u| u.stock.outcome.status == Status::Crash).count(),
        }
    }
}

impl Report {
    pub fn new(units: Vec<Unit>, options: &Options, toolchain: &Toolchain) -> Self {
        Self {
            mcpu: options.mcpu.clone(),
            goal: options.goal,
            trial_codegen: options.trial_codegen,
            clang_version: toolchain.version.clone(),
            tolerance_percent: options.tolerance,
            summary: Summary::of(&units),
            units,
        }
    }

    /// Every kernel: the hurt, the helped, then the rest, each by falling ratio of time.
    pub fn worst_first(&self) -> Vec<(&Unit, &Kernel)> {
        let mut kernels: Vec<_> = self
            .units
            .iter()
            .flat_map(|unit| unit.kernels.iter().map(move |k| (unit, k)))
            .collect();
        let ratio = |kernel: &Kernel| kernel.time_ratio.unwrap_or(1.0);
        kernels.sort_by(|(_, a), (_, b)| {
            a.verdict.cmp(&b.verdict).then(ratio(b).total_cmp(&ratio(a)))
        });
        kernels
    }
}
