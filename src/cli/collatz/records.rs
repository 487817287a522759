//! `teem collatz records`

use super::{PROGRESS, with_progress_bar};
use teem_collatz::records::{LIMIT, Record, Search};
use teem_core::error::{Error, Result};
use teem_core::numbers::grouped;
use teem_core::platform::files::write_standard_output;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The last start to try, as 1000 or 1e8; at most 1e15
    #[arg(value_parser = |text: &str| LIMIT.whole::<u64>(text), allow_negative_numbers = true)]
    limit: u64,
    /// Print a JSON array of objects with start and steps
    #[arg(long)]
    json: bool,
}

pub(super) fn run(&Options { limit, json }: &Options) -> Result<()> {
    let mut search = Search::new(limit);
    let mut records = Vec::new();
    let width = grouped(limit).len().max(5);
    with_progress_bar(|bar| {
        let mut is_read = json || write_standard_output(|out| writeln!(out, "{:>width$}  steps", "start"))?;
        while is_read && PROGRESS.reach(search.searched as f64 / limit as f64).is_ok() {
            let Some(found) = search.advance()? else { break };
            if !json && !found.is_empty() {
                let line = |&Record { start, steps }| format!("{:>width$}  {:>5}\n", grouped(start), grouped(steps));
                is_read = bar.suspend(|| {
                    write_standard_output(|out| out.write_all(found.iter().map(line).collect::<String>().as_bytes()))
                })?;
            }
            records.extend(found);
        }
        Ok(())
    })?;
    if json {
        crate::cli::say(serde_json::json!(records))?;
    }
    if PROGRESS.is_stopped() {
        return Err(Error::invalid(format!("interrupted: the list is complete up to {}", grouped(search.searched))));
    }
    Ok(())
}
