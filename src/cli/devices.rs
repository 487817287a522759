//! `teem devices`

use super::say;
use crate::gpu::{Adapter, unusable_cards};
use serde_json::{Value, json};
use std::process::ExitCode;
use teem_core::error::Result;
use teem_core::numbers::in_units;
use teem_engines::cpu::CpuConfig;
use teem_engines::simd::SimdLevel;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Result<ExitCode> {
    let adapters = Adapter::all();
    let listing = if options.json { as_json(&adapters).to_string() } else { as_lines(&adapters).join("\n") };
    say(listing).map(|()| ExitCode::SUCCESS)
}

/// The number of the adapter that `auto` takes for a large job.
fn automatic(adapters: &[Adapter]) -> Option<usize> {
    adapters.iter().position(|adapter| !adapter.is_software())
}

fn simd_levels() -> Vec<&'static str> {
    SimdLevel::available().into_iter().map(SimdLevel::name).collect()
}

pub(super) fn as_lines(adapters: &[Adapter]) -> Vec<String> {
    let mut lines = Vec::new();
    if adapters.is_empty() {
        lines.push("gpu   none found".into());
    }
    for (index, adapter) in adapters.iter().enumerate() {
        let mut facts = vec![adapter.kind().to_owned()];
        if let Some(memory) = adapter.memory() {
            facts.push(format!("{} ({} free)", in_units(memory.total), in_units(memory.free)));
        }
        if !adapter.identity.bus.is_empty() {
            facts.push(format!("bus {}", adapter.identity.bus));
        }
        lines.push(format!("gpu {index} {adapter}: {}, driver {}", facts.join(", "), adapter.driver()));
    }
    lines.extend(unusable_cards(adapters).iter().map(|obstacle| format!("note  {obstacle}")));
    lines.push(format!("cpu   {}: SIMD levels {}", CpuConfig::new(None).describe(), simd_levels().join(", ")));
    lines.push(match automatic(adapters) {
        Some(index) => format!("auto  takes gpu {index}, or the cpu for small or short jobs"),
        None => "auto  takes the cpu".into(),
    });
    lines
}

fn as_json(adapters: &[Adapter]) -> Value {
    let unless_empty = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let describe = |(index, adapter): (usize, &Adapter)| {
        let memory = adapter.memory();
        json!({
            "index": index,
            "name": adapter.info.name,
            "backend": adapter.info.backend.to_str(),
            "kind": adapter.kind(),
            "memory": memory.map(|memory| memory.total),
            "free_memory": memory.map(|memory| memory.free),
            "driver": adapter.driver(),
            "bus": unless_empty(&adapter.identity.bus),
            "uuid": unless_empty(&adapter.identity.uuid),
        })
    };
    json!({
        "adapters": adapters.iter().enumerate().map(describe).collect::<Vec<_>>(),
        "unusable": unusable_cards(adapters),
        "cpu": CpuConfig::new(None).describe(),
        "simd": simd_levels(),
        "auto": automatic(adapters),
    })
}
