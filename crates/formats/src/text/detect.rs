//! Telling a file's format from its first lines, or what it is instead of a pattern.

use super::rle::{begins_a_header, find_header};
use super::{FORMATS, Format, Head, apgcode, life105, life106, macrocell, matrix, mcell, picture, plaintext, rle};
use crate::fence::Unfenced;
use crate::prefix::after;

const SCRIPT_LINES: [&str; 7] =
    ["import golly", "from golly", "import glife", "from glife", "local g = golly", "use strict;", "#!/"];

/// A line that is not blank.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 0.
    pub index: u64,
    pub whole: &'a str,
    /// Without any code fence, and so perhaps empty.
    pub text: &'a str,
    follows_a_fence: bool,
    ends_at_a_fence: bool,
}

pub(super) fn lines_of(head: &str) -> Vec<Line<'_>> {
    let lines = head.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'));
    let line = |(index, whole)| {
        let Unfenced { text, follows_a_fence, ends_at_a_fence } = Unfenced::of(whole, false);
        Line { index, whole, text: text.trim(), follows_a_fence, ends_at_a_fence }
    };
    (0..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty()).map(line).collect()
}

/// `lines` are those of `start`. An error says what the file is.
pub(super) fn head_of<'a>(start: &'a str, lines: &[Line<'_>]) -> Result<Head<'a>, &'static str> {
    let rle = Head { text: start, format: &rle::FORMAT, title_lines: 0, hidden_header: None, live_symbol: None };
    if lines.first().ok_or("is empty")?.whole.starts_with('<') {
        return Err("is an HTML page, not a pattern: download the raw file");
    }
    for &Line { index, text, .. } in lines {
        let is_signed = |format: &&Format| format.signature.is_some_and(|signature| starts_like(signature, text));
        if let Some(format) = FORMATS.iter().copied().find(is_signed) {
            return Ok(Head { format, title_lines: index, ..rle });
        } else if begins_a_header(text) {
            return Ok(rle);
        } else if SCRIPT_LINES.iter().any(|start| starts_like(start, text)) {
            return Err("is a script, which teem does not run: run it in Golly, and save the pattern");
        } else if text.starts_with("@RULE") && lines.iter().all(|line| find_header(line.whole).is_none()) {
            return Err("is a rule table, and has no cells: give it as the rule");
        } else if text.contains('\0') {
            return Err("is a binary file, not a pattern");
        }
    }
    let hidden_header = || lines.iter().find(|line| find_header(line.whole).is_some()).map(|line| line.index + 1);
    Ok(match by_its_cells(lines) {
        Some((format, title_lines, live_symbol)) => Head { format, title_lines, live_symbol, ..rle },
        None => Head { hidden_header: hidden_header(), ..rle },
    })
}

