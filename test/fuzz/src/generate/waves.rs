//! Wave intrinsics and barriers. Only a permute reads a lane that may be inactive.

use super::builder::{Generator, Value};
use super::types::Type;
use super::{LANE_NUMBER, SHARED_DWORDS};

const REDUCTIONS: [&str; 9] = ["add", "sub", "xor", "and", "or", "min", "max", "umin", "umax"];

impl Generator {
    /// LLVM's own passes may change which lanes have met again under a divergent branch.
    fn active_lanes_are_defined(&self) -> bool {
        self.dialect.exact_passes || !self.body.diverged
    }

    /// Lanes below this number exist in every wave.
    fn shortest_wave(&self) -> u32 {
        (self.lanes - 1) % self.dialect.target.wave_size + 1
    }

    pub fn lane_in_wave(&mut self) -> String {
        let low = value!(self, "call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)");
        value!(self, "call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 {low})")
    }

    fn source_lane(&mut self, uniform: bool) -> String {
        if self.body.diverged {
            let own = self.lane_in_wave();
            return if uniform {
                value!(self, "call i32 @llvm.amdgcn.readfirstlane(i32 {own})")
            } else {
                own
            };
        }
        if self.chance(30) {
            return self.below(self.shortest_wave()).to_string();
        }
        value!(self, "urem i32 {}, {}", self.word(uniform).name, self.shortest_wave())
    }

    /// Most operands are uniform, or were until a divergent exit or join.
    fn wave_operand(&mut self) -> Value {
        match self.pick_recent(|scope| scope.words.iter().collect()) {
            Some(word) if self.chance(60) => word,
            _ => self.word(true),
        }
    }

    /// A chain of cross-lane operations, in which one fold enables the next.
    pub fn cross_lane(&mut self) {
        if !self.active_lanes_are_defined() {
            return;
        }
        let mut word = self.wave_operand();
        for _ in 0..self.rng.u32(1..=3) {
            word = if self.chance(10) {
                self.reduce_floats(&word)
            } else {
                self.cross_lane_step(&word)
            };
            self.mix(&word.name);
        }
        self.body.scope.words.push(word);
    }

    /// One permute or a run, from any lanes: an inactive one gives 0.
    pub fn permutes(&mut self) {
        if !self.active_lanes_are_defined() {
            return;
        }
        let mut word = self.wave_operand().name;
        for _ in 0..self.pick(&[1, 2, 4, 6]) {
            let is_uniform = self.chance(85);
            // From gfx10 on, a wave of 64 may permute each half by itself.
            let own = self.lane_in_wave();
            let reach = if self.dialect.target.cpu.starts_with("gfx1") { 32 } else { 64 };
            let half = value!(self, "and i32 {own}, {reach}");
            let from = value!(self, "and i32 {}, 31", self.word(is_uniform).name);
            let lane = value!(self, "or i32 {half}, {from}");
            let address = value!(self, "shl i32 {lane}, 2");
            let read = value!(self, "call i32 @llvm.amdgcn.ds.bpermute(i32 {address}, i32 {word})");
            word = value!(self, "add i32 {word}, {read}");
            self.mix(&read);
        }
        self.body.scope.words.push(Value { name: word, uniform: false });
    }

    /// The operands are small integers, so the order of the sum does not matter.
    fn reduce_floats(&mut self, word: &Value) -> Value {
        let small = value!(self, "and i32 {}, 255", word.name);
        let float = value!(self, "uitofp i32 {small} to float");
        let operation = self.pick(&["fmin", "fmax", "fadd"]);
        let result =
            value!(self, "call float @llvm.amdgcn.wave.reduce.{operation}(float {float}, i32 0)");
        Value { name: value!(self, "fptosi float {result} to i32"), uniform: true }
    }

