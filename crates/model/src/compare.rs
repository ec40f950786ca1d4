//! The one rule that says whether changed code is better than stock LLVM's. The plugin chooses by
//! it, and `wavelift compare` reports by it.

use crate::goal::Goal;
use crate::timing::Cycles;
use crate::units::{Bytes, Waves};
use serde::{Deserialize, Serialize};

/// A ratio of times up to this pays for the waves between [`Goal::floor`] and [`Goal::lowest`].
const LARGE_GAIN: f64 = 0.9;

/// If scratch always hits L1, a kernel may lose this share of what it gains in the reported
/// scenario, up to a limit. It then gains unless the truth is three times as near to the first.
const SHARE_AT_RISK: f64 = 1.0 / 3.0;
const MOST_AT_RISK: f64 = 0.1;

/// Builds that do the same work may still differ in their reads by this factor.
const SAME_READS: f64 = 2.0;

/// The figures of a compiled kernel, at one size of launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub scratch: Bytes,
    /// The stack can grow past `scratch`.
    pub dynamic_stack: bool,
    pub vgpr_spills: u32,
    /// Waves a SIMD.
    pub occupancy: f64,
    pub cycles: Cycles,
    /// The dispatch packet may lie in the host's memory, whose latency `cycles` lacks.
    pub reads_packet: bool,
    /// As [`Demand::reads`](crate::timing::Demand::reads).
    pub reads: f64,
    /// The estimate has not run some loop to its end.
    pub is_cut_short: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub goal: Goal,
    pub wave_slots: Waves,
    /// The rise in time that counts as none, and the fall that counts as a gain, as fractions.
    pub tolerance: f64,
    pub least_gain: f64,
    /// Its work-groups wait for each other, so as many must fit as before.
    pub keeps_waves: bool,
    /// Other objects of the kernel have yet to move, so less scratch is as good as none.
    pub is_partial: bool,
}

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Hurt,
    Unchanged,
    /// What `no-scratch` was asked for, at a price.
    FreedButSlower,
    Helped,
}

/// An aim that a kernel misses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Regression {
    Time,
    NewScratch,
    MoreScratch,
    VgprSpills,
    OccupancyFloor,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub verdict: Verdict,
    pub regressions: Vec<Regression>,
    /// The worst ratio of times in each scenario, and the geometric mean of the reported ones.
    pub worst: Cycles,
    pub mean: f64,
    /// The sum over the outcomes. A dynamic stack counts as more than any fixed one.
    pub scratch: u64,
}

/// Each pair is a baseline and a candidate, for one kernel at one size of launch. The candidate must
/// gain in some pair, and lose in none.
pub fn compare(rule: &Rule, pairs: &[(Outcome, Outcome)]) -> Comparison {
    let mut regressions: Vec<Regression> =
        pairs.iter().flat_map(|(stock, ours)| rule.regressions(stock, ours)).collect();
    regressions.sort_by_key(|&regression| regression as u8);
    regressions.dedup();
    let ratios = || pairs.iter().map(|(stock, ours)| ours.over(stock));
    let worst = ratios().fold(Cycles::default(), Cycles::max);
    let logs: f64 = ratios().map(|ratio| ratio.scratch_competes.ln()).sum();
    let verdict = if !regressions.is_empty() {
        Verdict::Hurt
    } else if worst.scratch_competes > 1.0 + rule.tolerance {
        Verdict::FreedButSlower
    } else if pairs.iter().any(|(stock, ours)| rule.gains(stock, ours)) {
        Verdict::Helped
    } else {
        Verdict::Unchanged
    };
    let scratch = pairs.iter().map(|(_, ours)| ours.stack()).sum();
    Comparison { verdict, regressions, worst, mean: (logs / pairs.len() as f64).exp(), scratch }
}

impl Rule {
    fn frees(&self, stock: &Outcome, ours: &Outcome) -> bool {
        ours.is_freed(stock) || self.is_partial && ours.stack() < stock.stack()
    }

    fn gains(&self, stock: &Outcome, ours: &Outcome) -> bool {
        self.frees(stock, ours)
            || ours.time_ratio(stock) < 1.0 - self.least_gain
            || stock.reads_packet && !ours.reads_packet
    }

