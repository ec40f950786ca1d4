//! How a function is launched: by what, in which work-groups, and with how many registers.

use super::{bounds, hardware, launches_file};
use crate::llvm::options::{self, parse_number};
use crate::llvm::{Function, PassContext};
use anyhow::{Result, bail};
use std::collections::BTreeSet;
use wavelift_model::launches::Shape;
use wavelift_model::{Attributes, Lanes, Processor, Registers, Target, Waves};

/// The attribute that caps a function's vector registers.
pub const NUM_VGPR: &str = "amdgpu-num-vgpr";

/// The first code object version whose hidden arguments have the work-group's size, and the bytes
/// of them up to the end of its first two.
const HIDDEN_SIZES_SINCE: u64 = 500;
const HIDDEN_SIZES_END: u32 = 16;

#[derive(Clone, Debug)]
pub struct Launch {
    pub target: Target,
    pub loader: Loader,
    pub sizes: SizeSource,
    /// Its launches, by the launches file.
    pub listed: BTreeSet<Shape>,
    /// The source rules out small work-groups.
    has_least_size: bool,
}

/// By the triple's OS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loader {
    Hsa,
    Mesa,
    Pal,
    /// It puts the sizes in front of the kernel's arguments.
    Legacy,
}

/// Where a kernel learns the sizes of its work-group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SizeSource {
    Required([u32; 3]),
    HiddenArguments,
    /// It may lie in the host's memory, which is far slower to read.
    DispatchPacket,
    LegacyIntrinsics,
}

impl Launch {
    pub fn of(context: &PassContext) -> Result<Launch> {
        let function = context.function();
        let loader = loader(&function.module().triple());
        let is_possible = |sizes: &[u64; 3]| sizes.iter().all(|size| (1..=1024).contains(size));
        let required = required_group_shape(function)?.filter(is_possible);
        let required = required.map(|sizes| sizes.map(|size| size as u32));
        let sizes = match (required, loader) {
            (Some(sizes), _) => SizeSource::Required(sizes),
            (None, Loader::Hsa) if has_hidden_sizes(function) => SizeSource::HiddenArguments,
            (None, Loader::Hsa | Loader::Mesa) => SizeSource::DispatchPacket,
            (None, Loader::Pal | Loader::Legacy) => SizeSource::LegacyIntrinsics,
        };
        let required_group_size = required.map(|sizes| Lanes(sizes.iter().product()));
        let processor = hardware::processor(context);
        let listed = launches_file::shapes(function)?;
        let smallest_launch = listed.iter().map(|shape| shape.lanes()).min();
        let attributes =
            Attributes { required_group_size, smallest_launch, ..attributes(context, &processor) };
        let has_least_size = attributes.least_group_size > Some(Lanes(1));
        let target = Target::new(processor, attributes);
        Ok(Launch { target, loader, sizes, listed, has_least_size })
    }

    /// As if the launches file had only this size for it. `None` unless it has no entry and no bound.
    pub fn as_if_listed(&self, context: &PassContext, size: Lanes) -> Option<Launch> {
        let listed = BTreeSet::from([Shape::new([size.0, 1, 1]).ok()?]);
        let launch = Launch { listed, ..self.clone() };
        let target = launch.with_bound(context, self.target.group_size).target;
        let is_open = self.listed.is_empty() && context.function().is_kernel();
        (is_open && launch.offered_bound().is_some()).then_some(Launch { target, ..launch })
    }

    /// The sizes at which a change must not lose.
    pub fn judged_sizes(&self) -> Vec<Lanes> {
        let listed: BTreeSet<Lanes> = self.listed.iter().map(|shape| shape.lanes()).collect();
        match listed.is_empty() || self.forbidden_shape().is_some() {
            true => self.target.launch_sizes().collect(),
            false => listed.into_iter().collect(),
        }
    }

    /// A listed launch that the source rules out.
    pub fn forbidden_shape(&self) -> Option<Shape> {
        let allowed = self.target.group_size;
        self.listed.iter().copied().find(|shape| match self.sizes {
            SizeSource::Required(sizes) => ![sizes, [allowed.0, 1, 1]].contains(&shape.sizes()),
            _ => shape.lanes() > allowed,
        })
    }

