//! Reads the GPU compilations of a `compile_commands.json`.
//!
//! An entry gives its file, directory and flags. Its compiler, processors and outputs are replaced.

mod launcher;
mod replaced;

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
// Clang's tools allow a trailing comma, which a database joined from `-MJ` files has.
use serde_json_lenient::{Deserializer, Value};

use crate::flags::{self, Expander, Flag, plugin, split};
use crate::language::{Language, is_compiler_input, is_plain_source};
use crate::source::{HostSource, Inputs, Source, Unreadable};
use crate::{file, output};

#[derive(Deserialize)]
#[serde(expecting = "an object with `directory`, `file`, and `command` or `arguments`")]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    command: Option<String>,
    arguments: Option<Vec<String>>,
}

enum Compilation {
    Gpu(Source),
    Host(HostSource),
    Other,
}

pub fn read(path: &Path) -> Result<Inputs> {
    let bytes = file::read(path)?;
    // Bytes that are not UTF-8 become U+FFFD, and so spoil only their own entry.
    let mut parser =
        Deserializer::from_slice_with_options(&bytes, true, false, false, false, false);
    let entries = Vec::<Value>::deserialize(&mut parser)?;
    parser.end()?;
    let base = path::absolute(path)?.with_file_name("");
    let mut inputs = Inputs::default();
    for (number, value) in (1..).zip(entries) {
        let mut place = format!("entry {number}");
        let mut name = format!("{}, {place}", path.display());
        let mut read = || {
            let entry = Entry::deserialize(&value)?;
            place = format!("the entry for `{}`", entry.file.display());
            name = shown(&base.join(&entry.directory).join(&entry.file))?;
            let source = source(entry, &base)?;
            let is_damaged = || value.to_string().contains(char::REPLACEMENT_CHARACTER);
            ensure!(
                !matches!(source, Compilation::Gpu(_)) || !is_damaged(),
                "the text is not UTF-8"
            );
            Ok(source)
        };
        match read() {
            Ok(Compilation::Gpu(source)) => inputs.sources.push(source),
            Ok(Compilation::Host(source)) => inputs.host_sources.push(source),
            Ok(Compilation::Other) => inputs.has_others = true,
            Err(error) => {
                let reason = format!("in {place}: {error:#}");
                inputs.unreadable.push(Unreadable { name, reason });
            }
        }
    }
    if inputs.sources.is_empty() && !inputs.unreadable.is_empty() {
        let reasons: Vec<_> = inputs.unreadable.into_iter().map(|entry| entry.reason).collect();
        bail!("{}", reasons.join("\n"));
    }
    Ok(inputs)
}

fn shown(file: &Path) -> Result<String> {
    Ok(file.strip_prefix(std::env::current_dir()?).unwrap_or(file).display().to_string())
}

impl Entry {
    fn words(&self) -> Result<Vec<OsString>> {
        Ok(match self.arguments.as_deref() {
            // Clang's tools read a lone argument as a whole command.
            Some([command]) => split::command(command),
            Some(arguments) => arguments.iter().map(OsString::from).collect(),
            None => split::command(
                self.command.as_ref().context("there is neither `command` nor `arguments`")?,
            ),
        })
    }
}

