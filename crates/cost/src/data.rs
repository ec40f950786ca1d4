//! Reads the initial bytes of a variable from its directives.

use crate::expression::integer;
use crate::listing::Listing;

/// The rest of a larger variable is made up.
const MOST_BYTES: usize = 1 << 16;

/// Empty if they are all zeros, as the host then most likely fills the variable.
pub fn bytes(listing: &Listing, variable: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for directive in listing.variables.get(variable).into_iter().flatten() {
        let number = |text: &str| {
            integer(text).or_else(|| text.parse().ok().map(u64::cast_signed)).unwrap_or(0)
        };
        let size = [(".byte", 1), (".short", 2), (".long", 4), (".quad", 8)]
            .into_iter()
            .find(|own| own.0 == directive.mnemonic);
        match (directive.mnemonic, size) {
            _ if bytes.len() > MOST_BYTES => break,
            (_, Some((_, size))) => bytes.extend(&number(directive.rest).to_le_bytes()[..size]),
            (".ascii", _) => bytes.extend(string(directive.rest).unwrap_or_default()),
            (".asciz", _) => {
                bytes.extend(string(directive.rest).unwrap_or_default().into_iter().chain([0]))
            }
            (".zero", _) => {
                let (count, value) =
                    directive.rest.split_once(',').unwrap_or((directive.rest, "0"));
                bytes.extend(std::iter::repeat_n(
                    number(value) as u8,
                    (number(count) as usize).min(MOST_BYTES),
                ));
            }
            _ => {}
        }
    }
    if bytes.iter().all(|&byte| byte == 0) { Vec::new() } else { bytes }
}

/// The bytes of a quoted string.
pub fn string(text: &str) -> Option<Vec<u8>> {
    let (mut rest, mut bytes) = (text.strip_prefix('"')?.strip_suffix('"')?.as_bytes(), Vec::new());
    while let Some((&first, after)) = rest.split_first() {
        let (byte, length) = match (first, after) {
            (b'\\', [b'0'..=b'3', ..]) => {
                (u8::from_str_radix(str::from_utf8(after.get(..3)?).ok()?, 8).ok()?, 4)
            }
            (b'\\', &[letter, ..]) => {
                (b"btn fr".iter().position(|&c| c == letter).map_or(letter, |at| 8 + at as u8), 2)
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    Some(bytes)
}
