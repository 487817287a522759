//! The frame of a question that covers the window.

use eframe::egui;

/// The width of an ordinary dialog, in points.
pub const USUAL_WIDTH: f32 = 440.0;

pub enum Answer<T> {
    /// The dialog stays open.
    Pending,
    Cancelled,
    Given(T),
}

impl<T> Answer<T> {
    pub fn is_pending(&self) -> bool {
        matches!(self, Self::Pending)
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Answer<U> {
        match self {
            Self::Pending => Answer::Pending,
            Self::Cancelled => Answer::Cancelled,
            Self::Given(value) => Answer::Given(convert(value)),
        }
    }
}

/// Shows `contents` over a dimmed window. Escape, or a click beside it, cancels.
pub fn modal<T>(
    context: &egui::Context,
    name: &str,
    width: f32,
    contents: impl FnOnce(&mut egui::Ui) -> Answer<T>,
) -> Answer<T> {
    const INNER_MARGIN: f32 = 12.0;
    const SPACE_BESIDE: f32 = 40.0;
    const NARROWEST: f32 = 100.0;
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(INNER_MARGIN);
    let modal = egui::Modal::new(egui::Id::unique(name)).frame(frame).show(context, |ui| {
        ui.set_width(width.min(context.content_rect().width() - SPACE_BESIDE).max(NARROWEST));
        contents(ui)
    });
    if modal.should_close() && modal.inner.is_pending() { Answer::Cancelled } else { modal.inner }
}
