//! Global memory and LDS. Objects, and the pages of synthetic ones, are made on first use.

use std::collections::HashMap;
use std::ops::Range;

use super::races::History;
use super::{Bytes, Synthesis, Toucher};
use crate::address::{Extent, Home, region};
use crate::program::{Contents, Field, Meaning, Program};
use crate::value::Value;
use crate::{Fault, FaultKind};

pub const PAGE_BYTES: u64 = 64;
const MAX_BYTES: usize = 64 << 20;

#[derive(Clone, Copy)]
pub enum Storage {
    /// The object's bytes lie together, from this index on.
    Whole(usize),
    /// LDS that a pass added: each byte belongs to the first work-item that touches it.
    Exclusive(usize),
    Synthetic,
}

#[derive(Clone, Copy)]
pub struct Object {
    pub extent: Extent,
    pub storage: Storage,
    pub is_read_only: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Untouched,
    Read,
    Written,
}

pub struct Shared<'a> {
    program: &'a Program,
    /// The program whose LDS may be shared between work-items.
    original: &'a Program,
    objects: HashMap<Home, Object>,
    recent_object: Option<(Home, Object)>,
    pages: HashMap<u64, usize>,
    recent_page: Option<(u64, usize)>,
    bytes: Bytes,
    /// These three run parallel to `bytes`; the last two only as far as they are needed.
    states: Vec<State>,
    owners: Vec<Option<u16>>,
    histories: Vec<History>,
    pub synthesis: Option<Synthesis>,
    pub detects_races: bool,
    pub barriers: u32,
}

impl<'a> Shared<'a> {
    pub fn new(program: &'a Program, original: &'a Program) -> Self {
        Self {
            program,
            original,
            objects: HashMap::new(),
            recent_object: None,
            pages: HashMap::new(),
            recent_page: None,
            bytes: Bytes::default(),
            states: Vec::new(),
            owners: Vec::new(),
            histories: Vec::new(),
            synthesis: None,
            detects_races: false,
            barriers: 0,
        }
    }

    /// Makes memory synthetic, with the choices that have been made so far.
    pub fn synthesize(&mut self, synthesis: Synthesis) -> Result<(), Fault> {
        let choices = synthesis.choices.clone();
        self.synthesis = Some(synthesis);
        for (address, bytes, bits) in choices {
            let index = self.index(Storage::Synthetic, address, 0)?;
            self.bytes.write(index, bytes, Value::known(bits));
            self.states[index..index + bytes].fill(State::Read);
        }
        Ok(())
    }

    pub fn add(
        &mut self,
        extent: Extent,
        contents: &Contents,
        is_read_only: bool,
    ) -> Result<Object, Fault> {
        let storage = match contents {
            Contents::HostProvided if self.synthesis.is_some() => Storage::Synthetic,
            Contents::Unsupported(why) => return Err(FaultKind::Unsupported.because(why)),
            _ => {
                let start = self.grow(extent.size)?;
                match contents {
                    Contents::Undef => {}
                    Contents::Bytes(bytes) => self.bytes.copy_in(start, bytes),
                    _ => self.bytes.fill(start, extent.size as usize, Value::known(0)),
                }
                let home = Home::of(extent.base);
                if self.is_added_lds(home) {
                    self.owners.resize(self.bytes.len(), None);
                    Storage::Exclusive(start)
                } else {
                    Storage::Whole(start)
                }
            }
        };
        let object = Object { extent, storage, is_read_only };
        self.objects.insert(Home::of(extent.base), object);
        Ok(object)
    }

    fn is_added_lds(&self, home: Home) -> bool {
        let (Home::Lds(_), Some(global)) = (home, self.program.globals.get(&home)) else {
            return false;
        };
        // GlobalOpt splits `name` into `name.0`, `name.1` and so on.
        let is_part_of = |whole: &str| {
            global.name.strip_prefix(whole).is_some_and(|suffix| {
                suffix.is_empty()
                    || suffix.starts_with('.') && suffix.chars().all(|c| c == '.' || c.is_numeric())
            })
        };
        let mut originals = self.original.globals.iter();
        // A link gathers a kernel's variables into one of LLVM's own.
        !global.name.starts_with("llvm.amdgcn.")
            && !originals.any(|(home, old)| matches!(home, Home::Lds(_)) && is_part_of(&old.name))
    }

