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
    let labels = islands(cycle, neighbours, true);
    let cells_of = |generation: usize, chosen: &[usize]| -> Vec<Cell> {
        let labelled = cycle[generation].iter().zip(&labels[generation]);
        labelled.filter(|(_, island)| chosen.contains(island)).map(|(cell, _)| *cell).collect()
    };
    let mut lasts_alone = |chosen: &[usize]| {
        (1..cycle.len()).all(|next| {
            isolator.after(&cells_of(next - 1, chosen), odd ^ next.is_multiple_of(2), 1) == Some(cells_of(next, chosen))
        })
    };
    let mut entangled = labels[0].clone();
    entangled.sort_unstable();
    entangled.dedup();
    let (loners, others): (Vec<_>, Vec<_>) = entangled.iter().partition(|&&island| lasts_alone(&[island]));
    let mut parts = Vec::new();
    // In a lattice of blocks, all can be taken away together, although no single one can.
    if others.is_empty() || lasts_alone(&others) {
        parts = loners.into_iter().map(|island| vec![island]).collect();
        entangled = others;
    }
    for island in entangled.clone() {
        let rest: Vec<_> = entangled.iter().copied().filter(|&other| other != island).collect();
        if !rest.is_empty() && lasts_alone(&[island]) && lasts_alone(&rest) {
            parts.push(vec![island]);
            entangled = rest;
        }
    }
    if (2..=MOST_ENTANGLED).contains(&entangled.len()) {
        parts.extend(finest_partition(&entangled, &mut lasts_alone));
    } else if !entangled.is_empty() {
        parts.push(entangled);
    }
    parts.iter().map(|chosen| cells_of(0, chosen)).collect()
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
    let mut join = |a: usize, b: usize| {
        let [a, b] = [a, b].map(|number| root(&mut parents, number));
        parents[a.max(b)] = a.min(b);
    };
    let touch = |a: Cell, b: Cell| (a.x, a.y) == (b.x, b.y) || neighbours.contains(&(b.x - a.x, b.y - a.y));
    for (time, cells) in history.iter().enumerate() {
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
                        join(firsts[time] + index, firsts[other_time] + other);
                    }
                }
            }
        }
    }
    if is_cycle {
        (0..history[0].len()).for_each(|number| join(number, count - history[0].len() + number));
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
