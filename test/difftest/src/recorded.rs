//! The synthetic inputs of one run of a reference, in a form that machine code can be given.

use std::collections::HashMap;

use crate::address::{Home, Space, region};
use crate::lower::DYNAMIC_LDS;
use crate::machine::Group;
use crate::memory::{PAGE_BYTES, Synthesis};
use crate::program::{Contents, Field, Meaning, Parameter};
use crate::{Argument, Fault, Launch, Module, compare};

pub type Page = [u8; PAGE_BYTES as usize];

/// Made-up memory has the addresses that it had in the reference, as it holds pointers to itself.
#[derive(Clone, Debug)]
pub struct Recorded {
    /// A pointer to global memory is a `Value`.
    pub arguments: Vec<Argument>,
    /// The variables that the host fills, each with the address of its made-up bytes.
    pub variables: Vec<(String, u64)>,
    /// Whether the kernel uses LDS that only its launch can give a size.
    pub has_dynamic_lds: bool,
    /// The reference's `Outcome::steps`.
    pub steps: u64,
    synthesis: Synthesis,
    /// The pages in which the reference chose a value.
    chosen: HashMap<u64, Page>,
    /// The pages that it wrote: their bits, and those of them that are undefined.
    written: HashMap<u64, (Page, Page)>,
}

impl Recorded {
    /// Work-items may race here. A run of [`crate::run_as_reference`] tells whether they do.
    pub fn of(reference: &Module, launch: &Launch, seed: u64) -> Result<Self, Fault> {
        let inputs = Synthesis::new(seed).allowing_races();
        let Group { mut memory, steps, .. } =
            compare::run_steered(reference, launch, Some(inputs))?;
        let synthesis = memory.synthesis.clone().expect("a launch on synthetic inputs");
        let mut chosen = HashMap::new();
        for &(address, bytes, bits) in &synthesis.choices {
            let start = address - address % PAGE_BYTES;
            let page = chosen.entry(start).or_insert_with(|| background(&synthesis, start));
            page[(address - start) as usize..][..bytes]
                .copy_from_slice(&bits.to_le_bytes()[..bytes]);
        }
        let mut written = HashMap::new();
        for extent in memory.results() {
            let page = |view: crate::memory::View| {
                Some((view.bits.try_into().ok()?, view.unknown.try_into().ok()?))
            };
            written.extend(memory.view(extent)?.and_then(page).map(|page| (extent.base, page)));
        }
        let (_, function, _) = reference.0.kernel(&launch.kernel)?;
        let parameters = function.parameters.iter().enumerate();
        let globals = reference.0.globals.values();
        let from_host = globals.filter(|global| matches!(global.contents, Contents::HostProvided));
        Ok(Self {
            arguments: parameters.map(|(at, own)| argument(&synthesis, at, own)).collect(),
            variables: from_host.map(|global| (global.name.clone(), global.extent.base)).collect(),
            has_dynamic_lds: memory.has_used(DYNAMIC_LDS),
            steps,
            synthesis,
            chosen,
            written,
        })
    }

    /// What the page at `start` holds before the launch, if it is made-up memory.
    pub fn page(&self, start: u64) -> Option<Page> {
        let Home::Global(number) = Home::of(start) else { return None };
        let arguments =
            region::FIRST_ARGUMENT..region::FIRST_ARGUMENT + self.arguments.len() as u64;
        let is_made_up =
            [arguments, region::GLOBALS, region::SYNTHETIC].iter().any(|own| own.contains(&number));
        let chosen = self.chosen.get(&start).copied();
        is_made_up.then(|| chosen.unwrap_or_else(|| background(&self.synthesis, start)))
    }

    /// The bits that the reference leaves in a page that it writes, and those that are undefined.
    pub fn written(&self, start: u64) -> Option<&(Page, Page)> {
        self.written.get(&start)
    }
}

fn background(synthesis: &Synthesis, start: u64) -> Page {
    let mut page = [0; PAGE_BYTES as usize];
    for (address, dword) in (start..).step_by(4).zip(page.chunks_mut(4)) {
        dword.copy_from_slice(&(synthesis.background(address) as u32).to_le_bytes());
    }
    page
}

fn argument(synthesis: &Synthesis, position: usize, parameter: &Parameter) -> Argument {
    let home = Home::Global(region::FIRST_ARGUMENT + position as u64);
    let fields = match (&parameter.by_reference, &parameter.fields[..]) {
        (Some((_, fields)), _) => fields,
        (_, [Field { meaning: Meaning::Pointer(Space::Flat), .. }]) => {
            return Argument::Value(home.centre().to_le_bytes().to_vec());
        }
        (_, [Field { meaning: Meaning::Pointer(Space::Lds), .. }]) => {
            return Argument::Lds(crate::lower::DYNAMIC_LDS_BYTES as u32);
        }
        _ => &parameter.fields,
    };
    let mut bytes = Vec::new();
    for &field in fields {
        let range = field.offset as usize..field.offset as usize + field.bytes();
        bytes.resize(bytes.len().max(range.end), 0);
        bytes[range]
            .copy_from_slice(&synthesis.argument(home, field).to_le_bytes()[..field.bytes()]);
    }
    Argument::Value(bytes)
}
