//! Checks a launch, and lays out the kernel's arguments and the dispatch's own data.

use super::{Group, Role};
use crate::address::{Extent, Home, Space, region};
use crate::lower::{DYNAMIC_LDS_BYTES, FIRST_LDS_ARGUMENT};
use crate::memory::{Bytes, Shared, Synthesis};
use crate::program::{Contents, Field, Kernel, Meaning, Parameter, Program, Register};
use crate::value::{Value, low_bits};
use crate::{Argument, Fault, FaultKind, Inputs, Launch};

/// The value of each register of the kernel's parameters.
type Arguments = Vec<(Register, Value)>;

/// Returns the group, the kernel's index and its arguments.
pub fn prepare<'a>(
    program: &'a Program,
    launch: &'a Launch,
    role: Role<'a>,
) -> Result<(Group<'a>, usize, Arguments), Fault> {
    let (index, function, kernel) = program.kernel(&launch.kernel)?;
    let work_items = check_launch(kernel, launch)?;
    let (is_reference, original, chosen) = match role {
        Role::Reference { inputs } => (true, program, inputs),
        Role::Candidate { original, inputs } => (false, original, inputs),
    };
    let mut memory = Shared::new(program, original);
    let arguments = match &launch.inputs {
        Inputs::Explicit(arguments) => arguments.clone(),
        Inputs::Synthetic { seed } => {
            let synthesis = chosen.unwrap_or_else(|| Synthesis::new(*seed));
            memory.detects_races = is_reference && work_items > 1 && !synthesis.allows_races;
            memory.synthesize(synthesis)?;
            Vec::new()
        }
        Inputs::Recorded(_) => return Err(bad_launch("IR takes its inputs by their seed".into())),
    };
    if memory.synthesis.is_none() && arguments.len() != function.parameters.len() {
        let (given, wanted) = (arguments.len(), function.parameters.len());
        return Err(bad_launch(format!("{given} arguments are given for {wanted} parameters")));
    }
    let mut values = Vec::new();
    for (position, parameter) in function.parameters.iter().enumerate() {
        let bits = pass(&mut memory, position, parameter, arguments.get(position))
            .map_err(|fault| fault.at(format_args!("argument {position}")))?;
        values.extend(parameter.registers.clone().zip(bits.into_iter().map(Value::known)));
    }
    add_dispatch_data(&mut memory, program, launch)?;
    let group = Group {
        program,
        kernel: function,
        launch,
        is_reference,
        wave_size: kernel.wave_size,
        memory,
        volatile: vec![Vec::new(); work_items as usize],
        block_runs: vec![Vec::new(); program.functions.len()],
        waves: work_items.div_ceil(kernel.wave_size),
        steps: 0,
        rewritten_steps: 0,
    };
    Ok((group, index, values))
}

fn bad_launch(message: String) -> Fault {
    FaultKind::BadLaunch.because(message)
}

/// The number of work-items that run. A kernel's bounds speak of its whole groups.
fn check_launch(kernel: &Kernel, launch: &Launch) -> Result<u32, Fault> {
    let (shape, whole) = (launch.shape, launch.whole_shape());
    check_shape(kernel, whole)?;
    if (0..3).any(|axis| !(1..=whole[axis]).contains(&shape[axis])) {
        return Err(bad_launch(format!("the shape {shape:?} is no part of {whole:?}")));
    }
    if shape != whole && kernel.has_whole_groups {
        return Err(bad_launch("the kernel has \"uniform-work-group-size\"".to_owned()));
    }
    Ok(shape.into_iter().product())
}

/// The number of work-items, if the kernel can be launched in this shape.
pub fn check_shape(kernel: &Kernel, shape: [u32; 3]) -> Result<u32, Fault> {
    let work_items = shape.into_iter().fold(1, u32::saturating_mul);
    let allowed = *kernel.work_items.start().max(&1)..=*kernel.work_items.end().min(&1024);
    match kernel.required_shape {
        Some(required) if required != shape => {
            Err(bad_launch(format!("the kernel requires the shape {required:?}, not {shape:?}")))
        }
        _ if !allowed.contains(&work_items) => {
            Err(bad_launch(format!("the kernel takes {allowed:?} work-items, not {work_items}")))
        }
        _ => Ok(work_items),
    }
}

