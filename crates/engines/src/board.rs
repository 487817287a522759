//! Reading and measuring a world's cells where they lie.

use super::Engine;
use num_bigint::{BigInt, BigUint};
use std::sync::Arc;
use teem_core::board::{Bitmap, BoardCopy, Cells, Content, Extent, Grid, Measures, Rect, Survey, Tree};
use teem_core::error::Result;

/// How far a pattern has moved along x and y.
pub type Displacement = (BigInt, BigInt);

pub struct Board<'a> {
    pub grid: Grid,
    /// The rule's bit planes.
    pub planes: usize,
    /// Whether the cells of an endless board are other cells once they are moved by an odd number of steps.
    pub keeps_parity: bool,
    pub storage: Storage<'a>,
}

pub enum Storage<'a> {
    /// A bounded board.
    Packed(Packed<'a>),
    /// The plane, or a tube. Reading a tree can add nodes to it, but must leave its cells as they are.
    Tree(&'a mut Tree),
}

/// An engine whose board lies with several ranks. No one of them has room for a copy, or the time to read it all.
pub trait Spread {
    /// A copy that stays with the ranks.
    fn copy(&mut self) -> Result<Content>;

    /// Replaces the board. `None` unless `content` is one of those copies.
    fn load(&mut self, content: &Content) -> Option<Result<()>>;

    /// Whether the board holds the cells of such a copy, or at least the same cells in odd states.
    fn matches(&mut self, content: &Content, only_odd_states: bool) -> Option<Result<bool>>;

    fn survey_odd_states(&mut self) -> Result<Survey>;
}

/// One bit plane, with the cells that are in odd states.
fn odd_states_of(planes: &[Bitmap]) -> Vec<Bitmap> {
    let mut cells = planes[0].clone();
    // Plane 1 has the lowest bit of the state less one.
    cells.combine(&planes[1], |occupied, even| occupied & !even);
    vec![cells]
}

/// An engine's cells, or only those in odd states.
pub struct Packed<'a> {
    engine: &'a mut dyn Engine,
    bounds: Rect,
    /// The engine's.
    planes: usize,
    shows_odd_states: bool,
}

impl<'a> Packed<'a> {
    /// `bounds` may be a part of the engine's board, unless all of the states are counted.
    pub fn new(engine: &'a mut dyn Engine, bounds: Rect, planes: usize) -> Self {
        Self { engine, bounds, planes, shows_odd_states: false }
    }

    #[must_use]
    pub fn with_only_odd_states(self, shows_odd_states: bool) -> Self {
        Self { shows_odd_states, ..self }
    }

    pub fn read(&mut self, rect: Rect) -> Result<Vec<Bitmap>> {
        let planes = self.engine.read(rect)?;
        Ok(if self.shows_odd_states { odd_states_of(&planes) } else { planes })
    }

    pub fn survey(&mut self) -> Result<Survey> {
        if !self.shows_odd_states {
            return self.engine.survey();
        } else if let Some(spread) = self.engine.spread() {
            return spread.survey_odd_states();
        }
        let mut bands = self.bounds.bands();
        bands.try_fold(Survey::default(), |survey, band| Ok(survey.merge(Survey::of_bitmaps(&self.read(band)?))))
    }

    fn population(&mut self) -> Result<u64> {
        if !self.shows_odd_states {
            return self.engine.population();
        } else if let Some(spread) = self.engine.spread() {
            return Ok(spread.survey_odd_states()?.population);
        }
        self.bounds.bands().map(|band| Ok(self.read(band)?[0].population())).sum()
    }

    fn copy(&mut self) -> Result<Content> {
        if let Some(spread) = self.engine.spread().filter(|_| !self.shows_odd_states) {
            return spread.copy();
        }
        let planes = if self.shows_odd_states { 1 } else { self.planes };
        Ok(Content::Stored(Arc::new(BoardCopy::new(self.bounds, planes, |band| self.read(band))?)))
    }

    /// Whether it shows the same as it would for an `earlier` copy of the engine's board.
    fn matches(&mut self, earlier: &Content) -> Result<bool> {
        if let Some(matches) = self.engine.spread().and_then(|spread| spread.matches(earlier, self.shows_odd_states)) {
            return matches;
        }
        let mut matches = true;
        earlier.for_each_band(self.bounds, self.planes, &mut |expected| {
            matches = matches && self.holds(expected)?;
            Ok(())
        })?;
        Ok(matches)
    }

    /// The same for one band of such a copy.
    pub fn holds(&mut self, expected: &[Bitmap]) -> Result<bool> {
        let found = self.read(expected[0].rect())?;
        Ok(if self.shows_odd_states { found == odd_states_of(expected) } else { found == expected })
    }
}

