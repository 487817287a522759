//! Where the file browser is, and what it has found there. Folders are read in the background, as one may be slow.

use crate::viewer::common::folder::{self, Entry};
use eframe::egui;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use teem_core::error::Result;

/// Where packages put Golly's patterns.
const GOLLYS_FOLDERS: [&str; 3] =
    ["/usr/share/golly/Patterns", "/usr/local/share/golly/Patterns", "/Applications/Golly/Patterns"];

pub struct Browser {
    pub folder: PathBuf,
    /// Words to search for, or a path.
    pub text: String,
    /// Whether it lists the recent files instead.
    pub shows_recent: bool,
    /// The file that was last asked for, even if it did not open.
    pub current: Option<PathBuf>,
    pub gollys_patterns: Option<PathBuf>,
    /// With the folder and the words that it is of.
    listing: Option<((PathBuf, String), Listing)>,
}

enum Listing {
    /// The search stops when the `Arc` is dropped.
    UnderWay {
        answer: Receiver<Result<Vec<Entry>>>,
        _wanted: Arc<()>,
    },
    Done(Result<Vec<Entry>>),
}

impl Browser {
    pub fn new() -> Self {
        Self {
            folder: std::env::current_dir().unwrap_or_default(),
            text: String::new(),
            shows_recent: false,
            current: None,
            gollys_patterns: GOLLYS_FOLDERS.into_iter().map(PathBuf::from).find(|folder| folder.is_dir()),
            listing: None,
        }
    }

    pub fn go_to(&mut self, folder: &Path) {
        self.folder = folder.canonicalize().unwrap_or(folder.into());
        self.text.clear();
        self.shows_recent = false;
        self.refresh();
    }

    pub fn refresh(&mut self) {
        self.listing = None;
    }

    /// The file has been asked for. If that was not from the list, the browser goes to its folder.
    pub fn note_opening(&mut self, file: &Path) {
        let is_listed = self.listed().iter().any(|entry| entry.path == file);
        self.current = Some(file.into());
        if !is_listed && !self.shows_recent && file.is_file() {
            self.go_to(&Path::new(".").join(file.parent().unwrap_or(file)));
            self.current = file.file_name().map(|name| self.folder.join(name));
        }
    }

    /// What is typed, as a path from the folder.
    pub fn typed_path(&self) -> PathBuf {
        self.folder.join(folder::path_as_typed(&self.text))
    }

    /// A path is not searched for.
    pub fn words(&self) -> &str {
        if self.text.contains(std::path::is_separator) { "" } else { self.text.trim() }
    }

    /// `None` while it is being read. Call it in every pass that shows it.
    pub fn entries(&mut self, context: &egui::Context) -> Option<&Result<Vec<Entry>>> {
        let wanted = (self.folder.clone(), self.words().to_owned());
        self.listing.take_if(|(listed, _)| *listed != wanted);
        let (_, listing) =
            self.listing.get_or_insert_with(|| (wanted.clone(), Listing::start(context.clone(), wanted)));
        if let Listing::UnderWay { answer, .. } = listing
            && let Ok(entries) = answer.try_recv()
        {
            *listing = Listing::Done(entries);
        }
        if let Listing::Done(entries) = listing { Some(entries) } else { None }
    }

    pub fn listed(&self) -> &[Entry] {
        if let Some((_, Listing::Done(Ok(entries)))) = &self.listing { entries } else { &[] }
    }

    /// The file after the current one, or before it, among those that a search has found or else those of the folder.
    pub fn neighbour(&self, forwards: bool) -> Result<Option<PathBuf>> {
        let entries = if self.words().is_empty() { folder::list(&self.folder)? } else { self.listed().to_vec() };
        let mut files: Vec<_> = entries.into_iter().filter(|entry| !entry.is_folder).map(|entry| entry.path).collect();
        if !forwards {
            files.reverse();
        }
        let next = files.iter().position(|file| Some(file) == self.current.as_ref()).map_or(0, |place| place + 1);
        Ok(files.into_iter().nth(next))
    }
}

impl Listing {
    fn start(context: egui::Context, (folder, words): (PathBuf, String)) -> Self {
        let (outbox, answer) = channel();
        let wanted = Arc::new(());
        let still_wanted = Arc::downgrade(&wanted);
        std::thread::spawn(move || {
            let entries = match words.is_empty() {
                true => folder::list(&folder),
                false => folder::search(&folder, &words, &|| still_wanted.strong_count() > 0),
            };
            if outbox.send(entries).is_ok() {
                context.request_repaint();
            }
        });
        Self::UnderWay { answer, _wanted: wanted }
    }
}
