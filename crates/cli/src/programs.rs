//! Decides which sources are linked together.
//!
//! A compilation database has no links. Where it names CMake's targets, each is a program that takes
//! from the others only what it lacks, as from libraries. Otherwise all sources are one program.

use std::collections::HashMap;

use crate::invocation::Route;
use crate::language::Language;
use crate::source::Source;

/// Sources, by their positions.
#[derive(Debug, PartialEq)]
pub struct Program {
    pub members: Vec<usize>,
    pub libraries: Vec<usize>,
}

/// `routes` has one for each source. A source that needs no link is in no program.
pub fn group(sources: &[Source], routes: &[Route]) -> Vec<Program> {
    let is_hip = |at: usize| sources[at].language == Language::Hip;
    let shared = || (0..sources.len()).filter(|&at| routes[at] == Route::SharedLink);
    let mut programs: Vec<Vec<usize>> = Vec::new();
    let (mut by_key, mut builds_of_file) = (HashMap::new(), HashMap::new());
    for at in shared() {
        let Source { target, file, .. } = &sources[at];
        // Two builds of one file define the same symbols, so they cannot be in one program.
        let builds = builds_of_file.entry((target, file)).or_insert(0);
        *builds += 1;
        let program = *by_key.entry((is_hip(at), target, *builds)).or_insert_with(|| {
            programs.push(Vec::new());
            programs.len() - 1
        });
        programs[program].push(at);
    }

    let with_libraries = |members: Vec<usize>| {
        let is_own = |at: usize| members.iter().any(|&own| sources[own].file == sources[at].file);
        let libraries = shared().filter(|&at| is_hip(at) == is_hip(members[0]) && !is_own(at));
        Program { libraries: libraries.collect(), members }
    };
    let alone = (0..sources.len()).filter(|&at| routes[at] == Route::OwnLink);
    let alone = alone.map(|at| Program { members: vec![at], libraries: Vec::new() });
    programs.into_iter().map(with_libraries).chain(alone).collect()
}
