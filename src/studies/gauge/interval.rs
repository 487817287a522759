//! Which generations get a row of a series, or a frame of a film.

use num_bigint::BigUint;
use teem_core::error::{Error, Result};
use teem_core::numbers::parse_count;

/// The generations of a series' rows or a film's frames, beside the first and the last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Interval {
    /// The multiples of this.
    Every(BigUint),
    /// Ten in each power of ten: 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20 and so on.
    Logarithmic,
}

impl Default for Interval {
    fn default() -> Self {
        Self::Every(1u8.into())
    }
}

impl std::str::FromStr for Interval {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("log") {
            return Ok(Self::Logarithmic);
        }
        let every = Some(parse_count(text)?).filter(|every| every.bits() > 0);
        every.map(Self::Every).ok_or_else(|| Error::invalid("the interval must be 1 generation or more, or log"))
    }
}

impl Interval {
    pub fn next_after(&self, generation: &BigUint) -> BigUint {
        const HUNDREDTHS: [u16; 11] = [100, 126, 158, 200, 251, 316, 398, 501, 631, 794, 1000];
        match self {
            Self::Every(every) => (generation / every + 1u8) * every,
            Self::Logarithmic => {
                let decade = BigUint::from(10u8).pow(generation.to_string().len() as u32 - 1);
                let mut steps = HUNDREDTHS.into_iter().map(|hundredths| (&decade * hundredths + 50u8) / 100u8);
                steps.find(|step| step > generation).expect("the last has one more digit")
            }
        }
    }

    pub fn includes(&self, generation: &BigUint) -> bool {
        generation.bits() == 0 || self.next_after(&(generation - 1u8)) == *generation
    }
}
