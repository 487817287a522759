//! Birth and survival conditions: counts, each of which Hensel's letters may narrow to some arrangements.

use crate::rule::{Neighbourhood, Table};

const NW: usize = 0b100_000_000;
const N: usize = 0b010_000_000;
const NE: usize = 0b001_000_000;
const W: usize = 0b000_100_000;
const E: usize = 0b000_001_000;
const SW: usize = 0b000_000_100;
const S: usize = 0b000_000_010;
const SE: usize = 0b000_000_001;

/// For 1 to 4 neighbours, each letter and one of its arrangements. Higher counts are their complements.
#[rustfmt::skip]
const LETTERS: [&[(char, usize)]; 5] = [
    &[],
    &[('c', NW), ('e', N)],
    &[('a', NW | N), ('c', NW | NE), ('e', N | W), ('i', W | E), ('k', NW | E), ('n', NE | SW)],
    &[
        ('a', NW | N | W), ('c', NW | NE | SW), ('e', N | W | E), ('i', NW | N | NE), ('j', N | NE | W),
        ('k', N | E | SW), ('n', NW | NE | W), ('q', N | NE | SW), ('r', NW | W | E), ('y', NW | E | SW),
    ],
    &[
        ('a', NW | N | NE | W), ('c', NW | NE | SW | SE), ('e', N | W | E | S), ('i', NW | NE | W | E),
        ('j', N | W | E | SW), ('k', NW | N | E | SW), ('n', NW | N | NE | SW), ('q', N | NE | E | SW),
        ('r', NW | N | W | E), ('t', NW | W | E | SW), ('w', N | NE | W | SW), ('y', NW | NE | E | SW),
        ('z', NE | W | E | SW),
    ],
];

/// The same for 2 and 3 of the six neighbours on a hexagonal grid.
#[rustfmt::skip]
const HEXAGONAL_LETTERS: [&[(char, usize)]; 4] = [
    &[],
    &[],
    &[('o', N | E), ('m', N | SE), ('p', N | S)],
    &[('o', N | E | SE), ('m', N | E | S), ('p', N | SE | W)],
];

fn letters(count: u32, neighbourhood: Neighbourhood) -> impl Iterator<Item = (char, usize)> + Clone {
    let others = neighbourhood.neighbours() - count;
    let flipped = if count > others { neighbourhood.mask() } else { 0 };
    let letters = match neighbourhood {
        Neighbourhood::Moore => LETTERS[count.min(others) as usize],
        Neighbourhood::Hexagonal => HEXAGONAL_LETTERS[count.min(others) as usize],
        Neighbourhood::VonNeumann => &[],
    };
    letters.iter().map(move |&(letter, cells)| (letter, cells ^ flipped))
}

fn turns_and_reflections(cells: usize, neighbourhood: Neighbourhood) -> impl Iterator<Item = usize> {
    // The neighbours in clockwise order, and the places that one turn moves them by.
    let (ring, step): (&[usize], usize) = match neighbourhood {
        Neighbourhood::Hexagonal => (&[N, E, SE, S, W, NW], 1),
        _ => (&[N, NE, E, SE, S, SW, W, NW], 2),
    };
    let length = ring.len();
    let symmetries = (0..length).step_by(step).flat_map(|turn| [(turn, false), (turn, true)]);
    symmetries.map(move |(turn, reflects)| {
        let moved = |place: usize| ring[(turn + if reflects { length - place } else { place }) % length];
        (0..length).filter(|&place| cells & ring[place] != 0).map(moved).sum()
    })
}

/// The neighbourhoods that a lower-case condition such as `2-a3` selects, whatever their centre.
pub(super) fn parse(mut text: &str, neighbourhood: Neighbourhood) -> Result<Table, String> {
    let mut selected = [false; Table::FULL + 1];
    let most = neighbourhood.neighbours();
    while let Some(count) = text.chars().next().and_then(|digit| digit.to_digit(10)) {
        let (narrowing, rest) =
            text[1..].split_at(text[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(text.len() - 1));
        if count > most {
            return Err(format!("counts {count} neighbours, but a cell has {most}: use the digits 0 to {most}"));
        }
        let named = narrowing.strip_prefix('-').unwrap_or(narrowing);
        let mut arrangements = Vec::new();
        for letter in named.chars() {
            let Some((_, cells)) = letters(count, neighbourhood).find(|&(known, _)| known == letter) else {
                let known: String = letters(count, neighbourhood).map(|(letter, _)| letter).collect();
                let advice = if known.is_empty() { "no letters".into() } else { format!("only the letters {known}") };
                return Err(format!("has {count}{letter}, but with this neighbourhood {count} takes {advice}"));
            };
            arrangements.extend(turns_and_reflections(cells, neighbourhood));
        }
        let excludes = named.is_empty() || narrowing.starts_with('-');
        for cells in (0..=Table::FULL).filter(|cells| cells.count_ones() == count) {
            selected[cells] |= arrangements.contains(&cells) != excludes;
        }
        text = rest;
    }
    Ok(Table::from_fn(|cells| selected[cells & neighbourhood.mask()]))
}

/// The shortest condition for the cells that `lives` accepts.
pub(super) fn print(lives: impl Fn(usize) -> bool, neighbourhood: Neighbourhood) -> String {
    // On a tie, Golly lists the letters, and LifeViewer those that a hexagonal rule leaves out.
    let minus_sign = usize::from(neighbourhood == Neighbourhood::Moore);
    let of_count = |count: u32| {
        let among = |wanted: bool| -> String {
            let chosen = letters(count, neighbourhood).filter(|&(_, cells)| lives(cells) == wanted);
            chosen.map(|(letter, _)| letter).collect()
        };
        let is_plain = |&cells: &usize| cells & !neighbourhood.mask() == 0 && cells.count_ones() == count;
        match (among(true), among(false)) {
            _ if !(0..=Table::FULL).filter(is_plain).any(&lives) => String::new(),
            (_, others) if others.is_empty() => count.to_string(),
            (chosen, others) if chosen.len() <= others.len() + minus_sign => format!("{count}{chosen}"),
            (_, others) => format!("{count}-{others}"),
        }
    };
    (0..=neighbourhood.neighbours()).map(of_count).collect()
}

#[cfg(test)]
#[test]
fn the_letters_name_every_arrangement_once() {
    for (neighbourhood, counts) in [(Neighbourhood::Moore, 1..8), (Neighbourhood::Hexagonal, 2..5)] {
        for count in counts {
            let class = |(_, cells)| std::collections::BTreeSet::from_iter(turns_and_reflections(cells, neighbourhood));
            let mut named: Vec<_> = letters(count, neighbourhood).flat_map(class).collect();
            named.sort_unstable();
            let all =
                (0..=Table::FULL).filter(|cells| cells & !neighbourhood.mask() == 0 && cells.count_ones() == count);
            assert_eq!(named, all.collect::<Vec<_>>());
        }
    }
}
