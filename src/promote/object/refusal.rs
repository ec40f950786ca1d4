//! Why an object cannot be promoted at all.

use crate::llvm::Value;

#[derive(Clone, Copy, Debug)]
pub struct Refusal<'ir> {
    pub reason: Reason,
    /// The instruction that the model cannot express.
    pub at: Value<'ir>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It is allocated at run time, with no bound on its size or on the copies that live at once.
    Dynamic,
    TooLarge,
    TooManyAccesses,
    /// Copies out of it become a store for every few words, and the function has too many.
    LongCopies,
    PassedToCall,
    AddressStored,
    /// Its address is used as a number, which neither cancels out nor becomes a pointer again.
    AddressAsInteger,
    /// A phi, a select or a comparison pairs it with a pointer of unknown origin.
    MeetsUnknownPointer,
    Atomic,
    /// A volatile copy or fill, or a volatile access that no LDS slot could hold whole.
    VolatileShape,
    /// It is accessed as a type without a fixed layout in bytes.
    OpaqueType,
    /// It holds pointers that must not pass through integers, mixed with other data.
    NonIntegralPointer,
    UnsupportedUse,
    PinnedToScratch,
}

impl Reason {
    pub fn at<'ir>(self, instruction: Value<'ir>) -> Refusal<'ir> {
        Refusal { reason: self, at: instruction }
    }
}
