//! Puts `wavelift.cfg` beside the plugin that cargo builds.

use std::fs::{self, File};
use std::path::Path;
use std::{env, io};

const NAME: &str = "wavelift.cfg";

fn main() -> io::Result<()> {
    let own = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    // Cargo does not name the directory of its products. Ours is `build/PACKAGE/out` under it.
    let products = Path::new(&own).ancestors().nth(3).expect("OUT_DIR is under the products");
    let copy = products.join(NAME);
    fs::write(&copy, fs::read(NAME)?)?;
    // A copy that is newer than this run would make each build run it again.
    File::options().write(true).open(&copy)?.set_modified(fs::metadata(NAME)?.modified()?)?;
    println!("cargo::rerun-if-changed={NAME}");
    println!("cargo::rerun-if-changed={}", copy.display());
    Ok(())
}
