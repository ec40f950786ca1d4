//! Joins what the sources and the traces say of each kernel.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Component, PathBuf};

use wavelift_model::launches::{Findings, Place, Shape, Sizes, plain_name, without_suffix};

use super::trace::Trace;
use crate::{output, text};

const PICKED_BY_RUNTIME: &str =
    "hipOccupancyMaxPotentialBlockSize picks its size, and ignores a bound";

#[derive(Default)]
pub struct Kernels {
    /// By symbol. `static` kernels of one name are one, as the file cannot tell them apart.
    pub all: BTreeMap<String, Kernel>,
    pub has_sources: bool,
}

#[derive(Default)]
pub struct Kernel {
    pub signature: String,
    /// Otherwise only a trace has it.
    pub is_defined: bool,
    /// Of the launches in the sources that are known.
    pub known: Sizes,
    /// Why others are not.
    obstacles: BTreeSet<(Option<Place>, String)>,
    pub observed: BTreeSet<Shape>,
    /// The runtime picks its size without a look at its bound, so no trace tells of another run.
    is_sized_by_runtime: bool,
}

impl Kernel {
    /// Why the sources do not prove its sizes, and where that shows.
    pub fn obstacle(&self) -> Option<(&str, Option<&Place>)> {
        match self.obstacles.iter().min_by_key(|(place, _)| place.is_none()) {
            Some((place, _)) if self.is_sized_by_runtime => {
                Some((PICKED_BY_RUNTIME, place.as_ref()))
            }
            Some((place, reason)) => Some((reason, place.as_ref())),
            None => {
                self.known.listed().is_empty().then_some(("these sources never launch it", None))
            }
        }
    }

    /// Whether the sources show every launch, and no trace says otherwise.
    pub fn is_proved(&self) -> bool {
        self.obstacle().is_none() && self.observed.iter().all(|&seen| self.allows(seen))
    }

    fn allows(&self, seen: Shape) -> bool {
        covers(&self.known.exact, seen) || self.known.is_in_range(seen)
    }

    pub fn shapes(&self) -> BTreeSet<Shape> {
        let new = self.observed.iter().copied().filter(|&seen| !self.allows(seen));
        self.known.listed().into_iter().chain(new).collect()
    }

    /// A profiler may give the symbol, the signature, or just the function's name.
    fn names(&self, symbol: &str) -> BTreeSet<String> {
        let qualified = text::demangled(symbol);
        let bare = text::without_arguments(&qualified).rsplit("::").next();
        [symbol, &self.signature, bare.unwrap_or(symbol)].map(plain_name).into()
    }
}

/// By the number of work-items, which is all that some traces give.
pub fn covers(shapes: &BTreeSet<Shape>, shape: Shape) -> bool {
    shapes.iter().any(|known| known.lanes() == shape.lanes())
}

/// Without `.` and `..`, so that a header has one name from every source.
fn normal(place: Place) -> Place {
    let mut file = PathBuf::new();
    for part in place.file.components() {
        if part != Component::ParentDir || !file.pop() {
            file.push(part);
        }
    }
    Place { file, ..place }
}

/// From the working directory, so that it is the same in each checkout.
pub fn shown(place: &Place) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    format!("{}:{}", place.file.strip_prefix(here).unwrap_or(&place.file).display(), place.line)
}

pub fn sizes(shapes: &BTreeSet<Shape>) -> String {
    shapes.iter().map(Shape::to_string).collect::<Vec<_>>().join(", ")
}

impl Kernels {
    pub fn of(findings: Findings) -> Kernels {
        let mut all = BTreeMap::<String, Kernel>::new();
        let mut symbols = HashMap::<String, BTreeSet<String>>::new();
        for definition in &findings.definitions {
            let kernel = all.entry(definition.symbol.clone()).or_default();
            kernel.signature.clone_from(&definition.signature);
            kernel.is_defined = true;
            for host_symbol in &definition.host_symbols {
                kernel.is_sized_by_runtime |= findings.sized_by_runtime.contains(host_symbol);
                symbols.entry(host_symbol.clone()).or_default().insert(definition.symbol.clone());
            }
        }
        for used in findings.uses {
            for symbol in symbols.get(&used.host_symbol).into_iter().flatten() {
                let kernel = all.get_mut(symbol).expect("a defined kernel");
                match &used.shapes {
                    Ok(shapes) => kernel.known.add(shapes),
                    Err(why) => {
                        kernel.obstacles.extend([(used.place.clone().map(normal), why.clone())])
                    }
                }
            }
        }
        Kernels { all, has_sources: true }
    }

    pub fn observe(&mut self, trace: Trace) {
        if !self.has_sources {
            for (name, shapes) in trace {
                let name = without_suffix(&name).to_owned();
                let kernel = self.all.entry(name.clone()).or_default();
                kernel.signature = text::full_signature(&name);
                kernel.observed.extend(shapes);
            }
            return;
        }
        let mut seen = HashMap::<String, BTreeSet<Shape>>::new();
        for (name, shapes) in &trace {
            seen.entry(plain_name(name)).or_default().extend(shapes);
        }
        let mut strangers: BTreeSet<&String> = seen.keys().collect();
        for (symbol, kernel) in &mut self.all {
            for name in kernel.names(symbol) {
                let counts = !kernel.is_sized_by_runtime || kernel.obstacles.is_empty();
                kernel.observed.extend(seen.get(&name).filter(|_| counts).into_iter().flatten());
                strangers.remove(&name);
            }
        }
        if let Some(first) = strangers.first() {
            let count = text::counted(strangers.len(), "traced kernel");
            output::say(&format!("left out {count} that no source defines, such as {first}"));
        }
    }
}
