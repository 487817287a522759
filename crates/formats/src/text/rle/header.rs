//! The line that gives an RLE pattern's size and rule.

use crate::prefix::value_of;
use teem_core::board::GridRule;
use teem_core::error::{Fault, quoted};

pub(super) struct Header<'a> {
    pub size: (u64, u64),
    pub rule: Option<&'a str>,
    /// What follows on its line.
    pub cells: &'a str,
}

/// Whether a line is meant for a header, however damaged.
pub(crate) fn begins_a_header(line: &str) -> bool {
    value_of("x", line).is_some() || sides(line).is_some()
}

/// Where a header begins in a line that has other words before it.
pub(crate) fn find_header(line: &str) -> Option<usize> {
    let is_word_start = |start: usize| !line[..start].ends_with(char::is_alphanumeric);
    let starts = line.match_indices(['x', 'X', 'y', 'Y']).map(|(start, _)| start);
    let start = starts.filter(|&start| is_word_start(start)).find(|&start| sides(&line[start..]).is_some())?;
    let Header { rule, cells, .. } = Header::parse(&line[start..]).ok()?;
    // A remark may speak of a size or a rule, and go on.
    let is_remark = rule.is_some_and(|rule| rule.contains(char::is_whitespace) && !is_known(rule))
        || !cells.is_empty() && !cells.contains(['$', '!']);
    (!is_remark).then_some(start)
}

fn is_known(rule: &str) -> bool {
    rule.parse::<GridRule>().is_ok()
}

fn past_separators(text: &str) -> &str {
    text.trim_start_matches(|symbol: char| symbol == ',' || symbol.is_whitespace())
}

/// The width and height, in either order, and what follows them.
fn sides(text: &str) -> Option<((u64, u64), &str)> {
    fn side<'a>(key: &str, text: &'a str) -> Option<(u64, &'a str)> {
        let value = value_of(key, text)?;
        let (digits, rest) = value.split_at(value.find(|c: char| !c.is_ascii_digit()).unwrap_or(value.len()));
        // A size is only a hint, so one that overflows is treated as merely too large.
        (!digits.is_empty()).then(|| (digits.parse().unwrap_or(u64::MAX), past_separators(rest)))
    }
    let in_order = |[first, second]: [&str; 2]| {
        let (one, rest) = side(first, text)?;
        side(second, rest).map(|(other, rest)| (one, other, rest))
    };
    let usual = in_order(["x", "y"]).map(|(width, height, rest)| ((width, height), rest));
    usual.or_else(|| in_order(["y", "x"]).map(|(height, width, rest)| ((width, height), rest)))
}

/// The key at the start of some text, and what follows its equals sign.
fn leading_key(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
    rest.trim_start().strip_prefix('=').filter(|_| !key.is_empty()).map(|value| (key, value.trim_start()))
}

impl<'a> Header<'a> {
    pub fn parse(line: &'a str) -> Result<Self, Fault> {
        let damaged = || format!("the header {} should read like 'x = 3, y = 3, rule = B3/S23'", quoted(line));
        let (size, mut rest) = sides(line).ok_or_else(damaged)?;
        let mut rule = None;
        // Other programs add keys of their own, which change no cell.
        while let Some((key, text)) = leading_key(rest) {
            let is_before_a_key = |&comma: &usize| leading_key(past_separators(&text[comma..])).is_some();
            let end = text.match_indices(',').map(|(comma, _)| comma).find(is_before_a_key);
            let (value, after) = text.split_at(end.unwrap_or_else(|| start_of_cells(text)));
            if key.eq_ignore_ascii_case("rule") {
                rule = Some(value.trim().trim_end_matches(',')).filter(|rule| !rule.is_empty());
            }
            rest = past_separators(after);
        }
        Ok(Self { size, rule, cells: rest.trim_end() })
    }
}

/// Golly ends a rule at a space, but people also write "B3 / S23" and "Day & Night". So what follows a space is cells
/// only if it has their marks. Otherwise the rule would be read in part.
fn start_of_cells(text: &str) -> usize {
    const MOST_WORDS_IN_A_RULE: usize = 8;
    let Some(mark) = text.find(['$', '!']) else { return text.len() };
    let spaces = text[..mark].match_indices(char::is_whitespace).map(|(space, _)| space).take(MOST_WORDS_IN_A_RULE);
    let after_a_known_rule = spaces.clone().filter(|&space| is_known(text[..space].trim_end_matches([',', ' '])));
    // Cells such as 3o could pass for more of a rule string, so it goes on only at a slash.
    let goes_on =
        |&space: &usize| text[..space].trim_end().ends_with('/') || text[space..].trim_start().starts_with('/');
    after_a_known_rule.clone().find(|space| !goes_on(space)).or(spaces.clone().next()).unwrap_or(text.len())
}
