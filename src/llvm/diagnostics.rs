//! Remarks, warnings and errors, through the host's diagnostics.

use super::shim::{self, RemarkField, Text};
use super::{Location, PassContext};
use std::ffi::CStr;
use std::fmt::Display;

#[repr(u8)]
#[derive(Clone, Copy)]
pub enum RemarkKind {
    Passed,
    Missed,
    Analysis,
    /// Shown without any `-R` flag.
    Warning,
}

/// A message in parts. The named ones become fields of the YAML record.
pub struct Remark {
    kind: RemarkKind,
    name: &'static str,
    location: Option<Location>,
    parts: Vec<(&'static str, String)>,
}

impl Remark {
    pub fn new(kind: RemarkKind, name: &'static str, location: Option<Location>) -> Self {
        Self { kind, name, location, parts: Vec::new() }
    }

    pub fn text(self, text: impl Display) -> Self {
        self.field("String", text)
    }

    pub fn field(mut self, key: &'static str, value: impl Display) -> Self {
        self.parts.push((key, value.to_string()));
        self
    }
}

impl PassContext {
    /// Whether anyone listens, so that the work of wording a remark can be skipped.
    pub fn wants_remarks(&self, pass: &'static CStr) -> bool {
        // SAFETY: the name is terminated.
        !self.state.is_copy && unsafe { shim::wavelift_remarks_enabled(&self.raw, pass.as_ptr()) }
    }

    pub fn emit(&self, pass: &'static CStr, remark: &Remark) {
        // A twin's source lines are the kernel's, where it would tell of an outcome that never runs.
        if self.state.is_copy || self.function().is_idle_twin() {
            return;
        }
        let fields: Vec<_> = (remark.parts.iter())
            .map(|(key, content)| RemarkField { key: Text::of(key), content: Text::of(content) })
            .collect();
        let location = remark.location.map_or(std::ptr::null_mut(), |location| location.0);
        // SAFETY: the strings outlive the call, and the shim accepts a null location.
        unsafe {
            shim::wavelift_remark(
                &self.raw,
                remark.kind,
                pass.as_ptr(),
                Text::of(remark.name),
                location,
                fields.as_ptr(),
                fields.len(),
            );
        }
    }

    /// Fails the compile. A pass reports the same message only once, however many functions it sees.
    pub fn error(&self, message: &str) {
        if self.state.reported_errors.borrow_mut().insert(message.into()) {
            // SAFETY: the string outlives the call.
            unsafe { shim::wavelift_error(&self.raw, Text::of(message)) }
        }
    }
}
