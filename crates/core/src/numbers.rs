//! Numbers as people type them, and as they like to read them.

use crate::error::{Error, Result, quoted};
use num_bigint::BigUint;

/// A whole number: `1000`, `1,000`, `1e6`, `2.5e3` or `2^40`.
pub fn parse_count(text: &str) -> Result<BigUint> {
    parse_count_within(text, 4096)
}

/// The same, refusing at once what is far beyond `most_bits`.
pub fn parse_count_within(text: &str, most_bits: u64) -> Result<BigUint> {
    let malformed =
        || Error::invalid(format!("{} is not a whole number: write it like 1000, 1e6 or 2^40", quoted(text)));
    let digits = |digits: &str| {
        let mut groups = digits.split(',');
        // "1,5" is more likely one and a half than fifteen.
        let grouped = groups.next().is_some_and(|first| !first.is_empty()) && groups.all(|group| group.len() == 3);
        grouped.then(|| digits.replace(',', "").parse::<BigUint>().ok()).flatten().ok_or_else(malformed)
    };
    let too_large = || Error::invalid(format!("{} is too large: the limit is about 2^{most_bits}", quoted(text)));
    let power = |base: BigUint, exponent: &str| match u32::try_from(digits(exponent)?) {
        Ok(exponent) if base.bits().saturating_sub(1) * u64::from(exponent) <= most_bits => Ok(base.pow(exponent)),
        _ => Err(too_large()),
    };
    let number = text.trim();
    if number.len() as u64 > most_bits / 3 {
        return Err(too_large());
    }
    if let Some((base, exponent)) = number.split_once('^') {
        return power(digits(base)?, exponent);
    }
    let Some((mantissa, exponent)) = number.split_once(['e', 'E']) else { return digits(number) };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let scaled = digits(&format!("{whole}{fraction}"))? * power(10u8.into(), exponent)?;
    let divisor = BigUint::from(10u8).pow(fraction.len() as u32);
    if &scaled % &divisor == BigUint::ZERO { Ok(scaled / divisor) } else { Err(malformed()) }
}

/// A share from 0 to 1: `0.375` or `37.5%`.
pub fn parse_density(text: &str) -> Result<f64> {
    parse_share(text, "density")
}

/// The same, for a chance.
pub fn parse_probability(text: &str) -> Result<f64> {
    parse_share(text, "probability")
}

fn parse_share(text: &str, noun: &str) -> Result<f64> {
    // Moving the decimal point in the text makes both spellings the very same number.
    let decimal = text.trim().strip_suffix('%').map_or(text.trim().into(), |percent| format!("{}e-2", percent.trim()));
    decimal.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or_else(|| {
        Error::invalid(format!("{} is not a {noun}: use 0 to 1, or a percentage such as 37.5%", quoted(text)))
    })
}

/// Bytes: `500M`, `1.5GB` or `2GiB`. Every unit is a power of 1024.
pub fn parse_bytes(text: &str) -> Result<u64> {
    let lower = text.trim().to_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|known| *known == prefix);
    let bytes = number.trim().parse::<f64>().ok().zip(power).map(|(number, power)| number * 1024f64.powi(power as i32));
    bytes
        .filter(|&bytes| bytes >= 1.0)
        .map(|bytes| bytes as u64)
        .ok_or_else(|| Error::invalid(format!("{} is not an amount of memory: write it like 500M or 8G", quoted(text))))
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",").replace("-,", "-")
}

/// `1 step`, or `1,000 steps`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `1536` as `1.50 KiB`.
pub fn in_units(bytes: u64) -> String {
    indicatif::HumanBytes(bytes).to_string()
}

/// `1.234e12` as `1.23 trillion`.
pub fn in_words(number: f64) -> String {
    if number >= 1e15 {
        return format!("{number:.2e}");
    }
    let units = [(1e12, " trillion"), (1e9, " billion"), (1e6, " million"), (1e3, " thousand")];
    let (unit, name) = units.into_iter().find(|&(unit, _)| number >= unit).unwrap_or((1.0, ""));
    let decimals = [100.0, 10.0].iter().filter(|&&bound| number / unit < bound).count();
    format!("{:.decimals$}{name}", number / unit)
}

/// The smallest of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `least`.
pub fn round_spacing(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&spacing| spacing >= least).unwrap_or(10.0 * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts() {
        for (text, value) in [("0", 0), (" 1,000 ", 1000), ("1e6", 1_000_000), ("2.5E3", 2500), ("2^70", 1u128 << 70)] {
            assert_eq!(parse_count(text).unwrap(), value.into(), "{text}");
        }
        for text in ["", "-1", "1.5", "1,5", "1.25e1", "1e-3", "2^", "ten", "9^999999999", "1e99999999999"] {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn densities() {
        assert_eq!(parse_density("33.3%").unwrap(), 0.333);
        assert_eq!(parse_density("1").unwrap(), 1.0);
        for text in ["", "50", "-1%", "NaN", "101%", "0,5"] {
            assert!(parse_density(text).is_err(), "{text}");
        }
    }

    #[test]
    fn bytes() {
        assert_eq!(
            ["4096", "2k", "1.5 GB", "3MiB"].map(|text| parse_bytes(text).unwrap()),
            [4096, 2048, 3 << 29, 3 << 20]
        );
        for text in ["", "0", "-1G", "lots", "5X"] {
            assert!(parse_bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn printing() {
        assert_eq!([grouped(-123_456), grouped(1_234_567), grouped(12)], ["-123,456", "1,234,567", "12"]);
        assert_eq!([in_words(1.234e12), in_words(456e9)], ["1.23 trillion", "456 billion"]);
    }
}
