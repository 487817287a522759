//! A batch on the GPU: a whole board in each workgroup. `shaders/batch.wgsl` explains how.

use super::layout::{TEXEL_BYTES, TEXEL_SHIFT, WORD_CELLS, WORDS_IN_A_TEXEL};
use super::transfer::SoupUniform;
use super::{Kernel, circuit, trial};
use crate::gpu::{Dispatch, Gpu, Shader};
use bytemuck::{Pod, Zeroable};
use teem_core::board::Soup;
use teem_core::board::{Bitmap, Edges, Grid};
use teem_core::error::Result;
use teem_core::rule::CompiledRule;
use teem_engines::Aging;
use teem_engines::batch::{Batch, Job};
use wgpu::BufferUsages;

/// The generations in a dispatch. Even, so that the shader knows their parity.
const GENERATIONS: u64 = 256;

const HASH_BYTES: u64 = size_of::<u32>() as u64;
const FILL_WORKGROUP: u64 = 64;

const JOBS_BINDING: u32 = 0;
const BOARDS_BINDING: u32 = 1;
const TRACES_BINDING: u32 = 2;

/// The part of one submission's time that each dispatch takes.
const FILL_LOAD: f64 = 1.0;
const STEP_LOAD: f64 = 0.5;

/// Mirrors `Job` in `shaders/batch.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct JobRecord {
    soup: SoupUniform,
    generations_left: u32,
    padding: [u32; 3],
}

impl JobRecord {
    fn of(job: &Job) -> Self {
        let generations_left = job.generations.try_into().expect("jobs are short enough");
        Self { soup: SoupUniform::of(job.soup), generations_left, padding: [0; 3] }
    }
}

/// How boards are shared among threads. Each thread holds one strip.
#[derive(Clone, Copy)]
struct Shape {
    /// The texels across a row.
    texels: u32,
    /// The rows in a strip: an even number.
    rows: u32,
    /// The strips in a board.
    strips: u32,
    /// The boards in a workgroup.
    boards: u32,
}

impl Shape {
    /// The shortest strips that spend little on their neighbours' rows, if any fit the registers and a workgroup.
    fn of(limits: &wgpu::Limits, grid: Grid, planes: usize) -> Option<Self> {
        const MOST_TEXELS_HELD: u32 = 32;
        const MOST_TEXELS_IN_A_SHORT_ROW: u32 = 4;
        const FEWEST_THREADS: u32 = 64;
        const MOST_THREADS: u32 = 256;
        let texels = (grid.size.width() as u32).div_ceil(1 << TEXEL_SHIFT);
        let held_for_a_row = texels * planes as u32;
        let fewest_rows = if held_for_a_row <= MOST_TEXELS_IN_A_SHORT_ROW { 4 } else { 2 };
        for rows in (fewest_rows..=MOST_TEXELS_HELD / held_for_a_row).step_by(2) {
            let strips = (grid.size.height() as u32).div_ceil(rows);
            let shape = Self { texels, rows, strips, boards: (FEWEST_THREADS / strips).max(1) };
            if shape.boards * strips <= limits.max_compute_workgroup_size_x.min(MOST_THREADS)
                && shape.workgroup_bytes() <= limits.max_compute_workgroup_storage_size.into()
            {
                return Some(shape);
            }
        }
        None
    }

    /// The workgroup memory for the first and last row of each strip, and for each board's hash.
    fn workgroup_bytes(self) -> u64 {
        let end_rows = 2 * u64::from(self.strips) * u64::from(self.texels) * TEXEL_BYTES;
        (u64::from(self.boards) * (end_rows + HASH_BYTES)).next_multiple_of(TEXEL_BYTES)
    }

    fn plane_texels(self) -> u64 {
        (self.texels * self.rows * self.strips).into()
    }

