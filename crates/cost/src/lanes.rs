//! Follows how each register differs between lanes, and how many lanes are active, to tell what an
//! access touches.

use std::collections::{BTreeMap, BTreeSet};

use crate::decode::{AGPRS, Operand, Register, VCC, VGPRS};
use crate::graph::{BlockId, Graph};
use crate::listing::Instruction;
use crate::masks::Masks;
use crate::spread::Spread;

/// The share of the lanes that are taken to be active, by the depth of divergent control flow.
const ACTIVE: [f64; 3] = [1.0, 0.6, 0.5];

/// A register without an entry is uniform. With each goes the level of the code that wrote it.
#[derive(Clone, Default, PartialEq)]
pub struct Lanes {
    registers: BTreeMap<Register, (Spread, u8)>,
    level: u8,
    pub masks: Masks,
}

impl Lanes {
    /// What holds at the start of each block.
    pub fn at_blocks(graph: &Graph, is_kernel: bool) -> Vec<Lanes> {
        let mut entry = Lanes::default();
        match is_kernel {
            true => entry.set(VGPRS, Spread::LANE),
            false => {
                (VGPRS..VGPRS + 32).for_each(|argument| entry.set(argument, Spread::DIVERGENT))
            }
        }
        let mut states: Vec<Option<Lanes>> = vec![None; graph.blocks.len()];
        states[0] = Some(entry);
        let mut pending: BTreeSet<BlockId> = BTreeSet::from([0]);
        while let Some(block) = pending.pop_first() {
            let mut state = states[block].clone().expect("a block that was reached");
            graph.blocks[block].instructions.iter().for_each(|instruction| state.run(instruction));
            for &next in &graph.successors[block] {
                let merged =
                    states[next].as_ref().map_or_else(|| state.clone(), |old| old.merged(&state));
                if states[next].as_ref() != Some(&merged) {
                    states[next] = Some(merged);
                    pending.insert(next);
                }
            }
        }
        states.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// The share of the lanes that are active.
    pub fn active(&self) -> f64 {
        ACTIVE[usize::from(self.level).min(ACTIVE.len() - 1)]
    }

    pub fn of(&self, operand: &str) -> Spread {
        if operand.contains("src_private_base") {
            return Spread { is_private: true, ..Spread::UNIFORM };
        }
        // Modifiers wrap a register, as in `-|v1|`, `sext(v1)` or `v1.l`.
        let bare = operand.trim_start_matches("sext(").trim_matches(['|', ')']);
        let register = bare.trim_start_matches(['-', '|']).split('.').next().unwrap_or(bare);
        if let Operand::Literal(value) = Operand::parse(bare) {
            return Spread::constant(value);
        }
        let mut dwords = Operand::parse(register).registers().map(|register| self.get(register));
        let low = dwords.next().unwrap_or(Spread::UNIFORM);
        Spread { is_private: low.is_private || dwords.any(|high| high.is_private), ..low }
    }

    fn get(&self, register: Register) -> Spread {
        self.registers.get(&register).map_or(Spread::UNIFORM, |entry| entry.0)
    }

    fn set(&mut self, register: Register, value: Spread) {
        self.registers.insert(register, (value, self.level));
    }

    fn merged(&self, other: &Lanes) -> Lanes {
        let mut merged = self.clone();
        merged.masks.merge(&other.masks);
        for (&register, &(value, level)) in &other.registers {
            let old = merged.registers.entry(register).or_insert((value, level));
            *old = (old.0.either(value), old.1.max(level));
        }
        merged
    }

    pub fn run(&mut self, instruction: &Instruction) {
        if let Some((rest, second)) = instruction.rest.split_once(" :: ") {
            let halves = [Instruction { rest, ..*instruction }, Instruction::parse(second)];
            let results = halves.map(|half| self.result(&half));
            return results.into_iter().flatten().for_each(|(to, value)| self.write(to, value));
        }
        let mut masks = std::mem::take(&mut self.masks);
        masks.run(instruction, |operand| self.of(operand));
        self.masks = masks;
        let mut operands = instruction.operands();
        let writes_exec = operands.next().is_some_and(|first| first.starts_with("exec"));
        if instruction.is_any(&["s_and_saveexec", "v_cmpx"]) {
            self.level = self.level.saturating_add(1);
        } else if writes_exec && instruction.is_any(&["s_or_b"]) {
            self.rejoin();
        } else if let Some(slot) = slot(instruction) {
            self.move_through(slot, instruction);
        } else if let Some((to, value)) = self.result(instruction) {
            self.write(to, value);
        }
    }

    /// A fixed place in scratch holds a spilled address, or else most likely a struct's counter.
    fn move_through(&mut self, slot: Register, instruction: &Instruction) {
        let data = instruction.operands().find(|&operand| operand != "off").unwrap_or_default();
        for (register, slot) in Operand::parse(data).registers().zip(slot..) {
            if instruction.mnemonic.contains("_store") {
                self.set(slot, self.get(register));
            } else if self.get(slot).stride != 0 {
                self.set(register, self.get(slot));
            } else {
                self.set(register, Spread::OWN);
            }
        }
    }

    /// What only some lanes wrote now differs from what the others kept.
    fn rejoin(&mut self) {
        self.level = self.level.saturating_sub(1);
        for (value, level) in self.registers.range_mut(VGPRS..2 * AGPRS).map(|entry| entry.1) {
            if *level > self.level {
                *level = self.level;
                *value = value.drifted(value.most);
            }
        }
    }

    fn write(&mut self, to: Operand, value: Spread) {
        to.registers().for_each(|register| self.set(register, value));
    }

    fn result<'a>(&self, instruction: &Instruction<'a>) -> Option<(Operand<'a>, Spread)> {
        let has = |words: &[&str]| words.iter().any(|word| instruction.mnemonic.contains(word));
        if has(&["_store", "_write", "s_cmp", "s_bitcmp", "s_set", "s_cbranch"])
            && !has(&["accvgpr"])
        {
            return None;
        }
        let mut operands: Vec<&str> = instruction.operands().collect();
        let to = Operand::parse(operands.first()?.split('.').next()?);
        // The second result is a carry.
        let has_carry = has(&["_co_", "64_u32", "64_i32"]) && instruction.is_any(&["v_"]);
        operands.drain(..(1 + usize::from(has_carry)).min(operands.len()));
        let sources: Vec<Spread> = operands.iter().map(|operand| self.of(operand)).collect();
        let all = sources
            .iter()
            .copied()
            .fold(Spread::UNIFORM, |all, source| all.plus(source.scrambled()));
        let value = if has(&["_load", "_read", "atomic"]) && !has(&["accvgpr", "lane"]) {
            let is_private = all.is_private || instruction.is_any(&["scratch_", "buffer_"]);
            let loaded = if is_private {
                Spread::OWN
            } else if !all.is_uniform() || has(&["atomic"]) {
                Spread::DIVERGENT
            } else {
                Spread::UNIFORM
            };
            if has(&["ubyte", "_u8"]) { loaded.up_to(255) } else { loaded }
        } else if has(&["readlane", "readfirstlane"]) {
            Spread::UNIFORM
        } else if has(&["mbcnt_lo"]) {
            Spread::LANE
        } else {
            let literal = |at: usize| match Operand::parse(operands.get(at)?) {
                Operand::Literal(value) => Some(value),
                _ => None,
            };
            let is_plain = !has(&["sdwa", "dpp"]);
            self.computed(instruction.mnemonic, &sources, literal)
                .filter(|_| is_plain)
                .unwrap_or(all)
        };
        Some((to, value))
    }

