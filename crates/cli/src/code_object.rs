//! Reads the figures that the runtime would see, from a code object and its metadata note.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};
use object::elf::{EM_AMDGPU, FileHeader64};
use object::read::elf::{ElfFile64, FileHeader, SectionHeader};
use object::{Endianness, LittleEndian, Object, ObjectSymbol, SymbolKind};
use serde::{Deserialize, Serialize};
use wavelift_cost::Kernel;

const NT_AMDGPU_METADATA: u32 = 32;

/// What is known of one kernel on one side. All but the cycles is exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Figures {
    pub scratch: u64,
    pub dynamic_stack: bool,
    pub vgprs: u64,
    pub agprs: u64,
    pub sgprs: u64,
    pub vgpr_spills: u64,
    pub sgpr_spills: u64,
    pub lds: u64,
    pub occupancy: u64,
    pub max_occupancy: u64,
    pub code_size: u64,
    /// These two are at the size that the kernel is judged by.
    pub estimated_cycles: f64,
    pub launch_occupancy: f64,
    #[serde(skip)]
    pub bound: u32,
    #[serde(skip)]
    pub required_size: Option<u32>,
}

impl Figures {
    pub fn has_scratch(&self) -> bool {
        self.scratch > 0 || self.dynamic_stack
    }
}

#[derive(Deserialize)]
struct Metadata {
    #[serde(rename = "amdhsa.kernels")]
    kernels: Vec<KernelMetadata>,
}

#[derive(Deserialize)]
struct KernelMetadata {
    #[serde(rename = ".symbol")]
    descriptor: String,
    #[serde(rename = ".private_segment_fixed_size")]
    scratch: u64,
    #[serde(rename = ".uses_dynamic_stack", default)]
    dynamic_stack: bool,
    #[serde(rename = ".vgpr_count")]
    vgprs: u64,
    #[serde(rename = ".agpr_count", default)]
    agprs: u64,
    #[serde(rename = ".sgpr_count")]
    sgprs: u64,
    #[serde(rename = ".vgpr_spill_count")]
    vgpr_spills: u64,
    #[serde(rename = ".sgpr_spill_count")]
    sgpr_spills: u64,
    #[serde(rename = ".group_segment_fixed_size")]
    lds: u64,
    #[serde(rename = ".max_flat_workgroup_size")]
    bound: u32,
    #[serde(rename = ".reqd_workgroup_size")]
    required_shape: Option<[u32; 3]>,
}

/// All the parts of one.
#[derive(Default)]
pub struct CodeObject {
    kernels: Vec<KernelMetadata>,
    function_sizes: HashMap<String, u64>,
    defined: BTreeSet<String>,
    needed: BTreeSet<String>,
}

impl CodeObject {
    /// The first that lies, uncompressed, in a host's object.
    pub fn embedded_in(host: &[u8]) -> Result<Self> {
        let is_for_gpu = |bytes: &&[u8]| {
            FileHeader64::<LittleEndian>::parse(*bytes)
                .is_ok_and(|header| header.e_machine(LittleEndian) == EM_AMDGPU)
        };
        let bytes = (0..host.len()).map(|at| &host[at..]).find(is_for_gpu);
        let mut object = Self::default();
        object.add(bytes.context("nothing in the file is for AMDGPU")?)?;
        Ok(object)
    }

    pub fn add(&mut self, bytes: &[u8]) -> Result<()> {
        let elf = ElfFile64::<Endianness>::parse(bytes)?;
        for section in elf.elf_section_table().iter() {
            for note in section.notes(elf.endian(), bytes)?.into_iter().flatten() {
                let note = note?;
                if note.name() == b"AMDGPU" && note.n_type(elf.endian()) == NT_AMDGPU_METADATA {
                    self.kernels.extend(rmp_serde::from_slice::<Metadata>(note.desc())?.kernels);
                }
            }
        }
        for symbol in elf.symbols() {
            let Ok(name) = symbol.name() else { continue };
            if !symbol.is_undefined() {
                self.defined.insert(name.to_owned());
            } else if !symbol.is_weak() {
                self.needed.insert(name.to_owned());
            }
            if symbol.kind() == SymbolKind::Text && !symbol.is_undefined() {
                self.function_sizes.insert(name.to_owned(), symbol.size());
            }
        }
        Ok(())
    }

    pub fn undefined(&self) -> Vec<String> {
        self.needed.difference(&self.defined).cloned().collect()
    }

    /// The bytes of all functions.
    pub fn code_size(&self) -> u64 {
        self.function_sizes.values().sum()
    }

    fn metadata(&self, kernel: &str) -> Result<&KernelMetadata> {
        (self.kernels.iter())
            .find(|entry| entry.descriptor.strip_suffix(".kd") == Some(kernel))
            .with_context(|| format!("the code object has no metadata for `{kernel}`"))
    }

    pub fn scratch(&self, kernel: &str) -> Result<u64> {
        Ok(self.metadata(kernel)?.scratch)
    }

    /// The figures of `kernel`, whose assembly gives what a code object does not record.
    pub fn figures(&self, kernel: &Kernel) -> Result<Figures> {
        let found = self.metadata(&kernel.name)?;
        // A function with private linkage has no symbol.
        let sizes = kernel.functions.iter().map(|function| self.function_sizes.get(&function.name));
        Ok(Figures {
            scratch: found.scratch,
            dynamic_stack: found.dynamic_stack,
            vgprs: found.vgprs,
            agprs: found.agprs,
            sgprs: found.sgprs,
            vgpr_spills: found.vgpr_spills,
            sgpr_spills: found.sgpr_spills,
            lds: found.lds,
            occupancy: kernel.resources.occupancy,
            max_occupancy: kernel.resources.max_occupancy,
            code_size: sizes.sum::<Option<u64>>().unwrap_or(kernel.resources.code_size),
            estimated_cycles: 0.0,
            launch_occupancy: 0.0,
            bound: found.bound,
            required_size: found.required_shape.map(|sizes| sizes.iter().product()),
        })
    }
}
