//! Reads the SQLite database that rocprofv3 writes.
//!
//! Its tables differ from one version of the schema to the next, but its view `kernels` does not.

use std::path::Path;

use anyhow::{Context, Result};
use rusqlite::{Connection, OpenFlags};
use wavelift_model::launches::Shape;

const QUERY: &str = "SELECT name, duration, workgroup_x, workgroup_y, workgroup_z, \
                     grid_x, grid_y, grid_z FROM kernels ORDER BY start";

pub struct Dispatch {
    /// The kernel's symbol or its signature, by the profiler's options.
    pub name: String,
    pub nanoseconds: f64,
    pub shape: Shape,
    pub grid: [i64; 3],
}

pub fn is_database(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("db"))
}

pub fn read(path: &Path) -> Result<Vec<Dispatch>> {
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let mut query =
        database.prepare(QUERY).context("it is not the output of `rocprofv3 --kernel-trace`")?;
    let rows = query.query_and_then([], |row| {
        let shape =
            Shape::new([row.get(2)?, row.get(3)?, row.get(4)?]).map_err(anyhow::Error::msg)?;
        let grid = [row.get(5)?, row.get(6)?, row.get(7)?];
        Ok(Dispatch { name: row.get(0)?, nanoseconds: row.get(1)?, shape, grid })
    })?;
    rows.collect()
}
