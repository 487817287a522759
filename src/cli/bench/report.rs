//! `teem bench --report`: all that we would ask of someone with a card, in one Markdown file.

use super::{Options, boards, cpus, find_gpu, sizes_for, sweep, system, tuned};
use crate::bench::Contender;
use crate::cli::{complain, devices};
use crate::engine::choice::Resources;
use crate::engine::gpu::{GpuConfig, Kernel};
use crate::gpu::Adapter;
use std::path::Path;
use teem_core::board::{Edges, Grid, Size};
use teem_core::error::Result;
use teem_core::platform::files::{check_writable, write_file};
use teem_core::rule::Rule;

/// One for each kind of circuit: Life's, counts, B0 that alternates, Hensel's letters, and decay.
const RULES: [&str; 5] = ["B3/S23", "B36/S23", "B013/S2", "B2-a/S12", "345/2/4"];

/// The board of the frames and the viewer, unless the user gives a size.
const WATCHED_SIZE: Size = Size::square(16_384);

/// The file is written even if the work fails, since that is when it is most wanted.
pub(super) fn write(path: &Path, options: &Options, resources: &Resources) -> Result<()> {
    check_writable(path)?;
    let mut report = Report(format!("# teem {} on {}\n", env!("CARGO_PKG_VERSION"), system()));
    let outcome = report.fill(options, resources);
    if let Err(error) = &outcome {
        report.section("Failure", &format!("The benchmark stopped here: {error}"));
    }
    write_file(path, |out| out.write_all(report.0.as_bytes()))?;
    outcome
}

struct Report(String);

impl Report {
    fn fill(&mut self, options: &Options, resources: &Resources) -> Result<()> {
        self.section(
            "Hardware and drivers",
            &format!("```text\n{}\n```", devices::as_lines(&Adapter::all()).join("\n")),
        );
        let config = find_gpu(resources)?.map(|gpu| self.kernels(gpu, options)).transpose()?;
        let on_gpu = config.clone().map(|config| Contender::Gpu(config.into()));
        let contenders: Vec<_> = on_gpu.into_iter().chain(cpus(resources).into_iter().take(1)).collect();
        self.conformance(&contenders)?;
        self.rates(&sizes_for(options, config.as_ref()), &contenders, options, resources)?;
        let grid = Grid::new(options.size.first().copied().unwrap_or(WATCHED_SIZE), options.edges);
        self.frames(grid, &contenders, &options.rule, resources)?;
        #[cfg(feature = "viewer")]
        self.viewer(grid, &contenders, &options.rule, resources)?;
        Ok(())
    }

    fn section(&mut self, title: &str, text: &str) {
        self.0 += &format!("\n## {title}\n\n{text}\n");
    }

