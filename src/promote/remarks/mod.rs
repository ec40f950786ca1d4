//! Says where each variable went, or why it stayed and what would help.

mod missed;
mod pins;

use super::Study;
use super::model::{Member, Object};
use super::plan::{self, Candidate, Home, Index, Plan};
use crate::llvm::{Host, Location, Remark, RemarkKind, Value};
use crate::options::Options;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

pub struct Reporter<'a> {
    host: &'a Host,
    options: &'a Options,
    has_listener: bool,
    is_fragile: OnceCell<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Destination {
    Registers,
    Lds,
    Constant,
    Unused,
    Scratch,
}

/// The bytes of one alloca that have one destination.
#[derive(Clone, Copy)]
struct Share {
    bytes: u32,
    index: Index,
}

type Shares = BTreeMap<Destination, Share>;

/// For each member of the object.
fn shares(object: &Object, candidate: &Candidate, homes: &[Home]) -> Vec<Shares> {
    let mut all = vec![Shares::new(); object.members.len()];
    for ((piece, demand), home) in object.pieces.iter().zip(&candidate.pieces).zip(homes) {
        let whole = |destination: Destination| vec![(destination, 0..piece.slots)];
        let parts: Vec<(Destination, Range<u32>)> = match home {
            Home::Scratch => whole(Destination::Scratch),
            Home::Unused => whole(Destination::Unused),
            Home::Immediates | Home::Table => whole(Destination::Constant),
            Home::Segments(segments) => (segments.iter())
                .map(|s| {
                    (
                        if s.is_lds() { Destination::Lds } else { Destination::Registers },
                        s.slots.clone(),
                    )
                })
                .collect(),
        };
        let index = demand.index();
        for (destination, slots) in parts {
            for at in slots.map(|slot| object.slot_offset(piece, slot)) {
                let member = object.member_at(at);
                let share = all[member].entry(destination).or_insert(Share { bytes: 0, index });
                share.bytes +=
                    piece.slot_bytes.min(object.members[member].bytes.end.saturating_sub(at));
                share.index = share.index.max(index);
            }
        }
    }
    for (shares, member) in all.iter_mut().zip(&object.members) {
        shares.retain(|_, share| share.bytes > 0);
        let size = member.bytes.len() as u32;
        if shares.is_empty() && !homes.contains(&Home::Scratch) {
            shares.insert(Destination::Unused, Share { bytes: size, index: Index::Constant });
        } else if shares.len() == 1 {
            // Bytes that nothing touches go along with the rest.
            shares.values_mut().for_each(|share| share.bytes = size);
        }
    }
    all
}

/// The variable's declaration, or else the first line that uses it.
fn location(alloca: Value) -> Option<Location> {
    let declared = alloca.variables().iter().find_map(|variable| variable.location());
    let is_start = |user: &Value| user.intrinsic() == Some("lifetime.start");
    let started = || alloca.users().filter(is_start).find_map(Value::location);
    // A use list has the newest first.
    declared.or_else(started).or_else(|| alloca.users().filter_map(Value::location).last())
}

impl<'a> Reporter<'a> {
    pub fn new(host: &'a Host, options: &'a Options) -> Self {
        let has_listener = host.wants_remarks(options.pass);
        Reporter { host, options, has_listener, is_fragile: OnceCell::new() }
    }

    fn emit(&self, remark: Remark) {
        self.host.emit(self.options.pass, &remark);
    }

    /// Starts a remark with "'window' (80 bytes) in kernel 'blur'".
    fn about(&self, kind: RemarkKind, name: &'static str, alloca: Value) -> Remark {
        let variable = alloca.variables().first().map_or_else(|| alloca.name(), |v| v.name());
        let remark = Remark::new(kind, name, location(alloca));
        let remark = match variable.as_str() {
            "" => remark.text("a private object"),
            _ => remark.text("'").field("Variable", variable).text("'"),
        };
        let remark = match alloca.static_alloca_size() {
            Some(bytes) => remark.text(" (").field("Bytes", bytes).text(" bytes)"),
            None => remark,
        };
        let function = self.host.function();
        let kind = if function.is_kernel() { " in kernel '" } else { " in function '" };
        remark.text(kind).field("Kernel", function.source_name()).text("'")
    }

