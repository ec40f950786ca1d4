//! Does the runtime's and the dispatcher's work: arguments, the packet, and each wave's registers.

use fastrand::Rng;
use wavelift_difftest::{Argument, Inputs, Launch};

use super::Group;
use super::made_up::MadeUp;
use super::memory::Memory;
use super::waits::Waits;
use super::wave::{State, Wave};
use crate::fault::Result;
use crate::isa::function::low_bits;
use crate::isa::syntax::{EXEC, PRIVATE_APERTURE, SHARED_APERTURE};
use crate::object::{Descriptor, Kernel, KernelArgument};
use crate::time::{Caches, Meter, resident_waves};
use crate::{CodeObject, Fault, FaultKind, Processor};

const MAX_LDS_BYTES: u32 = 64 << 10;
const MAX_SCRATCH_BYTES: u32 = 256 << 10;
/// What a lane is given beyond its fixed size, if the compiler could not bound its stack.
const DYNAMIC_STACK_BYTES: u32 = 16 << 10;
/// The runtime aligns the arguments to this, and the compiler widens loads up to it.
const ARGUMENT_ALIGNMENT: usize = 16;

/// As in the differential tester, each axis has one whole group, and then one that is cut short
/// if the launch asks for that. The group that runs is the last.
struct Grid {
    whole: [u32; 3],
    own: [u32; 3],
}

impl Grid {
    fn remainder(&self, axis: usize) -> u32 {
        self.own[axis] % self.whole[axis]
    }

    fn dimensions(&self) -> u32 {
        self.whole.iter().rposition(|&extent| extent > 1).unwrap_or(0) as u32 + 1
    }
}

fn bad_launch(message: impl Into<String>) -> Fault {
    FaultKind::BadLaunch.because(message)
}

fn noise(rng: &mut Rng, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    rng.fill(&mut bytes);
    bytes
}

