//! Running thousands of small soups to ash at once, and counting most of it on the device.
//!
//! Each soup has a slot with an arena of sleeping tiles, which are those of the CPU's soups. The awake tiles of all the
//! soups are in one list, and a thread takes each through a round. Every ten rounds, which make an epoch, each soup is
//! inspected. A spaceship that is well ahead of all else leaves its tiles. A soup whose hash has repeated is traced for
//! one more period, and if the hash comes back again its clusters are looked up in a table of `shapes`. Its slot then
//! goes to the next soup. The host only reads `reports`.
//!
//! The device never guesses. It gives up a soup that nears the edge of its arena, catches up with one of its ships, or
//! lasts too long, and the CPU runs that from its start.

mod reports;
mod shapes;

pub(crate) use reports::Report;
pub(crate) use shapes::ShapeTable;

use super::{Kernel, circuit, trial};
use crate::gpu::{Dispatch, Gpu, Shader};
use bytemuck::{Pod, Zeroable};
use shapes::{SHAPE_SIDE, Shape, TABLE_SIZE};
use teem_core::error::{Error, Remedy, Result};
use teem_core::numbers::in_units;
use teem_core::rule::{CompiledRule, Rule};
use teem_engines::memory::Budget;
use teem_engines::sleep::ROUND;
use teem_engines::soups::FIRST_REVIEW;
use teem_formats::Symmetry;

/// In tiles, which makes 676 by 608 cells. Both are odd, so that a soup starts in the middle of a tile.
const ARENA_COLUMNS: u64 = 13;
const ARENA_ROWS: u64 = 19;

/// It is even, so that each epoch begins with the same list.
const ROUNDS_IN_AN_EPOCH: usize = 10;
const EPOCHS_BETWEEN_LOOKS: usize = 4;

/// A soup that the device finishes must be one that the CPU would never have reviewed.
const LAST_GENERATION: u64 = FIRST_REVIEW / 2;

const WORKGROUP: u64 = 64;
const MOST_SHIPS: u64 = 32;

/// On average, for each slot.
const AWAKE_TILES_FOR_A_SLOT: u64 = 16;
const REPORTS_FOR_A_SLOT: u64 = 512;
const SOUPS_FOR_A_SLOT: u64 = 32;

/// The sizes of a tile's rows, and of `Tile` and `Soup` in `shaders/soups/arena.wgsl`.
const ROWS_BYTES: u64 = 256;
const TILE_BYTES: u64 = 24;
const SOUP_BYTES: u64 = 64 + 36 * MOST_SHIPS;
const SEED_BYTES: u64 = size_of::<[u32; 32]>() as u64;
const COUNTS_BYTES: u64 = (TABLE_SIZE * size_of::<u32>()) as u64;
const REPORT_BYTES: u64 = size_of::<[u32; 2]>() as u64;

/// Mirrors `Control` in `shaders/soups/arena.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Control {
    soups: u32,
    launched: u32,
    ended: u32,
    reports: u32,
    long_lifespan: u32,
    gives_up: u32,
}

/// The buffers, in the order of their bindings. Binding 6 is the round's uniform.
#[derive(Clone, Copy)]
enum Binding {
    Cells,
    Envelopes,
    Tiles,
    Soups,
    Work,
    Stepped,
    Table = 7,
    Results,
    Seeds,
}

impl Binding {
    const ALL: [Self; 9] = {
        use Binding::*;
        [Cells, Envelopes, Tiles, Soups, Work, Stepped, Table, Results, Seeds]
    };
    const ROUND: u32 = 6;

    fn bytes(self, slots: u64) -> u64 {
        let tiles = slots * ARENA_COLUMNS * ARENA_ROWS;
        let awake = slots * AWAKE_TILES_FOR_A_SLOT;
        match self {
            Self::Cells | Self::Envelopes => tiles * ROWS_BYTES,
            Self::Tiles => tiles * TILE_BYTES,
            Self::Soups => slots * SOUP_BYTES,
            Self::Work => size_of::<Control>() as u64 + 2 * (1 + awake) * size_of::<u32>() as u64,
            Self::Stepped => awake * ROWS_BYTES,
            Self::Table => (TABLE_SIZE * size_of::<Shape>()) as u64,
            Self::Results => COUNTS_BYTES + slots * REPORTS_FOR_A_SLOT * REPORT_BYTES,
            Self::Seeds => slots * SOUPS_FOR_A_SLOT * SEED_BYTES,
        }
    }
}

/// A pass's file, its entry point and the buffers that it uses.
type Pass = (&'static str, &'static str, &'static [Binding]);

const PASSES: [Pass; 5] = {
    use Binding::*;
    [
        ("soups/launch.wgsl", "launch_soups", &[Cells, Envelopes, Tiles, Soups, Work, Seeds]),
        ("soups/round.wgsl", "step_tiles", &[Cells, Envelopes, Tiles, Soups, Work, Stepped]),
        ("soups/round.wgsl", "commit_tiles", &[Cells, Tiles, Soups, Work, Stepped]),
        ("soups/inspect.wgsl", "inspect_soups", &[Cells, Envelopes, Tiles, Soups, Work, Table, Results]),
        ("soups/count.wgsl", "count_ash", &[Cells, Envelopes, Soups, Work, Table, Results]),
    ]
};

/// Some soups, and what the device is to look for in them.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    /// The words of each, as a named soup has them.
    pub cells: &'a [[u32; 32]],
    pub table: &'a ShapeTable,
    /// A soup that settles before this generation is not reported as having settled.
    pub long_lifespan: u64,
}

