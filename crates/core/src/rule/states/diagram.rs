//! Decision diagrams over the states of a few cells, from which a [`StateTree`] is made.
//!
//! Equal nodes are one node, and a node lists runs of states with the same child. So a diagram stays about as small as
//! its function allows, however many neighbourhoods that has.

use super::{Offset, StateTree};
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// Up to 255 it is that outcome, whatever the cells that are left.
pub(super) type Node = u32;

/// The outcome where no line of a table matches.
pub(super) const NO_MATCH: Node = 256;

/// The last state of each run, and its child.
type Runs = Rc<[(u8, Node)]>;

/// They take about a second, and under 300 MB.
const MOST_STEPS: usize = 1 << 24;
const STEPS_FOR_A_NODE: usize = 6;

pub(super) struct TooLarge;

impl From<TooLarge> for String {
    fn from(_: TooLarge) -> Self {
        "the table expands past the limit of 2^24 steps to build its tree, or entries in it".into()
    }
}

pub(super) struct Diagram {
    states: u16,
    nodes: Vec<Runs>,
    ids: FxHashMap<Runs, Node>,
    merged: FxHashMap<[Node; 2], Node>,
    steps: usize,
}

impl Diagram {
    pub fn new(states: u16) -> Self {
        Self { states, nodes: Vec::new(), ids: FxHashMap::default(), merged: FxHashMap::default(), steps: 0 }
    }

    fn last_state(&self) -> u8 {
        (self.states - 1) as u8
    }

    /// The last run ends at the last state.
    fn node(&mut self, mut runs: Vec<(u8, Node)>) -> Result<Node, TooLarge> {
        self.steps += runs.len() + STEPS_FOR_A_NODE;
        if self.steps > MOST_STEPS {
            return Err(TooLarge);
        }
        runs.dedup_by(|later, earlier| {
            let is_same = later.1 == earlier.1;
            earlier.0 = if is_same { later.0 } else { earlier.0 };
            is_same
        });
        if let [(_, outcome @ ..=NO_MATCH)] = runs[..] {
            return Ok(outcome);
        } else if let Some(&id) = self.ids.get(&runs[..]) {
            return Ok(id);
        }
        let runs = Runs::from(runs);
        self.nodes.push(runs.clone());
        let id = NO_MATCH + self.nodes.len() as Node;
        self.ids.insert(runs, id);
        Ok(id)
    }

    fn runs_of(&self, node: Node) -> Runs {
        match node.checked_sub(NO_MATCH + 1) {
            Some(index) => self.nodes[index as usize].clone(),
            None => Rc::new([(self.last_state(), node)]),
        }
    }

    /// Goes on to `rest` if the next cell is in one of some states, which are sorted.
    pub fn require(&mut self, states: &[RangeInclusive<u8>], rest: Node) -> Result<Node, TooLarge> {
        let mut runs = Vec::new();
        for range in states {
            runs.extend(range.start().checked_sub(1).map(|before| (before, NO_MATCH)));
            runs.push((*range.end(), rest));
        }
        if runs.last().is_none_or(|&(last, _)| last < self.last_state()) {
            runs.push((self.last_state(), NO_MATCH));
        }
        self.node(runs)
    }

    /// The outcome of `first`, or of `second` where that has none.
    pub fn first_match(&mut self, first: Node, second: Node) -> Result<Node, TooLarge> {
        if first == NO_MATCH {
            return Ok(second);
        } else if first < NO_MATCH || second == NO_MATCH || first == second {
            return Ok(first);
        } else if let Some(&known) = self.merged.get(&[first, second]) {
            return Ok(known);
        }
        let [first_runs, second_runs] = [first, second].map(|node| self.runs_of(node));
        let mut places = [0, 0];
        let mut runs = Vec::new();
        while let Some((one, other)) = first_runs.get(places[0]).zip(second_runs.get(places[1])) {
            let last = one.0.min(other.0);
            runs.push((last, self.first_match(one.1, other.1)?));
            places[0] += usize::from(one.0 == last);
            places[1] += usize::from(other.0 == last);
        }
        let node = self.node(runs)?;
        self.merged.insert([first, second], node);
        Ok(node)
    }

