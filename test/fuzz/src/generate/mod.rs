//! Seeded random kernels that are free of undefined behaviour; `memory` says why they are.
//!
//! A kernel takes `(out, in)`, with 16 dwords a lane in each. It folds all that it observes into
//! a checksum, and writes that to the start of its row of `out`.

#[macro_use]
mod builder;
mod accesses;
mod calls;
mod control;
mod intrinsics;
mod layouts;
mod memory;
mod objects;
mod pointers;
mod records;
mod stacks;
mod statements;
mod types;
mod values;
mod waves;
mod webs;

use fastrand::Rng;

use crate::config::Target;
use builder::{Body, Generator, Scope, Style, Value};
use memory::{Memory, Space};

const IDENTITY_LENGTH: u32 = 256;
const NOISE_LENGTH: u32 = 2560;
/// `@noise` is hidden from the compiler and `@table` is not. Every kernel registers them first.
const NOISE_OBJECT: usize = 0;
const TABLE_OBJECT: usize = 1;
/// The size of a work-item's row in the kernel's own LDS.
const SHARED_DWORDS: u32 = 4;
/// The work-item's number in its group.
const LANE_NUMBER: &str = "%lane";

/// What a kernel must know of the way that it will be compiled.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub target: Target,
    /// Dwell on wave intrinsics, not on memory.
    pub waves: bool,
    /// Only our passes will run. LLVM's may spread stored poison to its neighbours, and may change
    /// where lanes reconverge, so kernels for them rely on neither.
    pub exact_passes: bool,
    /// Its machine code may be run. There an object can lie at private address 0, and
    /// `v_permlane64` writes nothing in wave32, so such kernels rely on neither.
    pub can_be_emulated: bool,
}

#[derive(Clone)]
pub struct Kernel {
    pub seed: u64,
    pub name: String,
    pub shape: [u32; 3],
    /// The kernel, its callees and its LDS. Each name starts with the kernel's.
    pub text: String,
}

/// The globals that all the kernels of a module share.
pub fn shared_globals() -> String {
    let array = |words: Vec<u32>| {
        let elements: Vec<_> = words.iter().map(|word| format!("i32 {word}")).collect();
        format!("[{} x i32] [{}], align 16", words.len(), elements.join(", "))
    };
    let mut rng = Rng::with_seed(0);
    let mut noise = || array((0..NOISE_LENGTH / 4).map(|_| rng.u32(..)).collect());
    format!(
        "@identity = addrspace(1) externally_initialized constant {}\n\
         @noise = addrspace(1) externally_initialized constant {}\n\
         @table = internal addrspace(4) constant {}\n",
        array((0..IDENTITY_LENGTH).collect()),
        noise(),
        noise()
    )
}

pub fn kernel(seed: u64, dialect: Dialect) -> Kernel {
    let mut rng = Rng::with_seed(seed);
    let shape = work_group_shape(&mut rng, dialect.waves);
    let mut generator = Generator {
        style: Style::random(&mut rng, dialect),
        fuel: if rng.u32(..20) == 0 { 24 } else { rng.u32(3..=10) },
        rng,
        dialect,
        kernel: format!("k{seed}"),
        lanes: shape.iter().product(),
        memory: Memory::default(),
        body: Body::new(Scope::default()),
        definitions: String::new(),
        shared: None,
        serial: 0,
    };
    let text = generator.whole_kernel(shape);
    Kernel { seed, name: generator.kernel, shape, text }
}

/// Most groups are small, because each lane costs time; some span several waves.
fn work_group_shape(rng: &mut Rng, waves: bool) -> [u32; 3] {
    const SMALL: [[u32; 3]; 10] = [
        [1, 1, 1],
        [5, 1, 1],
        [8, 1, 1],
        [12, 1, 1],
        [4, 2, 1],
        [3, 3, 1],
        [1, 6, 1],
        [2, 2, 2],
        [2, 3, 2],
        [3, 1, 2],
    ];
    const LARGE: [[u32; 3]; 7] =
        [[32, 1, 1], [64, 1, 1], [64, 1, 1], [8, 8, 1], [70, 1, 1], [5, 4, 4], [16, 4, 2]];
    let large = rng.u32(..100) < if waves { 40 } else { 6 };
    let shapes: &[_] = if large { &LARGE } else { &SMALL };
    shapes[rng.usize(..shapes.len())]
}

impl Generator {
    fn whole_kernel(&mut self, shape: [u32; 3]) -> String {
        let unread_ids = self.number_lanes(shape);
        self.open_buffers();
        let allocas =
            if self.dialect.waves { self.below(2) } else { self.pick(&[1, 1, 1, 2, 2, 2, 3, 4]) };
        let markers = self.chance(30);
        self.with_allocas(allocas, markers, |g| g.statements(g.fuel));
        emit!(self, "store i32 {}, ptr addrspace(1) %out.row", self.body.sum);
        emit!(self, "ret void");
        let launch = self.launch_attributes(shape, &unread_ids);
        let header = format!(
            "define amdgpu_kernel void @{}(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {} {launch}",
            self.kernel,
            self.dialect.target.attributes(),
        );
        format!("{}{}", self.definitions, self.body.text(&header))
    }

