//! Data-parallel primitives: each lane reads its first source from another lane.

use super::syntax::Statement;

pub struct Dpp {
    /// For each lane, the one that it reads, if there is one.
    pub from: [Option<u8>; 64],
    /// The lanes that the row and bank masks let write.
    pub enabled: u64,
    /// A lane without a source reads zero. Otherwise it does not write.
    pub reads_zero: bool,
    pub reads_inactive: bool,
}

pub fn decode(statement: &mut Statement) -> Option<Dpp> {
    let pattern = pattern(statement)?;
    let is_dpp8 = !statement.modifiers.iter().any(|word| word.starts_with("row_mask"));
    let [rows, banks] = ["row_mask", "bank_mask"].map(|m| statement.take_number(m).unwrap_or(15));
    let is_enabled = |lane: &usize| rows >> (lane / 16) & banks >> (lane / 4 % 4) & 1 == 1;
    Some(Dpp {
        from: std::array::from_fn(|lane| pattern(lane).map(|from| from as u8)),
        enabled: (0..64).filter(is_enabled).map(|lane| 1 << lane).sum(),
        reads_zero: statement.take_number("bound_ctrl").is_some() || is_dpp8,
        reads_inactive: statement.take_number("fi") == Some(1),
    })
}

fn pattern(statement: &mut Statement) -> Option<Box<dyn Fn(usize) -> Option<usize>>> {
    type Pattern = fn(usize, usize) -> Option<usize>;
    const PATTERNS: [(&str, Pattern); 12] = [
        ("row_shl", |lane, n| (lane % 16 + n < 16).then_some(lane + n)),
        ("row_shr", |lane, n| (lane % 16 >= n).then(|| lane - n)),
        ("row_ror", |lane, n| Some(lane & !15 | (lane + 16 - n) & 15)),
        ("row_share", |lane, n| Some(lane & !15 | n)),
        ("row_newbcast", |lane, n| Some(lane & !15 | n)),
        ("row_xmask", |lane, n| Some(lane ^ n)),
        ("row_bcast", |lane, n| (lane & !n).checked_sub(1)),
        ("wave_shl", |lane, _| (lane < 63).then_some(lane + 1)),
        ("wave_shr", |lane, _| lane.checked_sub(1)),
        ("wave_ror", |lane, _| Some((lane + 63) % 64)),
        ("row_mirror", |lane, _| Some(lane ^ 15)),
        ("row_half_mirror", |lane, _| Some(lane ^ 7)),
    ];
    if let Some(list) = statement.take_list("quad_perm").or_else(|| statement.take_list("dpp8")) {
        return Some(Box::new(move |lane| {
            Some(lane - lane % list.len() + list[lane % list.len()])
        }));
    }
    let (pattern, n) = PATTERNS.into_iter().find_map(|(name, pattern)| {
        let n = statement.take_number(name).or_else(|| statement.take_flag(name).then_some(0))?;
        Some((pattern, n as usize))
    })?;
    Some(Box::new(move |lane| pattern(lane, n)))
}
