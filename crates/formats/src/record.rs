//! What a checkpoint of version 2 knows of its run, beside the boards. The names of the fields are the format's keys.

use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use teem_core::board::Content;

/// JSON's numbers are too small for a generation on the plane.
mod as_text {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(number: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'a, D: Deserializer<'a>, T: std::str::FromStr>(deserializer: D) -> Result<T, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(|_| D::Error::custom("it is not a number"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunRecord {
    pub origin: Origin,
    pub film: Option<FilmRecord>,
    pub search: Option<SearchRecord>,
    /// One for each CSV file.
    pub series: Vec<SeriesRecord>,
    pub plot: Option<PlotRecord>,
}

/// What the run began as. With the rule and the seed, that tells it from any other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Soup {
        threshold: u64,
        width: u64,
        height: u64,
    },
    Pattern(FirstBoard),
    /// A checkpoint with no record, so that what came before it is not known.
    Checkpoint(FirstBoard),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FirstBoard {
    #[serde(with = "as_text")]
    pub generation: BigUint,
    pub hash: [u32; 2],
}

/// A film cannot be stored half made, so it is made again from a copy of its first board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FilmRecord {
    #[serde(with = "as_text")]
    pub first: BigUint,
}

/// How far the search for a repeat has come. Its other generations count from `base`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchRecord {
    /// The earliest generation that can be made again.
    #[serde(with = "as_text")]
    pub base: BigUint,
    /// Whether the run had no generation before that.
    pub base_is_origin: bool,
    /// Where the notes begin.
    pub begun: u64,
    /// How far after that the present round ends, unless the limit comes first.
    pub round: u64,
    /// The end of the last round, which found nothing.
    pub searched_to: Option<u64>,
    pub spacing: u64,
    pub notes: Vec<(Mark, u64)>,
    pub phase: Phase,
}

/// The low 64 bits of a board's population, and its fingerprint.
pub type Mark = (u64, [u32; 2]);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    GiantSteps { next: u64 },
    BabySteps(BabySteps),
    Bisection(Bisection),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BabySteps {
    pub first: u64,
    pub at: u64,
    /// Of the first generations from `first` on.
    pub populations: Vec<u64>,
    pub lead: Option<Lead>,
}

/// A board has the same mark as the one `interval` before it. `period` is the divisor that is tried next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lead {
    pub mark: Mark,
    pub interval: u64,
    pub period: u64,
}

/// A repeat has been found, and begins from `earliest` to `latest`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bisection {
    pub period: u64,
    pub repeat: Repeat,
    pub earliest: u64,
    pub latest: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repeat {
    Empty,
    /// All the cells come back, moved by so much.
    Whole {
        #[serde(with = "as_text")]
        dx: BigInt,
        #[serde(with = "as_text")]
        dy: BigInt,
    },
    /// Ash repeats while spaceships fly away, as a model of this generation has proved.
    Ash {
        modelled_at: u64,
    },
}

impl SearchRecord {
    /// The furthest that a search goes.
    pub const LONGEST: u64 = 1 << 62;

    /// Whether a search could have come to this. Its arithmetic relies on that.
    pub(super) fn is_sound(&self) -> bool {
        let is_near = |generation: u64| generation <= Self::LONGEST + Self::LONGEST / 4;
        let phase_is_sound = match &self.phase {
            Phase::GiantSteps { next } => is_near(*next) && *next >= self.begun,
            Phase::BabySteps(BabySteps { first, at, lead, .. }) => {
                let lead_is_sound = |lead: Lead| (1..=lead.interval).contains(&lead.period) && is_near(lead.interval);
                self.begun <= *first && first <= at && is_near(*at) && lead.is_none_or(lead_is_sound)
            }
            Phase::Bisection(Bisection { period, repeat, earliest, latest }) => {
                let model_is_sound = !matches!(repeat, Repeat::Ash { modelled_at } if !is_near(*modelled_at));
                *period > 0 && is_near(*period) && earliest <= latest && is_near(*latest) && model_is_sound
            }
        };
        let lengths_are_sound =
            [self.round, self.spacing].iter().all(|&length| length.is_power_of_two() && is_near(length));
        phase_is_sound && lengths_are_sound && is_near(self.begun)
    }
}

/// The rows that a CSV file had. It may have had more since, and a last row that was no multiple of the interval.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeriesRecord {
    /// The generation of the last.
    #[serde(with = "as_text")]
    pub last: BigUint,
    /// Their CRC-32, each with a line feed.
    pub checksum: u32,
}

/// The points of a plot so far, as generation and value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlotRecord {
    pub points: Vec<[f64; 2]>,
    /// The lowest, highest and latest point of the stretch that is being gathered.
    pub stretch: Option<[[f64; 2]; 3]>,
    pub seen: u64,
    pub stretch_end: u64,
}

#[derive(Clone, Debug)]
pub enum Checkpoint {
    /// Version 1.
    BoardAlone,
    OfARun(Arc<SavedRun>),
}

#[derive(Debug)]
pub struct SavedRun {
    pub record: RunRecord,
    /// The board at other generations.
    pub copies: Vec<(BigUint, Content)>,
}
