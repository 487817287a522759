//! Text as outlines, in the window's own typeface, so that a chart needs no font on the machine.

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::PathElement;
use skrifa::{FontRef, MetadataProvider};
use tiny_skia::{Path, PathBuilder};

/// One line with its baseline starting at the origin. `None` if it is blank.
pub(super) fn outline(text: &str, pixels_an_em: f32) -> Option<Path> {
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
    path.finish()
}
