//! The families of kernels and of builds, to one of which a campaign may be confined.

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Family {
    /// Statements of every kind, on private objects of every type
    Mixed,
    /// One sort, search, queue or the like, and nothing else
    Algorithms,
    /// A wave call or an index, after loops that lanes leave apart
    Exits,
    /// Narrow products and the like, with no private object
    Arithmetic,
    /// In HIP, a variable-length array in a callee
    Frames,
    /// What C++ makes: records that point into themselves, flags, shuffles and the like
    Records,
    /// Builds that split kernels and helpers over files, and link them
    Lto,
    /// Builds with -global-isel
    GlobalIsel,
}

/// Each family of kernels, with its share of a campaign.
pub const KERNELS: [(u32, Family); 6] = [
    (50, Family::Mixed),
    (18, Family::Algorithms),
    (16, Family::Exits),
    (9, Family::Arithmetic),
    (4, Family::Records),
    (3, Family::Frames),
];
