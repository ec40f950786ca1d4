//! What a function asks of the units, apart from the accesses to its objects.
//!
//! It serves to weigh a change against the whole. So a global access counts as coalesced unless its
//! stride is known.

use super::banks::Banks;
use super::frequency::Frequencies;
use super::strides;
use crate::llvm::{Function, Module, Opcode, PassContext, Shape, Value, space};
use crate::promote::analysis::{Order, Survey};
use rustc_hash::{FxHashMap, FxHashSet};
use wavelift_model::prices;
use wavelift_model::timing::{self, Demand, LINE_BYTES, Rates, WRITE_BLOCK_BYTES};

pub fn besides_objects(
    context: &PassContext,
    survey: &Survey,
    banks: &Banks,
    frequencies: &Frequencies,
    rates: &Rates,
) -> Demand {
    let accesses = survey.objects.iter().flat_map(|object| &object.accesses);
    let planned: FxHashSet<Value> = accesses.map(|access| access.instruction).collect();
    let mut callees: FxHashMap<Function, f64> = FxHashMap::default();
    let strides = strides::of(&survey.order);
    let mut total = Demand::default();
    for &block in &survey.order.blocks {
        let mut demand = Demand::default();
        // For each value, the longest wait for memory that leads to it within the block.
        let mut waits: FxHashMap<Value, f64> = FxHashMap::default();
        for instruction in block.instructions().filter(|i| !planned.contains(i)) {
            let is_vector = banks.is_vector(instruction);
            let (own, latency) = match (instruction.opcode(), instruction.callee()) {
                (Opcode::Load | Opcode::Store | Opcode::Atomic, _) => {
                    access(context.module(), rates, instruction, is_vector, &strides)
                }
                (_, Some(callee)) if !callee.is_declaration() => {
                    let count = *callees.entry(callee).or_insert_with(|| instructions_of(callee));
                    (rates.vector_instructions(count), 0.0)
                }
                _ if !costs_an_instruction(instruction) => (Demand::default(), 0.0),
                _ if is_vector => {
                    (rates.vector_instructions(slowness(context.module(), rates, instruction)), 0.0)
                }
                _ => (rates.scalar_instruction(), 0.0),
            };
            demand += own;
            let inputs = instruction.operands().filter_map(|operand| waits.get(&operand).copied());
            let wait = inputs.fold(0.0, f64::max) + latency;
            waits.extend((wait > 0.0).then_some((instruction, wait)));
        }
        let wait = waits.into_values().fold(0.0, f64::max);
        demand += Demand { latency: [wait; 2], ..Demand::default() };
        total += demand * frequencies.runs(block);
    }
    total
}

/// Markers must not count, or `-g` and annotations would change the plan.
fn costs_an_instruction(instruction: Value) -> bool {
    use Opcode::*;
    match instruction.opcode() {
        Alloca | Phi | BitCast | Freeze | Trunc => false,
        Regroup => {
            instruction.element_index().is_some_and(|n| !instruction.operand(n).is_constant())
        }
        Gep => !instruction.operands().skip(1).all(Value::is_constant),
        Call => !matches!(
            instruction.intrinsic(),
            Some("lifetime.start" | "lifetime.end" | "assume" | "var.annotation" | "fake.use")
        ),
        _ => true,
    }
}

/// In plain vector instructions.
fn slowness(module: Module, rates: &Rates, instruction: Value) -> f64 {
    let indexed = instruction.element_index().map(|_| instruction.operand(0).ty());
    let ty = indexed.unwrap_or(instruction.ty());
    if !ty.has_fixed_size() {
        return 1.0;
    }
    let dwords = module.store_size(ty).div_ceil(4) as f64;
    match (ty.scalar().shape(), module.bit_size(ty.scalar())) {
        _ if indexed.is_some() || instruction.opcode() == Opcode::Select => dwords,
        (Shape::Float, 64) => dwords / 2.0 * rates.double_factor,
        _ => dwords,
    }
}

/// With the time until its result is there.
fn access(
    module: Module,
    rates: &Rates,
    access: Value,
    is_vector: bool,
    strides: &FxHashMap<Value, u64>,
) -> (Demand, f64) {
    let writes = access.opcode() != Opcode::Load;
    let (address, ty) = match access.opcode() {
        Opcode::Store => (access.operand(1), access.operand(0).ty()),
        _ => (access.operand(0), access.ty()),
    };
    let bytes = if ty.has_fixed_size() { module.store_size(ty) as f64 } else { 4.0 };
    let issue = Demand { latency: [rates.issue; 2], ..Demand::default() };
    let (demand, latency) = match address.ty().pointer_space() {
        Some(space::LDS) => {
            let lds = rates.simds_per_cu * rates.lds_cycles(bytes);
            (Demand { lds, ..issue }, timing::LDS_LATENCY)
        }
        _ if !writes && !is_vector => (rates.scalar_instruction(), timing::SCALAR_LOAD_LATENCY),
        _ => {
            let stride = (strides.get(&address).copied().unwrap_or(0) as f64).max(bytes);
            let touched = |size: f64| rates.wave_size * stride.min(size) / size;
            // Sooner or later, a kernel uses most of each line that it fetches.
            let (lines, fetched) = (touched(LINE_BYTES), rates.wave_size * bytes / LINE_BYTES);
            let demand = Demand {
                l1: rates.simds_per_cu * rates.l1_cycles(bytes, lines),
                l2_read: if writes { 0.0 } else { rates.l2_read_load(fetched) },
                l2_write: if writes {
                    rates.l2_write_load(touched(WRITE_BLOCK_BYTES))
                } else {
                    0.0
                },
                ..issue
            };
            (
                demand,
                timing::L1_LATENCY
                    + (fetched / lines).min(1.0) * (timing::L2_LATENCY - timing::L1_LATENCY),
            )
        }
    };
    (demand, if writes { 0.0 } else { latency })
}

/// A coarser count, for a function whose analyses are not ours to ask.
fn instructions_of(callee: Function) -> f64 {
    let order = Order::of(callee);
    let in_loops: u32 = order.cycles().iter().map(|cycle| cycle.last - cycle.first).sum();
    order.instructions.len() as f64 + f64::from(in_loops) * f64::from(prices::ASSUMED_TRIPS - 1)
}
