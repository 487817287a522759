//! Getting cells onto the device and off it, a bounded piece at a time.

use super::layout::{TEXEL_BYTES, TEXEL_SHIFT, WORD_CELLS, WORDS_IN_A_TEXEL};
use super::passes::Pass;
use super::passes::Resource::{Ages, Destination, Source};
use super::tiles::{Job, Tiles};
use crate::gpu::Dispatch;
use bytemuck::{Pod, Zeroable};
use teem_core::board::{Bitmap, Rect, Soup};
use teem_core::error::Result;

const FILL: Pass<SoupUniform> = Pass::new("fill.wgsl", "fill", &[Destination], 48.0);
const DOWNLOAD: Pass<Window> = Pass::new("transfer.wgsl", "download", &[Source], 8.0);
const UPLOAD: Pass<Window> = Pass::new("transfer.wgsl", "upload", &[Source, Destination], 8.0);
const COPY_BACK: Pass<()> = Pass::new("transfer.wgsl", "copy_back", &[Source, Destination], 4.0);
const REMEMBER: Pass<()> = Pass::new("transfer.wgsl", "remember", &[Source, Ages], 4.0);
const RECALL: Pass<Window> = Pass::new("transfer.wgsl", "recall", &[Ages], 8.0);
const FORGET_AGES: Pass<Forgetting> = Pass::new("age.wgsl", "forget", &[Source, Ages], 24.0);

const TEXELS_AT_ONCE: i64 = 1 << 20;

/// Mirrors `Soup` in `shaders/soup.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct SoupUniform {
    seed: [u32; 2],
    threshold: u32,
    is_full: u32,
}

impl SoupUniform {
    const EMPTY: Self = Self { seed: [0; 2], threshold: 0, is_full: 0 };

    pub fn of(soup: Soup) -> Self {
        Self {
            seed: [soup.seed() as u32, (soup.seed() >> u32::BITS) as u32],
            threshold: soup.threshold() as u32,
            is_full: (soup.threshold() > u32::MAX.into()).into(),
        }
    }
}

#[cfg(test)]
impl crate::gpu::Scalars for SoupUniform {
    const SCALAR: wgpu::naga::Scalar = wgpu::naga::Scalar::U32;
}

/// Mirrors `Window` in `shaders/transfer.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Window {
    left: i32,
    top: i32,
    across: i32,
}

/// Mirrors `Forgetting` in `shaders/age.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Forgetting {
    includes_live: u32,
}

pub(super) fn fill(tiles: &Tiles, soup: Soup) -> Result<()> {
    let board = tiles.layout.bounds;
    let jobs = tiles.jobs_in_all_planes(board).map(|job| {
        // A soup has no dying cells.
        let cells = if job.plane == 0 { SoupUniform::of(soup) } else { SoupUniform::EMPTY };
        job.reversed().with(cells)
    });
    tiles.run(&FILL, jobs)?;
    forget_ages(tiles, board, Forgetting { includes_live: 1 })
}

pub(super) fn write(tiles: &Tiles, planes: &[Bitmap]) -> Result<()> {
    let rect = planes[0].rect();
    for piece in Piece::all_of(rect) {
        for plane in 0..tiles.layout.planes {
            let cells = planes.get(plane);
            let words: Vec<_> = piece.words().map(|(x, y)| cells.map_or(0, |cells| cells.word(x, y))).collect();
            let rows = tiles.gpu.upload("rows", bytemuck::cast_slice(&words), wgpu::BufferUsages::STORAGE)?;
            tiles.run(&UPLOAD, piece.jobs(tiles, plane, &rows))?;
        }
        tiles.run(&COPY_BACK, tiles.jobs_in_all_planes(piece.cells).map(Job::reversed))?;
    }
    forget_ages(tiles, rect, Forgetting { includes_live: 0 })
}

pub(super) fn read(tiles: &Tiles, rect: Rect) -> Result<Vec<Bitmap>> {
    (0..tiles.layout.planes).map(|plane| read_plane(tiles, &DOWNLOAD, plane, rect)).collect()
}

/// The dispatches that set the present cells aside as a copy.
pub(super) fn prepare_remembering(tiles: &Tiles, copy: usize) -> Result<Vec<Dispatch>> {
    tiles.prepare(&REMEMBER, tiles.jobs(tiles.layout.bounds).map(|job| Job { plane: copy, ..job }))
}

pub(super) fn recall(tiles: &Tiles, copy: usize, rect: Rect) -> Result<Bitmap> {
    read_plane(tiles, &RECALL, copy, rect)
}

fn read_plane(tiles: &Tiles, pass: &Pass<Window>, plane: usize, rect: Rect) -> Result<Bitmap> {
    let mut cells = Bitmap::new(rect);
    for piece in Piece::all_of(rect) {
        let rows = tiles.gpu.storage("rows", piece.texels.area() * TEXEL_BYTES)?;
        tiles.gpu.start(&tiles.prepare(pass, piece.jobs(tiles, plane, &rows))?)?;
        for ((x, y), bits) in piece.words().zip(tiles.gpu.download(&rows)?) {
            cells.add_word(x, y, bits);
        }
    }
    Ok(cells)
}

fn forget_ages(tiles: &Tiles, rect: Rect, forgetting: Forgetting) -> Result<()> {
    if tiles.has_ages() {
        tiles.run(&FORGET_AGES, tiles.jobs(rect).map(|job| job.with(forgetting)))?;
    }
    Ok(())
}

/// The part of a transfer that one buffer holds.
struct Piece {
    texels: Rect,
    cells: Rect,
}

impl Piece {
    fn all_of(rect: Rect) -> impl Iterator<Item = Self> {
        rect.blocks(TEXEL_SHIFT, 0).pieces(TEXELS_AT_ONCE).filter_map(move |texels| {
            let whole = Rect::spanning(texels.left << TEXEL_SHIFT..texels.right << TEXEL_SHIFT, texels.rows());
            Some(Self { texels, cells: whole.intersection(rect)? })
        })
    }

    /// The position of the first cell of each word of the buffer.
    fn words(&self) -> impl Iterator<Item = (i64, i64)> {
        let columns = WORDS_IN_A_TEXEL * self.texels.left..WORDS_IN_A_TEXEL * self.texels.right;
        Rect::spanning(columns, self.texels.rows()).positions().map(|(column, y)| (WORD_CELLS * column, y))
    }

    fn jobs<'a>(&self, tiles: &'a Tiles, plane: usize, rows: &'a wgpu::Buffer) -> Vec<Job<'a, Window>> {
        let window = Window {
            left: (self.texels.left << TEXEL_SHIFT) as i32,
            top: self.texels.top as i32,
            across: self.texels.width() as i32,
        };
        let job = |job| Job { plane, extras: vec![rows.as_entire_binding()], ..job }.with(window);
        tiles.jobs(self.cells).map(job).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::assert_mirrors;

    #[test]
    fn structs_mirror_the_shaders() {
        assert_mirrors!(SoupUniform { seed, threshold, is_full }, "Soup" in "soup.wgsl");
        assert_mirrors!(Window { left, top, across }, "Window" in "transfer.wgsl");
        assert_mirrors!(Forgetting { includes_live }, "Forgetting" in "age.wgsl");
    }

    #[test]
    fn passes_match_their_shaders() {
        FILL.check();
        DOWNLOAD.check();
        UPLOAD.check();
        COPY_BACK.check();
        REMEMBER.check();
        RECALL.check();
        FORGET_AGES.check();
    }
}
