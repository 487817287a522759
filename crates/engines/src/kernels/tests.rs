//! Machine code and the interpreter against the rule's table, cell by cell. The conformance suite runs the quick
//! circuits in every engine.

use super::*;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use teem_core::board::{Bitmap, Edges, Rect};
use teem_core::rule::Rule;

use crate::conformance::{first_wrong_cell, grid};
use crate::reference::Reference;
use crate::{Aging, Engine};

const ROWS: usize = 8;

/// A kernel that uses one kind of routine from its first step.
fn kernel_with(rule: &Rule, level: SimdLevel, shape: RowShape, effort: Effort, is_compiled: bool) -> Kernel {
    let kernel = Kernel::new(&CompiledRule::of(rule), level, shape);
    let interpreted = |phase| Routine::Interpreted(kernel.plan(phase == 1, effort).walks(interpret::MACHINE));
    let routines =
        if is_compiled { kernel.compile(effort) } else { (0..kernel.rule.phases()).map(interpreted).collect() };
    let has_an_assembler = level != SimdLevel::Portable;
    assert_eq!(matches!(routines[0], Routine::Compiled(_)), is_compiled && has_an_assembler);
    kernel.thorough.get_or_init(|| routines);
    kernel
}

/// Rows in a kernel's layout: the live cells, and then the upper planes.
struct Rows {
    shape: RowShape,
    lanes: usize,
    planes: Vec<Vec<u64>>,
}

impl Rows {
    fn random(kernel: &Kernel, random: &mut StdRng) -> Self {
        let lanes = kernel.level.lanes();
        let mut planes = vec![vec![0; ROWS * kernel.shape.pitch() * lanes]; kernel.rule.planes];
        let density = random.random_range(0.2..0.8);
        for (index, bit) in (0..planes[0].len()).flat_map(|index| (0..64).map(move |bit| (index, bit))) {
            let dying = if random.random_bool(0.2) { random.random_range(0..kernel.rule.states - 1) } else { 0 };
            let is_alive = dying == 0 && random.random_bool(density);
            for (plane, words) in planes.iter_mut().enumerate() {
                let is_set = if plane == 0 { is_alive } else { dying >> (plane - 1) & 1 == 1 };
                words[index] |= u64::from(is_set) << bit;
            }
        }
        Self { shape: kernel.shape, lanes, planes }
    }

    /// One lane as a board. A padded row is taken as 64 short ones, side by side.
    fn board(&self, lane: usize, bounds: Rect) -> Vec<Bitmap> {
        let pitch = self.shape.pitch();
        let mut board = Bitmap::planes(bounds, self.planes.len());
        for (x, y) in bounds.positions() {
            let [column, row] = [x - bounds.left, y - bounds.top].map(|offset| offset as usize);
            for (plane, words) in self.planes.iter().enumerate() {
                let bit = words[(row * pitch + column % pitch) * self.lanes + lane] >> (column / pitch) & 1;
                board[0].add_word(x, y, bit);
                board[plane].add_word(x, y, bit);
            }
        }
        board
    }
}

fn check(rule: &Rule, kernel: &Kernel, random: &mut StdRng) {
    let pitch = kernel.shape.pitch();
    let grid = grid(64 * pitch as u64, ROWS as u64, Edges::Dead);
    let bounds = grid.bounds();
    let odd = random.random();
    let mut rows = Rows::random(kernel, random);
    let lane = random.random_range(0..rows.lanes);
    let mut reference = Reference::new(grid, rule);
    reference.write(&rows.board(lane, bounds)).unwrap();
    reference.set_parity(odd);
    reference.advance(1, Aging::Skip).unwrap();

    let before = rows.planes[0].clone();
    let (after, upper) = rows.planes.split_first_mut().unwrap();
    kernel.step(odd, &before, after, &mut upper.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>(), 1..ROWS - 1);
    let is_in_a_stepped_row = |word: usize| (1..ROWS - 1).contains(&(word / pitch));
    let is_padding =
        |word: usize| matches!(kernel.shape, RowShape::Padded(_)) && [0, pitch - 1].contains(&(word % pitch));
    let steps_padding = matches!(kernel.routines_for(0)[0], Routine::Counting(_));
    let may_change = |word: usize| is_in_a_stepped_row(word) && (steps_padding || !is_padding(word));
    assert!((0..before.len()).all(|index| may_change(index / rows.lanes) || rows.planes[0][index] == before[index]));

    let mut stepped = Bitmap::new(bounds);
    for (x, y) in bounds.positions() {
        let word = (y - bounds.top) as usize * pitch + (x - bounds.left) as usize % pitch;
        stepped.add_word(x, y, (is_in_a_stepped_row(word) && !is_padding(word)).into());
    }
    let mut boards = [rows.board(lane, bounds), reference.read(bounds).unwrap()];
    boards.iter_mut().flatten().for_each(|plane| plane.combine(&stepped, |cells, stepped| cells & stepped));
    let difference = first_wrong_cell(&boards[0], &boards[1]);
    assert_eq!(difference, None, "{rule} with {} in {:?}", kernel.level.name(), kernel.shape);
}

#[test]
fn every_kind_of_routine_steps_every_shape_as_the_reference_does() {
    let mut random = StdRng::seed_from_u64(16);
    let mut rules = Rule::one_of_each_circuit(&mut random);
    // The first two have circuits of no gates, and the last has every plane.
    rules.extend(
        ["B/S", "B/S012345678", "23/3/4", "B2/S34H", "B3/S2-i34q", "345/2/16", "345/2/256"]
            .map(|rule| rule.parse().unwrap()),
    );
    for rule in &rules {
        for level in SimdLevel::available() {
            let shapes = [1, 2, 3, 8].into_iter().flat_map(|words| [RowShape::Spiral(words), RowShape::Padded(words)]);
            for (shape, is_compiled) in shapes.flat_map(|shape| [(shape, true), (shape, false)]) {
                let effort = if random.random() { Effort::Thorough } else { Effort::Quick };
                check(rule, &kernel_with(rule, level, shape, effort, is_compiled), &mut random);
            }
        }
    }
}

#[test]
fn a_kernel_changes_to_the_smaller_circuit_once_it_has_done_enough() {
    let mut random = StdRng::seed_from_u64(17);
    let rule = "B36/S23".parse().unwrap();
    let kernel = Kernel::new(&CompiledRule::of(&rule), SimdLevel::best(), RowShape::Spiral(4));
    check(&rule, &kernel, &mut random);
    assert!(kernel.thorough.get().is_none());
    kernel.words_stepped.store(WORDS_TO_REPAY_A_SEARCH - 1, Ordering::Relaxed);
    check(&rule, &kernel, &mut random);
    assert!(kernel.thorough.get().is_some());
}
