//! Recognising ash that repeats while spaceships fly away from it.
//!
//! The cells are split into spaceships and the rest, which gives a model that can be drawn at any
//! generation. It is believed only if the real pattern still matches it once every two parts that move
//! differently have drawn apart for good, and matches it again a whole period of all the parts later.

use crate::simulation::Simulation;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::collections::{HashMap, HashSet};
use teem_core::board::{Cells, Rect, Tree};
use teem_core::error::Result;
use teem_core::platform::memory::{available, check_room};
use teem_engines::cpu::CpuConfig;
use teem_engines::hashlife::HashLife;

const MOST_CELLS: u64 = 2_000_000;
/// What a cell takes while the cells are sorted into clusters.
const BYTES_A_CELL: u64 = 64;
const WIDEST: i64 = 1 << 50;
const MOST_SHIPS: usize = 10_000;
const LARGEST_SHIP: usize = 200;
const LONGEST_SHIP_PERIOD: u64 = 32;

/// The periods of all the oscillators that soups commonly leave divide this.
const COMMON_PERIOD: u64 = 120;

/// Small ash is also tried for every period up to this.
const LONGEST_ASH_PERIOD: u64 = 256;
pub(super) const SMALL_ASH: usize = 20_000;

type GoOn<'a> = &'a mut dyn FnMut() -> bool;

/// Cells that come back after `phases.len()` generations, moved by `drift`.
#[derive(Clone)]
struct Part {
    phases: std::rc::Rc<[Cells]>,
    drift: [i64; 2],
    offset: [i64; 2],
}

impl Part {
    fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    /// Only its signs mean anything.
    fn speed_relative_to(&self, other: &Self) -> [i64; 2] {
        [0, 1].map(|axis| self.drift[axis] * other.period() - other.drift[axis] * self.period())
    }

    fn offset_after(&self, generations: i64) -> [i64; 2] {
        [0, 1].map(|axis| self.offset[axis] + self.drift[axis] * generations.div_euclid(self.period()))
    }

    /// All that it touches or affects within a period of that time.
    fn reach_after(&self, generations: i64) -> Option<Rect> {
        let [x, y] = self.offset_after(generations);
        let bounds = self.phases.iter().filter_map(Cells::bounds).reduce(Rect::union)?;
        Some(bounds.moved(x, y).grown(1 + 2 * self.drift[0].abs().max(self.drift[1].abs())))
    }
}

pub(super) struct Model {
    /// The ash, then the spaceships.
    parts: Vec<Part>,
    /// Where the parts' origin lies on the plane.
    origin: (BigInt, BigInt),
}

impl Model {
    /// The model of the present board, if it provably holds from now on. `None` too if `go_on` stops the proof.
    pub fn of(simulation: &mut Simulation, go_on: GoOn<'_>) -> Result<Option<Self>> {
        let population = simulation.population()?.to_u64().filter(|&population| population <= MOST_CELLS);
        let Some(population) = population else { return Ok(None) };
        check_room("a model of the pattern", population * BYTES_A_CELL)?;
        let tree = simulation.unmarked_board().to_tree()?;
        let most_bytes = simulation.spare_bytes().min(available() / 2);
        let hashlife =
            |tree| HashLife::new(tree, simulation.rule().of_live_cells(), CpuConfig::new(Some(1)), most_bytes);
        let mut whole = hashlife(tree);
        let origin = whole.tree.move_to_origin();
        let bounds = whole.tree.extent().and_then(|extent| extent.near());
        let Some(bounds) = bounds.filter(|rect| rect.width().max(rect.height()) < WIDEST) else { return Ok(None) };
        let cells = whole.tree.cells(bounds, usize::MAX).unwrap_or_default();
        let Some(model) = Self::guess(&cells, &mut hashlife(Tree::default()), go_on)? else { return Ok(None) };
        // By then even slow spaceships have crossed all that lay in their way.
        let far = (64 * (bounds.width().max(bounds.height()) as u64 + 32)).next_power_of_two();
        let all_periods = model
            .parts
            .iter()
            .fold(1, |all, part| (1..).map(|times| all * times).find(|all| all % part.period() == 0).unwrap_or(all));
        if !model.has_drawn_apart(far as i64) {
            return Ok(None);
        }
        for (step, generation) in [(far, far as i64), (all_periods as u64, far as i64 + all_periods)] {
            if !whole.advance_while(step, go_on)? || !whole.tree.matches(&model.after(generation)) {
                return Ok(None);
            }
        }
        Ok(Some(Self { origin, ..model }))
    }

    pub fn period(&self) -> u64 {
        self.parts[0].period() as u64
    }

    /// The cells some generations on, or back.
    pub fn after(&self, generations: i64) -> Tree {
        let mut tree = Tree::default();
        for part in &self.parts {
            let [dx, dy] = part.offset_after(generations);
            let phase = generations.rem_euclid(part.period()) as usize;
            tree.paint(&part.phases[phase], (dx, dy), true);
        }
        tree.translate(&self.origin.0, &self.origin.1);
        tree
    }

