//! What every remark on a variable has in common.

use super::shares::Share;
use crate::config::Config;
use crate::llvm::{Location, PassContext, Remark, RemarkKind, Value};
use crate::promote::object::Member;
use std::cell::OnceCell;

pub struct Reporter<'a> {
    pub(super) context: &'a PassContext,
    pub(super) config: &'a Config,
    pub has_listener: bool,
    pub(super) is_fragile: OnceCell<bool>,
}

/// The variable's declaration, or else the first line that uses it.
fn location(alloca: Value) -> Option<Location> {
    let declared = alloca.variables().iter().find_map(|variable| variable.location());
    let is_start = |user: &Value| user.intrinsic() == Some("lifetime.start");
    let started = || alloca.users().filter(is_start).find_map(Value::location);
    // A use list has the newest first.
    declared.or_else(started).or_else(|| alloca.users().filter_map(Value::location).last())
}

impl<'a> Reporter<'a> {
    pub fn new(context: &'a PassContext, config: &'a Config) -> Self {
        let has_listener = context.wants_remarks(config.scope.pass_name());
        Reporter { context, config, has_listener, is_fragile: OnceCell::new() }
    }

    pub fn emit(&self, remark: Remark) {
        self.context.emit(self.config.scope.pass_name(), &remark);
    }

    /// Starts a remark with "'window' (80 bytes) in kernel 'blur'".
    pub(super) fn about(&self, kind: RemarkKind, name: &'static str, alloca: Value) -> Remark {
        let variable = alloca.variables().first().map_or_else(|| alloca.name(), |v| v.name());
        let remark = Remark::new(kind, name, location(alloca));
        let remark = match variable.as_str() {
            "" => remark.text("a private object"),
            _ => remark.text("'").field("Variable", variable).text("'"),
        };
        let remark = match alloca.static_alloca_size() {
            Some(bytes) => remark.text(" (").field("Bytes", bytes).text(" bytes)"),
            None => remark,
        };
        let function = self.context.function();
        let kind = if function.is_kernel() { " in kernel '" } else { " in function '" };
        remark.text(kind).field("Kernel", function.source_name()).text("'")
    }

    /// Goes on with what became of a share.
    pub(super) fn about_share(
        &self,
        remark: Remark,
        member: &Member,
        share: Share,
        verb: &str,
    ) -> Remark {
        match share.bytes == member.bytes.len() as u32 {
            true => remark.text(format!(" {verb}")),
            false => remark
                .text(format!(" {verb} with "))
                .field("PartBytes", share.bytes)
                .text(" of its bytes"),
        }
    }
}
