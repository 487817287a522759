//! An endless board's cells, as the distinct squares of its quadtree, each after those that it is made of.

use super::blocks::{BlockReader, damaged};
use super::check_states;
use std::collections::HashMap;
use std::io::{self, Read, Write};
use teem_core::board::{EMPTY, GridRule, Id, LEAF_LEVEL, Leaf, Store, Tree};
use teem_core::platform::memory::Growth;

const END: u32 = 0;
const LEAF: u32 = 1;
const NODE: u32 = 2;

pub fn write(out: &mut dyn Write, tree: &Tree, planes: usize) -> io::Result<()> {
    if tree.level > Tree::HIGHEST_LEVEL {
        let reach = Tree::HIGHEST_LEVEL - 1;
        return Err(io::Error::other(format!("the pattern reaches past 2^{reach}, and could not be opened again")));
    }
    let mut writer = Writer { out, store: &tree.store, planes, numbers: HashMap::from([(EMPTY, 0)]) };
    writer.square(tree.root, tree.level)?;
    writer.put([END])
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    store: &'a Store,
    planes: usize,
    numbers: HashMap<Id, u32>,
}

impl Writer<'_> {
    /// Writes a square unless it is written already, and returns its number.
    fn square(&mut self, id: Id, level: u32) -> io::Result<u32> {
        if let Some(&number) = self.numbers.get(&id) {
            return Ok(number);
        }
        let store = self.store;
        if level == LEAF_LEVEL {
            self.put([LEAF])?;
            let mut planes = store.planes(id).copied().chain(std::iter::repeat(Leaf::default())).take(self.planes);
            planes.try_for_each(|rows| self.put(rows))?;
        } else {
            let mut record = [NODE; 5];
            for (number, child) in record[1..].iter_mut().zip(store.children(id)) {
                *number = self.square(child, level - 1)?;
            }
            self.put(record)?;
        }
        let number = self.numbers.len() as u32;
        Ok(*self.numbers.entry(id).or_insert(number))
    }

    fn put<const N: usize>(&mut self, numbers: [u32; N]) -> io::Result<()> {
        self.out.write_all(numbers.map(u32::to_le_bytes).as_flattened())
    }
}

pub(super) fn read(input: &mut BlockReader<'_>, GridRule { rule, grid }: &GridRule) -> io::Result<Tree> {
    // Each square so far, with its level.
    let mut store = Store::default();
    let mut squares = vec![(EMPTY, 0)];
    let mut planes = vec![Leaf::default(); rule.planes()];
    let mut growth = Growth::of("its pattern");
    loop {
        growth.check(store.size_in_bytes() + size_of_val(&squares[..]) as u64)?;
        let square = match input.number()? {
            END => break,
            LEAF => {
                input.read_exact(bytemuck::cast_slice_mut(&mut planes))?;
                planes.as_flattened_mut().iter_mut().for_each(|row| *row = u32::from_le(*row));
                (0..32).try_for_each(|y| check_states(planes.iter().map(|rows| rows[y].into()), rule.states()))?;
                Some((planes.iter().rev().fold(EMPTY, |deeper, rows| store.add_leaf(rows, deeper)), LEAF_LEVEL))
            }
            NODE => join(&mut store, &squares, [input.number()?, input.number()?, input.number()?, input.number()?]),
            _ => None,
        };
        squares.push(square.filter(|&(id, _)| id != EMPTY).ok_or_else(|| damaged("a square is malformed"))?);
    }
    let tree = match squares[squares.len() - 1] {
        (EMPTY, _) => Tree::default(),
        (_, LEAF_LEVEL) => return Err(damaged("its last square is a leaf")),
        (root, level) => Tree::new(store, root, level),
    };
    if grid.is_some_and(|tube| !tube.holds(&tree)) {
        return Err(damaged("it has cells outside its grid"));
    }
    Ok(tree)
}

/// `None` unless the quarters are earlier squares of one size.
fn join(store: &mut Store, squares: &[(Id, u32)], numbers: [u32; 4]) -> Option<(Id, u32)> {
    let [nw, ne, sw, se] = numbers.map(|number| squares.get(number as usize).copied());
    let quarters = [nw?, ne?, sw?, se?];
    let level = quarters.iter().map(|&(_, level)| level).max().filter(|&level| level < Tree::HIGHEST_LEVEL)?;
    quarters
        .iter()
        .all(|&(id, own)| id == EMPTY || own == level)
        .then(|| (store.join(quarters.map(|(id, _)| id)), level + 1))
}
