//! A frame of a board in strips. Each half finishes the rows of blocks that are all its own. Of a row that a cut or an
//! edge goes through, it gives only its tallies, and rank 0 adds those up.

use std::collections::BTreeMap;
use teem_core::board::{Frame, Rect, Shading, Tally, View};
use teem_core::error::Result;
use teem_engines::Engine;

/// Tallies are taken from frames of up to so many blocks.
const BLOCKS_AT_ONCE: i64 = 1 << 20;

/// For a window, the tallies of more cells than this are estimated from blocks of several.
const MOST_CELLS_TALLIED_LIVE: u64 = 1 << 18;
const COARSEST_SHIFT: u32 = 12;

/// The density of a block that is no larger tells its population exactly.
const COARSEST_EXACT_SHIFT: u32 = 3;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(super) struct Detail {
    pub is_live: bool,
    /// Only single cells tell their ages or states exactly.
    pub is_shaded: bool,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub(super) struct FramePart {
    finished: Frame,
    /// By row of blocks, for the whole width of the view.
    tallies: Vec<(i64, Vec<Tally>)>,
}

impl FramePart {
    /// What an engine's `own` cells add to a view.
    pub fn of(engine: &mut dyn Engine, own: Rect, view: View, detail: Detail) -> Result<Self> {
        let mut part = Self::default();
        let Some(touched) = own.blocks(view.shift, view.shift).intersection(view.blocks) else { return Ok(part) };
        let row_at = |y: i64| View { blocks: Rect { top: y, bottom: y + 1, ..touched }, ..view }.cells();
        let is_shared = |&y: &i64| row_at(y).top < own.top || own.bottom < row_at(y).bottom;
        let mut finished = touched;
        if let Some(y) = Some(finished.top).filter(is_shared) {
            finished.top += 1;
            part.tallies.push((y, tally(engine, row_at(y), own, view, detail)?));
        }
        if let Some(y) = finished.rows().next_back().filter(is_shared) {
            finished.bottom -= 1;
            part.tallies.push((y, tally(engine, row_at(y), own, view, detail)?));
        }
        if finished.height() > 0 {
            part.finished = frame(engine, View { blocks: finished, ..view }, detail)?;
        }
        Ok(part)
    }
}

fn frame(engine: &mut dyn Engine, view: View, detail: Detail) -> Result<Frame> {
    if detail.is_live { engine.live_frame(view, Frame::default())?.wait() } else { engine.frame(view) }
}

/// The tallies of the `own` cells in a `row` of the view's blocks.
fn tally(engine: &mut dyn Engine, row: Rect, own: Rect, view: View, detail: Detail) -> Result<Vec<Tally>> {
    let mut tallies = vec![Tally::default(); view.blocks.width() as usize];
    let mut rest = row.intersection(own).unwrap_or_default();
    let coarsest = match detail {
        Detail { is_live: true, .. } if rest.area() > MOST_CELLS_TALLIED_LIVE => COARSEST_SHIFT,
        Detail { is_shaded: false, .. } => COARSEST_EXACT_SHIFT,
        _ => 0,
    };
    while rest.height() > 0 {
        // The largest blocks that begin here and hold no other rows.
        let shift = rest.top.trailing_zeros().min(rest.height().ilog2()).min(coarsest);
        let bottom = if shift == coarsest { rest.bottom >> shift << shift } else { rest.top + (1 << shift) };
        for blocks in (Rect { bottom, ..rest }).blocks(shift, shift).pieces(BLOCKS_AT_ONCE) {
            let fine = frame(engine, View { blocks, shift }, detail)?;
            for ((x, _), &block) in blocks.positions().zip(&fine.blocks).filter(|(_, block)| block[0] > 0) {
                tallies[((x >> (view.shift - shift)) - view.blocks.left) as usize] +=
                    fine.shading.tally_of(block, shift);
            }
        }
        rest.top = bottom;
    }
    Ok(tallies)
}

pub(super) fn join(view: View, shading: Shading, parts: impl Iterator<Item = FramePart>) -> Frame {
    let mut whole = Frame { view, blocks: vec![[0, 0]; view.blocks.area() as usize], shading };
    let mut shared = BTreeMap::new();
    for FramePart { finished, tallies } in parts {
        if !finished.blocks.is_empty() {
            let rows = finished.blocks.chunks(finished.view.blocks.width() as usize);
            whole.rows_mut(finished.view.blocks).zip(rows).for_each(|(whole, row)| whole.copy_from_slice(row));
        }
        for (y, row) in tallies {
            let sums = shared.entry(y).or_insert_with(|| vec![Tally::default(); row.len()]);
            sums.iter_mut().zip(row).for_each(|(sum, tally)| *sum += tally);
        }
    }
    for (y, sums) in shared {
        let row = &mut whole.blocks[view.blocks.index_of(view.blocks.left, y)..];
        row.iter_mut().zip(sums).for_each(|(block, sum)| *block = shading.summarise(sum, view.shift));
    }
    whole
}
