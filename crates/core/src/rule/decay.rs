//! The dying cells of Generations rules.
//!
//! A board keeps states: whether each cell is occupied, and in further planes its state less one. Under a
//! Generations rule those `dying` planes are clear exactly where an occupied cell is alive.

use super::gates::Gates;
use std::ops::Range;

/// Corrects one word, and returns the cells that are alive after all.
///
/// A circuit has made `after` of the cells that were alive `before`. Those that did not survive begin to
/// die, those that were dying move on by one state, and none of those can be born.
#[inline(always)]
pub fn of_word<G: Gates>(g: G, states: u16, before: G::Word, after: G::Word, dying: &mut [G::Word]) -> G::Word {
    let Some(is_dying) = dying.iter().copied().reduce(|any, bits| g.or(any, bits)) else { return after };
    let has_died = g.and_not(before, after);
    if states <= 4 {
        // Each dying state has a plane to itself.
        dying.rotate_right(1);
        dying[0] = has_died;
    } else {
        // No state is higher than the last, so its clear bits need no test.
        let highest = dying.len() - 1;
        let set_in_the_last = (0..highest).filter(|plane| (states - 2) >> plane & 1 == 1);
        let is_last = set_in_the_last.fold(dying[highest], |all, plane| g.and(all, dying[plane]));
        let mut carry = g.or(is_dying, has_died);
        for bits in dying {
            let old = *bits;
            *bits = g.and_not(g.xor(old, carry), is_last);
            carry = g.and(old, carry);
        }
    }
    g.and_not(after, is_dying)
}

/// Flips the dying cells in some `words` of `cells`.
#[inline(always)]
pub(super) fn toggle<G: Gates>(g: G, cells: &mut [G::Word], dying: &[&mut [G::Word]], words: Range<usize>) {
    let [first, rest @ ..] = dying else { return };
    for index in words {
        let mut is_dying = first[index];
        for plane in rest {
            is_dying = g.or(is_dying, plane[index]);
        }
        cells[index] = g.xor(cells[index], is_dying);
    }
}
