//! Makes up a launch, and the global memory that it reads.
//!
//! A dword follows from its address alone. So every build of a kernel reads the same values, however
//! it reads them, and then does the same work.

use std::collections::HashMap;

use wavelift_model::Family;

use crate::functions::ones;
use crate::listing::{Function, Listing};
use crate::operand::{EXEC, PRIVATE_APERTURE, SHARED_APERTURE};
use crate::wave::Wave;

/// The values of one run, each as the least one and the number of choices.
#[derive(Clone, Copy)]
pub struct Draw {
    pub seed: u64,
    /// `None` stands for any bits, which suit a kernel that bounds its inputs itself.
    pub memory: Option<(u32, u32)>,
    pub arguments: (u32, u32),
}

// The high dwords of addresses.
const PACKET: u64 = 0x100;
const ARGUMENTS: u64 = 0x101;
const QUEUE: u64 = 0x102;
const FIRST_BUFFER: u64 = 0x1000;
const SYMBOL: u64 = 0x4000_0000;
/// With this bit too, the address is that of the symbol's entry in the global offset table.
pub const TABLE_ENTRY: u64 = 0x8000_0000;

pub struct Inputs<'a> {
    /// What the runtime provides and the module initialises, by the high dword of its address.
    known: HashMap<u64, Vec<u8>>,
    /// The offset and the size of each argument that is passed by value.
    values: Vec<(usize, usize)>,
    kernel: &'a Function<'a>,
    shape: [u32; 3],
    packs_ids: bool,
    pub draw: Draw,
}

/// A symbol has the same address in every module.
pub fn region_of(symbol: &str) -> u64 {
    SYMBOL | symbol.bytes().fold(0, |hash, byte| scramble(hash ^ u64::from(byte))) >> 34
}

