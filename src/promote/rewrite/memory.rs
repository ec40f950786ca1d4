//! Reads and writes memory that stays memory: the other side of a copy, or a partition in scratch.

use super::contents::{self, Contents, Fragment};
use crate::llvm::{Builder, Opcode, Type, Value};
use crate::promote::object::limits;

/// The widest access of the hardware.
const CHUNK_BYTES: u32 = 16;

#[derive(Clone, Copy)]
pub struct Memory<'ir> {
    pub address: Value<'ir>,
    /// The byte of the access that lies there.
    pub start: u32,
    pub alignment: u64,
    /// It is read in dwords, none of which is poison in some of its bytes only.
    pub has_whole_words: bool,
}

/// Bytes to move. A pointer is moved as one, so that it keeps its provenance.
#[derive(Clone, Copy)]
pub struct Chunk {
    pub at: u32,
    pub bytes: u32,
    pub pointer: Option<Type>,
}

/// Joins neighbours, and cuts the result into sizes that one instruction moves.
fn chunks(wanted: &[Chunk]) -> Vec<Chunk> {
    let continues =
        |a: &Chunk, b: &Chunk| a.at + a.bytes == b.at && a.pointer.is_none() && b.pointer.is_none();
    let mut chunks = Vec::new();
    for run in wanted.chunk_by(continues) {
        let Chunk { mut at, pointer, .. } = run[0];
        let end = at + run.iter().map(|chunk| chunk.bytes).sum::<u32>();
        while at < end {
            let bytes = match end - at {
                left if pointer.is_some() => left,
                left @ 4.. => left.min(CHUNK_BYTES) & !3,
                left => 1 << left.ilog2(),
            };
            chunks.push(Chunk { at, bytes, pointer });
            at += bytes;
        }
    }
    chunks
}

impl<'ir> Memory<'ir> {
    /// What an operand of a load, a store or a memory intrinsic points to.
    pub fn of(instruction: Value<'ir>, operand: u32) -> Memory<'ir> {
        let alignment = match instruction.opcode() {
            Opcode::Call => instruction.argument_alignment(operand),
            _ => instruction.alignment().into(),
        };
        Memory {
            address: instruction.operand(operand),
            start: 0,
            alignment,
            has_whole_words: false,
        }
    }

    /// For a distance that is a multiple of `granule`.
    pub fn moved(self, builder: &Builder<'ir>, distance: Value<'ir>, granule: u32) -> Memory<'ir> {
        let alignment = self.alignment.min(granule.into());
        Memory { address: builder.address(self.address, distance), alignment, ..self }
    }

    fn at(self, builder: &Builder<'ir>, at: u32) -> (Value<'ir>, u32) {
        let at = at - self.start;
        let alignment = 1 << (self.alignment | u64::from(at | 1 << 16)).trailing_zeros();
        (builder.address(self.address, builder.word(at.into())), alignment)
    }

    pub fn read(self, builder: &Builder<'ir>, wanted: &[Chunk]) -> Vec<Fragment<'ir>> {
        let read = |Chunk { at, bytes, pointer }: Chunk| {
            let (address, alignment) = self.at(builder, at);
            let (byte, word) = (builder.module.int(8), builder.module.int(32));
            let ty = pointer.unwrap_or_else(|| match bytes {
                1 => byte,
                4 if self.has_whole_words => word,
                8.. if self.has_whole_words => word.vector(bytes / 4),
                // A poison byte must spoil no other. Across blocks, this takes more registers.
                _ => byte.vector(bytes),
            });
            Fragment { at, bytes, value: builder.load(ty, address, alignment, false) }
        };
        chunks(wanted).into_iter().map(read).collect()
    }

    /// Fills the long runs of `wanted` at once, and gives back the rest.
    pub fn fill(self, builder: &Builder<'ir>, wanted: &[Chunk], byte: Value<'ir>) -> Vec<Chunk> {
        let mut rest = Vec::new();
        for run in wanted.chunk_by(|a, b| a.at + a.bytes == b.at) {
            match run.iter().map(|chunk| chunk.bytes).sum() {
                0..=limits::SPLIT_TRANSFER_BYTES => rest.extend(run),
                bytes => {
                    let (address, alignment) = self.at(builder, run[0].at);
                    builder.fill(address, alignment, byte, bytes);
                }
            }
        }
        rest
    }

    pub fn write(self, builder: &Builder, wanted: &[Chunk], contents: &Contents) {
        for Chunk { at, bytes, pointer } in chunks(wanted) {
            let ty = pointer.unwrap_or_else(|| match contents::is_several_words(bytes) {
                true => builder.module.int(32).vector(bytes / 4),
                false => builder.module.int(8 * bytes),
            });
            let value = contents.take(builder, at, ty);
            let (address, alignment) = self.at(builder, at);
            builder.store(value, address, alignment, false);
        }
    }
}
