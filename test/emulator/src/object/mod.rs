//! Loads a linked code object as the runtime does: its segments, relocations and kernels.

mod descriptor;
mod metadata;

use std::cell::OnceCell;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use object::read::elf::{ElfFile64, ProgramHeader};
use object::{LittleEndian, Object, ObjectSymbol, ObjectSymbolTable};
use object::{RelocationFlags, RelocationTarget, elf};

pub use descriptor::Descriptor;
pub use metadata::{KernelArgument, KernelMetadata};

use crate::disassembler::Disassembler;
use crate::isa::Instruction;
use crate::{Fault, FaultKind, Processor};

type Elf<'a> = ElfFile64<'a, LittleEndian>;

/// Where the file's address 0 is loaded.
const LOAD_ADDRESS: u64 = 0x7f00_4000_0000;
const MAX_SEGMENT_BYTES: u64 = 1 << 28;
/// The compiler may widen a scalar load up to the alignment of its data.
const SEGMENT_PADDING: u64 = 64;

const R_AMDGPU_ABS64: u32 = 3;
const R_AMDGPU_RELATIVE64: u32 = 13;
/// `s_nop 0`, on each processor.
const NOP: u32 = 0xbf80_0000;

#[derive(Clone, Default)]
pub struct Segment {
    pub address: u64,
    pub bytes: Vec<u8>,
    pub is_writable: bool,
}

pub struct Kernel {
    pub metadata: KernelMetadata,
    pub descriptor: Descriptor,
}

/// The code as waves of one size read it.
struct Decoded {
    disassembler: Disassembler,
    /// One entry for each dword.
    instructions: Vec<OnceCell<Box<Instruction>>>,
}

pub struct CodeObject {
    pub(crate) processor: Processor,
    pub(crate) data: Vec<Segment>,
    /// The name, address and size of each variable.
    pub(crate) variables: Vec<(String, u64, u64)>,
    code: Segment,
    kernels: Vec<Kernel>,
    /// For wave32 and wave64.
    decoded: [OnceCell<Decoded>; 2],
}

impl CodeObject {
    pub fn load(path: &Path) -> Result<Self> {
        let context = || format!("cannot load {}", path.display());
        Self::parse(&std::fs::read(path).with_context(context)?).with_context(context)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let file = Elf::parse(bytes).context("it is not a 64-bit ELF file")?;
        let header = file.elf_header();
        ensure!(header.e_machine.get(LittleEndian) == elf::EM_AMDGPU, "it is not for an AMD GPU");
        ensure!(
            header.e_type.get(LittleEndian) == elf::ET_DYN,
            "it is not linked; run `ld.lld -shared` on it"
        );
        let metadata = metadata::read(&file)?;
        let name = metadata.processor();
        let processor = Processor::named(name)
            .with_context(|| format!("it is for {name}; only gfx942 and gfx1100 are modelled"))?;
        let (code, mut data) = segments(&file)?;
        relocate(&file, &mut data)?;
        let variables: Vec<_> = file
            .dynamic_symbols()
            .chain(file.symbols().filter(ObjectSymbol::is_local))
            .filter(|symbol| symbol.kind() == object::SymbolKind::Data)
            .map(|symbol| Ok((symbol.name()?.to_owned(), loaded(symbol.address()), symbol.size())))
            .collect::<Result<_>>()?;
        let kernel = |metadata: KernelMetadata| {
            let missing = || format!("it has no descriptor {}", metadata.symbol);
            let symbol = variables.iter().find(|variable| variable.0 == metadata.symbol);
            let address = symbol.with_context(missing)?.1;
            let bytes = data.iter().find_map(|segment| segment.from(address)?.first_chunk());
            let descriptor = Descriptor::parse(bytes.with_context(missing)?, address, processor);
            Ok(Kernel { metadata, descriptor })
        };
        let kernels = metadata.kernels.into_iter().map(kernel).collect::<Result<_>>()?;
        Ok(Self { processor, data, variables, code, kernels, decoded: Default::default() })
    }

    pub fn kernels(&self) -> impl Iterator<Item = &str> {
        self.kernels.iter().map(|kernel| kernel.metadata.name.as_str())
    }

    pub(crate) fn kernel(&self, name: &str) -> Result<&Kernel, Fault> {
        let kernel = self.kernels.iter().find(|kernel| kernel.metadata.name == name);
        kernel.ok_or_else(|| FaultKind::BadLaunch.because(format!("there is no kernel {name}")))
    }

    pub(crate) fn instruction(&self, pc: u64, wave_size: usize) -> Result<&Instruction, Fault> {
        let decoded = self.decoded[wave_size / 64].get_or_init(|| Decoded {
            disassembler: Disassembler::new(self.processor, wave_size),
            instructions: (0..self.code.bytes.len() / 4).map(|_| OnceCell::new()).collect(),
        });
        let illegal = || FaultKind::IllegalInstruction.because(format!("no code at {pc:#x}"));
        let offset = pc.wrapping_sub(self.code.address) as usize;
        let slot = decoded.instructions.get(offset / 4).filter(|_| offset.is_multiple_of(4));
        let slot = slot.ok_or_else(illegal)?;
        if let Some(instruction) = slot.get() {
            return Ok(instruction);
        }
        let (text, size) =
            decoded.disassembler.decode(&self.code.bytes[offset..]).ok_or_else(illegal)?;
        let instruction = Instruction::decode(text, size, self.processor)?;
        Ok(slot.get_or_init(|| Box::new(instruction)))
    }

