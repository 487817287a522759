//! Rounds that step only the patches that are awake.
//!
//! The board stays in its textures. A round steps a patch from one texture to the other in one pass, and compares the
//! two. A patch that has changed marks itself, and those neighbours that see the change. The next round lists the
//! marks on the device, and dispatches just enough threads. A patch that is not listed is already the same in both
//! textures, so nothing is copied. A halo is refreshed only if a patch that reads it is awake.
//!
//! A twisted grid has a halo for only one generation. There a round is one generation, and a patch is compared with
//! the spare texture, which holds the generation before last. That takes a pass of its own, since no pass can read
//! what it writes. The patches on a tile's border then never sleep.

use super::grid::PatchGrid;
use crate::engine::gpu::halo;
use crate::engine::gpu::kernel::Kernel;
use crate::engine::gpu::passes::Pass;
use crate::engine::gpu::passes::Resource::{Destination, Source};
use crate::engine::gpu::tiles::{ForEitherTexture, for_either_texture};
use crate::engine::gpu::tiles::{Job, Tile, Tiles, workgroups_over};
use crate::gpu::{Dispatch, Gpu, Staging};
use bytemuck::{Pod, Zeroable};
use std::mem::offset_of;
use teem_core::board::{Edges, Rect, View};
use teem_core::error::Result;
use teem_core::rule::CompiledRule;
use teem_engines::sleep::Awake;
use wgpu::BindingResource::TextureView;
use wgpu::{Buffer, BufferUsages};

const MARKS_BINDING: u32 = 6;

const LIST: Pass<PatchUniform> = Pass::new("list_patches.wgsl", "list_patches", &[], 0.1);
const WAKE: Pass<PatchUniform> =
    Pass::new("list_patches.wgsl", "wake_region", &[], 8.0).with_extras_from(MARKS_BINDING);
const STEP: Pass<PatchUniform> =
    Pass::new("step_patches.wgsl", "advance_patches", &[Source, Destination], 12.0).with_extras_from(MARKS_BINDING);

/// The storage buffers that a round's passes bind.
const STORAGE_BUFFERS: u32 = 5;

/// Mirrors `Patches` in `shaders/patches.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PatchUniform {
    board: [i32; 2],
    first: [i32; 2],
    size: [i32; 2],
    halo_workgroups: [u32; 2],
    tile: u32,
    above: u32,
    below: u32,
    turn: u32,
    round: i32,
    height: i32,
    stores: u32,
    wakes: u32,
}

/// Mirrors `Tally` in `shaders/patches.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Tally {
    awake: [u32; 2],
    population: u32,
}

/// Mirrors `Orders` in `shaders/list_patches.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Orders {
    step: [u32; 3],
    halo: [u32; 3],
}

impl Orders {
    /// Even with nothing to do, a workgroup signs the receipt. The part of a halo that it refreshes does no harm.
    const IDLE: Self = Self { step: [1; 3], halo: [1; 3] };
}

pub(super) struct Patches {
    grid: PatchGrid,
    kernel: Kernel,
    marks: Buffer,
    tallies: Buffer,
    orders: Buffer,
    /// A list and the populations, for each tile.
    own_buffers: Vec<[Buffer; 2]>,
    /// The dispatches of a round from an even generation, and then from an odd one if that differs.
    rounds: Vec<ForEitherTexture>,
    staging: Staging,
    /// As the last round left them.
    known_tallies: Vec<Tally>,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// So many rounds must step every patch, before the marks mean anything.
    Startled(u32),
    /// The marks are right, but the cells have been edited since they were tallied.
    Edited,
    /// The last round stepped so many patches.
    Tallied(u64),
}

impl Patches {
    pub fn can_run_on(gpu: &Gpu) -> bool {
        let flags = gpu.adapter.downlevel_flags();
        flags.contains(wgpu::DownlevelFlags::INDIRECT_EXECUTION)
            && gpu.device.limits().max_storage_buffers_per_shader_stage >= STORAGE_BUFFERS
    }