    fn regressions(&self, stock: &Outcome, ours: &Outcome) -> Vec<Regression> {
        // The user has chosen to pay for that, and for nothing else.
        if self.goal == Goal::NoScratch && self.frees(stock, ours) {
            return Vec::new();
        }
        let ratio = ours.over(stock);
        let at_risk = ((1.0 - ratio.scratch_competes) * SHARE_AT_RISK).min(MOST_AT_RISK);
        let is_slower = ratio.scratch_competes > 1.0 + self.tolerance
            || self.goal == Goal::Speed && ratio.scratch_hits > 1.0 + at_risk.max(self.tolerance);
        let ends_spills = stock.vgpr_spills > 0 && ours.vgpr_spills == 0;
        let floor = if self.keeps_waves {
            self.wave_slots
        } else if ratio.scratch_competes <= LARGE_GAIN || ends_spills && !is_slower {
            Goal::Speed.lowest(self.wave_slots)
        } else {
            Goal::Speed.floor(self.wave_slots)
        };
        let more_scratch = ours.stack() > stock.stack();
        let tests = [
            (Regression::Time, is_slower),
            (Regression::NewScratch, more_scratch && stock.is_free()),
            (Regression::MoreScratch, more_scratch && !stock.is_free()),
            (Regression::VgprSpills, ours.vgpr_spills > stock.vgpr_spills),
            (Regression::OccupancyFloor, ours.occupancy < stock.occupancy.min(floor.into())),
        ];
        tests.into_iter().filter_map(|(kind, found)| found.then_some(kind)).collect()
    }

    /// Whether a candidate serves the goal better than another with the same baseline.
    pub fn prefers(&self, new: &Comparison, best: &Comparison) -> bool {
        let standing = |it: &Comparison| it.verdict.min(Verdict::FreedButSlower);
        let counts_bytes = match new.verdict {
            Verdict::Hurt => true,
            Verdict::Unchanged => false,
            _ => self.goal == Goal::NoScratch,
        };
        if standing(new) != standing(best) {
            standing(new) > standing(best)
        } else if counts_bytes && new.scratch != best.scratch {
            new.scratch < best.scratch
        } else if (new.scratch == 0) != (best.scratch == 0) {
            // Where the times tie, the one without scratch wins.
            let margin = if new.scratch == 0 { self.least_gain } else { -self.least_gain };
            new.mean < best.mean * (1.0 + margin)
        } else {
            new.mean < best.mean * (1.0 - self.least_gain)
        }
    }
}

impl Outcome {
    pub fn slowed_by(self, factor: f64) -> Outcome {
        let Cycles { scratch_hits, scratch_competes } = self.cycles;
        let cycles = Cycles {
            scratch_hits: scratch_hits * factor,
            scratch_competes: scratch_competes * factor,
        };
        Outcome { cycles, ..self }
    }

    /// The ratios of the times. Two builds can be given different trips for a loop that was not run to
    /// its end. To have done less work there is no gain.
    fn over(&self, stock: &Outcome) -> Cycles {
        let shortfall = stock.reads / self.reads.max(1.0);
        let has_done_less = (self.is_cut_short || stock.is_cut_short) && shortfall > SAME_READS;
        self.slowed_by(if has_done_less { shortfall } else { 1.0 }).cycles.over(stock.cycles)
    }

    pub fn time_ratio(&self, stock: &Outcome) -> f64 {
        self.over(stock).scratch_competes
    }

    pub fn time_ratio_if_scratch_hits(&self, stock: &Outcome) -> f64 {
        self.over(stock).scratch_hits
    }

    fn stack(&self) -> u64 {
        u64::from(self.dynamic_stack) << u32::BITS | u64::from(self.scratch.0)
    }

    pub fn is_free(&self) -> bool {
        self.stack() == 0
    }

    pub fn is_freed(&self, stock: &Outcome) -> bool {
        self.is_free() && !stock.is_free()
    }

    /// A spill to an AGPR counts as one too, but takes no scratch.
    pub fn spills_to_scratch(&self) -> bool {
        self.vgpr_spills > 0 && self.scratch > Bytes::ZERO
    }
}

impl Regression {
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "cost",
            Self::NewScratch => "new-scratch",
            Self::MoreScratch => "more-scratch",
            Self::VgprSpills => "vgpr-spills",
            Self::OccupancyFloor => "occupancy-floor",
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Time => "slower",
            Self::NewScratch => "new scratch",
            Self::MoreScratch => "more scratch",
            Self::VgprSpills => "more VGPR spills",
            Self::OccupancyFloor => "occupancy under the floor",
        }
    }
}
