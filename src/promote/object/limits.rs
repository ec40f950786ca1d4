//! The sizes past which promotion refuses. `docs/promotion.md` states the main ones.

/// Eight times the largest register file, so that a large object of which little is ever read
/// still qualifies.
pub const OBJECT_BYTES: u32 = 16 * 1024;

/// One load or store: the largest register file. LLVM builds a constant aggregate in quadratic space.
pub const VALUE_BYTES: u32 = 2 * 1024;

/// Words that the accesses to one object touch, in all.
pub const OBJECT_SLICES: usize = 1 << 20;

/// The largest step of a variable index, in bytes. It keeps offset arithmetic inside an `i64`.
pub const INDEX_SCALE: i64 = 1 << 24;

/// Passes over a pointer web until its offsets settle. Each level of loop nesting needs a few.
pub const OFFSET_SWEEPS: u32 = 64;

/// A longer copy or fill is not split between scratch and another home: what stayed
/// would become one instruction a word.
pub const SPLIT_TRANSFER_BYTES: u32 = 512;

/// Blocks that are searched for an object's lifetime markers. Past it, the object lives throughout
/// the loops that use it.
pub const LIFETIME_BLOCKS: usize = 512;

/// Rounds of promotion. Each frees the objects whose addresses the last one's objects held.
pub const ROUNDS: u32 = 4;

/// The loads and stores of one field that holds an address, and the addresses stored in one object.
pub const CELL_ACCESSES: usize = 256;

/// In unoptimised code: the pointers through which an object's address is traced to one of its own
/// fields, and the levels of calls through which its member arrays are found.
pub const TRACED_POINTERS: usize = 4096;
pub const SOURCE_CALL_DEPTH: u32 = 24;

/// Rounds that bring uses into known forms. A nest of structs needs one for each level.
pub const NORMALISING_ROUNDS: u32 = 8;

/// The most elements or fields of a value that is taken apart because it holds an address.
pub const POINTER_ELEMENTS: u32 = 16;

/// The accesses to one of two fields that become branches, for one object; and the GEPs and casts
/// between such a choice and its access.
pub const SPLIT_CHOICES: usize = 32;
pub const STEPS_FROM_A_CHOICE: usize = 4;

/// Levels of calls that are inlined to free an object.
pub const INLINE_DEPTH: u32 = 8;

/// The code that inlining may leave of so many instructions, and that promotion may add to them.
/// The constant lets a short kernel index a full register file.
pub fn growth(instructions: usize) -> usize {
    3 * instructions + 3000
}

/// Accesses to private objects in one block, past which small objects prefer any home to LDS. The
/// back end's schedulers take quadratic time in a block's LDS instructions.
pub const LDS_ACCESSES_PER_BLOCK: usize = 1024;

/// Levels of calls, which stay calls, through which an object is passed.
pub const CALL_DEPTH: u32 = 4;

/// The vector registers in which a function takes its arguments, and gives its result. More go
/// through scratch.
pub const ARGUMENT_REGISTERS: usize = 31;
pub const RESULT_REGISTERS: usize = 32;
