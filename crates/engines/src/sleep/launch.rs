//! Moving spaceships from the tiles to the fleet, and back.
//!
//! What escapes makes new tiles as it goes, so only those are searched. A small object that is alone in its tiles is
//! run by itself for a lap, and the answer is remembered. A ship with a clear course is lifted out, and its tiles go.
//! Every tile that is made later is checked against the fleet, and a ship that is heading for it is put back.

use super::Tiles;
use super::fleet::{Fleet, Kind, LAP};
use super::store::Id;
use super::tiling::{Ends, HALO, ROWS, TileSize, each_place};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use teem_core::board::{Bitmap, Cells, Edges, Grid, Rect, Size, bit_range};
use teem_core::error::{Error, Result};

/// The generations between two searches.
const SEARCH_INTERVAL: u64 = 4 * LAP;

/// The longest side and the highest population of an object that is tried as a ship. Ships that fly close together
/// count as one.
const LONGEST_SIDE: i64 = 48;
const MOST_CELLS: u32 = 32;

/// The ships whose courses one search checks. A check may look at every tile, so a stream of many thousand gliders
/// would cost more than stepping it. A ship that is passed over makes new tiles, and is found again.
pub(super) const MOST_COURSES: usize = 64;

const MOST_KNOWN_OBJECTS: usize = 1 << 12;

/// The fleet, and what is needed to add to it.
#[derive(Default)]
pub(super) struct Shipyard {
    pub fleet: Fleet,
    /// The tiles made since the last search, and how many of them the fleet has been checked against.
    pub new_tiles: Vec<Id>,
    checked: usize,
    /// The courses that the present search has checked.
    courses: usize,
    /// It encloses every tile.
    reach: Rect,
    /// By the rows of an object's planes.
    known: FxHashMap<Vec<u64>, Option<Arc<Kind>>>,
}

impl Tiles {
    /// From now on, ships that escape on the plane leave their tiles. The cells, the rule and the parity are then
    /// not to be changed, and `read` and `survey` leave the ships out.
    pub fn let_ships_escape(&mut self) {
        assert_eq!(self.phase, 0, "laps begin with rounds");
        let is_the_plane =
            [self.store.tiling.across, self.store.tiling.down].iter().all(|cuts| cuts.ends == Ends::Endless);
        self.shipyard = is_the_plane.then(|| Shipyard { new_tiles: self.store.all().collect(), ..Shipyard::default() });
    }

    /// The ships that have left their tiles.
    pub(super) fn fleet(&self) -> Option<&Fleet> {
        self.shipyard.as_ref().map(|shipyard| &shipyard.fleet)
    }

    /// How many ships are in the fleet.
    pub fn escaped_ships(&self) -> usize {
        self.fleet().map_or(0, Fleet::len)
    }

    /// The generations that the fleet can still follow.
    pub(super) fn range_of_the_fleet(&mut self) -> Result<u64> {
        let Some(Shipyard { fleet, .. }) = &mut self.shipyard else { return Ok(u64::MAX) };
        if fleet.len() == 0 {
            fleet.clock %= SEARCH_INTERVAL;
        }
        let left = Fleet::LAST_GENERATION - fleet.clock;
        if left > 0 { Ok(left) } else { Err(Error::memory("the pattern has spread further than tiles reach")) }
    }

    /// Puts back one ship that is heading for a new tile, and says whether there was one.
    pub(super) fn recall_a_ship(&mut self) -> Result<bool> {
        let Some(shipyard) = &mut self.shipyard else { return Ok(false) };
        while let Some(&id) = shipyard.new_tiles.get(shipyard.checked) {
            let cells = self.store.tiling.cells_of(self.store.tile(id).place);
            shipyard.reach = shipyard.reach.union(cells);
            let Some(index) = shipyard.fleet.bound_for(cells) else {
                shipyard.checked += 1;
                continue;
            };
            let planes = shipyard.fleet.planes_of(index, self.kernel.rule.planes);
            // Once its tiles exist, writing it cannot fail.
            each_place(self.store.tiling.covering(planes[0].rect()))
                .try_for_each(|place| self.wake(place).map(drop))?;
            self.write(&planes)?;
            self.shipyard.iter_mut().for_each(|shipyard| shipyard.fleet.remove(index));
            return Ok(true);
        }
        Ok(false)
    }

    /// The round must be ready, and stays so.
    pub(super) fn launch_ships(&mut self) {
        let is_due = |shipyard: &mut Shipyard| shipyard.fleet.clock.is_multiple_of(SEARCH_INTERVAL);
        let Some(mut shipyard) = self.shipyard.take_if(is_due) else { return };
        let ships = shipyard.fleet.len();
        shipyard.checked = 0;
        shipyard.courses = 0;
        for id in std::mem::take(&mut shipyard.new_tiles) {
            // A ship may not have got into the tile yet, but then it is in the one that woke this.
            if self.store.tile(id).exists && !shipyard.fleet.is_full() && shipyard.courses < MOST_COURSES {
                self.launch_from(id, &mut shipyard);
            }
        }
        if shipyard.fleet.len() > ships {
            self.awake.retain(|&id| self.store.tile(id).exists);
        }
        self.shipyard = Some(shipyard);
    }

