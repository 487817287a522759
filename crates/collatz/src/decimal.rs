//! Whole numbers of any size, in a base that is a power of ten.
//!
//! A walk only halves and triples, which is as easy in this base as in binary. Printing then takes time in
//! proportion to the digits, where a binary number would have to be divided down again at every step.

use num_bigint::BigUint;
use std::cmp::Ordering;
use teem_core::numbers::grouped;

const LIMB_DIGITS: usize = 16;
const BASE: u64 = 10u64.pow(LIMB_DIGITS as u32);

static FOUR_DIGITS: [[u8; 4]; 10_000] = {
    let mut table = [[b'0'; 4]; 10_000];
    let mut index = 0;
    while index < 4 * table.len() {
        table[index / 4][index % 4] += (index / 4 / [1000, 100, 10, 1][index % 4] % 10) as u8;
        index += 1;
    }
    table
};

/// A positive number. The lowest limb is first, and the last is never zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal(Vec<u64>);

impl Decimal {
    pub fn is_one(&self) -> bool {
        self.0 == [1]
    }

    pub fn is_odd(&self) -> bool {
        self.0[0] % 2 == 1
    }

    /// Takes one Collatz step.
    pub fn step(&mut self) {
        if self.is_odd() { self.triple_and_add_one() } else { self.halve() }
    }

    fn halve(&mut self) {
        let last = self.0.len() - 1;
        let limbs = &mut self.0[..];
        for index in 0..last {
            limbs[index] = limbs[index] / 2 + ((limbs[index + 1] % 2).wrapping_neg() & (BASE / 2));
        }
        limbs[last] /= 2;
        self.0.pop_if(|top| *top == 0);
    }

    fn triple_and_add_one(&mut self) {
        let mut carry = 1;
        for limb in &mut self.0 {
            let sum = 3 * *limb + carry;
            carry = u64::from(sum >= BASE) + u64::from(sum >= 2 * BASE);
            *limb = sum - carry * BASE;
        }
        self.0.extend((carry > 0).then_some(carry));
    }

    pub fn log10(&self) -> f64 {
        let skipped = self.0.len().saturating_sub(2);
        let leading = self.0[skipped..].iter().rev().fold(0.0, |sum, &limb| sum * BASE as f64 + limb as f64);
        leading.log10() + (skipped * LIMB_DIGITS) as f64
    }

    /// The digits as ASCII, in a buffer that can be used again.
    pub fn digits<'a>(&self, buffer: &'a mut Vec<u8>) -> &'a [u8] {
        buffer.resize(self.0.len() * LIMB_DIGITS, 0);
        for (digits, limb) in buffer.as_chunks_mut::<LIMB_DIGITS>().0.iter_mut().zip(self.0.iter().rev()) {
            let high = (limb / 100_000_000) as u32;
            let low = (limb % 100_000_000) as u32;
            let four = |number: u32| FOUR_DIGITS[number as usize];
            *digits =
                bytemuck::cast([four(high / 10_000), four(high % 10_000), four(low / 10_000), four(low % 10_000)]);
        }
        &buffer[buffer.iter().take_while(|&&digit| digit == b'0').count()..]
    }

    /// `9,232`, or only the ends of a number that would not fit a line.
    pub fn abridged(&self) -> String {
        match self.to_string() {
            digits if digits.len() <= 21 => grouped(digits),
            digits => format!("{}…{} ({} digits)", &digits[..6], &digits[digits.len() - 6..], grouped(digits.len())),
        }
    }
}

impl From<&BigUint> for Decimal {
    fn from(number: &BigUint) -> Self {
        let limb = |digits: &[u8]| digits.iter().rev().fold(0, |sum, &digit| sum * 10 + u64::from(digit));
        Self(number.to_radix_le(10).chunks(LIMB_DIGITS).map(limb).collect())
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.len().cmp(&other.0.len()).then_with(|| self.0.iter().rev().cmp(other.0.iter().rev()))
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl std::fmt::Display for Decimal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&String::from_utf8_lossy(self.digits(&mut Vec::new())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use num_traits::ToPrimitive;
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn whole_walks_agree_with_binary_arithmetic() {
        let mut random = StdRng::seed_from_u64(1);
        let random_starts = (1..20).map(|words| BigUint::new((0..words).map(|_| random.random()).collect()));
        // Carries run the whole length of these.
        let power = BigUint::from(10u8).pow(48);
        for mut binary in random_starts.chain([&power - 1u8, &power / 3u8, &power + 1u8, power]) {
            let mut decimal = Decimal::from(&binary);
            while !decimal.is_one() {
                let before = decimal.clone();
                binary = if binary.bit(0) { binary * 3u8 + 1u8 } else { binary >> 1 };
                decimal.step();
                assert_eq!(decimal.to_string(), binary.to_string());
                assert_eq!(decimal > before, before.is_odd());
                assert!((decimal.log10() - binary.to_f64().unwrap().log10()).abs() < 1e-12);
            }
        }
    }
}
