//! Writes to standard output and standard error, whose readers may have gone.

use std::io::{self, Write};

use crate::text;

pub fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

pub fn say(message: &str) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "wavelift: {}", text::printable_lines(message));
}
