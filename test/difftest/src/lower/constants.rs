//! Places the module's globals, and evaluates constants.

use std::collections::HashMap;

use llvm_sys::LLVMLinkage::{LLVMInternalLinkage, LLVMPrivateLinkage};
use llvm_sys::LLVMOpcode::*;
use llvm_sys::LLVMValueKind::*;

use super::Lowered;
use super::types::{self, Index, Kind};
use crate::address::{Extent, Home, MAX_SEGMENT_OBJECT_BYTES, SEGMENT_OBJECTS, Space, region};
use crate::arith::wide;
use crate::llvm::{Module, Node};
use crate::memory::Bytes;
use crate::program::{Contents, Global, Slot};
use crate::random::hash;
use crate::value::{Column, Value, low_bits, sign_extend};

/// What an LDS array of no stated size, or an LDS argument of a synthetic launch, is given.
pub const DYNAMIC_LDS_BYTES: u64 = 32 << 10;
/// The last regions of LDS are kept for arguments.
pub const FIRST_LDS_ARGUMENT: usize = SEGMENT_OBJECTS - 256;
/// The LDS that a launch adds. Every array of no stated size starts there, and so does the end of
/// the static LDS: objects lie apart here, so that size is good only as an address.
pub const DYNAMIC_LDS: Home = Home::Lds(FIRST_LDS_ARGUMENT - 1);
pub const DYNAMIC_LDS_ADDRESS: u64 = DYNAMIC_LDS.centre() & low_bits(32);

pub struct Constants {
    module: Module,
    addresses: HashMap<Node, u64>,
    slots: HashMap<Value, Slot>,
    pub columns: Vec<Column>,
    pub globals: HashMap<Home, Global>,
}

impl Constants {
    pub fn new(module: Module) -> Self {
        let mut this = Self {
            module,
            addresses: HashMap::new(),
            slots: HashMap::new(),
            columns: Vec::new(),
            globals: HashMap::new(),
        };
        let dynamic_lds = Global {
            name: "dynamic.lds".to_owned(),
            extent: Extent { base: DYNAMIC_LDS.centre(), size: DYNAMIC_LDS_BYTES },
            contents: Contents::Undef,
            is_read_only: false,
            is_exported: false,
        };
        this.globals.insert(DYNAMIC_LDS, dynamic_lds);
        let mut lds = 0..FIRST_LDS_ARGUMENT - 1;
        let placed: Vec<(Node, Home)> =
            module.globals().filter_map(|node| Some((node, this.place(node, &mut lds)?))).collect();
        // Initialisers may hold addresses, so they come second.
        for (node, home) in placed {
            let contents = this.contents(node, home).unwrap_or_else(Contents::Unsupported);
            this.globals.entry(home).and_modify(|global| global.contents = contents);
        }
        this
    }

    fn place(&mut self, node: Node, lds: &mut std::ops::Range<usize>) -> Option<Home> {
        let (name, ty) = (node.name(), node.value_type());
        let space = types::space_of(node).ok()?;
        let (home, size) = match (space, self.module.allocation_size(ty)?) {
            (Space::Flat, size) => (self.home_for(&name), size),
            (Space::Lds, 0) => {
                self.addresses.insert(node, DYNAMIC_LDS_ADDRESS);
                return None;
            }
            (Space::Lds, size @ ..=MAX_SEGMENT_OBJECT_BYTES) => (Home::Lds(lds.next()?), size),
            _ => return None,
        };
        let alignment = match node.alignment() {
            0 => self.module.abi_alignment(ty),
            stated => stated,
        };
        // A page of synthetic memory must not begin before its object.
        let base = if is_host_provided(node) { home.centre() } else { home.base(alignment) };
        self.addresses.insert(node, base & low_bits(space.width()));
        let global = Global {
            name,
            extent: Extent { base, size },
            contents: Contents::Undef,
            is_read_only: node.is_read_only(),
            is_exported: !matches!(node.linkage(), LLVMInternalLinkage | LLVMPrivateLinkage),
        };
        self.globals.insert(home, global);
        Some(home)
    }

    fn home_for(&self, name: &str) -> Home {
        let start = name.bytes().fold(0, |sum, byte| hash(sum, byte.into()));
        let regions = region::GLOBALS;
        (0..)
            .map(|attempt| hash(start, attempt) % (regions.end - regions.start))
            .map(|index| Home::Global(regions.start + index))
            .find(|home| !self.globals.contains_key(home))
            .expect("the attempts are endless")
    }

