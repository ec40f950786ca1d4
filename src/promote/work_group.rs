//! The shape of a kernel's work-group, and a lane's number in it.

use crate::llvm::{Builder, Function, Value, options};
use crate::target::{self, Target};

const AXES: [&str; 3] = ["x", "y", "z"];

/// Where the dispatch packet has the 16-bit sizes of x and y.
const PACKET_SIZES: i64 = 4;

/// Where the hidden kernel arguments have them, and the first code object version that does.
const HIDDEN_SIZES: i64 = 12;
const HIDDEN_SIZES_SINCE: u64 = 500;

/// What launches the kernel, by the triple's OS.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loader {
    Hsa,
    Mesa,
    Pal,
    /// It puts the sizes in front of the kernel's arguments.
    Legacy,
}

impl Loader {
    fn of(triple: &str) -> Loader {
        let named = [("amdhsa", Loader::Hsa), ("mesa3d", Loader::Mesa), ("amdpal", Loader::Pal)];
        let is_os = |name: &str| triple.split('-').any(|part| part.starts_with(name));
        named.into_iter().find(|(name, _)| is_os(name)).map_or(Loader::Legacy, |found| found.1)
    }
}

pub struct WorkGroup {
    /// More than any lane's number.
    pub lanes: u32,
    pub loader: Loader,
    required: Option<[u32; 3]>,
}

impl WorkGroup {
    pub fn of(function: Function, target: &Target) -> WorkGroup {
        WorkGroup {
            lanes: target.group_size,
            loader: Loader::of(&function.module().triple()),
            required: target::group_shape(function),
        }
    }

    /// PAL has no dispatch packet. Stock LLVM reads the legacy sizes there, and so must we, though
    /// the back end finds them at offsets that belong to the kernel's arguments.
    pub fn has_sure_sizes(&self) -> bool {
        self.required.is_some() || self.loader != Loader::Pal
    }

    /// Roughly the instructions of [`Self::lane_number`].
    pub fn setup_cost(&self) -> f64 {
        self.required.map_or(9.0, |sizes| 2.0 * sizes.iter().filter(|&&s| s > 1).count() as f64)
    }

    /// Builds `x + size_x × (y + size_y × z)`.
    ///
    /// An `amdgpu-no-workitem-id-y` says that the kernel does not read y, not that y is always 0.
    pub fn lane_number(&self, function: Function, builder: &Builder) -> Value {
        let sizes = match self.required {
            Some([x, y, _]) => [builder.word(x.into()), builder.word(y.into())],
            None => self.launch_sizes(function, builder),
        };
        let id = |axis: usize| {
            if self.required.is_some_and(|sizes| sizes[axis] == 1) {
                return builder.word(0);
            }
            function.remove_attribute(&format!("amdgpu-no-workitem-id-{}", AXES[axis]));
            builder.intrinsic(&format!("amdgcn.workitem.id.{}", AXES[axis]), &[], &[])
        };
        let [x, y, z] = [0, 1, 2].map(id);
        let plane = builder.add(builder.mul(z, sizes[1]), y);
        builder.add(builder.mul(plane, sizes[0]), x)
    }

    fn launch_sizes(&self, function: Function, builder: &Builder) -> [Value; 2] {
        // No size is over 1,024. Saying so lets the back end use 24-bit multiplications.
        let bounded = |size: Value| builder.mask(size, 0x7ff);
        if matches!(self.loader, Loader::Pal | Loader::Legacy) {
            let size =
                |axis: &str| builder.intrinsic(&format!("r600.read.local.size.{axis}"), &[], &[]);
            return ["x", "y"].map(size).map(bounded);
        }
        // The packet may lie in the host's memory, which is far slower to read.
        let (source, offset) = match self.loader == Loader::Hsa && has_hidden_sizes(function) {
            true => ("implicitarg", HIDDEN_SIZES),
            false => ("dispatch", PACKET_SIZES),
        };
        function.remove_attribute(&format!("amdgpu-no-{source}-ptr"));
        let base = builder.intrinsic(&format!("amdgcn.{source}.ptr"), &[], &[]);
        let address = builder.address(base, builder.word(offset));
        let both = builder.load(builder.module.int(32), address, 4, false);
        builder.mark_invariant(both);
        [both, builder.lshr(both, builder.word(16))].map(bounded)
    }
}

fn has_hidden_sizes(kernel: Function) -> bool {
    let version = (kernel.module().integer_flag("amdhsa_code_object_version"))
        .or_else(|| options::CODE_OBJECT_VERSION.given().map(|version| 100 * u64::from(version)));
    let bytes = kernel.attribute("amdgpu-implicitarg-num-bytes");
    let holds_them = |bytes: u32| i64::from(bytes) >= HIDDEN_SIZES + 4;
    version.is_none_or(|version| version >= HIDDEN_SIZES_SINCE)
        && bytes.is_none_or(|bytes| options::parse_number(&bytes).is_some_and(holds_them))
}
