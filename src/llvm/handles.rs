//! References that stay valid while the IR is freed around them.

use super::shim::{self, Opaque};
use super::{Module, PassContext, Value};

/// `WeakVH`: stays with an instruction or a global, and empties when that is deleted.
pub struct Weak(Opaque);

impl Weak {
    pub fn new(value: Value) -> Self {
        assert!(value.is_instruction() || value.is_global());
        // SAFETY: the value is live.
        Self(unsafe { shim::wavelift_weak_new(value.0) })
    }

    /// `None` also for a value of another module, which this context does not keep alive.
    pub fn get<'ir>(&self, context: &'ir PassContext) -> Option<Value<'ir>> {
        self.get_in(context.module())
    }

    pub(super) fn get_in<'ir>(&self, module: Module<'ir>) -> Option<Value<'ir>> {
        // SAFETY: the handle lives until `drop`.
        let value = Value::non_null(unsafe { shim::wavelift_weak_get(self.0) })?;
        let global = if value.is_global() { value } else { value.block().function().value() };
        (global.module() == module).then_some(value)
    }
}

impl Drop for Weak {
    fn drop(&mut self) {
        // SAFETY: the handle is ours, and is not used again.
        unsafe { shim::wavelift_weak_delete(self.0) }
    }
}

/// `WeakTrackingVH`: follows its value to whatever replaces it.
pub(super) struct Tracked(Opaque);

impl Tracked {
    pub fn new(value: Value) -> Self {
        // SAFETY: the value is live.
        Self(unsafe { shim::wavelift_tracking_new(value.0) })
    }

    /// The context must be that of the value.
    pub fn get<'ir>(&self, _: &'ir PassContext) -> Option<Value<'ir>> {
        // SAFETY: the handle lives until `drop`.
        Value::non_null(unsafe { shim::wavelift_tracking_get(self.0) })
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        // SAFETY: the handle is ours, and is not used again.
        unsafe { shim::wavelift_tracking_delete(self.0) }
    }
}
