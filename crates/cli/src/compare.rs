//! Compiles both sides of every source, and then links those that need it, in parallel.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use anyhow::{Context, Result};

use crate::build::{Build, Compile, Link, Side, Workspace};
use crate::counts::{self, CountsByFile};
use crate::flags::plugin;
use crate::inputs::{self, Purpose};
use crate::interrupt::Deferral;
use crate::invocation::Route;
use crate::options::Options;
use crate::programs::{self, Program};
use crate::report::{Report, Unit};
use crate::source::Inputs;
use crate::toolchain::Toolchain;
use crate::{folders, launches, output, parallel};

const SIDES: [Side; 2] = [Side::Stock, Side::Wavelift];

pub fn inputs(options: &Options) -> Result<Inputs> {
    let purpose = Purpose::Compare { mcpu: &options.mcpu };
    inputs::collect(&options.files, &options.compilers.clang_flags, purpose)
}

/// Warns that a run will not judge the code that the build ships. `tune` has a launches file of its own.
pub fn note_other_settings(options: &Options, inputs: &Inputs, has_launches: bool) {
    let settings: BTreeSet<&String> = inputs.sources.iter().flat_map(|it| &it.settings).collect();
    for setting in settings {
        let goal = setting.strip_prefix(plugin::GOAL).filter(|&it| it != options.goal.name());
        let file = setting.strip_prefix(plugin::LAUNCHES).filter(|_| !has_launches);
        for flag in goal
            .map(|it| format!("--goal {it}"))
            .into_iter()
            .chain(file.map(|it| format!("--launches {it}")))
        {
            output::say(&format!(
                "note: your build has -{setting}, and this run does not; add {flag}"
            ));
        }
    }
}

pub fn run(options: &Options, inputs: &Inputs) -> Result<Report> {
    let counts = match &options.counts {
        Some(path) => counts::read(path, inputs)
            .with_context(|| format!("cannot use the counts in {}", path.display()))?,
        None => CountsByFile::new(),
    };
    let listed = options.launches.as_deref().map(launches::read).transpose()?;
    let listed = listed.unwrap_or_default().index();
    // Made before the temporary directory, and so dropped after it.
    let _deferral = Deferral::start()?;
    let temporary = tempfile::Builder::new().prefix("wavelift-").tempdir()?;
    let toolchain = Toolchain::find(options)?;
    let sources = &inputs.sources;
    let root = options.keep.as_deref().unwrap_or(temporary.path());
    let directories = folders::make(root, sources, options.reuse_stock)?;

    let places: Vec<_> =
        directories.into_iter().map(|directory| (directory, OnceLock::new())).collect();
    let mut compiles = Vec::new();
    for (source, (directory, invocation)) in sources.iter().zip(&places) {
        compiles.extend(SIDES.map(|side| Compile {
            workspace: Workspace { options, toolchain: &toolchain, source, side, directory },
            invocation,
            counts: counts.get(&source.name).and_then(|sides| sides.get(&side)),
        }));
    }
    let at_once = options.compilers.jobs;
    let compiled =
        parallel::map(&compiles, at_once, |job| &job.workspace.source.name, Compile::run)?;

    let routes = places.iter().map(|(_, invocation)| match invocation.get() {
        Some(Ok(invocation)) => invocation.route,
        _ => Route::Direct,
    });
    let routes: Vec<_> = routes.collect();
    let programs = programs::group(sources, &routes);
    let of_side = |side: Side, sources: &[usize]| {
        let jobs = sources.iter().map(|at| at * SIDES.len() + side as usize);
        jobs.map(|job| (&compiles[job], &compiled[job])).collect()
    };
    let link = |side, program: &Program| Link {
        members: of_side(side, &program.members),
        libraries: of_side(side, &program.libraries),
    };
    let links: Vec<_> = programs.iter().flat_map(|p| SIDES.map(|side| link(side, p))).collect();
    let linked = parallel::map(&links, at_once, |job| &job.workspace().source.name, Link::run)?;

    // A program stands in the place of its first source.
    let mut units = BTreeMap::new();
    for (at, [stock, ours]) in pairs(compiled.into_iter().map(|c| c.build)).enumerate() {
        if routes[at] == Route::Direct {
            units.insert(at, Unit::new(sources[at].name.clone(), stock, ours, options, &listed));
        }
    }
    for (Program { members, .. }, [stock, ours]) in programs.iter().zip(pairs(linked)) {
        let first = members[0];
        let mut unit = Unit::new(sources[first].name.clone(), stock, ours, options, &listed);
        if routes[first] == Route::SharedLink {
            unit.stand_for(members.iter().map(|&at| sources[at].name.clone()).collect());
        }
        units.insert(first, unit);
    }
    let unreadable = inputs.unreadable.iter().map(|entry| {
        let build = Build::failed(entry.reason.clone());
        Unit::new(entry.name.clone(), build.clone(), build, options, &listed)
    });
    Ok(Report::new(units.into_values().chain(unreadable).collect(), options, &toolchain))
}

fn pairs(builds: impl IntoIterator<Item = Build>) -> impl Iterator<Item = [Build; 2]> {
    let mut builds = builds.into_iter();
    std::iter::from_fn(move || Some([builds.next()?, builds.next()?]))
}