fn source(entry: Entry, base: &Path) -> Result<Compilation> {
    let directory = base.join(&entry.directory);
    let file = directory.join(&entry.file);
    let real_file = file.canonicalize().ok();
    let is_file = |word: &Path| {
        let path = directory.join(word);
        path == file || (real_file.is_some() && path.canonicalize().ok() == real_file)
    };

    let mut programs = entry.words()?;
    let words = programs.split_off(launcher::prefix_length(&programs, is_file));
    let mut expander = Expander::new(&directory);
    let flags = flags::parse(expander.response_files(words));
    let mut flags = expander.config_files(flags, programs.last().map(Path::new));

    let inputs = || (0..).zip(&flags).filter_map(|(at, flag)| Some((at, Path::new(flag.input()?))));
    let position: Option<(usize, _)> = (inputs().find(|(_, input)| is_file(input)))
        .or_else(|| inputs().find(|(_, input)| input.file_name() == file.file_name()));
    let before_file = &flags[..position.map_or(flags.len(), |(at, _)| at)];
    let by_hipcc =
        programs.iter().any(|word| Path::new(word).file_stem() == Some("hipcc".as_ref()));
    let language = language(&file, before_file, by_hipcc);
    let host_language = position.and_then(|_| host_language(&file, before_file, programs.last()?));

    // A damaged `file` must not pass a GPU entry off as a host one.
    let may_be_gpu = language.is_some() || inputs().any(|(_, i)| Language::of_file(i).is_some());
    ensure!(
        position.is_some() || !may_be_gpu || !expander.problems.is_empty(),
        "the command does not name the file. Check `file`, and that each quotation is closed."
    );
    if language.is_none() {
        let name = entry.file.display();
        if let Some(problem) = expander.problems.first() {
            output::say(&format!("{name} is skipped as host code, but {problem:#}"));
            return Ok(Compilation::Other);
        } else if flags.iter().any(|flag| flag.value_of("--offload-arch").is_some()) {
            output::say(&format!("{name} is skipped: it offloads code that is not OpenCL or HIP"));
            return Ok(Compilation::Other);
        }
    }

    let output = flags.iter().find_map(|flag| flag.value_of("-o"));
    let target = output.and_then(|output| cmake_target(&directory.join(output)));

    // A command that compiles several files has an entry for each.
    let is_input = |input: &Path| {
        is_file(input) || is_compiler_input(input) || input.file_name() == file.file_name()
    };
    flags.retain(|flag| {
        flag.language().is_none()
            && !replaced::is_replaced(flag, language.is_none_or(|it| it == Language::Hip))
            && !flag.input().is_some_and(|input| is_input(input.as_ref()))
    });
    let settings = plugin::settings(&flags);
    plugin::remove(&mut flags, &directory);
    let (name, mut flags) =
        (shown(&file)?, Vec::from_iter(flags.into_iter().flat_map(Flag::into_words)));
    Ok(match (language, host_language) {
        (Some(language), _) => {
            Compilation::Gpu(Source { name, directory, file, language, flags, target, settings })
        }
        (None, Some(language)) => {
            flags.push(format!("-x{language}").into());
            Compilation::Host(HostSource { name, directory, file, flags })
        }
        (None, None) => Compilation::Other,
    })
}

/// CMake puts a target's objects under `CMakeFiles/TARGET.dir`.
fn cmake_target(object: &Path) -> Option<PathBuf> {
    let is_target = |path: &&Path| path.parent().is_some_and(|up| up.ends_with("CMakeFiles"));
    object.ancestors().skip(1).find(is_target).map(Path::to_owned)
}

fn language(file: &Path, flags_before: &[Flag], by_hipcc: bool) -> Option<Language> {
    match named_language(flags_before) {
        Some(name) => Language::named(&name),
        None if by_hipcc && is_plain_source(file) && file.extension().is_none_or(|e| e != "c") => {
            Some(Language::Hip)
        }
        None => Language::of_file(file),
    }
}

/// A C++ driver takes a `.c` file for C++, which changes the symbols that it calls.
fn host_language(file: &Path, flags_before: &[Flag], compiler: &OsString) -> Option<&'static str> {
    let is_cpp_driver = Path::new(compiler).file_name()?.to_string_lossy().contains("++");
    match named_language(flags_before) {
        Some(name) => ["c", "c++"].into_iter().find(|it| *it == name),
        None => match file.extension()?.to_str()? {
            "c" if !is_cpp_driver => Some("c"),
            "c" | "C" | "cc" | "cpp" | "cxx" => Some("c++"),
            _ => None,
        },
    }
}

fn named_language(flags_before: &[Flag]) -> Option<String> {
    flags_before.iter().rev().find_map(Flag::language).filter(|name| name != "none")
}

#[cfg(test)]
mod tests {
    use super::Language::{Hip, OpenCl};
    use super::*;

    fn read(file: &str, command: &str) -> Option<(Language, String)> {
        let command = Some(command.into());
        let entry =
            Entry { directory: "build".into(), file: file.into(), command, arguments: None };
        let Compilation::Gpu(source) = source(entry, Path::new("/project")).unwrap() else {
            return None;
        };
        Some((source.language, source.flags.join("|".as_ref()).into_string().unwrap()))
    }

    #[test]
    fn keeps_only_the_flags_that_shape_the_code() {
        let command = "ccache /opt/clang++ -DN='a b' --offload-arch=gfx90a -MD -MT a.o -MF a.d \
                       -Xclang -dependency-file -Xclang a.d -gsplit-dwarf -ftime-trace=t.json \
                       --no-offload-arch=all --offload-host-device -fsyntax-only -Wp,-MD,a.d \
                       -fgpu-rdc -O2 -o a.o -x hip -c /project/build/a.cpp b.cpp c.o";
        assert_eq!(read("a.cpp", command), Some((Hip, "-DN=a b|-fgpu-rdc|-O2".into())));
    }

