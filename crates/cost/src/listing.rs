//! Splits assembly text into functions, blocks and instructions, without interpreting them.

use std::collections::HashMap;

use wavelift_model::IsaVersion;

use crate::error::Error;

pub struct Listing<'a> {
    pub target: IsaVersion,
    pub functions: Vec<Function<'a>>,
    /// The expression of each `.set`, by its unquoted symbol.
    pub symbols: HashMap<String, &'a str>,
    /// The `key: value` lines of the metadata, in order. An item of a list has no key.
    pub metadata: Vec<(&'a str, &'a str)>,
    by_name: HashMap<String, usize>,
    /// The directives that follow each variable's declaration.
    pub variables: HashMap<String, Vec<Instruction<'a>>>,
}

#[derive(Default)]
pub struct Function<'a> {
    pub name: String,
    pub is_kernel: bool,
    pub blocks: Vec<Block<'a>>,
    /// The comments after the body, such as `NumVgprs: 8`.
    pub figures: HashMap<&'a str, &'a str>,
    /// The lines of its map of basic blocks, if it has one: a directive and its comment.
    pub block_map: Vec<(Instruction<'a>, &'a str)>,
    /// The `.amdhsa_` directives of a kernel, without that prefix.
    pub descriptor: HashMap<&'a str, &'a str>,
}

pub struct Block<'a> {
    pub label: &'a str,
    pub ir_name: Option<String>,
    pub instructions: Vec<Instruction<'a>>,
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub mnemonic: &'a str,
    /// Operands and modifiers.
    pub rest: &'a str,
    /// It saves a register to scratch, or restores it.
    pub is_spill: bool,
}

impl<'a> Instruction<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (mnemonic, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
        Self { mnemonic, rest: rest.trim_ascii(), is_spill: false }
    }

    /// The operands, without the modifiers that follow the last one.
    pub fn operands(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let mut rest = Some(self.rest).filter(|rest| !rest.is_empty());
        std::iter::from_fn(move || {
            let (operand, others) = split_unquoted(rest?, ' ');
            let more = operand.strip_suffix(',');
            rest = more.and(others).map(str::trim_ascii_start);
            Some(more.unwrap_or(operand))
        })
    }

    /// The words after the last operand, such as `clamp` and `op_sel:[0,1]`.
    pub fn modifiers(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let start =
            self.rest.as_bytes().windows(2).rposition(|pair| pair == b", ").map_or(0, |at| at + 2);
        self.rest[start..].split_ascii_whitespace().skip(1)
    }

    /// The number in a modifier such as `offset:16`.
    pub fn modifier(&self, name: &str) -> Option<i64> {
        let value = |word: &'a str| word.strip_prefix(name)?.strip_prefix(':');
        self.modifiers().find_map(value)?.parse::<i32>().ok().map(i64::from)
    }

    pub fn is_any(&self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| self.mnemonic.starts_with(prefix))
    }
}

#[derive(PartialEq)]
enum Place {
    Outside,
    Body,
    BlockMap,
    Metadata,
    Variable,
}

