//! Reads the GPU compilations of a `compile_commands.json`.
//!
//! An entry gives its file, directory and flags. Its compiler, processors and outputs are replaced.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::inputs::{Language, Source, forwards, is_plain_source, take_language};
use crate::text;

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    command: Option<String>,
    arguments: Option<Vec<String>>,
}

const DROPPED: [&str; 14] = [
    "-c",
    "-S",
    "-E",
    "-M",
    "-MM",
    "-MD",
    "-MMD",
    "-MP",
    "-emit-llvm",
    "-fgpu-rdc",
    "--genco",
    "--",
    "--cuda-host-only",
    "--offload-host-only",
];
const DROPPED_WITH_VALUE: [&str; 8] =
    ["-o", "-MF", "-MT", "-MQ", "-MJ", "--output", "--serialize-diagnostics", "-target"];
const DROPPED_PREFIXES: [&str; 22] = [
    "-MF",
    "-MT",
    "-MQ",
    "-MJ",
    "--output=",
    "-Wp,-M",
    "--offload-arch=",
    "--cuda-gpu-arch=",
    "--amdgpu-target=",
    "-mcpu=",
    "--target=amdgcn",
    "-flto",
    "-foffload-lto",
    "-save-temps",
    "--save-temps",
    "-fsave-optimization-record",
    "-foptimization-record-",
    "-gsplit-dwarf",
    "-ftime-trace",
    "-fproc-stat-report",
    "-save-stats",
    "--save-stats",
];

pub fn read(path: &Path) -> Result<Vec<Source>> {
    let entries: Vec<Entry> =
        serde_json::from_str(fs::read_to_string(path)?.trim_start_matches('\u{feff}'))?;
    let base = path::absolute(path)?.with_file_name("");
    let sources = entries.into_iter().map(|entry| {
        let context = format!("in the entry for `{}`", entry.file.display());
        source(entry, &base).context(context)
    });
    sources.filter_map(Result::transpose).collect()
}

/// `None` for an entry that compiles no GPU code.
fn source(entry: Entry, base: &Path) -> Result<Option<Source>> {
    let directory = base.join(&entry.directory);
    let file = directory.join(&entry.file);
    let mut words = match entry.arguments {
        Some(arguments) => arguments,
        None => split(&entry.command.context("there is neither `command` nor `arguments`")?)?,
    };

    // Whatever comes before the first flag is the compiler, its launchers, or the file.
    let first_flag =
        words.iter().position(|word| word.starts_with(['-', '@'])).unwrap_or(words.len());
    let leading: Vec<String> = words.drain(..first_flag).collect();
    let by_hipcc = leading.iter().any(|word| Path::new(word).ends_with("hipcc"));
    let mut flags = Vec::new();
    for word in words {
        // A missing response file is left for clang to report, if the entry is compiled at all.
        match word.strip_prefix('@').and_then(|name| fs::read_to_string(directory.join(name)).ok())
        {
            Some(text) => flags.extend(split(&text)?),
            None => flags.push(word),
        }
    }

    let language = match take_language(&mut flags) {
        Some(name) => Language::named(&name),
        None if by_hipcc && is_plain_source(&file) && file.extension().is_none_or(|e| e != "c") => {
            Some(Language::Hip)
        }
        None => Language::of_file(&file),
    };
    // A damaged `file` must not pass a GPU entry off as a host one.
    let paths = || leading.iter().chain(&flags).map(Path::new);
    let may_be_gpu = language.is_some() || paths().any(|path| Language::of_file(path).is_some());
    let names_file = paths().any(|path| path.file_name() == file.file_name());
    ensure!(names_file || !may_be_gpu, "the command does not name the file");
    let Some(language) = language else {
        if flags.iter().any(|flag| flag.starts_with("--offload-arch")) {
            let name = text::printable(&entry.file.display().to_string());
            eprintln!("wavelift: {name} is skipped: it offloads code that is not OpenCL or HIP");
        }
        return Ok(None);
    };
    let real_file = file.canonicalize().ok();
    let is_input = |word: &str| {
        let path = directory.join(word);
        path == file || (real_file.is_some() && path.canonicalize().ok() == real_file)
    };
    let flags = portable(flags, is_input);
    let here = std::env::current_dir()?;
    let name = file.strip_prefix(here).unwrap_or(&file).display().to_string();
    Ok(Some(Source { name, directory, file, language, flags }))
}

