//! A page's files. It reads those that the user has given it, and what it writes is downloaded. Its own are in the
//! browser's local storage.

use crate::error::{Error, Result};
use std::collections::HashMap;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    fn download(name: &str, bytes: &[u8]);

    fn kept(key: &str) -> Option<String>;

    /// Says whether the browser allowed it.
    #[wasm_bindgen(js_name = keep)]
    fn keep_text(key: &str, text: &str) -> bool;
}

/// By name. They have no folders.
static GIVEN: LazyLock<Mutex<HashMap<PathBuf, Vec<u8>>>> = LazyLock::new(Mutex::default);

fn given() -> MutexGuard<'static, HashMap<PathBuf, Vec<u8>>> {
    GIVEN.lock().expect("no holder panics")
}

/// Takes a file from the user. Rule files stay for later patterns, and any other takes the place of the last.
pub fn give(name: &Path, bytes: Vec<u8>, stays: impl Fn(&Path) -> bool) {
    given().retain(|earlier, _| stays(name) || stays(earlier));
    given().insert(name.into(), bytes);
}

/// Bytes in memory. As with a real file, its clones share them and their position.
#[derive(Debug, Default)]
pub struct File(Arc<Mutex<Cursor<Vec<u8>>>>);

impl File {
    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(Self(self.0.clone()))
    }

    fn contents(&self) -> MutexGuard<'_, Cursor<Vec<u8>>> {
        self.0.lock().expect("no holder panics")
    }
}

impl Read for &File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        super::threads::let_others_run();
        self.contents().read(buffer)
    }
}

impl Seek for &File {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.contents().seek(position)
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self).read(buffer)
    }
}

impl Seek for File {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        (&*self).seek(position)
    }
}

impl Write for File {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        super::threads::let_others_run();
        let mut bytes = self.contents();
        bytes.get_mut().try_reserve(buffer.len())?;
        bytes.write(buffer)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn open_to_read(path: &Path) -> io::Result<File> {
    let bytes = given().get(path).cloned().or_else(|| kept(&path.to_string_lossy()).map(String::into_bytes));
    Ok(File(Arc::new(Cursor::new(bytes.ok_or(io::ErrorKind::NotFound)?).into())))
}

pub fn is_file(path: &Path) -> bool {
    given().contains_key(path)
}

pub fn can_be_read_again(_: &File) -> io::Result<bool> {
    Ok(true)
}

pub fn settings_folder() -> Option<PathBuf> {
    Some("teem".into())
}

pub fn cache_folder() -> io::Result<PathBuf> {
    Ok("teem/cache".into())
}

pub fn keep(path: &Path, text: &str) -> Result<()> {
    let refused = || Error::file("write", path, io::Error::other("the browser does not allow this page any storage"));
    keep_text(&path.to_string_lossy(), text).then_some(()).ok_or_else(refused)
}

pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let file = File::default();
    let written = file.try_clone().and_then(|out| {
        let mut out = io::BufWriter::new(out);
        write(&mut out)?;
        out.flush()
    });
    written.map_err(|cause| Error::file("write", path, cause))?;
    download(&path.file_name().unwrap_or_default().to_string_lossy(), file.contents().get_ref());
    Ok(())
}

pub fn check_writable(_: &Path) -> Result<()> {
    Ok(())
}

pub fn scratch_beside(_: Option<&Path>) -> io::Result<File> {
    Ok(File::default())
}

pub fn folder_beside(_: Option<&Path>) -> PathBuf {
    PathBuf::new()
}

pub fn write_shared_file(path: &Path, _: impl FnOnce(&mut File, &Path) -> io::Result<()>) -> Result<()> {
    check_shared(path, |_| Ok(()))
}

pub fn check_shared(path: &Path, _: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
    Err(Error::file("write", path, io::Error::other("a page shares no files with other processes")))
}
