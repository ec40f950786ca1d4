//! AMDGPU's attributes, intrinsics and inline assembly.

use llvm_sys::LLVMIntPredicate::*;
use llvm_sys::LLVMOpcode::LLVMCall;

use super::arithmetic::predicate;
use super::constants::DYNAMIC_LDS_ADDRESS;
use super::intrinsics::{base_name, reduction};
use super::types::{narrow_width_of, width_of};
use super::{Builder, Lowered, Slots};
use crate::address::Space;
use crate::arith::{Flags, FloatOp, IntOp, Predicate, Scalar};
use crate::llvm::{Module, Node};
use crate::program::{CrossLane, Input, Kernel, Op, Slot};

pub fn kernel(module: Module, function: Node) -> Kernel {
    let attribute = |name: &str| function.function_attribute(name).unwrap_or_default();
    let (cpu, features) = (attribute("target-cpu"), attribute("target-features"));
    // From gfx10 on, a processor's number has four digits, and wave32 is the default. After LLVM 23
    // the triple names the processor, as in `amdgpu11.00`.
    let is_from_gfx10 = cpu.starts_with("gfx1") || module.triple().starts_with("amdgpu1");
    let is_wave32 = features.contains("+wavefrontsize32")
        || is_from_gfx10 && !features.contains("+wavefrontsize64");
    let required_shape =
        function.function_metadata(module.metadata_kind("reqd_work_group_size")).and_then(|node| {
            let extents = node.metadata_operands().into_iter().filter_map(Node::as_integer);
            extents.map(|extent| extent as u32).collect::<Vec<_>>().try_into().ok()
        });
    let work_items = attribute("amdgpu-flat-work-group-size")
        .split_once(',')
        .and_then(|(least, most)| Some(least.trim().parse().ok()?..=most.trim().parse().ok()?))
        .unwrap_or(1..=1024);
    // After LLVM 22 it has no value.
    let has_whole_groups = (function.function_attribute("uniform-work-group-size"))
        .is_some_and(|value| value != "false");
    Kernel {
        wave_size: if is_wave32 { 32 } else { 64 },
        required_shape,
        work_items,
        has_whole_groups,
    }
}

pub fn disclaimed_inputs(function: Node) -> Vec<Input> {
    let ids = (0..3).flat_map(|axis| [Input::WorkItemId(axis), Input::WorkGroupId(axis)]);
    ids.chain([Input::DispatchPacket, Input::ImplicitArguments])
        .filter(|input| {
            input.disclaimer().is_some_and(|name| function.function_attribute(name).is_some())
        })
        .collect()
}

fn input(name: &str) -> Option<Input> {
    let axis = |letter: &str| ["x", "y", "z"].iter().position(|&axis| axis == letter);
    Some(match name.rsplit_once('.')? {
        ("amdgcn.workitem.id", letter) => Input::WorkItemId(axis(letter)?),
        ("amdgcn.workgroup.id", letter) => Input::WorkGroupId(axis(letter)?),
        ("r600.read.local.size", letter) => Input::WorkGroupSize(axis(letter)?),
        ("amdgcn.dispatch", "ptr") => Input::DispatchPacket,
        ("amdgcn.implicitarg", "ptr") => Input::ImplicitArguments,
        ("amdgcn", "wavefrontsize") => Input::WaveSize,
        _ => return None,
    })
}

fn is_call_to(node: Node, intrinsic: &str) -> bool {
    node.opcode() == Some(LLVMCall)
        && base_name(&node.callee().name()).and_then(|name| name.strip_prefix("amdgcn."))
            == Some(intrinsic)
}

