//! What the writers of pattern files are given.

use crate::Notes;
use num_bigint::{BigInt, BigUint};
use std::io::{self, Write};
use teem_core::board::{Cells, GridRule, Rect};

#[derive(Clone, Copy, Debug)]
pub struct Writer {
    pub write: fn(&mut dyn Write, Header<'_>, Bands<'_>) -> io::Result<()>,
    pub keeps: Keeps,
    pub cost: Cost,
    /// What else the user may call its format, beside its endings.
    pub aliases: &'static [&'static str],
}

/// How much of a board a file gives back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeps {
    /// The live cells of two states.
    Cells,
    /// Those, and the name of their rule.
    CellsAndRule,
    /// All states, marks included, with the rule, its table and the generation.
    Everything,
}

/// What a file's length follows, by which one that would fill the disk is refused.
#[derive(Clone, Copy, Debug)]
pub enum Cost {
    /// Runs of cells, which cost about what they do in memory.
    Runs,
    /// So many bytes for each cell of its bounds.
    EachCell(u64),
    /// So many bytes for each live cell.
    EachLiveCell(u64),
}

pub struct Header<'a> {
    pub rule: &'a GridRule,
    /// The rectangle that the file covers.
    pub bounds: Rect,
    /// The position of its corner on the board and the generation, so that a run can go on from the file.
    pub resumption: Option<(BigInt, BigInt, &'a BigUint)>,
    pub notes: &'a Notes,
}

/// The cells from the top, a part at a time, so that no copy of the board is needed.
pub type Bands<'a> = &'a mut dyn Iterator<Item = io::Result<Cells>>;
