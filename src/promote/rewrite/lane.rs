//! A lane's number in its work-group.

use crate::config::SizeSource;
use crate::llvm::{Builder, Function, Value};

const AXES: [&str; 3] = ["x", "y", "z"];

/// Where the 16-bit sizes of x and y lie in the dispatch packet, and in the hidden arguments.
const PACKET_SIZES: i64 = 4;
const HIDDEN_SIZES: i64 = 12;

/// Builds `x + size_x × (y + size_y × z)`.
///
/// An `amdgpu-no-workitem-id-y` says that the kernel does not read y, not that y is always 0.
pub fn number<'ir>(
    builder: &Builder<'ir>,
    kernel: Function<'ir>,
    source: SizeSource,
) -> Value<'ir> {
    let sizes = sizes(builder, kernel, source);
    let id = |axis: usize| {
        if matches!(source, SizeSource::Required(sizes) if sizes[axis] == 1) {
            return builder.word(0);
        }
        kernel.remove_attribute(&format!("amdgpu-no-workitem-id-{}", AXES[axis]));
        builder.intrinsic(&format!("amdgcn.workitem.id.{}", AXES[axis]), &[], &[])
    };
    let [x, y, z] = [0, 1, 2].map(id);
    let plane = builder.add(builder.mul(z, sizes[1]), y);
    builder.add(builder.mul(plane, sizes[0]), x)
}

/// Those of x and y.
fn sizes<'ir>(
    builder: &Builder<'ir>,
    kernel: Function<'ir>,
    source: SizeSource,
) -> [Value<'ir>; 2] {
    // No size is over 1,024. Saying so lets the back end use 24-bit multiplications.
    let bounded = |size| builder.mask(size, 0x7ff);
    let (pointer, offset) = match source {
        SizeSource::Required([x, y, _]) => return [x, y].map(|size| builder.word(size.into())),
        SizeSource::LegacyIntrinsics => {
            let size =
                |axis: &str| builder.intrinsic(&format!("r600.read.local.size.{axis}"), &[], &[]);
            return ["x", "y"].map(size).map(bounded);
        }
        SizeSource::HiddenArguments => ("implicitarg", HIDDEN_SIZES),
        SizeSource::DispatchPacket => ("dispatch", PACKET_SIZES),
    };
    kernel.remove_attribute(&format!("amdgpu-no-{pointer}-ptr"));
    let base = builder.intrinsic(&format!("amdgcn.{pointer}.ptr"), &[], &[]);
    let both =
        builder.load(builder.module.int(32), builder.address(base, builder.word(offset)), 4, false);
    builder.mark_invariant(both);
    [both, builder.lshr(both, builder.word(16))].map(bounded)
}
