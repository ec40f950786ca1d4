//! Passes one record of an array, in place of the array and an offset.
//!
//! The stand-in then lies around the argument, with room on both sides for all that the callee could
//! reach. The caller moves the dwords through the argument itself, so each must be in bounds
//! wherever that points.

use super::crossing::{Form, Pointer, StandIn};
use num_integer::gcd;
use std::ops::Range;

#[derive(Clone)]
pub struct Window {
    pub operand: u32,
    /// Where the argument points in the stand-in.
    pub origin: u32,
    /// The bytes of the stand-in that are sure to lie in the alloca.
    pub safe: Range<u32>,
}

/// The form with a window for each stand-in that can have one. `None` if none can.
pub fn open(form: &Form) -> Option<(Form, Vec<Option<Window>>)> {
    let mut opened = form.clone();
    let mut windows = vec![None; form.stand_ins.len()];
    for pointer in &mut opened.pointers {
        let Pointer { operand, stand_in, first, step, last } = *pointer;
        let StandIn { bytes, alignment } = form.stand_ins[stand_in];
        let is_alone = form.pointers.iter().filter(|other| other.stand_in == stand_in).count() == 1;
        let highest = last.map(|last| first + i64::from(step) * i64::from(last));
        let highest =
            highest.filter(|&at| is_alone && step != 0 && first >= 0 && at < bytes.into());
        let Some(highest) = highest else { continue };
        let (lowest, highest) = (first as u32, highest as u32);
        let alignment = gcd(gcd(lowest, step), alignment);
        let origin = highest.next_multiple_of(alignment.max(4));
        opened.stand_ins[stand_in] = StandIn { bytes: origin + bytes - lowest, alignment };
        *pointer = Pointer { first: origin.into(), step: 0, last: Some(0), ..*pointer };
        let safe = origin - lowest..origin + bytes - highest;
        windows[stand_in] = Some(Window { operand, origin, safe });
    }
    windows.iter().any(Option::is_some).then_some((opened, windows))
}