    /// The WGSL that steps patches, for each parity that differs.
    pub fn sources(kernel: Kernel, rule: &CompiledRule, edges: Edges) -> Vec<String> {
        let source = |phase| kernel.configure(STEP.shader(), rule, phase == 1, edges).assemble();
        (0..rule.phases()).map(source).collect()
    }

    /// A round is as long as `kernel` is deep. `refresh_halos` is what the dense engine runs.
    pub fn new(
        tiles: &Tiles,
        grid: PatchGrid,
        kernel: Kernel,
        rule: &CompiledRule,
        refresh_halos: &ForEitherTexture,
    ) -> Result<Self> {
        let gpu = &tiles.gpu;
        let count = tiles.tiles.len();
        let words = |label, count: u64| gpu.storage(label, count * size_of::<u32>() as u64);
        let own_buffers = (0..count).map(|tile| {
            let patches = grid.of_tile(tile).area();
            Ok([words("list", patches)?, words("populations", patches)?])
        });
        let tallies = gpu.storage("tallies", (count * size_of::<Tally>()) as u64)?;
        let orders = vec![[Orders::IDLE; 2]; count];
        let mut patches = Self {
            grid,
            kernel,
            marks: words("marks", PatchGrid::words_of(grid.of_board()).area())?,
            orders: gpu.upload(
                "orders",
                bytemuck::cast_slice(&orders),
                BufferUsages::STORAGE | BufferUsages::INDIRECT,
            )?,
            own_buffers: own_buffers.collect::<Result<_>>()?,
            rounds: Vec::new(),
            staging: gpu.staging(tallies.size())?,
            tallies,
            known_tallies: vec![Tally::zeroed(); count],
            state: State::Edited,
        };
        for source in Self::sources(kernel, rule, tiles.layout.grid.edges) {
            let round = for_either_texture(|turn| patches.prepare_round(tiles, turn, &source, &refresh_halos[turn]))?;
            patches.rounds.push(round);
        }
        patches.startle();
        Ok(patches)
    }

    /// Whether a round is one generation, which is compared with the one before last.
    fn looks_two_back(&self) -> bool {
        self.kernel.depth == 1
    }

