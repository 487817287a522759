//! The one font of plots and sheets. It is built in, so that they look the same on a cluster's bare node.

use plotters::style::{FontStyle, register_font};

/// The name to ask plotters for. An SVG file passes it on to whatever shows it.
pub(super) fn font() -> &'static str {
    const NAME: &str = "sans-serif";
    static REGISTERED: std::sync::Once = std::sync::Once::new();
    REGISTERED
        .call_once(|| assert!(register_font(NAME, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT).is_ok()));
    NAME
}

/// The text, with its middle left out if it has more than `most` characters.
pub(super) fn shortened(text: &str, most: usize) -> String {
    let characters: Vec<_> = text.chars().collect();
    if characters.len() <= most {
        return text.into();
    }
    characters[..most / 2].iter().chain(&['…']).chain(&characters[characters.len() - (most - 1) / 2..]).collect()
}
