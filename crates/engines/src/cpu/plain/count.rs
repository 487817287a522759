//! Stepping a weighted count by running sums. `taps` explains the tables.
//!
//! A band is taken in strips. Going down a strip, each row of cells adds a row to every table, which keeps only the
//! last few in a ring. Sums wrap, and have the fewest bits that tell the possible counts apart. Only differences between
//! entries count, so a table may start from any numbers.

use super::Stepper;
use super::rows::{PlainRows, clip};
use super::taps::{Direction, NO_LINE, taps_of};
use crate::simd::{Number, Portable, Simd, counts_before_each_byte};
use bytemuck::Zeroable;
use std::ops::Range;
use teem_core::board::{Grid, state_of};
use teem_core::platform::threads::let_others_run;
use teem_core::rule::{CompiledCount, CountRanges, MOST_PLANES, decay};

/// The vectors that each tap adds to at once. They stay in registers.
const VECTORS: usize = 4;

/// At a small range, the tables of so many words fit the first-level cache.
const WORDS_IN_A_STRIP: usize = 32;

/// The entries before a table's first column, for a diagonal to start from. They keep its rows aligned.
const PADDING: usize = 64;

pub(super) fn stepper<S: Simd>(simd: S, rule: CompiledCount, grid: Grid) -> Box<dyn Stepper> {
    match rule.possible_sums.end() - rule.possible_sums.start() {
        ..=0xff => Box::new(Counter::<S, u8>::new(simd, rule, grid)),
        0x100..=0xffff => Box::new(Counter::<S, u16>::new(simd, rule, grid)),
        _ => Box::new(Counter::<S, u32>::new(simd, rule, grid)),
    }
}

struct Counter<S, T> {
    simd: S,
    rule: CompiledCount,
    /// The words of cells in a strip, and the words that its tables cover.
    strip: usize,
    covered: usize,
    /// The first has [`NO_LINE`].
    tables: Vec<Ring>,
    /// The second is for the cells that are upside down, if any are.
    counts: Vec<Taps<T>>,
}

/// A table's latest rows. Places count entries of the scratch memory.
#[derive(Clone, Copy)]
struct Ring {
    direction: Direction,
    start: usize,
    end: usize,
}

/// Taps of weight 1 come first, then those of -1, and then the rest.
#[derive(Clone)]
struct Taps<T> {
    /// Where each reads for the strip's first cell, and the ring that it goes round.
    places: Vec<usize>,
    rings: Vec<Ring>,
    added: usize,
    subtracted: usize,
    other_weights: Vec<T>,
}

impl<S: Simd, T: Number> Counter<S, T> {
    const NUMBERS: usize = size_of::<S::Vector>() / size_of::<T>();

    /// The cells that are counted at once are these words, or a part of one.
    const WORDS: usize = (VECTORS * Self::NUMBERS).div_ceil(64);

    fn new(simd: S, rule: CompiledCount, grid: Grid) -> Self {
        let range = rule.range as usize;
        let words = grid.bounds().blocks(6, 0).width() as usize;
        // A wide range needs wide strips, or their margins would take most of the time.
        let strips = words.div_ceil(WORDS_IN_A_STRIP.max(range / 8));
        let strip = words.div_ceil(strips).next_multiple_of(Self::WORDS);
        let covered = strip + (2 * range + 3).div_ceil(64);
        let mut counter = Self { simd, rule, strip, covered, tables: Vec::new(), counts: Vec::new() };

        let orientations = [false, true].into_iter().take(1 + usize::from(counter.rule.is_triangular));
        let mut counts: Vec<_> = orientations.map(|upside_down| taps_of(&counter.rule, upside_down)).collect();
        let is_tapped = |direction| counts.iter().flatten().any(|tap| tap.table == direction);
        for direction in [NO_LINE].into_iter().chain(counts.iter().flatten().map(|tap| tap.table)) {
            if counter.tables.iter().all(|ring| ring.direction != direction) {
                let start = counter.tables.last().map_or(0, |last| last.end);
                let rows = if is_tapped(direction) { 2 * range + 2 } else { 1 };
                counter.tables.push(Ring { direction, start, end: start + rows * counter.pitch() });
            }
        }
        for taps in &mut counts {
            taps.sort_by_key(|tap| (tap.weight != 1, tap.weight != -1));
            let ring_of = |table| *counter.tables.iter().find(|ring| ring.direction == table).expect("it was added");
            let rings: Vec<_> = taps.iter().map(|tap| ring_of(tap.table)).collect();
            let reach = counter.rule.range;
            let offsets =
                taps.iter().map(|tap| (tap.y + reach + 1) as usize * counter.pitch() + (tap.x + reach + 2) as usize);
            counter.counts.push(Taps {
                places: rings.iter().zip(offsets).map(|(ring, offset)| ring.start + PADDING + offset).collect(),
                rings,
                added: taps.iter().filter(|tap| tap.weight == 1).count(),
                subtracted: taps.iter().filter(|tap| tap.weight == -1).count(),
                other_weights: taps.iter().filter(|tap| tap.weight.abs() != 1).map(|tap| T::of(tap.weight)).collect(),
            });
        }
        counter
    }

