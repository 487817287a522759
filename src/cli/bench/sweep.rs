//! The sweep's lines of `teem bench`.

use super::Options;
use super::boards::Row;
use crate::bench::Contender;
use crate::bench::sweep::{GENERATIONS, SIZE};
use crate::cli::say;
use teem_core::error::Result;

#[derive(serde::Serialize)]
pub(super) struct Sweep {
    engine: String,
    pub device: String,
    pub width: u64,
    pub height: u64,
    pub runs: usize,
    pub generations: u64,
    seconds: f64,
    /// Cell updates a second.
    pub rate: f64,
    times_board: Option<f64>,
}

/// Times each contender's sweep, beside the best of its rates on the large `boards`.
pub(super) fn run(contenders: &[Contender], boards: &[Row], options: &Options) -> Result<Vec<Sweep>> {
    if !options.json {
        say(format!("\n{:<13} {:>11} {:>12} {:>9}  engine", "sweep", "generations", "updates/s", "x board"))?;
    }
    let mut rows = Vec::new();
    for contender in contenders {
        let timings = (0..options.rounds).map(|_| contender.time_sweep(&options.rule, options.edges));
        let timings = timings.collect::<Result<Vec<_>>>()?.into_iter().flatten();
        let Some((runs, seconds)) = timings.min_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
        let engine = contender.kind().to_string();
        let device = contender.device();
        let rate = (SIZE.centred().area() * GENERATIONS) as f64 * runs as f64 / seconds;
        let board = boards.iter().filter(|row| row.device == device).map(|row| row.rate).reduce(f64::max);
        let times_board = board.map(|board| rate / board);
        if !options.json {
            let sweep = format!("{runs} {SIZE}");
            let times = times_board.map(|times| format!("{times:.2}")).unwrap_or_default();
            say(format!("{sweep:<13} {GENERATIONS:>11} {:>10.1}e9 {times:>9}  {engine}: {device}", rate / 1e9))?;
        }
        let (width, height) = (SIZE.width(), SIZE.height());
        rows.push(Sweep { engine, device, width, height, runs, generations: GENERATIONS, seconds, rate, times_board });
    }
    Ok(rows)
}