impl Builder {
    pub(super) fn target_intrinsic(
        &mut self,
        call: Node,
        name: &str,
        arguments: &[Node],
    ) -> Lowered<Slots> {
        let unsupported = || format!("llvm.{name}");
        if let Some(input) = input(name) {
            let is_pointer = matches!(input, Input::DispatchPacket | Input::ImplicitArguments);
            return Ok(vec![self.input(input); if is_pointer { 2 } else { 1 }]);
        }
        if name == "read_register" {
            return self.read_register(call, arguments[0]);
        }
        let name = name.strip_prefix("amdgcn.").ok_or_else(unsupported)?;
        let immediate = |index: usize| arguments[index].as_integer().ok_or_else(unsupported);
        let op = match name {
            "s.barrier" | "s.barrier.wait" => {
                self.emit(Op::Barrier);
                return Ok(Slots::new());
            }
            "s.barrier.signal" | "wave.barrier" | "s.sleep" | "s.waitcnt" | "sched.barrier"
            | "s.setprio" | "s.nop" => return Ok(Slots::new()),
            "frexp.exp" => return self.floats(FloatOp::Exponent(width_of(call)?), arguments),
            "mbcnt.lo" | "mbcnt.hi" => {
                return self.count_lower_lanes(name == "mbcnt.hi", arguments);
            }
            "is.shared" => return self.is_in(Space::Lds, arguments[0]),
            "is.private" => return self.is_in(Space::Private, arguments[0]),
            "inverse.ballot" => {
                let operands = [self.single(arguments[0])?, self.input(Input::Lane)];
                let shifted = self.scalar(Scalar::int(IntOp::LShr, 64), &operands);
                return Ok(self.resize(&[shifted], 64, 1));
            }
            "ballot" => {
                let vote = self.single(arguments[0])?;
                return self.ballot(call, vote);
            }
            "icmp" => {
                let by_number = [
                    LLVMIntEQ, LLVMIntNE, LLVMIntUGT, LLVMIntUGE, LLVMIntULT, LLVMIntULE,
                    LLVMIntSGT, LLVMIntSGE, LLVMIntSLT, LLVMIntSLE,
                ];
                let number = immediate(2)?;
                let order = by_number.into_iter().find(|&order| order as u64 == number);
                let compare = IntOp::Compare(predicate(order.ok_or_else(unsupported)?));
                let votes = self.integers(compare, Flags::NONE, &arguments[..2])?;
                return self.ballot(call, votes[0]);
            }
            "fcmp" => {
                let votes = self.floats(FloatOp::Compare(immediate(2)? as u8), &arguments[..2])?;
                return self.ballot(call, votes[0]);
            }
            "readfirstlane" => CrossLane::ReadFirstLane,
            "groupstaticsize" => return Ok(vec![self.known(DYNAMIC_LDS_ADDRESS)]),
            // Inactive lanes never run, so only a direct read can see what they are set to.
            "set.inactive" => {
                let is_direct = |user: Node| {
                    ["readlane", "strict.wwm", "wwm"].iter().any(|name| is_call_to(user, name))
                };
                if !call.users().all(is_direct) {
                    return Err("computing in inactive lanes".to_owned());
                }
                return self.value(arguments[0]);
            }
            "strict.wwm" | "wwm" => return self.value(arguments[0]),
            "readlane" => {
                let (source, lane) = (arguments[0], self.single(arguments[1])?);
                let filler = is_call_to(source, "set.inactive").then(|| source.operand(1));
                let filler = filler.map(|filler| self.value(filler)).transpose()?;
                return self.cross_lane(source, |i| CrossLane::ReadLane {
                    lane,
                    inactive: filler.as_ref().map(|slots| slots[i]),
                });
            }
            "permlane64" => CrossLane::SwapHalves,
            "wave.shuffle" => CrossLane::Shuffle { lane: self.single(arguments[1])? },
            "ds.bpermute" => {
                let op = CrossLane::BackwardPermute { byte_address: self.single(arguments[0])? };
                return self.cross_lane(arguments[1], |_| op);
            }
            "writelane" => {
                let (lane, others) = (self.single(arguments[1])?, self.value(arguments[2])?);
                return self.cross_lane(arguments[0], |i| CrossLane::WriteLane {
                    lane,
                    others: others[i],
                });
            }
            "update.dpp" => {
                let (old, zero_if_invalid) = (self.value(arguments[0])?, immediate(5)? == 1);
                let (control, row_mask, bank_mask) = (immediate(2)?, immediate(3)?, immediate(4)?);
                return self.cross_lane(arguments[1], |i| CrossLane::Dpp {
                    old: old[i],
                    control,
                    row_mask,
                    bank_mask,
                    zero_if_invalid,
                });
            }
            _ => {
                let operation = name.strip_prefix("wave.reduce.").ok_or_else(unsupported)?;
                CrossLane::Reduce(reduction(operation, call)?)
            }
        };
        self.cross_lane(arguments[0], |_| op)
    }

