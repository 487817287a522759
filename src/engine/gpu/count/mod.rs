//! The dispatches that step a weighted count. `shaders/count.wgsl` explains how, and `taps` lists what it adds.

mod taps;

use super::layout::{Layout, TEXEL_BYTES, TEXEL_SHIFT};
use super::passes::Pass;
use super::passes::Resource::{Destination, Source};
use super::tiles::{ForEitherTexture, for_either_texture};
use super::tiles::{Job, Tile, Tiles, workgroups_over};
use crate::gpu::Dispatch;
use taps::{Group, Recurrence, groups_of, value_bits};
use teem_core::board::{Edges, Rect};
use teem_core::error::Result;
use teem_core::rule::{CompiledCount, CountRanges, Sums};
use wgpu::BufferUsages;

const GATHER: Pass<()> = Pass::new("counted.wgsl", "gather_counted", &[Source], 4.0);
const STEP: Pass<Walk> = Pass::new("count.wgsl", "step_counts", &[Source, Destination], 0.0);

/// The time that a group of taps takes, in generations of Life.
const COST_OF_A_GROUP: f64 = 5.0;

/// lavapipe ends a thread's loops after 65,535 turns in all. This also keeps a dispatch short.
const MOST_LOOP_TURNS: usize = 30_000;

/// The length of `limits` in the shader. No rule is long enough to have more.
const MOST_LIMITS: usize = 2048;

/// A strip is at least so many rows, and so many times the range, since a thread starts twice the range above it.
const LOWEST_STRIP: i64 = 16;
const RANGES_IN_A_STRIP: i64 = 4;

/// Mirrors `Walk` in `shaders/count.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Walk {
    range: i32,
    strip_rows: i32,
    first_turn: i32,
    end_turn: i32,
    groups: u32,
    birth_end: u32,
    survival_end: u32,
    bias: u32,
}

pub(super) struct Counter {
    rule: CompiledCount,
    recurrence: Recurrence,
    groups: Vec<Group>,
}

/// All tiles use the same ones, in turn.
struct Buffers {
    counted: wgpu::Buffer,
    values: wgpu::Buffer,
    groups: wgpu::Buffer,
    carried: wgpu::Buffer,
}

impl Counter {
    pub fn new(rule: CompiledCount) -> Self {
        let (recurrence, groups) = groups_of(&rule);
        Self { rule, recurrence, groups }
    }

    /// The shader adds up three bits at a time.
    fn bits(rule: &CompiledCount) -> u32 {
        (rule.possible_sums.end() - rule.possible_sums.start()).max(4).ilog2() + 1
    }

    fn strip_rows(rule: &CompiledCount, layout: &Layout, threads: u32) -> i64 {
        let even_share = layout.largest_plane_texels().div_ceil(threads.into()) as i64;
        even_share.max(LOWEST_STRIP).max(RANGES_IN_A_STRIP * rule.range)
    }

    /// Those of `counted` and of `carried`.
    pub fn scratch_bytes(rule: &CompiledCount, layout: &Layout, threads: u32) -> [u64; 2] {
        let strips = (layout.tallest() as u64).div_ceil(Self::strip_rows(rule, layout, threads) as u64);
        let widest = layout.largest_plane_texels() / layout.pitch() as u64;
        let counted = (1 + value_bits(rule) as u64) * layout.largest_plane_texels();
        [counted, 2 * u64::from(Self::bits(rule)) * strips * widest].map(|texels| texels * TEXEL_BYTES)
    }

    /// Those of its two passes.
    pub fn sources(&self, layout: &Layout) -> [String; 2] {
        let gather = GATHER.shader().set("VALUE_BITS", value_bits(&self.rule));
        let gather = gather.set("HAS_DEAD_EDGES", layout.grid.edges == Edges::Dead);
        let step = STEP.shader().set("STATES", format!("{}u", self.rule.states)).set("BITS", Self::bits(&self.rule));
        let step = step.set("RECURRENCE", self.recurrence as u32);
        [gather, step].map(|shader| shader.set("PLANES", layout.planes).assemble())
    }

