//! HashLife's base case: the middle of a block of 64 by 64 cells, up to 16 generations on, by SIMD.
//!
//! Each lane takes a run of consecutive rows, so a row's neighbours are the vectors beside it, and
//! only a run's two ends cross lanes.

use crate::simd::{Simd, lanes, lanes_mut};
use teem_core::board::{EMPTY, Id, Leaf, Rows, Store};
use teem_core::rule::circuit::{Circuit, Gates, Sum, add_three};
use teem_core::rule::diagram::{BATCH, Diagram, Slots};
use teem_core::rule::{CompiledRule, Kernel};

/// Takes a block, a number of generations and whether the first is odd, and gives a leaf.
pub(super) type BlockStepper = Box<dyn FnMut(&mut Store, Id, u32, bool) -> Id + Send>;

/// One plane of a block, in the first `64 / LANES` words.
type Runs<S> = [<S as Gates>::Word; 64];

pub(super) fn stepper<S: Simd>(simd: S, compiled: CompiledRule) -> BlockStepper {
    if compiled.planes == 1 && !compiled.alternates() {
        let plain = compiled.apply(simd, false, PlainStepper(simd));
        plain.unwrap_or_else(|| general_stepper(simd, compiled))
    } else {
        general_stepper(simd, compiled)
    }
}

/// Makes a [`plain_stepper`] of a circuit over sums.
struct PlainStepper<S>(S);

impl<S: Simd> Kernel<S> for PlainStepper<S> {
    type Output = Option<BlockStepper>;

    fn with_sums<C: Circuit<S>>(self, circuit: C) -> Self::Output {
        Some(plain_stepper(self.0, circuit))
    }

    fn with_diagram(self, _: &Diagram) -> Self::Output {
        None
    }
}

/// One generation of a block's live cells.
struct Generation<'a, S: Simd> {
    simd: S,
    slots: &'a mut Slots<S::Word>,
    cells: &'a mut Runs<S>,
}

impl<S: Simd> Kernel<S> for Generation<'_, S> {
    type Output = ();

    #[inline(always)]
    fn with_sums<C: Circuit<S>>(self, circuit: C) {
        step_by_sums(self.simd, &circuit, self.cells);
    }

    #[inline(always)]
    fn with_diagram(self, diagram: &Diagram) {
        step_by_diagram(self.simd, diagram, self.slots, self.cells);
    }
}

/// With one plane and one circuit, a block stays in registers.
fn plain_stepper<S: Simd>(simd: S, circuit: impl Circuit<S>) -> BlockStepper {
    Box::new(move |store, id, generations, _| {
        let rows = store.rows_of(store.children(id));
        let leaf = simd.run(
            #[inline(always)]
            || {
                let mut cells = load(simd, &rows);
                for _ in 0..generations {
                    step_by_sums(simd, &circuit, &mut cells);
                }
                middle::<S>(&cells)
            },
        );
        store.add_leaf(&leaf, EMPTY)
    })
}

fn general_stepper<S: Simd>(simd: S, compiled: CompiledRule) -> BlockStepper {
    let mut slots = Slots::new(simd);
    let mut planes = vec![[simd.splat(0); 64]; compiled.planes];
    Box::new(move |store, id, generations, odd| {
        simd.run(
            #[inline(always)]
            || {
                let mut stored = store.block(id);
                let run = 64 / S::LANES;
                for plane in &mut planes {
                    plane[..run].copy_from_slice(&load(simd, &stored.next().unwrap_or([0; 64]))[..run]);
                }
                drop(stored);
                let (live, upper) = planes.split_first_mut().expect("there is a first plane");
                let mut before = *live;
                let upper = &mut upper.iter_mut().map(|plane| &mut plane[..]).collect::<Vec<_>>();
                compiled.swap_live_and_occupied(simd, live, upper, 0..run);
                for generation in 0..generations {
                    before[..run].copy_from_slice(&live[..run]);
                    let kernel = Generation { simd, slots: &mut slots, cells: live };
                    compiled.apply(simd, odd ^ (generation % 2 == 1), kernel);
                    compiled.decay(simd, &before, live, upper, 0..run);
                }
                compiled.swap_live_and_occupied(simd, live, upper, 0..run);
            },
        );
        planes.iter().rev().fold(EMPTY, |deeper, plane| store.add_leaf(&middle::<S>(plane), deeper))
    })
}