    fn source(self, grid: Grid, rule: &CompiledRule, ternary: bool, traces: bool) -> String {
        let bounds = grid.bounds();
        circuit::supply(Shader::new("batch.wgsl"), rule, false, ternary)
            .set("TEXELS", self.texels)
            .set("ROWS", self.rows)
            .set("STRIPS", self.strips)
            .set("BOARDS", self.boards)
            .set("LEFT", bounds.left)
            .set("TOP", bounds.top)
            .set("WIDTH", bounds.width())
            .set("HEIGHT", bounds.height())
            .set("DEAD_EDGES", grid.edges == Edges::Dead)
            .set("TRACES", traces)
            .set("GENERATIONS", GENERATIONS)
            .set("FILL_WORKGROUP", FILL_WORKGROUP)
            .assemble()
    }
}

/// The most boards that a batch should have within `bytes`, if it can have any.
pub(in crate::engine) fn capacity(gpu: &Gpu, grid: Grid, planes: usize, bytes: u64) -> Option<usize> {
    const MOST_BOARDS: u64 = 1 << 14;
    // So many texels fill the device, and take it some milliseconds a dispatch.
    let texels = match &gpu.adapter {
        adapter if adapter.is_discrete() => 1 << 20,
        adapter if adapter.is_software() => 1 << 12,
        _ => 1 << 17,
    };
    let shape = Shape::of(&gpu.device.limits(), grid, planes)?;
    let board_texels = planes as u64 * shape.plane_texels();
    // Cells and traces are each copied once more on their way back.
    let affordable = bytes / (2 * (board_texels * TEXEL_BYTES + GENERATIONS * HASH_BYTES));
    let in_a_workgroup = u64::from(shape.boards);
    let workgroups = (texels / board_texels).clamp(in_a_workgroup, MOST_BOARDS).min(affordable) / in_a_workgroup;
    if workgroups == 0 { None } else { Some((workgroups * in_a_workgroup) as usize) }
}

pub(in crate::engine) fn start<'a>(
    gpu: &Gpu,
    grid: Grid,
    rule: &'a CompiledRule,
    jobs: &[Job],
) -> Result<Box<dyn Batch + 'a>> {
    Ok(Box::new(GpuBatch::new(gpu, grid, rule, jobs)?))
}

pub(super) struct GpuBatch<'a> {
    gpu: Gpu,
    grid: Grid,
    rule: &'a CompiledRule,
    shape: Shape,
    jobs: wgpu::Buffer,
    cells: wgpu::Buffer,
    /// Made by the first call of `advance`, which shows whether traces are wanted.
    step: Option<Step>,
    generation: u64,
    /// The generation at which each job stops.
    stops: Vec<u64>,
}

/// The dispatch that advances all the boards, and the buffer where it leaves their traces.
struct Step {
    dispatch: Dispatch,
    hashes: wgpu::Buffer,
}

impl<'a> GpuBatch<'a> {
    pub fn new(gpu: &Gpu, grid: Grid, rule: &'a CompiledRule, jobs: &[Job]) -> Result<Self> {
        let shape = Shape::of(&gpu.device.limits(), grid, rule.planes).expect("the grid has a capacity");
        let mut records: Vec<_> = jobs.iter().map(JobRecord::of).collect();
        // Empty boards fill up the last workgroup.
        records.resize(jobs.len().next_multiple_of(shape.boards as usize), JobRecord::zeroed());
        let boards = records.len() as u64;
        Ok(Self {
            gpu: gpu.clone(),
            grid,
            rule,
            shape,
            jobs: gpu.upload("jobs", bytemuck::cast_slice(&records), BufferUsages::STORAGE)?,
            cells: gpu.storage("boards", boards * rule.planes as u64 * shape.plane_texels() * TEXEL_BYTES)?,
            step: None,
            generation: 0,
            stops: jobs.iter().map(|job| job.generations).collect(),
        })
    }