    /// For each phase of the rule. A dispatch should have about so many `threads`.
    pub fn prepare(&self, tiles: &Tiles, threads: u32) -> Result<Vec<ForEitherTexture>> {
        let gpu = &tiles.gpu;
        let [counted, carried] = Self::scratch_bytes(&self.rule, &tiles.layout, threads);
        let mut values = [0; 256];
        values.iter_mut().zip(self.rule.values.iter().flatten()).for_each(|(wide, &value)| *wide = u32::from(value));
        let buffers = Buffers {
            counted: gpu.storage("counted cells", counted)?,
            values: gpu.upload("values", bytemuck::cast_slice(&values), BufferUsages::STORAGE)?,
            groups: gpu.upload("taps", bytemuck::cast_slice(&self.groups), BufferUsages::STORAGE)?,
            carried: gpu.storage("carried counts", carried)?,
        };
        let strip_rows = Self::strip_rows(&self.rule, &tiles.layout, threads).min(tiles.layout.tallest());
        let phase = |sums: &Sums| {
            let [birth, survival] = [&sums.birth, &sums.survival].map(|ranges| self.limits_of(ranges));
            let walk = Walk {
                range: self.rule.range as i32,
                strip_rows: strip_rows as i32,
                first_turn: 0,
                end_turn: (2 * self.rule.range + strip_rows) as i32,
                groups: self.groups.len() as u32,
                birth_end: birth.len() as u32,
                survival_end: (birth.len() + survival.len()) as u32,
                bias: -self.rule.possible_sums.start() as u32,
            };
            let mut limits = [birth, survival].concat();
            limits.resize(MOST_LIMITS, 0);
            let limits = gpu.upload("limits", bytemuck::cast_slice(&limits), BufferUsages::UNIFORM)?;
            for_either_texture(|current| {
                let of_tile = |tile| self.prepare_tile(tiles, tile, current, walk, &buffers, &limits);
                Ok(tiles.tiles.iter().map(of_tile).collect::<Result<Vec<_>>>()?.concat())
            })
        };
        self.rule.phases().iter().map(phase).collect()
    }

    /// The counts at which the ranges begin and end, with the bias that makes the lowest possible count 0.
    fn limits_of(&self, ranges: &CountRanges) -> Vec<u32> {
        let possible = &self.rule.possible_sums;
        let limits = ranges.iter().flat_map(|range| [*range.start(), range.end() + 1]);
        limits.filter(|limit| possible.contains(limit)).map(|limit| (limit - possible.start()) as u32).collect()
    }

    fn prepare_tile(
        &self,
        tiles: &Tiles,
        tile: &Tile,
        current: usize,
        whole: Walk,
        buffers: &Buffers,
        limits: &wgpu::Buffer,
    ) -> Result<Vec<Dispatch>> {
        let [gather, step] = self.sources(&tiles.layout);
        let owned = tile.place.owned;
        let gathering = Job {
            workgroups: workgroups_over(tile.place.texels),
            extras: vec![buffers.counted.as_entire_binding(), buffers.values.as_entire_binding()],
            ..Job::new(tile, current, owned)
        };
        let mut dispatches = tiles.prepare_from(gather, &GATHER, [gathering])?;

        let strips = (owned.height() as u64).div_ceil(whole.strip_rows as u64) as i64;
        let workgroups = workgroups_over(Rect::new(0, 0, owned.blocks(TEXEL_SHIFT, 0).width(), strips));
        // A loop also counts the turn that ends it.
        let loop_turns_in_a_row = self.groups.len() + whole.survival_end as usize + 4;
        let turns = (MOST_LOOP_TURNS / loop_turns_in_a_row).clamp(1, whole.end_turn as usize);
        let jobs = (0..whole.end_turn).step_by(turns).map(|first_turn| {
            let extras = [&buffers.counted, &buffers.groups, limits, &buffers.carried];
            let extras = extras.map(wgpu::Buffer::as_entire_binding).into();
            let walk = Walk { first_turn, end_turn: first_turn + turns as i32, ..whole };
            Job { workgroups, extras, ..Job::new(tile, current, owned) }.with(walk)
        });
        let cost = COST_OF_A_GROUP * self.groups.len() as f64 * turns as f64 / f64::from(whole.strip_rows);
        dispatches.extend(tiles.prepare_from(step, &STEP.costing(cost), jobs)?);
        Ok(dispatches)
    }
}

#[test]
fn structs_mirror_the_shaders() {
    crate::gpu::assert_mirrors!(
        Walk { range, strip_rows, first_turn, end_turn, groups, birth_end, survival_end, bias },
        "Walk" in "count.wgsl"
    );
}
