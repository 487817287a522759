//! Pictures in text whose live cells are `#`, `X` or `x`, and whose dead ones are dots. They have no rule.

use super::Format;
use super::scatter::Scatter;
use crate::Pattern;
use crate::lines::Lines;
use teem_core::error::Result;

pub(super) const FORMAT: Format = Format {
    name: "a picture in text",
    endings: &[],
    signature: None,
    read: |lines, _, head| read(lines, head.live_symbol.expect("a picture is known by it")),
    writer: None,
};

pub(super) const LIVE_SYMBOLS: [char; 3] = ['#', 'X', 'x'];

pub(super) fn is_row(line: &str, live: char) -> bool {
    line.chars().all(|symbol| symbol == live || symbol == '.' || symbol.is_whitespace())
}

/// The first line that is left is its top row.
fn read(lines: &mut Lines<'_>, live: char) -> Result<Pattern> {
    let mut cells = Scatter::new(lines.allowance());
    let mut x = 0;
    let mut y = -1;
    lines.for_each(|line, continues| {
        if !continues && (y >= 0 || !line.trim().is_empty()) {
            x = 0;
            y += 1;
        }
        for symbol in line.chars().filter(|symbol| !symbol.is_whitespace()) {
            if symbol == live {
                cells.add(x, y)?;
            } else if symbol != '.' {
                return Err(format!("{symbol:?} is not a cell: expected . for dead, and {live} for alive").into());
            }
            x += 1;
        }
        Ok(())
    })?;
    Ok(Pattern { cells: cells.into_cells().into(), ..Pattern::default() })
}
