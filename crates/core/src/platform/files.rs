//! Writing a file so that a failure leaves the old one whole.

use crate::error::{Error, Result};
use atomic_write_file::AtomicWriteFile;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// The file takes its name only when it is complete.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let written = open(path).and_then(|file| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out)?;
        out.into_inner().map_err(io::IntoInnerError::into_error)?.commit()
    });
    written.map_err(|cause| Error::file("write", path, cause))
}

/// Writes to standard output, and returns whether anyone is still reading.
pub fn write_standard_output(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<bool> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(cause) => Err(Error::file("write", "standard output", cause)),
    }
}

/// Tells beforehand whether a file can be written, and leaves no trace.
pub fn check_writable(path: &Path) -> Result<()> {
    open(path).map(drop).map_err(|cause| Error::file("write", path, cause))
}

/// Whether two names lead to one file, which need not exist yet.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| {
        let in_its_folder = || Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_its_folder).unwrap_or(path.into())
    };
    place(one) == place(other)
}

fn open(path: &Path) -> io::Result<AtomicWriteFile> {
    // A link keeps pointing at the file, which is what gets replaced.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let opened = match target.metadata() {
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not an ordinary file")),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
        _ => AtomicWriteFile::open(target),
    };
    opened.map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => io::Error::new(cause.kind(), "its folder does not exist"),
        _ => cause,
    })
}
