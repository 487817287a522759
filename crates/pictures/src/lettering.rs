//! The one font, which is also the window's. It is built in, so that pictures look the same on a cluster's bare node.

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::PathElement;
use skrifa::{FontRef, MetadataProvider};
use tiny_skia::{Path, PathBuilder};

/// One line with its baseline starting at the origin, and its width. `None` if it is blank.
pub fn outline(text: &str, pixels_an_em: f32) -> Option<(Path, f32)> {
    let font = FontRef::new(epaint_default_fonts::UBUNTU_LIGHT).expect("the built-in font is valid");
    let size = Size::new(pixels_an_em);
    let mut path = PathBuilder::new();
    let mut left = 0.0;
    for glyph in text.chars().filter_map(|letter| font.charmap().map(letter)) {
        let mut elements = Vec::new();
        font.outline_glyphs().get(glyph)?.draw(size, &mut elements).ok()?;
        for element in elements {
            match element {
                PathElement::MoveTo { x, y } => path.move_to(left + x, -y),
                PathElement::LineTo { x, y } => path.line_to(left + x, -y),
                PathElement::QuadTo { cx0, cy0, x, y } => path.quad_to(left + cx0, -cy0, left + x, -y),
                PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
                    path.cubic_to(left + cx0, -cy0, left + cx1, -cy1, left + x, -y)
                }
                PathElement::Close => path.close(),
            }
        }
        left += font.glyph_metrics(size, LocationRef::default()).advance_width(glyph)?;
    }
    Some((path.finish()?, left))
}

/// The name to ask plotters for. An SVG file passes it on to whatever shows it.
pub(super) fn font() -> &'static str {
    const NAME: &str = "sans-serif";
    // plotters takes no font in a browser, where nothing is plotted.
    #[cfg(not(target_family = "wasm"))]
    {
        use plotters::style::{FontStyle, register_font};
        static REGISTERED: std::sync::Once = std::sync::Once::new();
        let register = || register_font(NAME, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT);
        REGISTERED.call_once(|| assert!(register().is_ok()));
    }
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
