//! HashLife's base case: the middle of a block of 64 by 64 cells, up to 16 generations on, by SIMD.
//!
//! Each lane takes a run of consecutive rows, so a row's neighbours are the vectors beside it, and
//! only a run's two ends cross lanes.

use super::Planes;
use super::states::Squares;
use crate::kernels::{Kernel, RowShape};
use crate::simd::{Simd, SimdLevel, lanes, lanes_mut, with_simd};
use std::sync::Arc;
use teem_core::board::{EMPTY, Id, Leaf, Nodes, Rows};
use teem_core::rule::gates::{Gates, Sum};
use teem_core::rule::{CompiledRule, MOST_PLANES, Rule, Transition, life};

/// One plane of a block, in the first `64 / LANES` words.
type Runs<S> = [<S as Gates>::Word; 64];

/// Gives the middle of a block, so many generations on.
type StepLife = dyn Fn(&Rows, u32) -> Leaf + Send;

/// One thread's means of stepping blocks.
pub(super) enum BlockStepper {
    /// With one plane and a circuit that is built in, a block stays in registers.
    Life(Box<StepLife>),
    Other(Box<dyn Planes>),
}

impl BlockStepper {
    /// Under a tree of states, it may take `most_bytes` to remember what it has looked up.
    pub fn new(level: SimdLevel, rule: &Rule, most_bytes: u64) -> Self {
        if let Transition::States(tree) = rule.transition() {
            return Self::Other(Box::new(Squares::new(tree.clone(), rule.planes(), most_bytes)));
        }
        let rule = &CompiledRule::of(rule);
        if rule.is_life() { with_simd!(level, for_life()) } else { with_simd!(level, for_any_rule(rule)) }
    }

    /// The middle of a block, so many generations on from an even or `odd` one.
    #[inline(always)]
    pub fn step(&mut self, nodes: &mut impl Nodes, block: Id, generations: u32, odd: bool) -> Id {
        match self {
            Self::Life(step) => {
                let leaf = step(&nodes.rows_of(nodes.children(block)), generations);
                nodes.add_leaf(&leaf, EMPTY)
            }
            Self::Other(planes) => {
                let leaves = planes.step(&mut nodes.block(block), generations, odd);
                leaves.iter().rev().fold(EMPTY, |deeper, leaf| nodes.add_leaf(leaf, deeper))
            }
        }
    }
}

fn for_life<S: Simd>(simd: S) -> BlockStepper {
    BlockStepper::Life(Box::new(move |rows, generations| {
        simd.run(
            #[inline(always)]
            || {
                let mut cells = [simd.splat(0); 64];
                load::<S>(rows, &mut cells);
                for _ in 0..generations {
                    step_life(simd, &mut cells);
                }
                middle::<S>(&cells)
            },
        )
    }))
}

/// Each plane has a word before its runs and one after, for the rows that lie in other lanes.
struct AnyRule<S: Simd> {
    simd: S,
    kernel: Arc<Kernel>,
    planes: Vec<[S::Word; 66]>,
    spare: [S::Word; 66],
    leaves: Vec<Leaf>,
}

fn for_any_rule<S: Simd>(simd: S, rule: &CompiledRule) -> BlockStepper {
    let blank = [simd.splat(0); 66];
    BlockStepper::Other(Box::new(AnyRule {
        simd,
        kernel: Kernel::of(rule, S::LEVEL, RowShape::Spiral(1)),
        planes: vec![blank; rule.planes],
        spare: blank,
        leaves: vec![[0; 32]; rule.planes],
    }))
}

impl<S: Simd> Planes for AnyRule<S> {
    fn step(&mut self, block: &mut dyn Iterator<Item = Rows>, generations: u32, odd: bool) -> &[Leaf] {
        let simd = self.simd;
        simd.run(
            #[inline(always)]
            || {
                for plane in &mut self.planes {
                    load::<S>(&block.next().unwrap_or([0; 64]), &mut plane[1..]);
                }
                self.advance(generations, odd);
                for (leaf, plane) in self.leaves.iter_mut().zip(&self.planes) {
                    *leaf = middle::<S>(&plane[1..]);
                }
            },
        );
        &self.leaves
    }
}

impl<S: Simd> AnyRule<S> {
    #[inline(always)]
    fn advance(&mut self, generations: u32, odd: bool) {
        let run = 64 / S::LANES;
        let rule = &self.kernel.rule;
        let mut planes: [&mut [S::Word]; MOST_PLANES] = Default::default();
        planes.iter_mut().zip(&mut self.planes).for_each(|(slice, plane)| *slice = plane);
        let (live, upper) = planes[..rule.planes].split_first_mut().expect("there is a first plane");
        let mut before = &mut **live;
        let mut after = &mut self.spare[..];
        rule.swap_live_and_occupied(self.simd, before, upper, 1..run + 1);
        for generation in 0..generations {
            before[0] = rotate::<S>(before[run], S::LANES - 1);
            before[run + 1] = rotate::<S>(before[1], 1);
            self.kernel.step(odd ^ (generation % 2 == 1), before, after, upper, 1..run + 1);
            std::mem::swap(&mut before, &mut after);
        }
        rule.swap_live_and_occupied(self.simd, before, upper, 1..run + 1);
        if generations % 2 == 1 {
            after[1..=run].copy_from_slice(&before[1..=run]);
        }
    }
}

#[inline(always)]
fn load<S: Simd>(rows: &Rows, cells: &mut [S::Word]) {
    let run = 64 / S::LANES;
    for (index, word) in cells[..run].iter_mut().enumerate() {
        for (lane, row) in lanes_mut(word).iter_mut().enumerate() {
            *row = rows[lane * run + index];
        }
    }
}

#[inline(always)]
fn middle<S: Simd>(cells: &[S::Word]) -> Leaf {
    let run = 64 / S::LANES;
    let mut middle = [0; 32];
    for (y, row) in (16..).zip(&mut middle) {
        *row = (lanes(&cells[y % run])[y / run] >> 16) as u32;
    }
    middle
}

#[inline(always)]
fn step_life<S: Simd>(simd: S, cells: &mut Runs<S>) {
    let run = 64 / S::LANES;
    let first = simd.sum_row(cells[0]);
    let last = simd.sum_row(cells[run - 1]);
    let mut above = [rotate_sum::<S>(last, S::LANES - 1), first];
    for index in (0..run).step_by(2) {
        let lower = if index + 2 == run { last } else { simd.sum_row(cells[index + 1]) };
        let below = if index + 2 == run { rotate_sum::<S>(first, 1) } else { simd.sum_row(cells[index + 2]) };
        [cells[index], cells[index + 1]] =
            life::next_pair(simd, [above[0], above[1], lower, below], [cells[index], cells[index + 1]]);
        above = [lower, below];
    }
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