    /// The entries from one row of a table to the next.
    #[inline(always)]
    fn pitch(&self) -> usize {
        PADDING + 64 * self.covered
    }

    /// The same place in the next row of a ring.
    #[inline(always)]
    fn below(&self, place: usize, ring: &Ring) -> usize {
        let next = place + self.pitch();
        if next < ring.end { next } else { next - (ring.end - ring.start) }
    }

    /// `words` are the strip's place in a row.
    #[inline(always)]
    fn step_strip(
        &self,
        before: &PlainRows,
        rows: Range<i64>,
        words: Range<usize>,
        after: &mut [u64],
        odd: bool,
        tables: &mut [T],
    ) {
        let range = self.rule.range;
        let left = before.origin() + 64 * words.start as i64 - range - 2;
        let sums = self.rule.sums(odd);
        let sets = [&sums.birth, &sums.survival].map(|ranges| self.limits_of(ranges));
        let mut cells = vec![0; before.planes * self.covered];
        let mut spare = vec![0; self.covered];
        // The cells that would be born, and those that would survive, by each count.
        let mut fates = vec![0; self.counts.len() * 2 * self.strip];
        let mut counts = self.counts.clone();
        let mut latest: Vec<_> = self.tables.iter().map(|ring| ring.start).collect();
        for newest in rows.start - range..rows.end + range {
            let_others_run();
            // Rows are short, so the division that chunks begin with would show.
            for plane in 0..before.planes {
                before.fetch(plane, left, newest, &mut cells[plane * self.covered..][..self.covered]);
            }
            self.add_row(&mut cells, &mut spare, tables, &mut latest);
            let y = newest - range;
            if y < rows.start {
                continue;
            }
            for (index, taps) in counts.iter_mut().enumerate() {
                self.judge(taps, tables, &sets, &mut fates[index * 2 * self.strip..][..2 * self.strip]);
                taps.places.iter_mut().zip(&taps.rings).for_each(|(place, ring)| *place = self.below(*place, ring));
            }
            let (upright, upside_down) = fates.split_at_mut(2 * self.strip);
            let is_upright = 0x5555_5555_5555_5555 << ((before.bounds.left + y - before.bounds.top) & 1);
            for (fates, others) in upright.iter_mut().zip(&*upside_down) {
                *fates = *fates & is_upright | others & !is_upright;
            }
            let row = &mut after[(y - rows.start) as usize * before.pitch()..][..before.pitch()];
            self.write_row(before, y, words.clone(), upright.split_at(self.strip), row);
        }
    }

