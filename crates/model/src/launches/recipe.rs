//! A recipe as the launches file holds it. `docs/tune.md` describes the fields.

use std::collections::BTreeSet;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

const HOMES: [&str; 6] = ["registers", "vectors", "lds", "constant", "unused", "scratch"];

/// With no field but `code`, it leaves the function to stock LLVM.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"an object such as {"code": "…", "homes": ["lds"]}"#)]
pub struct Recipe {
    /// A hash of the function and its callees, as they were when it was chosen.
    pub code: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub withhold: Vec<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bound: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub waves: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "homes")]
    pub homes: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub edits: BTreeSet<Edit>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep_calls: BTreeSet<String>,
}

/// A misspelt home would otherwise only make the recipe stale.
fn homes<'de, D: Deserializer<'de>>(reader: D) -> Result<Vec<String>, D::Error> {
    let tidy = |text: &String| {
        let parts = text.split('+').map(|part| part.split_whitespace().collect::<Vec<_>>());
        let parts = parts.map(|words| match words[..] {
            [home] if HOMES.contains(&home) => Ok(home.into()),
            [home, bytes] if HOMES.contains(&home) && bytes.parse::<u32>().is_ok() => {
                Ok(words.join(" "))
            }
            _ => Err(D::Error::custom(format!(
                "unknown home {text:?}, expected one of {}, or bytes as in \"lds 64 + registers 32\"",
                HOMES.join(", ")
            ))),
        });
        Ok(parts.collect::<Result<Vec<String>, _>>()?.join(" + "))
    };
    Vec::<String>::deserialize(reader)?.iter().map(tidy).collect()
}

/// Those that are either made or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edit {
    SplitFields,
    Variants,
    Inline,
    VectorSelects,
    InlineFrames,
    PhiSelects,
    GuardStacks,
    PackFlags,
    VectorObjects,
    FoldPermutes,
}

/// What the plugin tells `wavelift tune` of one function.
#[derive(Debug, Serialize, Deserialize)]
pub struct Candidates {
    pub is_kernel: bool,
    /// The chosen one, and then the others that were compiled, from better to worse.
    pub ranked: Vec<Candidate>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    pub recipe: Recipe,
    /// Modelled, to stock LLVM's.
    pub time_ratio: f64,
    /// Why the model would not take it over stock LLVM's code.
    pub refusal: Option<String>,
}

impl Recipe {
    pub fn stock(code: &str) -> Recipe {
        Recipe { code: code.into(), ..Recipe::default() }
    }

    pub fn is_stock(&self) -> bool {
        *self == Recipe::stock(&self.code)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
