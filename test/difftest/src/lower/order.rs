//! Orders blocks so that a wave, by always running the earliest block that has lanes waiting,
//! reconverges as the hardware's structured code does.
//!
//! The order is topological once back edges are left out, and each cycle is contiguous. So lanes
//! that leave a cycle wait at its exit until the others have left. Lanes that take a back edge wait
//! at an extra place after the cycle's last block, so that all lanes start each trip together. An
//! irreducible cycle is no different: its header is the block that a depth-first walk meets first.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Block(usize),
    NextTrip { header: usize },
}

enum Work {
    /// Blocks in reverse postorder, to be split into strongly connected components.
    Split(Vec<usize>),
    Emit(Place),
}

/// Block 0 is the entry. Unreachable blocks get no place.
pub fn places(successors: &[Vec<usize>]) -> Vec<Place> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (block, targets) in successors.iter().enumerate() {
        targets.iter().for_each(|&target| predecessors[target].push(block));
    }
    let mut places = Vec::new();
    let mut work = vec![Work::Split(reverse_postorder(successors))];
    let mut scratch = vec![Membership::Outside; successors.len()];
    while let Some(item) = work.pop() {
        match item {
            Work::Emit(place) => places.push(place),
            Work::Split(blocks) => {
                for component in components(&blocks, &predecessors, &mut scratch).iter().rev() {
                    let header = component[0];
                    if component.len() > 1 {
                        work.push(Work::Emit(Place::NextTrip { header }));
                        work.push(Work::Split(component[1..].to_vec()));
                    }
                    work.push(Work::Emit(Place::Block(header)));
                }
            }
        }
    }
    places
}

fn reverse_postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut seen = vec![false; successors.len()];
    seen[0] = true;
    let mut order = Vec::new();
    let mut path = vec![(0, successors[0].iter().rev())];
    while let Some((block, rest)) = path.last_mut() {
        match rest.find(|&&next| !seen[next]) {
            Some(&next) => {
                seen[next] = true;
                path.push((next, successors[next].iter().rev()));
            }
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

#[derive(Clone, Copy, PartialEq)]
enum Membership {
    Outside,
    Unassigned,
    Component(usize),
}

/// Kosaraju's second pass: the components in topological order, each in reverse postorder.
fn components(
    blocks: &[usize],
    predecessors: &[Vec<usize>],
    membership: &mut [Membership],
) -> Vec<Vec<usize>> {
    blocks.iter().for_each(|&block| membership[block] = Membership::Unassigned);
    let mut components: Vec<Vec<usize>> = Vec::new();
    for &root in blocks {
        if let Membership::Component(index) = membership[root] {
            components[index].push(root);
            continue;
        }
        let mut reaching = vec![root];
        while let Some(block) = reaching.pop() {
            if membership[block] == Membership::Unassigned {
                membership[block] = Membership::Component(components.len());
                reaching.extend(&predecessors[block]);
            }
        }
        components.push(vec![root]);
    }
    components
}