    /// Goes on with what became of a share.
    fn about_share(&self, remark: Remark, member: &Member, share: Share, verb: &str) -> Remark {
        match share.bytes == member.bytes.len() as u32 {
            true => remark.text(format!(" {verb}")),
            false => remark
                .text(format!(" {verb} with "))
                .field("PartBytes", share.bytes)
                .text(" of its bytes"),
        }
    }

    pub fn inlined(&self, call: Value, alloca: Value) {
        if let Some(callee) = call.callee().filter(|_| self.has_listener) {
            let remark = self.about(RemarkKind::Passed, "Inlined", alloca).text(" is passed to '");
            self.emit(
                remark.field("Callee", callee.source_name()).text("', which is inlined to free it"),
            );
        }
    }

    pub fn promoted(&self, study: &Study, plan: &Plan) {
        if !self.has_listener {
            return;
        }
        let objects = study.survey.objects.iter().zip(&study.problem.objects);
        for ((object, candidate), homes) in objects.zip(&plan.homes) {
            let obstacle = self.lds_obstacle(study, candidate);
            for (member, shares) in object.members.iter().zip(shares(object, candidate, homes)) {
                let pin = object.pin.filter(|&pin| pins::honours(&shares, pin));
                for (destination, share) in shares {
                    if let Some((name, verb, why)) = wording(object, destination, share.index) {
                        let why = match (destination, share.index, pin, &obstacle) {
                            (Destination::Registers | Destination::Lds, _, Some(pin), _) => {
                                pins::reason(member.alloca, pin).into()
                            }
                            (Destination::Registers, Index::Divergent, _, Some(obstacle)) => {
                                format!("{why}; {obstacle}")
                            }
                            _ => why.into(),
                        };
                        let remark = self.about(RemarkKind::Passed, name, member.alloca);
                        let remark = self.about_share(remark, member, share, verb);
                        self.emit(remark.text(": ").field("Reason", why));
                    }
                }
            }
        }
    }

    pub fn outcome(&self, study: &Study, plan: &Plan) {
        self.promoted(study, plan);
        self.refused(&study.survey.refused);
        self.left_in_scratch(study, plan);
        self.pins_not_honoured(study, plan);
        if self.has_listener && study.problem.is_entry_point {
            let registers = plan::likely_registers(plan.pressure);
            let remark = (Remark::new(RemarkKind::Analysis, "Pressure", None).text("'"))
                .field("Kernel", self.host.function().source_name())
                .text("' is estimated to need ")
                .field("Registers", registers)
                .text(" vector registers, and was planned for ")
                .field("Waves", plan.waves)
                .text(if plan.waves == 1 { " wave" } else { " waves" })
                .text(" with the goal '")
                .field("Goal", self.options.goal.name())
                .text("'");
            self.emit(remark);
        }
    }
}

/// A remark's name, what happened, and why.
fn wording(
    object: &Object,
    destination: Destination,
    index: Index,
) -> Option<(&'static str, &'static str, &'static str)> {
    use Destination::*;
    let why = match (destination, index) {
        (Scratch, _) => return None,
        (Unused, _) => "once optimised, no value is both written and read there",
        (Constant, _) => "each byte only ever receives one constant",
        (Lds, _) if object.is_volatile => "it is volatile, so it must stay in memory",
        (Registers, Index::Constant) => "every index is constant",
        (Registers, Index::Uniform) => "every index is the same in all lanes",
        (Registers, Index::Divergent) => {
            "lanes index it apart, and selects are the cheapest way that fits"
        }
        (Lds, Index::Constant) => "the registers are needed for other values",
        (Lds, Index::Uniform) => "an LDS access is the cheapest way to index it that fits",
        (Lds, Index::Divergent) => "lanes index it apart, which costs nothing extra in LDS",
    };
    let (name, verb) = match destination {
        Registers => ("Registers", "moves to registers"),
        Lds => ("Lds", "moves to LDS"),
        Constant => ("Constant", "becomes a constant table"),
        Unused | Scratch => ("Unused", "is dropped"),
    };
    Some((name, verb, why))
}
