//! The transition of rule tables: a cell's next state is looked up by its own state and its neighbours'.
//!
//! Whatever describes such a rule becomes a [`StateTree`], through a `diagram`. `table` and `tree` read the two forms
//! of Golly's rule files, `file` has the rest of those, and `marks` has History, Super and Investigator.

mod diagram;
mod file;
mod looks;
mod marks;
mod table;
#[cfg(test)]
mod tests;
mod tree;

pub use file::{RuleFile, RuleTable};
pub use looks::Looks;
pub use marks::Marks;

use std::collections::BTreeSet;

/// Where a cell lies from the one that is being stepped.
pub type Offset = [i8; 2];

const CENTRE: Offset = [0, 0];
const N: Offset = [0, -1];
const NE: Offset = [1, -1];
const E: Offset = [1, 0];
const SE: Offset = [1, 1];
const S: Offset = [0, 1];
const SW: Offset = [-1, 1];
const W: Offset = [-1, 0];
const NW: Offset = [-1, -1];

/// A decision tree whose equal branches are shared. Every path through it asks about each cell of `order` in turn.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct StateTree {
    pub states: u16,
    pub order: Vec<Offset>,
    /// A node has an entry for each state: where the next node begins, or after the last cell the outcome.
    pub entries: Vec<u32>,
    pub root: u32,
}

impl StateTree {
    /// The most entries that a tree may have, which take 64 MiB.
    const MOST_ENTRIES: usize = 1 << 24;

    #[inline(always)]
    pub fn next_state(&self, state_at: impl Fn(Offset) -> u8) -> u8 {
        let follow = |node: u32, &offset: &Offset| self.entries[node as usize + usize::from(state_at(offset))];
        self.order.iter().fold(self.root, follow) as u8
    }

    pub fn fills_empty_space(&self) -> bool {
        self.next_state(|_| 0) != 0
    }

    /// Whether an empty cell stays so whatever its neighbours are, as in a circuit that is laid out beforehand.
    pub fn never_fills_a_cell(&self) -> bool {
        let mut reached = BTreeSet::from([self.root]);
        for &cell in &self.order {
            let states = if cell == CENTRE { 1 } else { self.states.into() };
            reached = reached.iter().flat_map(|&node| &self.entries[node as usize..][..states]).copied().collect();
        }
        reached.iter().all(|&outcome| outcome == 0)
    }
}

impl std::fmt::Debug for StateTree {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "StateTree({} nodes)", self.entries.len() / usize::from(self.states))
    }
}

/// What is wrong with a rule file, and on which of its lines.
#[derive(Debug)]
pub struct Flaw {
    pub line: u64,
    pub cause: String,
}

/// Lines with their numbers, without comments or blank ones.
fn meaningful<'a>(lines: &[(u64, &'a str)]) -> impl Iterator<Item = (u64, &'a str)> {
    let uncommented = lines.iter().map(|&(number, line)| (number, line.split('#').next().unwrap_or_default().trim()));
    uncommented.filter(|(_, line)| !line.is_empty())
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",={}:".contains(c)).filter(|word| !word.is_empty())
}

fn parse_state_count(word: Option<&str>) -> Result<u16, String> {
    let states = word.and_then(|word| word.parse().ok()).filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| "a rule has 2 to 256 states".into())
}
