//! A field that holds a private address, and that nothing touches but as that pointer.

use crate::llvm::{Type, Value};

#[derive(PartialEq, Eq)]
pub struct Cell<'ir> {
    /// An alloca, and an offset in it.
    pub place: (Value<'ir>, i64),
    pub ty: Type,
    pub loads: Vec<Value<'ir>>,
    pub stores: Vec<Value<'ir>>,
    /// Writes of zeros over all of it, and maybe over more.
    pub clears: Vec<Value<'ir>>,
}