    /// Prepares the kernel with the circuit that suits the adapter, or with the other if the driver gets that wrong.
    fn prepare_a_sound_kernel(&mut self, traces: bool) -> Result<()> {
        let usual = Kernel::untuned(&self.gpu).ternary;
        for ternary in [usual, !usual] {
            let source = self.shape.source(self.grid, self.rule, ternary, traces);
            let name = format!("batch-{}-gates{}", self.grid.size, if ternary { 3 } else { 2 });
            let trial = |gpu: &Gpu| matches_the_cpu(gpu, self.grid, self.rule, &source, traces);
            if self.gpu.trusts(&name, &source, trial)? {
                return self.prepare(&source, traces);
            }
        }
        Err(trial::no_sound_kernel(&self.gpu))
    }

    fn bindings(&self) -> Vec<(u32, wgpu::BindingResource<'_>)> {
        vec![(JOBS_BINDING, self.jobs.as_entire_binding()), (BOARDS_BINDING, self.cells.as_entire_binding())]
    }

    /// Fills the boards, and makes the step.
    pub fn prepare(&mut self, source: &str, traces: bool) -> Result<()> {
        let workgroups = (self.stops.len() as u32).div_ceil(self.shape.boards);
        let fill = self.gpu.pipeline(source.into(), "fill_boards")?;
        let over_texels = [self.shape.plane_texels().div_ceil(FILL_WORKGROUP) as u32, workgroups * self.shape.boards];
        self.gpu.run([&self.gpu.dispatch(&fill, self.bindings(), over_texels, FILL_LOAD)])?;

        // The shader names the buffer even if it leaves no traces, and a buffer cannot be empty.
        let count = if traces { u64::from(workgroups * self.shape.boards) * GENERATIONS } else { 1 };
        let hashes = self.gpu.storage("traces", count * HASH_BYTES)?;
        let pipeline = self.gpu.pipeline(source.into(), "advance_boards")?;
        let mut bindings = self.bindings();
        bindings.push((TRACES_BINDING, hashes.as_entire_binding()));
        let dispatch = self.gpu.dispatch(&pipeline, bindings, [workgroups, 1], STEP_LOAD);
        self.step = Some(Step { dispatch, hashes });
        Ok(())
    }

    /// One plane of a board, from its part of the buffer of cells.
    fn bitmap(&self, words: &[u64]) -> Bitmap {
        let bounds = self.grid.bounds();
        let row_words = WORDS_IN_A_TEXEL as usize * self.shape.texels as usize;
        let mut bitmap = Bitmap::new(bounds);
        for (y, row) in bounds.rows().zip(words.chunks(row_words)) {
            for (x, &bits) in (bounds.left..).step_by(WORD_CELLS as usize).zip(row) {
                bitmap.add_word(x, y, bits);
            }
        }
        bitmap
    }
}

