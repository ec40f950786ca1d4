//! How a plan divides each variable among the homes.

use crate::promote::object::Object;
use std::collections::BTreeMap;
use std::ops::Range;
use wavelift_plan::{self as plan, Form, Home, Index, ObjectPlan};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Destination {
    Registers,
    Lds,
    Constant,
    Unused,
    Scratch,
}

/// The bytes of one alloca that have one destination.
#[derive(Clone, Copy)]
pub struct Share {
    pub bytes: u32,
    pub index: Index,
}

pub type Shares = BTreeMap<Destination, Share>;

/// For each member of the object.
pub fn shares(object: &Object, stated: &plan::Object, plan: &ObjectPlan) -> Vec<Shares> {
    let mut all = vec![Shares::new(); object.members.len()];
    for ((partition, demand), home) in
        object.partitions.iter().zip(&stated.partitions).zip(plan.homes())
    {
        let whole = |destination: Destination| vec![(destination, 0..partition.slots)];
        let runs: Vec<(Destination, Range<u32>)> = match home {
            Home::Scratch => whole(Destination::Scratch),
            Home::Unused => whole(Destination::Unused),
            Home::Immediates | Home::Table => whole(Destination::Constant),
            Home::Segments(segments) => (segments.iter())
                .map(|segment| (destination(segment.form), segment.slots.clone()))
                .collect(),
        };
        let index = demand.index();
        for (destination, slots) in runs {
            for at in slots.map(|slot| object.slot_offset(partition, slot)) {
                let member = object.member_at(at);
                let share = all[member].entry(destination).or_insert(Share { bytes: 0, index });
                share.bytes +=
                    partition.slot_bytes.min(object.members[member].bytes.end.saturating_sub(at));
                share.index = share.index.max(index);
            }
        }
    }
    for (shares, member) in all.iter_mut().zip(&object.members) {
        shares.retain(|_, share| share.bytes > 0);
        let size = member.bytes.len() as u32;
        if shares.is_empty() && !plan.keeps_scratch() {
            shares.insert(Destination::Unused, Share { bytes: size, index: Index::Constant });
        } else if shares.len() == 1 {
            // Bytes that nothing touches go along with the rest.
            shares.values_mut().for_each(|share| share.bytes = size);
        }
    }
    all
}

fn destination(form: Form) -> Destination {
    match form {
        Form::Scalars | Form::Vector { .. } => Destination::Registers,
        Form::Lds { .. } => Destination::Lds,
        Form::Scratch => Destination::Scratch,
    }
}
