//! The few facts about a processor that its assembly leaves unsaid.

/// A processor's ISA version: `gfx90a` is 9, 0, 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub major: u32,
    minor: u32,
    stepping: u32,
}

impl Target {
    /// Reads `gfx1100`, `gfx90a:xnack-` or `gfx9-4-generic`.
    pub fn parse(id: &str) -> Option<Self> {
        let version = id.split(':').next()?.strip_prefix("gfx")?;
        if let Some(family) = version.strip_suffix("-generic") {
            let (major, minor) = family.split_once('-').unwrap_or((family, "0"));
            return Some(Self {
                major: major.parse().ok()?,
                minor: minor.parse().ok()?,
                stepping: 0,
            });
        }
        let (major, rest) = version.split_at_checked(version.len().checked_sub(2)?)?;
        let rest = u32::from_str_radix(rest, 16).ok()?;
        Some(Self { major: major.parse().ok()?, minor: rest / 16, stepping: rest % 16 })
    }

    /// Whether VGPRs and AGPRs share one file, as from gfx90a on.
    pub fn has_unified_registers(self) -> bool {
        self.major == 9 && (self.minor >= 4 || self.stepping == 10)
    }

    /// Whether scratch is always reached by `scratch_*`, never through a buffer descriptor.
    pub fn has_architected_scratch(self) -> bool {
        self.major >= 11 || (self.major == 9 && self.minor >= 4)
    }

    pub fn max_waves(self) -> u64 {
        match (self.major, self.minor) {
            _ if self.has_unified_registers() => 8,
            (..=9, _) => 10,
            (10, ..=2) => 20,
            _ => 16,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_the_most_waves_of_each_family() {
        let ids = ["gfx906", "gfx90a:xnack-", "gfx90c", "gfx9-4-generic", "gfx1010", "gfx1201"];
        assert_eq!(ids.map(|id| Target::parse(id).unwrap().max_waves()), [10, 8, 10, 8, 20, 16]);
        assert_eq!(Target::parse("sm_80"), None);
    }
}
