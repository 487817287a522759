//! Between bit planes and arrays with a byte for each cell's state.

use super::{Bitmap, Rect};

const LOW_BIT_OF_EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Bit n of byte n.
const DIAGONAL: u64 = 0x8040_2010_0804_0201;

/// Bit n becomes the low bit of byte n.
#[inline(always)]
pub fn spread(bits: u8) -> u64 {
    let in_place = (u64::from(bits) * LOW_BIT_OF_EACH_BYTE) & DIAGONAL;
    (in_place + 0x7f * LOW_BIT_OF_EACH_BYTE) >> 7 & LOW_BIT_OF_EACH_BYTE
}

/// The inverse of [`spread`], whatever the other bits are.
#[inline(always)]
pub fn gather(bytes: u64) -> u64 {
    (bytes & LOW_BIT_OF_EACH_BYTE).wrapping_mul(DIAGONAL.swap_bytes()) >> 56
}

/// Adds the states of the planes' rectangle to a list, in reading order. The cells of two states are swapped if they
/// are `inverted`.
pub fn append_states(planes: &[Bitmap], inverted: bool, states: &mut Vec<u8>) {
    let rect = planes[0].rect();
    for y in rect.rows() {
        for x in rect.columns().step_by(64) {
            let mut eights = [if inverted { LOW_BIT_OF_EACH_BYTE } else { 0 }; 8];
            for (index, plane) in planes.iter().enumerate() {
                for (eight, bits) in eights.iter_mut().zip(plane.word(x, y).to_le_bytes()) {
                    *eight = if index == 0 { *eight ^ spread(bits) } else { *eight + (spread(bits) << (index - 1)) };
                }
            }
            states.extend_from_slice(&eights.map(u64::to_le_bytes).as_flattened()[..(rect.right - x).min(64) as usize]);
        }
    }
}

/// The inverse of [`append_states`]. The planes can hold every one of the states.
pub fn planes_of_states(states: &[u8], inverted: bool, rect: Rect, count: usize) -> Vec<Bitmap> {
    let mut planes = Bitmap::planes(rect, count);
    for (y, row) in rect.rows().zip(states.chunks(rect.width() as usize)) {
        for (x, states) in rect.columns().step_by(64).zip(row.chunks(64)) {
            for (index, plane) in planes.iter_mut().enumerate() {
                let mut bits = [0; 64];
                for (bit, &state) in bits.iter_mut().zip(states) {
                    *bit = if index == 0 {
                        u8::from((state != 0) != inverted)
                    } else {
                        state.saturating_sub(1) >> (index - 1)
                    };
                }
                let eights = bits.as_chunks().0.iter().map(|&eight| gather(u64::from_le_bytes(eight)));
                plane.add_word(x, y, eights.rev().fold(0, |word, bits| word << 8 | bits));
            }
        }
    }
    planes
}

#[test]
fn states_come_back_from_their_planes() {
    let rect = Rect::new(-70, 3, 131, 2);
    for (highest, planes, inverted) in [(1, 1, false), (1, 1, true), (2, 2, false), (255, 9, false)] {
        let states: Vec<_> = (0..rect.area()).map(|cell| (cell * cell / 3 % (highest + 1)) as u8).collect();
        let planes = planes_of_states(&states, inverted, rect, planes);
        let by_cell = rect.positions().map(|(x, y)| super::state_of(planes.iter().map(|plane| plane.get(x, y))));
        assert!(by_cell.map(|state| state ^ u8::from(inverted)).eq(states.iter().copied()));
        let mut again = Vec::new();
        append_states(&planes, inverted, &mut again);
        assert_eq!(again, states);
    }
}
