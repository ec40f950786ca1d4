//! The extension points of the host's default pipelines.

use super::shim::{self, Opaque, Text};

#[repr(u8)]
#[derive(Clone, Copy)]
pub enum PipelinePoint {
    Start,
    EarlySimplification,
    FullLinkEarly,
    /// Where the target has just run its early promotion.
    AfterInlining,
    Peephole,
    VectorizerStart,
    /// At `Last`, but before the target's own passes.
    AheadOfLast,
    Last,
    /// The same for `FullLinkLast`.
    AheadOfFullLinkLast,
    FullLinkLast,
}

/// The host's `PassBuilder`, while the plugin registers with it.
pub struct Pipelines(pub(super) Opaque);

struct Extension {
    passes_at: Box<dyn Fn(u32) -> String>,
    /// The last answer, which the shim borrows.
    passes: String,
}

impl Pipelines {
    /// Whenever the host builds a pipeline with this point, it adds the passes that `passes_at` gives
    /// for the level of `-O`, in the syntax of `opt -passes`.
    pub fn extend(&self, point: PipelinePoint, passes_at: impl Fn(u32) -> String + 'static) {
        let extension = Extension { passes_at: Box::new(passes_at), passes: String::new() };
        // SAFETY: the builder is live. The shim owns the box, and gives it to the two functions below.
        unsafe { shim::wavelift_extend(self.0, point, Box::into_raw(Box::new(extension)).cast()) }
    }
}

// SAFETY: this and the symbol below carry the project's prefix.
#[unsafe(no_mangle)]
extern "C" fn wavelift_extension_passes(extension: &mut Extension, speed_level: u32) -> Text {
    extension.passes = (extension.passes_at)(speed_level);
    Text::of(&extension.passes)
}

#[unsafe(no_mangle)]
extern "C" fn wavelift_extension_delete(_: Box<Extension>) {}