pub(crate) struct GpuSoups {
    gpu: Gpu,
    slots: u64,
    buffers: Vec<wgpu::Buffer>,
    epoch: Vec<Dispatch>,
}

impl GpuSoups {
    /// Fails unless the driver has passed a `trial`, now or before. That says whether a runner's results were right.
    pub fn vet(gpu: &Gpu, rule: &Rule, symmetry: Symmetry, trial: impl FnOnce(Self) -> Result<bool>) -> Result<()> {
        let sources = PASSES.map(|(file, ..)| source(file, gpu, rule, symmetry, WORKGROUP));
        let trial = |gpu: &Gpu| trial(Self::with_slots(gpu, rule, symmetry, WORKGROUP)?);
        gpu.trusts("soups", sources, trial)?.then_some(()).ok_or_else(|| trial::no_sound_kernel(gpu))
    }

    /// With as many slots as suit the adapter, the memory and the number of soups.
    pub fn new(gpu: &Gpu, rule: &Rule, symmetry: Symmetry, soups: u64, memory: Option<u64>) -> Result<Self> {
        let enough = match &gpu.adapter {
            adapter if adapter.is_discrete() => 1 << 14,
            adapter if adapter.is_software() => WORKGROUP,
            _ => 1 << 11,
        };
        let limits = gpu.device.limits();
        let room = Budget::of_gpu(gpu.adapter.room(), memory).room_to_borrow();
        let bytes = |slots| Binding::ALL.iter().map(|binding| binding.bytes(slots)).sum::<u64>();
        let fits = |&slots: &u64| {
            let largest = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
            bytes(slots) <= room && Binding::Cells.bytes(slots) <= largest
        };
        let most = enough.min(soups.next_power_of_two()).max(WORKGROUP);
        let slots = (WORKGROUP.ilog2()..=most.ilog2()).rev().map(|power| 1 << power).find(fits).ok_or_else(|| {
            let [needed, room] = [bytes(WORKGROUP), room].map(in_units);
            let error =
                Error::memory(format!("a search on {} needs {needed} of memory, and can have {room}", gpu.adapter));
            error.with(Remedy::MoreMemory).with(Remedy::CpuEngine)
        })?;
        log::info!("running {slots} soups at once on {}", gpu.adapter);
        Self::with_slots(gpu, rule, symmetry, slots)
    }

    fn with_slots(gpu: &Gpu, rule: &Rule, symmetry: Symmetry, slots: u64) -> Result<Self> {
        /// The part of one submission's time that a dispatch takes.
        const LOAD: f64 = 1.0 / 32.0;
        let buffers =
            Binding::ALL.iter().map(|binding| gpu.storage("soups", binding.bytes(slots))).collect::<Result<_>>()?;
        let mut runner = Self { gpu: gpu.clone(), slots, buffers, epoch: Vec::new() };
        let dispatch = |(file, entry, bindings): Pass, threads: u64, turn: Option<u32>| -> Result<Dispatch> {
            let pipeline = gpu.pipeline(source(file, gpu, rule, symmetry, slots), entry)?;
            let round = turn.map(|turn| gpu.uniform("round", &turn)).transpose()?;
            let storage = bindings.iter().map(|&binding| (binding as u32, runner.buffer(binding)));
            let buffers = storage.chain(round.iter().map(|round| (Binding::ROUND, round)));
            let resources = buffers.map(|(binding, buffer)| (binding, buffer.as_entire_binding()));
            Ok(gpu.dispatch(&pipeline, resources, [(threads / WORKGROUP) as u32, 1], LOAD))
        };
        let [launch, step, commit, inspect, count] = PASSES;
        let awake = slots * AWAKE_TILES_FOR_A_SLOT;
        let mut two_rounds = Vec::new();
        for turn in [0, 1] {
            two_rounds.push(dispatch(step, awake, Some(turn))?);
            two_rounds.push(dispatch(commit, awake, Some(turn))?);
        }
        let mut epoch = vec![dispatch(launch, slots, None)?];
        epoch.extend(two_rounds.iter().cycle().take(2 * ROUNDS_IN_AN_EPOCH).cloned());
        epoch.push(dispatch(inspect, slots, None)?);
        epoch.push(dispatch(count, slots * WORKGROUP, None)?);
        runner.epoch = epoch;
        Ok(runner)
    }

    fn buffer(&self, binding: Binding) -> &wgpu::Buffer {
        let position = Binding::ALL.iter().position(|&other| other as u32 == binding as u32);
        &self.buffers[position.expect("all are listed")]
    }