    fn grow(&mut self, bytes: u64) -> Result<usize, Fault> {
        if bytes > (MAX_BYTES - self.bytes.len()) as u64 {
            let limit = format!("global memory is limited to {MAX_BYTES} bytes");
            return Err(FaultKind::Unsupported.because(limit));
        }
        let start = self.bytes.grow(bytes as usize);
        self.states.resize(self.bytes.len(), State::Untouched);
        if self.detects_races {
            self.histories.resize(self.bytes.len(), History::NONE);
        }
        Ok(start)
    }

    #[inline]
    pub fn object(&mut self, home: Home) -> Result<Option<Object>, Fault> {
        match self.recent_object {
            Some((recent, object)) if recent == home => Ok(Some(object)),
            _ => self.find_object(home),
        }
    }

    pub fn has_used(&self, home: Home) -> bool {
        self.objects.contains_key(&home)
    }

    fn find_object(&mut self, home: Home) -> Result<Option<Object>, Fault> {
        let object = if let Some(&object) = self.objects.get(&home) {
            object
        } else if let Some(global) = self.program.globals.get(&home) {
            self.add(global.extent, &global.contents, global.is_read_only)?
        } else if matches!(home, Home::Global(region) if region::SYNTHETIC.contains(&region))
            && self.synthesis.is_some()
        {
            self.add(Extent::unbounded(home), &Contents::HostProvided, false)?
        } else {
            return Ok(None);
        };
        self.recent_object = Some((home, object));
        Ok(Some(object))
    }

    /// Where the byte at `address`, which is `offset` into its object, is kept.
    #[inline]
    fn index(&mut self, storage: Storage, address: u64, offset: u64) -> Result<usize, Fault> {
        if let Storage::Whole(start) | Storage::Exclusive(start) = storage {
            return Ok(start + offset as usize);
        }
        let page = address - address % PAGE_BYTES;
        let start = match self.recent_page {
            Some((recent, start)) if recent == page => start,
            _ => self.find_page(page)?,
        };
        Ok(start + (address - page) as usize)
    }

    fn find_page(&mut self, page: u64) -> Result<usize, Fault> {
        let start = match self.pages.get(&page) {
            Some(&start) => start,
            None => {
                let start = self.grow(PAGE_BYTES)?;
                let synthesis = self.synthesis.as_ref().expect("only synthetic memory has pages");
                for offset in (0..PAGE_BYTES).step_by(4) {
                    let dword = Value::known(synthesis.background(page + offset));
                    self.bytes.write(start + offset as usize, 4, dword);
                }
                self.pages.insert(page, start);
                start
            }
        };
        self.recent_page = Some((page, start));
        Ok(start)
    }

    /// Reads a field at an address that is known to be in bounds.
    #[inline]
    pub fn read(
        &mut self,
        object: &Object,
        address: u64,
        field: Field,
        toucher: Toucher,
    ) -> Result<Value, Fault> {
        let bytes = field.bytes();
        if straddles_pages(object, address, bytes) {
            let byte = Field { offset: 0, width: 8, meaning: Meaning::Element };
            return (0..bytes as u64).try_fold(Value::known(0), |sum, i| {
                let Value { bits, unknown } = self.read(object, address + i, byte, toucher)?;
                let (bits, unknown) = (bits << (8 * i), unknown << (8 * i));
                Ok(Value { bits: sum.bits | bits, unknown: sum.unknown | unknown })
            });
        }
        let index = self.index(object.storage, address, address - object.extent.base)?;
        if let (Storage::Synthetic, Some(synthesis)) = (object.storage, &mut self.synthesis) {
            let states = &mut self.states[index..index + bytes];
            if !synthesis.is_replay && states.iter().all(|&state| state == State::Untouched) {
                let bits = synthesis.choose(address, field);

                self.bytes.write(index, bytes, Value::known(bits));
            }
            states.iter_mut().filter(|s| **s == State::Untouched).for_each(|s| *s = State::Read);
        }
        self.check_sharing(object, index..index + bytes, toucher, None)?;
        Ok(self.bytes.read(index, bytes))
    }

    /// Writes up to eight bytes at an address that is known to be in bounds.
    #[inline]
    pub fn write(
        &mut self,
        object: &Object,
        address: u64,
        bytes: usize,
        value: Value,
        toucher: Toucher,
    ) -> Result<(), Fault> {
        if straddles_pages(object, address, bytes) {
            return (0..bytes as u64).try_for_each(|i| {
                let byte = Value { bits: value.bits >> (8 * i), unknown: value.unknown >> (8 * i) };
                self.write(object, address + i, 1, byte, toucher)
            });
        }
        let index = self.index(object.storage, address, address - object.extent.base)?;
        self.check_sharing(object, index..index + bytes, toucher, Some(value))?;
        self.states[index..index + bytes].fill(State::Written);
        self.bytes.write(index, bytes, value);
        Ok(())
    }

