//! Small pictures of patterns, made in the background as they come into sight.

use crate::simulation::Setup;
use crate::studies::search::Soups;
use crate::viewer::common::platform::make_way_for_the_window;
use crate::viewer::common::style::opaque;
use eframe::egui::{self, ColorImage, TextureHandle, TextureOptions};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use teem_core::board::{Frame, Rect, Shading};
use teem_core::error::{Error, Result};
use teem_core::platform::threads::{self, Receiver, Sender, channel};
use teem_core::rule::Rule;
use teem_formats::{Choices, Pattern, Shelf};
use teem_pictures::{Camera, Colouring, Palette, Shot};

/// All are forgotten at this many.
const MOST_KEPT: usize = 1024;

/// A larger file would hold up the others.
const LARGEST_FILE: u64 = 4 << 20;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    Builtin(&'static str),
    File(PathBuf),
    /// An apgcode.
    Object(String, Rule),
    /// An apgcode from a search, and the index of a soup that gave it.
    Find(Soups, String, u64),
}

/// A subject, and the pixels a side.
type Key = (Subject, u32);

/// The way to a thread for orders, and the way back for pictures.
type Painter = (Sender<Key>, Receiver<(Key, ColorImage)>);

pub struct Thumbnails {
    palette: Palette,
    shelf: Shelf,
    /// `None` until it is made, and for good if it cannot be.
    known: HashMap<Key, Option<TextureHandle>>,
    painter: Option<Painter>,
}

impl Thumbnails {
    pub fn new(palette: Palette, shelf: Shelf) -> Self {
        Self { palette, shelf, known: HashMap::new(), painter: None }
    }

    pub fn set_palette(&mut self, palette: Palette) {
        if std::mem::replace(&mut self.palette, palette) != palette {
            self.forget();
        }
    }

    pub fn forget(&mut self) {
        self.known.clear();
        self.painter = None;
    }

    /// Paints it if it is ready, or else an empty square.
    pub fn paint(&mut self, ui: &egui::Ui, square: egui::Rect, subject: Subject) {
        const CORNER_RADIUS: f32 = 3.0;
        if !ui.is_rect_visible(square) {
            return;
        }
        if self.known.len() >= MOST_KEPT {
            self.forget();
        }
        let (orders, pictures) =
            self.painter.get_or_insert_with(|| start(ui.ctx().clone(), self.palette, self.shelf.clone()));
        for (key, image) in pictures.try_iter() {
            self.known.insert(key, Some(ui.ctx().load_texture("thumbnail", image, TextureOptions::NEAREST)));
        }
        let key = (subject, (square.width() * ui.pixels_per_point()).round() as u32);
        // If the thread could not start, there are no pictures.
        let texture = self.known.entry(key).or_insert_with_key(|key| orders.send(key.clone()).ok().and(None));
        match texture {
            Some(texture) => egui::Image::new(&*texture).corner_radius(CORNER_RADIUS).paint_at(ui, square),
            None => _ = ui.painter().rect_filled(square, CORNER_RADIUS, opaque(self.palette.background())),
        }
    }
}

/// The thread ends when its channels are dropped.
fn start(context: egui::Context, palette: Palette, shelf: Shelf) -> Painter {
    let (orders, inbox) = channel::<Key>();
    let (outbox, pictures) = channel();
    let work = move || {
        make_way_for_the_window();
        // The latest order comes first, since earlier ones may have scrolled out of sight.
        let mut waiting = Vec::new();
        loop {
            threads::let_others_run();
            waiting.extend(inbox.try_iter());
            let Some(key) = waiting.pop().or_else(|| threads::receive(&inbox)) else { return };
            // Opening the file tells what is wrong with it.
            let Ok(image) = read(&key.0, &shelf).and_then(|pattern| picture(pattern, key.1, palette)) else { continue };
            if outbox.send((key, image)).is_err() {
                return;
            }
            context.request_repaint();
        }
    };
    if let Err(error) = threads::spawn(work) {
        log::warn!("there are no thumbnails: {error}");
    }
    (orders, pictures)
}

fn read(subject: &Subject, shelf: &Shelf) -> Result<Pattern> {
    let choices = Choices { shelf, ..Choices::default() };
    match subject {
        Subject::Builtin(name) => Ok(Pattern::builtin(name).expect("the name is from the list")),
        Subject::File(path) if path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_FILE) => {
            Pattern::open_with(path, choices)
        }
        Subject::File(_) => Err(Error::pattern("the file is too large for a thumbnail")),
        Subject::Find(soups, apgcode, index) => Ok(soups.object_or_soup(apgcode, *index)),
        Subject::Object(apgcode, rule) => {
            let mut pattern =
                Pattern::read(apgcode.as_bytes(), Path::new("an apgcode"), Choices { rule: Some(rule), ..choices })?;
            pattern.rule.rule = rule.clone();
            Ok(pattern)
        }
    }
}

fn picture(pattern: Pattern, side: u32, palette: Palette) -> Result<ColorImage> {
    const FILLED_SHARE: f64 = 0.88;
    const FEWEST_CELLS_A_SIDE: f64 = 6.0;
    let start = Setup { pattern: Some(pattern), ..Setup::default() }.snapshot()?;
    let rule = &start.facts.rule;
    let mut tree = start.content.to_tree(start.facts.grid.size.centred())?;
    let screen = [f64::from(side); 2];
    let mut camera = Camera::fitting(tree.bring_into_view(), screen);
    camera.scale = (camera.scale * FILLED_SHARE).min(screen[0] / FEWEST_CELLS_A_SIDE);
    // Whole pixels make all cells the same size.
    if camera.scale > 1.0 {
        camera.scale = camera.scale.floor();
    }
    let source = |view| Ok(Frame::new(view, &tree.tallies(view), Shading::new(rule.states(), false)));
    let shot = Shot::in_bands(source, camera, Rect::PLANE, Colouring::new(palette, rule))?;
    Ok(ColorImage::from_rgb([side as usize; 2], &shot.into_rgb()?))
}
