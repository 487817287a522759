//! The dispatches that step a tree of states. `shaders/lookup.wgsl` explains how.

use super::layout::Layout;
use super::passes::Pass;
use super::passes::Resource::{Destination, Source};
use super::tiles::{ForEitherTexture, for_either_texture};
use super::tiles::{Job, Tiles};
use teem_core::board::Edges;
use teem_core::error::Result;
use teem_core::rule::StateTree;

const LOOK_UP: Pass<Root> = Pass::new("lookup.wgsl", "look_up", &[Source, Destination], 200.0);

/// Mirrors `Root` in `shaders/lookup.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Root {
    node: u32,
}

pub(super) fn source(tree: &StateTree, layout: &Layout) -> String {
    let places: Vec<_> = tree.order.iter().map(|[x, y]| (4 + 3 * y + x).to_string()).collect();
    let shader = LOOK_UP.shader().set("PLANES", layout.planes).set("HAS_DEAD_EDGES", layout.grid.edges == Edges::Dead);
    let shader = shader.set("ASKED", places.len()).set("ORDER", format!("array<i32, ASKED>({})", places.join(", ")));
    shader.set("FILLS_EMPTY_SPACE", tree.fills_empty_space()).assemble()
}

pub(super) fn prepare(tiles: &Tiles, tree: &StateTree) -> Result<ForEitherTexture> {
    let entries = tiles.gpu.upload("tree", bytemuck::cast_slice(&tree.entries), wgpu::BufferUsages::STORAGE)?;
    for_either_texture(|current| {
        let jobs = tiles.tiles.iter().map(|tile| {
            let job = Job { extras: vec![entries.as_entire_binding()], ..Job::new(tile, current, tile.place.owned) };
            job.with(Root { node: tree.root })
        });
        tiles.prepare_from(source(tree, &tiles.layout), &LOOK_UP, jobs)
    })
}

#[test]
fn structs_mirror_the_shaders() {
    crate::gpu::assert_mirrors!(Root { node }, "Root" in "lookup.wgsl");
}
