//! Making a frame from scanned rows.
//!
//! Each run of rows counts into one row of counters, in loops that compilers vectorise, and writes a row of blocks
//! straight into the frame when it has all of its cells. Rows of blocks that several runs share are finished last.

use super::tiles::{Plane, RowSink, Tiles};
use crate::simd::Simd;
use std::sync::Mutex;
use teem_core::board::{Frame, Rect, Shading, Tally, View};

/// Blocks up to this shift have a 16-bit counter each. Larger ones have a 32-bit counter for each 32 columns.
const LARGEST_NARROW_SHIFT: u32 = 4;
const WIDE_COLUMNS_SHIFT: u32 = 5;

/// What a frame's shades are made of.
pub(crate) struct Shades<'a> {
    pub shading: Shading,
    /// The plane of occupied cells, and then the bits of each cell's value, the lowest first.
    pub planes: &'a [Plane],
    /// What the lowest bit is worth.
    pub unit: u8,
}

/// The tallies of the rows of blocks that runs share. An engine keeps the memory from frame to frame.
#[derive(Default)]
pub(crate) struct SharedRows {
    rows: Vec<i64>,
    tallies: Vec<Tally>,
}

impl SharedRows {
    fn row(&mut self, y: i64, width: usize) -> &mut [Tally] {
        let index = self.rows.iter().position(|&row| row == y).unwrap_or_else(|| {
            self.rows.push(y);
            self.tallies.resize(self.rows.len() * width, Tally::default());
            self.rows.len() - 1
        });
        &mut self.tallies[index * width..][..width]
    }
}

/// A bounded board that can be read as rows.
pub(crate) trait Scan {
    fn bounds(&self) -> Rect;

    /// Hands every row of `rect` to one of the sinks that it makes.
    fn scan_rows<K: RowSink>(&self, rect: Rect, planes: &[Plane], new_sink: impl Fn() -> K + Sync);
}

impl<S: Simd> Scan for Tiles<S> {
    fn bounds(&self) -> Rect {
        self.layout.bounds
    }

    fn scan_rows<K: RowSink>(&self, rect: Rect, planes: &[Plane], new_sink: impl Fn() -> K + Sync) {
        self.scan(rect, planes, new_sink);
    }
}

/// Makes the frame of `view` in the memory of `spare`.
pub(crate) fn frame(
    board: &impl Scan,
    view: View,
    shades: &Shades<'_>,
    shared: &mut SharedRows,
    spare: Frame,
) -> Frame {
    let mut frame = spare.reused_for(view, shades.shading, board.bounds());
    let Some(cells) = view.cells().intersection(board.bounds()) else { return frame };
    let blocks = cells.blocks(view.shift, view.shift);
    shared.rows.clear();
    shared.tallies.clear();
    let rows = frame.rows_mut(blocks).map(Mutex::new).collect();
    let canvas = Canvas { cells, blocks, shift: view.shift, shades, rows, shared: Mutex::new(shared) };
    board.scan_rows(cells, shades.planes, || Counters::new(&canvas));
    canvas.finish_shared_rows();
    frame
}

/// The part of a frame that lies on the board.
struct Canvas<'a> {
    cells: Rect,
    blocks: Rect,
    shift: u32,
    shades: &'a Shades<'a>,
    rows: Vec<Mutex<&'a mut [[u8; 2]]>>,
    shared: Mutex<&'a mut SharedRows>,
}

impl<'a> Canvas<'a> {
    fn row(&self, y: i64) -> std::sync::MutexGuard<'_, &'a mut [[u8; 2]]> {
        self.rows[(y - self.blocks.top) as usize].lock().expect("no holder panics")
    }

    /// The rows of cells in a row of blocks.
    fn height_of(&self, y: i64) -> i64 {
        self.cells.bottom.min((y + 1) << self.shift) - self.cells.top.max(y << self.shift)
    }