    #[inline]
    fn check_sharing(
        &mut self,
        object: &Object,
        range: Range<usize>,
        toucher: Toucher,
        stored: Option<Value>,
    ) -> Result<(), Fault> {
        if let Storage::Exclusive(start) = object.storage {
            for index in range {
                let owner = *self.owners[index].get_or_insert(toucher.work_item);
                if owner != toucher.work_item {
                    return Err(FaultKind::SharedLdsSlot.because(format!(
                        "work-items {owner} and {} both use byte {} of {}",
                        toucher.work_item,
                        index - start,
                        self.name(Home::of(object.extent.base))
                    )));
                }
            }
        } else if self.detects_races && !object.is_read_only {
            let old = self.bytes.read(range.start, range.len());
            let changed = stored.map_or(0, |new| old.bits ^ new.bits | old.unknown ^ new.unknown);
            for (history, change) in self.histories[range].iter_mut().zip(changed.to_le_bytes()) {
                if history.races(toucher, self.barriers, stored.is_some(), change != 0) {
                    let name = self.name(Home::of(object.extent.base));
                    return Err(FaultKind::Race.because(format!("work-items race on {name}")));
                }
            }
        }
        Ok(())
    }

    pub fn name(&self, home: Home) -> String {
        match (self.program.globals.get(&home), home) {
            (Some(global), _) => format!("@{}", global.name),
            (_, Home::Global(region::DISPATCH_PACKET)) => "the dispatch packet".to_owned(),
            (_, Home::Global(region::IMPLICIT_ARGUMENTS)) => "the implicit arguments".to_owned(),
            (_, Home::Global(number)) if region::SYNTHETIC.contains(&number) => {
                format!("buffer{}", number - region::SYNTHETIC.start)
            }
            (_, Home::Global(number)) => format!("arg{}", number - region::FIRST_ARGUMENT),
            (_, Home::Lds(_)) => "an LDS argument".to_owned(),
            (_, Home::Private(_)) => "an alloca".to_owned(),
        }
    }

    /// The address that offsets into an object are counted from.
    pub fn origin(&self, home: Home) -> u64 {
        self.program.globals.get(&home).map_or(home.centre(), |global| global.extent.base)
    }

    /// The memory that the host may find changed, by address: whole objects, and written pages.
    pub fn results(&self) -> Vec<Extent> {
        let is_visible = |home: Home| {
            matches!(home, Home::Global(_))
                && self.program.globals.get(&home).is_none_or(|global| global.is_exported)
        };
        let objects = self.objects.iter().filter_map(|(&home, object)| {
            let is_whole = matches!(object.storage, Storage::Whole(_));
            (is_whole && !object.is_read_only && is_visible(home)).then_some(object.extent)
        });
        let pages = self.pages.iter().filter_map(|(&base, &start)| {
            let is_written = self.states[start..][..PAGE_BYTES as usize].contains(&State::Written);
            is_written.then_some(Extent { base, size: PAGE_BYTES })
        });
        let mut results: Vec<Extent> = objects.chain(pages).collect();
        results.sort_by_key(|extent| extent.base);
        results
    }

    /// One of this or another run's `results`, if this run's program has it.
    pub fn view(&mut self, extent: Extent) -> Result<Option<View<'_>>, Fault> {
        let start = match self.object(Home::of(extent.base))? {
            Some(Object { storage: Storage::Synthetic, .. }) => self.find_page(extent.base)?,
            Some(object) if object.extent.size == extent.size => {
                self.index(object.storage, 0, 0)?
            }
            _ => return Ok(None),
        };
        let (bits, unknown) = self.bytes.slices(start, extent.size as usize);
        Ok(Some(View { bits, unknown, states: &self.states[start..][..bits.len()] }))
    }
}

pub struct View<'a> {
    pub bits: &'a [u8],
    pub unknown: &'a [u8],
    states: &'a [State],
}

impl View<'_> {
    /// The bytes that were written with at least one defined bit.
    pub fn defined_writes(&self) -> u64 {
        let bytes = self.states.iter().zip(self.unknown);
        bytes.filter(|&(&state, &unknown)| state == State::Written && unknown != 0xff).count()
            as u64
    }
}

#[inline]
fn straddles_pages(object: &Object, address: u64, bytes: usize) -> bool {
    matches!(object.storage, Storage::Synthetic) && address % PAGE_BYTES + bytes as u64 > PAGE_BYTES
}
