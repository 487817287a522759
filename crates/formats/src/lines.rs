//! Text as lines, whatever ends them and however long they are.

use super::fence::Unfenced;
use super::source::Allowance;
use crate::prefix::after;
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
    /// Whether a line break follows.
    is_last: bool,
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
        self.for_each_part(|part, continues, _| take(part, continues))
    }

    /// `take` also hears whether a part ends its line.
    fn for_each_part(&mut self, mut take: impl FnMut(&str, bool, bool) -> Result<(), Fault>) -> Result<()> {
        let mut has_text = false;
        while let Some(Line { text, continues, is_last }) = self.next()? {
            let Unfenced { text, follows_a_fence, ends_at_a_fence } = Unfenced::of(&text, continues);
            if follows_a_fence && has_text {
                break;
            }
            let line = text.trim_start();
            // MCell's cells and the rows of a picture look like comments.
            has_text |= !line.is_empty() && !line.starts_with(['#', '!']) || after("#L ", line).is_some();
            has_text |= !line.is_empty() && line.chars().all(|symbol| "#. ".contains(symbol));
            if !(line.is_empty() && follows_a_fence) {
                take(text, continues, is_last).map_err(|cause| self.error_here(cause))?;
            }
            if ends_at_a_fence && has_text {
                break;
            }
        }
        Ok(())
    }

    /// The same, with the parts of a long line put together.
    pub fn for_each_whole(&mut self, mut take: impl FnMut(&str) -> Result<(), Fault>) -> Result<()> {
        let allowance = self.allowance();
        let mut whole = String::new();
        self.for_each_part(|part, _, is_last| {
            whole += part;
            allowance.check_bytes(whole.len() as u64)?;
            if is_last { take(&std::mem::take(&mut whole)) } else { Ok(()) }
        })?;
        take(&whole).map_err(|cause| self.error_here(cause))
    }

    /// What is left of a rule file that begins with `text`, up to any fence that closes its block of code.
    pub fn rule_text(&mut self, mut text: String) -> Result<String> {
        const MOST_BYTES: usize = 64 << 20;
        let mut is_first = true;
        while let Some(line) = self.next()? {
            if !std::mem::take(&mut is_first) && !line.continues {
                text.push('\n');
            }
            // Its remarks may have backticks of their own, so only a fence at an end of a line counts.
            let own = line.text.trim();
            let opened = own.strip_prefix("```").or(after("[code]", own)).or(after("[/code]", own));
            let closed = own.strip_suffix("```").or(own.strip_suffix("[/code]"));
            if opened.or(closed).is_some() && (text.contains("\n@TABLE") || text.contains("\n@TREE")) {
                text += closed.filter(|_| opened.is_none()).unwrap_or_default();
                break;
            }
            text += opened.filter(|rest| rest.starts_with('@')).unwrap_or(&line.text);
            if text.len() > MOST_BYTES {
                return Err(self.error_here("a rule file may have 64 MiB at most"));
            }
        }
        Ok(text)
    }

    /// That of the line that was read last.
    pub fn number(&self) -> u64 {
        self.number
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
        Ok(Some(Line {
            text: String::from_utf8_lossy(&self.part),
            continues: previous.is_none(),
            is_last: self.ending.is_some(),
        }))
    }

    /// An error about the line that was read last.
    pub fn error_here(&self, fault: impl Into<Fault>) -> Error {
        self.error_at(self.number, fault)
    }

    pub fn error_at(&self, line: u64, fault: impl Into<Fault>) -> Error {
        fault.into().at(format_args!("{}, line {line}:", self.origin.display()))
    }

    pub fn error(&self, fault: impl Into<Fault>) -> Error {
        fault.into().at(self.origin.display())
    }
}
