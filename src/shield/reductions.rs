//! LLVM 22 folds the sum, difference or parity of a constant over the wave to that constant, though
//! each depends on the number of active lanes.
//!
//! Any operand may turn constant in a later pass, so every such call is marked. The constant folder
//! leaves a `nobuiltin` call alone, and the back end ignores the mark.

use crate::llvm::{Change, PassContext};

const COUNTING: [&str; 3] =
    ["amdgcn.wave.reduce.add", "amdgcn.wave.reduce.sub", "amdgcn.wave.reduce.xor"];

pub fn keep_from_folding(context: &mut PassContext) -> Change {
    let mut change = Change::None;
    for call in context.function().instructions() {
        if call.intrinsic().is_some_and(|name| COUNTING.contains(&name))
            && !call.has_call_attribute("nobuiltin")
        {
            call.add_call_attribute("nobuiltin");
            change = Change::Instructions;
        }
    }
    change
}