    /// `None` for an operation that keeps no pattern.
    fn computed(
        &self,
        mnemonic: &str,
        sources: &[Spread],
        literal: impl Fn(usize) -> Option<i64>,
    ) -> Option<Spread> {
        let is_noise = |word: &&str| {
            ["s", "v", "dual", "e32", "e64", "nc", "co", "lo"].contains(word)
                || word.len() == 3
                    && word.starts_with(['b', 'u', 'i'])
                    && word.ends_with(|c: char| c.is_ascii_digit())
        };
        let name: Vec<&str> = mnemonic.split('_').filter(|word| !is_noise(word)).collect();
        let power = |at: usize| Some(1 << (literal(at)? & 31));
        // A product with a stride that is not known sends each lane far from the next.
        let product = |a: Spread, b: Spread| {
            literal(0)
                .map(|by| b.times(by))
                .or(literal(1).map(|by| a.times(by)))
                .unwrap_or(a.plus(b).scrambled())
        };
        Some(match (&name[..], sources) {
            (["mov" | "movk"] | ["accvgpr", _] | ["mbcnt", "hi"], &[.., a]) => a,
            (["add" | "or" | "addc"] | ["add", "ci"], &[a, b, ..]) => a.plus(b),
            (["add3" | "or3"], &[a, b, c]) => a.plus(b).plus(c),
            (["sub"], &[a, b]) | (["subrev"], &[b, a]) => a.minus(b),
            (["lshl"], &[a, _]) => a.times(power(1)?),
            (["lshlrev"], &[_, a]) => a.times(power(0)?),
            (["lshl", "add" | "or"], &[a, _, b]) => a.times(power(1)?).plus(b),
            (["add", "lshl"], &[a, b, _]) => a.plus(b).times(power(2)?),
            (["mul"], &[a, b]) => product(a, b),
            (["mad"], &[a, _, c]) if literal(1).is_some_and(|by| by < 0) => {
                c.minus(a.times(-literal(1)?))
            }
            (["mad"], &[a, b, c]) => product(a, b).plus(c),
            (["lshrrev" | "ashrrev"], &[_, a]) => a.shifted_right((literal(0)? & 31) as u32),
            (["and"], &[a, b]) if a.is_uniform() => b.masked(a.most),
            (["and"], &[a, b]) => a.masked(b.most),
            (["xor"], &[a, b]) if a.is_uniform() => b.flipped(),
            (["not"], &[a]) => a.times(-1),
            (["max" | "min"], &[a, b]) if a.is_uniform() && b.stride != 0 => b,
            (["and", "or"], &[a, b, c]) => a.masked(b.most).plus(c),
            // The ids in y and z lie above that in x.
            (["bfe"], &[Spread::LANE, ..]) if literal(1)? >= 10 => Spread::constant(1023),
            (["bfe"], &[a, _, _]) => a.up_to(power(2)? as u64 - 1),
            (["min"], &[a, b]) if mnemonic.contains("_u") => {
                a.plus(b.scrambled()).up_to(a.most.min(b.most))
            }
            (["cndmask"], &[a, b, ref mask @ ..]) => {
                let mask = mask.first().copied().unwrap_or(self.get(VCC));
                let either = a.either(b);
                if mask.is_uniform() { either } else { either.drifted(a.most.max(b.most)) }
            }
            _ => return None,
        })
    }
}

/// The stand-in register for the first dword of an access to scratch at a fixed offset.
fn slot(instruction: &Instruction) -> Option<Register> {
    const FIRST: Register = 1 << 16;
    let is_fixed = |operand: &str| matches!(operand, "off" | "s32" | "s33");
    if !instruction.is_any(&["scratch_"])
        || instruction.operands().filter(|o| is_fixed(o)).count() < 2
    {
        return None;
    }
    Some(FIRST + u32::try_from(instruction.modifier("offset").unwrap_or(0)).ok()? / 4)
}
