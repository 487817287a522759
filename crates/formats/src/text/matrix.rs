//! Rows of 0 and 1: bare, as a spreadsheet saves them, or as NumPy prints them. They have no rule.

use super::Format;
use crate::file_rule::FileRule;
use crate::lines::Lines;
use crate::source::Allowance;
use crate::{Choices, Pattern};
use teem_core::board::{Cells, Run};
use teem_core::error::{Fault, Result, quoted};

pub(super) const FORMAT: Format = Format {
    name: "rows of 0 and 1",
    endings: &[],
    signature: None,
    read: |lines, choices, _| read(lines, choices),
    writer: None,
};

fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || ",;\"".contains(symbol)
}

/// Without the call that Python prints round an array.
fn bare(line: &str) -> &str {
    let line = line.split_once("([").map_or(line, |(call, _)| &line[call.len() + 1..]);
    let end = line.find("dtype").or(line.find("shape")).unwrap_or(line.len());
    line[..end].trim_end().trim_end_matches(')')
}

/// The cells that a word stands for. With nothing between them, digits are a cell each.
fn cells_in(word: &str, is_alone: bool) -> Option<Vec<usize>> {
    match word {
        "True" | "TRUE" | "true" => Some(vec![1]),
        "False" | "FALSE" | "false" => Some(vec![0]),
        _ if is_alone && !word.contains(['.', 'e']) => {
            word.chars().map(|digit| Some(digit.to_digit(10)? as usize)).collect()
        }
        _ => word
            .parse()
            .ok()
            .filter(|number: &f64| *number >= 0.0 && number.fract() == 0.0)
            .map(|number| vec![number as usize]),
    }
}

/// How many cells a line has, if they are all 0 or 1 and it has nothing else but what goes between them.
pub(super) fn cells_in_a_row(line: &str) -> Option<usize> {
    let words: Vec<_> =
        bare(line).split(|c| is_separator(c) || "[]".contains(c)).filter(|word| !word.is_empty()).collect();
    // The reader has a message for NumPy's ellipsis.
    let numbers = words.iter().filter(|word| **word != "...").map(|word| cells_in(word, words.len() == 1));
    let cells = numbers.collect::<Option<Vec<_>>>()?.concat();
    (!cells.is_empty() && cells.iter().all(|&cell| cell <= 1)).then_some(cells.len())
}

struct Reader<'a> {
    rule: FileRule<'a>,
    allowance: Allowance,
    cells: Cells,
    x: i64,
    y: i64,
    width: Option<i64>,
    /// Within brackets, a row can go on over several lines.
    depth: i32,
}

fn read(lines: &mut Lines<'_>, choices: Choices<'_>) -> Result<Pattern> {
    let mut reader = Reader {
        rule: FileRule::new(choices),
        allowance: lines.allowance(),
        cells: Cells::default(),
        x: 0,
        y: 0,
        width: None,
        depth: 0,
    };
    lines.for_each_whole(|line| reader.take_line(line))?;
    if reader.depth != 0 {
        return Err(lines.error_here("a bracket is not closed: the text was cut short"));
    }
    let declared_size = (reader.width.unwrap_or(0) as u64, reader.y as u64);
    Ok(Pattern { cells: reader.cells.into(), declared_size, ..Pattern::default() })
}

impl Reader<'_> {
    fn take_line(&mut self, line: &str) -> Result<(), Fault> {
        if line.trim_start().starts_with(['#', '!']) {
            return Ok(());
        }
        let line = bare(line);
        let is_alone = line.split(is_separator).filter(|word| !word.is_empty()).count() == 1 && self.depth == 0;
        for part in line.split_inclusive(['[', ']']) {
            for word in part.trim_end_matches(['[', ']']).split(is_separator).filter(|word| !word.is_empty()) {
                self.take_word(word, is_alone && self.depth == 0)?;
            }
            if part.ends_with(']') {
                self.end_row()?;
            }
            self.depth += i32::from(part.ends_with('[')) - i32::from(part.ends_with(']'));
            if self.depth > 2 {
                return Err("the array has more than two dimensions".into());
            }
        }
        if self.depth == 0 { self.end_row() } else { Ok(()) }
    }

    fn take_word(&mut self, word: &str, is_alone: bool) -> Result<(), Fault> {
        if word == "..." {
            return Err("NumPy has left out cells where it prints ...: save the array with numpy.save".into());
        }
        for number in
            cells_in(word, is_alone).ok_or_else(|| format!("{} is not a cell: expected 0 or 1", quoted(word)))?
        {
            if let state @ 1.. = self.rule.state(number)? {
                self.cells.push_state(Run { x: self.x, y: self.y, length: 1 }, state);
            }
            self.x += 1;
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), Fault> {
        let length = std::mem::take(&mut self.x);
        if length == 0 {
            return Ok(());
        }
        self.y += 1;
        match *self.width.get_or_insert(length) {
            width if width == length => self.allowance.check_bytes(self.cells.size_in_bytes() as u64),
            width => Err(format!("this row has {length} cells, but the first has {width}").into()),
        }
    }
}
