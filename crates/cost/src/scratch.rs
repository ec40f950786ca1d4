//! Tells the instructions that reach scratch from those that reach global memory.

use crate::listing::{Function, Instruction, Listing};
use crate::operand::Operand;

pub struct Scratch {
    /// The registers that make a `buffer_*` instruction a scratch access, as they are printed.
    descriptor: Option<String>,
}

impl Scratch {
    pub fn of(listing: &Listing, function: &Function) -> Self {
        let uses_buffers = !listing.target.has_architected_scratch()
            && function
                .figures
                .get("ScratchSize")
                .is_some_and(|&size| size != "0" || !function.is_kernel)
            && !function.instructions().any(|instruction| instruction.is_any(&["scratch_"]));
        let first = if function.is_kernel { moved_descriptor(function).unwrap_or(0) } else { 0 };
        Self { descriptor: uses_buffers.then(|| format!("s[{first}:{}]", first + 3)) }
    }

    /// A flat access may too, which only its address can tell.
    pub fn is_reached_by(&self, instruction: &Instruction) -> bool {
        let names = |descriptor: &String| instruction.operands().any(|own| own == descriptor);
        instruction.is_any(&["scratch_"])
            || instruction.is_any(&["buffer_"]) && self.descriptor.as_ref().is_some_and(names)
    }
}

/// The descriptor arrives in `s[0:3]`. A kernel's prologue may copy it to four other registers,
/// to which it then adds the wave's offset.
fn moved_descriptor(kernel: &Function) -> Option<usize> {
    let prologue = || kernel.blocks.iter().take(2).flat_map(|block| &block.instructions);
    let has = |mnemonic: &str, start: String| {
        prologue().any(|other| other.mnemonic == mnemonic && other.rest.starts_with(&start))
    };
    let copies = prologue().filter(|i| i.mnemonic == "s_mov_b64" && i.rest.ends_with(", s[0:1]"));
    copies.filter_map(|copy| Operand::plain(copy.operands().next()?).register()).find(|n| {
        has("s_mov_b64", format!("s[{}:{}], s[2:3]", n + 2, n + 3))
            && has("s_add_u32", format!("s{n}, s{n}, s"))
    })
}
