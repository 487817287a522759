//! The marks that forums and chat programs put round a block of code: backticks, or `[code]` and `[/code]`.

use crate::prefix::after;

/// A line without those marks.
pub(super) struct Unfenced<'a> {
    pub text: &'a str,
    /// Whether a mark came before the text, and whether one came after it.
    pub follows_a_fence: bool,
    pub ends_at_a_fence: bool,
}

impl<'a> Unfenced<'a> {
    /// `continues` says that it is more of a long line.
    pub fn of(line: &'a str, continues: bool) -> Self {
        let opened = if continues { None } else { after_the_opening(line) };
        let text = opened.unwrap_or(line);
        let end = first_mark(text).map(|(start, _)| start).filter(|&end| !is_a_comment(&text[..end]));
        Self {
            text: &text[..end.unwrap_or(text.len())],
            follows_a_fence: opened.is_some(),
            ends_at_a_fence: end.is_some(),
        }
    }
}

/// Where the first mark begins, and what follows it.
fn first_mark(line: &str) -> Option<(usize, &str)> {
    line.match_indices(['`', '[']).find_map(|(start, _)| {
        let text = &line[start..];
        let rest = match after("[code", text).or(after("[/code", text)) {
            Some(tag) => tag.split_once(']')?.1,
            None => text.strip_prefix('`')?.trim_start_matches('`'),
        };
        Some((start, rest))
    })
}

fn after_the_opening(line: &str) -> Option<&str> {
    let (start, rest) = first_mark(line)?;
    let before = line[..start].trim();
    // No format has these letters among its cells.
    let is_prose =
        before.contains(['a', 'e', 'i']) && !before.contains(['=', '$', '_']) && !before.starts_with(['#', '!']);
    let is_language =
        |word: &str| word.chars().all(char::is_alphabetic) && word.contains(|letter| !"boBOxX".contains(letter));
    (before.is_empty() || is_prose).then(|| if is_language(rest.trim()) { "" } else { rest })
}

/// A comment may hold anything. MCell's cells and a picture's rows only look like comments.
fn is_a_comment(text: &str) -> bool {
    let text = text.trim();
    text.starts_with(['#', '!']) && after("#L ", text).is_none() && text.contains(|symbol| !"#.! ".contains(symbol))
        || text == "!"
}
