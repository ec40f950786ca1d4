//! Runs every block of a kernel and its callees once, with all lanes, whichever way its branches go.
//!
//! That finds the callees, and gives a demand to the blocks that no made-up input reaches.

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use wavelift_model::timing::Demand;

use crate::data;
use crate::decode::Decoder;
use crate::listing::{Function, Listing};
use crate::machine::{Machine, Next};
use crate::operand::EXEC;
use crate::program::Program;

/// A function that the kernel reaches.
pub struct Surveyed<'a> {
    pub function: &'a Function<'a>,
    pub program: Rc<Program<'a>>,
    /// Of one run of each block.
    pub demands: Vec<Demand>,
    /// For each block's calls in turn, the position of the callee among the surveyed, if it is known.
    pub callees: Vec<Vec<Option<usize>>>,
}

/// Decodes each function once, for all the kernels of one mode.
pub struct Programs<'a> {
    pub decoder: Decoder<'a>,
    pub by_name: HashMap<&'a str, Rc<Program<'a>>>,
}

/// The kernel comes first.
pub fn survey<'a>(
    listing: &'a Listing<'a>,
    kernel: &'a Function<'a>,
    programs: &mut Programs<'a>,
    machine: &mut Machine,
) -> Vec<Surveyed<'a>> {
    let exec = machine.wave.exec();
    // Each with the registers of its first call.
    let mut pending = VecDeque::from([(kernel, machine.wave.clone())]);
    let mut positions = HashMap::from([(kernel.name.as_str(), 0)]);
    let (mut surveyed, mut functions) = (Vec::new(), HashMap::new());
    while let Some((function, wave)) = pending.pop_front() {
        let decode = || Rc::new(Program::of(listing, function, &mut programs.decoder));
        let program = programs.by_name.entry(&function.name).or_insert_with(decode).clone();
        for (&region, symbol) in &program.symbols {
            functions.extend(listing.function(symbol).map(|function| (region, function)));
            machine.memory.inputs.initialise(region, || data::bytes(listing, symbol));
        }
        machine.wave = wave;
        let (mut demands, mut callees, mut scalars) = (Vec::new(), Vec::new(), Vec::new());
        for (block, steps) in program.graph.steps.iter().enumerate() {
            // Another branch's side may have used the register that holds a callee's address.
            if let Some(&earlier) =
                program.graph.predecessors[block].iter().rfind(|&&own| own < block)
            {
                machine.wave.scalars = scalars[earlier];
            }
            let (start, mut demand, mut called) =
                (machine.clock.now, Demand::default(), Vec::new());
            for step in steps {
                machine.wave.set_pair(EXEC, exec);
                machine.memory.caches.forget_scratch();
                let Next::Call(region) = machine.step(step, &mut demand) else { continue };
                called.push(functions.get(&region).map(|&callee| {
                    let next = positions.len();
                    *positions.entry(&callee.name).or_insert_with(|| {
                        pending.push_back((callee, machine.wave.clone()));
                        next
                    })
                }));
            }
            demands.push(Demand {
                latency: [0, 1].map(|at| machine.clock.now[at] - start[at]),
                ..demand
            });
            callees.push(called);
            scalars.push(machine.wave.scalars);
        }
        surveyed.push(Surveyed { function, program, demands, callees });
    }
    surveyed
}
