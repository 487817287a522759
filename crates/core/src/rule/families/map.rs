//! MAP rules: the whole table, in base 64.

use super::Family;
use super::birth_survival::parse_states;
use crate::rule::{Block, Neighbourhood, Table, Transition};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use rand::RngExt;
use rand::rngs::StdRng;
use std::fmt;

const BASE_64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::rule) struct Map(Block);

impl Family for Map {
    fn parse(text: &str) -> Option<Result<Self, String>> {
        let (word, data) = text.split_at_checked("MAP".len())?;
        word.eq_ignore_ascii_case("MAP").then(|| decode(data).map(Self))
    }

    fn samples(random: &mut StdRng) -> Vec<Self> {
        let sample = |generations| {
            let outcomes: Vec<bool> = (0..=Table::FULL).map(|_| random.random()).collect();
            let table = Table::from_fn(|cells| cells != 0 && outcomes[cells]);
            Self(Block { table, neighbourhood: Neighbourhood::Moore, generations })
        };
        [None, Some(256)].map(sample).into()
    }

    fn range(&self) -> u32 {
        Block::RANGE
    }

    fn states(&self) -> u16 {
        self.0.states()
    }

    fn transition(&self) -> Transition<'_> {
        Transition::Block(&self.0)
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Block { table, neighbourhood, generations } = self.0;
        let mut bytes = vec![0; (2 << neighbourhood.neighbours()) / 8];
        for cells in (0..=Table::FULL).filter(|&cells| table.get(cells)) {
            let place = place(cells, neighbourhood, generations.is_some());
            bytes[place / 8] |= 0x80 >> (place % 8);
        }
        let states = generations.map(|states| format!("/{states}")).unwrap_or_default();
        write!(f, "MAP{}{states}", BASE_64.encode(bytes))
    }
}

/// The place in a MAP's data of the outcome for `cells`.
fn place(cells: usize, neighbourhood: Neighbourhood, is_generations: bool) -> usize {
    let bits: &[usize] = match neighbourhood {
        Neighbourhood::Moore => return cells,
        Neighbourhood::VonNeumann => &[7, 5, 4, 3, 1],
        // Golly orders the bits in one way for Generations rules, and in another for two-state ones.
        Neighbourhood::Hexagonal if is_generations => &[8, 7, 5, 4, 3, 1, 0],
        Neighbourhood::Hexagonal => &[1, 0, 5, 4, 3, 8, 7],
    };
    bits.iter().fold(0, |place, bit| 2 * place + (cells >> bit & 1))
}

/// `text` follows the word MAP.
fn decode(text: &str) -> Result<Block, String> {
    let neighbourhood_of = |data: &str| match data.trim_end_matches('=').len() {
        86 => Some(Neighbourhood::Moore),
        22 => Some(Neighbourhood::Hexagonal),
        6 => Some(Neighbourhood::VonNeumann),
        _ => None,
    };
    let (data, generations) = match text.rsplit_once('/') {
        Some((data, states)) if neighbourhood_of(text).is_none() && neighbourhood_of(data).is_some() => {
            (data, Some(parse_states(states)?))
        }
        _ => (text, None),
    };
    let (neighbourhood, bytes) = neighbourhood_of(data)
        .zip(BASE_64.decode(data).ok())
        .ok_or("is damaged: MAP is followed by 86, 22 or 6 characters of base 64")?;
    let table = Table::from_fn(|cells| {
        let place = place(cells, neighbourhood, generations.is_some());
        bytes[place / 8] << (place % 8) & 0x80 != 0
    });
    Block::new(table, neighbourhood, generations)
}