#[inline(always)]
fn load<S: Simd>(simd: S, rows: &Rows) -> Runs<S> {
    let run = 64 / S::LANES;
    let mut cells = [simd.splat(0); 64];
    for (index, word) in cells[..run].iter_mut().enumerate() {
        for (lane, row) in lanes_mut(word).iter_mut().enumerate() {
            *row = rows[lane * run + index];
        }
    }
    cells
}

#[inline(always)]
fn middle<S: Simd>(cells: &Runs<S>) -> Leaf {
    let run = 64 / S::LANES;
    let mut middle = [0; 32];
    for (y, row) in (16..).zip(&mut middle) {
        *row = (lanes(&cells[y % run])[y / run] >> 16) as u32;
    }
    middle
}

#[inline(always)]
fn step_by_sums<S: Simd>(simd: S, circuit: &impl Circuit<S>, cells: &mut Runs<S>) {
    let run = 64 / S::LANES;
    let first = sum_row(simd, cells[0]);
    let last = sum_row(simd, cells[run - 1]);
    let mut above = [rotate_sum::<S>(last, S::LANES - 1), first];
    for index in (0..run).step_by(2) {
        let lower = if index + 2 == run { last } else { sum_row(simd, cells[index + 1]) };
        let below = if index + 2 == run { rotate_sum::<S>(first, 1) } else { sum_row(simd, cells[index + 2]) };
        [cells[index], cells[index + 1]] =
            circuit.next_pair(simd, [above[0], above[1], lower, below], [cells[index], cells[index + 1]]);
        above = [lower, below];
    }
}

#[inline(always)]
fn step_by_diagram<S: Simd>(simd: S, diagram: &Diagram, slots: &mut Slots<S::Word>, cells: &mut Runs<S>) {
    let run = 64 / S::LANES;
    let mut above = rotate::<S>(cells[run - 1], S::LANES - 1);
    let last = rotate::<S>(cells[0], 1);
    for start in (0..run).step_by(BATCH) {
        let mut rows = [above; BATCH + 2];
        rows[1..=BATCH].copy_from_slice(&cells[start..][..BATCH]);
        above = rows[BATCH];
        rows[BATCH + 1] = if start + BATCH == run { last } else { cells[start + BATCH] };
        let next = diagram.apply::<S, BATCH>(
            simd,
            slots,
            #[inline(always)]
            |row, column| {
                let mut words = [last; BATCH];
                for (word, &row) in words.iter_mut().zip(&rows[row..]) {
                    *word = simd.shift_down(simd.shift_up(row, usize::from(column == 0)), column / 2);
                }
                words
            },
        );
        cells[start..][..BATCH].copy_from_slice(&next);
    }
}

#[inline(always)]
fn sum_row<S: Simd>(simd: S, row: S::Word) -> Sum<S::Word> {
    add_three(simd, simd.shift_up(row, 1), row, simd.shift_down(row, 1))
}

/// Each lane takes the lane `by` further on. What wraps round is too far out to matter.
#[inline(always)]
fn rotate<S: Simd>(word: S::Word, by: usize) -> S::Word {
    let mut rotated = word;
    for (lane, bits) in lanes_mut(&mut rotated).iter_mut().enumerate() {
        *bits = lanes(&word)[(lane + by) % S::LANES];
    }
    rotated
}

#[inline(always)]
fn rotate_sum<S: Simd>(Sum([ones, twos]): Sum<S::Word>, by: usize) -> Sum<S::Word> {
    Sum([rotate::<S>(ones, by), rotate::<S>(twos, by)])
}
