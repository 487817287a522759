//! The dying cells of Generations rules.
//!
//! A board keeps states: whether each cell is occupied, and in further planes its state less one. Under a
//! Generations rule those `dying` planes are clear exactly where an occupied cell is alive.

use super::MOST_PLANES;
use super::circuit::Gates;
use std::ops::Range;

/// Corrects one word, and returns the cells that are alive after all.
///
/// A circuit has made `after` of the cells that were alive `before`. Those that did not survive begin to
/// die, those that were dying move on by one state, and none of those can be born.
#[inline(always)]
pub(super) fn of_word<G: Gates>(g: G, states: u16, before: G::Word, after: G::Word, dying: &mut [G::Word]) -> G::Word {
    let mut is_dying = g.constant(false);
    let mut is_last = g.constant(true);
    for (plane, &bits) in dying.iter().enumerate() {
        is_dying = g.or(is_dying, bits);
        // No state is higher than the last, so its clear bits need no test.
        is_last = g.and(is_last, g.or(bits, g.constant((states - 2) >> plane & 1 == 0)));
    }
    let mut carry = g.or(is_dying, g.and_not(before, after));
    for bits in dying {
        let old = *bits;
        *bits = g.and_not(g.xor(old, carry), is_last);
        carry = g.and(old, carry);
    }
    g.and_not(after, is_dying)
}

/// Applies [`of_word`] to some `words` of each plane.
#[inline(always)]
pub(super) fn of_words<G: Gates>(
    g: G,
    states: u16,
    before: &[G::Word],
    after: &mut [G::Word],
    dying: &mut [&mut [G::Word]],
    words: Range<usize>,
) {
    let pairs = before[words.clone()].iter().zip(&mut after[words.clone()]);
    // The common rules have few planes, and get loops of their own.
    match dying {
        [] => {}
        [only] => {
            for ((&before, after), bits) in pairs.zip(&mut only[words]) {
                *after = of_word(g, 3, before, *after, std::slice::from_mut(bits));
            }
        }
        [ones, twos] => {
            for ((&before, after), (ones, twos)) in pairs.zip(ones[words.clone()].iter_mut().zip(&mut twos[words])) {
                let mut bits = [*ones, *twos];
                *after = of_word(g, states, before, *after, &mut bits);
                [*ones, *twos] = bits;
            }
        }
        _ => {
            let mut bits = [g.constant(false); MOST_PLANES];
            for ((&before, after), index) in pairs.zip(words) {
                bits.iter_mut().zip(&*dying).for_each(|(bits, plane)| *bits = plane[index]);
                *after = of_word(g, states, before, *after, &mut bits[..dying.len()]);
                bits.iter().zip(&mut *dying).for_each(|(bits, plane)| plane[index] = *bits);
            }
        }
    }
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