    /// Adds a row to each table, and moves the start of its `latest` row on. `cells` has each plane in turn.
    #[inline(always)]
    fn add_row(&self, cells: &mut [u64], spare: &mut [u64], tables: &mut [T], latest: &mut [usize]) {
        let length = 64 * self.covered;
        latest[0] = self.below(latest[0], &self.tables[0]);
        let first = latest[0] + PADDING;
        self.sum_row(cells, spare, &mut tables[first..][..length]);
        for (ring, latest) in self.tables.iter().zip(latest).skip(1) {
            let above = (*latest + PADDING).wrapping_add_signed(-ring.direction[0] as isize);
            *latest = self.below(*latest, ring);
            let own = *latest + PADDING;
            if ring.direction[1] == 0 {
                (0..length).for_each(|x| tables[own + x] = tables[own + x - 1].wrapping_add(&tables[first + x]));
                continue;
            }
            // A diagonal can reach one entry into the next row, which may be its own.
            let shared = length - usize::from(ring.direction[0] < 0);
            let spans = [first..first + shared, above..above + shared, own..own + shared];
            let [in_row, above, own] = tables.get_disjoint_mut(spans).expect("they are different rows");
            self.add_entries(in_row, above, own);
        }
    }

    #[inline(always)]
    fn add_entries(&self, some: &[T], others: &[T], sums: &mut [T]) {
        let vector = |entries: &[T]| bytemuck::pod_read_unaligned(bytemuck::cast_slice(entries));
        let whole = sums.len() - sums.len() % Self::NUMBERS;
        let pairs = some.chunks_exact(Self::NUMBERS).zip(others.chunks_exact(Self::NUMBERS));
        for (sums, (some, others)) in sums.chunks_exact_mut(Self::NUMBERS).zip(pairs) {
            sums.copy_from_slice(bytemuck::cast_slice(&[self.simd.add::<T>(vector(some), vector(others))]));
        }
        (whole..sums.len()).for_each(|x| sums[x] = some[x].wrapping_add(&others[x]));
    }

    #[inline(always)]
    fn sum_row(&self, cells: &mut [u64], spare: &mut [u64], sums: &mut [T]) {
        let mut total = T::from(0);
        if let Some(values) = &self.rule.values {
            for (x, sum) in sums.iter_mut().enumerate() {
                let state = state_of(cells.chunks(self.covered).map(|plane| plane[x / 64] >> (x % 64) & 1 == 1));
                total = total.wrapping_add(&values[usize::from(state)].into());
                *sum = total;
            }
            return;
        }
        let (live, dying) = cells.split_at_mut(self.covered);
        for plane in dying.chunks(self.covered) {
            live.iter_mut().zip(plane).for_each(|(live, dying)| *live &= !dying);
        }
        spare.iter_mut().zip(&*live).for_each(|(before, &bits)| *before = counts_before_each_byte(bits));
        for ((&bits, &before), sums) in live.iter().zip(&*spare).zip(sums.as_chunks_mut::<64>().0) {
            for (sum, count) in sums.iter_mut().zip(self.simd.running_counts(bits, before)) {
                *sum = total.wrapping_add(&count.into());
            }
            total = total.wrapping_add(&T::of(bits.count_ones().into()));
        }
    }

    /// The first count of each range, and how many follow it.
    fn limits_of(&self, ranges: &CountRanges) -> Vec<[S::Vector; 2]> {
        let limits = ranges.iter().map(|range| [*range.start(), range.end() - range.start()]);
        limits.map(|limits| limits.map(|count| self.simd.repeat(T::of(count)))).collect()
    }

    /// For each cell of a row of the strip, whether its count lies in each of two sets. `fates` has them in turn.
    #[inline(always)]
    fn judge(&self, taps: &Taps<T>, tables: &[T], sets: &[Vec<[S::Vector; 2]>; 2], fates: &mut [u64]) {
        let simd = self.simd;
        let (born, survives) = fates.split_at_mut(self.strip);
        for (index, (born, survives)) in
            born.chunks_exact_mut(Self::WORDS).zip(survives.chunks_exact_mut(Self::WORDS)).enumerate()
        {
            let mut words = [[0; VECTORS]; 2];
            for x in (0..64 * Self::WORDS).step_by(VECTORS * Self::NUMBERS) {
                let counts = self.count(taps, &tables[64 * Self::WORDS * index + x..]);
                for (words, limits) in words.iter_mut().zip(sets) {
                    for &[first, span] in limits {
                        for (vector, &count) in counts.iter().enumerate() {
                            let cell = x + vector * Self::NUMBERS;
                            words[cell / 64] |=
                                simd.at_most::<T>(simd.subtract::<T>(count, first), span) << (cell % 64);
                        }
                    }
                }
            }
            born.copy_from_slice(&words[0][..Self::WORDS]);
            survives.copy_from_slice(&words[1][..Self::WORDS]);
        }
    }

