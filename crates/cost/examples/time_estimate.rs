//! Prints the seconds that the estimate of an assembly file takes, as the best of three tries.

use std::error::Error;
use std::time::Instant;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: time_estimate FILE.s")?;
    let (assembly, mut best) = (std::fs::read_to_string(path)?, f64::INFINITY);
    for _ in 0..3 {
        let start = Instant::now();
        wavelift_cost::analyse(&assembly, &wavelift_cost::Counts::new())?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    println!("{best}");
    Ok(())
}
