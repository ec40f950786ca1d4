//! States a function's objects as a problem for the planner.

use super::analyse::{self, Frequencies, LdsObstacle, Reach, Survey};
use super::model::{Access, Extent, Object, Part, Piece};
use super::plan::{ASSUMED_TRIPS, Candidate, Demand, LdsUse, Pattern, Problem, Use, Width};
use super::work_group::{Loader, WorkGroup};
use super::{limits, stock};
use crate::llvm::{Block, Host, Module, Opcode, Value};
use crate::options::Options;
use crate::target::Target;
use rustc_hash::{FxHashMap, FxHashSet};

/// The problem, and why it has no LDS if the function is the reason.
pub fn problem(host: &Host, survey: &Survey, options: &Options) -> (Problem, Option<LdsObstacle>) {
    let function = host.function();
    let target = Target::of(host);
    let group = WorkGroup::of(function, &target);
    let frequencies = Frequencies::of(host, &survey.order, options.loop_weight);
    // Only a kernel answers for its callees. Otherwise a chain of calls would be scanned at each link.
    let reach = if function.is_entry_point() { Reach::of(function) } else { Reach::own(function) };
    let lds_obstacle = reach.lds_obstacle();
    let lds = (options.lds && lds_obstacle.is_none()).then(|| LdsUse {
        lanes: group.lanes,
        setup_cost: group.setup_cost(),
        is_last_resort: !group.has_sure_sizes(),
    });

    let instructions = survey.order.instructions.iter().filter(|&&i| costs_an_instruction(i));
    let registers = stock::register_file(function, &target);
    let crowded = crowded_blocks(survey);
    let mut problem = Problem {
        goal: options.goal,
        is_entry_point: function.is_entry_point(),
        objects: (survey.objects.iter())
            .map(|object| candidate(host.module(), survey, &frequencies, options, &crowded, object))
            .collect(),
        pressure: analyse::pressure(host, &survey.order),
        // Our block starts at a multiple of the widest slot.
        lds_taken: reach.lds_bytes().checked_next_multiple_of(16).unwrap_or(u32::MAX),
        lds,
        // Other loaders want tables in sections and relocations of their own.
        allows_tables: options.beyond_registers && group.loader == Loader::Hsa,
        has_refused_objects: !survey.refused.is_empty(),
        other_cost: instructions.map(|instruction| frequencies.runs(instruction.block())).sum(),
        growth: limits::growth(reach.instruction_count()) as f64,
        register_bytes: match (options.register_bytes, options.register_ratio) {
            (None, None) => u32::MAX,
            (bytes, ratio) => bytes.unwrap_or(4 * registers) / ratio.unwrap_or(1),
        },
        target,
    };
    stock::mark_promoted(host.function(), &survey.objects, options, &mut problem);
    (problem, lds_obstacle)
}

fn crowded_blocks(survey: &Survey) -> FxHashSet<Block> {
    let mut parts: FxHashMap<Block, usize> = FxHashMap::default();
    for access in survey.objects.iter().flat_map(|object| &object.accesses) {
        *parts.entry(access.instruction.block()).or_default() += access.parts.len();
    }
    parts.retain(|_, &mut parts| parts > limits::LDS_ACCESSES_PER_BLOCK);
    parts.into_keys().collect()
}

/// Markers must not count, or `-g` and annotations would change the plan.
fn costs_an_instruction(instruction: Value) -> bool {
    use Opcode::*;
    match instruction.opcode() {
        Alloca | Phi | BitCast | Freeze | Trunc | Regroup => false,
        Gep => !instruction.operands().skip(1).all(Value::is_constant),
        Call => !matches!(
            instruction.intrinsic(),
            Some("lifetime.start" | "lifetime.end" | "assume" | "var.annotation" | "fake.use")
        ),
        _ => true,
    }
}

fn candidate(
    module: Module,
    survey: &Survey,
    frequencies: &Frequencies,
    options: &Options,
    crowded: &FxHashSet<Block>,
    object: &Object,
) -> Candidate {
    let mut pieces: Vec<Demand> = (object.pieces.iter())
        .zip(analyse::live_spans(&survey.order, object))
        .map(|(piece, live)| Demand {
            slots: piece.slots,
            slot_bytes: piece.slot_bytes,
            live,
            uses: Vec::new(),
            is_constant: piece.constant.is_some(),
            needs_scalars: needs_scalars(module, piece),
        })
        .collect();
    let mut numbers: FxHashMap<(usize, Pattern), usize> = FxHashMap::default();
    for access in &object.accesses {
        let trips = if matches!(access.extent, Extent::Granule(_)) { ASSUMED_TRIPS } else { 1 };
        let runs = frequencies.runs(access.instruction.block()) * f64::from(trips);
        for part in &access.parts {
            let pattern = pattern(object, access, part);
            let uses = &mut pieces[part.piece].uses;
            let number = *numbers.entry((part.piece, pattern)).or_insert_with(|| {
                uses.push(Use { pattern, sites: 0, runs: 0.0 });
                uses.len() - 1
            });
            uses[number].sites += 1;
            uses[number].runs += runs;
        }
    }
    let largest = object.members.iter().map(|member| member.bytes.len() as u32).max();
    let is_within = |registers: u32| largest.unwrap_or(0).div_ceil(4) <= registers;
    Candidate {
        pieces,
        bytes: object.bytes(),
        pin: object.pin,
        is_volatile: object.is_volatile,
        is_indivisible: is_indivisible(module, object),
        allows_registers: options.registers && options.registers_per_array.is_none_or(is_within),
        is_crowded: object.bytes() <= 4 * limits::SMALL_PIECE_REGISTERS
            && object.accesses.iter().any(|access| crowded.contains(&access.instruction.block())),
        stock_home: None,
        is_stock_sure: stock::is_predictable(object),
    }
}

fn needs_scalars(module: Module, piece: &Piece) -> bool {
    piece
        .pointer
        .is_some_and(|ty| module.is_non_integral(ty) || ![4, 8].contains(&piece.slot_bytes))
}

pub fn is_indivisible(module: Module, object: &Object) -> bool {
    object.is_volatile
        || object.accesses.iter().any(Access::is_long_transfer)
        || object.pieces.iter().any(|piece| needs_scalars(module, piece))
}

pub fn pattern(object: &Object, access: &Access, part: &Part) -> Pattern {
    Pattern {
        slots: part.slots,
        index: access.index,
        width: match part.byte {
            None => Width::MovingBytes,
            Some(_) if part.bytes < object.pieces[part.piece].slot_bytes => Width::FixedBytes,
            Some(_) => Width::Slot,
        },
        writes: access.writes,
        is_stored_to: access.is_stored_to,
        sharers: access.sharers,
        parts_per_dword: match part.byte {
            None => (4 / part.bytes).clamp(1, access.parts.len() as u32),
            Some(_) => 1,
        },
        is_volatile: access.instruction.is_volatile(),
    }
}
