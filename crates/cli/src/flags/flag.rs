//! An option with its value, and the parser that finds them.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

/// The options of the driver and of `-cc1` whose value may be the next word.
const WITH_VALUE: &str = "\
    -B -D -F -G -I -L -MF -MJ -MQ -MT -T -U -b -e -l -o -u -x -z -arch -ccc-gcc-name \
    -ccc-install-dir -cxx-isystem -dependency-dot -dependency-file -dumpdir \
    -fmodules-user-build-path -gen-cdb-fragment-path -idirafter -iframework -imacros -imultilib \
    -include -include-pch -iprefix -iquote -isysroot -isystem -isystem-after -ivfsoverlay \
    -iwithprefix -iwithprefixbefore -iwithsysroot -load -main-file-name -meabi -mllvm \
    -module-dependency-dir -mthread-model -resource-dir -rpath -serialize-diagnostic-file \
    -serialize-diagnostics -stdlib++-isystem -target -target-cpu -triple -vfsoverlay \
    -working-directory --analyzer-output --config --define-macro --imacros --include \
    --include-directory --language --load-pass-plugin --output --param --serialize-diagnostics \
    --std --sysroot --undefine-macro";

/// The carriers that are one word with their value, as `-Xarch_device` and its kin need.
const JOINED_CARRIERS: [&str; 3] = ["-Xclang=", "--for-linker=", "-Wl,"];

/// An option with its value, or an input.
#[derive(Clone, Debug)]
pub struct Flag {
    /// The option that passes each of the words to another tool, such as `-Xclang`.
    carrier: Option<OsString>,
    name: OsString,
    value: Option<OsString>,
}

impl Flag {
    pub fn is_forwarded(&self) -> bool {
        self.carrier.is_some()
    }

    /// One spelling to match against: no carrier, and `=` before a separate value.
    pub fn text(&self) -> String {
        let words = [&self.name].into_iter().chain(&self.value).map(|word| word.to_string_lossy());
        let bare = |word: &str| {
            let inner = JOINED_CARRIERS.iter().find_map(|carrier| word.strip_prefix(carrier));
            inner.unwrap_or(word).to_owned()
        };
        words.map(|word| bare(&word)).collect::<Vec<_>>().join("=")
    }

    /// The value of the driver's `OPTION VALUE` or `OPTION=VALUE`.
    pub fn value_of(&self, option: &str) -> Option<&OsStr> {
        let rest = self.name.as_bytes().strip_prefix(option.as_bytes())?;
        match rest {
            _ if self.is_forwarded() => None,
            [] => self.value.as_deref(),
            _ => rest.strip_prefix(b"=").map(OsStr::from_bytes),
        }
    }

    /// The language that the flag sets for the inputs after it.
    pub fn language(&self) -> Option<String> {
        let joined = self.name.as_bytes().strip_prefix(b"-x").filter(|_| !self.is_forwarded());
        let name = self.value_of("-x").or(self.value_of("--language"));
        Some(name.or(joined.map(OsStr::from_bytes))?.to_string_lossy().into_owned())
    }

    pub fn input(&self) -> Option<&OsStr> {
        let is_option = matches!(self.name.as_bytes(), [b'-' | b'@', ..]);
        (!is_option && !self.is_forwarded()).then_some(&self.name)
    }

    pub fn into_words(self) -> impl Iterator<Item = OsString> {
        let words = [self.name].into_iter().chain(self.value);
        words.flat_map(move |word| self.carrier.clone().into_iter().chain([word]))
    }
}

pub fn parse(words: Vec<OsString>) -> Vec<Flag> {
    let mut words = VecDeque::from(words);
    let mut singles = VecDeque::new();
    while let Some(word) = words.pop_front() {
        let text = word.to_string_lossy();
        let flag = |carrier: Option<&str>, name: &[u8]| Flag {
            carrier: carrier.map(OsString::from),
            name: OsStr::from_bytes(name).to_owned(),
            value: None,
        };
        if word == "--" {
            // Only inputs follow, however they are spelled.
            let input = |word: OsString| match word.as_bytes() {
                name @ [b'-', ..] => flag(None, &[b"./", name].concat()),
                name => flag(None, name),
            };
            singles.extend(words.drain(..).map(input));
        } else if let Some(name) = word.as_bytes().strip_prefix(b"-Xclang=") {
            singles.push_back(flag(Some("-Xclang"), name));
        } else if let Some(carrier) = carrier_of_list(&text) {
            let names = word.as_bytes().split(|&byte| byte == b',').skip(1);
            singles.extend(names.map(|name| flag(Some(carrier), name)));
        } else if let Some(name) = text.starts_with("-X").then(|| words.pop_front()).flatten() {
            singles.push_back(flag(Some(&text), name.as_bytes()));
        } else {
            let value = takes_value(&text).then(|| words.pop_front()).flatten();
            singles.push_back(Flag { value, ..flag(None, word.as_bytes()) });
        }
    }

    let mut flags = Vec::new();
    while let Some(mut flag) = singles.pop_front() {
        if flag.is_forwarded() && takes_value(&flag.text()) {
            let next = singles.iter().position(|next| next.carrier == flag.carrier);
            flag.value = next.and_then(|at| singles.remove(at)).map(|next| next.name);
        }
        flags.push(flag);
    }
    flags
}

fn takes_value(option: &str) -> bool {
    WITH_VALUE.split(' ').any(|known| known == option)
}

/// The option that passes the items of `word` one by one, if they need telling apart.
fn carrier_of_list(word: &str) -> Option<&'static str> {
    match word.split_once(',')? {
        ("-Wp", _) if !is_for_preprocessor(word) => Some("-Xpreprocessor"),
        ("-Wl", items) if items.contains("-load") || items.contains("-mllvm") => Some("-Xlinker"),
        _ => None,
    }
}

/// `-Wp,` can pass any flag of `-cc1`, but the driver itself reads `-Wp,-MD,FILE`.
fn is_for_preprocessor(list: &str) -> bool {
    let is_plain = |item: &str| item.starts_with("-D") || item.starts_with("-U");
    list.starts_with("-Wp,-M") || list.split(',').skip(1).all(is_plain)
}