    /// An address as `llvm-objdump` shows it.
    pub(crate) fn file_address(address: u64) -> u64 {
        address.wrapping_sub(LOAD_ADDRESS)
    }

    /// The address and text of each instruction that a run has reached.
    pub fn reached(&self) -> impl Iterator<Item = (u64, &str)> {
        self.reached_instructions().map(|(index, instruction)| {
            (Self::file_address(self.code.address) + 4 * index as u64, instruction.text.as_str())
        })
    }

    fn reached_instructions(&self) -> impl Iterator<Item = (usize, &Instruction)> {
        let decoded = self.decoded.iter().filter_map(OnceCell::get);
        let slots = decoded.flat_map(|decoded| decoded.instructions.iter().enumerate());
        slots.filter_map(|(index, slot)| Some((index, &**slot.get()?)))
    }

    /// Runs `test` with `s_nop` in place of one of the [`reached`](Self::reached)
    /// instructions, and then puts the instruction back.
    pub fn without<T>(&mut self, address: u64, test: impl FnOnce(&Self) -> T) -> Option<T> {
        let index = loaded(address).wrapping_sub(self.code.address) as usize / 4;
        let size = self.reached_instructions().find(|&(own, _)| own == index)?.1.size;
        let original = self.code.bytes[4 * index..][..size].to_vec();
        self.patch(index, &NOP.to_le_bytes().repeat(size / 4));
        let result = test(self);
        self.patch(index, &original);
        Some(result)
    }

    fn patch(&mut self, index: usize, bytes: &[u8]) {
        self.code.bytes[4 * index..][..bytes.len()].copy_from_slice(bytes);
        for decoded in self.decoded.iter_mut().filter_map(OnceCell::get_mut) {
            decoded.instructions[index..][..bytes.len() / 4].fill_with(OnceCell::new);
        }
    }
}

impl Segment {
    /// The bytes from `address` on.
    pub fn from(&self, address: u64) -> Option<&[u8]> {
        self.bytes.get(address.checked_sub(self.address)? as usize..)
    }

    pub fn range(&mut self, address: u64, size: usize) -> Option<&mut [u8]> {
        self.bytes.get_mut(address.checked_sub(self.address)? as usize..)?.get_mut(..size)
    }
}

fn loaded(file_address: u64) -> u64 {
    LOAD_ADDRESS.wrapping_add(file_address)
}

/// The code, and the other segments.
fn segments(file: &Elf) -> Result<(Segment, Vec<Segment>)> {
    let (mut code, mut data) = (None, Vec::new());
    for header in file.elf_program_headers() {
        if header.p_type(LittleEndian) != elf::PT_LOAD {
            continue;
        }
        let (size, flags) = (header.p_memsz(LittleEndian), header.p_flags(LittleEndian));
        ensure!(size <= MAX_SEGMENT_BYTES, "a segment of {size} bytes is too large");
        let contents = header.data(LittleEndian, file.data()).ok().context("it is cut short")?;
        let address = loaded(header.p_vaddr(LittleEndian));
        let mut bytes = contents.to_vec();
        let padding = address.wrapping_add(size).wrapping_neg() % SEGMENT_PADDING;
        bytes.resize((size + padding) as usize, 0);
        let segment = Segment { address, bytes, is_writable: flags & elf::PF_W != 0 };
        if flags & elf::PF_X == 0 {
            data.push(segment);
        } else {
            ensure!(code.replace(segment).is_none(), "it has two segments of code");
        }
    }
    // A kernel that is all undefined behaviour compiles to nothing.
    Ok((code.unwrap_or_default(), data))
}

fn relocate(file: &Elf, data: &mut [Segment]) -> Result<()> {
    for (place, relocation) in file.dynamic_relocations().into_iter().flatten() {
        let target = match (relocation.flags(), relocation.target()) {
            (RelocationFlags::Elf { r_type: R_AMDGPU_RELATIVE64 }, _) => 0,
            (RelocationFlags::Elf { r_type: R_AMDGPU_ABS64 }, RelocationTarget::Symbol(index)) => {
                let table = file.dynamic_symbol_table().context("it has no dynamic symbols")?;
                let symbol = table.symbol_by_index(index)?;
                ensure!(!symbol.is_undefined(), "{} is undefined", symbol.name()?);
                symbol.address()
            }
            (flags, _) => bail!("it has an unknown relocation, {flags:?}"),
        };
        let value = loaded(target).wrapping_add_signed(relocation.addend());
        let bytes = data.iter_mut().find_map(|segment| segment.range(loaded(place), 8));
        bytes.context("a relocation is outside its data")?.copy_from_slice(&value.to_le_bytes());
    }
    Ok(())
}
