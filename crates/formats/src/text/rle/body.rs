//! The tokens that hold the cells of an RLE or MCell file.

use crate::file_rule::FileRule;
use crate::source::Allowance;
use crate::text::scatter::FURTHEST;
use teem_core::board::{Cells, Run};
use teem_core::error::Fault;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Rle,
    /// High states have other prefixes, and those that the rule lacks are alive.
    MCell,
}

pub(crate) struct Body {
    dialect: Dialect,
    allowance: Allowance,
    cells: Cells,
    x: i64,
    y: i64,
    /// A count may be parted from its symbol by a line break.
    count: Option<i64>,
    /// What the last symbol adds to the state of a capital that follows it.
    prefix: Option<usize>,
    /// Under a two-state rule `B` and `O` are dead and live, unless `.` or `A` shows that capitals stand for states.
    has_capitals: bool,
    has_state_letters: bool,
    pub has_cells: bool,
    pub has_rows: bool,
    pub has_ended: bool,
}

impl Body {
    pub fn new(dialect: Dialect, allowance: Allowance) -> Self {
        Self {
            dialect,
            allowance,
            cells: Cells::default(),
            x: 0,
            y: 0,
            count: None,
            prefix: None,
            has_capitals: false,
            has_state_letters: false,
            has_cells: false,
            has_rows: false,
            has_ended: false,
        }
    }

    /// `continues` is whether `text` is more of the same line.
    pub fn feed(&mut self, text: &str, continues: bool, rule: &FileRule<'_>) -> Result<(), Fault> {
        let is_rle = self.dialect == Dialect::Rle;
        if is_rle && !continues {
            self.settle_prefix()?;
        }
        for symbol in text.chars() {
            if self.prefix.is_some() && !symbol.is_ascii_uppercase() {
                self.settle_prefix()?;
            }
            match symbol {
                '0'..='9' => {
                    let count = self.count.unwrap_or(0).saturating_mul(10).saturating_add(symbol as i64 - '0' as i64);
                    self.count = Some(count);
                }
                'b' if is_rle => self.add(0)?,
                // Files of syntheses mark live cells with x, y and z. The first two are also prefixes.
                'o' | 'z' if is_rle => self.add(1)?,
                '$' => (self.x, self.y, self.has_rows) = (0, self.take_count(self.y)?, true),
                '!' => {
                    self.has_ended = true;
                    break;
                }
                'p'..='y' if is_rle => self.prefix = Some(24 * (symbol as usize - 'o' as usize)),
                'a'..='j' if !is_rle => self.prefix = Some(24 * (symbol as usize - 'a' as usize + 1)),
                '.' | 'A'..='X' => self.add_letter(symbol, rule)?,
                // Golly drops such a count, and other programs keep it.
                _ if symbol.is_whitespace() && self.count.is_some() && is_rle => {
                    return Err("a space parts a count from its cell: join them".into());
                }
                _ if symbol.is_whitespace() => {}
                _ => {
                    return Err(
                        format!("{symbol:?} is not an RLE cell: expected b, o, a state, $, ! or a count").into()
                    );
                }
            }
        }
        self.allowance.check_bytes(self.cells.size_in_bytes() as u64)
    }

    pub fn finish(mut self) -> Result<Cells, Fault> {
        self.settle_prefix()?;
        if self.count.is_some() && !self.has_ended {
            return Err("the file ends in the middle of a count: it was cut short".into());
        }
        Ok(self.cells)
    }

    /// With no capital after it, a prefix is a live cell.
    fn settle_prefix(&mut self) -> Result<(), Fault> {
        match (self.prefix.take(), self.dialect) {
            (None, _) => Ok(()),
            (_, Dialect::Rle) => self.add(1),
            (_, Dialect::MCell) => Err("a small letter has no capital after it, so it is no state".into()),
        }
    }

    fn add_letter(&mut self, symbol: char, rule: &FileRule<'_>) -> Result<(), Fault> {
        let mut state = self.prefix.take().unwrap_or(0) + (symbol as usize + 1).saturating_sub('A' as usize);
        if self.dialect == Dialect::MCell {
            state = if state < rule.written_states().into() { state } else { 1 };
        } else if rule.written_states() == 2 && state < 24 {
            self.has_state_letters |= matches!(symbol, '.' | 'A');
            self.has_capitals |= matches!(symbol, 'B' | 'O');
            if self.has_state_letters && self.has_capitals {
                return Err(
                    format!("{symbol:?} belongs to a pattern of more than two states, but the rule has two").into()
                );
            } else if matches!(symbol, 'B' | 'O') {
                state = usize::from(symbol == 'O');
            }
        }
        self.add(rule.state(state)?)
    }

    /// Where the pending count leads from `start`. Golly takes a count of 0 as 1.
    #[inline]
    fn take_count(&mut self, start: i64) -> Result<i64, Fault> {
        let end = start.saturating_add(self.count.take().unwrap_or(1).max(1));
        if end > FURTHEST { Err("a run count reaches past 2^60 cells: the file is damaged".into()) } else { Ok(end) }
    }

    #[inline(always)]
    fn add(&mut self, state: u8) -> Result<(), Fault> {
        let x = self.x;
        self.x = self.take_count(x)?;
        self.has_cells = true;
        let run = Run { x, y: self.y, length: self.x - x };
        if state > 0 {
            if run.length > 64 {
                let planes = 1 + u64::from((state - 1).count_ones());
                self.allowance.check_bytes(self.cells.size_in_bytes() as u64 + run.length as u64 / 8 * planes)?;
            }
            self.cells.push_state(run, state);
        }
        Ok(())
    }
}
