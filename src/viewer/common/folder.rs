//! What is in a folder, and paths as people type them.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use teem_core::error::{Error, Result};

/// A listing, or a search, looks at no more entries than this.
const MOST_ENTRIES: usize = 50_000;

/// Those of the files that teem reads or writes, beside the text formats' own.
const OTHER_ENDINGS: [&str; 11] = ["l", "teem", "gz", "zip", "npy", "png", "txt", "csv", "gif", "mp4", "rule"];

#[derive(Clone)]
pub struct Entry {
    pub path: PathBuf,
    pub is_folder: bool,
}

impl Entry {
    pub fn name(&self) -> String {
        name_of(&self.path)
    }
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Its folders and then teem's kinds of file, each by name. Hidden ones are left out.
pub fn list(folder: &Path) -> Result<Vec<Entry>> {
    let entries = std::fs::read_dir(Path::new(".").join(folder)).map_err(|cause| Error::file("read", folder, cause))?;
    let paths = entries.take(MOST_ENTRIES).flatten().map(|entry| folder.join(entry.file_name()));
    let endings = || teem_formats::text::endings().chain(OTHER_ENDINGS);
    let is_known = |entry: &Entry| entry.is_folder || endings().any(|ending| has_extension(&entry.path, ending));
    let entries = paths.map(|path| Entry { is_folder: path.is_dir(), path });
    let mut entries: Vec<_> = entries.filter(|entry| is_known(entry) && !entry.name().starts_with('.')).collect();
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name().to_lowercase()));
    Ok(entries)
}

/// All below a folder that has each of the `words` in its path from there, the nearest first.
pub fn search(folder: &Path, words: &str, go_on: &dyn Fn() -> bool) -> Result<Vec<Entry>> {
    let words = words.to_lowercase();
    let mut unseen = VecDeque::from(list(folder)?);
    let mut found = Vec::new();
    for _ in 0..MOST_ENTRIES {
        let Some(entry) = unseen.pop_front().filter(|_| go_on()) else { break };
        // A link can lead round in a circle. A folder that cannot be read has nothing to find.
        if entry.is_folder && !entry.path.is_symlink() {
            unseen.extend(list(&entry.path).unwrap_or_default());
        }
        let text = entry.path.strip_prefix(folder).unwrap_or(&entry.path).to_string_lossy().to_lowercase();
        if words.split_whitespace().all(|word| text.contains(word)) {
            found.push(entry);
        }
    }
    Ok(found)
}

/// It may have been pasted with its quotes.
pub fn path_as_typed(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches(['"', '\'']));
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
