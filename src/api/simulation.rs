//! A running board.

use super::{Census, Error, Outcome, Result, Rule};
use crate::simulation::Framing;
use crate::studies::census::Sample;
use crate::studies::until_stable;
use num_bigint::BigUint;
use std::ops::{Bound, Range, RangeBounds};
use std::path::Path;
use std::time::Duration;
use teem_core::board::{Cells, Rect, Run, Summary};
use teem_engines::EngineKind;

/// A running board. [`Setup`](crate::Setup) makes one.
pub struct Simulation {
    inner: crate::simulation::Simulation,
    rule: Rule,
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.inner.fmt(f)
    }
}

impl Simulation {
    pub(super) fn wrap(inner: crate::simulation::Simulation) -> Self {
        Self { rule: Rule(inner.rule().of_live_cells().clone()), inner }
    }

    /// Advances the board by a number of generations.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.inner.advance(generations).map_err(Error::worded)
    }

    /// Advances the board by up to `generations`. Some ten times a second, `go_on` hears how many are
    /// done, and can stop the run on a whole generation by returning `false`.
    pub fn advance_while(&mut self, generations: &BigUint, go_on: impl FnMut(&BigUint) -> bool) -> Result<()> {
        self.inner.advance_while(generations, go_on).map_err(Error::worded)
    }

    /// Advances the board to the first generation of its final state or cycle, or by `limit` if it has not ended by then.
    ///
    /// ```
    /// let mut board = teem::Setup::new().pattern(teem::Pattern::builtin("r-pentomino").unwrap()).start()?;
    /// let outcome = board.until_stable(10_000)?;
    /// assert_eq!((outcome.kind, outcome.since), ("settled", Some(1103u32.into())));
    /// let commonest = &board.census()?.entries[0];
    /// assert_eq!((commonest.name, commonest.count), (Some("block"), 8));
    /// # Ok::<(), teem::Error>(())
    /// ```
    pub fn until_stable(&mut self, limit: u64) -> Result<Outcome> {
        let outcome =
            self.inner.snapshot().and_then(|start| until_stable(&mut self.inner, &start, limit, &mut |_| true));
        outcome.map(Outcome::wrap).map_err(Error::worded)
    }

    /// Counts the still lifes, oscillators and spaceships on the board.
    pub fn census(&mut self) -> Result<Census> {
        let sample = Sample::of(&mut self.inner).map_err(Error::worded)?;
        Ok(Census::wrap(sample.census(&|| true).expect("nothing stops it")))
    }

    /// The generation that the board has reached.
    pub fn generation(&self) -> &BigUint {
        self.inner.generation()
    }

    /// The rule that it runs. Under History or Super it is that of the live cells, unless there are boundaries.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Counts the cells that are not dead.
    pub fn population(&mut self) -> Result<BigUint> {
        self.inner.population().map_err(Error::worded)
    }

    /// Measures the board.
    pub fn summary(&mut self) -> Result<Summary> {
        self.inner.summary().map_err(Error::worded)
    }

    /// The seed, if the board began as a soup.
    pub fn seed(&self) -> Option<u64> {
        self.inner.facts().seed
    }

    /// The engine that has done most of the work: never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.inner.engine()
    }

    /// The hardware that does the work, in words.
    pub fn device(&self) -> String {
        self.inner.device()
    }

    /// The wall time spent advancing, until the device had finished.
    pub fn stepping_time(&self) -> Duration {
        self.inner.stepping_time()
    }

    /// Saves the cells to a `.rle`, `.cells`, `.lif` (Life 1.06) or `.mc` file, gzipped if `.gz` follows, or to a
    /// `.teem` checkpoint or a NumPy `.npy` array, or a picture of them to a `.png`. If that fails, an old file of
    /// the same name is left as it was. A format that drops the rule logs a warning.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let loss = self.inner.save(path.as_ref(), Framing::default()).map_err(Error::worded)?;
        loss.inspect(|loss| log::warn!("{loss}"));
        Ok(())
    }

    /// The `(x, y)` of each cell that is not dead within some columns and rows, in reading order. The middle of a
    /// board is `(0, 0)`. It looks no further than 2^61 cells from there, and refuses a part that packs to over 64 MiB.
    ///
    /// ```
    /// let mut board = teem::Setup::new().density(0.0).start()?;
    /// board.set_cells([(-1, 0), (0, 0), (1, 0)], true)?;
    /// board.advance(1)?;
    /// assert!(board.live_cells(.., ..)?.eq([(0, -1), (0, 0), (0, 1)]));
    /// assert_eq!(board.live_cells(0..=0, 1..)?.count(), 1);
    /// assert!(board.set_cells([(5000, 0)], true).is_err());
    /// # Ok::<(), teem::Error>(())
    /// ```
    pub fn live_cells<X: RangeBounds<i64>, Y: RangeBounds<i64>>(
        &mut self,
        columns: X,
        rows: Y,
    ) -> Result<impl Iterator<Item = (i64, i64)> + use<X, Y>> {
        const MOST_BYTES: usize = 64 << 20;
        let cells = match Rect::spanning(half_open(columns), half_open(rows)).intersection(self.bounds()) {
            Some(rect) => self.inner.live_board().cells(rect, MOST_BYTES).map_err(Error::worded)?,
            None => Some(Cells::default()),
        };
        let cells =
            cells.ok_or_else(|| Error::Memory("too many cells are asked for at once: take fewer rows".into()))?;
        let runs = cells.words().collect::<Vec<_>>().into_iter().flat_map(Run::in_word);
        Ok(runs.flat_map(|Run { x, y, length }| (x..x + length).map(move |x| (x, y))))
    }

    /// Makes the cells at some `(x, y)` alive, or dead. If one lies outside the board, none is changed.
    pub fn set_cells(&mut self, positions: impl IntoIterator<Item = (i64, i64)>, alive: bool) -> Result<()> {
        let positions = Vec::from_iter(positions);
        if let Some((x, y)) = positions.iter().find(|&&(x, y)| !self.bounds().contains(x, y)) {
            return Err(Error::Invalid(format!("cell {x},{y} lies outside the board")));
        }
        self.inner.paint(&positions.into_iter().collect(), (0, 0), alive).map_err(Error::worded)
    }

    fn bounds(&self) -> Rect {
        self.inner.facts().grid.bounds()
    }
}

fn half_open(range: impl RangeBounds<i64>) -> Range<i64> {
    let start = match range.start_bound() {
        Bound::Included(&first) => first,
        Bound::Excluded(before) => before.saturating_add(1),
        Bound::Unbounded => i64::MIN,
    };
    let end = match range.end_bound() {
        Bound::Included(last) => last.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => i64::MAX,
    };
    start..end
}
