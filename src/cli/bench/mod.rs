//! `teem bench`

mod boards;
mod long;
mod plane;
mod report;
mod sweep;

use super::board::ResourceOptions;
use super::{complain, say};
use crate::bench::Contender;
use crate::engine::choice::Resources;
use crate::engine::gpu::{GpuConfig, Kernel, tuning};
use crate::gpu::{Adapter, Gpu, forget_failed_kernels};
use serde_json::json;
use std::path::PathBuf;
use std::process::ExitCode;
use teem_core::board::{Edges, Grid, GridRule, Size};
use teem_core::error::{Error, Result};
use teem_core::platform::files::write_file;
use teem_core::rule::{CompiledRule, Rule};
use teem_engines::EngineKind;
use teem_engines::cpu::CpuConfig;
use teem_engines::simd::SimdLevel;
use teem_formats::Shelf;

#[derive(clap::Args)]
pub(super) struct Options {
    /// A board to time; can be repeated [default: 4096 and 16384, and 65536 on a real GPU]
    #[arg(long, value_name = "W[xH]")]
    size: Vec<Size>,
    /// The rule that teem runs, or a .rule file; bgolly runs Life, unless it is a table or Larger than Life
    #[arg(long, default_value = "B3/S23", value_parser = parse_rule)]
    rule: Rule,
    /// What lies beyond teem's board; bgolly runs Life on the plane
    #[arg(long, default_value = "wrap", ignore_case = true)]
    edges: Edges,
    /// How many times to go through the engines in turn, keeping the best of each
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// Time the infinite plane instead, beside bgolly, on the patterns in Golly's folder
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, default_missing_value = "/usr/share/golly/Patterns")]
    #[arg(conflicts_with_all = ["size", "rule", "edges", "no_peer", "tune", "save_shaders", "engine", "adapter", "memory"])]
    plane: Option<PathBuf>,
    /// Time whole runs instead, in which soups settle, on the CPU unless a GPU is asked for; --size scales their boards
    /// [default: 4096]
    #[arg(long, conflicts_with_all = ["plane", "sweep", "rule", "edges", "tune", "save_shaders", "report"])]
    #[arg(conflicts_with = "memory")]
    long: bool,
    /// Time a sweep of 256x256 boards too, beside the best of the boards [default: unless --size is given]
    #[arg(long, conflicts_with = "plane")]
    sweep: bool,
    /// Leave out bgolly
    #[arg(long)]
    no_peer: bool,
    /// Tune the GPU afresh, and list each kernel's rate on standard error
    #[arg(long)]
    tune: bool,
    /// Write the WGSL of each kind of GPU kernel into a folder, and time nothing
    #[arg(long, value_name = "FOLDER")]
    save_shaders: Option<PathBuf>,
    /// Write the hardware, conformance, each kernel's rate and frame times to a Markdown file
    #[arg(long, value_name = "FILE.md", conflicts_with_all = ["plane", "save_shaders", "json"])]
    report: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: ResourceOptions,
}

fn parse_rule(text: &str) -> Result<Rule> {
    match Shelf::default().rule_as_typed(text)? {
        GridRule { rule, grid: None } => Ok(rule),
        _ => Err(Error::invalid("a benchmark's board comes from --size and --edges: drop the suffix")),
    }
}

impl Options {
    fn has_a_sweep(&self) -> bool {
        self.sweep || self.size.is_empty()
    }
}

