//! The tiles of all the soups in hand. A soup's tiles are linked to each other, and last as long as it does.

use crate::sleep::tiling::{DIRECTIONS, HALO, Place, ROWS};
use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;
use teem_core::board::Rect;

/// A row is one word, with the tile's own cells from bit [`HALO`] on.
pub(super) const WIDTH: usize = 64 - 2 * HALO;
pub(super) const OWN_CELLS: u64 = ((1 << WIDTH) - 1) << HALO;

/// The corner of the tile at place (0, 0), which has the origin in its middle.
const CORNER: (i64, i64) = (-(WIDTH as i64) / 2, -(ROWS as i64) / 2);

pub(super) type Id = u32;

/// An empty tile that stands for all those that do not exist.
pub(super) const NOWHERE: Id = 0;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Rows(pub [u64; ROWS]);

#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    /// In the order of [`DIRECTIONS`].
    pub links: [Id; 8],
    pub place: Place,
    /// The last round for which it was listed.
    listed_for: u64,
    pub has_cells: bool,
    /// Whether its window had cells when it was last stepped. If not, it is empty all through a round.
    pub sees_cells: bool,
}

/// One soup's tiles.
#[derive(Default)]
pub(super) struct Plane {
    by_place: FxHashMap<Place, Id>,
    pub ids: Vec<Id>,
    /// How far from the origin they lie, in cells.
    pub reach: i64,
}

pub(super) struct Tiles {
    pub tiles: Vec<Tile>,
    pub cells: Vec<Rows>,
    /// The cells that have been alive while their soup was traced.
    pub envelopes: Vec<Rows>,
    free: Vec<Id>,
    /// The tiles for the next round, of the soups that run and of those that are traced.
    pub woken: Vec<Id>,
    pub woken_to_trace: Vec<Id>,
    next_round: u64,
}

pub(super) fn rect_of((column, row): Place) -> Rect {
    let (width, height) = (WIDTH as i64, ROWS as i64);
    Rect::new(CORNER.0 + i64::from(column) * width, CORNER.1 + i64::from(row) * height, width, height)
}

pub(super) fn place_of(x: i64, y: i64) -> Place {
    ((x - CORNER.0).div_euclid(WIDTH as i64) as i32, (y - CORNER.1).div_euclid(ROWS as i64) as i32)
}

impl Tiles {
    pub fn new() -> Self {
        Self {
            tiles: vec![Tile::default()],
            cells: vec![Rows::zeroed()],
            envelopes: vec![Rows::zeroed()],
            free: Vec::new(),
            woken: Vec::new(),
            woken_to_trace: Vec::new(),
            next_round: 1,
        }
    }

    #[inline(always)]
    pub fn tile(&self, id: Id) -> &Tile {
        &self.tiles[id as usize]
    }

    /// Hands over the tiles that have been woken.
    pub fn begin_round(&mut self, [running, traced]: &mut [Vec<Id>; 2]) {
        running.clear();
        traced.clear();
        std::mem::swap(running, &mut self.woken);
        std::mem::swap(traced, &mut self.woken_to_trace);
        self.next_round += 1;
    }

    #[inline(always)]
    pub fn wake(&mut self, id: Id) {
        let listed_for = std::mem::replace(&mut self.tiles[id as usize].listed_for, self.next_round);
        // A branch here could not be predicted.
        self.woken.push(id);
        self.woken.truncate(self.woken.len() - usize::from(listed_for == self.next_round));
    }

    /// `directions` has a bit for each of [`DIRECTIONS`].
    #[inline(always)]
    pub fn wake_neighbours(&mut self, id: Id, mut directions: u8, plane: &mut Plane) {
        while directions != 0 {
            let direction = directions.trailing_zeros() as usize;
            directions &= directions - 1;
            let tile = self.tile(id);
            let neighbour = match tile.links[direction] {
                NOWHERE => self.add(beside(tile.place, direction), plane),
                neighbour => neighbour,
            };
            self.wake(neighbour);
        }
    }

    pub fn find_or_add(&mut self, place: Place, plane: &mut Plane) -> Id {
        plane.by_place.get(&place).copied().unwrap_or_else(|| self.add(place, plane))
    }

    #[inline(never)]
    fn add(&mut self, place: Place, plane: &mut Plane) -> Id {
        let id = self.free.pop().unwrap_or_else(|| {
            self.tiles.push(Tile::default());
            self.cells.push(Rows::zeroed());
            self.envelopes.push(Rows::zeroed());
            self.tiles.len() as Id - 1
        });
        let mut links = [NOWHERE; 8];
        for (direction, link) in links.iter_mut().enumerate() {
            if let Some(&neighbour) = plane.by_place.get(&beside(place, direction)) {
                *link = neighbour;
                self.tiles[neighbour as usize].links[7 - direction] = id;
            }
        }
        self.tiles[id as usize] = Tile { links, place, ..Tile::default() };
        self.envelopes[id as usize] = Rows::zeroed();
        let rect = rect_of(place);
        plane.reach = plane.reach.max(rect.left.abs()).max(rect.top.abs());
        plane.by_place.insert(place, id);
        plane.ids.push(id);
        id
    }

    pub fn empty(&mut self, id: Id) {
        if std::mem::take(&mut self.tiles[id as usize].has_cells) {
            self.cells[id as usize] = Rows::zeroed();
        }
    }

    pub fn remove_all(&mut self, plane: &mut Plane) {
        plane.ids.iter().for_each(|&id| self.empty(id));
        self.free.append(&mut plane.ids);
        plane.by_place.clear();
        plane.reach = 0;
    }

    /// The rectangle round the cells of a tile that has some.
    pub fn bounds(&self, id: Id) -> Rect {
        let rows = &self.cells[id as usize].0;
        let columns = rows.iter().fold(0, |columns, row| columns | row);
        let top = rows.iter().position(|&row| row != 0).unwrap_or(0) as i64;
        let bottom = rows.iter().rposition(|&row| row != 0).unwrap_or(0) as i64 + 1;
        let across = i64::from(columns.trailing_zeros())..64 - i64::from(columns.leading_zeros());
        let rect = rect_of(self.tile(id).place);
        Rect::spanning(across, top..bottom).moved(rect.left - HALO as i64, rect.top)
    }
}

fn beside((column, row): Place, direction: usize) -> Place {
    (column + DIRECTIONS[direction].0, row + DIRECTIONS[direction].1)
}
