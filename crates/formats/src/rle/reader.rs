//! Reading RLE as people save and paste it.

use super::body::{Body, Dialect};
use crate::Pattern;
use crate::file_rule::FileRule;
use crate::lines::{Lines, after, is_fence, value_of};
use crate::scatter::position;
use crate::source::Allowance;
use num_bigint::BigInt;
use teem_core::board::Tree;
use teem_core::error::{Fault, Result, quoted};
use teem_core::rule::Rule;

/// How much text that is not cells may come before a header.
const MOST_PROSE: usize = 1 << 20;

pub(crate) fn read(lines: &mut Lines<'_>, chosen: Option<&Rule>) -> Result<Pattern> {
    let mut reader = Reader {
        pattern: Pattern::default(),
        rule: FileRule::new(chosen),
        body: Body::new(Dialect::Rle, lines.allowance()),
        allowance: lines.allowance(),
        has_header: false,
        header_has_rule: false,
        in_comment: false,
        rule_fault: None,
        position_fault: None,
        prose: 0,
    };
    // Until a header comes, a line that is not cells may be a title. It is an error only if none comes.
    let mut doubt = None;
    while let Some(line) = lines.next()? {
        let length = line.text.len() + 1;
        let outcome = reader.take_line(&line.text, line.continues, doubt.is_some());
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
    let Reader { pattern, rule, body, has_header, rule_fault, position_fault, .. } = reader;
    if let Some(error) = doubt {
        return Err(error);
    } else if !(has_header || body.has_cells && (body.has_rows || body.has_ended)) {
        return Err(lines.error(
            "is not a pattern in a format that teem reads: RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell or apgcode",
        ));
    }
    let cells =
        rule_fault.or(position_fault).map_or_else(|| body.finish(), Err).map_err(|cause| lines.error_here(cause))?;
    Ok(Pattern { cells: cells.into(), rule: rule.named, ..pattern })
}

struct Reader {
    pattern: Pattern,
    rule: FileRule,
    body: Body,
    allowance: Allowance,
    has_header: bool,
    header_has_rule: bool,
    in_comment: bool,
    /// Faults in comments, which count once it is clear that no header overrides them.
    rule_fault: Option<Fault>,
    position_fault: Option<Fault>,
    prose: usize,
}

impl Reader {
    fn take_line(&mut self, line: &str, continues: bool, in_doubt: bool) -> Result<(), Fault> {
        let mut text = line.trim();
        if !continues {
            self.in_comment = text.starts_with('#');
            if let Some(comment) = text.strip_prefix('#') {
                self.take_comment(comment);
                return Ok(());
            }
            if is_fence(text) {
                self.body.has_ended |= self.body.has_cells;
                return Ok(());
            }
            if !self.has_header && value_of("x", text).is_some() {
                self.has_header = true;
                self.body = Body::new(Dialect::Rle, self.allowance.clone());
                text = self.take_header(text)?;
                self.allowance.extend_to_the_board_of(&self.rule.named);
            }
        }
        if self.in_comment || self.body.has_ended || text.is_empty() || in_doubt && !self.has_header {
            return Ok(());
        }
        self.rule_fault.clone().or_else(|| self.position_fault.clone()).map_or(Ok(()), Err)?;
        self.body.feed(text, continues, &self.rule)
    }

    fn take_comment(&mut self, comment: &str) {
        if let Some(fields) = after("CXRLE", comment) {
            self.position_fault = self.take_position(fields).err();
            return;
        }
        let (letter, text) = comment.split_at_checked(1).unwrap_or(("", comment));
        match letter {
            // After a capital R comes a position, unless the whole file is in capitals.
            "r" | "R"
                if !(self.header_has_rule || self.has_header && self.body.has_cells) && position(text).is_err() =>
            {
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
    fn take_header<'a>(&mut self, header: &'a str) -> Result<&'a str, Fault> {
        let damaged = || format!("the header {} should read like 'x = 3, y = 3, rule = B3/S23'", quoted(header));
        let side = |key: &str, text: &'a str| {
            let value = value_of(key, text).ok_or_else(damaged)?;
            let (digits, rest) = value.split_at(value.find(|c: char| !c.is_ascii_digit()).unwrap_or(value.len()));
            let rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            // A size is only a hint, so one that overflows is treated as merely too large.
            if digits.is_empty() { Err(damaged()) } else { Ok((digits.parse().unwrap_or(u64::MAX), rest)) }
        };
        let (width, rest) = side("x", header)?;
        let (height, rest) = side("y", rest)?;
        self.pattern.declared_size = (width, height);
        let Some(rest) = value_of("rule", rest).filter(|rest| !rest.is_empty()) else {
            return Ok(value_of("rule", rest).unwrap_or(rest));
        };
        // Golly ends the rule at a space, but people also write "B3 / S23" and "Day & Night".
        self.rule_fault = None;
        self.header_has_rule = true;
        if self.rule.set_known(rest.trim_end_matches(',')).is_ok() {
            return Ok("");
        }
        // What follows a space is cells only if it has their marks. Otherwise the rule would be read in part.
        let split = rest.split_once(char::is_whitespace).filter(|(_, cells)| cells.contains(['$', '!']));
        let (rule, cells) = split.unwrap_or((rest, ""));
        self.rule.set(rule.trim_end_matches(',')).map(|()| cells)
    }
}
