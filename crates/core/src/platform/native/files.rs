//! Writing a file so that a failure leaves the old one whole.

use crate::error::{Error, Result};
use crate::platform::files::behind_links;
use atomic_write_file::AtomicWriteFile;
use etcetera::BaseStrategy;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub use std::fs::File;

pub fn open_to_read(path: &Path) -> io::Result<File> {
    File::open(path)
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// A pipe cannot.
pub fn can_be_read_again(file: &File) -> io::Result<bool> {
    Ok(file.metadata()?.is_file())
}

pub fn settings_folder() -> Option<PathBuf> {
    Some(etcetera::base_strategy::choose_native_strategy().ok()?.config_dir().join("teem"))
}

/// For what teem has learnt, and could learn again.
pub fn cache_folder() -> io::Result<PathBuf> {
    Ok(etcetera::choose_base_strategy().map_err(io::Error::other)?.cache_dir().join("teem"))
}

/// Writes a file of teem's own, in one of those two folders.
pub fn keep(path: &Path, text: &str) -> Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder).map_err(|cause| Error::file("write", path, cause))?;
    }
    write_file(path, |out| out.write_all(text.as_bytes()))
}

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

/// Tells beforehand whether a file can be written, and leaves no trace.
pub fn check_writable(path: &Path) -> Result<()> {
    open(path).map(drop).map_err(|cause| Error::file("write", path, cause))
}

/// A file that goes when it is closed. It lies on the disk of the file that it is for, since the usual folder for such
/// files may be in memory.
pub fn scratch_beside(path: Option<&Path>) -> io::Result<File> {
    tempfile::tempfile_in(folder_beside(path))
}

pub fn folder_beside(path: Option<&Path>) -> PathBuf {
    path.and_then(Path::parent).map_or_else(std::env::temp_dir, |folder| Path::new(".").join(folder))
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
    use crate::platform::files::is_same_file;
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
