//! Reading RLE as people save and paste it.

use super::body::{Body, Dialect};
use super::header::{Header, begins_a_header, find_header};
use crate::fence::Unfenced;
use crate::file_rule::{FileRule, name_in};
use crate::lines::{Line, Lines};
use crate::prefix::{after, value_of};
use crate::shelf::{Found, Shelf};
use crate::source::Allowance;
use crate::text::scatter::position;
use crate::{Choices, Pattern};
use num_bigint::BigInt;
use teem_core::board::Tree;
use teem_core::error::{Fault, Result, quoted};
use teem_core::rule::RuleFile;

/// How much text that is not cells may come before a header, or between the cells and a table.
const MOST_PROSE: usize = 1 << 20;

/// `head` is the start of the text. With no header at the start of a line, the one `hidden_in` a line is taken.
pub(crate) fn read(lines: &mut Lines<'_>, choices: Choices<'_>, head: &str, hidden_in: Option<u64>) -> Result<Pattern> {
    let mut reader = Reader {
        pattern: Pattern::default(),
        rule: FileRule::new(choices),
        body: Body::new(Dialect::Rle, lines.allowance()),
        allowance: lines.allowance(),
        line: 0,
        hidden_in,
        expects_a_table: head.contains("@RULE"),
        header_rule: None,
        has_header: false,
        in_comment: false,
        rule_fault: None,
        other_fault: None,
        prose: 0,
    };
    // Until a header comes, a line that is not cells may be a title. It is an error only if none comes.
    let mut doubt = None;
    let mut table_above = String::new();
    while let Some(line) = lines.next()? {
        let length = line.text.len() + 1;
        let outcome = reader.take_line(&line.text, line.continues, doubt.is_some());
        if !reader.has_header {
            add_to_table(&mut table_above, &line, reader.line);
        }
        match outcome {
            Ok(()) => {}
            Err(cause) if reader.has_header => return Err(lines.error_here(cause)),
            Err(cause) => _ = doubt.get_or_insert(lines.error_here(cause)),
        }
        if reader.has_header {
            doubt = None;
        } else if doubt.is_some() || reader.body.has_ended {
            reader.prose += length;
        }
        // An exclamation such as "Boo!" is also valid RLE, so one row alone does not end the search.
        let finished = reader.body.has_ended && doubt.is_none() && (reader.has_header || reader.body.has_rows);
        if finished || reader.prose > MOST_PROSE {
            break;
        }
    }
    let Reader { pattern, mut rule, body, has_header, header_rule, rule_fault, other_fault, .. } = reader;
    if let Some(error) = doubt {
        return Err(error);
    } else if !(has_header || body.has_cells && (body.has_rows || body.has_ended)) {
        return Err(lines.error("is not a pattern in a format that teem reads, such as RLE, plaintext or macrocell"));
    }
    let cells =
        rule_fault.or(other_fault).map_or_else(|| body.finish(), Err).map_err(|cause| lines.error_here(cause))?;
    if let Some((line, text)) = header_rule {
        let set = match table_after_the_cells(lines)? {
            // What lies above may be only a part of a table, quoted from a file that is at hand.
            None if !table_above.is_empty() => {
                let table = Found::read(table_above.as_bytes(), "its table".as_ref(), "rule")?;
                rule.set_with(&text, Some(table)).or_else(|fault| rule.set(&text).or(Err(fault)))
            }
            table => rule.set_with(&text, table),
        };
        let checked = set.and_then(|()| Ok(rule.check(&cells)?));
        checked.map_err(|cause| lines.error_at(line, cause))?;
    }
    Ok(Pattern { cells: cells.into(), rule: rule.named, ..pattern })
}

/// A post often gives the rule before the pattern. Its lines are kept from `@RULE` on, under their numbers.
fn add_to_table(table: &mut String, line: &Line<'_>, number: u64) {
    let unfenced = Unfenced::of(&line.text, line.continues).text.trim();
    if !table.is_empty() {
        // No line of a table ends as the words that introduce a pattern do.
        let text = if line.text.trim_end().ends_with(':') { "" } else { &line.text };
        table.extend([if line.continues { "" } else { "\n" }, text]);
    } else if unfenced.starts_with("@RULE") {
        *table = "\n".repeat(number as usize - 1) + unfenced;
    }
}

fn table_after_the_cells(lines: &mut Lines<'_>) -> Result<Option<Found>> {
    let mut prose = 0;
    while let Some(line) = lines.next()?.filter(|_| prose <= MOST_PROSE) {
        prose += line.text.len() + 1;
        let text = Unfenced::of(&line.text, line.continues).text.trim();
        if text.starts_with("@RULE") {
            let first = format!("{text}\n");
            let first_line = lines.number();
            let file = RuleFile::new(&lines.rule_text(first)?, first_line);
            return Ok(Some(Found { file, origin: "its table".into() }));
        }
    }
    Ok(None)
}

