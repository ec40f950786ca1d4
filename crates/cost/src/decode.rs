//! Turns the instructions of a block into steps that can be run.

use std::collections::HashMap;

use wavelift_model::timing::Rates;

use crate::access::{self, Access};
use crate::alu::{self, Operation};
use crate::clock::{self, Counter, Issue};
use crate::expression::integer;
use crate::inputs::{TABLE_ENTRY, region_of};
use crate::listing::{Block, Instruction, split_unquoted, unquote};
use crate::operand::{EXEC, Operand, Place, SCC, Type, VCC};
use crate::scratch::Scratch;

pub struct Step {
    pub action: Action,
    pub issue: Issue,
}

pub enum Action {
    Compute(Vec<Operation>),
    Access(Box<Access>),
    /// From the sum of the addresses. The width is that of a narrow load.
    LoadScalars {
        result: Operand,
        addresses: Box<[Operand; 3]>,
        width: (usize, bool),
    },
    /// Moves a dword between a scalar and one lane of a register: this one, or the first active one.
    Lane {
        scalar: Operand,
        vector: usize,
        lane: Option<Operand>,
        writes: bool,
    },
    /// Moves lanes' values through LDS's crossbar, after the copy that stands for that.
    Crossbar(Vec<Operation>),
    Wait(Vec<(Counter, usize)>),
    /// Taken if the register's being non-zero equals the flag; always, without a condition.
    Branch {
        condition: Option<(usize, bool)>,
        target: usize,
    },
    /// The block that follows in the text.
    FallThrough(usize),
    Call(Operand),
    Nothing,
}

pub struct Decoder<'a> {
    alu: alu::Decoder<'a>,
    rates: Rates,
    /// The symbols whose addresses the blocks have taken, by their regions.
    pub symbols: HashMap<u64, String>,
}

impl Action {
    pub fn target(&mut self) -> Option<&mut usize> {
        match self {
            Action::Branch { target, .. } | Action::FallThrough(target) => Some(target),
            _ => None,
        }
    }
}

impl<'a> Decoder<'a> {
    pub fn new(major: u32, rates: Rates) -> Self {
        Decoder {
            alu: alu::Decoder::new(major, rates.wave_size as usize),
            rates,
            symbols: HashMap::new(),
        }
    }

    /// Branch targets are positions in `labels`; `next` follows in the text.
    pub fn block(
        &mut self,
        block: &Block<'a>,
        labels: &HashMap<&str, usize>,
        next: Option<usize>,
        scratch: &Scratch,
    ) -> Vec<Step> {
        let mut steps = Vec::with_capacity(block.instructions.len() + 1);
        let (mut far_target, mut indexed, mut since_getpc) = (None, "", 0);
        let jump = |target| Action::Branch { condition: None, target };
        for instruction in &block.instructions {
            let label = || labels.get(instruction.rest).copied();
            let operand = |at| instruction.operands().nth(at).map_or(Operand::ZERO, Operand::plain);
            let mut ends = false;
            since_getpc += 4;
            let action = match instruction.mnemonic {
                "s_endpgm" | "s_branch" => {
                    ends = true;
                    label().map_or(Action::Nothing, jump)
                }
                "s_setpc_b64" | "s_set_pc_i64" | "s_add_pc_i64" => {
                    ends = true;
                    let tail_call =
                        (instruction.rest != "s[30:31]").then(|| Action::Call(operand(0)));
                    far_label(instruction, labels)
                        .or(far_target)
                        .map(jump)
                        .or(tail_call)
                        .unwrap_or(Action::Nothing)
                }
                "s_swappc_b64" | "s_swap_pc_i64" => Action::Call(operand(1)),
                "s_getpc_b64" | "s_get_pc_i64" => {
                    since_getpc = 0;
                    self.copy(operand(0), Operand::ZERO)
                }
                "s_set_gpr_idx_on" => {
                    indexed = instruction.rest;
                    self.copy(Operand::plain("m0"), operand(0))
                }
                "s_set_gpr_idx_off" => {
                    indexed = "";
                    Action::Nothing
                }
                "s_nop" | "s_delay_alu" | "s_clause" | "s_barrier" | "v_nop" => Action::Nothing,
                "v_readlane_b32" | "v_readfirstlane_b32" | "v_writelane_b32" => lane(instruction),
                "ds_bpermute_b32" | "ds_permute_b32" | "ds_swizzle_b32" => {
                    let data = instruction.operands().last().map_or(Operand::ZERO, Operand::plain);
                    Action::Crossbar(self.alu.copy(operand(0), data))
                }
                _ if instruction.is_any(&["v_"]) => {
                    Action::Compute(self.alu.decode(instruction, indexed))
                }
                _ if instruction.is_any(&["s_wait"]) => Action::Wait(clock::waits(instruction)),
                name if name.starts_with("s_cbranch_") => {
                    label().map_or(Action::Nothing, |target| conditional(name, target))
                }
                _ if instruction.is_any(&["s_"]) => {
                    far_target = far_label(instruction, labels).or(far_target);
                    self.scalar(instruction, since_getpc)
                }
                _ => Access::decode(instruction, scratch)
                    .map_or(Action::Nothing, |own| Action::Access(own.into())),
            };
            steps.push(Step { action, issue: Issue::of(instruction, &self.rates) });
            if ends {
                return steps;
            }
        }
        steps.extend(
            next.map(|next| Step { action: Action::FallThrough(next), issue: Issue::default() }),
        );
        steps
    }

