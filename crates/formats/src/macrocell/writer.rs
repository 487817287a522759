//! Writing a tree as a macrocell file.

use super::DRAWN_LEVEL;
use crate::Notes;
use num_bigint::{BigInt, BigUint};
use std::collections::HashMap;
use std::io::{self, Write};
use teem_core::board::{EMPTY, GridRule, Id, LEAF_LEVEL, Store, Tree};

pub fn write(
    out: &mut dyn Write,
    mut tree: Tree,
    rule: &GridRule,
    generation: &BigUint,
    notes: &Notes,
) -> io::Result<()> {
    writeln!(out, "[M2] (teem {})\n#R {rule}\n#G {generation}", env!("CARGO_PKG_VERSION"))?;
    notes.write_comments(out)?;
    tree.translate(&BigInt::ZERO, &BigInt::from(-1));
    if tree.level > Tree::HIGHEST_LEVEL {
        return Err(io::Error::other(format!(
            "the pattern reaches past 2^{}, and could not be opened again",
            Tree::HIGHEST_LEVEL - 1
        )));
    }
    let has_states = rule.rule.states() > 2;
    Writer { out, has_states, store: &tree.store, lines: 0, stored: HashMap::new(), small: HashMap::new() }
        .stored(tree.root, tree.level)
        .map(drop)
}

/// Each method writes a square's lines unless they are written already, and returns its number.
struct Writer<'a> {
    out: &'a mut dyn Write,
    has_states: bool,
    store: &'a Store,
    lines: usize,
    stored: HashMap<Id, usize>,
    small: HashMap<String, usize>,
}

impl Writer<'_> {
    fn stored(&mut self, id: Id, level: u32) -> io::Result<usize> {
        if id == EMPTY {
            return Ok(0);
        }
        if let Some(&number) = self.stored.get(&id) {
            return Ok(number);
        }
        let number = if level == LEAF_LEVEL {
            self.part_of_leaf(id, 0, 0, level)?
        } else {
            let [nw, ne, sw, se] = self.store.children(id).map(|child| self.stored(child, level - 1));
            self.line(&format!("{level} {} {} {} {}", nw?, ne?, sw?, se?))?
        };
        self.stored.insert(id, number);
        Ok(number)
    }

    fn part_of_leaf(&mut self, leaf: Id, x: usize, y: usize, level: u32) -> io::Result<usize> {
        let side = 1 << level;
        let rows = self.store.leaf(leaf)[y..y + side].iter().map(|row| row >> x & u32::MAX >> (32 - side));
        let Some(last) = rows.clone().rposition(|row| row != 0) else { return Ok(0) };
        if level == 0 {
            return Ok(self.store.state_in(leaf, x, y).into());
        }
        let text = if level == DRAWN_LEVEL && !self.has_states {
            let draw = |row: u32| {
                (0..32 - row.leading_zeros()).map(move |x| if row >> x & 1 == 1 { '*' } else { '.' }).chain(['$'])
            };
            rows.take(last + 1).flat_map(draw).collect()
        } else {
            let corners = [(x, y), (x + side / 2, y), (x, y + side / 2), (x + side / 2, y + side / 2)];
            let [nw, ne, sw, se] = corners.map(|(x, y)| self.part_of_leaf(leaf, x, y, level - 1));
            format!("{level} {} {} {} {}", nw?, ne?, sw?, se?)
        };
        if let Some(&number) = self.small.get(&text) {
            return Ok(number);
        }
        let number = self.line(&text)?;
        self.small.insert(text, number);
        Ok(number)
    }

    fn line(&mut self, text: &str) -> io::Result<usize> {
        self.lines += 1;
        writeln!(self.out, "{text}").map(|()| self.lines)
    }
}
