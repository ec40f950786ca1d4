//! All the shields, in the order in which they are raised.
//!
//! Each has a row in `docs/promotion.md`, and a test that fails without it.

use super::{
    atomics, ballots, branches, constant_copies, divisions, dot_products, flat_offsets, frame,
    frozen_halves, half_writes, halves, high_halves, indexing, lane_loops, loads, loop_exits,
    permutes, phis, products, reductions, scalar_operands, selects, sign_bytes, single_bits,
    speculation, stack_pointer, undefined_elements, wide_indices,
};
use crate::llvm::{Change, PassContext, host};

pub struct Shield {
    /// For remarks and `-wavelift-skip-shield`.
    pub name: &'static str,
    /// What LLVM would get wrong.
    pub shape: &'static str,
    pub stage: Stage,
    /// The number of LLVM's pull request, where one is known.
    pub report: Option<u32>,
    pub versions: Versions,
    pub apply: fn(&mut PassContext) -> Change,
}

/// What a shield must come before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// LLVM's first folds. Later passes may bring the shape back, so it is raised several times.
    Optimiser,
    /// The passes that follow stock's early promotion, if an array is withheld from that.
    Withholding,
    /// The layout of frames, which changes in callers shift. Even an `optnone` function needs these.
    Frames,
    BackEnd,
}

/// The major versions of LLVM that have a fault.
pub struct Versions {
    first: u32,
    fixed: u32,
}

impl Versions {
    const ALL: Versions = Versions::since(0);

    const fn between(first: u32, fixed: u32) -> Versions {
        Versions { first, fixed }
    }

    const fn since(first: u32) -> Versions {
        Versions::between(first, u32::MAX)
    }

    const fn before(fixed: u32) -> Versions {
        Versions::between(0, fixed)
    }

    /// A snapshot may have the faults of both the releases around it.
    pub fn include_host(&self) -> bool {
        !host::is_before(self.first, 0) && host::is_before(self.fixed, 1)
    }
}

