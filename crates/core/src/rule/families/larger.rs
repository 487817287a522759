//! Larger than Life and HROT: `R5,C0,M1,S34..58,B34..45,NM`, `R2,C0,S6-9,B7-8`, and Evans's and Catagolue's forms.

use super::Family;
use crate::error::quoted;
use crate::rule::Transition;
use crate::rule::count::{CountRanges, Outline, Shape, WeightedCount, merged};
use rand::rngs::StdRng;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::rule) struct Larger {
    count: Arc<WeightedCount>,
    /// Its M, if it is written as Larger than Life and not as HROT.
    middle: Option<bool>,
    lists_values: bool,
    /// It is asked for often, and takes long to work out.
    alternates: bool,
}

/// A rule as it is written, in capitals.
#[derive(Default)]
struct Fields<'a> {
    radius: i64,
    states: i64,
    middle: Option<bool>,
    survival: CountRanges,
    birth: CountRanges,
    shape: Option<&'a str>,
    values: Option<&'a str>,
}

impl Family for Larger {
    fn parse(text: &str) -> Option<Result<Self, String>> {
        let text = text.to_ascii_uppercase();
        let is_lettered = text.strip_prefix('R').is_some_and(|rest| leading_number(rest).is_some());
        let fields = match text.contains(',') {
            _ if text.contains(':') => return None,
            true if is_lettered => Fields::lettered(&text),
            true => Ok(Fields::of_evans(&text)?),
            false => Ok(Fields::of_catagolue(&text)?),
        };
        Some(fields.and_then(Fields::into_rule))
    }

    fn samples(_: &mut StdRng) -> Vec<Self> {
        let samples = [
            "R2,C0,M1,S7..13,B6..9,NM",
            // Empty space flashes.
            "R2,C0,S1,3-6,B0,4-5,NN",
            "R2,C5,S2-4,7,B3-4,N@4A93C5L",
            "R1,C3,S0-9,B4-12,NW9F1232A41,021",
        ];
        samples.map(|text| Self::parse(text).and_then(Result::ok).expect("the samples are well formed")).into()
    }

    fn range(&self) -> u32 {
        self.count.range()
    }

    fn states(&self) -> u16 {
        self.count.states()
    }

    fn transition(&self) -> Transition<'_> {
        Transition::Count(&self.count)
    }

    fn alternates(&self) -> bool {
        self.alternates
    }
}

impl fmt::Display for Larger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let WeightedCount { shape, values, birth, survival, .. } = &*self.count;
        write!(f, "R{},C{}", shape.radius, if values.len() == 2 { 0 } else { values.len() })?;
        let spell = |range: &RangeInclusive<i64>| match self.middle {
            Some(_) => format!("{}..{}", range.start(), range.end()),
            None if range.start() == range.end() => range.start().to_string(),
            None => format!("{}-{}", range.start(), range.end()),
        };
        if let Some(middle) = self.middle {
            write!(f, ",M{}", u8::from(middle))?;
        }
        let [survival, birth] = [survival, birth].map(|ranges| ranges.iter().map(spell).collect::<Vec<_>>().join(","));
        write!(f, ",S{survival},B{birth}")?;
        if self.middle.is_some() || shape.outline != Outline::Named('M') {
            write!(f, ",N{}", shape.outline)?;
        }
        if self.lists_values {
            f.write_str(",")?;
            values.iter().try_for_each(|value| write!(f, "{value:X}"))?;
        }
        Ok(())
    }
}

/// The number at the start of `text`, and what follows it.
fn leading_number(text: &str) -> Option<(i64, &str)> {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    Some((digits.parse::<u32>().ok()?.into(), rest))
}

fn number(text: &str) -> Option<i64> {
    text.parse::<u32>().ok().map(i64::from)
}

impl<'a> Fields<'a> {
    fn lettered(text: &'a str) -> Result<Self, String> {
        const EXPECTED: &str = "it should read like R5,C0,M1,S34..58,B34..45,NM or R2,C0,S6-9,B7-8";
        let mut fields = Self::default();
        let mut seen = String::new();
        for part in text.split(',') {
            let is_more = part.starts_with(|c: char| c.is_ascii_digit());
            let (letter, value) = match seen.chars().last() {
                Some('N') if fields.values.is_none() && fields.shape.is_some_and(|shape| shape.starts_with('W')) => {
                    fields.values = Some(part);
                    continue;
                }
                Some(list @ ('S' | 'B')) if is_more => (Some(list), part),
                _ => {
                    let mut symbols = part.chars();
                    (symbols.next().filter(|&letter| !seen.contains(letter)), symbols.as_str())
                }
            };
            letter.and_then(|letter| fields.take(letter, value)).ok_or(format!("has {}: {EXPECTED}", quoted(part)))?;
            seen.extend(letter);
        }
        match "SB".chars().find(|&letter| !seen.contains(letter)) {
            Some(letter) => Err(format!("has no {letter}: {EXPECTED}")),
            None => Ok(fields),
        }
    }

