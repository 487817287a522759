//! From a group of cells to the objects in it. Ash has few distinct groups, so each is worked out once.

use super::apgcode::{Encoder, neighbours_in};
use super::separate;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use teem_core::board::Rect;
use teem_core::rule::Rule;
use teem_engines::isolation::{Cell, Isolator, LONGEST_PERIOD, bounds_of};

pub(crate) struct Object {
    pub apgcode: Rc<str>,
    pub population: usize,
    /// Round all its phases, or a spaceship's present one. It counts from the corner of its group.
    pub outline: Rect,
    pub moves: bool,
}

pub(crate) struct Identifier {
    isolator: Isolator,
    encoder: Encoder,
    neighbours: Vec<(i16, i16)>,
    /// The parity of the board's generation.
    odd: bool,
    known: FxHashMap<Vec<Cell>, Option<Rc<[Object]>>>,
    /// Of the objects in those groups, by their cells from their own corner.
    apgcodes: FxHashMap<Vec<Cell>, Rc<str>>,
    known_cells: usize,
}

impl Identifier {
    pub fn new(rule: &Rule, odd: bool) -> Self {
        let block = rule.block().expect("the census serves no other rules");
        let neighbours = neighbours_in(block);
        let encoder = Encoder::new(block);
        Self {
            isolator: Isolator::new(rule),
            encoder,
            neighbours,
            odd,
            known: FxHashMap::default(),
            apgcodes: FxHashMap::default(),
            known_cells: 0,
        }
    }

    /// `None` unless the cells are all still lifes, oscillators and spaceships.
    pub fn objects_in(&mut self, cells: &[Cell]) -> Option<Rc<[Object]>> {
        // A chaotic board rarely has the same group twice, so the cache is limited.
        const MOST_KNOWN_CELLS: usize = 1 << 22;
        if let Some(objects) = self.known.get(cells) {
            return objects.clone();
        }
        let parts = match self.isolator.cycle(cells, self.odd) {
            Some(cycle) => Some(separate::parts(&mut self.isolator, &cycle, self.odd, &self.neighbours)),
            None => self.passing(cells),
        };
        let objects: Option<Rc<[_]>> =
            parts.and_then(|parts| parts.iter().map(|part| self.object(part, LONGEST_PERIOD)).collect());
        if self.known_cells > MOST_KNOWN_CELLS {
            (self.known, self.apgcodes, self.known_cells) = Default::default();
        }
        self.known_cells += cells.len();
        self.known.insert(cells.to_vec(), objects.clone());
        objects
    }

    /// The same for cells that take up to so many generations to come back. It is slow, and is not remembered.
    pub fn objects_of_a_long_period(&mut self, cells: &[Cell], longest_period: usize) -> Option<Vec<Object>> {
        let cycle = self.isolator.cycle_within(cells, self.odd, longest_period)?;
        let parts = separate::parts(&mut self.isolator, &cycle, self.odd, &self.neighbours);
        parts.iter().map(|part| self.object(part, longest_period)).collect()
    }

    /// The islands, if they leave each other alone for a while, as when a glider just misses a block.
    fn passing(&mut self, cells: &[Cell]) -> Option<Vec<Vec<Cell>>> {
        const A_WHILE: usize = 8;
        let islands = separate::touching(cells, &self.neighbours);
        (islands.len() > 1).then_some(())?;
        let apart: Option<Vec<_>> =
            islands.iter().map(|island| self.isolator.after(island, self.odd, A_WHILE)).collect();
        let mut apart = apart?.concat();
        apart.sort_unstable();
        (self.isolator.after(cells, self.odd, A_WHILE)? == apart).then_some(islands)
    }

    fn object(&mut self, cells: &[Cell], longest_period: usize) -> Option<Object> {
        let cycle = self.isolator.cycle_within(cells, self.odd, longest_period)?;
        let phases = &cycle[1..];
        let moves = cycle.last() != cycle.first();
        let outline =
            if moves { bounds_of(cells) } else { phases.iter().map(|phase| bounds_of(phase)).reduce(Rect::union)? };
        let corner = bounds_of(cells);
        let from_the_corner =
            |cell: &Cell| Cell { x: cell.x - corner.left as i16, y: cell.y - corner.top as i16, ..*cell };
        let apgcode = self.apgcodes.entry(cells.iter().map(from_the_corner).collect());
        Some(Object {
            apgcode: apgcode.or_insert_with(|| self.encoder.apgcode(phases, !self.odd, moves).into()).clone(),
            population: cells.len(),
            outline,
            moves,
        })
    }
}
