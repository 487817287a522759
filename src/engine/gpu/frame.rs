//! Frames, finished on the device. The host only copies them out, and can do so while the board goes on.
//!
//! A view is made in pieces of a bounded size. Their buffers and dispatches are kept, so a frame of the same view as
//! the last creates nothing on the device.

use super::layout::TEXEL_SHIFT;
use super::passes::Resource::{Ages, Source};
use super::passes::{FIRST_EXTRA_BINDING, PARAMETERS_BINDING, PIECE_ROWS_SHIFT, Pass};
use super::tiles::{Job, Kept, Tiles, workgroups_over};
use crate::gpu::{Dispatch, Download, Gpu, Shader, Staging};
use bytemuck::{Pod, Zeroable};
use std::collections::VecDeque;
use teem_core::board::{AGE_PLANES, Frame, Rect, Shading, Tally, View};
use teem_core::error::Result;
use teem_engines::PendingFrame;

const SHOW_CELLS: Pass<Blocks> =
    Pass::new("frame.wgsl", "show_cells", &[Source, Ages], 96.0).with_extras_from(FRAME_BINDING);
const TALLY_BLOCKS: Pass<Blocks> = Pass::new("frame.wgsl", "tally_blocks", &[Source, Ages], 24.0);
const FINISH_FILE: &str = "finish_frame.wgsl";

const TALLIES_BINDING: u32 = FIRST_EXTRA_BINDING;
const FRAME_BINDING: u32 = FIRST_EXTRA_BINDING + 1;

/// These mirror `shaders/frame.wgsl`, `finish_frame.wgsl` and `blocks.wgsl`. A word pair holds a group of blocks.
const GROUP_SHIFT: u32 = 2;
const PIECE_BLOCKS_SHIFT: u32 = 3;
const FINISH_WORKGROUP: u64 = 64;
const BLOCK_BYTES: u64 = 2;

/// The shade of a larger block would pass 32 bits on the way, so the host finishes those. There are few of them.
const LARGEST_SHIFT_FINISHED: u32 = 8;

/// So would the tally of a block larger still, which the host puts together.
const LARGEST_SHIFT_TALLIED: u32 = 12;

const BLOCKS_IN_A_PIECE: i64 = 1 << 21;

/// Enough for a 4K screen. The pieces of a larger picture take turns.
const MOST_SLOTS: usize = 6;

/// Mirrors `Blocks` in `shaders/blocks.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
struct Blocks {
    first: [i32; 2],
    size: [i32; 2],
    shift: u32,
    values: u32,
    planes: i32,
    unit: u32,
    states: u32,
    padding: u32,
}

/// Mirrors the constants for `Blocks.values`.
enum Values {
    States = 0,
    Ages = 1,
    Steady = 2,
}

/// Mirrors `Tally` in `shaders/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct BlockTally {
    occupied: u32,
    sum: u32,
}

/// What lasts from one frame to the next. It must be replaced when the tiles' ages are.
#[derive(Default)]
pub(super) struct Framer {
    /// It holds zeros between pieces.
    tallies: Option<wgpu::Buffer>,
    slots: Vec<Slot>,
    /// For each value of [`Tiles::current`].
    plans: [Option<Plan>; 2],
}

/// The way of one piece to the host.
struct Slot {
    frame: wgpu::Buffer,
    staging: Staging,
}

struct Plan {
    /// The view, and how it is shaded.
    subject: (Rect, Blocks),
    pieces: Vec<(Rect, Vec<Dispatch>)>,
}

impl Blocks {
    /// For no view as yet.
    fn of(tiles: &Tiles, shift: u32, states: u16) -> Self {
        let (values, planes, unit) = match tiles.kept {
            Kept::Nothing => (Values::States, tiles.layout.planes - 1, 1),
            Kept::Ages => (Values::Ages, AGE_PLANES, 1),
            Kept::Past { steady_age } => (Values::Steady, usize::from(steady_age > 0), steady_age.into()),
        };
        Self { shift, values: values as u32, planes: planes as i32, unit, states: states.into(), ..Self::default() }
    }

    fn over(self, piece: Rect) -> Self {
        Self {
            first: [piece.left as i32, piece.top as i32],
            size: [piece.width() as i32, piece.height() as i32],
            ..self
        }
    }
}

