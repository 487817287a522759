//! Telling a file's format from its first lines, or what it is instead of a pattern.

use super::apgcode::is_apgcode;
use super::lines::{after, is_fence, value_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Rle,
    Plaintext,
    Life105,
    Life106,
    Macrocell,
    MCell,
    Apgcode,
}

const SIGNATURES: [(&str, Kind); 4] =
    [("[M2]", Kind::Macrocell), ("#MCell", Kind::MCell), ("#Life 1.05", Kind::Life105), ("#Life 1.06", Kind::Life106)];

const SCRIPT_LINES: [&str; 7] =
    ["import golly", "from golly", "import glife", "from glife", "local g = golly", "use strict;", "#!/"];

/// The format, and how many lines of a title come before it. An error says what the file is.
pub(super) fn kind_of(head: &str) -> Result<(Kind, u64), &'static str> {
    let head = head.replace("\r\n", "\n");
    let lines = || (0..).zip(head.split(['\n', '\r']).map(str::trim)).filter(|(_, line)| !line.is_empty());
    match lines().next() {
        None => return Err("is empty"),
        Some((_, line)) if line.starts_with("PK\x03\x04") => {
            return Err("is a zip archive, which teem does not open: unpack it, and open the pattern inside");
        }
        Some((_, line)) if line.starts_with('<') => {
            return Err("is an HTML page, not a pattern: download the raw file");
        }
        _ => {}
    }
    for (number, line) in lines() {
        if let Some(&(_, kind)) = SIGNATURES.iter().find(|(signature, _)| starts_like(signature, line)) {
            return Ok((kind, number));
        } else if value_of("x", line).is_some() {
            return Ok((Kind::Rle, 0));
        } else if SCRIPT_LINES.iter().any(|start| starts_like(start, line)) {
            return Err("is a script, which teem does not run: run it in Golly, and save the pattern");
        } else if line.starts_with("@RULE") {
            return Err("is a rule table, which teem does not run");
        } else if line.contains('\0') {
            return Err("is a binary file, not a pattern");
        }
    }
    // With no header, the first line that looks like cells decides.
    let mut title_lines = 0;
    let mut has_comments = false;
    let mut has_corners = false;
    for (number, line) in lines() {
        let kind = match integers_in(line) {
            _ if after("#L ", line).is_some() => Kind::MCell,
            _ if line.starts_with(['#', '!']) => {
                has_comments = true;
                has_corners |= after("#P", line).is_some();
                continue;
            }
            Some(2) => Kind::Life106,
            Some(5) => Kind::Macrocell,
            _ if is_apgcode(line) => Kind::Apgcode,
            _ if line.contains('*') && line.contains('$') && line.chars().all(|c| ".*$".contains(c)) => Kind::Macrocell,
            _ if is_like_rle(line) => break,
            _ if is_like_a_row(line) => {
                if has_corners {
                    Kind::Life105
                } else {
                    Kind::Plaintext
                }
            }
            // Words below comments may be a damaged line of cells.
            _ if is_fence(line) || !has_comments => {
                title_lines = number + 1;
                continue;
            }
            _ => break,
        };
        return Ok((kind, title_lines));
    }
    let is_plaintext = lines().find(|line| line.0 >= title_lines).is_some_and(|(_, line)| line.starts_with('!'));
    Ok((if is_plaintext { Kind::Plaintext } else { Kind::Rle }, if is_plaintext { title_lines } else { 0 }))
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
