//! The public error, with its advice in terms of this API.

use std::path::PathBuf;
use teem_core::error::{self as inner, ErrorKind, FileFailure, Remedy, Setting};

/// A result whose error is teem's own.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. It displays as one line that names the cause and, where there is one, a way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value that cannot be understood, or options that contradict each other.
    #[error("{0}")]
    Invalid(String),
    /// A file whose content cannot be used, or a pattern that does not fit its board.
    #[error("{0}")]
    Pattern(String),
    /// Work that needs more memory than there is.
    #[error("{0}")]
    Memory(String),
    /// A graphics adapter that is missing or has failed.
    #[error("{0}")]
    Device(String),
    /// A file that cannot be read or written.
    #[error("cannot {action} {}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// What was tried, such as `read` or `write`.
        action: &'static str,
        /// The file, as it was named.
        path: PathBuf,
        /// What the system reported.
        cause: std::io::Error,
    },
}

impl Error {
    /// It is no `From`, because that would make the inner error a part of the API.
    pub(super) fn worded(error: inner::Error) -> Self {
        let message = error.message(word);
        let kind = error.kind();
        match (error.into_file_failure(), kind) {
            (Some(FileFailure { action, path, cause }), _) => Self::File { action, path, cause },
            (None, ErrorKind::Invalid) => Self::Invalid(message),
            (None, ErrorKind::Pattern | ErrorKind::File) => Self::Pattern(message),
            (None, ErrorKind::Memory) => Self::Memory(message),
            (None, ErrorKind::Device) => Self::Device(message),
        }
    }
}

fn word(remedy: &Remedy) -> Option<String> {
    Some(match remedy {
        Remedy::SmallerBoard => "choose a smaller size".into(),
        Remedy::BoardOfAtLeast(size) => format!("choose a size of {size} or more"),
        Remedy::OtherSize => "give another size to centre it".into(),
        Remedy::InfinitePlane => "use `Edges::Infinite`".into(),
        Remedy::MoreMemory => "allow more with `Setup::memory`".into(),
        Remedy::FewerThreads => "lower `Setup::threads`".into(),
        Remedy::CpuEngine => "use `EngineKind::Cpu`".into(),
        Remedy::AutoEngine => "use `EngineKind::Auto`".into(),
        Remedy::Drop(settings) => {
            let methods: Option<Vec<_>> = settings.iter().map(|&setting| method(setting)).collect();
            format!("leave out {}", methods?.join(" or "))
        }
        Remedy::Change(setting) => format!("change {}", method(*setting)?),
        _ => return None,
    })
}

fn method(setting: Setting) -> Option<&'static str> {
    Some(match setting {
        Setting::Pattern => "`Setup::pattern`",
        Setting::Size => "`Setup::size`",
        Setting::Edges => "`Setup::edges`",
        Setting::Rule => "`Setup::rule`",
        Setting::Density => "`Setup::density`",
        Setting::Seed => "`Setup::seed`",
        Setting::Noise => "`Setup::noise`",
        Setting::UpdateProbability => "`Setup::update_probability`",
        Setting::Engine => "`Setup::engine`",
        Setting::Adapter => "`Setup::adapter`",
        _ => return None,
    })
}