    /// Rounds take turns as the textures do, so `turn` is also the texture that holds the cells.
    fn prepare_round(&self, tiles: &Tiles, turn: usize, source: &str, halos: &[Dispatch]) -> Result<Vec<Dispatch>> {
        let ordered = |dispatches: Vec<Dispatch>, field: usize| {
            let indirect = move |(index, dispatch): (usize, Dispatch)| {
                let orders = 2 * (index % tiles.tiles.len()) + turn;
                dispatch.indirect(&self.orders, (orders * size_of::<Orders>() + field) as u64)
            };
            dispatches.into_iter().enumerate().map(indirect)
        };
        let steps = |jobs: Vec<Job<'_, PatchUniform>>| {
            tiles.prepare_from(source.into(), &STEP, jobs).map(|steps| ordered(steps, offset_of!(Orders, step)))
        };
        let mut round = self.prepare_listing(tiles, turn)?;
        let mut stepping: Vec<_> =
            tiles.tiles.iter().enumerate().map(|(index, tile)| self.step_job(tiles, index, tile, turn, turn)).collect();
        if self.looks_two_back() {
            // Refreshing a halo spoils the spare's border, so the comparison comes first.
            let unused = tiles.gpu.texture("unused", 1, 1)?;
            let unwritten: Vec<_> = tiles.tiles.iter().map(|tile| tile.with_texture(1 - turn, &unused)).collect();
            let comparing = unwritten.iter().enumerate().map(|(index, tile)| {
                let mut job = self.step_job(tiles, index, tile, turn, 1 - turn);
                job.parameters.stores = 0;
                job
            });
            round.extend(steps(comparing.collect())?);
            round.extend_from_slice(halos);
            stepping.iter_mut().for_each(|job| job.parameters.wakes = 0);
        } else {
            round.extend(ordered(halos.to_vec(), offset_of!(Orders, halo)));
        }
        round.extend(steps(stepping)?);
        Ok(round)
    }

    fn prepare_listing(&self, tiles: &Tiles, turn: usize) -> Result<Vec<Dispatch>> {
        let jobs = tiles.tiles.iter().enumerate().map(|(index, tile)| {
            let [list, _] = &self.own_buffers[index];
            let extras = [&self.orders, &self.marks, &self.tallies, list].map(Buffer::as_entire_binding).into();
            let workgroups = workgroups_over(PatchGrid::words_of(self.grid.of_tile(index)));
            Job { extras, workgroups, ..Job::new(tile, turn, tile.place.owned) }.with(self.uniform(tiles, index, turn))
        });
        tiles.prepare_from(self.listing_source(), &LIST, jobs)
    }

    fn listing_source(&self) -> String {
        LIST.shader().set("STEP_WORKGROUP", self.kernel.workgroup).assemble()
    }

    /// It compares its result with texture `earlier` of the real tile, for which `tile` may stand in.
    fn step_job<'a>(
        &'a self,
        tiles: &'a Tiles,
        index: usize,
        tile: &'a Tile,
        turn: usize,
        earlier: usize,
    ) -> Job<'a, PatchUniform> {
        let [list, populations] = &self.own_buffers[index];
        let mut extras = Vec::from([&self.marks, &self.tallies, list, populations].map(Buffer::as_entire_binding));
        extras.push(TextureView(&tiles.tiles[index].textures[earlier]));
        Job { extras, ..Job::new(tile, turn, tile.place.owned) }.with(self.uniform(tiles, index, turn))
    }

    fn uniform(&self, tiles: &Tiles, tile: usize, turn: usize) -> PatchUniform {
        let layout = &tiles.layout;
        let own = self.grid.of_tile(tile);
        let board = self.grid.of_board();
        let [above, below] = layout.above_and_below(tile);
        // It orders the halos of those two as well, and they may be a row taller.
        let halo_workgroups = halo::workgroups_round(layout, layout.place(tile).texels.width(), layout.tallest());
        PatchUniform {
            board: [board.width() as i32, board.height() as i32],
            first: [own.left as i32, own.top as i32],
            size: [own.width() as i32, own.height() as i32],
            halo_workgroups,
            tile: tile as u32,
            above: above as u32,
            below: below as u32,
            turn: turn as u32,
            round: self.kernel.depth as i32,
            height: self.grid.tallest().next_multiple_of(2) as i32,
            stores: 1,
            wakes: 1,
        }
    }

    /// To be called when the cells or their future have changed other than by a round.
    pub fn startle(&mut self) {
        self.state = State::Startled(if self.looks_two_back() { 2 } else { 1 });
    }

    pub fn is_startled(&self) -> bool {
        matches!(self.state, State::Startled(_))
    }

    /// To be called when some cells have been replaced in both textures.
    pub fn wake(&mut self, tiles: &Tiles, cells: Rect) -> Result<()> {
        if self.looks_two_back() || self.is_startled() {
            self.startle();
            return Ok(());
        }
        self.state = State::Edited;
        let jobs = tiles.tiles.iter().enumerate().filter_map(|(index, tile)| {
            let job = Job::new(tile, tiles.current, tile.place.owned.intersection(cells)?);
            Some(Job { extras: vec![self.marks.as_entire_binding()], ..job }.with(self.uniform(tiles, index, 0)))
        });
        tiles.gpu.run(&tiles.prepare_from(self.listing_source(), &WAKE, jobs)?)
    }

    /// Runs up to `most` rounds, and returns how many. `odd` is the parity of the generation that the board is at.
    /// If every patch sleeps, it goes the whole way. Otherwise it keeps to `batch`.
    pub fn advance(&mut self, tiles: &mut Tiles, odd: bool, most: u64, batch: u64) -> Result<u64> {
        let count = match self.state {
            State::Tallied(0) => return Ok(most),
            State::Tallied(_) => most.min(batch),
            State::Edited => 1,
            State::Startled(_) => {
                self.wake_all(&tiles.gpu);
                1
            }
        };
        let rounds = (0..count).flat_map(|round| {
            let is_odd = odd ^ (round * u64::from(self.kernel.depth) % 2 == 1);
            &self.rounds[usize::from(is_odd) % self.rounds.len()][(tiles.current + round as usize) % 2]
        });
        tiles.gpu.start(rounds)?;
        tiles.current = (tiles.current + count as usize) % 2;

        let download = tiles.gpu.start_download(&self.tallies, self.tallies.size(), &self.staging);
        self.known_tallies = download.read(bytemuck::pod_collect_to_vec)?;
        let last_turn = 1 - tiles.current;
        self.state = match self.state {
            State::Startled(rounds @ 2..) => State::Startled(rounds - 1),
            _ => State::Tallied(self.known_tallies.iter().map(|tally| u64::from(tally.awake[last_turn])).sum()),
        };
        Ok(count)
    }

    /// Dense steps may have come between, so this round may have the same turn as the last.
    fn wake_all(&mut self, gpu: &Gpu) {
        self.known_tallies.iter_mut().for_each(|tally| tally.awake = [0; 2]);
        gpu.write(&self.tallies, 0, bytemuck::cast_slice(&self.known_tallies));
        gpu.write(&self.orders, 0, bytemuck::cast_slice(&vec![[Orders::IDLE; 2]; self.known_tallies.len()]));
        gpu.write(&self.marks, 0, &vec![u8::MAX; self.marks.size() as usize]);
    }

    /// The share of the patches that the last round stepped, unless much may have changed since.
    pub fn share(&self) -> Option<f64> {
        let State::Tallied(awake) = self.state else { return None };
        Some(awake as f64 / self.grid.of_board().area() as f64)
    }

    /// `None` unless the rounds have kept count.
    pub fn population(&self) -> Option<u64> {
        let is_known = matches!(self.state, State::Tallied(_)) && !self.looks_two_back();
        is_known.then(|| self.known_tallies.iter().map(|tally| u64::from(tally.population)).sum())
    }

    /// The patches that are marked for the next round.
    pub fn show_awake(&self, gpu: &Gpu, view: Option<View>) -> Result<Awake> {
        let marks: Vec<u32> = gpu.download(&self.marks)?;
        let share = self.grid.marked(&marks).count() as f64 / self.grid.of_board().area() as f64;
        Ok(Awake::new(share, view, self.grid.marked(&marks)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::assert_mirrors;
    use rand::SeedableRng;
    use teem_core::rule::Rule;
    use wgpu::naga::valid::Capabilities;

    #[test]
    fn structs_mirror_the_shaders() {
        assert_mirrors!(
            PatchUniform { board, first, size, halo_workgroups, tile, above, below, turn, round, height, stores, wakes },
            "Patches" in "patches.wgsl"
        );
        assert_mirrors!(Tally { awake, population }, "Tally" in "patches.wgsl");
        assert_mirrors!(Orders { step, halo }, "Orders" in "list_patches.wgsl");
    }

    #[test]
    fn every_length_of_round_is_valid_wgsl_for_every_family_of_rule() {
        for rule in Rule::one_of_each_circuit(&mut rand::rngs::StdRng::seed_from_u64(1)) {
            for depth in [1, 2, 6] {
                let kernel = Kernel { depth, ..Kernel::PLAINEST };
                for source in Patches::sources(kernel, &CompiledRule::of(&rule), Edges::Dead) {
                    STEP.check_source(&format!("patches for {rule}"), &source, Capabilities::empty());
                }
            }
        }
    }
}
