//! The notation that Life-like and isotropic rules share: `B3/S23`, `23/3`, `B2-a/S12` or `345/2/4`.

use super::hensel;
use crate::error::quoted;
use crate::rule::{Block, Neighbourhood, Table};
use std::fmt;

/// `None` if the text is not in this notation.
pub(super) fn parse(text: &str) -> Option<Result<Block, String>> {
    Some(Fields::of(&text.to_lowercase())?.into_block())
}

pub(super) fn print(block: &Block, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let birth = hensel::print(|cells| block.table.get(cells), block.neighbourhood);
    let survival = hensel::print(|cells| block.table.get(cells | Table::CENTRE), block.neighbourhood);
    let suffix = match block.neighbourhood {
        Neighbourhood::Moore => "",
        Neighbourhood::VonNeumann => "V",
        Neighbourhood::Hexagonal => "H",
    };
    match block.generations {
        None => write!(f, "B{birth}/S{survival}{suffix}"),
        Some(states) => write!(f, "{survival}/{birth}/{states}{suffix}"),
    }
}

/// The number of states of a Generations rule.
pub(super) fn parse_states(digits: &str) -> Result<u16, String> {
    let states = digits.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| format!("has {} states, but Generations rules have 2 to 256", quoted(digits)))
}

/// The parts of a lower-case spelling.
struct Fields<'a> {
    birth: &'a str,
    survival: &'a str,
    states: Option<&'a str>,
    neighbourhood: Neighbourhood,
}

impl<'a> Fields<'a> {
    fn of(spelling: &'a str) -> Option<Self> {
        let (mut rest, neighbourhood) = match (spelling.strip_suffix('v'), spelling.strip_suffix('h')) {
            (Some(rest), _) => (rest, Neighbourhood::VonNeumann),
            (_, Some(rest)) => (rest, Neighbourhood::Hexagonal),
            _ => (spelling, Neighbourhood::Moore),
        };
        // Survival, birth and states: the order of fields that have no letter.
        let mut fields = [None; 3];
        let mut unlettered = Vec::new();
        loop {
            let letter = rest.chars().next().and_then(|letter| "sbgc".find(letter));
            let body = &rest[usize::from(letter.is_some())..];
            let (field, after) = body.split_at(body.find(['/', '_', 's', 'b', 'g']).unwrap_or(body.len()));
            if field.starts_with(|c: char| !c.is_ascii_digit()) || field.contains([',', '.', ':']) {
                return None;
            }
            match letter {
                // A field may be given only once.
                Some(place) if fields[place.min(2)].is_some() => return None,
                Some(place) => fields[place.min(2)] = Some(field),
                None => unlettered.push(field),
            }
            if after.is_empty() {
                break;
            }
            rest = after.strip_prefix(['/', '_']).unwrap_or(after);
        }
        let has_letters = fields[0].or(fields[1]).is_some();
        if !has_letters && unlettered.len() < 2 {
            return None;
        }
        for field in unlettered {
            *fields.iter_mut().find(|field| field.is_none())? = Some(field);
        }
        let [survival, birth, states] = fields;
        Some(Self { birth: birth.unwrap_or(""), survival: survival.unwrap_or(""), states, neighbourhood })
    }

    fn into_block(self) -> Result<Block, String> {
        let birth = hensel::parse(self.birth, self.neighbourhood)?;
        let survival = hensel::parse(self.survival, self.neighbourhood)?;
        let table = Table::from_fn(|cells| if cells & Table::CENTRE == 0 { birth } else { survival }.get(cells));
        Block::new(table, self.neighbourhood, self.states.map(parse_states).transpose()?)
    }
}
