//! How often each block runs, where the user has measured it.
//!
//! The user's blocks are those of the IR that `-mllvm -stop-before=si-annotate-control-flow` prints.

use std::collections::BTreeMap;

use crate::graph::{Graph, Loop};

/// Carries the counts of IR blocks over to machine blocks; `None` if the entry has no count.
///
/// The code generator adds blocks that no IR block stands behind: split edges, and loops such as
/// the one that makes an operand uniform. Such a block runs no more often than what leads to it
/// or what follows it, times the `estimated` trips of the added loops around it.
pub fn measured(
    graph: &Graph,
    estimated: &[f64],
    counts: &BTreeMap<String, f64>,
) -> Option<Vec<f64>> {
    let counted: Vec<Option<f64>> =
        graph.blocks.iter().map(|block| counts.get(block.ir_name.as_ref()?).copied()).collect();
    // A kernel with preloaded arguments starts with a block that the IR does not have.
    let calls = counted.iter().take(2).find_map(|&count| count).filter(|&count| count > 0.0)?;
    let is_added = |cycle: &Loop| cycle.body.iter().all(|&block| counted[block].is_none());
    let trips =
        |cycle: &Loop| (estimated[cycle.header] / graph.entries(cycle.header, estimated)).max(1.0);
    let added_trips = (0..counted.len()).map(|block| {
        graph.loops_around(block).filter(|own| is_added(own)).map(trips).product::<f64>()
    });

    let mut ceilings = vec![f64::INFINITY; counted.len()];
    for block in (0..counted.len()).rev() {
        let onward = graph.successors[block].iter().filter_map(|&next| match counted[next] {
            None if next <= block => None,
            count => count.or(Some(ceilings[next])),
        });
        ceilings[block] = onward.reduce(|sum, count| sum + count).unwrap_or(f64::INFINITY);
    }

    let mut runs = vec![calls];
    for block in 1..counted.len() {
        let earlier = graph.predecessors[block].iter().filter(|&&other| other < block);
        let arriving: f64 = earlier.map(|&other| runs[other]).sum();
        runs.push(match counted[block] {
            // A short block loses the branch around it, and then runs even with no lane active.
            _ if graph.always_follows(block) => arriving,
            Some(count) => count,
            None => arriving.min(ceilings[block]),
        });
    }
    Some(runs.iter().zip(added_trips).map(|(runs, trips)| runs * trips / calls).collect())
}
