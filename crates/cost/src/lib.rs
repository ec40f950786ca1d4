//! Resources and modelled time of AMDGPU kernels, read from LLVM's verbose assembly.
//!
//! Resource figures are exact. Time is an estimate: what each block asks of the units (`clock`,
//! `access`) is weighted by how often it runs (`frequency`), and a call adds its callee's.
//! Nothing but the text is needed, so the estimate cannot repeat the opinion of a pass.
//!
//! ```
//! # fn rank(assembly: &str) -> Result<(), wavelift_cost::Error> {
//! for kernel in wavelift_cost::analyse(assembly, &wavelift_cost::Counts::new())? {
//!     let cycles = kernel.outcome(wavelift_model::Lanes(256)).cycles.scratch_competes;
//!     println!("{} B of scratch, {cycles} cycles a wave", kernel.resources.scratch);
//! }
//! # Ok(()) }
//! ```

#![forbid(unsafe_code)]

mod access;
mod clock;
mod constants;
mod counts;
mod decode;
mod error;
mod expression;
mod frequency;
mod graph;
mod inputs;
mod lanes;
mod launch;
mod listing;
mod masks;
mod odds;
mod profile;
mod resources;
mod scratch;
mod spread;
mod state;
mod tails;
mod trips;

use std::cell::Cell;
use std::collections::HashMap;

use wavelift_model::timing::{Demand, Rates};
use wavelift_model::{Bytes, Lanes, Outcome};

pub use error::Error;
pub use launch::Residency;
use launch::narrow;
use listing::{Function, Listing};
pub use odds::{ODDS_FLAGS, ODDS_LINK_FLAGS};
pub use profile::{BlockProfile, Counts, Profile};
pub use resources::Resources;
pub use trips::Trips;

/// A kernel together with everything that it calls.
#[derive(Clone, Debug, PartialEq)]
pub struct Kernel {
    /// The symbol, as in the IR.
    pub name: String,
    pub resources: Resources,
    /// Of one wave.
    pub demand: Demand,
    pub residency: Residency,
    /// Whether the text has the branch probabilities that [`ODDS_FLAGS`] ask for.
    pub has_odds: bool,
    /// Where the demand comes from: the kernel itself, then the functions that it reaches.
    pub functions: Vec<Profile>,
}

impl Kernel {
    /// Whether it makes an indirect or external call, whose time is left out.
    pub fn has_unknown_callee(&self) -> bool {
        let blocks = self.functions.iter().flat_map(|function| &function.blocks);
        blocks.flat_map(|block| &block.calls).any(Option::is_none)
    }

    /// When it is launched in work-groups of this size.
    pub fn outcome(&self, group_size: Lanes) -> Outcome {
        let (scratch, occupancy) =
            (Bytes(narrow(self.resources.scratch)), self.residency.waves(group_size));
        Outcome {
            scratch,
            dynamic_stack: self.resources.dynamic_stack,
            reads_packet: self.resources.reads_packet,
            vgpr_spills: narrow(self.resources.vgpr_spills),
            occupancy,
            cycles: self.demand.cycles(&Rates::of(&self.residency.processor), occupancy, scratch),
        }
    }
}

/// The target ID that `assembly` was made for, such as `gfx90a:xnack-`.
pub fn target_id(assembly: &str) -> Option<&str> {
    assembly.lines().find_map(listing::target_id)
}

/// Measures each kernel of `assembly`, in the order of the text.
///
/// The text must be a whole module for `amdgcn-amd-amdhsa`, printed with comments (`AsmVerbose`).
pub fn analyse(assembly: &str, counts: &Counts) -> Result<Vec<Kernel>, Error> {
    measure(assembly, counts, &Cell::new(u64::MAX))
}

/// The same, unless finding the trips of its loops would mean running over so many instructions.
pub fn analyse_within(assembly: &str, instructions: u64) -> Option<Vec<Kernel>> {
    let effort = Cell::new(instructions);
    measure(assembly, &Counts::new(), &effort).ok().filter(|_| effort.get() > 0)
}

fn measure(assembly: &str, counts: &Counts, effort: &Cell<u64>) -> Result<Vec<Kernel>, Error> {
    let listing = Listing::parse(assembly)?;
    // A callee's profile depends on how much scratch its kernel has.
    let mut by_scratch: HashMap<_, HashMap<&str, Profile>> = HashMap::new();
    let mut kernels = Vec::new();
    for (position, kernel) in listing.functions.iter().filter(|f| f.is_kernel).enumerate() {
        let profiles = by_scratch.entry(profile::scratch_bytes(&listing, kernel)).or_default();
        let mut demands: HashMap<&str, Demand> = HashMap::new();
        let mut reached: Vec<&Function> = Vec::new();
        // Callees first. A recursive call finds its callee started and adds nothing.
        let mut pending = vec![(kernel, false)];
        while let Some((function, callees_done)) = pending.pop() {
            let name = function.name.as_str();
            if !profiles.contains_key(name) {
                profiles.insert(
                    name,
                    Profile::of(&listing, kernel, function, counts.get(name), effort)?,
                );
            }
            let blocks = &profiles[name].blocks;
            if callees_done {
                demands.insert(name, totals(blocks, &demands));
            } else if !demands.contains_key(name) {
                demands.insert(name, Default::default());
                reached.push(function);
                pending.push((function, true));
                let callees = blocks.iter().flat_map(|block| block.calls.iter().flatten());
                pending.extend(callees.filter_map(|f| listing.function(f)).map(|f| (f, false)));
            }
        }
        let resources = Resources::read(&listing, kernel, position, &reached)?;
        let demand = demands[kernel.name.as_str()];
        kernels.push(Kernel {
            name: kernel.name.clone(),
            residency: Residency::read(&listing, kernel, &resources),
            has_odds: !kernel.block_map.is_empty(),
            resources,
            demand,
            functions: reached.iter().map(|f| profiles[f.name.as_str()].clone()).collect(),
        });
    }
    Ok(kernels)
}

/// The demand of one call, with those of its callees.
fn totals(blocks: &[BlockProfile], known: &HashMap<&str, Demand>) -> Demand {
    let mut demand = Demand::default();
    for block in blocks {
        let callees = block.calls.iter().flatten().filter_map(|name| known.get(name.as_str()));
        callees.chain([&block.demand]).for_each(|&once| demand += once * block.runs);
    }
    demand
}
