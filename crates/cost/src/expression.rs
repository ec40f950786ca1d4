//! Evaluates the assembler expressions that stand for resource figures when there are calls.
//!
//! The functions are those of LLVM's `AMDGPUMCExpr`. The precedence is the GNU assembler's.

use std::collections::HashMap;

use wavelift_model::{Family, IsaVersion, RegisterFile, Registers};

use crate::listing::{Listing, unquote};

/// How long a chain of symbols may be. It follows the call graph, and a cycle would never end.
const MAX_DEPTH: usize = 256;

const OPERATORS: [(&str, u8); 10] = [
    ("+", 1),
    ("-", 1),
    ("|", 2),
    ("&", 2),
    ("^", 2),
    ("*", 3),
    ("/", 3),
    ("%", 3),
    ("<<", 3),
    (">>", 3),
];

pub struct Evaluator<'a> {
    listing: &'a Listing<'a>,
    known: HashMap<String, i64>,
    rest: &'a str,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(listing: &'a Listing<'a>) -> Self {
        Self { listing, known: HashMap::new(), rest: "", depth: 0 }
    }

    pub fn evaluate(&mut self, expression: &'a str) -> Option<i64> {
        let outer = std::mem::replace(&mut self.rest, expression);
        let value = self.binary(0).filter(|_| self.rest.trim().is_empty());
        self.rest = outer;
        value
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn binary(&mut self, above: u8) -> Option<i64> {
        self.depth += 1;
        let mut left = if self.depth <= MAX_DEPTH { self.primary() } else { None };
        while let Some(value) = left
            && let Some(&(operator, precedence)) =
                OPERATORS.iter().find(|(token, precedence)| *precedence > above && self.eat(token))
        {
            left = self.binary(precedence).and_then(|right| apply(operator, value, right));
        }
        self.depth -= 1;
        left
    }

    fn primary(&mut self) -> Option<i64> {
        if self.eat("(") {
            return self.binary(0).filter(|_| self.eat(")"));
        } else if self.eat("~") {
            return Some(!self.binary(u8::MAX)?);
        } else if self.eat("-") {
            return self.binary(u8::MAX)?.checked_neg();
        }
        let word = self.word()?;
        if let Some(number) = integer(word) {
            return Some(number);
        }
        if !self.eat("(") {
            return self.symbol(unquote(word));
        }
        let mut arguments = vec![self.binary(0)?];
        while self.eat(",") {
            arguments.push(self.binary(0)?);
        }
        call(self.listing.target, word, &arguments).filter(|_| self.eat(")"))
    }

    fn word(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_start();
        let length = if let Some(inner) = text.strip_prefix('"') {
            let mut escaped = false;
            2 + inner.find(|character| {
                let closes = character == '"' && !escaped;
                escaped = character == '\\' && !escaped;
                closes
            })?
        } else {
            text.find(|c: char| !c.is_alphanumeric() && !"_.$@".contains(c)).unwrap_or(text.len())
        };
        self.rest = &text[length..];
        Some(&text[..length])
    }

    fn symbol(&mut self, name: String) -> Option<i64> {
        if let Some(&value) = self.known.get(&name) {
            return Some(value);
        }
        let value = self.evaluate(self.listing.symbols.get(&name)?)?;
        self.known.insert(name, value);
        Some(value)
    }
}

/// Reads a decimal or hexadecimal literal.
pub fn integer(text: &str) -> Option<i64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(u64::cast_signed),
        None => text.parse().ok(),
    }
}

fn apply(operator: &str, left: i64, right: i64) -> Option<i64> {
    match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "|" => Some(left | right),
        "&" => Some(left & right),
        "^" => Some(left ^ right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "<<" => left.checked_shl(right.try_into().ok()?),
        _ => left.checked_shr(right.try_into().ok()?),
    }
}

fn align(value: i64, unit: i64) -> Option<i64> {
    value.checked_add(unit.checked_sub(1)?)?.checked_div(unit)?.checked_mul(unit)
}