    fn launch_from(&mut self, id: Id, shipyard: &mut Shipyard) -> Option<()> {
        let is_small = |rect: &Rect| rect.width().max(rect.height()) <= LONGEST_SIDE;
        let mut object = self.live_bounds(self.cells_of(id).grown(HALO as i64)).filter(is_small)?;
        // The tiles whose windows it lies in are to go, so it takes in whatever else those hold.
        let own = loop {
            let own = self.store.covering(object.grown(HALO as i64));
            let windows = own.iter().map(|&id| self.cells_of(id)).reduce(Rect::union)?.grown(HALO as i64);
            let all = self.live_bounds(windows).filter(is_small)?;
            if std::mem::replace(&mut object, all) == all {
                break own;
            }
        };

        let kind = self.kind_of(object, shipyard)?;
        shipyard.courses += 1;
        let ship = shipyard.fleet.enlist(kind, (object.left, object.top))?;
        let course = shipyard.fleet.course_of(&ship);
        let is_in_the_way = |other| !own.contains(&other) && course.meets(self.cells_of(other));
        if self.store.any_covering(course.until_beyond(shipyard.reach), is_in_the_way) {
            return None;
        }
        shipyard.fleet.add(ship);
        for id in own {
            self.store.planes_mut(id).fill([0; ROWS]);
            self.remove(id);
        }
        Some(())
    }

    /// The bounds of the cells within `rect`, at the start of the round.
    fn live_bounds(&self, rect: Rect) -> Option<Rect> {
        let mut bounds = None;
        for id in self.store.covering(rect) {
            let own = self.cells_of(id);
            let origin = own.left - HALO as i64;
            let within = bit_range(rect.left - origin, rect.right - origin);
            let first = own.top.max(rect.top);
            let rows = &self.store.present().planes(id)[0]
                [(first - own.top) as usize..(own.bottom.min(rect.bottom) - own.top) as usize];
            let columns = rows.iter().fold(0, |columns, row| columns | row) & within;
            let Some(top) = rows.iter().position(|row| row & within != 0) else { continue };
            let bottom = rows.iter().rposition(|row| row & within != 0).unwrap_or(top);
            let found = Rect::spanning(
                origin + i64::from(columns.trailing_zeros())..origin + 64 - i64::from(columns.leading_zeros()),
                first + top as i64..first + bottom as i64 + 1,
            );
            bounds = Some(bounds.map_or(found, |bounds: Rect| bounds.union(found)));
        }
        bounds
    }

    /// What the cells within `object` are when moved to the origin, if they are a ship.
    fn kind_of(&self, object: Rect, shipyard: &mut Shipyard) -> Option<Arc<Kind>> {
        let planes = self.read(object);
        let rows: Vec<_> = planes.iter().flat_map(|plane| object.rows().map(|y| plane.word(object.left, y))).collect();
        let height = object.height() as usize;
        if rows[..height].iter().map(|row| row.count_ones()).sum::<u32>() > MOST_CELLS {
            return None;
        }
        if shipyard.known.len() >= MOST_KNOWN_OBJECTS {
            shipyard.known.clear();
        }
        let try_out = |rows: &Vec<u64>| {
            let mut planes = Bitmap::planes(Rect::new(0, 0, object.width(), object.height()), planes.len());
            for (plane, rows) in planes.iter_mut().zip(rows.chunks(height)) {
                (0..).zip(rows).for_each(|(y, &bits)| plane.add_word(0, y, bits));
            }
            // Most objects are not ships, and one look after a lap shows that.
            Kind::of(self.fly_alone(&planes, LAP).ok()?)?;
            Kind::of(self.fly_alone(&planes, 1).ok()?).map(Arc::new)
        };
        shipyard.known.entry(rows).or_insert_with_key(try_out).clone()
    }

    /// Every `step`th generation of a lap, and the one after the lap.
    fn fly_alone(&self, planes: &[Bitmap], step: u64) -> Result<Vec<Cells>> {
        let plane = Grid::new(Size::square(1), Edges::Infinite);
        let mut alone = Tiles::new(plane, self.kernel.rule.clone(), TileSize::default(), self.crew.clone(), u64::MAX);
        alone.set_parity(self.odd)?;
        alone.write(planes)?;
        let mut phases = Vec::new();
        for index in 0..=LAP / step {
            alone.advance(step.min(index * step), usize::MAX, None)?;
            let mut cells = Cells::default();
            cells.append(&alone.read(planes[0].rect().grown(LAP as i64)));
            phases.push(cells);
        }
        Ok(phases)
    }
}
