//! A pattern as a file describes it.

use crate::Notes;
use crate::record::Checkpoint;
use num_bigint::{BigInt, BigUint};
use std::sync::Arc;
use teem_core::board::{Cells, Chance, Edges, Grid, GridRule, Size, Stored, Tree};

/// Live cells with the rule, position and notes that came with them.
#[derive(Clone, Debug, Default)]
pub struct Pattern {
    /// Counted from the pattern's corner.
    pub cells: Arc<Cells>,
    /// A macrocell file's cells, in their places on the plane. `cells` is then empty.
    pub tree: Option<Arc<Tree>>,
    /// Likewise a checkpoint's cells, in their places on the bounded board that it names.
    pub stored: Option<Arc<dyn Stored>>,
    /// Where the corner lies on the plane, if the file says so.
    pub corner: Option<(BigInt, BigInt)>,
    /// The width and height that the file claims. Golly centres a pattern on a bounded board by them.
    pub declared_size: (u64, u64),
    pub rule: GridRule,
    pub generation: BigUint,
    pub notes: Notes,
    /// The seed of the soup that a checkpoint began as.
    pub seed: Option<u64>,
    /// The noise or the asynchronous updating that a checkpoint runs with.
    pub chance: Option<Chance>,
    /// What else the file holds, if it is a checkpoint.
    pub checkpoint: Option<Checkpoint>,
    /// The side of a board on which it has room to work, if that is known.
    pub room: u32,
    /// About text in its file that was not read, and may have mattered.
    pub warnings: Vec<String>,
}

impl Pattern {
    /// A whole board, with no rule of its own, as an array or a picture gives it.
    pub fn of_a_board(cells: Cells, size: Size) -> Self {
        let grid = Grid::new(size, Edges::Wrap);
        let corner = Some((grid.bounds().left.into(), grid.bounds().top.into()));
        Self {
            cells: cells.into(),
            corner,
            rule: GridRule { grid: Some(grid), ..GridRule::default() },
            ..Self::default()
        }
    }

    /// The rule that the file names, or else Life.
    pub fn rule(&self) -> &teem_core::rule::Rule {
        &self.rule.rule
    }

    /// The name that the file gives the pattern.
    pub fn name(&self) -> Option<&str> {
        self.notes.name.as_deref()
    }
}
