//! All that knows LLVM's own promotion: what it takes, what it gets wrong, and how it is switched.
//!
//! It runs twice. The [`early`] pass makes vectors before loops are unrolled, and the [`late`] one,
//! inside the code generator, makes vectors or uses LDS.

pub mod budget;
pub mod early;
pub mod late;
pub mod shapes;
pub mod switch;
pub mod vectors;
pub mod withheld;