    fn contents(&self, global: Node, home: Home) -> Lowered<Contents> {
        let initializer = match global.initializer() {
            _ if matches!(home, Home::Lds(_)) => return Ok(Contents::Undef),
            Some(initializer) if !is_host_provided(global) => initializer,
            _ => return Ok(Contents::HostProvided),
        };
        if initializer.is_zero() {
            return Ok(Contents::Zero);
        }
        let mut bytes = Bytes::default();
        let mut rest = vec![(initializer, 0)];
        while let Some((constant, bit_offset)) = rest.pop() {
            let ty = constant.ty();
            if let Some(members) = types::members(self.module, ty)? {
                for (index, (_, bits)) in members.into_iter().enumerate() {
                    rest.push((member(constant, index)?, bit_offset + bits));
                }
            } else if bit_offset % 8 == 0 {
                if bytes.len() == 0 {
                    bytes.grow(self.globals[&home].extent.size as usize);
                }
                let fields = types::fields(self.module, ty)?;
                for (field, value) in fields.iter().zip(self.evaluate(constant)?) {
                    let start = (bit_offset / 8 + field.offset) as usize;
                    bytes.write(start, field.bytes(), value.stored(field.width));
                }
            } else {
                return Err("an initialiser with elements that are not whole bytes".to_owned());
            }
        }
        Ok(Contents::Bytes(bytes))
    }

    pub fn slot(&mut self, value: Value) -> Slot {
        *self.slots.entry(value).or_insert_with(|| {
            self.columns.push(Column::splat(value));
            Slot::Constant(self.columns.len() as u32 - 1)
        })
    }

    /// A value for each of the constant's slots.
    pub fn evaluate(&self, constant: Node) -> Lowered<Vec<Value>> {
        if let Some(bits) = constant.as_integer() {
            return Ok(vec![Value::known(bits)]);
        }
        if let Some(members) = types::members(self.module, constant.ty())? {
            let values = (0..members.len()).map(|index| self.evaluate(member(constant, index)?));
            return Ok(values.collect::<Lowered<Vec<_>>>()?.concat());
        }
        let kind = Kind::of(constant.ty())?;
        let unsupported = || format!("the constant {}", constant.describe());
        let uniform = |value: Value| vec![value; kind.slots()];
        Ok(match (constant.kind(), kind) {
            (LLVMPoisonValueKind, _) => uniform(Value::POISON),
            (LLVMUndefValueValueKind, Kind::Int(width)) => {
                wide::limb_widths(width).map(Value::undef).collect()
            }
            (LLVMUndefValueValueKind, _) => uniform(Value::undef(kind.width())),
            (LLVMConstantPointerNullValueKind, _) => uniform(Value::known(0)),
            (LLVMConstantIntValueKind, Kind::Int(width)) => {
                // The C API gives a wide constant only as text.
                let text = constant.describe();
                let number = text.rsplit(' ').next().and_then(|digits| digits.parse().ok());
                let limbs = wide::limbs(&number.ok_or_else(unsupported)?, width);
                limbs.into_iter().map(Value::known).collect()
            }
            (LLVMConstantFPValueKind, _) => {
                uniform(Value::known(constant.float_bits(kind.width()).ok_or_else(unsupported)?))
            }
            (LLVMGlobalVariableValueKind, _) => {
                let address = self.addresses.get(&constant);
                uniform(Value::known(*address.ok_or_else(|| format!("@{}", constant.name()))?))
            }
            (LLVMGlobalAliasValueKind, _) => self.evaluate(constant.aliasee())?,
            (LLVMConstantExprValueKind, _) if kind.width() <= 64 => {
                uniform(Value::known(self.expression(constant)? & low_bits(kind.width())))
            }
            (LLVMFunctionValueKind, _) => return Err("the address of a function".to_owned()),
            _ => return Err(unsupported()),
        })
    }

    fn expression(&self, constant: Node) -> Lowered<u64> {
        let unsupported = || format!("the constant {}", constant.describe());
        let bits = |operand: Node| match self.evaluate(operand)?.first() {
            Some(first) if types::element_count(operand.ty()) == 1 => {
                first.defined().ok_or_else(unsupported)
            }
            _ => Err(unsupported()),
        };
        let first = bits(constant.operand(0))?;
        Ok(match constant.opcode().ok_or_else(unsupported)? {
            LLVMPtrToInt | LLVMPtrToAddr | LLVMIntToPtr | LLVMTrunc | LLVMBitCast => first,
            LLVMAdd => first.wrapping_add(bits(constant.operand(1))?),
            LLVMSub => first.wrapping_sub(bits(constant.operand(1))?),
            LLVMXor => first ^ bits(constant.operand(1))?,
            LLVMAddrSpaceCast => {
                types::space_of(constant.operand(0))?.cast(types::space_of(constant)?, first)
            }
            LLVMGetElementPtr => {
                let mut address = first;
                for index in types::indices(self.module, constant)?.0 {
                    address = address.wrapping_add(match index {
                        Index::Field { offset } => offset,
                        Index::Scaled { index, bytes } => {
                            let count = sign_extend(bits(index)?, types::narrow_width_of(index)?);
                            bytes.wrapping_mul(count as u64)
                        }
                    });
                }
                address
            }
            _ => return Err(unsupported()),
        })
    }
}

fn member(constant: Node, index: usize) -> Lowered<Node> {
    let member = constant.constant_element(index as u32);
    member.ok_or_else(|| format!("the constant {}", constant.describe()))
}

fn is_host_provided(global: Node) -> bool {
    global.initializer().is_none_or(|value| global.is_externally_initialized() && value.is_zero())
}