impl Framer {
    pub fn start(&mut self, tiles: &Tiles, view: View, states: u16, spare: Frame) -> Result<PendingFrame> {
        let shading = Shading::new(states, tiles.kept != Kept::Nothing);
        if view.shift > LARGEST_SHIFT_FINISHED {
            return Ok(PendingFrame::Ready(Frame::new(view, &tally_large_blocks(tiles, view, states)?, shading)));
        }
        let mut frame = spare.reused_for(view, shading, tiles.layout.bounds);
        let Some(cells) = view.cells().intersection(tiles.layout.bounds) else { return Ok(PendingFrame::Ready(frame)) };
        let blocks = cells.blocks(view.shift, view.shift);
        self.plan(tiles, blocks, Blocks::of(tiles, view.shift, states))?;

        let gpu = &tiles.gpu;
        let plan = self.plans[tiles.current].as_ref().expect("it has just been made");
        let mut downloads = VecDeque::new();
        for (index, (piece, dispatches)) in plan.pieces.iter().enumerate() {
            if downloads.len() == MOST_SLOTS {
                copy_out(downloads.drain(..1), &mut frame)?;
            }
            let slot = &mut self.slots[index % MOST_SLOTS];
            let bytes = piece.area() * BLOCK_BYTES;
            if !slot.staging.has_room_for(bytes) {
                // An earlier frame has not been waited for.
                slot.staging = gpu.staging(slot.frame.size())?;
            }
            gpu.start(dispatches)?;
            downloads.push_back((*piece, gpu.start_download(&slot.frame, bytes, &slot.staging)));
        }
        let finish = move || copy_out(downloads, &mut frame).map(|()| frame);
        Ok(if gpu.suits_threads() { PendingFrame::Coming(Box::new(finish)) } else { PendingFrame::Ready(finish()?) })
    }

    /// Makes sure of a plan for the present texture.
    fn plan(&mut self, tiles: &Tiles, blocks: Rect, style: Blocks) -> Result<()> {
        let subject = (blocks, style);
        if self.plans[tiles.current].as_ref().is_some_and(|plan| plan.subject == subject) {
            return Ok(());
        }
        let groups = blocks.blocks(GROUP_SHIFT, 0).pieces(BLOCKS_IN_A_PIECE >> GROUP_SHIFT);
        let rects: Vec<_> = groups
            .map(|groups| Rect::spanning(groups.left << GROUP_SHIFT..groups.right << GROUP_SHIFT, groups.rows()))
            .collect();
        // The first is the largest.
        self.make_room(&tiles.gpu, rects.len().min(MOST_SLOTS), rects[0].area(), style.shift > 0)?;
        let mut pieces = Vec::new();
        for (piece, slot) in rects.into_iter().zip(self.slots.iter().cycle()) {
            let dispatches = match &self.tallies {
                Some(tallies) if style.shift > 0 => {
                    let mut dispatches = prepare_tallying(tiles, piece, style, tallies)?;
                    dispatches.push(prepare_finishing(&tiles.gpu, piece, style, tallies, &slot.frame)?);
                    dispatches
                }
                _ => tiles.prepare(&SHOW_CELLS, jobs(tiles, piece, style, &slot.frame, [GROUP_SHIFT, 0]))?,
            };
            pieces.push((piece, dispatches));
        }
        self.plans[tiles.current] = Some(Plan { subject, pieces });
        Ok(())
    }

    fn make_room(&mut self, gpu: &Gpu, slots: usize, blocks: u64, needs_tallies: bool) -> Result<()> {
        // Sizes are rounded up, so that a view that is being zoomed seldom outgrows them.
        let room = blocks.next_power_of_two();
        if self.slots.first().is_some_and(|slot| slot.frame.size() < blocks * BLOCK_BYTES) {
            *self = Self::default();
        }
        let bytes = self.slots.first().map_or(room * BLOCK_BYTES, |slot| slot.frame.size());
        while self.slots.len() < slots {
            self.slots.push(Slot { frame: gpu.storage("frame", bytes)?, staging: gpu.staging(bytes)? });
        }
        if needs_tallies && self.tallies.is_none() {
            self.tallies = Some(gpu.storage("tallies", bytes / BLOCK_BYTES * size_of::<BlockTally>() as u64)?);
        }
        Ok(())
    }
}