/// The bits of each of a parameter's fields. With no argument, they are made up.
fn pass(
    memory: &mut Shared,
    position: usize,
    parameter: &Parameter,
    argument: Option<&Argument>,
) -> Result<Vec<u64>, Fault> {
    let home = Home::Global(region::FIRST_ARGUMENT + position as u64);
    let pointer = match parameter.fields[..] {
        [Field { meaning: Meaning::Pointer(space), .. }] => Some(space),
        _ => None,
    };
    let made_up = |memory: &Shared, field: &Field| {
        let synthesis = memory.synthesis.as_ref().expect("explicit arguments have been counted");
        synthesis.argument(home, *field)
    };
    let address = match (argument, pointer, &parameter.by_reference) {
        (None, _, Some((size, fields))) => {
            let mut bytes = Bytes::from(&vec![0; *size as usize][..]);
            for field in fields {
                let value = Value::known(made_up(memory, field));
                bytes.write(field.offset as usize, field.bytes(), value);
            }
            add_bytes(memory, home, bytes, true)?
        }
        (Some(Argument::Value(bytes)), _, Some(_)) => {
            add_bytes(memory, home, bytes[..].into(), true)?
        }
        (Some(Argument::Buffer(bytes)), Some(Space::Flat), None) => {
            add_bytes(memory, home, bytes[..].into(), false)?
        }
        (None, Some(Space::Flat), None) => {
            memory.add(Extent::unbounded(home), &Contents::HostProvided, false)?;
            home.centre()
        }
        (Some(&Argument::Lds(size)), Some(Space::Lds), _) => {
            add_lds(memory, position, size.into())?
        }
        (None, Some(Space::Lds), _) => add_lds(memory, position, DYNAMIC_LDS_BYTES)?,
        (None, ..) => {
            return Ok(parameter.fields.iter().map(|field| made_up(memory, field)).collect());
        }
        (Some(Argument::Value(given)), ..) => {
            let bytes = Bytes::from(&given[..]);
            let read = |field: &Field| {
                if field.offset as usize + field.bytes() > given.len() {
                    return Err(bad_launch(format!("{} bytes are too few", given.len())));
                }
                Ok(bytes.read(field.offset as usize, field.bytes()).loaded(field.width).bits)
            };
            return parameter.fields.iter().map(read).collect();
        }
        (Some(_), ..) => return Err(bad_launch("the parameter is not such a pointer".to_owned())),
    };
    Ok(vec![address])
}

fn add_bytes(
    memory: &mut Shared,
    home: Home,
    bytes: Bytes,
    is_read_only: bool,
) -> Result<u64, Fault> {
    let extent = Extent { base: home.centre(), size: bytes.len() as u64 };
    memory.add(extent, &Contents::Bytes(bytes), is_read_only)?;
    Ok(extent.base)
}

fn add_lds(memory: &mut Shared, position: usize, size: u64) -> Result<u64, Fault> {
    let extent = Extent { base: Home::Lds(FIRST_LDS_ARGUMENT + position).centre(), size };
    memory.add(extent, &Contents::Undef, false)?;
    Ok(extent.base & low_bits(32))
}

/// The grid ends with this work-group.
fn add_dispatch_data(memory: &mut Shared, program: &Program, launch: &Launch) -> Result<(), Fault> {
    let shape = launch.whole_shape();
    let remainder = |axis: usize| u64::from(launch.shape[axis] % shape[axis]);
    let dimensions =
        Value::known(shape.iter().rposition(|&extent| extent > 1).unwrap_or(0) as u64 + 1);
    let extents = shape.map(|extent| Value::known(extent.into())).into_iter().enumerate();

    // `hsa_kernel_dispatch_packet_t`.
    let mut packet = Bytes::from(&[0; 64][..]);
    packet.write(2, 2, dimensions);
    for (axis, extent) in extents.clone() {
        packet.write(4 + 2 * axis, 2, extent);
        packet.write(12 + 4 * axis, 4, Value::known(extent.bits + remainder(axis)));
    }
    add_bytes(memory, Home::Global(region::DISPATCH_PACKET), packet, true)?;

    // Every layout has global offsets, which are zero here.
    let mut implicit = Bytes::from(&[0; 256][..]);
    if program.has_v5_implicit_arguments {
        for (axis, extent) in extents {
            let whole_groups = Value::known(1);
            implicit.write(4 * axis, 4, whole_groups);
            implicit.write(12 + 2 * axis, 2, extent);
            implicit.write(18 + 2 * axis, 2, Value::known(remainder(axis)));
        }
        implicit.write(64, 2, dimensions);
    } else if program.is_for_mesa {
        implicit.write(0, 4, dimensions);
    }
    add_bytes(memory, Home::Global(region::IMPLICIT_ARGUMENTS), implicit, true).map(drop)
}
