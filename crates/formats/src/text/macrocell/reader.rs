//! Reading a macrocell file into a tree.

use super::DRAWN_LEVEL;
use crate::file_rule::FileRule;
use crate::lines::Lines;
use crate::source::Allowance;
use crate::{Choices, Pattern};
use num_bigint::BigInt;
use teem_core::board::{Cells, EMPTY, Id, LEAF_LEVEL, Leaf, Run, Store, Tree};
use teem_core::error::{Fault, Result, quoted};
use teem_core::rule::MOST_PLANES;

pub(crate) fn read(lines: &mut Lines<'_>, choices: Choices<'_>) -> Result<Pattern> {
    let rule = FileRule::new(choices);
    let allowance = lines.allowance();
    let mut reader =
        Reader { pattern: Pattern::default(), rule, allowance, store: Store::default(), squares: Vec::new() };
    lines.for_each(|line, continues| {
        reader.allowance.check_bytes(reader.store.size_in_bytes() + size_of_val(&reader.squares[..]) as u64)?;
        if continues { Ok(()) } else { reader.take_line(line.trim()) }
    })?;
    let mut tree = reader.take_tree();
    let Reader { pattern, rule, allowance, .. } = reader;
    // The move makes one copy, and compacting another.
    tree.check_room_for_copies(2).map_err(|error| lines.error(format!("is too large: {error}")))?;
    let most_bytes = allowance.bytes() + 8 * tree.store.size_in_bytes();
    if !tree.translate_within(&BigInt::ZERO, &BigInt::from(1), most_bytes) {
        return Err(lines.error_here(allowance.excess()));
    }
    Ok(Pattern { tree: Some(tree.copy()?.into()), rule: rule.named, ..pattern })
}

/// A line's square. Most lines are smaller than a leaf, and are kept as they were written, which takes far less room.
#[derive(Clone, Copy)]
enum Square {
    /// A byte for each of 8 rows.
    Drawn([u8; 8]),
    /// The states of four cells at level 1, and above that the numbers of four lines.
    Small {
        level: u8,
        quarters: [u32; 4],
    },
    Stored {
        level: u32,
        id: Id,
    },
}

impl Square {
    fn level(self) -> u32 {
        match self {
            Self::Drawn(_) => DRAWN_LEVEL,
            Self::Small { level, .. } => level.into(),
            Self::Stored { level, .. } => level,
        }
    }
}

struct Reader<'a> {
    pattern: Pattern,
    rule: FileRule<'a>,
    allowance: Allowance,
    store: Store,
    squares: Vec<Square>,
}

