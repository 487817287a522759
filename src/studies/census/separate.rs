//! Splitting cells that repeat together into the most parts that each do the same alone.
//!
//! Cells that touch, in one generation or from one to the next, form an island. Two blocks side by side are two
//! islands and two objects. An aircraft carrier is two islands and one object, since neither lasts alone.

use teem_engines::isolation::{Cell, Isolator};

/// Every way to share out this many islands can be tried.
const MOST_ENTANGLED: usize = 12;

/// The first generation of each part. `cycle` is what [`Isolator::cycle`] gives, and `neighbours` are offsets.
pub(super) fn parts(
    isolator: &mut Isolator,
    cycle: &[Vec<Cell>],
    odd: bool,
    neighbours: &[(i16, i16)],
) -> Vec<Vec<Cell>> {
    let mut history = History { labels: islands(cycle, neighbours, true), isolator, cycle, odd };
    let mut entangled = history.labels[0].clone();
    entangled.sort_unstable();
    entangled.dedup();
    if entangled.len() == 1 {
        return vec![cycle[0].clone()];
    }
    let (loners, others): (Vec<_>, Vec<_>) = entangled.iter().partition(|&&island| history.lasts_alone(&[island]));
    let mut parts = Vec::new();
    // In a lattice of blocks, all can be taken away together, although no single one can.
    if others.is_empty() || history.lasts_alone(&others) {
        parts = loners.into_iter().map(|island| vec![island]).collect();
        entangled = others;
    }
    let mut knots = Vec::new();
    for island in entangled.clone() {
        if !entangled.contains(&island) {
            continue;
        }
        // Where there are too many to try every way, an island goes with those that it plainly needs.
        let knot = match entangled.len() {
            ..=MOST_ENTANGLED => Some(vec![island]).filter(|alone| history.lasts_alone(alone)),
            _ => history.with_what_it_needs(island, &entangled),
        };
        let Some(knot) = knot else { continue };
        let rest: Vec<_> = entangled.iter().copied().filter(|other| !knot.contains(other)).collect();
        if !rest.is_empty() && history.lasts_alone(&rest) {
            knots.push(knot);
            entangled = rest;
        }
    }
    for knot in knots.into_iter().chain([entangled]).filter(|knot| !knot.is_empty()) {
        match knot.len() {
            2..=MOST_ENTANGLED => parts.extend(finest_partition(&knot, &mut |chosen| history.lasts_alone(chosen))),
            _ => parts.push(knot),
        }
    }
    parts.iter().map(|chosen| history.cells_of(0, chosen)).collect()
}

/// A cycle, with the island of each cell.
struct History<'a> {
    isolator: &'a mut Isolator,
    cycle: &'a [Vec<Cell>],
    labels: Vec<Vec<usize>>,
    odd: bool,
}

impl History<'_> {
    fn labelled(&self, generation: usize) -> impl Iterator<Item = (Cell, usize)> {
        self.cycle[generation].iter().copied().zip(self.labels[generation].iter().copied())
    }

    fn cells_of(&self, generation: usize, chosen: &[usize]) -> Vec<Cell> {
        self.labelled(generation).filter(|(_, island)| chosen.contains(island)).map(|(cell, _)| cell).collect()
    }

    /// The first generation after which some islands do something else when alone, and the cells that then differ.
    fn first_departure(&mut self, chosen: &[usize]) -> Option<(usize, Vec<Cell>)> {
        (0..self.cycle.len() - 1).find_map(|generation| {
            let together = self.cells_of(generation + 1, chosen);
            let cells = self.cells_of(generation, chosen);
            let Some(alone) = self.isolator.after(&cells, self.odd ^ (generation % 2 == 1), 1) else {
                return Some((generation, Vec::new()));
            };
            let differs = |cell: &&Cell| alone.binary_search(cell).is_err() || together.binary_search(cell).is_err();
            (alone != together).then(|| (generation, alone.iter().chain(&together).filter(differs).copied().collect()))
        })
    }

    fn lasts_alone(&mut self, chosen: &[usize]) -> bool {
        self.first_departure(chosen).is_none()
    }

    /// Adds those of some `others` that lie where an island goes wrong without them, until they last alone.
    fn with_what_it_needs(&mut self, island: usize, others: &[usize]) -> Option<Vec<usize>> {
        let mut chosen = vec![island];
        while let Some((generation, wrong)) = self.first_departure(&chosen) {
            let touches = |cell: &Cell| wrong.iter().any(|at| at.x.abs_diff(cell.x).max(at.y.abs_diff(cell.y)) <= 1);
            let is_needed =
                |(cell, other): &(Cell, usize)| others.contains(other) && !chosen.contains(other) && touches(cell);
            let (_, needed) = self.labelled(generation).find(is_needed)?;
            chosen.push(needed);
        }
        Some(chosen)
    }
}

