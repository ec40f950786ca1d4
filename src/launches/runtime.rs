//! The functions of the HIP runtime that take a kernel or its sizes.

use crate::llvm::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `(grid, group, …)`: sets the sizes for the next call of a stub, and returns 0 if it could.
    Push,
    /// `(kernel, grid, group, …)`
    Launch,
    /// It neither launches the kernel nor hands its address on.
    Query,
    /// A query for the best size, whose answer ignores the kernel's bound.
    PickSize,
}

pub fn role(call: Value) -> Option<Role> {
    let name = call.callee()?.name();
    // The suffix is for `-fgpu-default-stream=per-thread`.
    match name.strip_suffix("_spt").unwrap_or(&name) {
        "__hipPushCallConfiguration" | "hipConfigureCall" => Some(Role::Push),
        "hipLaunchKernel" | "hipExtLaunchKernel" | "hipLaunchCooperativeKernel" => {
            Some(Role::Launch)
        }
        "__hipRegisterFunction"
        | "hipFuncGetAttributes"
        | "hipFuncSetAttribute"
        | "hipFuncSetCacheConfig"
        | "hipFuncSetSharedMemConfig"
        | "hipKernelNameRefByPtr" => Some(Role::Query),
        name if name.starts_with("hipOccupancyMaxPotentialBlockSize") => Some(Role::PickSize),
        name => name.starts_with("hipOccupancy").then_some(Role::Query),
    }
}

/// The work-group's `dim3` in a push or a launch, if it is passed as on x86-64: x and y in one
/// integer, and z in the next.
pub fn group_arguments(call: Value) -> Option<[Value; 2]> {
    let grid = usize::from(role(call)? == Role::Launch);
    let mut group = call.operands().skip(grid + 2);
    let (xy, z) = (group.next()?, group.next()?);
    ([xy, z].map(|part| part.ty().integer_bits()) == [Some(64), Some(32)]).then_some([xy, z])
}
