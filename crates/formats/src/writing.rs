//! What the writers of pattern files are given.

use crate::Notes;
use num_bigint::{BigInt, BigUint};
use std::io;
use teem_core::board::{Cells, GridRule, Rect};

pub struct Header<'a> {
    pub rule: &'a GridRule,
    /// The rectangle that the file covers.
    pub bounds: Rect,
    /// The position of its corner on the board and the generation, so that a run can go on from the file.
    pub resumption: Option<(BigInt, BigInt, &'a BigUint)>,
    pub notes: &'a Notes,
}

/// The cells from the top, a part at a time, so that no copy of the board is needed.
pub(super) type Bands<'a> = &'a mut dyn Iterator<Item = io::Result<Cells>>;