    pub fn device(&self) -> String {
        self.gpu.adapter.to_string()
    }

    /// In a block.
    pub fn most_soups(&self) -> usize {
        (self.slots * SOUPS_FOR_A_SLOT) as usize
    }

    /// `None` if `go_on` stopped it, or if there was more to report than there is room for.
    pub fn run(&mut self, block: Block<'_>, go_on: &dyn Fn() -> bool) -> Result<Option<Vec<Report>>> {
        const BYTES_IN_AN_UPLOAD: usize = 4 << 20;
        if !go_on() {
            return Ok(None);
        }
        let seeds = bytemuck::cast_slice::<_, u8>(block.cells).chunks(BYTES_IN_AN_UPLOAD);
        for (offset, bytes) in (0..).step_by(BYTES_IN_AN_UPLOAD).zip(seeds) {
            self.gpu.write(self.buffer(Binding::Seeds), offset, bytes);
        }
        self.gpu.write(self.buffer(Binding::Table), 0, bytemuck::cast_slice(&block.table.shapes));
        self.gpu.write(self.buffer(Binding::Results), 0, &vec![0; COUNTS_BYTES as usize]);
        let soups = block.cells.len() as u32;
        let long_lifespan = block.long_lifespan.try_into().unwrap_or(u32::MAX);
        let mut control = Control { soups, long_lifespan, ..Control::zeroed() };

        // The last few soups would keep the whole device waiting, and are better left to the CPU.
        let stragglers = soups.min(self.slots as u32) / 64;
        let most_reports = self.slots * REPORTS_FOR_A_SLOT;
        let mut reports = Vec::new();
        let mut is_whole = true;
        while control.ended < control.soups {
            is_whole &= go_on();
            if !is_whole {
                control.soups = control.launched.min(soups);
            }
            control.gives_up = (!is_whole || soups - control.ended <= stragglers).into();
            self.gpu.write(self.buffer(Binding::Work), 0, bytemuck::bytes_of(&control));
            self.gpu.start(std::iter::repeat_n(&self.epoch, EPOCHS_BETWEEN_LOOKS).flatten())?;
            control = self.read(Binding::Work, size_of::<Control>() as u64, bytemuck::pod_read_unaligned)?;
            is_whole &= u64::from(control.reports) <= most_reports;
            if is_whole && (u64::from(control.reports) > most_reports / 8 || control.ended == soups) {
                self.read_reports(std::mem::take(&mut control.reports), control.ended == soups, &mut reports)?;
            }
        }
        Ok(is_whole.then_some(reports))
    }

    fn read_reports(&self, count: u32, with_counts: bool, reports: &mut Vec<Report>) -> Result<()> {
        let bytes = COUNTS_BYTES + u64::from(count) * REPORT_BYTES;
        let words = self.read(Binding::Results, bytes, bytemuck::pod_collect_to_vec::<_, u32>)?;
        let (counts, listed) = words.split_at(TABLE_SIZE);
        reports.extend(listed.as_chunks().0.iter().copied().map(Report::decode));
        let counted = counts.iter().enumerate().filter(|&(_, &count)| with_counts && count > 0);
        reports.extend(counted.map(|(shape, &count)| Report::Counted { shape, count: count.into() }));
        Ok(())
    }

    fn read<T>(&self, binding: Binding, bytes: u64, take: impl FnOnce(&[u8]) -> T) -> Result<T> {
        self.gpu.start_download(self.buffer(binding), bytes, &self.gpu.staging(bytes)?).read(take)
    }
}

fn source(file: &'static str, gpu: &Gpu, rule: &Rule, symmetry: Symmetry, slots: u64) -> String {
    circuit::supply(Shader::new(file), &CompiledRule::of(rule), false, Kernel::untuned(gpu).ternary)
        .set("ARENA_COLUMNS", ARENA_COLUMNS)
        .set("ARENA_ROWS", ARENA_ROWS)
        .set("MOST_AWAKE", slots * AWAKE_TILES_FOR_A_SLOT)
        .set("MOST_REPORTS", slots * REPORTS_FOR_A_SLOT)
        .set("WORKGROUP", WORKGROUP)
        .set("MOST_SHIPS", MOST_SHIPS)
        .set("SHAPE_SIDE", SHAPE_SIDE)
        .set("TABLE_SIZE", TABLE_SIZE)
        .set("EPOCH", ROUNDS_IN_AN_EPOCH * ROUND)
        .set("LAST_GENERATION", LAST_GENERATION)
        .set("ROW_WORDS", symmetry.row_words())
        .set("SEED_WIDTH", symmetry.bounds().width())
        .set("SEED_HEIGHT", symmetry.bounds().height())
        .assemble()
}

#[test]
fn structs_mirror_the_shaders() {
    use crate::gpu::assert_mirrors;
    assert_mirrors!(Control { soups, launched, ended, reports, long_lifespan, gives_up }, "Control" in "soups/arena.wgsl");
    assert_mirrors!(Shape { hull, displacement, period, is_only_counted, key, padding }, "Shape" in "soups/shapes.wgsl");
}
