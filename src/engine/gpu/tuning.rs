//! Choosing the fastest kernel for an adapter by timing the family, and remembering the choice.

use super::{GpuConfig, GpuEngine, Kernel};
use crate::gpu::Gpu;
use etcetera::BaseStrategy;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;
use teem_core::board::{Edges, Grid, Size, Soup, Survey};
use teem_core::error::Result;
use teem_core::rule::{CompiledRule, Rule};
use teem_engines::{Aging, Engine};

const WORKGROUPS: [u32; 2] = [64, 128];
const THREADS: std::ops::RangeInclusive<u32> = 1 << 8..=1 << 19;

/// A multiple of every kernel's depth.
const TRIAL_GENERATIONS: u64 = 24;

/// The board that kernels are timed on: large enough to fill the adapter and overflow its caches.
pub(crate) fn trial_grid(gpu: &Gpu) -> Grid {
    let side = match &gpu.adapter {
        adapter if adapter.is_discrete() => 32_000,
        adapter if adapter.is_software() => 4_000,
        _ => 12_000,
    };
    Grid::new(Size::square(side), Edges::Wrap)
}

/// The kernel for a job: the one that an earlier run chose, else the winner of a tuning if the job is worth one,
/// else the untuned one.
pub(crate) fn choose(gpu: &Gpu, is_worth_tuning: bool) -> Result<Kernel> {
    if let Some(kernel) = cached(gpu) {
        return Ok(kernel);
    }
    if is_worth_tuning {
        return tune(gpu, &mut |_, _| ());
    }
    let kernel = Kernel::untuned(gpu);
    announce(kernel, "untuned: the job is too small to repay tuning, or leaves no memory for it");
    Ok(kernel)
}

/// Logs a choice, unless it is the same as the last. A board that grows chooses again and again.
fn announce(kernel: Kernel, reason: &str) {
    static LAST: Mutex<Option<Kernel>> = Mutex::new(None);
    if LAST.lock().expect("no holder panics").replace(kernel) != Some(kernel) {
        log::info!("using kernel {kernel}, {reason}");
    }
}

/// Times the family, one choice at a time, and stores the winner. `report` hears of each kernel's
/// cell updates a second, or `None` if the driver failed it or gave wrong cells.
pub(crate) fn tune(gpu: &Gpu, report: &mut dyn FnMut(Kernel, Option<f64>)) -> Result<Kernel> {
    let mut tuner = Tuner::new(gpu, report)?;
    for kernel in Kernel::shapes(gpu) {
        tuner.try_kernel(kernel)?;
    }
    tuner.try_kernel(Kernel { ternary: !tuner.best.ternary, ..tuner.best })?;
    tuner.try_kernel(Kernel { workgroup: WORKGROUPS[1], ..tuner.best })?;
    for threads in thread_counts(gpu, tuner.best.threads) {
        tuner.try_kernel(Kernel { threads, ..tuner.best })?;
    }
    announce(tuner.best, &format!("tuned just now: {:.1}e9 cell updates a second", tuner.best_rate / 1e9));
    // A kernel that cannot be stored is no error: the next run tunes again.
    if let Err(cause) = store(gpu, tuner.best) {
        log::info!("cannot keep the tuned kernel for later runs: {cause}");
    }
    Ok(tuner.best)
}

/// The numbers of threads to try, from about a sixth of `usual` to about three times it.
fn thread_counts(gpu: &Gpu, usual: u32) -> Vec<u32> {
    const STEPS_IN_A_DOUBLING: usize = 8;
    const STEPS: std::ops::RangeInclusive<i32> = -20..=12;
    // A card's rate peaks where a dispatch just fills it, so it takes every step.
    let stride = if gpu.adapter.is_software() { STEPS_IN_A_DOUBLING } else { 1 };
    let threads_at = |step: i32| (f64::from(usual) * 2f64.powf(f64::from(step) / STEPS_IN_A_DOUBLING as f64)) as u32;
    STEPS.step_by(stride).map(threads_at).filter(|threads| THREADS.contains(threads)).collect()
}

struct Tuner<'a> {
    engine: GpuEngine,
    /// What the plainest kernel makes of the trial soup.
    expected: Survey,
    best: Kernel,
    best_rate: f64,
    report: &'a mut dyn FnMut(Kernel, Option<f64>),
}

