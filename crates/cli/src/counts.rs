//! Reads a `--counts` file.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use wavelift_cost::Counts;

use crate::build::Side;
use crate::file;
use crate::source::Inputs;

/// Block counts by the name of a file, then by side: the two have different blocks.
pub type CountsByFile = BTreeMap<String, BTreeMap<Side, Counts>>;

pub fn read(path: &Path, inputs: &Inputs) -> Result<CountsByFile> {
    let counts: CountsByFile = serde_json_lenient::from_slice(&file::read(path)?)?;
    for (file, sides) in &counts {
        ensure!(
            inputs.sources.iter().any(|source| source.name == *file)
                || inputs.unreadable.iter().any(|entry| entry.name == *file),
            "`{file}` is not among the files"
        );
        let mut numbers = sides.values().flat_map(Counts::values).flat_map(BTreeMap::values);
        ensure!(numbers.all(|&count| count >= 0.0), "`{file}` has a negative count");
    }
    Ok(counts)
}
