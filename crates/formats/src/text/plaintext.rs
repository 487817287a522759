//! LifeWiki's `.cells`: a picture in `.` and `O`, below comments that begin with `!`. It has no rule.
//!
//! dblife files are the same, but for counts before their cells and a command that moves the cursor.

use super::scatter::Scatter;
use super::writing::{Bands, Header};
use super::{Cost, Format, Keeps, Writer};
use crate::lines::Lines;
use crate::{Notes, Pattern};
use std::io::{self, Read, Write};
use teem_core::error::{Fault, Result};

pub(super) const FORMAT: Format = Format {
    name: "plaintext",
    endings: &["cells"],
    signature: None,
    read: |lines, _, head| read(lines, head.text),
    writer: Some(Writer { write, keeps: Keeps::Cells, cost: Cost::EachCell(1), aliases: &["plaintext"] }),
};

/// `head` is the start of the text.
fn read(lines: &mut Lines<'_>, head: &str) -> Result<Pattern> {
    let is_row = |line: &&str| !line.trim().is_empty() && line.chars().all(|c| c.is_whitespace() || ".O*o".contains(c));
    let rows = || head.split(['\n', '\r']).filter(is_row);
    // A picture with no dots is drawn with spaces.
    let indent = rows().map(|row| row.chars().take_while(|c| c.is_whitespace()).count() as i64).min();
    let indent = indent.filter(|_| !rows().any(|row| row.contains('.')));
    let mut cells = Scatter::new(lines.allowance());
    let mut notes = Notes::default();
    let mut x = 0;
    let mut y = -1;
    let mut in_comment = false;
    let mut is_dblife = None;
    // Blank lines at the end are no part of the picture.
    let mut declared_size = (0, 0);
    lines.for_each(|line, continues| {
        if !continues {
            in_comment = line.trim_start().starts_with(['!', '#']);
            is_dblife = is_dblife.or(line.trim().chars().next().map(|first| first == '!'));
            match line.trim().split_at_checked(1) {
                Some(("!", comment)) => notes.take_labelled(comment),
                Some(("#", comment)) => notes.take_comment(comment),
                _ if y < 0 && line.trim().is_empty() => {}
                _ => (x, y) = (-indent.unwrap_or(0), y + 1),
            }
        }
        match is_dblife {
            _ if in_comment => return Ok(()),
            // Golly takes the command for an empty row.
            Some(true) if is_cursor_command(line.trim()) => return Ok(()),
            Some(true) if line.contains(|symbol: char| symbol.is_ascii_digit()) => {
                read_counted_row(line, &mut x, y, &mut cells)?;
            }
            _ => read_row(line, indent.is_some(), &mut x, y, &mut cells)?,
        }
        if x > 0 && y >= 0 {
            declared_size = (declared_size.0.max(x as u64), y as u64 + 1);
        }
        Ok(())
    })?;
    if y < 0 {
        return Err(lines.error("has comments, but no rows of cells"));
    }
    Ok(Pattern { cells: cells.into_cells().into(), declared_size, notes, ..Pattern::default() })
}

fn is_cursor_command(line: &str) -> bool {
    line.strip_suffix("@!").is_some_and(|moves| moves.chars().all(|c| c.is_ascii_digit() || "hjkl".contains(c)))
}

/// The same as [`read_row`], with counts.
fn read_counted_row(mut row: &str, x: &mut i64, y: i64, cells: &mut Scatter) -> Result<(), Fault> {
    const LARGEST_COUNT: i64 = 1 << 20;
    while let Some(start) = row.find(|symbol| matches!(symbol, '1'..='9')) {
        read_row(&row[..start], false, x, y, cells)?;
        let (digits, rest) =
            row[start..].split_at(row[start..].find(|c: char| !c.is_ascii_digit()).unwrap_or(row.len() - start));
        let count = digits.parse().ok().filter(|&count| count <= LARGEST_COUNT).ok_or("a count is over 2^20")?;
        match rest.chars().next() {
            Some('.') => *x += count,
            Some('O' | 'o' | '*') => (0..count).try_for_each(|_| read_row("O", false, x, y, cells))?,
            _ => return Err(format!("the count {digits} has no . or O after it").into()),
        }
        row = &rest[1..];
    }
    read_row(row, false, x, y, cells)
}

/// Adds the cells of a row from column `x` on, and moves that along.
pub(super) fn read_row(row: &str, spaces_count: bool, x: &mut i64, y: i64, cells: &mut Scatter) -> Result<(), Fault> {
    for symbol in row.chars().filter(|symbol| spaces_count || !symbol.is_whitespace()) {
        match symbol {
            'O' | 'o' | '*' => cells.add(*x, y)?,
            _ if symbol == '.' || symbol.is_whitespace() => {}
            _ => return Err(format!("{symbol:?} is not a cell: expected . for dead, and O or * for alive").into()),
        }
        *x += 1;
    }
    Ok(())
}

fn write(out: &mut dyn Write, Header { bounds, notes, .. }: Header<'_>, bands: Bands<'_>) -> io::Result<()> {
    notes.write_labelled(out, "!")?;
    let mut x = bounds.left;
    let mut y = bounds.top;
    // An empty row is written as a dot, since some readers skip blank lines.
    let end_row = |out: &mut dyn Write, x: i64| out.write_all(if x == bounds.left { b".\n" } else { b"\n" });
    for band in bands {
        for run in band?.runs() {
            while y < run.y {
                end_row(out, x)?;
                (x, y) = (bounds.left, y + 1);
            }
            io::copy(
                &mut io::repeat(b'.').take((run.x - x) as u64).chain(io::repeat(b'O').take(run.length as u64)),
                out,
            )?;
            x = run.x + run.length;
        }
    }
    end_row(out, x)
}