    #[inline(always)]
    fn count(&self, taps: &Taps<T>, tables: &[T]) -> [S::Vector; VECTORS] {
        let simd = self.simd;
        let entries = |place: usize| -> [S::Vector; VECTORS] {
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(&tables[place..place + VECTORS * Self::NUMBERS]))
        };
        let (added, rest) = taps.places.split_at(taps.added);
        let (subtracted, others) = rest.split_at(taps.subtracted);
        let mut counts = [S::Vector::zeroed(); VECTORS];
        // A square is by far the commonest shape, and this spares it the loops.
        if let ([a, b], [c, d], []) = (added, subtracted, others) {
            let [a, b, c, d] = [entries(*a), entries(*b), entries(*c), entries(*d)];
            for (index, count) in counts.iter_mut().enumerate() {
                *count = simd.subtract::<T>(simd.add::<T>(a[index], b[index]), simd.add::<T>(c[index], d[index]));
            }
            return counts;
        }
        for &place in added {
            for (count, entry) in counts.iter_mut().zip(entries(place)) {
                *count = simd.add::<T>(*count, entry);
            }
        }
        for &place in subtracted {
            for (count, entry) in counts.iter_mut().zip(entries(place)) {
                *count = simd.subtract::<T>(*count, entry);
            }
        }
        for (&place, &weight) in others.iter().zip(&taps.other_weights) {
            for (count, entry) in counts.iter_mut().zip(entries(place)) {
                *count = simd.add::<T>(*count, simd.multiply::<T>(entry, simd.repeat(weight)));
            }
        }
        counts
    }

    /// `row` has all the planes of row `y`, of which it writes some `words`.
    #[inline(always)]
    fn write_row(
        &self,
        before: &PlainRows,
        y: i64,
        words: Range<usize>,
        (born, survives): (&[u64], &[u64]),
        row: &mut [u64],
    ) {
        let occupied = &before.row(0, y)[words.clone()];
        if before.planes == 1 {
            for (((next, live), born), survives) in row[words].iter_mut().zip(occupied).zip(born).zip(survives) {
                *next = live & survives | !live & born;
            }
            return;
        }
        for (((word, occupied), born), survives) in words.zip(occupied).zip(born).zip(survives) {
            let mut planes = [0; MOST_PLANES];
            let dying = &mut planes[1..before.planes];
            (1..).zip(&mut *dying).for_each(|(plane, bits)| *bits = before.row(plane, y)[word]);
            let live = dying.iter().fold(*occupied, |live, bits| live & !bits);
            let live = decay::of_word(Portable, self.rule.states, live, live & survives | !live & born, dying);
            planes[0] = dying.iter().fold(live, |occupied, bits| occupied | bits);
            (0..before.planes).for_each(|plane| row[plane * before.stride + word] = planes[plane]);
        }
    }
}

impl<S: Simd, T: Number> Stepper for Counter<S, T> {
    fn scratch_words(&self) -> usize {
        let entries = self.tables.last().expect("there is a first table").end;
        (entries + PADDING) * size_of::<T>() / 8
    }

    fn bands_for_a_thread(&self) -> usize {
        1
    }

    fn step(&self, before: &PlainRows, rows: Range<i64>, after: &mut [u64], odd: bool, scratch: &mut [u64]) {
        const CACHE_LINE: usize = 64;
        let unaligned = scratch.as_ptr().addr().wrapping_neg() % CACHE_LINE / 8;
        let tables = bytemuck::cast_slice_mut(&mut scratch[unaligned..]);
        self.simd.run(
            #[inline(always)]
            || {
                for first in (0..before.stride).step_by(self.strip) {
                    self.step_strip(
                        before,
                        rows.clone(),
                        first..before.stride.min(first + self.strip),
                        after,
                        odd,
                        tables,
                    );
                }
            },
        );
        // Cells may have been born beside the board.
        after.chunks_exact_mut(before.pitch()).for_each(|row| clip(&mut row[..before.stride], before.bounds));
    }
}