pub(super) fn run(options: Options) -> Result<ExitCode> {
    let resources = Resources::from(options.resources.clone());
    if let Some(collection) = &options.plane {
        return plane::run(collection, options.rounds, resources.threads, options.json).map(|()| ExitCode::SUCCESS);
    }
    if options.long {
        let gpu = if resources.asked_for() == EngineKind::Auto { None } else { find_gpu(&resources)? };
        let contender = match gpu {
            Some(gpu) => Contender::Gpu(tuned(gpu, &options, false, &mut |_, _| ())?.into()),
            None => Contender::Cpu(CpuConfig::new(resources.threads)),
        };
        return long::run(&options, &contender, resources.threads).map(|()| ExitCode::SUCCESS);
    }
    if options.edges == Edges::Infinite {
        return Err(Error::invalid("the plane has a benchmark of its own: use --plane"));
    }
    if let Some(path) = &options.report {
        return report::write(path, &options, &resources).map(|()| ExitCode::SUCCESS);
    }
    let gpu = find_gpu(&resources)?;
    if let Some(folder) = &options.save_shaders {
        let gpu = gpu.map_or_else(|| Gpu::open(Adapter::find(None)?), Ok)?;
        return save_shaders(&gpu, folder, &options).map(|()| ExitCode::SUCCESS);
    }
    let mut list = |kernel: Kernel, rate| {
        if options.tune {
            complain(format!("{kernel} {}", describe_trial(rate)));
        }
    };
    let tuned = gpu.map(|gpu| tuned(gpu, &options, options.tune, &mut list)).transpose()?;
    let contenders: Vec<_> =
        tuned.clone().map(|config| Contender::Gpu(config.into())).into_iter().chain(cpus(&resources)).collect();
    contenders.iter().try_for_each(|contender| contender.check(&options.rule, options.edges))?;

    let version = env!("CARGO_PKG_VERSION");
    let system = system();
    if !options.json {
        say(format!("teem {version} on {system}: {}, 50% soup; every engine matches the reference", options.rule))?;
        if let Some(GpuConfig { gpu, kernel, .. }) = &tuned {
            say(format!("{}: driver {}, kernel {kernel}", gpu.adapter, gpu.adapter.driver()))?;
        }
    }
    let sizes = sizes_for(&options, tuned.as_ref());
    let results = boards::run(&sizes, &contenders, &options, resources.memory)?;
    let sweeps = if options.has_a_sweep() { sweep::run(&contenders, &results, &options)? } else { Vec::new() };
    if options.json {
        let gpu = tuned.map(|GpuConfig { gpu, kernel, .. }| {
            json!({"name": gpu.adapter.to_string(), "driver": gpu.adapter.driver(), "kernel": kernel.to_string()})
        });
        let rule = options.rule.to_string();
        let edges = options.edges;
        let cpu = CpuConfig::new(resources.threads).describe();
        say(
            json!({"version": version, "system": system, "cpu": cpu, "gpu": gpu, "rule": rule, "edges": edges, "results": results, "sweeps": sweeps}),
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

fn find_gpu(resources: &Resources) -> Result<Option<Gpu>> {
    resources.check_is_one_adapter()?;
    match (resources.engine, resources.adapter.as_deref()) {
        (EngineKind::Reference | EngineKind::Hashlife, _) => {
            Err(Error::invalid("bench times the gpu and cpu engines: choose one of those, or --plane"))
        }
        (EngineKind::Cpu, _) => resources.check(Grid::new(Size::square(1), Edges::Wrap)).map(|()| None),
        (EngineKind::Auto, None) => Adapter::find(None).ok().map(Gpu::open).transpose(),
        (_, name) => Gpu::open(Adapter::find(name)?).map(Some),
    }
}

fn system() -> String {
    format!("{} {}", std::env::consts::OS, std::env::consts::ARCH)
}

fn sizes_for(options: &Options, gpu: Option<&GpuConfig>) -> Vec<Size> {
    if !options.size.is_empty() {
        return options.size.clone();
    }
    let mut sizes = vec![Size::square(4096), Size::square(16_384)];
    if gpu.is_some_and(|config| !config.gpu.adapter.is_software()) {
        sizes.push(Size::square(65_536));
    }
    sizes
}

fn describe_trial(rate: Option<f64>) -> String {
    rate.map_or("failed, or gave wrong cells".into(), report::in_billions)
}

/// `report` hears of each kernel that a tuning tries.
fn tuned(gpu: Gpu, options: &Options, afresh: bool, report: &mut dyn FnMut(Kernel, Option<f64>)) -> Result<GpuConfig> {
    if afresh {
        forget_failed_kernels();
    }
    let kernel = tuning::cached(&gpu).filter(|_| !afresh).map_or_else(|| tuning::tune(&gpu, report), Ok)?;
    let config = GpuConfig { kernel, checks_kernel: true, ..GpuConfig::untuned(gpu) };
    if options.rule.block().is_none() {
        return Ok(config);
    }
    // The results name the kernel that really runs.
    let kernel = config.kernel_for(Grid::new(Size::square(1), options.edges), &options.rule)?;
    Ok(GpuConfig { kernel, ..config })
}

/// All threads at the best SIMD level, then one thread at each level.
fn cpus(resources: &Resources) -> Vec<Contender> {
    let all = CpuConfig::new(resources.threads);
    let single = SimdLevel::available().into_iter().map(|level| CpuConfig { level, threads: 1, ..all });
    let configs = (all.threads > 1).then_some(all).into_iter().chain(single);
    configs.filter(|_| resources.engine != EngineKind::Gpu).map(Contender::Cpu).collect()
}

fn save_shaders(gpu: &Gpu, folder: &std::path::Path, options: &Options) -> Result<()> {
    if options.rule.block().is_none() {
        return Err(Error::invalid(format!(
            "{} has no kernels of its own: only a rule of range 1 with no table has",
            options.rule
        )));
    }
    let compiled = CompiledRule::of(&options.rule);
    for shape in Kernel::shapes(gpu) {
        for kernel in [false, true].map(|ternary| Kernel { ternary, ..shape }) {
            let path = folder.join(format!("{kernel}.wgsl"));
            let source = kernel.suiting(&compiled, kernel.depth).source(&compiled, false, options.edges);
            write_file(&path, |out| out.write_all(source.as_bytes()))?;
        }
    }
    Ok(())
}
