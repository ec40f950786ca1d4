//! What a kernel would compile to, with its present bound or another.

use super::analysis::{self, CallGraph};
use super::prepare::copy;
use super::{estimate, trial};
use crate::config::{self, Config, Launch};
use crate::llvm::{Block, Opcode, PassContext, Value};
use crate::stock::late;
use anyhow::Result;
use wavelift_cost::Kernel;
use wavelift_model::{Bytes, Lanes, Registers, pressure};

/// `None` if the kernel cannot be compiled alone.
pub fn compile(
    context: &mut PassContext,
    config: &Config,
    bound: Option<Lanes>,
) -> Result<Option<Kernel>> {
    if CallGraph::of(context.function()).reads_unlinked() {
        return Ok(None);
    }
    let config = copy::config(context, config);
    let Some(mut copy) = copy::of(context) else {
        return Ok(None);
    };
    bound.inspect(|&bound| config::set_bound(copy.function(), bound));
    let config = Config { launch: Launch::of(&copy)?, ..config };
    super::run(&mut copy, &config)?;
    let left_to_stock = config.defers && late::is_safe(&mut copy, &config);
    Ok(trial::measure(&mut copy, left_to_stock, u64::MAX).ok())
}

pub fn waits_for_grid(context: &PassContext) -> bool {
    analysis::waits_for_grid(&CallGraph::of(context.function()))
}

pub fn has_objects(context: &PassContext) -> bool {
    analysis::has_objects(context.function())
}

/// Whether it needs so many of the registers that it may have, that only a compile can tell.
pub fn may_spill(context: &PassContext, config: &Config) -> Result<bool> {
    let problem = estimate::of(context, config, analysis::survey(context)?, Bytes::ZERO).problem;
    let allowed = problem.target.registers_at(problem.target.min_waves);
    // The scheduler may start all of a block's loads at once.
    let loaded = context.function().blocks().map(loaded_registers).max().unwrap_or_default();
    Ok(problem.peak_pressure() + loaded.min(allowed) > pressure::within(allowed))
}

fn loaded_registers(block: Block) -> Registers {
    let module = block.function().module();
    let is_load = |load: &Value| load.opcode() == Opcode::Load && load.ty().has_fixed_size();
    let loads = block.instructions().filter(is_load);
    let dwords = loads.map(|load| module.store_size(load.ty()).div_ceil(4));
    Registers(dwords.fold(0, u64::saturating_add).try_into().unwrap_or(u32::MAX))
}

/// Whether it calls a function of which a compile would not show the code.
pub fn has_unknown_callee(context: &PassContext) -> bool {
    CallGraph::of(context.function()).unknown_call.is_some()
}
