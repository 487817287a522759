//! The dispatches that advance a board, prepared once and run in the order that a step needs.

use super::count::Counter;
use super::kernel::Kernel;
use super::passes::Pass;
use super::passes::Resource::{Ages, Source};
use super::tiles::{ForEitherTexture, Job, Tiles, for_either_texture};
use super::{halo, lookup};
use crate::gpu::{Dispatch, subgroup_sizes};
use teem_core::error::Result;
use teem_core::rule::{CompiledCount, CompiledRule, Rule, Transition};
use teem_engines::Aging;
use wgpu::BindingResource::TextureView;

const GROW_OLDER: Pass<()> = Pass::new("age.wgsl", "grow_older", &[Source, Ages], 24.0);

pub(super) struct Stepper {
    /// Only a circuit takes several generations in a pass.
    deep: Option<Steps>,
    single: Steps,
    pub refresh_halos: ForEitherTexture,
    grow_older: ForEitherTexture,
    /// How many generations a fresh halo lasts.
    halo_life: u64,
    /// The generations for which the halos are still good.
    halo_left: u64,
}

/// One kernel's dispatches.
struct Steps {
    depth: u64,
    /// From an even generation, and then from an odd one if that differs.
    phases: Vec<ForEitherTexture>,
}

impl Stepper {
    pub fn new(tiles: &Tiles, kernel: Kernel, rule: &Rule) -> Result<Self> {
        let halo_life = if rule.block().is_some() { tiles.layout.halo_life() } else { 1 };
        let one_at_a_time = |phases| (None, Steps { depth: 1, phases });
        let (deep, single) = match rule.transition() {
            Transition::Block(_) => {
                let rule = &CompiledRule::of(rule);
                let kernel = kernel.suiting(rule, halo_life);
                (Some(Steps::new(tiles, kernel, rule)?), Steps::new(tiles, kernel.single(), rule)?)
            }
            Transition::Count(count) => {
                one_at_a_time(Counter::new(CompiledCount::of(count)).prepare(tiles, kernel.threads)?)
            }
            Transition::States(tree) => one_at_a_time(vec![lookup::prepare(tiles, tree)?]),
        };
        let stepper = Self {
            deep,
            single,
            refresh_halos: for_either_texture(|current| halo::prepare(tiles, current))?,
            grow_older: for_either_texture(|current| prepare_aging(tiles, current))?,
            halo_life: halo_life.into(),
            halo_left: 0,
        };
        stepper.warm_up(tiles)?;
        Ok(stepper)
    }

    /// The generations in a pass of the deep kernel.
    pub fn depth(&self) -> u64 {
        self.deep.as_ref().unwrap_or(&self.single).depth
    }

    /// To be called when cells change other than by a step.
    pub fn invalidate_halos(&mut self) {
        self.halo_left = 0;
    }

    /// Drivers put off compiling and clearing until first use. One workgroup of each step gets that done,
    /// and writes only the spare textures and the halos.
    fn warm_up(&self, tiles: &Tiles) -> Result<()> {
        tiles.gpu.run(&self.refresh_halos[tiles.current])?;
        for phase in self.deep.iter().chain([&self.single]).flat_map(|steps| &steps.phases) {
            let first_workgroups: Vec<_> = phase[tiles.current].iter().map(Dispatch::first_workgroup).collect();
            tiles.gpu.run(&first_workgroups)?;
        }
        Ok(())
    }

    /// `odd` is the parity of the generation that the board is at.
    pub fn advance(&mut self, tiles: &mut Tiles, mut odd: bool, mut generations: u64, aging: Aging) -> Result<()> {
        let tracks_ages = aging == Aging::Track && tiles.has_ages();
        // A long step has too many dispatches to list, so they are chosen as the device takes them.
        let passes = std::iter::from_fn(|| {
            if generations == 0 {
                return None;
            }
            let steps =
                self.deep.as_ref().filter(|deep| !tracks_ages && generations >= deep.depth).unwrap_or(&self.single);
            let mut refresh: &[Dispatch] = &[];
            if self.halo_left < steps.depth {
                refresh = &self.refresh_halos[tiles.current];
                self.halo_left = self.halo_life;
            }
            let step = steps.dispatches(odd, tiles.current);

            generations -= steps.depth;
            self.halo_left -= steps.depth;
            odd ^= steps.depth % 2 == 1;
            tiles.current = 1 - tiles.current;

            let grow_older: &[Dispatch] = if tracks_ages { &self.grow_older[tiles.current] } else { &[] };
            Some(refresh.iter().chain(step).chain(grow_older))
        });
        tiles.gpu.run(passes.flatten())
    }
}

impl Steps {
    fn new(tiles: &Tiles, kernel: Kernel, rule: &CompiledRule) -> Result<Self> {
        let parities: &[bool] = if rule.alternates() { &[false, true] } else { &[false] };
        let mut phases = Vec::new();
        for &odd in parities {
            let source = kernel.source(rule, odd, tiles.layout.grid.edges);
            phases.push(for_either_texture(|current| prepare_step(tiles, current, kernel, &source))?);
        }
        Ok(Self { depth: kernel.depth.into(), phases })
    }

    fn dispatches(&self, odd: bool, current: usize) -> &[Dispatch] {
        &self.phases[usize::from(odd) % self.phases.len()][current]
    }
}

fn prepare_step(tiles: &Tiles, current: usize, kernel: Kernel, source: &str) -> Result<Vec<Dispatch>> {
    let narrowest_subgroup = *subgroup_sizes(&tiles.gpu.adapter.info).start();
    let jobs = tiles.tiles.iter().map(|tile| {
        let strips = kernel.strips(tile.place.texels, narrowest_subgroup);
        let workgroups = [kernel.workgroups(strips, narrowest_subgroup), 1];
        Job { workgroups, ..Job::new(tile, current, tile.place.owned) }.with(strips)
    });
    tiles.prepare_from(source.into(), &kernel.pass(), jobs)
}

/// These follow a step, so the spare holds the generation before.
fn prepare_aging(tiles: &Tiles, current: usize) -> Result<Vec<Dispatch>> {
    if !tiles.has_ages() {
        return Ok(Vec::new());
    }
    let jobs = tiles.tiles.iter().map(|tile| Job {
        extras: vec![TextureView(&tile.textures[1 - current])],
        ..Job::new(tile, current, tile.place.owned)
    });
    tiles.prepare(&GROW_OLDER, jobs)
}

#[test]
fn passes_match_their_shaders() {
    GROW_OLDER.check();
}
