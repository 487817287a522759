//! Choosing the fastest kernel for an adapter by timing the family, and remembering the choice.

use super::{GpuConfig, GpuEngine, Kernel, trial};
use crate::gpu::Gpu;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::BufReader;
use std::path::PathBuf;
use std::sync::Mutex;
use teem_core::board::{Edges, Grid, Size, Soup, Survey};
use teem_core::error::{ErrorKind, Result};
use teem_core::platform::Instant;
use teem_core::platform::files::{cache_folder, keep, open_to_read};
use teem_core::rule::{CompiledRule, Rule};
use teem_engines::cpu::CpuConfig;
use teem_engines::memory::Budget;
use teem_engines::{Aging, Engine};

const WORKGROUPS: [u32; 2] = [64, 128];
const PAIRS: [u32; 2] = [1, 2];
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
        match tune(gpu, &mut |_, _| ()) {
            Err(error) if error.kind() == ErrorKind::Memory => log::info!("cannot tune: {error}"),
            tuned => return tuned,
        }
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
    let mut tuner = Tuner { gpu, engine: None, expected: None, best: Kernel::untuned(gpu), best_rate: 0.0, report };
    let is_a_card = !gpu.adapter.is_software();
    for kernel in Kernel::shapes(gpu).into_iter().filter(|kernel| is_a_card || !kernel.is_specialised()) {
        tuner.try_kernel(kernel)?;
    }
    if tuner.best_rate == 0.0 {
        // The whole family is at fault, and there is nothing to keep.
        return Ok(Kernel::PLAINEST);
    }
    tuner.try_kernel(Kernel { ternary: !tuner.best.ternary, ..tuner.best })?;
    if is_a_card {
        let other = if tuner.best.pairs == PAIRS[0] { PAIRS[1] } else { PAIRS[0] };
        tuner.try_kernel(Kernel { pairs: other, ..tuner.best })?;
    }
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
    gpu: &'a Gpu,
    /// The trial board. It lies on the proving ground, so a kernel that fails may take it along.
    engine: Option<GpuEngine>,
    /// What the CPU makes of the trial soup, once a kernel has got that far.
    expected: Option<Survey>,
    best: Kernel,
    best_rate: f64,
    report: &'a mut dyn FnMut(Kernel, Option<f64>),
}

impl Tuner<'_> {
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
        let gpu = self.gpu;
        let grid = trial_grid(gpu);
        let untuned = GpuConfig::untuned(gpu.clone());
        // The number of threads is no part of the shader, and the large board checks each.
        let with_usual_threads = Kernel { threads: untuned.kernel.threads, ..kernel };
        if !trial::is_sound(&GpuConfig { kernel: with_usual_threads, ..untuned }, grid, &Rule::LIFE)? {
            return Ok(None);
        }
        let engine = match self.engine.take().filter(|engine| engine.tiles.gpu.check().is_ok()) {
            Some(engine) => engine,
            None => {
                GpuEngine::new(GpuConfig { kernel, ..GpuConfig::untuned(gpu.proving_ground()?) }, grid, &Rule::LIFE)?
            }
        };
        let engine = self.engine.insert(engine);
        engine.step_with(kernel, Rule::LIFE)?;
        let expected = self.expected.map_or_else(|| run_trial_soup_on_cpu(grid), Ok)?;
        self.expected = Some(expected);
        if run_trial_soup(engine)? != expected {
            log::warn!("{} gave wrong cells with kernel {kernel}, which is left out", gpu.adapter);
            return Ok(None);
        }
        let rate = rate(engine)?;
        log::debug!("kernel {kernel}: {:.1}e9 cell updates a second", rate / 1e9);
        Ok(Some(rate))
    }
}

fn run_trial_soup_on_cpu(grid: Grid) -> Result<Survey> {
    run_trial_soup(&mut *CpuConfig::new(None).start(grid, &Rule::LIFE, &mut Budget::of_host(None))?)
}

fn run_trial_soup(engine: &mut dyn Engine) -> Result<Survey> {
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
        && PAIRS.contains(&kernel.pairs)
        && THREADS.contains(&kernel.threads);
    if !is_in_the_family {
        log::info!("ignoring the cached kernel, which tuning could not have chosen");
        return None;
    }
    announce(kernel, &format!("cached by an earlier tuning in {}", cache_path().ok()?.display()));
    Some(kernel)
}

fn cache_path() -> std::io::Result<PathBuf> {
    Ok(cache_folder()?.join("kernels.json"))
}

fn cache_key(gpu: &Gpu) -> String {
    let mut shader = DefaultHasher::new();
    Kernel::untuned(gpu).source(&CompiledRule::of(&Rule::LIFE), false, Edges::Wrap).hash(&mut shader);
    format!("{}, {}, shader {:016x}", gpu.adapter, gpu.adapter.driver(), shader.finish())
}

/// A missing or damaged file holds no kernels.
fn load() -> BTreeMap<String, Kernel> {
    let file = cache_path().and_then(|path| open_to_read(&path));
    file.ok().and_then(|file| serde_json::from_reader(BufReader::new(file)).ok()).unwrap_or_default()
}

fn store(gpu: &Gpu, kernel: Kernel) -> std::io::Result<()> {
    let mut kernels = load();
    kernels.insert(cache_key(gpu), kernel);
    Ok(keep(&cache_path()?, &serde_json::to_string_pretty(&kernels)?)?)
}
