//! Which values are sure to be the same in all active lanes.
//!
//! LLVM's analysis errs at the exits of cycles. It misses a phi that joins a divergent exit with a
//! uniform one (LLVM PR 216296), and the outer loops of a nest that lanes leave straight into another
//! loop. So the branches in loops are followed once more here, and what that finds is doubted too.
//!
//! Ask here where a result depends on the answer. Ask the pass context where it is the back end's
//! own opinion that matters.

use crate::llvm::{Block, Loop, Opcode, PassContext, Value, host};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::iter::successors;

pub struct Uniformity<'ir> {
    context: &'ir PassContext,
    /// Values that may differ between lanes, though LLVM takes them for uniform.
    doubted: FxHashSet<Value<'ir>>,
    /// Loops that lanes may leave in different trips.
    divergent_loops: FxHashSet<Loop<'ir>>,
}

impl<'ir> Uniformity<'ir> {
    pub fn of(context: &'ir PassContext) -> Self {
        let (doubted, divergent_loops) = Default::default();
        let mut found = Uniformity { context, doubted, divergent_loops };
        let graph = Graph::of(context);
        // Before 21, LLVM also misses joins outside of cycles (LLVM PR 139667).
        let is_suspect = |block| context.loop_of(block).is_some() || host::is_before(21, 1);
        let branches = graph.blocks.iter().filter(|&&block| is_suspect(block));
        let mut pending: Vec<Value> = (branches.map(|block| block.terminator()))
            .filter(|&branch| is_choice(branch) && context.is_divergent_use(branch, 0))
            .collect();
        if graph.is_irreducible {
            // Such a cycle has no header at which lanes are known to meet.
            let varies =
                |i: &Value| matches!(i.opcode(), Opcode::Phi | Opcode::Load | Opcode::Call);
            let all = graph.blocks.iter().flat_map(|block| block.instructions());
            pending.extend(all.filter(varies).filter(|&i| !context.is_divergent(i)));
        }
        while let Some(instruction) = pending.pop() {
            if is_always_uniform(instruction) || !found.doubted.insert(instruction) {
                continue;
            }
            let mut reached: Vec<Value> = instruction.users().collect();
            if is_choice(instruction) {
                graph.split(instruction.block(), &mut found.divergent_loops, &mut reached);
            }
            pending.extend(reached.into_iter().filter(|&user| {
                graph.ranks.contains_key(&user.block())
                    && (is_choice(user) || !user.is_terminator() && !context.is_divergent(user))
            }));
        }
        found
    }

    /// Whether lanes may differ where the value is defined.
    pub fn may_diverge(&self, value: Value<'ir>) -> bool {
        self.doubted.contains(&value) || self.context.is_divergent(value)
    }

    /// Whether lanes may differ where the value is used.
    pub fn may_diverge_at(&self, user: Value<'ir>, operand: u32) -> bool {
        let value = user.operand(operand);
        self.doubted.contains(&value)
            || self.context.is_divergent_use(user, operand)
            || self.outlives_divergent_loop(value, user)
    }

    /// Whether each lane sees the value of its own last trip.
    pub fn outlives_divergent_loop(&self, value: Value<'ir>, user: Value<'ir>) -> bool {
        !self.divergent_loops.is_empty()
            && value.is_instruction()
            && loops_left(self.context, value.block(), user.block())
                .any(|left| self.divergent_loops.contains(&left))
    }
}

fn is_choice(instruction: Value) -> bool {
    instruction.is_terminator() && instruction.block().successors().nth(1).is_some()
}

fn is_always_uniform(instruction: Value) -> bool {
    let name = instruction.intrinsic().and_then(|name| name.strip_prefix("amdgcn."));
    name.is_some_and(|name| {
        matches!(name, "readfirstlane" | "readlane" | "ballot" | "icmp" | "fcmp")
            || name.starts_with("wave.reduce.")
    })
}

fn loops_around<'ir>(context: &'ir PassContext, block: Block) -> impl Iterator<Item = Loop<'ir>> {
    successors(context.loop_of(block), |inner| inner.parent())
}

/// The loops that hold `from` but not `to`, from the inside out.
fn loops_left<'ir>(
    context: &'ir PassContext,
    from: Block,
    to: Block<'ir>,
) -> impl Iterator<Item = Loop<'ir>> {
    loops_around(context, from).take_while(move |&outer| !outer.contains(to))
}

/// Lanes with different labels have come by disjoint paths.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Label<'ir> {
    Edge(Block<'ir>, Block<'ir>),
    Join(Block<'ir>),
}

/// An edge's target, and the lanes that take it.
type Arrival<'ir> = (Block<'ir>, Label<'ir>);