impl<'a> Listing<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Error> {
        let id = text
            .lines()
            .find_map(target_id)
            .ok_or_else(|| Error("the text is not assembly for amdgcn-amd-amdhsa".into()))?;
        let target =
            IsaVersion::parse(id).ok_or_else(|| Error(format!("unknown processor `{id}`")))?;
        let mut functions: Vec<Function> = Vec::new();
        let mut symbols = HashMap::new();
        let mut metadata = Vec::new();
        let mut variables: Vec<(String, Vec<Instruction>)> = Vec::new();
        let mut place = Place::Outside;
        for line in text.lines().map(str::trim_ascii) {
            if place == Place::Metadata {
                let entry = line.trim_start_matches("- ");
                let (key, value) = entry.split_once(':').unwrap_or(("", entry));
                metadata.push((key, value.trim_ascii()));
                continue;
            }
            let (code, comment) = split_unquoted(line, ';');
            let (code, comment) = (code.trim_ascii_end(), comment.unwrap_or("").trim_ascii());
            let statement = Instruction::parse(code);
            match (statement.mnemonic, functions.last_mut()) {
                (".amdgpu_metadata", _) => place = Place::Metadata,
                (".type", _) => {
                    if let Some(name) = statement.rest.strip_suffix(",@function") {
                        functions.push(Function { name: unquote(name), ..Function::default() });
                        place = Place::Body;
                    } else if let Some(name) = statement.rest.strip_suffix(",@object") {
                        variables.push((unquote(name), Vec::new()));
                        place = Place::Variable;
                    }
                }
                (".size", _) if place == Place::Variable => place = Place::Outside,
                (".byte" | ".short" | ".long" | ".quad" | ".ascii" | ".asciz" | ".zero", _)
                    if place == Place::Variable =>
                {
                    variables.last_mut().into_iter().for_each(|own| own.1.push(statement))
                }
                (".set", _) => {
                    if let (symbol, Some(value)) = split_unquoted(statement.rest, ',') {
                        symbols.insert(unquote(symbol), value.trim());
                    }
                }
                (".amdhsa_kernel", Some(function)) => {
                    function.is_kernel = true;
                    place = Place::Outside;
                }
                (".section", _) if statement.rest.starts_with(".llvm_bb_addr_map") => {
                    place = Place::BlockMap
                }
                (".section" | ".text", _) if place == Place::BlockMap => place = Place::Outside,
                (_, Some(function)) if place == Place::BlockMap => {
                    function.block_map.push((statement, comment))
                }
                (directive, Some(function)) if directive.starts_with(".amdhsa_") => {
                    function.descriptor.insert(&directive[".amdhsa_".len()..], statement.rest);
                }
                (label, _) if label.starts_with(".Lfunc_end") => place = Place::Outside,
                (_, Some(function)) if place == Place::Body => function.add(code, comment),
                ("", Some(function)) => {
                    if let Some((key, value)) = comment.split_once([':', '=']) {
                        function.figures.entry(key.trim()).or_insert(value.trim());
                    }
                }
                _ => {}
            }
        }
        if let Some(kernel) = functions.iter().find(|f| f.is_kernel && f.blocks.is_empty()) {
            return Err(Error(format!(
                "`{}` has no block comments: print it verbosely",
                kernel.name
            )));
        }
        // An alias is declared like a function, but has no body.
        functions.retain(|function| !function.blocks.is_empty());
        let by_name = functions.iter().enumerate().map(|(at, f)| (f.name.clone(), at)).collect();
        Ok(Self {
            target,
            functions,
            symbols,
            metadata,
            by_name,
            variables: variables.into_iter().collect(),
        })
    }

    /// The lines of the kernel at this position among the kernels.
    pub fn metadata_of(&self, position: usize) -> &[(&'a str, &'a str)] {
        let mut kernels = self.metadata.split_inclusive(|entry| entry.0 == ".vgpr_spill_count");
        kernels.nth(position).unwrap_or_default()
    }

    /// The function that `name` stands for, directly or as an alias.
    pub fn function(&self, name: &str) -> Option<&Function<'a>> {
        let aliased = || self.by_name.get(&unquote(self.symbols.get(name)?));
        self.by_name.get(name).or_else(aliased).map(|&at| &self.functions[at])
    }
}

impl<'a> Function<'a> {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction<'a>> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }

    fn add(&mut self, code: &'a str, comment: &'a str) {
        let start = match code.strip_suffix(':') {
            Some(label) if label.starts_with(".LBB") && !label.starts_with(".LBB_END") => {
                Some((label, comment))
            }
            None if code.is_empty() && comment.starts_with("%bb.") => comment.split_once(':'),
            _ => None,
        };
        if let Some((label, comment)) = start {
            let ir_name = comment.trim_start_matches([' ', ';']).strip_prefix('%').map(unquote);
            self.blocks.push(Block { label, ir_name, instructions: Vec::new() });
        } else if code.starts_with(char::is_alphabetic)
            && !code.ends_with(':')
            && let Some(block) = self.blocks.last_mut()
        {
            let is_spill = comment.ends_with("Folded Spill") || comment.ends_with("Folded Reload");
            block.instructions.push(Instruction { is_spill, ..Instruction::parse(code) });
        }
    }
}

pub fn target_id(line: &str) -> Option<&str> {
    let quoted = line.trim().strip_prefix(".amdgcn_target")?.trim().trim_matches('"');
    // The architecture is `amdgcn`, or from LLVM 24 a name such as `amdgpu9.0a`.
    let (_environment, id) =
        quoted.strip_prefix("amdg")?.split_once("-amdhsa-")?.1.split_once('-')?;
    Some(id)
}

/// Splits at the first `separator` that is not inside a quoted symbol.
pub fn split_unquoted(text: &str, separator: char) -> (&str, Option<&str>) {
    let (mut quoted, mut escaped) = (false, false);
    for (at, byte) in text.bytes().enumerate() {
        let character = char::from(byte);
        match character {
            _ if escaped => escaped = false,
            '\\' if quoted => escaped = true,
            '"' => quoted = !quoted,
            _ if character == separator && !quoted => return (&text[..at], Some(&text[at + 1..])),
            _ => {}
        }
    }
    (text, None)
}

/// The name that a printed symbol stands for.
pub fn unquote(symbol: &str) -> String {
    let Some(inner) = symbol.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return symbol.to_owned();
    };
    let mut name = String::new();
    let mut characters = inner.chars();
    while let Some(character) = characters.next() {
        name.extend(match character {
            '\\' => characters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped }),
            _ => Some(character),
        });
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_target_of_each_version() {
        for triple in
            ["amdgcn-amd-amdhsa-", "amdgcn-amd-amdhsa-unknown", "amdgpu9.0a-amd-amdhsa-unknown"]
        {
            let line = format!("\t.amdgcn_target \"{triple}-gfx90a:xnack-\"");
            assert_eq!(target_id(&line), Some("gfx90a:xnack-"), "{triple}");
        }
    }
}
