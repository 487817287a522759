//! `teem devices`

use super::say;
use crate::engine::choice::automatic_adapter;
use crate::gpu::Adapter;
use std::process::ExitCode;
use teem_core::error::Result;
use teem_core::numbers::in_units;
use teem_engines::cpu::CpuConfig;
use teem_engines::simd::SimdLevel;

pub(super) fn run() -> Result<ExitCode> {
    let adapters = Adapter::all();
    if adapters.is_empty() {
        say("gpu   none found")?;
    }
    for adapter in adapters {
        let memory = adapter.own_memory().map(|bytes| format!(", {}", in_units(bytes))).unwrap_or_default();
        say(format!("gpu   {adapter}: {}{memory}, driver {}", adapter.kind(), adapter.driver()))?;
    }
    let levels: Vec<_> = SimdLevel::available().into_iter().map(SimdLevel::name).collect();
    say(format!("cpu   {}: SIMD levels {}", CpuConfig::new(None).describe(), levels.join(", ")))?;
    say(match automatic_adapter() {
        Some(adapter) => format!("auto  takes gpu {adapter}, or the cpu for small or short jobs"),
        None => "auto  takes the cpu".into(),
    })?;
    Ok(ExitCode::SUCCESS)
}
