//! Predicts which objects stock LLVM takes out of scratch, from their shapes and its budgets.
//!
//! An object that it would get wrong counts as promoted, which obliges us to promote it too.

use super::shapes::{Handling, StockView};
use super::withheld;
use crate::config::Config;
use crate::llvm::{Function, Value};
use crate::promote::object::Object;
use index_vec::IndexSlice;
use wavelift_model::{Bytes, Registers, Target};
use wavelift_plan::{ObjectId, Problem, StockHome};

const DEFAULT_MAX_REGS: Registers = Registers(32);
const DEFAULT_RATIO: u32 = 4;
const CALLABLE_REGISTERS: Registers = Registers(32);

/// The registers of which stock LLVM's `vgpr-ratio` takes a share.
pub fn register_file(function: Function, target: &Target) -> Registers {
    let all = target.registers_at(target.min_waves);
    let is_capped = !function.is_entry_point() && !function.has_flag("alwaysinline");
    if is_capped { all.min(CALLABLE_REGISTERS) } else { all }
}

pub fn register_budget(function: Function, config: &Config) -> Bytes {
    let file = register_file(function, &config.launch.target.as_declared());
    config.register_limit.unwrap_or(file.bytes()) / config.register_ratio.unwrap_or(DEFAULT_RATIO)
}

/// Whether stock LLVM makes no vector of it for its size alone.
pub fn is_too_large(function: Function, config: &Config, view: &StockView) -> bool {
    view.bytes() > Some(register_budget(function, config).0.into())
        || !view.fits_vector(config.registers_per_array.unwrap_or(DEFAULT_MAX_REGS).0)
}

/// The LDS that stock LLVM has for each lane. It takes only what costs no occupancy.
fn lds_budget(config: &Config, taken: Bytes) -> Bytes {
    let target = config.launch.target.as_declared();
    let free = target.lds_at(target.reported_waves(Registers::ZERO, taken), Bytes::ZERO);
    free.saturating_sub(taken).among(target.group_size)
}

/// `has_lds` says whether stock LLVM would give the function any.
pub fn mark_promoted(
    function: Function,
    objects: &IndexSlice<ObjectId, [Object]>,
    config: &Config,
    has_lds: bool,
    problem: &mut Problem,
) {
    let module = function.module();
    let mut register_bytes = register_budget(function, config);
    let mut lds_bytes = if has_lds { lds_budget(config, problem.lds_taken) } else { Bytes::ZERO };
    let mut by_use: Vec<ObjectId> = objects.indices().collect();
    by_use.sort_by_key(|&number| std::cmp::Reverse(objects[number].accesses.len()));
    for number in by_use {
        let (object, bytes) = (&objects[number], Bytes(objects[number].bytes()));
        let allocas: Vec<Value> = object.members.iter().map(|member| member.alloca).collect();
        // Without us, it would have been gone before LLVM's other passes could complicate it.
        if allocas.iter().any(|&alloca| withheld::is_withheld(alloca)) {
            let element = StockView::of(module, allocas[0]).element();
            let element = element.map_or(Bytes::DWORD, |ty| Bytes(module.store_size(ty) as u32));
            problem.objects[number].stock_home = Some(StockHome::Registers { element });
            continue;
        }
        // It follows no pointer that may lead to another alloca.
        let [alloca] = allocas[..] else { continue };
        let view = StockView::of(module, alloca);
        let is_vector = config.allows_registers
            && bytes <= register_bytes
            && !is_too_large(function, config, &view)
            && view.as_vector() != Handling::Refuses;
        if let Some(element) = view.element().filter(|_| is_vector) {
            register_bytes = register_bytes - bytes;
            let element = Bytes(module.store_size(element) as u32);
            problem.objects[number].stock_home = Some(StockHome::Registers { element });
        } else if bytes <= lds_bytes && view.in_lds() != Handling::Refuses {
            lds_bytes = lds_bytes - bytes;
            problem.objects[number].stock_home = Some(StockHome::Lds);
        }
    }
}
