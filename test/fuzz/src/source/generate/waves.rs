//! Calls that work across the lanes of a wave.

use super::Generator;

const REDUCTIONS: [&str; 14] = [
    "add_u32", "add_u32", "sub_u32", "xor_b32", "and_b32", "or_b32", "min_u32", "max_u32",
    "min_i32", "max_i32", "add_u64", "sub_u64", "xor_b64", "max_i64",
];

impl Generator<'_> {
    pub(super) fn wave_call(&mut self) -> Option<()> {
        let value = match self.rng.u32(..20) {
            0..2 => format!("{}u", self.rng.u32(..5)),
            2 => self.late_constant(),
            3..8 => self.uniform(),
            8..17 => self.loaded(),
            _ => self.divergent(),
        };
        let call = self.across_lanes(&value);
        let result = self.local_name("u");
        self.line(format!("uint {result} = {call};"));
        // The source may rely on these results being in scalar registers.
        let callee = call.split('(').next().unwrap_or_default();
        if (callee.ends_with("lane") || callee.contains("reduce")) && self.chance(10) {
            self.line(format!("__asm__ volatile(\"\" : \"+s\"({result}));"));
        }
        // As a counter, it goes into the indices and values that follow.
        if self.chance(40) {
            self.counters.push(result.clone());
            self.statement();
            self.counters.pop();
        }
        self.line(format!("s = s * 5 + {result};"));
        Some(())
    }

    /// An integer that depends on `value` in other lanes.
    pub(super) fn across_lanes(&mut self, value: &str) -> String {
        let lanes = self.build.wave_size();
        let ballot = |vote: &str| format!("(ulong)__builtin_amdgcn_ballot_w{lanes}({vote})");
        let votes = ballot(&format!("({value} & 3) != 0"));
        match self.rng.u32(..22) {
            0..3 => format!("__builtin_amdgcn_readfirstlane({value})"),
            3 if !self.is_divergent => format!("__builtin_amdgcn_readlane({value}, 0)"),
            3..6 => {
                format!("__builtin_amdgcn_readlane({value}, 63 - __builtin_clzl({}))", ballot("1"))
            }
            6 => format!("__builtin_popcountl({votes})"),
            7 => format!("{votes} != 0"),
            8 => format!("(uint){votes} == 0"),
            9 => format!("{votes} == {}", ballot("1")),
            10 => format!("__builtin_amdgcn_read_exec_lo() & {votes}"),
            // From the first active lane of its half, which is as far as some processors reach.
            11..13 => {
                let half =
                    "(__builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)) & 32)";
                let lane = format!("{half} + __builtin_ctzl({} >> {half})", ballot("1"));
                format!("__builtin_amdgcn_ds_bpermute(({lane}) * 4, {value})")
            }
            _ => {
                let (name, strategy) = (self.pick(&REDUCTIONS), self.pick(&[0, 0, 1]));
                format!("__builtin_amdgcn_wave_reduce_{name}({value}, {strategy})")
            }
        }
    }
}
