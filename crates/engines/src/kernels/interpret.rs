//! Running a kernel's steps without machine code. Each is done for many turns at once, so that reading it costs little.

use super::allocate::{Machine, Operand, Step};
use super::tape::{Base, Operation, Shift};
use super::walk::{RowShape, Walk};
use super::{Generation, Line};
use crate::simd::Simd;
use bytemuck::Zeroable;

/// A circuit has fewer values at a time than this has registers, so nothing is spilled.
pub(super) const MACHINE: Machine =
    Machine { registers: 256, has_ternary: false, has_memory_operands: false, goes_in_order: false };

/// With registers of about so many lanes, those in use fit the first-level cache.
const LANES_IN_A_REGISTER: usize = 128;

const LANES_IN_A_LINE: usize = size_of::<Line>() / size_of::<u64>();

/// Every repeat of a walk, for some pairs of rows. All sizes are in lanes.
#[derive(Clone, Copy)]
struct Turns {
    /// Where the first pair lies, and how far each is from the next.
    start: usize,
    stride: usize,
    pairs: usize,
    /// The walk's words, side by side.
    run: usize,
}

pub(super) fn run<S: Simd>(
    simd: S,
    walks: &[Walk],
    shape: RowShape,
    mut generation: Generation<'_, '_>,
    scratch: &mut Vec<Line>,
) {
    let stride = 2 * shape.pitch() * S::LANES;
    for walk in walks {
        assert_eq!(walk.width, 1, "a register holds a run of words");
        let run = walk.repeats * S::LANES;
        let most_pairs = (LANES_IN_A_REGISTER / run).max(1);
        for first in (0..generation.pairs).step_by(most_pairs) {
            let turns = Turns { start: first * stride, stride, pairs: most_pairs.min(generation.pairs - first), run };
            let lines = (turns.pairs * run).div_ceil(LANES_IN_A_LINE);
            scratch.resize(scratch.len().max(MACHINE.registers * lines), Line::zeroed());
            let mut registers = Registers { lines, all: scratch };
            simd.run(
                #[inline(always)]
                || {
                    for &step in &walk.turn {
                        take_step::<S>(step, turns, &mut generation, &mut registers);
                    }
                },
            );
        }
    }
}

struct Registers<'a> {
    /// In each. The gates also work on what is left over in the last, which nothing stores.
    lines: usize,
    all: &'a mut [Line],
}

impl Registers<'_> {
    #[inline(always)]
    fn lanes(&mut self, register: usize) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.all[register * self.lines..][..self.lines])
    }

    #[inline(always)]
    fn compute(&mut self, [result, left, right]: [usize; 3], gate: impl Fn(u64, u64) -> u64) {
        // The result can replace an operand.
        let all = std::cell::Cell::from_mut(&mut *self.all).as_slice_of_cells();
        let lines = |register: usize| &all[register * self.lines..][..self.lines];
        for ((result, left), right) in lines(result).iter().zip(lines(left)).zip(lines(right)) {
            let Line(mut lanes) = left.get();
            let Line(others) = right.get();
            for lane in 0..LANES_IN_A_LINE {
                lanes[lane] = gate(lanes[lane], others[lane]);
            }
            result.set(Line(lanes));
        }
    }
}

#[inline(always)]
fn take_step<S: Simd>(step: Step, turns: Turns, generation: &mut Generation<'_, '_>, registers: &mut Registers<'_>) {
    let Turns { start, stride, pairs, run } = turns;
    match step {
        Step::Move(result, Operand::Memory(address)) => {
            let cells =
                if let Base::Plane(plane) = address.base { &*generation.planes[plane] } else { generation.before };
            let rows = cells[start + address.offset * S::LANES..].chunks(stride).take(pairs);
            for (row, lanes) in rows.zip(registers.lanes(result).chunks_exact_mut(run)) {
                copy_run::<S>(row, lanes, run);
            }
        }
        Step::Store(address, source) => {
            let Base::Plane(plane) = address.base else { unreachable!("nothing is spilled or carried") };
            let rows = generation.planes[plane][start + address.offset * S::LANES..].chunks_mut(stride).take(pairs);
            for (row, lanes) in rows.zip(registers.lanes(source).chunks_exact(run)) {
                copy_run::<S>(lanes, row, run);
            }
        }
        Step::Shift(Shift::Up, result, source) => registers.compute([result, source, source], |lane, _| lane << 1),
        Step::Shift(Shift::Down, result, source) => registers.compute([result, source, source], |lane, _| lane >> 1),
        Step::Binary(operation, result, left, Operand::Register(right)) => match operation {
            Operation::And => registers.compute([result, left, right], |a, b| a & b),
            Operation::Or => registers.compute([result, left, right], |a, b| a | b),
            Operation::Xor => registers.compute([result, left, right], |a, b| a ^ b),
            Operation::NotAnd => registers.compute([result, left, right], |a, b| !a & b),
        },
        _ => unreachable!("the interpreter has no lookups, and no operands in memory"),
    }
}

/// A copy of varying length is a call, which is too dear for one word.
#[inline(always)]
fn copy_run<S: Simd>(from: &[u64], to: &mut [u64], run: usize) {
    if run == S::LANES {
        let word: S::Word = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&from[..S::LANES]));
        to[..S::LANES].copy_from_slice(crate::simd::lanes(&word));
    } else {
        to[..run].copy_from_slice(&from[..run]);
    }
}