/// The islands of a single generation.
pub(super) fn touching(cells: &[Cell], neighbours: &[(i16, i16)]) -> Vec<Vec<Cell>> {
    let mut parts = std::collections::BTreeMap::<_, Vec<_>>::new();
    for (island, &cell) in islands(&[cells.to_vec()], neighbours, false).remove(0).into_iter().zip(cells) {
        parts.entry(island).or_default().push(cell);
    }
    parts.into_values().collect()
}

/// A number for each cell of each generation, which is the same throughout an island.
fn islands(history: &[Vec<Cell>], neighbours: &[(i16, i16)], is_cycle: bool) -> Vec<Vec<usize>> {
    let counts = history.iter().scan(0, |count, cells| Some(std::mem::replace(count, *count + cells.len())));
    // Cells are numbered through all the generations.
    let firsts: Vec<_> = counts.collect();
    let count: usize = history.iter().map(Vec::len).sum();
    let mut parents: Vec<usize> = (0..count).collect();
    fn root(parents: &mut [usize], mut number: usize) -> usize {
        while parents[number] != number {
            parents[number] = parents[parents[number]];
            number = parents[number];
        }
        number
    }
    fn join(parents: &mut [usize], a: usize, b: usize) {
        let [a, b] = [a, b].map(|number| root(parents, number));
        parents[a.max(b)] = a.min(b);
    }
    let mut touches = [[false; 3]; 3];
    neighbours.iter().chain(&[(0, 0)]).for_each(|&(dx, dy)| touches[(dy + 1) as usize][(dx + 1) as usize] = true);
    let touch = |a: Cell, b: Cell| touches[(b.y - a.y + 1) as usize][(b.x - a.x + 1) as usize];
    for (time, cells) in history.iter().enumerate() {
        // Every later cell descends from the first ones, so once those are one island, all are.
        if time.is_power_of_two() && (0..history[0].len()).all(|number| root(&mut parents, number) == 0) {
            return history.iter().map(|cells| vec![0; cells.len()]).collect();
        }
        for (other_time, others) in history.iter().enumerate().skip(time).take(2) {
            for dy in -1..=1 {
                // Both lists are in reading order, so one pass along each finds the cells that are `dy` rows apart.
                let mut skipped = 0;
                for (index, &cell) in cells.iter().enumerate() {
                    let is_before = |other: &Cell| (other.y, other.x) < (cell.y + dy, cell.x - 1);
                    skipped += others[skipped..].iter().take_while(|other| is_before(other)).count();
                    let near =
                        others[skipped..].iter().take_while(|other| (other.y, other.x) <= (cell.y + dy, cell.x + 1));
                    for (other, _) in (skipped..).zip(near).filter(|(_, other)| touch(cell, **other)) {
                        join(&mut parents, firsts[time] + index, firsts[other_time] + other);
                    }
                }
            }
        }
    }
    if is_cycle {
        (0..history[0].len()).for_each(|number| join(&mut parents, number, count - history[0].len() + number));
    }
    let mut roots = (0..count).map(|number| root(&mut parents, number));
    history.iter().map(|cells| roots.by_ref().take(cells.len()).collect()).collect()
}

fn finest_partition(islands: &[usize], lasts_alone: &mut dyn FnMut(&[usize]) -> bool) -> Vec<Vec<usize>> {
    let members =
        |set: usize| (0..islands.len()).filter(|bit| set >> bit & 1 == 1).map(|bit| islands[bit]).collect::<Vec<_>>();
    let all = (1 << islands.len()) - 1;
    let lasting: Vec<_> = (1..=all).filter(|&set| set == all || lasts_alone(&members(set))).collect();
    // For each set of islands, the most lasting sets that it can be cut into.
    let mut best: Vec<Option<Vec<usize>>> = vec![Some(Vec::new())];
    for set in 1..=all {
        let cuts = lasting
            .iter()
            .filter(|&&part| part & !set == 0)
            .filter_map(|&part| Some((part, best[set ^ part].as_ref()?)));
        best.push(cuts.max_by_key(|(_, rest)| rest.len()).map(|(part, rest)| [&rest[..], &[part]].concat()));
    }
    best[all].iter().flatten().map(|&set| members(set)).collect()
}
