//! What every remark has in common.

use crate::config::Config;
use crate::llvm::{PassContext, Remark, RemarkKind};
use std::cell::OnceCell;

pub struct Reporter<'a> {
    pub(super) context: &'a PassContext,
    pub(super) config: &'a Config,
    pub has_listener: bool,
    pub(super) is_fragile: OnceCell<bool>,
}

impl<'a> Reporter<'a> {
    pub fn new(context: &'a PassContext, config: &'a Config) -> Self {
        let has_listener = context.wants_remarks(config.scope.pass_name());
        Reporter { context, config, has_listener, is_fragile: OnceCell::new() }
    }

    pub fn emit(&self, remark: Remark) {
        self.context.emit(self.config.scope.pass_name(), &remark);
    }

    pub fn function_name(&self) -> String {
        self.context.function().short_name()
    }

    /// Starts a remark with "kernel 'blur'".
    pub fn about_kernel(&self, kind: RemarkKind, name: &'static str) -> Remark {
        Remark::new(kind, name, None)
            .text("kernel '")
            .field("Kernel", self.function_name())
            .text("'")
    }
}
