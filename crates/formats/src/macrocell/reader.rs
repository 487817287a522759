//! Reading a macrocell file into a tree.

use super::DRAWN_LEVEL;
use crate::Pattern;
use crate::file_rule::FileRule;
use crate::lines::Lines;
use num_bigint::BigInt;
use teem_core::board::{Cells, EMPTY, Id, LEAF_LEVEL, Leaf, Store, Tree};
use teem_core::error::{Fault, Result, quoted};
use teem_core::rule::Rule;

pub(crate) fn read(lines: &mut Lines<'_>, chosen: Option<&Rule>) -> Result<Pattern> {
    let rule = FileRule::new(chosen);
    let allowance = lines.allowance();
    let mut reader = Reader { pattern: Pattern::default(), rule, store: Store::default(), squares: Vec::new() };
    lines.for_each(|line, continues| {
        allowance.check_bytes(reader.store.size_in_bytes() + size_of_val(&reader.squares[..]) as u64)?;
        if continues { Ok(()) } else { reader.take_line(line.trim()) }
    })?;
    let Reader { pattern, rule, store, squares } = reader;
    let mut tree = match squares.last().copied().unwrap_or((1, EMPTY)) {
        (level, root) if level > LEAF_LEVEL => Tree::new(store, root, level),
        (level, leaf) => {
            let mut cells = Cells::default();
            let mut tree = Tree::default();
            let half = 1 << (level - 1);
            for (x, y) in (0..32).flat_map(|y| (0..32).map(move |x| (x, y))) {
                if let state @ 1.. = store.state_in(leaf, x, y) {
                    cells.push_state(teem_core::board::Run { x: x as i64, y: y as i64, length: 1 }, state);
                }
            }
            tree.paint(&cells, (-half, -half), true);
            tree
        }
    };
    let most_bytes = allowance.bytes() + 8 * tree.store.size_in_bytes();
    if !tree.translate_within(&BigInt::ZERO, &BigInt::from(1), most_bytes) {
        return Err(lines.error_here(allowance.excess()));
    }
    Ok(Pattern { tree: Some(tree.compacted().into()), rule: rule.named, ..pattern })
}

struct Reader {
    pattern: Pattern,
    rule: FileRule,
    store: Store,
    /// Each node so far, with its level. One that is smaller than a leaf lies in the corner of one.
    squares: Vec<(u32, Id)>,
}

impl Reader {
    fn take_line(&mut self, line: &str) -> Result<(), Fault> {
        // As in Golly, no space need follow these two.
        let has_value = line.starts_with("#R") || line.starts_with("#G");
        let keyword = if has_value { &line[..2] } else { line.split(char::is_whitespace).next().unwrap_or_default() };
        let value = line[keyword.len()..].trim();
        match keyword.as_bytes() {
            [] | [b'[', ..] => {}
            b"#R" | b"#r" => self.rule.set(value)?,
            b"#G" | b"#g" => {
                let generation = value.replace(',', "").parse();
                self.pattern.generation = generation.map_err(|_| format!("{} is not a generation", quoted(line)))?;
            }
            [b'#', ..] => self.pattern.notes.take_comment(&line[1..]),
            [b'.' | b'*' | b'$', ..] => {
                self.squares.push((DRAWN_LEVEL, self.store.add_leaf(&drawn_square(line)?, EMPTY)))
            }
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
        let children = [self.child(level, nw)?, self.child(level, ne)?, self.child(level, sw)?, self.child(level, se)?];
        let id =
            if level > LEAF_LEVEL { self.store.join(children) } else { self.join_small(children, 1 << (level - 1)) };
        self.squares.push((level, id));
        Ok(())
    }

    fn child(&mut self, level: u32, number: usize) -> Result<Id, Fault> {
        if level == 1 {
            let Some(upper) = self.rule.state(number)?.checked_sub(1) else { return Ok(EMPTY) };
            let planes = (0..9).rev().map(|plane| (1 + 2 * u32::from(upper)) >> plane & 1);
            let cell = |bit: u32| std::array::from_fn(|y| if y == 0 { bit } else { 0 });
            return Ok(planes.fold(EMPTY, |deeper, bit| self.store.add_leaf(&cell(bit), deeper)));
        }
        match number.checked_sub(1).map(|index| self.squares.get(index)) {
            None => Ok(EMPTY),
            Some(Some(&(below, id))) if below + 1 == level => Ok(id),
            _ => Err(format!("node {number} is not an earlier node of level {}", level - 1).into()),
        }
    }

    fn join_small(&mut self, children: [Id; 4], half: usize) -> Id {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        let deeper = self.join_small(children.map(|id| self.store.deeper(id)), half);
        let [nw, ne, sw, se] = children.map(|id| self.store.leaf(id));
        let row = |y: usize| if y < half { nw[y] | ne[y] << half } else { sw[y - half] | se[y - half] << half };
        self.store.add_leaf(&std::array::from_fn(row), deeper)
    }
}

fn drawn_square(line: &str) -> Result<Leaf, Fault> {
    let mut rows = [0; 32];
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
