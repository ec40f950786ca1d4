//! Who else can name a global, and who else can define it.

use super::Value;
use inkwell::GlobalVisibility;
use inkwell::module::Linkage as Raw;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// No other module can name it.
    Local,
    /// Each module that names it has an equal definition, as with a template or an inline function.
    Repeated,
    /// The linker may choose another definition, so LLVM assumes nothing of this one.
    Weak,
    /// Any other, such as that of an instance that the source asks for.
    Shared,
    External,
}

impl Value<'_> {
    pub fn linkage(self) -> Linkage {
        match self.global().expect("a global").get_linkage() {
            Raw::Internal | Raw::Private => Linkage::Local,
            Raw::LinkOnceODR => Linkage::Repeated,
            Raw::WeakAny | Raw::LinkOnceAny => Linkage::Weak,
            Raw::External => Linkage::External,
            _ => Linkage::Shared,
        }
    }

    /// LLVM adds a number if the name is taken.
    pub fn rename(self, name: &str) {
        self.global().expect("a global").set_name(name);
    }

    pub fn set_linkage(self, linkage: Linkage) {
        let global = self.global().filter(|global| !global.is_declaration()).expect("a definition");
        // A local symbol can have no other.
        global.set_visibility(GlobalVisibility::Default);
        if linkage == Linkage::Local {
            // A link would drop it with its group, in favour of another module's.
            // SAFETY: the value is a definition, and null means no group.
            unsafe { llvm_sys::comdat::LLVMSetComdat(self.0, std::ptr::null_mut()) }
        }
        global.set_linkage(match linkage {
            Linkage::Local => Raw::Internal,
            Linkage::Repeated => Raw::LinkOnceODR,
            Linkage::Weak => Raw::WeakAny,
            Linkage::Shared => Raw::WeakODR,
            Linkage::External => Raw::External,
        });
    }
}
