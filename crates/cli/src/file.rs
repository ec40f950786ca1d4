//! Reads the files that users write.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// As in clang, a byte-order mark selects UTF-8 or UTF-16, and other bytes pass unchanged.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true))
        .build(File::open(path)?)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
