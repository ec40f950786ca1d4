//! The launches file. `docs/launches.md` describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json_lenient::Value;

use super::names::plain_name;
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
    /// Without any, the kernel is left alone.
    pub group_sizes: BTreeSet<Shape>,
    pub origin: Option<Origin>,
    #[serde(flatten)]
    pub others: BTreeMap<String, Value>,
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
    #[serde(rename = "version")]
    _version: Version,
    /// The parser allows no trailing comma in what it skips.
    #[serde(flatten)]
    _rest: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Version;

impl TryFrom<Value> for Version {
    type Error = String;

    fn try_from(version: Value) -> Result<Version, String> {
        let known = (version == File::VERSION).then_some(Version);
        known.ok_or(format!("this wavelift reads version {}, not {version},", File::VERSION))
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
                kernels.insert(symbol, map.next_value()?);
            }
            Ok(kernels)
        }
    }
    input.deserialize_map(Kernels)
}

impl File {
    pub const VERSION: u32 = 1;

    /// An error in the text names its line and column.
    pub fn read(path: &Path) -> io::Result<File> {
        let mut text = Vec::new();
        let file = std::fs::File::open(path)?;
        DecodeReaderBytesBuilder::new().strip_bom(true).build(file).read_to_end(&mut text)?;
        let invalid = |error| io::Error::new(io::ErrorKind::InvalidData, error);
        serde_json_lenient::from_slice::<Header>(&text).map_err(invalid)?;
        serde_json_lenient::from_slice(&text).map_err(invalid)
    }

    pub fn index(&self) -> Index {
        let mut index = Index::default();
        for (key, entry) in &self.kernels {
            index.0.entry(plain_name(key)).or_default().extend(&entry.group_sizes);
        }
        index
    }
}

/// A file's sizes, for looking kernels up.
#[derive(Debug, Default)]
pub struct Index(BTreeMap<String, BTreeSet<Shape>>);

impl Index {
    /// Empty if the kernel is not listed.
    pub fn shapes(&self, symbol: &str, signature: &str) -> BTreeSet<Shape> {
        let listed = [symbol, signature].map(|name| self.0.get(&plain_name(name)));
        listed.into_iter().flatten().flatten().copied().collect()
    }

    /// The work-items in each of those.
    pub fn sizes(&self, symbol: &str, signature: &str) -> BTreeSet<Lanes> {
        self.shapes(symbol, signature).into_iter().map(Shape::lanes).collect()
    }
}
