//! What a kernel learns of its launch: sizes, groups at the edge of the grid, and added LDS.

use wavelift_difftest::{FaultKind, Launch, run};

use crate::{assert_results, first_dwords, launch, module, returning};

/// 5 work-items of a row of 48.
fn at_the_edge() -> Launch {
    Launch { nominal_shape: Some([48, 1, 1]), ..launch(5) }
}

#[test]
fn a_group_at_the_edge_sees_the_nominal_size_and_its_remainder() {
    for (field, base, offset, whole, partial) in [
        ("workgroup_size_x", "dispatch", 4, 48, 48),
        ("grid_size_x", "dispatch", 12, 48, 53),
        ("hidden_block_count_x", "implicitarg", 0, 1, 1),
        ("hidden_group_size_x", "implicitarg", 12, 48, 48),
        ("hidden_group_size_y", "implicitarg", 14, 1, 1),
        ("hidden_remainder_x", "implicitarg", 18, 0, 5),
        ("hidden_remainder_y", "implicitarg", 20, 0, 0),
    ] {
        let body = format!(
            "%base = call ptr addrspace(4) @llvm.amdgcn.{base}.ptr()
             %at = getelementptr i8, ptr addrspace(4) %base, i32 {offset}
             %field = load i16, ptr addrspace(4) %at
             %r = zext i16 %field to i32"
        );
        let kernel = module(&returning(&body), "");
        let results = |launch: Launch| first_dwords(&run(&kernel, &launch).unwrap());
        assert_eq!(results(launch(48)), [whole; 48], "{field}");
        assert_eq!(results(at_the_edge()), [partial; 5], "{field}");
    }
}

#[test]
fn a_group_at_the_edge_follows_the_whole_one() {
    let kernel = module(&returning("%r = call i32 @llvm.amdgcn.workgroup.id.x()"), "");
    assert_eq!(first_dwords(&run(&kernel, &at_the_edge()).unwrap()), [1; 5]);
}

#[test]
fn a_group_is_cut_short_only_where_the_kernel_allows_it() {
    let fault = |attribute: &str, launch: Launch| {
        let kernel = module("", &format!("attributes #0 = {{ {attribute} }}"));
        run(&kernel, &launch).err().map(|fault| fault.kind)
    };
    let refused = Some(FaultKind::BadLaunch);
    assert_eq!(fault(r#""amdgpu-flat-work-group-size"="48,48""#, at_the_edge()), None);
    assert_eq!(fault(r#""amdgpu-flat-work-group-size"="1,32""#, at_the_edge()), refused);
    assert_eq!(fault(r#""uniform-work-group-size"="true""#, at_the_edge()), refused);
    assert_eq!(fault("nounwind", Launch { shape: [49, 1, 1], ..at_the_edge() }), refused);
}

#[test]
fn the_lds_of_the_launch_starts_where_the_static_lds_ends() {
    let body = "%size = call i32 @llvm.amdgcn.groupstaticsize()
        %end = inttoptr i32 %size to ptr addrspace(3)
        %mine = getelementptr i32, ptr addrspace(3) %end, i32 %lane
        store i32 %lane, ptr addrspace(3) %mine
        %other = xor i32 %lane, 1
        %theirs = getelementptr i32, ptr addrspace(3) @pool, i32 %other
        %r = load i32, ptr addrspace(3) %theirs";
    assert_results(body, "@pool = external addrspace(3) global [0 x i32]", |lane| lane ^ 1);
}
