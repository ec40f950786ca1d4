//! Resources and estimated cost of AMDGPU kernels, read from LLVM's verbose assembly.
//!
//! Resource figures are exact. The cost is an estimate: each instruction has a price (`price`),
//! each block is weighted by how often it runs (`weights`), and a call adds its callee's cost.
//! Nothing but the text is needed, so the estimate cannot repeat the opinion of a pass.
//!
//! ```
//! # fn rank(assembly: &str) -> Result<(), wavelift_cost::Error> {
//! for kernel in wavelift_cost::analyse(assembly, &wavelift_cost::Counts::new())? {
//!     println!("{} B of scratch, estimated cost {}", kernel.resources.scratch, kernel.cost);
//! }
//! # Ok(()) }
//! ```

#![forbid(unsafe_code)]

mod constants;
mod decode;
mod error;
mod expression;
mod graph;
mod listing;
mod price;
mod resources;
mod state;
mod trips;
mod weights;

use std::collections::{BTreeMap, HashMap};

use constants::Constants;
pub use error::Error;
use graph::Graph;
use listing::{Function, Listing};
use price::Prices;
pub use resources::Resources;
pub use trips::Trips;
use wavelift_model::{Bytes, Outcome, Waves};

/// How often a wave runs each block, by function name and then by the name of the IR block.
///
/// Only ratios within a function matter. A function without an entry gets static weights.
pub type Counts = BTreeMap<String, BTreeMap<String, f64>>;

/// A kernel together with everything that it calls.
#[derive(Clone, Debug, PartialEq)]
pub struct Kernel {
    /// The symbol, as in the IR.
    pub name: String,
    pub resources: Resources,
    /// Estimated cost of one wave.
    pub cost: f64,
    /// Where the cost comes from: the kernel itself, then the functions that it reaches.
    pub functions: Vec<Profile>,
}

impl Kernel {
    pub fn outcome(&self) -> Outcome {
        let narrow = |figure: u64| u32::try_from(figure).unwrap_or(u32::MAX);
        Outcome {
            scratch: Bytes(narrow(self.resources.scratch)),
            vgpr_spills: narrow(self.resources.vgpr_spills),
            occupancy: Waves(narrow(self.resources.occupancy)),
            cost: self.cost,
        }
    }
}

/// The weighted blocks of one function.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub name: String,
    /// The reachable blocks, each before its successors but for back edges.
    pub blocks: Vec<BlockProfile>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BlockProfile {
    /// `.LBB0_3`, or `%bb.3` for a block that nothing branches to.
    pub label: String,
    pub ir_name: Option<String>,
    /// Runs for each call of the function.
    pub runs: f64,
    /// Cost of one run, without callees.
    pub cost: u64,
    /// The trips of the loop that this block heads, if it heads one.
    pub trips: Option<Trips>,
    /// One entry a call site; `None` where the callee is not known or not in the assembly.
    pub calls: Vec<Option<String>>,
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
    let mut profiles = HashMap::new();
    let mut kernels = Vec::new();
    for (position, kernel) in listing.functions.iter().filter(|f| f.is_kernel).enumerate() {
        let mut costs: HashMap<&str, f64> = HashMap::new();
        let mut reached: Vec<&Function> = Vec::new();
        // Callees first. A recursive call finds its callee started and adds nothing.
        let mut pending = vec![(kernel, false)];
        while let Some((function, callees_done)) = pending.pop() {
            let name = function.name.as_str();
            if !profiles.contains_key(name) {
                profiles.insert(name, profile(&listing, function, counts.get(name))?);
            }
            let blocks = &profiles[name].blocks;
            if callees_done {
                costs.insert(name, blocks.iter().map(|block| weighted_cost(block, &costs)).sum());
            } else if !costs.contains_key(name) {
                costs.insert(name, 0.0);
                reached.push(function);
                pending.push((function, true));
                let callees = blocks.iter().flat_map(|block| block.calls.iter().flatten());
                pending.extend(callees.filter_map(|f| listing.function(f)).map(|f| (f, false)));
            }
        }
        kernels.push(Kernel {
            name: kernel.name.clone(),
            resources: Resources::read(&listing, kernel, position, &reached)?,
            cost: costs[kernel.name.as_str()],
            functions: reached.iter().map(|f| profiles[f.name.as_str()].clone()).collect(),
        });
    }
    Ok(kernels)
}

fn weighted_cost(block: &BlockProfile, costs: &HashMap<&str, f64>) -> f64 {
    let callees: f64 = block.calls.iter().flatten().filter_map(|f| costs.get(f.as_str())).sum();
    block.runs * (block.cost as f64 + callees)
}

fn profile(
    listing: &Listing,
    function: &Function,
    counts: Option<&BTreeMap<String, f64>>,
) -> Result<Profile, Error> {
    let graph = Graph::of(function);
    let constants = Constants::propagate(&graph);
    let trips: Vec<Trips> = graph.loops.iter().map(|cycle| constants.trips(cycle)).collect();
    let runs = match counts {
        Some(counts) => weights::measured(&graph, &trips, counts).ok_or_else(|| {
            Error(format!("the block counts of `{}` do not cover its entry block", function.name))
        })?,
        None => weights::by_trips(&graph, &trips),
    };
    let prices = Prices::of(listing, function);
    let defined = |symbol| Some(listing.function(&listing::unquote(symbol))?.name.clone());
    let blocks = graph.blocks.iter().enumerate().map(|(id, block)| BlockProfile {
        label: block.label.to_owned(),
        ir_name: block.ir_name.clone(),
        runs: runs[id],
        cost: block.instructions.iter().map(|instruction| prices.price(instruction)).sum(),
        trips: graph.loops.iter().position(|cycle| cycle.header == id).map(|at| trips[at]),
        calls: constants.callees(id).into_iter().map(|callee| callee.and_then(defined)).collect(),
    });
    Ok(Profile { name: function.name.clone(), blocks: blocks.collect() })
}
