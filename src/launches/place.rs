//! The line of source to show for an instruction.

use crate::llvm::{SourceLine, Value};
use std::iter::successors;
use std::path::Path;
use wavelift_model::launches::Place;

fn of_line(SourceLine { directory, file, line }: SourceLine) -> Place {
    Place { file: Path::new(&directory).join(file), line }
}

/// In the user's code, if it was inlined there from a library's header.
pub fn of(instruction: Value) -> Option<Place> {
    let is_library = |place: &Place| {
        ["/include/hip/", "/include/c++/"]
            .iter()
            .any(|folder| place.file.to_string_lossy().contains(folder))
    };
    let inlined = successors(instruction.location(), |location| location.inlined_at());
    let mut places = inlined.map(|location| of_line(location.source_line()));
    let function = || instruction.block().function().source_line().map(of_line);
    places.find(|place| !is_library(place)).or_else(function)
}
