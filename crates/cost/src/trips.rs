//! Tells how many trips a loop has left, from how its exit tests have been closing in on their bounds.
//!
//! That needs no pattern: the counter may count down, span two registers, live in a VGPR or be spilled.

use std::collections::HashSet;

use crate::alu::Role;
use crate::decode::Action;
use crate::graph::{BlockId, Graph};
use crate::operand::{EXEC, Place};

/// The distances between the two sides of one comparison, on its last three runs.
#[derive(Clone, Copy, Default)]
pub struct Test {
    distances: [u64; 3],
    runs: u32,
}

pub struct Outlook {
    /// Until a counter reaches its bound.
    pub trips: Option<f64>,
    /// Nothing else can end the loop.
    pub is_certain: bool,
}

impl Test {
    pub fn note(&mut self, distance: u64) {
        self.distances = [self.distances[1], self.distances[2], distance];
        self.runs = self.runs.saturating_add(1);
    }
}

pub fn outlook(tests: &[Test], has_others: bool) -> Outlook {
    let mut outlook = Outlook { trips: None, is_certain: !has_others };
    for &Test { distances: [first, second, third], runs } in tests {
        let step = first
            .checked_sub(second)
            .filter(|&step| runs >= 3 && second.checked_sub(third) == Some(step));
        match step {
            Some(step @ 1..) => {
                let trips = third.div_ceil(step) as f64;
                outlook.trips = Some(outlook.trips.map_or(trips, |other| other.min(trips)));
            }
            _ => outlook.is_certain = false,
        }
    }
    outlook
}

/// The comparisons that a loop's exits depend on, each as a block and a step of it, and whether
/// the exits also depend on what an inner loop finds.
pub fn exit_tests(graph: &Graph, number: usize) -> (Vec<(BlockId, usize)>, bool) {
    let mut has_others = false;
    let (cycle, mut needed, mut tests) = (&graph.loops[number], HashSet::new(), Vec::new());
    for &block in cycle.body.iter().rev() {
        let is_own = graph.innermost[block] == Some(number);
        let exits = graph.successors[block].iter().any(|to| !cycle.body.contains(to));
        for (at, step) in graph.steps[block].iter().enumerate().rev() {
            let operations = match &step.action {
                Action::Branch { condition: Some((register, _)), .. } if exits => {
                    needed.insert(*register);
                    continue;
                }
                Action::Compute(operations) => operations,
                _ => continue,
            };
            for operation in operations {
                // A constant is only one of the values that meet at a join.
                let is_constant = operation.arity == 1
                    && matches!(operation.sources[0].place, Place::Constant(_));
                let written = [Some(operation.result), operation.flag.map(|flag| flag.0)];
                let written = written.iter().flatten().filter_map(|own| own.register());
                if is_constant || written.filter(|register| needed.remove(register)).count() == 0 {
                    continue;
                }
                if !is_own {
                    has_others = true;
                } else if operation.role == Role::Comparison {
                    tests.push((block, at));
                }
                if operation.role != Role::Other {
                    let sources = operation.sources[..operation.arity]
                        .iter()
                        .filter_map(|own| own.register());
                    needed.extend(sources.filter(|&register| register != EXEC));
                }
            }
        }
    }
    (tests, has_others)
}