struct Reader<'a> {
    pattern: Pattern,
    rule: FileRule<'a>,
    body: Body,
    allowance: Allowance,
    line: u64,
    hidden_in: Option<u64>,
    expects_a_table: bool,
    /// With the number of its line. It is settled only after the cells, since its table may follow them.
    header_rule: Option<(u64, String)>,
    has_header: bool,
    in_comment: bool,
    /// Faults in comments, which count once it is clear that no header overrides them.
    rule_fault: Option<Fault>,
    other_fault: Option<Fault>,
    prose: usize,
}

impl Reader<'_> {
    fn take_line(&mut self, mut line: &str, continues: bool, in_doubt: bool) -> Result<(), Fault> {
        self.line += u64::from(!continues);
        if let Some(start) = find_header_if(line, !continues && self.hidden_in == Some(self.line)) {
            // The comments before it have lost their line breaks.
            if let Some(comments) = Unfenced::of(&line[..start], false).text.trim().strip_prefix('#') {
                comments.split(" #").for_each(|comment| self.take_comment(comment.trim_end()));
            }
            line = &line[start..];
        }
        let Unfenced { text, follows_a_fence, ends_at_a_fence } = Unfenced::of(line, continues);
        let mut text = text.trim();
        self.body.has_ended |= follows_a_fence && self.body.has_cells;
        if !continues {
            self.in_comment = text.starts_with('#');
            if let Some(comment) = text.strip_prefix('#') {
                self.take_comment(comment);
            } else if !self.has_header && begins_a_header(text) {
                self.has_header = true;
                text = self.take_header(text)?;
            } else if self.has_header
                && self.header_rule.is_none()
                && !self.body.has_cells
                && let Some(rule) = value_of("rule", text)
            {
                // The header has been wrapped.
                return self.take_rule(rule);
            }
        }
        if self.in_comment || self.body.has_ended || text.is_empty() || in_doubt && !self.has_header {
            return Ok(());
        }
        self.rule_fault.clone().or_else(|| self.other_fault.clone()).map_or(Ok(()), Err)?;
        self.body.feed(text, continues, &self.rule)?;
        self.body.has_ended |= ends_at_a_fence;
        Ok(())
    }

    fn take_comment(&mut self, comment: &str) {
        if let Some(fields) = after("CXRLE", comment) {
            self.other_fault = self.take_position(fields).err();
            return;
        }
        match self.rule.take_numbering(comment) {
            Ok(true) => return,
            Ok(false) => {}
            Err(cause) => self.other_fault = Some(cause),
        }
        let (letter, text) = comment.split_at_checked(1).unwrap_or(("", comment));
        let is_too_late = self.header_rule.is_some() || self.has_header && self.body.has_cells;
        match letter {
            // After a capital R comes a position, unless the whole file is in capitals.
            "r" | "R" if !is_too_late && position(text).is_err() => {
                self.rule_fault = self.rule.set(text).err().filter(|_| letter == "r" || text.contains('/'))
            }
            "r" | "P" | "R" => {}
            _ => self.pattern.notes.take_comment(comment),
        }
    }

    fn take_position(&mut self, fields: &str) -> Result<(), Fault> {
        let fields = fields
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace(", ", ",")
            .replace(" =", "=")
            .replace("= ", "=");
        for field in fields.split(' ') {
            let damaged = || format!("{} in the #CXRLE line is not a position or a generation", quoted(field));
            if let Some(pair) = value_of("Pos", field) {
                let corner = pair.split_once(',').and_then(|(x, y)| x.parse().ok().zip(y.parse().ok()));
                let within_reach = |(x, y): &(BigInt, BigInt)| x.bits().max(y.bits()) < Tree::HIGHEST_LEVEL.into();
                self.pattern.corner = Some(corner.filter(within_reach).ok_or_else(damaged)?);
            } else if let Some(generation) = value_of("Gen", field) {
                self.pattern.generation = generation.replace(',', "").parse().map_err(|_| damaged())?;
            }
        }
        Ok(())
    }

    /// Returns any cells that follow the header on its line.
    fn take_header<'t>(&mut self, line: &'t str) -> Result<&'t str, Fault> {
        let Header { size, rule, cells } = Header::parse(line)?;
        self.body = Body::new(Dialect::Rle, self.allowance.clone());
        self.pattern.declared_size = size;
        match rule {
            Some(text) => self.take_rule(text)?,
            // A comment above may have named the board.
            None => self.allowance.extend_to_the_board_of(&self.rule.named),
        }
        Ok(cells)
    }

    fn take_rule(&mut self, text: &str) -> Result<(), Fault> {
        // Without a table to wait for, a cell that the rule cannot have is an error on its own line.
        let is_settled = Shelf::is_settled(name_in(text)) || self.rule.has_lifelibs_numbers;
        if is_settled && !self.expects_a_table { self.rule.set(text) } else { self.rule.await_table(text) }?;
        self.rule_fault = None;
        self.header_rule = Some((self.line, text.into()));
        self.allowance.extend_to_the_board_of(&self.rule.named);
        Ok(())
    }
}

fn find_header_if(line: &str, is_due: bool) -> Option<usize> {
    is_due.then(|| find_header(line)).flatten()
}
