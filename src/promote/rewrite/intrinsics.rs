//! Turns a copy or a fill into reads and writes, once, however many of its sides are promoted.
//!
//! LLVM's `expandMemCpyAsLoop` would have to run before the analysis, on copies that may then stay in
//! scratch, and it moves whole dwords, in which one poison byte spoils the rest.

use super::contents::{Contents, Fragment};
use super::memory::{Chunk, Memory};
use super::side::Side;
use super::storage::Storage;
use crate::llvm::{Builder, IntPredicate, Value};
use crate::promote::object::MemoryIntrinsic;

#[derive(Clone, Copy)]
pub enum End<'a> {
    Promoted(Side<'a>),
    Foreign(Memory<'a>),
    /// The byte of a fill.
    Byte(Value<'a>),
}

impl<'a> End<'a> {
    fn moved(self, builder: &Builder<'a>, trip: Value<'a>, granule: u32) -> Self {
        match self {
            End::Promoted(side) => End::Promoted(side.moved(builder, trip, granule)),
            End::Foreign(memory) => {
                End::Foreign(memory.moved(builder, builder.scale(trip, granule.into()), granule))
            }
            End::Byte(_) => self,
        }
    }
}

/// Everything is read before anything is written, so the two ends may overlap.
pub fn unrolled(builder: &Builder, to: End, from: End) {
    let keeps_bytes = |home: &Storage| matches!(home, Storage::Scratch | Storage::Slots(_));
    match (to, from) {
        (End::Promoted(to), End::Promoted(from)) => to.write(builder, &from.read(builder)),
        (End::Promoted(to), End::Foreign(from)) => {
            to.write(builder, &Contents::new(from.read(builder, &to.chunks(keeps_bytes))));
        }
        (End::Promoted(to), End::Byte(byte)) => {
            to.fill(builder, byte, &repeated(builder, byte, &to.chunks(keeps_bytes)));
        }
        (End::Foreign(to), End::Promoted(from)) => {
            to.write(builder, &from.chunks(|_| true), &from.read(builder));
        }
        _ => unreachable!("one end is promoted"),
    }
}

fn repeated<'ir>(builder: &Builder<'ir>, byte: Value<'ir>, chunks: &[Chunk]) -> Contents<'ir> {
    let word = builder.mul(builder.resize(byte, 32, false), builder.word(0x0101_0101));
    let mut fragments = Vec::new();
    for chunk in chunks {
        let bytes = chunk.bytes.min(4);
        let value = builder.resize(word, 8 * bytes, false);
        let starts = (chunk.at..chunk.at + chunk.bytes).step_by(4);
        fragments.extend(starts.map(|at| Fragment { at, bytes, value }));
    }
    Contents::new(fragments)
}

/// Builds a loop in front of `call` that moves `granule` bytes on each trip.
pub fn looped(builder: &Builder, call: Value, to: End, from: End, granule: u32) {
    let before = call.block();
    let after = call.split_block_before();
    let body = builder.new_block_before(after, "wavelift.transfer");

    // On the call's source line.
    builder.before(call);
    builder.at_end(before);
    let trips = builder.divide(builder.resize(call.operand(2), 32, false), granule);
    let runs_backwards = match (to, from) {
        (End::Promoted(to), End::Promoted(from))
            if MemoryIntrinsic::of(call) == Some(MemoryIntrinsic::Move)
                && std::ptr::eq(to.object, from.object) =>
        {
            let [to, from] = [to, from].map(|side| side.offset.value(builder));
            Some(builder.compare(IntPredicate::SGT, to, from))
        }
        _ => None,
    };
    let is_empty = builder.compare(IntPredicate::EQ, trips, builder.word(0));
    builder.branch(is_empty, after, body);

    builder.at_end(body);
    let done = builder.phi(builder.module.int(32));
    let next = builder.offset(done, 1);
    let trip = runs_backwards.map_or(done, |b| builder.select(b, builder.sub(trips, next), done));
    let latch = builder.branch(builder.compare(IntPredicate::ULT, next, trips), body, after);
    done.add_incoming(builder.word(0), before);
    done.add_incoming(next, body);
    // The accesses may branch, and so need a whole block to split.
    builder.before(latch);
    unrolled(builder, to.moved(builder, trip, granule), from.moved(builder, trip, granule));
}