    /// Begins a section that ends in a table, and says so, since filling it takes a while.
    fn table(&mut self, title: &str, text: &str, headings: &[&str]) {
        complain(format!("measuring: {}", title.to_lowercase()));
        self.section(title, &format!("{text}\n\n| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len())));
    }

    fn row(&mut self, cells: &[String]) {
        self.0 += &format!("| {} |\n", cells.join(" | "));
    }

    fn kernels(&mut self, gpu: crate::gpu::Gpu, options: &Options) -> Result<GpuConfig> {
        let size = crate::engine::gpu::tuning::trial_grid(&gpu).size;
        let text = format!("Life on a {size} torus, on {}. Each kernel is first checked against the CPU.", gpu.adapter);
        self.table("Kernels", &text, &["Kernel", "Cell updates a second"]);
        let mut add = |kernel: Kernel, rate| self.row(&[kernel.to_string(), super::describe_trial(rate)]);
        let config = tuned(gpu, options, true, &mut add)?;
        self.0 += &format!("\nChosen: {}\n", config.kernel);
        Ok(config)
    }

    /// It makes every check, and then fails if any did.
    fn conformance(&mut self, contenders: &[Contender]) -> Result<()> {
        self.table("Conformance", "Each cell against the reference engine.", &["Engine", "Rule", "Edges", "Result"]);
        let mut outcome = Ok(());
        for contender in contenders {
            for (rule, edges) in RULES.into_iter().flat_map(|rule| [(rule, Edges::Wrap), (rule, Edges::Dead)]) {
                let checked = contender.check(&rule.parse()?, edges);
                let result = checked.as_ref().map_or_else(ToString::to_string, |()| "matches".into());
                self.row(&[contender.device(), rule.into(), format!("{edges:?}").to_lowercase(), result]);
                outcome = outcome.and(checked);
            }
        }
        outcome
    }

    fn rates(
        &mut self,
        sizes: &[Size],
        contenders: &[Contender],
        options: &Options,
        resources: &Resources,
    ) -> Result<()> {
        let text = format!("{} on a 50% soup, timed to completion after a warm-up.", options.rule);
        self.table("Rates", &text, &["Engine", "Board", "Generations", "Cell updates a second"]);
        let boards = boards::run(sizes, contenders, options, resources.memory)?;
        for row in &boards {
            let board = format!("{}x{}", row.width, row.height);
            self.row(&[row.device.clone(), board, row.generations.to_string(), in_billions(row.rate)]);
        }
        if options.has_a_sweep() {
            for row in sweep::run(contenders, &boards, options)? {
                let boards = format!("a sweep of {} at {}x{}", row.runs, row.width, row.height);
                self.row(&[row.device, boards, row.generations.to_string(), in_billions(row.rate)]);
            }
        }
        Ok(())
    }

    fn frames(&mut self, grid: Grid, contenders: &[Contender], rule: &Rule, resources: &Resources) -> Result<()> {
        let text = format!("Median milliseconds for a frame of a {} board, a generation after the last.", grid.size);
        self.table("Frames", &text, &["Engine", "Blocks", "Cells a side", "Ages", "In all", "On the host"]);
        for contender in contenders {
            for time in contender.time_frames(grid, rule, resources.memory)? {
                let blocks = format!("{}x{}", time.view.blocks.width(), time.view.blocks.height());
                let side = (1 << time.view.shift).to_string();
                let ages = if time.has_ages { "on" } else { "off" }.into();
                let [whole, host] = [time.whole, time.host].map(|time| format!("{:.1}", time.as_secs_f64() * 1e3));
                self.row(&[contender.device(), blocks, side, ages, whole, host]);
            }
        }
        Ok(())
    }

    #[cfg(feature = "viewer")]
    fn viewer(&mut self, grid: Grid, contenders: &[Contender], rule: &Rule, resources: &Resources) -> Result<()> {
        use teem_pictures::Camera;
        const WINDOW: [f64; 2] = [1280.0, 800.0];
        // A larger board needs longer to fall into its stride.
        const CELLS_FOR_EACH_SECOND: f64 = (1 << 25) as f64;
        let seconds = (grid.bounds().area() as f64 / CELLS_FOR_EACH_SECOND).clamp(0.1, 8.0);
        let text = format!("A {} board flat out with ages, for a 1280x800 window that draws nothing.", grid.size);
        let headings = ["Engine", "View", "Generations a second", "Share of a plain run's", "Frames a second"];
        self.table("The viewer", &text, &headings);
        let start = crate::simulation::Snapshot::soup(grid, rule.clone(), teem_core::board::Soup::new(0.5, 1)?);
        let whole = Camera::fitting(grid.bounds(), WINDOW);
        let mut close = whole;
        close.scale = 1.0;
        for contender in contenders {
            for (name, camera) in [("the whole board", whole), ("a cell a pixel", close)] {
                let view = camera.view(grid.bounds(), 0.0);
                let duration = std::time::Duration::from_secs_f64(seconds);
                let timing =
                    crate::viewer::time_flat_out(&start, &contender.resources(resources.memory), view, duration)?;
                let rate = timing.generations_a_second;
                let share = format!("{:.0}%", 100.0 * rate / timing.plain_generations_a_second);
                let frames = format!("{:.1}", timing.frames_a_second);
                self.row(&[contender.device(), name.into(), format!("{rate:.0}"), share, frames]);
            }
        }
        Ok(())
    }
}

pub(super) fn in_billions(rate: f64) -> String {
    format!("{:.1}e9", rate / 1e9)
}