/// The reachable blocks and their natural loops.
struct Graph<'ir> {
    context: &'ir PassContext,
    /// In reverse post-order.
    blocks: Vec<Block<'ir>>,
    ranks: FxHashMap<Block<'ir>, usize>,
    loops: FxHashMap<Loop<'ir>, Shape<'ir>>,
    is_irreducible: bool,
}

struct Shape<'ir> {
    header: Block<'ir>,
    blocks: Vec<Block<'ir>>,
    exits: Vec<Arrival<'ir>>,
}

impl<'ir> Graph<'ir> {
    fn of(context: &'ir PassContext) -> Self {
        let blocks = context.function().reverse_post_order();
        let ranks: FxHashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let mut loops: FxHashMap<Loop, Shape> = FxHashMap::default();
        let mut is_irreducible = false;
        for &block in &blocks {
            for around in loops_around(context, block) {
                let new = || Shape { header: block, blocks: Vec::new(), exits: Vec::new() };
                let shape = loops.entry(around).or_insert_with(new);
                shape.blocks.push(block);
                let exits = block.successors().filter(|&next| !around.contains(next));
                shape.exits.extend(exits.map(|next| (next, Label::Edge(block, next))));
            }
            let is_header = |next| loops_around(context, block).any(|it| loops[&it].header == next);
            is_irreducible |=
                block.successors().any(|next| ranks[&next] <= ranks[&block] && !is_header(next));
        }
        Graph { context, blocks, ranks, loops, is_irreducible }
    }

    /// Follows the lanes that part at the end of a block until they meet again, one level of loops at
    /// a time. Adds the instructions that see them differ to `reached`.
    fn split(
        &self,
        fork: Block<'ir>,
        divergent_loops: &mut FxHashSet<Loop<'ir>>,
        reached: &mut Vec<Value<'ir>>,
    ) {
        let mut arrivals: Vec<Arrival> =
            fork.successors().map(|next| (next, Label::Edge(fork, next))).collect();
        for around in loops_around(self.context, fork) {
            let shape = &self.loops[&around];
            let (again, leaving): (Vec<Arrival>, Vec<Arrival>) =
                (self.spread(arrivals, Some(around), reached).into_iter())
                    .partition(|&(to, _)| to == shape.header);
            if again.iter().any(|&(_, label)| label != again[0].1) {
                reached.extend(choosing_phis(shape.header));
            }
            arrivals = match again.is_empty() {
                _ if leaving.is_empty() => return,
                true => leaving,
                false if !divergent_loops.insert(around) => return,
                false => {
                    let values = shape.blocks.iter().flat_map(|block| block.instructions());
                    let users = values.flat_map(Value::users);
                    reached.extend(users.filter(|user| !around.contains(user.block())));
                    // The lanes that go on may later take any exit.
                    shape.exits.clone()
                }
            };
        }
        self.spread(arrivals, None, reached);
    }

    /// Carries labels forward within one trip of a loop. Gives those that reach its header or leave
    /// it, or none if all the lanes meet before.
    fn spread(
        &self,
        mut arrivals: Vec<Arrival<'ir>>,
        within: Option<Loop<'ir>>,
        reached: &mut Vec<Value<'ir>>,
    ) -> Vec<Arrival<'ir>> {
        let ends_trip =
            |to: Block| within.is_some_and(|it| self.loops[&it].header == to || !it.contains(to));
        let (mut labels, mut ended) = (BTreeMap::new(), Vec::new());
        let mut last = None;
        loop {
            for (to, label) in arrivals {
                let rank = self.ranks[&to];
                if ends_trip(to) {
                    ended.push((to, label));
                } else if Some(rank) > last {
                    let old = labels.entry(rank).or_insert(label);
                    if *old != label && *old != Label::Join(to) {
                        *old = Label::Join(to);
                        reached.extend(choosing_phis(to));
                    }
                }
            }
            match labels.pop_first() {
                Some((rank, label)) if !labels.is_empty() || !ended.is_empty() => {
                    last = Some(rank);
                    arrivals = self.blocks[rank].successors().map(|next| (next, label)).collect();
                }
                _ => return ended,
            }
        }
    }
}

/// The phis whose value depends on the way in.
fn choosing_phis(block: Block<'_>) -> impl Iterator<Item = Value<'_>> {
    let phis = block.instructions().take_while(|i| i.opcode() == Opcode::Phi);
    phis.filter(|&phi| {
        let mut values = phi.operands().filter(|&value| value != phi && !value.is_undef());
        values.next().is_some_and(|first| values.any(|value| value != first))
    })
}
