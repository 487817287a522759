//! The dispatches that refresh the tiles' halos. `shaders/halo.wgsl` explains how.

use super::layout::Layout;
use super::passes::Resource::{Destination, Source};
use super::passes::{DISPATCH_WIDTH, Pass};
use super::tiles::{Job, Tiles};
use crate::gpu::Dispatch;
use teem_core::error::Result;
use wgpu::BindingResource::TextureView;

const STAGE: Pass<Halo> = Pass::new("halo.wgsl", "stage", &[Source, Destination], 0.5);
const DELIVER: Pass<Halo> = Pass::new("halo.wgsl", "deliver", &[Source, Destination], 0.5);
const DELIVER_TWISTED: Pass<Halo> = Pass::new("halo.wgsl", "deliver_twisted", &[Source, Destination], 0.5);
const NOTE_OUTLINE: Pass<()> = Pass::new("outline.wgsl", "note_outline", &[Source], 0.5);

/// The threads in a workgroup of each of these passes.
const WORKGROUP: u32 = 64;

/// Mirrors `Halo` in `shaders/halo.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Halo {
    depth: i32,
    before_origin: i32,
    after_origin: i32,
}

/// The direction in which a pass looks for a tile's neighbours.
#[derive(Clone, Copy)]
enum Axis {
    Across = 0,
    Down = 1,
}

/// What a twisted grid needs to join its edges.
struct Seams {
    /// Room for the cells of the board's outline.
    outline: wgpu::Buffer,
    /// For each place just beyond the board, the index of the outline's cell that stands there.
    sources: wgpu::Buffer,
}

impl Seams {
    fn new(tiles: &Tiles) -> Result<Self> {
        let layout = &tiles.layout;
        let beyond = layout.bounds.grown(1).outline();
        let sources: Vec<_> = beyond.map(|(x, y)| layout.grid.outline_index_beyond(x, y) as u32).collect();
        Ok(Self {
            outline: tiles.gpu.storage("outline", layout.bounds.outline_length() * size_of::<u32>() as u64)?,
            sources: tiles.gpu.upload("seams", bytemuck::cast_slice(&sources), wgpu::BufferUsages::STORAGE)?,
        })
    }
}

/// The dispatches for when texture `current` of each pair holds the cells. Each pass has one for each tile, in order.
pub(super) fn prepare(tiles: &Tiles, current: usize) -> Result<Vec<Dispatch>> {
    let layout = &tiles.layout;
    if !layout.needs_halos() {
        return Ok(Vec::new());
    }
    let seams = if layout.grid.is_twisted() { Some(Seams::new(tiles)?) } else { None };
    let source_of = |pass: &Pass<Halo>| pass.shader().set("SIDE_TEXELS", layout.side_texels()).assemble();
    let mut dispatches = Vec::new();
    for plane in 0..layout.planes {
        dispatches.extend(tiles.prepare_from(
            source_of(&STAGE),
            &STAGE,
            border_jobs(tiles, current, plane, Axis::Across),
        )?);
        let mut deliveries = border_jobs(tiles, 1 - current, plane, Axis::Down);
        if let Some(seams) = &seams {
            let notes = tiles.tiles.iter().map(|tile| Job {
                plane,
                extras: vec![seams.outline.as_entire_binding()],
                workgroups: workgroups_for(layout.bounds.outline_length()),
                ..Job::new(tile, current, tile.place.owned)
            });
            dispatches.extend(tiles.prepare(&NOTE_OUTLINE, notes)?);
            for job in &mut deliveries {
                job.extras.extend([seams.outline.as_entire_binding(), seams.sources.as_entire_binding()]);
            }
            dispatches.extend(tiles.prepare(&DELIVER_TWISTED, deliveries)?);
        } else {
            dispatches.extend(tiles.prepare_from(source_of(&DELIVER), &DELIVER, deliveries)?);
        }
    }
    Ok(dispatches)
}

/// For each tile, a job over its border that also reads its two neighbours along `axis`.
fn border_jobs(tiles: &Tiles, source: usize, plane: usize, axis: Axis) -> Vec<Job<'_, Halo>> {
    let layout = &tiles.layout;
    let mut jobs = Vec::new();
    for (index, tile) in tiles.tiles.iter().enumerate() {
        let neighbours = match axis {
            Axis::Across => layout.beside(index),
            Axis::Down => layout.above_and_below(index),
        };
        let [before, after] = neighbours.map(|neighbour| &tiles.tiles[neighbour]);
        let job = Job {
            plane,
            extras: vec![TextureView(&before.textures[source]), TextureView(&after.textures[source])],
            workgroups: workgroups_round(layout, tile.place.texels.width(), tile.place.owned.height()),
            ..Job::new(tile, source, tile.place.owned)
        };
        jobs.push(job.with(Halo {
            depth: layout.limits.halo as i32,
            before_origin: before.place.origin()[axis as usize],
            after_origin: after.place.origin()[axis as usize],
        }));
    }
    jobs
}

/// The workgroups of a pass over a tile's border. Mirrors `border_texel` in `shaders/halo.wgsl`.
pub(super) fn workgroups_round(layout: &Layout, texels_across: i64, owned_rows: i64) -> [u32; 2] {
    let border_texels = 2 * layout.limits.halo * texels_across + 2 * layout.side_texels() * owned_rows;
    workgroups_for(border_texels as u64)
}

/// Mirrors `shaders/long_dispatch.wgsl`.
fn workgroups_for(threads: u64) -> [u32; 2] {
    [DISPATCH_WIDTH / WORKGROUP, threads.div_ceil(DISPATCH_WIDTH.into()) as u32]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn structs_mirror_the_shaders() {
        crate::gpu::assert_mirrors!(Halo { depth, before_origin, after_origin }, "Halo" in "halo.wgsl");
    }

    #[test]
    fn passes_match_their_shaders() {
        for pass in [STAGE, DELIVER, DELIVER_TWISTED] {
            pass.check();
        }
        NOTE_OUTLINE.check();
    }
}
