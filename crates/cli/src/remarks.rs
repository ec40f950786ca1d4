//! Reads the plugin's remarks from a YAML optimisation record.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_norway::{Deserializer, Mapping, Value};

use wavelift_model::Goal;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Remark {
    /// `passed`, `missed`, `analysis`, or `failure` for a warning.
    pub kind: String,
    pub pass: String,
    pub name: String,
    pub function: String,
    /// `file:line:column`
    pub location: Option<String>,
    pub message: String,
    /// The pieces of the message, by name.
    #[serde(skip)]
    fields: BTreeMap<String, String>,
}

impl Remark {
    pub fn is_stale_recipe(&self) -> bool {
        self.name == "StaleRecipe"
    }

    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.get(name).map(String::as_str)
    }

    /// The goal that the plugin followed, which the source may set for one kernel.
    pub fn goal(&self) -> Option<Goal> {
        Goal::from_name(self.field("Goal")?)
    }

    pub fn tells_of_a_pin(&self) -> bool {
        self.fields.contains_key("Home")
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Record {
    pass: String,
    name: String,
    function: String,
    debug_loc: Option<Location>,
    #[serde(default)]
    args: Vec<Mapping>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Location {
    file: String,
    line: u32,
    column: u32,
}

pub fn parse(yaml: &str) -> Result<Vec<Remark>> {
    let mut remarks = Vec::new();
    for document in Deserializer::from_str(yaml) {
        let Value::Tagged(tagged) = Value::deserialize(document)? else { continue };
        let record = Record::deserialize(tagged.value)?;
        // Each argument is one piece of the message, perhaps followed by a location.
        let piece = |argument: &Mapping| {
            let (name, text) = argument.iter().next()?;
            Some((name.as_str()?.to_owned(), text.as_str()?.to_owned()))
        };
        let pieces: Vec<(String, String)> = record.args.iter().filter_map(piece).collect();
        remarks.push(Remark {
            kind: tagged.tag.to_string().trim_start_matches('!').to_lowercase(),
            message: pieces.iter().map(|(_, text)| text.as_str()).collect(),
            fields: pieces.into_iter().collect(),
            location: record.debug_loc.map(|at| format!("{}:{}:{}", at.file, at.line, at.column)),
            pass: record.pass,
            name: record.name,
            function: record.function,
        });
    }
    Ok(remarks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_the_pieces_of_a_message() {
        let yaml = "--- !Missed\nPass: wavelift\nName: Kept\nFunction: k\n\
                    DebugLoc: { File: a.cl, Line: 3, Column: 7 }\nArgs:\n  - Bytes: '64'\n\
                    \x20 - String: ' bytes escape to '\n  - Callee: f\n\
                    \x20   DebugLoc: { File: a.cl, Line: 1, Column: 0 }\n...\n";
        let [remark] = &parse(yaml).unwrap()[..] else { panic!("expected one remark") };
        assert_eq!((&*remark.kind, &*remark.message), ("missed", "64 bytes escape to f"));
        assert_eq!(remark.location.as_deref(), Some("a.cl:3:7"));
        assert_eq!(parse("").unwrap(), []);
    }
}