    fn take(&mut self, letter: char, value: &'a str) -> Option<()> {
        let range = || {
            let (first, last) = value.split_once("..").or(value.split_once('-')).unwrap_or((value, value));
            Some(number(first)?..=number(last)?)
        };
        match letter {
            'R' => self.radius = number(value)?,
            'C' => self.states = number(value)?,
            'M' => self.middle = Some(number(value).filter(|&middle| middle <= 1)? == 1),
            'S' | 'B' if value.is_empty() => {}
            'S' => self.survival.push(range()?),
            'B' => self.birth.push(range()?),
            'N' => self.shape = Some(value),
            _ => return None,
        }
        Some(())
    }

    /// The range, the limits of birth, and those of survival.
    fn of_evans(text: &str) -> Option<Self> {
        let numbers: Vec<_> = text.split(',').map(number).collect::<Option<_>>()?;
        Some(Self::of_limits(0, numbers.try_into().ok()?))
    }

    fn of_limits(states: i64, [radius, least_born, most_born, least_kept, most_kept]: [i64; 5]) -> Self {
        let birth = [least_born..=most_born].into();
        let survival = [least_kept..=most_kept].into();
        Self { radius, states, middle: Some(true), birth, survival, ..Self::default() }
    }

    /// `R5B34T45S34T58` or `R2B0000C0S0001E0`, after any `G4`.
    fn of_catagolue(text: &str) -> Option<Self> {
        let (states, rest) = text.strip_prefix('G').map_or(Some((0, text)), leading_number)?;
        let (radius, rest) = leading_number(rest.strip_prefix('R')?)?;
        let (birth, survival) = rest.strip_prefix('B')?.split_once('S')?;
        if let Some((birth, survival)) = birth.split_once('T').zip(survival.split_once('T')) {
            let limits = [radius, number(birth.0)?, number(birth.1)?, number(survival.0)?, number(survival.1)?];
            return Some(Self::of_limits(states, limits));
        }
        let counts_in = |mask: &str| {
            let digits: Vec<_> = mask.chars().rev().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
            let bits = digits.iter().flat_map(|digit| [0, 1, 2, 3].map(|bit| digit >> bit & 1 == 1));
            let counts = (1..).zip(bits).filter(|&(_, is_set)| is_set).map(|(count, _)| count..=count);
            (digits.len() as i64 == radius.checked_mul(radius + 1)?).then(|| counts.collect::<CountRanges>())
        };
        let has_s0 = survival.ends_with('Z');
        let mut survival = counts_in(survival.strip_suffix('Z').unwrap_or(survival))?;
        survival.extend(has_s0.then_some(0..=0));
        Some(Self { radius, states, birth: counts_in(birth)?, survival, ..Self::default() })
    }

    fn into_rule(self) -> Result<Larger, String> {
        if self.states > 256 {
            return Err(format!("has {} states, but the limit is 256", self.states));
        }
        // The letter of a tiling can also follow the values.
        let digits = self.values.map(|values| values.trim_end_matches(['H', 'L']));
        let tiling = self.values.zip(digits).map_or("", |(values, digits)| &values[digits.len()..]);
        let shape = Shape::parse(self.radius, &format!("{}{tiling}", self.shape.unwrap_or("M")))?;
        let values = parse_values(digits, self.states.max(2) as usize)?;
        let middle = i32::from(self.middle == Some(true) && !shape.has_listed_weights());
        let centre = middle + if shape.weighs_its_centre() { shape.weight(0, 0) } else { 0 };
        let mut count = WeightedCount { shape, centre, values, birth: Vec::new(), survival: Vec::new() };

        let largest_value = count.values.iter().copied().max().unwrap_or(1);
        let size = count.weights().map(|(.., weight)| i64::from(weight.max(0))).sum::<i64>() * i64::from(largest_value);
        for range in self.birth.iter().chain(&self.survival) {
            if range.is_empty() {
                return Err(format!("has counts from {} to {}, which run backwards", range.start(), range.end()));
            } else if *range.end() > size {
                return Err(format!("counts up to {}, but its neighbourhood comes to {size} at most", range.end()));
            }
        }
        // Only HROT has lists, and there a cell does not count itself.
        let written_middle = self.middle.filter(|_| self.birth.len() == 1 && self.survival.len() == 1);
        let dropped = if written_middle.is_none() { middle } else { 0 };
        let lowered = |range: &RangeInclusive<i64>| {
            (range.start() - i64::from(dropped)).max(0)..=range.end() - i64::from(dropped)
        };
        count.centre -= dropped;
        count.birth =
            merged(self.birth.iter().map(|range| *range.start()..=*range.end().min(&(size - i64::from(dropped)))));
        count.survival = merged(self.survival.iter().map(lowered));
        if count.states() > 2 && count.has_b0() {
            return Err("has B0, which rules of more than two states cannot have".into());
        }
        let alternates = count.alternates();
        Ok(Larger { count: count.into(), middle: written_middle, lists_values: digits.is_some(), alternates })
    }
}

fn parse_values(digits: Option<&str>, states: usize) -> Result<Vec<u8>, String> {
    let Some(digits) = digits else { return Ok((0..states).map(|state| u8::from(state == 1)).collect()) };
    let values: Option<Vec<_>> = digits.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect();
    let values = values.filter(|values| values.len() == states);
    values.ok_or_else(|| {
        format!("has {} after its weights, but needs a digit for each of {states} states", quoted(digits))
    })
}
