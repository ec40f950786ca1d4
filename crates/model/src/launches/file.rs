//! The launches file. `docs/launches.md` describes it. Version 2 adds recipes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json_lenient::Value;

use super::names::plain_name;
use super::recipe::Recipe;
use super::shape::Shape;
use crate::units::Lanes;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct File {
    /// By symbol, or by demangled signature.
    #[serde(deserialize_with = "each_once")]
    pub kernels: BTreeMap<String, Entry>,
    /// The kernels that have no sizes. Only people read this.
    #[serde(default)]
    pub unknown: BTreeMap<String, Unknown>,
    /// The version, and the fields that people add.
    #[serde(flatten)]
    pub others: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(expecting = r#"an object such as {"group_sizes": [[256, 1, 1]]}"#)]
pub struct Entry {
    pub name: Option<String>,
    /// `None` if they are not known, which needs a recipe. With none, the kernel gets no bound.
    #[serde(default, deserialize_with = "present")]
    pub group_sizes: Option<BTreeSet<Shape>>,
    pub origin: Option<Origin>,
    /// By processor. In version 1, a field of this name is the user's own, and stays in `others`.
    #[serde(skip)]
    pub recipe: BTreeMap<String, Recipe>,
    #[serde(flatten)]
    pub others: BTreeMap<String, Value>,
}

/// What version 2 has besides.
#[derive(Deserialize)]
struct Recipes {
    kernels: BTreeMap<String, RecipeField>,
    #[serde(flatten)]
    _rest: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
struct RecipeField {
    #[serde(default)]
    recipe: BTreeMap<String, Recipe>,
    #[serde(flatten)]
    _rest: BTreeMap<String, Value>,
}

fn present<'de, D: Deserializer<'de>>(input: D) -> Result<Option<BTreeSet<Shape>>, D::Error> {
    BTreeSet::deserialize(input).map(Some)
}

impl Entry {
    pub fn shapes(&self) -> impl Iterator<Item = Shape> + Clone {
        self.group_sizes.iter().flatten().copied()
    }

    pub fn bound(&self) -> Option<Lanes> {
        self.shapes().map(Shape::lanes).max()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The sources have no other launch.
    Proved,
    /// A trace has them. Another run may have others.
    Observed,
    /// The user vouches for them.
    Manual,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Unknown {
    pub name: Option<String>,
    pub reason: String,
    pub place: Option<String>,
}

/// Read first and alone, as another version may have another layout.
#[derive(Deserialize)]
#[serde(expecting = r#"an object with "version" and "kernels""#)]
struct Header {
    version: Version,
    /// The parser allows no trailing comma in what it skips.
    #[serde(flatten)]
    _rest: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Version(u64);

impl TryFrom<Value> for Version {
    type Error = String;

    fn try_from(version: Value) -> Result<Version, String> {
        let known = version.as_u64().filter(|number| (1..=2).contains(number)).map(Version);
        known.ok_or(format!("this wavelift reads versions 1 and 2, not {version},"))
    }
}

/// A merge can leave a kernel in twice, and the later entry may have the smaller bound.
fn each_once<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<String, Entry>, D::Error> {
    struct Kernels;

    impl<'de> Visitor<'de> for Kernels {
        type Value = BTreeMap<String, Entry>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("an object with an entry for each kernel's symbol")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut kernels = BTreeMap::new();
            while let Some(symbol) = map.next_key::<String>()? {
                if kernels.contains_key(&symbol) {
                    return Err(A::Error::custom(format!("{symbol:?} is listed twice")));
                }
                let entry: Entry = map.next_value()?;
                if entry.group_sizes.is_none() && !entry.others.contains_key("recipe") {
                    return Err(A::Error::missing_field("group_sizes"));
                }
                kernels.insert(symbol, entry);
            }
            Ok(kernels)
        }
    }
    input.deserialize_map(Kernels)
}

impl File {
    /// The lowest that can hold it, so that an older plugin can read a file without recipes.
    pub fn version(&self) -> u32 {
        if self.kernels.values().all(|entry| entry.recipe.is_empty()) { 1 } else { 2 }
    }

    /// An error in the text names its line and column.
    pub fn read(path: &Path) -> io::Result<File> {
        let mut text = Vec::new();
        let file = std::fs::File::open(path)?;
        DecodeReaderBytesBuilder::new().strip_bom(true).build(file).read_to_end(&mut text)?;
        let invalid = |error| io::Error::new(io::ErrorKind::InvalidData, error);
        let Header { version, .. } = serde_json_lenient::from_slice(&text).map_err(invalid)?;
        let mut file: File = serde_json_lenient::from_slice(&text).map_err(invalid)?;
        if version.0 >= 2 {
            let recipes: Recipes = serde_json_lenient::from_slice(&text).map_err(invalid)?;
            for (entry, field) in file.kernels.values_mut().zip(recipes.kernels.into_values()) {
                entry.others.remove("recipe");
                entry.recipe = field.recipe;
            }
        } else if let Some((key, _)) = file.kernels.iter().find(|it| it.1.group_sizes.is_none()) {
            let message = format!("{key:?} has no `group_sizes`, and recipes need version 2");
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        Ok(file)
    }

    pub fn index(&self) -> Index {
        let mut index = Index::default();
        for (key, entry) in &self.kernels {
            index.0.entry(plain_name(key)).or_default().push(entry.clone());
        }
        index
    }
}

/// A file's entries, for looking functions up.
#[derive(Debug, Default)]
pub struct Index(BTreeMap<String, Vec<Entry>>);

impl Index {
    fn entries(&self, symbol: &str, signature: &str) -> impl Iterator<Item = &Entry> {
        [symbol, signature]
            .map(|name| self.0.get(&plain_name(name)))
            .into_iter()
            .flatten()
            .flatten()
    }

    /// Empty if the kernel is not listed.
    pub fn shapes(&self, symbol: &str, signature: &str) -> BTreeSet<Shape> {
        self.entries(symbol, signature).flat_map(Entry::shapes).collect()
    }

    /// The work-items in each of those.
    pub fn sizes(&self, symbol: &str, signature: &str) -> BTreeSet<Lanes> {
        self.shapes(symbol, signature).into_iter().map(Shape::lanes).collect()
    }

    pub fn recipe(&self, symbol: &str, signature: &str, processor: &str) -> Option<&Recipe> {
        self.entries(symbol, signature).find_map(|entry| entry.recipe.get(processor))
    }
}
