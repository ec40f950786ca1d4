//! The back end cannot select a ballot that is narrower than the wave. Stock LLVM folds some away,
//! wrongly if only the upper lanes are active. Such a ballot is the low half of a full one.

use crate::llvm::{Builder, Change, Graveyard, Host, Value};
use crate::target;

const BALLOT: &str = "amdgcn.ballot";

pub fn widen(host: &Host) -> Change {
    let is_narrow = |call: &Value| {
        call.intrinsic() == Some(BALLOT)
            && call.ty().integer_bits() == Some(32)
            && !call.has_operand_bundles()
    };
    let narrow: Vec<Value> = host.function().instructions().filter(is_narrow).collect();
    if narrow.is_empty() || target::wave_size(host) == Some(32) {
        return Change::None;
    }
    let builder = Builder::new(host.function());
    let mut graveyard = Graveyard::default();
    for ballot in narrow {
        builder.before(ballot);
        let full = builder.intrinsic(BALLOT, &[builder.module.int(64)], &[ballot.operand(0)]);
        graveyard.replace(ballot, builder.resize(full, 32, false));
    }
    graveyard.bury();
    Change::Instructions
}