    fn finish_shared_rows(&self) {
        let shared = self.shared.lock().expect("no holder panics");
        for (&y, tallies) in shared.rows.iter().zip(shared.tallies.chunks(self.blocks.width() as usize)) {
            for (block, &tally) in self.row(y).iter_mut().zip(tallies) {
                *block = self.shades.shading.summarise(tally, self.shift);
            }
        }
    }
}

/// The counts of one run of rows, in the row of blocks that it has reached. Each list has a bit for each cell of the
/// scanned words, or 16 for each block if that is more.
struct Counters<'a> {
    canvas: &'a Canvas<'a>,
    occupied: Vec<u64>,
    sums: Vec<u64>,
    block_row: i64,
    rows_counted: i64,
}

impl<'a> Counters<'a> {
    fn new(canvas: &'a Canvas<'a>) -> Self {
        let words = canvas.cells.blocks(6, 0).width() as usize;
        let length = words << LARGEST_NARROW_SHIFT.saturating_sub(canvas.shift);
        Self { canvas, occupied: vec![0; length], sums: vec![0; length], block_row: 0, rows_counted: 0 }
    }

    /// The column of the first scanned cell.
    fn origin(&self) -> i64 {
        self.canvas.cells.left & !63
    }

    /// The 16-bit counters of the canvas's blocks.
    #[inline(always)]
    fn narrow(&self) -> impl Iterator<Item = (u16, u16)> {
        let Canvas { blocks, shift, .. } = *self.canvas;
        let first = (blocks.left - (self.origin() >> shift)) as usize;
        let [occupied, sums] = [&self.occupied, &self.sums]
            .map(|list| &bytemuck::cast_slice::<_, u16>(list)[first..][..blocks.width() as usize]);
        occupied.iter().copied().zip(sums.iter().copied())
    }

    /// Hands `take` some of the cells of each of the canvas's blocks, with the block's place in its row.
    #[inline(always)]
    fn for_each_tally(&self, mut take: impl FnMut(usize, Tally)) {
        let Canvas { blocks, shift, shades, .. } = *self.canvas;
        let tally =
            |occupied: u32, sum: u32| Tally { occupied: occupied.into(), sum: u64::from(sum) * u64::from(shades.unit) };
        if shift <= LARGEST_NARROW_SHIFT {
            for (place, (occupied, sum)) in self.narrow().enumerate() {
                take(place, tally(occupied.into(), sum.into()));
            }
            return;
        }
        let [occupied, sums] = [&self.occupied, &self.sums].map(|list| bytemuck::cast_slice::<_, u32>(list));
        for (column, (&occupied, &sum)) in (self.origin() >> WIDE_COLUMNS_SHIFT..).zip(occupied.iter().zip(sums)) {
            let block = column >> (shift - WIDE_COLUMNS_SHIFT);
            if blocks.columns().contains(&block) {
                take((block - blocks.left) as usize, tally(occupied, sum));
            }
        }
    }

    /// Writes a row of blocks whose cells have all been counted here.
    #[inline(always)]
    fn write_row(&self) {
        let Canvas { shift, shades, .. } = *self.canvas;
        let mut row = self.canvas.row(self.block_row);
        if shift == 0 && !matches!(shades.shading, Shading::States(_)) {
            for (block, (occupied, age)) in row.iter_mut().zip(self.narrow()) {
                *block = ((occupied * 255) | ((age * u16::from(shades.unit)) << 8)).to_le_bytes();
            }
        } else if shift <= LARGEST_NARROW_SHIFT {
            let summarise = shades.shading.for_small_blocks(shift, shades.unit);
            for (block, (occupied, sum)) in row.iter_mut().zip(self.narrow()) {
                *block = summarise(occupied, sum);
            }
        } else {
            // A block's parts come one after another.
            let mut total = (0, Tally::default());
            self.for_each_tally(|place, part| {
                if place != total.0 {
                    row[total.0] = shades.shading.summarise(total.1, shift);
                    total = (place, Tally::default());
                }
                total.1 += part;
            });
            row[total.0] = shades.shading.summarise(total.1, shift);
        }
    }

