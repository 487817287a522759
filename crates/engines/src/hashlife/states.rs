//! HashLife's base case under a tree of states.
//!
//! Looking up every cell of a block would take a hundred times as long as a circuit does. But the patterns of such
//! rules are made of few small parts. So the method goes on below the leaves, in a store of its own: *squares* of 4, 8
//! and 16 cells a side are each known by a number, and the middle of four squares is worked out once and remembered.

use super::Planes;
use rustc_hash::FxHashMap;
use std::hash::Hash;
use teem_core::board::{Leaf, Rows, set_bits};
use teem_core::rule::StateTree;

/// A square of level n has 4 * 2^n cells a side. A block is 4 by 4 of the largest.
const TOP_LEVEL: usize = 2;

type Number = u32;

const EMPTY: Number = 0;

/// A smallest square: a byte for each cell, in rows.
type States = [[u8; 4]; 4];

/// One bit plane of a largest square.
type Bits = [u16; 16];

/// What a square or a middle takes, in tables that may be half empty.
const BYTES_FOR_AN_ENTRY: u64 = 96;

/// Gives equal things the same number. The default one is [`EMPTY`].
struct Numbering<T> {
    things: Vec<T>,
    numbers: FxHashMap<T, Number>,
}

impl<T: Copy + Default + Eq + Hash> Default for Numbering<T> {
    fn default() -> Self {
        Self { things: vec![T::default()], numbers: FxHashMap::from_iter([(T::default(), EMPTY)]) }
    }
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    fn number_of(&mut self, thing: T) -> Number {
        *self.numbers.entry(thing).or_insert_with(|| {
            self.things.push(thing);
            self.things.len() as Number - 1
        })
    }

    fn get(&self, number: Number) -> T {
        self.things[number as usize]
    }
}

/// All is forgotten at once, when there are too many entries.
#[derive(Default)]
struct Memory {
    /// Of `States`, which hash faster as one number.
    smallest: Numbering<u128>,
    /// For each higher level, a square's quarters in reading order.
    larger: [Numbering<[Number; 4]>; TOP_LEVEL],
    /// For each level: by four squares, and a number of generations.
    middles: [FxHashMap<([Number; 4], u8), Number>; TOP_LEVEL + 1],
    /// The largest squares as bit planes, so that each is taken apart and put together only once.
    by_planes: FxHashMap<Box<[u8]>, Number>,
    planes_of: FxHashMap<Number, Box<[Bits]>>,
}

impl Memory {
    fn entries(&self, planes: usize) -> usize {
        let squares = self.smallest.things.len() + self.larger.iter().map(|level| level.things.len()).sum::<usize>();
        let middles: usize = self.middles.iter().map(FxHashMap::len).sum();
        squares + middles + (self.by_planes.len() + self.planes_of.len()) * (1 + planes / 2)
    }

    /// The quarters of four squares, as four rows of four.
    fn quarters(&self, level: usize, four: [Number; 4]) -> [[Number; 4]; 4] {
        let [nw, ne, sw, se] = four.map(|number| self.larger[level - 1].get(number));
        [
            [nw[0], nw[1], ne[0], ne[1]],
            [nw[2], nw[3], ne[2], ne[3]],
            [sw[0], sw[1], se[0], se[1]],
            [sw[2], sw[3], se[2], se[3]],
        ]
    }

    fn number_of_planes(&mut self, planes: &[Bits]) -> Number {
        if planes[0] == [0; 16] {
            return EMPTY;
        } else if let Some(&known) = self.by_planes.get(bytemuck::cast_slice(planes)) {
            return known;
        }
        let mut states = [[States::default(); 4]; 4];
        for (plane, rows) in planes.iter().enumerate() {
            for (y, &row) in rows.iter().enumerate() {
                for x in set_bits(row.into()) {
                    states[y / 4][x / 4][y % 4][x % 4] += 1 << plane.saturating_sub(1);
                }
            }
        }
        let smallest = states.map(|row| row.map(|square| self.smallest.number_of(bytemuck::cast(square))));
        let quarters = CORNERS.map(|(x, y)| self.larger[0].number_of(four_at(&smallest, 2 * x, 2 * y)));
        let number = self.larger[1].number_of(quarters);
        self.by_planes.insert(bytemuck::cast_slice(planes).into(), number);
        number
    }

    fn planes_of(&mut self, number: Number, planes: usize) -> &[Bits] {
        if !self.planes_of.contains_key(&number) {
            let smallest = self.quarters(1, self.larger[1].get(number));
            let mut bits = vec![[0; 16]; planes];
            for (y, x) in (0..16).flat_map(|y| (0..16).map(move |x| (y, x))) {
                let states: States = bytemuck::cast(self.smallest.get(smallest[y / 4][x / 4]));
                let Some(upper) = states[y % 4][x % 4].checked_sub(1) else { continue };
                for plane in set_bits(u64::from(upper) << 1 | 1) {
                    bits[plane][y] |= 1 << x;
                }
            }
            self.planes_of.insert(number, bits.into());
        }
        &self.planes_of[&number]
    }
}

