//! Warnings about text that a reader has passed over, and that may have held cells or a rule.

use super::detect::Line;
use super::matrix::cells_in_a_row;
use super::rle::begins_a_header;
use super::{Head, life106, rle};
use crate::prefix::after;
use teem_core::error::quoted;
use teem_core::rule::Rule;

/// Each completes a sentence that begins with the file.
pub(super) fn warnings(lines: &[Line<'_>], head: &Head<'_>, runs_as_life: bool) -> Vec<String> {
    const MOST_LINES: usize = 2000;
    let mut warnings = Vec::new();
    let mut mentioned = lines.iter().take(MOST_LINES).filter(|_| runs_as_life).filter_map(|line| rule_in(line.whole));
    if let Some(rule) =
        mentioned.next().filter(|rule| *rule != Rule::LIFE && mentioned.all(|other| other != Rule::LIFE))
    {
        warnings.push(format!("speaks of the rule {rule}, but not where its format keeps one, so it runs as Life"));
    }
    let is_a_lost_row = |line: &&Line<'_>| match line.text.strip_prefix('#') {
        _ if line.index < head.title_lines => is_mostly_cells(line.text),
        Some(rest) => head.live_symbol.is_none() && rest.contains('.') && rest.chars().all(|c| ".#O* ".contains(c)),
        None => false,
    };
    if let Some(line) = lines.iter().find(is_a_lost_row) {
        warnings.push(format!("has {} on line {}, which was not read as cells", quoted(line.text), line.index + 1));
    }
    if let Some(second) = lines.iter().filter(|line| *head.format == rle::FORMAT && begins_a_header(line.text)).nth(1) {
        warnings.push(format!("has another pattern on line {}, and only the first was read", second.index + 1));
    }
    if *head.format == life106::FORMAT && lines.iter().all(|line| cells_in_a_row(line.text).is_some()) {
        warnings.push("was read as the positions of cells, but may be rows of 0 and 1: put commas in those".into());
    }
    warnings
}

/// A first row with one flaw in it is taken for a title.
fn is_mostly_cells(line: &str) -> bool {
    let is_a_cell = |symbol: &char| ".Xx*Oo01".contains(*symbol);
    let words: Vec<_> = line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).collect();
    let (cells, all) = match words[..] {
        [row] => (row.chars().filter(is_a_cell).count(), row.chars().count()),
        _ => (words.iter().filter(|word| word.chars().all(|symbol| is_a_cell(&symbol))).count(), words.len()),
    };
    cells > 1 && 3 * cells >= 2 * all
}

/// The rule that a line is, or that follows `rule =`, `rule:` or `#R` in it.
fn rule_in(line: &str) -> Option<Rule> {
    let remark = line.trim_start_matches(['#', '!']);
    let remark = remark.strip_prefix(['C', 'c', 'D']).filter(|_| line.starts_with('#')).unwrap_or(remark).trim();
    let mut starts = line.match_indices(['r', 'R']).filter_map(|(start, _)| after("rule", &line[start..]));
    let labelled = starts.find_map(|rest| rest.trim_start().strip_prefix([':', '='])).or(after("#R ", line));
    let text = labelled.or(Some(remark).filter(|text| text.starts_with(['B', 'b']) && text.contains('/')))?;
    let name = text.split(':').next()?.trim();
    name.parse().ok().or_else(|| name.split_whitespace().next()?.trim_end_matches([',', '.']).parse().ok())
}
