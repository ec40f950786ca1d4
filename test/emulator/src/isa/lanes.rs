//! The instructions whose whole job is to move values between lanes.

use super::syntax::{Place, Statement};

pub struct CrossLane {
    pub destination: Place,
    pub source: Place,
    pub route: Route,
}

#[derive(Clone, Copy)]
pub enum Route {
    ReadFirst,
    Read(Place),
    Write(Place),
    SwapHalves,
    /// Two SGPRs hold a lane of the row for each lane of the row.
    Rows {
        selectors: [Place; 2],
        crosses: bool,
        reads_inactive: bool,
        reads_zero: bool,
    },
    /// Through the LDS crossbar, by byte addresses: each lane pulls its value, or pushes it.
    Crossbar {
        address: Place,
        offset: u32,
        pulls: bool,
    },
}

pub fn decode(statement: &mut Statement) -> Option<CrossLane> {
    let (destination, source, route) = match (statement.opcode, &statement.places()[..]) {
        ("v_readfirstlane_b32", &[to, from]) => (to, from, Route::ReadFirst),
        ("v_readlane_b32", &[to, from, lane]) => (to, from, Route::Read(lane)),
        ("v_writelane_b32", &[to, from, lane]) => (to, from, Route::Write(lane)),
        ("v_permlane64_b32", &[to, from]) => (to, from, Route::SwapHalves),
        (name @ ("v_permlane16_b32" | "v_permlanex16_b32"), &[to, from, low, high]) => {
            let flags = statement.take_list("op_sel").unwrap_or_default();
            let [reads_inactive, reads_zero] = [0, 1].map(|index| flags.get(index) == Some(&1));
            let (selectors, crosses) = ([low, high], name.contains('x'));
            (to, from, Route::Rows { selectors, crosses, reads_inactive, reads_zero })
        }
        (name @ ("ds_bpermute_b32" | "ds_permute_b32"), &[to, address, from]) => {
            let offset = statement.take_number("offset").unwrap_or(0) as u32;
            (to, from, Route::Crossbar { address, offset, pulls: name == "ds_bpermute_b32" })
        }
        _ => return None,
    };
    Some(CrossLane { destination, source, route })
}
