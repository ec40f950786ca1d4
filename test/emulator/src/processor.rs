//! The processors that are modelled.

use clap::ValueEnum;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Processor {
    Gfx942,
    Gfx1100,
}

impl Processor {
    pub const ALL: [Self; 2] = [Self::Gfx942, Self::Gfx1100];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|processor| processor.name() == name)
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Gfx942 => "gfx942",
            Self::Gfx1100 => "gfx1100",
        }
    }
}
