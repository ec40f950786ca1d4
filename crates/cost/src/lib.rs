//! Resources and modelled time of AMDGPU kernels, read from LLVM's verbose assembly.
//!
//! Resource figures are exact. For time, one wave of the kernel is run on made-up `inputs` that are
//! the same for every build of it, so that all builds do the same work. `decode` turns the text into
//! steps, `machine` runs and meters them, and `walk` follows the branches and samples long loops.
//! `survey` and `profile` add the blocks that no input reaches. Nothing but the text is needed, so
//! the estimate cannot repeat the opinion of a pass.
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
mod alu;
mod clock;
mod counts;
mod data;
mod decode;
mod error;
mod expression;
mod footprint;
mod functions;
mod graph;
mod inputs;
mod launch;
mod listing;
mod machine;
mod memory;
mod odds;
mod operand;
mod profile;
mod program;
mod resources;
mod scratch;
mod survey;
mod trips;
mod walk;
mod wave;

use std::collections::HashMap;

use wavelift_model::timing::{Demand, Rates};
use wavelift_model::{Bytes, Lanes, Outcome};

use decode::Decoder;
pub use error::Error;
pub use launch::Residency;
use launch::narrow;
use listing::Listing;
use machine::Machine;
pub use odds::{ODDS_FLAGS, ODDS_LINK_FLAGS};
pub use profile::{BlockProfile, Counts, Profile};
pub use resources::Resources;
use survey::Programs;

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
    /// As [`Outcome::is_cut_short`].
    pub is_cut_short: bool,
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
            reads: self.demand.reads,
            is_cut_short: self.is_cut_short,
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
    let listing = Listing::parse(assembly)?;
    let (mut kernels, mut by_wave_size) = (Vec::new(), HashMap::new());
    for (position, kernel) in listing.functions.iter().filter(|f| f.is_kernel).enumerate() {
        let mut machine = Machine::new(&listing, kernel, position);
        let programs = by_wave_size.entry(machine.wave.size).or_insert_with(|| Programs {
            decoder: Decoder::new(listing.target.major, machine.rates),
            by_name: HashMap::new(),
        });
        machine.start(profile::SMALL[0]);
        let surveyed = survey::survey(&listing, kernel, programs, &mut machine);
        let (functions, is_cut_short) = profile::profiles(&mut machine, &surveyed, counts)?;
        let reached: Vec<_> = surveyed.iter().map(|own| own.function).collect();
        let resources = Resources::read(&listing, kernel, position, &reached)?;
        kernels.push(Kernel {
            name: kernel.name.clone(),
            residency: Residency::read(&listing, kernel, &resources),
            has_odds: !kernel.block_map.is_empty(),
            is_cut_short,
            resources,
            demand: total(&functions),
            functions,
        });
    }
    Ok(kernels)
}

/// The demand of one call of the first function, with those of its callees.
fn total(functions: &[Profile]) -> Demand {
    let by_name: HashMap<&str, &Profile> = functions.iter().map(|f| (f.name.as_str(), f)).collect();
    let mut demands: HashMap<&str, Demand> = HashMap::new();
    // Callees first. A recursive call finds its callee started and adds nothing.
    let mut pending = vec![(&functions[0], false)];
    while let Some((function, callees_done)) = pending.pop() {
        if callees_done {
            let mut demand = Demand::default();
            for block in &function.blocks {
                let callees = block.calls.iter().flatten().map(|name| demands[name.as_str()]);
                callees.chain([block.demand]).for_each(|once| demand += once * block.runs);
            }
            demands.insert(&function.name, demand);
        } else if !demands.contains_key(function.name.as_str()) {
            demands.insert(&function.name, Demand::default());
            pending.push((function, true));
            let callees = function.blocks.iter().flat_map(|block| block.calls.iter().flatten());
            pending.extend(callees.map(|name| (by_name[name.as_str()], false)));
        }
    }
    demands[functions[0].name.as_str()]
}
