//! Takes a glider gun, or a pattern file that you name, to generation 2^100 on the infinite plane.

use std::time::{Duration, Instant};
use teem::{BigUint, Pattern, Setup};

fn main() -> teem::Result<()> {
    let pattern = match std::env::args_os().nth(1) {
        Some(path) => Pattern::open(path)?,
        None => Pattern::builtin("gosper-glider-gun").expect("it is built in"),
    };
    let mut plane = Setup::new().pattern(pattern).start()?;

    // A chaotic pattern would never get there, so the run has a time limit.
    let deadline = Instant::now() + Duration::from_secs(10);
    plane.advance_while(&BigUint::from(2u8).pow(100), |_| Instant::now() < deadline)?;

    let summary = plane.summary()?;
    println!("{} cells at generation {}", summary.population, summary.generation);
    Ok(())
}