fn split(command: &str) -> Result<Vec<String>> {
    shlex::split(command).context("a quotation is not closed")
}

pub fn loads_plugin(flag: &str) -> bool {
    let file = flag.rsplit(['/', '=']).next().unwrap_or(flag);
    file.contains("libwavelift") && file.contains(".so")
}

/// Drops the flags that name an input, an output or a processor, and those that load the plugin:
/// a project that has adopted it still needs a stock side.
fn portable(flags: Vec<String>, is_input: impl Fn(&str) -> bool) -> Vec<String> {
    let is_ours = |word: &str| {
        loads_plugin(word) || word.trim_start_matches("-mllvm=").starts_with("-wavelift-")
    };
    let mut kept: Vec<String> = Vec::new();
    let unjoined = |flag: String| match flag.strip_prefix("-Xclang=") {
        Some(forwarded) => vec!["-Xclang".into(), forwarded.into()],
        None => vec![flag],
    };
    let mut words = flags.into_iter().flat_map(unjoined);
    while let Some(word) = words.next() {
        let forwarded = kept.last().is_some_and(|last| forwards(last));
        if is_ours(&word) {
            while kept.pop_if(|last| forwards(last) || last == "-load").is_some() {}
        } else if forwarded && word == "-dependency-file" {
            kept.pop();
            // Its value, and the flag that forwards that.
            words.nth(1);
        } else if forwarded {
            kept.push(word);
        } else if DROPPED_WITH_VALUE.contains(&word.as_str()) {
            words.next();
        } else if !DROPPED.contains(&word.as_str())
            && !DROPPED_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
            && !is_input(&word)
        {
            kept.push(word);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(file: &str, command: &str) -> Option<(Language, String)> {
        let command = Some(command.into());
        let entry =
            Entry { directory: "build".into(), file: file.into(), command, arguments: None };
        source(entry, Path::new("/project")).unwrap().map(|s| (s.language, s.flags.join("|")))
    }

    #[test]
    fn keeps_only_the_flags_that_shape_the_code() {
        let command = "ccache /opt/clang++ -DN='a b' --offload-arch=gfx90a -MD -MT a.o -MF a.d \
                       -Xclang -dependency-file -Xclang a.d -gsplit-dwarf -ftime-trace=t.json \
                       -fgpu-rdc -O2 -o a.o -x hip -c /project/build/a.cpp";
        assert_eq!(read("a.cpp", command), Some((Language::Hip, "-DN=a b|-O2".into())));
    }

    #[test]
    fn takes_the_plugin_out_of_the_flags() {
        let command = "clang -fpass-plugin=/p/libwavelift-22.so -Xclang -mllvm \
                       -Xclang -wavelift-goal=speed -Xoffload-linker \
                       --load-pass-plugin=/p/libwavelift.so -mllvm -other a.hip";
        assert_eq!(read("a.hip", command), Some((Language::Hip, "-mllvm|-other".into())));
    }

    #[test]
    fn a_joined_flag_forwards_only_its_own_value() {
        let command = "clang -Xclang=-dependency-file -Xclang=a.d -Xclang=-own -mcpu=gfx1030 a.cl";
        assert_eq!(read("a.cl", command), Some((Language::OpenCl, "-Xclang|-own".into())));
    }

    #[test]
    fn tells_gpu_entries_from_host_ones() {
        assert_eq!(read("a.cpp", "sccache /opt/bin/hipcc -c a.cpp").unwrap().0, Language::Hip);
        assert_eq!(read("a.cpp", "g++ -c a.cpp"), None);
        assert_eq!(read("a.hip", "clang -x c++ -c a.hip"), None);
    }
}