/// With no header, the first line that looks like cells decides. `None` is RLE.
/// It also gives the lines of a title, and a picture's live symbol.
fn by_its_cells(lines: &[Line<'_>]) -> Option<(&'static Format, u64, Option<char>)> {
    let mut title_lines = 0;
    let mut has_comments = false;
    let mut has_corners = false;
    let mut first_possible_picture = 0;
    for (place, &Line { index, text, follows_a_fence, .. }) in lines.iter().enumerate() {
        if follows_a_fence && !has_comments {
            title_lines = index;
        }
        if place >= first_possible_picture {
            match picture_at(&lines[place..]) {
                Ok(live) => return Some((&picture::FORMAT, index, Some(live))),
                Err(rows) => first_possible_picture = place + rows,
            }
        }
        let format = match integers_in(text) {
            _ if text.is_empty() => continue,
            _ if after("#L ", text).is_some() => &mcell::FORMAT,
            _ if text.starts_with(['#', '!']) => {
                has_comments = true;
                has_corners |= after("#P", text).is_some();
                continue;
            }
            count if is_a_matrix(&lines[place..], count) => &matrix::FORMAT,
            Some(2) => &life106::FORMAT,
            Some(5) => &macrocell::FORMAT,
            _ if apgcode::is_apgcode(text) => &apgcode::FORMAT,
            _ if text.contains('*') && text.contains('$') && text.chars().all(|c| ".*$".contains(c)) => {
                &macrocell::FORMAT
            }
            _ if is_like_rle(text) => break,
            _ if is_like_a_row(text) && has_corners => &life105::FORMAT,
            _ if is_like_a_row(text) => &plaintext::FORMAT,
            // Words below comments may be a damaged line of cells.
            _ if !has_comments => {
                title_lines = index + 1;
                continue;
            }
            _ => break,
        };
        return Some((format, title_lines, None));
    }
    let first = lines.iter().find(|line| line.index >= title_lines && !line.text.is_empty());
    first.filter(|line| line.text.starts_with('!')).map(|_| (&plaintext::FORMAT, title_lines, None))
}

/// The lines up to the fence that closes their block of code.
fn block<'a, 'b>(lines: &'b [Line<'a>]) -> &'b [Line<'a>] {
    let is_past = |pair: &[Line<'_>]| pair[0].ends_at_a_fence || pair[1].follows_a_fence;
    &lines[..lines.windows(2).position(is_past).map_or(lines.len(), |last| last + 1)]
}

/// The live symbol of a picture that begins at the first line. Otherwise, how many lines cannot begin one.
fn picture_at(lines: &[Line<'_>]) -> Result<char, usize> {
    let mut longest = 1;
    for live in picture::LIVE_SYMBOLS {
        let count = lines.iter().take_while(|line| !line.text.is_empty() && picture::is_row(line.text, live)).count();
        let rows = block(&lines[..count]);
        let is_plainly_a_row = |line: &Line<'_>| line.text.contains(live) && line.text.contains('.');
        let is_all_there_is = || block(lines).len() == rows.len() && rows.iter().any(|line| line.text.contains(live));
        // Otherwise it is a banner of # above other cells.
        if rows.iter().any(is_plainly_a_row) || count > 0 && is_all_there_is() {
            return Ok(live);
        }
        longest = longest.max(count);
    }
    Err(longest)
}

/// `integers` are those of the first line. Two or five of them could also be a position or a macrocell node.
fn is_a_matrix(lines: &[Line<'_>], integers: Option<usize>) -> bool {
    if matrix::cells_in_a_row(lines[0].text).is_none() && lines[0].text != "[" {
        return false;
    }
    let rows = block(lines);
    let are_all_bits = || rows.iter().all(|line| matrix::cells_in_a_row(line.text).is_some());
    let is_repeated = |(place, line): (usize, &Line<'_>)| rows[..place].iter().any(|other| other.text == line.text);
    match integers {
        // A list of cells has no position twice.
        Some(2) => are_all_bits() && rows.iter().enumerate().any(is_repeated),
        Some(5) => are_all_bits(),
        // One number alone may be a title.
        Some(1) => rows.get(1).is_none_or(|next| next.text.starts_with(['0', '1']) && !is_like_rle(next.text)),
        _ => true,
    }
}

/// Case and spacing do not count.
fn starts_like(start: &str, line: &str) -> bool {
    let mut symbols = line.chars().filter(|c| !c.is_whitespace());
    start.chars().filter(|&c| c != ' ').all(|c| symbols.next().is_some_and(|symbol| symbol.eq_ignore_ascii_case(&c)))
}

fn integers_in(line: &str) -> Option<usize> {
    line.split_whitespace().try_fold(0, |count, word| word.parse::<i128>().ok().map(|_| count + 1))
}

fn is_like_rle(line: &str) -> bool {
    line.contains('$')
        || line.strip_suffix('!').is_some_and(|cells| cells.chars().all(|c| "0123456789boBO.A ".contains(c)))
}

/// A row with a wrong symbol in it is still a row, and an error: it must not pass for a title.
fn is_like_a_row(line: &str) -> bool {
    let count = |test: fn(char) -> bool| line.chars().filter(|&c| test(c)).count();
    let cells = count(|c| ".O*o".contains(c));
    let all = count(|c| !c.is_whitespace());
    cells == all || 2 * cells >= all && count(|c| ".O*".contains(c)) > 0 || line.starts_with('.')
}