    fn copy(&mut self, result: Operand, source: Operand) -> Action {
        Action::Compute(self.alu.copy(result, source))
    }

    fn scalar(&mut self, instruction: &Instruction<'a>, since_getpc: i64) -> Action {
        let operand = |at| instruction.operands().nth(at).map_or(Operand::ZERO, Operand::plain);
        if instruction.rest.contains('@')
            && let Some(last) = instruction.operands().last()
            && let (symbol, Some(relocation)) = split_unquoted(last, '@')
        {
            let name = unquote(symbol);
            let region = region_of(&name);
            self.symbols.entry(region).or_insert(name);
            let is_entry = relocation.starts_with("got") && !instruction.is_any(&["s_load"]);
            let region = if is_entry { region | TABLE_ENTRY } else { region };
            // The addend makes up for the distance from `s_getpc` to the literal.
            let addend = relocation
                .find(['+', '-'])
                .and_then(|at| integer(relocation[at..].trim_start_matches('+')));
            let offset = addend.map_or(0, |addend| addend.wrapping_sub(since_getpc).max(0) as u32);
            let address =
                if relocation.contains("@hi") { region } else { region << 32 | u64::from(offset) };
            return self.copy(operand(0), Operand::at(Place::Constant(address), 2));
        }
        if instruction.is_any(&["s_load", "s_buffer_load"]) {
            let offset = Place::Constant(instruction.modifier("offset").unwrap_or(0) as u64);
            let second = instruction
                .operands()
                .nth(2)
                .map_or(Operand::ZERO, |own| Operand::parse(own, Type::unsigned(64)));
            let addresses = Box::new([operand(1), second, Operand::at(offset, 2)]);
            let width = access::width(instruction.mnemonic).unwrap_or((4, false));
            return Action::LoadScalars { result: operand(0), addresses, width };
        }
        Action::Compute(self.alu.decode(instruction, ""))
    }
}

/// A far branch adds `(.LBB0_3-.Lpost_getpc0)` to the program counter.
fn far_label(instruction: &Instruction, labels: &HashMap<&str, usize>) -> Option<usize> {
    let (label, _) = instruction.rest[instruction.rest.find('.')?..].split_once('-')?;
    labels.get(label).copied()
}

fn conditional(test: &str, target: usize) -> Action {
    let registers = [("vcc", VCC), ("exec", EXEC)];
    let register = registers.into_iter().find(|own| test.contains(own.0)).map_or(SCC, |own| own.1);
    Action::Branch {
        condition: Some((register, test.ends_with("nz") || test.ends_with('1'))),
        target,
    }
}

fn lane(instruction: &Instruction) -> Action {
    let mut operands = instruction.operands().map(Operand::plain);
    let writes = instruction.mnemonic == "v_writelane_b32";
    let (Some(first), Some(second)) = (operands.next(), operands.next()) else {
        return Action::Nothing;
    };
    let (scalar, vector) = if writes { (second, first) } else { (first, second) };
    let Place::Vector(vector) = vector.place else { return Action::Nothing };
    Action::Lane { scalar, vector, lane: operands.next(), writes }
}
