//! The `@TREE` section of a rule file, which lists the nodes of a decision tree from the leaves up.

use super::diagram::TooLarge;
use super::{CENTRE, E, Flaw, N, NE, NW, Offset, S, SE, SW, StateTree, W, meaningful, parse_state_count, words};
use crate::error::quoted;

#[derive(Default)]
struct Reader {
    states: Option<u16>,
    order: Option<Vec<Offset>>,
    declared_nodes: Option<usize>,
    depths: Vec<usize>,
    entries: Vec<u32>,
}

/// `title` is the number of the line that opens the section.
pub(super) fn read(title: u64, lines: &[(u64, &str)]) -> Result<StateTree, Flaw> {
    let mut reader = Reader::default();
    let mut last = title;
    for (line, text) in meaningful(lines) {
        reader.take_line(text).map_err(|cause| Flaw { line, cause })?;
        last = line;
    }
    reader.finish().map_err(|cause| Flaw { line: last, cause })
}

impl Reader {
    fn take_line(&mut self, line: &str) -> Result<(), String> {
        let value = words(line).nth(1);
        match &*words(line).next().unwrap_or_default().to_ascii_lowercase() {
            "num_states" | "num_neighbors" if !self.depths.is_empty() => {
                return Err("num_states and num_neighbors must come before the nodes".into());
            }
            "num_states" => self.states = Some(parse_state_count(value)?),
            "num_neighbors" => {
                self.order = Some(match value {
                    Some("4") => vec![N, W, E, S, CENTRE],
                    Some("8") => vec![NW, NE, SW, SE, N, W, E, S, CENTRE],
                    _ => return Err("num_neighbors is 4 or 8".into()),
                })
            }
            "num_nodes" => {
                self.declared_nodes = Some(value.and_then(|count| count.parse().ok()).ok_or("num_nodes is a number")?)
            }
            _ => self.take_node(line)?,
        }
        Ok(())
    }

    fn header(&self) -> Result<(u16, &[Offset]), String> {
        let header = self.states.zip(self.order.as_deref());
        header.ok_or_else(|| "the tree needs lines with num_states= and num_neighbors= before its nodes".into())
    }

    fn take_node(&mut self, line: &str) -> Result<(), String> {
        let (states, order) = self.header()?;
        let numbers: Option<Vec<usize>> = words(line).map(|word| word.parse().ok()).collect();
        let numbers = numbers.filter(|numbers| numbers.len() == usize::from(states) + 1);
        let numbers = numbers.ok_or_else(|| format!("{} is not a depth and {states} entries", quoted(line)))?;
        let depth = numbers[0];
        if !(1..=order.len()).contains(&depth) {
            return Err(format!("a node has depth {depth}, but the tree's go from 1 to {}", order.len()));
        }
        for &entry in &numbers[1..] {
            self.entries.push(match depth {
                1 if entry < states.into() => entry as u32,
                1 => return Err(format!("there is no state {entry}: the tree has {states}, counted from 0")),
                _ if self.depths.get(entry) == Some(&(depth - 1)) => entry as u32 * u32::from(states),
                _ => return Err(format!("node {entry} is not an earlier node of depth {}", depth - 1)),
            });
        }
        self.depths.push(depth);
        if self.entries.len() > StateTree::MOST_ENTRIES { Err(TooLarge.into()) } else { Ok(()) }
    }

    fn finish(self) -> Result<StateTree, String> {
        let (states, order) = self.header()?;
        let count = self.depths.len();
        if let Some(declared) = self.declared_nodes.filter(|&declared| declared != count) {
            return Err(format!("the tree has {count} nodes, but num_nodes is {declared}"));
        } else if self.depths.last() != Some(&order.len()) {
            return Err(format!("the tree's last node is its root, and must have depth {}", order.len()));
        }
        let root = (count - 1) as u32 * u32::from(states);
        Ok(StateTree { states, order: order.into(), entries: self.entries, root })
    }
}
