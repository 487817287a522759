//! Timing soups on bounded boards, beside bgolly.

use super::Options;
use crate::bench::bgolly::{self, SavedSoup};
use crate::bench::{Contender, generations_for};
use crate::cli::{complain_of, say};
use teem_core::board::{Grid, Size};
use teem_core::error::{ErrorKind, Result};

#[derive(serde::Serialize)]
pub(super) struct Row {
    pub engine: String,
    pub device: String,
    pub width: u64,
    pub height: u64,
    pub generations: u64,
    pub seconds: f64,
    /// Cell updates a second.
    pub rate: f64,
    pub times_bgolly: Option<f64>,
}

pub(super) fn run(
    sizes: &[Size],
    contenders: &[Contender],
    options: &Options,
    memory: Option<u64>,
) -> Result<Vec<Row>> {
    if !options.json {
        say(format!("\n{:<13} {:>11} {:>12} {:>9}  engine", "board", "generations", "updates/s", "x bgolly"))?;
    }
    let mut results = Vec::new();
    for &size in sizes {
        for row in time_size(size, contenders, options, memory)? {
            if !options.json {
                let board = size.to_string();
                let Row { generations, rate, engine, device, .. } = &row;
                let times = row.times_bgolly.map(|times| format!("{times:.1}")).unwrap_or_default();
                let rate = rate / 1e9;
                let decimals = if rate < 1.0 { 3 } else { 1 };
                say(format!("{board:<13} {generations:>11} {rate:>10.decimals$}e9 {times:>9}  {engine}: {device}"))?;
            }
            results.push(row);
        }
    }
    Ok(results)
}

fn time_size(size: Size, contenders: &[Contender], options: &Options, memory: Option<u64>) -> Result<Vec<Row>> {
    let grid = Grid::new(size, options.edges);
    grid.check_suits(&options.rule)?;
    let generations = generations_for(size, &options.rule);
    let with_peer = !options.no_peer && grid.bounds().area() <= bgolly::MOST_CELLS && bgolly::is_installed();
    let saved = with_peer.then(|| SavedSoup::to_compare_with(grid, &options.rule)).transpose()?;
    let mut timings = vec![None; contenders.len()];
    let mut peer = None;
    let keep_best = |best: &mut Option<f64>, seconds: f64| *best = Some(best.unwrap_or(seconds).min(seconds));
    for _ in 0..options.rounds {
        for (contender, best) in contenders.iter().zip(&mut timings) {
            match contender.time(grid, &options.rule, memory) {
                Err(error) if error.kind() == ErrorKind::Memory && options.size.is_empty() => complain_of(&error),
                seconds => keep_best(best, seconds?),
            }
        }
        if let Some(saved) = &saved {
            keep_best(&mut peer, saved.time()?);
        }
    }
    let ours = contenders.iter().map(|contender| (contender.kind().to_string(), contender.device())).zip(timings);
    let theirs = (("bgolly".into(), saved.map(|saved| saved.describe()).unwrap_or_default()), peer);
    let row = |((engine, device), seconds): (_, Option<f64>)| {
        let width = size.width();
        let height = size.height();
        let seconds = seconds?;
        let rate = grid.bounds().area() as f64 * generations as f64 / seconds;
        Some(Row {
            engine,
            device,
            width,
            height,
            generations,
            seconds,
            rate,
            times_bgolly: peer.map(|peer| peer / seconds),
        })
    };
    Ok(ours.chain([theirs]).filter_map(row).collect())
}
