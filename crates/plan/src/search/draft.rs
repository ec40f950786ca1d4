//! A plan while the search weighs it: homes, but no lowerings yet.

use crate::lowering;
use crate::plan::{Home, ObjectPlan, Outlook, Placement, Plan, Shortfall};
use crate::problem::{Object, ObjectId, Partition, PartitionId, Problem};
use index_vec::IndexVec;
use wavelift_model::timing::Cycles;
use wavelift_model::{Bytes, Registers, Waves};

/// Something for each partition of each object.
pub type PerPartition<T> = IndexVec<ObjectId, IndexVec<PartitionId, T>>;

pub fn per_partition<T>(
    problem: &Problem,
    make: impl Fn(&Object, &Partition) -> T,
) -> PerPartition<T> {
    let each = |object: &Object| object.partitions.iter().map(|p| make(object, p)).collect();
    problem.objects.iter().map(each).collect()
}

#[derive(Clone)]
pub struct Draft {
    pub homes: PerPartition<Home>,
    pub shortfalls: IndexVec<ObjectId, Option<Shortfall>>,
    pub waves: Waves,
    pub pressure: Registers,
    /// For each lane.
    pub lds: Bytes,
    /// It has more values than fit in VGPRs, where the AGPRs have a file of their own.
    pub needs_agpr_file: bool,
    /// Its budget has no vectors, so that a trial has a plan that spills less.
    pub is_fallback: bool,
}

impl Draft {
    /// Takes over another's reasons for what both leave in scratch, and `rest` for the rest.
    pub fn explain_as(&mut self, other: &Draft, rest: impl Fn(Shortfall) -> Shortfall) {
        for (own, other) in self.shortfalls.iter_mut().zip(&other.shortfalls) {
            *own = own.map(|own| other.unwrap_or_else(|| rest(own)));
        }
    }

    pub fn frees_all(&self) -> bool {
        self.shortfalls.iter().all(Option::is_none)
    }

    pub fn lower(self, problem: &Problem) -> Plan {
        let place = |(partition, home): (&Partition, Home)| {
            let lowerings = partition.patterns().map(|p| lowering::in_home(partition, p, &home));
            Placement { lowerings: lowerings.collect(), home }
        };
        let objects = (problem.objects.iter().zip(self.homes).zip(self.shortfalls))
            .map(|((object, homes), shortfall)| ObjectPlan {
                partitions: object.partitions.iter().zip(homes).map(place).collect(),
                shortfall,
            })
            .collect();
        let ratio = Cycles { scratch_hits: 1.0, scratch_competes: 1.0 };
        Plan {
            objects,
            waves: self.waves,
            pressure: self.pressure,
            ratio,
            mean_ratio: 1.0,
            outlook: Outlook::NoGain,
        }
    }
}
