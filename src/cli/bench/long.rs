//! `teem bench --long`

use super::Options;
use crate::bench::long::{Timing, Work};
use crate::bench::{Contender, bgolly};
use crate::cli::say;
use serde_json::json;
use teem_core::board::Size;
use teem_core::error::Result;
use teem_engines::cpu::CpuConfig;

const DEFAULT_SIZE: Size = Size::square(4096);

pub(super) fn run(options: &Options, contender: &Contender, threads: Option<usize>) -> Result<()> {
    let version = env!("CARGO_PKG_VERSION");
    let cpu = CpuConfig::new(threads).describe();
    if !options.json {
        say(format!("teem {version} on {}\n", contender.device()))?;
        say(format!("{:<44} {:>8}  beside its peer", "work", "seconds"))?;
    }
    let with_bgolly = !options.no_peer && bgolly::is_installed();
    let sizes = if options.size.is_empty() { &[DEFAULT_SIZE] } else { &options.size[..] };
    let mut rows = Vec::new();
    let works = sizes.iter().map(|&size| Work::all(size)).collect::<Result<Vec<_>>>()?.concat();
    for work in works.into_iter().filter(|work| work.suits(contender)) {
        let timings = (0..options.rounds).map(|_| work.time(contender, with_bgolly)).collect::<Result<Vec<_>>>()?;
        let best = |part: fn(&Timing) -> Option<f64>| timings.iter().filter_map(part).reduce(f64::min);
        let seconds = best(|timing| Some(timing.seconds)).expect("there is at least one round");
        let times_bgolly = best(|timing| timing.bgolly_seconds).map(|peer| peer / seconds);
        let dense_generations = best(|timing| timing.dense_seconds).map(|generation| seconds / generation);
        let name = work.name();
        if !options.json {
            let peer = times_bgolly.map(|times| format!("{times:.1} times as fast as bgolly's QuickLife"));
            let peer = peer.or(dense_generations.map(|count| format!("as long as {count:.0} dense generations")));
            say(format!("{name:<44} {seconds:>8.3}  {}", peer.unwrap_or_default()).trim_end())?;
        }
        rows.push(json!({
            "work": name, "seconds": seconds, "times_bgolly": times_bgolly, "dense_generations": dense_generations,
        }));
    }
    if options.json {
        say(json!({"version": version, "cpu": cpu, "device": contender.device(), "results": rows}))
    } else {
        Ok(())
    }
}
