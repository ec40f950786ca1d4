//! A plan that moves only the partitions that it is asked for.

use super::draft::{Draft, per_partition};
use super::tracker::ResourceTracker;
use super::{budget, candidates};
use crate::plan::{Home, Plan};
use crate::problem::{ObjectId, PartitionId, Problem};
use wavelift_model::Bytes;

/// Makes scalars of each group of partitions that fits whole in the lowest occupancy that the goal
/// allows. `None` if no group does.
pub fn as_scalars(
    problem: &Problem,
    groups: impl IntoIterator<Item = Vec<(ObjectId, PartitionId)>>,
) -> Option<Plan> {
    let mut groups = groups.into_iter().peekable();
    groups.peek()?;
    let (floor, levels) = (budget::floor(problem), budget::levels(problem));
    let lowest = *levels
        .iter()
        .rfind(|level| level.waves >= floor && !level.has_agpr_file)
        .unwrap_or(&levels[0]);
    let mut tracker = ResourceTracker::new(problem, lowest);
    let mut homes = per_partition(problem, |_, _| Home::Scratch);
    for mut group in groups {
        group.sort();
        group.dedup();
        group.retain(|&(object, partition)| homes[object][partition] == Home::Scratch);
        let partitions = group.iter().map(|&(object, id)| &problem.objects[object].partitions[id]);
        let taken: Vec<_> = (partitions.clone())
            .map(|partition| (partition, candidates::scalars(problem, partition)))
            .map_while(|(p, scalars)| tracker.fits(p, &scalars).then(|| tracker.take(p, scalars)))
            .collect();
        if taken.len() < group.len() {
            partitions
                .zip(&taken)
                .for_each(|(partition, taken)| tracker.give_back(partition, taken));
            continue;
        }
        for ((object, partition), taken) in group.into_iter().zip(taken) {
            homes[object][partition] = Home::Segments(taken.segments);
        }
    }
    homes.iter().flatten().find(|home| **home != Home::Scratch)?;
    let shortfalls = problem.objects.iter().map(|_| None).collect();
    let pressure = tracker.peak_pressure();
    Some(
        Draft {
            homes,
            shortfalls,
            waves: lowest.waves,
            pressure,
            lds: Bytes::ZERO,
            needs_agpr_file: false,
            is_fallback: false,
        }
        .lower(problem),
    )
}
