//! Names, authors and comments: as `#N`, `#O` and `#C` lines in RLE and macrocell files, and with labels in others.

use crate::prefix::after;
use std::io::{self, Write};

/// A file's further comments are dropped.
const MOST_COMMENTS: usize = 10_000;

/// The words that travel with a pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

impl Notes {
    /// `comment` is a line without its `#`.
    pub(super) fn take_comment(&mut self, comment: &str) {
        let (letter, text) = comment.split_at_checked(1).unwrap_or(("", comment));
        match letter {
            "N" if self.name.is_none() => self.name = Some(text.trim().into()),
            "O" if self.author.is_none() => self.author = Some(text.trim().into()),
            _ if self.comments.len() == MOST_COMMENTS => {}
            "C" | "c" | "D" | "N" | "O" => self.comments.push(text.strip_prefix(' ').unwrap_or(text).into()),
            _ => self.comments.push(comment.trim().into()),
        }
    }

    /// A comment in a format where `Name:` and `Author:` are only a custom.
    pub(super) fn take_labelled(&mut self, text: &str) {
        match (after("Name:", text), after("Author:", text)) {
            (Some(name), _) if self.name.is_none() => self.name = Some(name.trim().into()),
            (_, Some(author)) if self.author.is_none() => self.author = Some(author.trim().into()),
            _ if self.comments.len() == MOST_COMMENTS => {}
            _ => self.comments.push(text.strip_prefix(' ').filter(|_| looks_labelled(text)).unwrap_or(text).into()),
        }
    }

    pub(super) fn write_comments(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write(out, |part, line| format!("#{} {line}", ['N', 'O', 'C'][part]))
    }

    pub(super) fn write_labelled(&self, out: &mut dyn Write, mark: &str) -> io::Result<()> {
        self.write(out, |part, line| {
            format!("{mark}{}{line}", ["Name: ", "Author: ", if looks_labelled(line) { " " } else { "" }][part])
        })
    }

    /// Every line stays a comment, whatever it holds. `marked` hears whether it is of the name, the author or the rest.
    fn write(&self, out: &mut dyn Write, marked: impl Fn(usize, &str) -> String) -> io::Result<()> {
        // Golly takes what follows the first 20,000 bytes of a line for a new one.
        const LONGEST_LINE: usize = 16_000;
        for (part, texts) in [self.name.as_slice(), self.author.as_slice(), &self.comments].into_iter().enumerate() {
            for mut rest in texts.iter().flat_map(|text| text.split(['\n', '\r'])) {
                loop {
                    let line;
                    (line, rest) = rest.split_at(rest.floor_char_boundary(LONGEST_LINE));
                    writeln!(out, "{}", marked(part, &line.replace('\0', " ")).trim_end())?;
                    if rest.is_empty() {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}

/// Such a comment is written with one more space before it.
fn looks_labelled(text: &str) -> bool {
    ["Name:", "Author:"].iter().any(|label| after(label, text.trim_start_matches(' ')).is_some())
}
