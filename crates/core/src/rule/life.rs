//! The circuit of B3/S23, which a far longer search has found than any rule gets at run time.

use super::gates::{Gates, Sum};

/// The next state of two rows of `cells`, from the sums of those rows and the one on each side, top first.
/// With its row sums a word costs 7.5 three-input gates, or 16 two-input ones.
///
/// A cell lives if the nine cells total 3, or total 4 with the cell itself. The inner wires have no meaning of their
/// own; a test tries every neighbourhood.
#[inline(always)]
pub fn next_pair<G: Gates>(g: G, sums: [Sum<G::Word>; 4], cells: [G::Word; 2]) -> [G::Word; 2] {
    let [above, Sum([b1, b2]), Sum([c1, c2]), below] = sums;
    let mut next = cells;
    if g.has_ternary() {
        let p = g.ternary::<0x8e>(b1, b2, c2);
        let q = g.ternary::<0xe8>(b1, b2, c2);
        let r = g.ternary::<0x42>(b1, c1, p);
        for (cell, Sum([a1, a2])) in next.iter_mut().zip([above, below]) {
            let three_or_four = g.ternary::<0x16>(q, a2, g.ternary::<0xb8>(p, r, a1));
            let odd = g.ternary::<0x96>(b1, c1, a1);
            *cell = g.ternary::<0xc8>(*cell, three_or_four, odd);
        }
    } else {
        let ones = g.xor(b1, c1);
        let carry = g.and(b1, c1);
        let p = g.xor(b2, carry);
        let twos = g.xor(c2, p);
        let q = g.or(p, g.xor(c2, carry));
        for (cell, Sum([a1, a2])) in next.iter_mut().zip([above, below]) {
            let odd = g.xor(a1, ones);
            let any = g.or(a1, ones);
            let in_range = g.xor(q, g.and_not(any, twos));
            let candidate = g.and(in_range, g.or(*cell, odd));
            *cell = if g.has_and_not() {
                g.and_not(candidate, g.xor(g.xor(a2, twos), any))
            } else {
                // The inverse of `twos` is needed above anyway.
                g.and(candidate, g.xor(g.xor(a2, g.xor(twos, g.constant(true))), any))
            };
        }
    }
    next
}
