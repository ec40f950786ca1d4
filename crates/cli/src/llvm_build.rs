//! Names a build of LLVM: a compiler's own, or the one that a plugin was built for.

use std::path::{Path, PathBuf};
use std::{fmt, str};

const BUILT_FOR: &[u8] = b"wavelift-built-for: LLVM ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LlvmBuild {
    /// Such as `22.1.8` or `20.0.0git`.
    pub version: String,
    /// The directory of its programs. A wrapper may not tell.
    pub programs: Option<PathBuf>,
}

impl LlvmBuild {
    /// From what `clang --version` prints.
    pub fn of_banner(banner: &str) -> Option<Self> {
        let version = banner.split_once("clang version ")?.1.split_whitespace().next()?;
        let programs = banner.lines().find_map(|line| line.strip_prefix("InstalledDir: "));
        Some(Self { version: version.into(), programs: programs.map(PathBuf::from) })
    }

    /// From the line that the plugin's build leaves in it, so that the plugin need not be loaded.
    pub fn of_plugin(contents: &[u8]) -> Option<Self> {
        let mut starts =
            (0..contents.len()).filter_map(|at| contents[at..].strip_prefix(BUILT_FOR));
        starts.find_map(|rest| {
            let line = rest.split(|byte| b"\0\n".contains(byte)).next()?;
            let (version, programs) = str::from_utf8(line).ok()?.split_once(" at ")?;
            Some(Self { version: version.into(), programs: Some(programs.into()) })
        })
    }

    pub fn major(&self) -> &str {
        self.version.split('.').next().unwrap_or_default()
    }

    pub fn prefix(&self) -> Option<&Path> {
        self.programs.as_deref()?.parent()
    }

    /// Whether both are known to be one installation.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let place = |build: &Self| build.programs.as_ref()?.canonicalize().ok();
        self.version == other.version && place(self).is_some_and(|own| Some(own) == place(other))
    }
}

impl fmt::Display for LlvmBuild {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "LLVM {}", self.version)?;
        self.programs.iter().try_for_each(|place| write!(formatter, " at {}", place.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vendors_banner_and_its_plugin_name_the_same_build() {
        let banner = "HIP version: 7.0.5\nAMD clang version 20.0.0git (roc-7.0.0 25314)\n\
                      Target: x86_64-unknown-linux-gnu\nInstalledDir: /opt/my rocm/llvm/bin\n";
        let plugin = b"\xff\0wavelift-built-for: LLVM 20.0.0git at /opt/my rocm/llvm/bin\n\0more";
        let build = LlvmBuild::of_banner(banner).unwrap();
        assert_eq!((build.major(), build.prefix()), ("20", Some(Path::new("/opt/my rocm/llvm"))));
        assert_eq!(LlvmBuild::of_plugin(plugin), Some(build));
        assert_eq!(LlvmBuild::of_plugin(b"wavelift-built-for: LLVM \0 at /bin"), None);
    }
}
