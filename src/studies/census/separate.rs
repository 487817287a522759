//! Splitting cells that repeat together into the most parts that each do the same alone.
//!
//! Cells that touch, in one generation or from one to the next, form an island. Two blocks side by side are two
//! islands and two objects. An aircraft carrier is two islands and one object, since neither lasts alone.

use super::isolation::{Cell, Isolator};
use std::collections::HashMap;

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
    let places =
        history.iter().enumerate().flat_map(|(time, cells)| cells.iter().map(move |cell| (time, cell.x, cell.y)));
    let numbers: HashMap<_, _> = places.clone().zip(0..).collect();
    let mut parents: Vec<usize> = (0..numbers.len()).collect();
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
    for (number, (time, x, y)) in places.enumerate() {
        let near =
            neighbours.iter().chain(&[(0, 0)]).flat_map(|(dx, dy)| [time, time + 1].map(|time| (time, x + dx, y + dy)));
        near.filter_map(|place| numbers.get(&place)).for_each(|&other| join(number, other));
        if is_cycle && time == 0 {
            join(number, numbers.len() - history[0].len() + number);
        }
    }
    let mut roots = (0..numbers.len()).map(|number| root(&mut parents, number));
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
