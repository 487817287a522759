//! Ages as bit planes, so that a word of cells grows older at once.

use teem_core::board::AGE_PLANES;
use teem_core::rule::gates::Gates;

/// For each plane, least significant first, a bit of the generations that each cell has survived.
pub(super) type Ages<W> = [W; AGE_PLANES];

/// Counts one more generation for cells that are alive both `before` and `after`, and clears the rest.
#[inline(always)]
pub(super) fn grow_older<G: Gates>(g: G, before: &[G::Word], after: &[G::Word], ages: &mut [Ages<G::Word>]) {
    for ((&before, &after), ages) in before.iter().zip(after).zip(ages) {
        let survived = g.and(before, after);
        let mut oldest = ages[0];
        for &plane in &ages[1..] {
            oldest = g.and(oldest, plane);
        }
        let mut carry = g.and_not(survived, oldest);
        for plane in ages {
            let old = *plane;
            *plane = g.and(g.xor(old, carry), survived);
            carry = g.and(old, carry);
        }
    }
}
