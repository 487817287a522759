//! Mirek's Cellebration: keywords after `#`, with the cells as a kind of RLE in `#L` lines.

use super::Format;
use super::rle::{Body, Dialect};
use crate::file_rule::FileRule;
use crate::lines::Lines;
use crate::{Choices, Notes, Pattern};
use teem_core::board::{Edges, Grid, Size};
use teem_core::error::{Fault, Result, quoted};

pub(super) const FORMAT: Format = Format {
    name: "MCell",
    endings: &["mcl"],
    signature: Some("#MCell"),
    read: |lines, choices, _| read(lines, choices),
    writer: None,
};

/// The families whose `#RULE` is written as Golly writes it.
const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

fn read(lines: &mut Lines<'_>, choices: Choices<'_>) -> Result<Pattern> {
    let mut body = Body::new(Dialect::MCell, lines.allowance());
    let mut rule = FileRule::new(choices);
    let mut notes = Notes::default();
    let mut game = String::from(GAMES[0]);
    let mut own_rule = None;
    let mut golly_rule = None;
    let mut size = None;
    let mut edges = Edges::Dead;
    let mut keyword = String::new();
    let mut has_cells = false;
    lines.for_each(|line, continues| {
        let mut text = line.trim();
        if !continues {
            let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            keyword = word.to_ascii_uppercase();
            text = rest.trim_start();
        }
        match &*keyword {
            "#L" => {
                // The rule's lines come in any order, but all before the cells.
                if !std::mem::replace(&mut has_cells, true) {
                    set_rule(&mut rule, &game, own_rule.take(), golly_rule.take())?;
                }
                body.feed(text, continues, &rule)?;
            }
            _ if continues => {}
            "#GAME" => game = text.into(),
            "#RULE" => own_rule = Some(text.to_owned()),
            "#GOLLY" => golly_rule = Some(text.to_owned()),
            "#BOARD" => size = Some(text.parse::<Size>().map_err(|error| error.to_string())?),
            "#WRAP" => edges = if text == "0" { Edges::Dead } else { Edges::Wrap },
            "#D" => notes.take_labelled(text),
            word if word.is_empty() || word.starts_with('#') => {}
            _ => {
                return Err(
                    format!("{} is not a line of an MCell file, which all begin with #", quoted(line.trim())).into()
                );
            }
        }
        Ok(())
    })?;
    if !has_cells {
        set_rule(&mut rule, &game, own_rule, golly_rule).map_err(|cause| lines.error_here(cause))?;
    }
    let cells = body.finish().map_err(|cause| lines.error_here(cause))?;
    let grid = size.map(|size| Grid::new(size, edges));
    let bounds = cells.bounds().unwrap_or_default();
    let corner = grid.map(Grid::bounds).map(|board| {
        let margin = |room: i64, length: i64| (room + 1 - length) / 2;
        (
            (board.left + margin(board.width(), bounds.width())).into(),
            (board.top + margin(board.height(), bounds.height())).into(),
        )
    });
    rule.named.grid = grid.or(rule.named.grid);
    Ok(Pattern { cells: cells.into(), corner, rule: rule.named, notes, ..Pattern::default() })
}

fn set_rule(rule: &mut FileRule<'_>, game: &str, own: Option<String>, for_golly: Option<String>) -> Result<(), Fault> {
    if for_golly.is_none() && !GAMES.iter().any(|known| known.eq_ignore_ascii_case(game)) {
        return rule.set_foreign(&format!("the rule is of MCell's family {}, which teem does not run", quoted(game)));
    }
    for_golly.or(own).map_or(Ok(()), |text| rule.set(&text))
}
