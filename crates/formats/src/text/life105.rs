//! Life 1.05: pictures in `.` and `*`, each below a `#P` line that gives its corner.

use super::Format;
use super::plaintext::read_row;
use super::scatter::{Scatter, position};
use crate::file_rule::FileRule;
use crate::lines::Lines;
use crate::{Choices, Notes, Pattern};
use teem_core::error::{Fault, Result};

pub(super) const FORMAT: Format = Format {
    name: "Life 1.05",
    endings: &["lif", "life"],
    signature: Some("#Life 1.05"),
    read: |lines, choices, _| read(lines, choices),
    writer: None,
};

fn read(lines: &mut Lines<'_>, choices: Choices<'_>) -> Result<Pattern> {
    let mut left = 0;
    let mut x = 0;
    let mut y = -1;
    read_with(lines, choices, |line, continues, cells| {
        if let Some(corner) = crate::prefix::after("#P", line) {
            (left, y) = if corner.trim().is_empty() { (0, 0) } else { position(corner)? };
            y -= 1;
            return Ok(());
        } else if !continues {
            (x, y) = (left, y + 1);
        }
        read_row(line, true, &mut x, y, cells)
    })
}

/// Reads the comments that Life 1.06 shares, and hands `take` each `#P` line and each line of cells.
pub(super) fn read_with(
    lines: &mut Lines<'_>,
    choices: Choices<'_>,
    mut take: impl FnMut(&str, bool, &mut Scatter) -> Result<(), Fault>,
) -> Result<Pattern> {
    let allowance = lines.allowance();
    let mut cells = Scatter::new(allowance.clone());
    let mut rule = FileRule::new(choices);
    let mut notes = Notes::default();
    let mut in_comment = false;
    lines.for_each(|line, continues| {
        let line = line.trim();
        in_comment = if continues { in_comment } else { line.starts_with('#') };
        let (mark, text) = line.split_at_checked(2).unwrap_or((line, ""));
        match &*mark.to_ascii_uppercase() {
            _ if line.is_empty() || in_comment && continues => {}
            "#R" => rule.set(text).map(|()| allowance.extend_to_the_board_of(&rule.named))?,
            "#N" if text.is_empty() => rule.set("Life")?,
            "#D" | "#C" => notes.take_labelled(text.strip_prefix(' ').unwrap_or(text)),
            "#L" => {}
            mark if in_comment && mark != "#P" => notes.take_comment(&line[1..]),
            _ => take(line, continues, &mut cells)?,
        }
        Ok(())
    })?;
    let corner = Some(Default::default());
    Ok(Pattern { cells: cells.into_cells().into(), corner, rule: rule.named, notes, ..Pattern::default() })
}
