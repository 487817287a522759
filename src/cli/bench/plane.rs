//! `teem bench --plane`

use crate::bench::plane::Race;
use crate::cli::say;
use serde_json::json;
use std::path::Path;
use teem_core::error::Result;
use teem_engines::cpu::CpuConfig;

pub(super) fn run(collection: &Path, rounds: u8, threads: Option<usize>, as_json: bool) -> Result<()> {
    let races = Race::all(collection)?;
    let cpu = CpuConfig::new(threads).describe();
    if !as_json {
        say(format!("teem {} on {cpu}\n", env!("CARGO_PKG_VERSION")))?;
        say(format!(
            "{:<24} {:>12} {:>8} {:>9} {:>7}  bgolly's algorithm",
            "pattern", "generations", "teem s", "bgolly s", "ratio"
        ))?;
    }
    let mut rows = Vec::new();
    let mut logarithms = Vec::new();
    for race in races {
        let mut best = [f64::INFINITY; 2];
        for _ in 0..rounds {
            let seconds = race.run(threads)?;
            best = [0, 1].map(|side| best[side].min(seconds[side]));
        }
        let Race { name, generations, peer, .. } = &race;
        let [ours, theirs] = best;
        if !as_json {
            say(format!("{name:<24} {generations:>12} {ours:>8.3} {theirs:>9.3} {:>7.3}  {peer}", ours / theirs))?;
        }
        logarithms.extend((*peer == "HashLife").then(|| (ours / theirs).ln()));
        rows.push(json!({"pattern": name, "generations": generations, "seconds": ours, "bgolly_seconds": theirs, "bgolly_algorithm": peer}));
    }
    let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
    if as_json {
        say(json!({"version": env!("CARGO_PKG_VERSION"), "cpu": cpu, "results": rows, "hashlife_time_ratio": mean}))
    } else {
        say(format!("\nHashLife takes {mean:.2} of bgolly's time, as a geometric mean. Every population matches."))
    }
}
