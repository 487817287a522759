//! A copy of a board's cells, to be compared with another's.

use crate::simulation::Simulation;
use itertools::{EitherOrBoth, Itertools};
use teem_core::board::Rect;
use teem_core::error::{Error, Result};
use teem_core::platform::memory::SMALL_BYTES;

/// The words of one bit plane that have cells, in reading order, by row and column.
type Words = Vec<((i64, i64), u64)>;

/// Each plane of a board.
#[derive(Clone)]
pub(super) struct Sheet(Vec<Words>);

impl Sheet {
    pub fn of(simulation: &mut Simulation) -> Result<Self> {
        let most_bytes = SMALL_BYTES.max(simulation.spare_bytes() / 16) as usize;
        let mut board = simulation.live_board();
        let is_near = !board.grid.is_endless() || board.extent()?.is_none_or(|extent| extent.near().is_some());
        let cells = if is_near { board.cells(Rect::PLANE, most_bytes)? } else { None };
        let cells =
            cells.ok_or_else(|| Error::memory("the board is too large to compare with another, cell by cell"))?;
        Ok(Self(cells.planes().map(|plane| plane.words().map(|(x, y, bits)| ((y, x), bits)).collect()).collect()))
    }

    fn plane(&self, index: usize) -> &[((i64, i64), u64)] {
        self.0.get(index).map_or(&[], Vec::as_slice)
    }

    /// The cells that are dead in the other, and not here.
    pub fn gains_over(&self, other: &Self) -> u64 {
        count(combined(self.plane(0), other.plane(0), |own, others| own & !others))
    }

    pub fn distance_from(&self, other: &Self) -> u64 {
        let in_a_plane = |index| combined(self.plane(index), other.plane(index), |own, others| own ^ others);
        let planes = (0..self.0.len().max(other.0.len())).map(in_a_plane);
        count(planes.reduce(|all, more| combined(&all, &more, |all, more| all | more)).unwrap_or_default())
    }
}

fn combined(one: &[((i64, i64), u64)], other: &[((i64, i64), u64)], operation: impl Fn(u64, u64) -> u64) -> Words {
    let word = |pair: EitherOrBoth<&((i64, i64), u64)>| match pair {
        EitherOrBoth::Both(&(place, one), &(_, other)) => (place, operation(one, other)),
        EitherOrBoth::Left(&(place, one)) => (place, operation(one, 0)),
        EitherOrBoth::Right(&(place, other)) => (place, operation(0, other)),
    };
    one.iter().merge_join_by(other, |one, other| one.0.cmp(&other.0)).map(word).collect()
}

fn count(words: Words) -> u64 {
    words.iter().map(|(_, bits)| u64::from(bits.count_ones())).sum()
}
