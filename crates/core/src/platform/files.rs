//! Writing a file so that a failure leaves the old one whole, and so that two jobs never share one.

use super::memory::SMALL_BYTES;
use crate::error::{Error, Remedy, Result};
use atomic_write_file::AtomicWriteFile;
use std::fs::{File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// The file takes its name only when it is complete.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let written = open(path).and_then(|file| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out)?;
        out.into_inner().map_err(io::IntoInnerError::into_error)?.commit()
    });
    written.map_err(|cause| Error::file("write", path, cause))
}

/// The same for a file that other processes write parts of. `write` is also given the hidden name that it has meanwhile.
pub fn write_shared_file(path: &Path, write: impl FnOnce(&mut File, &Path) -> io::Result<()>) -> Result<()> {
    let written = open_shared(path).and_then(|(mut hidden, target)| {
        let name = hidden.path().to_owned();
        write(hidden.as_file_mut(), &name)?;
        hidden.as_file().sync_all()?;
        hidden.persist(&target)?;
        // The new name is on the disk only when the folder is.
        File::open(folder_beside(Some(&target)))?.sync_all()
    });
    written.map_err(|cause| Error::file("write", path, cause))
}

/// Shows `check` the name of such a hidden file, and leaves no trace.
pub fn check_shared(path: &Path, check: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
    open_shared(path).and_then(|(hidden, _)| check(hidden.path())).map_err(|cause| Error::file("write", path, cause))
}

/// A hidden file, and the name that it is to take.
fn open_shared(path: &Path) -> io::Result<(tempfile::NamedTempFile, PathBuf)> {
    let permissions = open(path)?.metadata()?.permissions();
    let target = std::path::absolute(behind_links(path))?;
    let prefix = format!(".{}.", target.file_name().unwrap_or_default().display());
    let hidden = tempfile::Builder::new().prefix(&prefix).tempfile_in(folder_beside(Some(&target)))?;
    hidden.as_file().set_permissions(permissions)?;
    Ok((hidden, target))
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

/// A file that goes when it is closed. It lies on the disk of the file that it is for, since the usual folder for such
/// files may be in memory.
pub fn scratch_beside(path: Option<&Path>) -> io::Result<File> {
    tempfile::tempfile_in(folder_beside(path))
}

pub type Spool = tempfile::SpooledTempFile;

/// So many bytes of zeros: in memory if they are few, and otherwise in such a file.
pub fn spool_beside(path: Option<&Path>, bytes: u64) -> io::Result<Spool> {
    let mut spool = Spool::new_in(SMALL_BYTES as usize, folder_beside(path));
    spool.set_len(bytes).map(|()| spool)
}

fn folder_beside(path: Option<&Path>) -> PathBuf {
    path.and_then(Path::parent).map_or_else(std::env::temp_dir, |folder| Path::new(".").join(folder))
}

/// Opens a file that grows, for this job alone. Some clusters' file systems have no locks, and go without.
/// `if_in_use` is the advice where another job has the file.
pub fn open_locked(path: &Path, if_in_use: Option<Remedy>) -> Result<File> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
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
fn behind_links(path: &Path) -> PathBuf {
    // Linux follows no more. Opening what is left of a longer chain, or of a loop, reports it.
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

fn open(path: &Path) -> io::Result<AtomicWriteFile> {
    // A link keeps pointing at the file, which is what gets replaced.
    let target = behind_links(path);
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

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::os::unix::fs::symlink;

    #[test]
    fn writing_through_a_dangling_link_makes_an_ordinary_file_where_it_points() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second, target, plain] =
            ["first", "second", "target", "plain"].map(|name| folder.path().join(name));
        symlink("second", &first).unwrap();
        symlink("target", &second).unwrap();
        assert!(is_same_file(&first, &target));
        for path in [&first, &plain] {
            write_file(path, |out| out.write_all(b"cells")).unwrap();
        }
        assert!(first.is_symlink() && second.is_symlink());
        assert_eq!(std::fs::read(&target).unwrap(), b"cells");
        assert_eq!(target.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());
    }

    #[test]
    fn a_loop_of_links_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        symlink("link", &link).unwrap();
        assert!(check_writable(&link).is_err() && link.is_symlink());
    }
}