    #[test]
    fn only_hip_keeps_its_hosts_target() {
        let flags = "--target=aarch64-linux-gnu";
        assert_eq!(read("a.hip", &format!("clang {flags} a.hip")), Some((Hip, flags.into())));
        assert_eq!(read("a.cl", "clang --target=spirv64 a.cl"), Some((OpenCl, String::new())));
    }

    #[test]
    fn takes_the_plugin_out_in_any_spelling() {
        for spelling in [
            "-fpass-plugin=/p/libwavelift-22.so",
            "-fplugin=libwavelift.so.1",
            "-Xclang -load -Xclang libwavelift.so",
            "-Xclang=-load -Xclang=libwavelift.so",
            "-Xclang -fpass-plugin=libwavelift.so",
            "-Xarch_device -fpass-plugin=libwavelift.so",
            "-Xarch_device -Xclang=-load -Xarch_device -Xclang=libwavelift.so",
            "-Wp,-load,libwavelift.so",
            "-Xpreprocessor -fpass-plugin=libwavelift.so",
            "-Xoffload-linker --load-pass-plugin=/p/libwavelift.so",
            "-Xarch_amdgcn --for-linker=--load-pass-plugin=/p/libwavelift.so",
            "-Wl,--load-pass-plugin=libwavelift.so,-mllvm,-wavelift-goal=speed",
            "--config=/absent/wavelift.cfg",
            concat!("--config '", env!("CARGO_MANIFEST_DIR"), "/wavelift.cfg'"),
            "-mllvm -load=libwavelift.so",
            "-Xclang -mllvm -Xclang -wavelift-goal=speed",
            "-Xarch_device -mllvm=-wavelift-goal=speed",
            "-mllvm --wavelift-goal=speed",
            "-mllvm -wavelift-goal -mllvm speed",
        ] {
            let command = format!("clang -Xclang -own {spelling} -mllvm -other a.hip");
            let kept = "-Xclang|-own|-mllvm|-other";
            assert_eq!(read("a.hip", &command), Some((Hip, kept.into())), "{spelling}");
        }
    }

    #[test]
    fn a_value_is_not_an_option_or_an_input() {
        let kept = "-I -c -include a.cl -D -xc -DP=libwavelift.so -fpass-plugin=other.so \
                    -mllvm -x86-asm-syntax=intel -Wp,-DA";
        let command = format!("clang {kept} a.cl");
        assert_eq!(read("a.cl", &command), Some((OpenCl, kept.replace(' ', "|"))));
    }

    #[test]
    fn a_joined_flag_forwards_only_its_own_value() {
        let command = "clang -Xclang=-dependency-file -Xclang=a.d -Xclang=-own -mcpu=gfx1030 a.cl";
        assert_eq!(read("a.cl", command), Some((OpenCl, "-Xclang|-own".into())));
    }

    #[test]
    fn launchers_are_skipped_with_their_options() {
        for launcher in [
            "distcc ccache",
            "A=1 B=b.c sccache",
            "/usr/bin/env -i -u A B=1",
            "cmake -E env A=1",
            "/bin/cmake -E env --unset=A --modify B=set:1 -- ccache",
            "cmake -E time nice -n 5 timeout -s KILL 60",
        ] {
            let command = format!("{launcher} /opt/bin/hipcc -DA -c a.cpp");
            assert_eq!(read("a.cpp", &command), Some((Hip, "-DA".into())), "{launcher}");
        }
    }

    #[test]
    fn a_language_holds_for_the_inputs_after_it() {
        let language = |file, command| read(file, command).map(|(language, _)| language);
        assert_eq!(language("a.cpp", "g++ -c a.cpp"), None);
        assert_eq!(language("a.hip", "clang -x c++ -c a.hip"), None);
        assert_eq!(language("a.hip", "clang -c a.hip -x c++"), Some(Hip));
        assert_eq!(language("a.cpp", "clang a.cpp -x hip b.cpp"), None);
        assert_eq!(language("a.cl", "clang -xc b.c -x none a.cl"), Some(OpenCl));
        assert_eq!(language("a.c", "clang --language=cl a.c -x none"), Some(OpenCl));
        assert_eq!(read("-xc.cl", "clang -DA -- -xc.cl"), Some((OpenCl, "-DA".into())));
    }
}
