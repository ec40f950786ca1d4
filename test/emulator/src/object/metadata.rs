//! The MessagePack note from which the runtime learns each kernel's arguments.

use anyhow::{Context, Result};
use object::LittleEndian;
use object::read::elf::ProgramHeader;
use serde::Deserialize;

use super::Elf;

const NT_AMDGPU_METADATA: u32 = 32;

#[derive(Deserialize)]
pub struct Metadata {
    #[serde(rename = "amdhsa.target")]
    target: String,
    #[serde(rename = "amdhsa.kernels")]
    pub kernels: Vec<KernelMetadata>,
}

#[derive(Deserialize)]
pub struct KernelMetadata {
    #[serde(rename = ".name")]
    pub name: String,
    #[serde(rename = ".symbol")]
    pub symbol: String,
    #[serde(rename = ".args", default)]
    pub arguments: Vec<KernelArgument>,
    #[serde(rename = ".kernarg_segment_size")]
    pub argument_bytes: u16,
    #[serde(rename = ".max_flat_workgroup_size")]
    pub max_work_items: u32,
    #[serde(rename = ".reqd_workgroup_size")]
    pub required_shape: Option<[u32; 3]>,
}

#[derive(Deserialize)]
pub struct KernelArgument {
    #[serde(rename = ".offset")]
    pub offset: u16,
    #[serde(rename = ".size")]
    pub size: u16,
    #[serde(rename = ".value_kind")]
    pub kind: String,
    #[serde(rename = ".pointee_align")]
    pub pointee_alignment: Option<u32>,
}

impl Metadata {
    /// The target is a triple of four parts, a processor and then features, each after a colon.
    pub fn processor(&self) -> &str {
        let name = self.target.splitn(5, '-').last().unwrap_or_default();
        name.split_once(':').map_or(name, |(name, _)| name)
    }
}

/// A link leaves a note for each of its objects.
pub fn read(file: &Elf) -> Result<Metadata> {
    let mut all: Option<Metadata> = None;
    for header in file.elf_program_headers() {
        let Some(mut notes) = header.notes(LittleEndian, file.data())? else { continue };
        while let Some(note) = notes.next()? {
            if note.name() == b"AMDGPU" && note.n_type(LittleEndian) == NT_AMDGPU_METADATA {
                let own: Metadata =
                    rmp_serde::from_slice(note.desc()).context("its metadata is not HSA's")?;
                match &mut all {
                    Some(all) => all.kernels.extend(own.kernels),
                    None => all = Some(own),
                }
            }
        }
    }
    all.context("it has no HSA metadata")
}
