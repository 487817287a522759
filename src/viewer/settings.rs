//! What the viewer remembers between runs, as TOML in the platform's folder for settings.

use super::advice;
use super::collatz::CollatzSettings;
use super::life::LifeSettings;
use eframe::egui;
use serde::{Deserialize, Serialize};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;
use teem_core::error::{Error, Result};
use teem_core::platform::Instant;
use teem_core::platform::files::{keep, open_to_read, settings_folder};

/// How long a change waits to be saved, so that a dragged slider is one write and a killed viewer loses little.
const SAVING_DELAY: Duration = Duration::from_millis(400);

/// A window with a shorter side is being minimised, and its size is not worth keeping. In points.
const SHORTEST_SIDE_KEPT: f32 = 100.0;

/// Missing keys take their defaults and unknown ones are ignored, so a file opens in any release.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Life's keys are at the top level of the file.
    #[serde(flatten)]
    pub life: LifeSettings,
    pub window: Window,
    pub collatz: CollatzSettings,
}

impl Settings {
    pub fn usual_path() -> Option<PathBuf> {
        Some(settings_folder()?.join("settings.toml"))
    }

    /// No file gives the defaults.
    pub fn load(path: &Path) -> Result<Self> {
        let text = match read_text(path) {
            Ok(text) => text,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            Err(cause) => return Err(Error::file("read", path, cause)),
        };
        let damaged = |cause: &str| Error::invalid(format!("{} is damaged ({})", path.display(), cause.trim()));
        let settings: Self = toml::from_str(&text).map_err(|cause| damaged(cause.message()))?;
        settings.life.check().map_err(|cause| damaged(&advice::explain(&cause)))?;
        settings.collatz.check().map_err(|cause| damaged(&advice::explain(&cause)))?;
        Ok(settings)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        keep(path, &toml::to_string(self).expect("every setting is valid TOML"))
    }
}

/// Follows a byte-order mark, which some editors add.
fn read_text(path: &Path) -> io::Result<String> {
    let mut text = String::new();
    encoding_rs_io::DecodeReaderBytes::new(open_to_read(path)?).read_to_string(&mut text)?;
    Ok(text)
}

/// In points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Window {
    pub width: u16,
    pub height: u16,
    pub maximized: bool,
}

impl Default for Window {
    fn default() -> Self {
        Self { width: 1200, height: 720, maximized: false }
    }
}

impl Window {
    /// Takes in the real window's shape. A maximised one keeps the size that it will go back to.
    pub fn measure(&mut self, context: &egui::Context) {
        let size = context.input(|input| input.viewport_rect().size());
        self.maximized = context.input(|input| input.viewport().maximized == Some(true));
        if !self.maximized && size.min_elem() >= SHORTEST_SIDE_KEPT {
            self.width = size.x.round() as u16;
            self.height = size.y.round() as u16;
        }
    }
}

/// Keeps the file up to date with the settings in use.
pub struct SettingsFile {
    /// `None` if settings are not to be saved, as after a failure to save them.
    path: Option<PathBuf>,
    saved: Settings,
    unsaved_since: Option<Instant>,
}

impl SettingsFile {
    pub fn new(path: Option<PathBuf>, saved: Settings) -> Self {
        Self { path, saved, unsaved_since: None }
    }

    /// Saves a moment after a change. Call it in every pass.
    pub fn save_soon(&mut self, settings: Settings, context: &egui::Context) -> Result<()> {
        if self.path.is_none() || settings == self.saved {
            return Ok(());
        }
        let waited = self.unsaved_since.get_or_insert_with(Instant::now).elapsed();
        if waited < SAVING_DELAY {
            context.request_repaint_after(SAVING_DELAY - waited);
            return Ok(());
        }
        self.save(settings)
    }

    /// Saves any change now.
    pub fn save(&mut self, settings: Settings) -> Result<()> {
        if let Some(path) = &self.path
            && settings != self.saved
        {
            if let Err(error) = settings.save(path) {
                self.path = None;
                return Err(error);
            }
            self.saved = settings;
            self.unsaved_since = None;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use teem_core::board::{Edges, Size};
    use teem_pictures::Palette;

    fn load(text: &str) -> Result<Settings> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Settings::load(file.path())
    }

    /// Files like this one exist on users' machines, and must open in every release.
    #[test]
    fn a_stored_file_opens_and_survives_saving() {
        let stored = "speed = inf\nsize = \"300x200\"\nrule = \"B36/S23\"\nedges = \"dead\"\ndensity = 0.25\npalette = \"cividis\"\n\
                      ages = false\ngrid_lines = false\n\n[window]\nwidth = 640\nheight = 480\nmaximized = true\n";
        let life = LifeSettings {
            speed: f64::INFINITY,
            size: Size::new(300, 200).unwrap(),
            rule: "HighLife".parse().unwrap(),
            edges: Edges::Dead,
            density: 0.25,
            palette: Palette::Cividis,
            ages: false,
            grid_lines: false,
            ..LifeSettings::default()
        };
        let window = Window { width: 640, height: 480, maximized: true };
        let expected = Settings { life, window, collatz: CollatzSettings::default() };
        assert_eq!(load(stored).unwrap(), expected);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.toml");
        expected.save(&path).unwrap();
        assert_eq!(Settings::load(&path).unwrap(), expected);
        let saved = std::fs::read_to_string(&path).unwrap();
        assert!(stored.lines().all(|line| saved.contains(line)), "{saved}");
    }

    #[test]
    fn a_file_edited_by_hand_opens() {
        let settings = load("\u{feff}speed = 5\r\nsize = 512\r\nfuture = 1\r\n").unwrap();
        let life = LifeSettings { speed: 5.0, size: Size::square(512), ..LifeSettings::default() };
        assert_eq!(settings, Settings { life, ..Settings::default() });
    }

    #[test]
    fn bad_values_are_damage() {
        for text in
            ["speed = ", "speed = nan", "speed = 0", "density = 2", "size = \"0\"", "rule = \"B9\"", "palette = \"x\""]
        {
            assert!(load(text).unwrap_err().to_string().contains("is damaged"), "{text}");
        }
    }
}
