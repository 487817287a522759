//! The figures of cells that come back.

use crate::simulation::Simulation;
use crate::studies::census::name_object;
use rustc_hash::FxHashMap;
use teem_core::board::{Cells, Rect};
use teem_core::error::{Error, Result};
use teem_core::rule::MOST_PLANES;

/// The most that one generation may take, and all that are kept for an apgcode.
const MOST_BYTES: usize = 64 << 20;
const MOST_BYTES_FOR_AN_APGCODE: usize = 4 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cycle {
    pub period: u64,
    pub displacement: [i64; 2],
    /// The mean number of cells that change in a generation.
    pub heat: f64,
    /// Of the cells that are ever occupied, the share that change. A spaceship has none.
    pub volatility: Option<f64>,
    /// The least and the greatest.
    pub populations: [u64; 2],
    /// Round all the phases of an oscillator. A spaceship's is that of its widest and its tallest.
    pub bounding_box: [i64; 2],
    pub apgcode: Option<String>,
    pub name: Option<&'static str>,
}

/// For each word's position, its bit planes.
type Words = FxHashMap<(i64, i64), [u64; MOST_PLANES]>;

fn words_of(cells: &Cells) -> Words {
    let mut words = Words::default();
    for (index, plane) in cells.planes().enumerate() {
        plane.words().for_each(|(x, y, bits)| words.entry((x, y)).or_default()[index] = bits);
    }
    words
}

/// The cells that differ, by the position of their word.
fn changes<'a>(before: &'a Words, after: &'a Words) -> impl Iterator<Item = ((i64, i64), u64)> + 'a {
    let positions = before.keys().chain(after.keys().filter(|position| !before.contains_key(position)));
    positions.map(move |position| {
        let [old, new] = [before, after].map(|words| words.get(position).copied().unwrap_or_default());
        (*position, old.iter().zip(new).fold(0, |changed, (old, new)| changed | old ^ new))
    })
}

fn count(words: impl Iterator<Item = u64>) -> u64 {
    words.map(|bits| u64::from(bits.count_ones())).sum()
}

impl Cycle {
    /// Steps the simulation through one period. `None` if `go_on` stopped it.
    pub(super) fn measure(
        simulation: &mut Simulation,
        period: u64,
        displacement: [i64; 2],
        go_on: &dyn Fn() -> bool,
    ) -> Result<Option<Self>> {
        let facts = simulation.facts().without_marks();
        let read = |simulation: &mut Simulation| {
            let cells = simulation.live_board().cells(Rect::PLANE, MOST_BYTES)?;
            cells.ok_or_else(|| Error::memory(format!("it has period {period}, but too many cells to measure")))
        };
        let mut tally = Tally::default();
        let mut cells = read(simulation)?;
        for _ in 0..period {
            if !go_on() {
                return Ok(None);
            }
            simulation.advance(1)?;
            let next = read(simulation)?;
            tally.add(std::mem::replace(&mut cells, next), &cells);
        }
        let moves = displacement != [0; 2];
        let has_apgcode = facts.grid.is_plane() && tally.phases.len() as u64 == period;
        let named = has_apgcode.then(|| name_object(&facts.rule, &tally.phases, facts.generation.bit(0), moves));
        let (apgcode, name) = named.flatten().unzip();
        let covered = tally.covered.unwrap_or_default();
        let ever_occupied = count(tally.ever_occupied.into_values()).max(1);
        Ok(Some(Self {
            period,
            displacement,
            heat: tally.changes as f64 / period as f64,
            volatility: (!moves).then(|| count(tally.rotor.into_values()) as f64 / ever_occupied as f64),
            populations: tally.populations.unwrap_or_default(),
            bounding_box: if moves { tally.longest_sides } else { [covered.width(), covered.height()] },
            apgcode,
            name: name.flatten(),
        }))
    }

    /// As Life's literature writes it, such as "2c/5 orthogonal", if it moves.
    pub fn speed(&self) -> Option<String> {
        let [dx, dy] = self.displacement.map(i64::unsigned_abs);
        let (far, near) = (dx.max(dy), dx.min(dy));
        let divides_all = |&factor: &u64| [far, near, self.period].iter().all(|number| number.is_multiple_of(factor));
        let factor = (1..=far).rev().find(divides_all)?;
        let [far, near, period] = [far, near, self.period].map(|number| number / factor);
        let per = if period == 1 { String::new() } else { format!("/{period}") };
        let cells = if far == 1 { String::new() } else { far.to_string() };
        Some(match near {
            0 => format!("{cells}c{per} orthogonal"),
            _ if near == far => format!("{cells}c{per} diagonal"),
            _ => format!("({far},{near})c{per} oblique"),
        })
    }
}

/// What the phases so far add up to.
#[derive(Default)]
struct Tally {
    changes: u64,
    /// The cells that ever change.
    rotor: FxHashMap<(i64, i64), u64>,
    ever_occupied: FxHashMap<(i64, i64), u64>,
    populations: Option<[u64; 2]>,
    covered: Option<Rect>,
    longest_sides: [i64; 2],
    /// The first ones, as far as there is room for them.
    phases: Vec<Cells>,
    bytes: usize,
}

impl Tally {
    fn add(&mut self, phase: Cells, next: &Cells) {
        for (position, changed) in changes(&words_of(&phase), &words_of(next)) {
            self.changes += u64::from(changed.count_ones());
            *self.rotor.entry(position).or_default() |= changed;
        }
        phase.words().for_each(|(x, y, bits)| *self.ever_occupied.entry((x, y)).or_default() |= bits);
        let population = count(phase.words().map(|(.., bits)| bits));
        let [least, greatest] = self.populations.unwrap_or([population; 2]);
        self.populations = Some([least.min(population), greatest.max(population)]);
        if let Some(bounds) = phase.bounds() {
            self.covered = Some(self.covered.map_or(bounds, |covered| covered.union(bounds)));
            self.longest_sides =
                [self.longest_sides[0].max(bounds.width()), self.longest_sides[1].max(bounds.height())];
        }
        self.bytes += phase.size_in_bytes();
        if self.bytes <= MOST_BYTES_FOR_AN_APGCODE {
            self.phases.push(phase);
        }
    }
}
