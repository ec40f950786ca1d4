//! What the chooser has learnt of the objects that stay in scratch.

use crate::llvm::{PassContext, Value, Weak};

#[derive(Default)]
pub struct Advice {
    /// For each such alloca, what the user could change to move it, if anything.
    pub cures: Vec<(Weak, Option<String>)>,
    /// What came of the best plan that was compiled and not taken.
    pub loss: Option<&'static str>,
}

impl Advice {
    /// The cure, or else the hint for the source.
    pub(super) fn help(&self, context: &PassContext, alloca: Value, hint: &str) -> String {
        let settings =
            if context.function().is_kernel() { "goal or launch bounds" } else { "goal" };
        match self.cures.iter().find(|(it, _)| it.get(context) == Some(alloca)) {
            Some((_, Some(cure))) => cure.clone(),
            Some((_, None)) => format!("{hint}, as no {settings} would move it"),
            None => hint.into(),
        }
    }
}