    fn share_row(&self) {
        let mut shared = self.canvas.shared.lock().expect("no holder panics");
        let tallies = shared.row(self.block_row, self.canvas.blocks.width() as usize);
        self.for_each_tally(|place, part| tallies[place] += part);
    }
}

impl RowSink for Counters<'_> {
    #[inline(always)]
    fn take_row(&mut self, _: i64, y: i64, planes: &[u64]) {
        let Canvas { cells, shift, shades, .. } = *self.canvas;
        for (index, plane) in planes.chunks(planes.len() / shades.planes.len()).enumerate() {
            let counters = if index == 0 { &mut self.occupied } else { &mut self.sums };
            add_cells(counters, plane, shift, index.saturating_sub(1) as u32);
        }
        self.block_row = y >> shift;
        self.rows_counted += 1;
        if (y + 1) >> shift != self.block_row || y + 1 == cells.bottom {
            if self.rows_counted == self.canvas.height_of(self.block_row) {
                self.write_row();
            } else {
                self.share_row();
            }
            self.occupied.fill(0);
            self.sums.fill(0);
            self.rows_counted = 0;
        }
    }

    fn finish(&mut self) {
        if self.rows_counted > 0 {
            self.share_row();
        }
        self.occupied = Vec::new();
        self.sums = Vec::new();
    }
}

/// For each byte of cells, how many are set in each of its `N` equal parts.
const fn counts_in_parts<const N: usize>() -> [[u16; N]; 256] {
    let mut table = [[0; N]; 256];
    let mut bit = 0;
    while bit < 256 * 8 {
        let (byte, place) = (bit / 8, bit % 8);
        table[byte][place * N / 8] += (byte >> place & 1) as u16;
        bit += 1;
    }
    table
}

/// Adds 2^`weight` for each set cell of a row to the counter of its column.
#[inline(always)]
fn add_cells(counters: &mut [u64], cells: &[u64], shift: u32, weight: u32) {
    static SINGLES: [[u16; 8]; 256] = counts_in_parts();
    static PAIRS: [[u16; 4]; 256] = counts_in_parts();
    match shift {
        0 => add_parts(counters, cells, |byte: u8, eight: &mut [u64; 2]| {
            let [low, high]: [u64; 2] = bytemuck::cast(SINGLES[usize::from(byte)]);
            *eight = [eight[0] + (low << weight), eight[1] + (high << weight)];
        }),
        1 => add_parts(counters, cells, |byte: u8, four: &mut u64| {
            *four += bytemuck::cast::<_, u64>(PAIRS[usize::from(byte)]) << weight;
        }),
        2 => add_parts(counters, cells, |byte: u8, two: &mut u32| {
            let pairs = byte - (byte >> 1 & 0x55);
            let nibbles = u32::from((pairs & 0x33) + (pairs >> 2 & 0x33));
            *two += ((nibbles | nibbles << 12) & 0x000f_000f) << weight;
        }),
        3 => add_parts(counters, cells, |part: u8, one: &mut u16| *one += (part.count_ones() as u16) << weight),
        4 => add_parts(counters, cells, |part: u16, one: &mut u16| *one += (part.count_ones() as u16) << weight),
        _ => add_parts(counters, cells, |part: u32, one: &mut u32| *one += part.count_ones() << weight),
    }
}

/// Pairs each part of a row with its counters.
#[inline(always)]
fn add_parts<Part: bytemuck::Pod, Counter: bytemuck::Pod>(
    counters: &mut [u64],
    cells: &[u64],
    add: impl Fn(Part, &mut Counter),
) {
    // The parts of a word lie in memory in the order of their cells.
    const { assert!(cfg!(target_endian = "little")) };
    for (&part, counter) in bytemuck::cast_slice(cells).iter().zip(bytemuck::cast_slice_mut(counters)) {
        add(part, counter);
    }
}