    /// The same for many. Merging them in pairs keeps the large diagrams few.
    pub fn first_match_of(&mut self, nodes: &[Node]) -> Result<Node, TooLarge> {
        if nodes.len() <= 1 {
            return Ok(nodes.first().copied().unwrap_or(NO_MATCH));
        }
        let (earlier, later) = nodes.split_at(nodes.len() / 2);
        let earlier = self.first_match_of(earlier)?;
        let later = self.first_match_of(later)?;
        self.first_match(earlier, later)
    }

    /// The diagram whose outcome is the state of its first cell.
    pub fn first_cell(&mut self) -> Result<Node, TooLarge> {
        self.node((0..=self.last_state()).map(|state| (state, state.into())).collect())
    }

    /// `root` has an outcome for every neighbourhood.
    pub fn into_tree(self, root: Node, order: Vec<Offset>) -> Result<StateTree, TooLarge> {
        let mut tree = StateTree { states: self.states, order, entries: Vec::new(), root: 0 };
        tree.root = self.lay_out(root, tree.order.len(), &mut tree.entries, &mut FxHashMap::default())?;
        Ok(tree)
    }

    fn lay_out(
        &self,
        node: Node,
        cells_left: usize,
        entries: &mut Vec<u32>,
        places: &mut FxHashMap<(Node, usize), u32>,
    ) -> Result<u32, TooLarge> {
        if cells_left == 0 {
            return Ok(node);
        } else if let Some(&place) = places.get(&(node, cells_left)) {
            return Ok(place);
        }
        let mut own = Vec::new();
        for &(last, child) in &*self.runs_of(node) {
            own.resize(usize::from(last) + 1, self.lay_out(child, cells_left - 1, entries, places)?);
        }
        let place = entries.len() as u32;
        entries.extend(own);
        places.insert((node, cells_left), place);
        if entries.len() > StateTree::MOST_ENTRIES { Err(TooLarge) } else { Ok(place) }
    }
}

/// The tree of a rule that is given as code. `take` adds the state of a cell, with its place in `order`, to a summary
/// of the earlier ones, and `finish` turns the summary of them all into the outcome.
pub(super) fn fold<Summary: Clone + Default + Eq + Hash>(
    states: u16,
    order: Vec<Offset>,
    take: impl Fn(&Summary, usize, u8) -> Summary,
    finish: impl Fn(&Summary) -> u8,
) -> StateTree {
    const FITS: &str = "the rules that are built in are within the limits";
    // For each cell and each summary before it, the number of the summary that each state leads to.
    let mut layers = Vec::new();
    let mut summaries = vec![Summary::default()];
    for place in 0..order.len() {
        let mut numbers = FxHashMap::default();
        let mut next = Vec::new();
        let mut number_of = |summary: Summary| {
            *numbers.entry(summary).or_insert_with_key(|summary| {
                next.push(summary.clone());
                next.len() - 1
            })
        };
        let mut layer = Vec::new();
        for summary in &summaries {
            layer.extend((0..states).map(|state| number_of(take(summary, place, state as u8))));
        }
        layers.push(layer);
        summaries = next;
    }
    let mut diagram = Diagram::new(states);
    let mut nodes: Vec<Node> = summaries.iter().map(|summary| finish(summary).into()).collect();
    for layer in layers.iter().rev() {
        let runs = |numbers: &[usize]| (0..=u8::MAX).zip(numbers).map(|(state, &next)| (state, nodes[next])).collect();
        nodes = layer.chunks(states.into()).map(|numbers| diagram.node(runs(numbers)).ok().expect(FITS)).collect();
    }
    diagram.into_tree(nodes[0], order).ok().expect(FITS)
}