impl<'a> Tuner<'a> {
    fn new(gpu: &Gpu, report: &'a mut dyn FnMut(Kernel, Option<f64>)) -> Result<Self> {
        let plainest = Kernel { lanes: false, ..Kernel::untuned(gpu) };
        let config = GpuConfig { kernel: plainest, ..GpuConfig::untuned(gpu.clone()) };
        let mut engine = GpuEngine::new(config, trial_grid(gpu), &Rule::LIFE)?;
        let expected = run_trial_soup(&mut engine)?;
        Ok(Self { engine, expected, best: plainest, best_rate: 0.0, report })
    }

    fn try_kernel(&mut self, kernel: Kernel) -> Result<()> {
        let rate = self.check_and_time(kernel)?;
        (self.report)(kernel, rate);
        if let Some(rate) = rate
            && rate > self.best_rate
        {
            self.best = kernel;
            self.best_rate = rate;
        }
        Ok(())
    }

    fn check_and_time(&mut self, kernel: Kernel) -> Result<Option<f64>> {
        self.engine.kernel = kernel;
        let prepared = self.engine.prepare_steps();
        let gpu = self.engine.tiles.gpu.clone();
        gpu.check()?;
        if prepared.is_err() {
            log::warn!("{} cannot compile kernel {kernel}, which is left out", gpu.adapter);
            return Ok(None);
        }
        if run_trial_soup(&mut self.engine)? != self.expected {
            log::warn!("{} gave wrong cells with kernel {kernel}, which is left out", gpu.adapter);
            return Ok(None);
        }
        let rate = rate(&mut self.engine)?;
        log::debug!("kernel {kernel}: {:.1}e9 cell updates a second", rate / 1e9);
        Ok(Some(rate))
    }
}

fn run_trial_soup(engine: &mut GpuEngine) -> Result<Survey> {
    const DENSITY: f64 = 0.5;
    const SEED: u64 = 1;
    engine.fill(Soup::new(DENSITY, SEED)?)?;
    engine.advance(TRIAL_GENERATIONS, Aging::Skip)?;
    engine.survey()
}

/// The cell updates a second in the best of a few runs.
fn rate(engine: &mut GpuEngine) -> Result<f64> {
    const RUNS: u32 = 2;
    const FEWEST_SECONDS: f64 = 0.008;
    let cells = engine.tiles.layout.bounds.area() as f64;
    let mut generations = TRIAL_GENERATIONS;
    let mut runs = 0;
    let mut best = 0.0;
    while runs < RUNS {
        let start = Instant::now();
        engine.advance(generations, Aging::Skip)?;
        let seconds = start.elapsed().as_secs_f64();
        if seconds < FEWEST_SECONDS {
            generations *= 2;
        } else {
            best = f64::max(best, cells * generations as f64 / seconds);
            runs += 1;
        }
    }
    Ok(best)
}

/// The kernel that an earlier run chose for this adapter, driver and shader.
pub(crate) fn cached(gpu: &Gpu) -> Option<Kernel> {
    let kernel = load().remove(&cache_key(gpu))?;
    // The file may have been damaged or edited.
    let is_in_the_family = Kernel::shapes(gpu).iter().any(|member| member.shape() == kernel.shape())
        && WORKGROUPS.contains(&kernel.workgroup)
        && THREADS.contains(&kernel.threads);
    if !is_in_the_family {
        log::info!("ignoring the cached kernel, which tuning could not have chosen");
        return None;
    }
    announce(kernel, &format!("cached by an earlier tuning in {}", cache_path().ok()?.display()));
    Some(kernel)
}

fn cache_path() -> std::io::Result<PathBuf> {
    let folders = etcetera::choose_base_strategy().map_err(std::io::Error::other)?;
    Ok(folders.cache_dir().join("teem").join("kernels.json"))
}

fn cache_key(gpu: &Gpu) -> String {
    let mut shader = DefaultHasher::new();
    Kernel::untuned(gpu).source(&CompiledRule::of(&Rule::LIFE), false, Edges::Wrap).hash(&mut shader);
    format!("{}, {}, shader {:016x}", gpu.adapter, gpu.adapter.driver(), shader.finish())
}

/// A missing or damaged file holds no kernels.
fn load() -> BTreeMap<String, Kernel> {
    let bytes = cache_path().and_then(std::fs::read).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

fn store(gpu: &Gpu, kernel: Kernel) -> std::io::Result<()> {
    let mut kernels = load();
    kernels.insert(cache_key(gpu), kernel);
    let path = cache_path()?;
    std::fs::create_dir_all(path.parent().expect("the file is in a folder"))?;
    let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
    file.write_all(&serde_json::to_vec_pretty(&kernels)?)?;
    file.commit()
}
