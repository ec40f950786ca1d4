//! One kernel, with stock LLVM and with the plugin.

use serde::Serialize;
use wavelift_model::launches::Index;
use wavelift_model::{Lanes, Outcome, Regression, Rule, compare};

use crate::build::Build;
use crate::code_object::Figures;
use crate::options::Options;
use crate::remarks::Remark;
use crate::sizes::{self, SizeSource};
use crate::verdict::{self, Verdict};
use crate::{scratch, text};

#[derive(Serialize)]
pub struct Kernel {
    pub name: String,
    pub demangled: String,
    pub stock: Option<Figures>,
    pub wavelift: Option<Figures>,
    /// The plugin's modelled time over stock's, if scratch competes for L1 and if it always hits.
    pub time_ratio: Option<f64>,
    pub time_ratio_if_scratch_hits: Option<f64>,
    pub scenarios_disagree: bool,
    /// With the plugin, the runtime allocates its scratch again for each dispatch.
    pub reallocates_scratch: bool,
    pub group_size: u32,
    pub group_size_source: SizeSource,
    pub verdict: Verdict,
    #[serde(serialize_with = "verdict::regression_names")]
    pub regressions: Vec<Regression>,
    /// Those of the kernel and of the functions that it calls.
    pub remarks: Vec<Remark>,
    pub scratch_causes: Vec<String>,
}

type Side = (wavelift_cost::Kernel, Figures);

pub fn find<'a>(build: &'a Build, name: &str) -> Option<&'a Side> {
    build.kernels.iter().find(|(kernel, _)| kernel.name == name)
}

impl Kernel {
    /// At least one of the builds must have the kernel.
    pub fn new(
        name: &str,
        stock: &Build,
        wavelift: &Build,
        options: &Options,
        listed: &Index,
    ) -> Self {
        let (before, after) = (find(stock, name), find(wavelift, name));
        let (kernel, figures) = after.or(before).expect("a kernel of either build");
        let processor = kernel.residency.processor;
        let mut own_remarks = wavelift.remarks.iter().filter(|remark| remark.function == name);
        let tolerance = options.tolerance.fraction();
        let rule = Rule {
            goal: own_remarks.find_map(Remark::goal).unwrap_or(options.goal),
            wave_slots: processor.wave_slots,
            tolerance,
            least_gain: tolerance,
            keeps_waves: false,
            is_partial: false,
        };
        let judge = |pair: (Outcome, Outcome)| {
            let comparison = compare(&rule, &[pair]);
            (Verdict::from(comparison.verdict), comparison.regressions)
        };

        let both = before.zip(after);
        let outcomes =
            |size: Lanes| both.map(|(stock, ours)| (stock.0.outcome(size), ours.0.outcome(size)));
        let harm = |size: &Lanes| {
            let harm = |pair| (judge(pair).0 == Verdict::Hurt, pair.1.time_ratio(&pair.0));
            outcomes(*size).map(harm)
        };
        let listed = listed.sizes(name, &text::full_signature(name));
        let (sizes, group_size_source) = sizes::of(processor, figures, listed, options.group_size);
        let size = (sizes
            .into_iter()
            .reduce(|worst, size| if harm(&size) > harm(&worst) { size } else { worst }))
        .expect("a size");
        let outcomes = outcomes(size);
        let (verdict, regressions) = outcomes.map_or((Verdict::NotCompared, Vec::new()), judge);

        let is_partial = [before, after].iter().flatten().any(|side| side.0.has_unknown_callee());
        let verdict =
            if verdict == Verdict::Unchanged && is_partial { Verdict::NotJudged } else { verdict };

        let at_size = |(kernel, figures): &Side| {
            let outcome = kernel.outcome(size);
            Figures {
                estimated_cycles: outcome.cycles.scratch_competes,
                launch_occupancy: outcome.occupancy,
                ..*figures
            }
        };
        let functions = after.map_or(&[][..], |(kernel, _)| &kernel.functions);
        let is_reached = |remark: &&Remark| functions.iter().any(|f| f.name == remark.function);
        let remarks: Vec<_> = wavelift.remarks.iter().filter(is_reached).cloned().collect();
        let collected = (!options.no_remarks).then_some(&remarks[..]);
        let scratch_causes =
            after.map(|(_, ours)| scratch::causes(ours, functions.len() > 1, collected));
        Self {
            name: name.to_owned(),
            demangled: text::demangled(name),
            stock: before.map(at_size),
            wavelift: after.map(at_size),
            time_ratio: outcomes.map(|(stock, ours)| ours.time_ratio(&stock)),
            time_ratio_if_scratch_hits: outcomes
                .map(|(stock, ours)| ours.time_ratio_if_scratch_hits(&stock)),
            scenarios_disagree: outcomes
                .is_some_and(|(stock, ours)| verdict::scenarios_disagree(&stock, &ours, tolerance)),
            reallocates_scratch: after
                .is_some_and(|side| processor.reallocates_scratch(side.0.outcome(size).scratch)),
            group_size: size.0,
            group_size_source,
            verdict,
            regressions,
            remarks,
            scratch_causes: scratch_causes.unwrap_or_default(),
        }
    }
}