pub fn scramble(number: u64) -> u64 {
    let once = (number ^ number >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (once ^ once >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

fn put(bytes: &mut Vec<u8>, offset: usize, size: usize, value: u64) {
    bytes.resize(bytes.len().max(offset + size), 0);
    bytes[offset..][..size.min(8)].copy_from_slice(&value.to_le_bytes()[..size.min(8)]);
}

fn choose((least, choices): (u32, u32), random: u64) -> u32 {
    least + (((random >> 32) * u64::from(choices)) >> 32) as u32
}

impl<'a> Inputs<'a> {
    /// The group is one wave, which then needs no other, unless the kernel requires a shape. It is
    /// the only group of its grid.
    pub fn new(
        listing: &'a Listing<'a>,
        kernel: &'a Function<'a>,
        position: usize,
        wave_size: u32,
    ) -> Self {
        let metadata = listing.metadata_of(position);
        let number = |at: usize| metadata.get(at)?.1.parse::<u16>().ok().map(u32::from);
        let find = |key: &str| metadata.iter().position(|entry| entry.0 == key);
        let bound = find(".max_flat_workgroup_size").and_then(number).unwrap_or(wave_size);
        let shape = match find(".reqd_workgroup_size") {
            Some(at) => [1, 2, 3].map(|axis| number(at + axis).unwrap_or(1).clamp(1, 1024)),
            None => [bound.clamp(1, wave_size), 1, 1],
        };
        let (mut arguments, mut values, mut place) = (Vec::new(), Vec::new(), [0; 2]);
        for (at, &(key, kind)) in metadata.iter().enumerate() {
            match key {
                ".offset" | ".size" => {
                    place[usize::from(key == ".size")] = number(at).unwrap_or(0) as usize
                }
                ".value_kind" if kind == "by_value" => values.push(place.into()),
                ".value_kind" => {
                    put(&mut arguments, place[0], place[1], provided(kind, place[0], shape))
                }
                _ => {}
            }
        }
        let mut packet = vec![0; 64];
        for (axis, extent) in shape.into_iter().enumerate() {
            put(&mut packet, 4 + 2 * axis, 2, extent.into());
            put(&mut packet, 12 + 4 * axis, 4, extent.into());
        }
        // Old processors find the apertures here.
        let mut queue = Vec::new();
        put(&mut queue, 64, 8, PRIVATE_APERTURE << 32 | SHARED_APERTURE);
        Inputs {
            known: HashMap::from([(ARGUMENTS, arguments), (PACKET, packet), (QUEUE, queue)]),
            values,
            kernel,
            shape,
            packs_ids: listing.target.major >= 11 || listing.target.family() == Family::Cdna,
            draw: Draw { seed: 0, memory: None, arguments: (0, 0) },
        }
    }

    pub fn initialise(&mut self, region: u64, bytes: impl FnOnce() -> Vec<u8>) {
        self.known.entry(region).or_insert_with(bytes);
    }

    /// Gives a wave the registers that it starts with. Its group's ids are zero.
    pub fn start(&mut self, draw: Draw, wave: &mut Wave) {
        self.draw = draw;
        let arguments = self.known.entry(ARGUMENTS).or_default();
        for &(offset, size) in &self.values {
            // Eight bytes are more likely one number than two.
            let unit = if size == 8 { 8 } else { size.clamp(1, 4) };
            for at in (offset..offset + size).step_by(unit) {
                let value = choose(draw.arguments, scramble(draw.seed << 32 | at as u64));
                put(arguments, at, unit, if unit == 1 { value & 1 } else { value }.into());
            }
        }
        wave.scalars.fill(0);
        wave.vectors.fill([0; 64]);
        let mut next = 0;
        for (name, dwords, region) in [
            ("user_sgpr_private_segment_buffer", 4, 0),
            ("user_sgpr_dispatch_ptr", 2, PACKET),
            ("user_sgpr_queue_ptr", 2, QUEUE),
            ("user_sgpr_kernarg_segment_ptr", 2, ARGUMENTS),
        ] {
            if self.kernel.descriptor.get(name) == Some(&"1") {
                wave.set_pair(next, region << 32);
                next += dwords;
            }
        }
        let [width, height, depth] = self.shape;
        wave.set_pair(EXEC, ones((wave.size as u64).min((width * height * depth).into())));
        for (lane, item) in (0..wave.size).zip(0..) {
            let ids = [item % width, item / width % height, item / width / height % depth];
            match self.packs_ids {
                true => wave.vectors[0][lane] = ids[0] | ids[1] << 10 | ids[2] << 20,
                false => (0..3).for_each(|axis| wave.vectors[axis][lane] = ids[axis]),
            }
        }
    }

    /// The bytes that are not made up in the region of an address.
    pub fn known(&self, address: u64) -> &[u8] {
        let is_buffer = (FIRST_BUFFER..SYMBOL).contains(&(address >> 32));
        if is_buffer { &[] } else { self.known.get(&(address >> 32)).map_or(&[], Vec::as_slice) }
    }

    /// The dword at an address that is a multiple of four. Stores do not change it.
    #[inline]
    pub fn dword(&self, address: u64, known: &[u8]) -> u32 {
        if let Some(bytes) = known.get(address as u32 as usize..).filter(|rest| !rest.is_empty()) {
            return bytes.iter().take(4).rfold(0, |high, &low| high << 8 | u32::from(low));
        } else if address >> 62 == 3 && address as u32 <= 4 {
            return (address as u32 / 4) * ((address >> 32) ^ TABLE_ENTRY) as u32;
        }
        let random = scramble(address ^ self.draw.seed << 56);
        self.draw.memory.map_or((random >> 32) as u32, |range| choose(range, random))
    }
}

/// An argument that is not passed by value.
fn provided(kind: &str, offset: usize, shape: [u32; 3]) -> u64 {
    let axis = ["_x", "_y", "_z"].iter().position(|axis| kind.ends_with(axis));
    match (kind, axis) {
        (_, Some(axis)) if kind.starts_with("hidden_group_size") => shape[axis].into(),
        (_, Some(_)) => kind.starts_with("hidden_block_count").into(),
        ("hidden_grid_dims", _) => 1,
        ("hidden_shared_base", _) => SHARED_APERTURE,
        ("hidden_private_base", _) => PRIVATE_APERTURE,
        ("hidden_queue_ptr", _) => QUEUE << 32,
        ("hidden_dynamic_lds_size", _) => 0,
        ("dynamic_shared_pointer", _) => (64 << 10) + 512 * (offset as u64 % 256),
        _ => (FIRST_BUFFER + 2 * offset as u64) << 32,
    }
}