impl Batch for GpuBatch<'_> {
    fn advance(&mut self, traces: Option<&mut [Vec<u32>]>) -> Result<bool> {
        // Few enough that the caller can soon report progress or stop.
        const DISPATCHES_IN_A_CALL: u64 = 8;
        if self.step.is_none() {
            self.prepare_a_sound_kernel(traces.is_some())?;
        }
        let step = self.step.as_ref().expect("it has just been prepared");
        // A generation is hashed before it is stepped, so tracing the last one takes one more turn.
        let end = self.stops.iter().max().unwrap_or(&0) + u64::from(traces.is_some());
        // Each dispatch overwrites the traces of the one before.
        let most_dispatches = if traces.is_some() { 1 } else { DISPATCHES_IN_A_CALL };
        let dispatches = end.saturating_sub(self.generation).div_ceil(GENERATIONS).min(most_dispatches);
        self.gpu.run(std::iter::repeat_n(&step.dispatch, dispatches as usize))?;
        if let Some(traces) = traces {
            let hashes = self.gpu.download::<u32>(&step.hashes)?;
            for ((trace, hashes), stop) in traces.iter_mut().zip(hashes.chunks(GENERATIONS as usize)).zip(&self.stops) {
                let wanted = (stop + 1).saturating_sub(self.generation);
                trace.extend(hashes.iter().take(wanted as usize));
            }
        }
        self.generation += dispatches * GENERATIONS;
        Ok(self.generation >= end)
    }

    fn into_boards(self: Box<Self>) -> Result<Vec<Vec<Bitmap>>> {
        let words = self.gpu.download::<u64>(&self.cells)?;
        let plane_words = WORDS_IN_A_TEXEL as usize * self.shape.plane_texels() as usize;
        let mut boards = Vec::new();
        for board in words.chunks(self.rule.planes * plane_words).take(self.stops.len()) {
            let mut planes: Vec<_> = board.chunks(plane_words).map(|plane| self.bitmap(plane)).collect();
            // The shader's first plane has only the live cells, and the host's has the dying ones too.
            let (occupied, dying_planes) = planes.split_first_mut().expect("there is a first plane");
            for dying in dying_planes {
                occupied.combine(dying, |live, dying| live | dying);
            }
            boards.push(planes);
        }
        Ok(boards)
    }
}

/// Whether a batch's shader gives the CPU's cells, and hashes that are equal for equal boards and 0 for empty ones.
fn matches_the_cpu(gpu: &Gpu, grid: Grid, rule: &CompiledRule, source: &str, traces: bool) -> Result<bool> {
    let [sparse, dense] = trial::DENSITIES;
    let mut jobs = Vec::new();
    for (density, generations) in [(0.0, 2), (sparse, 9), (sparse, 9), (dense, 1), (dense, 2)] {
        jobs.push(Job { soup: Soup::new(density, 1)?, generations });
    }
    let mut batch = Box::new(GpuBatch::new(gpu, grid, rule, &jobs)?);
    batch.prepare(source, traces)?;
    let mut hashes = vec![Vec::new(); jobs.len()];
    while !batch.advance(traces.then_some(&mut hashes))? {}
    let mut is_right = hashes[0].iter().all(|&hash| hash == 0) && hashes[1] == hashes[2];

    let mut on_cpu = trial::start_on_cpu(grid, rule)?;
    for (job, board) in jobs.iter().zip(batch.into_boards()?) {
        on_cpu.fill(job.soup)?;
        on_cpu.set_parity(false);
        on_cpu.advance(job.generations, Aging::Skip)?;
        is_right &= board == on_cpu.read(grid.bounds())?;
    }
    Ok(is_right)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::{assert_mirrors, translate, validate};
    use rand::SeedableRng;
    use teem_core::board::Size;
    use teem_core::rule::Rule;
    use wgpu::naga::valid::Capabilities;

    #[test]
    fn structs_mirror_the_shaders() {
        assert_mirrors!(JobRecord { soup, generations_left, padding }, "Job" in "batch.wgsl");
    }

    #[test]
    fn the_shader_is_valid_wgsl_for_every_family_of_rule() {
        let mut rules = Rule::one_of_each_circuit(&mut rand::rngs::StdRng::seed_from_u64(1));
        rules.push(Rule::LIFE);
        for rule in rules {
            let compiled = CompiledRule::of(&rule);
            for (width, height, edges) in [(1, 1, Edges::Wrap), (128, 256, Edges::Wrap), (100, 37, Edges::Dead)] {
                let grid = Grid::new(Size::new(width, height).unwrap(), edges);
                let label = format!("{rule} on {grid:?}");
                let shape = Shape::of(&wgpu::Limits::default(), grid, compiled.planes).expect(&label);
                for traces in [false, true] {
                    let source = shape.source(grid, &compiled, false, traces);
                    validate(&label, &source, Capabilities::empty());
                    if rule == Rule::LIFE {
                        translate(&label, &source);
                    }
                }
            }
        }
    }
}
