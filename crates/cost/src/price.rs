//! The price of one instruction.

use wavelift_model::prices::{DIVERGENT_SCRATCH_DWORD, LDS_DWORD, SCRATCH_DWORD};

use crate::decode::Operand;
use crate::listing::{Function, IMPLICIT_DEF, Instruction, Listing};

const FREE: [&str; 5] = ["s_wait", "s_nop", "s_delay_alu", "s_clause", IMPLICIT_DEF];

pub struct Prices {
    /// The registers that make a `buffer_*` instruction a scratch access, as they are printed.
    scratch_descriptor: Option<String>,
}

impl Prices {
    pub fn of(listing: &Listing, function: &Function) -> Self {
        let uses_buffers = !listing.target.has_architected_scratch()
            && function
                .figures
                .get("ScratchSize")
                .is_some_and(|&size| size != "0" || !function.is_kernel)
            && !function.instructions().any(|instruction| instruction.is_any(&["scratch_"]));
        let first = if function.is_kernel { moved_descriptor(function).unwrap_or(0) } else { 0 };
        Self { scratch_descriptor: uses_buffers.then(|| format!("s[{first}:{}]", first + 3)) }
    }

    pub fn price(&self, instruction: &Instruction) -> u64 {
        let each_dword = if instruction.is_any(&FREE) {
            return 0;
        } else if instruction.is_any(&["ds_"]) {
            LDS_DWORD
        } else {
            match self.scratch_address_is_per_lane(instruction) {
                Some(true) => DIVERGENT_SCRATCH_DWORD,
                Some(false) => SCRATCH_DWORD,
                None => return 1,
            }
        };
        u64::from(each_dword) * dwords(instruction.mnemonic)
    }

    /// A flat access may too, which only its address can tell.
    pub fn reaches_scratch(&self, instruction: &Instruction) -> bool {
        self.scratch_address_is_per_lane(instruction).is_some()
    }

    /// `None` if the instruction does not access scratch.
    fn scratch_address_is_per_lane(&self, instruction: &Instruction) -> Option<bool> {
        if instruction.is_any(&["scratch_"]) {
            let has_result = !instruction.is_any(&["scratch_store", "scratch_load_lds"]);
            return Some(instruction.operands().nth(has_result.into())? != "off");
        }
        let descriptor = self.scratch_descriptor.as_ref()?;
        (instruction.is_any(&["buffer_"]) && instruction.operands().any(|o| o == descriptor))
            .then(|| instruction.rest.contains(" offen"))
    }
}

/// The descriptor arrives in `s[0:3]`. A kernel's prologue may copy it to four other registers,
/// to which it then adds the wave's offset.
fn moved_descriptor(kernel: &Function) -> Option<u32> {
    let prologue = || kernel.blocks.iter().take(2).flat_map(|block| &block.instructions);
    let has = |mnemonic: &str, start: String| {
        prologue().any(|other| other.mnemonic == mnemonic && other.rest.starts_with(&start))
    };
    let copies = prologue().filter(|i| i.mnemonic == "s_mov_b64" && i.rest.ends_with(", s[0:1]"));
    copies.filter_map(|copy| Operand::parse(copy.operands().next()?).registers().next()).find(|n| {
        has("s_mov_b64", format!("s[{}:{}], s[2:3]", n + 2, n + 3))
            && has("s_add_u32", format!("s{n}, s{n}, s"))
    })
}

/// The dwords that a memory instruction moves for each lane. Less than a dword counts as one.
pub fn dwords(mnemonic: &str) -> u64 {
    let factor = |part| match part {
        "b64" | "u64" | "i64" | "f64" | "dwordx2" => 2,
        "b96" | "dwordx3" => 3,
        "b128" | "dwordx4" => 4,
        "2addr" | "read2" | "write2" | "wrxchg2" | "read2st64" | "write2st64" | "wrxchg2st64" => 2,
        _ => 1,
    };
    mnemonic.split('_').map(factor).product()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prices_follow_the_memory_and_the_width() {
        let prices = Prices { scratch_descriptor: Some("s[0:3]".into()) };
        for (text, expected) in [
            ("v_dual_mov_b32 v3, 0 :: v_dual_mov_b32 v4, 0", 1),
            ("s_wait_loadcnt_dscnt 0x0", 0),
            ("global_load_dwordx4 v[2:5], v[2:3], off", 1),
            ("ds_read_u8 v0, v1", 2),
            ("ds_write2st64_b64 v0, v[2:3], v[4:5] offset1:4", 8),
            ("ds_load_2addr_stride64_b32 v[0:1], v2 offset1:4", 4),
            ("scratch_load_ubyte v1, off, s5", 8),
            ("scratch_load_b96 v[1:3], v4, off offset:16", 96),
            ("scratch_store_dwordx4 off, v[0:3], off", 32),
            ("scratch_store_b32 v0, v1, off", 32),
            ("buffer_store_dword v11, off, s[0:3], s33 offset:128", 8),
            ("buffer_load_dword v1, v1, s[0:3], 0 offen", 32),
            ("buffer_load_dword v1, v1, s[4:7], 0 offen", 1),
        ] {
            assert_eq!(prices.price(&Instruction::parse(text)), expected, "{text}");
        }
    }
}
