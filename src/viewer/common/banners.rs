//! Short notices that float over the canvas.

use crate::viewer::advice;
use eframe::egui::{self, Align2, RichText};
use std::time::Duration;
use teem_core::error::Error;
use teem_core::platform::Instant;

/// How long news shows.
const NEWS_TIME: Duration = Duration::from_secs(5);

pub struct Banner {
    pub name: &'static str,
    /// Where on the canvas it lies.
    pub side: Align2,
    /// Otherwise clicks go through it to the canvas.
    pub takes_clicks: bool,
}

impl Banner {
    pub fn show(self, context: &egui::Context, canvas: egui::Rect, contents: impl FnOnce(&mut egui::Ui)) {
        const INSET: f32 = 10.0;
        const NARROWEST: f32 = 120.0;
        const WIDEST: f32 = 640.0;
        let position = self.side.pos_in_rect(&canvas.shrink(INSET));
        let area = egui::Area::new(egui::Id::unique(self.name)).pivot(self.side).fixed_pos(position);
        area.interactable(self.takes_clicks).fade_in(false).show(context, |ui| {
            ui.set_max_width((canvas.width() - 4.0 * INSET).clamp(NARROWEST, WIDEST));
            egui::Frame::popup(ui.style()).show(ui, |ui| ui.horizontal_wrapped(contents));
        });
    }
}

/// The banner at the top, with the latest news or warning.
#[derive(Default)]
pub struct Notices {
    latest: Option<Notice>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    News,
    /// About something that the user did. It stays until they do something else.
    Warning,
    /// About something that goes on. It stays until it is dismissed.
    LastingWarning,
}

struct Notice {
    text: String,
    kind: Kind,
    since: Instant,
}

impl Notices {
    pub fn inform(&mut self, text: impl Into<String>) {
        self.latest = Some(Notice { text: text.into(), kind: Kind::News, since: Instant::now() });
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.warn_as(Kind::Warning, text.into());
    }

    pub fn warn_for_good(&mut self, text: impl Into<String>) {
        self.warn_as(Kind::LastingWarning, text.into());
    }

    /// The user has gone on to something else.
    pub fn drop_old_warning(&mut self) {
        self.latest.take_if(|notice| notice.kind == Kind::Warning);
    }

    fn warn_as(&mut self, kind: Kind, mut text: String) {
        // The library's messages begin in lower case.
        if let Some(first_letter) = text.get_mut(..1) {
            first_letter.make_ascii_uppercase();
        }
        self.latest = Some(Notice { text, kind, since: Instant::now() });
    }

    /// Warns of an error, with the ways out of it.
    pub fn report(&mut self, error: &Error) {
        self.warn(advice::explain(error));
    }

    pub fn is_showing(&self) -> bool {
        self.latest.is_some()
    }

    pub fn is_warning(&self) -> bool {
        self.latest.as_ref().is_some_and(|notice| notice.kind != Kind::News)
    }

    pub fn dismiss(&mut self) {
        self.latest = None;
    }

    /// Drops news that has had its time.
    pub fn expire(&mut self) {
        self.latest.take_if(|notice| notice.kind == Kind::News && notice.since.elapsed() > NEWS_TIME);
    }

    pub fn show(&mut self, context: &egui::Context, canvas: egui::Rect) {
        let Some(notice) = &self.latest else { return };
        let mut is_dismissed = false;
        let banner = Banner { name: "message", side: Align2::CENTER_TOP, takes_clicks: self.is_warning() };
        banner.show(context, canvas, |ui| {
            let text = RichText::new(&notice.text);
            if notice.kind != Kind::News {
                ui.label(text.color(ui.visuals().warn_fg_color));
                is_dismissed = ui.button("Dismiss").on_hover_text("Hide this (Escape)").clicked();
            } else {
                ui.label(text.color(ui.visuals().strong_text_color()));
                context.request_repaint_after(NEWS_TIME.saturating_sub(notice.since.elapsed()));
            }
        });
        if is_dismissed {
            self.dismiss();
        }
    }
}