    fn guess(cells: &Cells, bench: &mut HashLife, go_on: GoOn<'_>) -> Result<Option<Self>> {
        let mut ships = Vec::new();
        let mut ash = Vec::new();
        let mut known = HashMap::new();
        let Some(clusters) = clusters(cells, go_on) else { return Ok(None) };
        for cluster in clusters {
            let offset = cluster.iter().fold([i64::MAX; 2], |[left, top], &(x, y)| [left.min(x), top.min(y)]);
            let ship = match cluster.len() {
                3..=LARGEST_SHIP => {
                    let mut shape: Vec<_> = cluster.iter().map(|&(x, y)| (x - offset[0], y - offset[1])).collect();
                    shape.sort_unstable();
                    if !known.contains_key(&shape) {
                        let part = recurring(shape.iter().copied().collect(), LONGEST_SHIP_PERIOD, bench, go_on)?;
                        if !go_on() {
                            return Ok(None);
                        }
                        known.insert(shape.clone(), part.filter(|part| part.drift != [0; 2]));
                    }
                    known[&shape].clone()
                }
                _ => None,
            };
            match ship {
                Some(ship) => ships.push(Part { offset, ..ship }),
                None => ash.extend(cluster),
            }
        }
        // A flotilla with no ash is itself a spaceship.
        let is_flotilla = ash.is_empty() && ships.iter().all(|ship| ship.speed_relative_to(&ships[0]) == [0; 2]);
        if is_flotilla || !(1..=MOST_SHIPS).contains(&ships.len()) {
            return Ok(None);
        }
        let is_small = ash.len() <= SMALL_ASH;
        let ash = ash.into_iter().collect::<Cells>();
        if !is_small {
            load(bench, &ash);
            let before = bench.tree.compacted();
            if !bench.advance_while(COMMON_PERIOD, go_on)? || !bench.tree.matches(&before) {
                return Ok(None);
            }
        }
        let ash = recurring(ash, LONGEST_ASH_PERIOD, bench, go_on)?.filter(|ash| ash.drift == [0; 2]);
        Ok(ash.map(|ash| Self { parts: [ash].into_iter().chain(ships).collect(), origin: Default::default() }))
    }

    /// Whether every two parts of different velocities lie apart along an axis on which they are not closing.
    fn has_drawn_apart(&self, generations: i64) -> bool {
        let placed: Vec<_> =
            self.parts.iter().filter_map(|part| Some((part, part.reach_after(generations)?))).collect();
        placed.iter().enumerate().all(|(index, (a, here))| {
            placed[..index].iter().all(|(b, there)| {
                let [dx, dy] = b.speed_relative_to(a);
                (dx, dy) == (0, 0)
                    || dx >= 0 && there.left >= here.right
                    || dx <= 0 && there.right <= here.left
                    || dy >= 0 && there.top >= here.bottom
                    || dy <= 0 && there.bottom <= here.top
            })
        })
    }
}

fn load(bench: &mut HashLife, cells: &Cells) {
    bench.tree.clear(Rect::PLANE);
    bench.tree.shrink();
    bench.tree.paint(cells, (0, 0), true);
}

/// The cells as a part, if left alone they come back within `longest` generations.
fn recurring(cells: Cells, longest: u64, bench: &mut HashLife, go_on: GoOn<'_>) -> Result<Option<Part>> {
    load(bench, &cells);
    let from = cells.bounds().unwrap_or_default();
    let mut phases = vec![cells];
    for _ in 0..longest {
        if !(go_on() && bench.advance_while(1, go_on)?) {
            break;
        }
        let cells = bench.tree.cells(Rect::PLANE, usize::MAX).unwrap_or_default();
        let to = cells.bounds().unwrap_or_default();
        let drift = [to.left - from.left, to.top - from.top];
        if to == from.moved(drift[0], drift[1]) && phases[0].moved(drift[0], drift[1]) == cells {
            return Ok(Some(Part { phases: phases.into(), drift, offset: [0; 2] }));
        }
        phases.push(cells);
    }
    Ok(None)
}

/// Groups of cells that are within two of each other, and so share a neighbour. `None` if `go_on` stops it.
fn clusters(cells: &Cells, go_on: GoOn<'_>) -> Option<Vec<Vec<(i64, i64)>>> {
    const CELLS_BETWEEN_QUESTIONS: usize = 1 << 14;
    let mut ungrouped: HashSet<_> = cells.positions().collect();
    let mut clusters = Vec::new();
    let mut searched_in_all = 0usize;
    for first in cells.positions() {
        let mut cluster = Vec::from_iter(ungrouped.take(&first));
        let mut searched = 0;
        while let Some(&(x, y)) = cluster.get(searched) {
            cluster.extend(Rect::new(x - 2, y - 2, 5, 5).positions().filter(|near| ungrouped.remove(near)));
            searched += 1;
            searched_in_all += 1;
            if searched_in_all.is_multiple_of(CELLS_BETWEEN_QUESTIONS) && !go_on() {
                return None;
            }
        }
        if !cluster.is_empty() {
            clusters.push(cluster);
        }
    }
    Some(clusters)
}
