//! The one error type of the library.
//!
//! An error holds facts: its kind, its cause and the [`Remedy`]s that would help. It names no option, menu or
//! method, because each front end has its own. A front end words the remedies with [`Error::message`].

use std::fmt;
use std::io;
use std::path::PathBuf;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. It displays as one line that gives the cause alone.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    cause: String,
    remedies: Vec<Remedy>,
    file: Option<FileFailure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum ErrorKind {
    /// A value that cannot be understood, or settings that contradict each other.
    Invalid,
    /// A file whose content cannot be used, or a pattern that does not fit its board.
    Pattern,
    /// Work that needs more memory than there is.
    Memory,
    /// A graphics adapter that is missing or has failed.
    Device,
    /// A file that cannot be read or written.
    File,
}

/// The facts of an [`ErrorKind::File`].
#[derive(Debug)]
pub struct FileFailure {
    /// What was tried, such as `read` or `write`.
    pub action: &'static str,
    pub path: PathBuf,
    pub cause: io::Error,
}

/// Something that the user could change to get past an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    SmallerBoard,
    /// A board of at least this width and height, written `WxH`.
    BoardOfAtLeast(String),
    /// Any other size, on which a pattern is centred.
    OtherSize,
    InfinitePlane,
    /// A higher limit on memory.
    MoreMemory,
    FewerThreads,
    CpuEngine,
    AutoEngine,
    /// Look at the list of adapters.
    ListAdapters,
    /// A rule of the user's own, which takes the cells of a two-state file whatever rule it names.
    ChooseRule,
    /// Save only a region of the board, or a smaller one.
    SmallerRegion,
    OtherOutputFile,
    /// Divide a sweep into shards.
    Shard,
    /// Leave out one of these settings.
    Drop(&'static [Setting]),
    /// Give this setting another value.
    Change(Setting),
    /// Follow one Collatz path alone, which can be done with numbers of any size.
    FollowOnePath,
    /// Run without MPI.
    OneProcess,
    /// Benchmark without Golly.
    LeaveOutPeer,
}

/// A choice that describes a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Pattern,
    Size,
    Edges,
    Rule,
    Density,
    Seed,
    Engine,
    Adapter,
    Region,
    Interval,
    /// The generation to stop at.
    Goal,
    Checkpoint,
    /// Going on from the checkpoint, if there is one.
    Resume,
    Series,
    ImageSize,
    Noise,
    UpdateProbability,
}

impl Error {
    pub fn new(kind: ErrorKind, cause: String) -> Self {
        Self(Box::new(Details { kind, cause, remedies: Vec::new(), file: None }))
    }

    pub fn invalid(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, cause.into())
    }

    pub fn pattern(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Pattern, cause.into())
    }

    pub fn memory(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Memory, cause.into())
    }

    pub fn device(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Device, cause.into())
    }

    pub fn file(action: &'static str, path: impl Into<PathBuf>, cause: io::Error) -> Self {
        // Work that feeds a writer reports its own failures through that writer.
        let cause = match cause.downcast::<Self>() {
            Ok(error) => return error,
            Err(cause) => cause,
        };
        let path = path.into();
        let remedy = cause.get_ref().and_then(|inner| inner.downcast_ref::<Fault>()?.remedy.clone());
        let mut error = Self::new(ErrorKind::File, format!("cannot {action} {}: {cause}", path.display()));
        error.0.remedies.extend(remedy);
        error.0.file = Some(FileFailure { action, path, cause });
        error
    }

    /// Adds a remedy. The likeliest to help comes first.
    #[must_use]
    pub fn with(mut self, remedy: Remedy) -> Self {
        self.0.remedies.push(remedy);
        self
    }

    /// Says where or when it happened, in front of the cause.
    #[must_use]
    pub fn in_context(mut self, context: impl fmt::Display) -> Self {
        self.0.cause = format!("{context}: {}", self.0.cause);
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn remedies(&self) -> &[Remedy] {
        &self.0.remedies
    }

    /// The remedies that `word` has words for, as one phrase.
    pub fn advice(&self, word: impl Fn(&Remedy) -> Option<String>) -> Option<String> {
        let phrases: Vec<_> = self.remedies().iter().filter_map(word).collect();
        (!phrases.is_empty()).then(|| phrases.join(", or "))
    }

    /// The cause, and then the [advice](Error::advice).
    pub fn message(&self, word: impl Fn(&Remedy) -> Option<String>) -> String {
        match self.advice(word) {
            Some(advice) => format!("{self}: {advice}"),
            None => self.to_string(),
        }
    }

    pub fn into_file_failure(self) -> Option<FileFailure> {
        self.0.file
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for Error {}

/// Lets `?` carry an error through a writer. [`Error::file`] takes it out again.
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

/// A cause from code that does not know which file it is reading or writing. Its caller makes it an [`Error`].
#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: String,
    pub remedy: Option<Remedy>,
}

impl Fault {
    pub fn new(cause: impl Into<String>, remedy: Remedy) -> Self {
        Self { cause: cause.into(), remedy: Some(remedy) }
    }

    /// An [`ErrorKind::Pattern`], whose cause follows the words of `place`.
    pub fn at(self, place: impl fmt::Display) -> Error {
        let mut error = Error::pattern(format!("{place} {}", self.cause));
        error.0.remedies.extend(self.remedy);
        error
    }
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self { cause, remedy: None }
    }
}

impl From<&str> for Fault {
    fn from(cause: &str) -> Self {
        cause.to_owned().into()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Fault {}

/// Quotes a user's text for a one-line message, however long or odd it is.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown: String = text.chars().take(LONGEST).flat_map(char::escape_debug).collect();
    let more = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("'{shown}{more}'")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_front_end_words_only_the_remedies_that_it_has() {
        let error = Error::memory("no room").with(Remedy::SmallerBoard).with(Remedy::Shard).with(Remedy::CpuEngine);
        let word = |remedy: &Remedy| (*remedy != Remedy::Shard).then(|| format!("{remedy:?}"));
        assert_eq!(error.message(word), "no room: SmallerBoard, or CpuEngine");
        assert_eq!(error.message(|_| None), "no room");
    }

    #[test]
    fn facts_survive_a_trip_through_a_writer() {
        let error = Error::file("write", "a", Error::memory("no room").with(Remedy::MoreMemory).into());
        assert_eq!((error.kind(), error.remedies()), (ErrorKind::Memory, &[Remedy::MoreMemory][..]));
        let error = Error::file("write", "a", io::Error::other(Fault::new("too wide", Remedy::SmallerRegion)));
        assert_eq!((error.kind(), error.remedies()), (ErrorKind::File, &[Remedy::SmallerRegion][..]));
        assert_eq!(error.to_string(), "cannot write a: too wide");
    }
}