fn call(target: IsaVersion, function: &str, arguments: &[i64]) -> Option<i64> {
    match (function, arguments) {
        ("max", _) => arguments.iter().copied().max(),
        ("or", _) => arguments.iter().copied().reduce(|left, right| left | right),
        ("alignto", &[value, unit]) => align(value, unit),
        ("totalnumvgprs", &[agprs, vgprs]) if target.family() == Family::Cdna && agprs != 0 => {
            align(vgprs, 4)?.checked_add(agprs)
        }
        ("totalnumvgprs", &[agprs, vgprs]) => Some(agprs.max(vgprs)),
        ("extrasgprs", &[vcc, flat_scratch, xnack]) => Some(match target.major {
            8..=9 if flat_scratch != 0 || target.has_architected_scratch() => 6,
            8..=9 if xnack != 0 => 4,
            ..=7 if flat_scratch != 0 => 4,
            _ => 2 * i64::from(vcc != 0),
        }),
        ("occupancy", &[max_waves, granule, file, _generation, by_lds, sgprs, vgprs]) => {
            let by_sgprs =
                |limits: &[i64]| 10 - limits.partition_point(|&most| most < sgprs) as i64;
            let by_sgprs = match target.major {
                ..=7 => by_sgprs(&[48, 56, 64, 72, 80]),
                8..=9 => by_sgprs(&[80, 88, 100]),
                _ => max_waves,
            };
            Some(max_waves.min(by_lds).min(by_sgprs).min(waves_by_vgprs(file, granule, vgprs)?))
        }
        // From LLVM 23 it describes the scalar file too, and counts no SGPRs where they set no limit.
        ("occupancy", &[max_waves, granule, file, by_lds, total, unit, trap, sgprs, vgprs]) => {
            let by_sgprs = match sgprs {
                0 => max_waves,
                _ => total.checked_div(align(sgprs, unit)?.checked_add(trap)?)?.max(1),
            };
            Some(max_waves.min(by_lds).min(by_sgprs).min(waves_by_vgprs(file, granule, vgprs)?))
        }
        _ => None,
    }
}

fn waves_by_vgprs(file: i64, granule: i64, vgprs: i64) -> Option<i64> {
    let [size, granule, vgprs] = [file, granule, vgprs].map(|n| n.try_into().ok().map(Registers));
    let file = RegisterFile { size: size?, granule: granule.filter(|granule| granule.0 > 0)? };
    Some(file.waves_with(vgprs?).0.max(1).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evaluate(expression: &str) -> Option<i64> {
        let text = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"\n\
                    .set k.v, max(41, \"a, b.v\")\n.set \"a, b.v\", 70\n.set cycle, cycle+1";
        Evaluator::new(&Listing::parse(text).unwrap()).evaluate(expression)
    }

    #[test]
    fn follows_symbols_and_precedence() {
        assert_eq!(evaluate("144+max(k.v)*2-4"), Some(280));
        assert_eq!(evaluate("(((alignto(max(1, k.v), 4)/4)-1)&~65536)&63"), Some(17));
    }

    #[test]
    fn computes_occupancy() {
        assert_eq!(evaluate("totalnumvgprs(8, k.v)"), Some(80));
        assert_eq!(evaluate("occupancy(8, 8, 512, 8, 8, 40, k.v)"), Some(7));
        assert_eq!(evaluate("occupancy(8, 8, 512, 8, 3, 40, k.v)"), Some(3));
        assert_eq!(evaluate("occupancy(8, 8, 512, 8, 8, 96+extrasgprs(1, 1, 1), 4)"), Some(7));
    }

    /// The values are those that `llvm-mc` 23 gives.
    #[test]
    fn computes_the_occupancy_of_llvm_23() {
        let by_sgprs = |file| evaluate(&format!("occupancy(10, 4, 256, 10, {file}, 4)"));
        assert_eq!(by_sgprs("800, 16, 16, 80"), Some(8));
        assert_eq!(by_sgprs("800, 16, 16, 81"), Some(7));
        assert_eq!(by_sgprs("800, 16, 0, 81"), Some(8));
        assert_eq!(by_sgprs("800, 16, 16, 0"), Some(10));
        assert_eq!(by_sgprs("80, 16, 16, 100"), Some(1));
        assert_eq!(evaluate("occupancy(8, 8, 512, 8, 800, 16, 16, 40, k.v)"), Some(7));
        assert_eq!(evaluate("occupancy(8, 8, 512, 3, 800, 16, 16, 40, k.v)"), Some(3));
    }

    #[test]
    fn rejects_what_has_no_value() {
        for expression in ["cycle", "missing", "1/0", "max(1", "1 2", ""] {
            assert_eq!(evaluate(expression), None, "{expression}");
        }
    }
}