    fn cross_lane_step(&mut self, word: &Value) -> Value {
        let target = self.dialect.target;
        let whole_waves = !self.body.diverged && self.shortest_wave() == target.wave_size;
        let can_swap_halves = match target.wave_size {
            32 => !self.dialect.can_be_emulated,
            _ => whole_waves,
        };
        let (mut bits, mut uniform) = (self.pick(&[32, 32, 64]), true);
        let (name, extra) = match self.below(10) {
            0 | 1 => ("readlane".into(), format!(", i32 {}", self.source_lane(true))),
            2 => ("readfirstlane".into(), String::new()),
            3 | 4 => {
                (bits, uniform) = (32, self.rng.bool());
                ("wave.shuffle".into(), format!(", i32 {}", self.source_lane(uniform)))
            }
            5 | 6 if target.has_permlane64() && can_swap_halves => {
                uniform = false;
                ("permlane64".into(), String::new())
            }
            _ => (
                format!("wave.reduce.{}", self.pick(&REDUCTIONS)),
                format!(", i32 {}", self.below(2)),
            ),
        };
        let mut operand = self.resize(&word.name, 32, bits);
        if bits == 64 {
            operand = value!(self, "mul i64 {operand}, {}", self.rng.i64(..) | 1);
        }
        let result = value!(self, "call i{bits} @llvm.amdgcn.{name}(i{bits} {operand}{extra})");
        if bits == 64 {
            self.scoped(|g| g.observe_bits(&result, &Type::Int(64)));
        }
        Value { name: self.resize(&result, bits, 32), uniform: uniform || word.uniform }
    }

    fn ballot(&mut self, condition: &str) -> String {
        value!(self, "call i{} @llvm.amdgcn.ballot(i1 {condition})", self.style.ballot_bits)
    }

    /// Compares a ballot with 0 or with `ballot(true)`. Either may be from an earlier block.
    pub fn vote(&mut self) {
        if !self.active_lanes_are_defined() {
            return;
        }
        if self.body.scope.ballots.is_empty() || self.chance(70) {
            let condition = self.condition();
            let ballot = self.ballot(&condition.name);
            self.body.scope.ballots.push(ballot);
        }
        if self.body.scope.full_ballots.is_empty() || self.chance(40) {
            let ballot = self.ballot("true");
            self.body.scope.full_ballots.push(ballot);
        }
        let ballot = self.pick_recent(|scope| scope.ballots.iter().collect());
        let full = self.pick_recent(|scope| scope.full_ballots.iter().collect());
        let (Some(ballot), Some(full)) = (ballot, full) else { return };
        let mask = Type::Int(self.style.ballot_bits);
        let mut operands = match self.below(10) {
            0 => return,
            1 => return self.observe_bits(&ballot, &mask),
            2 => [ballot, self.pick(&["1", "-1"]).into()],
            3..6 => [ballot, "0".into()],
            _ => [ballot, full],
        };
        self.rng.shuffle(&mut operands);
        let predicate = self.pick(&["eq", "eq", "ne", "ne", "ugt", "sle"]);
        let name = value!(self, "icmp {predicate} {mask} {}", operands.join(", "));
        self.observe_flag(&name);
        self.body.scope.conditions.push(Value { name, uniform: false });
    }

    /// Reads the LDS row of another work-item, between two barriers.
    pub fn exchange(&mut self) {
        let Some(shared) = self.shared.clone().filter(|_| self.body.depth == 0) else { return };
        self.barrier();
        let next = value!(self, "add i32 {LANE_NUMBER}, {}", self.below(self.lanes));
        let (row, column) =
            (value!(self, "urem i32 {next}, {}", self.lanes), self.below(SHARED_DWORDS));
        let slot = value!(
            self,
            "getelementptr [{SHARED_DWORDS} x i32], ptr addrspace(3) {shared}, i32 {row}, i32 {column}"
        );
        let word = value!(self, "load i32, ptr addrspace(3) {slot}");
        self.observe_bits(&word, &Type::Int(32));
        self.barrier();
    }

    fn barrier(&mut self) {
        emit!(self, "fence syncscope(\"workgroup\") release");
        emit!(self, "call void @llvm.amdgcn.s.barrier()");
        emit!(self, "fence syncscope(\"workgroup\") acquire");
    }
}