impl<'a> Board<'a> {
    /// A board of two states, with the cells that are in odd states here. An endless one is built in `room`.
    pub fn odd_states(self, room: &'a mut Tree) -> Self {
        let storage = match self.storage {
            Storage::Packed(packed) => Storage::Packed(packed.with_only_odd_states(true)),
            Storage::Tree(tree) => {
                *room = tree.odd_states();
                Storage::Tree(room)
            }
        };
        Self { planes: 1, storage, ..self }
    }

    /// Each of the rule's bit planes, for a rectangle that lies on the board.
    pub fn read(&mut self, rect: Rect) -> Result<Vec<Bitmap>> {
        match &mut self.storage {
            Storage::Packed(engine) => engine.read(rect),
            Storage::Tree(tree) => Ok(tree.read(rect, self.planes)),
        }
    }

    /// The cells within any rectangle, unless they take more than `most_bytes`.
    pub fn cells(&mut self, rect: Rect, most_bytes: usize) -> Result<Option<Cells>> {
        let engine = match &mut self.storage {
            Storage::Packed(engine) => engine,
            Storage::Tree(tree) => return Ok(tree.cells(rect, most_bytes)),
        };
        let mut cells = Cells::default();
        for band in rect.intersection(self.grid.bounds()).into_iter().flat_map(Rect::bands) {
            cells.append(&engine.read(band)?);
            if cells.size_in_bytes() > most_bytes {
                return Ok(None);
            }
        }
        Ok(Some(cells))
    }

    pub fn population(&mut self) -> Result<BigUint> {
        match &mut self.storage {
            Storage::Packed(engine) => Ok(engine.population()?.into()),
            Storage::Tree(tree) => Ok(tree.population()),
        }
    }

    pub fn extent(&mut self) -> Result<Option<Extent>> {
        match &mut self.storage {
            Storage::Packed(engine) => Ok(engine.survey()?.bounds.map(Extent::from)),
            Storage::Tree(tree) => Ok(tree.extent()),
        }
    }

    pub fn measures(&mut self) -> Result<Measures> {
        match &mut self.storage {
            Storage::Packed(engine) => Ok(engine.survey()?.into()),
            Storage::Tree(tree) => Ok(Measures::of(tree)),
        }
    }

    /// A copy of the whole board, in the form that is cheapest to make and to load again.
    pub fn copy(&mut self) -> Result<Content> {
        Ok(match &mut self.storage {
            Storage::Packed(engine) => engine.copy()?,
            Storage::Tree(tree) => Content::Tree(tree.copy()?.into()),
        })
    }

    /// A copy of the whole board as a quadtree.
    pub fn to_tree(&mut self) -> Result<Tree> {
        match &self.storage {
            Storage::Packed(_) => self.copy()?.to_tree(self.grid.bounds()),
            Storage::Tree(tree) => tree.copy(),
        }
    }

    /// Whether the board holds the cells of an `earlier` copy. Along an endless axis they may have moved.
    pub fn recurrence_of(&mut self, earlier: &Content) -> Result<Option<Displacement>> {
        let axes = self.grid.endless_axes();
        match &mut self.storage {
            Storage::Packed(engine) => Ok(engine.matches(earlier)?.then(Displacement::default)),
            Storage::Tree(tree) => {
                let mut earlier = earlier.to_tree(self.grid.size.centred())?;
                earlier.check_room_for_copies(2)?;
                let from = earlier.move_near_origin(axes, self.keeps_parity);
                let (to, matches) = at_origin(tree, axes, self.keeps_parity, |tree| tree.matches(&earlier))?;
                Ok(matches.then(|| (to.0 - from.0, to.1 - from.1)))
            }
        }
    }

    /// A hash that is equal whenever [`Board::recurrence_of`] would find a recurrence.
    pub fn fingerprint(&mut self) -> Result<[u32; 2]> {
        match &mut self.storage {
            Storage::Packed(engine) => Ok(engine.survey()?.digest),
            Storage::Tree(tree) => {
                let look = |tree: &mut Tree| {
                    tree.shrink();
                    tree.fingerprint()
                };
                Ok(at_origin(tree, self.grid.endless_axes(), self.keeps_parity, look)?.1)
            }
        }
    }
}

/// Runs `look` on the cells moved to the origin, and puts them back. It also returns where they lie.
fn at_origin<T>(
    tree: &mut Tree,
    axes: [bool; 2],
    keeps_parity: bool,
    look: impl FnOnce(&mut Tree) -> T,
) -> Result<(Displacement, T)> {
    tree.check_room_for_copies(1)?;
    let root = tree.root;
    let level = tree.level;
    let position = tree.move_near_origin(axes, keeps_parity);
    let seen = look(tree);
    tree.root = root;
    tree.level = level;
    Ok((position, seen))
}
