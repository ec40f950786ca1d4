//! The compiler and the plugin of a comparison, checked to work together.

use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};

use crate::check;
use crate::compiler::{Compiler, TARGET};
use crate::options::Options;
use crate::plugin_file::PluginFile;
use crate::process;

pub struct Toolchain {
    pub compiler: Compiler,
    /// Such as `22.1.8`.
    pub version: String,
    /// Loads the plugin and sets its options.
    pub plugin_flags: Vec<String>,
    /// The same for lld.
    pub plugin_link_flags: Vec<String>,
}

impl Toolchain {
    pub fn find(options: &Options) -> Result<Self> {
        let plugin = PluginFile::find(options.compilers.tools.plugin.as_deref())?;
        let compiler =
            Compiler::find(options.compilers.tools.clang.as_deref(), plugin.built_for.as_ref())?;
        check::same_major(&compiler, &plugin)?;
        // An idle plugin would pass for one that changes nothing.
        if plugin.built_for.as_ref().is_some_and(|build| !build.is_same_as(&compiler.build)) {
            check::promotion(&compiler, &plugin)??;
        }
        let plugin_options = options.plugin_options()?;
        let toolchain = Self {
            version: compiler.build.version.clone(),
            compiler,
            plugin_flags: plugin.flags(&plugin_options),
            plugin_link_flags: plugin.link_flags(&plugin_options),
        };

        // One message now is better than the same one for each file.
        let mcpu = &options.mcpu;
        toolchain
            .try_empty_file(mcpu, &[])
            .with_context(|| format!("cannot compile for `{mcpu}`"))?;
        toolchain
            .try_empty_file(mcpu, &toolchain.plugin_flags)
            .with_context(|| format!("clang cannot use the plugin {}", plugin.path.display()))?;
        Ok(toolchain)
    }

    fn try_empty_file(&self, mcpu: &str, flags: &[String]) -> Result<()> {
        let mut command = Command::new(&self.compiler.clang);
        command.args([TARGET, &format!("-mcpu={mcpu}"), "-nogpulib"]).args(flags);
        let Output { status, stderr, .. } =
            process::output(command.args(["-S", "-o-", "-xc", "/dev/null"]))?;
        ensure!(status.success(), "{}", String::from_utf8_lossy(&stderr).trim());
        Ok(())
    }
}
