//! What the chooser has learnt of the objects that stay in scratch.

use crate::llvm::{PassContext, Value, Weak};

#[derive(Default)]
pub struct Advice {
    /// For each such alloca, what the user could change to move it, if anything.
    pub cures: Vec<(Weak, Option<String>)>,
    /// Those that a preparation would let the analysis follow, so that their refusal is not the reason.
    pub followed: Vec<Weak>,
    /// What came of the best plan that was compiled and not taken.
    pub loss: Option<&'static str>,
}

impl Advice {
    /// Why an object stays that could move.
    pub(super) fn small_gain(&self) -> String {
        match self.loss {
            Some(loss) => format!("a trial with it moved is no better ({loss})"),
            None => "moving it would save too little time to risk any registers".into(),
        }
    }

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
