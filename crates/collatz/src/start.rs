//! The number that a walk starts from.

use num_bigint::BigUint;
use std::sync::Arc;
use teem_core::error::{Error, Result, quoted};
use teem_core::numbers::parse_count_within;

/// About 120,000 digits. A walk's time grows with the square of this.
const MOST_BITS: u64 = 400_000;

/// A whole number from 1 up. It prints as it was written, so `2^33219-1` stays short.
#[derive(Clone, Debug, PartialEq)]
pub struct Start {
    written: Arc<str>,
    pub number: Arc<BigUint>,
}

impl Start {
    /// `None` for 0.
    pub fn small(number: u64) -> Option<Self> {
        number.to_string().parse().ok()
    }

    /// A number of 2 to 12 digits, each length as likely as another.
    pub fn random() -> Self {
        let least = 10u64.pow(rand::random_range(1..12));
        Self::small(rand::random_range(least..least * 10)).expect("it is positive")
    }
}

impl std::str::FromStr for Start {
    type Err = Error;

    /// Reads a count, or the sum or difference of two.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let below_one = || Error::invalid(format!("{} is below 1: start from a whole number such as 27", quoted(text)));
        if text.strip_prefix('-').is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit())) {
            return Err(below_one());
        }
        // The sign in `1e-3` belongs to its exponent.
        let ends_a_term =
            |&(at, _): &(usize, &str)| text[..at].trim_end().ends_with(|last: char| last.is_ascii_digit());
        let term = |text| parse_count_within(text, MOST_BITS);
        let number = match text.match_indices(['+', '-']).find(ends_a_term) {
            None => term(text)?,
            Some((at, sign)) => match (term(&text[..at])?, term(&text[at + 1..])?) {
                (left, right) if sign == "+" => left + right,
                (left, right) if left > right => left - right,
                _ => return Err(below_one()),
            },
        };
        match number.bits() {
            0 => Err(below_one()),
            bits if bits > MOST_BITS + 1 => {
                Err(Error::invalid(format!("{} is too large: the limit is about 2^{MOST_BITS}", quoted(text))))
            }
            _ => Ok(Self { written: text.into(), number: Arc::new(number) }),
        }
    }
}

impl std::fmt::Display for Start {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.written)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings() {
        for (text, number) in
            [(" 27 ", "27"), ("2^7-1", "127"), ("1e3 + 1", "1001"), ("1e+2", "100"), ("1,024-2^3", "1016")]
        {
            assert_eq!(text.parse::<Start>().unwrap().number.to_string(), number);
        }
        assert_eq!("2^33219-1".parse::<Start>().unwrap().number.to_string().len(), 10_000);
    }

    #[test]
    fn refusals_name_their_cause() {
        for (cause, texts) in [
            ("below 1", &["0", "-5", "-2.5", "2^3-8", "1-2"][..]),
            ("not a whole number", &["", "2.5", "1e-3", "abc", "7-", "1+2+3", "2^-1", "é-1"]),
            ("too large", &["2^400001", "3^400000", "9^999999999-1", "1e200000", &"9".repeat(200_000)]),
        ] {
            for text in texts {
                assert!(text.parse::<Start>().unwrap_err().to_string().contains(cause), "{text}");
            }
        }
    }
}
