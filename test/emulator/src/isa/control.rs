//! Branches, calls, waits and the other instructions that steer a wave.

use super::syntax::{Place, Statement};

#[derive(Clone, Copy)]
pub enum Condition {
    Always,
    Scc(bool),
    VccIsZero(bool),
    ExecIsZero(bool),
}

/// What a wave's outstanding memory operations are counted in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counter {
    /// Vector memory; on RDNA, only what returns data.
    Vm,
    /// LDS and scalar memory.
    Lgkm,
    /// RDNA's vector stores.
    Vs,
}

/// An earlier result that `s_delay_alu` waits for, with how many instructions back it is.
#[derive(Clone, Copy)]
pub enum Dependency {
    Valu(u32),
    Transcendental(u32),
    Cycles(u32),
}

pub enum Control {
    /// The distance is in bytes from the next instruction.
    Branch(Condition, i64),
    /// Saves the next instruction's address, and jumps if there is a target.
    Jump {
        link: Place,
        target: Option<Place>,
    },
    /// Until each counter is at most so high.
    Wait(Vec<(Counter, usize)>),
    WaitStates(u32),
    Delay(Vec<Dependency>),
    /// The index, and a bit for each of the three sources and the destination.
    IndexOn(Place, u32),
    IndexOff,
    Barrier,
    /// It matters only to caches, to scheduling or to hazards that are not modelled.
    Hint,
    Trap,
    End,
}

pub fn decode(statement: &mut Statement) -> Option<Control> {
    let places = statement.places();
    let constant = statement.operands.last().and_then(|operand| operand.constant());
    let branch = |condition| Some(Control::Branch(condition, 4 * i64::from(constant? as i16)));
    Some(match (statement.opcode, &places[..]) {
        ("s_branch", _) => branch(Condition::Always)?,
        ("s_cbranch_scc0", _) => branch(Condition::Scc(false))?,
        ("s_cbranch_scc1", _) => branch(Condition::Scc(true))?,
        ("s_cbranch_vccz", _) => branch(Condition::VccIsZero(true))?,
        ("s_cbranch_vccnz", _) => branch(Condition::VccIsZero(false))?,
        ("s_cbranch_execz", _) => branch(Condition::ExecIsZero(true))?,
        ("s_cbranch_execnz", _) => branch(Condition::ExecIsZero(false))?,
        ("s_getpc_b64", &[link]) => Control::Jump { link, target: None },
        ("s_setpc_b64", &[target]) => Control::Jump { link: Place::Null, target: Some(target) },
        ("s_swappc_b64", &[link, target]) => Control::Jump { link, target: Some(target) },
        ("s_waitcnt", []) => {
            // Only exports and GDS use this counter.
            statement.take_call("expcnt");
            let limits = [(Counter::Vm, "vmcnt"), (Counter::Lgkm, "lgkmcnt")].into_iter();
            let limits = limits.filter_map(|(counter, name)| {
                Some(statement.take_call(name)?.parse().ok().map(|limit| (counter, limit)))
            });
            Control::Wait(limits.collect::<Option<_>>()?)
        }
        ("s_waitcnt_vscnt", [Place::Null, _]) => {
            Control::Wait(vec![(Counter::Vs, constant? as usize)])
        }
        ("s_nop", _) => Control::WaitStates((constant? as u32 & 15) + 1),
        ("s_delay_alu", _) => {
            let named = ["instid0", "instid1"].map(|name| statement.take_call(name));
            statement.modifiers.clear();
            Control::Delay(named.into_iter().flatten().filter_map(dependency).collect())
        }
        ("s_set_gpr_idx_on", &[index]) => {
            let named = statement.take_call("gpr_idx")?;
            let slots = ["SRC0", "SRC1", "SRC2", "DST"].into_iter().enumerate();
            Control::IndexOn(
                index,
                slots.map(|(i, slot)| u32::from(named.contains(slot)) << i).sum(),
            )
        }
        ("s_set_gpr_idx_off", _) => Control::IndexOff,
        ("s_barrier", _) => Control::Barrier,
        ("s_sendmsg", _) if statement.take_flag("sendmsg(MSG_DEALLOC_VGPRS)") => Control::Hint,
        (
            "s_clause"
            | "s_waitcnt_depctr"
            | "s_set_inst_prefetch_distance"
            | "s_setprio"
            | "s_sleep"
            | "buffer_gl0_inv"
            | "buffer_gl1_inv"
            | "buffer_inv"
            | "buffer_wbl2",
            _,
        ) => {
            statement.modifiers.clear();
            Control::Hint
        }
        ("s_trap" | "s_code_end" | "s_sethalt", _) => Control::Trap,
        ("s_endpgm", _) => Control::End,
        _ => return None,
    })
}

fn dependency(name: &str) -> Option<Dependency> {
    let (kind, number) = name.rsplit_once('_')?;
    let kind = match kind {
        "VALU_DEP" => Dependency::Valu,
        "TRANS32_DEP" => Dependency::Transcendental,
        _ => Dependency::Cycles,
    };
    number.parse().ok().map(kind)
}
