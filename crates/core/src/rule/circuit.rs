//! Rules as boolean circuits, written once for SIMD vectors and shaders alike.
//!
//! Each bit of a word is a cell. A circuit first sums each row's three cells, then takes four rows of
//! sums and gives the next state of the middle two. Both of those need the sum of the middle rows,
//! so that is made only once.

use super::Counts;

/// Bitwise operations on some kind of word.
pub trait Gates: Copy {
    type Word: Copy + Send + 'static;

    fn constant(self, value: bool) -> Self::Word;
    fn and(self, a: Self::Word, b: Self::Word) -> Self::Word;
    fn or(self, a: Self::Word, b: Self::Word) -> Self::Word;
    fn xor(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// `a & !b`
    fn and_not(self, a: Self::Word, b: Self::Word) -> Self::Word;

    /// Whether [`Gates::ternary`] costs no more than the other gates.
    #[inline(always)]
    fn has_ternary(self) -> bool {
        false
    }

    /// Whether [`Gates::and_not`] does.
    #[inline(always)]
    fn has_and_not(self) -> bool {
        true
    }

    /// Any function of three inputs: bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn ternary<const TABLE: i32>(self, a: Self::Word, b: Self::Word, c: Self::Word) -> Self::Word {
        let [p, q, r, s] = [6, 4, 2, 0].map(|bit| {
            let [clear, set] = [bit, bit + 1].map(|bit| self.constant(TABLE >> bit & 1 == 1));
            self.or(self.and(c, set), self.and_not(clear, c))
        });
        self.select(a, self.select(b, p, q), self.select(b, r, s))
    }

    #[inline(always)]
    fn select(self, condition: Self::Word, when_set: Self::Word, when_clear: Self::Word) -> Self::Word {
        if self.has_ternary() {
            self.ternary::<0xca>(condition, when_set, when_clear)
        } else {
            self.xor(when_clear, self.and(condition, self.xor(when_set, when_clear)))
        }
    }
}

/// A count from 0 to 3: its ones, then its twos.
#[derive(Clone, Copy)]
pub struct Sum<W>(pub [W; 2]);

/// Adds three bits. Two calls with the same `b` and `c` share two of their five two-input gates.
#[inline(always)]
pub fn add_three<G: Gates>(g: G, a: G::Word, b: G::Word, c: G::Word) -> Sum<G::Word> {
    if g.has_ternary() {
        Sum([g.ternary::<0x96>(a, b, c), g.ternary::<0xe8>(a, b, c)])
    } else {
        let differ = g.xor(b, c);
        Sum([g.xor(a, differ), g.or(g.and(b, c), g.and(a, differ))])
    }
}

pub trait Circuit<G: Gates>: Send + 'static {
    /// Whether it needs so few registers that a kernel can step two words side by side.
    const IS_SMALL: bool;

    /// The next state of two rows of `cells`, from the sums of those rows and the one on each side, top first.
    fn next_pair(&self, g: G, sums: [Sum<G::Word>; 4], cells: [G::Word; 2]) -> [G::Word; 2];
}

/// B3/S23. With its row sums a word costs 7.5 three-input gates, or 16 two-input ones.
///
/// A cell lives if the nine cells total 3, or total 4 with the cell itself. Both circuits come from
/// a search, so their inner wires have no meaning of their own; a test tries every neighbourhood.
pub(super) struct Life;

impl<G: Gates> Circuit<G> for Life {
    const IS_SMALL: bool = true;

    #[inline(always)]
    fn next_pair(&self, g: G, sums: [Sum<G::Word>; 4], cells: [G::Word; 2]) -> [G::Word; 2] {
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
}

/// Any B/S rule, as a tree of selections among constant words. Nothing is compiled for the rule on
/// the CPU, and on the GPU the constants fold most of the tree away.
pub(super) struct AnyRule<W> {
    /// For each total of the nine cells, the outcome for a dead cell and for a live one.
    outcomes: [[W; 2]; 10],
}

impl<W: Copy> AnyRule<W> {
    #[inline(always)]
    pub fn new(g: impl Gates<Word = W>, counts: Counts) -> Self {
        let mut outcomes = [[g.constant(false); 2]; 10];
        for (total, outcome) in (0..).zip(&mut outcomes).skip(1) {
            *outcome = [g.constant(counts.lives(false, total)), g.constant(counts.lives(true, total - 1))];
        }
        Self { outcomes }
    }

