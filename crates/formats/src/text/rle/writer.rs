//! Writing RLE as the runs arrive.

use crate::text::writing::{Bands, Header};
use std::io::{self, Write};
use teem_core::board::Run;

const LONGEST_LINE: usize = 70;

pub(crate) fn write(out: &mut dyn Write, header: Header<'_>, bands: Bands<'_>) -> io::Result<()> {
    let Header { rule, bounds, resumption, notes } = header;
    // Golly heeds this line only above all other comments.
    if let Some((x, y, generation)) = resumption {
        writeln!(out, "#CXRLE Pos={x},{y} Gen={generation}")?;
    }
    notes.write_comments(out)?;
    writeln!(out, "x = {}, y = {}, rule = {rule}", bounds.width(), bounds.height())?;
    let left = bounds.left;
    let has_states = rule.rule.states() > 2;
    let mut writer = Writer { out, has_states, left, x: left, y: bounds.top, pending: (0, 1), line: Vec::new() };
    for band in bands {
        if has_states {
            band?.state_runs().try_for_each(|(run, state)| writer.push(run, state))?;
        } else {
            band?.runs().try_for_each(|run| writer.push(run, 1))?;
        }
    }
    writer.cells(writer.pending)?;
    writer.token(1, b"!")?;
    writer.line.push(b'\n');
    writer.out.write_all(&writer.line)?;
    // Golly also finds a rule's table after the cells.
    match rule.rule.file_text() {
        Some(text) => write!(writer.out, "\n{text}"),
        None => Ok(()),
    }
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    has_states: bool,
    left: i64,
    /// Where the tokens so far have led.
    x: i64,
    y: i64,
    /// The count and state of the cells before `x` that are not written yet, since the next run may join them.
    pending: (i64, u8),
    line: Vec<u8>,
}

impl Writer<'_> {
    /// Runs come in reading order.
    #[inline]
    fn push(&mut self, run: Run, state: u8) -> io::Result<()> {
        if (run.x, run.y, state) != (self.x, self.y, self.pending.1) {
            self.cells(self.pending)?;
            self.token(run.y - self.y, b"$")?;
            self.cells((run.x - if run.y == self.y { self.x } else { self.left }, 0))?;
            self.pending = (0, state);
        }
        self.pending.0 += run.length;
        self.x = run.x + run.length;
        self.y = run.y;
        Ok(())
    }

    #[inline]
    fn cells(&mut self, (count, state): (i64, u8)) -> io::Result<()> {
        match state {
            _ if !self.has_states => self.token(count, &[b"bo"[usize::from(state)]]),
            0 => self.token(count, b"."),
            1..=24 => self.token(count, &[b'A' + state - 1]),
            _ => self.token(count, &[b'o' + (state - 1) / 24, b'A' + (state - 1) % 24]),
        }
    }

    #[inline(always)]
    fn token(&mut self, count: i64, symbol: &[u8]) -> io::Result<()> {
        let start = self.line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        self.line.extend_from_slice(symbol);
        if self.line.len() > LONGEST_LINE {
            self.line.insert(start, b'\n');
            self.out.write_all(&self.line[..=start])?;
            self.line.drain(..=start);
        }
        Ok(())
    }
}
