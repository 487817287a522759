//! Fading trails behind dying cells. They are only how a running board is shown, and no part of it.

use num_bigint::BigUint;
use std::sync::{Arc, Weak};
use teem_core::board::{Frame, Shading};

/// The brightness of a cell that has just died, of 255. Each later frame keeps this share of it, until it is too faint.
const FIRST_BRIGHTNESS: u8 = 72;
const KEPT_IN_256: u16 = 150;
const FAINTEST: u8 = 8;

/// Frames that are further apart are of unrelated boards.
const LONGEST_GAP: u32 = 16;

#[derive(Default)]
pub struct Trails(Option<Shown>);

struct Shown {
    source: Weak<Frame>,
    generation: BigUint,
    /// A dead cell that has a trail is a block that is less than full.
    frame: Arc<Frame>,
}

impl Trails {
    /// The frame to draw in place of the latest. It is the same unless trails are `wanted`, and it is of single cells.
    pub fn behind(&mut self, frame: &Arc<Frame>, generation: &BigUint, wanted: bool) -> Arc<Frame> {
        let last = self.0.take();
        if !wanted || frame.view.shift > 0 || matches!(frame.shading, Shading::States(_)) {
            return frame.clone();
        }
        let shown = match last {
            Some(last) if last.source.as_ptr() == Arc::as_ptr(frame) => last.frame,
            Some(last) if (&last.generation..=&(&last.generation + LONGEST_GAP)).contains(&generation) => {
                with_trails(frame, &last.frame, *generation > last.generation).into()
            }
            _ => frame.clone(),
        };
        self.0 = Some(Shown { source: Arc::downgrade(frame), generation: generation.clone(), frame: shown.clone() });
        shown
    }
}

fn with_trails(frame: &Frame, last: &Frame, is_later: bool) -> Frame {
    let faded = |density: u8| match (density, is_later) {
        (u8::MAX, true) => FIRST_BRIGHTNESS,
        // It has been erased, and has not died.
        (u8::MAX, false) => 0,
        (_, true) => {
            Some(((u16::from(density) * KEPT_IN_256) >> 8) as u8).filter(|&faded| faded >= FAINTEST).unwrap_or(0)
        }
        (_, false) => density,
    };
    let mut shown = frame.clone();
    let Some(shared) = frame.view.blocks.intersection(last.view.blocks) else { return shown };
    for (y, row) in shared.rows().zip(shown.rows_mut(shared)) {
        let before = &last.blocks[last.view.blocks.index_of(shared.left, y)..];
        for (block, &[density, shade]) in row.iter_mut().zip(before).filter(|(block, _)| block[0] == 0) {
            *block = [faded(density), shade];
        }
    }
    shown
}

#[test]
fn a_dead_cell_fades_away_and_an_erased_one_leaves_nothing() {
    use teem_core::board::{Rect, View};
    let view = View { blocks: Rect::new(0, 0, 1, 1), shift: 0 };
    let mut trails = Trails::default();
    let mut shown = |density: u8, generation: u8| {
        let frame = Arc::new(Frame { view, blocks: vec![[density, 0]], shading: Shading::None });
        trails.behind(&frame, &generation.into(), true).blocks[0][0]
    };
    assert_eq!([shown(255, 0), shown(0, 0), shown(255, 1)], [255, 0, 255]);
    assert_eq!([2, 3, 4, 5, 6, 7].map(|generation| shown(0, generation)), [72, 42, 24, 14, 8, 0]);
}
