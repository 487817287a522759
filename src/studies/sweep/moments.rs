//! The mean and standard deviation of whole numbers. The sums are exact, so the order of the runs makes no difference.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

#[derive(Clone, Debug, Default)]
pub(super) struct Moments {
    pub count: u64,
    sum: BigUint,
    sum_of_squares: BigUint,
}

impl Moments {
    pub fn add(&mut self, value: u128) {
        self.count += 1;
        self.sum += value;
        self.sum_of_squares += BigUint::from(value) * value;
    }

    pub fn mean(&self) -> Option<f64> {
        Some(self.sum.to_f64()? / self.count as f64).filter(|_| self.count > 0)
    }

    /// That of a sample, which takes two values or more.
    pub fn deviation(&self) -> Option<f64> {
        let spread = (&self.sum_of_squares * self.count - &self.sum * &self.sum).to_f64()?;
        (self.count > 1).then(|| (spread / self.count as f64 / (self.count - 1) as f64).sqrt())
    }
}
