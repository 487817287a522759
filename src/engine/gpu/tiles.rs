//! The GPU engine's memory, and dispatches over it.

use super::layout::{Layout, Place, TEXEL_BYTES, TEXEL_SHIFT};
use super::passes::{PARAMETERS_BINDING, Pass, Resource, TILE_BINDING};
use crate::gpu::{Dispatch, Gpu};
use bytemuck::{Pod, Zeroable};
use teem_core::board::{AGE_PLANES, Rect};
use teem_core::error::Result;
use teem_engines::past::COPIES;
use wgpu::BindingResource;

/// The side of a workgroup, in the passes that cover a rectangle of threads.
const WORKGROUP_SIDE: u32 = 8;

/// A submission lasts as long as this many generations of the largest tile.
const GENERATIONS_IN_A_SUBMISSION: f64 = 16.0;

/// Mirrors `Tile` in `shaders/tile.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct TileUniform {
    board: [i32; 4],
    owned: [i32; 4],
    region: [i32; 4],
    origin: [i32; 2],
    size: [i32; 2],
    plane: i32,
    pitch: i32,
    padding: [i32; 2],
}

pub(super) struct Tile {
    pub place: Place,
    /// The ping-pong pair.
    pub textures: [wgpu::TextureView; 2],
    /// The planes that are [`Kept`].
    ages: Option<wgpu::Buffer>,
}

impl Tile {
    /// The same tile, with another texture in place of one of its pair.
    pub fn with_texture(&self, index: usize, texture: &wgpu::TextureView) -> Self {
        let mut textures = self.textures.clone();
        textures[index] = texture.clone();
        Self { place: self.place, textures, ages: None }
    }
}

/// What tiles keep beside their cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kept {
    Nothing,
    Ages,
    /// Earlier copies of the cells. Frames give this age to a cell that is alive in them all.
    Past {
        steady_age: u8,
    },
}

pub(super) struct Tiles {
    pub gpu: Gpu,
    pub layout: Layout,
    pub tiles: Vec<Tile>,
    /// Which texture of each pair holds the cells. The other is the spare.
    pub current: usize,
    pub kept: Kept,
    /// It stands in for the ages, in passes that name them whether or not there are any.
    no_ages: wgpu::Buffer,
}

/// One pass over one tile, with the pass's parameters.
pub(super) struct Job<'a, P = ()> {
    pub tile: &'a Tile,
    /// Which of the pair is read. The other is written.
    pub source: usize,
    pub plane: usize,
    pub region: Rect,
    pub workgroups: [u32; 2],
    pub parameters: P,
    /// The pass's own resources, in the order of their bindings.
    pub extras: Vec<BindingResource<'a>>,
}

impl<'a> Job<'a> {
    /// A job with a thread for each texel of `region`, in the first plane.
    pub fn new(tile: &'a Tile, source: usize, region: Rect) -> Self {
        let workgroups = workgroups_over(region.blocks(TEXEL_SHIFT, 0));
        Self { tile, source, plane: 0, region, workgroups, parameters: (), extras: Vec::new() }
    }

    pub fn with<P>(self, parameters: P) -> Job<'a, P> {
        let Self { tile, source, plane, region, workgroups, extras, .. } = self;
        Job { tile, source, plane, region, workgroups, parameters, extras }
    }

    /// The same job, with the textures that it reads and writes exchanged.
    pub fn reversed(self) -> Self {
        Self { source: 1 - self.source, ..self }
    }
}

impl<'a, P> Job<'a, P> {
    fn resource(&self, resource: Resource, no_ages: &'a wgpu::Buffer) -> BindingResource<'a> {
        match resource {
            Resource::Source => BindingResource::TextureView(&self.tile.textures[self.source]),
            Resource::Destination => BindingResource::TextureView(&self.tile.textures[1 - self.source]),
            Resource::Ages => self.tile.ages.as_ref().unwrap_or(no_ages).as_entire_binding(),
        }
    }
}

/// The workgroups that cover a rectangle of threads.
pub(super) fn workgroups_over(threads: Rect) -> [u32; 2] {
    [threads.width(), threads.height()].map(|side| (side as u32).div_ceil(WORKGROUP_SIDE))
}

impl Tiles {
    pub fn new(gpu: Gpu, layout: Layout) -> Result<Self> {
        let mut tiles = Vec::new();
        for index in 0..layout.tiles() {
            let place = layout.place(index);
            let height = layout.pitch() as u32 * layout.planes as u32;
            let texture = || gpu.texture("cells", place.texels.width() as u32, height);
            let textures = [texture()?, texture()?];
            tiles.push(Tile { place, textures, ages: None });
        }
        let no_ages = gpu.storage("no ages", TEXEL_BYTES)?;
        Ok(Self { gpu, layout, tiles, current: 0, kept: Kept::Nothing, no_ages })
    }

    pub fn has_ages(&self) -> bool {
        self.kept == Kept::Ages
    }

