//! The lines of a macrocell file as they are written, each with its number.

use super::DRAWN_LEVEL;
use std::collections::HashMap;
use std::io::{self, Write};
use teem_core::board::{LEAF_LEVEL, Leaf, state_of};

/// Lines count from 1, and 0 is an empty square of any size.
pub(super) type Number = u64;

/// A square may be written twice, so only this many are remembered, in some 25 MB.
const MOST_REMEMBERED: usize = 200_000;

#[derive(PartialEq, Eq, Hash)]
enum Line {
    /// A byte for each of 8 rows.
    Drawn([u8; 8]),
    /// A level, and four numbers. At level 1 they are states.
    Node(u32, [Number; 4]),
}

/// Each method writes a square's lines unless they are remembered, and returns its number.
pub(super) struct LineWriter<'a> {
    out: &'a mut dyn Write,
    has_states: bool,
    count: Number,
    known: HashMap<Line, Number>,
}

impl<'a> LineWriter<'a> {
    pub fn new(out: &'a mut dyn Write, has_states: bool) -> Self {
        Self { out, has_states, count: 0, known: HashMap::new() }
    }

    pub fn node(&mut self, level: u32, quarters: [Number; 4]) -> io::Result<Number> {
        if quarters == [0; 4] { Ok(0) } else { self.line(Line::Node(level, quarters)) }
    }

    pub fn leaf(&mut self, planes: &[Leaf]) -> io::Result<Number> {
        self.part_of_leaf(planes, 0, 0, LEAF_LEVEL)
    }

    fn part_of_leaf(&mut self, planes: &[Leaf], x: usize, y: usize, level: u32) -> io::Result<Number> {
        let side = 1 << level;
        let row = |offset: usize| planes[0][y + offset] >> x & u32::MAX >> (32 - side);
        if (0..side).all(|offset| row(offset) == 0) {
            return Ok(0);
        } else if level == 0 {
            return Ok(state_of(planes.iter().map(|rows| rows[y] >> x & 1 == 1)).into());
        } else if level == DRAWN_LEVEL && !self.has_states {
            return self.line(Line::Drawn(std::array::from_fn(|offset| row(offset) as u8)));
        }
        let half = side / 2;
        let mut quarters = [0; 4];
        for (number, (x, y)) in quarters.iter_mut().zip([(x, y), (x + half, y), (x, y + half), (x + half, y + half)]) {
            *number = self.part_of_leaf(planes, x, y, level - 1)?;
        }
        self.node(level, quarters)
    }

    fn line(&mut self, line: Line) -> io::Result<Number> {
        if let Some(&number) = self.known.get(&line) {
            return Ok(number);
        }
        match line {
            Line::Drawn(rows) => self.out.write_all(&picture_of(rows))?,
            Line::Node(level, [nw, ne, sw, se]) => writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?,
        }
        if self.known.len() == MOST_REMEMBERED {
            self.known.clear();
        }
        self.count += 1;
        self.known.insert(line, self.count);
        Ok(self.count)
    }
}

/// It leaves out the dead cells at the end of a row, and the empty rows at the bottom.
fn picture_of(rows: [u8; 8]) -> Vec<u8> {
    let height = rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
    let mut text = Vec::with_capacity(8 * 9 + 1);
    for row in &rows[..height] {
        text.extend((0..u8::BITS - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { b'*' } else { b'.' }));
        text.push(b'$');
    }
    text.push(b'\n');
    text
}