fn put(bytes: &mut [u8], offset: usize, size: usize, value: u64) {
    bytes[offset..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
}

pub fn dispatch(object: &CodeObject, launch: &Launch, seed: u64) -> Result<(Group, Vec<Wave>)> {
    let kernel = object.kernel(&launch.kernel)?;
    let (descriptor, processor) = (&kernel.descriptor, object.processor);
    let grid = Grid { whole: launch.nominal_shape.unwrap_or(launch.shape), own: launch.shape };
    check(kernel, &grid)?;
    let mut rng = Rng::with_seed(seed);
    let mut memory = Memory::new(object);
    let (arguments, mut lds_bytes) =
        lay_out_arguments(kernel, launch, &grid, &mut memory, &mut rng)?;
    let stack = if descriptor.has_dynamic_stack { DYNAMIC_STACK_BYTES } else { 0 };
    let scratch_bytes = descriptor.scratch_bytes.saturating_add(stack);
    let mut reachable_lds = lds_bytes;
    if let Inputs::Recorded(recorded) = &launch.inputs {
        memory.made_up = Some(MadeUp::new(recorded.clone(), &object.variables));
        // How much LDS a real launch would add is not known, so none counts against occupancy.
        reachable_lds += if recorded.has_dynamic_lds { MAX_LDS_BYTES } else { 0 };
        lds_bytes = descriptor.lds_bytes;
    }
    if lds_bytes > MAX_LDS_BYTES || scratch_bytes > MAX_SCRATCH_BYTES {
        let needs = format!("{lds_bytes} bytes of LDS and {scratch_bytes} of scratch");
        return Err(bad_launch(format!("the hardware cannot give {needs}")));
    }
    memory.lds = noise(&mut rng, reachable_lds as usize);
    let arguments = memory.add_constant(arguments);
    let packet = memory.add_constant(packet(&grid, scratch_bytes, lds_bytes, arguments));

    let resident = resident_waves(processor, descriptor, lds_bytes, grid.whole.iter().product());
    if resident == 0.0 {
        return Err(bad_launch("the work-group needs more registers than there are"));
    }
    let work_items = grid.own.iter().product::<u32>() as usize;
    let waves = (0..work_items).step_by(descriptor.wave_size).map(|first| {
        let meter = Meter::new(processor, descriptor.wave_size, resident);
        let mut wave = noisy_wave(processor, descriptor, scratch_bytes, meter, &mut rng);
        give_scalars(&mut wave, descriptor, &grid, [packet, arguments, scratch_bytes.into()]);
        give_lanes(&mut wave, descriptor, &grid, first..work_items);
        wave
    });
    let waves = waves.collect();
    Ok((Group { processor, memory, caches: Caches::default() }, waves))
}

fn check(Kernel { metadata, descriptor }: &Kernel, &Grid { whole, own }: &Grid) -> Result<()> {
    let (work_items, most) =
        (whole.into_iter().fold(1, u32::saturating_mul), metadata.max_work_items);
    Err(bad_launch(match (descriptor.unmodelled, metadata.required_shape) {
        (Some(what), _) => format!("the kernel asks for {what}, which is not modelled"),
        (_, Some(required)) if required != whole => {
            format!("the kernel requires the shape {required:?}, not {whole:?}")
        }
        _ if !(1..=most.min(1024)).contains(&work_items) => {
            format!("the kernel takes 1 to {most} work-items, not {work_items}")
        }
        _ if (0..3).any(|axis| !(1..=whole[axis]).contains(&own[axis])) => {
            format!("the shape {own:?} is no part of {whole:?}")
        }
        _ => return Ok(()),
    }))
}

/// Returns the arguments' bytes, and the size of LDS with what they add to it.
fn lay_out_arguments(
    kernel: &Kernel,
    launch: &Launch,
    grid: &Grid,
    memory: &mut Memory,
    rng: &mut Rng,
) -> Result<(Vec<u8>, u32)> {
    let (given, is_recorded) = match &launch.inputs {
        Inputs::Explicit(given) => (given, false),
        Inputs::Recorded(recorded) => (&recorded.arguments, true),
        Inputs::Synthetic { .. } => return Err(bad_launch("only IR can make up arguments")),
    };
    let (hidden, explicit): (Vec<&KernelArgument>, Vec<_>) =
        kernel.metadata.arguments.iter().partition(|own| own.kind.starts_with("hidden_"));
    if given.len() != explicit.len() {
        let (given, wanted) = (given.len(), explicit.len());
        return Err(bad_launch(format!("{given} arguments are given for {wanted} parameters")));
    }
    let size = usize::from(kernel.metadata.argument_bytes).next_multiple_of(ARGUMENT_ALIGNMENT);
    let (mut bytes, mut lds_bytes) = (noise(rng, size), kernel.descriptor.lds_bytes);
    let mut pass = |argument: &KernelArgument, value: &[u8]| {
        let (offset, size) = (usize::from(argument.offset), usize::from(argument.size));
        let both = bytes.get_mut(offset..offset + size).zip(value.get(..size));
        both.map(|(place, value)| place.copy_from_slice(value))
            .ok_or_else(|| bad_launch(format!("the argument at byte {offset} does not fit")))
    };
    for (position, (argument, given)) in explicit.into_iter().zip(given).enumerate() {
        match (given, argument.kind.as_str()) {
            // It ends with its last field, and may be a pointer to made-up memory.
            (Argument::Value(value), _) if is_recorded => {
                pass(argument, &[&value[..], &vec![0; argument.size.into()]].concat())?
            }
            (Argument::Value(value), "by_value") => pass(argument, value)?,
            (Argument::Buffer(contents), "global_buffer") => {
                let address = memory.add_buffer(format!("arg{position}"), contents.clone());
                pass(argument, &address.to_le_bytes())?;
            }
            (&Argument::Lds(size), "dynamic_shared_pointer") => {
                let alignment = argument.pointee_alignment.unwrap_or(1);
                let start = lds_bytes.checked_next_multiple_of(alignment).unwrap_or(u32::MAX);
                pass(argument, &start.to_le_bytes())?;
                lds_bytes = start.saturating_add(size);
            }
            (_, kind) => return Err(bad_launch(format!("argument {position} must be a {kind}"))),
        }
    }
    for argument in hidden {
        let launch_lds = lds_bytes - kernel.descriptor.lds_bytes;
        if let Some(value) = hidden_argument(&argument.kind["hidden_".len()..], grid, launch_lds) {
            pass(argument, &value.to_le_bytes())?;
        }
    }
    Ok((bytes, lds_bytes))
}

/// The others point to services of the runtime's. They stay noise, so that a use faults.
fn hidden_argument(name: &str, grid: &Grid, launch_lds: u32) -> Option<u64> {
    let (stem, last) = name.rsplit_once('_').unwrap_or((name, ""));
    let axis = ["x", "y", "z"].iter().position(|&axis| axis == last);
    Some(match (stem, axis, name) {
        ("block_count", Some(_), _) => 1,
        ("group_size", Some(axis), _) => grid.whole[axis].into(),
        ("remainder", Some(axis), _) => grid.remainder(axis).into(),
        ("global_offset", Some(_), _) => 0,
        (.., "grid_dims") => grid.dimensions().into(),
        (.., "dynamic_lds_size") => launch_lds.into(),
        (.., "shared_base") => SHARED_APERTURE,
        (.., "private_base") => PRIVATE_APERTURE,
        _ => return None,
    })
}

/// `hsa_kernel_dispatch_packet_t`.
fn packet(grid: &Grid, scratch_bytes: u32, lds_bytes: u32, arguments: u64) -> Vec<u8> {
    let mut packet = vec![0; 64];
    put(&mut packet, 2, 2, grid.dimensions().into());
    for axis in 0..3 {
        put(&mut packet, 4 + 2 * axis, 2, grid.whole[axis].into());
        put(&mut packet, 12 + 4 * axis, 4, (grid.whole[axis] + grid.remainder(axis)).into());
    }
    put(&mut packet, 24, 4, scratch_bytes.into());
    put(&mut packet, 28, 4, lds_bytes.into());
    put(&mut packet, 40, 8, arguments);
    packet
}

fn noisy_wave(
    processor: Processor,
    descriptor: &Descriptor,
    scratch_bytes: u32,
    meter: Meter,
    rng: &mut Rng,
) -> Wave {
    let registers = descriptor.vector_registers;
    Wave {
        size: descriptor.wave_size,
        crossbar_lanes: if processor == Processor::Gfx942 { 64 } else { 32 },
        state: State::Running,
        pc: descriptor.entry,
        scc: rng.bool(),
        sgprs: std::array::from_fn(|_| rng.u32(..)),
        sgpr_count: descriptor.sgprs,
        vgprs: (0..registers).map(|_| std::array::from_fn(|_| rng.u32(..))).collect(),
        first_agpr: descriptor.vgprs,
        is_indexing: false,
        // Scratch is given out in dwords.
        scratch: noise(rng, scratch_bytes.next_multiple_of(4) as usize * descriptor.wave_size),
        waits: Waits::new(registers),
        meter,
    }
}

fn give_scalars(wave: &mut Wave, descriptor: &Descriptor, grid: &Grid, values: [u64; 3]) {
    let [packet, arguments, scratch_bytes] = values.map(Some);
    // In the order of the descriptor's bits: the scratch buffer, the packet, the queue, the
    // arguments, the dispatch's id, flat scratch, and the size of scratch.
    let user = [
        (4, None),
        (2, packet),
        (2, None),
        (2, arguments),
        (2, Some(0)),
        (2, None),
        (1, scratch_bytes),
    ];
    let mut next = 0;
    for (count, value) in super::wave::lanes(descriptor.user_values.into()).map(|bit| user[bit]) {
        if let Some(value) = value {
            wave.sgprs[next..][..count]
                .copy_from_slice(&[value as u32, (value >> 32) as u32][..count]);
        }
        next += count;
    }
    let axes = (0..3).filter(|&axis| descriptor.wants_group_id[axis]);
    for (register, axis) in wave.sgprs[descriptor.user_sgprs..].iter_mut().zip(axes) {
        *register = (grid.remainder(axis) != 0).into();
    }
}

/// Both processors pack a work-item's three ids into v0, ten bits each.
fn give_lanes(
    wave: &mut Wave,
    descriptor: &Descriptor,
    grid: &Grid,
    items: std::ops::Range<usize>,
) {
    let exec = low_bits(items.len().min(wave.size) as u32);
    wave.sgprs[EXEC..].copy_from_slice(&[exec as u32, (exec >> 32) as u32]);
    let [width, height, _] = grid.own;
    for (register, item) in wave.vgprs[0][..wave.size].iter_mut().zip(items) {
        let item = item as u32;
        let ids = [item % width, item / width % height, item / width / height];
        *register = ids.iter().take(descriptor.id_axes).rev().fold(0, |high, id| high << 10 | id);
    }
}
