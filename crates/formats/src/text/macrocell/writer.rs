//! Writing a tree or a bounded board as a macrocell file, with no copy of either.

use super::lines::{LineWriter, Number};
use crate::Notes;
use num_bigint::{BigInt, BigUint};
use std::collections::HashMap;
use std::io::{self, Write};
use teem_core::board::{Bitmap, EMPTY, GridRule, Id, LEAF_LEVEL, Leaf, Rect, Store, Tree};
use teem_core::platform::memory::Growth;

const LEAF_SIDE: i64 = 1 << LEAF_LEVEL;

pub struct Writer<'a> {
    lines: LineWriter<'a>,
    planes: usize,
}

/// Squares of one level that lie side by side, as `(column, number)` from the left, without the empty ones.
type Strip = Vec<(i64, Number)>;

impl<'a> Writer<'a> {
    /// Writes the header.
    pub fn new(out: &'a mut dyn Write, rule: &GridRule, generation: &BigUint, notes: &Notes) -> io::Result<Self> {
        writeln!(out, "[M2] (teem {})\n#R {rule}\n#G {generation}", env!("CARGO_PKG_VERSION"))?;
        notes.write_comments(out)?;
        Ok(Self { lines: LineWriter::new(out, rule.rule.states() > 2), planes: rule.rule.planes() })
    }

    /// The tree keeps its cells.
    pub fn write_tree(mut self, tree: &mut Tree) -> io::Result<()> {
        tree.shrink();
        // The file's root begins one row lower.
        let top_row = -(BigInt::from(1) << (tree.level - 1));
        if tree.extent().is_some_and(|extent| extent.0[1] == top_row) {
            tree.grow_to(tree.level + 1);
        }
        if tree.level > Tree::HIGHEST_LEVEL {
            let reach = Tree::HIGHEST_LEVEL - 1;
            return Err(io::Error::other(format!("the pattern reaches past 2^{reach}, and could not be opened again")));
        }
        let mut known = KnownSquares { numbers: HashMap::new(), growth: Growth::of("the list of its squares") };
        self.one_row_lower(&tree.store, [tree.root, EMPTY], tree.level, &mut known).map(drop)
    }

    /// Writes the square that has all but the first row of `upper`, and then the first row of `lower`.
    fn one_row_lower(
        &mut self,
        store: &Store,
        pair @ [upper, lower]: [Id; 2],
        level: u32,
        known: &mut KnownSquares,
    ) -> io::Result<Number> {
        if pair == [EMPTY; 2] {
            return Ok(0);
        } else if let Some(&number) = known.numbers.get(&pair) {
            return Ok(number);
        }
        let number = if level == LEAF_LEVEL {
            let mut planes = vec![Leaf::default(); self.planes];
            planes.iter_mut().zip(store.planes(upper)).for_each(|(rows, own)| rows[..31].copy_from_slice(&own[1..]));
            planes.iter_mut().zip(store.planes(lower)).for_each(|(rows, below)| rows[31] = below[0]);
            self.lines.leaf(&planes)?
        } else {
            let [nw, ne, sw, se] = store.children(upper);
            let [below_west, below_east, ..] = store.children(lower);
            let mut quarters = [0; 4];
            for (number, pair) in quarters.iter_mut().zip([[nw, sw], [ne, se], [sw, below_west], [se, below_east]]) {
                *number = self.one_row_lower(store, pair, level - 1, known)?;
            }
            self.lines.node(level, quarters)?
        };
        known.numbers.insert(pair, number);
        known.growth.check(KnownSquares::BYTES_EACH * known.numbers.len() as u64)?;
        Ok(number)
    }

    /// Writes the `cells` of a bounded board, whose bit planes `read` gives a part at a time. Strips of leaves are
    /// taken from the top, and every two strips of one level make a strip of the next.
    pub fn write_board(mut self, cells: Rect, mut read: impl FnMut(Rect) -> io::Result<Vec<Bitmap>>) -> io::Result<()> {
        const CELLS_A_READ: i64 = 1 << 24;
        let in_the_file = cells.moved(0, -1);
        let reach = [in_the_file.left, in_the_file.top, in_the_file.right, in_the_file.bottom].map(i64::abs);
        let half = (reach.into_iter().fold(LEAF_SIDE, i64::max) as u64).next_power_of_two() as i64;
        let root_level = half.ilog2() + 1;
        // Leaves count from the root's corner.
        let leaves = in_the_file.moved(half, half).blocks(LEAF_LEVEL, LEAF_LEVEL);
        let cells_of = |leaves: Rect| {
            let corner = (leaves.left * LEAF_SIDE - half, leaves.top * LEAF_SIDE - half + 1);
            Rect::new(corner.0, corner.1, leaves.width() * LEAF_SIDE, leaves.height() * LEAF_SIDE)
        };
        let mut waiting = vec![Strip::new(); root_level as usize];
        let mut strip = Strip::new();
        for piece in leaves.pieces(CELLS_A_READ / (LEAF_SIDE * LEAF_SIDE)) {
            let bitmaps = read(cells_of(piece).intersection(cells).expect("every leaf touches the cells"))?;
            for (column, row) in piece.positions() {
                let Rect { left, top, .. } = cells_of(Rect::new(column, row, 1, 1));
                let leaf = |bitmap: &Bitmap| std::array::from_fn(|y| bitmap.word(left, top + y as i64) as u32);
                let number = self.lines.leaf(&bitmaps.iter().map(leaf).collect::<Vec<_>>())?;
                strip.extend((number != 0).then_some((column, number)));
                if column == leaves.right - 1 {
                    let is_last = row == leaves.bottom - 1;
                    self.carry(&mut waiting, std::mem::take(&mut strip), row, is_last)?;
                }
            }
        }
        Ok(())
    }

    /// Takes the strip of leaves in a `row`. An upper strip waits at its level for the lower one, unless it is the last.
    fn carry(&mut self, waiting: &mut [Strip], mut strip: Strip, mut row: i64, is_last: bool) -> io::Result<()> {
        for (level, waiting) in waiting.iter_mut().enumerate().skip(LEAF_LEVEL as usize) {
            let halves = match row % 2 {
                0 if is_last => [strip, Strip::new()],
                0 => {
                    *waiting = strip;
                    return Ok(());
                }
                _ => [std::mem::take(waiting), strip],
            };
            strip = self.join(halves, level as u32 + 1)?;
            row /= 2;
        }
        Ok(())
    }

    fn join(&mut self, halves: [Strip; 2], level: u32) -> io::Result<Strip> {
        let mut parents = std::collections::BTreeMap::<i64, [Number; 4]>::new();
        for (half, strip) in halves.into_iter().enumerate() {
            for (column, number) in strip {
                parents.entry(column / 2).or_default()[2 * half + column as usize % 2] = number;
            }
        }
        parents.into_iter().map(|(column, quarters)| Ok((column, self.lines.node(level, quarters)?))).collect()
    }
}

/// Without them, a regular pattern would take as long as it has cells.
struct KnownSquares {
    numbers: HashMap<[Id; 2], Number>,
    growth: Growth,
}

impl KnownSquares {
    const BYTES_EACH: u64 = 40;
}