    fn input(&mut self, input: Input) -> Slot {
        self.define(1, |result| Op::Input { result, input })[0]
    }

    /// Moves each slot of a value between lanes.
    fn cross_lane(&mut self, value: Node, op: impl Fn(usize) -> CrossLane) -> Lowered<Slots> {
        let slots = self.value(value)?.into_iter().zip(self.slot_widths(value.ty())?);
        let moved = slots.enumerate().flat_map(|(index, (source, width))| {
            self.define(1, |result| Op::CrossLane { result, op: op(index), source, width })
        });
        Ok(moved.collect())
    }

    fn ballot(&mut self, call: Node, source: Slot) -> Lowered<Slots> {
        let width = narrow_width_of(call)?;
        Ok(self.define(1, |result| Op::CrossLane { result, op: CrossLane::Ballot, source, width }))
    }

    fn read_register(&mut self, call: Node, name: Node) -> Lowered<Slots> {
        let name: String =
            name.metadata_operands().into_iter().map(Node::metadata_string).collect();
        let (source, op) = (self.known(1), CrossLane::Ballot);
        let exec = self.define(1, |result| Op::CrossLane { result, op, source, width: 64 });
        match (name.as_str(), width_of(call)?) {
            ("exec", 64) => Ok(exec),
            ("exec_lo", 32) => Ok(self.repack(&exec, 64, 32, 1)),
            ("exec_hi", 32) => Ok(self.repack(&exec, 64, 32, 2).split_off(1)),
            _ => Err(format!("reading the register {name}")),
        }
    }

    fn count_lower_lanes(&mut self, upper_half: bool, arguments: &[Node]) -> Lowered<Slots> {
        let (mask, addend) = (self.single(arguments[0])?, self.single(arguments[1])?);
        let (one, lane) = (self.known(1), self.input(Input::Lane));
        let half = self.known(if upper_half { 32 } else { 0 });
        let own = self.scalar(Scalar::int(IntOp::Shl, 64), &[one, lane]);
        let lower = self.scalar(Scalar::int(IntOp::Sub, 64), &[own, one]);
        let placed = self.scalar(Scalar::int(IntOp::Shl, 64), &[mask, half]);
        let counted = self.scalar(Scalar::int(IntOp::And, 64), &[placed, lower]);
        let count = self.scalar(Scalar::int(IntOp::CountOnes, 64), &[counted]);
        Ok(vec![self.scalar(Scalar::int(IntOp::Add, 32), &[count, addend])])
    }

    fn is_in(&mut self, space: Space, pointer: Node) -> Lowered<Slots> {
        let (address, aperture) = (self.single(pointer)?, self.known(space.flatten(0) >> 32));
        let high = self.repack(&[address], 64, 32, 2)[1];
        Ok(vec![self.scalar(Scalar::int(IntOp::Compare(Predicate::EQUAL), 32), &[high, aperture])])
    }

    /// One instruction with one result, or a comment that passes its operand through.
    pub(super) fn assembly(
        &mut self,
        call: Node,
        text: &str,
        arguments: &[Node],
    ) -> Lowered<Slots> {
        let unsupported = || format!("the inline assembly `{text}`");
        let code = text.split(';').next().unwrap_or_default().to_lowercase();
        let words: Vec<&str> =
            code.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
        let op = match (&words[..], arguments) {
            ([], _) if !call.is_used() => return Ok(Slots::new()),
            ([], &[tied]) if tied.ty() == call.ty() => return self.value(tied),
            (["v_perm_b32", "$0", _, _, _], _) => IntOp::PermuteBytes,
            (["v_bfe_u32", "$0", _, _, _], _) => IntOp::UBitField,
            (["v_alignbyte_b32", "$0", _, _, _], _) => IntOp::AlignBytes,
            _ => return Err(unsupported()),
        };
        let operands = words[2..].iter().map(|word| {
            let number: usize = word.trim_start_matches('$').parse().map_err(|_| unsupported())?;
            if !word.starts_with('$') {
                return Ok(self.known(number as u64));
            }
            self.single(*arguments.get(number.wrapping_sub(1)).ok_or_else(unsupported)?)
        });
        let operands: Slots = operands.collect::<Lowered<_>>()?;
        Ok(vec![self.scalar(Scalar::int(op, 32), &operands)])
    }
}