    /// As if the source had this bound.
    pub fn with_bound(&self, context: &PassContext, most: Lanes) -> Launch {
        let processor = hardware::processor(context);
        let declared = attributes(context, &processor);
        let fewest = Waves(bounds::fewest_waves(&processor, most));
        let attributes = Attributes {
            most_group_size: Some(most),
            smallest_launch: self.listed.iter().map(|shape| shape.lanes()).min(),
            min_waves: if asks_for_waves(context.function()) {
                declared.min_waves
            } else {
                Some(fewest)
            },
            ..declared
        };
        Launch { target: Target::new(processor, attributes), ..self.clone() }
    }

    /// The bound that the launches file offers, if the source has none. It is at least a wave, or the
    /// estimate of time would run fewer lanes with the bound than without.
    pub fn offered_bound(&self) -> Option<Lanes> {
        let is_open = self.target.group_size == Shape::MOST_LANES
            && !self.has_least_size
            && !matches!(self.sizes, SizeSource::Required(_));
        let largest = self.listed.iter().map(|shape| shape.lanes()).max();
        let bound = largest.map(|largest| largest.max(self.target.processor.traits.wave_size));
        bound.filter(|&bound| is_open && bound < Shape::MOST_LANES)
    }

    /// PAL has no dispatch packet. Stock LLVM reads the legacy sizes there, and so must we, though
    /// the back end finds them at offsets that belong to the kernel's arguments.
    pub fn has_sure_sizes(&self) -> bool {
        self.loader != Loader::Pal || self.sizes != SizeSource::LegacyIntrinsics
    }
}

/// As `__launch_bounds__` does.
pub fn set_bound(kernel: Function, most: Lanes) {
    kernel.set_attribute(bounds::GROUP_SIZE, &format!("1,{most}"));
}

/// As `amdgpu_waves_per_eu` does.
pub fn set_least_waves(kernel: Function, least: Option<Waves>) {
    match least {
        Some(least) => kernel.set_attribute(bounds::WAVES, &least.to_string()),
        None => kernel.remove_attribute(bounds::WAVES),
    }
}

pub fn asks_for_waves(function: Function) -> bool {
    function.attribute(bounds::WAVES).is_some()
}

/// The sizes in `!reqd_work_group_size`. LLVM ignores a list that has not three entries.
pub fn required_group_shape(function: Function) -> Result<Option<[u64; 3]>> {
    match function.value().integer_metadata(c"reqd_work_group_size").as_deref() {
        Some(&[Some(x), Some(y), Some(z)]) => Ok(Some([x, y, z])),
        Some([_, _, _]) => bail!(
            "invalid !reqd_work_group_size on function '{}': expected three integers",
            function.name()
        ),
        _ => Ok(None),
    }
}

fn loader(triple: &str) -> Loader {
    let named = [("amdhsa", Loader::Hsa), ("mesa3d", Loader::Mesa), ("amdpal", Loader::Pal)];
    let is_os = |name: &str| triple.split('-').any(|part| part.starts_with(name));
    named.into_iter().find(|(name, _)| is_os(name)).map_or(Loader::Legacy, |found| found.1)
}

fn has_hidden_sizes(kernel: Function) -> bool {
    let version = (kernel.module().integer_flag("amdhsa_code_object_version"))
        .or_else(|| options::CODE_OBJECT_VERSION.given().map(|version| 100 * u64::from(version)));
    let bytes = kernel.attribute("amdgpu-implicitarg-num-bytes");
    version.is_none_or(|version| version >= HIDDEN_SIZES_SINCE)
        && bytes.is_none_or(|bytes| parse_number(&bytes) >= Some(HIDDEN_SIZES_END))
}

fn attributes(context: &PassContext, processor: &Processor) -> Attributes {
    let bounds = (context.launch_bounds())
        .unwrap_or_else(|| bounds::from_attributes(context.function(), processor));
    let [least_group_size, most_group_size] = bounds.group_size.map(|size| Some(Lanes(size)));
    let [min_waves, max_waves] = bounds.waves.map(|waves| (waves > 0).then_some(Waves(waves)));
    let registers = |key: &str| parse_number(&context.function().attribute(key)?).map(Registers);
    Attributes {
        least_group_size,
        most_group_size,
        required_group_size: None,
        smallest_launch: None,
        min_waves,
        max_waves,
        requested_registers: registers(NUM_VGPR).filter(|&count| count > Registers::ZERO),
        dynamic_block: registers("amdgpu-dynamic-vgpr-block-size")
            .filter(|size| [16, 32].contains(&size.0)),
    }
}