/// For each tile in a piece, a job whose threads take 2^`shifts` cells each.
fn jobs<'a>(
    tiles: &'a Tiles,
    piece: Rect,
    style: Blocks,
    output: &'a wgpu::Buffer,
    [x_shift, y_shift]: [u32; 2],
) -> impl Iterator<Item = Job<'a, Blocks>> {
    tiles.jobs(View { blocks: piece, shift: style.shift }.cells()).map(move |job| {
        let workgroups = workgroups_over(job.region.blocks(x_shift, y_shift));
        Job { extras: vec![output.as_entire_binding()], workgroups, ..job }.with(style.over(piece))
    })
}

fn prepare_tallying(tiles: &Tiles, piece: Rect, style: Blocks, tallies: &wgpu::Buffer) -> Result<Vec<Dispatch>> {
    let shifts = [(style.shift + PIECE_BLOCKS_SHIFT).min(TEXEL_SHIFT), style.shift.min(PIECE_ROWS_SHIFT)];
    tiles.prepare(&TALLY_BLOCKS, jobs(tiles, piece, style, tallies, shifts))
}

fn prepare_finishing(
    gpu: &Gpu,
    piece: Rect,
    style: Blocks,
    tallies: &wgpu::Buffer,
    frame: &wgpu::Buffer,
) -> Result<Dispatch> {
    const LOAD: f64 = 0.1;
    let pipeline = gpu.pipeline(Shader::new(FINISH_FILE).assemble(), "finish_frame")?;
    let blocks = gpu.uniform("blocks", &style.over(piece))?;
    let buffers = [(PARAMETERS_BINDING, &blocks), (TALLIES_BINDING, tallies), (FRAME_BINDING, frame)];
    let resources = buffers.map(|(binding, buffer)| (binding, buffer.as_entire_binding()));
    let workgroups = (piece.area() >> GROUP_SHIFT).div_ceil(FINISH_WORKGROUP) as u32;
    Ok(gpu.dispatch(&pipeline, resources, [workgroups, 1], LOAD))
}

/// Waits for some pieces, and puts them in the frame.
fn copy_out(downloads: impl IntoIterator<Item = (Rect, Download)>, frame: &mut Frame) -> Result<()> {
    for (piece, download) in downloads {
        let wanted = piece.intersection(frame.view.blocks).expect("a piece is of the view");
        download.read(|bytes| {
            let blocks: &[[u8; 2]] = bytemuck::cast_slice(bytes);
            for (y, row) in wanted.rows().zip(frame.rows_mut(wanted)) {
                row.copy_from_slice(&blocks[piece.index_of(wanted.left, y)..][..row.len()]);
            }
        })?;
    }
    Ok(())
}

fn tally_large_blocks(tiles: &Tiles, view: View, states: u16) -> Result<Vec<Tally>> {
    let mut tallies = vec![Tally::default(); view.blocks.area() as usize];
    let Some(cells) = view.cells().intersection(tiles.layout.bounds) else { return Ok(tallies) };
    let shift = view.shift.min(LARGEST_SHIFT_TALLIED);
    let shift_on_host = view.shift - shift;
    for piece in cells.blocks(shift, shift).pieces(BLOCKS_IN_A_PIECE) {
        let parts = tiles.gpu.storage("tallies", piece.area() * size_of::<BlockTally>() as u64)?;
        tiles.gpu.start(&prepare_tallying(tiles, piece, Blocks::of(tiles, shift, states), &parts)?)?;
        for ((x, y), part) in piece.positions().zip(tiles.gpu.download::<BlockTally>(&parts)?) {
            let index = view.blocks.index_of(x >> shift_on_host, y >> shift_on_host);
            tallies[index] += Tally { occupied: part.occupied.into(), sum: part.sum.into() };
        }
    }
    Ok(tallies)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::assert_mirrors;

    #[test]
    fn structs_mirror_the_shaders() {
        assert_mirrors!(Blocks { first, size, shift, values, planes, unit, states }, "Blocks" in "blocks.wgsl");
        assert_mirrors!(BlockTally { occupied, sum }, "Tally" in "frame.wgsl");
    }

    #[test]
    fn passes_match_their_shaders() {
        SHOW_CELLS.check();
        TALLY_BLOCKS.check();
    }
}