impl Reader<'_> {
    fn take_line(&mut self, line: &str) -> Result<(), Fault> {
        // As in Golly, no space need follow these two.
        let has_value = line.starts_with("#R") || line.starts_with("#G");
        let keyword = if has_value { &line[..2] } else { line.split(char::is_whitespace).next().unwrap_or_default() };
        let value = line[keyword.len()..].trim();
        match keyword.as_bytes() {
            [] | [b'[', ..] => {}
            b"#R" | b"#r" | b"#CLL" if self.squares.iter().any(|square| square.level() == 1) => {
                return Err("the rule and the numbering of states must come before the cells".into());
            }
            b"#R" | b"#r" => {
                self.rule.set(value)?;
                self.allowance.extend_to_the_board_of(&self.rule.named);
            }
            b"#G" | b"#g" => {
                let generation = value.replace(',', "").parse();
                self.pattern.generation = generation.map_err(|_| format!("{} is not a generation", quoted(line)))?;
            }
            [b'#', ..] if self.rule.take_numbering(&line[1..])? => {}
            [b'#', ..] => self.pattern.notes.take_comment(&line[1..]),
            [b'.' | b'*' | b'$', ..] => self.squares.push(Square::Drawn(drawn_square(line)?)),
            _ => self.take_node(line)?,
        }
        Ok(())
    }

    fn take_node(&mut self, line: &str) -> Result<(), Fault> {
        let numbers: Option<Vec<usize>> = line.split_whitespace().map(|number| number.parse().ok()).collect();
        let Some(&[level, nw, ne, sw, se]) = numbers.as_deref() else {
            return Err(
                format!("{} is not a macrocell node: expected a level and four node numbers", quoted(line)).into()
            );
        };
        if !(1..=Tree::HIGHEST_LEVEL as usize).contains(&level) {
            return Err(format!("a node has level {level}, but the limit is 1 to {}", Tree::HIGHEST_LEVEL).into());
        }
        let level = level as u32;
        let quarters =
            [self.quarter(level, nw)?, self.quarter(level, ne)?, self.quarter(level, sw)?, self.quarter(level, se)?];
        let small = Square::Small { level: level as u8, quarters };
        let square = match level {
            ..LEAF_LEVEL => small,
            LEAF_LEVEL => Square::Stored { level, id: self.leaf_of(small) },
            _ => Square::Stored { level, id: self.store.join(quarters) },
        };
        self.squares.push(square);
        Ok(())
    }

    /// What a node keeps of one of its quarters: a state, a line's number or an id.
    fn quarter(&self, level: u32, number: usize) -> Result<u32, Fault> {
        if level == 1 {
            return Ok(self.rule.state(number)?.into());
        }
        let Some(index) = number.checked_sub(1) else { return Ok(EMPTY) };
        match self.squares.get(index).filter(|square| square.level() + 1 == level) {
            Some(&Square::Stored { id, .. }) => Ok(id),
            Some(_) => u32::try_from(number).map_err(|_| "there are over 2^32 nodes".into()),
            None => Err(format!("node {number} is not an earlier node of level {}", level - 1).into()),
        }
    }

    /// A square that is smaller than a leaf lies in the corner of one.
    fn leaf_of(&mut self, square: Square) -> Id {
        let mut planes = [Leaf::default(); MOST_PLANES];
        self.draw(square, 0, 0, &mut planes);
        planes.iter().rev().fold(EMPTY, |deeper, rows| self.store.add_leaf(rows, deeper))
    }

    fn draw(&self, square: Square, x: usize, y: usize, planes: &mut [Leaf; MOST_PLANES]) {
        match square {
            Square::Drawn(rows) => {
                planes[0][y..].iter_mut().zip(rows).for_each(|(row, bits)| *row |= u32::from(bits) << x)
            }
            Square::Small { level, quarters } => {
                let half = 1 << (level - 1);
                let corners = [(x, y), (x + half, y), (x, y + half), (x + half, y + half)];
                for ((x, y), number) in corners.into_iter().zip(quarters).filter(|&(_, number)| number != 0) {
                    if level > 1 {
                        self.draw(self.squares[number as usize - 1], x, y, planes);
                    } else {
                        let bits = 1 + 2 * (number - 1);
                        planes.iter_mut().enumerate().for_each(|(plane, rows)| rows[y] |= (bits >> plane & 1) << x);
                    }
                }
            }
            Square::Stored { .. } => unreachable!("the quarters of a leaf are smaller than one"),
        }
    }

    /// The last square, centred on the origin.
    fn take_tree(&mut self) -> Tree {
        let Some(&last) = self.squares.last() else { return Tree::default() };
        let id = match last {
            Square::Stored { id, .. } => id,
            small => self.leaf_of(small),
        };
        self.squares = Vec::new();
        let store = std::mem::take(&mut self.store);
        if last.level() > LEAF_LEVEL {
            return Tree::new(store, id, last.level());
        }
        let mut cells = Cells::default();
        for (x, y) in (0..32).flat_map(|y| (0..32).map(move |x| (x, y))) {
            if let state @ 1.. = store.state_in(id, x, y) {
                cells.push_state(Run { x: x as i64, y: y as i64, length: 1 }, state);
            }
        }
        let mut tree = Tree::default();
        let half = 1 << (last.level() - 1);
        tree.paint(&cells, (-half, -half), true);
        tree
    }
}

fn drawn_square(line: &str) -> Result<[u8; 8], Fault> {
    let mut rows = [0; 8];
    for (y, row) in line.split('$').enumerate() {
        for (x, symbol) in row.chars().enumerate() {
            match symbol {
                '.' => {}
                '*' if x < 8 && y < 8 => rows[y] |= 1 << x,
                _ => {
                    return Err(format!(
                        "{} is not a macrocell leaf: expected up to 8 rows of 8 dots and stars",
                        quoted(line)
                    )
                    .into());
                }
            }
        }
    }
    Ok(rows)
}