/// In reading order.
const CORNERS: [(usize, usize); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

fn four_at<const SIDE: usize>(rows: &[[Number; SIDE]; SIDE], left: usize, top: usize) -> [Number; 4] {
    CORNERS.map(|(x, y)| rows[top + y][left + x])
}

pub(super) struct Squares {
    tree: StateTree,
    memory: Memory,
    most_entries: usize,
    /// The planes of each of a block's squares.
    block: Vec<Bits>,
    leaves: Vec<Leaf>,
}

impl Squares {
    pub fn new(tree: StateTree, planes: usize, most_bytes: u64) -> Self {
        let most_entries = (most_bytes / BYTES_FOR_AN_ENTRY) as usize;
        Self {
            tree,
            memory: Memory::default(),
            most_entries,
            block: vec![[0; 16]; 16 * planes],
            leaves: vec![[0; 32]; planes],
        }
    }

    /// The square in the middle of four, after no more generations than half its side.
    #[inline(always)]
    fn middle_of(&mut self, level: usize, four: [Number; 4], generations: u8) -> Number {
        if four == [EMPTY; 4] {
            return EMPTY;
        }
        match self.memory.middles[level].get(&(four, generations)) {
            Some(&known) => known,
            None => self.work_out(level, four, generations),
        }
    }

    fn work_out(&mut self, level: usize, four: [Number; 4], generations: u8) -> Number {
        let middle = if level == 0 {
            let states = match self.tree.order.len() {
                3 => self.look_up::<3>(four, generations),
                5 => self.look_up::<5>(four, generations),
                7 => self.look_up::<7>(four, generations),
                _ => self.look_up::<9>(four, generations),
            };
            self.memory.smallest.number_of(bytemuck::cast(states))
        } else {
            let quarters = self.middle_four(level - 1, self.memory.quarters(level, four), generations);
            self.memory.larger[level - 1].number_of(quarters)
        };
        self.memory.middles[level].insert((four, generations), middle);
        middle
    }

    /// The four squares in the middle of sixteen, by way of nine.
    fn middle_four(&mut self, level: usize, sixteen: [[Number; 4]; 4], generations: u8) -> [Number; 4] {
        let first = generations.min(2 << level);
        let mut nine = [[EMPTY; 3]; 3];
        for (y, row) in nine.iter_mut().enumerate() {
            for (x, square) in row.iter_mut().enumerate() {
                *square = self.middle_of(level, four_at(&sixteen, x, y), first);
            }
        }
        CORNERS.map(|(x, y)| self.middle_of(level, four_at(&nine, x, y), generations - first))
    }

    /// With the number of cells known, the way down the tree has no loop.
    fn look_up<const CELLS: usize>(&self, four: [Number; 4], generations: u8) -> States {
        let [nw, ne, sw, se] = four.map(|number| bytemuck::cast::<_, States>(self.memory.smallest.get(number)));
        let rows: [[[u8; 4]; 2]; 8] =
            std::array::from_fn(|y| if y < 4 { [nw[y], ne[y]] } else { [sw[y - 4], se[y - 4]] });
        let mut cells: [u8; 64] = bytemuck::cast(rows);
        let steps: [i8; CELLS] = std::array::from_fn(|at| self.tree.order[at][0] + 8 * self.tree.order[at][1]);
        for margin in 3 - generations..=2 {
            let before = cells;
            for y in margin..8 - margin {
                for cell in 8 * y + margin..8 * y + 8 - margin {
                    let state_at = |step: i8| usize::from(before[usize::from(cell.wrapping_add_signed(step)) % 64]);
                    let follow = |node: u32, &step: &i8| self.tree.entries[node as usize + state_at(step)];
                    cells[usize::from(cell) % 64] = steps.iter().fold(self.tree.root, follow) as u8;
                }
            }
        }
        std::array::from_fn(|y| bytemuck::pod_read_unaligned(&cells[8 * (y + 2) + 2..][..4]))
    }
}

impl Planes for Squares {
    fn step(&mut self, block: &mut dyn Iterator<Item = Rows>, generations: u32, _: bool) -> &[Leaf] {
        let planes = self.leaves.len();
        if self.memory.entries(planes) > self.most_entries {
            self.memory = Memory::default();
        }
        for plane in 0..planes {
            let rows = block.next().unwrap_or([0; 64]);
            for (top, rows) in rows.as_chunks::<16>().0.iter().enumerate() {
                for left in 0..4 {
                    self.block[(4 * top + left) * planes + plane] = rows.map(|row| (row >> (16 * left)) as u16);
                }
            }
        }
        let mut sixteen = [[EMPTY; 4]; 4];
        for (number, square) in sixteen.as_flattened_mut().iter_mut().zip(self.block.chunks(planes)) {
            *number = self.memory.number_of_planes(square);
        }
        let four = self.middle_four(TOP_LEVEL, sixteen, generations as u8);
        self.leaves.fill([0; 32]);
        for ((x, y), number) in CORNERS.into_iter().zip(four) {
            for (leaf, bits) in self.leaves.iter_mut().zip(self.memory.planes_of(number, planes)) {
                leaf[16 * y..].iter_mut().zip(bits).for_each(|(row, &bits)| *row |= u32::from(bits) << (16 * x));
            }
        }
        &self.leaves
    }
}
