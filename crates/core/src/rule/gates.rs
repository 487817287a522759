//! Boolean gates on words, for SIMD vectors, shaders and machine code alike. Each bit of a word is a cell.

/// Bitwise operations on some kind of word.
pub trait Gates: Copy {
    type Word: Copy;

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

    /// Any function of three inputs: bit `4a + 2b + c` of `table`.
    #[inline(always)]
    fn lookup(self, table: u8, [a, b, c]: [Self::Word; 3]) -> Self::Word {
        let [p, q, r, s] = [6, 4, 2, 0].map(|bit| {
            let [clear, set] = [bit, bit + 1].map(|bit| self.constant(table >> bit & 1 == 1));
            self.select(c, set, clear)
        });
        self.select(a, self.select(b, p, q), self.select(b, r, s))
    }

    /// [`Gates::lookup`], for an instruction that takes its table as a constant.
    #[inline(always)]
    fn ternary<const TABLE: i32>(self, a: Self::Word, b: Self::Word, c: Self::Word) -> Self::Word {
        self.lookup(TABLE as u8, [a, b, c])
    }

    #[inline(always)]
    fn select(self, condition: Self::Word, when_set: Self::Word, when_clear: Self::Word) -> Self::Word {
        self.xor(when_clear, self.and(condition, self.xor(when_set, when_clear)))
    }
}

/// The tables of the three inputs of a [lookup](Gates::lookup). Operations on them give the table of any formula.
pub const INPUT_TABLES: [u8; 3] = [0xf0, 0xcc, 0xaa];

/// Gates on plain integers, which is also how truth tables are worked out.
#[derive(Clone, Copy)]
pub struct Bits;

impl Gates for Bits {
    type Word = u128;

    #[inline(always)]
    fn constant(self, value: bool) -> u128 {
        u128::from(value).wrapping_neg()
    }

    #[inline(always)]
    fn and(self, a: u128, b: u128) -> u128 {
        a & b
    }

    #[inline(always)]
    fn or(self, a: u128, b: u128) -> u128 {
        a | b
    }

    #[inline(always)]
    fn xor(self, a: u128, b: u128) -> u128 {
        a ^ b
    }

    #[inline(always)]
    fn and_not(self, a: u128, b: u128) -> u128 {
        a & !b
    }
}

/// The table of a lookup whose inputs are themselves functions of three, with these tables.
pub fn compose(table: u8, inputs: [u8; 3]) -> u8 {
    Bits.lookup(table, inputs.map(u128::from)) as u8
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
