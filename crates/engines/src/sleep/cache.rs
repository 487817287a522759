//! Counts and surveys that do not revisit sleeping tiles.
//!
//! While a tile sleeps it goes through the same six generations again and again, so an answer for one of them holds
//! until the tile wakes. Populations are kept for each tile. A digest is made of aligned words, which straddle tiles,
//! so surveys are kept for aligned patches.

use super::Tiles;
use super::fleet::Fleet;
use super::store::Id;
use super::tiling::{ROUND, Rows};
use crate::simd::{Simd, with_simd};
use rustc_hash::FxHashMap;
use teem_core::board::{Bitmap, Rect, Survey, set_bits};

/// A patch's width and height, as powers of two.
const PATCH_SHIFTS: (u32, u32) = (9, 5);

type Patch = (i64, i64);

const PATCHES_A_TASK: usize = 16;

/// No tile has this many cells.
const UNKNOWN: u16 = u16::MAX;

#[derive(Default)]
pub(super) struct Cache {
    /// A bit for each tile that has been awake since the last question.
    pub disturbed: Vec<u64>,
    /// Each tile's population in each generation of a round.
    counts: Vec<[u16; ROUND]>,
    /// For each generation, the sum of the counts that are known, and the tiles whose counts are not.
    totals: [u64; ROUND],
    uncounted: [Vec<Id>; ROUND],
    /// Every patch that has tiles in it, once a survey has been asked for.
    patches: Option<FxHashMap<Patch, [Option<Survey>; ROUND]>>,
}

impl Cache {
    /// Drops what is known of a tile, which owns `cells`.
    pub fn forget(&mut self, id: Id, cells: Rect) {
        for (generation, count) in self.counts.get_mut(id as usize).into_iter().flatten().enumerate() {
            if *count != UNKNOWN {
                self.totals[generation] -= u64::from(std::mem::replace(count, UNKNOWN));
                self.uncounted[generation].push(id);
            }
        }
        if let Some(patches) = &mut self.patches {
            patches.extend(patches_of(cells).map(|patch| (patch, [None; ROUND])));
        }
    }
}

fn patches_of(cells: Rect) -> impl Iterator<Item = Patch> {
    cells.blocks(PATCH_SHIFTS.0, PATCH_SHIFTS.1).positions()
}

impl Tiles {
    fn forget_the_disturbed(&mut self) {
        if !self.is_ready {
            self.list_the_awake();
        }
        let mut disturbed = std::mem::take(&mut self.cache.disturbed);
        for (group, bits) in disturbed.iter_mut().enumerate() {
            for id in set_bits(std::mem::take(bits)).map(|bit| (64 * group + bit) as Id) {
                if self.store.tile(id).exists {
                    self.cache.forget(id, self.cells_of(id));
                }
            }
        }
        self.cache.disturbed = disturbed;
    }

    pub fn population(&mut self) -> u64 {
        self.forget_the_disturbed();
        let cache = &mut self.cache;
        let new = cache.counts.len() as Id..self.store.id_limit() as Id;
        cache.uncounted.iter_mut().for_each(|tiles| tiles.extend(new.clone()));
        cache.counts.resize(self.store.id_limit(), [UNKNOWN; ROUND]);
        let tiles = std::mem::take(&mut cache.uncounted[self.phase]);
        let level = self.crew.level();
        let counts = self.map_tiles(&tiles, self.phase, |_, planes, _| with_simd!(level, count(&planes[0])));
        for (id, count) in tiles.into_iter().zip(counts) {
            self.cache.counts[id as usize][self.phase] = count;
            self.cache.totals[self.phase] += u64::from(count);
        }
        self.cache.totals[self.phase] + self.fleet().map_or(0, Fleet::population)
    }

    pub fn survey(&mut self) -> Survey {
        self.forget_the_disturbed();
        let mut patches = self.cache.patches.take().unwrap_or_else(|| {
            self.store.all().flat_map(|id| patches_of(self.cells_of(id))).map(|patch| (patch, [None; ROUND])).collect()
        });
        let mut unknown: Vec<_> = patches.iter_mut().filter(|(_, surveys)| surveys[self.phase].is_none()).collect();
        unknown.sort_unstable_by_key(|((x, y), _)| (*y, *x));
        self.crew.share(unknown.chunks_mut(PATCHES_A_TASK).collect(), |stepper, patches: &mut [_]| {
            for (patch, surveys) in patches {
                let (wide, high) = PATCH_SHIFTS;
                let cells = Rect::new(patch.0 << wide, patch.1 << high, 1 << wide, 1 << high);
                let bitmaps = self.draw_patch(stepper, cells);
                let planes = bitmaps.iter().map(|bitmap| with_simd!(self.crew.level(), survey(bitmap)));
                surveys[self.phase] = Some(Survey::of_planes(planes));
            }
        });
        let whole = patches.values().filter_map(|surveys| surveys[self.phase]).fold(Survey::default(), Survey::merge);
        self.cache.patches = Some(patches);
        whole
    }
}

fn count<S: Simd>(simd: S, rows: &Rows) -> u16 {
    simd.run(
        #[inline(always)]
        || rows.iter().map(|row| row.count_ones()).sum::<u32>() as u16,
    )
}

fn survey<S: Simd>(simd: S, bitmap: &Bitmap) -> Survey {
    simd.run(
        #[inline(always)]
        || {
            let mut survey = Survey::default();
            for y in bitmap.rect().rows() {
                survey = survey.merge(Survey::of_row(bitmap.origin(), y, bitmap.row(y)));
            }
            survey
        },
    )
}