    /// Defines `LANE_NUMBER`, and returns the work-item ids that it did without.
    fn number_lanes(&mut self, shape: [u32; 3]) -> Vec<char> {
        let by_wave = self.lanes <= self.dialect.target.wave_size && self.chance(20);
        let mut number = if by_wave { self.lane_in_wave() } else { "0".into() };
        let mut unread = Vec::new();
        for (axis, extent) in ['x', 'y', 'z'].into_iter().zip(shape).rev() {
            if by_wave || extent == 1 && self.chance(80) {
                unread.push(axis);
            } else {
                let id = value!(self, "call i32 @llvm.amdgcn.workitem.id.{axis}()");
                let rows = value!(self, "mul i32 {number}, {extent}");
                number = value!(self, "add i32 {rows}, {id}");
            }
        }
        emit!(self, "{LANE_NUMBER} = add i32 {number}, 0");
        unread
    }

    fn open_buffers(&mut self) {
        for buffer in ["in", "out"] {
            emit!(
                self,
                "%{buffer}.row = getelementptr inbounds [16 x i32], ptr addrspace(1) %{buffer}, i32 {LANE_NUMBER}"
            );
        }
        emit!(self, "%out.rest = getelementptr inbounds i8, ptr addrspace(1) %out.row, i32 16");
        for (source, uniform) in [("%in", true), ("%in.row", false)] {
            let name = value!(self, "load i32, ptr addrspace(1) {source}");
            self.body.scope.words.push(Value { name, uniform });
        }
        self.body.scope.others = vec![
            self.add_buffer("@noise", Space::Global, NOISE_LENGTH / 4, false),
            self.add_buffer("@table", Space::Constant, NOISE_LENGTH / 4, false),
            self.add_buffer("%in.row", Space::Global, 16, false),
            self.add_buffer("%out.rest", Space::Global, 12, true),
        ];
        if self.chance(20) {
            self.open_shared();
        }
    }

    /// Gives the kernel LDS of its own, sometimes so much that little is left.
    fn open_shared(&mut self) {
        let name = format!("@{}.shared", self.kernel);
        let bytes = (4 * SHARED_DWORDS * self.lanes + self.pick(&[0, 0, 1, 20, 1000]))
            .max(self.pick(&[0, 0, 0, 30_000, 63_000]));
        self.definitions +=
            &format!("{name} = internal addrspace(3) global [{bytes} x i8] poison, align 16\n");
        let row = value!(
            self,
            "getelementptr [{SHARED_DWORDS} x i32], ptr addrspace(3) {name}, i32 {LANE_NUMBER}"
        );
        let object = self.add_buffer(&row, Space::Lds, SHARED_DWORDS, true);
        let whole = self.memory.base(object);
        self.store_new(&whole, &whole.pointee);
        self.body.scope.others.push(object);
        self.shared = Some(name);
    }

    fn launch_attributes(&mut self, [x, y, z]: [u32; 3], unread_ids: &[char]) -> String {
        let mut attributes = Vec::new();
        if self.chance(50) {
            let ids = unread_ids.iter().map(|axis| format!("workitem-id-{axis}"));
            let inputs =
                ids.chain(["dispatch-ptr", "implicitarg-ptr", "lds-kernel-id"].map(String::from));
            attributes.extend(inputs.map(|input| format!("\"amdgpu-no-{input}\"")));
        }
        // Tight register budgets push objects, or parts of them, to LDS.
        let budgets = [
            r#""amdgpu-waves-per-eu"="1,2""#,
            r#""amdgpu-waves-per-eu"="8""#,
            r#""amdgpu-num-vgpr"="48""#,
            r#""amdgpu-agpr-alloc"="0""#,
            r#""amdgpu-promote-alloca-to-vector-max-regs"="8""#,
            r#""amdgpu-promote-alloca-to-vector-vgpr-ratio"="16""#,
            r#""wavelift-goal"="no-scratch""#,
        ];
        if self.chance(30) {
            attributes.push(self.pick(&budgets).into());
        }
        let (lanes, required) = (self.lanes, self.chance(45));
        if required {
            attributes.push(format!(r#""amdgpu-flat-work-group-size"="{lanes},{lanes}""#));
            attributes.push(format!("!reqd_work_group_size !{{i32 {x}, i32 {y}, i32 {z}}}"));
        } else if self.chance(85) {
            let (least, most) =
                (self.pick(&[1, lanes]), self.pick(&[lanes, lanes.max(64), 256, 256]));
            attributes.push(format!(r#""amdgpu-flat-work-group-size"="{least},{most}""#));
        }
        attributes.join(" ")
    }
}