pub const SHIELDS: &[Shield] = &[
    Shield {
        name: "constant-reduction",
        shape: "a reduction of a constant",
        stage: Stage::Optimiser,
        report: Some(193142),
        versions: Versions::before(23),
        apply: reductions::keep_from_folding,
    },
    Shield {
        name: "narrow-ballot",
        shape: "a ballot that is narrower than the wave",
        stage: Stage::Optimiser,
        report: None,
        versions: Versions::ALL,
        apply: ballots::widen,
    },
    Shield {
        name: "uniform-permute",
        shape: "a permute with a uniform operand",
        stage: Stage::Optimiser,
        report: None,
        versions: Versions::since(21),
        apply: permutes::hide_uniform_operands,
    },
    Shield {
        name: "constant-copy",
        shape: "an array of pointers to copies of constants",
        stage: Stage::Withholding,
        report: None,
        versions: Versions::since(21),
        apply: constant_copies::launder_addresses,
    },
    Shield {
        name: "lifted-write",
        shape: "a write to a vector whose index may be out of range",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::ALL,
        apply: speculation::clamp_inserts,
    },
    Shield {
        name: "undefined-element",
        shape: "an index into a vector with undefined elements",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::ALL,
        apply: undefined_elements::fill,
    },
    Shield {
        name: "divergent-phi",
        shape: "a divergent phi of uniform values under GlobalISel",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::ALL,
        apply: phis::mark_divergent,
    },
    Shield {
        name: "masked-ballot",
        shape: "a ballot that is masked with the active lanes under GlobalISel",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::ALL,
        apply: ballots::hide_masked,
    },
    Shield {
        name: "atomic-after-loop",
        shape: "an atomic operation on a value that a loop has made divergent",
        stage: Stage::BackEnd,
        report: Some(216296),
        versions: Versions::ALL,
        apply: atomics::mark_operands,
    },
    Shield {
        name: "wide-index",
        shape: "an index into a vector of 64-bit elements under GlobalISel",
        stage: Stage::BackEnd,
        report: Some(216698),
        versions: Versions::ALL,
        apply: wide_indices::index_dwords,
    },
    Shield {
        name: "one-bit-index",
        shape: "a write to a vector whose index is one bit",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::before(23),
        apply: single_bits::hide_indices,
    },
    Shield {
        name: "late-constant-index",
        shape: "an index into a vector that may turn constant",
        stage: Stage::BackEnd,
        report: Some(179699),
        versions: Versions::before(23),
        apply: indexing::hide_constant_indices,
    },
    Shield {
        name: "shifted-read",
        shape: "an indexed read of a vector that is shifted",
        stage: Stage::BackEnd,
        report: Some(218592),
        versions: Versions::ALL,
        apply: indexing::hide_shifted_reads,
    },
    Shield {
        name: "loaded-vector",
        shape: "an indexed read of a loaded vector",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::before(22),
        apply: loads::keep_whole,
    },
    Shield {
        name: "scalar-operand",
        shape: "a converted operand of inline assembly",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::ALL,
        apply: scalar_operands::read_again,
    },
    Shield {
        name: "zero-offset",
        shape: "an offset into scratch that may turn 0",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::before(23),
        apply: frame::hide_offsets,
    },
    Shield {
        name: "address-halves",
        shape: "a number that is part of an address",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::ALL,
        apply: selects::hide_addresses,
    },
    Shield {
        name: "float-division",
        shape: "a division of numbers of 23 or 24 bits",
        stage: Stage::BackEnd,
        report: Some(202753),
        versions: Versions::before(23),
        apply: divisions::widen_dividends,
    },
    Shield {
        name: "masked-factor",
        shape: "a 64-bit product of a masked factor",
        stage: Stage::BackEnd,
        report: Some(198729),
        versions: Versions::before(23),
        apply: products::widen_factors,
    },
    Shield {
        name: "dot-product",
        shape: "a sum with products of bytes",
        stage: Stage::BackEnd,
        report: Some(198412),
        versions: Versions::ALL,
        apply: dot_products::hide_products,
    },
    Shield {
        name: "sign-bytes",
        shape: "an `or` with bytes that a shift has filled with the sign",
        stage: Stage::BackEnd,
        report: Some(198708),
        versions: Versions::before(23),
        apply: sign_bytes::hide_from_joins,
    },
    Shield {
        name: "signed-half",
        shape: "a signed 16-bit shift whose result is widened with zeros",
        stage: Stage::BackEnd,
        report: Some(198491),
        versions: Versions::before(23),
        apply: sign_bytes::hide_in_halves,
    },
    Shield {
        name: "value-after-loop",
        shape: "a uniform value that is used after a divergent loop",
        stage: Stage::BackEnd,
        report: Some(203256),
        versions: Versions::ALL,
        apply: loop_exits::copy_inside,
    },
    Shield {
        name: "half-load",
        shape: "a load into half of a register",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::between(21, 22),
        apply: halves::avoid_all,
    },
    Shield {
        name: "mixed-half-loads",
        shape: "loads from LDS and other memory into the halves of a register",
        stage: Stage::BackEnd,
        report: Some(194477),
        versions: Versions::since(23),
        apply: halves::avoid_mixed,
    },
    Shield {
        name: "frozen-half",
        shape: "a frozen 16-bit value",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::between(21, 23),
        apply: frozen_halves::read_into_scalars,
    },
    Shield {
        name: "half-write",
        shape: "a write to a vector beside a uniform 16-bit element",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::between(21, 23),
        apply: half_writes::hide_uniform_neighbours,
    },
    Shield {
        name: "high-half",
        shape: "a divergent high half that is joined to a uniform value",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::between(23, 24),
        apply: high_halves::hide,
    },
    Shield {
        name: "flat-carry",
        shape: "a flat pointer that comes from an address below 0",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::ALL,
        apply: flat_offsets::join_steps,
    },
    Shield {
        name: "reduction-scc",
        shape: "a reduction of a divergent value",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::ALL,
        apply: lane_loops::expand_reductions,
    },
    Shield {
        name: "branch-scc",
        shape: "a uniform select in front of a branch on the same comparison",
        stage: Stage::BackEnd,
        report: Some(215829),
        versions: Versions::ALL,
        apply: branches::hide_conditions,
    },
    Shield {
        name: "restored-stack",
        shape: "the end of a variable-length array's scope",
        stage: Stage::Frames,
        report: None,
        versions: Versions::ALL,
        apply: stack_pointer::round_up,
    },
    Shield {
        name: "frame-select",
        shape: "a scalar select of an address in the frame",
        stage: Stage::BackEnd,
        report: Some(178991),
        versions: Versions::before(23),
        apply: frame::hide_chosen_addresses,
    },
    Shield {
        name: "frame-vector",
        shape: "a private variable's address in a vector",
        stage: Stage::BackEnd,
        report: None,
        versions: Versions::ALL,
        apply: frame::hide_bases_of_elements,
    },
];