    /// The outcome where the total is `even`, or one more where `odd`.
    #[inline(always)]
    fn outcome(&self, g: impl Gates<Word = W>, even: usize, odd: W, cell: W) -> W {
        let [born, survives] = self.outcomes[even];
        let [odd_born, odd_survives] = self.outcomes[even + 1];
        // A total of 0 is always a dead cell, and one of 9 a live one.
        let when_even = if even == 0 { born } else { g.select(cell, survives, born) };
        let when_odd = if even == 8 { odd_survives } else { g.select(cell, odd_survives, odd_born) };
        g.select(odd, when_odd, when_even)
    }
}

impl<G: Gates> Circuit<G> for AnyRule<G::Word> {
    const IS_SMALL: bool = false;

    #[inline(always)]
    fn next_pair(&self, g: G, sums: [Sum<G::Word>; 4], cells: [G::Word; 2]) -> [G::Word; 2] {
        let [above, Sum([b1, b2]), Sum([c1, c2]), below] = sums;
        let mut next = cells;
        for (cell, Sum([a1, a2])) in next.iter_mut().zip([above, below]) {
            let Sum([odd, carry]) = add_three(g, a1, b1, c1);
            let Sum([twos, fours]) = add_three(g, a2, b2, c2);
            // The total is odd + 2 (carry + twos) + 4 fours.
            let when_0 = self.outcome(g, 0, odd, *cell);
            let when_2 = self.outcome(g, 2, odd, *cell);
            let when_4 = self.outcome(g, 4, odd, *cell);
            let when_6 = self.outcome(g, 6, odd, *cell);
            let when_8 = self.outcome(g, 8, odd, *cell);
            let alike = g.select(fours, g.select(carry, when_8, when_4), g.select(carry, when_4, when_0));
            *cell = g.select(g.xor(carry, twos), g.select(fours, when_6, when_2), alike);
        }
        next
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy)]
    struct OneBit {
        ternary: bool,
        and_not: bool,
    }

    impl Gates for OneBit {
        type Word = bool;

        fn constant(self, value: bool) -> bool {
            value
        }
        fn and(self, a: bool, b: bool) -> bool {
            a & b
        }
        fn or(self, a: bool, b: bool) -> bool {
            a | b
        }
        fn xor(self, a: bool, b: bool) -> bool {
            a ^ b
        }
        fn and_not(self, a: bool, b: bool) -> bool {
            a & !b
        }
        fn has_ternary(self) -> bool {
            self.ternary
        }
        fn has_and_not(self) -> bool {
            self.and_not
        }
        fn select(self, condition: bool, when_set: bool, when_clear: bool) -> bool {
            if condition { when_set } else { when_clear }
        }
    }

    fn check_every_neighbourhood(g: OneBit, circuit: &impl Circuit<OneBit>, counts: Counts) {
        for cells in 0..1usize << 12 {
            let cell = |row: usize, column: usize| cells >> (3 * row + column) & 1 == 1;
            let sums = [0, 1, 2, 3].map(|row| add_three(g, cell(row, 0), cell(row, 1), cell(row, 2)));
            let expected =
                [1, 2].map(|row| counts.lives(cell(row, 1), (cells >> (3 * (row - 1)) & 0b111_101_111).count_ones()));
            assert_eq!(circuit.next_pair(g, sums, [cell(1, 1), cell(2, 1)]), expected, "{counts:?} on {cells:012b}");
        }
    }

    #[test]
    fn circuits_follow_their_rules() {
        for (ternary, and_not) in [(false, false), (false, true), (true, true)] {
            let g = OneBit { ternary, and_not };
            check_every_neighbourhood(g, &Life, Counts::LIFE);
            for bit in 0..17 {
                for counts in [1u32 << bit, !(1 << bit)] {
                    let counts = Counts { birth: (counts >> 9 << 1) as u16, survival: counts as u16 };
                    check_every_neighbourhood(g, &AnyRule::new(g, counts), counts);
                }
            }
        }
    }
}
