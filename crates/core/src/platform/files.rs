//! Files. What the viewer needs comes from the system's own module. The rest is for long jobs, and fails in a browser.

pub use super::system::files::*;

use super::memory::SMALL_BYTES;
use crate::error::{Error, Remedy, Result};
use std::fs::{self, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Writes to standard output, and returns whether anyone is still reading.
pub fn write_standard_output(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<bool> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(cause) => Err(Error::file("write", "standard output", cause)),
    }
}

pub type Spool = tempfile::SpooledTempFile;

/// So many bytes of zeros: in memory if they are few, and otherwise in a [scratch file](scratch_beside).
pub fn spool_beside(path: Option<&Path>, bytes: u64) -> io::Result<Spool> {
    let mut spool = Spool::new_in(SMALL_BYTES as usize, folder_beside(path));
    spool.set_len(bytes).map(|()| spool)
}

/// Opens a file that grows, for this job alone. Some clusters' file systems have no locks, and go without.
/// `if_in_use` is the advice where another job has the file.
pub fn open_locked(path: &Path, if_in_use: Option<Remedy>) -> Result<fs::File> {
    let file = fs::File::options().read(true).write(true).create(true).truncate(false).open(path);
    let file = file.map_err(|cause| Error::file("write", path, cause))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            let error = Error::file("write", path, io::Error::other("another run or another sweep is writing it"));
            Err(if_in_use.into_iter().fold(error, Error::with))
        }
        _ => Ok(file),
    }
}

/// Whether two names lead to one file, which need not exist yet.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(one), Ok(other)) = (one.metadata(), other.metadata()) {
        // This also knows hard links.
        use std::os::unix::fs::MetadataExt;
        return one.dev() == other.dev() && one.ino() == other.ino();
    }
    let place = |path: &Path| {
        let path = behind_links(path);
        let in_its_folder = || Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_its_folder).unwrap_or(path)
    };
    place(one) == place(other)
}

/// The name at the end of a chain of symbolic links, whether or not a file has it.
pub(super) fn behind_links(path: &Path) -> PathBuf {
    // Linux follows no more. Opening what is left of a longer chain, or of a loop, reports it.
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}