    /// Replaces what it keeps with zeros. If there is no room, it keeps nothing.
    pub fn keep(&mut self, kept: Kept) -> Result<()> {
        self.kept = Kept::Nothing;
        for tile in &mut self.tiles {
            tile.ages = None;
        }
        let planes = match kept {
            Kept::Nothing => return self.gpu.check(),
            Kept::Ages => AGE_PLANES,
            Kept::Past { .. } => COPIES,
        };
        let buffer = |tile: &Tile| self.gpu.storage("ages", tile.place.texels.area() * TEXEL_BYTES * planes as u64);
        let buffers: Vec<_> = self.tiles.iter().map(buffer).collect::<Result<_>>()?;
        for (tile, ages) in self.tiles.iter_mut().zip(buffers) {
            tile.ages = Some(ages);
        }
        self.kept = kept;
        Ok(())
    }

    /// For each tile that owns part of `rect`, a job that reads the current cells there.
    pub fn jobs(&self, rect: Rect) -> impl Iterator<Item = Job<'_>> {
        self.tiles.iter().filter_map(move |tile| {
            let region = tile.place.owned.intersection(rect)?;
            Some(Job::new(tile, self.current, region))
        })
    }

    /// Those jobs for each plane in turn.
    pub fn jobs_in_all_planes(&self, rect: Rect) -> impl Iterator<Item = Job<'_>> {
        (0..self.layout.planes).flat_map(move |plane| self.jobs(rect).map(move |job| Job { plane, ..job }))
    }

    pub fn run<'a, P: Pod>(&self, pass: &Pass<P>, jobs: impl IntoIterator<Item = Job<'a, P>>) -> Result<()> {
        self.gpu.run(&self.prepare(pass, jobs)?)
    }

    pub fn prepare<'a, P: Pod>(
        &self,
        pass: &Pass<P>,
        jobs: impl IntoIterator<Item = Job<'a, P>>,
    ) -> Result<Vec<Dispatch>> {
        self.prepare_from(pass.shader().assemble(), pass, jobs)
    }

    /// As [`Tiles::prepare`], for a pass whose `source` depends on the rule.
    pub fn prepare_from<'a, P: Pod>(
        &self,
        source: String,
        pass: &Pass<P>,
        jobs: impl IntoIterator<Item = Job<'a, P>>,
    ) -> Result<Vec<Dispatch>> {
        let pipeline = self.gpu.pipeline(source, pass.entry)?;
        jobs.into_iter().map(|job| self.dispatch(&pipeline, pass, job)).collect()
    }

    fn dispatch<'a, P: Pod>(
        &'a self,
        pipeline: &wgpu::ComputePipeline,
        pass: &Pass<P>,
        job: Job<'a, P>,
    ) -> Result<Dispatch> {
        let tile = self.gpu.uniform("tile", &self.uniform_for(&job))?;
        let parameters = if size_of::<P>() > 0 { Some(self.gpu.uniform(pass.entry, &job.parameters)?) } else { None };

        let mut resources = vec![(TILE_BINDING, tile.as_entire_binding())];
        if let Some(parameters) = &parameters {
            resources.push((PARAMETERS_BINDING, parameters.as_entire_binding()));
        }
        resources.extend(pass.uses.iter().map(|&resource| (resource as u32, job.resource(resource, &self.no_ages))));
        resources.extend((pass.first_extra..).zip(job.extras));

        let share_of_largest_tile = job.region.blocks(TEXEL_SHIFT, 0).area() as f64 / self.layout.limits.texels as f64;
        let load = share_of_largest_tile * pass.cost / GENERATIONS_IN_A_SUBMISSION;
        Ok(self.gpu.dispatch(pipeline, resources, job.workgroups, load))
    }

    fn uniform_for<P>(&self, job: &Job<'_, P>) -> TileUniform {
        let sides = |rect: Rect| [rect.left, rect.top, rect.right, rect.bottom].map(|side| side as i32);
        let place = job.tile.place;
        TileUniform {
            board: sides(self.layout.bounds),
            owned: sides(place.owned),
            region: sides(job.region),
            origin: place.origin(),
            size: [place.texels.width() as i32, place.texels.height() as i32],
            plane: job.plane as i32,
            pitch: self.layout.pitch() as i32,
            padding: [0; 2],
        }
    }
}

/// A list of dispatches for each value of [`Tiles::current`].
pub(super) type ForEitherTexture = [Vec<Dispatch>; 2];

pub(super) fn for_either_texture(prepare: impl Fn(usize) -> Result<Vec<Dispatch>>) -> Result<ForEitherTexture> {
    Ok([prepare(0)?, prepare(1)?])
}

#[test]
fn structs_mirror_the_shaders() {
    crate::gpu::assert_mirrors!(TileUniform { board, owned, region, origin, size, plane, pitch }, "Tile" in "tile.wgsl");
}
