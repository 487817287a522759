//! Text as lines, whatever ends them and however long they are.

use super::source::Allowance;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use teem_core::error::{Error, Fault, Result};

/// Longer lines come in several parts, so that memory stays bounded.
const LONGEST_PART: usize = 1 << 16;

pub(super) struct Lines<'a> {
    source: Box<dyn BufRead + 'a>,
    origin: &'a Path,
    allowance: Allowance,
    part: Vec<u8>,
    number: u64,
    /// The byte that ended the last part, if that was the end of its line.
    ending: Option<u8>,
}

pub(super) struct Line<'a> {
    pub text: std::borrow::Cow<'a, str>,
    /// Whether this is more of a long line.
    pub continues: bool,
}

impl<'a> Lines<'a> {
    pub fn new(text: impl Read + 'a, origin: &'a Path, allowance: Allowance) -> Self {
        Self {
            source: Box::new(BufReader::with_capacity(LONGEST_PART, text)),
            origin,
            allowance,
            part: Vec::new(),
            number: 0,
            ending: Some(b'\n'),
        }
    }

    pub fn allowance(&self) -> Allowance {
        self.allowance.clone()
    }

    pub fn skip(&mut self, lines: u64) -> Result<()> {
        while (self.number < lines || self.ending.is_none()) && self.next()?.is_some() {}
        Ok(())
    }

    /// Hands `take` each line that is left, up to any that closes a forum's block of code, and says where it fails.
    pub fn for_each(&mut self, mut take: impl FnMut(&str, bool) -> Result<(), Fault>) -> Result<()> {
        let mut has_text = false;
        while let Some(Line { text, continues }) = self.next()? {
            if !is_fence(&text) {
                let line = text.trim_start();
                // MCell's cells look like comments.
                has_text |= !line.is_empty() && !line.starts_with(['#', '!']) || after("#L ", line).is_some();
                take(&text, continues).map_err(|cause| self.error_here(cause))?;
            } else if has_text {
                break;
            }
        }
        Ok(())
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>> {
        let previous = self.ending.take();
        let mut after_return = previous == Some(b'\r');
        self.part.clear();
        while self.ending.is_none() && self.part.len() < LONGEST_PART {
            let bytes = self.source.fill_buf().map_err(|cause| Error::file("read", self.origin, cause))?;
            if bytes.is_empty() {
                if self.part.is_empty() {
                    return Ok(None);
                }
                break;
            }
            let start = usize::from(std::mem::take(&mut after_return) && bytes[0] == b'\n');
            let end = bytes[start..]
                .iter()
                .position(|&byte| byte == b'\n' || byte == b'\r')
                .map_or(bytes.len(), |end| start + end);
            self.part.extend_from_slice(&bytes[start..end]);
            self.ending = bytes.get(end).copied();
            self.source.consume(end + usize::from(self.ending.is_some()));
        }
        self.number += u64::from(previous.is_some());
        Ok(Some(Line { text: String::from_utf8_lossy(&self.part), continues: previous.is_none() }))
    }

    /// An error about the line that was read last.
    pub fn error_here(&self, fault: impl Into<Fault>) -> Error {
        fault.into().at(format_args!("{}, line {}:", self.origin.display(), self.number))
    }

    pub fn error(&self, fault: impl Into<Fault>) -> Error {
        fault.into().at(self.origin.display())
    }
}

pub(super) fn is_fence(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("```") || ["[code]", "[/code]"].iter().any(|tag| after(tag, line).is_some())
}

/// What follows `prefix`, in either case, at the start of `text`.
pub(super) fn after<'a>(prefix: &str, text: &'a str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

/// What follows `key =` at the start of `text`.
pub(super) fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    after(key, text)?.trim_start().strip_prefix('=').map(str::trim_start)
}
