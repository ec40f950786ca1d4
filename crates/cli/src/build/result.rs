//! What one side's build gives.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use wavelift_cost::Kernel;

use crate::code_object::Figures;
use crate::process::{Outcome, Status};
use crate::remarks::Remark;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Stock,
    Wavelift,
}

#[derive(Clone, Debug, Serialize)]
pub struct Build {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Whether the outcome, and so the time, comes from an earlier run.
    pub reused: bool,
    pub command: Vec<String>,
    /// Empty if the compile generates the code.
    pub link_command: Vec<String>,
    /// The symbols that the code uses and does not define.
    pub undefined: Vec<String>,
    /// The bytes of all functions.
    pub code_size: u64,
    /// What the reader should know to trust the figures.
    #[serde(skip)]
    pub notes: Vec<String>,
    #[serde(skip)]
    pub kernels: Vec<(Kernel, Figures)>,
    #[serde(skip)]
    pub remarks: Vec<Remark>,
}

impl Build {
    /// A build whose compiler has not run.
    pub fn failed(message: String) -> Self {
        Self {
            outcome: Outcome { status: Status::Error, message, cpu_seconds: 0.0 },
            reused: false,
            command: Vec::new(),
            link_command: Vec::new(),
            undefined: Vec::new(),
            code_size: 0,
            notes: Vec::new(),
            kernels: Vec::new(),
            remarks: Vec::new(),
        }
    }

    /// What `steps` make of a build. Their error becomes its outcome.
    pub(super) fn by(steps: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        let mut build = Self::failed(String::new());
        if let Err(error) = steps(&mut build) {
            build.outcome.status = Status::Error;
            build.outcome.message = format!("{error:#}").trim_end().into();
        }
        build
    }

    pub fn is_ok(&self) -> bool {
        self.outcome.status == Status::Ok
    }
}
