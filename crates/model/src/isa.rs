//! A processor by its name, for those who have only its assembly.

use crate::processor::{Family, Traits};
use crate::units::{Bytes, Lanes};

/// `gfx90a` is 9, 0, 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct IsaVersion {
    pub major: u32,
    minor: u32,
    stepping: u32,
}

impl IsaVersion {
    /// Reads `gfx1100`, `gfx90a:xnack-` or `gfx9-4-generic`.
    pub fn parse(id: &str) -> Option<Self> {
        let version = id.split(':').next()?.strip_prefix("gfx")?;
        if let Some(family) = version.strip_suffix("-generic") {
            let (major, minor) = family.split_once('-').unwrap_or((family, "0"));
            // A generic target has the traits of its family's least member.
            let (major, minor) = (major.parse().ok()?, minor.parse().ok()?);
            return Some(Self { major, minor, stepping: 15 });
        }
        let (major, rest) = version.split_at_checked(version.len().checked_sub(2)?)?;
        let rest = u32::from_str_radix(rest, 16).ok()?;
        Some(Self { major: major.parse().ok()?, minor: rest / 16, stepping: rest % 16 })
    }

    pub fn family(self) -> Family {
        match (self.major, self.minor, self.stepping) {
            (9, 4.., _) | (9, 0, 10) => Family::Cdna,
            (..=9, ..) => Family::Gcn,
            (10, ..=2, _) => Family::Rdna1,
            (12, 5.., _) => Family::Gfx1250,
            _ => Family::Rdna2,
        }
    }

    /// Whether scratch is always reached by `scratch_*`, never through a buffer descriptor.
    pub fn has_architected_scratch(self) -> bool {
        self.major >= 11 || (self.major == 9 && self.minor >= 4)
    }

    /// In the processor's default modes.
    pub fn traits(self) -> Traits {
        let (family, version) = (self.family(), (self.major, self.minor, self.stepping));
        Traits {
            family,
            wave_size: Lanes(if family >= Family::Rdna1 { 32 } else { 64 }),
            addressable_lds: Bytes(match version {
                (..=6, ..) => 32_768,
                (9, 5, _) => 163_840,
                (12, 5.., _) => 327_680,
                _ => 65_536,
            }),
            is_cu_mode: !matches!(family, Family::Rdna1 | Family::Rdna2),
            has_large_file: matches!(version, (11, 0, 0 | 1) | (11, 5, 1) | (12, 0, _)),
            has_high_registers: family == Family::Gfx1250,
            has_fixed_sgprs: matches!(version, (8, 0, 2 | 5)),
            has_movrel: self.major != 9,
            has_agpr_file: version == (9, 0, 8),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Processor;

    #[test]
    fn knows_the_most_waves_of_each_family() {
        let ids = ["gfx906", "gfx90a:xnack-", "gfx90c", "gfx9-4-generic", "gfx1010", "gfx1201"];
        let slots = |id| Processor::new(IsaVersion::parse(id).unwrap().traits()).wave_slots.0;
        assert_eq!(ids.map(slots), [10, 8, 10, 8, 20, 16]);
        assert_eq!(IsaVersion::parse("sm_80"), None);
    }

    #[test]
    fn knows_where_the_runtime_gives_large_scratch_up() {
        let kept = |id| {
            let isa = IsaVersion::parse(id).unwrap();
            let processor = Processor::new(isa.traits());
            processor.with_architected_scratch(isa.has_architected_scratch()).kept_scratch()
        };
        let ids = ["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1250"];
        assert_eq!(
            ids.map(|id| kept(id).map(|it| it.0)),
            [Some(651), None, None, Some(1792), Some(1493), None]
        );
    }
}
