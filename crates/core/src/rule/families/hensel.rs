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

fn letters(count: u32) -> impl Iterator<Item = (char, usize)> + Clone {
    let flipped = if count > 4 { Neighbourhood::Moore.mask() } else { 0 };
    LETTERS[count.min(8 - count) as usize].iter().map(move |&(letter, cells)| (letter, cells ^ flipped))
}

fn turns_and_reflections(cells: usize) -> impl Iterator<Item = usize> {
    const CLOCKWISE: [usize; 8] = [N, NE, E, SE, S, SW, W, NW];
    (0..8).map(move |symmetry| {
        let moved = |place: usize| CLOCKWISE[(2 * symmetry + if symmetry < 4 { place } else { 8 - place }) % 8];
        (0..8).filter(|&place| cells & CLOCKWISE[place] != 0).map(moved).sum()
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
        if neighbourhood != Neighbourhood::Moore && !narrowing.is_empty() {
            return Err("has letters after a count, which teem runs only with all eight neighbours".into());
        }
        let named = narrowing.strip_prefix('-').unwrap_or(narrowing);
        let mut arrangements = Vec::new();
        for letter in named.chars() {
            let Some((_, cells)) = letters(count).find(|&(known, _)| known == letter) else {
                let known: String = letters(count).map(|(letter, _)| letter).collect();
                let advice = if known.is_empty() { "no letters".into() } else { format!("only the letters {known}") };
                return Err(format!("has {count}{letter}, but in Hensel's notation {count} takes {advice}"));
            };
            arrangements.extend(turns_and_reflections(cells));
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
    let of_count = |count: u32| {
        let among = |wanted: bool| -> String {
            let narrowed = letters(count).filter(|_| neighbourhood == Neighbourhood::Moore);
            narrowed.filter(|&(_, cells)| lives(cells) == wanted).map(|(letter, _)| letter).collect()
        };
        let is_plain = |&cells: &usize| cells & !neighbourhood.mask() == 0 && cells.count_ones() == count;
        match (among(true), among(false)) {
            _ if !(0..=Table::FULL).filter(is_plain).any(&lives) => String::new(),
            (_, others) if others.is_empty() => count.to_string(),
            (chosen, others) if chosen.len() <= others.len() + 1 => format!("{count}{chosen}"),
            (_, others) => format!("{count}-{others}"),
        }
    };
    (0..=neighbourhood.neighbours()).map(of_count).collect()
}

#[cfg(test)]
#[test]
fn the_letters_name_every_arrangement_once() {
    for count in 1..8 {
        let classes =
            letters(count).map(|(_, cells)| turns_and_reflections(cells).collect::<std::collections::BTreeSet<_>>());
        let mut named: Vec<_> = classes.flatten().collect();
        named.sort_unstable();
        let all = (0..=Table::FULL).filter(|cells| cells & Table::CENTRE == 0 && cells.count_ones() == count);
        assert_eq!(named, all.collect::<Vec<_>>());
    }
}
