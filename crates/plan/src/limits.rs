//! The sizes past which the planner changes its ways. `docs/promotion.md` states the main ones.

use wavelift_model::{Bytes, Registers};

/// Partitions of up to this size are exempt from the limit on growth: stock LLVM's back end expands
/// each access to them in the same way.
pub const SMALL_PARTITION: Registers = Registers(32);

/// Only work-groups under 64 lanes have more.
pub const LDS_PER_LANE: Bytes = Bytes(4096);

/// The back end indexes a vector of up to this many dwords by selects, or by a narrower load if the
/// vector comes straight from memory.
pub const LONGEST_SHORT_VECTOR: u32 = 4;

/// The longer vectors into which the back end inserts twice in a row without the stack, and that it
/// indexes indirectly on some target: of dwords, and of pairs of them.
pub const DWORD_VECTORS: [u32; 7] = [8, 9, 10, 11, 12, 16, 32];
pub const PAIR_VECTORS: [u32; 2] = [8, 16];

/// The pressure that a function other than a kernel may have. Past the first 40 registers, only
/// every other eight are its own, and it saves the rest to scratch before it uses them.
pub const CALLABLE_PRESSURE_FOR_SPEED: Registers = Registers(64);
pub const CALLABLE_PRESSURE_AT_MOST: Registers = Registers(120);

/// The instructions with which stock LLVM finds a lane's LDS.
pub const STOCK_LDS_SETUP: f64 = 9.0;

/// Whether the back end takes a vector through the stack, for two writes in a row at uniform indices.
pub fn goes_through_stack(bytes: Bytes, element: Bytes) -> bool {
    let elements = bytes / element.max(Bytes(1));
    match element.0 {
        4 => elements > 12 && ![16, 32].contains(&elements),
        8 => ![2, 3, 4, 8, 16].contains(&elements),
        _ => bytes > Bytes(8),
    }
}
