//! Live cells that a file gives in any order.

use crate::source::Allowance;
use teem_core::board::Cells;
use teem_core::error::Fault;

/// The furthest that a file may put a cell from its origin.
pub(super) const FURTHEST: i64 = 1 << 60;

pub(super) struct Scatter {
    /// As `(y, x, bits)`.
    words: Vec<(i64, i64, u64)>,
    allowance: Allowance,
}

impl Scatter {
    pub fn new(allowance: Allowance) -> Self {
        Self { words: Vec::new(), allowance }
    }

    pub fn add(&mut self, x: i64, y: i64) -> Result<(), Fault> {
        match self.words.last_mut() {
            Some((row, start, bits)) if (*row, *start) == (y, x & !63) => *bits |= 1 << (x & 63),
            _ => self.words.push((y, x & !63, 1 << (x & 63))),
        }
        // Each word is stored twice: here, and later in the cells with its position.
        self.allowance.check_bytes(56 * self.words.len() as u64)
    }

    pub fn into_cells(mut self) -> Cells {
        self.words.sort_unstable();
        let mut cells = Cells::default();
        self.words.into_iter().for_each(|(y, x, bits)| cells.push_word(x, y, bits));
        cells
    }
}

/// Reads `x y`.
pub(super) fn position(text: &str) -> Result<(i64, i64), Fault> {
    let coordinate = |word: &str| word.parse().ok().filter(|number| (-FURTHEST..=FURTHEST).contains(number));
    let mut numbers = text.split_whitespace().map(coordinate);
    match (numbers.next(), numbers.next(), numbers.next()) {
        (Some(Some(x)), Some(Some(y)), None) => Ok((x, y)),
        _ => Err(format!("{} is not a position: expected x and y, within 2^60", teem_core::error::quoted(text.trim()))
            .into()),
    }
}
